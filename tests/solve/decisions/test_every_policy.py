"""The rollback against the oracle that tries every policy."""

import os
from fractions import Fraction
from random import Random

import pytest

import probtree
from probtree.solve.decisions import rollback
from probtree.solve.engine import last_step, rows
from tests import oracle
from tests.solve.decisions.policies import best, policies, random_problem

SEEDS = range(int(os.environ.get("PROBTREE_SEEDS", "40")))


def problem_and_tree(rng, **more):
    while True:
        problem = random_problem(rng)
        try:
            if policies(problem):
                return problem, probtree.from_dict(problem.as_dict() | more)
        except probtree.ProbtreeError as error:
            assert "no path" in error.message


@pytest.mark.parametrize("seed", SEEDS)
def test_every_query_is_about_one_best_policy(seed, monkeypatch):
    monkeypatch.setattr(rollback, "_LONG_END", 12 * (seed % 2))
    monkeypatch.setattr(last_step, "WIDE_FORK", 1 if seed % 3 else 8)
    monkeypatch.setattr(rows, "MANY_ROWS", 1 if seed % 4 < 2 else 4)
    rng = Random(seed)
    problem, tree = problem_and_tree(rng)
    top, bests = best(problem)
    assert tree.ask("E(payoff)") == top
    events = [oracle.random_event(rng, problem.stages) for _ in range(4)]
    found = [tree.prob(event.text) for event in events]
    assert found in [[oracle.probability(paths, event) for event in events] for paths in bests]
    has_tie = any(len(case.best) > 1 for case in tree.ask("policy"))
    assert has_tie == any(paths != bests[0] for paths in bests)
    assert probtree.loads(tree.to_yaml()).ask("E(payoff)") == top


@pytest.mark.parametrize("seed", SEEDS)
def test_the_decision_tree_rolls_back_from_its_leaves(seed):
    problem, tree = problem_and_tree(Random(f"tree {seed}"))
    drawn = tree.solver.decision_tree()
    assert drawn[0]["value"] == best(problem)[0]
    for node, data in drawn.items():
        values = {child: drawn[child]["value"] for child in drawn.graph[node]}
        if data["kind"] == "leaf":
            assert data["value"] == data["payoff"]
        elif data["kind"] == "chance":
            assert data["value"] == sum(drawn.edge_to(child)["p"].value * v for child, v in values.items())
        else:
            assert data["value"] == (max if problem.goal == "max" else min)(values.values())
            assert data["best"] == tuple(drawn[c]["outcome"] for c, v in values.items() if v == data["value"])
    assert sum(drawn[leaf]["joint"].value for leaf in drawn.leaves if drawn[leaf]["is_reached"]) == 1


@pytest.mark.parametrize("seed", SEEDS)
def test_a_utility_decides(seed, monkeypatch):
    monkeypatch.setattr(rollback, "_LONG_END", 12 * (seed % 2))
    problem, tree = problem_and_tree(Random(f"utility {seed}"), utility="payoff^3")
    top, _ = best(problem, lambda payoff: payoff**3)
    assert tree.ask("E(payoff^3)") == top
    assert tree.ask("CE(payoff)") ** 3 == pytest.approx(top)


@pytest.mark.parametrize("seed", SEEDS)
def test_setting_a_stage_is_rewriting_it(seed):
    rng = Random(f"do {seed}")
    problem, tree = problem_and_tree(rng)
    stage = rng.choice(problem.stages)
    outcome = rng.choice(stage.outcomes)
    rules = [(key, fork if fork == "skip" else ("weights", {outcome: 1})) for key, fork in stage.rules]
    rewritten = problem._replace(
        stages=[s._replace(rules=rules) if s is stage else s for s in problem.stages]
    )
    if policies(rewritten):
        assert tree.ask(f"E(payoff | do(all({stage.name} = {outcome})))") == best(rewritten)[0]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_value_of_information_about_a_first_stage(seed):
    rng = Random(f"information {seed}")
    while True:
        problem, tree = problem_and_tree(rng)
        first, *others = problem.stages
        dependents = {first.name}
        for stage in (stage for stage in others if stage.name not in problem.decisions):
            dependents |= {stage.name for name in dependents if name in stage.rules[0][0].text}
        is_free = all(len(s.rules) == 1 for s in others if s.name in problem.decisions)
        seen = problem._replace(hidden=problem.hidden - {first.name})
        if (
            first.name not in problem.decisions
            and not first.joins
            and not others[0].joins
            and is_free
            and policies(seen)
        ):
            break
    sign = Fraction(1 if problem.goal == "max" else -1)
    unseen, blind = (
        best(problem._replace(hidden=problem.hidden | more))[0] for more in ({first.name}, dependents)
    )
    assert tree.ask(f"EVSI({first.name})") == sign * (best(seen)[0] - unseen)
    assert tree.ask(f"EVPI({first.name})") == sign * (best(seen)[0] - blind)
