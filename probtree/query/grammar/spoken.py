"""Steps and quantities as figures and workings print them: `grey₂`, `number of red`, `sum`, `last Weather`."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from fractions import Fraction
from math import inf
from typing import Literal

from probtree.model.expressions import (
    WHOLE,
    Aggregate,
    Arithmetic,
    Event,
    Is,
    Not,
    Quantity,
    Relation,
    Step,
    free_steps,
)
from probtree.numbers import Number
from probtree.query import nouns
from probtree.query.ambiguous_arithmetic import either
from probtree.query.complements import NOT_SIGNS, complemented
from probtree.query.cursor import SUBSCRIPTS
from probtree.query.grammar import steps
from probtree.query.grammar.quantities import QuantityGrammar
from probtree.query.literals import MINUS_SIGNS
from probtree.query.names import Names, ambiguity
from probtree.query.terms import SLICE, Term

TOTALS: dict[str, Literal["sum", "min", "max"]] = {
    "sum": "sum",
    "total": "sum",
    "lowest": "min",
    "highest": "max",
}
_FROM_END = {"last": -1, "second last": -2, "third last": -3}
OPENINGS = ("number of", *TOTALS, *_FROM_END)
_PREPOSITIONS: dict[str, Relation] = {
    "with": "=", "without": "!=", "above": ">", "below": "<", "of at least": ">=", "of at most": "<=",
}  # fmt: skip
_KEPT = re.compile(r"of the ([1-9]\d{0,2}) (highest|lowest)\b")
_STEP_NUMBER = re.compile(
    rf"(?P<small>[{SUBSCRIPTS}]{{1,9}})|(?<![\s\d_{{])(?:_?([0-9]{{1,4}})|_\{{([0-9]{{1,4}})\}})"
)
_LONGEST_NAME = 80  # characters


def numbered_outcome(grammar: QuantityGrammar) -> Term | None:
    """`grey₂`, `R1` or `red_1`, or a complement such as `R̄₁`, where the file has no such name."""
    start, names = grammar.at, grammar.names
    for number in reversed([*_STEP_NUMBER.finditer(grammar.text, start + 1, start + _LONGEST_NAME)]):
        text, end = grammar.text[start : number.start()], number.end()
        is_word = text.rstrip("\u0304\u0305").isalpha() and not grammar.word()[end - start :]
        if not ((number["small"] or is_word) and grammar.ends_event(end)):
            continue
        outcome = text if names.find_outcomes(text) else _without_suffix(text)
        found = [(name, stage) for name, stage in names.find_outcomes(outcome) if names.stages[stage].repeats]
        if not number["small"] and len(found) < len(names.find_outcomes(outcome)):
            continue
        rivals = dict(names.operands.find(text))
        is_stage = rivals and (outcome not in dict(found) or (number["small"] and text in rivals))
        if not found or is_stage or ((named := grammar.next_operand()) and named[1] >= end):
            continue
        grammar.move_to(end)
        (name, stage), position = found[0], int(unicodedata.normalize("NFKC", number[number.lastindex or 0]))
        step = Step(stage, grammar.checked_position(names.stages[stage], Number(Fraction(position)), start))
        if len(found) > 1:
            options = (f"{names.stages[index].name}[{position}] = {each}" for each, index in found)
            raise ambiguity(grammar.since(start), options).at(grammar.place.shifted(start))
        event = Is(step, names.outcomes_named(name, step))
        return grammar.term(event if outcome == text else Not(event), start)
    return None


def _without_suffix(text: str) -> str:
    """`A` for `A′` or `Ā`. A "not" before a name is an operator of its own."""
    return "" if text.lower().startswith(("not ", *NOT_SIGNS)) else complemented(text) or ""


def quantity(grammar: QuantityGrammar, event: Callable[[], Term]) -> Term | None:
    """None, with nothing read, where the words are a name of the file's own or a function."""
    start, resume, named = grammar.at, grammar.end_of_last, grammar.next_operand()
    word = grammar.take(*OPENINGS)
    node: Quantity | None = None
    is_free = word and not (named and named[1] >= grammar.end_of_last)
    if is_free and word == "number of" and _opens_event(grammar):
        node = _number_of_events(grammar, event, start)
    elif word and is_free and not grammar.peek("(", "[", "{"):
        if word == "number of":
            node = _number_of(grammar)
        elif word in _FROM_END:
            node = None if (stage := _repeated_stage(grammar)) is None else Step(stage, _FROM_END[word])
        elif not grammar.names.find_outcomes(word):
            node = _total(grammar, TOTALS[word], start)
    if node is None:
        grammar.move_to(resume)
        return None
    return grammar.term(node, start)


