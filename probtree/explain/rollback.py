"""A decision tree worked out from its leaves: posteriors, utilities, means and best options."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple, cast

from probtree.errors import ProbtreeError
from probtree.explain.answers import choice
from probtree.explain.board import TreeBoard
from probtree.explain.event_parts import both, outcome_event
from probtree.explain.utilities import write_utilities
from probtree.model.expressions import ALWAYS, NONE, Event, Step, conjuncts
from probtree.notation import Node, equation, label, message
from probtree.notation.nodes import ELLIPSIS, Quotient, Side, abridged, applied, joined, product, total
from probtree.notation.policy import RESULT_DIGITS, digits_to_tell_apart
from probtree.solve.decisions import DecisionSolver
from probtree.solve.decisions.outline import (
    Point,
    Way,
    cases_of,
    outline,
    points_from,
    with_choices_made,
    without_idle_options,
)
from probtree.solve.decisions.posteriors import Weighing
from probtree.solve.decisions.rollback import Rollback
from probtree.solve.traversal import traverse

_MOST_LINES = 40  # of a tree
_MOST_ROUNDS = 10  # lines of a recurrence
_MOST_INLINE = 3  # terms of a recurrence, whose decisions each show all their options
_MOST_OPTIONS = 8
_MOST_WEIGHINGS = 10
_MOST_HYPOTHESES = 6


class _Line(NamedTuple):
    name: Node
    point: Point


class RollbackWorking:
    """`case` is what is known from the start. With `is_brief`, options that only cost more are left out."""

    def __init__(
        self, board: TreeBoard, rollback: Rollback, case: Event = ALWAYS, is_brief: bool = False
    ) -> None:
        self._board, self._rollback, self._goal = board, rollback, rollback.goal
        self._start, self.is_recurrence = outline(rollback)
        root = self._start.to
        if self.is_recurrence:
            self._root, self._lines = None, self._recurrence(root)
        else:
            self._root = without_idle_options(root) if is_brief else root
            self._lines = self._tree(self._root, case)

    def _tree(self, root: Point, case: Event) -> list[_Line]:
        def following(visit: tuple[Point, list[Node]]) -> Iterator[tuple[Point, list[Node]]]:
            point, path = visit
            for way in reversed(point.ways):
                if point.step and way.to.step:
                    yield way.to, [*path, self._branch_name(point.step, way)]

        start = [] if case == ALWAYS else [self._board.printer.expression(case)]
        visits = list(traverse((root, start), following, depth_first=True))
        return [
            _Line(value_name(self._board, joined("list", path)), point)
            for point, path in reversed(visits)
            if len(point.ways) > 1
        ]

    def _branch_name(self, step: Step, way: Way) -> Node:
        """In a path, a word needs no stage beside it."""
        printer, stage = self._board.printer, self._rollback.scenario.stages[step.stage]
        if len(way.outcomes) == 1 and way.outcomes[0] not in (NONE, *stage.values):
            return printer.outcome_name(step, way.outcomes[0]).short
        return printer.expression(outcome_event(printer.names, step, way.outcomes))

    def _recurrence(self, root: Point) -> list[_Line]:
        printer, rank = self._board.printer, self._rollback.scenario.rank_of
        if (cases := cases_of(self._rollback, root)) is None:
            raise ProbtreeError("these cases have no short names")
        named = [(point.step, point) for point in points_from(root) if point.step and point in cases]
        return [
            _Line(value_name(self._board, printer.step(step), cases[point]), point)
            for step, point in sorted(named, key=lambda pair: rank(pair[0]), reverse=True)
        ]

    def payoffs(self) -> set[Fraction]:
        return {way.to.payoff for _, point in self._lines for way in point.ways if way.to.payoff is not None}

    def write_posteriors(self) -> None:
        board = self._board
        found: dict[Hashable, Weighing] = {}
        for each in (each for _, point in self._lines for each in point.weighings):
            found.setdefault((each.outcome, each.p, *each.hypotheses), each)
        if found:
            board.say(
                message("Find the probabilities in the order in which things become known (Bayes' rule):")
            )
        ordered = sorted(found.values(), key=lambda weighing: len(conjuncts(weighing.known)))
        for weighing in board.with_gaps(abridged(ordered, _MOST_WEIGHINGS)):
            _write_weighing(board, weighing)

    @property
    def meaning(self) -> Node:
        """Of the name that the values have."""
        if not self.is_recurrence:
            is_utility = self._goal.utility
            return (
                message("EU is the mean utility.")
                if is_utility
                else message("EV is the mean of the whole payoff.")
            )
        name = value_name(self._board, message("step"))
        if self._goal.utility:
            return message("{name} is the mean utility just before that step.", name=name)
        if any(way.gain for point in points_from(self._start.to) for way in point.ways):
            return message("{name} is the mean payoff still to come just before that step.", name=name)
        return message("{name} is the mean payoff just before that step.", name=name)

    def write(self, name: Node) -> None:
        """All of it, down to the value at the root, which is called `name`."""
        self.write_posteriors()
        write_utilities(self._board, self.payoffs())
        if self._goal.sign > 0:
            method = message(
                "Roll back from the end: take the mean at a chance node, and the largest at a decision."
            )
        else:
            method = message(
                "Roll back from the end: take the mean at a chance node, and the smallest at a decision."
            )
        self._board.say(method, self.meaning)
        self.write_values(name)

    def write_values(self, name: Node) -> None:
        board, start, lines = self._board, self._start, self._lines
        most = _MOST_ROUNDS if self.is_recurrence else _MOST_LINES
        for line in board.with_gaps(
            lines if len(lines) <= most else [*lines[: most // 3], None, *lines[-(most // 3) :]]
        ):
            if line is not lines[-1] or start.gain:
                self._write_point(line.point, line.name)
            else:
                # After forced options, or in a recurrence, the last point has a name of its own too.
                self._write_point(line.point, name, *([] if line.point is self._root else [line.name]))
        if start.gain or not lines:
            board.write(name, self._term(start), result=start.value, is_probability=False)

    def _write_point(self, point: Point, *names: Node) -> None:
        board = self._board
        ends: list[Node | Side] = [*board.numbers.result(point.value, is_probability=False)]
        if point.best:
            calculation = self._best_of(point, is_named=True)
            ends.append(Side("→", choice(point.best)))
        else:
            is_long = self.is_recurrence and len(point.ways) > _MOST_INLINE
            ways = with_choices_made(point) if is_long else point.ways
            calculation = total(product([board.number(way.p), self._term(way)]) for way in ways)
        board.lines.append(equation(*names, calculation, *ends))

    def _term(self, way: Way, digits: int = RESULT_DIGITS) -> Node:
        """In a recurrence, a decision has no line of its own."""
        numbers, point = self._board.numbers, way.to
        if self.is_recurrence and point.best and point is not self._start.to:
            value = self._best_of(point, is_named=False)
        else:
            value = numbers.term(point.value if point.step else way.value, False, digits)
        return total([self._board.amount(way.gain), value]) if way.gain and point.step else value

    def _best_of(self, point: Point, is_named: bool) -> Node:
        """Of many options, those around the best."""
        gaps = [abs(way.value - point.value) for way in point.ways if way.outcomes[0] not in point.best]
        digits = max(RESULT_DIGITS, digits_to_tell_apart(point.value, min(gaps, default=0), least=2))
        at = next(index for index, way in enumerate(point.ways) if way.outcomes[0] in point.best)
        ways: Sequence[Way] = point.ways
        if len(ways) > _MOST_OPTIONS:
            ways = ways[max(0, at - 2) : at + 3]
        terms = [self._term(way, digits) for way in ways]
        if is_named:
            terms = [
                message("{option}: {value}", option=label(way.outcomes[0]), value=term)
                for way, term in zip(ways, terms, strict=True)
            ]
        before, after = ([ELLIPSIS] * (ways[end] is not point.ways[end]) for end in (0, -1))
        return applied("max" if self._goal.sign > 0 else "min", *before, *terms, *after)


def value_name(board: TreeBoard, of: Node, given: Event = ALWAYS) -> Node:
    """`EV(test, drill)`."""
    function = message("EU") if board.solver.scenario.utility else message("EV")
    return applied(function, of, given=None if given == ALWAYS else board.printer.expression(given))


def _write_weighing(board: TreeBoard, weighing: Weighing) -> None:
    outcome, known, p, hypotheses, is_observed = weighing
    terms = [product([board.number(each.prior), board.number(each.likelihood)]) for each in hypotheses]
    reaching = cast(DecisionSolver, board.solver).reaching
    board.write(board.name(outcome, reaching(known)), *([total(terms)] if terms else []), result=p)
    for pair in board.with_gaps(
        abridged(list(zip(hypotheses, terms, strict=True)), _MOST_HYPOTHESES) if is_observed else ()
    ):
        (event, prior, likelihood), term = pair
        ends = board.numbers.result(prior * likelihood / p)
        board.write(board.name(event, reaching(both(known, outcome))), Quotient(term, board.number(p)), *ends)
