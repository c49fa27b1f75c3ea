import pytest

from probtree import ProbtreeError
from probtree.figure.options import Options
from probtree.figure.theme import THEMES, Theme
from tests.figure.samples import scene, strings


def test_text_from_a_file_means_the_same_as_python_values():
    typed = {
        "reverse": "Yes",
        "decimal-comma": "true",
        "digits": "2",
        "counts": "100,000",
        "highlight": "P(A, B)",
    }
    python = {
        "reverse": True,
        "decimal_comma": True,
        "digits": 2,
        "counts": 100_000,
        "highlight": ["P(A, B)"],
    }
    expected = Options(reverse=True, decimal_comma=True, digits=2, counts=100_000, highlight=("P(A, B)",))
    assert Options.read(typed) == Options.read(python) == expected


def test_none_leaves_the_base_alone():
    assert Options.read({"theme": None, "order": "B, A"}, Options(theme="dark")) == Options(
        theme="dark", order=("B", "A")
    )


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"hilight": "A"}, "did you mean 'highlight'"),
        ({"theme": "neon"}, "light, dark or print"),
        ({"digits": "0"}, "from 1 to 30"),
        ({"depth": 10**5000}, "whole number"),
        ({"counts": "1.5"}, "population"),
        ({"counts": "0"}, "population"),
        ({"steps": "maybe"}, "true or false"),
        ({"given": ["A", "B"]}, "one piece of text"),
        ({"font-size": "500"}, "6 to 72"),
        ({"colours": 'line="><x'}, "colours such as"),
        ({"colours": {"lines": "red"}}, "did you mean 'line'"),
        ({"reverse": True, "order": "A"}, "keep one"),
    ],
)
def test_a_bad_value_is_a_clear_error(values, message):
    with pytest.raises(ProbtreeError, match=message):
        Options.read(values)


def test_titles():
    titles = [strings(scene("rain", title=title), "title") for title in (True, False, "Mine")]
    assert titles == [["Will it rain?"], [], ["Mine"]]


def test_own_colours():
    theme = Theme.of(Options.read({"colors": "highlight=#A0B, background=navy"}))
    assert (theme.accent, theme.paper, theme.text) == ("#aa00bb", "#000080", THEMES["dark"].text)
    assert scene("rain", transparent=True).background is None


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_every_ink_has_the_contrast_that_wcag_asks_of_text(theme):
    def luminance(colour):
        channels = [value / 255 for value in bytes.fromhex(colour[1:])]
        red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05

    for ink in (theme.text, theme.muted, theme.number, theme.wrong, theme.right, *theme.palette):
        darker, lighter = sorted([luminance(ink), luminance(theme.paper)])
        assert lighter / darker >= 4.5, ink
