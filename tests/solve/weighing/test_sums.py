"""Tallies, independent parts and long waits: against the oracle where they are small, else against closed forms."""

import operator
from collections import Counter
from fractions import Fraction as F
from math import comb
from random import Random

import pytest

import probtree
from probtree.solve import weighing
from probtree.solve.engine import last_step, limits, series
from probtree.solve.weighing import tallies
from tests import oracle
from tests.oracle import Expr
from tests.solve.test_properties import SEEDS, assert_agrees, scenario
from tests.solve.test_scale import repeated


@pytest.fixture
def always(monkeypatch):
    """The methods are used however small the job."""
    monkeypatch.setattr(weighing, "_FEW_BRANCHES", 0)
    monkeypatch.setattr(tallies, "_FEW_VALUES", 0)


@pytest.mark.parametrize("seed", SEEDS)
def test_any_scenario_agrees(seed, always):
    rng = Random(f"tally {seed}")
    stages, paths, tree = scenario(rng, **({"longest": 5, "ordered": seed % 3 == 0} if seed % 2 else {}))
    assert_agrees(tree, stages, paths, rng, rounds=2, ordered=seed % 4 == 0)


def random_dice(rng):
    """Loaded dice. The second may depend on the first."""
    stages = []
    for name in "ABC":
        outcomes = [str(n) for n in rng.sample(range(9), rng.randint(2, 3))]
        keys = [oracle.random_event(rng, stages, 0)] if name == "B" and rng.random() < 0.3 else []
        rules = [
            (key, ("weights", {o: rng.randint(1, 4) for o in outcomes})) for key in [*keys, oracle.OTHERWISE]
        ]
        stages.append(oracle.Stage(name, outcomes, rng.choice([None, None, 2]), rules))
    return stages


def random_formula(rng, stages, depth=2):
    if not depth or rng.random() < 0.2:
        stage, number = rng.choice(stages), F(rng.randint(-3, 9), rng.choice([1, 1, 2]))
        step = oracle.random_step(rng, stage)
        options = [Expr(step.text, lambda path: int(step.on(path)))] * 3 + [
            Expr(f"({float(number)})", lambda _: number)
        ]
        if stage.repeat:
            options += [
                Expr(f"sum({stage.name})", lambda path: sum(oracle.values(path, stage))),
                Expr(f"max({stage.name})", lambda path: max(oracle.values(path, stage))),
                Expr(f"min({stage.name})", lambda path: min(oracle.values(path, stage))),
                Expr(f"max(2 - {stage.name})", lambda path: 2 - min(oracle.values(path, stage))),
                Expr(f"sum({stage.name}^2)", lambda path: sum(n * n for n in oracle.values(path, stage))),
            ]
        return rng.choice(options)
    one, other = (random_formula(rng, stages, depth - 1) for _ in range(2))
    form, function = rng.choice(
        [
            ("({} + {})", operator.add),
            ("({} - {})", operator.sub),
            ("({} * {})", operator.mul),
            ("max({}, {})", max),
            ("min({}, {})", min),
            ("abs({} - {})", lambda a, b: abs(a - b)),
            ("({} / (abs({}) + 1))", lambda a, b: F(a) / (abs(b) + 1)),
            ("({} mod (abs({}) + 1))", lambda a, b: a % (abs(b) + 1)),
        ]
    )
    return Expr(form.format(one.text, other.text), lambda path: function(one.on(path), other.on(path)))


