"""What stands inside count(…), any(…) and their like: one step of a stage, or one round, at a time."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Literal

from probtree.errors import ProbtreeError, listing, suggestion
from probtree.model.arithmetic import ONE
from probtree.model.expressions import (
    LAST,
    WHOLE,
    Aggregate,
    Arithmetic,
    Event,
    Logic,
    Pattern,
    Quantity,
    RoundAggregate,
    RoundPattern,
    Step,
    When,
    all_of,
    free_steps,
)
from probtree.query.grammar.quantities import QuantityGrammar
from probtree.query.terms import SLICE, Term


def each_step(grammar: QuantityGrammar, rule: Callable[[], Term]) -> Term:
    """An event in which a repeated stage stands for each of its steps, or a stage alone."""
    with grammar.meaning.for_each_step(True):
        term = rule()
        return term if isinstance(term.node, Step) else term._replace(node=grammar.event(term))


def whole_stage(grammar: QuantityGrammar, term: Term) -> tuple[int, frozenset[str]]:
    """The stage that the term names, with its outcomes."""
    step, stages = term.node, grammar.names.stages
    if (
        not isinstance(step, Step)
        or step.stage == LAST
        or (step.position != WHOLE and stages[step.stage].repeats)
    ):
        hint = suggestion(term.text, [stage.name for stage in stages])
        raise grammar.error(f"'{term.text}' is not a whole stage", hint, term.start)
    return step.stage, frozenset(stages[step.stage].outcomes)


def counted(grammar: QuantityGrammar, term: Term) -> Quantity:
    if term.op == SLICE:
        return Arithmetic("+", tuple(When(grammar.event(part), ONE) for part in term.parts))
    if isinstance(term.node, Step):
        return Aggregate("count", *whole_stage(grammar, term))
    if picked := _picked(grammar, term):
        return Aggregate("count", *picked)
    return RoundAggregate("count", round_of(grammar, term), grammar.event(term))


def quantified(op: Literal["any", "all"], grammar: QuantityGrammar, term: Term) -> Event:
    if term.op == SLICE:
        events = tuple(map(grammar.event, term.parts))
        return Logic("or", events) if op == "any" else all_of(events)
    if picked := _picked(grammar, term):
        return Pattern(op, *picked)
    return RoundPattern(op, round_of(grammar, term), grammar.event(term))


def round_of(grammar: QuantityGrammar, term: Term) -> int:
    """The first stage of the one round, or repeated stage, whose steps the term speaks of."""
    scenario = grammar.names.scenario
    rounds = sorted({scenario.round_of(step.stage)[0] for step in free_steps(term.node)})
    if len(rounds) > 1:
        first, second = (scenario.stages[index].name for index in rounds[:2])
        raise grammar.error(
            f"{listing([first, second], 'and')} repeat apart from each other, so their steps do not pair up",
            f"put both under the 'stages' of one round, or use one value, such as {second}[1]",
            term.start,
        )
    if not rounds:
        hint = "write it like count(red), any(Die = 6) or all(Die > 2)"
        raise grammar.error("this must pick outcomes of one stage", hint, term.start)
    return rounds[0]


def _picked(grammar: QuantityGrammar, term: Term) -> tuple[int, frozenset[str]] | None:
    """The stage and its outcomes, where the event says no more than that."""
    event, picked = grammar.event(term), None
    with suppress(ProbtreeError):
        picked = grammar.meaning.outcomes_where(event)
    if picked and term.op == "and" and not picked[1] and not any(part.op for part in term.parts):
        first, second = (part.text for part in term.parts[:2])
        hint = f"write {first} or {second}; for both on one path, write any({first}) and any({second})"
        raise grammar.error(f"no step is both {first} and {second}", hint, term.start)
    return picked
