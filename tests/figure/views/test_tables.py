import random
from collections import defaultdict
from fractions import Fraction

import pytest

import probtree
from probtree import ProbtreeError
from probtree.figure.scene import Shape
from tests import oracle
from tests.examples import example
from tests.figure.samples import scene, strings

HAT = "P(House | Hat = Slytherin, Score = Excellent)"


def table(tree, **options):
    return [list(row) for row in scene(tree, view="table", **options).rows]


def value(cell):
    return Fraction(cell.split(" ")[0].replace(",", ""))


def random_cases(count):
    """Trees small enough to draw, with the oracle's paths."""
    for seed in range(count):
        rng = random.Random(seed)
        stages = oracle.random_stages(rng, longest=2)
        try:
            paths = oracle.enumerate_paths(stages)
            tree = probtree.from_dict(oracle.as_dict(stages))
        except (oracle.Invalid, ProbtreeError):
            continue
        if len(paths) <= 40:
            yield rng, stages, paths, tree


def test_two_way_table_has_the_lectures_joints_and_margins():
    assert table("rain") == [
        ["Today", "Rain tomorrow (B)", "Dry tomorrow (¬B)", "Total"],
        ["Rain today (A)", "0.4", "0.2", "0.6"],
        ["Dry today (¬A)", "0.15", "0.25", "0.4"],
        ["Total", "0.55", "0.45", "1"],
    ]


@pytest.mark.parametrize(
    ("name", "options", "row"),
    [
        ("mutation", {}, ["Mutant (M)", "0.00099", "0.00001", "0.001"]),
        ("mutation", {"counts": "auto"}, ["Mutant (M)", "99", "1", "100"]),
        ("mutation", {"counts": 100}, ["Mutant (M)", "0.099", "0.001", "0.1"]),
        (
            "mutation",
            {"numbers": "percent", "decimal_comma": True},
            ["Mutant (M)", "0,099%", "0,001%", "0,1%"],
        ),
        ("rain", {"numbers": "fraction"}, ["Rain today (A)", "2/5", "1/5", "3/5"]),
        ("rain", {"reverse": True, "digits": 1}, ["Rain tomorrow (B)", "0.4", "≈ 0.2", "≈ 0.6"]),
        ("urn", {}, ["grey", "12/90 = 2/15", "24/90 = 4/15", "36/90 = 2/5"]),
        ("best-of-three", {}, ["won", "won", "0", "0", "0.49", "0.49"]),
        ("two-diagnoses", {"given": "M"}, ["Mutant (M)", "Says mutant (D)", "0.9801", "0.0099", "0.99"]),
        (
            "sorting-hat",
            {"order": "House,Score", "depth": 2},
            ["Slytherin", "0.2", "0.025", "0.0125", "0.0125", "0.25"],
        ),
    ],
)
def test_options_shape_the_first_row(name, options, row):
    assert table(name, **options)[1] == row


def test_cells_and_margins_agree_with_the_oracle():
    checked = 0
    for _, _, paths, tree in random_cases(200):
        try:
            names, *rows, totals = table(tree, numbers="fraction")
        except ProbtreeError as error:
            assert "two stages" in error.message
            continue
        labels = totals.count("") + 1
        found = defaultdict(Fraction)
        for row in rows:
            assert sum(map(value, row[labels:-1])) == value(row[-1])
            for name, cell in zip(names[labels:-1], row[labels:-1], strict=True):
                found[tuple(o for o in (*row[:labels], name) if o != oracle.NONE)] += value(cell)
        expected = defaultdict(Fraction)
        for path, joint in paths:
            expected[tuple(outcome for _, outcome in path if outcome != oracle.NONE)] += joint
        assert {key: joint for key, joint in found.items() if joint} == expected
        assert list(map(value, totals[labels:])) == [
            sum(value(row[column]) for row in rows) for column in range(labels, len(names))
        ]
        checked += 1
    assert checked > 30


def test_sorting_hat_has_prior_likelihoods_joint_and_posterior():
    assert table("sorting-hat", highlight=HAT, numbers="fraction") == [
        ["House", "Prior", "Says Slytherin given House", "Excellent given House", "Joint", "Posterior"],
        ["Slytherin", "1/4", "1", "4/5", "1/5", "40/41"],
        ["Gryffindor", "1/4", "1/5", "1/20", "1/400", "1/82"],
        ["Ravenclaw", "1/4", "1/5", "1/20", "1/400", "1/82"],
        ["Hufflepuff", "1/4", "1/5", "0", "0", "0"],
        ["Total", "1", "", "", "41/200", "1"],
    ]


def test_a_conditional_keeps_typed_numbers_and_writes_its_quotient():
    assert table("rain", highlight="A | B")[1] == ["Rain today (A)", "0.6", "2/3", "0.4", "8/11 ≈ 0.727"]
    counted = scene("mutation", view="table", highlight="P(M | D)", counts="100000 plants")
    assert counted.notes == ("Out of 100,000 plants", "P(M | D) = 99 / 2,097 ≈ 0.04721")


