"""The icon array and the unit square, measured against the lecture's numbers."""

from collections import Counter

import pytest

from probtree.figure.scene import Shape
from probtree.figure.theme import THEMES
from tests.figure.samples import scene, strings

BLUE, ORANGE = THEMES["light"].palette[1], THEMES["light"].accent


def shapes(frame, kind):
    return [item for item in frame.items if isinstance(item, Shape) and item.kind == kind]


def icons(frame):
    return [shape for shape in shapes(frame, "ellipse") if shape.role == "node"]


def test_each_kind_of_icon_is_in_the_legend():
    frame = scene("mutation", view="icons", highlight="M | D", theme="dark")
    samples = [shape for shape in shapes(frame, "ellipse") if not shape.role]
    assert {(s.fill, s.stroke) for s in samples} == {(s.fill, s.stroke) for s in icons(frame)}
    assert {"Mutant (M): 100", "Says normal (¬D): 97,902"} <= set(strings(frame))


def test_a_hundred_icons_count_the_rain():
    frame = scene("rain", view="icons")
    assert sorted(Counter(icon.fill for icon in icons(frame)).values()) == [45, 55]
    assert frame.rows[1] == ("Rain today (A)", "40", "20", "60")
    assert frame.notes == ()


def test_one_in_a_thousand_has_an_icon_and_a_row_of_its_own():
    frame = scene("mutation", view="icons", counts="100000 plants")
    found = icons(frame)
    whole = max(icon.box.width for icon in found)
    mutant, missed, *normal = found
    assert (mutant.fill, mutant.box.width) == (BLUE, pytest.approx(whole * 0.99**0.5))
    assert 2 < missed.box.width < whole / 2
    assert all(icon.box.top > mutant.box.bottom + whole for icon in normal)
    assert sum((icon.box.width / whole) ** 2 for icon in normal if icon.fill == BLUE) == pytest.approx(19.98)
    assert "Each icon stands for 100 plants" in frame.notes[0]


def test_highlighted_icons_differ_by_more_than_colour():
    found = icons(scene("rain", view="icons", highlight="A | B"))
    assert Counter(icon.fill for icon in found if icon.stroke == ORANGE) == {ORANGE: 40, None: 15}


def test_icons_show_probabilities_when_a_style_is_asked_for():
    frame = scene("rain", view="icons", numbers="percent")
    assert frame.rows[1][1:] == ("40%", "20%", "60%")
    assert frame.notes == ("Each icon stands for a probability of 1%",)


@pytest.mark.parametrize(
    ("name", "joints"),
    [
        ("rain", [0.4, 0.2, 0.15, 0.25]),
        ("mutation", [0.00099, 0.00001, 0.01998, 0.97902]),
        ("monty-hall", [1 / 6, 1 / 6, 1 / 3, 1 / 3]),
    ],
)
def test_areas_are_the_joints(name, joints):
    tiles = [tile.box for tile in shapes(scene(name, view="area"), "rect")[: len(joints)]]
    areas = [box.width * box.height for box in tiles]
    assert [area / sum(areas) for area in areas] == pytest.approx(joints, rel=0.03)
    assert tiles[-1].right - tiles[0].left == pytest.approx(tiles[-1].bottom - tiles[0].top, abs=4)


def test_a_square_with_room_names_its_own_tiles():
    texts = strings(scene("rain", view="area", fractions="inline"))
    assert {"0.6 × 2/3 = 0.4", "Rain today (A)", "Tomorrow"} <= set(texts)
    assert "Total" not in texts


def test_a_thin_band_is_enlarged_and_every_joint_is_written():
    texts = strings(scene("mutation", view="area"))
    assert {"Enlarged", "0.00099", "0.00001", "0.01998", "0.97902"} <= set(texts)


@pytest.mark.parametrize("view", ["table", "icons", "area"])
def test_print_is_black_and_white_or_grey(view):
    frame = scene("sorting-hat", view=view, theme="print")
    colours = {getattr(item, part, None) for item in frame.items for part in ("fill", "stroke", "colour")}
    assert all(len(set(bytes.fromhex(colour[1:]))) == 1 for colour in colours - {None})


@pytest.mark.parametrize("view", ["table", "icons", "area"])
def test_alt_text_states_the_numbers(view):
    alt = scene("mutation", view=view, counts="auto").alt
    assert "of Plant by Spell. Mutant (M): Says mutant (D) 99; Says normal (¬D) 1; Total 100." in alt
