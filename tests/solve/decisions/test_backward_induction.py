"""The rollback against backward induction over whole paths, on problems with too many policies to try."""

import os
from collections import defaultdict
from random import Random

import pytest

import probtree
from probtree.solve.decisions import rollback
from probtree.solve.engine import last_step, rows
from tests import oracle
from tests.solve.decisions.policies import Problem

SEEDS = range(int(os.environ.get("PROBTREE_SEEDS", "40")))


def random_problem(rng):
    """With `until`, `stop`, urns and amounts that depend on the path, and any quantity for a payoff."""
    stages = rng.choice([oracle.random_rounds, oracle.random_stages])(rng)
    decisions = {stage.name for stage in rng.sample(stages, min(len(stages), rng.randint(1, 2)))}
    for index, stage in enumerate(stages):
        options = "weights", dict.fromkeys(stage.outcomes, 1)
        rules = [(key, fork if isinstance(fork, str) else options) for key, fork in stage.rules]
        stages[index] = stage._replace(rules=rules, replace=True) if stage.name in decisions else stage
    hidden = {stage.name for stage in stages if stage.name not in decisions and rng.random() < 0.4}
    events = oracle.random_event(rng, stages, 1), oracle.Expr("always", lambda path: True)
    payments = [(event, oracle.random_quantity(rng, stages)) for event in events]
    return Problem(stages, decisions, hidden, payments, rng.choice(["max", "min"]))


def under_best_policy(problem, paths, worth, depth=0):
    """Of paths that look alike for so many steps, those of the first best policy, with their probabilities."""
    kept, forks = [], defaultdict(lambda: defaultdict(list))
    for path, joint in paths:
        for name, outcome in [step for step in path if step[0] not in problem.hidden][depth : depth + 1]:
            forks[name, name in problem.decisions and outcome != oracle.NONE][outcome].append((path, joint))
            break
        else:
            kept.append((path, joint))
    for (_, is_decision), fork in forks.items():
        branches = [under_best_policy(problem, each, worth, depth + 1) for each in fork.values()]
        if is_decision:
            best = (max if problem.goal == "max" else min)(branches, key=lambda each: mean(each, worth))
            branches = [[(path, joint * len(fork)) for path, joint in best]]
        kept += [leaf for branch in branches for leaf in branch]
    return kept


def mean(paths, worth):
    return sum(joint * worth(path) for path, joint in paths)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_best_policy_of_any_scenario(seed, monkeypatch):
    monkeypatch.setattr(rollback, "_LONG_END", 12 * (seed % 2))
    monkeypatch.setattr(last_step, "WIDE_FORK", 1 if seed % 5 else 8)
    monkeypatch.setattr(rows, "MANY_ROWS", 1 if seed % 4 < 2 else 4)
    rng, power = Random(f"induction {seed}"), 1 if seed % 3 else 3
    while True:
        problem = random_problem(rng)
        try:
            paths = oracle.enumerate_paths(problem.stages)
            mean(paths, problem.payoff)  # a TypeError where some amount is missing
            tree = probtree.from_dict(problem.as_dict() | ({"utility": "payoff^3"} if power > 1 else {}))
            break
        except (oracle.Invalid, TypeError):
            pass
        except probtree.ProbtreeError as error:
            assert any(words in error.message for words in ("no path", "give that away", "never hold", "urn"))
    best = under_best_policy(problem, paths, lambda path: problem.payoff(path) ** power)
    event = oracle.random_event(rng, problem.stages)
    assert tree.ask("E(payoff)") == mean(best, problem.payoff)
    assert tree.prob(event.text) == oracle.probability(best, event)
