"""Judging one number: correct, then a slip's exact value, then close, then a slip's rounded value."""

from __future__ import annotations

import re
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, partial
from typing import Literal, NamedTuple

from probtree.explain.answers import last_place
from probtree.grade.answers.number_answers import TypedNumber, coarseness, in_english_signs, other_meanings
from probtree.grade.answers.statements import Statement, read_statement
from probtree.grade.answers.subject import Subject
from probtree.grade.answers.unreadable import Cause, Unreadable
from probtree.grade.answers.verdicts import (
    CLOSE_WITHIN,
    ByValue,
    Verdict,
    agrees_to,
    digits_fit,
    has_two_digits,
    is_acceptable,
    is_exactly,
    is_extreme,
    is_within,
    nearness,
    reach,
    roughly,
)
from probtree.grade.answers.words import LOSING, PAYING, pattern
from probtree.grade.feedback import ANSWER, before_rounding, filled
from probtree.grade.mistake_words import mistake_words
from probtree.grade.slips.early_rounding import Rounded, rounded_early
from probtree.grade.slips.query_slips import slips_of
from probtree.grade.slips.slip import Slip, SlipName
from probtree.letters import has_letters
from probtree.model.arithmetic import Real
from probtree.model.exercise import Precision
from probtree.model.expressions import Arithmetic, Expression, Measure, asks_probability, nodes
from probtree.notation import ENGLISH, Conventions, Node, message
from probtree.notation.nodes import Message, spaced, whole
from probtree.numbers import Number
from probtree.query.lenient import Reading
from probtree.query.printer import Printer
from probtree.solve import Solver
from probtree.solve.answers import Answerer

Mistake = SlipName | Literal["truncated", "too-coarse", "rounded-early", "not-simplified"]


class Ruling(NamedTuple):
    """`quoted` is the part of the answer that `feedback` speaks of."""

    verdict: Verdict
    mistake: Mistake | None
    feedback: Node
    quoted: str = ""


class Rubric(NamedTuple):
    """`query` is the question as typed, which may label an answer."""

    query: str = ""
    tolerance: Fraction | None = None
    precision: Precision | None = None
    is_branch: bool = False  # of a student's tree
    conventions: Conventions = ENGLISH


CORRECT = Ruling("correct", None, message("Correct."))

_DECIMAL = re.compile(r"\d[.,]\d\d")
_LOSING, _PAYING = pattern(LOSING), pattern(PAYING)
_ROUNDED_INPUTS_WITHIN = 2000  # one part in so many: three significant digits agree
_ROUNDING_FAULTS = {
    "truncated": message("{answer} is cut off after its last digit.", answer=ANSWER),
    "too-coarse": message("{answer} is rounded too far.", answer=ANSWER),
}
_PRECISION_ASKED = {
    "dp": message("The question asks for the answer to {digits} d.p."),
    "sf": message("The question asks for the answer to {digits} s.f."),
    "exact": message("The question asks for the exact value, such as a fraction."),
    "lowest terms": message("The question asks for a fraction in its lowest terms."),
}


