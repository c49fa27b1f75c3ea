"""Figures fill a slide, and say so when their text is too small for one."""

import io
import logging

import pptx
import pytest

import probtree
from probtree.figure.scene import Line, Shape, Text
from tests.examples import example
from tests.figure.geometry import collisions
from tests.figure.samples import scene, strings

CHILDREN = "title: Three children\nstages: [{name: Child, branches: [boy, girl], repeat: 3}]"
CARDS = "title: Three cards\nstages: [{name: Card, urn: {ace: 4, other: 48}, repeat: 3, replace: false}]"
SCHOOL = """
title: Late for school
stages:
  - {name: Weather, branches: {R: 0.3, ¬R: rest}}
  - {name: Transport, given: {R: {B: 0.8, ¬B: rest}, ¬R: {B: 0.35, ¬B: rest}}}
  - {name: Arrival, given: {B: {L: 0.25, ¬L: rest}, ¬B: {L: 0.1, ¬L: rest}}}
labels: {R: Rain today, ¬R: Dry today, B: Takes the bus, ¬B: Walks, L: Arrives late, ¬L: On time}
"""


def points(frame, width=960, height=540):
    smallest = min(item.size for item in frame.items if isinstance(item, Text))
    return smallest * min(width / frame.width, height / frame.height)


@pytest.mark.parametrize(
    ("source", "options", "least"),
    [
        ("mutation", {"highlight": "M | D"}, 22),
        ("mutation", {"highlight": "M | D", "reverse": True}, 22),
        ("mutation", {"highlight": "M | D", "counts": "100000 plants"}, 22),
        ("rain", {"highlight": "A | B", "reverse": True}, 22),
        ("urn", {"highlight": "Sock[1] = grey | Sock[2] = grey"}, 22),
        (CHILDREN, {"highlight": "all(boy) | any(boy)"}, 18),
        (CARDS, {"highlight": "any(ace)"}, 18),
        (SCHOOL, {"highlight": "R | L"}, 18),
    ],
)
def test_numbers_read_from_the_back_row(source, options, least):
    figure = (probtree.loads(source) if "\n" in source else example(source)).draw(**options)
    assert points(figure.frames[-1]) >= least
    assert collisions(figure.frames[-1]) == []
    (slide,) = pptx.Presentation(io.BytesIO(figure.to_bytes("pptx"))).slides
    assert min(map(int, slide.element.xpath(".//a:rPr/@sz"))) >= 100 * least


def test_names_go_before_factors():
    wide = " ".join(strings(scene("mutation", highlight="M | D"), "result"))
    narrow = " ".join(strings(scene("mutation", highlight="M | D", aspect="6:5"), "result"))
    assert ("P(" in wide, "×" in wide, "P(" in narrow, "×" in narrow) == (True, True, False, True)


@pytest.mark.parametrize("view", ["tree", "icons"])
def test_a_figure_follows_the_aspect(view):
    wide, square = (scene("mutation", view=view, aspect=aspect) for aspect in ("16:9", "1:1"))
    assert wide.width / wide.height == pytest.approx(16 / 9, rel=0.2)
    assert points(square, 540, 540) > 1.1 * points(wide, 540, 540)


def test_small_text_gets_a_hint_that_helps(tmp_path, caplog):
    tosses = probtree.loads("stages: [{name: Toss, branches: {H: 0.5, T: 0.5}, repeat: 6}]")
    with caplog.at_level(logging.WARNING):
        tosses.draw(depth=4, engine="builtin").save(tmp_path / "part.svg")
        tosses.draw().save(tmp_path / "whole.txt")
        assert not caplog.text
        tosses.draw(engine="builtin").save(tmp_path / "whole.svg")
    assert "--depth 4" in caplog.text


def test_a_shared_branch_has_the_colour_of_each_highlight():
    frame = scene("mutation", highlight=["D", "M"])
    lines = [item for item in frame.items if isinstance(item, Line) and item.role == "branch"]
    colours = [{line.colour for line in lines if line.owner == branch.id} for branch in frame.branches]
    assert list(map(len, colours)) == [2, 2, 1, 1, 1, 1]


