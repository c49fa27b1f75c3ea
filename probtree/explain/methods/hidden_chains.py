"""Observations of a chain that is itself not seen: by the forward algorithm."""

from __future__ import annotations

from fractions import Fraction

from probtree.explain.board import TreeBoard
from probtree.explain.methods.chains import SMALL_TREE, Chain, Row
from probtree.explain.methods.few_paths import write_conditional
from probtree.explain.rules import joint_event
from probtree.model.expressions import ALWAYS, Event, InOrder, Is, Step, conjuncts
from probtree.notation import Node, message
from probtree.notation.nodes import abridged, joined, product, total, whole
from probtree.numbers import Number

_MOST_STATES = 3
_MOST_ROWS = 6


def write_forward_algorithm(board: TreeBoard, of: Event, given: Event) -> bool:
    """False unless it asks for a list of observations, or for one step of the chain given such a list."""
    stages, evidence = board.solver.scenario.stages, of if given == ALWAYS else given
    seen = _by_step(evidence)
    if len(seen) <= SMALL_TREE or len(signs := {step.stage for step in seen}) > 1:
        return False
    (sign,) = signs
    stage, last = stages[hidden := sign - 1], max(step.position for step in seen)
    if hidden not in stages[sign].round or not 1 < len(stage.outcomes) <= _MOST_STATES:
        return False
    asked = None
    if given != ALWAYS:
        if not isinstance(of, Is) or of.step.stage != hidden or not stage.has_fixed_length:
            return False
        position = of.step.position
        asked = Is(Step(hidden, position % ((stage.most_steps or 0) + 1)), of.outcomes)
        last = max(last, asked.step.position)
    chain = HiddenChain(board, Step(hidden, last), seen)
    if not chain.explains(evidence, asked):
        return False
    chain.write_for(evidence, asked)
    if asked:
        numbers = (board.probability(event) for event in (joint_event(board.solver, of, given), given))
        write_conditional(board, of, given, *(Number(p, board.numbers.style) for p in numbers))
    return True


def _by_step(evidence: Event) -> dict[Step, frozenset[str]]:
    """Nothing, unless the evidence only tests steps by their numbers."""
    if isinstance(evidence, InOrder):
        return {Step(evidence.stage, position): each for position, each in enumerate(evidence.outcomes, 1)}
    parts = conjuncts(evidence)
    seen = {part.step: part.outcomes for part in parts if isinstance(part, Is) and part.step.position > 0}
    return seen if len(seen) == len(parts) else {}


class HiddenChain(Chain):
    """A row has, for each state, the probability of that state together with the observations so far."""

    def __init__(self, board: TreeBoard, end: Step, seen: dict[Step, frozenset[str]]) -> None:
        self._outcomes = board.solver.scenario.stages[end.stage].outcomes
        super().__init__(board, end, [frozenset([outcome]) for outcome in self._outcomes], ALWAYS)
        self._seen = {step.position: outcomes for step, outcomes in seen.items()}
        self._likelihoods = {outcomes: self._likelihoods_of(outcomes) for outcomes in set(seen.values())}

    def _likelihoods_of(self, outcomes: frozenset[str]) -> Row:
        """Each is read where its state is first reached."""
        board, found = self._board, []
        for state in self._states:
            reached = (n for n in range(1, len(self._states) + 1) if board.probability(self._at(n, state)))
            if position := next(reached, None):
                sign = Is(Step(self._stage + 1, position), outcomes)
                found.append(board.probability(sign, self._at(position, state)))
        return found

    def _rows(self, first: int, row: Row) -> dict[int, Row]:
        rows = {first: row}
        for position in range(first + 1, self._last + 1):
            rows[position] = self._observed(position, self._after(rows[position - 1]))
        return rows

    def _observed(self, position: int, row: Row) -> Row:
        if position not in self._seen:
            return row
        return [p * each for p, each in zip(row, self._likelihoods[self._seen[position]], strict=True)]

    def _passes(self, asked: Is | None) -> list[dict[int, Row]]:
        """Over all the paths, and then over those through the step that is asked for."""
        passes = [rows := self._rows(1, self._observed(1, self._start))]
        if asked:
            pairs = zip(self._states, rows[asked.step.position], strict=True)
            passes.append(self._rows(asked.step.position, [p * (s <= asked.outcomes) for s, p in pairs]))
        return passes

    def explains(self, evidence: Event, asked: Is | None) -> bool:
        """A fork may look further back than one step, so the sums are tested against the solver."""
        if any(len(row) < len(self._states) for row in (*self._moves, *self._likelihoods.values())):
            return False
        events = [evidence, *([joint_event(self._board.solver, asked, evidence)] if asked else [])]
        sums = [sum(rows[self._last]) for rows in self._passes(asked)]
        return sums == list(map(self._board.probability, events))

    def write_for(self, evidence: Event, asked: Is | None) -> None:
        board, (rows, *others), size = self._board, self._passes(asked), len(self._states)
        board.say(
            message(
                "Write {letters} for the probabilities of {outcomes} at {stage} n, together with the observations so far.",
                letters=joined("list", (self._letter(index, "n") for index in range(size))),
                outcomes=joined("list", self._outcomes),
                stage=board.solver.scenario.stages[self._stage].name,
            ),
            message("One step gives the next:"),
        )
        self._write_rows(rows, 1, 0)
        board.say(message("Add the paths (sum rule):"))
        self._write_total(evidence, rows[self._last], 0)
        if not asked:
            return
        (through,), position = others, asked.step.position
        if position < self._last:
            board.say(message("Again, on the paths with {event}:", event=board.printer.in_sentence(asked)))
            self._write_row(position, through[position], size)
            self._write_rows(through, position + 1, size)
            board.say(message("Add the paths (sum rule):"))
        joint = joint_event(board.solver, asked, evidence)
        self._write_total(joint, through[self._last], size if position < self._last else 0)

    def _write_rows(self, rows: dict[int, Row], first: int, letters: int) -> None:
        board = self._board
        for position in board.with_gaps(abridged(range(first, self._last + 1), _MOST_ROWS)):
            before = list(map(board.number, rows.get(position - 1, ())))
            likelihoods = self._observed(position, [Fraction(1)] * len(self._states))
            for state, p in enumerate(rows[position]):
                factors: list[Node] = [
                    self._weighted(state, before) if before else board.number(self._start[state])
                ]
                factors += [board.number(likelihoods[state])] if position in self._seen else []
                board.write(self._letter(letters + state, whole(position)), product(factors), board.number(p))

    def _write_total(self, event: Event, row: Row, letters: int) -> None:
        board = self._board
        terms = total(self._letter(letters + state, whole(self._last)) for state, p in enumerate(row) if p)
        board.write(board.name(event), terms, result=sum(row, Fraction(0)))
