"""Forks that can be read, but probably not as their author meant. Quotes mark a name as meant."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from probtree.errors import ProbtreeError, listing
from probtree.query import read_outcome
from probtree.query.literals import CURRENCY_SIGNS
from probtree.query.number_words import SMALL
from probtree.read.nodes import DocumentNode
from probtree.text import shortened

_DOTTED_RANGE = r"(-?\w+)? *(\.{2,}|…) *(-?\w+)?(?: (?:step|by) \d+)?"
_WRITTEN_RANGE = re.compile(r"(\d{1,9}) *(?:[-–—]|to|à|bis) *(\d{1,9})")
_NUMBER_AFTER_NAME = r"([^\W\d_][^:=(]{0,80}?)\s*(?:([:=])|[\s(])\s*\(?([^\s:=()]+(?: %)?)\)?"
_COLOUR = "[RBGWYVNJ]"  # its initial, in English, French or German
_COUNT_WORDS = {
    word: str(count)
    for words in (
        SMALL[2:],
        ("deux", "trois", "quatre", "cinq", "six"),
        ("zwei", "drei", "vier", "fünf", "sechs"),
    )
    for count, word in enumerate(words, 2)
} | dict.fromkeys(("one", "un", "une", "ein", "eine"), "1")
_COUNT = rf"\d+|(?i:{'|'.join(_COUNT_WORDS)})(?= )"
_COUNTED_NAME = re.compile(
    rf"(?P<count>{_COUNT})(?: ?[x×]? |[x×]?(?={_COLOUR}$|(?!ste|nde|[ei]?[eè][mr]e)[a-z]{{3}}))(?P<name>[^\W\d_]{{3}}\D*|{_COLOUR})"
)
_NAME_WITH_COUNT = re.compile(
    r"(?!(?i:under|over|below|above|unter|über|up to|at|[a-z]+ than|moins de|plus de) )"  # a band, as of ages
    r"(?P<name>[^\W\d_]{3}\D*?) (?:[x×] ?|\((?=\d+\))|(?=\d{1,3}$))(?P<count>\d+)\)?"
)
# A number before one of these is an amount, which names one outcome.
_UNIT = re.compile(
    r"(?i)(?:cent(?:ime)?|euro?|dollar|pound|pence|penny|franc|franken|sec(?:ond)?e?|min(?:ute)?|hour|day|week|month"
    r"|year|heure|jour|semaine|mois|ans|sekunde|stunde|tage?|woche|monate?|jahre?|mile|met(?:re|er)|inch|feet|foot"
    r"|yard|gram|kilo|lit(?:re|er)|point|punkte?)(?:e?s|n)?\b"
)
_TOTALS = ("total", "sum", "gesamt", "summe", "insgesamt", "somme")


def as_range(text: str) -> str | None:
    """`1..6` for `1-6` or `1 to 6`."""
    ends = _WRITTEN_RANGE.fullmatch(text.strip())
    return f"{ends[1]}..{ends[2]}" if ends and int(ends[1]) < int(ends[2]) else None


def check_listed_name(item: DocumentNode, is_alone: bool) -> None:
    """Refuse several names that YAML has read as one item."""
    name = item.value.strip()
    if item.is_quoted:
        return
    if _is_dotted_range(name) or name.lower() in ("etc", "etc.", "usw", "usw."):
        whole = name if is_alone else "a range such as 1..6"
        raise item.error(
            f"in a list, '{name}' would be one name", f"list every outcome, or write {whole} without […]"
        )
    if is_alone and (";" in name or re.fullmatch(r"\d+(?: +\d+)+", name)) and read_outcome(name) is None:
        parts = [part.strip() for part in name.split(";" if ";" in name else None)]
        raise item.error(
            f"'{shortened(name)}' would be one name: only commas separate the items of a list",
            f"write [{shortened(', '.join(parts), 200)}], or put the name in quotes",
        )


def check_stage_list(node: DocumentNode, may_be_condition: bool) -> None:
    """Refuse a stage's own list that is one name for several, or a row of probabilities.

    Numbers that sum to 1 are honest outcomes where a later stage depends on them, as on a coin's bias.
    """
    if node.kind != "list" or any(item.is_quoted for item in node.children):
        return
    if len(node.children) == 1 and read_outcome(name := node.children[0].value) is None:
        parts = re.split(r" *[/|] *| (?:or|ou|oder|and|et|und) |(?<=\w) +(?=\w)", name)
        if len(parts) > 1 or re.fullmatch(r"\w ?[-–] ?\w", name):
            listed = f"write [{shortened(', '.join(parts), 200)}]" if len(parts) > 1 else "list every outcome"
            raise node.error(
                f"'{shortened(name)}' would be the only outcome",
                f"{listed}, or write {{{shortened(name)}: 1}}",
            )
    elif not may_be_condition and looks_like_a_row(node):
        raise row_without_outcomes(node)


def check_lone_names(items: Sequence[DocumentNode], forks: Iterable[Sequence[str]]) -> None:
    """`[heads tails]`, where the stage's other forks have those words as outcomes of their own."""
    outcomes = {name for fork in forks for name in fork}
    for item in items:
        if len(words := item.value.split()) > 1 and not item.is_quoted and outcomes.issuperset(words):
            name = shortened(item.value)
            raise item.error(
                f"'{name}' would be the only outcome",
                f"write [{shortened(', '.join(words), 200)}], or write {{{name}: 1}}",
            )