def test_a_divisor_of_0_is_an_error_unless_it_is_ruled_out():
    tree = repeated("branches: 0..99", 2)
    with pytest.raises(probtree.ProbtreeError, match="divides by zero"):
        tree.prob("S[1] mod S[2] = 0")
    assert tree.prob("S[1] mod S[2] = 0 | S[2] > 0, S[1] > 0") == F(
        sum(99 // n for n in range(1, 100)), 99**2
    )


def random_comparison(rng, stages, depth=1):
    one, other = (random_formula(rng, stages, rng.randint(0, depth)) for _ in range(2))
    if not any(stage.name in one.text for stage in stages):
        return random_comparison(rng, stages, depth)
    sign, holds = rng.choice(list(oracle.RELATIONS.items()))
    return Expr(f"{one.text} {sign} {other.text}", lambda path: holds(one.on(path), other.on(path)))


@pytest.mark.parametrize("seed", SEEDS)
def test_formulas_of_dice_agree(seed, always, monkeypatch):
    monkeypatch.setattr(last_step, "WIDE_FORK", 1 if seed % 3 else 8)
    rng = Random(f"dice {seed}")
    stages = random_dice(rng)
    paths = oracle.enumerate_paths(stages)
    try:
        tree = probtree.from_dict(oracle.as_dict(stages))
    except probtree.ProbtreeError as error:
        assert "no path can select" in error.message
        return
    for given in (oracle.OTHERWISE, random_comparison(rng, stages, 0)):
        bar = "" if given is oracle.OTHERWISE else f" | {given.text}"
        if not (evidence := oracle.probability(paths, given)):
            continue
        one, other = (random_comparison(rng, stages, depth) for depth in (1, seed % 2))
        both = Expr(f"{one.text} and {other.text}", lambda path, a=one, b=other: a.on(path) and b.on(path))
        for event in (one, both):
            assert tree.prob(event.text + bar) == oracle.probability(paths, event, given), event.text + bar
        quantity, expected = random_formula(rng, stages), Counter()
        for path, joint in paths:
            expected[quantity.on(path)] += joint / evidence * given.on(path)
        inside, mean = f"({quantity.text}{bar})", sum(value * p for value, p in expected.items())
        assert tree.ask(f"E{inside}") == mean, inside
        assert tree.ask(f"Var{inside}") == sum((value - mean) ** 2 * p for value, p in expected.items()), (
            inside
        )
        assert tree.ask(f"quantile({quantity.text}, 0%{bar})") == min(+expected)


@pytest.mark.parametrize("seed", range(40))
def test_every_way_to_multiply_series_agrees(seed, monkeypatch):
    monkeypatch.setattr(series, "_PACKED_TERM_COST", -(10**9) if seed % 2 else 10**9)
    rng = Random(seed)
    stride, steps, cap = rng.randint(1, 3), rng.randint(1, 7), rng.choice([float("inf"), rng.randint(-9, 40)])
    step = {
        stride * v - 4: rng.choice([1, 1, 1, 7, 10**200]) for v in rng.sample(range(9), rng.randint(1, 9))
    }
    expected = Counter({0: 1})
    for _ in range(steps):
        expected, before = Counter(), expected
        for value, weight in before.items():
            expected.update({value + more: weight * times for more, times in step.items()})
    assert series.Power(step, steps, cap).terms() == {v: w for v, w in expected.items() if v <= cap}


def test_values_that_are_far_apart():
    ways = sum(comb(200, k) * (2 ** (200 - k) - (k == 60)) for k in range(60, 201))
    assert repeated("branches: [0, 1, 100000]", 200).prob("sum(S) > 6000000") == F(ways, 3**200)


def test_the_variance_of_a_sum_of_large_dice():
    assert repeated("branches: 1..240", 20).ask("Var(1 - sum(S) / 2)") == F(20 * (240**2 - 1), 12 * 4)


def test_a_mean_whose_parts_cancel_over_a_wait():
    tree = probtree.loads(
        "stages: [{name: S, branches: [1, -1, 0], until: last = 0}, {name: B, branches: [x, y], repeat: 2}]"
    )
    # k ones have probability 1/2^(k + 1), and then (k + 1)/2 minus ones are expected.
    mean = sum(F(k - 1, 2 ** (k + 2)) for k in range(46)) / (1 - F(1, 2**46))
    assert tree.ask("E(sum(S) | count(S = 1) <= 45 and count(x) >= 1)") == mean


@pytest.mark.parametrize(
    "query", ["count(a) >= 9 and count(b) >= 9", "S[-9] = a", "count(a) mod 9 = 1 and count(b) mod 9 = 2"]
)
def test_states_that_level_off_are_not_refused_early(query, monkeypatch):
    fork = "given: {last = a: [a, b, c], otherwise: {a: 1/2, b: 1/4, c: rest}}"
    expected = repeated(fork, 100).prob(query)
    monkeypatch.setattr(limits, "MAX_BRANCHINGS", 3000)
    monkeypatch.setattr(limits, "PATIENCE", 0.01)
    assert repeated(fork, 100).prob(query) == expected


def waiting(p, until="last = win"):
    return probtree.loads(f"stages: [{{name: S, branches: {{win: {p}, lose: rest}}, until: '{until}'}}]")


@pytest.mark.parametrize(
    "until",
    ["last = win", "count(win) = 3", "S[-1] = win and S[-2] = win", "abs(count(win) - count(lose)) = 4"],
)
def test_a_wait_agrees_with_the_plain_walk(until, monkeypatch):
    queries = [
        "P(count(S) <= 50)",
        "P(count(S) = 44 or count(S) > 60 | count(S) > 3)",
        "P(count(lose) < 45 | S[1] = win)",
        "P(S[2] = win | 2 * count(lose) + 1 <= 90)",
        "E(count(S) | count(S) <= 50)",
        "median(count(S) | count(S) < 50)",
        "quantile(1 + count(lose), 90% | S[1] = lose and count(lose) < 50)",
    ]
    found = list(map(waiting("0.3", until).ask, queries))
    monkeypatch.setattr(weighing, "_FEW_BRANCHES", float("inf"))
    assert found == list(map(waiting("0.3", until).ask, queries))


def test_waiting_for_the_lottery():
    tree = waiting("1/13983816")
    assert tree.prob("count(S) <= 5200") == 1 - F(13983815, 13983816) ** 5200
    assert tree.ask("median(count(S))") == 9692843  # the ceiling of log(1/2) / log(1 - p)
    with pytest.raises(probtree.ProbtreeError, match="solver states"):
        tree.prob("count(S) <= 10000000")


@pytest.mark.parametrize(("level", "length"), [("1/2", 1), ("3/4", 2), ("0.7501", 3), ("1 - 1/2^300", 300)])
def test_a_quantile_of_a_wait_that_meets_its_level_exactly(level, length):
    assert waiting("1/2").ask(f"quantile(count(S), {level})") == length


def test_the_median_of_collecting_coupons():
    tree = probtree.loads("stages: [{name: S, branches: 1..30, until: distinct(S) = 30}]")

    def is_complete(n):
        return sum((-1) ** k * comb(30, k) * F(30 - k, 30) ** n for k in range(31))

    median = int(tree.ask("median(count(S))"))
    assert is_complete(median - 1) < F(1, 2) <= is_complete(median) == tree.prob(f"count(S) <= {median}")


def test_large_dice():
    tree = probtree.loads("stages: [{name: A, branches: 1..1000}, {name: B, branches: 1..1000}]")
    assert tree.prob("A > B + 3") == F(comb(997, 2), 10**6)
    assert tree.ask("E(max(A, B))") == F(1001 * 3999, 6000)
    assert tree.ask("E(A * B)") == F(1001, 2) ** 2
    ways = sum((-1) ** k * comb(23, k) * comb(4000 - 365 * k, 23) for k in range(11))
    assert repeated("branches: 1..365", 23).prob("sum(S) > 4000") == 1 - F(ways, 365**23)


def test_many_tosses():
    tree = repeated("branches: {H: 0.37, T: rest}", 20_000)
    assert tree.prob("count(H) = 7400") == comb(20_000, 7400) * F("0.37") ** 7400 * F("0.63") ** 12_600


def medium_job(rng):
    """Too large for the oracle, but not for the plain walk."""
    steps, faces = rng.randint(9, 24), rng.choice([(0, 1), (-1, 1), (1, 2, 3), (-2, 0, 4, 6), (1, 2.5, 30)])

    def fork(kind="weights", most=4):
        return {kind: {str(face): rng.randint(most - 3, most) for face in faces}}

    shapes = [
        fork(),
        {"given": {"a": fork(), "b": fork()}},
        {"given": {"a": fork(), "b": rng.choice(["skip", "stop"])}},
        {"given": {f"last = {faces[0]}": fork(), "otherwise": fork()}},
        {"given": {"a": fork("urn", 15), "b": fork("urn", 19)}, "replace": False},
        fork() | {"until": f"count(S = {faces[0]}) = 3"},
        fork() | {"repeat": f"{steps} + Before"},
    ]
    stages = [
        {"name": "Kind", "branches": {"a": "1/3", "b": "rest"}},
        {"name": "Before", "branches": "7..9"},
        {"name": "S", "repeat": steps} | rng.choice(shapes),
        {"name": "After", "branches": ["x", "y"], "repeat": 10},
    ]
    total = rng.choice(
        ["sum(S)", "sum(S)", "Before - sum(S) / 2", f"count(S = {faces[1]})", "sum(S) + count(x)"]
    )
    one, other = (f"{total} {rng.choice(list(oracle.RELATIONS))} {rng.randint(-3, 30)}" for _ in range(2))
    side = rng.choice(
        [
            "a",
            "any(x)",
            f"S[2] = {faces[0]}",
            f"S[-1] = {faces[0]}",
            f"count(S = {faces[0]}) > 2",
            "highest(S, 1) > 1",
        ]
    )
    queries = [
        f"P({one})",
        f"P({one} | {other})",
        f"P({side} | {one})",
        f"P({total} | {side})",
        f"E({total} | {one})",
    ]
    return stages, queries


@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 6])
def test_a_tally_agrees_with_the_plain_walk(seed, monkeypatch):
    stages, queries = medium_job(Random(seed))

    def answers():
        tree = probtree.from_dict({"stages": stages})
        for query in queries:
            try:
                yield tree.ask(query)
            except probtree.ProbtreeError as error:
                yield error.message

    monkeypatch.setattr(tallies, "_FEW_VALUES", 0)
    found = list(answers())
    monkeypatch.setattr(weighing, "_FEW_BRANCHES", float("inf"))
    assert found == list(answers())
