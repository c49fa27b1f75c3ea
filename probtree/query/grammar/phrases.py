"""Events as exercises word them: `both red`, `at least one 6`, `X is even`."""

from __future__ import annotations

import re
from collections.abc import Callable
from fractions import Fraction

from probtree.model.arithmetic import ONE
from probtree.model.expressions import (
    WHOLE,
    Aggregate,
    Arithmetic,
    Compare,
    Event,
    Is,
    Logic,
    Not,
    Pattern,
    Quantity,
    Relation,
    RoundPattern,
    Step,
    When,
    all_of,
    free_steps,
)
from probtree.numbers import Number
from probtree.query import number_words
from probtree.query.cursor import AND, OR
from probtree.query.grammar import spoken, steps
from probtree.query.grammar.quantities import QuantityGrammar
from probtree.query.grammar.sequences import next_outcome
from probtree.query.terms import PHRASE, Term

BOUNDS: dict[str, Relation] = {
    "exactly": "=", "at least": ">=", "at most": "<=", "no more than": "<=", "no fewer than": ">=",
    "more than": ">", "greater than": ">", "fewer than": "<", "less than": "<",
}  # fmt: skip
_COUNTING = (*BOUNDS, "both", "all", "no", "neither", "none")
_PLURAL_NUMBERS = {f"{word}{'es' if word == 'six' else 's'}": word for word in number_words.SMALL}
_DIGITS = re.compile(r"\d{1,9}(?=\s)")

_Shared = list[tuple[int, frozenset[str]]]  # stages, each with some of its outcomes


def count_phrase(grammar: QuantityGrammar, condition: Callable[[], Term]) -> Term | None:
    """`both`, `all`, `no` or a bound with its number, and then one condition on each step."""
    start, word = grammar.at, grammar.peek(*_COUNTING)
    if not grammar.names.visible:
        return None
    if word is None:
        _refuse_bare_count(grammar)
        return None
    end, named = start + len(word), grammar.next_operand()
    is_call = word == "all" and grammar.peek("(", "[", "{", at=end)
    if is_call or (named and named[1] >= end) or grammar.ends_event(end):
        return None
    grammar.move_to(end)
    if word in ("both", "all"):
        event = _every(grammar, word, start, condition)
    elif word == "neither" and (events := _alternatives(grammar, condition)):
        event = Not(Logic("or", events))
    else:
        event = _bounded(grammar, word, start, condition)
    _refuse_dangling_outcome(grammar, start)
    return grammar.term(event, start, PHRASE)


def _bounded(grammar: QuantityGrammar, word: str, start: int, condition: Callable[[], Term]) -> Event:
    bound = _bound(grammar, word) if word in BOUNDS else Number(Fraction(0))
    relation = BOUNDS.get(word, "=")
    _skip_verb(grammar)
    if not (shared := _in_several_stages(grammar)):
        term = _condition(grammar, condition)
        _refuse_list_of_events(grammar, word, term, start, condition)
        return Compare(relation, steps.counted(grammar, term), bound)
    counts: tuple[Quantity, ...] = tuple(Aggregate("count", *each) for each in shared)
    if in_round := _in_one_round(grammar, shared):
        if grammar.meaning.each_step:
            counts = tuple(When(event, ONE) for event in in_round)
        elif relation != ">=" or not isinstance(bound, Number) or bound.value != 1:
            tests = [f"{grammar.names.stages[stage].name} = {min(outcomes)}" for stage, outcomes in shared]
            raise grammar.error(
                f"'{grammar.since(start)}' is ambiguous: it may count in this round or in all so far",
                f"for this round, name each stage, as in {' or '.join(tests)}; "
                f"for all, compare {' + '.join(f'count({test})' for test in tests)}",
                start,
            )
    return Compare(relation, Arithmetic("+", counts), bound)


def _refuse_list_of_events(
    grammar: QuantityGrammar, word: str, first: Term, start: int, condition: Callable[[], Term]
) -> None:
    """`exactly one A or B` counts A alone, which happens once at most."""
    phrase, resume = grammar.since(start), grammar.end_of_last
    joints = OR if word == "no" else (*OR, *AND, ",")  # `no rain and late` is plain
    is_single = bool(free_steps(first.node)) == grammar.meaning.each_step  # of the path, or of one round
    if not is_single or not (joint := grammar.take(*joints)):
        return
    if next_outcome(grammar) or not grammar.peek(*_COUNTING):
        a, b = first.text, grammar.nested(condition).text
        raise grammar.error(
            f"'{grammar.since(start)}' is ambiguous: it may count {b} too",
            f"write neither {a} nor {b}, {a} or {b}, ({a} and not {b}) or ({b} and not {a}), "
            f"or else ({phrase}) {joint} {b}",
            start,
        )
    grammar.move_to(resume)