def test_fractions_are_stacked_at_full_size_unless_inline():
    stacked = [i for i in scene("rain").items if isinstance(i, Text) and i.role == "branch"]
    assert {"2", "3", "0.6"} <= {text.string for text in stacked}
    assert len({text.size for text in stacked}) == 1
    assert "2/3" in strings(scene("rain", fractions="inline"), "branch")


def test_crowded_fractions_stand_level_with_their_own_outcome():
    frame = scene(probtree.loads("stages: [{name: Die, branches: 1..6}]"))
    for node in frame.nodes[1:]:
        (box,) = (
            item.box
            for item in frame.items
            if isinstance(item, Shape) and item.owner == node.id and item.role == "node"
        )
        top, bottom = (
            item.box for item in frame.items if isinstance(item, Text) and item.owner == f"to{node.id}"
        )
        assert top.bottom < box.centre[1] < bottom.top


def test_a_column_of_joints_is_rounded_alike():
    tree = probtree.loads("stages: [{name: Test, branches: {wrong: 0.0153, right: rest}, repeat: 3}]")
    assert all("≈" in node.result for node in scene(tree).nodes if node.result)


def test_facts_out_of_one_total_keep_it():
    tree = probtree.loads("{events: [F, S], facts: [P(F) = 45/80, P(S) = 30/80, P(F and S) = 12/80]}")
    assert "45/80 × 12/45 = 12/80" in tree.draw().to_bytes("txt").decode()
    assert tree.draw(view="table").to_bytes("txt").decode().count("/80") == 8


def test_numbers_are_set_as_in_a_textbook():
    match = probtree.loads("""
stages:
  - {name: Suspect, branches: {guilty: 1/500000, innocent: rest}}
  - {name: Test, given: {guilty: {+: 1, '-': 0}, innocent: {+: 1 in 100000, '-': rest}}}
""")
    frame = scene(match)
    assert {"500,000", "−"} <= set(strings(frame))
    assert frame.nodes[-2].result.endswith("≈ 1.00 × 10⁻⁵")
    assert frame.nodes[-1].result.endswith("≈ 0.99999")


def test_narrow_bars_get_shorter_numbers():
    throws = probtree.loads("stages: [{name: Throw, branches: {hit: 0.7, miss: rest}, repeat: 10}]")
    assert {"0.009", "0.267"} <= set(strings(scene(throws, view="bars", highlight="P(count(hit))")))


def test_a_short_label_stays_on_one_line():
    rain = probtree.loads("""
title: Will it rain?
stages:
  - {name: Today, branches: {A: 0.6, not A: rest}}
  - {name: Tomorrow, given: {A: {B: 2/3, not B: rest}, not A: {B: rest, not B: 0.625}}}
""")
    assert {"not A", "not B"} <= set(strings(scene(rain)))


def test_french_letters_stand_beside_their_labels():
    tree = probtree.loads(
        "language: fr\nstages: [{name: Santé, branches: {M: 0.1, non M: rest}}]\n"
        "labels: {M: Malade, non M: En bonne santé}"
    )
    assert scene(tree, highlight="M").notes[-1].startswith("● P(M) = ")


def test_an_endless_tree_names_the_view_that_draws_it_whole(tmp_path, caplog):
    with caplog.at_level(logging.WARNING):
        example("ruin").draw(depth=3, engine="builtin").save(tmp_path / "chosen.svg")
        assert not caplog.text
        example("ruin").draw(engine="builtin").save(tmp_path / "cut.svg")
    assert "--view states" in caplog.text


@pytest.mark.parametrize(
    ("source", "view", "query"),
    [
        ("mutation", "table", "M | D"),
        ("mutation", "icons", "M | D"),
        ("sorting-hat", "table", "P(House | Hat = Slytherin, Score = Excellent)"),
        ("mutation", "area", "P(M | D)"),
    ],
)
def test_a_view_is_whole_at_12_pixels_on_a_phone(source, view, query):
    assert points(scene(source, view=view, highlight=query, aspect="9:16"), 390, 700) >= 12