def _opens_event(grammar: QuantityGrammar) -> bool:
    """Reads up to the bracket of `number of times (boy and Tue)`, if that comes next."""
    if grammar.peek("times") and grammar.peek("(", at=grammar.at + len("times")):
        return bool(grammar.take("times"))
    return bool(grammar.peek("(")) and not counted_name(grammar)


def _number_of_events(grammar: QuantityGrammar, event: Callable[[], Term], start: int) -> Quantity:
    """How often one event holds, or how many of several do."""
    is_list = not grammar.since(start).lower().endswith("times")
    terms = grammar.enclosed(lambda: grammar.separated(lambda: steps.each_step(grammar, event), ",", ";"))
    recurs = any(term.op == SLICE or isinstance(term.node, Step) or free_steps(term.node) for term in terms)
    if len(terms) == 1 and recurs:
        return steps.counted(grammar, terms[0])
    if len(terms) > 1 and not (is_list and (grammar.meaning.each_step or not recurs)):
        both, each = " and ".join(t.text for t in terms), " + ".join(f"number of ({t.text})" for t in terms)
        with grammar.blaming(start):
            raise either(grammar.since(start), "a comma may mean 'and'", f"number of ({both})", each)
    return steps.counted(grammar, grammar.term(terms[0].node, start, SLICE, *terms))


def described_steps(grammar: QuantityGrammar) -> Term | None:
    """`Dice above 4`, `Days without rain` or `hits for Ann`, as a condition on each step. Else nothing is read."""
    start, names = grammar.at, grammar.names
    found, end = counted_name(grammar) or ([], 0)
    if found and grammar.peek("for", at=end):
        return _outcome_for(grammar, end)
    word = grammar.peek(*_PREPOSITIONS, at=end) if len(found) == 1 and found[0][0] is None else None
    if not word:
        return None
    stage, relation = grammar.term(Step(found[0][1], WHOLE), start), _PREPOSITIONS[word]
    assert isinstance(stage.node, Step)
    grammar.move_to(grammar.skip_spaces(end) + len(word))
    with grammar.meaning.for_each_step(True), grammar.blaming(start):
        stages = names.stages_of(stage.node)
        named = grammar.longest(lambda text, _: names.find_spelt(text, stages), names.outcomes)
        if named and relation in ("=", "!="):
            outcomes = names.outcomes_named(grammar.text[grammar.at : named[1]], stage.node)
            grammar.move_to(named[1])
            event: Event = grammar.meaning.among(stage.node, outcomes, relation == "!=")
        else:
            event = grammar.meaning.comparison(relation, stage, grammar.signed())
    if grammar.peek("+", *MINUS_SIGNS, *grammar.PRODUCTS):
        raise grammar.error(
            f"'{grammar.since(start)}' is ambiguous before arithmetic",
            f"put brackets round what follows '{word}', or round the whole count",
            start,
        )
    return grammar.term(event, start)


