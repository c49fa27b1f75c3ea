"""Comparisons and combinations of events that have two plausible readings. Each is refused with both spellings."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from probtree.errors import Place, ProbtreeError
from probtree.model.expressions import InOrder, Is, Not, Relation, Step, nodes, varies
from probtree.numbers import Number
from probtree.query.ambiguous_arithmetic import between, bracketed, either, refuse_dash_as_range
from probtree.query.grammar.meaning import Meaning
from probtree.query.terms import BRACKETS, NUMERAL, PHRASE, Term

_COMPARISONS = ("=", "!=", "<", "<=", ">", ">=", "∈", "∉")
_TIGHT_COMMA = re.compile(r"(\d+),(\d+)")
_WORDS = {"/": "|", "+": "or", "*": "and", "^": "and"}  # what a sign between two events stands for


def refuse_in_comparison(term: Term, relations: Sequence[Relation], meaning: Meaning) -> None:
    """`term.parts` are the operands, with one of the relations between each two."""
    for relation, (left, right) in zip(relations, pairwise(term.parts), strict=True):
        for subject, value in ((left, right), (right, left)):
            refuse_dash_as_range(value)
            if isinstance(value.node, Number) and varies(subject.node):
                meaning.refuse_thousands_point(subject.node, value.node)
                if relation in ("=", "!=") and meaning.is_whole(subject.node):
                    _refuse_list_as_number(subject, value)
        if relation in ("=", "!=") and right.op == "mod" and left.op != "mod" and varies(left.node):
            remainder, modulus = (part.text for part in right.parts)
            congruence = f"({left.text} - {remainder}) mod {modulus} {relation} 0".replace(" - 0)", ")")
            raise either(term.text, "mod may apply to both sides", congruence, bracketed(term, right, right))
    if len(relations) > 1:
        _refuse_in_chain(term, relations)


def _refuse_list_as_number(subject: Term, value: Term) -> None:
    """A whole number never equals `7,11` or `7/11`, so 7 or 11 was probably meant."""
    pair = re.fullmatch(r"(\d+)(?:,| ?/ ?)(\d+)", value.bare_text)
    if pair and isinstance(value.node, Number) and value.node.value.denominator > 1:
        cause = f"{subject.text} is always a whole number"
        raise ProbtreeError(
            f"'{value.text}' is ambiguous: it may be one number or two, and {cause}",
            hint=f"write {subject.text} in {{{pair[1]}, {pair[2]}}}, or the one number with a decimal point",
        )


def _refuse_in_chain(term: Term, relations: Sequence[Relation]) -> None:
    for before, middle, after in zip(term.parts, term.parts[1:], term.parts[2:], strict=False):
        if than := re.search(r"(\w+) than", between(term, middle.end, after.start)):
            sign = "+" if than[1].lower() in ("more", "greater") else "-"
            raise ProbtreeError(
                f"'{term.text}' is ambiguous: it may be a difference or two comparisons",
                hint=f"write {between(term, before.start, middle.start)}{after.text} {sign} {middle.text}, "
                "or join the comparisons with 'and'",
            )
        if before.text.startswith("number of") and not (varies(middle.node) or varies(after.node)):
            condition = between(term, before.start, middle.end).removeprefix("number of").strip()
            raise ProbtreeError(
                f"'{term.text}' compares two plain numbers",
                hint=f"write number of ({condition}){between(term, middle.end, term.end)}",
            )
        if comma := _TIGHT_COMMA.search(middle.text):
            raise decimal_comma(comma[1], comma[2])
        for left, right in pairwise(middle.parts):
            if _may_join_events(middle.op, *(varies(part.node) for part in (before, left, right, after))):
                head, tail = between(term, term.start, left.end), between(term, right.start, term.end)
                cause = f"'{between(term, left.end, right.start).strip()}' may join two events"
                joined = f"{head} {_WORDS[middle.op]} {tail}"
                raise either(term.text, cause, joined, bracketed(term, middle, middle))
    if "!=" in relations or {"<", ">"} <= {relation[0] for relation in relations}:
        links = " and ".join(between(term, left.start, right.end) for left, right in pairwise(term.parts))
        raise ProbtreeError(
            f"'{term.text}' is ambiguous: it does not say how its ends compare",
            hint=f"write {links}, and add any other comparison with 'and'",
        )


def _may_join_events(op: str, before: bool, left: bool, right: bool, after: bool) -> bool:
    """For `before < left OP right < after`, given which of the four depend on the path."""
    if op == "^":
        return (before or left) and (right or after)
    if op == "/":
        return (before or left) and right
    return op in _WORDS and before and right  # 2 < Red + Blue < 5 is plain


def decimal_comma(before: str, after: str) -> ProbtreeError:
    return ProbtreeError(
        f"'{before},{after}' is ambiguous: the comma may be a decimal comma or separate two things",
        hint=f"write {before}.{after.rstrip('0') or 0}, or put a space after the comma",
    )


def refuse_tight_comma(term: Term, meaning: Meaning) -> None:
    """`Die > 3,20` may mean 3.20, or also the outcome 20 of another stage."""
    before, _, after = term.text.rpartition(",")
    if before[-1:].isdigit() and after.isdigit() and term.op in _COMPARISONS:
        own = {term.node.step.stage} if isinstance(term.node, Is) else set()
        if meaning.single_stages_with(after) - own:
            raise decimal_comma(re.split(r"\D", before)[-1], after)


def refuse_bare_numbers(terms: Sequence[Term], op: str, meaning: Meaning, place: Place) -> None:
    """A bare number is an outcome only where it cannot continue the comparison or the list beside it.

    `terms` are joined by `op`, which is "and" or "or".
    """
    leaves = [leaf for term in terms for leaf in _leaves(term)]
    numbers = [leaf for leaf in leaves if isinstance(leaf.node, Number)]
    if not numbers:
        return
    subjects = {_subject(leaf, meaning): leaf for leaf in leaves if _compares_number(leaf, meaning)}
    for number in numbers:
        step = _subject(number, meaning)
        for subject, comparison in subjects.items():
            if step is None or subject != step:
                raise _loose_number(number, comparison, meaning).at(place.shifted(number.start))
    for before, after in pairwise(terms):
        *_, last = _leaves(before)
        number = after
        while number.op in ("and", "or"):
            number = number.parts[0]
        step = _subject(number, meaning) if isinstance(number.node, Number) else None
        is_numeric = isinstance(last.node, Number) or _compares_number(last, meaning)
        is_plain_choice = op == "or" and last is before and number is after and last.op not in ("!=", "∉")
        if step and is_numeric and _subject(last, meaning) == step and not is_plain_choice:
            raise _loose_number(number, last, meaning).at(place.shifted(number.start))


def refuse_outcome_after_unequal(terms: Sequence[Term], place: Place) -> None:
    """`Ball != red or blue` may mean neither colour. As two conditions, its second would add nothing."""
    for before, after in pairwise(terms):
        if (
            before.op == "!="
            and not after.op
            and isinstance(before.node, Is)
            and isinstance(after.node, Is)
            and before.node.step == after.node.step
        ):
            step, outcome = (part.text for part in before.parts)
            neither, both = f"{step} not in {{{outcome}, {after.text}}}", f"{step} = {after.text}"
            cause = f"it may continue '{before.text}'"
            raise either(after.text, cause, neither, both).at(place.shifted(after.start))


def refuse_listed_sequences(terms: Sequence[Term], place: Place) -> None:
    """`HT, TH` lists the paths of an event. As two conditions, they exclude each other."""
    for left, right in pairwise(terms):
        (*_, before), (after, *_) = _leaves(left), _leaves(right)
        if (
            before.node != after.node
            and (taken := _steps_in_order(before))
            and taken == _steps_in_order(after)
        ):
            raise ProbtreeError(
                f"a comma means 'and', but {before.text} and {after.text} are sequences of the same steps",
                place.shifted(after.start),
                f"write {before.text} or {after.text}",
            )


def _steps_in_order(term: Term) -> list[Step]:
    """The steps, or the whole stage, that a bare sequence gives the outcomes of."""
    if term.op == BRACKETS:
        return _steps_in_order(term.parts[0])
    if term.op == PHRASE and isinstance(term.node, InOrder):
        return [Step(term.node.stage)]
    is_letters = term.op == PHRASE and term.text.isalpha()
    parts = nodes(term.node) if is_letters or (term.op == PHRASE and "," in term.text) else ()
    return [part.step for part in parts if isinstance(part, Is)]


def _leaves(term: Term) -> Iterator[Term]:
    """The conditions that no brackets set apart."""
    if term.op in ("and", "or", "not") or (term.op == BRACKETS and _is_only_numbers(term.parts[0])):
        for part in term.parts:
            yield from _leaves(part)
    else:
        yield term


def _is_only_numbers(term: Term) -> bool:
    return all(isinstance(leaf.node, Number) for leaf in _leaves(term))


def _compares_number(term: Term, meaning: Meaning) -> bool:
    if term.op not in _COMPARISONS:
        return False
    event = term.node.event if isinstance(term.node, Not) else term.node  # as `Step = (none)` is
    return not isinstance(event, Is) or bool(meaning.names.values_of(event.step))


def _subject(term: Term, meaning: Meaning) -> Step | None:
    """The step that a comparison tests, or that a bare number is the outcome of."""
    if isinstance(term.node, Number):
        try:
            return meaning.bare_outcome(term.bare_text).step
        except ProbtreeError:
            return None
    return term.node.step if isinstance(term.node, Is) else None


def _loose_number(number: Term, neighbour: Term, meaning: Meaning) -> ProbtreeError:
    step, text = _subject(number, meaning), number.bare_text
    stage = step and meaning.names.stages[step.stage].name
    sides = sorted(neighbour.parts, key=lambda part: isinstance(part.node, Number))
    subject = sides[0].text if sides else stage
    if neighbour.op in ("=", "!=", NUMERAL):
        first = (sides or [neighbour])[-1].text
        continued = f"{subject} {'not in' if neighbour.op == '!=' else 'in'} {{{first}, {text}}}"
    else:
        continued = f"{subject} = {text}"
    if stage is None:
        return ProbtreeError(f"'{text}' is compared with nothing", hint=f"write {continued}")
    spellings = dict.fromkeys((continued, f"{stage} = {text}"))
    return ProbtreeError(
        f"'{text}' is ambiguous beside '{neighbour.text}': say what it is compared with",
        hint=f"write {' or '.join(spellings)}",
    )
