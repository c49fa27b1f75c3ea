"""Judging a formula in a scenario's letters. Any form that is equal to the right one is correct."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from math import isclose

from probtree.errors import ProbtreeError
from probtree.grade.answers.clauses import without_brackets
from probtree.grade.answers.number_judge import CORRECT, NumberJudge, Rubric, Ruling, slipped
from probtree.grade.answers.subject import Subject
from probtree.grade.answers.unreadable import Cause, Unreadable
from probtree.grade.answers.words import ALTERNATIVE, NEGATING, pattern
from probtree.grade.feedback import ANSWER, ONE_NUMBER
from probtree.grade.slips.query_slips import slips_of
from probtree.grade.slips.slip import Slip
from probtree.letters import Symbolic, SymbolicRoot, evaluated, has_letters
from probtree.model.arithmetic import Real
from probtree.model.expressions import Expression
from probtree.notation import Node, message
from probtree.notation.nodes import listed
from probtree.numbers import exact_text
from probtree.query.lenient.formulas import FormulaReader, NeedsBrackets
from probtree.query.printer import Printer
from probtree.solve.answers import Answerer
from probtree.text import outside_brackets

_TRIALS = 5  # values of the letters at which roots are compared
_DIVISOR = re.compile(r"/ ?(\w+ ?[-−+] ?\w+)(?![\w/])")
_DIFFERENCE = re.compile(r"(?<![\w^])\d+ ?[-−] ?[^\W\d]\b(?![\^(])")
_NOT_AN_EQUATION = pattern(rf"(?:[<>!/]|{NEGATING}) ?=$|(?:=.*|[\d)²] ){ALTERNATIVE} ")
_LAST_EQUALS = re.compile(r".*[=≈]", re.DOTALL)


def judge_of(
    answerer: Answerer,
    expression: Expression,
    value: Real,
    rubric: Rubric,
    seeks_slips: bool = True,
    reader: FormulaReader | None = None,
) -> Callable[[str], Ruling]:
    """What rules on answers whose right value is a number or a formula."""
    name, reader = (
        Printer(answerer.names).expression(expression),
        reader or FormulaReader.of(answerer.scenario),
    )
    if has_letters(value):
        slips = cache(partial(slips_of, answerer, expression, value)) if seeks_slips else list
        rule = partial(_rule_formula, reader, name, value, rubric, slips)
        return partial(_rule_labelled, Subject(answerer, expression, rubric.query, value), rule)
    value = evaluated(value)
    judge = (
        NumberJudge.of(answerer, expression, value, rubric)
        if seeks_slips
        else NumberJudge(name, value, True, rubric)
    )
    return partial(_rule_number, reader, judge, name) if reader.names else judge.rule


def how_to_answer(value: object) -> Node:
    if not has_letters(value):
        return ONE_NUMBER
    return message("Write one formula in {letters}.", letters=listed(value.letters.names))


def _result(text: str) -> str:
    """What follows a label or a working."""
    return _LAST_EQUALS.sub("", text).strip().rstrip(".")


def _rule_number(reader: FormulaReader, judge: NumberJudge, query: Node, text: str) -> Ruling:
    """The letters may cancel, or have values from --set."""
    if not reader.has_names(formula := _result(text)):
        return judge.rule(text)
    try:
        value = reader.read(formula)
    except ProbtreeError:
        return judge.rule(text)
    if has_letters(value):
        return _wrong(query, formula)
    return judge.rule(exact_text(Fraction(value)))._replace(quoted=formula)


def _rule_labelled(subject: Subject, rule: Callable[[str], Ruling], text: str) -> Ruling:
    """A right formula earns nothing if the words before it bound it, deny it or name something else."""
    ruling = rule(text)
    if ruling.verdict == "correct" and (lead := _LAST_EQUALS.match(text)):
        outside = without_brackets(lead[0])
        label = text[: next(iter(outside_brackets(text, "=≈")), 0)].strip()
        if _NOT_AN_EQUATION.search(outside):
            raise Unreadable(Cause.WORDS)
        if label and subject.differs_from(label):
            raise Unreadable(Cause.OTHER_SUBJECT)
    return ruling


def _rule_formula(
    reader: FormulaReader,
    query: Node,
    value: Symbolic,
    rubric: Rubric,
    slips: Callable[[], list[Slip]],
    text: str,
) -> Ruling:
    formula = _result(text)
    try:
        if isinstance(value, SymbolicRoot):
            return CORRECT if _is_root(reader, formula, value) else _wrong(query, formula)
        if value in reader.readings(formula):
            return CORRECT
        given = reader.read(formula)
        if _lacks_only_brackets(reader, formula, value):
            raise NeedsBrackets("brackets must show what it is divided by")
    except NeedsBrackets:
        raise Unreadable(Cause.BRACKETS) from None
    except ProbtreeError:
        raise Unreadable(Cause.NO_FORMULA) from None
    if not has_letters(given):
        feedback = message(
            "{answer} is one number, but {query} depends on {letters}. Give a formula.",
            answer=ANSWER,
            query=query,
            letters=listed(value.names),
        )
        return Ruling("wrong", None, feedback, formula)
    if fitting := [slip for slip in slips() if slip.value == given]:
        return slipped(fitting, query, rubric)._replace(quoted=formula)
    return _wrong(query, formula)


def _lacks_only_brackets(reader: FormulaReader, formula: str, value: Symbolic) -> bool:
    """Whether it is right with the brackets that were left out of `5/n * 4/n-1` or `2p * 1-p`."""
    as_one_fraction = f"({formula.replace('/', ')/(', 1)})"
    for bracketed in (_DIVISOR.sub(r"/(\1)", formula), _DIFFERENCE.sub(r"(\g<0>)", formula), as_one_fraction):
        with suppress(ProbtreeError):
            if value in reader.readings(bracketed):
                return True
    return False


def _is_root(reader: FormulaReader, formula: str, root: SymbolicRoot) -> bool:
    """Roots have no one form, so the two are compared as numbers."""
    for point in root.letters.typical(_TRIALS):
        values = [value.at(point) if has_letters(value) else value for value in reader.values]
        given = reader.read(formula, values)
        if given < 0 or not isclose(given**2, root.square.at(point), rel_tol=1e-12):
            return False
    return True


def _wrong(query: Node, formula: str) -> Ruling:
    feedback = message(
        "{answer} is not {query}, and matches no common slip. Check each step of your working.",
        answer=ANSWER,
        query=query,
    )
    return Ruling("wrong", None, feedback, formula)
