"""The verdict on an answer to one question, with its likely mistake and feedback."""

from __future__ import annotations

import re
from collections.abc import Callable
from fractions import Fraction
from functools import cache, cached_property, partial

from probtree.errors import ProbtreeError
from probtree.explain.distribution_entries import entry_event
from probtree.grade.answers.compound_answers import interval_ends, read_truth, table_entries
from probtree.grade.answers.formula_judge import how_to_answer, judge_of
from probtree.grade.answers.number_judge import NumberJudge
from probtree.grade.answers.policy_judge import PolicyJudge
from probtree.grade.answers.statements import read_statement
from probtree.grade.answers.unreadable import Cause, Unreadable
from probtree.grade.answers.value_judge import Rubric, ValueJudge
from probtree.grade.feedback import feedback_text, quoting
from probtree.grade.slips.slip import Slip, probability_query
from probtree.grade.verdicts import CORRECT, VERDICTS, Check, Ruling
from probtree.letters import exported
from probtree.model.exercise import Precision
from probtree.model.expressions import Distribution, Independent, Least, Summary, event_of
from probtree.notation import Node, message
from probtree.notation.nodes import listed, spaced
from probtree.query.lenient.formulas import FormulaReader
from probtree.query.printer import Printer
from probtree.solve import Result, Solver
from probtree.solve.answers import Answerer
from probtree.solve.decisions import DecisionSolver

_ENDS = message("Lower end"), message("Upper end")


class Teacher:
    """Stands in for the judge of a question that has no query."""

    query, name, value = "", "", None

    def check(self, answer: str) -> Check:
        return Check("", answer, "unmarked")

    def refuse(self, answer: str, cause: Node) -> Check:
        return self.check(answer)


class Judge:
    """Made once for a question. Each distinct answer is judged once."""

    def __init__(
        self,
        answerer: Answerer,
        result: Result,
        tolerance: Fraction | None = None,
        precision: Precision | None = None,
        slips: Callable[[], list[Slip]] | None = None,
    ) -> None:
        if precision and precision.kind in ("exact", "lowest terms") and _is_numerical(result, precision):
            problem = f"{result.query.text} has no value that could be given with 'precision: {precision}'"
            raise ProbtreeError(problem, result.query.place, "ask for digits, as in precision: 3 sf")
        self.query, self.value = result.query.text, result.value
        self._answerer, self._asked, self._expression = answerer, result.query, result.query.expression
        self._rubric = Rubric(
            self.query, FormulaReader.of(answerer.scenario), tolerance, precision, slips=slips
        )
        self._exact = self.value if type(self.value) is Fraction else None
        self._exported = exported(self.value)
        self.check, self._entry = cache(self._check), cache(self._judge_of_entry)

    @cached_property
    def name(self) -> Node:
        """The query in words."""
        return Printer(self._answerer.names).query(self._asked)

    def _check(self, answer: str) -> Check:
        return self._written(answer, self.ruling(answer))

    def refuse(self, answer: str, cause: Node) -> Check:
        return self._written(answer, Ruling("unreadable", None, cause))

    def _written(self, answer: str, ruling: Ruling) -> Check:
        verdict, mistake, feedback, quoted = ruling
        text = feedback_text(feedback, quoted, self._answerer.scenario.conventions)
        return Check(self.query, answer, verdict, mistake, self._exact, text, self._exported)

    def numbers(self) -> dict[Node, NumberJudge]:
        """A judge for each number of the answer, by its name. One that stands alone has none."""
        judges = (
            {name: self._entry(name) for name in self.value} if isinstance(self.value, dict) else self._parts
        )
        return {name: judge for name, judge in judges.items() if isinstance(judge, NumberJudge)}

    def ruling(self, answer: str) -> Ruling:
        if not answer:
            return Ruling("missing", None, message("No answer was given."))
        rule, advice = self._kind
        try:
            return rule(answer)
        except Unreadable as error:
            cause = error.feedback
        except ProbtreeError:
            cause = quoting("Cannot read '{answer}' as a number.")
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
        rule = self._parts[""].rule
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
        return _worst({name: self._parts[name].rule(end) for name, end in zip(_ENDS, ends, strict=True)})

    @cached_property
    def _parts(self) -> dict[Node, ValueJudge]:
        """The judges of an interval's ends, or of the one value."""
        assert not isinstance(self.value, dict | list)
        values = zip(_ENDS, self.value, strict=True) if isinstance(self.value, tuple) else [("", self.value)]
        return {
            name: judge_of(self._answerer, self._expression, value, self._rubric) for name, value in values
        }

    def _table(self, table: dict[str, Fraction], answer: str) -> Ruling:
        entries = table_entries(answer, list(table))
        rulings: dict[Node, Ruling] = {name: self._entry(name).rule(text) for name, text in entries.items()}
        if left_out := [name for name, p in table.items() if p and name not in entries]:
            if any(re.search(rf"\s{re.escape(name)} ?[=:]", answer) for name in left_out):
                raise Unreadable(Cause.NO_TABLE)  # it is there, but nothing parts it from the one before
            feedback = message("Give {outcomes} a probability too.", outcomes=listed(left_out, most=4))
            return Ruling("wrong", None, feedback)
        return _worst(rulings)

    def _judge_of_entry(self, name: str) -> ValueJudge:
        answerer, query = self._answerer, self._expression
        assert isinstance(query, Distribution) and isinstance(self.value, dict)
        event = entry_event(answerer, query, name) if isinstance(answerer, Solver) else None
        entry = probability_query(event, event_of(query.given)) if event else query
        return judge_of(answerer, entry, self.value[name], self._rubric._replace(seeks_slips=bool(event)))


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
    name, ruling = max(parts.items(), key=lambda part: list(VERDICTS).index(part[1].verdict))
    feedback = message("{part}: {feedback}", part=name, feedback=ruling.feedback)
    return ruling if ruling.verdict == "correct" else ruling._replace(feedback=feedback)
