import random

import pytest

import probtree
from probtree.figure import tree
from probtree.figure.options import Options
from probtree.figure.scene import Line, Scene, Shape, Text
from probtree.figure.text import measure
from probtree.figure.theme import THEMES
from probtree.figure.tree.diagram import Correction
from tests.examples import TREES, example
from tests.figure.geometry import collisions
from tests.figure.samples import LABELS, random_tree, scene

OPTIONS = [
    {"reverse": True},
    {"numbers": "fraction"},
    {"numbers": "percent", "digits": 6},
    {"counts": "auto"},
    {"counts": "1000 people"},
    {"highlight": "a1"},
    {"highlight": ["P(a1 | a1 or a2)", "a2"]},
    {"highlight": "P(Stage A | a1 or a2)"},
    {"given": "a1"},
    {"focus": "a1"},
    {"depth": 1},
    {"blank": "all"},
    {"blank": "branches"},
    {"blank": "a1"},
    {"notation": True},
    {"derived": True},
    {"joints": False},
    {"direction": "down"},
    {"view": "double"},
    {"decimal_comma": True, "theme": "print"},
    {"aspect": "4:3"},
    {"aspect": "9:16"},
    {"fractions": "inline"},
    {"language": "fr"},
    {"language": "de"},
    {"font_size": 9},
    {"font_size": 30},
]


def boxes(frame):
    return {i.owner: i.box for i in frame.items if isinstance(i, Shape) and i.role == "node"}


def test_the_check_finds_each_kind_of_fault():
    (word,) = measure("word", THEMES["light"]).at(20, 20, "#000000")
    through, beside = (Line(((0, y), (99, y)), "#000000") for y in (20, 60))
    assert collisions(Scene(100, 100, (word, beside))) == []
    assert collisions(Scene(100, 100, (word, through))) == ["'word' touches a line"]
    assert collisions(Scene(100, 100, (word, word.moved(5, 5)))) == ["'word' touches 'word'"]
    assert "clipped" in collisions(Scene(30, 100, (word,)))[0]


def test_nothing_collides_in_500_random_trees():
    for seed in range(500):
        assert collisions(scene(random_tree(random.Random(seed)))) == [], seed


def test_nothing_collides_under_any_mix_of_options():
    for seed in range(16 * len(OPTIONS)):
        rng = random.Random(seed)
        drawn = random_tree(rng)
        options = {
            k: v for each in (*rng.sample(OPTIONS, 2), OPTIONS[seed % len(OPTIONS)]) for k, v in each.items()
        }
        is_double = options.get("view") == "double"
        if is_double and (len(drawn.scenario.stages) < 2 or options.keys() & {"focus", "depth", "joints"}):
            continue
        if options.get("blank") == "a1" and options.keys() >= {"reverse", "depth"}:
            continue  # the levels shown do not reach a1
        assert collisions(scene(drawn, **options)) == [], (seed, options)


def test_nothing_collides_among_stacked_fractions():
    for seed in range(60):
        rng = random.Random(seed)
        urn = {"a1": rng.choice([4, 48, 500]), "a2": rng.choice([4, 12, 12345])}
        stage = {"name": "Stage A", "urn": urn, "repeat": rng.randint(2, 4), "replace": False}
        drawn = probtree.from_dict({"stages": [stage], "labels": {"Stage A": rng.choice(LABELS)}})
        options = {"highlight": "all(a1) | any(a1)", "aspect": rng.choice(["16:9", "4:3", "21:9"])}
        assert collisions(scene(drawn, **options, blank=rng.choice([None, None, "all"]))) == [], seed


@pytest.mark.parametrize(
    "name", [p.stem for p in TREES.glob("*.yaml") if "estimate:" not in p.read_text("utf-8")]
)
def test_nothing_collides_in_the_examples(name):
    part = {"depth": 1} if name == "birthdays" else {}
    assert collisions(scene(name, **part)) == []
    assert collisions(scene(name, direction="down", notation=True, **part)) == []


def test_corrections_collide_with_nothing():
    solver = example("sorting-hat").solver
    explicit = solver.expand()
    wrong = {
        explicit.path(n): Correction("0.123", explicit[n]["depth"] > 1) for n in list(explicit.graph)[1::3]
    }
    (frame,) = tree.draw(solver, Options(), corrections=wrong)
    assert collisions(frame) == []
    assert sum(branch.label.startswith("✗ 0.123 ✓") for branch in frame.branches) == len(wrong)
    assert "Dotted: follows from an earlier error" in frame.notes[0]


def test_branches_keep_their_order_and_parents_are_centred():
    frame = scene("sorting-hat")
    place = boxes(frame)
    for parent in {branch.parent for branch in frame.branches}:
        children = [
            node.id for node in frame.nodes if any(b[1:3] == (parent, node.id) for b in frame.branches)
        ]
        heights = [place[child].centre[1] for child in children]
        assert heights == sorted(heights)
        assert place[parent].centre[1] == pytest.approx((heights[0] + heights[-1]) / 2)
        assert all(place[child].left > place[parent].right for child in children)


def test_joints_line_up_on_their_equals_signs():
    results = [
        i for i in scene("rain", fractions="inline").items if isinstance(i, Text) and i.role == "result"
    ]
    assert [text.string for text in results[:3]] == ["P(A, B)", "= 0.6 × 2/3", "= 0.4"]
    assert len({text.left for text in results}) == 3


def test_steps_only_add_and_nothing_moves():
    frames = example("mutation").draw(steps=True, highlight="P(M | D)").frames
    texts = [{(i.string, i.x, i.y) for i in frame.items if isinstance(i, Text)} for frame in frames]
    assert [len(frame.nodes) for frame in frames] == [3, 7, 7, 7]
    assert texts[0] < texts[1] < texts[2] < texts[3]
    assert len({(frame.width, frame.height) for frame in frames}) == 1
    assert frames[-1] == scene("mutation", highlight="P(M | D)")
    assert "0.98" not in frames[0].alt


def test_the_sorting_hat_fits_a_wide_slide_at_14_points():
    evidence = "Hat = Slytherin, Score = Excellent"
    frame = scene("sorting-hat", focus=evidence, highlight=f"P(House = Slytherin | {evidence})")
    smallest = min(item.size for item in frame.items if isinstance(item, Text))
    assert smallest * min(960 / frame.width, 540 / frame.height) >= 14
    assert collisions(frame) == []


def test_a_tree_900_levels_deep_is_drawn():
    chain = probtree.loads("stages: [{name: Try, branches: [hit, miss], repeat: 900, until: last = hit}]")
    assert len(scene(chain).nodes) == 1801
