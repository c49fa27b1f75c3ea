import pytest

import probtree
from probtree import ProbtreeError
from probtree.figure import tree
from probtree.figure.options import Options
from probtree.figure.scene import Line, Shape, Text
from probtree.render import FORMATS, render
from tests.examples import example
from tests.figure.samples import scene, strings

URN = "stages: [{name: Draw, urn: {red: 3, blue: 8}, repeat: 2, replace: false}]"
DICE = "stages: [{name: Die, branches: 1..6, repeat: 2}]"
SIX = "stages: [{name: Roll, branches: {six: 1/6, other: rest}, until: last = six}]"
TWO_BY_TWO = """
let: {{p: {}}}
stages:
  - {{name: First, branches: {{A: p, ¬A: rest}}}}
  - {{name: Second, given: {{A: {{B: {}, ¬B: rest}}, ¬A: {{B: {}, ¬B: rest}}}}}}
payoff: {{A: 10}}
"""


def numbers(frame):
    return [branch.label for branch in frame.branches]


def results(frame):
    return [node.result for node in frame.nodes if node.result]


def test_numbers_read_as_they_were_typed():
    frame = scene("rain")
    assert numbers(frame) == ["0.6", "2/3", "1/3", "0.4", "0.375", "0.625"]
    assert results(frame)[0] == "P(A, B) = 0.6 × 2/3 = 0.4"
    assert strings(frame, "heading") == ["Today", "Tomorrow", "Joint probability"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"numbers": "fraction"}, ["3/5", "2/3"]),
        ({"numbers": "percent"}, ["60%", "≈ 66.7%"]),
        ({"numbers": "decimal", "digits": 2, "decimal_comma": True}, ["0,6", "≈ 0,67"]),
        ({"reverse": True}, ["0.55", "8/11 ≈ 0.727"]),
        ({"order": "Tomorrow"}, ["0.55", "8/11 ≈ 0.727"]),
        ({"given": "B"}, ["8/11 ≈ 0.727", "1"]),
        ({"notation": True}, ["P(A) = 0.6", "P(B | A) = 2/3"]),
    ],
)
def test_options_change_the_numbers(options, expected):
    assert numbers(scene("rain", **options))[:2] == expected


def test_an_urn_is_not_reduced_until_the_end():
    frame = scene(probtree.loads(URN))
    assert numbers(frame)[:2] == ["3/11", "2/10"]
    assert results(frame)[0] == "P(red, red) = 3/11 × 2/10 = 6/110 = 3/55"


def test_rounded_factors_are_not_multiplied():
    frame = scene("mutation", reverse=True)
    assert {"≈ 0.0472", "≈ 0.99999"} <= set(numbers(frame))
    assert results(frame)[0] == "P(D, M) = 0.00099"


def test_a_joint_that_ends_soon_is_shown_whole():
    assert results(scene("two-diagnoses"))[-1].endswith("0.999 × 0.98 × 0.98 = 0.9594396")


def test_a_conditioned_tree_says_so():
    assert results(scene("rain", given="B"))[0].startswith("P(A, B | B) = ")


def test_counts():
    frame = scene("mutation", counts="auto plants")
    counts = [node.label.splitlines()[-1] for node in frame.nodes]
    assert counts == ["100,000 plants", "100", "99", "1", "99,900", "1,998", "97,902"]
    assert scene(probtree.loads(DICE), counts="auto").nodes[0].label == "36"


def test_a_possible_group_is_never_0_and_rounding_is_marked():
    counts = [node.label.splitlines()[-1] for node in scene("mutation", counts=100).nodes]
    assert counts == ["100", "0.1", "0.099", "0.001", "≈ 100", "≈ 2", "≈ 98"]


def test_a_conditional_is_marked_and_worked_out():
    frame = scene("mutation", highlight="P(M | D)")
    assert [node.emphasis for node in frame.nodes if node.result] == ["strong", "faded", "marked", "faded"]
    assert frame.notes[1].endswith("P(D) = 0.00099 + 0.01998 = 0.02097")
    assert frame.notes[2] == "P(M | D) = P(M, D) / P(D) = 0.00099 / 0.02097 ≈ 0.04721"
    assert scene("mutation", highlight="M | D", counts="auto").notes[2] == "P(M | D) = 99 / 2,097 ≈ 0.04721"


@pytest.mark.parametrize(
    ("scenario", "event", "working"),
    [
        (URN, "exactly one red", "= 24/110 + 24/110 = 24/55 ≈ 0.4364"),
        (DICE, "sum = 7", "= 6 × 1/36 = 1/6 ≈ 0.1667"),
        (SIX, "number of Rolls ≤ 2", "= 1/6 + 5/36 = 11/36 ≈ 0.3056"),
    ],
)
def test_an_event_is_summed(scenario, event, working):
    assert scene(probtree.loads(scenario), highlight=event).notes == (f"● P({event}) {working}",)


def test_an_event_that_goes_past_the_fold_says_so():
    beyond, line = scene(probtree.loads(SIX), highlight="count(Roll) ≤ 5").notes
    assert "beyond the figure" in beyond
    assert line.endswith(") = 4651/7776 ≈ 0.5981")


def test_emphasis_needs_no_colour():
    frame = scene("mutation", highlight="P(M | D)", theme="print")
    emphasis = {branch.id: branch.emphasis for branch in frame.branches}
    pens = {
        (emphasis[i.owner], i.width, i.dash)
        for i in frame.items
        if isinstance(i, Line) and i.role == "branch"
    }
    assert len(pens) == len({pen[1:] for pen in pens}) == 3
    inks = [(i.fill, i.stroke) if isinstance(i, Shape) else (i.colour,) for i in frame.items]
    assert all(ink[1:3] == ink[3:5] == ink[5:] for pair in inks for ink in pair if ink)


