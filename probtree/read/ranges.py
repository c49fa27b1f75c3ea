"""A range of equally likely outcomes whose ends depend on the path: `branches: 1..Die`."""

from math import ceil, floor, inf

from probtree.model.expressions import Quantity, varies
from probtree.model.scenario import Fork, VaryingFork
from probtree.query import Names, parse_count
from probtree.read.forks import Context, ForkReader, Outline
from probtree.read.nodes import DocumentNode
from probtree.read.repeats import bounds


def range_outline(node: DocumentNode, reader: ForkReader, earlier: Names) -> Outline | None:
    """With every outcome that some path may have. None if the ends are plain numbers."""
    ends = _ends(node, earlier, reader.context)
    if not any(map(varies, ends)):
        return None
    (low, _), (_, high) = (bounds(end, earlier) for end in ends)
    if inf in (-low, high):
        raise node.error("this range has no known bound", "give it one, as in 1..min(N, 10)")
    widest = reader.outline("branches", DocumentNode("text", f"{ceil(low)}..{floor(high)}", node.place))
    assert isinstance(widest, Fork)
    return Outline("branches", widest.outcomes, node, ())


def range_fork(outline: Outline, names: Names, context: Context) -> VaryingFork:
    node = outline.node
    typed = tuple(end.strip() for end in node.value.split("..", 1))
    ends = _ends(node, names, context)
    return VaryingFork(
        "branches", outline.outcomes, ends, node.place, (node.place,) * 2, typed, is_range=True
    )


def _ends(node: DocumentNode, names: Names, context: Context) -> tuple[Quantity, ...]:
    ends = (DocumentNode("text", end, node.text_place) for end in node.value.split("..", 1))
    return tuple(context.quantity(end, "each end of a range", names, parse_count) for end in ends)
