"""Answers that are not one number: a truth, an interval, a whole distribution."""

from __future__ import annotations

import re
from decimal import Decimal

from probtree.errors import ProbtreeError
from probtree.grade.answers.number_answers import LONGEST, final_part

_TRUTHS = {
    **dict.fromkeys(("true", "t", "yes", "y", "wahr", "vrai", "waar", "verdadero", "vero"), True),
    **dict.fromkeys(("false", "f", "no", "n", "falsch", "faux", "onwaar", "falso"), False),
}
_INDEPENDENCE = {"independent": True, "not independent": False, "dependent": False}
_REASON = re.compile(r"[,.:] (?=\w+ )| (?:because|since|as) ")
_INTERVAL_LEAD = re.compile(r"^(?:between |from |[^[(]{1,40}(?:∈|:| in) ?(?=[\[(]))")  # `θ ∈`, `90% HDI:`
_MARGIN = re.compile(
    r"(-?\d{1,12}(?:[.,]\d{1,12})?)( ?%)? ?(?:±|\+/?-) ?(\d{1,12}(?:[.,]\d{1,12})?) ?((?(2)%|%?))"
)
_INTERVAL_SEPARATORS = (
    r" ?(?:<=?|≤) ?[^\d<≤]+ ?(?:<=?|≤) ?",
    r" to | and |;|\.{2,3}|…",
    r", ",
    r"(?<=[\d%]) ?[-–—] ?(?=[-−\d.])",
    r",",
)


def read_truth(text: str, is_independence: bool = False) -> bool:
    """A reason may follow: `No, since …`."""
    text = text.casefold()
    word = (
        _REASON.split(text)[0]
        if _REASON.split(text)[0] in ("yes", "no", "true", "false")
        else final_part(text)
    )
    word = " ".join(word.strip(".!'\"").split())
    truths = _TRUTHS | _INDEPENDENCE if is_independence else _TRUTHS
    if word not in truths:
        raise ProbtreeError("it is neither true nor false")
    return truths[word]


def interval_ends(text: str) -> list[str]:
    """The two ends of `8.35 to 14.5`, `[8.35, 14.5]`, `[8,35; 14,5]`, `8.35–14.5` or `8.35 < λ < 14.5`."""
    inside = " ".join(text.casefold().split())[:LONGEST]
    inside = _INTERVAL_LEAD.sub("", inside if "<=" in inside else final_part(inside))
    if margin := _MARGIN.fullmatch(inside):
        centre, half = (Decimal(number.replace(",", ".")) for number in margin.group(1, 3))
        return [f"{end:f}{margin[4]}" for end in (centre - half, centre + half)]
    if inside[:1] in "[(]" and inside[-1:] in "])[":
        inside = inside[1:-1]
    for separator in _INTERVAL_SEPARATORS:
        if len(ends := [end.strip() for end in re.split(separator, inside)]) == 2 and all(ends):
            low, high = ends
            is_shared = high.endswith("%") and re.fullmatch(r"(?!0[.,])[\d.,]+", low)  # 44–75%
            return [f"{low}%" if is_shared else low, high]
    raise ProbtreeError("it does not have two ends")


def table_entries(text: str, names: list[str]) -> dict[str, str]:
    """`red: 0.3, blue: 0.7` by the distribution's own names, or a number for each name in order."""
    inside = " ".join(text.strip("{}[] ").split())[:LONGEST]
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    before, *parts = re.split(rf"(?:^|[,;]) ?({longest_first}) ?[:=] ?", inside, flags=re.IGNORECASE)
    if parts and not before:
        known = {name.casefold(): name for name in names} | {name: name for name in names}
        found = [known.get(name) or known.get(name.casefold(), "") for name in parts[::2]]
        if len(set(found)) == len(found) and all(found):
            return dict(zip(found, parts[1::2], strict=True))
    for separator in (";", ", ", ",", " "):
        if ":" not in inside and len(numbers := inside.split(separator)) == len(names):
            return dict(zip(names, map(str.strip, numbers), strict=True))
    raise ProbtreeError("it does not give each outcome one probability")