class NumberJudge:
    """Slips and early roundings are computed when an answer first needs them."""

    def __init__(
        self,
        query: Node,
        value: Real,
        is_probability: bool,
        rubric: Rubric,
        slips: Callable[[], list[Slip]] = list,
        roundings: Callable[[], list[Rounded]] = list,
        subject: Subject | None = None,
    ) -> None:
        self._subject = subject
        self._query, self.value, self._is_probability, self._rubric = query, value, is_probability, rubric
        self._tolerance, self._precision = rubric.tolerance, rubric.precision
        self._find_slips, self._find_roundings = slips, roundings
        self._size, self._margin = roughly(value), roughly(rubric.tolerance or 0.0)

    @classmethod
    def of(cls, answerer: Answerer, expression: Expression, value: Real, rubric: Rubric) -> NumberJudge:
        return cls(
            Printer(answerer.names).expression(expression),
            value,
            0 <= value <= 1 and _is_probability(expression),
            rubric,
            partial(slips_of, answerer, expression, value),
            partial(rounded_early, answerer, expression) if isinstance(answerer, Solver) else list,
            Subject(answerer, expression, rubric.query, value),
        )

    def rule(self, text: str) -> Ruling:
        """Raises if the text states no one number, or if it is in doubt which number is meant."""
        respelt = in_english_signs(text, self._rubric.conventions)
        statement = read_statement(respelt, self._rubric.query)
        result = self._result(statement)
        ruling = self._rule_value(result)
        if self._may_be_a_loss(statement, result.reading):
            raise Unreadable(Cause.WORDS)
        if is_acceptable(ruling.verdict):
            if self._subject and any(map(self._subject.differs_from, statement.labels)):
                raise Unreadable(Cause.OTHER_SUBJECT)
            if ruling.mistake == "rounded-early" and _is_round_fraction(result.reading):
                raise Unreadable(Cause.NEAR_FRACTION)  # 13/100 may be 0.13, or a miscount near 2/15
        if ruling.verdict == "wrong" and self._is_probability and result.unit:
            raise Unreadable(Cause.WORDS)  # a probability has no unit: `0.6 recuring`, `2 fifteenths`
        if ruling.verdict == "wrong" and any(
            self._is_right(reading)
            for value in (*statement.others, *other_meanings(result))
            for reading in value.readings
        ):
            raise Unreadable(Cause.UNCLEAR)
        at = respelt.rfind(result.text)
        as_typed = text[at : at + len(result.text)] if at >= 0 else result.text
        return Ruling(ruling.verdict, ruling.mistake, ruling.feedback, as_typed)

    def _result(self, statement: Statement) -> TypedNumber:
        """The finest of the result's spellings."""
        wants_exact = self._precision and self._precision.kind == "exact"
        calculation = [statement.calculation] if wants_exact and statement.calculation else []
        return min(statement.spellings + calculation, key=lambda value: coarseness(value.reading))

    def _may_be_a_loss(self, statement: Statement, answer: Reading) -> bool:
        """Whether the verdict hangs on a word that may stand for a minus sign, as in `130 loss`."""
        if self._is_probability or answer.value <= 0 or _LOSING.search(self._rubric.query):
            return False
        said = " ".join(statement.labels)
        if _LOSING.search(said) and self._is_right(answer):
            return True
        is_outgoing = _LOSING.search(said) or _PAYING.search(said)
        return bool(is_outgoing) and self._is_right(answer._replace(value=-answer.value))

    def _is_right(self, answer: Reading) -> bool:
        return is_acceptable(self._rule_reading(answer, "").verdict)

    def _rule_value(self, value: TypedNumber) -> Ruling:
        rulings = [self._rule_reading(reading, value.text) for reading in value.readings]
        # A reading of 2,097 that fits is no coincidence: it is the one that was meant.
        fitting = [ruling for ruling in rulings if is_acceptable(ruling.verdict)]
        if len(rulings) > 1 and not fitting:
            raise Unreadable(Cause.AMBIGUOUS)
        return (fitting or rulings)[0]

    def _rule_reading(self, answer: Reading, said: str) -> Ruling:
        if self._is_probability and answer.form == "odds":
            if not any(mark in said for mark in ".,/%"):
                feedback = message(
                    "{answer} is a ratio, which states odds. Give a probability as a fraction, a decimal or a percentage.",
                    answer=ANSWER,
                )
                return Ruling("wrong", "odds", feedback)
            if " : " not in said:  # with a spaced colon it is a division, as much of Europe writes one
                raise Unreadable(Cause.SEVERAL_VALUES)
        ruling = self._rule_number(answer, said)
        return self._held_to(self._precision, answer, said, ruling) if self._precision else ruling

    def _held_to(self, precision: Precision, answer: Reading, said: str, ruling: Ruling) -> Ruling:
        """The ruling under the question's precision. A more precise answer is as good as the one asked for."""
        is_exact = (
            is_exactly(answer, self.value) if isinstance(self.value, float) else answer.value == self.value
        )
        if precision.kind == "lowest terms":
            is_fraction = answer.form in ("fraction", "frequency", "odds") or said.lstrip("-−").isdecimal()
            is_met = is_exact and is_fraction and answer.is_reduced
        elif precision.kind == "exact":
            is_met = is_exact
        else:
            power = last_place(self.value, precision)
            is_met = agrees_to(answer, self.value, power)
            if is_met and (answer.value / Fraction(10) ** power).denominator == 1:
                return CORRECT  # however far off the rounding that was asked for is
        is_rounding_fault = ruling.mistake in _ROUNDING_FAULTS
        if (is_met and is_acceptable(ruling.verdict)) or (
            ruling.verdict == "wrong" and not is_rounding_fault
        ):
            return ruling
        mistake: Mistake = "not-simplified" if is_exact else ruling.mistake or "too-coarse"
        if is_exact:
            finding = message("{answer} has the right value.", answer=ANSWER)
        else:
            finding = message("{answer} is not precise enough.", answer=ANSWER)
        asked = filled(_PRECISION_ASKED[precision.kind], digits=whole(precision.digits))
        return Ruling("wrong", mistake, spaced(finding, asked))

    def _rule_number(self, answer: Reading, said: str) -> Ruling:
        low, high = reach(answer, self._margin)
        is_in_reach = low <= self._size <= high
        near = nearness(answer, self.value, self._tolerance, self._is_probability) if is_in_reach else None
        if near == "correct":
            return CORRECT
        slips = self._slips.between(low, high)
        if exact := slips and [slip for slip in slips if is_exactly(answer, slip.value)]:
            return slipped(exact, self._query, self._rubric)
        if near:
            return self._misrounded("close", near)
        is_barred = self._is_probability and is_extreme(answer)
        is_near = not is_barred and is_within(answer, self.value, CLOSE_WITHIN)
        if is_near and (finding := self._early_rounding(answer, said, low, high)):
            advice = message("Round only at the end, which gives {value}.", value=self._shown)
            return Ruling("close", "rounded-early", spaced(finding, advice))
        may_fit = (is_in_reach or answer.is_inverted) and answer.value and not is_barred
        is_rounded, is_cut = digits_fit(answer, self.value) if may_fit else (False, False)
        if is_rounded:
            return self._misrounded("wrong", "too-coarse")
        if rounded := slips and [slip for slip in slips if self._fits(answer, slip)]:
            return slipped(rounded, self._query, self._rubric)
        if is_cut:
            return self._misrounded("wrong", "truncated")
        return self._unexplained(answer, is_near)

    def _early_rounding(self, answer: Reading, said: str, low: float, high: float) -> Node | None:
        for value, finding in self._roundings.between(low, high) if has_two_digits(answer) else ():
            if is_exactly(answer, value) or digits_fit(answer, value)[0]:
                return finding
        is_from_decimals = answer.form == "formula" and _DECIMAL.search(said)
        if is_from_decimals and is_within(answer, self.value, _ROUNDED_INPUTS_WITHIN):
            return message("{answer} is worked out from rounded numbers.", answer=ANSWER)
        return None

    def _fits(self, answer: Reading, slip: Slip) -> bool:
        is_probability = self._is_probability and 0 <= slip.value <= 1
        near = nearness(answer, slip.value, self._tolerance, is_probability)
        return near == "correct" or (near == "too-coarse" and not is_extreme(answer))

    def _misrounded(self, verdict: Verdict, fault: Literal["truncated", "too-coarse"]) -> Ruling:
        if verdict == "close":
            advice = message(
                "Round {value} to the nearest, and keep three significant digits.", value=self._shown
            )
        else:  # the value is still to be found
            advice = message("Round to the nearest, and keep three significant digits.")
        return Ruling(verdict, fault, spaced(_ROUNDING_FAULTS[fault], advice))

    def _unexplained(self, answer: Reading, is_near: bool) -> Ruling:
        top, bottom = answer.value.as_integer_ratio()
        if not self._is_probability or 0 < top < bottom:
            return self._near_miss if is_near else self._far_miss
        if top == bottom:
            feedback = message(
                "{answer} would make the event certain, and it is not. Give enough digits to show the difference."
            )
        elif top == 0:
            feedback = message(
                "{answer} would make the event impossible, and it is not. Give enough digits to show the difference."
            )
        else:
            feedback = message(
                "{answer} cannot be a probability, which lies between 0 and 1. Work {query} out again."
            )
        return self._wrong(feedback)

    def _wrong(self, feedback: Message) -> Ruling:
        return Ruling("wrong", None, filled(feedback, answer=ANSWER, query=self._query))

    @cached_property
    def _near_miss(self) -> Ruling:
        return self._wrong(
            message("{answer} is near {query}, but is not a rounding of it. Check your arithmetic.")
        )

    @cached_property
    def _far_miss(self) -> Ruling:
        return self._wrong(
            message("{answer} is not {query}, and matches no common slip. Check each step of your working.")
        )

    @cached_property
    def slips(self) -> list[Slip]:
        """Letters that cancel in the value may remain in a slip, which no number then matches."""
        return [slip for slip in self._find_slips() if not has_letters(slip.value)]

    @cached_property
    def _slips(self) -> ByValue[Slip]:
        return ByValue((slip.value, slip) for slip in self.slips)

    @cached_property
    def _roundings(self) -> ByValue[Rounded]:
        distinct = {entry.value: entry for entry in reversed(self._find_roundings())}
        return ByValue((value, entry) for value, entry in reversed(distinct.items()))

    @cached_property
    def _shown(self) -> Node:
        return before_rounding(self.value)


