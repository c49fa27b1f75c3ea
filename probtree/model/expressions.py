"""Events, quantities and queries, with every name resolved."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from types import UnionType
from typing import Literal, NamedTuple, TypeAlias, TypeGuard, TypeVar, cast

from probtree.errors import Place
from probtree.numbers import Number

NONE = "(none)"  # in place of an outcome: the step is not taken
WHOLE = 0  # in place of a position: all the steps of a repeated stage
LAST = -1  # in place of a stage: whichever came latest

Relation = Literal["=", "!=", "<", "<=", ">", ">="]
Operator = Literal["+", "*", "/", "^", "mod", "abs", "min", "max", "exp", "log"]
Statistic = Literal["E", "Var", "SD", "mode", "median", "quantile", "interval", "hdi", "Cov"]


class Step(NamedTuple):
    """A step of a stage. Positions count from 1; negative ones count back from the latest step."""

    stage: int
    position: int = 1


class Taken(NamedTuple):
    """One branch of a path."""

    step: Step
    outcome: str


Path: TypeAlias = tuple[Taken, ...]


class _Compound:
    """A node with parts. Nodes of different kinds are never equal, whatever their parts."""


# Events


class ComparedOutcomes(frozenset[str]):
    """The outcomes that a comparison such as `Die > 4` picks, which remember how it was typed."""

    op: Relation
    bound: Number


@dataclass(frozen=True)
class Is(_Compound):
    """The step is taken, with one of these outcomes."""

    step: Step
    outcomes: frozenset[str]


@dataclass(frozen=True)
class Pattern(_Compound):
    """`any(red)`, `all(red)`, `same(Draw)` or `different(Draw)`."""

    op: Literal["any", "all", "same", "different"]
    stage: int
    outcomes: frozenset[str]


@dataclass(frozen=True)
class RoundPattern(_Compound):
    """`any(boy and Tue)`. In `of`, a whole stage of the round that starts at `stage` is its step in one round."""

    op: Literal["any", "all"]
    stage: int
    of: Event


@dataclass(frozen=True)
class InOrder(_Compound):
    """`Draw = [red, blue]`."""

    stage: int
    outcomes: tuple[frozenset[str], ...]
    is_bracketed: bool = field(default=False, compare=False)  # as typed, so no path need end after it


@dataclass(frozen=True)
class Compare(_Compound):
    op: Relation
    left: Quantity
    right: Quantity


@dataclass(frozen=True)
class Not(_Compound):
    event: Event


@dataclass(frozen=True)
class Logic(_Compound):
    op: Literal["and", "or"]
    parts: tuple[Event, ...]


@dataclass(frozen=True)
class Data(_Compound):
    """The observations of an `estimate`. With a `margin`, each lies within so much of its value."""

    margin: Number | None = None


@dataclass(frozen=True)
class Do(_Compound):
    """Among a query's conditions: these steps are set from outside."""

    setting: Clause


# Quantities


@dataclass(frozen=True)
class Aggregate(_Compound):
    """Over those steps of a stage that have one of these outcomes."""

    op: Literal["count", "sum", "min", "max", "distinct", "highest", "lowest"]
    stage: int
    outcomes: frozenset[str]
    kept: int = 1  # how many of the highest or the lowest steps are added up


@dataclass(frozen=True)
class RoundAggregate(_Compound):
    """`count(A > max(B))` or `sum(Red * Blue)`, with `of` as in a `RoundPattern`."""

    op: Literal["count", "sum", "min", "max"]
    stage: int
    of: Event | Quantity


@dataclass(frozen=True)
class Arithmetic(_Compound):
    """`+`, `*`, `min` and `max` take any number of parts. A difference adds a product with -1."""

    op: Operator
    parts: tuple[Quantity, ...]


@dataclass(frozen=True)
class When(_Compound):
    """The amount on paths where the event holds, else 0: one line of a payoff."""

    event: Event
    amount: Quantity


@dataclass(frozen=True)
class Variable(_Compound):
    """A name with no value: an unknown that facts will fix, or the parameter of an `estimate`."""

    name: str
    role: Literal["unknown", "parameter"] = "unknown"


# Queries


@dataclass(frozen=True)
class Clause(_Compound):
    """An event with the words that it was typed in."""

    event: Event
    text: str


@dataclass(frozen=True)
class Probability(_Compound):
    op: Literal["P", "odds"]
    of: Clause
    given: Clause | None = None


@dataclass(frozen=True)
class BayesFactor(_Compound):
    """With no `rival`, the hypothesis stands against its complement."""

    hypothesis: Clause
    rival: Clause | None
    evidence: Clause

    @property
    def alternative(self) -> Clause:
        return self.rival or Clause(Not(self.hypothesis.event), f"not ({self.hypothesis.text})")


@dataclass(frozen=True)
class Summary(_Compound):
    """`level` is a quantile's probability or an interval's coverage. `Cov` is of a product's two parts."""

    op: Statistic
    of: Quantity
    text: str
    given: Clause | None = None
    level: Number | None = None

    @property
    def quantile_level(self) -> Fraction:
        """Of a quantile or a median."""
        return self.level.value if self.level else Fraction(1, 2)


@dataclass(frozen=True)
class Worth(_Compound):
    """The certainty equivalent of a quantity, or the value of knowing a step."""

    op: Literal["CE", "EVPI", "EVSI"]
    of: Quantity
    text: str
    given: Clause | None = None