def _refuse_early_end(grammar: QuantityGrammar, shared: _Shared, start: int) -> None:
    """`all pass`, where a pass spares the resit, may speak of the steps that are taken."""
    names, earlier = grammar.names, dict(shared[:-1])
    endings: list[Event] = [
        Is(step, frozenset([outcome]))
        for step, fork, children in names.scenario.drawn
        for outcome, child in zip(fork.outcomes, children, strict=True)
        if child is None
    ] or [
        rule.condition
        for stage, _ in shared
        for rule in names.stages[stage].rules
        if isinstance(rule.fork, str)
    ]
    if any(isinstance(e, Is) and e.outcomes & earlier.get(e.step.stage, frozenset()) for e in endings):
        tests = " and ".join(f"{names.stages[stage].name} = {min(outcomes)}" for stage, outcomes in shared)
        raise grammar.error(
            f"'{grammar.since(start)}' is ambiguous: some paths leave out one of its stages",
            f"write {tests} for every stage; for the steps taken, write no OUTCOME with each other outcome",
            start,
        )


def _in_one_round(grammar: QuantityGrammar, shared: _Shared) -> list[Event]:
    """The event for each stage, where all are in the round that is spoken of."""
    names, stages = grammar.names, {stage for stage, _ in shared}
    if grammar.meaning.each_step and stages <= set(names.stages[min(stages)].round):
        return [Is(Step(stage, WHOLE), outcomes) for stage, outcomes in shared]
    if not grammar.meaning.each_step and stages <= set(names.this_round):
        return [Is(Step(stage, -1), outcomes) for stage, outcomes in shared]
    return []


def _skip_verb(grammar: QuantityGrammar) -> None:
    """Of `both are red`."""
    if not (next_outcome(grammar) or grammar.next_operand()):
        grammar.take("are", "is")


def _refuse_bare_count(grammar: QuantityGrammar) -> None:
    """`2 red` may be exactly two, or two at least."""
    start, resume = grammar.at, grammar.end_of_last
    digits = _DIGITS.match(grammar.text, start)
    number = digits[0] if digits else grammar.peek(*number_words.VALUES)
    if not number or next_outcome(grammar) or grammar.next_operand():
        return
    grammar.move_to(start + len(number))
    found = None if grammar.next_operand() else _inflected(grammar) or next_outcome(grammar)
    grammar.move_to(resume)
    if found and grammar.text[start + len(number) : found[1]].lstrip()[:1].isalpha():
        typed = grammar.text[start : found[1]]
        raise grammar.error(f"'{typed}' is ambiguous", f"write exactly {typed} or at least {typed}")


def _refuse_dangling_outcome(grammar: QuantityGrammar, start: int) -> None:
    """In `at least one red or blue`, the second outcome is no event by itself."""
    phrase, resume, names = grammar.since(start), grammar.end_of_last, grammar.names
    found, end = (grammar.take("or") and next_outcome(grammar)) or ([], 0)
    other = grammar.text[grammar.at : end]
    grammar.move_to(resume)
    if len(found) != 1 or grammar.meaning.each_step or found[0][1] in names.this_round:
        return
    head, _, last = phrase.rpartition(" ")
    owners = {stage for _, stage in names.find_outcomes(last)}
    stage = names.stages[found[0][1]]
    if stage.repeats and owners:
        hint = f"write {head} ({last} or {other}), or {phrase} or {head} {other}"
    elif len(owners) > 1 and found[0][1] in owners:
        hint = f"name each stage, as in {stage.name} in {{{last}, {other}}}, or write ({phrase}) or {other}"
    else:
        return
    raise grammar.error(f"'{phrase} or {other}' is ambiguous", hint, start)


def _alternatives(grammar: QuantityGrammar, condition: Callable[[], Term]) -> tuple[Event, ...]:
    """The events that `nor` separates. None, with nothing read, where there is no `nor`."""

    def alternative() -> Event:
        if shared := _in_several_stages(grammar):
            return Logic("or", tuple(Pattern("any", *each) for each in shared))
        term = _condition(grammar, condition)
        is_counted = free_steps(term.node) and not is_each_step
        return steps.quantified("any", grammar, term) if is_counted else grammar.event(term)

    resume, is_each_step = grammar.end_of_last, grammar.meaning.each_step
    if len(events := grammar.separated(alternative, "nor")) > 1:
        return tuple(events)
    grammar.move_to(resume)
    return ()


