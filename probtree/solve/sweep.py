"""What if: queries answered at each of several values of a name under `let`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple, cast

from probtree.errors import Place, ProbtreeError, suggestion
from probtree.model.arithmetic import Real
from probtree.model.expressions import Step
from probtree.numbers import Style, common_style, exact_text, round_half_up
from probtree.query import parse_number
from probtree.query.names import names_meant
from probtree.solve.answers import Answerer, Value

if TYPE_CHECKING:
    from probtree.solve.decisions import DecisionSolver
    from probtree.solve.decisions.switches import Switch, Switches

MOST_POINTS = 2001
MOST_RUNS = 10**7  # of a simulation; here so that options can be read without numpy
_USUAL_POINTS = 11
_MOST_WHOLE_POINTS = 101  # a range of counts that is no longer than this is taken whole
_HINT = "write it like prevalence=0..10% or n=2,5,10"


class SweepPoint(NamedTuple):
    """A query's value at one value of the name. Where it has none, `error` says why."""

    at: Fraction
    value: Value | None
    error: str = ""


def usual_query(solver: Answerer) -> tuple[str, ...]:
    """What a scenario with payoffs is worth, for a sweep that names no query."""
    scenario = solver.scenario
    return () if not scenario.payoff else ("CE(payoff)",) if scenario.utility else ("E(payoff)",)


