"""The verdict on an answer to one question, with its likely mistake and feedback."""

from __future__ import annotations

import re
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, partial
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.explain.distribution_entries import entry_event
from probtree.grade.answers.compound_answers import interval_ends, read_truth, table_entries
from probtree.grade.answers.formula_judge import how_to_answer, judge_of
from probtree.grade.answers.number_judge import CORRECT, Mistake, NumberJudge, Rubric, Ruling
from probtree.grade.answers.policy_judge import PolicyJudge
from probtree.grade.answers.statements import read_statement
from probtree.grade.answers.unreadable import Cause, Unreadable
from probtree.grade.answers.verdicts import VERDICTS, Verdict, is_acceptable
from probtree.grade.feedback import ANSWER, feedback_text
from probtree.grade.slips.query_slips import without_condition
from probtree.grade.slips.slip import Slip, computable, probability_query
from probtree.letters import evaluated, exported
from probtree.model.arithmetic import Real
from probtree.model.exercise import Precision
from probtree.model.expressions import (
    Distribution,
    Expression,
    Independent,
    Least,
    Summary,
    event_of,
)
from probtree.notation import Node, message
from probtree.notation.nodes import listed, spaced
from probtree.query.printer import Printer
from probtree.solve import Result, Solver, Value
from probtree.solve.answers import Answerer
from probtree.solve.decisions import DecisionSolver

_ENDS = message("Lower end"), message("Upper end")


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

    def fails(self, strict: bool = False) -> bool:
        return self.verdict != "unmarked" and not self.is_acceptable(strict)


