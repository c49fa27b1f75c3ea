import io
import re
import zipfile
from xml.etree import ElementTree

import pytest
from moodle_xml_parser.parser import parse_bytes
from PIL import Image
from text2qti.config import Config
from text2qti.qti import QTI
from text2qti.quiz import Quiz

import probtree
from tests.worksheets.quiz.systems import shown

SOCKS = """
title: Socks
let: {b: {pick: 2..7}, w: {pick: [3, 5]}}
text: A drawer holds {b} black and {w} white socks. Two are taken.
stages: [{name: Sock, urn: {black: b, white: w}, repeat: 2, replace: false}]
"""
PAIR = SOCKS + "questions: [{ask: P(all(black)), precision: 3 dp, points: 2}]"
COIN = "stages: [{name: Toss, branches: {heads: 0.3, tails: rest}, repeat: 2}]\nworksheet: none\n"
LETTERS = "symbols: [p]\n" + COIN.replace("0.3", "p")
NASTY = r"<b>x</b> &amp; {1:NUMERICAL:=5} {#1} a}b~c#d\ \(x\) $$5 @@PLUGINFILE@@ ]]> P(y)"


def both_black(html):
    b, w = map(int, re.search(r"(\d) black and (\d) white", shown(html)).groups())
    return b * (b - 1) / (b + w) / (b + w - 1)


def test_each_variant_is_a_cloze_with_its_own_numbers_figure_and_working(moodle):
    questions = moodle(PAIR, variants=3)
    assert [(q.category, q.name) for q in questions] == [(["Socks"], f"Socks · Variant {k}") for k in "ABC"]
    for question in questions:
        (gap,), value = question.gaps, both_black(question.html)
        assert gap.weight == 2 and gap.accepts(f"{value:.3f}") and not gap.accepts(f"{value + 0.002:.3f}")
        (blank,), (filled,) = question.pictures("questiontext"), question.pictures("generalfeedback")
        assert Image.open(io.BytesIO(blank)).format == "PNG" and blank != filled
        assert r"\frac" in question.feedback
    # Nothing that a student sees depends on the answer: the figure, its description, or the gap's width.
    assert len({re.sub(r"\d black and \d white", "", question.html) for question in questions}) == 1
    assert len({max(len(a.partition(":")[0]) for _, a, _ in q.gaps[0].answers) for q in questions}) == 1


def test_canvas_draws_one_variant_from_a_group(canvas):
    (group,) = canvas(PAIR, variants=3)
    assert group.points == 2 and len({item.html for item in group.items}) == 3
    for item in group.items:
        assert item.accepts(f"{both_black(item.html):.3f}") and not item.accepts("1/3")


def test_a_variant_that_repeats_is_written_once(moodle):
    assert len(moodle(PAIR, variants=15, figure="none")) == 12


def test_several_files_have_a_category_each(moodle, canvas):
    files = PAIR, COIN + "title: Heads / tails\nquestions: [P(all(heads)), P(any(heads))]"
    assert [q.category for q in moodle(*files, variants=2, title="Week 3", figure="none")] == [
        *[["Week 3", "Exercise 1: Socks"]] * 2,
        ["Week 3", "Exercise 2: Heads / tails"],
    ]
    assert [len(group.items) for group in canvas(*files, variants=2, figure="none")] == [2, 1, 1]


def test_parts_keep_their_shared_wording_and_their_points(moodle, canvas, caplog):
    scenario = f"""{COIN}questions:
    - text: Ann tosses.
      parts: [{{ask: P(all(heads)), points: 0.5}}, {{ask: P(any(heads)), points: 2}}]
    - {{ask: P(all(tails)), points: 0}}"""
    (question,) = moodle(scenario)
    assert [gap.weight for gap in question.gaps] == [1, 4, 0] and "maximum mark to 2.5" in caplog.text
    assert re.findall(r"Ann|1\([ab]\)|2\. ", shown(question.html)) == ["Ann", "1(a)", "1(b)", "2. "]
    assert [(g.points, "Ann" in g.items[0].html) for g in canvas(scenario)] == [
        (0.5, True),
        (2, True),
        (0, False),
    ]


