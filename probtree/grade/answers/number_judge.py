"""Judging one number: correct, then a slip's exact value, then close, then a slip's rounded value."""

from __future__ import annotations

import re
from fractions import Fraction
from functools import cached_property

from probtree.errors import ProbtreeError
from probtree.explain.answers import last_place
from probtree.grade.answers.nearness import (
    CLOSE_WITHIN,
    ByValue,
    agrees_to,
    digits_fit,
    has_two_digits,
    is_exactly,
    is_extreme,
    is_within,
    nearness,
    reach,
    roughly,
)
from probtree.grade.answers.number_answers import TypedNumber, coarseness, in_english_signs, other_meanings
from probtree.grade.answers.remarks import read_among_remarks
from probtree.grade.answers.statements import Statement, read_statement
from probtree.grade.answers.unreadable import Cause, Unreadable
from probtree.grade.answers.value_judge import ValueJudge
from probtree.grade.answers.words import LOSING, PAYING
from probtree.grade.feedback import UNROUNDED, filled, quoting
from probtree.grade.slips.early_rounding import rounded_early
from probtree.grade.slips.slip import Slip
from probtree.grade.verdicts import CORRECT, Ruling, Verdict, is_acceptable
from probtree.model.arithmetic import Real
from probtree.model.exercise import Precision
from probtree.model.expressions import Arithmetic, Distribution, Measure, asks_probability, nodes
from probtree.notation import Node, message
from probtree.notation.nodes import spaced, whole
from probtree.numbers import Number
from probtree.query.lenient import Reading
from probtree.solve import Solver

_ROUNDED_INPUTS_WITHIN = 2000  # one part in so many: three significant digits agree
_ROUNDING_FAULTS = {
    "truncated": quoting("{answer} is cut off after its last digit."),
    "too-coarse": quoting("{answer} is rounded too far."),
}
_PRECISION_ASKED = {
    "dp": message("The question asks for the answer to {digits} d.p."),
    "sf": message("The question asks for the answer to {digits} s.f."),
    "exact": message("The question asks for the exact value, such as a fraction."),
    "lowest terms": message("The question asks for a fraction in its lowest terms."),
}


