import re
from pathlib import Path

import pytest

import probtree
from tests.examples import TREES
from tests.worksheets.pages import page_texts, pages, sheet_text, text_of


def placed(page):
    """Each piece of text, with where it stands."""
    found = set()

    def note(text, outer, inner, *_):
        x, y = (inner[4] * outer[n] + inner[5] * outer[n + 2] + outer[n + 4] for n in (0, 1))
        if text.strip():
            found.add((text.strip()[:1], round(x, 1), round(y, 1)))

    page.extract_text(visitor_text=note)
    return found


@pytest.fixture(scope="module")
def gallery(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gallery")
    probtree.worksheet(sorted(TREES.glob("*.yaml")), folder / "sheet.pdf", folder / "key.pdf")
    return folder / "sheet.pdf", folder / "key.pdf"


def test_the_key_has_all_of_the_sheet_in_the_same_places(gallery):
    for blank, filled in zip(*map(pages, gallery), strict=False):
        assert blank.mediabox == filled.mediabox
        own, with_answers = placed(blank), placed(filled)
        if "Density" in blank.extract_text():  # the key has the posterior in the place of the prior
            own = {(letter, x, y) for letter, x, y in own if x < 70}
        assert own and own <= with_answers


def test_a_working_that_would_be_too_small_follows_the_key(tmp_path):
    tree = probtree.loads(
        "stages: [{name: Die, branches: 1..6, repeat: 2}]\nquestions: [{ask: Var(sum(Die)), lines: 1}]"
    )
    sheet = probtree.worksheet(tree, key=tmp_path / "key.pdf", compact=True)
    *answers, workings = page_texts(tmp_path / "key.pdf")
    assert len(answers) == len(pages(sheet)) and "The working is at the end" in answers[-1]
    assert workings.startswith("Workings") and "Var(sum)" in workings and "working" not in text_of(sheet)


def test_a_sheet_says_what_a_defined_name_stands_for_unless_its_text_does():
    scenario = "stages: [{name: Toss, branches: [heads, tails], repeat: 2}]\ndefine: {X: count(heads), Y: 2X, Z: 3X}\nquestions: [E(Y)]"
    text = sheet_text(scenario)
    assert "X = number of heads Y = 2 × X" in text and "Z" not in text
    assert "number of heads" not in sheet_text(f"{scenario}\ntext: Y is twice X, which counts the heads.")


def test_no_page_overflows(gallery):
    """A page that spilled over would leave a box or a figure alone on the next."""
    for page in pages(gallery[0]):
        assert re.search(r"Exercise \d+|Fill in", page.extract_text())


def test_only_the_key_has_answers_and_working(gallery):
    sheet, key = map(text_of, gallery)
    for answer in ("0.7273", "0.55", "0.04721", "0.00099", "0.9756", "0.4667", "11.25", "Bayes' rule"):
        assert answer in key and answer not in sheet
    for wording in ("Name", "Date", "One plant in a thousand", "How likely is rain tomorrow?", "1 point"):
        assert wording in sheet


HIDDEN = """
title: Hidden numbers
text: The numbers are on the board.
let: {p: 0.5, q: 0.5}
stages:
  - {name: First, branches: {A: p, not A: rest}}
  - {name: Second, given: {A: {B: q, not B: rest}, not A: {B: 0.5, not B: rest}}}
payoff: {B: 3}
questions:
  - P(A | B)
  - P(First | B)
  - independent(A, B)
  - {ask: E(payoff), text: What is the mean payoff?}
"""


@pytest.mark.parametrize("reverse", [False, True])
def test_the_sheet_does_not_depend_on_what_it_hides(reverse):
    trees = [
        probtree.loads(text) for text in (HIDDEN, HIDDEN.replace("0.5, q: 0.5", "0.0000123457, q: 997/1009"))
    ]
    assert trees[0].answers() != trees[1].answers()
    assert len({probtree.worksheet(tree, reverse=reverse) for tree in trees}) == 1


def test_the_sheet_of_an_estimate_does_not_depend_on_its_data():
    scenario = """
    text: The counts are on the board.
    estimate: {{name: λ, prior: 'gamma(shape=2, rate=0.2)', likelihood: poisson(λ), data: {}}}
    questions: ['E(λ | data)', 'interval(λ, 90% | data)']
    """.format
    assert (
        len({probtree.worksheet(probtree.loads(scenario(data))) for data in ([1, 0, 2], [70, 80, 190])}) == 1
    )


@pytest.mark.parametrize(
    ("scenario", "stated", "hidden"),
    [
        (
            "stages: [{name: X, branches: {A: 0.6, not A: rest}}, {name: Y, given: {A: {B: rest, C: 2/7}, otherwise: [B, C]}}]",
            ["P(A) = 0.6", "P(C | A) = 2/7", "Otherwise: B and C are equally likely"],
            ["0.4", "5/7"],
        ),
        (
            "stages: [{name: Ball, urn: {red: 3, blue: 8}, repeat: 2, replace: false}]",
            ["twice, without replacement", "3 × red, 8 × blue"],
            ["11"],
        ),
        (
            "stages: [{name: Roll, branches: {six: 1/6, other: rest}, until: last = six}]\npayoff: {always: -2, count(Roll) = 1: 9}",
            ["until last Roll is six", "six with probability 1/6", "−2 always", "It goes on"],
            ["5/6"],
        ),
        (
            "tree: {a: {p: 0.95, then: {b: 0.9, c: rest}}, d: rest}",
            ["P(a) = 0.95", "P(b | a) = 0.9"],
            ["0.05"],
        ),
        (
            "events: [A, B]\nfacts: ['P(A) = 0.3', 'P(B | A) = 0.6', 'P(B) = 0.46']",
            ["P(A) = 0.3", "P(B) = 0.46"],
            ["0.7", "= 0.4 ", "equally"],
        ),
        (
            "unknowns: [n]\nstages: [{name: S, urn: {a: 6, b: n - 6}, repeat: 2, replace: false}]\n"
            "facts: ['P(all(a)) = 1/3']\nquestions: [n]",
            ["6 × a, (n - 6) × b", "P(both a) = 1/3", "Find n."],
            ["10", "4 × b"],
        ),
        (
            "estimate: {name: θ, prior: 'beta(2, 3)', likelihood: 'binomial(n=40, p=θ)', data: [18]}",
            ["beta(2, 3)", "binomial(n=40, p=θ)", "Data 18"],
            ["25)"],
        ),
        (
            "let: {k: 7}\nstages: [{name: N, branches: 1..100}]\nquestions: ['P(N > k)']",
            ["1 to 100", "k = 7"],
            ["93"],
        ),
    ],
)
def test_an_exercise_without_text_states_what_is_given_and_no_more(scenario, stated, hidden):
    text = sheet_text(scenario)
    assert [part for part in stated if part not in text] == []
    assert [part for part in hidden if part in text] == []


def test_a_table_that_the_text_leaves_out_is_printed():
    text = text_of(probtree.worksheet(TREES / "sorting-hat.yaml"))
    assert "House = Gryffindor 0.05 0.20 0.70 0.05" in text and "0.25 0.25" not in text


def test_text_is_never_markup(tmp_path):
    words = '#panic("x") *b* _i_ <l> @r `c` // /* \\n ] -- $5 or $6'
    scenario = {
        "title": words,
        "text": words,
        "tree": {"#a": 0.5, "<b>&": 0.5},
        "questions": [{"ask": 'P("#a")', "text": words}],
    }
    sheet = probtree.worksheet(probtree.from_dict(scenario), key=tmp_path / "key.pdf", title=f"{words}!")
    assert text_of(sheet).count(words) == text_of(tmp_path / "key.pdf").count(words) == 4
    assert "<b>&" in text_of(sheet)


def test_large_trees_long_texts_and_many_questions(tmp_path):
    scenario = {
        "text": "A long story. " * 900,
        "stages": [{"name": "Toss", "branches": ["heads", "tails"], "repeat": 40}],
        "questions": [f"P(count(heads) = {n})" for n in range(25)],
    }
    sheet = probtree.worksheet(probtree.from_dict(scenario), key=tmp_path / "key.pdf")
    text = text_of(sheet)
    assert text.count("story") == 900 and text.count("Answer") == 25
    assert "Toss 1" not in text
    assert len(pages(sheet)) == len(pages(tmp_path / "key.pdf")) < 12


def test_the_command(cli):
    mutation = Path("trees/mutation.yaml").read_text(encoding="utf-8")
    wording = mutation.replace("One plant in a thousand is", "With probability $prevalence$ a plant is")
    Path("mutation.yaml").write_text(wording, encoding="utf-8")
    arguments = (
        "worksheet",
        "trees/rain.yaml",
        "mutation.yaml",
        "--set",
        "prevalence=1%",
        "--title",
        "Quiz 2",
    )
    assert cli(*arguments, "-o", "a.pdf", "--key", "a-key.pdf", "--paper", "Letter") == (0, "", "")
    assert cli(*arguments, "-o", "b.pdf", "--key", "b-key.pdf", "--paper", "letter") == (0, "", "")
    assert [Path(name).read_bytes() for name in ("a.pdf", "a-key.pdf")] == [
        Path(name).read_bytes() for name in ("b.pdf", "b-key.pdf")
    ]
    assert [float(side) for side in pages("a.pdf")[0].mediabox[2:]] == [612, 792]
    assert "Quiz 2" in text_of("a.pdf") and "Exercise 2" in text_of("a.pdf") and "/ 8" in text_of("a.pdf")
    assert "0.0297" in text_of("a-key.pdf") and text_of("a.pdf").count("Where prevalence = 1%") == 1


def test_a4_by_default_and_a_page_for_a_small_exercise():
    (page,) = pages(probtree.worksheet(TREES / "rain.yaml"))
    assert [round(side) for side in page.mediabox[2:]] == [595, 842]


def test_blank_chooses_what_to_fill_in():
    assert "0.375" in text_of(probtree.worksheet(TREES / "rain.yaml", blank="joints"))
    assert "0.15" in text_of(probtree.worksheet(TREES / "rain.yaml", blank="branches"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "old.pdf", "--key", "./old.pdf"], "cannot be one file"),
        (["-o", "old.pdf", "--key", "absent/key.pdf"], "cannot write"),
        (["-o", "sheet.png"], "is a .pdf"),
        (["-o", "old.pdf", "--paper", "a5"], "a4 or letter"),
        (["absent.yaml", "-o", "old.pdf"], "cannot read"),
        (["impossible.yaml", "-o", "old.pdf"], "impossible"),
        (["-o", "old.pdf", "--set", "x=1"], "x"),
    ],
)
def test_a_failed_run_writes_nothing(cli, arguments, message):
    Path("old.pdf").write_text("old")
    Path("impossible.yaml").write_text("tree: {a: 1, b: 0}\nquestions: ['P(a | b)']")
    status, _, err = cli("worksheet", "trees/rain.yaml", *arguments)
    assert status == 2 and message in err
    assert Path("old.pdf").read_text() == "old" and not Path("sheet.png").exists()
