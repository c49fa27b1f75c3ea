"""A scene's items as PowerPoint's own shapes, connectors and text boxes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from html import escape
from itertools import count, groupby, pairwise
from math import dist

from probtree.figure.page import bounds
from probtree.figure.scene import MIDDLE, Box, Dash, Item, Line, Point, Run, Scene, Shape, Text

EMUS = 12700  # to the point
_FONT = "Arial"  # the widths that the scene was measured with, on every machine that has PowerPoint
_ALIGNMENTS = {"start": "l", "middle": "ctr", "end": "r"}
_BASELINES = {"": 0, "sub": -25000, "sup": 35000}
_DASHES: dict[Dash, str] = {"solid": "solid", "dashed": "dash", "dotted": "sysDot"}
_PITCH = (1.15, 1.3)  # ems between baselines that PowerPoint's single spacing stands in for
_NEAR = 0.5  # points
# Screen readers pass over a shape with this mark.
_DECORATIVE = (
    '<a:extLst><a:ext uri="{C183D7F6-B498-43B3-948B-1728B52AA6E4}"><adec:decorative val="1" '
    'xmlns:adec="http://schemas.microsoft.com/office/drawing/2017/decorative"/></a:ext></a:extLst>'
)


class Slide:
    """A scene, scaled and with its top left corner at `origin`, in points."""

    def __init__(self, scene: Scene, scale: float, origin: Point) -> None:
        self._scene, self._scale, self._origin = scene, scale, origin
        self._ids = count(2)  # 1 is the slide's own
        self._ends = {branch.id: (branch.parent, branch.child) for branch in scene.branches}
        self._boxes: dict[str, tuple[int, Shape]] = {}
        for item in scene.items:
            if isinstance(item, Shape) and item.role == "node" and item.owner not in self._boxes:
                self._boxes[item.owner] = next(self._ids), item

    def elements(self) -> Iterator[str]:
        scene = self._scene
        frame = self._frame(Box(0, 0, scene.width, scene.height))
        yield (
            f'<p:sp><p:nvSpPr><p:cNvPr id="{next(self._ids)}" name="Figure" descr="{escape(scene.alt)}"/>'
            f"<p:cNvSpPr/><p:nvPr/></p:nvSpPr><p:spPr>{frame}{_preset('rect')}<a:noFill/></p:spPr></p:sp>"
        )
        for (role, _), group in groupby(scene.items, lambda item: (item.role, item.owner)):
            items = list(group)
            texts = [item for item in items if isinstance(item, Text)]
            if role == "title" and texts:
                yield self._text_box(texts, is_title=True)
            elif role == "node" and isinstance(items[0], Shape) and _fit_in(items[0], items[1:]):
                yield self._shape(items[0], texts)
            else:
                yield from map(self._element, _stacked(items))
            yield from (self._line(bar) for text in texts for bar in text.bars())

    def _element(self, part: Line | Shape | list[Text]) -> str:
        if isinstance(part, Line):
            return self._line(part)
        return self._shape(part) if isinstance(part, Shape) else self._text_box(part)

    def _shape(self, shape: Shape, texts: Sequence[Text] = ()) -> str:
        box = shape.box
        if shape.kind == "polygon":
            outline = self._path(shape.points, box, "<a:close/>")
        elif shape.radius:
            share = min(0.5, shape.radius / min(box.width, box.height))
            outline = _preset("roundRect", f'<a:gd name="adj" fmla="val {round(share * 100_000)}"/>')
        else:
            outline = _preset(shape.kind)
        number, glued = self._boxes.get(shape.owner, (0, None))
        names = _names(number if glued is shape else next(self._ids), texts, "Shape")
        # PowerPoint keeps text this far from a rounded corner by itself.
        body = self._body(texts, box.left + 0.293 * shape.radius, texts[0].anchor == "start") if texts else ""
        paint = _fill(shape.fill) + self._stroke(shape.stroke, shape.width, shape.dash)
        return (
            f"<p:sp><p:nvSpPr>{names}<p:cNvSpPr/><p:nvPr/></p:nvSpPr>"
            f"<p:spPr>{self._frame(box)}{outline}{paint}</p:spPr>{body}</p:sp>"
        )

    def _line(self, line: Line) -> str:
        names, box = _names(next(self._ids), (), "Line"), line.box
        stroke = self._stroke(line.colour, line.width, line.dash)
        if len(line.points) > 2:
            return (
                f"<p:sp><p:nvSpPr>{names}<p:cNvSpPr/><p:nvPr/></p:nvSpPr>"
                f"<p:spPr>{self._frame(box)}{self._path(line.points, box)}<a:noFill/>{stroke}</p:spPr></p:sp>"
            )
        (x0, y0), (x1, y1) = line.points[0], line.points[-1]
        flips = (' flipH="1"' if x1 < x0 else "") + (' flipV="1"' if y1 < y0 else "")
        return (
            f"<p:cxnSp><p:nvCxnSpPr>{names}<p:cNvCxnSpPr>{''.join(self._glue(line))}</p:cNvCxnSpPr><p:nvPr/>"
            f"</p:nvCxnSpPr><p:spPr>{self._frame(box, flips)}{_preset('straightConnector1')}{stroke}</p:spPr></p:cxnSp>"
        )

    def _glue(self, line: Line) -> Iterator[str]:
        """Tie a branch to its nodes, so that it follows when they are dragged."""
        for tag, point, node in zip(
            ("stCxn", "endCxn"), line.points, self._ends.get(line.owner, ()), strict=False
        ):
            if node in self._boxes:
                number, shape = self._boxes[node]
                (left, top, right, bottom), (x, y) = shape.box, shape.box.centre
                # A rectangle's sites count anticlockwise from the top; an ellipse has one more between each two.
                for site, place in enumerate([(x, top), (left, y), (x, bottom), (right, y)]):
                    if dist(place, point) < _NEAR:
                        yield f'<a:{tag} id="{number}" idx="{site * (1 + (shape.kind == "ellipse"))}"/>'
                        break

    def _text_box(self, texts: Sequence[Text], is_title: bool = False) -> str:
        reach, half = bounds(texts), 0.6 * texts[0].size
        box = reach._replace(top=_middle(texts[0]) - half, bottom=_middle(texts[-1]) + half)
        if is_title:  # some viewers wrap a title whatever the file says
            box = box._replace(right=self._scene.width)
        kind = (
            '<p:cNvSpPr/><p:nvPr><p:ph type="title"/></p:nvPr>'
            if is_title
            else '<p:cNvSpPr txBox="1"/><p:nvPr/>'
        )
        return (
            f"<p:sp><p:nvSpPr>{_names(next(self._ids), texts, 'Text')}{kind}</p:nvSpPr>"
            f"<p:spPr>{self._frame(box)}{_preset('rect')}<a:noFill/></p:spPr>{self._body(texts, box.left, is_title)}</p:sp>"
        )

    def _body(self, texts: Sequence[Text], left: float, wraps: bool) -> str:
        """A paragraph for each line. Texts that share a line are parted by tabs.

        Text that may not wrap is centred as a block by some viewers, so a box wider than its text `wraps`.
        """
        inset = self._length(max(0, texts[0].x - left)) if texts[0].anchor == "start" else 0
        paragraphs = []
        for _, group in groupby(texts, lambda text: text.y):
            first, *others = group
            stops = "".join(f'<a:tab pos="{self._length(text.x - first.x)}" algn="l"/>' for text in others)
            runs = [self._run(run, first) for run in first.runs]
            runs += [self._run(run, text) for text in others for run in (Run("\t"), *text.runs)]
            paragraphs.append(
                f'<a:p><a:pPr algn="{_ALIGNMENTS[first.anchor]}">'
                f"<a:tabLst>{stops}</a:tabLst></a:pPr>{''.join(runs)}</a:p>"
            )
        wrap = "square" if wraps else "none"
        return (
            f'<p:txBody><a:bodyPr wrap="{wrap}" lIns="{inset}" tIns="0" rIns="0" bIns="0" anchor="ctr"><a:noAutofit/>'
            f"</a:bodyPr><a:lstStyle/>{''.join(paragraphs)}</p:txBody>"
        )

    def _run(self, run: Run, text: Text) -> str:
        return (
            f'<a:r><a:rPr lang="{self._scene.language}" sz="{round(text.size * self._scale * 100)}" b="{text.bold:d}" i="{run.italic:d}" '
            f'baseline="{_BASELINES[run.script]}" noProof="1">{_fill(text.colour)}<a:latin typeface="{_FONT}"/>'
            f"</a:rPr><a:t>{escape(run.text)}</a:t></a:r>"
        )

    def _path(self, points: Sequence[Point], box: Box, ending: str = "") -> str:
        first, *others = (
            f'<a:pt x="{self._length(x - box.left)}" y="{self._length(y - box.top)}"/>' for x, y in points
        )
        steps = "".join(f"<a:lnTo>{point}</a:lnTo>" for point in others)
        return (
            f'<a:custGeom><a:pathLst><a:path w="{max(1, self._length(box.width))}" h="{max(1, self._length(box.height))}">'
            f"<a:moveTo>{first}</a:moveTo>{steps}{ending}</a:path></a:pathLst></a:custGeom>"
        )

    def _stroke(self, colour: str | None, width: float, dash: Dash) -> str:
        return (
            f'<a:ln w="{self._length(width)}" cap="rnd">{_fill(colour)}'
            f'<a:prstDash val="{_DASHES[dash]}"/><a:round/></a:ln>'
        )

    def _frame(self, box: Box, flips: str = "") -> str:
        x, y = (
            round((start + self._scale * at) * EMUS) for start, at in zip(self._origin, box[:2], strict=True)
        )
        return (
            f'<a:xfrm{flips}><a:off x="{x}" y="{y}"/>'
            f'<a:ext cx="{self._length(box.width)}" cy="{self._length(box.height)}"/></a:xfrm>'
        )

    def _length(self, points: float) -> int:
        return round(points * self._scale * EMUS)


def _names(number: int, texts: Sequence[Text], kind: str) -> str:
    """Text names its shape in PowerPoint's selection pane."""
    if texts:
        return f'<p:cNvPr id="{number}" name="{escape(" ".join(text.string for text in texts)[:60])}"/>'
    return f'<p:cNvPr id="{number}" name="{kind} {number}">{_DECORATIVE}</p:cNvPr>'


