"""Probabilities that follow from a scenario's facts by the rules of probability, with no tree and no unknowns.

An event is the set of its leaves, as a vector of ones and zeros. The addition rule, the complement and their
kin all say that one such vector is a sum of others, so one linear system finds whichever applies.
"""

from __future__ import annotations

from fractions import Fraction
from functools import reduce
from itertools import product as every_choice
from typing import NamedTuple

from sympy import Matrix

from probtree.explain.board import TreeBoard
from probtree.explain.event_parts import both, opposite
from probtree.explain.methods.few_paths import write_conditional
from probtree.explain.rules import joint_event
from probtree.model.expressions import (
    ALWAYS,
    Event,
    Independent,
    Logic,
    Step,
    Taken,
    conjuncts,
    event_of,
    nodes,
)
from probtree.model.scenario import Fact
from probtree.notation import Node, equation, message
from probtree.notation.nodes import ONE, Negative, Quotient, Sum, product, whole
from probtree.numbers import Number
from probtree.solve.event_span import steps_in
from probtree.solve.paths import summed
from probtree.solve.unknowns.direct import stated_value

_MOST_TERMS = 8

_Vector = tuple[int, ...]


class Deduction(NamedTuple):
    """An event's probability, with the lines that lead to it, each after the words that introduce it."""

    event: Event
    number: Number
    steps: tuple[tuple[Node, Node], ...] = ()


