"""Where the best policy changes. Each expected point solves an equation by hand."""

import json
from fractions import Fraction as F
from math import log, sqrt

import pytest

import probtree
from probtree.api.what_if import sweep_fields, sweep_lines
from probtree.solve.sweep import Sweep
from tests.examples import example
from tests.figure.geometry import collisions
from tests.figure.samples import scene

ROLLS = """
let: {fee: 0, n: 3}
stages:
  - repeat: n
    until: keep
    stages: [{name: Roll, branches: 1..6}, {name: Choice, decision: [keep, again]}]
payoff: {always: "Roll[-1] - fee * count(again)"}
"""


def choice(first, second, more=""):
    return probtree.loads(
        f"let: {{x: 0.5}}\nstages: [{{name: Pick, decision: [a, b]}}]\npayoff: {{a: '{first}', b: '{second}'}}\n{more}"
    )


def points(tree, vary):
    return [switch.at for switch in tree.switches(vary)]


def test_the_thresholds_for_testing_and_for_treating():
    # 40p = 2.5 + 18.7p, and 2.5 + 18.7p = 10 + 8p. A grid of two points lies wholly outside them.
    assert points(example("test-or-treat"), "prevalence=0,1") == [F(25, 213), F(75, 107)]


def test_a_change_deeper_in_the_policy():
    # Of two rolls, keep k once it beats 3.5 - fee.
    switches = probtree.loads(ROLLS, {"n": 2}).switches("fee=0.1..3")
    assert [switch.at for switch in switches] == [F(1, 2), F(3, 2), F(5, 2)]
    assert {change[2:] for switch in switches for change in switch.changes} == {("again", "keep")}


@pytest.mark.parametrize(
    ("first", "second", "vary", "expected"),
    [
        ("x", "1/2", "x=0..1", [F(1, 2)]),  # on the grid
        ("x", "1/2", "x=1..0", [F(1, 2)]),
        ("x", "123456789/987654321987654321", "x=0..1", [F(123456789, 987654321987654321)]),
        ("x^3", "8/27", "x=0..1", [F(2, 3)]),
        ("(x - 0.511)^2", "0.000001", "x=0..1", [F("0.51"), F("0.512")]),  # there and back between two points
        ("(x - 0.5)^2", "0", "x=0..1", []),  # they only touch
        ("0", "(x - 0.5)^2", "x=0..1", []),
        ("0", "max(0, x - 0.3)", "x=0..1", [F(3, 10)]),  # tied up to there
        ("x", "0", "x=0..1", [F(0)]),
        ("x", "1", "x=0..1", [F(1)]),
        ("sqrt(x)", "0", "x=0..1", []),  # nothing lies beyond that end
        ("sqrt(x)", "0.5", "x=-1..1", [F(1, 4)]),
    ],
)
def test_exact_points(first, second, vary, expected):
    found = points(choice(first, second), vary)
    assert found == expected and all(type(point) is F for point in found)


@pytest.mark.parametrize(
    ("first", "root"),
    [
        ("x^2", sqrt(0.5)),
        ("x / sqrt(2)", sqrt(0.5)),
        ("exp(x) - 1", log(1.5)),
        ("sqrt(x) - x/3", (3 - sqrt(3)) ** 2 / 4),
    ],
)
def test_an_irrational_point_is_a_float(first, root):
    (found,) = points(choice(first, "0.5"), "x=0..1")
    assert type(found) is float and found == pytest.approx(root, rel=1e-12)


def test_an_option_that_is_best_on_a_narrow_stretch():
    tree = probtree.loads(
        "let: {x: 0}\nstages: [{name: Pick, decision: [a, b, c]}]\npayoff: {a: 0.513 - x, b: 0.000001, c: x - 0.513}"
    )
    assert points(tree, "x=0..1") == [F("0.512999"), F("0.513001")]


def test_a_payoff_that_jumps():
    tree = probtree.loads("let: {x: 1}\nstages: [{name: Bid, decision: [3, 5]}]\npayoff: {7 * x > Bid: Bid}")
    assert points(tree, "x=0..1") == [F(5, 7)]


def test_a_risk_tolerance():
    tree = probtree.loads(
        "let: {R: 100}\nutility: 1 - exp(-payoff / R)\n"
        "tree: {decision: {pass: {payoff: 0}, bet: {then: "
        "{win: {p: 0.5, payoff: 200}, lose: {p: rest, payoff: -100}}}}}"
    )
    (found,) = points(tree, "R=50..500")  # y = exp(100 / R) has y³ - 2y² + 1 = 0
    assert type(found) is float and found == pytest.approx(100 / log((1 + sqrt(5)) / 2), rel=1e-12)


def test_a_count_changes_at_whole_numbers():
    assert points(probtree.loads(ROLLS), "n=2..4") == [3, 4]


def test_a_search_that_stops_says_so(monkeypatch):
    monkeypatch.setattr("probtree.solve.decisions.switches._MOST_NODES", 100)
    sweep = Sweep(example("drilling").solver, "price=0..30", 2)
    assert "may change at other values" in sweep_lines(sweep, ["E(payoff)"], None)[-1]
    with pytest.raises(probtree.ProbtreeError, match="limit"):
        example("drilling").switches("price=0..30")


def test_the_table_and_its_json():
    sweep = Sweep(example("drilling").solver, "price=0..30", 2)
    heading, *_, sentence = sweep_lines(sweep, ["E(payoff)"], None)
    assert heading.split("   ")[-1] == "no survey"
    assert sentence == "At price = 18.4, Plan changes from survey to no survey."
    (fields,) = json.loads(json.dumps(sweep_fields(sweep, ["E(payoff)"])))
    assert [(each["exact"], each["value"]) for each in fields["switches"]] == [("92/5", 18.4)]
    assert {name: value["value"] for name, value in fields["sweep"][1]["options"].items()} == {
        "survey": -3.6,
        "no survey": 8,
    }


def test_the_curve_has_each_option():
    frame = scene("test-or-treat", view="curve", vary="prevalence=0..1")
    assert frame.rows[0] == ("prevalence", "E(payoff)", "test", "no test") and frame.rows[-1] == (
        "1",
        "18",
        "19",
        "18",
    )
    assert "25/213" in frame.alt and collisions(frame) == []


@pytest.mark.parametrize("options", [{}, {"theme": "print", "language": "de", "aspect": "9:16"}])
def test_the_tornado_ranks_the_inputs(options):
    vary = ["price=0..10", "worth=160..280", "cost=55..65"]
    frame = scene("drilling", view="tornado", vary=vary, **options)
    swings = [(row[0], row[-1].replace(",", ".")) for row in frame.rows[1:]]
    assert swings == [("worth", "21.6"), ("price", "10"), ("cost", "4.6")]
    assert collisions(frame) == []


def test_a_tornado_finds_an_extreme_inside_the_range():
    frame = scene(choice("x * (1 - x)", "-1"), view="tornado", vary="x=0..0.9")
    assert frame.rows[1] == ("x", "0 (at 0)", "0.25 (at 0.5)", "0.25")


def test_changes_that_are_not_told_are_mentioned():
    tree = probtree.loads("""
let: {x: 0}
stages: [{name: Die, branches: 1..6}, {name: Pick, decision: [a, b]}]
payoff: {a: Die * x, b: Die / 2}
""")
    notes = tree.draw(view="curve", vary="x=0..1").frames[0].notes
    assert "further cases" in " ".join(notes)
