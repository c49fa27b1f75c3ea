"""Comparisons and combinations of events that have two plausible readings. Each is refused with both spellings."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from probtree.errors import ProbtreeError
from probtree.model.expressions import Is, Relation, Step, varies
from probtree.numbers import Number
from probtree.query.ambiguous_arithmetic import between, either, refuse_dash_as_range, refuse_thousands_point
from probtree.query.meaning import Meaning
from probtree.query.terms import BRACKETS, NUMERAL, Term

MEMBERSHIPS = ("∈", "∉")
_COMPARISONS = ("=", "!=", "<", "<=", ">", ">=", *MEMBERSHIPS)
_TIGHT_COMMA = re.compile(r"(\d+),(\d+)")
_WORDS = {"/": "|", "+": "or"}  # what a sign between two comparisons is meant for, if not "and"


def refuse_in_comparison(term: Term, relations: Sequence[Relation], meaning: Meaning) -> None:
    """`term.parts` are the operands, with one of the relations between each two."""
    for relation, (left, right) in zip(relations, pairwise(term.parts), strict=True):
        refuse_dash_as_range(right)
        if relation in ("=", "!=") and right.op == "mod" and left.op != "mod" and varies(left.node):
            remainder, modulus = (part.text for part in right.parts)
            congruence = f"({left.text} - {remainder}) mod {modulus} {relation} 0".replace(" - 0)", ")")
            raise either(
                term.text, "mod may apply to both sides", congruence, f"{left.text} {relation} ({right.text})"
            )
        if right.op == NUMERAL and varies(left.node) and meaning.is_whole(left.node):
            refuse_thousands_point(right)
            if relation in ("=", "!=") and (comma := _TIGHT_COMMA.fullmatch(right.text)):
                raise decimal_comma(comma[1], comma[2], f"{left.text} in {{{comma[1]}, {comma[2]}}}")
    refuse_dash_as_range(term.parts[0])
    if len(relations) > 1:
        _refuse_in_chain(term, relations)


def _refuse_in_chain(term: Term, relations: Sequence[Relation]) -> None:
    for before, middle in pairwise(term.parts[:-1]):
        if comma := _TIGHT_COMMA.search(middle.text):
            raise decimal_comma(comma[1], comma[2])
        if middle.op in ("+", "*", "/", "^") and varies(before.node):
            for left, right in pairwise(middle.parts):
                if varies(right.node):
                    head, tail = between(term, term.start, left.end), between(term, right.start, term.end)
                    sign, word = between(term, left.end, right.start).strip(), _WORDS.get(middle.op, "and")
                    bracketed = term.text.replace(middle.text, f"({middle.text})", 1)
                    raise either(
                        term.text, f"'{sign}' may join two events", f"{head} {word} {tail}", bracketed
                    )
    if "!=" in relations or {"<", ">"} <= {relation[0] for relation in relations}:
        links = " and ".join(between(term, left.start, right.end) for left, right in pairwise(term.parts))
        raise ProbtreeError(
            f"'{term.text}' is ambiguous: it does not say how its ends compare",
            hint=f"write {links}, and add any other comparison with 'and'",
        )


def decimal_comma(before: str, after: str, as_list: str | None = None) -> ProbtreeError:
    return ProbtreeError(
        f"'{before},{after}' is ambiguous: the comma may be a decimal comma or separate two things",
        hint=f"write {before}.{after}, or {as_list or 'put a space after the comma'}",
    )


def refuse_tight_comma(term: Term, meaning: Meaning) -> None:
    """`Die > 3,20` may mean 3.20, or also the outcome 20 of another stage."""
    before, _, after = term.text.rpartition(",")
    if before[-1:].isdigit() and after.isdigit() and term.op in _COMPARISONS:
        own = {term.node.step.stage} if isinstance(term.node, Is) else set()
        if meaning.single_stages_with(after) - own:
            raise decimal_comma(re.split(r"\D", before)[-1], after)


def refuse_bare_numbers(terms: Sequence[Term], op: str, meaning: Meaning) -> None:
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
                raise _loose_number(number, comparison, meaning)
    for before, after in pairwise(terms):
        *_, last = _leaves(before)
        number = after.parts[0] if after.op == "and" else after
        step = _subject(number, meaning) if isinstance(number.node, Number) else None
        is_numeric = isinstance(last.node, Number) or _compares_number(last, meaning)
        is_plain_choice = op == "or" and last is before and number is after and last.op not in ("!=", "∉")
        if step and is_numeric and _subject(last, meaning) == step and not is_plain_choice:
            raise _loose_number(number, last, meaning)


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
    return not isinstance(term.node, Is) or bool(meaning.names.values_of(term.node.step))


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
    subject = neighbour.parts[0].text if neighbour.parts else stage
    if neighbour.op in ("=", "!=", NUMERAL):
        first = (
            between(neighbour, neighbour.parts[-1].start, neighbour.end)
            if neighbour.parts
            else neighbour.text
        )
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