class Sweep:
    """One `NAME=FROM..TO` or `NAME=a,b,c`. `values` are its grid; `point` answers at any value."""

    def __init__(self, solver: Answerer, text: str, points: int | None = None) -> None:
        self.solver = solver
        name, equals, listed = (part.strip() for part in text.partition("="))
        if not (name and equals and listed):
            raise ProbtreeError(f"--vary takes NAME=FROM..TO or NAME=a,b,c, not '{text}'", hint=_HINT)
        self.name = _own_name(solver, name)
        self.own: Fraction | None = None  # the file's value; a symbol has none
        with suppress(ProbtreeError):
            own = solver.number(solver.scenario.constants[self.name])
            self.own = own if type(own) is Fraction else None
        self.is_range = ".." in listed
        numbers = [parse_number(part, place=Place("--vary", 1, 1, part)) for part in _parts(listed)]
        self.style: Style = common_style(number.style for number in numbers)
        self.values = list(dict.fromkeys(number.value for number in numbers))
        self._solvers: dict[Fraction, Answerer | ProbtreeError] = {}
        self.point = cache(self._point)
        self._options: dict[Fraction, dict[str, Real]] = {}
        if self.is_range:
            self.values = self._grid(points)
        elif points is not None:
            raise ProbtreeError("--points goes with a range, not with a list", hint="write NAME=FROM..TO")

    def tabulate(self, queries: Sequence[str]) -> list[list[SweepPoint]]:
        """The columns of the grid. Its options are valued as well, while each point's solver is at hand."""
        for at in self.values:
            self.options(at)
            for query in queries:
                self.point(query, at)
        return self.columns(queries)

    def _point(self, query: str, at: Fraction) -> SweepPoint:
        solver = self.solver_at(at)
        if isinstance(solver, ProbtreeError):
            return SweepPoint(at, None, solver.diagnostics[0].message)
        try:
            value = solver.answer(query).value
        except ProbtreeError as error:
            return SweepPoint(at, None, error.diagnostics[0].message)
        if not isinstance(value, Fraction | float | int | dict | tuple | list):
            return SweepPoint(at, None, "it is a formula; give the other letters values with --set")
        return SweepPoint(at, value)

    def columns(self, queries: Sequence[str], values: Sequence[Fraction] = ()) -> list[list[SweepPoint]]:
        """The points of each query. One that has no value anywhere is an error."""
        rows = [[self.point(query, at) for query in queries] for at in values or self.values]
        columns = [list(points) for points in zip(*rows, strict=True)]
        for query, points in zip(queries, columns, strict=True):
            if all(point.error for point in points):
                raise ProbtreeError(
                    f"{query} has no value at any of these values of {self.name}: {points[0].error}"
                )
        return columns

    def options(self, at: Fraction) -> dict[str, Real]:
        """What each option of the first decision is worth, with the best ones later. Empty where there is none."""
        if self.solver.has_policy and at not in self._options:
            with suppress(ProbtreeError):
                solver = self._deciding(at)
                self._options[at] = {
                    o: solver.sure_amount(mean) for o, mean in solver.first_options().items()
                }
        return self._options.get(at, {})

    @property
    def first_decision(self) -> Step:
        return cast("DecisionSolver", self.solver).first_decision

    @property
    def switches(self) -> list[Switch]:
        """Between the lowest value and the highest."""
        return self._search.found if self.solver.has_policy else []

    @property
    def may_have_more_switches(self) -> bool:
        return self.solver.has_policy and not self._search.is_complete

    @cached_property
    def _search(self) -> Switches:
        low, high = min(self.values), max(self.values)
        return cast("DecisionSolver", self.solver).switches(self._deciding, low, high, self.is_whole)

    def _deciding(self, at: Fraction) -> DecisionSolver:
        if isinstance(solver := self.solver_at(at), ProbtreeError):
            raise solver
        return cast("DecisionSolver", solver)

    def solver_at(self, at: Fraction) -> Answerer | ProbtreeError:
        if at not in self._solvers:
            if len(self._solvers) > _MOST_WHOLE_POINTS:  # each holds all the states that it has met
                del self._solvers[next(iter(self._solvers))]
            try:
                self._solvers[at] = self.solver.with_settings({self.name: exact_text(at)})
            except ProbtreeError as error:
                self._solvers[at] = error
        return self._solvers[at]

    @cached_property
    def is_whole(self) -> bool:
        """Whether the scenario takes no halves for the name, or leaves it to queries as the k of `X = k`."""
        low, high = min(self.values), max(self.values)
        near = self.own if self.own is not None else Fraction((low + high) // 2)
        if near.denominator != 1 or isinstance(whole := self.solver_at(near), ProbtreeError):
            return False
        halves = [self.solver_at(near + step) for step in (Fraction(1, 2), Fraction(-1, 2))]
        valid = [half.scenario for half in halves if isinstance(half, Answerer)]
        if not valid:
            return True
        has_whole_steps = high - low > 1 and all(value.denominator == 1 for value in self.values)
        parts = ("stages", "drawn", "payoff", "utility", "facts", "estimate")
        is_unused = all(getattr(valid[0], part) == getattr(whole.scenario, part) for part in parts)
        return has_whole_steps and is_unused and not whole.scenario.estimate

    def _grid(self, points: int | None) -> list[Fraction]:
        if len(self.values) < 2:
            raise ProbtreeError("the two ends of --vary are equal", hint=_HINT)
        if points is not None and not 2 <= points <= MOST_POINTS:
            raise ProbtreeError(f"--points takes a whole number from 2 to {MOST_POINTS:,}")
        first, last = self.values
        if self.is_whole and (first.denominator, last.denominator) != (1, 1):
            raise ProbtreeError(f"{self.name} counts things, so the ends of --vary must be whole numbers")
        if points is None:
            count = int(abs(last - first)) + 1
            points = count if self.is_whole and count <= _MOST_WHOLE_POINTS else _USUAL_POINTS
        return self.spread(points)

    def spread(self, points: int) -> list[Fraction]:
        """Evenly from the first value to the last; for a count, the nearest whole numbers."""
        first, last = self.values[0], self.values[-1]
        grid = [first + (last - first) * index / (points - 1) for index in range(points)]
        return list(dict.fromkeys(Fraction(round_half_up(at)) for at in grid)) if self.is_whole else grid


def _own_name(solver: Answerer, name: str) -> str:
    scenario = solver.scenario
    fixed = {*scenario.as_stated.unknowns, scenario.estimate and scenario.estimate.name}
    names = [each for each in scenario.constants if each not in fixed]
    found = names_meant(name, names)
    if len(found) != 1 or solver.origin is None:
        hint = suggestion(name, names) if names else "name the number first, as in let: {prevalence: 0.001}"
        raise ProbtreeError(f"there is no '{name}' under 'let' to vary", hint=hint)
    return found[0]


def _parts(listed: str) -> list[str]:
    parts = [part.strip() for part in listed.split(".." if ".." in listed else ",")]
    if "..." in listed or not all(parts) or (".." in listed and (len(parts) != 2 or "," in listed)):
        raise ProbtreeError(
            f"--vary takes two ends with '..' between them, or a list, not '{listed}'", hint=_HINT
        )
    if any(re.match(r"0\d", part) for part in parts):
        raise ProbtreeError(
            f"the commas of '{listed}' part its values",
            hint="write 1000 with no comma, and 0.05 with a point",
        )
    if len(parts) > MOST_POINTS:
        raise ProbtreeError(f"--vary takes at most {MOST_POINTS:,} values")
    return parts
