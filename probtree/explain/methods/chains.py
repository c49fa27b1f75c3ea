"""A step of a chain, in which each step depends on the one before: by a recurrence."""

from __future__ import annotations

from fractions import Fraction
from typing import TypeAlias

from probtree.explain.board import TreeBoard
from probtree.explain.event_parts import both, comes_before
from probtree.explain.methods.few_paths import forward_terms, in_one_line, starting_point
from probtree.model.expressions import LAST, NONE, Event, Is, Step
from probtree.notation import Node, message, plural
from probtree.notation.nodes import (
    ONE,
    Bracketed,
    Power,
    Quotient,
    Subscripted,
    Sum,
    difference,
    joined,
    product,
    total,
    whole,
)
from probtree.solve.event_span import steps_in

_LETTERS = "pqrsuvwabc"  # for the probabilities of the states
_MOST_STATES = 4
SMALL_TREE = 3  # steps, whose paths a teacher lists
_MOST_ROWS = 8
_NEXT = Sum(("n", ONE))

Row: TypeAlias = list[Fraction]  # a number for each state


def write_recurrence(board: TreeBoard, of: Event, given: Event) -> bool:
    """False unless the event is one step of a chain, and a recurrence leads there from the condition."""
    chain = Chain.leading_to(board, of, given)
    if chain:
        chain.write(of)
    return bool(chain)


def write_recurrence_of_all(board: TreeBoard, outcomes: list[Event], given: Event) -> bool:
    """The same for all the outcomes of one step, if every path takes it."""
    taken = [event for event in outcomes if isinstance(event, Is) and NONE not in event.outcomes]
    chain = Chain.leading_to(board, taken[0], given) if taken == outcomes else None
    if chain:
        chain.write(outcomes[0])
        chain.write_others(taken)
    return bool(chain)


