"""The decision tree. The numbers of the drilling problem are worked out by hand."""

import io
import random
from fractions import Fraction

import pptx
import pytest

import probtree
from probtree.figure import tree
from probtree.figure.options import Options
from probtree.figure.scene import Line, Shape
from tests.examples import example
from tests.figure.geometry import collisions
from tests.figure.samples import random_decisions, scene, strings
from tests.figure.test_slides import points

ROLLS = """
stages:
  - repeat: 3
    until: keep
    stages: [{name: Roll, branches: 1..6}, {name: Choice, decision: [keep, again]}]
payoff: {always: "Roll[-1]"}
"""
OPTIONS = [
    *({}, {"blank": "all"}, {"blank": "values"}, {"direction": "down"}, {"highlight": "a1"}, {"depth": 1}),
    *({"focus": "a1"}, {"notation": True}, {"numbers": "fraction"}, {"aspect": "9:16"}, {"language": "de"}),
    *({"language": "fr", "theme": "print"}, {"highlight": ["a1", "a2"]}, {"depth": 2}),
]


def values(frame):
    return [node.label for node in frame.nodes if node.kind != "leaf"]


def options_marked(frame, choice):
    return [branch.label for branch in frame.branches if branch.choice == choice]


def test_the_tree_is_in_the_order_of_knowing_with_its_posteriors_and_values():
    frame = scene("drilling")
    assert frame.headings == ("Plan", "Report", "Action", "Spring")
    assert [b.label for b in frame.branches][:4] == [
        "survey (−5)",
        "promising 0.46",
        "drill (−60)",
        "strong ≈ 0.391",
    ]
    # 0.18 × 220 + 0.18 × 80 = 54 with a promising report, and 14 with a poor one.
    assert values(frame) == ["21.4", "21.4", "≈ 52.39", "≈ 52.39", "−5", "≈ −39.07", "8", "8"]
    assert strings(frame, "result")[:4] == ["155", "15", "−65", "−5"]


def test_squares_circles_thick_lines_and_strokes():
    frame = scene("drilling", theme="print")
    shapes = {i.owner: i for i in reversed(frame.items) if isinstance(i, Shape) and i.role == "node"}
    for node in frame.nodes:
        assert shapes[node.id].kind == {"decision": "rect", "chance": "ellipse", "leaf": "polygon"}[node.kind]
        assert shapes[node.id].box.width == pytest.approx(shapes[node.id].box.height)
    assert options_marked(frame, "best") == ["survey (−5)", "drill (−60)", "walk away", "drill (−60)"]
    for branch in frame.branches:
        line, *strokes = (i for i in frame.items if isinstance(i, Line) and i.owner == branch.id)
        assert (line.width > 3, len(strokes)) == (branch.choice == "best", 2 * (branch.choice == "struck"))


def test_steps_roll_back_from_the_leaves():
    frames = example("drilling").draw(steps=True).frames
    assert [sum(map(bool, values(frame))) for frame in frames] == [0, 3, 6, 7, 8]
    assert [len(options_marked(frame, "struck")) for frame in frames] == [0, 0, 3, 3, 4]
    assert "21.4" not in frames[2].alt


def test_a_blank_gives_nothing_away_and_its_key_has_the_same_layout():
    blank, key = (
        tree.draw(example("drilling").solver, Options(blank="all"), key)[0] for key in (False, True)
    )
    assert not any(number in f"{blank}" for number in ("'21.4", " 21.4", "0.391'", "struck", "best"))
    assert (blank.width, blank.height) == (key.width, key.height)
    assert values(key) == values(scene("drilling")) and len(options_marked(key, "struck")) == 4
    assert "0.46" in strings(scene("drilling", blank="values"))


def test_a_highlight_adds_up_the_best_policys_paths():
    frame = scene("drilling", highlight="P(payoff < 0)")
    assert frame.notes == ("● P(payoff < 0) = 0.1 + 0.54 = 0.64",)


def test_a_forced_option_is_marked_as_set():
    frame = scene(example("drilling").do("no survey"))
    assert (frame.branches[0].label, values(frame)[0]) == ("no survey set", "8")


