"""Judging one number: correct, then a slip's exact value, then close, then a slip's rounded value."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, partial
from typing import Literal, NamedTuple

from probtree.errors import ProbtreeError, listing
from probtree.grade.answers.number_answers import Answer, comma_readings, final_part, read_answer
from probtree.grade.answers.verdicts import (
    CLOSE_WITHIN,
    ByValue,
    Verdict,
    digits_fit,
    is_acceptable,
    is_exactly,
    is_extreme,
    is_within,
    nearness,
    reach,
    roughly,
)
from probtree.grade.slips.early_rounding import Rounded, rounded_early
from probtree.grade.slips.query_slips import slips_of
from probtree.grade.slips.slip import Slip, SlipName
from probtree.model.arithmetic import Real
from probtree.model.expressions import Arithmetic, Expression, Measure, Probability, nodes
from probtree.numbers import Format, Number
from probtree.solve import Solver
from probtree.solve.answers import Answerer
from probtree.text import shortened

Mistake = SlipName | Literal["truncated", "too-coarse", "rounded-early"]


class Ruling(NamedTuple):
    verdict: Verdict
    mistake: Mistake | None
    feedback: str


_CORRECT = Ruling("correct", None, "Correct.")


class NumberJudge:
    def __init__(
        self,
        query: str,
        value: Real,
        tolerance: Fraction | None,
        is_probability: bool,
        slips: Callable[[], list[Slip]] = list,
        roundings: Callable[[], list[Rounded]] = list,
    ) -> None:
        self._query, self._value, self._tolerance = query, value, tolerance
        self._is_probability = is_probability
        self._find_slips, self._find_roundings = slips, roundings
        self._size, self._margin = roughly(value), roughly(tolerance or 0.0)

    @classmethod
    def of(
        cls, answerer: Answerer, expression: Expression, query: str, value: Real, tolerance: Fraction | None
    ) -> NumberJudge:
        return cls(
            query,
            value,
            tolerance,
            0 <= value <= 1 and _is_probability(expression),
            partial(slips_of, answerer, expression, value),
            partial(rounded_early, answerer, expression) if isinstance(answerer, Solver) else list,
        )

    def rule(self, text: str) -> Ruling:
        try:
            return self._rule(read_answer(text), text)
        except ProbtreeError:
            # The two readings of 2,097 lie so far apart that one which fits is the one that was meant.
            for reading in comma_readings(text):
                if is_acceptable((ruling := self._rule(read_answer(reading), text)).verdict):
                    return ruling
            raise

    def _rule(self, answer: Answer, text: str) -> Ruling:
        low, high = reach(answer, self._margin)
        is_in_reach = low <= self._size <= high
        near = nearness(answer, self._value, self._tolerance, self._is_probability) if is_in_reach else None
        if near == "correct":
            return _CORRECT
        said = shortened(final_part(text))
        slips = self._slips.between(low, high)
        if exact := slips and [slip for slip in slips if is_exactly(answer, slip.value)]:
            return self._slipped(said, exact)
        if near == "truncated":
            return Ruling("close", near, f"{said} is cut off after its last digit. {self._better}")
        if near == "too-coarse":
            return Ruling("close", near, f"{said} is rounded too far. {self._better}")
        is_barred = self._is_probability and is_extreme(answer)
        is_near = not is_barred and is_within(answer, self._value, CLOSE_WITHIN)
        for value, how in self._roundings.between(low, high) if is_near else ():
            if is_exactly(answer, value) or digits_fit(answer, value)[0]:
                advice = f"Round only at the end, which gives {self._shown}."
                return Ruling(
                    "close", "rounded-early", f"{said} probably comes from rounding {how}. {advice}"
                )
        if rounded := slips and [slip for slip in slips if self._fits(answer, slip)]:
            return self._slipped(said, rounded)
        return Ruling("wrong", None, self._unexplained(answer, said, is_near, is_in_reach))

    def _fits(self, answer: Answer, slip: Slip) -> bool:
        is_probability = self._is_probability and 0 <= slip.value <= 1
        return nearness(answer, slip.value, self._tolerance, is_probability) == "correct"

    def _slipped(self, said: str, slips: list[Slip]) -> Ruling:
        first, named = slips[0], {slip.name: slip.what for slip in reversed(slips)}
        what = first.what
        if len(named) > 1:
            what = listing([f"{what} ({name})" for name, what in reversed(named.items())], "or")
        return Ruling(
            "wrong", first.name, f"{said} is {what}. The question asks for {self._query}: {first.advice}."
        )

    def _unexplained(self, answer: Answer, said: str, is_near: bool, is_in_reach: bool) -> str:
        top, bottom = answer.value.as_integer_ratio()
        if self._is_probability and not 0 <= top <= bottom:
            return (
                f"{said} cannot be a probability, which lies between 0 and 1. Work {self._query} out again."
            )
        if self._is_probability and is_extreme(answer):
            word = "certain" if top else "impossible"
            return f"{said} would make the event {word}, and it is not. Give enough digits to show the difference."
        if is_in_reach and not is_near and top and any(digits_fit(answer, self._value)):
            return f"{said} has too few digits, and is over 10% off. Keep two or three significant digits."
        if is_near:
            return f"{said} is near {self._query}, but is not a rounding of it. Check your arithmetic."
        return f"{said} is not {self._query}, and matches no common slip. Check each step of your working."

    @cached_property
    def _slips(self) -> ByValue[Slip]:
        return ByValue((slip.value, slip) for slip in self._find_slips())

    @cached_property
    def _roundings(self) -> ByValue[Rounded]:
        distinct = {entry.value: entry for entry in reversed(self._find_roundings())}
        return ByValue((value, entry) for value, entry in reversed(distinct.items()))

    @cached_property
    def _shown(self) -> str:
        return Format("decimal", 5).value(self._value).text

    @cached_property
    def _better(self) -> str:
        return f"Round {self._shown} to the nearest, and keep two or three significant digits."


def _is_probability(expression: Expression) -> bool:
    """`P(A)`, and what the sum and product rules make of such: `1 - P(A) * P(B)`."""
    parts = list(nodes(expression, into_measures=False))
    return any(isinstance(part, Measure) for part in parts) and all(
        (isinstance(part, Probability) and part.op == "P")
        or (isinstance(part, Number) and abs(part.value) == 1)
        or (isinstance(part, Arithmetic) and part.op in "+*")
        or type(part) is tuple
        for part in parts
    )
