"""Events as exercises word them: `both red`, `at least one 6`, `X is even`, and `red, blue` for a sequence."""

from __future__ import annotations

import re
from collections.abc import Callable
from fractions import Fraction

from probtree.model.expressions import (
    WHOLE,
    Aggregate,
    Arithmetic,
    Compare,
    Event,
    InOrder,
    Is,
    Logic,
    Not,
    Pattern,
    Quantity,
    Relation,
    RoundPattern,
    Step,
    all_of,
    free_steps,
)
from probtree.numbers import Number
from probtree.query import spoken, steps
from probtree.query.cursor import AND
from probtree.query.literals import read_outcome
from probtree.query.quantities import QuantityGrammar
from probtree.query.terms import PHRASE, Term

BOUNDS: dict[str, Relation] = {
    "exactly": "=", "at least": ">=", "at most": "<=", "no more than": "<=", "no fewer than": ">=",
    "more than": ">", "greater than": ">", "fewer than": "<", "less than": "<",
}  # fmt: skip
NUMBER_WORDS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
    *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_NUMBERS = {
    **{
        f"{word}{gap}{NUMBER_WORDS[ones]}": 10 * tens + ones
        for tens, word in enumerate(_TENS, 2)
        for ones in range(1, 10)
        for gap in "- "
    },
    **{word: 10 * tens for tens, word in enumerate(_TENS, 2)},
    **{word: number for number, word in enumerate(NUMBER_WORDS)},
}
_DIGITS = re.compile(r"\d{1,9}(?=\s)")


def count_phrase(grammar: QuantityGrammar, condition: Callable[[], Term]) -> Term | None:
    """`both`, `all`, `no` or a bound with its number, and then one condition on each step."""
    start, word = grammar.at, grammar.peek(*BOUNDS, "both", "all", "no", "neither", "none")
    if word is None or not grammar.names.visible:
        return None
    end, named = start + len(word), grammar.next_operand()
    is_call = word == "all" and grammar.peek("(", "[", "{", at=end)
    if is_call or (named and named[1] >= end) or grammar.ends_event(end):
        return None
    grammar.move_to(end)
    if word in ("both", "all"):
        return grammar.term(_every(grammar, word, start, condition), start, PHRASE)
    if word == "neither" and (events := _alternatives(grammar, condition)):
        return grammar.term(Not(Logic("or", events)), start, PHRASE)
    bound = _bound(grammar, word) if word in BOUNDS else Number(Fraction(0))
    if shared := _in_several_stages(grammar):
        count: Quantity = Arithmetic("+", tuple(Aggregate("count", *each) for each in shared))
    else:
        count = steps.counted(grammar, _condition(grammar, condition))
    return grammar.term(Compare(BOUNDS.get(word, "="), count, bound), start, PHRASE)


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
    if parity := _parity(grammar):
        return parity
    start, found = grammar.at, _inflected(grammar)
    if found and len(found[0]) == 1:
        (name, stage), end = found[0][0], found[1]
        grammar.move_to(end)
        step = Step(stage, WHOLE if grammar.names.stages[stage].repeats else 1)
        return grammar.term(Is(step, grammar.names.outcomes_named(name, step)), start)
    term = steps.each_step(grammar, lambda: grammar.nested(condition))
    with grammar.meaning.for_each_step(True):
        return term._replace(node=grammar.event(term))


def _parity(grammar: QuantityGrammar) -> Term | None:
    """`even` or `odd`, of the one stage of numbers that repeats."""
    start, names = grammar.at, grammar.names
    stages = [i for i, stage in enumerate(names.stages[: names.visible]) if stage.repeats and stage.values]
    if (
        len(stages) != 1
        or not grammar.peek("even", "odd")
        or grammar.next_operand()
        or _next_outcome(grammar)
    ):
        return None
    with grammar.meaning.for_each_step(True):
        event = _divisible(grammar, Term(Step(stages[0], WHOLE), grammar.word(), start), negated=False)
    return grammar.term(event, start)


def _bound(grammar: QuantityGrammar, phrase: str) -> Quantity:
    if digits := _DIGITS.match(grammar.text, grammar.at):
        grammar.move_to(digits.end())
        bound: Quantity = Number(Fraction(digits[0]))
    elif word := grammar.take(*_NUMBERS):
        bound = Number(Fraction(_NUMBERS[word]))
    elif grammar.peek("(") or grammar.next_operand():
        bound = grammar.quantity(grammar.operand())
    else:
        raise grammar.unexpected("a whole number and an outcome", f"write it like {phrase} 2 heads")
    if grammar.ends_event(grammar.at) and not grammar.names.find_outcomes(grammar.phrase()):
        raise grammar.unexpected("the outcome to count", f"write it like {phrase} 2 heads")
    return bound


def _every(grammar: QuantityGrammar, word: str, start: int, condition: Callable[[], Term]) -> Event:
    stages, event = grammar.names.stages, _likeness(grammar)
    if event is None and (shared := _in_several_stages(grammar)):
        event = all_of(Pattern("all", *e) if stages[e[0]].repeats else Is(Step(e[0]), e[1]) for e in shared)
        taken = [stages[stage].most_steps for stage, _ in shared]
    else:
        term = None if event else _condition(grammar, condition)
        if term and word == "both" and grammar.peek(*AND) and not free_steps(term.node):
            return grammar.event(term)  # both A and B
        event = steps.quantified("all", grammar, term) if term else event
        assert event
        if not isinstance(event, Pattern | RoundPattern):
            return event
        stage = stages[event.stage]
        taken = [None if stage.until or stage.times is not None else stage.most_steps]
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


