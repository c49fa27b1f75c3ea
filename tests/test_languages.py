"""All that a pupil or an audience sees follows the language."""

import io
import json
import re
import subprocess
import sys
import zipfile
import zlib
from gettext import NullTranslations
from pathlib import Path
from string import ascii_lowercase

import pytest
from pypdf import PdfReader

import probtree
from probtree.notation import conventions

EXAMPLES = sorted((Path(__file__).parent.parent / "trees").glob("*.yaml"))
# Signs of mathematics in any language, with xᵢ and mᵢ as a PDF's text has them.
SIGNS = {"do", "min", "max", "mod", "exp", "log", "ln", "xi", "mi"}


class Wordless(NullTranslations):
    """French notation with no words, so any that remain did not come from the catalogue."""

    def __init__(self):
        super().__init__()
        self.pgettext = conventions.Conventions("fr").translations.pgettext

    def gettext(self, message):
        mark = zlib.crc32(message.encode())  # so that two names stay two
        return f"§{mark} {' '.join(re.findall(r'{[a-z_]+}', message))} §"

    def ngettext(self, singular, plural, count):
        return self.gettext(plural)


@pytest.fixture
def wordless(monkeypatch, tmp_path):
    """A fourth language, `xx`."""
    catalogue, others = Wordless(), conventions._translations
    monkeypatch.setattr(
        conventions, "_translations", lambda code: catalogue if code == "xx" else others(code)
    )
    monkeypatch.setattr(conventions, "languages", lambda: ["en", "fr", "de", "xx"])


def words_of(text):
    return set(re.findall("[A-Za-z]{2,}", text))


def own_texts(scenario):
    """The names and the wording that are its author's."""
    yield from filter(None, [scenario.title, scenario.text, scenario.estimate and scenario.estimate.name])
    yield from (*scenario.labels.values(), *scenario.constants, *(each.name for each in scenario.definitions))
    for stage in scenario.stages:
        yield from (stage.name, stage.round_name, *stage.step_names, *stage.outcomes)
    for question in scenario.all_questions:
        yield from filter(None, [question.text, question.lead])
    for figure in scenario.figures:
        yield from (str(figure.options.get(key, "")) for key in ("unit", "counts"))


def commands(questions):
    highlights = [["--highlight", query] for query in questions if query.startswith("P(")][:1] or [[]]
    yield ["solve"]
    yield ["solve", "--explain"]
    yield ["solve", "--simulate", "20", "--seed", "1"]
    for answer in ("1/2", "0,97", "7", "1:3", "?", "vrai"):
        yield ["check", *(word for n in range(len(questions)) for word in ("-a", f"{n + 1}. {answer}"))]
    figures = [["--view", view] for view in ("double", "table", "icons", "area", "states", "bars", "update")]
    figures += [[], ["--reverse", "--notation"], ["--counts", "auto"], ["--depth", "1"], ["--cuts", "auto"]]
    for figure in figures:
        yield ["render", *figure, *highlights[0], "-o", "-", "--engine", "builtin"]
    yield ["render", *highlights[0], "--steps", "-o", "-", "--format", "html"]
    yield ["render", *highlights[0], "-o", "-", "--format", "txt"]
    yield ["worksheet", "-o", "sheet.pdf", "--key", "key.pdf"]


def seen(command, output):
    if command[0] == "worksheet":
        return " ".join(page.extract_text() for pdf in command[2::2] for page in PdfReader(pdf).pages)
    labels = " ".join(re.findall('aria-label="([^"]*)"', output))
    markup = r"(?s)<(script|style).*?</\1>|<[a-zA-Z/!][^<>]*>|&#?\w+;"
    return f"{re.sub(markup, ' ', output)} {labels}"


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_nothing_bypasses_the_catalogue(cli, wordless, path):
    scenario = probtree.load(path).scenario
    questions = [question.ask for question in scenario.questions]
    wording = " ".join(own_texts(scenario))
    known = {word.lower() for word in words_of(wording) | SIGNS | {"vrai"}} | set(ascii_lowercase)
    found = {}
    for command in commands(questions):
        run = cli(command[0], path, *command[1:], "--language", "xx")
        if run.status == 2:  # this example has no such view
            continue
        text = seen(command, run.out)
        for question in questions:  # shown as typed
            text = text.replace(question, "")
        # In a PDF's text, a subscript runs on from its P.
        strays = {
            word
            for word in words_of(text)
            if known.isdisjoint([word.lower(), word.removeprefix("P").lower()])
        }
        strays |= set(re.findall(r"(?<![\d.])\d+\.\d+(?![\d.])", text)) - set(
            re.findall(r"\d+\.\d+", wording)
        )
        found |= dict.fromkeys(strays - found.keys(), " ".join(command))
    assert not found


MUTATION = Path(__file__).parent.parent / "trees" / "mutation.yaml"
EVENTS = "tree: {A: {p: 0.2, then: {B: 0.9, ¬B: rest}}, ¬A: {p: rest, then: {B: 0.3, ¬B: rest}}}\n"