def _condition(grammar: QuantityGrammar, condition: Callable[[], Term]) -> Term:
    if parity := _of_parity(grammar):
        stage, outcomes = parity[0]
        start = grammar.at
        grammar.take("even", "odd")
        return grammar.term(Is(Step(stage, WHOLE), outcomes), start)
    if described := spoken.described_steps(grammar):
        return described
    if sign := grammar.peek("<", ">", "≤", "≥"):
        stage_name = next((stage.name for stage in grammar.names.stages if stage.values), "STAGE")
        raise grammar.error(f"say what is compared before '{sign}'", f"write it like {stage_name} {sign} 4")
    start, found = grammar.at, _inflected(grammar)
    if found and len(found[0]) == 1:
        (name, stage), end = found[0][0], found[1]
        grammar.move_to(end)
        step = grammar.names.scenario.whole_stage(stage)
        return grammar.term(Is(step, grammar.names.outcomes_named(name, step)), start)
    term = steps.each_step(grammar, lambda: grammar.nested(condition))
    with grammar.meaning.for_each_step(True):
        return term._replace(node=grammar.event(term))


def _of_parity(grammar: QuantityGrammar) -> _Shared:
    """What `even` or `odd` picks, if it comes next: of the stages of numbers that repeat, or else of all."""
    word, names = grammar.peek("even", "odd"), grammar.names
    if not word or grammar.next_operand() or spoken.counted_name(grammar):
        return []
    stages = [(i, stage) for i, stage in enumerate(names.stages[: names.visible]) if stage.values]
    picked = [(i, stage) for i, stage in stages if stage.repeats] or stages
    return [
        (index, frozenset(name for name, value in stage.values.items() if value % 2 == (word == "odd")))
        for index, stage in picked
        if len(picked) > 1 or stage.repeats
    ]


def _bound(grammar: QuantityGrammar, phrase: str) -> Quantity:
    if digits := _DIGITS.match(grammar.text, grammar.at):
        grammar.move_to(digits.end())
        bound: Quantity = Number(Fraction(digits[0]))
    elif word := grammar.take(*number_words.VALUES):
        bound = Number(Fraction(number_words.VALUES[word]))
    elif grammar.peek("(") or grammar.next_operand():
        bound = grammar.quantity(grammar.operand())
    else:
        raise grammar.unexpected("a whole number and an outcome", f"write it like {phrase} 2 heads")
    if grammar.ends_event(grammar.at) and not spoken.counted_name(grammar):
        raise grammar.unexpected("the outcome to count", f"write it like {phrase} 2 heads")
    return bound


def _every(grammar: QuantityGrammar, word: str, start: int, condition: Callable[[], Term]) -> Event:
    _skip_verb(grammar)
    stages, event = grammar.names.stages, _likeness(grammar)
    if event is None and (shared := _in_several_stages(grammar)):
        event = all_of(Pattern("all", *e) if stages[e[0]].repeats else Is(Step(e[0]), e[1]) for e in shared)
        taken = [stages[stage].most_steps for stage, _ in shared]
        if word == "all":
            _refuse_early_end(grammar, shared, start)
        if in_round := _in_one_round(grammar, shared):
            event, taken = all_of(in_round), [1] * len(shared)
    else:
        term = None if event else _condition(grammar, condition)
        if term and word == "both" and not free_steps(term.node) and grammar.take(*AND):
            return all_of(map(grammar.event, (term, grammar.nested(condition))))  # so `not` denies the pair
        if term and word == "all":
            _refuse_list_of_events(grammar, word, term, start, condition)
        event = steps.quantified("all", grammar, term) if term else event
        assert event
        if not isinstance(event, Pattern | RoundPattern):
            return event
        stage = stages[event.stage]
        is_open = stage.until or stage.times is not None or event.stage in grammar.names.running
        taken = [None if is_open else stage.most_steps]
    if word == "both" and taken not in ([2], [1, 1]):
        rest = grammar.since(start)[len(word) :].strip()
        hint = f"write all {rest}" + (
            "" if isinstance(event, Pattern) and event.op != "all" else f" or exactly 2 {rest}"
        )
        raise grammar.error("'both' is for exactly two steps", hint, start)
    return event


