"""The functions of the query language. Each reads what stands between its brackets."""

from __future__ import annotations

import re
from fractions import Fraction
from functools import partial
from itertools import combinations, pairwise
from typing import Literal, cast, get_args

from probtree.errors import suggestion
from probtree.model.expressions import (
    Aggregate,
    Arithmetic,
    BayesFactor,
    Clause,
    Compare,
    Distribution,
    Event,
    Expression,
    Independent,
    Least,
    Logic,
    Not,
    Pattern,
    Probability,
    Quantity,
    RoundAggregate,
    Statistic,
    Step,
    Summary,
    When,
    Worth,
    all_of,
    free_steps,
    varies,
)
from probtree.model.scenario import MAX_REPEATS
from probtree.numbers import Number
from probtree.query import arithmetic
from probtree.query.cursor import GIVEN
from probtree.query.grammar import decisions, steps
from probtree.query.grammar.ambiguous_events import decimal_comma
from probtree.query.grammar.events import Function, Grammar
from probtree.query.names import Lexicon
from probtree.query.terms import SLICE, Term

_MOST_LISTED = 8


def find(word: str) -> Function | None:
    return next((function for _, function in FUNCTIONS.find(word)), None)


def _clause(grammar: Grammar, term: Term) -> Clause:
    return Clause(grammar.event(term), term.text)


def _given(grammar: Grammar) -> Clause | None:
    return _clause(grammar, grammar.expression()) if grammar.take(*GIVEN) else None


def probability(grammar: Grammar) -> Expression:
    terms = _with_each_step(grammar.commas())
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
    terms = _with_each_step(grammar.separated(grammar.disjunction, ","))
    if not 2 <= len(terms) <= _MOST_LISTED:
        message = "independent takes two events, steps or quantities, or up to eight"
        raise grammar.error(message, "write independent(A, B)")
    variables = [term for term in terms if isinstance(term.node, Quantity) and varies(term.node)]
    events = tuple(_clause(grammar, term) for term in terms if term not in variables)
    return Independent(events, _given(grammar), tuple(cast(Quantity, term.node) for term in variables))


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


def _certainty_equivalent(grammar: Grammar) -> Expression:
    term = grammar.disjunction()
    return Worth("CE", grammar.quantity(term), term.text, _given(grammar))


def _pair(grammar: Grammar) -> tuple[list[Term], Summary]:
    start, terms = grammar.at, grammar.listed(grammar.disjunction, ")")
    if len(terms) != 2:
        raise grammar.error("this takes two quantities", "write it like Cov(X, Y)", start)
    product = Arithmetic("*", tuple(map(grammar.quantity, terms)))
    return terms, Summary("Cov", product, grammar.since(start), _given(grammar))


def _covariance(grammar: Grammar) -> Expression:
    return _pair(grammar)[1]


def _correlation(grammar: Grammar) -> Expression:
    terms, covariance = _pair(grammar)
    variances = tuple(Summary("Var", grammar.quantity(t), t.text, covariance.given) for t in terms)
    return Arithmetic(
        "/", (covariance, Arithmetic("^", (Arithmetic("*", variances), Number(Fraction(1, 2)))))
    )


def _least(grammar: Grammar) -> Expression:
    scenario, start = grammar.names.scenario, grammar.at
    found, end = grammar.next_operand() or ([], start)
    name = found[0][0] if found else ""
    settable = [each for each in scenario.constants if each not in scenario.unknowns]
    if name not in settable:
        hint = suggestion(grammar.phrase(), settable) or "write let: {n: 1}, and use n in the tree"
        raise grammar.error(f"'{grammar.phrase()}' is not a name under 'let'", hint)
    grammar.move_to(end)
    if not grammar.take(",", ";", ":"):
        raise grammar.unexpected("a comma and a condition", f"write least({name}, P(…) >= 95%)")
    term = grammar.disjunction()
    if not isinstance(term.node, Compare | Logic | Not) or varies(term.node):
        subject = f"P({term.text})" if isinstance(term.node, Event) else term.text
        hint = f"write least({name}, {subject} >= 95%)"
        raise grammar.error(f"'{term.text}' is not true or false of the whole tree", hint, term.start)
    return Least(name, Clause(term.node, term.text))


def _count(grammar: Grammar) -> Expression:
    return steps.counted(grammar, steps.each_step(grammar, grammar.disjunction))


def _pattern(op: Literal["any", "all"], grammar: Grammar) -> Expression:
    return steps.quantified(op, grammar, steps.each_step(grammar, grammar.disjunction))


