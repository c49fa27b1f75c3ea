"""Answers that are not one number: a truth, an interval, a whole distribution."""

from __future__ import annotations

import re
from decimal import Decimal

from probtree.grade.answers import words
from probtree.grade.answers.clauses import leaves_unchanged
from probtree.grade.answers.statements import LONGEST_STATEMENT
from probtree.grade.answers.unreadable import Cause, Unreadable
from probtree.grade.answers.words import any_of

_LONGEST = 100_000  # characters

_YES = any_of("true yes yeah yep yup ye wahr richtig ja vrai oui waar verdadero sí vero") + "|^(?i:t|y|si)$"
_NO = any_of("false no nope nah naw falsch nein faux non onwaar nee falso") + "|^[fnFN]$"
_INDEPENDENT = any_of(r"ind[eé]?p[ea]nd[ae]nte?s? independientes? unabhängig onafhankelijk")
_DEPENDENT = any_of(r"d[eé]p[ea]nd[ae]nte?s? dependientes? abhängig afhankelijk depends?(?:_on)? affects?")
_NEGATION = any_of(r"not \w+n't arent isnt pas nicht niet") + r"|(?i:\bno(?= son)|\bnon(?=[- ]ind))"
_SUBJECT = (
    rf"(?i)\b\w {words.JOINING} \w\b|"
    + any_of(
        r"they they're theyre the two events? do does ne n' ils elles les ces deux [ée]v[éè]nements sie beiden ereignisse stochastisch voneinander"
    )
    + rf"|{words.FILLER}|{words.EQUATING}|{words.ANSWER}|\b(?:of )?each other\b|[\W_]"
)
_REASON = rf"(?i){words.REASONING}|[,;(\n]|[.:] | - "
_CONCLUSION = rf"(?i){words.CONCLUDING}|[=-]+>|[→⇒∴]"

_INTERVAL_LEAD = rf"(?i)^(?:(.{{0,80}}?)(?:{any_of('between from entre zwischen von tussen')}|\bde(?= \d.* à )|[=≈∈]|: |\b(?:is|in)\b(?= ?[\[(\d])) ?)+"
_END_NOTE = r"^lower:? (?=.*upper)|(?<=[,;] )upper:? |(?<=\d) ?(?:cm|kg|km)\b"
_MARGIN = r"(-?\d{1,12}(?:[.,]\d{1,12})?)( ?%)? ?(?:±|\+/?-) ?(\d{1,12}(?:[.,]\d{1,12})?) ?((?(2)%|%?))"
_BOUNDED = r"([^<≤]+?) ?(?:<=?|≤) ?[^\d<≤]+ ?(?:<=?|≤) ?([^<≤]+)"
_INTERVAL_SEPARATORS = (
    r" (?:to|and|et|à|und|bis) |;|\.{2,3}|…",
    r", ",
    r"(?<=[\d%]) ?[-–—] ?(?=[-−\d.])",
    r",",
)


def read_truth(text: str, is_independence: bool = False) -> bool:
    """A word or a short sentence, with a reason after it or working before it."""
    if len(text) > LONGEST_STATEMENT:
        raise Unreadable(Cause.TOO_LONG)
    text = text.replace("’", "'").strip()
    first, *reasons = re.split(_REASON, text)
    *working, conclusion = re.split(_CONCLUSION, text)
    claims = [first, *reasons, re.split(_REASON, conclusion)[0] if working else conclusion.rpartition("=")[2]]
    truths = {truth for claim in claims for truth in _truths(claim, is_independence)}
    opens_or_ends = any(_truths(claim, is_independence) for claim in (first, *claims[-2:]))
    if len(truths) > 1 or (truths and re.search(words.DOUBTING, text)):
        raise Unreadable(Cause.BOTH_TRUTHS)
    if not truths or not opens_or_ends:
        raise Unreadable(Cause.NO_TRUTH)
    return truths.pop()


