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


class Feedback:
    """Whole sentences with placeholders. `{answer}` and `{query}` are filled in when an answer is judged."""

    def __init__(self, template: str, **terms: object) -> None:
        self._template, self._terms = template, terms

    def about(self, answer: str, query: str = "") -> str:
        return self._template.format(answer=answer, query=query, **self._terms)


class Slip(NamedTuple):
    """`finding` says what the answer is, and `advice` how to put it right."""

    name: SlipName
    value: Real
    finding: Feedback
    advice: Feedback


def equal_to(formula: str) -> Feedback:
    return Feedback("{answer} is {formula}.", formula=formula)


Source = Callable[[], Iterator[Slip]]


def computable(sources: Iterable[Callable[[], Iterable[_Item]]]) -> list[_Item]:
    """What each source gives before it meets an impossible condition or a limit of the solver."""
    found: list[_Item] = []
    for source in sources:
        with suppress(ProbtreeError, ZeroDivisionError):
            found.extend(source())
    return found
