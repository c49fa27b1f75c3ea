"""The time to grade a class, to explain an answer and to check a wrong one, as multiples of one `solve`.

Run `python benchmarks/grading.py`.
"""

import random
import tempfile
from pathlib import Path

from measure import PROBTREE, side_by_side, write_csv

import probtree

MUTATION = Path(__file__).parent.parent / "trees" / "mutation.yaml"
JOBS = Path(__file__).parent / "jobs"
QUERIES = [
    *("P(D)", "P(¬D)", "P(M, D)", "P(D | M)", "P(M | D)"),
    *("P(¬M | D)", "P(M | ¬D)", "P(¬M | ¬D)", "odds(M | D)", "BF(M | D)"),
]


def typical(value, rng):
    """Right answers and the usual slips, so that many are alike."""
    guess = f"{rng.random():.2f}"
    return rng.choice(
        [str(value), f"{float(value):.3g}", f"{float(1 - value):.3f}", "99%", "0.001", "", guess]
    )


def distinct(value, rng):
    near = f"{float(value) * rng.uniform(0.8, 1.2):.7f}"
    fraction = f"{rng.randint(1, 999)}/{rng.randint(1000, 9999)}"
    return rng.choice([f"{rng.random():.5f}", f"{rng.random():.3%}", fraction, near])


def worded(_value, rng):
    """All distinct, and none a plain number."""
    x, y = rng.random(), rng.random()
    share = f"{rng.randint(1, 999)} out of {rng.randint(1000, 9999)}"
    return rng.choice([f"{x:.3f} × {y:.2f}", share, f"about {x:.5f}", f"no idea, {x:.5f}?"])


def classes():
    """1,000 students on 10 questions."""
    with tempfile.TemporaryDirectory() as folder:
        quiz, rng = Path(folder, "quiz.yaml"), random.Random(1)
        tree = MUTATION.read_text("utf-8").partition("questions:")[0]
        quiz.write_text(tree + "questions:\n" + "".join(f"  - {query}\n" for query in QUERIES), "utf-8")
        values = probtree.load(quiz).answers().values()
        for answer in (typical, distinct, worded):
            rows = ([f"Student {n}", *(answer(value, rng) for value in values)] for n in range(1000))
            write_csv(answers := Path(folder, "class.csv"), ["Name", *QUERIES], rows)
            grading = [*PROBTREE, "check", quiz, "--answers", answers, "-o", Path(folder, "grades.csv")]
            solve, check = side_by_side([*PROBTREE, "solve", quiz], grading, statuses=(0, 1))
            print(f"{answer.__name__:<9}{check.seconds:6.2f} s{check.seconds / solve.seconds:6.1f} × solve")


def large_exercises():
    for name in ("chain", "diagnoses", "urn", "dice"):
        job = JOBS / f"{name}.yaml"
        commands = (["solve", job], ["solve", job, "--explain"], ["check", job, "-a", "1. 0.3"])
        costs = side_by_side(*([*PROBTREE, *command] for command in commands), statuses=(0, 1), budget=4)
        solve, explain, check = (cost.seconds for cost in costs)
        print(f"{name:<10}explain {explain / solve:.1f} × solve, check {check / solve:.1f} × solve")


if __name__ == "__main__":
    classes()
    large_exercises()
