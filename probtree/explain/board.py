"""The lines of a working as they are written."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from typing import Generic, TypeVar

from probtree.explain.population import observed_cases
from probtree.model.arithmetic import Real
from probtree.model.expressions import ALWAYS, Event, Quantity
from probtree.notation import Node, NumberPolicy, equation
from probtree.notation.nodes import ELLIPSIS, Equation, Side, product, raised, spaced
from probtree.notation.working import Working
from probtree.numbers import Number
from probtree.query.printer import Printer
from probtree.solve import Solver
from probtree.solve.answers import Answerer
from probtree.solve.paths import Route

# Past these, equal factors become powers: if they are of two kinds, and in any case.
_FEW_FACTORS = 3
_MOST_FACTORS = 6

_Item = TypeVar("_Item")
_Solver = TypeVar("_Solver", bound=Answerer)


class Board(Generic[_Solver]):
    def __init__(self, solver: _Solver, numbers: NumberPolicy) -> None:
        self.solver, self.numbers, self.printer = solver, numbers, Printer(solver.names)
        self.lines: list[Node] = []

    def say(self, *sentences: Node | None) -> None:
        self.lines.append(spaced(*sentences))

    def write(
        self, *pieces: Node | Side, result: Real | Number | None = None, is_probability: bool = True
    ) -> None:
        """An equation. One that ends in a `result` gives it exactly and as a decimal."""
        ends = [] if result is None else self.numbers.result(result, is_probability)
        self.lines.append(equation(*pieces, *ends))

    def write_value(self, query: Quantity, *pieces: Node) -> None:
        """The query, its calculation and its result, which is never a percentage."""
        self.write(
            self.printer.expression(query), *pieces, result=self.solver.number(query), is_probability=False
        )

    def with_gaps(self, items: Iterable[_Item | None]) -> Iterator[_Item]:
        """The items of an abridged list, to be written in turn. Where some are left out, it writes the dots."""
        for item in items:
            if item is None:
                self.write(ELLIPSIS)
            else:
                yield item

    def number(self, value: Real | Number) -> Node:
        """A probability, for use in a calculation."""
        return self.numbers.term(value)

    def amount(self, value: Real | Number) -> Node:
        """Any other number, which is never a percentage."""
        return self.numbers.term(value, is_probability=False)

    def name(self, of: Event, given: Event = ALWAYS) -> Node:
        """`P(A | B)`."""
        return self.printer.probability(of, given)

    def working(self, title: Node) -> Working:
        """Equations that are introduced by the same words stand together, and none is worked out twice."""
        kept: list[Node] = []
        words = None
        for line in self.lines:
            if not isinstance(line, Equation):
                if line != words:
                    kept.append(line)
                words = line
            elif len(line.sides) < 3 or not any(
                isinstance(e, Equation) and e.sides[:3] == line.sides[:3] for e in kept
            ):
                kept.append(line)
            elif kept[-1] == words:
                kept.pop()
                words = None
        return Working(title, tuple(kept))


class TreeBoard(Board[Solver]):
    # Works out P(of | given) from the scenario's facts, in place of its tree.
    from_facts: Callable[[Event, Event], None] | None = None

    @cached_property
    def observed_cases(self) -> int:
        return observed_cases(self.solver) or 0

    def probability(self, of: Event, given: Event = ALWAYS) -> Fraction:
        return self.solver.event_probability(of, given)

    def value(self, of: Event, given: Event = ALWAYS) -> Node:
        """The number that `name` stands for."""
        return self.number(self.probability(of, given))

    @cached_property
    def decisions(self) -> list[int]:
        return self.solver.scenario.as_stated.decision_stages()

    def factors(self, route: Route) -> Node:
        """`0.6 × 2/3`; on a long path, with powers."""
        numbers = [self.number(b.p) for b in route if b.step.stage not in self.decisions or b.p.value != 1]
        if len(numbers) > _MOST_FACTORS or (len(numbers) > _FEW_FACTORS and len(set(numbers)) <= 2):
            numbers.sort(key=list(dict.fromkeys(numbers)).index)
            numbers = [raised(number, len(list(run))) for number, run in groupby(numbers)]
        return product(numbers)