def test_an_exercise_of_no_points_still_has_a_weight(moodle, caplog):
    assert moodle(COIN + "questions: [{ask: P(all(heads)), points: 0}]")[0].gaps[0].weight == 1
    assert "maximum mark to 0" in caplog.text


@pytest.mark.parametrize(
    ("scenario", "answers"),
    [
        (COIN + "questions: [P(count(heads))]", ["0.49", "0.42", "0.09"]),
        (COIN + "questions: [E(count(heads)) - 2]", ["-1.4"]),
        (COIN + "questions: [P(all(heads)) > 0.5]", ["false"]),
        (LETTERS + "questions: ['P(Toss[1] = heads | not same(Toss))']", ["0.5"]),
        (
            "stages: [{name: Plan, decision: [stay, 'go <}~#']}]\npayoff: {stay: -3}\nworksheet: none\nquestions: [policy]",
            ["go <}~#"],
        ),
        # The quantiles of the uniform distribution.
        (
            "estimate: {name: p, prior: 'uniform(0, 1)'}\nworksheet: none\nquestions: ['interval(p, 90%)']",
            ["0.05", "0.95"],
        ),
    ],
)
def test_other_kinds_of_answer(moodle, canvas, scenario, answers):
    groups = canvas(scenario)
    assert sum(group.points for group in groups) == pytest.approx(1)
    for markers in moodle(scenario)[0].gaps, [group.items[0] for group in groups]:
        for marker, right in zip(markers, answers, strict=True):
            wrong = {"false": "true", "go <}~#": "stay"}.get(right, "0.7")
            assert marker.accepts(right) and not marker.accepts(wrong)


def test_variants_may_differ_in_their_number_of_entries(moodle, canvas):
    scenario = "let: {n: {pick: [1, 2]}}\n" + COIN.replace("2}", "n}") + "questions: [P(count(heads))]"
    assert sorted([gap.weight for gap in q.gaps] for q in moodle(scenario, variants=2)) == [[2, 2, 2], [3, 3]]
    assert [len(group.items) for group in canvas(scenario, variants=2)] == [2, 2, 2]


@pytest.mark.parametrize(
    ("scenario", "kind", "answer"),
    [
        (COIN + "questions: [{text: 'Why?', answer: Because.}]", "an answer in words", "Because."),
        (LETTERS + "questions: [P(all(heads))]", "a formula", "p2"),
        (COIN + "questions: [{ask: SD(count(heads)), precision: exact}]", "a root", "0.648"),
        (COIN + "questions: [{ask: P(all(heads)), precision: 14 dp}]", "more than 12 digits", "0.09"),
        (COIN.replace("2}", "12}") + "questions: [P(count(heads))]", "a distribution of more than 12", "0: "),
    ],
)
def test_what_cannot_be_marked_is_an_essay_and_is_listed(moodle, canvas, caplog, scenario, kind, answer):
    (question,), (item,) = moodle(scenario), canvas(scenario)[0].items
    assert (question.kind, question.category[-1], item.kind) == ("essay", "Question 1", "essay_question")
    assert answer in shown(question.element.findtext("graderinfo/text")) and answer in shown(item.feedback)
    assert all(f"question 1: {system} cannot mark {kind}" in caplog.text for system in ("Moodle", "Canvas"))


def test_all_that_changes_is_listed(canvas, caplog, tmp_path):
    (roster := tmp_path / "roster.csv").write_text("Name\nAda\nBlaise\n")
    questions = (
        "[P(all(black)), {ask: P(any(black)), precision: exact}, {ask: P(count(black) > 2), precision: 2 dp}]"
    )
    canvas(f"{SOCKS}worksheet: {{points: 3}}\nquestions: {questions}", students=roster)
    for text in (
        "at random",
        "1: there is no 'precision'",
        "2: Canvas cannot work",
        "3: 0 can be",
        "left out",
    ):
        assert text in caplog.text


def test_a_count_is_asked_for_as_a_whole_number(moodle):
    scenario = "unknowns: [n]\nstages: [{name: B, urn: {jade: 3, other: n - 3}}]\nfacts: [P(jade) = 3/1234]\n"
    (question,) = moodle(scenario + "questions: [n]", figure="none")
    assert "Type a whole number." in question.html
    assert list(filter(question.gaps[0].accepts, ["1230", "1234", "1235"])) == ["1234"]


