"""What parsed pieces mean in a scenario: as an event, as a number, or compared with each other."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from math import inf

from probtree.errors import ProbtreeError, listing
from probtree.letters import has_letters
from probtree.model.arithmetic import MIRRORED, RELATIONS
from probtree.model.expressions import (
    LAST,
    WHOLE,
    Aggregate,
    Arithmetic,
    Clause,
    Compare,
    ComparedOutcomes,
    Event,
    Expression,
    Independent,
    InOrder,
    Is,
    Logic,
    Not,
    Pattern,
    Quantity,
    Relation,
    RoundAggregate,
    Step,
    Summary,
    When,
    nodes,
    varies,
)
from probtree.numbers import Number
from probtree.query.literals import ambiguous_mark
from probtree.query.names import Names, ambiguity, folded, tidied
from probtree.query.terms import SLICE, Term
from probtree.query.thousands import doubtful_digits


class Meaning:
    def __init__(self, names: Names) -> None:
        self.names = names
        # Inside count(…), any(…) and all(…), a repeated stage stands for each of its steps.
        self.each_step = False
        # Outcomes such as "not isolated", which a reader may take for a complement.
        self.negative_outcomes: list[Is] = []
        self.bare_sequences: list[InOrder] = []

    @contextmanager
    def for_each_step(self, each_step: bool) -> Iterator[None]:
        outer, self.each_step = self.each_step, each_step
        try:
            yield
        finally:
            self.each_step = outer

    def bare_outcome(self, text: str) -> Is:
        names = self.names
        found = names.find_outcomes(text)
        if not found:
            raise names.unknown_name(text)
        repeats = any(names.stages[index].repeats for _, index in found)
        if len(found) > 1 or (repeats and not self.each_step and found[0][1] not in names.this_round):
            options = [option for name, index in found for option in self._spellings(name, index)]
            if len(found) > 1:
                together = f"; for these stages together, write 'at least one {text}' or 'number of {text}'"
                raise ambiguity(text, options, together if self.each_step else "")
            raise self._repeats(found[0][1], options)
        name, index = found[0]
        step = self.single_step(Step(index, WHOLE if repeats else 1))
        event = Is(step, names.outcomes_named(name, step))
        if tidied(name).startswith("¬") and not self.each_step:
            self.negative_outcomes.append(event)
        return event

    def event(self, term: Term) -> Event:
        node = term.node
        if isinstance(node, Event):
            return node
        if self.names.find_outcomes(term.bare_text):
            return self.bare_outcome(term.bare_text)
        if isinstance(node, Step):
            example = f"{term.text} = {next(iter(self.names.outcomes_of(node)), '…')}"
            raise ProbtreeError(f"'{term.text}' is a stage, not an event", hint=f"name an outcome: {example}")
        if isinstance(node, Aggregate) and node.op == "distinct":
            stage = self.names.stages[node.stage].name
            raise ProbtreeError(
                f"'{term.text}' is a number, not an event",
                hint=f"for 'no two are the same', write different({stage}); for a repeat, not different({stage})",
            )
        if isinstance(node, Independent):
            raise ProbtreeError(
                "independent(…) must be a whole query or fact; it cannot be negated or combined"
            )
        if isinstance(node, Number) and self.names.stages:
            raise self.names.unknown_name(term.bare_text)
        raise ProbtreeError(f"'{term.text}' is not an event", hint=f"compare it, as in {term.text} >= 1")

    def takes_a_step(self, stage: int) -> Event:
        return Pattern("any", stage, frozenset(self.names.stages[stage].outcomes))

    def is_whole(self, node: Expression) -> bool:
        """Whether the quantity is sure to be a whole number on every path."""
        if isinstance(node, Number):
            return node.value.denominator == 1
        if isinstance(node, When):
            return self.is_whole(node.amount)
        if isinstance(node, Arithmetic):
            exponent = node.parts[-1]
            may_divide = node.op in ("/", "exp", "log") or (
                node.op == "^" and not (isinstance(exponent, Number) and exponent.value >= 0)
            )
            return not may_divide and all(map(self.is_whole, node.parts))
        if isinstance(node, Aggregate | RoundAggregate) and node.op in ("count", "distinct"):
            return True
        if isinstance(node, RoundAggregate):
            return self.is_whole(node.of)
        return isinstance(node, Step | Aggregate) and all(
            value.denominator == 1 for value in self.names.values_of(Step(node.stage)).values()
        )

    def refuse_thousands_point(self, subject: Expression, value: Expression) -> None:
        """`1.200` could stand for 1200 beside a quantity that reaches thousands."""
        digits = doubtful_digits(value)
        if digits and any(self._largest(part) >= 1000 for part in nodes(subject, into_measures=False)):
            raise ambiguous_mark(digits)

    def _largest(self, node: Expression | Clause) -> Fraction | float:
        if isinstance(node, Number):
            return abs(node.value)
        if not isinstance(node, Step | Aggregate):
            return 0
        largest = max(map(abs, self.names.values_of(Step(node.stage)).values()), default=Fraction(0))
        if isinstance(node, Step) or node.op in ("min", "max"):
            return largest
        return (self.names.stages[node.stage].most_steps or inf) * (
            1 if node.op in ("count", "distinct") else largest
        )

    def single_stages_with(self, outcome: str) -> set[int]:
        """The stages that have the outcome and do not repeat."""
        return {
            index for _, index in self.names.find_outcomes(outcome) if not self.names.stages[index].repeats
        }

    def quantity(self, term: Term) -> Quantity:
        node = term.node
        if term.op == SLICE and isinstance(node, Step):
            raise ProbtreeError(
                f"'{term.text}' is several steps, not one number",
                hint=f"write sum({term.text}), or compare each of them, as in {term.text} = …",
            )
        if not isinstance(node, Quantity):
            hint = f"for its probability, write P({term.text})" if isinstance(node, Event) else None
            raise ProbtreeError(f"'{term.text}' is not a number", hint=hint)
        if isinstance(node, Step):
            node = self.single_step(node)
            self.require_numbers(node)
        return node

    def require_numbers(self, step: Step) -> None:
        values = self.names.values_of(step)
        words = [outcome for outcome in self.names.outcomes_of(step) if outcome not in values]
        if words and not (step.stage == LAST and values):
            hint = "count outcomes with count(…), or give them amounts under 'payoff'"
            if any(map(str.isdigit, words[0])):
                hint = f'name it as a plain number such as 1000, or ask for it by name: "{words[0]}"'
            raise ProbtreeError(f"the outcome '{words[0]}' does not read as a number", hint=hint)

    def single_step(self, step: Step) -> Step:
        if step.position == WHOLE and not self.each_step:
            if step.stage in self.names.this_round:
                return Step(step.stage, -1)
            stage = self.names.stages[step.stage]
            options = self._spellings(next(iter(stage.outcomes), "…"), step.stage)
            raise self._repeats(step.stage, [*options, f"sum({stage.name})"] if stage.values else options)
        return step

    def among(self, step: Step, outcomes: frozenset[str], negated: bool = False) -> Is:
        """A step that is never taken has no outcome, so `!=` is not the complement of `=`."""
        step = self.single_step(step)
        return Is(step, frozenset(self.names.outcomes_of(step)) - outcomes if negated else outcomes)

    def comparison(self, op: Relation, left: Term, right: Term) -> Event:
        first, second = left.node, right.node
        if isinstance(first, Number) and isinstance(second, Step | Summary):
            return self.comparison(MIRRORED[op], right, left)
        if isinstance(first, Step) and isinstance(second, Step) and op in ("=", "!="):
            first, second = self.single_step(first), self.single_step(second)
            self._require_comparable(first, second, left, right)
            return Compare(op, first, second)
        one, other = self.quantity(left), self.quantity(right)
        if isinstance(one, Step) and isinstance(other, Number) and not has_letters(other.value):
            values = self.names.values_of(one).items()
            picked = ComparedOutcomes(name for name, value in values if RELATIONS[op](value, other.value))
            picked.op, picked.bound = op, other
            return Is(one, picked)
        if isinstance(one, Summary) and one.op == "SD" and isinstance(other, Number) and other.value >= 0:
            return Compare(op, replace(one, op="Var"), other.times(other))  # which needs no root
        return Compare(op, one, other)

    def outcomes_where(self, event: Event) -> tuple[int, frozenset[str]]:
        """The stage, and the outcomes, that an event inside count(…), any(…) or all(…) picks."""
        if isinstance(event, Is) and event.step.stage != LAST:
            stage = event.step.stage
            if event.step.position == WHOLE or not self.names.stages[stage].repeats:
                return stage, event.outcomes
        elif isinstance(event, Not):
            stage, outcomes = self.outcomes_where(event.event)
            return stage, frozenset(self.names.stages[stage].outcomes) - outcomes
        elif isinstance(event, Logic) and event.parts:
            stages, sets = zip(*map(self.outcomes_where, event.parts), strict=True)
            if len(set(stages)) == 1:
                return stages[0], (frozenset.intersection if event.op == "and" else frozenset.union)(*sets)
        raise ProbtreeError(
            "this must pick outcomes of one stage",
            hint="write it like count(red), any(Die = 6) or all(Die > 2)",
        )

    def require_fixed(self, term: Term) -> None:
        """A query's value must not depend on the path."""
        if varies(term.node):
            wrapped = f"P({term.text})" + ("" if isinstance(term.node, Event) else f" or E({term.text})")
            raise ProbtreeError(f"'{term.text}' has no single value", hint=f"ask for {wrapped}")

    def _require_comparable(self, first: Step, second: Step, left: Term, right: Term) -> None:
        names = self.names
        if names.values_of(first) and names.values_of(second):
            return
        one, other = ({folded(name) for name in names.outcomes_of(s)} for s in (first, second))
        if not one & other:
            raise ProbtreeError(f"{left.text} and {right.text} have no outcome in common")

    def _spellings(self, outcome: str, index: int) -> list[str]:
        stage = self.names.stages[index]
        if not stage.repeats or self.each_step:
            return [f"{stage.name} = {outcome}"]
        first = stage.step_names[0] if stage.step_names else f"{stage.name}[1]"
        latest = f"{stage.name}[-1]" if stage.round else "last"
        return [f"{latest} = {outcome}", f"{first} = {outcome}", f"any({outcome})", f"count({outcome}) = 1"]

    def _repeats(self, index: int, options: list[str]) -> ProbtreeError:
        return ProbtreeError(
            f"{self.names.stages[index].name} has several steps, so say which you mean",
            hint=f"write {listing(options, 'or')}",
        )
