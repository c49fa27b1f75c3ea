"""An oracle that tries every policy, and random decision problems. It shares no code with probtree."""

from fractions import Fraction
from itertools import product
from math import prod
from typing import NamedTuple

from tests import oracle

MOST_POLICIES = 600


class Problem(NamedTuple):
    """A decision is a stage of equal weights whose name is among `decisions`."""

    stages: list
    decisions: set
    hidden: set
    payments: list  # (event, quantity)
    goal: str = "max"

    def payoff(self, path):
        return sum(amount.on(path) for event, amount in self.payments if event.on(path))

    def as_dict(self):
        written = oracle.as_dict(self.stages)
        for entry in (e for outer in written["stages"] for e in outer.get("stages", [outer])):
            if entry["name"] not in self.decisions:
                entry["hidden"] = entry["name"] in self.hidden
                continue
            for fork in entry["given"].values() if "given" in entry else [entry]:
                if fork not in ("stop", "skip"):
                    fork["decision"] = list(fork.pop("weights"))
        payoff = {event.text: amount.text for event, amount in self.payments}
        return written | {"payoff": payoff, "goal": self.goal}


def policies(problem):
    """For each policy, its paths with their probabilities. None if they are too many."""
    paths, options = [], {}
    for path, joint in oracle.enumerate_paths(problem.stages):
        choices = [
            ((name, tuple(step for step in path[:at] if step[0] not in problem.hidden)), outcome)
            for at, (name, outcome) in enumerate(path)
            if name in problem.decisions and outcome != oracle.NONE
        ]
        for known, outcome in choices:
            options.setdefault(known, {})[outcome] = None
        paths.append((path, joint, choices))
    if not options or prod(map(len, options.values())) > MOST_POLICIES:
        return None
    paths = [(path, joint * prod(len(options[k]) for k, _ in own), own) for path, joint, own in paths]
    every = (dict(zip(options, chosen, strict=True)) for chosen in product(*options.values()))
    return [
        [(path, joint) for path, joint, own in paths if all(policy[k] == option for k, option in own)]
        for policy in every
    ]


def best(problem, utility=lambda payoff: payoff):
    """The best mean, and the paths of each policy that has it."""
    every = policies(problem)
    means = [sum(joint * utility(problem.payoff(path)) for path, joint in paths) for paths in every]
    top = (max if problem.goal == "max" else min)(means)
    return top, [paths for paths, mean in zip(every, means, strict=True) if mean == top]


def random_problem(rng):
    names = ["Alpha", "Beta", "Gamma", "Delta"][: rng.randint(3, 4)]
    decisions = set(rng.sample(names, rng.randint(1, 2)))
    hidden = {name for name in names if name not in decisions and rng.random() < 0.5}
    first = rng.choice([None, None, 0, 1])  # of a round of two stages
    stages = []
    for index, name in enumerate(names):
        outcomes = rng.choice([[str(n) for n in rng.sample(range(6), 2)], [name[0] + "x", name[0] + "y"]])
        in_round = first is not None and index - first in (0, 1)
        repeat = 2 if in_round or (name not in decisions and rng.random() < 0.2) else None
        stages.append(oracle.Stage(name, outcomes, repeat, joins=in_round and index > first))
    for index, stage in enumerate(stages):
        is_decision = stage.name in decisions
        earlier = [s for s in stages[:index] if not (is_decision and s.name in hidden)]
        keys = [_event(rng, earlier)] if earlier and rng.random() < (0.3 if is_decision else 0.9) else []
        rules = []
        for key in [*keys, oracle.OTHERWISE]:
            weights = {outcome: 1 if is_decision else rng.randint(1, 5) for outcome in stage.outcomes}
            rules.append((key, "skip" if key in keys and rng.random() < 0.25 else ("weights", weights)))
        stages[index] = stage._replace(rules=rules)
    events = {event.text: event for event in (_event(rng, stages, 1) for _ in range(4))}
    payments = [(event, _constant(rng.randint(-9, 9))) for event in events.values()]
    stage = rng.choice(stages)
    outcome, price = rng.choice(stage.outcomes), rng.randint(-3, 3)
    tally = oracle.Expr(
        f"{price} * count({stage.name} = {outcome})",
        lambda path: price * oracle.steps(path, stage).count(outcome),
    )
    always = oracle.Expr("always", lambda path: True)
    return Problem(stages, decisions, hidden, [*payments, (always, tally)], rng.choice(["max", "min"]))


def _constant(value):
    return oracle.Expr(str(value), lambda path: Fraction(value))


def _event(rng, stages, more=0):
    stage = rng.choice(stages)
    step, outcome = oracle.random_step(rng, stage), rng.choice(stage.outcomes)
    event = oracle.Expr(f"{step.text} = {outcome}", lambda path: step.on(path) == outcome)
    if not more:
        return event
    other = _event(rng, [s for s in stages if s is not stage])
    return oracle.Expr(f"{event.text} and {other.text}", lambda path: event.on(path) and other.on(path))