def test_the_boxes_of_a_row_are_equally_high_where_only_one_holds_a_fraction():
    coins = """
    stages:
      - {name: Coin, branches: {fair: 1/2, bent: 1/2}}
      - {name: Toss, given: {fair: {h: 1/2, t: rest}, bent: {h: 9/10, t: rest}}}
    """
    frame = scene(probtree.loads(coins), view="table", highlight="P(fair | h)", counts=20)
    joint, posterior, _ = (item.box for item in frame.items if isinstance(item, Shape) and item.radius)
    assert (joint.top, joint.bottom) == (posterior.top, posterior.bottom)


def test_dependent_evidence_is_conditioned_on_what_came_before():
    urn = probtree.loads("stages: [{name: Ball, urn: {r: 3, b: 2}, repeat: 3, replace: false}]")
    names, red, *_ = table(urn, highlight="P(Ball[1] | Ball[2] = r, Ball[3] = r)")
    assert names[3] == "r₃ given Ball 1 and r₂"
    assert list(map(value, red[1:])) == [Fraction(*f) for f in [(3, 5), (1, 2), (1, 3), (1, 10), (1, 3)]]


def test_every_conditional_multiplies_across_to_the_oracles_posterior():
    checked = 0
    for rng, stages, paths, tree in random_cases(150):
        event, first, second = (oracle.random_event(rng, stages, rng.choice([0, 1])) for _ in range(3))
        both = [(p, joint) for p, joint in paths if first.on(p) and second.on(p)]
        if not both:
            continue
        frame = scene(
            tree, view="table", numbers="fraction", highlight=f"P({event.text} | {first.text}, {second.text})"
        )
        total = sum(joint for _, joint in both)
        assert value(frame.rows[-1][-2]) == total
        assert value(frame.notes[-1].rpartition("= ")[2]) == sum(j for p, j in both if event.on(p)) / total
        for _, *factors, joint, posterior in frame.rows[1:-1]:
            product = Fraction(1)
            for factor in factors:
                product = product and product * value(factor)
            assert product == value(joint) == value(posterior) * total
        checked += 1
    assert checked > 30


def test_hypotheses_may_be_a_quantity_or_any_event():
    dice = probtree.loads("stages: [{name: Die, branches: 1..6, repeat: 2}]")
    rows = table(dice, highlight="max(Die) | sum(Die) = 10", numbers="fraction")
    assert [row[-1] for row in rows[1:-1]] == ["0", "0", "0", "0", "1/3", "2/3"]
    rows = table(dice, highlight="P(same(Die) | sum(Die) = 10)", numbers="fraction")
    assert [(row[0], row[-1]) for row in rows[1:-1]] == [
        ("both the same", "1/3"),
        ("not both the same", "2/3"),
    ]


def test_a_conditional_needs_no_leaves():
    coins = probtree.loads(
        """
        stages:
          - {name: Coin, branches: [fair, bent]}
          - {name: Toss, repeat: 200, given: {fair: [h, t], bent: {h: 0.6, t: rest}}}
        """
    )
    posterior = table(coins, highlight="P(Coin | count(h) = 110)", digits=4)[1][-1]
    assert posterior == f"≈ {0.5**200 / (0.5**200 + 0.6**110 * 0.4**90):.4f}"


@pytest.mark.parametrize(
    ("options", "hidden", "shown"),
    [
        ({"blank": "all"}, ["0.00099", "0.02097", "0.999"], ["Total"]),
        ({"blank": "joints"}, ["0.00099", "0.97902"], ["0.02097", "0.999"]),
        ({"blank": "M, D"}, ["0.00099"], ["0.00001", "0.01998"]),
        ({"blank": "all", "highlight": "D"}, ["0.00099", "0.02097"], []),
        ({"blank": "joints", "highlight": "M | D"}, ["0.00099", "0.02097", "0.047"], ["0.99", "0.001"]),
        ({"blank": "branches", "highlight": "M | D"}, ["0.999", "0.047"], ["0.00099"]),
    ],
)
def test_a_blanks_value_is_nowhere_in_the_file(options, hidden, shown):
    figure = example("mutation").draw(view="table", **options)
    assert [number for number in hidden if number in repr(figure.frames)] == []
    assert set(shown) <= set(strings(figure.frames[-1]))


def test_a_blanks_width_gives_nothing_away():
    text = "stages: [{name: X, branches: {a: %s, b: rest}}, {name: Y, branches: [c, d]}]"
    short, long = (scene(probtree.loads(text % p), view="table", blank="all") for p in ("0.5", "0.000123"))
    assert short == long


def test_steps_add_a_column_at_a_time():
    frames = example("sorting-hat").draw(view="table", highlight=HAT, steps=True).frames
    assert [sum(map(bool, frame.rows[1])) for frame in frames] == [2, 3, 4, 5, 6]
    assert "0.976" in frames[-1].alt and "0.976" not in frames[-2].alt