class Chain:
    """Its `states` are sets of outcomes, the event's own first. It runs from the step `first` to `last`."""

    def __init__(self, board: TreeBoard, end: Step, states: list[frozenset[str]], given: Event) -> None:
        self._board, self._states, self._given = board, states, given
        self._stage, self._last = end
        self._letters = sorted(_LETTERS, key=board.solver.scenario.constants.__contains__)
        self._first = int(max((at for stage, at in steps_in(given) if stage == end.stage), default=1))
        self._start = self._row(self._first)
        self._moves = [self._moves_from(state) for state in states]

    @classmethod
    def leading_to(cls, board: TreeBoard, of: Event, given: Event) -> Chain | None:
        stages = board.solver.scenario.stages
        if not isinstance(of, Is):
            return None
        index = len(stages) - 1 if of.step.stage == LAST else of.step.stage
        stage, position = stages[index], of.step.position
        end = Step(index, position if position > 0 else (stage.most_steps or 0) + 1 + position)
        if len(stage.rules) < 2 or end.position <= SMALL_TREE or not stage.has_fixed_length:
            return None
        if not comes_before(board.solver, given, Is(end, of.outcomes)):
            return None
        others = [frozenset([outcome]) for outcome in stage.outcomes if outcome not in of.outcomes]
        if not 0 < len(others) < _MOST_STATES:
            return None
        chain = cls(board, end, [of.outcomes, *others], given)
        return chain if chain._holds(board.probability(of, given)) else None

    def write(self, of: Event) -> None:
        board, result = self._board, self._board.probability(of, self._given)
        self._write_recurrence()
        self._write_start()
        name = [board.name(of, self._given), self._letter(0, whole(self._last))]
        if self._last - self._first > _MOST_ROWS:
            board.write(*name, self._closed_form(), result=result)
            return
        row = self._start
        for position in range(self._first + 1, self._last):
            before, row = row, self._after(row)
            if len(row) == 2:
                self._board.write(self._letter(0, whole(position)), self._next(before), board.number(row[0]))
            else:
                self._write_row(position, row)
        board.write(*name, self._next(row), result=result)

    def write_others(self, outcomes: list[Is]) -> None:
        """After the first outcome's own line."""
        board, given = self._board, self._given
        before = self._row(self._last - 1) if len(self._states) > 2 else []
        for event in outcomes[1:]:
            if before:
                way = self._weighted(self._states.index(event.outcomes), list(map(board.number, before)))
            else:
                way = difference(ONE, board.value(outcomes[0], given))
            board.write(board.name(event, given), way, result=board.probability(event, given))

    # The numbers

    def _at(self, position: int, state: frozenset[str]) -> Event:
        return Is(Step(self._stage, position), state)

    def _row(self, position: int, *known: Event) -> Row:
        given = both(self._given, *known)
        return [self._board.probability(self._at(position, state), given) for state in self._states]

    def _moves_from(self, state: frozenset[str]) -> Row:
        """Read where the state is first reached."""
        for position in range(self._first, min(self._first + len(self._states), self._last)):
            if self._board.probability(self._at(position, state), self._given):
                return self._row(position + 1, self._at(position, state))
        return []

    def _after(self, row: Row) -> Row:
        columns = zip(*self._moves, strict=True)
        return [sum((p * q for p, q in zip(row, each, strict=True)), Fraction(0)) for each in columns]

    def _line(self) -> tuple[Fraction, Fraction]:
        """With two states, the slope and the intercept of the recurrence."""
        (stay, _), (arrive, _) = self._moves
        return stay - arrive, arrive

    def _holds(self, result: Fraction) -> bool:
        """A fork may look further back than one step, so the recurrence is tested against the solver."""
        if not all(self._moves) or sum(self._start) != 1:
            return False
        row, steps = self._start, self._last - self._first
        for position in range(self._first + 1, self._first + min(steps, _MOST_ROWS) + 1):
            if (row := self._after(row)) != self._row(position):
                return False
        if steps <= _MOST_ROWS:
            return row[0] == result
        if len(row) > 2 or self._line()[0] == 1:
            return False
        slope, intercept = self._line()
        limit = intercept / (1 - slope)
        return limit + (self._start[0] - limit) * slope**steps == result

    # The lines

    def _letter(self, state: int, index: Node) -> Node:
        return Subscripted(self._letters[state], index)

    def _weighted(self, state: int, before: list[Node]) -> Node:
        """A state's probability from those of the step before."""
        shares = zip((moves[state] for moves in self._moves), before, strict=True)
        return total(product([self._board.number(p), each]) for p, each in shares if p)

    def _on_line(self, before: Node) -> Node:
        slope, intercept = map(self._board.amount, self._line())
        return total([product([slope, before]), intercept])

    def _next(self, before: Row) -> Node:
        numbers = list(map(self._board.number, before))
        return self._on_line(numbers[0]) if len(before) == 2 else self._weighted(0, numbers)

    def _write_recurrence(self) -> None:
        board, shown = self._board, self._states if len(self._states) > 2 else self._states[:1]
        stage = board.solver.scenario.stages[self._stage]
        meaning = plural(
            "Write {letters} for the probability of {outcomes} at {stage} n.",
            "Write {letters} for the probabilities of {outcomes} at {stage} n.",
            len(shown),
            letters=joined("list", (self._letter(index, "n") for index in range(len(shown)))),
            outcomes=joined("list", (joined("or", filter(s.__contains__, stage.outcomes)) for s in shown)),
            stage=stage.name,
        )
        board.say(starting_point(board, self._given), meaning, message("One step gives the next:"))
        now = [self._letter(index, "n") for index in range(len(shown))]
        if len(shown) == 1:
            either = self._weighted(0, [now[0], difference(ONE, now[0])])
            board.write(self._letter(0, _NEXT), either, self._on_line(now[0]))
        else:
            for index in range(len(shown)):
                board.write(self._letter(index, _NEXT), self._weighted(index, now))

    def _write_start(self) -> None:
        board = self._board
        if len(self._states) > 2:
            self._write_row(self._first, self._start)
            return
        is_open = self._start[0] not in (0, 1)
        terms = is_open and forward_terms(board, self._at(self._first, self._states[0]), self._given)
        line = in_one_line(board, terms) if terms else []
        board.write(self._letter(0, whole(self._first)), *line, board.number(self._start[0]))

    def _write_row(self, position: int, row: Row, first_letter: int = 0) -> None:
        letters = (self._letter(first_letter + index, whole(position)) for index in range(len(row)))
        self._board.write(
            *(Bracketed(joined("list", each)) for each in (letters, map(self._board.number, row)))
        )

    def _closed_form(self) -> Node:
        board, (slope, intercept) = self._board, self._line()
        fixed_point = Quotient(board.amount(intercept), difference(ONE, board.amount(slope)))
        limit = board.number(intercept / (1 - slope))
        board.say(message("Each step multiplies the distance from the fixed point by the same number:"))
        board.write(self._letters[0], fixed_point, limit)
        distance = difference(board.number(self._start[0]), limit)
        general, last = (
            total([limit, product([distance, Power(board.amount(slope), steps)])])
            for steps in (difference("n", whole(self._first)), whole(self._last - self._first))
        )
        board.write(self._letter(0, "n"), general)
        return last
