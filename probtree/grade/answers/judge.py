"""The verdict on an answer to one question, with its likely mistake and feedback."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from typing import NamedTuple

from probtree.errors import ProbtreeError, listing
from probtree.explain.distribution_entries import entry_clause
from probtree.grade.answers.compound_answers import interval_ends, read_truth, table_entries
from probtree.grade.answers.number_judge import Mistake, NumberJudge, Ruling
from probtree.grade.answers.verdicts import VERDICTS, Verdict, is_acceptable
from probtree.grade.slips.query_slips import prior_slip
from probtree.grade.slips.slip import Slip, computable
from probtree.model.arithmetic import Real
from probtree.model.expressions import (
    Distribution,
    Expression,
    Independent,
    Probability,
    Summary,
)
from probtree.model.scenario import Precision
from probtree.solve import Result, Solver, Value
from probtree.solve.answers import Answerer
from probtree.text import shortened


class Check(NamedTuple):
    """`value` is the query's; `exact` is the same where that is a rational number, else None."""

    query: str
    answer: str
    verdict: Verdict
    mistake: Mistake | None
    exact: Fraction | None
    feedback: str
    value: Value | None

    def is_acceptable(self, strict: bool = False) -> bool:
        return is_acceptable(self.verdict, strict)


class Judge:
    """Made once for a question. Its slips are computed when an answer first needs them."""

    def __init__(
        self,
        answerer: Answerer,
        result: Result,
        tolerance: Fraction | None = None,
        precision: Precision | None = None,
    ) -> None:
        self._precision = precision
        self.query, self.value = result.query.text, result.value
        self._answerer, self._expression, self._tolerance = answerer, result.query.expression, tolerance
        self._exact = self.value if isinstance(self.value, Fraction) else None
        self._checks: dict[str, Check] = {}
        self._entries: dict[str, NumberJudge] = {}

    def check(self, answer: str) -> Check:
        if (check := self._checks.get(answer)) is None:
            check = self._checks[answer] = self.ruled(answer, self._ruling(answer))
        return check

    def ruled(self, answer: str, ruling: Ruling) -> Check:
        verdict, mistake, feedback = ruling
        return Check(self.query, answer, verdict, mistake, self._exact, feedback, self.value)

    def _ruling(self, answer: str) -> Ruling:
        if not answer:
            return Ruling("missing", None, "No answer was given.")
        rule, form = self._kind
        try:
            return rule(answer)
        except ProbtreeError as error:
            cause = _cause(error)
            return Ruling("unreadable", None, f"Cannot read '{shortened(answer)}': {cause}. Write {form}.")

    @cached_property
    def _kind(self) -> tuple[Callable[[str], Ruling], str]:
        """How answers are judged, and the form that they take."""
        value = self.value
        if isinstance(value, bool):
            return self._truth, "true or false"
        if isinstance(value, tuple):
            return self._interval, "an interval such as 2.5 to 7.1"
        if isinstance(value, dict):
            return partial(self._table, value), f"each probability by name, as in {next(iter(value))}: 1/4"
        judge = NumberJudge.of(self._answerer, self._expression, self.query, value, self._tolerance)
        return judge.rule, "one number, such as 0.25, 25% or 1/4"

    def _truth(self, answer: str) -> Ruling:
        query = self._expression
        if read_truth(answer, isinstance(query, Independent)) is self.value:
            return Ruling("correct", None, "Correct.")
        if isinstance(query, Independent):
            advice = "Events are independent only if the probability of both is the product of their own: compare the two."
        else:
            advice = "Work out each side, and compare them."
        return Ruling("wrong", None, f"That is not right. {advice}")

    def _interval(self, answer: str) -> Ruling:
        rulings = [judge.rule(end) for judge, end in zip(self._ends, interval_ends(answer), strict=True)]
        return _worst(dict(zip(("Lower end", "Upper end"), rulings, strict=True)))

    @cached_property
    def _ends(self) -> list[NumberJudge]:
        query, ends = self._expression, self.value
        assert isinstance(query, Summary) and isinstance(ends, tuple)

        def prior_end(index: int) -> list[Slip]:
            if query.given is None:
                return []
            return [prior_slip(self._answerer.interval(replace(query, given=None))[index], query.given)]

        return [
            NumberJudge(
                f"that end of {self.query}",
                end,
                self._tolerance,
                False,
                partial(computable, [partial(prior_end, index)]),
            )
            for index, end in enumerate(ends)
        ]

    def _table(self, table: dict[str, Fraction], answer: str) -> Ruling:
        entries = table_entries(answer, list(table))
        rulings = {name: self._entry(name, table[name]).rule(text) for name, text in entries.items()}
        if left_out := [name for name, p in table.items() if p and name not in entries]:
            return Ruling("wrong", None, f"Give {listing(left_out, most=4)} a probability too.")
        return _worst(rulings)

    def _entry(self, name: str, value: Real) -> NumberJudge:
        if name not in self._entries:
            query = self._entry_query(name)
            self._entries[name] = (
                NumberJudge.of(self._answerer, query, self.query, value, self._tolerance)
                if query
                else NumberJudge(self.query, value, self._tolerance, is_probability=True)
            )
        return self._entries[name]

    def _entry_query(self, name: str) -> Expression | None:
        """The probability of one entry."""
        query = self._expression
        assert isinstance(query, Distribution)
        clause = entry_clause(self._answerer, query, name) if isinstance(self._answerer, Solver) else None
        return Probability("P", clause, query.given) if clause else None


def _cause(error: ProbtreeError) -> str:
    """The reader's own words; those of the query grammar would only puzzle a student."""
    is_plain = error.message.startswith(("it ", "an ", "a ", "C(", "this ")) or "ambiguous" in error.message
    return error.message.replace("this ", "it ", 1) if is_plain else "it is not a number"


def _worst(parts: dict[str, Ruling]) -> Ruling:
    name, ruling = max(parts.items(), key=lambda part: VERDICTS.index(part[1].verdict))
    return ruling if ruling.verdict == "correct" else ruling._replace(feedback=f"{name}: {ruling.feedback}")
