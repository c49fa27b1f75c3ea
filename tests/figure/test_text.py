import pytest
from PIL import ImageFont

from probtree.figure.fonts import FOLDER
from probtree.figure.maths import fenced, parse, plain
from probtree.figure.scene import MAIN_FONT, SYMBOL_FONT, SYSTEM_FONT, Box, Run
from probtree.figure.shapes import hatch
from probtree.figure.text import measure, wrap
from tests.figure.samples import LONG


def lines(label):
    return ["".join(run.text for run in line.runs) for line in label.lines]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("$H_S$", "H_S"),
        ("$x^2$ and $H_{10}$", "x² and H₁₀"),
        (r"$\neg A \cap B$", "¬A ∩ B"),
        (r"$\bar{A}$", "A\u0305"),
        (r"$\lambda>\Theta$", "λ > Θ"),
        (r"$\frac{1}{n+1}$", "1/(n+1)"),
        (r"$H_\text{no rain}$", "H_no rain"),
    ],
)
def test_maths_is_set(markup, expected):
    assert plain(markup) == expected


def test_letters_in_maths_are_italic():
    assert parse("if $H_1$") == [Run("if "), Run("H", italic=True), Run("1", script="sub")]


@pytest.mark.parametrize(
    "text",
    ["$5 or $10", "US$ 5, CA$ 6", "H_S", r"\neg", "$", "$$", r"$\unknown$", "$x^$", "${$", f"${'{' * 5000}$"],
)
def test_everything_else_is_literal(text):
    assert plain(text) == text


def test_dollars_of_different_labels_do_not_pair():
    assert plain(f"P({fenced('5$')}, {fenced('10$')})") == "P(5$, 10$)"


def test_widths_agree_with_freetype():
    font = ImageFont.truetype(FOLDER / "LiberationSans-Regular.ttf", 1000)
    assert measure(LONG, 10).width == pytest.approx(font.getlength(LONG) / 100, rel=0.005)


def test_each_character_is_measured_in_the_font_that_draws_it():
    runs = measure("A∪病", 16).lines[0].runs
    assert [(run.text, run.font) for run in runs] == [
        ("A", MAIN_FONT),
        ("∪", SYMBOL_FONT),
        ("病", SYSTEM_FONT),
    ]


@pytest.mark.parametrize(("text", "joiner"), [(LONG, " "), ("W" * 50, ""), ("病気" * 20, "")])
def test_wrapping_loses_nothing(text, joiner):
    label = wrap(text, 16, 150)
    assert joiner.join(lines(label)) == text
    assert 75 < label.width <= 150


def test_a_line_break_is_kept():
    assert lines(wrap("two\nlines", 16, 500)) == ["two", "lines"]


def test_hatching_stays_inside_its_shape():
    box = Box(10, 20, 70, 50)
    found = hatch(box.corners, "#000000")
    assert len(found) > 5
    assert all(9.99 < x < 70.01 and 19.99 < y < 50.01 for line in found for x, y in line.points)
