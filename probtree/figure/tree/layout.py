"""Where a tree's nodes, lines and numbers go. This knows sizes only, and no text.

Positions are `along` the way that the tree grows and `across` it. Each subtree keeps to a band of its own, which
holds its numbers too, so nothing in it can touch anything in another.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import hypot
from typing import NamedTuple

from probtree.figure.scene import Box, Point

Size = tuple[float, float]  # width, height

# In ems.
_WIDEST_ON_SLOPE = 7.5  # a wider number gets a shelf
_LONGEST_FAN = 13
_EVENNESS = 1.2  # how much broader a fork may grow to have its branches evenly spaced
_SLOPE_SHARE = 0.56  # how far along a sloping line its number sits
_TALL = 1.5  # a taller number is a stacked fraction, or a box for one
_STUB = 0.7  # of a shelf on each side of a number that breaks it
_BETWEEN_INSETS = {False: 0.4, True: 0.2}  # by whether the level is packed
_APART = 0.5  # between a tall number and a line or a number that is not its own


class Spacing(NamedTuple):
    """Lengths in ems."""

    pad: Size  # inside a node's box
    margins: tuple[float, float, float]  # beside a box, in trees of up to 4 leaves, up to 8, and more
    clear: float  # between a number and its line
    run: float  # of a sloping line, beyond the length of its number
    lead: float  # of the slope before a shelf
    fan: float  # the least run of a fork, for each em of its rise
    gap: float  # before the results
    is_packed: bool = False  # the last level saves height: its numbers stand on shelves, or in them


ROOMY = Spacing((0.7, 0.42), (0.6, 0.4, 0.24), 0.28, 3.2, 2.4, 0.75, 1.3)
TIGHT = Spacing((0.45, 0.28), (0.2, 0.16, 0.14), 0.24, 1.4, 1.2, 0.45, 0.7)


class Placement:
    """A node to place. `box` and `tag` (the number on the branch to it) are sizes as seen."""

    __slots__ = (
        "across",
        "after",
        "before",
        "box",
        "children",
        "column",
        "is_inset",
        "last",
        "level",
        "margin",
        "parent",
        "reach",
        "side",
        "tag",
    )

    def __init__(
        self, parent: Placement | None, level: int, box: Size, tag: Size, margin: float, room: float = 0
    ) -> None:
        """`margin` is kept clear on both sides of the box; `room` is the least breadth of its band."""
        self.parent, self.level, self.box, self.tag, self.margin = parent, level, box, tag, margin
        self.column = level  # where its box stands
        self.children: list[Placement] = []
        self.across = 0.0  # from its parent, until the layout is placed
        self.before = self.after = room / 2  # how far its band reaches
        # Numbers over shelves may rise into the band before, as far as its last line.
        self.reach = self.last = 0.0
        self.side = 0  # of a sloping line that the tag is on; 0 for a shelf
        self.is_inset = False  # the tag stands in a break in its shelf
        if parent:
            parent.children.append(self)


class LayoutSettings(NamedTuple):
    em: float
    down: bool = False
    compact: bool = False
    shelve_last: bool = False  # the last level's lines will cross, so their numbers must be on shelves
    spacing: Spacing = ROOMY
    spread: float = 0  # more room for each leaf
    stretch: float = 0  # more length for each branch
    names_on_branches: bool = False  # so each has a shelf, and the headings stand over those


class TreeLayout:
    """The geometry of a tree whose placements are given parents first. `headings` are the sizes of each level's."""

    def __init__(
        self, placements: Sequence[Placement], style: LayoutSettings, headings: Sequence[Size] = ()
    ) -> None:
        self.placements, self.style = placements, style
        self._clear = style.spacing.clear * style.em
        self._along, self._across = (1, 0) if style.down else (0, 1)
        count = max(placement.level for placement in placements) + 1
        self.lengths = [0.0] * count
        self._widths = [0.0] * count
        forks: list[list[Placement]] = [[] for _ in range(count)]
        for placement in placements:
            self.lengths[placement.column] = max(self.lengths[placement.column], placement.box[self._along])
            self._widths[placement.column] = max(self._widths[placement.column], placement.box[0])
            if placement.children:
                forks[placement.children[0].level].append(placement)
        for placement in placements:
            reach = (self._widths[placement.level] if style.down else placement.box[1]) / 2 + placement.margin
            extra = 0 if placement.children else style.spread / 2
            placement.before = max(placement.before, reach) + extra
            placement.after = max(placement.after, reach) + extra
        self.overhangs = [0.0] * count
        self._gaps, self._shelves = [0.0] * count, [0.0] * count
        for level, heading in enumerate(headings, 1):
            if style.names_on_branches:
                self._shelves[level] = heading[self._along]
            else:
                self.overhangs[level] = max(0, heading[self._along] - self.lengths[level]) / 2
        last = [child for parent in forks[-1] for child in parent.children]
        is_packed = style.spacing.is_packed and not style.down
        # Over a crowded shelf, a stacked fraction would be as near to the branch above.
        is_crowded = is_packed or (not style.down and any(len(fork.children) > 2 for fork in forks[-1]))
        has_insets = is_crowded and any(child.tag[1] > _TALL * style.em for child in last)
        for level in range(count - 1, 0, -1):
            if style.names_on_branches:
                self._spread(level, forks[level], shelved=True)
            elif level < count - 1 or style.shelve_last:
                self._spread(level, forks[level], level == count - 1)
            else:
                for child in last if has_insets else ():
                    child.is_inset, half = True, (child.tag[1] + _BETWEEN_INSETS[is_packed] * style.em) / 2
                    child.before, child.after = max(child.before, half), max(child.after, half)
                self._spread(level, forks[level], is_packed or has_insets)
        placements[0].before = max(placements[0].before, placements[0].reach)
        self.starts = [0.0]
        for level in range(1, count):
            self.starts.append(self.starts[-1] + self.lengths[level - 1] + self._gaps[level])
        self.length = self.starts[-1] + self.lengths[-1]
        self.breadth = placements[0].before + placements[0].after
        self._origin, self._sign = 0.0, 1

    def place(self, along: float, across: float, mirrored: bool = False) -> None:
        """Put the root's end of the tree at `along`, and the edge of its band at `across`."""
        self._origin, self._sign = along, -1 if mirrored else 1
        for placement in self.placements:
            placement.across += placement.parent.across if placement.parent else across + placement.before

    def point(self, along: float, across: float) -> Point:
        along = self._origin + self._sign * along
        return (across, along) if self.style.down else (along, across)

    def middle(self, level: int) -> float:
        return self.starts[level] + self.lengths[level] / 2

    def shelf(self, level: int) -> tuple[float, float]:
        """Where the level's shelves start and end."""
        return self.starts[level] - self._shelves[level], self.starts[level]

    def box(self, placement: Placement) -> Box:
        """The boxes of a level all have one width."""
        x, y = self.point(self.middle(placement.level), placement.across)
        width = self._widths[placement.level] / 2
        height = (self.lengths[placement.level] if self.style.down else placement.box[1]) / 2
        return Box(x - width, y - height, x + width, y + height)

    def branch(self, placement: Placement) -> tuple[list[tuple[Point, ...]], Point]:
        """The line from the placement's parent, in two pieces if its tag is inset; and the centre of its tag."""
        parent, level, point = placement.parent, placement.level, self.point
        assert parent
        end = self.starts[level]
        start = end - self._gaps[level]
        line = [point(start, parent.across)]
        if parent.column < level - 1:  # the path skips a stage
            line.insert(0, point(self.starts[parent.level] + self.lengths[parent.level], parent.across))
        if placement.is_inset:
            middle, half = end - self._shelves[level] / 2, placement.tag[0] / 2 + self._clear
            before = [point(x, placement.across) for x in (end - self._shelves[level], middle - half)]
            after = point(middle + half, placement.across), point(end, placement.across)
            return [(*line, *before), after], point(middle, placement.across)
        if placement.side:
            along, across = self._beside_slope(placement, placement.across - parent.across, placement.tag)
            centre = point(start + along, parent.across + across)
        else:
            is_level = len(parent.children) == 1 and not self.style.shelve_last
            shelf = self._gaps[level] if is_level else self._shelves[level]
            line += [] if is_level else [point(end - shelf, placement.across)]
            aside = placement.tag[self._across] / 2 + self._clear
            centre = point(end - shelf / 2, placement.across + (aside if self.style.down else -aside))
        line.append(point(end, placement.across))
        return [tuple(line)], centre

    def _spread(self, level: int, parents: list[Placement], shelved: bool) -> None:
        """Space the children at this level, size the gap before it, and widen their parents' bands to suit."""
        em, down, spacing = self.style.em, self.style.down, self.style.spacing
        children = [child for parent in parents for child in parent.children]
        tags = {child.tag for child in children}
        widest, tallest = (max(sizes) for sizes in zip(*tags, strict=True))
        longest = tallest if down else widest
        shelved = shelved or widest > _WIDEST_ON_SLOPE * em
        interlocks = not down and (shelved or all(len(parent.children) != 2 for parent in parents))
        for child in children if interlocks else ():
            child.reach = max(child.reach, self._headroom(child))
        rise = 0.0
        for parent in parents:
            if len(parent.children) == 2 and not shelved:
                parent.children[0].side, parent.children[1].side = -1, 1
            rise = max(rise, self._stack(parent))
        fan = min(rise * spacing.fan * (0.4 if down else 1), _LONGEST_FAN * em)
        gap = max(longest + spacing.run * em, fan, self.overhangs[level - 1] + self.overhangs[level] + em)
        if not all(child.side for child in children):
            # A shelf that is hardly longer than a fraction would look like its bar.
            shelf = longest + max(2.8 * self._clear, 1.6 * em * (tallest > _TALL * em))
            if children[0].is_inset:
                shelf = longest + 2 * (self._clear + _STUB * em)
            self._shelves[level] = max(self._shelves[level], shelf)
            crossing = 3 * em * (self.style.shelve_last and level == len(self.lengths) - 1)
            gap = max(gap, self._shelves[level] + crossing + max(spacing.lead * em, 0.55 * fan))
        self._gaps[level] = gap + self.style.stretch
        self._shelves[level] += self.style.stretch / 3
        for parent in parents:
            self._enclose(parent, interlocks)

    def _headroom(self, placement: Placement) -> float:
        """From a shelf to the next line, past its number."""
        if placement.is_inset:
            return 0
        is_tall = not self.style.down and placement.tag[1] > _TALL * self.style.em
        return (
            self._clear
            + placement.tag[self._across]
            + (_APART * self.style.em if is_tall else 0.7 * self._clear)
        )

    def _stack(self, parent: Placement) -> float:
        """Put the children side by side, centred on their parent; return how far the outer ones are from it."""
        steps = []
        for previous, child in pairwise(parent.children):
            step = max(previous.after + child.before, previous.last + child.reach)
            if not child.side:
                between = previous if self.style.down else child
                step = max(step, self._headroom(between))
            steps.append(step)
        if len(steps) > 1 and not self.style.compact and max(steps) * len(steps) <= _EVENNESS * sum(steps):
            steps = [max(steps)] * len(steps)
        rise = sum(steps) / 2
        for child, across in zip(parent.children, accumulate(steps, initial=-rise), strict=True):
            child.across = across
        return rise

    def _enclose(self, parent: Placement, interlocks: bool) -> None:
        first, last = parent.children[0], parent.children[-1]
        before, after = first.before - first.across, last.across + last.after
        parent.last = last.across + last.last
        parent.reach = max(parent.reach, *[child.reach - child.across for child in parent.children])
        clear = self._clear
        for child in () if interlocks else (first, last):
            half = child.tag[self._across] / 2
            if child.side:
                centre = self._beside_slope(child, child.across, child.tag)[1]
            else:
                centre = child.across + (half + clear) * (1 if self.style.down else -1)
            before, after = max(before, half - centre + clear), max(after, centre + half + clear)
        parent.before, parent.after = max(parent.before, before), max(parent.after, after)

    def _beside_slope(self, placement: Placement, rise: float, tag: Size) -> Point:
        """The centre of a tag on the outer side of a sloping line, from the line's start."""
        gap, clear = self._gaps[placement.level], self._clear
        length, breadth = tag[self._along] / 2, tag[self._across] / 2
        slope = abs(rise) / gap
        secant = hypot(1, slope)
        distance = (length * slope + breadth) / secant + clear
        along = max(_SLOPE_SHARE * gap - distance * slope / secant, length + clear)
        return along, placement.side * (slope * (along + length) + breadth + clear * secant)