def _next_outcome(grammar: QuantityGrammar) -> tuple[list[tuple[str, int]], int] | None:
    """The outcomes that go by the next words, if those are a whole event, and where they end."""
    names, named = grammar.names, grammar.next_operand()
    match = grammar.longest(
        names.outcomes.longest, lambda text, end: names.find_outcomes(text) if grammar.ends_event(end) else []
    )
    if match and named and named[1] >= match[1]:
        is_outcome = any(name == grammar.text[grammar.at : named[1]] for name, _ in match[0])
        return match if is_outcome else None
    return match


def _inflected(grammar: QuantityGrammar) -> tuple[list[tuple[str, int]], int] | None:
    """As `_next_outcome`, for `boys` where the outcome is `boy`."""
    found, end = spoken.counted_name(grammar, ends_event=True) or ([], 0)
    outcomes = [(name, stage) for name, stage in found if name is not None]
    is_own = grammar.names.find_outcomes(grammar.text[grammar.at : end])
    return (outcomes, end) if outcomes and not is_own else None


def _in_several_stages(grammar: QuantityGrammar) -> list[tuple[int, frozenset[str]]]:
    """`red` of First and of Second, which a phrase counts together."""
    found, end = _inflected(grammar) or _next_outcome(grammar) or ([], 0)
    if len({stage for _, stage in found}) != len(found) or len(found) < 2:
        return []
    grammar.move_to(end)
    return [(stage, frozenset([name])) for name, stage in found]


def sequence(grammar: QuantityGrammar, before: Term | None) -> Term | None:
    """Bare outcomes of one repeated stage, as `red, blue` or `HTH`: all its steps, in order."""
    start, resume, names = grammar.at, grammar.end_of_last, grammar.names
    if grammar.meaning.each_step or not any(stage.repeats for stage in names.stages):
        return None
    stage, outcomes, end = _letters(grammar) or _run(grammar)
    grammar.move_to(resume)
    if len(outcomes) < 2 or stage in names.this_round:
        return None
    if read_outcome(outcomes[0].removeprefix("not ")) is not None and not _stands_alone(grammar, end, before):
        return None
    grammar.move_to(end)
    own = names.stages[stage]
    is_fixed = own.until is None and own.times is None and all(rule.fork != "stop" for rule in own.rules)
    if own.most_steps and (len(outcomes) > own.most_steps or (is_fixed and len(outcomes) < own.most_steps)):
        first = f"for its first steps, write {own.name}[1..{len(outcomes)}] = [{', '.join(outcomes)}]"
        if not set(outcomes) <= set(own.outcomes):
            first = f"for its first steps, name each: {own.name}[1] != …, {own.name}[2] = …"
        message = f"{own.name} has {own.most_steps} steps, and this lists {len(outcomes)}"
        raise grammar.error(message, first if len(outcomes) < own.most_steps else None, start)

    def wanted(item: str) -> frozenset[str]:
        if item in own.outcomes:
            return names.outcomes_named(item, Step(stage))
        return frozenset(own.outcomes) - names.outcomes_named(item.removeprefix("not "), Step(stage))

    return grammar.term(InOrder(stage, tuple(map(wanted, outcomes))), start, PHRASE)


def _run(grammar: QuantityGrammar) -> tuple[int, list[str], int]:
    stage, outcomes, end = -1, list[str](), grammar.at
    while True:
        negated = not (_next_outcome(grammar) or grammar.next_operand()) and grammar.take("not")
        if not (match := _next_outcome(grammar)) or len(match[0]) != 1:
            break
        (name, owner), after = match[0][0], match[1]
        is_item = grammar.skip_spaces(after) == len(grammar.text) or not grammar.peek(
            *grammar.not_suffixes, at=after
        )
        if not (is_item and grammar.names.stages[owner].repeats) or (outcomes and owner != stage):
            break
        stage, end = owner, after
        outcomes.append(f"not {name}" if negated else name)
        grammar.move_to(after)
        if not grammar.take(","):
            break
    return stage, outcomes, end


def _letters(grammar: QuantityGrammar) -> tuple[int, list[str], int] | None:
    word, names = grammar.word(), grammar.names
    end = grammar.at + len(word)
    if not (word.isalpha() and grammar.ends_event(end)) or grammar.next_operand() or _next_outcome(grammar):
        return None
    found = [[stage for name, stage in names.find_outcomes(letter) if name == letter] for letter in word]
    if len(found[0]) != 1 or any(each != found[0] for each in found) or not names.stages[found[0][0]].repeats:
        return None
    return found[0][0], list(word), end


def _stands_alone(grammar: QuantityGrammar, end: int, before: Term | None) -> bool:
    """Whether numbers can be neither a decimal in arithmetic, `2 * (1,5)`, nor the rest of `Die[1] = 2, 3, 4`."""
    head, tail = grammar.text[: grammar.at].rstrip("( "), grammar.text[end:].lstrip(") ")
    is_operand = head.endswith(tuple("+-−*×·/^=<>≠≤≥")) or not grammar.ends_event(
        len(grammar.text) - len(tail)
    )
    return not is_operand and not (before and before.op != PHRASE and before.text[-1].isdigit())


def described(grammar: QuantityGrammar, subject: Term) -> Event | None:
    """`X is even`, `X is not odd` or `X is a multiple of 3`."""
    resume, verb = grammar.end_of_last, grammar.take("is not", "is")
    is_own = _next_outcome(grammar) or (grammar.next_operand() and not grammar.peek("a multiple of"))
    if verb and not is_own and grammar.peek("even", "odd", "a multiple of", "divisible by"):
        return _divisible(grammar, subject, verb == "is not")
    if verb and not is_own and grammar.peek("prime", "a prime"):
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