def test_with_a_utility_the_values_are_utilities():
    frame = scene(
        probtree.loads(
            "tree: {decision: {sell: {payoff: 36}, bet: {then: {win: {p: 0.5, payoff: 196}, lose: rest}}}}\n"
            "utility: sqrt(payoff)"
        )
    )
    assert (values(frame), frame.notes[0]) == (["7", "7"], "CE(payoff) = 49")


def test_a_large_tree_shows_equal_subtrees_once():
    frame = scene(probtree.loads(ROLLS))
    assert values(frame)[0] == "14/3" and values(frame).count("17/4 …") == 5
    assert len(frame.nodes) < 60 and collisions(frame) == []
    assert len(probtree.loads(ROLLS.replace("repeat: 3", "repeat: 100")).preview().frames[0].nodes) < 130


def test_it_reads_from_the_back_row():
    assert points(scene("drilling")) >= 18 and points(scene("test-or-treat")) >= 18


def test_formats_without_a_layout_keep_the_shapes():
    figure = example("drilling").draw()
    text, mermaid, dot = (figure.to_bytes(format).decode() for format in ("txt", "mmd", "gv"))
    assert "□ 21.4\n├━━ survey (−5) ━ ◯ 21.4" in text and "└// no survey" in text
    assert 'n0["21.4"]' in mermaid and 'n1(("21.4"))' in mermaid and '"// no survey"' in mermaid
    assert dot.count("shape=ellipse") == 4 and dot.count("xlabel=") == 8
    (slide,) = pptx.Presentation(io.BytesIO(figure.to_bytes("pptx"))).slides
    assert "21.4" in [shape.text_frame.text for shape in slide.shapes if shape.has_text_frame]


@pytest.mark.parametrize(
    "options", [{"view": "table"}, {"view": "states"}, {"counts": 100}, {"given": "poor"}]
)
def test_other_pictures_say_that_they_are_of_the_best_policy(options):
    assert "best option" in scene("drilling", **options).alt


def test_the_graph_has_every_option_and_reads_back():
    graph = example("drilling").to_networkx()
    assert (graph.nodes[0]["kind"], graph.nodes[0]["value"]) == ("decision", Fraction(107, 5))
    assert probtree.from_networkx(graph).ask("E(payoff | do(no survey))") == 8
    assert probtree.from_networkx(example("test-or-treat").to_networkx()).ask("E(payoff)") == Fraction("8.11")
    with pytest.raises(probtree.ProbtreeError, match="cut"):
        probtree.from_networkx(example("drilling").to_networkx(depth=1))


def test_nothing_collides_in_random_decision_trees():
    drawn = 0
    for seed in range(4 * len(OPTIONS)):
        rng = random.Random(seed)
        try:
            problem = random_decisions(rng)
        except probtree.ProbtreeError:  # a payoff that no path earns
            continue
        options, drawn = rng.choice(OPTIONS) | OPTIONS[seed % len(OPTIONS)], drawn + 1
        assert collisions(scene(problem, **options)) == [], (seed, options)
    assert drawn > 30


def test_costs_are_called_costs():
    frame = probtree.loads(ROLLS.replace("repeat: 3", "repeat: 1") + "goal: min").draw().frames[0]
    assert "cost 6" in frame.alt
    assert "payoff" not in frame.alt + "".join(node.result for node in frame.nodes)


def test_fractions_are_stacked_when_that_is_asked_for():
    rolls = probtree.loads(ROLLS.replace("repeat: 3", "repeat: 2"))
    assert "1/6" in strings(rolls.draw().frames[0])
    assert "1/6" not in strings(rolls.draw(fractions="stacked").frames[0])


def test_a_saved_tree_opens_though_only_impossible_paths_earn_a_payoff():
    tree = probtree.loads("""
        stages:
          - {name: Act, decision: [go, stay]}
          - {name: Luck, branches: {win: 0, lose: rest}}
          - {name: Prize, given: {win: [big, small], otherwise: skip}}
        payoff: {big: 10, go: 1}
    """)
    assert probtree.loads(tree.to_yaml()).ask("E(payoff)") == 1