def _preset(name: str, adjustments: str = "") -> str:
    return f'<a:prstGeom prst="{name}"><a:avLst>{adjustments}</a:avLst></a:prstGeom>'


def _fill(colour: str | None) -> str:
    return f'<a:solidFill><a:srgbClr val="{colour[1:].upper()}"/></a:solidFill>' if colour else "<a:noFill/>"


def _middle(text: Text) -> float:
    return text.y - MIDDLE * text.size


def _is_next_line(above: Text, below: Text) -> bool:
    is_aligned = above.anchor == below.anchor and abs(above.x - below.x) < _NEAR
    return is_aligned and _PITCH[0] < (below.y - above.y) / below.size < _PITCH[1]


def _stacked(items: Sequence[Item]) -> list[Line | Shape | list[Text]]:
    """The items, with the lines of a wrapped label gathered into one list."""
    parts: list[Line | Shape | list[Text]] = []
    for item in items:
        last = parts[-1] if parts else None
        if not isinstance(item, Text):
            parts.append(item)
        elif isinstance(last, list) and len(last) < 3 and _is_next_line(last[-1], item):
            last.append(item)  # in a longer stack, the viewer's own line spacing would drift
        else:
            parts.append([item])
    return parts


def _fit_in(shape: Shape, items: Sequence[Item]) -> bool:
    """Whether the items would stand where they do as the shape's own text."""
    texts = [item for item in items if isinstance(item, Text)]
    if not texts or len(texts) < len(items):
        return False
    x, y = shape.box.centre
    is_one_line = all(text.y == texts[0].y and text.anchor == "start" for text in texts)
    is_stack = all(_is_next_line(*pair) for pair in pairwise(texts)) and (
        texts[0].anchor == "start" or abs(texts[0].x - x) < _NEAR
    )
    return (is_one_line or is_stack) and abs((_middle(texts[0]) + _middle(texts[-1])) / 2 - y) < _NEAR
