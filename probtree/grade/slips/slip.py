"""A known slip, with the value that it leads to in one question."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple, TypeVar

from probtree.errors import ProbtreeError
from probtree.grade.feedback import quoting
from probtree.model.arithmetic import Real
from probtree.model.expressions import ALWAYS, Clause, Event, Probability, Quantity
from probtree.notation import Node
from probtree.query.printer import Printer
from probtree.solve.answers import Answerer

_Item = TypeVar("_Item")


class Slip(NamedTuple):
    """`finding` says what the answer is. `advice` says what went wrong and how to mend it, and follows a colon."""

    name: str
    value: Real
    finding: Node
    advice: Node


def equal_to(formula: Node) -> Node:
    return quoting("{answer} is {formula}.", formula=formula)


def other_query(answerer: Answerer, name: str, query: Quantity, advice: Node) -> Iterator[Slip]:
    """The slip of answering this query instead."""
    yield Slip(name, answerer.number(query), equal_to(Printer(answerer.names).expression(query)), advice)


def probability_query(of: Event, given: Event = ALWAYS) -> Probability:
    return Probability("P", Clause(of, ""), None if given == ALWAYS else Clause(given, ""))


def computable(sources: Iterable[Iterator[_Item]]) -> Iterator[_Item]:
    """What each generator gives before it meets an impossible condition or a limit of the solver."""
    for source in sources:
        with suppress(ProbtreeError, ZeroDivisionError):
            yield from source