def test_an_exercise_with_no_questions_is_refused(moodle, canvas):
    for export in moodle, canvas:
        with pytest.raises(probtree.ProbtreeError, match="has no questions"):
            export(COIN)


def test_users_text_stays_text(moodle, canvas):
    scenario = f"""
    title: '{NASTY}'
    text: '{NASTY}'
    stages: [{{name: S, branches: {{'a}}b~c<i>\\': 0.3, other: rest}}, repeat: 2}}]
    questions: [{{ask: 'P(S[1] = "a}}b~c<i>\\")', text: '{NASTY}'}}, P(all(other))]"""
    (question,), item = moodle(scenario), canvas(scenario)[0].items[0]
    assert len(question.gaps) == 2 and len(question.category) == 1
    assert "a}b~c<i>\\" in question.gaps[0].mark("0.7")[1]
    for html in question.html, item.html:
        assert shown(html).count(NASTY) == 3
        texts = re.findall(r'<span class="nolink">(.*?)</span>', html)
        assert not [text for text in map(shown, texts) if re.search(r"\\.|\$\$|@@|\{.", text)]
    assert "<i>" not in question.feedback + item.feedback


@pytest.mark.parametrize(("language", "wording"), [("fr", "3 décimales"), ("de", "3 Nachkommastellen")])
def test_a_decimal_comma_is_for_the_student_and_not_for_the_importer(moodle, canvas, language, wording):
    scenario = f"language: {language}\n{COIN}questions: [{{ask: P(all(heads)), precision: 3 dp}}]"
    (question,), (item,) = moodle(scenario), canvas(scenario)[0].items
    assert "0,25" in question.html and wording in shown(question.html)
    assert question.gaps[0].accepts("0,09") and item.accepts("0,09")
    assert question.gaps[0].mark("0,91")[1].startswith("0,910 ")


def test_another_reader_finds_the_gaps(tmp_path):
    (question,) = parse_bytes(probtree.worksheet(probtree.loads(PAIR), tmp_path / "bank.xml"))["cloze"]
    (gap,) = question.gaps
    assert (gap.sub_type, gap.sub_grade) == ("NUMERICAL", 2)
    assert [option.answer for option in gap.options if option.score] == ["0.1:0.0005"]


def test_the_package_uses_only_the_elements_that_text2qti_writes(tmp_path):
    def paths(element, above=""):
        here = f"{above}/{element.tag}"
        return {
            here,
            *(f"{here}@{name}" for name in element.attrib),
            *(p for e in element for p in paths(e, here)),
        }

    def structure(data):
        package = zipfile.ZipFile(io.BytesIO(data))
        documents = (package.read(name) for name in package.namelist() if name.endswith(".xml"))
        return {path for document in documents for path in paths(ElementTree.fromstring(document))}

    kinds = ["= [1, 2]", "*a) yes\nb) no", "* 1/2", "____"]
    source = "".join(
        f"GROUP\n{n}. Q{n}\n... Why\n{kind}\n{n}. R{n}\n= 1\nEND_GROUP\n" for n, kind in enumerate(kinds)
    )
    reference = QTI(Quiz(source, config=Config())).zip_bytes()
    questions = "[P(all(heads)), P(all(heads)) > 0, {ask: P(all(heads)), precision: exact}, {text: Why}]"
    ours = [
        probtree.worksheet(probtree.loads(f"{COIN}questions: {questions}"), tmp_path / "q.zip") for _ in "12"
    ]
    assert structure(ours[0]) - structure(reference) == set()
    assert ours[0] == ours[1]


def test_each_variant_of_a_decision_has_its_own_best_options(moodle):
    scenario = (
        "let: {c: {pick: [-3, 0, 3]}}\nstages: [{name: Plan, decision: [stay, go]}]\npayoff: {stay: c}\n"
    )
    questions = moodle(scenario + "questions: [policy]", variants=3, figure="none")
    best = sorted(list(filter(question.gaps[0].accepts, ["stay", "go"])) for question in questions)
    assert best == [["go"], ["stay"], ["stay", "go"]]
