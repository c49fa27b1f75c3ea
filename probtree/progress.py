"""A progress bar for long runs."""

from __future__ import annotations

import sys
from collections.abc import Collection, Iterable
from typing import TypeVar

_Item = TypeVar("_Item")
_DELAY = 2  # seconds


def with_progress(items: Collection[_Item], doing: str) -> Iterable[_Item]:
    """The items, counted on standard error if that is a terminal and they take a while."""
    if not (sys.stderr and sys.stderr.isatty()):
        return items
    from tqdm import tqdm

    return tqdm(items, doing, leave=False, delay=_DELAY, bar_format="{l_bar}{bar}| {remaining} left")