class NumberJudge(ValueJudge):
    def rule(self, text: str) -> Ruling:
        respelt = in_english_signs(text, self._answerer.scenario.conventions)
        try:
            ruling, said = self._rule_statement(read_statement(respelt, self._rubric.query))
        except ProbtreeError as error:
            if not (statement := read_among_remarks(respelt, self._subject)):
                raise
            try:
                ruling, said = self._rule_statement(statement)
            except Unreadable:
                raise error from None
        at = respelt.rfind(said)
        return Ruling(
            ruling.verdict, ruling.mistake, ruling.feedback, text[at : at + len(said)] if at >= 0 else said
        )

    def _rule_statement(self, statement: Statement) -> tuple[Ruling, str]:
        """With the text of the value that was judged."""
        result = self._result(statement)
        ruling = self._rule_value(result)
        if statement.labels and self._may_be_a_loss(" ".join(statement.labels), result.reading):
            raise Unreadable(Cause.WORDS)
        if ruling.verdict == "wrong":
            if self._is_probability and result.unit:
                raise Unreadable(Cause.WORDS)  # a probability has no unit: `0.6 recuring`
            for value in (*statement.others, *other_meanings(result)):
                if any(map(self._is_right, value.readings)):
                    raise Unreadable(Cause.UNCLEAR)
        elif any(self._subject.may_differ_from(label) for label in statement.labels):
            raise Unreadable(Cause.OTHER_SUBJECT)
        elif ruling.mistake == "rounded-early" and _is_round_fraction(result.reading):
            raise Unreadable(Cause.NEAR_FRACTION)  # 13/100 may be 0.13, or a miscount near 2/15
        return ruling, result.text

    def _result(self, statement: Statement) -> TypedNumber:
        """The finest of the result's spellings."""
        spellings, precision = statement.spellings, self._rubric.precision
        if statement.calculation and precision and precision.kind == "exact":
            spellings = [*spellings, statement.calculation]
        return min(spellings, key=lambda value: coarseness(value.reading))

    def _may_be_a_loss(self, said: str, answer: Reading) -> bool:
        """Whether the verdict hangs on a word that may stand for a minus sign, as in `130 loss`."""
        if self._is_probability or answer.value <= 0 or re.search(LOSING, self._rubric.query):
            return False
        if re.search(LOSING, said) and self._is_right(answer):
            return True
        is_outgoing = re.search(f"{LOSING}|{PAYING}", said)
        return bool(is_outgoing) and self._is_right(answer._replace(value=-answer.value))

    def _is_right(self, answer: Reading) -> bool:
        return is_acceptable(self._rule_reading(answer, "").verdict)

    def _rule_value(self, value: TypedNumber) -> Ruling:
        if len(value.readings) == 1:
            return self._rule_reading(value.reading, value.text)
        # A reading of 2,097 that fits is no coincidence: it is the one that was meant.
        for reading in value.readings:
            if is_acceptable((ruling := self._rule_reading(reading, value.text)).verdict):
                return ruling
        raise Unreadable(Cause.AMBIGUOUS)

    def _rule_reading(self, answer: Reading, said: str) -> Ruling:
        if self._is_probability and answer.form == "odds":
            if not any(mark in said for mark in ".,/%"):
                feedback = quoting(
                    "{answer} is a ratio, which states odds. Give a probability as a fraction, a decimal or a percentage."
                )
                return Ruling("wrong", "odds", feedback)
            if " : " not in said:  # with a spaced colon it is a division, as much of Europe writes one
                raise Unreadable(Cause.SEVERAL_VALUES)
        ruling, precision = self._rule_number(answer, said), self._rubric.precision
        return self._held_to(precision, answer, said, ruling) if precision else ruling

    def _held_to(self, precision: Precision, answer: Reading, said: str, ruling: Ruling) -> Ruling:
        """The ruling under the question's precision. A more precise answer is as good as the one asked for."""
        value = self.value
        is_exact = is_exactly(answer, value) if isinstance(value, float) else answer.value == value
        if precision.kind == "lowest terms":
            is_fraction = answer.form in ("fraction", "frequency", "odds") or said.lstrip("-−").isdecimal()
            is_met = is_exact and is_fraction and answer.is_reduced
        elif precision.kind == "exact":
            is_met = is_exact
        else:
            power = last_place(value, precision)
            is_met = agrees_to(answer, value, power)
            if is_met and (answer.value / Fraction(10) ** power).denominator == 1:
                return CORRECT  # however far off the rounding that was asked for is
        is_other_value = ruling.verdict == "wrong" and ruling.mistake not in _ROUNDING_FAULTS
        if is_other_value or (is_met and is_acceptable(ruling.verdict)):
            return ruling
        asked = filled(_PRECISION_ASKED[precision.kind], digits=whole(precision.digits))
        if is_exact:
            return Ruling("wrong", "not-simplified", spaced(quoting("{answer} has the right value."), asked))
        finding = quoting("{answer} is not precise enough.")
        return Ruling("wrong", ruling.mistake or "too-coarse", spaced(finding, asked))

    def _rule_number(self, answer: Reading, said: str) -> Ruling:
        tolerance = self._rubric.tolerance
        low, high = reach(answer, tolerance)
        is_in_reach = low <= self._size <= high
        near = nearness(answer, self.value, tolerance, self._is_probability) if is_in_reach else None
        if near == "correct":
            return CORRECT
        slips = self._slips.between(low, high)
        if exact := slips and [slip for slip in slips if is_exactly(answer, slip.value)]:
            return self._slipped(exact)
        if near:
            return self._misrounded("close", near)
        is_near = is_within(answer, self.value, CLOSE_WITHIN) and not self._is_barred(answer)
        if is_near and (finding := self._early_rounding(answer, said, low, high)):
            advice = message(
                "Round only at the end, which gives {value}.", value=UNROUNDED.decimal(self.value)
            )
            return Ruling("close", "rounded-early", spaced(finding, advice))
        may_fit = (is_in_reach or answer.is_inverted) and answer.value and not self._is_barred(answer)
        is_rounded, is_cut = digits_fit(answer, self.value) if may_fit else (False, False)
        if is_rounded:
            return self._misrounded("wrong", "too-coarse")
        if rounded := slips and [slip for slip in slips if self._fits(answer, slip)]:
            return self._slipped(rounded)
        if is_cut:
            return self._misrounded("wrong", "truncated")
        return self._unexplained(answer, is_near)

    def _is_barred(self, answer: Reading) -> bool:
        return self._is_probability and is_extreme(answer)

    def _early_rounding(self, answer: Reading, said: str, low: float, high: float) -> Node | None:
        for value, finding in self._roundings.between(low, high) if has_two_digits(answer) else ():
            if is_exactly(answer, value) or digits_fit(answer, value)[0]:
                return finding
        is_from_decimals = answer.form == "formula" and re.search(r"\d[.,]\d\d", said)
        if is_from_decimals and is_within(answer, self.value, _ROUNDED_INPUTS_WITHIN):
            return quoting("{answer} is worked out from rounded numbers.")
        return None

    def _fits(self, answer: Reading, slip: Slip) -> bool:
        is_probability = self._is_probability and 0 <= slip.value <= 1
        near = nearness(answer, slip.value, self._rubric.tolerance, is_probability)
        return near == "correct" or (near == "too-coarse" and not is_extreme(answer))

    def _misrounded(self, verdict: Verdict, fault: str) -> Ruling:
        if verdict == "close":
            advice = message(
                "Round {value} to the nearest, and keep three significant digits.",
                value=UNROUNDED.decimal(self.value),
            )
        else:  # the value is still to be found
            advice = message("Round to the nearest, and keep three significant digits.")
        return Ruling(verdict, fault, spaced(_ROUNDING_FAULTS[fault], advice))

    def _unexplained(self, answer: Reading, is_near: bool) -> Ruling:
        top, bottom = answer.value.as_integer_ratio()
        if not self._is_probability or 0 < top < bottom:
            return self._near_miss if is_near else self._no_slip
        if top == bottom:
            feedback = quoting(
                "{answer} would make the event certain, and it is not. Give enough digits to show the difference."
            )
        elif top == 0:
            feedback = quoting(
                "{answer} would make the event impossible, and it is not. Give enough digits to show the difference."
            )
        else:
            feedback = quoting(
                "{answer} cannot be a probability, which lies between 0 and 1. Work {query} out again."
            )
        return Ruling("wrong", None, filled(feedback, query=self._query))

    @cached_property
    def _near_miss(self) -> Ruling:
        feedback = quoting("{answer} is near {query}, but is not a rounding of it. Check your arithmetic.")
        return Ruling("wrong", None, filled(feedback, query=self._query))

    @cached_property
    def _size(self) -> float:
        return roughly(self.value)

    @cached_property
    def _is_probability(self) -> bool:
        """Of `P(A)`, and of what the sum and product rules make of such: `1 - P(A) * P(B)`."""
        if isinstance(self._expression, Distribution):
            return True
        parts = list(nodes(self._expression, into_measures=False))
        is_measured = 0 <= self.value <= 1 and any(isinstance(part, Measure) for part in parts)
        return is_measured and all(
            asks_probability(part)
            or (isinstance(part, Number) and abs(part.value) == 1)
            or (isinstance(part, Arithmetic) and part.op in "+*")
            or type(part) is tuple
            for part in parts
        )

    @cached_property
    def _slips(self) -> ByValue[Slip]:
        return ByValue((slip.value, slip) for slip in self.slips)

    @cached_property
    def _roundings(self) -> ByValue[tuple[Real, Node]]:
        findings: dict[Real, Node] = {}
        if self._rubric.seeks_slips and isinstance(self._answerer, Solver):
            for value, finding in rounded_early(self._answerer, self._expression):
                findings.setdefault(value, finding)
        return ByValue((entry[0], entry) for entry in findings.items())


def _is_round_fraction(answer: Reading) -> bool:
    """One such as 1/3 or 13/100, on which rounded working lands too easily to show how it came about."""
    denominator = answer.value.denominator
    return answer.form == "fraction" and (denominator < 10 or 1000 % denominator == 0)
