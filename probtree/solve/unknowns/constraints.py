"""Facts as equations and inequalities in the unknowns of a symbolic tree."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import cast

from probtree.errors import ProbtreeError, located
from probtree.model.expressions import (
    Arithmetic,
    BayesFactor,
    Clause,
    Compare,
    Event,
    Expression,
    Independent,
    Not,
    Probability,
    Summary,
    Variable,
    all_of,
    conjuncts,
    contains,
    nodes,
)
from probtree.model.scenario import Fact
from probtree.solve.unknowns.algebra import RationalFunction
from probtree.solve.unknowns.symbolic_tree import SymbolicTree


class Constraints:
    """What the tree and the facts require of the unknowns. Each solution must still be tried in the tree."""

    def __init__(self, tree: SymbolicTree, facts: Sequence[Fact]) -> None:
        self._tree = tree
        self.zero = [total - 1 for total in tree.probability_sums]
        self.nonzero = list(tree.weight_sums)
        self.not_negative = list(tree.not_negative)
        for fact in facts:
            with located(fact.place):
                _refuse_unknown_events(fact)
                self._add(fact)

    def _add(self, fact: Fact) -> None:
        tree = self._tree
        statement = tree.with_symbols(fact.statement)
        conditions = [tree.function(tree.solver.event_probability(event)) for event in _conditions(statement)]
        self.nonzero += conditions
        if not all(conditions):
            return
        self.zero += [left - right for left, right in equation_sides(tree, fact)]
        for part in conjuncts(cast(Event, statement)):
            if isinstance(part, Compare) and part.op != "=" and _is_rational_function(part):
                difference = tree.number(part.left) - tree.number(part.right)
                self.nonzero.append(tree.field(difference.denom))
                if part.op in ("<", ">", "!="):
                    self.nonzero.append(difference)
                for positive in (*conditions, *tree.weight_sums):  # clear the denominators of known sign
                    if not positive.numer.is_ground and not difference.denom % positive.numer:
                        difference *= positive
                if part.op != "!=":
                    self.not_negative.append(difference if part.op in (">", ">=") else -difference)


def equation_sides(tree: SymbolicTree, fact: Fact) -> Iterator[tuple[RationalFunction, RationalFunction]]:
    """The two sides of each of the fact's equations."""
    for part in conjuncts(cast(Event, tree.with_symbols(fact.statement))):
        if isinstance(part, Independent):
            for joint, product in tree.solver.independence_pairs(part):
                yield tree.function(joint), tree.function(product)
        elif isinstance(part, Compare) and part.op == "=":
            yield tree.number(part.left), tree.number(part.right)


def _conditions(statement: Expression) -> Iterator[Event]:
    """The events whose probabilities the statement divides by, which therefore must be possible."""
    for node in nodes(statement):
        if isinstance(node, BayesFactor):
            rival = node.alternative.event
            yield from (node.hypothesis.event, all_of([rival, node.evidence.event]))
        elif isinstance(node, Probability) and node.op == "odds":
            yield all_of([Not(node.of.event), *([node.given.event] if node.given else [])])
        elif isinstance(node, Probability | Summary | Independent) and node.given:
            yield node.given.event


def _is_rational_function(comparison: Compare) -> bool:
    parts = nodes(comparison, into_measures=False)
    return all(
        part.op in ("+", "*", "/", "E", "Var") for part in parts if isinstance(part, Arithmetic | Summary)
    )


def _refuse_unknown_events(fact: Fact) -> None:
    """Which paths count must not depend on what is being solved for."""
    for node in nodes(fact.statement):
        is_ordering = isinstance(node, Arithmetic) and node.op in ("abs", "min", "max", "mod")
        if (is_ordering or isinstance(node, Clause)) and contains(node, Variable):
            raise ProbtreeError("in a fact, an event, abs, min, max or mod cannot hold an unknown")