def looks_like_a_row(node: DocumentNode) -> bool:
    items = node.children if node.kind == "list" else []
    values = [None if item.is_quoted else read_outcome(item.value) for item in items]
    return all(value is not None and 0 <= value < 1 for value in values) and sum(filter(None, values)) == 1


def check_equally_likely(node: DocumentNode) -> None:
    """A list names equally likely outcomes, so a range or probabilities in it would be lost."""
    if node.kind != "list" or any(item.is_quoted for item in node.children):
        return
    names = [item.value.strip() for item in node.children]
    others = [name for name in names if len(name) > 1 and not name.isdecimal()]
    if len(others) == 1 and (meant := as_range(others[0])):
        spelling = f"write {meant} without […]" if len(names) == 1 else "list every outcome"
        raise node.error(
            f"in a list, '{others[0]}' would be one name", f"{spelling}, or put the name in quotes"
        )
    if "rest" in names and any(map(read_outcome, names)):
        raise row_without_outcomes(node)
    _refuse_counts(names, node)
    _refuse_probabilities_after_names(names, node)


def _refuse_counts(names: list[str], node: DocumentNode) -> None:
    """`[3 red, 2 blue]`, but not `[1 head, 2 heads]`, which counts one thing, or `[10 cent, 2 euro]`."""
    matches = (_COUNTED_NAME.fullmatch(name) or _NAME_WITH_COUNT.fullmatch(name) for name in names)
    pairs = [pair for pair in matches if pair and not _UNIT.match(pair["name"])]
    things, counts = {pair["name"][:3].lower() for pair in pairs}, {pair["count"] for pair in pairs}
    are_leading = all(pair.start("count") == 0 for pair in pairs)  # then `green` beside them is one green
    if len(things) == (len(pairs) if are_leading else len(names)) and len(counts) > 1:
        mended = ", ".join(
            f"{pair['name']}: {_COUNT_WORDS.get(pair['count'].lower(), pair['count'])}" for pair in pairs[:8]
        ) + (", …" if len(pairs) < len(names) else "")
        raise node.error(
            "in a list, each of these would be a name, all equally likely",
            f"write urn: {{{mended}}} for counts, or put the names in quotes",
        )


def _refuse_probabilities_after_names(names: list[str], node: DocumentNode) -> None:
    pairs = [
        pair for name in names if not name.isalnum() and (pair := re.fullmatch(_NUMBER_AFTER_NAME, name))
    ]
    if len(names) < 2 or len({pair[1] for pair in pairs}) < len(names):
        return
    values = [read_outcome(pair[3]) for pair in pairs if pair[3] != "rest"]
    if None in values:
        return
    total = sum(filter(None, values))
    are_probabilities = total == 1 and 1 not in values if len(values) == len(pairs) else 0 < total < 1
    if are_probabilities or all(pair[2] for pair in pairs):
        mended = ", ".join(f"{pair[1]}: {pair[3]}" for pair in pairs[:8])
        raise node.error(
            "in a list, each of these would be a name, all equally likely", f"write {{{mended}}}"
        )


