import pytest

import probtree
from tests.worksheets.pages import sheet_text, text_of

STAKE = """
text: You pay to spin a wheel, and gold wins 20 tokens. What fee is fair?
unknowns: [fee]
stages: [{name: Wheel, branches: {gold: 0.35, other: rest}}]
payoff: {always: -fee, gold: 20}
facts: [E(payoff) = 0]
questions: [fee]
"""
BAG = """
text: A jar has 3 jade beads, and others. The board gives the probability of two jade ones.
unknowns: [n]
stages: [{{name: Bead, urn: {{jade: 3, other: n - 3}}, repeat: 2, replace: false}}]
facts: ['P(all(jade)) = {}']
questions: [n]
""".format
FACTS = "text: See the board.\nevents: [A, B]\nfacts: ['P(A) = 0.3', 'P(B | A) = 0.6', 'P(B) = {}']".format
PAIRS = [(BAG("1/2"), BAG("1/12")), (FACTS(0.18), FACTS(0.46)), (STAKE, STAKE.replace("= 0]", "= 3]"))]
BEADS = """
title: {title}
let: {{r: 4, g: 7}}
text: {text}
stages: [{{name: Bead, urn: {{red: r, green: g}}, repeat: 2, replace: false}}]
labels: {{red: {label}}}
questions: [{{ask: P(all(red)), text: {question}}}]
"""


def beads(r=5, **wording):
    plain = {
        "title": "Beads",
        "text": "Take two of r red and 7 green.",
        "label": "Red",
        "question": "Both red?",
    }
    return probtree.loads(BEADS.format(**plain | wording), set={"r": r})


@pytest.mark.parametrize("pair", PAIRS)
@pytest.mark.parametrize("blank", ["all", "branches", "joints"])
@pytest.mark.parametrize(
    "options", [{}, {"reverse": True}, {"counts": 360}, {"view": "double"}, {"view": "table"}]
)
def test_a_blank_figure_is_the_same_whatever_the_unknowns_are(pair, blank, options):
    if (options.get("view"), blank) == ("table", "branches") or ("Wheel" in pair[0] and "view" in options):
        blank, options = "all", {"direction": "down"}
    figures = [probtree.loads(text).draw(blank=blank, engine="builtin", **options) for text in pair]
    assert figures[0].to_bytes() == figures[1].to_bytes()


@pytest.mark.parametrize("pair", PAIRS)
def test_so_is_a_sheet(pair):
    assert len({probtree.worksheet(probtree.loads(text), blank="joints") for text in pair}) == 1


def test_an_unknown_payoff_stays_a_formula_and_a_stated_branch_stays():
    assert "−fee + 20" in sheet_text(STAKE)
    text = sheet_text(FACTS(0.46), blank="joints")
    assert "0.3" in text and "0.6" in text and "0.4" not in text


@pytest.mark.parametrize(
    ("scenario", "options"), [(BAG("1/2"), {"counts": "auto"}), (STAKE, {"highlight": "P(payoff)"})]
)
def test_options_that_would_tell_an_unknown_are_refused(scenario, options):
    with pytest.raises(probtree.ProbtreeError, match="unknown"):
        probtree.loads(scenario).draw(blank="all", **options)


@pytest.mark.parametrize(
    ("question", "options", "hidden", "shown"),
    [
        ("P(A and B)", {"blank": "branches"}, "0.18", "0.07"),
        ("P(not B | A)", {"blank": "joints"}, "0.4", "0.7"),
        ("P(A | B)", {"blank": "joints", "reverse": True}, "0.72", "0.25"),
        ("P(B)", {"blank": "joints", "reverse": True}, "0.25", "0.72"),
        ("1 - P(A)", {"blank": "joints"}, "0.7", "0.3"),
    ],
)
def test_no_answer_is_printed(question, options, hidden, shown):
    tree = "{A: {p: 0.3, then: {B: 0.6, not B: rest}}, not A: {p: rest, then: {B: 0.1, not B: rest}}}"
    text = sheet_text(f"tree: {tree}\nquestions: ['{question}']", **options).split()
    assert hidden not in text and shown in text


def test_the_givens_leave_out_an_answer():
    text = sheet_text("tree: {a: 0.15, b: 0.25, c: 0.6}\nquestions: [P(b)]")
    assert "0.15" in text and "0.6" in text and "0.25" not in text


@pytest.mark.parametrize(
    "wording",
    [
        {"text": "There are 4 red and 7 green."},
        {"text": "There are four red."},
        {"text": "Il y a quatre perles rouges."},
        {"text": "Of 11 beads r are red."},
        {"title": "4 reds"},
        {"label": "One of the 4"},
        {"question": "Show that it is 6/55."},
    ],
)
def test_set_is_refused_where_the_wording_may_state_the_old_value(wording):
    with pytest.raises(probtree.ProbtreeError, match="--set r"):
        probtree.worksheet(beads(**wording))
    assert probtree.worksheet(beads(r=4, **wording))


def test_set_is_stated_where_the_text_names_it():
    assert "Where r = 5" in text_of(probtree.worksheet(beads()))


def test_a_figure_refuses_a_stale_title():
    tree = beads(title="A jar of 11 beads")
    with pytest.raises(probtree.ProbtreeError, match="--set r"):
        tree.draw()
    assert b"5/12" in tree.draw(title=False).to_bytes("txt")


@pytest.mark.parametrize(
    ("precision", "instruction", "answer"),
    [
        ("3 dp", "to 3 decimal places.", "0.100"),
        ("2 sf", "to 2 significant figures.", "0.10"),
        ("1 dp", "to 1 decimal place.", "0.1"),
        ("lowest terms", "in its lowest terms.", "2500"),
    ],
)
def test_a_precision_is_stated_and_kept(tmp_path, precision, instruction, answer):
    tree = probtree.loads(f"tree: {{a: 0.0996, b: rest}}\nquestions: [{{ask: P(a), precision: {precision}}}]")
    assert instruction in text_of(probtree.worksheet(tree, key=tmp_path / "key.pdf"))
    assert answer in text_of((tmp_path / "key.pdf").read_bytes()).split()


def test_a_question_must_name_the_number_that_its_query_uses():
    scenario = "let: {{k: 2}}\nstages: [{{name: X, branches: 1..6}}]\nquestions: [{{ask: P(X > k), text: {}}}]".format
    with pytest.raises(probtree.ProbtreeError, match="does not name k"):
        probtree.worksheet(probtree.loads(scenario("Plus de deux"), set={"k": 4}))
    assert "k = 4" in text_of(probtree.worksheet(probtree.loads(scenario("Plus de k"), set={"k": 4})))
