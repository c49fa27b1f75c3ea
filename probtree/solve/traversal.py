"""The one traversal behind everything but the engine's weighted walk: trees, lists of paths and searches."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

_Item = TypeVar("_Item")


def traverse(
    start: _Item,
    following: Callable[[_Item], Iterable[_Item]],
    *,
    depth_first: bool = False,
    key: Callable[[_Item], Hashable] | None = None,
    merge: Callable[[_Item, _Item], _Item] | None = None,
) -> Iterator[_Item]:
    """`start` and all that follows it, level by level or in reading order.

    `following` is called on an item only after it has been yielded, so a caller can stop at any point.
    Items with equal keys are visited once: the first, or what `merge` makes of them. To merge, go level
    by level and put the depth in the key, so that all of them have arrived before the visit.
    """
    pending = deque([[start]])  # each item in a cell, where a merge can replace it
    cells = {key(start): pending[0]} if key else {}
    while pending:
        (item,) = pending.pop() if depth_first else pending.popleft()
        yield item
        new = []
        for after in following(item):
            cell = [after]
            if key is None or (first := cells.setdefault(key(after), cell)) is cell:
                new.append(cell)
            elif merge:
                first[0] = merge(first[0], after)
        pending.extend(reversed(new) if depth_first else new)


def reachable(starts: Iterable[int], following: Callable[[int], Iterable[int]]) -> set[int]:
    """The starts, and all that follows them."""
    root: int | None = None
    found = traverse(root, lambda item: starts if item is None else following(item), key=lambda item: item)
    return {item for item in found if item is not None}