def _likeness(grammar: QuantityGrammar) -> Event | None:
    """`the same` or `different`, of the one stage that repeats."""
    start, word = grammar.at, grammar.peek("the same", "same", "alike", "different")
    if word is None or grammar.names.find_outcomes(grammar.phrase()) or grammar.next_operand():
        return None
    if grammar.names.find_outcomes(word) and grammar.peek("for", at=start + len(word)):
        return None
    grammar.take(word)
    if not grammar.ends_event(grammar.at):
        stage = steps.whole_stage(grammar, grammar.operand())
    else:
        stages = grammar.names.stages[: grammar.names.visible]
        repeated = [index for index, stage in enumerate(stages) if stage.repeats]
        if len(stages) == 2 and not repeated:
            first, second = (Term(Step(index), stage.name, start) for index, stage in enumerate(stages))
            with grammar.blaming(start):
                return grammar.meaning.comparison("!=" if word == "different" else "=", first, second)
        if len(repeated) != 1:
            function, sign = ("different", "!=") if word == "different" else ("same", "=")
            hint = f"write {function}(STAGE) for a repeated stage, or First {sign} Second"
            raise grammar.error(f"say which steps are {word}", hint, start)
        stage = repeated[0], frozenset(stages[repeated[0]].outcomes)
    return Pattern("different" if word == "different" else "same", *stage)


def _inflected(grammar: QuantityGrammar) -> tuple[list[tuple[str, int]], int] | None:
    """As `next_outcome`, for `boys` where the outcome is `boy`, and `sixes` where it is 6."""
    found, end = spoken.counted_name(grammar, ends_event=True) or ([], 0)
    outcomes = [(name, stage) for name, stage in found if name is not None]
    if (
        not found
        and (word := grammar.peek(*number_words.SMALL, *_PLURAL_NUMBERS))
        and not grammar.next_operand()
    ):
        end = grammar.at + len(word)
        face = str(number_words.VALUES[_PLURAL_NUMBERS.get(word, word)])
        outcomes = grammar.names.find_outcomes(face) if grammar.ends_event(end) else []
    is_own = grammar.names.find_outcomes(grammar.text[grammar.at : end])
    return (outcomes, end) if outcomes and not is_own else None


def _in_several_stages(grammar: QuantityGrammar) -> _Shared:
    """`red` of First and of Second, which a phrase counts together."""
    if len(parity := _of_parity(grammar)) > 1:
        grammar.take("even", "odd")
        return parity
    found, end = _inflected(grammar) or next_outcome(grammar) or ([], 0)
    if len({stage for _, stage in found}) != len(found) or len(found) < 2:
        return []
    grammar.move_to(end)
    return [(stage, frozenset([name])) for name, stage in found]


def described(grammar: QuantityGrammar, subject: Term) -> Event | None:
    """`X is even`, `X is not odd` or `X is a multiple of 3`."""
    resume, verb = grammar.end_of_last, grammar.take("is not", "is")
    if not verb:
        return None
    is_own = next_outcome(grammar) or (grammar.next_operand() and not grammar.peek("a multiple of"))
    if not is_own and grammar.peek("even", "odd", "a multiple of", "divisible by"):
        return _divisible(grammar, subject, verb == "is not")
    if not is_own and grammar.peek("prime", "a prime"):
        raise grammar.error("primes must be listed", f"write {subject.text} in {{2, 3, 5, 7, 11}}")
    grammar.move_to(resume)
    return None


def _divisible(grammar: QuantityGrammar, subject: Term, negated: bool) -> Event:
    start = grammar.at
    if word := grammar.take("even", "odd"):
        divisor, remainder = Number(Fraction(2)), Number(Fraction(word == "odd"))
    else:
        grammar.take("a multiple of", "divisible by")
        divisor, remainder = grammar.constant(grammar.signed()), Number(Fraction(0))
        if not divisor.value:
            raise grammar.error("this divides by zero", at=start)
    quantity = grammar.quantity(subject)
    if isinstance(quantity, Step):
        values = grammar.names.values_of(quantity).items()
        fitting = frozenset(name for name, value in values if value % divisor.value == remainder.value)
        return grammar.meaning.among(quantity, fitting, negated)
    return Compare("!=" if negated else "=", grammar.combined("mod", start, quantity, divisor), remainder)
