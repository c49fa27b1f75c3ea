"""How often `check` marks typed answers unfairly, and how often it cannot read them.

Run `python benchmarks/marking.py [BATCH…]`. A batch in answers/ has a heading `# EXERCISE QUERY` for each
question, and under it lines of a label and an answer, in which `\\n` starts a new line. The labels are `right`,
`wrong`, and `none` for a hedge, a bound or a denial. A model wrote the answers as pupils and students type
them, and labelled each before the checker saw it.
"""

import sys
from collections import Counter
from pathlib import Path

import yaml

import probtree

FOLDER = Path(__file__).parent / "answers"
BATCHES = sorted(FOLDER.glob("*.txt"))


def marked(batch):
    """Each answer's label and its check."""
    exercises = yaml.safe_load((FOLDER / "exercises.yaml").read_text(encoding="utf-8"))
    for line in batch.read_text(encoding="utf-8").splitlines():
        label, _, text = line.partition(" ")
        if label == "#":
            name, _, query = text.partition(" ")
            tree = probtree.from_dict(exercises[name])
        elif label:
            yield label, tree.check(query, text.replace("\\n", "\n"))


def is_unfair(label, check):
    return check.verdict == "wrong" if label == "right" else check.is_acceptable()


def main(batches):
    for batch in batches:
        counts = Counter()
        for label, check in marked(batch):
            counts[label, "answers"] += 1
            counts[label, "unfair"] += is_unfair(label, check)
            counts[label, "unreadable"] += check.verdict == "unreadable"
            if is_unfair(label, check) or (check.verdict == "unreadable" and label != "none"):
                print(f"  {label}, but {check.verdict}: {check.answer!r}")
        for label in ("right", "wrong", "none"):
            figures = ", ".join(
                f"{counts[label, kind]} {kind}" for kind in ("answers", "unfair", "unreadable")
            )
            print(f"{batch.stem}, {label}: {figures}")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]] or BATCHES)