def check_numeric_names(items: Sequence[DocumentNode]) -> None:
    """A query finds a number by its value, so two spellings of it in one fork would be added up."""
    values = [read_outcome(item.value) for item in items]
    # Leading zeros tell names apart among words, in strings of bits, and in roulette's 00.
    are_bits = len(items) > 2 and all(set(item.value) <= set("01") for item in items)
    has_codes = are_bits or None in values
    first: dict[tuple[Fraction, str], str] = {}
    for item, value in zip(items, values, strict=True):
        name = item.value.strip()
        if value is None or (re.match(r"0\d", name) and (has_codes or item.is_quoted or value == 0)):
            continue
        currency = "".join(sign for sign in CURRENCY_SIGNS if sign in name)
        if (other := first.setdefault((value, currency), name)) != name:
            raise item.error(
                f"'{shortened(other)}' and '{shortened(name)}' are the same number",
                "make them one branch, or give them names that are not numbers",
            )


def check_amounts(kind: str, entries: Mapping[str, tuple[DocumentNode, DocumentNode]]) -> None:
    """Refuse a range, a total or an even split that is typed as one branch and its number."""
    percentages = [amount for _, amount in entries.values() if amount.value.endswith("%")]
    for name, (key, amount) in entries.items():
        if kind == "weights" and percentages and amount.value.isdecimal() and int(amount.value[:9]) > 1:
            raise amount.error(
                f"beside {percentages[0].value}, this weight may lack its % sign",
                "write % after every weight or none",
            )
        if amount.value == "50/50" and any(other.word == "rest" for _, other in entries.values()):
            raise amount.error("'50/50' is 1 as a fraction", "for an even split, write 50%; else write 1")
        if key.is_quoted:
            continue
        if key.word in _TOTALS and kind != "branches" and len(entries) > 2:
            if _sum_of(entries) == 2 * (read_outcome(amount.value) or -1):
                raise key.error(
                    f"'{name}' is the sum of the others, but would be one more outcome",
                    "remove it, or put the name in quotes",
                )
        elif _may_be_per_number(kind, name, entries):
            raise key.error(
                f"is {shortened(amount.value)} for each number of '{name}', or for all of them together?",
                f"give each number its own branch, or name one outcome such as 'any of {_in_words(name)}'",
            )


def row_without_outcomes(node: DocumentNode) -> ProbtreeError:
    return node.error(
        "this list names outcomes, not probabilities",
        "name each outcome, as in {a: 0.3, b: 0.7}, or list them under 'outcomes'; if these are the outcomes, put them in quotes",
    )


def _is_dotted_range(name: str) -> bool:
    return (".." in name or "…" in name) and bool(re.fullmatch(_DOTTED_RANGE, name))


def _in_words(name: str) -> str:
    return listing(re.split(r" *(?:\.{2,}|…) *", as_range(name) or name), "to")


def _may_be_per_number(
    kind: str, name: str, entries: Mapping[str, tuple[DocumentNode, DocumentNode]]
) -> bool:
    """`{1..5: 0.1, 6: rest}`. The name is one band where the other reading does not fit, or among other bands."""
    is_dotted = _is_dotted_range(name)
    if ends := _WRITTEN_RANGE.fullmatch(_in_words(name) if is_dotted else name):
        size = int(ends[2]) - int(ends[1]) + 1
    else:
        size = name.count(",") + 1 if all(map(str.isdecimal, name.split(", "))) else 1 + is_dotted
    if size < 2 or not (is_dotted or all(other.isdecimal() or other == name for other in entries)):
        return False
    if kind != "branches":
        return is_dotted and (len(entries) == 1 or any(other.isdecimal() for other in entries))
    stated = {other: pair for other, pair in entries.items() if pair[1].word != "rest"}
    total = _sum_of(stated)
    if len(stated) == len(entries) or total is None:
        return is_dotted and total != 1
    probability = read_outcome(entries[name][1].value) or 0
    return probability > 0 and total + (size - 1) * probability < 1


def _sum_of(entries: Mapping[str, tuple[DocumentNode, DocumentNode]]) -> Fraction | None:
    values = [read_outcome(amount.value) for _, amount in entries.values()]
    return None if None in values else sum(filter(None, values), Fraction(0))
