"""A known slip, with the value that it leads to in one question."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Literal, NamedTuple, TypeVar, get_args

from probtree.errors import ProbtreeError
from probtree.model.arithmetic import Real

SlipName = Literal[
    "inverse",
    "joint",
    "prior",
    "evidence",
    "complement",
    "equal-priors",
    "swapped-branch",
    "odds",
    "percent",
    "added",
    "one-order",
    "replacement",
    "independence",
]
SLIP_NAMES: tuple[SlipName, ...] = get_args(SlipName)  # of several that fit, the first is the mistake

_Item = TypeVar("_Item")


class Slip(NamedTuple):
    """`what` completes "0.99 is …", and `advice` "The question asks for P(M | D): …"."""

    name: SlipName
    value: Real
    what: str
    advice: str


Source = Callable[[], Iterator[Slip]]


def computable(sources: Iterable[Callable[[], Iterable[_Item]]]) -> list[_Item]:
    """What each source gives before it meets an impossible condition or a limit of the solver."""
    found: list[_Item] = []
    for source in sources:
        with suppress(ProbtreeError, ZeroDivisionError):
            found.extend(source())
    return found