def _outcome_for(grammar: QuantityGrammar, end: int) -> Term | None:
    """`hits for Ann`, whose first words reach to `end`."""
    start, resume, names = grammar.at, grammar.end_of_last, grammar.names
    grammar.move_to(grammar.skip_spaces(end) + len("for"))
    stage, text = _repeated_stage(grammar), grammar.text[start:end]
    for stem in (text, *nouns.stems(text)):
        if stage is not None and names.find_spelt(stem, range(stage, stage + 1)):
            with grammar.blaming(start):
                return grammar.term(Is(Step(stage, WHOLE), names.outcomes_named(stem, Step(stage))), start)
    grammar.move_to(resume)
    return None


def only_numeric_stage(names: Names) -> int | None:
    """The stage that a bare "sum" is of: it repeats, and no other has numbers."""
    numeric = [index for index, stage in enumerate(names.stages) if stage.values]
    return numeric[0] if len(numeric) == 1 and names.stages[numeric[0]].repeats else None


def counted_name(
    grammar: QuantityGrammar, ends_event: bool = False
) -> tuple[list[tuple[str | None, int]], int] | None:
    """What the next words count, and where they end."""
    names = grammar.names

    def find(text: str, end: int) -> list[tuple[str | None, int]]:
        found = names.find_counted(text) if grammar.ends_event(end) or not ends_event else []
        if found and not (names.find_outcomes(text) or grammar.peek("for", at=end)):
            others = names.others_than(_without_suffix(text))
            return [] if others and others != found else found  # the outcome ¬A is not all of A′
        return found

    return grammar.longest(find, names.outcomes, names.operands)


def _number_of(grammar: QuantityGrammar) -> Quantity | None:
    """An outcome that several stages have is counted in all of them."""
    if described := described_steps(grammar):
        return steps.counted(grammar, described)
    if not (match := counted_name(grammar)):
        return _number_of_different(grammar)
    grammar.move_to(match[1])
    counts = tuple(
        Aggregate("count", stage, frozenset(grammar.names.stages[stage].outcomes if name is None else [name]))
        for name, stage in match[0]
    )
    if len({count.stage for count in counts}) < len(counts):
        return None
    return counts[0] if len(counts) == 1 else Arithmetic("+", counts)


def _number_of_different(grammar: QuantityGrammar) -> Aggregate | None:
    found, end = (grammar.take("different") and counted_name(grammar)) or ([], 0)
    if len(found) != 1 or found[0][0] is not None:
        return None
    grammar.move_to(end)
    return Aggregate("distinct", found[0][1], frozenset(grammar.names.stages[found[0][1]].outcomes))


def _total(grammar: QuantityGrammar, op: Literal["sum", "min", "max"], start: int) -> Aggregate | None:
    if kept := op == "sum" and _KEPT.match(grammar.text, grammar.at):
        grammar.move_to(kept.end())
    is_named = grammar.take("of")
    stage = _repeated_stage(grammar) if is_named else only_numeric_stage(grammar.names)
    if stage is None or stage >= grammar.names.visible:
        return None
    with grammar.blaming(start):
        grammar.meaning.require_numbers(Step(stage))
    own = grammar.names.stages[stage]
    if is_named and op == "sum" and grammar.peek("^", "**", "²", "³"):
        raise grammar.error(
            "the power may be of each step or of the sum",
            f"write it like sum({own.name}^2) or ({grammar.since(start)})^2",
        )
    if not kept:
        return Aggregate(op, stage, frozenset(own.outcomes))
    if int(kept[1]) > (own.most_steps or inf):
        raise grammar.error(f"{own.name} has only {own.most_steps} steps", at=start)
    return Aggregate(
        "highest" if kept[2] == "highest" else "lowest", stage, frozenset(own.outcomes), int(kept[1])
    )


def _repeated_stage(grammar: QuantityGrammar) -> int | None:
    found, end = grammar.next_operand() or ([], 0)
    step = found[0][1] if len(found) == 1 else None
    if not (isinstance(step, Step) and step.position == WHOLE and step.stage < grammar.names.visible):
        return None
    grammar.move_to(end)
    return step.stage
