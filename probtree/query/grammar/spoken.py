"""Steps and quantities as figures and workings print them: `grey₂`, `number of red`, `sum`, `last Weather`."""

from __future__ import annotations

import re
from collections.abc import Callable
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
_SMALL_DIGITS = re.compile(f"[{SUBSCRIPTS}]+")
_LETTERED = re.compile(
    rf"(?P<name>[^\W\d_{SUBSCRIPTS}]{{1,40}}[\u0304\u0305]?)"
    rf"(?:_?(?P<step>[0-9]{{1,4}})|_\{{(?P<braced>[0-9]{{1,4}})\}})(?!\w)"
)


def numbered_outcome(grammar: QuantityGrammar) -> Term | None:
    """`grey₂`, or its complement `R̄₁`."""
    start, names = grammar.at, grammar.names

    def find(text: str, end: int) -> list[tuple[str, int]]:
        small = _SMALL_DIGITS.match(grammar.text, end)
        if not (small and grammar.ends_event(small.end())) or names.operands.find(text):
            return []
        found = names.find_outcomes(text) or names.find_outcomes(_without_suffix(text))
        return [(name, stage) for name, stage in found if names.stages[stage].repeats]

    match = grammar.longest(find, names.outcomes)
    if not match:
        return _lettered_outcome(grammar)
    found, end = match
    grammar.move_to(end)
    name, stage = found[0]
    step = Step(stage, grammar.position(names.stages[stage], start))
    if len(found) > 1:
        options = (f"{names.stages[index].name}[{step.position}] = {each}" for each, index in found)
        raise ambiguity(grammar.since(start), options).at(grammar.place.shifted(start))
    event = Is(step, names.outcomes_named(name, step))
    return grammar.term(event if names.find_outcomes(grammar.text[start:end]) else Not(event), start)


def _without_suffix(text: str) -> str:
    """`A` for `A′` or `Ā`. A "not" before a name is an operator of its own."""
    return "" if text.lower().startswith(("not ", *NOT_SIGNS)) else complemented(text) or ""


def _lettered_outcome(grammar: QuantityGrammar) -> Term | None:
    """`R1`, `red_1` or `R̄1`, where the file has no such name."""
    start, names, typed = grammar.at, grammar.names, _LETTERED.match(grammar.text, grammar.at)
    if (
        not typed
        or not grammar.ends_event(typed.end())
        or grammar.next_operand()
        or names.find_outcomes(typed[0])
    ):
        return None
    opposite = None if names.find_outcomes(typed["name"]) else complemented(typed["name"])
    found = names.find_outcomes(opposite or typed["name"])
    position = int(typed["step"] or typed["braced"])
    stage = names.stages[found[0][1]] if len(found) == 1 else None
    if not stage or not stage.repeats or not 0 < position <= (stage.most_steps or position):
        return None
    step = Step(found[0][1], position)
    event = Is(step, names.outcomes_named(found[0][0], step))
    grammar.move_to(typed.end())
    return grammar.term(Not(event) if opposite else event, start)


def quantity(grammar: QuantityGrammar, event: Callable[[], Term]) -> Term | None:
    """None, with nothing read, where the words are a name of the file's own or a function."""
    start, resume, named = grammar.at, grammar.end_of_last, grammar.next_operand()
    word = grammar.take(*OPENINGS)
    node: Quantity | None = None
    is_free = word and not (named and named[1] >= grammar.end_of_last)
    if is_free and word == "number of" and _opens_event(grammar):
        terms = grammar.enclosed(lambda: grammar.separated(lambda: steps.each_step(grammar, event), ",", ";"))
        is_list = len(terms) > 1 or not (
            terms[0].op == SLICE or isinstance(terms[0].node, Step) or free_steps(terms[0].node)
        )
        node = steps.counted(
            grammar, grammar.term(terms[0].node, start, SLICE, *terms) if is_list else terms[0]
        )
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
            grammar.move_to(named[1])
            outcomes = names.outcomes_named(named[0][0][0], stage.node)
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
    stage = _repeated_stage(grammar)
    for name, owner in names.find_counted(grammar.text[start:end]):
        if name is not None and owner == stage:
            return grammar.term(Is(Step(owner, WHOLE), names.outcomes_named(name, Step(owner))), start)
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
    return grammar.longest(
        lambda text, end: names.find_counted(text) if grammar.ends_event(end) or not ends_event else None,
        names.outcomes,
        names.operands,
    )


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