class Teacher:
    """Stands in for the judge of a question that has no query."""

    query, value = "", None

    def check(self, answer: str) -> Check:
        return Check("", answer, "unmarked", None, None, "", None)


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
            problem = f"{result.query.text} has no value that could be given with 'precision: {precision}'"
            raise ProbtreeError(problem, result.query.place, "ask for digits, as in precision: 3 sf")
        self.query, self.value = result.query.text, result.value
        self._answerer, self._expression = answerer, result.query.expression
        self._rubric = Rubric(self.query, tolerance, precision, conventions=answerer.scenario.conventions)
        self._exact = self.value if type(self.value) is Fraction else None
        self._exported = exported(self.value)
        self._checks: dict[str, Check] = {}
        self._entries: dict[str, Callable[[str], Ruling]] = {}

    def check(self, answer: str) -> Check:
        if (check := self._checks.get(answer)) is None:
            check = self._checks[answer] = self.ruled(answer, self.ruling(answer))
        return check

    def ruled(self, answer: str, ruling: Ruling) -> Check:
        feedback = feedback_text(ruling.feedback, ruling.quoted, self._rubric.conventions)
        return Check(
            self.query, answer, ruling.verdict, ruling.mistake, self._exact, feedback, self._exported
        )

    def numbers(self) -> dict[Node, NumberJudge]:
        """A judge for each number of the answer, by its name. One that stands alone has none."""
        answerer, value, rubric = self._answerer, self.value, self._rubric
        if isinstance(value, tuple):
            return dict(zip(_ENDS, self._ends, strict=True))
        if not isinstance(value, dict):
            assert not isinstance(value, list)
            return {"": NumberJudge.of(answerer, self._expression, value, rubric)}
        return {
            name: NumberJudge.of(answerer, query, evaluated(p), rubric)
            if (query := self._entry_query(name))
            else NumberJudge(name, evaluated(p), True, rubric)
            for name, p in value.items()
        }

    def ruling(self, answer: str) -> Ruling:
        if not answer:
            return Ruling("missing", None, message("No answer was given."))
        rule, advice = self._kind
        try:
            return rule(answer)
        except Unreadable as error:
            cause = error.feedback
        except ProbtreeError:
            cause = message("Cannot read '{answer}' as a number.", answer=ANSWER)
        return Ruling("unreadable", None, spaced(cause, advice), answer)

    @cached_property
    def _kind(self) -> tuple[Callable[[str], Ruling], Node]:
        """How answers are judged, and the advice for one that is unreadable."""
        value = self.value
        if isinstance(value, bool):
            return self._truth, message("Write true or false.")
        if isinstance(value, list):
            assert isinstance(self._answerer, DecisionSolver)
            advice = message("Name the option for each case, as in: A; B if x, otherwise C.")
            return PolicyJudge(self._answerer), advice
        if isinstance(value, tuple):
            return self._interval, message("Write an interval such as 2.5 to 7.1.")
        if isinstance(value, dict):
            advice = message(
                "Write each probability by name, as in {outcome}: 1/4.", outcome=next(iter(value))
            )
            return partial(self._table, value), advice
        rule = judge_of(self._answerer, self._expression, value, self._rubric)
        if isinstance(self._expression, Least):
            rule = partial(_as_threshold, self._expression.name, rule)
        return rule, how_to_answer(value)

    def _truth(self, answer: str) -> Ruling:
        query = self._expression
        if read_truth(answer, isinstance(query, Independent)) is self.value:
            return CORRECT
        if isinstance(query, Independent):
            advice = message(
                "Events are independent only if the probability of both is the product of their own: compare the two."
            )
        else:
            advice = message("Work out each side, and compare them.")
        return Ruling("wrong", None, spaced(message("That is not right."), advice))

    def _interval(self, answer: str) -> Ruling:
        ends = interval_ends(answer)
        ends.sort(key=lambda end: read_statement(end).spellings[0].reading.value)
        return _worst(
            {name: judge.rule(end) for name, judge, end in zip(_ENDS, self._ends, ends, strict=True)}
        )

    @cached_property
    def _ends(self) -> list[NumberJudge]:
        query, ends = self._expression, self.value
        assert isinstance(query, Summary) and isinstance(ends, tuple)

        def prior_end(index: int) -> list[Slip]:
            return computable(
                [
                    lambda: without_condition(
                        self._answerer, query, lambda prior: self._answerer.interval(prior)[index]
                    )
                ]
            )

        name = Printer(self._answerer.names).expression(query)
        return [
            NumberJudge(name, end, False, self._rubric, partial(prior_end, index))
            for index, end in enumerate(ends)
        ]

    def _table(self, table: dict[str, Fraction], answer: str) -> Ruling:
        entries = table_entries(answer, list(table))
        rulings: dict[Node, Ruling] = {
            name: self._entry(name, table[name])(text) for name, text in entries.items()
        }
        if left_out := [name for name, p in table.items() if p and name not in entries]:
            if any(re.search(rf"\s{re.escape(name)} ?[=:]", answer) for name in left_out):
                raise Unreadable(Cause.NO_TABLE)  # it is there, but nothing parts it from the one before
            return Ruling(
                "wrong",
                None,
                message("Give {outcomes} a probability too.", outcomes=listed(left_out, most=4)),
            )
        return _worst(rulings)

    def _entry(self, name: str, value: Real) -> Callable[[str], Ruling]:
        if name not in self._entries:
            query = self._entry_query(name)
            self._entries[name] = judge_of(
                self._answerer, query or self._expression, value, self._rubric, seeks_slips=bool(query)
            )
        return self._entries[name]

    def _entry_query(self, name: str) -> Expression | None:
        answerer, query = self._answerer, self._expression
        assert isinstance(query, Distribution)
        event = entry_event(answerer, query, name) if isinstance(answerer, Solver) else None
        return probability_query(event, event_of(query.given)) if event else None


def _as_threshold(name: str, rule: Callable[[str], Ruling], answer: str) -> Ruling:
    """`n = 17`, `n ≥ 17` and `at least 17` all state a least n, whatever value the file gives it."""
    lead = rf"(?i)\b(?:{re.escape(name)} ?(?:>=|[=≥⩾])|at least|mindestens|au moins) ?(?=\d[^=]*$)"
    return rule(re.sub(lead, "", answer))


def _is_numerical(result: Result, precision: Precision) -> bool:
    """Whether the value is known only as a float. A standard deviation can still be written as a root."""
    query, value = result.query.expression, result.value
    is_root = isinstance(query, Summary) and query.op == "SD" and precision.kind == "exact"
    return not is_root and any(
        isinstance(end, float) for end in (value if isinstance(value, tuple) else [value])
    )


def _worst(parts: dict[Node, Ruling]) -> Ruling:
    name, ruling = max(parts.items(), key=lambda part: VERDICTS.index(part[1].verdict))
    feedback = message("{part}: {feedback}", part=name, feedback=ruling.feedback)
    return ruling if ruling.verdict == "correct" else ruling._replace(feedback=feedback)
