"""Figures that every format must carry."""

import probtree
from tests.examples import example

TYPED = [
    'R&D <b>50%</b> "q" #1',
    "{x} ~a^b_c \\N it's",
    "$5 -- a:b *x* `y`",
    "¬ × ≈ ≤ ∪ λ α",
    "Größe é ñ ç",
    "</script><!-- ]]>",
]
KINDS = {
    "double": ("rain", {"view": "double"}),
    "table": ("sorting-hat", {"view": "table", "highlight": "P(House | Score = Poor)"}),
    "icons": ("rain", {"view": "icons", "theme": "dark"}),
    "area": ("mutation", {"view": "area", "highlight": "M | D", "theme": "print"}),
    "density": ("pastilles", {"highlight": "P(λ > 12 | data)"}),
}


def kind(name):
    scenario, options = KINDS[name]
    return example(scenario).draw(**options)


def story():
    """Four frames: two stages, the joints, the highlight."""
    return example("mutation").draw(steps=True, highlight="P(M | D)")


def labelled(labels=TYPED, **options):
    outcomes = {f"o{index}": label for index, label in enumerate(labels)}
    scenario = {"title": labels[0], "stages": [{"name": "X", "branches": list(outcomes)}], "labels": outcomes}
    return probtree.from_dict(scenario).draw(**options)


def too_long():
    return probtree.loads("stages: [{name: Toss, branches: [h, t], repeat: 10}]").draw()
