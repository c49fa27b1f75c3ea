"""Which numbers each row of a class's file was given, and answers that belong to other numbers."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction

from probtree.errors import ProbtreeError, listing
from probtree.grade.answers.statements import read_statement
from probtree.grade.classes.names import VARIANT_HEADING
from probtree.grade.paper import Item, Paper
from probtree.grade.verdicts import Check
from probtree.notation import Node, message
from probtree.numbers import Number
from probtree.query import parse_number
from probtree.query.names import folded
from probtree.read.picks import MOST_NUMBERED, canonical_key, number_of
from probtree.read.tables.table import Table

Dealer = Callable[[str, list[str]], str | None]  # a student's key, from the name and the row
Items = dict[int, Item]  # by column

_FEWEST_LOST = 3  # students with no right answer, before the keys are doubted
_TYPED_KEY = re.compile(rf"(?:(?:{VARIANT_HEADING.pattern}|gruppe)\b[ :#.]*)?(.+?)\.?", re.I | re.S)


def typed_key(text: str) -> str:
    """Without the word that the sheet prints before it."""
    match = _TYPED_KEY.fullmatch(text.strip())
    return match[1] if match and match[1] != "-" else ""


def _identity(key: str) -> int | str:
    return number_of(canonical_key(key)) or canonical_key(key)


class RowVariants:
    """Finds the columns that tell the variants apart, and refuses a class that has none."""

    def __init__(self, paper: Paper, table: Table, heading: str | None, dealer: Dealer | None) -> None:
        self._paper, self._table, self._dealer = paper, table, dealer
        scenarios = [answerer.scenario for answerer in paper.answerers]
        drawn = {name: s for s in scenarios for name in s.variant.picks if name not in s.replaced}
        if (heading or dealer) and not drawn:
            raise ProbtreeError(
                "--variant-column and --students tell variants apart, but no number here is picked",
                hint="to name the column of students, use --names",
            )
        headed = [i for i, text in enumerate(table.header) if drawn and VARIANT_HEADING.fullmatch(text)]
        self.key_column = table.column(heading) if heading else headed[0] if headed else None
        self.value_columns = self._value_columns(set(drawn))
        self.columns = [*self.value_columns, *([] if self.key_column is None else [self.key_column])]
        self._heading = "" if self.key_column is None else table.header[self.key_column]
        self._has_keys = self.key_column is not None or dealer is not None
        has_one_key = any(s.variant.key is not None for s in scenarios)
        if has_one_key and self._has_keys:
            raise ProbtreeError(
                f"--variant gives everyone the same numbers, but the students of {table.name} have their own",
                hint="leave out --variant",
            )
        lacking = [name for name in drawn if name not in self.value_columns.values()]
        if lacking and not (has_one_key or self._has_keys):
            raise ProbtreeError(
                f"{table.name} does not say which variant of {drawn[lacking[0]].source} each student had",
                table.heading_place(),
                f"add a column Variant, or one for {listing(lacking)}; or give --variant-column HEADING, "
                "--students ROSTER, or --variant KEY if all had the same",
            )
        self._dealt: dict[str, Items] = {}

    def keys(self, names: Sequence[str], rows: Sequence[list[str]]) -> list[str]:
        """Empty where it is unknown. Among numbered variants, any other text is a slip of the pen."""
        keys = ["" if self.key_column is None else typed_key(row[self.key_column]) for row in rows]
        if self._dealer:  # a student who names another variant than the roster's may have had another's sheet
            dealt = zip(map(self._dealer, names, rows), keys, strict=True)
            return [own if own and _identity(key or own) == _identity(own) else "" for own, key in dealt]
        numbered = [bool(key and number_of(canonical_key(key))) for key in keys]
        is_dealt = sum(numbered) * 2 > sum(map(bool, keys)) and VARIANT_HEADING.fullmatch(self._heading)
        return [key if fits or not is_dealt else "" for key, fits in zip(keys, numbered, strict=True)]

    def items_of(self, key: str, row: list[str], items: Items) -> tuple[str, Items | Node]:
        """The name of the row's variant, and its own questions or else why they are unknown."""
        values = {name: row[index].strip() for index, name in self.value_columns.items()}
        variant = ", ".join(filter(None, (key, *(f"{name} = {text}" for name, text in values.items()))))
        if self._has_keys and not key:
            return "", message("It is not known which variant this student had.")
        if not variant:
            return "", items
        if variant not in self._dealt:
            try:
                self._dealt[variant] = _counterparts(self._with_values(key, values), items)
            except ProbtreeError as error:
                cause = error.message if self._paper.conventions.is_english else variant
                return variant, message("This student's numbers cannot be used: {cause}.", cause=cause)
        return variant, self._dealt[variant]

    def borrowed(self, variant: str, checks: Sequence[Check]) -> dict[int, str]:
        """By position, each wrong answer that is right for another student's variant."""
        others = {name: items for name, items in self._dealt.items() if name != variant}
        return _right_for(checks, others)

    def refuse_other_keys(self, students: Sequence[Sequence[Check]], items: Items) -> None:
        """Sheets that were dealt as 1, 2, 3, … must not be marked by the numbers of other keys."""
        lost = [checks for checks in students if not any(check.is_acceptable() for check in checks)]
        if len(lost) < max(_FEWEST_LOST, len(students) / 2) or VARIANT_HEADING.fullmatch(self._heading):
            return
        keys = map(str, range(1, min(len(students), MOST_NUMBERED) + 1))
        numbered = {key: _counterparts(self._paper.variant(key), items) for key in keys}
        if sum(bool(_right_for(checks, numbered)) for checks in lost) * 2 > len(students):
            raise ProbtreeError(
                f"the answers in {self._table.name} fit the variants 1, 2, 3, …, not the keys under '{self._heading}'",
                hint="in place of --variant-column, give --students with the roster that the sheets were made from",
            )

    def _with_values(self, key: str, values: dict[str, str]) -> Paper:
        paper = self._paper.variant(key) if key else self._paper
        for name, text in values.items() if key else ():
            for answerer in paper.answerers:
                own, names = answerer.scenario.variant.picks.get(name), answerer.names
                if own and parse_number(own, names).value != parse_number(text, names).value:
                    raise ProbtreeError(f"the variant {key} has {name} = {own}, not {text}")
        return paper.with_settings(values) if values else paper

    def _value_columns(self, drawn: set[str]) -> dict[int, str]:
        """A pick in any letter case; another name under `let` only as it is spelt, and unless it is asked for."""
        asked = {asked.question.ask for asked in self._paper.asked}
        owners: dict[str, list[str]] = {}
        for scenario in (answerer.scenario for answerer in self._paper.answerers):
            stated = scenario.as_stated
            for name, value in stated.constants.items():
                if isinstance(value, Number) and name not in asked and name not in scenario.replaced:
                    owners.setdefault(name, []).append(scenario.source)
        picks = {folded(name): name for name in drawn}
        # Under a, b and c stand the answers to the parts, also where a number is called b.
        parts = [text for text in self._table.header if len(text) == 1 and self._paper.parts(text)]
        is_lettered = any(text not in owners and folded(text) not in picks for text in parts)
        found = {
            index: name
            for index, heading in enumerate(self._table.header)
            if (name := heading if heading in owners else picks.get(folded(heading), "")) in owners
            and not (is_lettered and heading in parts)
        }
        for name in found.values():
            if len(owners[name]) > 1 or list(found.values()).count(name) > 1:
                raise ProbtreeError(
                    f"the column '{name}' of {self._table.name} could be meant for several numbers",
                    hint="give each its own name under 'let', or use a column Variant",
                )
        return found


def _counterparts(paper: Paper, items: Items) -> Items:
    return {index: paper.counterpart(item) for index, item in items.items()}


def _right_for(checks: Sequence[Check], variants: Mapping[str, Items]) -> dict[int, str]:
    """Only the variant with the nearest value is tried, since judging a wrong answer is slow."""
    found = {}
    for position, check in enumerate(checks):
        if check.verdict != "wrong" or not isinstance(check.value, Fraction | float):
            continue
        judges = {name: list(items.values())[position].judge for name, items in variants.items()}
        values = {name: j.value for name, j in judges.items() if isinstance(j.value, Fraction | float)}
        with suppress(ProbtreeError, OverflowError):
            typed = read_statement(check.answer).spellings[0].reading.value
            nearest = min(values, key=lambda name: abs(float(values[name] - typed)), default=None)
            if nearest and judges[nearest].check(check.answer).is_acceptable():
                found[position] = nearest
    return found
