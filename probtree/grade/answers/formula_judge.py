"""Judging a formula in a scenario's letters. Any form that is equal to the right one is correct."""

from __future__ import annotations

import re
from contextlib import suppress
from fractions import Fraction
from math import isclose

from probtree.errors import ProbtreeError
from probtree.grade.answers.clauses import without_brackets
from probtree.grade.answers.number_judge import NumberJudge
from probtree.grade.answers.unreadable import Cause, Unreadable
from probtree.grade.answers.value_judge import Rubric, ValueJudge
from probtree.grade.answers.words import ALTERNATIVE, NEGATING
from probtree.grade.feedback import quoting
from probtree.grade.verdicts import CORRECT, Ruling
from probtree.letters import SymbolicRoot, has_letters
from probtree.model.arithmetic import Real
from probtree.model.expressions import Expression
from probtree.notation import Node, message
from probtree.notation.nodes import listed
from probtree.numbers import exact_text
from probtree.query.lenient.formulas import NeedsBrackets
from probtree.solve.answers import Answerer
from probtree.text import outside_brackets

_TRIALS = 5  # values of the letters at which roots are compared
_DIVISOR = r"/ ?(\w+ ?[-−+] ?\w+)(?![\w/])"
_DIFFERENCE = r"(?<![\w^])\d+ ?[-−] ?[^\W\d]\b(?![\^(])"
_NOT_AN_EQUATION = rf"(?:[<>!/]|{NEGATING}) ?=$|(?:=.*|[\d)²] ){ALTERNATIVE} "


def judge_of(answerer: Answerer, expression: Expression, value: Real, rubric: Rubric) -> ValueJudge:
    """For answers whose right value is a number or a formula."""
    kind = (
        FormulaJudge if has_letters(value) else _LetteredNumberJudge if rubric.reader.names else NumberJudge
    )
    return kind(answerer, expression, value, rubric)


def how_to_answer(value: object) -> Node:
    if has_letters(value):
        return message("Write one formula in {letters}.", letters=listed(value.letters.names))
    return message("Write one number, such as 0.25, 25% or 1/4.")


class _LetteredNumberJudge(NumberJudge):
    """In a scenario with letters, which may cancel or have values from --set."""

    def rule(self, text: str) -> Ruling:
        reader, formula, value = self._rubric.reader, _parted(text)[1], None
        with suppress(ProbtreeError):
            value = reader.read(formula) if reader.has_names(formula) else None
        if value is None:
            return super().rule(text)
        ruling = self._no_slip if has_letters(value) else super().rule(exact_text(Fraction(value)))
        return ruling._replace(quoted=formula)


class FormulaJudge(ValueJudge):
    def rule(self, text: str) -> Ruling:
        """A right formula earns nothing if the words before it bound it, deny it or name something else."""
        lead, formula = _parted(text)
        try:
            ruling = self._rule_formula(formula)
        except ProbtreeError as error:
            raise Unreadable(
                Cause.BRACKETS if isinstance(error, NeedsBrackets) else Cause.NO_FORMULA
            ) from None
        if ruling.verdict == "correct" and lead:
            label = text[: next(outside_brackets(text, "=≈"), 0)].strip()
            if re.search(_NOT_AN_EQUATION, without_brackets(lead)):
                raise Unreadable(Cause.WORDS)
            if label and self._subject.may_differ_from(label):
                raise Unreadable(Cause.OTHER_SUBJECT)
        return ruling._replace(quoted=formula)

    def _rule_formula(self, formula: str) -> Ruling:
        reader, value = self._rubric.reader, self.value
        assert has_letters(value)
        if isinstance(value, SymbolicRoot):
            return CORRECT if self._is_root(formula, value) else self._no_slip
        if value in reader.readings(formula):
            return CORRECT
        given = reader.read(formula)
        if self._lacks_only_brackets(formula):
            raise NeedsBrackets("brackets must show what it is divided by")
        if not has_letters(given):
            feedback = quoting(
                "{answer} is one number, but {query} depends on {letters}. Give a formula.",
                query=self._query,
                letters=listed(value.names),
            )
            return Ruling("wrong", None, feedback)
        fitting = [slip for slip in self.slips if slip.value == given]
        return self._slipped(fitting) if fitting else self._no_slip

    def _lacks_only_brackets(self, formula: str) -> bool:
        """Whether it is right with the brackets that were left out of `5/n * 4/n-1` or `2p * 1-p`."""
        divisors, differences = re.sub(_DIVISOR, r"/(\1)", formula), re.sub(_DIFFERENCE, r"(\g<0>)", formula)
        for bracketed in (divisors, differences, f"({formula.replace('/', ')/(', 1)})"):
            with suppress(ProbtreeError):
                if self.value in self._rubric.reader.readings(bracketed):
                    return True
        return False

    def _is_root(self, formula: str, root: SymbolicRoot) -> bool:
        """Roots have no one form, so the two are compared as numbers."""
        reader = self._rubric.reader
        for point in root.letters.typical(_TRIALS):
            given = reader.read(formula, [v.at(point) if has_letters(v) else v for v in reader.values])
            if given < 0 or not isclose(given**2, root.square.at(point), rel_tol=1e-12):
                return False
        return True


def _parted(text: str) -> tuple[str, str]:
    """The label or working up to the last equals sign, and the result after it."""
    end = max(map(text.rfind, "=≈")) + 1
    return text[:end], text[end:].strip().rstrip(".")