@dataclass(frozen=True)
class BestPolicy(_Compound):
    """The query `policy`."""


@dataclass(frozen=True)
class Least(_Compound):
    """The least whole value of a name from `let` at which the condition holds."""

    name: str
    condition: Clause


@dataclass(frozen=True)
class Independent(_Compound):
    """Of events, and of `variables`: steps or quantities, with all their values."""

    events: tuple[Clause, ...]
    given: Clause | None = None
    variables: tuple[Quantity, ...] = ()


@dataclass(frozen=True)
class Distribution(_Compound):
    """Of one step or quantity, or jointly of several."""

    of: tuple[Quantity, ...]
    text: str
    given: Clause | None = None


Event: TypeAlias = Is | Pattern | RoundPattern | InOrder | Compare | Not | Logic | Data | Do
Measure: TypeAlias = Probability | BayesFactor | Summary | Worth | Least
Quantity: TypeAlias = Number | Step | Aggregate | RoundAggregate | Arithmetic | When | Variable | Measure
Expression: TypeAlias = Event | Quantity | Independent | Distribution | BestPolicy


# What reads the steps of a stage.
StageReader: TypeAlias = Step | Aggregate | RoundAggregate | Pattern | RoundPattern | InOrder


class Query(NamedTuple):
    expression: Expression
    text: str
    place: Place
    negative_outcomes: tuple[Is, ...] = ()  # named like complements, and read as outcomes
    bare_sequences: tuple[InOrder, ...] = ()  # typed without their stage, so perhaps only its first steps


ALWAYS = Logic("and", ())

_Node = TypeVar("_Node")
_NODES = (_Compound, Number, Step)


def all_of(events: Iterable[Event]) -> Event:
    """The conjunction, flattened, so that its `parts` are the single conditions."""
    parts = tuple(part for event in events for part in conjuncts(event))
    return parts[0] if len(parts) == 1 else Logic("and", parts)


def conjuncts(event: Event) -> tuple[Event, ...]:
    return event.parts if isinstance(event, Logic) and event.op == "and" else (event,)


def event_of(clause: Clause | None) -> Event:
    return clause.event if clause else ALWAYS


def all_clauses(clauses: Sequence[Clause]) -> Clause:
    return Clause(all_of(each.event for each in clauses), ", ".join(each.text for each in clauses))


def asks_probability(node: object) -> TypeGuard[Probability]:
    """`P(…)` of an event, and not its odds."""
    return isinstance(node, Probability) and node.op == "P"


def gives_probabilities(query: object) -> TypeGuard[Probability | Distribution]:
    """That of an event, or those of a distribution."""
    return asks_probability(query) or isinstance(query, Distribution)


def nodes(
    expression: Expression | Clause | tuple[object, ...], into_measures: bool = True
) -> Iterator[Expression | Clause]:
    """The expression and everything in it."""
    pending: list[object] = [expression]
    while pending:
        node = pending.pop()
        if _lists_nodes(node):
            pending += reversed(node)
        elif isinstance(node, _NODES):
            yield cast(Expression, node)
            if isinstance(node, _Compound) and (into_measures or not isinstance(node, Measure)):
                pending += reversed(vars(node).values())


def _lists_nodes(part: object) -> TypeGuard[tuple[object, ...]]:
    """A sequence of outcomes does not, and may be long."""
    return type(part) is tuple and not (part and isinstance(part[0], frozenset))


def contains(expression: Expression | Clause | tuple[object, ...], kind: type | UnionType) -> bool:
    return any(isinstance(node, kind) for node in nodes(expression))


def stage_readers(expression: Expression | tuple[object, ...]) -> Iterator[StageReader]:
    return (node for node in nodes(expression) if isinstance(node, StageReader))


def varies(expression: Expression) -> bool:
    """Whether the value depends on the path or the parameter. That of `P(A)` or `E(X)` does not."""
    return any(
        isinstance(node, Step | Aggregate | Pattern | InOrder | When | Data)
        or (isinstance(node, Variable) and node.role == "parameter")
        for node in nodes(expression, into_measures=False)
    )


def free_steps(expression: Expression) -> list[Step]:
    """The repeated stages that stand in it for each of their steps, outside any count(…) of their own."""
    found: list[Step] = []

    def visit(node: Expression | Clause) -> object:
        if isinstance(node, Step) and node.position == WHOLE:
            found.append(node)
        return node if isinstance(node, Measure | RoundPattern | RoundAggregate) else None

    rewritten(expression, visit)
    return found


def is_irrational(expression: Expression) -> bool:
    """Whether it has a root, `exp` or `log` in it."""
    return any(
        node.op in ("exp", "log")
        or (node.op == "^" and isinstance(last := node.parts[1], Number) and last.value.denominator > 1)
        for node in nodes(expression, into_measures=False)
        if isinstance(node, Arithmetic)
    )


def rewritten(node: _Node, substitute: Callable[[Expression | Clause], object]) -> _Node:
    """A copy in which each part for which `substitute` gives something other than None is replaced."""
    if _lists_nodes(node):
        return cast(_Node, tuple(rewritten(part, substitute) for part in node))
    if not isinstance(node, _NODES):
        return node
    if (replacement := substitute(cast(Expression, node))) is not None:
        return cast(_Node, replacement)
    if isinstance(node, _Compound):
        return type(node)(*(rewritten(part, substitute) for part in vars(node).values()))
    return node
