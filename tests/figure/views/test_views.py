"""What holds for every view."""

import random

import pytest

import probtree
from probtree import ProbtreeError
from probtree.figure.scene import Text
from tests.examples import example
from tests.figure.geometry import collisions
from tests.figure.samples import random_tree

VIEWS = ["table", "icons", "area"]
CHOICES = {
    "theme": ["dark", "print"],
    "numbers": ["fraction", "decimal", "percent"],
    "digits": [1, 7],
    "counts": ["auto", 7, 1000, "1,000,000 people"],
    "decimal_comma": [True],
    "font_size": [9, 28],
    "aspect": ["4:3", "9:16"],
    "language": ["fr", "de"],
    "steps": [True],
    "given": ["a1"],
    "reverse": [True],
    "highlight": ["a1", "not a1", "a1 | a1 or a2", "P(Stage A | a1 or a2)", ["a1", "a2 | not a2 or a2"]],
}
EXPECTED_REFUSALS = ("two stages", "cannot apply", "cannot highlight", "at most 64 rows")


@pytest.mark.parametrize("view", VIEWS)
def test_nothing_collides_under_any_mix_of_options(view):
    drawn = 0
    for seed in range(75):
        rng = random.Random(seed)
        tree = random_tree(rng)
        choices = CHOICES | ({"blank": ["all", "joints", "a1"]} if view == "table" else {})
        options = {name: rng.choice(values) for name, values in choices.items() if rng.random() < 0.3}
        try:
            frames = tree.draw(view=view, **options).frames
        except ProbtreeError as error:
            assert any(cause in error.message for cause in EXPECTED_REFUSALS), (seed, options)
            continue
        assert [fault for frame in frames for fault in collisions(frame)] == [], (seed, options)
        drawn += 1
    assert drawn > 45


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("name", ["rain", "mutation"])
def test_nothing_moves_between_frames(name, view):
    options = {"view": view, "highlight": "B" if name == "rain" else "D"}
    frames = example(name).draw(steps=True, **options).frames
    places = [{(item.string, item.x, item.y) for item in f.items if isinstance(item, Text)} for f in frames]
    assert len(frames) == 3 and len({frame[:2] for frame in frames}) == 1
    assert places[0] < places[1] < places[2]
    assert frames[-1] == example(name).draw(**options).frames[0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"view": "icons", "blank": "all"}, "would give the numbers away"),
        ({"view": "area", "focus": "M"}, "--focus cannot apply to --view area"),
        ({"view": "table", "direction": "down"}, "--direction cannot apply"),
        ({"view": "table", "blank": "branches"}, "has none"),
        ({"view": "table", "depth": 1}, "at least two stages"),
        ({"view": "table", "highlight": "M | D", "reverse": True}, "whose rows the query sets"),
        ({"view": "table", "highlight": "M | D", "blank": "M"}, "cannot apply to the table of a conditional"),
        ({"view": "table", "highlight": "M | D, not D"}, "cannot condition on 'D, not D'"),
        ({"view": "table", "highlight": "odds(M | D)"}, "cannot highlight"),
    ],
)
def test_an_option_that_cannot_apply_is_a_clear_error(options, cause):
    with pytest.raises(ProbtreeError, match=cause):
        example("mutation").draw(**options)


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(("repeat", "cause"), [(11, "this tree needs 1,024 and 2"), (500, "far more")])
def test_a_tree_past_the_limit_is_refused(view, repeat, cause):
    coins = probtree.loads(f"stages: [{{name: Toss, branches: [h, t], repeat: {repeat}}}]")
    with pytest.raises(ProbtreeError, match=cause) as refusal:
        coins.draw(view=view)
    assert "--focus" not in str(refusal.value)
    assert coins.draw(view=view, depth=3).frames[0].rows[0][:2] == ("Toss 1", "Toss 2")


def test_paths_that_are_cut_at_different_stages_are_refused():
    tree = probtree.loads(
        """
        stages:
          - {name: X, branches: [a, b]}
          - {name: Y, given: {a: skip, b: [c, d]}}
          - {name: Z, branches: [e, f]}
        """
    )
    with pytest.raises(ProbtreeError, match="different stages"):
        tree.draw(view="table", depth=2)
