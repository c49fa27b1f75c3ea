"""Sweeps against closed forms, and simulation against the oracle."""

import json
from collections import Counter
from fractions import Fraction
from math import comb, sqrt
from random import Random

import pytest

import probtree
from probtree import ProbtreeError
from probtree.solve.simulation import Simulation
from tests import oracle
from tests.examples import example
from tests.figure.geometry import collisions
from tests.figure.samples import scene, strings
from tests.solve.test_properties import SEEDS, scenario

SHOTS = "let: {n: 3}\nstages: [{name: Shot, branches: {hit: 1/6, miss: rest}, repeat: n}]"


def posterior(prevalence):
    return 99 * prevalence / (99 * prevalence + 2 * (1 - prevalence))


def results(run):
    assert run.status == 0, run.err
    return json.loads(run.out)["results"]


def is_near(frequency, p, runs):
    return abs(frequency - p) <= 5 * sqrt(p * (1 - p) / runs) + 3 / runs


def test_a_sweep_includes_its_ends_and_is_exact(cli):
    options = "--vary", "prevalence=0..10%", "--points", 5, "--json"
    (result,) = results(cli("solve", "trees/mutation.yaml", "P(M | D)", *options))
    assert [point["at"] for point in result["sweep"]] == [0, 0.025, 0.05, 0.075, 0.1]
    assert [Fraction(point["exact"]) for point in result["sweep"]] == [
        posterior(Fraction(k, 40)) for k in range(5)
    ]
    assert result["exact"] == "11/233"


def test_a_count_is_swept_in_whole_steps():
    points = probtree.loads(SHOTS).sweep("P(any(hit))", "n=1..20")
    assert [(p.at, p.value) for p in points] == [(n, 1 - Fraction(5, 6) ** n) for n in range(1, 21)]


def test_a_point_without_an_answer_says_why_and_the_others_stand():
    first, second = example("mutation").sweep("P(D | M)", {"prevalence": [0, 0.5]})
    assert first.value is None and "impossible" in first.error
    assert second.value == Fraction(99, 100)


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ("prevalance=0..1", "did you mean 'prevalence'"),
        ("prevalence=0,01..0,1", "two ends"),
        ("prevalence=2..3", "no value at any"),
        ("prevalence", "NAME=FROM..TO"),
    ],
)
def test_a_faulty_sweep_is_refused(vary, message):
    with pytest.raises(ProbtreeError, match=message):
        example("mutation").sweep("P(M | D)", vary)


@pytest.mark.parametrize("seed", SEEDS[:40])
def test_simulated_frequencies_are_near_the_oracles(seed):
    rng, runs = Random(seed), 20_000
    stages, paths, tree = scenario(rng)
    simulation = Simulation(tree.solver, runs, seed)
    for _ in range(4):
        event = oracle.random_event(rng, stages)
        assert is_near(simulation.answer(f"P({event.text})").value, oracle.probability(paths, event), runs)


def test_an_endless_loop_is_simulated_and_a_seed_repeats(cli):
    command = "solve", "trees/deuce.yaml", "--simulate", 50_000, "--json", "--seed"
    won, length = results(cli(*command, 3))
    assert is_near(won["simulated"], 9 / 13, 50_000)
    assert length["simulated"] == pytest.approx(50 / 13, rel=0.02)
    assert results(cli(*command, 3)) == [won, length] != results(cli(*command, 4))


def test_rows_counts_on_the_tree_and_frequencies_come_from_the_same_runs(cli):
    rows = Counter((row["Today"], row["Tomorrow"]) for row in example("rain").sample(900, seed=5))
    assert sum(rows.values()) == 900
    frame = scene("rain", simulate=900, seed=5)
    assert {str(count) for count in rows.values()} <= set(strings(frame))
    assert collisions(frame) == []
    (result,) = results(cli("solve", "trees/rain.yaml", "P(A, B)", "--simulate", 900, "--seed", 5, "--json"))
    assert result["simulated"] == rows["A", "B"] / 900


def test_the_curve_marks_the_files_own_value():
    frame = scene("mutation", view="curve", vary="prevalence=0..10%", highlight="P(M | D)")
    assert any("0.04721" in text for text in strings(frame))
    assert collisions(frame) == []


def test_the_running_frequency_is_drawn_beside_the_exact_value():
    frame = scene("rain", view="curve", simulate=500, seed=1, highlight="P(A | B)")
    assert any("0.7273" in text for text in strings(frame))
    assert collisions(frame) == []


def test_bars_show_each_probability():
    frame = scene(probtree.loads(SHOTS), view="bars", highlight="P(count(hit))")
    assert {f"{comb(3, k) * 5 ** (3 - k) / 216:.3g}" for k in range(3)} <= set(strings(frame))
    assert collisions(frame) == []


def test_a_sweep_is_not_held_to_the_files_own_questions():
    tree = probtree.loads(f"{SHOTS}\nquestions: ['P(Shot[3] = hit)']")
    assert [point.value for point in tree.sweep("P(all(miss))", "n=1,2")] == [
        Fraction(5, 6),
        Fraction(25, 36),
    ]


@pytest.mark.parametrize(("steps", "runs"), [(20_001, 1), (1000, 10**6)])
def test_a_simulation_past_its_limits_is_refused(steps, runs):
    with pytest.raises(ProbtreeError, match="at most 20,000 steps in a run"):
        probtree.loads(SHOTS, {"n": steps}).sample(runs, seed=1)


def test_runs_that_stop_early_may_have_a_high_bound():
    tree = probtree.loads("stages: [{name: Toss, branches: [h, t], repeat: 50000, until: any(h)}]")
    assert all("h" in run.values() for run in tree.sample(10, seed=1))