def slipped(slips: list[Slip], query: Node, rubric: Rubric) -> Ruling:
    name, _, finding, advice = slips[0]
    if rubric.is_branch:
        sentences = [message("This branch needs {query}: {advice}", query=query, advice=advice)]
    else:
        sentences = [message("The question asks for {query}: {advice}", query=query, advice=advice)]
    if others := dict.fromkeys(slip.name for slip in slips if slip.name != name):
        sentences.append(message("That is the likeliest slip ({slip}).", slip=mistake_words(name)))
        sentences += [
            message("Another slip ({slip}) gives the same number.", slip=mistake_words(each))
            for each in others
        ]
    return Ruling("wrong", name, spaced(finding, *sentences))


def _is_round_fraction(answer: Reading) -> bool:
    """One such as 1/3 or 13/100, on which rounded working lands too easily to show how it came about."""
    denominator = answer.value.denominator
    return answer.form == "fraction" and (denominator < 10 or 1000 % denominator == 0)


def _is_probability(expression: Expression) -> bool:
    """`P(A)`, and what the sum and product rules make of such: `1 - P(A) * P(B)`."""
    parts = list(nodes(expression, into_measures=False))
    return any(isinstance(part, Measure) for part in parts) and all(
        asks_probability(part)
        or (isinstance(part, Number) and abs(part.value) == 1)
        or (isinstance(part, Arithmetic) and part.op in "+*")
        or type(part) is tuple
        for part in parts
    )
