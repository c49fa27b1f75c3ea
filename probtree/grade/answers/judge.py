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
from probtree.grade.answers.number_judge import CORRECT, Mistake, NumberJudge, Ruling
from probtree.grade.answers.statements import read_statement
from probtree.grade.answers.unreadable import Unreadable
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
        if precision and precision.kind in ("exact", "lowest terms") and _is_numerical(result, precision):
            message = f"{result.query.text} has no value that could be given with 'precision: {precision}'"
            raise ProbtreeError(message, result.query.place, "ask for digits, as in precision: 3 sf")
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
        rule, advice = self._kind
        try:
            return rule(answer)
        except ProbtreeError as error:
            feedback = (
                error.feedback if isinstance(error, Unreadable) else "Cannot read '{answer}' as a number."
            )
            return Ruling("unreadable", None, f"{feedback.format(answer=shortened(answer))} {advice}")

    @cached_property
    def _kind(self) -> tuple[Callable[[str], Ruling], str]:
        """How answers are judged, and the advice for one that is unreadable."""
        value = self.value
        if isinstance(value, bool):
            return self._truth, "Write true or false."
        if isinstance(value, tuple):
            return self._interval, "Write an interval such as 2.5 to 7.1."
        if isinstance(value, dict):
            return partial(
                self._table, value
            ), f"Write each probability by name, as in {next(iter(value))}: 1/4."
        judge = NumberJudge.of(
            self._answerer, self._expression, self.query, value, self._tolerance, self._precision
        )
        return judge.rule, "Write one number, such as 0.25, 25% or 1/4."

    def _truth(self, answer: str) -> Ruling:
        query = self._expression
        if read_truth(answer, isinstance(query, Independent)) is self.value:
            return CORRECT
        if isinstance(query, Independent):
            advice = "Events are independent only if the probability of both is the product of their own: compare the two."
        else:
            advice = "Work out each side, and compare them."
        return Ruling("wrong", None, f"That is not right. {advice}")

    def _interval(self, answer: str) -> Ruling:
        ends, names = interval_ends(answer), ("Lower end", "Upper end")
        ends.sort(key=lambda end: read_statement(end).spellings[0].reading.value)
        return _worst(
            {name: judge.rule(end) for name, judge, end in zip(names, self._ends, ends, strict=True)}
        )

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
                self.query,
                end,
                self._tolerance,
                False,
                partial(computable, [partial(prior_end, index)]),
                precision=self._precision,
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
                NumberJudge.of(self._answerer, query, self.query, value, self._tolerance, self._precision)
                if query
                else NumberJudge(
                    self.query, value, self._tolerance, is_probability=True, precision=self._precision
                )
            )
        return self._entries[name]

    def _entry_query(self, name: str) -> Expression | None:
        """The probability of one entry."""
        query = self._expression
        assert isinstance(query, Distribution)
        clause = entry_clause(self._answerer, query, name) if isinstance(self._answerer, Solver) else None
        return Probability("P", clause, query.given) if clause else None


def _is_numerical(result: Result, precision: Precision) -> bool:
    """Whether the value is known only as a float. A standard deviation can still be written as a root."""
    query, value = result.query.expression, result.value
    is_root = isinstance(query, Summary) and query.op == "SD" and precision.kind == "exact"
    return not is_root and any(
        isinstance(end, float) for end in (value if isinstance(value, tuple) else [value])
    )


def _worst(parts: dict[str, Ruling]) -> Ruling:
    name, ruling = max(parts.items(), key=lambda part: VERDICTS.index(part[1].verdict))
    return ruling if ruling.verdict == "correct" else ruling._replace(feedback=f"{name}: {ruling.feedback}")