def _likeness(op: Literal["same", "different"], grammar: Grammar) -> Expression:
    """Of a stage's steps, or of those that are listed."""
    terms = _with_each_step(grammar.separated(grammar.sum, ","))
    if len(terms) == 1:
        return Pattern(op, *steps.whole_stage(grammar, terms[0]))
    pairs = pairwise(terms) if op == "same" else combinations(terms, 2)
    if op == "different" and len(terms) > _MOST_LISTED:
        raise grammar.error(
            f"different takes a whole stage, or up to {_MOST_LISTED} steps", at=terms[0].start
        )
    with grammar.blaming(terms[0].start):
        return all_of(grammar.meaning.comparison("=" if op == "same" else "!=", *pair) for pair in pairs)


def _distinct(grammar: Grammar) -> Expression:
    return Aggregate("distinct", *steps.whole_stage(grammar, grammar.sum()))


def _with_each_step(terms: list[Term]) -> list[Term]:
    """With `Die[1], Die[2]` for `Die[1..2]`."""
    return [
        part
        for term in terms
        for part in (term.parts if term.op == SLICE and isinstance(term.node, Step) else [term])
    ]


def _stage_of_numbers(grammar: Grammar, term: Term) -> tuple[int, frozenset[str]]:
    stage, outcomes = steps.whole_stage(grammar, term)
    with grammar.blaming(term.start):
        grammar.meaning.require_numbers(Step(stage))
    return stage, outcomes


def _aggregate(op: Literal["sum", "min", "max"], grammar: Grammar) -> Expression:
    resume = grammar.end_of_last
    with grammar.meaning.for_each_step(True):
        terms = grammar.separated(grammar.sum, ",", ";")
    if len(terms) == 1 and terms[0].op != SLICE:
        if isinstance(of := terms[0].node, Arithmetic | When) and free_steps(of):
            return RoundAggregate(op, steps.round_of(grammar, terms[0]), of)
        if not re.fullmatch(r"\d+,\d+", terms[0].text):
            return Aggregate(op, *_stage_of_numbers(grammar, terms[0]))
    if any(free_steps(term.node) for term in terms) and not grammar.meaning.each_step:
        grammar.move_to(resume)  # a list is of single steps, so it reads as the text around it does
        terms = grammar.separated(grammar.sum, ",", ";")
    for term in terms:
        if (comma := re.fullmatch(r"(\d+),(\d+)", term.text)) and ";" not in grammar.since(terms[0].start):
            raise decimal_comma(comma[1], comma[2]).at(grammar.place.shifted(term.start))
    return grammar.operation("+" if op == "sum" else op, *_with_each_step(terms)).node


def _best(op: Literal["highest", "lowest"], grammar: Grammar) -> Expression:
    term = grammar.sum()
    if isinstance(term.node, Number):
        raise grammar.error("the stage comes first", f"write {op}(STAGE, {term.text})", term.start)
    stage, outcomes = _stage_of_numbers(grammar, term)
    count = grammar.sum() if grammar.take(",", ";") else None
    kept, most = grammar.constant(count).value if count else 1, grammar.names.stages[stage].most_steps
    if count and (kept.denominator != 1 or not 1 <= kept <= (most or MAX_REPEATS)):
        message = f"{op} adds up 1 to {most or MAX_REPEATS:,} steps of {term.text}, not {count.text}"
        raise grammar.error(message, at=count.start)
    return Aggregate(op, stage, outcomes, int(kept))


def _of_whole_tree(function: Function, grammar: Grammar) -> Expression:
    """Also inside count(…), a measure speaks of whole paths."""
    with grammar.meaning.for_each_step(False):
        return function(grammar)


_MEASURES: dict[str, Function] = {
    "P": probability,
    "Pr": probability,
    "odds": _odds,
    "BF": _bayes_factor,
    "independent": _independent,
    **{op: partial(_summary, op) for op in get_args(Statistic)},
    "mean": partial(_summary, "E"),
    "V": partial(_summary, "Var"),
    "σ": partial(_summary, "SD"),
    "Cov": _covariance,
    "Corr": _correlation,
    "least": _least,
    "CE": _certainty_equivalent,
    "EVPI": partial(decisions.information, "EVPI"),
    "EVSI": partial(decisions.information, "EVSI"),
    "do": decisions.do,
}
_FUNCTIONS: dict[str, Function] = {
    **{name: partial(_of_whole_tree, function) for name, function in _MEASURES.items()},
    "count": _count,
    "any": partial(_pattern, "any"),
    "all": partial(_pattern, "all"),
    "same": partial(_likeness, "same"),
    "different": partial(_likeness, "different"),
    "distinct": _distinct,
    "sum": partial(_aggregate, "sum"),
    "min": partial(_aggregate, "min"),
    "max": partial(_aggregate, "max"),
    "highest": partial(_best, "highest"),
    "lowest": partial(_best, "lowest"),
}
FUNCTIONS = Lexicon({**arithmetic.FUNCTIONS, **_FUNCTIONS}.items())