@pytest.mark.parametrize(
    "command",
    [
        "check a.yaml --tree mine.yaml",
        "check a.yaml --tree mine.yaml -o marked.svg",
        "check a.yaml --answers class.csv",
        "solve a.yaml --vary q=0..1 --points 5",
        "render a.yaml --view curve --vary q=0..1 --highlight P(A|B) -o marked.svg",
    ],
)
def test_no_word_of_marking_or_of_a_sweep_bypasses_the_catalogue(cli, wordless, command):
    Path("a.yaml").write_text(EVENTS.replace("0.2", "q") + "let: {q: 0.2}\nquestions: [P(A | B)]", "utf-8")
    Path("mine.yaml").write_text("tree: {B: {p: 1/2, then: {A: 9/10, C: 1/5}}, ¬B: 1/2}", "utf-8")
    Path("class.csv").write_text("Nom;1\nX;0,9\nY;?\nZ;3/7\n", "utf-8")
    run = cli(*command.split(), "--language", "xx")
    text = Path("marked.svg").read_text("utf-8") if "-o" in command else run.out
    assert text and run.status != 2
    assert words_of(seen(["check"], text)) <= {"Nom"}
    assert not re.search(r"0\.\d", seen(["check"], text))


@pytest.mark.parametrize(
    ("keys", "line"),
    [
        ("", "P(¬A, B) = P(¬A) × P(B | ¬A) = 0.8 × 0.3 = 0.24"),
        ("language: fr", "P(A̅ ∩ B) = P(A̅) × P_A̅(B) = 0,8 × 0,3 = 0,24"),
        ("language: DE\nconventions: {given: '|'}", "P(A̅ ∩ B) = P(A̅) · P(B | A̅) = 0,8 · 0,3 = 0,24"),
        ("conventions: {and: ∩, not: prime}", "P(A′ ∩ B) = P(A′) × P(B | A′) = 0.8 × 0.3 = 0.24"),
        ("conventions: {not: c, given: subscript}", "P(Aᶜ, B) = P(Aᶜ) × P_Aᶜ(B) = 0.8 × 0.3 = 0.24"),
    ],
)
def test_conventions_are_written_read_back_and_saved(keys, line):
    tree = probtree.loads(EVENTS + keys)
    assert line in tree.explain("P(¬A, B)")
    assert {tree.ask(side) for side in line.split(" = ")} == {tree.prob("¬A, B")}
    assert probtree.loads(tree.reverse().to_yaml()).scenario.conventions == tree.scenario.conventions


@pytest.mark.parametrize(
    ("keys", "error"),
    [
        ("language: tlh", "2:11: error: unknown language 'tlh'"),
        ("conventions: {not: hat}", "unknown convention 'hat' for 'not'"),
        ("conventions: {nicht: bar}", "nicht"),
        ("conventions: british", "'name: value' pairs"),
    ],
)
def test_bad_keys(keys, error):
    with pytest.raises(probtree.ProbtreeError, match=error):
        probtree.loads(EVENTS + keys)


def test_json_is_the_same_in_every_language(cli):
    def results(*arguments):
        found = json.loads(cli(*arguments, "--json").out)["results"]
        return [{key: value for key, value in result.items() if key != "feedback"} for result in found]

    for command in (["solve"], ["check", "-a", "P(M | D) = 0.99"], ["check", "--tree", MUTATION]):
        assert results(*command, MUTATION, "--language", "fr") == results(*command, MUTATION)


def test_files_name_their_language():
    figure = probtree.load(MUTATION).draw(language="de")
    assert b'<html lang="de">' in figure.to_bytes("html")
    assert re.search(b'<svg [^>]*lang="de".*<desc>Baumdiagramm', figure.to_bytes("svg"), re.DOTALL)
    assert b'lang="de"' in zipfile.ZipFile(io.BytesIO(figure.to_bytes("pptx"))).read("ppt/slides/slide1.xml")
    assert PdfReader(io.BytesIO(figure.to_bytes("pdf"))).root_object["/Lang"] == "de"


def test_a_value_in_the_wording_takes_the_decimal_mark():
    assert (
        probtree.loads(EVENTS + "let: {q: 0.05}\ntitle: Avec {q}", language="fr").scenario.title
        == "Avec 0,05"
    )


def test_a_language_needs_no_babel():
    code = f"import probtree, sys; probtree.load({str(MUTATION)!r}, language='fr').explain('P(D)'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "babel" not in modules.split()


def test_french_latex_compiles(need, tmp_path):
    working = probtree.load(MUTATION, language="fr").explain("P(not (M, D) | D)", "latex")
    assert r"P_ {D}(\overline{M \cap D})" in working
    (tmp_path / "a.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}{working}\end{{document}}",
        "utf-8",
    )
    subprocess.run(
        [need("pdflatex"), "-halt-on-error", "a.tex"], cwd=tmp_path, capture_output=True, check=True
    )
