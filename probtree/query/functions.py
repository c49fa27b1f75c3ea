"""The functions of the query language. Each reads what stands between its brackets."""

from __future__ import annotations

import re
from functools import partial
from typing import Literal, get_args

from probtree.errors import suggestion
from probtree.model.expressions import (
    LAST,
    WHOLE,
    Aggregate,
    BayesFactor,
    Clause,
    Distribution,
    Expression,
    Independent,
    Pattern,
    Probability,
    Quantity,
    Statistic,
    Step,
    Summary,
    varies,
)
from probtree.query import arithmetic
from probtree.query.ambiguous_events import decimal_comma
from probtree.query.cursor import GIVEN
from probtree.query.grammar import Function, Grammar
from probtree.query.names import Lexicon
from probtree.query.terms import Term


def find(word: str) -> Function | None:
    return next((function for _, function in FUNCTIONS.find(word)), None)


def _clause(grammar: Grammar, term: Term) -> Clause:
    return Clause(grammar.event(term), term.text)


def _given(grammar: Grammar) -> Clause | None:
    return _clause(grammar, grammar.expression()) if grammar.take(*GIVEN) else None


def probability(grammar: Grammar) -> Expression:
    terms = grammar.separated(grammar.disjunction, ",")
    quantities = [term.node for term in terms if isinstance(term.node, Quantity) and varies(term.node)]
    if len(quantities) == len(terms):
        return Distribution(tuple(quantities), grammar.since(terms[0].start), _given(grammar))
    return Probability("P", _clause(grammar, grammar.conjunction(terms)), _given(grammar))


def _odds(grammar: Grammar) -> Expression:
    return Probability("odds", _clause(grammar, grammar.expression()), _given(grammar))


def _bayes_factor(grammar: Grammar) -> Expression:
    hypothesis = _clause(grammar, grammar.expression())
    rival = _clause(grammar, grammar.expression()) if grammar.take("vs.", "vs", "versus") else None
    evidence = _given(grammar)
    if evidence is None:
        raise grammar.unexpected("'|' and the evidence", f"write BF({hypothesis.text} | EVIDENCE)")
    return BayesFactor(hypothesis, rival, evidence)


def _independent(grammar: Grammar) -> Expression:
    events = tuple(_clause(grammar, term) for term in grammar.separated(grammar.disjunction, ","))
    if not 2 <= len(events) <= 8:
        raise grammar.error("independent takes two events, or up to eight", "write independent(A, B)")
    return Independent(events, _given(grammar))


def _summary(op: Statistic, grammar: Grammar) -> Expression:
    term, level = grammar.disjunction(), None
    quantity = grammar.quantity(term)
    if op in ("quantile", "interval", "hdi"):
        if not grammar.take(",", ";"):
            raise grammar.unexpected("a comma and a level", f"write {op}({term.text}, 90%)")
        start = grammar.at
        level = grammar.constant(grammar.sum())
        if not (0 <= level.value <= 1 if op == "quantile" else 0 < level.value < 1):
            raise grammar.error("a level lies between 0 and 1", "write it as 0.9 or 90%", start)
    return Summary(op, quantity, term.text, _given(grammar), level)


def _each_step(grammar: Grammar) -> Term:
    outer, grammar.meaning.each_step = grammar.meaning.each_step, True
    term = grammar.disjunction()
    if not isinstance(term.node, Step):
        term = term._replace(node=grammar.event(term))
    grammar.meaning.each_step = outer
    return term


def _picked(grammar: Grammar, term: Term) -> tuple[int, frozenset[str]]:
    event = grammar.event(term)
    with grammar.blaming(term.start):
        stage, outcomes = grammar.meaning.outcomes_where(event)
    if term.op == "and" and not outcomes and not any(part.op for part in term.parts):
        first, second = (part.text for part in term.parts[:2])
        hint = f"write {first} or {second}; for both on one path, write any({first}) and any({second})"
        raise grammar.error(f"no step is both {first} and {second}", hint, term.start)
    return stage, outcomes


def _stage(grammar: Grammar, term: Term) -> tuple[int, frozenset[str]]:
    """The whole stage that the term names, with its outcomes."""
    step, stages = term.node, grammar.names.stages
    if (
        not isinstance(step, Step)
        or step.stage == LAST
        or (step.position != WHOLE and stages[step.stage].repeats)
    ):
        hint = suggestion(term.text, [stage.name for stage in stages])
        raise grammar.error(f"'{term.text}' is not a whole stage", hint, term.start)
    return step.stage, frozenset(stages[step.stage].outcomes)


def _count(grammar: Grammar) -> Expression:
    term = _each_step(grammar)
    return Aggregate("count", *(_stage if isinstance(term.node, Step) else _picked)(grammar, term))


def _pattern(op: Literal["any", "all"], grammar: Grammar) -> Expression:
    return Pattern(op, *_picked(grammar, _each_step(grammar)))


def _same(grammar: Grammar) -> Expression:
    return Pattern("same", *_stage(grammar, grammar.sum()))


def _aggregate(op: Literal["sum", "min", "max"], grammar: Grammar) -> Expression:
    terms = grammar.separated(grammar.sum, ",", ";")
    for term in terms:
        if (comma := re.fullmatch(r"(\d+),(\d+)", term.text)) and ";" not in grammar.since(terms[0].start):
            raise decimal_comma(comma[1], comma[2]).at(grammar.place.shifted(term.start))
    if len(terms) > 1:
        return grammar.operation("+" if op == "sum" else op, *terms).node
    stage, outcomes = _stage(grammar, terms[0])
    with grammar.blaming(terms[0].start):
        grammar.meaning.require_numbers(Step(stage))
    return Aggregate(op, stage, outcomes)


_FUNCTIONS: dict[str, Function] = {
    "P": probability,
    "Pr": probability,
    "odds": _odds,
    "BF": _bayes_factor,
    "independent": _independent,
    **{op: partial(_summary, op) for op in get_args(Statistic)},
    "mean": partial(_summary, "E"),
    "V": partial(_summary, "Var"),
    "σ": partial(_summary, "SD"),
    "count": _count,
    "any": partial(_pattern, "any"),
    "all": partial(_pattern, "all"),
    "same": _same,
    "sum": partial(_aggregate, "sum"),
    "min": partial(_aggregate, "min"),
    "max": partial(_aggregate, "max"),
}
FUNCTIONS = Lexicon({**arithmetic.FUNCTIONS, **_FUNCTIONS}.items())
