import pytest
from PIL import ImageFont

from probtree.figure.fonts import FOLDER
from probtree.figure.scene import MAIN_FONT, SYMBOL_FONT, SYSTEM_FONT, Box, Line, Text
from probtree.figure.shapes import hatch
from probtree.figure.text import measure, wrap
from probtree.figure.theme import THEMES
from probtree.notation import label, plain
from probtree.notation.nodes import Quotient, Span, applied, compared, spaced, whole
from probtree.notation.setting import spans
from tests.figure.samples import LONG

THEME = THEMES["light"]


def lines(measured):
    return ["".join(run.text for run in line.segments[0].runs) for line in measured.lines]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("$H_S$", "H_S"),
        ("$x^2$ and $H_{10}$", "x² and H₁₀"),
        (r"$\neg A \cap B$", "¬A ∩ B"),
        (r"$\bar{A}$", "A\u0305"),
        (r"$\lambda>\Theta$", "λ > Θ"),
        (r"$\frac{1}{n+1}$", "1/(n+1)"),
        (r"$H_\text{no rain}$", "H_{no rain}"),
    ],
)
def test_maths_is_set(markup, expected):
    assert plain(label(markup)) == expected


def test_letters_in_maths_are_italic():
    assert spans(label("if $H_1$")) == [Span("if "), Span("H", italic=True), Span("1", script="sub")]


@pytest.mark.parametrize(
    "text",
    ["$5 or $10", "US$ 5, CA$ 6", "H_S", r"\neg", "$", "$$", r"$\unknown$", "$x^$", "${$", f"${'{' * 5000}$"],
)
def test_everything_else_is_literal(text):
    assert plain(label(text)) == text


def test_dollars_of_different_labels_do_not_pair():
    assert plain(applied("P", label("5$"), label("10$"))) == "P(5$, 10$)"


def test_widths_agree_with_freetype():
    font = ImageFont.truetype(FOLDER / "LiberationSans-Regular.ttf", 1000)
    assert measure(LONG, THEME, 10 / 16).width == pytest.approx(font.getlength(LONG) / 100, rel=0.005)


def test_each_character_is_measured_in_the_font_that_draws_it():
    runs = measure("A∪病", THEME).lines[0].segments[0].runs
    assert [(run.text, run.font) for run in runs] == [
        ("A", MAIN_FONT),
        ("∪", SYMBOL_FONT),
        ("病", SYSTEM_FONT),
    ]


@pytest.mark.parametrize(("text", "joiner"), [(LONG, " "), ("W" * 50, ""), ("病気" * 20, "")])
def test_wrapping_loses_nothing(text, joiner):
    wrapped = wrap(text, THEME, 150)
    assert joiner.join(lines(wrapped)) == text
    assert 75 < wrapped.width <= 150


def test_a_line_break_is_kept():
    assert lines(wrap("two\nlines", THEME, 500)) == ["two", "lines"]


def test_a_string_is_never_read_as_markup():
    assert lines(measure("$x^2$", THEME)) == ["$x^2$"]


@pytest.mark.parametrize("anchor", ["start", "middle", "end"])
def test_a_wrapped_label_holds_a_stack_within_its_box(anchor):
    wrapped = wrap(
        spaced("the odds are", compared("p", "=", Quotient(whole(2), whole(30))), "or so today"), THEME, 110
    )
    items = wrapped.at(0, 0, "#000000", anchor)
    texts = {item.string: item.box for item in items if isinstance(item, Text)}
    (bar,) = (item.box for item in items if isinstance(item, Line))
    assert texts["2"].bottom < bar.top < texts["30"].top
    assert len(wrapped.lines) > 1
    assert max(b.right for b in [bar, *texts.values()]) - min(b.left for b in [bar, *texts.values()]) <= 110
    assert all(
        -wrapped.height / 2 <= b.top + 1e-9 and b.bottom <= wrapped.height / 2 + 2 for b in texts.values()
    )


def test_hatching_stays_inside_its_shape():
    box = Box(10, 20, 70, 50)
    found = hatch(box.corners, "#000000")
    assert len(found) > 5
    assert all(9.99 < x < 70.01 and 19.99 < y < 50.01 for line in found for x, y in line.points)
