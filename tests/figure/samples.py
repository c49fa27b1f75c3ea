"""Scenarios to draw: the shipped examples, and seeded random trees with awkward labels and shapes."""

from pathlib import Path

import probtree
from probtree.figure.scene import Text

TREES = Path(__file__).parents[2] / "trees"
LONG = "The patient reports a persistent cough that has lasted for more than three weeks in a row"
LABELS = [
    *("a:b", "<b>", "R&D", "A\\B", "50% (est.)", '"quoted"', "$H_S$", "$\\bar{A} \\cup x^2$", "$5 or $10"),
    *("Yes", "i", "Rain today", "W" * 30, "λόγος", "病気", "two\nlines", LONG),
]


def example(name):
    return probtree.load(TREES / f"{name}.yaml")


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