class KnownFacts:
    def __init__(self, board: TreeBoard, facts: tuple[Fact, ...]) -> None:
        self._board, stages = board, board.solver.scenario.stages
        self._leaves = list(
            every_choice(*([Taken(Step(i), name) for name in s.outcomes] for i, s in enumerate(stages)))
        )
        self._known: dict[_Vector, Deduction] = {}
        self._conditionals: dict[tuple[_Vector, _Vector], Number] = {}
        self._certain = Deduction(ALWAYS, Number(Fraction(1), board.numbers.style))
        self._add(self._certain)
        pending = list(facts)
        while unused := [fact for fact in pending if not self._use(fact)]:
            if unused == pending:
                break
            pending = unused

    def write(self, of: Event, given: Event) -> bool:
        """False, with nothing written, where these rules do not lead to the probability."""
        board = self._board
        if stated := self._conditionals.get((self._vector(of), self._vector(given))):
            board.say(message("It is given:"))
            board.write(board.name(of, given), result=stated)
            return True
        if given == ALWAYS:
            found = [self._deduce(of)]
        else:
            found = [self._part(given), self._part(joint_event(board.solver, of, given))]
        parts = [part for part in found if part]
        if len(parts) < len(found):
            return False
        board.lines += [line for step in dict.fromkeys(s for p in parts for s in p.steps) for line in step]
        if given != ALWAYS:
            write_conditional(board, of, given, parts[1].number, parts[0].number)
        return True

    def _deduce(self, event: Event) -> Deduction | None:
        if known := self._known.get(self._vector(event)):
            stated = message("It is given:"), self._line(event, known.number)
            return Deduction(event, known.number, known.steps or (stated,))
        terms = self._combination(event)
        if not terms:
            return None
        if len(terms) > 2 and terms[0] == (1, self._certain):
            union = self._added(self._opposite(event), [(-n, part) for n, part in terms[1:]])
            terms = [terms[0], (-1, union)]
        return self._added(event, terms)

    def _vector(self, event: Event) -> _Vector:
        return tuple(int(self._board.solver.probability_after(leaf, event)) for leaf in self._leaves)

    def _add(self, deduction: Deduction) -> bool:
        self._known.setdefault(self._vector(deduction.event), deduction)
        return True

    def _use(self, fact: Fact) -> bool:
        """False while the fact gives no new probability."""
        statement, board = fact.statement, self._board
        if isinstance(statement, Independent) and not statement.given:
            events = [clause.event for clause in statement.events]
            parts = [part for part in map(self._part, events) if part]
            words = message("The events are independent, so multiply:")
            factors = [(board.name(part.event), part) for part in parts]
            return len(parts) == len(events) and self._add(self._multiplied(both(*events), words, factors))
        if not (stated := stated_value(fact)):
            return False
        of, given, number = stated[0].of.event, event_of(stated[0].given), stated[1]
        if given == ALWAYS:
            known = Deduction(of, number)
            if self._vector(of)[-1]:  # it holds where no event does, so the rules speak of its opposite
                self._add(self._added(self._opposite(of), [(1, self._certain), (-1, known)]))
            return self._add(known)
        self._conditionals[self._vector(of), self._vector(given)] = number
        if condition := self._part(given):
            factors = [(board.name(given), condition), (board.name(of, given), Deduction(of, number))]
            return self._add(self._multiplied(both(given, of), message("Product rule:"), factors))
        if number.value and (joint := self._part(both(given, of))):
            result = Number(joint.number.value / number.value, number.style)
            names = Quotient(board.name(joint.event), board.name(of, given))
            line = self._line(
                given, result, names, Quotient(board.number(joint.number), board.number(number))
            )
            return self._add(Deduction(given, result, (*joint.steps, (message("Product rule:"), line))))
        return False

    def _part(self, event: Event) -> Deduction | None:
        """As `_deduce`, but what is given needs no line."""
        return self._known.get(self._vector(event)) or self._deduce(event)

    def _combination(self, event: Event) -> list[tuple[int, Deduction]]:
        """Whole multiples of known events that add up to this one, the simplest events first."""
        columns = Matrix([*self._known, self._vector(event)]).T
        reduced, pivots = columns.rref()
        factors, known = list(reduced[: len(pivots), -1]), list(self._known.values())
        if len(known) in pivots or not all(factor.is_integer for factor in factors):
            return []
        terms = [(int(factor), known[at]) for factor, at in zip(factors, pivots, strict=True) if factor]
        terms.sort(key=lambda term: len(list(steps_in(term[1].event))))
        return terms if len(terms) <= _MOST_TERMS else []

    def _opposite(self, event: Event) -> Event:
        """`A or B`, for the event that neither holds."""
        parts = tuple(opposite(self._board.solver, part) for part in conjuncts(event))
        return Logic("or", parts) if len(parts) > 1 else parts[0]

    def _added(self, event: Event, terms: list[tuple[int, Deduction]]) -> Deduction:
        first = next((term for term in terms if term[0] > 0), terms[0])  # a sum starts with no minus sign
        terms = [first, *(term for term in terms if term is not first)]
        board, parts = self._board, [part for _, part in terms]

        def signed(nodes: list[Node]) -> Node:
            pairs = [(factor, node) for (factor, _), node in zip(terms, nodes, strict=True)]
            sizes = [(n, node if abs(n) == 1 else product([whole(abs(n)), node])) for n, node in pairs]
            return Sum(tuple(size if n > 0 else Negative(size) for n, size in sizes))

        result = summed([part.number._replace(value=n * part.number.value, typed=None) for n, part in terms])
        names = signed([ONE if part.event == ALWAYS else board.name(part.event) for part in parts])
        line = self._line(event, result, names, signed([board.number(p.number) for p in parts]))
        events = (node for each in (event, *(part.event for part in parts)) for node in nodes(each))
        if [n for n, _ in terms] == [1, -1] and first[1] == self._certain:
            words = message("Use the complement:")
        elif any(isinstance(node, Logic) and node.op == "or" for node in events):
            words = message("Addition rule:")
        else:
            words = message("Add and subtract what is known:")
        return Deduction(event, result, (*(step for part in parts for step in part.steps), (words, line)))

    def _multiplied(self, event: Event, words: Node, factors: list[tuple[Node, Deduction]]) -> Deduction:
        names, parts = zip(*factors, strict=True)
        result = reduce(Number.times, (part.number for part in parts))
        line = self._line(event, result, product(names), product(self._board.number(p.number) for p in parts))
        return Deduction(event, result, (*(step for part in parts for step in part.steps), (words, line)))

    def _line(self, event: Event, result: Number, *calculation: Node) -> Node:
        return equation(self._board.name(event), *calculation, *self._board.numbers.result(result))
