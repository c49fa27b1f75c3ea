"""Events, quantities and queries, with every name resolved.

Nodes are named tuples, which are hashable and quick to import. Tuples of equal content compare equal
whatever their class, so no two kinds of node here share a shape. Modules that every command loads quote
their forward references, since postponed annotations would have each field compiled at import.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar, cast

from probtree.errors import Place
from probtree.numbers import Number

NONE = "(none)"  # in place of an outcome: the step is not taken
WHOLE = 0  # in place of a position: all the steps of a repeated stage
LAST = -1  # in place of a stage: whichever came latest

Relation = Literal["=", "!=", "<", "<=", ">", ">="]
Operator = Literal["+", "*", "/", "^", "mod", "abs", "min", "max"]


class Step(NamedTuple):
    """A step of a stage. Positions count from 1; negative ones count back from the latest step."""

    stage: int
    position: int = 1


class Taken(NamedTuple):
    """One branch of a path."""

    step: Step
    outcome: str


Path: TypeAlias = tuple[Taken, ...]


# Events


class Is(NamedTuple):
    """The step is taken, with one of these outcomes."""

    step: Step
    outcomes: frozenset[str]


class Pattern(NamedTuple):
    """`any(red)`, `all(red)` or `same(Draw)`."""

    op: Literal["any", "all", "same"]
    stage: int
    outcomes: frozenset[str]


class InOrder(NamedTuple):
    """`Draw = [red, blue]`."""

    stage: int
    outcomes: tuple[frozenset[str], ...]


class Compare(NamedTuple):
    op: Relation
    left: "Quantity"
    right: "Quantity"


class Not(NamedTuple):
    event: "Event"


class Logic(NamedTuple):
    op: Literal["and", "or"]
    parts: "tuple[Event, ...]"


class Data(NamedTuple):
    """The observations of an `estimate`."""

    word: Literal["data"] = "data"


# Quantities


class Aggregate(NamedTuple):
    """Over those steps of a stage that have one of these outcomes."""

    op: Literal["count", "sum", "min", "max"]
    stage: int
    outcomes: frozenset[str]


class Arithmetic(NamedTuple):
    """`+`, `*`, `min` and `max` take any number of parts. A difference adds a product with -1."""

    op: Operator
    parts: "tuple[Quantity, ...]"


class When(NamedTuple):
    """The amount on paths where the event holds, else 0: one line of a payoff."""

    event: "Event"
    amount: "Quantity"


class Variable(NamedTuple):
    """A name with no value: an unknown that facts will fix, or the parameter of an `estimate`."""

    name: str
    role: Literal["unknown", "parameter"] = "unknown"


# Queries


class Clause(NamedTuple):
    """An event with the words that it was typed in."""

    event: "Event"
    text: str


class Probability(NamedTuple):
    op: Literal["P", "odds"]
    of: Clause
    given: Clause | None = None


class BayesFactor(NamedTuple):
    """With no `rival`, the hypothesis stands against its complement."""

    hypothesis: Clause
    rival: Clause | None
    evidence: Clause


class Summary(NamedTuple):
    """`level` is a quantile's probability or an interval's coverage."""

    op: Literal["E", "Var", "SD", "mode", "median", "quantile", "interval", "hdi"]
    of: "Quantity"
    text: str
    given: Clause | None = None
    level: Number | None = None


class Independent(NamedTuple):
    events: tuple[Clause, ...]
    given: Clause | None = None


class Distribution(NamedTuple):
    """Of one step or quantity, or jointly of several."""

    of: "tuple[Quantity, ...]"
    text: str
    given: Clause | None = None


Event: TypeAlias = Is | Pattern | InOrder | Compare | Not | Logic | Data
Measure: TypeAlias = Probability | BayesFactor | Summary
Quantity: TypeAlias = Number | Step | Aggregate | Arithmetic | When | Variable | Measure
Expression: TypeAlias = Event | Quantity | Independent | Distribution


class Query(NamedTuple):
    expression: Expression
    text: str
    place: Place
    negative_outcomes: tuple[Is, ...] = ()  # named like complements, and read as outcomes


ALWAYS = Logic("and", ())

_Node = TypeVar("_Node", bound=tuple[Any, ...])


def all_of(events: Iterable[Event]) -> Event:
    """The conjunction, flattened, so that its `parts` are the single conditions."""
    parts = tuple(part for event in events for part in conjuncts(event))
    return parts[0] if len(parts) == 1 else Logic("and", parts)


def conjuncts(event: Event) -> tuple[Event, ...]:
    return event.parts if isinstance(event, Logic) and event.op == "and" else (event,)


def nodes(expression: tuple[Any, ...], into_measures: bool = True) -> Iterator[tuple[Any, ...]]:
    """The expression and everything in it."""
    pending = [expression]
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, Number) and (into_measures or not isinstance(node, Measure)):
            pending += [child for child in reversed(node) if isinstance(child, tuple)]


def varies(expression: Expression) -> bool:
    """Whether the value depends on the path or the parameter. That of `P(A)` or `E(X)` does not."""
    return any(
        isinstance(node, Step | Aggregate | Pattern | InOrder | When | Data)
        or (isinstance(node, Variable) and node.role == "parameter")
        for node in nodes(expression, into_measures=False)
    )


def rewritten(node: _Node, replace: Callable[[Any], Any]) -> _Node:
    """A copy in which each part for which `replace` gives something other than None is replaced."""
    if (replacement := replace(node)) is not None:
        return cast(_Node, replacement)
    if isinstance(node, Number):
        return node
    children = [rewritten(child, replace) if isinstance(child, tuple) else child for child in node]
    return tuple.__new__(type(node), children)