def _truths(claim: str, is_independence: bool) -> set[bool]:
    """What `no`, `not true` or `yes they are independent` says; nothing if the claim holds any other word."""
    claim, negations = re.subn(_NEGATION, " ", claim.strip(" .!?"))
    is_plain = negations == 0
    meanings = [(_INDEPENDENT, True), (_DEPENDENT, False)] if is_independence else []
    truths = set()
    for word, truth in meanings:
        claim, count = re.subn(word, " ", claim)
        truths |= {truth == is_plain} if count else set()
    for word, truth in ((_YES, True), (_NO, False)):
        if match := re.search(word, claim):
            # The `not` of `no they are not` repeats the word; that of `not true` turns it round.
            is_turned = not is_plain and not truths and (truth or match.start() > 0)
            truths |= {truth != is_turned}
            claim = re.sub(word, " ", claim)
    return set() if negations > 1 or re.sub(_SUBJECT, "", claim) else truths


def interval_ends(text: str) -> list[str]:
    """The two ends of `8.35 to 14.5`, `[8.35, 14.5]`, `[8,35; 14,5]`, `8.35–14.5` or `8.35 < λ < 14.5`."""
    inside = " ".join(text.casefold().split())[:_LONGEST].removesuffix(".")
    if bounded := len(inside) < 200 and re.fullmatch(_BOUNDED, inside):
        return list(bounded.groups())
    if lead := re.match(_INTERVAL_LEAD, inside):
        if not leaves_unchanged(lead[0].replace("between", "").rstrip("=≈ ")) or " or " in lead[0]:
            raise Unreadable(Cause.WORDS)
        inside = inside[lead.end() :]
    inside = re.sub(_END_NOTE, "", inside)
    if margin := re.fullmatch(_MARGIN, inside):
        centre, half = (Decimal(number.replace(",", ".")) for number in margin.group(1, 3))
        return [f"{end:f}{margin[4]}" for end in (centre - half, centre + half)]
    if inside[:1] in "[(]" and inside[-1:] in "])[":
        inside = inside[1:-1]
    for separator in _INTERVAL_SEPARATORS:
        if len(ends := [end.strip() for end in re.split(separator, inside)]) == 2 and all(ends):
            low, high = ends
            is_shared = high.endswith("%") and re.fullmatch(r"(?!0[.,])[\d.,]+", low)  # 44–75%
            return [f"{low}%" if is_shared else low, high]
    raise Unreadable(Cause.NO_ENDS)


def table_entries(text: str, names: list[str]) -> dict[str, str]:
    """`red: 0.3, blue: 0.7` by the distribution's own names, or a number for each name in order."""
    inside = " ".join(text.strip("{}[] ").replace("\n", "; ").split())[:_LONGEST]
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    entry = rf"(?:^|[,;]| {words.JOINING}(?= )|(?<=[\d%]) (?=\w+: )) ?[£$€]?(?:P\((?:[^\W\d]+ ?= ?)?)?({longest_first})\)?(?: ?(?:[=-]>|[:=→]) ?|(?<=\)) (?=\d)| is |(?<=[^\W\d]) (?=\d))"
    before, *parts = re.split(entry, inside, flags=re.IGNORECASE)
    if parts and not before:
        known = {name.casefold(): name for name in names} | {name: name for name in names}
        found = [known.get(name) or known.get(name.casefold(), "") for name in parts[::2]]
        if len(set(found)) == len(found) and all(found):
            return dict(zip(found, parts[1::2], strict=True))
    is_labelled = re.search(
        r":|^[^(]*\)|[^\W\dx]", re.sub(r" (?:and|out of|in) |(?<=\d)e(?=-?\d)|\\[a-z]+", "", inside)
    )
    for separator in () if is_labelled else (";", ", ", " and ", ",", " "):
        if len(numbers := inside.split(separator)) == len(names):
            return dict(zip(names, map(str.strip, numbers), strict=True))
    raise Unreadable(Cause.NO_TABLE)