def test_a_loop_ends_in_an_ellipsis():
    frame = scene(probtree.loads(SIX))
    assert frame.nodes[-1].label == "other …"
    assert results(frame)[-1].endswith("= 625/1296")


def test_stubs_carry_their_total():
    frame = scene(probtree.loads(DICE), focus="Die[1] = 3, Die[2] = 1")
    assert [node.label for node in frame.nodes[1:]] == ["3", "1", "5 others", "5 others\u00a0…"]
    assert [result.split(" = ")[-1] for result in results(frame)] == ["1/36", "5/36", "5/6"]
    assert results(scene("rain", depth=1)) == ["P(A) = 0.6", "P(¬A) = 0.4"]


def test_payoffs_get_a_column_and_their_mean():
    frame = scene(probtree.loads(URN + "\npayoff: {all(red): 56, always: -1}"))
    assert [result.split("payoff ")[1] for result in results(frame)] == ["55", "−1", "−1", "−1"]
    assert frame.notes == ("E(payoff) = 55 × 6/110 − 1 × 104/110 = 113/55 ≈ 2.055",)


def test_derived_numbers_are_in_italics():
    frame = scene("rain", derived=True, fractions="inline")
    italic = [
        i.string for i in frame.items if isinstance(i, Text) and i.role == "branch" and i.runs[0].italic
    ]
    assert italic == ["1/3", "0.4", "0.375"]


def test_a_double_tree_meets_in_its_joints():
    frame = scene("rain", view="double")
    (joint,) = [node.id for node in frame.nodes if node.label == "A, ¬B\n0.2"]
    assert [branch.label for branch in frame.branches if branch.child == joint] == ["1/3", "4/9 ≈ 0.444"]
    assert len(example("rain").draw(view="double", steps=True).frames) == 4


@pytest.mark.parametrize("format", FORMATS)
def test_a_blank_figure_is_the_same_whatever_its_numbers(format):
    trees = (
        probtree.loads(TWO_BY_TWO.format(*ps)) for ps in [("0.5", "1", "0.5"), ("1/7", "0.000123", "2/3")]
    )
    one, other = (each.draw(blank="all", counts=1000, highlight="A | B").to_bytes(format) for each in trees)
    assert one == other


def test_blank_branches_are_not_given_away_by_the_joints_working():
    frame = scene("rain", blank="branches")
    assert results(frame)[0] == "P(A, B) = 0.4"
    assert not any(
        number in render([frame], "svg").decode() + repr(frame.nodes) for number in ("2/3", "0.625")
    )


def test_an_event_blanks_only_its_own_paths():
    frame = scene("rain", blank="¬B")
    assert numbers(frame) == ["0.6", "2/3", "____", "0.4", "0.375", "____"]
    assert results(frame)[:2] == ["P(A, B) = 0.6 × 2/3 = 0.4", "P(A, ¬B) = ____"]


def test_a_key_only_fills_the_boxes():
    solver, options = example("rain").solver, Options(blank="all", highlight=("A | B",), fractions="inline")
    (blank,), (key,) = (tree.draw(solver, options, key) for key in (False, True))
    assert blank[:2] == key[:2]
    assert set(blank.items) < set(key.items)
    assert {"2/3", "0.6 × 2/3 = 0.4", "8/11 ≈ 0.7273"} <= {
        item.string for item in set(key.items) - set(blank.items)
    }


def test_a_key_drops_working_that_would_be_too_small_to_read():
    solver = probtree.loads(URN.replace("3, blue: 8", "325, blue: 1876").replace("2, r", "3, r")).solver
    (key,) = tree.draw(solver, Options(blank="all", fractions="inline"), key=True)
    answers = [item for item in key.items if isinstance(item, Text) and item.role == "result"]
    assert min(text.size for text in answers) >= 12
    assert not any("×" in text.string for text in answers)


def test_alt_text_states_the_tree():
    alt = scene("rain").alt
    assert "After Rain today (A): Rain tomorrow (B) with probability 2/3" in alt
    assert "P(¬A, ¬B) = 0.4 × 0.625 = 0.25" in alt


@pytest.mark.parametrize(
    ("scenario", "options", "message"),
    [
        ("stages: [{name: Coin, branches: [H, T]}]", {"view": "double"}, "at least two stages"),
        (DICE, {"view": "double", "depth": 1}, "--depth cannot apply to a double tree"),
        (DICE, {"focus": "sum(Die) = 13"}, "no path"),
        (DICE, {"blank": "sum(Die) = 13"}, "leaves nothing blank"),
        (DICE, {"blank": "joints", "joints": False}, "cannot apply"),
        (DICE, {"highlight": "E(sum(Die))"}, "not a probability"),
        (DICE, {"highlight": "P(Die[1] = 1 | sum(Die) = 13)"}, "impossible"),
        (DICE, {"unit": "throws"}, "--unit cannot apply"),
        (DICE, {"view": "prior"}, "is for a continuous"),
        (DICE, {"cuts": "1,2"}, "--cuts cannot apply"),
        (DICE, {"highlight": ["Die[1] = 1"] * 7}, "at most 6 highlights"),
        (SIX, {"reverse": True}, "no bound"),
        (DICE.replace("2}", "6}"), {}, "more than 20,000 leaves"),
    ],
)
def test_what_cannot_be_drawn_is_a_clear_error(scenario, options, message):
    with pytest.raises(ProbtreeError, match=message):
        probtree.loads(scenario).draw(**options)
