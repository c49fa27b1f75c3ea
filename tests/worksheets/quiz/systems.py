"""What Moodle and Canvas make of a file and of a student's typing, by the rules of their sources.

It shares no code with probtree.
"""

import html
import io
import re
import zipfile
from base64 import b64decode
from decimal import ROUND_HALF_UP, Decimal, InvalidOperation
from typing import NamedTuple
from xml.etree import ElementTree

import lxml.html

_GAP = re.compile(r"\{(\d*):(NUMERICAL|SHORTANSWER|MULTICHOICE):(.*?)(?<!\\)\}", re.DOTALL)
_ANSWER = re.compile(r"(=|%0%)(.+?)(?:(?<!&)(?<!&amp;)#(.*))?", re.DOTALL)
_NUMBER = r"-?\d+(?:\.\d+)?"


def shown(markup):
    """The text that a browser shows."""
    root = lxml.html.fragment_fromstring(markup.replace("</p>", "</p> "), create_parent=True)
    return " ".join(root.text_content().split())


class Gap:
    def __init__(self, weight, kind, answers):
        self.weight, self.kind, self.answers = int(weight), kind, []
        for answer in answers.split("~"):
            mark, text, feedback = _ANSWER.fullmatch(answer).groups("")
            assert kind != "NUMERICAL" or re.fullmatch(rf"\*|{_NUMBER}(:{_NUMBER})?", text)
            self.answers.append((mark == "=", shown(html.unescape(text)), shown(html.unescape(feedback))))
        assert any(is_right for is_right, _, _ in self.answers)

    def mark(self, typed):
        """Whether it earns the points, and its feedback. The first match counts."""
        return next((right, said) for right, text, said in self.answers if self._matches(text, typed))

    def accepts(self, typed):
        return self.mark(typed)[0]

    def _matches(self, answer, typed):
        if answer == "*" or self.kind != "NUMERICAL":
            return answer in ("*", typed)
        key, _, tolerance = answer.partition(":")
        key, given = float(key), float(re.match(_NUMBER, typed.replace(",", "."))[0])
        reach = float(tolerance or 0) + 1e-14 * max(1, abs(key))
        return key - reach <= given <= key + reach


class MoodleQuestion(NamedTuple):
    category: list[str]
    kind: str
    name: str
    html: str  # with `[gap]` for each gap
    gaps: list[Gap]
    feedback: str
    element: ElementTree.Element

    def pictures(self, part):
        files = {file.get("name"): b64decode(file.text) for file in self.element.iterfind(f"{part}/file")}
        used = re.findall(r'src="@@PLUGINFILE@@/(.*?)"', self.element.findtext(f"{part}/text"))
        assert used == list(files)
        return list(files.values())


def moodle(data):
    questions, category = [], None
    for element in ElementTree.fromstring(data):
        if element.get("type") == "category":
            names = re.split("(?<!/)/(?!/)", element.findtext("category/text"))
            assert names[:2] == ["$course$", "top"]
            category = [name.replace("//", "/").strip() for name in names[2:]]
            continue
        name, text, feedback = (
            element.findtext(f"{p}/text") for p in ("name", "questiontext", "generalfeedback")
        )
        gaps = [Gap(*found) for found in _GAP.findall(text)]
        assert bool(gaps) == (element.get("type") == "cloze")
        text = _GAP.sub("[gap]", text)
        assert "{" not in text
        questions.append(MoodleQuestion(category, element.get("type"), name, text, gaps, feedback, element))
    return questions


class Item:
    def __init__(self, element):
        self.element = element
        self.facts = {field[0].text: field[1].text for field in element.iterfind(".//{*}qtimetadatafield")}
        self.kind = self.facts["question_type"]
        self.html = element.findtext("{*}presentation/{*}material/{*}mattext")
        self.feedback = element.findtext("{*}itemfeedback//{*}mattext")
        self.options = {
            shown(option.findtext(".//{*}mattext")): option.get("ident")
            for option in element.iterfind(".//{*}render_choice/{*}response_label")
        }
        # The importer does not look at a numerical condition's score.
        self.ranges = [
            (Decimal(low), Decimal(condition.findtext("{*}varlte")))
            for condition in element.iterfind(".//{*}conditionvar")
            if (low := condition.findtext("{*}vargte"))
        ]
        self.texts = [test.text for test in element.iterfind(".//{*}varequal")]

    def accepts(self, typed):
        if self.kind != "numerical_question":
            return self.options.get(typed, typed) in self.texts
        try:
            given = Decimal(typed.replace(",", ".")).quantize(Decimal("0.0001"), ROUND_HALF_UP)
        except InvalidOperation:
            given = 0
        return any(low <= given <= high for low, high in self.ranges)


class Group(NamedTuple):
    points: float
    items: list[Item]


def canvas(data):
    package = zipfile.ZipFile(io.BytesIO(data))
    manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
    listed = [file.get("href") for file in manifest.iterfind(".//{*}file")]
    assert sorted([*listed, "imsmanifest.xml"]) == sorted(package.namelist())
    path = manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file").get("href")
    root = ElementTree.fromstring(package.read(path))
    names = [each.get("ident") for tag in ("section", "item") for each in root.iterfind(f".//{{*}}{tag}")]
    assert all(names) and len(set(names)) == len(names)
    groups = []
    for section in root.iterfind("{*}assessment/{*}section/{*}section"):
        assert section.findtext("{*}selection_ordering//{*}selection_number") == "1"
        items = [Item(item) for item in section.iterfind("{*}item")]
        for item in items:
            assert set(re.findall(r'src="%24IMS-CC-FILEBASE%24/(.*?)"', item.html)) <= set(listed)
        groups.append(Group(float(section.findtext(".//{*}points_per_item")), items))
    return groups
