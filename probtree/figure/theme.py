"""The colours, the type size and the conventions of notation that every kind of figure shares."""

from __future__ import annotations

from typing import NamedTuple

from probtree.figure.options import Options
from probtree.notation import ENGLISH, Conventions, Node, plain

_FLAT_BLANK = 1.35  # ems: the height of a box for a number that is not stacked


class Theme(NamedTuple):
    paper: str  # what the figure is seen against, also where its background is transparent
    text: str
    muted: str  # headings and secondary text
    line: str
    box: str  # the fill of a node
    border: str  # of a node; also rules and grids
    number: str  # a branch's probability
    palette: tuple[str, ...]  # for highlights and series: dark enough for text, distinct to the colour-blind
    wrong: str
    right: str
    monochrome: bool = False  # the palette is all black: tell things apart by hatching, dashes and markers
    transparent: bool = False
    size: float = 16.0  # of ordinary text, in points
    conventions: Conventions = ENGLISH
    aspect: float = 16 / 9  # of the slide to fill
    blank: tuple[float, float] = (3.4, 2.2)  # the width and height of a box to fill in, in ems

    @classmethod
    def of(cls, options: Options) -> Theme:
        theme = THEMES[options.theme]
        own = dict(options.colours)
        if "background" in own:
            # On the user's own paper, take whichever inks can be read on it.
            if is_dark(own["background"]) != is_dark(theme.paper):
                theme = THEMES["dark" if is_dark(own["background"]) else "light"]
            theme = theme._replace(paper=own["background"])
        if "text" in own:
            theme = theme._replace(text=own["text"], muted=mix(theme.paper, own["text"], 0.75))
        if "box" in own:
            theme = theme._replace(box=own["box"], border=mix(own["box"], theme.text, 0.25))
        highlights = tuple(colour for part, colour in options.colours if part == "highlight")
        may_stack = options.fractions != "inline" and options.numbers in ("auto", "fraction")
        return theme._replace(
            transparent=options.transparent,
            size=options.font_size,
            aspect=options.aspect,
            blank=(theme.blank[0], options.blank_height or (theme.blank[1] if may_stack else _FLAT_BLANK)),
            conventions=options.conventions,
            line=own.get("line", theme.line),
            number=own.get("number", theme.number),
            palette=highlights + theme.palette[len(highlights) :],
        )

    @property
    def background(self) -> str | None:
        return None if self.transparent else self.paper

    @property
    def accent(self) -> str:
        return self.palette[0]

    def plain(self, node: Node) -> str:
        """The notation as plain text, for a terminal or alt text."""
        return plain(node, self.conventions)

    def series(self, index: int) -> str:
        return self.palette[index % len(self.palette)]

    def tint(self, colour: str, strength: float = 0.14) -> str:
        """A wash of `colour` on the paper, which text can stand on."""
        return mix(self.paper, colour, strength * (1.7 if is_dark(self.paper) else 1))

    def faded(self, colour: str) -> str:
        """Set back, and still readable."""
        return mix(self.paper, colour, 0.55)

    def text_on(self, fill: str) -> str:
        """The colour of text that stands on `fill`."""
        if is_dark(fill) != is_dark(self.text):
            return self.text
        return "#ffffff" if is_dark(fill) else "#000000"


def mix(base: str, other: str, share: float) -> str:
    """`base` with a `share` of `other` in it."""
    channels = zip(bytes.fromhex(base[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * min(share, 1)) for a, b in channels).hex()


def is_dark(colour: str) -> bool:
    red, green, blue = bytes.fromhex(colour[1:])
    return 0.299 * red + 0.587 * green + 0.114 * blue < 140


# The palettes follow the hues of Okabe and Ito.
THEMES = {
    "light": Theme(
        paper="#ffffff",
        text="#1b2430",
        muted="#566273",
        line="#66758a",
        box="#f0f4f9",
        border="#c3cedc",
        number="#14568f",
        palette=("#c24e00", "#0072b2", "#007a5a", "#a8508a", "#8f6a00", "#566273"),
        wrong="#c62828",
        right="#007a5a",
    ),
    "dark": Theme(
        paper="#14181f",
        text="#edf1f7",
        muted="#a9b4c4",
        line="#8b99ad",
        box="#242c39",
        border="#465367",
        number="#8ecbf5",
        palette=("#ffab40", "#56b4e9", "#3ed0a2", "#e59ac4", "#f0e442", "#a9b4c4"),
        wrong="#ff7b72",
        right="#3ed0a2",
    ),
    "print": Theme(
        paper="#ffffff",
        text="#000000",
        muted="#000000",
        line="#000000",
        box="#ffffff",
        border="#000000",
        number="#000000",
        palette=("#000000",),
        wrong="#000000",
        right="#000000",
        monochrome=True,
    ),
}
