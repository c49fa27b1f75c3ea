"""A known slip, with the value that it leads to in one question."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Literal, NamedTuple, TypeVar, get_args

from probtree.errors import ProbtreeError
from probtree.grade.feedback import ANSWER
from probtree.model.arithmetic import Real
from probtree.model.expressions import ALWAYS, Clause, Event, Probability
from probtree.notation import Node, message

SlipName = Literal[
    "seen-not-set",
    "not-gain",
    "utility",
    "not-best",
    "cost",
    "inverse",
    "joint",
    "prior",
    "evidence",
    "complement",
    "replacement",
    "one-order",
    "boundary",
    "percent",
    "equal-priors",
    "odds",
    "added",
    "independence",
    "swapped-branch",
]
SLIP_NAMES: tuple[SlipName, ...] = get_args(SlipName)  # the likeliest first

_Item = TypeVar("_Item")


class Slip(NamedTuple):
    """`finding` says what the answer is. `advice` says what went wrong and how to mend it, and follows a colon."""

    name: SlipName
    value: Real
    finding: Node
    advice: Node


Source = Callable[[], Iterator[Slip]]


def equal_to(formula: Node) -> Node:
    return message("{answer} is {formula}.", answer=ANSWER, formula=formula)


def probability_query(of: Event, given: Event = ALWAYS) -> Probability:
    return Probability("P", Clause(of, ""), None if given == ALWAYS else Clause(given, ""))


def computable(sources: Iterable[Callable[[], Iterable[_Item]]]) -> list[_Item]:
    """What each source gives before it meets an impossible condition or a limit of the solver."""
    found: list[_Item] = []
    for source in sources:
        with suppress(ProbtreeError, ZeroDivisionError):
            found.extend(source())
    return found
