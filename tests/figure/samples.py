"""Scenarios to draw: the shipped examples, and seeded random trees with awkward labels and shapes."""

import probtree
from probtree.figure.scene import Text
from tests.examples import example

LONG = "The patient reports a persistent cough that has lasted for more than three weeks in a row"
LABELS = [
    *("a:b", "<b>", "R&D", "A\\B", "50% (est.)", '"quoted"', "$H_S$", "$\\bar{A} \\cup x^2$", "$5 or $10"),
    *("Yes", "i", "Rain today", "W" * 30, "λόγος", "病気", "two\nlines", LONG),
]


def scene(tree, **options):
    """The last frame of a shipped example, or of a tree."""
    return (example(tree) if isinstance(tree, str) else tree).draw(**options).frames[-1]


def strings(frame, role=None):
    return [item.string for item in frame.items if isinstance(item, Text) and role in (None, item.role)]


def random_tree(rng):
    """Outcomes are a1, a2, … in the first stage, b1, b2, … in the second. Paths may stop or skip a stage."""
    stages, labels = [], {}
    for letter in "abcd"[: rng.choice([1, 2, 2, 3, 3, 4])]:
        outcomes = [f"{letter}{n}" for n in range(1, rng.choice([2, 2, 2, 3, 3, 5 - len(stages)]) + 1)]
        stage = {"name": f"Stage {letter.upper()}"}
        if stages:
            earlier = [name for name in labels if name[0] == chr(ord(letter) - 1)]
            special = rng.choice(["stop", "skip", _fork(rng, outcomes[: rng.randint(1, len(outcomes))])])
            stage["given"] = {earlier[-1]: special} if rng.random() < 0.6 else {}
            stage["given"]["otherwise"] = _fork(rng, outcomes)
        else:
            stage["branches"] = _fork(rng, outcomes)
        stages.append(stage)
        labels |= {name: rng.choice(LABELS) if rng.random() < 0.5 else name for name in outcomes}
        labels[stage["name"]] = rng.choice([stage["name"], "X", *rng.sample(LABELS, 1)])
    scenario = {"stages": stages, "labels": labels}
    if rng.random() < 0.3:
        scenario["title"] = rng.choice(LABELS)
    if rng.random() < 0.2:
        scenario["payoff"] = {"a1": rng.choice([5, -1250000, "1/3"]), "always": 0.5}
    return probtree.from_dict(scenario)


def random_decisions(rng):
    """As `random_tree`, but `a` is chance and at least one later stage is a decision."""
    letters = "abcd"[: rng.choice([2, 3, 3, 4])]
    decisions = {rng.choice(letters[1:]), rng.choice(letters[1:])}
    stages, labels, payoff = [], {}, {}
    for letter in letters:
        outcomes = [f"{letter}{n}" for n in range(1, rng.choice([2, 2, 3]) + 1)]
        stage = {"name": f"Stage {letter.upper()}"}
        fork = {"decision": outcomes} if letter in decisions else {"branches": _fork(rng, outcomes)}
        if letter not in decisions:
            stage["hidden"] = letter < max(decisions) and rng.random() < 0.5
        if stages and not stages[-1].get("hidden") and rng.random() < 0.5:
            stage["given"] = {f"{chr(ord(letter) - 1)}2": rng.choice(["stop", "skip"]), "otherwise": fork}
        else:
            stage |= fork
        stages.append(stage)
        labels |= {name: rng.choice(LABELS) if rng.random() < 0.3 else name for name in outcomes}
        labels[stage["name"]] = rng.choice([stage["name"], "X", *rng.sample(LABELS, 1)])
        payoff[", ".join(["a1"] * (letter != "a" and rng.random() < 0.5) + outcomes[:1])] = rng.choice(
            [5, -12, 40, -1250000, "1/3"]
        )
    scenario = {"stages": stages, "labels": labels, "payoff": payoff, "goal": rng.choice(["min", "max"])}
    return probtree.from_dict(scenario | ({"utility": "sqrt(10^7 + payoff)"} if rng.random() < 0.2 else {}))


def _fork(rng, outcomes):
    """The first branch is never 0, so `a1` is always possible."""
    count = len(outcomes)
    spell = rng.choice(
        [
            lambda: f"1/{rng.randint(count, 13)}",
            lambda: f"{rng.randint(1, 90 // count)}%",
            lambda: f"0.{rng.randint(1, 9 // count)}",
            lambda: f"0.000{rng.randint(1, 999)}",
        ]
    )
    numbers = ["0" if index > 0 and rng.random() < 0.1 else spell() for index in range(count - 1)]
    return dict(zip(outcomes, [*numbers, "rest"], strict=True))
