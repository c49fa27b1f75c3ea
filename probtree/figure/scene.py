"""A finished picture: placed text, lines and shapes, which every output format only translates.

Lengths are points, with the origin at the top left and y growing downwards. Colours are `#rrggbb`.
Items are painted in order. A figure is a sequence of frames: scenes of one size.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from probtree.notation import Node

Point = tuple[float, float]
Anchor = Literal["start", "middle", "end"]
Dash = Literal["solid", "dashed", "dotted"]
Emphasis = Literal["plain", "strong", "marked", "faded"]
NodeKind = Literal["", "decision", "chance", "leaf"]  # empty outside a decision tree
Choice = Literal["", "open", "best", "struck"]  # of an option; empty for any other branch
# What an item is in a tree. "node" (its box and its text) and "result" (what follows a leaf) are owned by
# a node; "branch" (its line and its number) by a branch. Anything else has the role "".
Role = Literal["", "title", "heading", "note", "node", "branch", "result"]

MAIN_FONT = "Liberation Sans"  # has the widths of Arial
SYMBOL_FONT = "DejaVu Sans"
SYSTEM_FONT = ""  # neither shipped font has these characters

# Heights as fractions of the font size.
ASCENT = 0.78
DESCENT = 0.22
MIDDLE = 0.35  # from the baseline to the middle of a digit
LEADING = 1.22
SCRIPT_SIZE = 0.72
SCRIPT_DROP = {"": 0.0, "sub": 0.2, "sup": -0.36}
ANCHOR_POSITION = {"start": 0.0, "middle": 0.5, "end": 1.0}

DASHES: dict[Dash, tuple[float, ...]] = {"solid": (), "dashed": (5, 4), "dotted": (1, 4)}


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def corners(self) -> tuple[Point, ...]:
        left, top, right, bottom = self
        return (left, top), (right, top), (right, bottom), (left, bottom)

    @classmethod
    def centred(cls, centre: Point, width: float, height: float) -> Box:
        x, y = centre
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    def overlaps(self, other: Box) -> bool:
        return (
            self.left < other.right
            and other.left < self.right
            and self.top < other.bottom
            and other.top < self.bottom
        )

    def grown(self, by: float) -> Box:
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)


class Run(NamedTuple):
    """A stretch of literal text in one style and one font."""

    text: str
    italic: bool = False
    script: Literal["", "sub", "sup"] = ""
    bar: bool = False  # a line over it
    font: str = MAIN_FONT
    width: float = 0.0


class Text(NamedTuple):
    """One line of text. `y` is its baseline; `anchor` says which part of it is at `x`."""

    x: float
    y: float
    runs: tuple[Run, ...]
    size: float
    width: float
    colour: str
    anchor: Anchor = "start"
    bold: bool = False
    role: Role = ""
    owner: str = ""

    @property
    def left(self) -> float:
        return self.x - self.width * ANCHOR_POSITION[self.anchor]

    @property
    def box(self) -> Box:
        left = self.left
        return Box(left, self.y - ASCENT * self.size, left + self.width, self.y + DESCENT * self.size)

    @property
    def string(self) -> str:
        """The characters alone, without their styles."""
        return "".join(run.text for run in self.runs)

    def placed(self) -> Iterator[tuple[Run, float, float, float]]:
        """Each run with its left edge, its baseline and its font size."""
        x = self.left
        for run in self.runs:
            size = self.size * SCRIPT_SIZE if run.script else self.size
            yield run, x, self.y + SCRIPT_DROP[run.script] * self.size, size
            x += run.width

    def bars(self) -> list[Line]:
        """The overbars as lines, for formats that have none of their own."""
        if not any(run.bar for run in self.runs):
            return []
        lines = []
        for has_bar, group in groupby(self.placed(), lambda placed: placed[0].bar):
            if has_bar:
                runs, xs, ys, sizes = zip(*group, strict=True)
                size, top = max(sizes), min(y - 0.87 * size for y, size in zip(ys, sizes, strict=True))
                left = xs[0] + (0.14 if runs[0].italic else 0.03) * size
                ends = (left, top), (left + sum(run.width for run in runs) - 0.06 * size, top)
                lines.append(Line(ends, self.colour, size / 16, role=self.role, owner=self.owner))
        return lines

    def moved(self, dx: float, dy: float) -> Text:
        return Text(self.x + dx, self.y + dy, *self[2:])


class Line(NamedTuple):
    """Straight segments through `points`, with round ends and joins."""

    points: tuple[Point, ...]
    colour: str
    width: float = 1.0
    dash: Dash = "solid"
    role: Role = ""
    owner: str = ""

    @property
    def box(self) -> Box:
        return box_around(self.points)

    def moved(self, dx: float, dy: float) -> Line:
        return Line(tuple((x + dx, y + dy) for x, y in self.points), *self[1:])


class Shape(NamedTuple):
    """A rectangle (corners rounded by `radius`) or an ellipse that fills `box`, or a polygon of `points`.

    `probtree.figure.shapes` builds polygons, and hatching for any shape.
    """

    kind: Literal["rect", "ellipse", "polygon"]
    box: Box
    fill: str | None = None
    stroke: str | None = None
    width: float = 1.0  # of the stroke
    dash: Dash = "solid"
    radius: float = 0.0
    points: tuple[Point, ...] = ()
    role: Role = ""
    owner: str = ""

    def moved(self, dx: float, dy: float) -> Shape:
        left, top, right, bottom = self.box
        points = tuple((x + dx, y + dy) for x, y in self.points)
        return self._replace(box=Box(left + dx, top + dy, right + dx, bottom + dy), points=points)


Item = Text | Line | Shape


class SceneNode(NamedTuple):
    """A node of the tree that a scene shows, in plain text. Its `id` is generated: letters and digits."""

    id: str
    label: str  # empty for a bare root; may hold several lines
    result: str = ""  # what follows a leaf: `P(A, B) = 0.6 × 2/3 = 0.4`
    tooltip: Node = ""  # the working of the path that ends here, which only a web page sets as text
    emphasis: Emphasis = "plain"
    path_name: str = ""  # the start of `result`: `P(A, B)`
    kind: NodeKind = ""  # with one, `label` is the node's value, and its branch has the name


class SceneBranch(NamedTuple):
    """A branch between two nodes, by their ids, and the text on it."""

    id: str
    parent: str
    child: str
    label: str
    emphasis: Emphasis = "plain"
    choice: Choice = ""


class Scene(NamedTuple):
    """One frame. `items` are the whole picture; the fields after `alt` say in plain text what it shows."""

    width: float
    height: float
    items: tuple[Item, ...]
    background: str | None = "#ffffff"  # None is transparent
    title: str = ""
    alt: str = ""
    nodes: tuple[SceneNode, ...] = ()  # depth first, as drawn; empty where the picture is no tree
    branches: tuple[SceneBranch, ...] = ()  # in a double tree, a joint is the child of two branches
    headings: tuple[str, ...] = ()  # of the stages
    notes: tuple[str, ...] = ()  # the lines under the picture
    rows: tuple[tuple[str, ...], ...] = ()  # a picture that is no tree, as a table for the terminal
    direction: Literal["right", "down"] = "right"
    summary: str = ""  # the first sentence of the alt text
    aspect: float = 16 / 9  # of the slide that it is meant for
    language: str = "en"

    @property
    def name(self) -> str:
        return self.title or self.summary or self.alt

    def owned_items(self) -> dict[tuple[str, str], list[Item]]:
        """By role and owner."""
        owned: dict[tuple[str, str], list[Item]] = defaultdict(list)
        for item in self.items:
            owned[item.role, item.owner].append(item)
        return owned

    @property
    def ink(self) -> str:
        """The colour of the first text, which tells a light figure from a dark one where there is no background."""
        return next((item.colour for item in self.items if isinstance(item, Text)), "#000000")


def box_around(points: tuple[Point, ...]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))
