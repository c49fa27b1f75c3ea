"""A student's scenario, read so that a number which makes no sense spoils only its own branch."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from functools import cached_property, lru_cache, partial

from probtree.errors import ProbtreeError
from probtree.grade.answers.statements import read_answer
from probtree.model.arithmetic import ZERO, as_fraction
from probtree.model.forks import open_forks, remainder
from probtree.model.scenario import Fork, OpenFork, Scenario
from probtree.notation import NumberPolicy, plain
from probtree.notation.nodes import is_exact
from probtree.numbers import Number, Style, exact_text
from probtree.query.lenient import Reading
from probtree.query.lenient.formulas import FormulaReader
from probtree.read import DocumentNode, read_scenario
from probtree.solve import Solver

# A student may start from a copy of the exercise, whose questions need not fit their tree, or sign it.
_OF_THE_EXERCISE = ("text", "questions", "parts", "worksheet", "figures", "utility", "require")
_UNUSED_KEYS = (*_OF_THE_EXERCISE, "name", "class", "date")
_LEFT_OPEN = ("", "unknown")


class Written:
    """The number on a student's branch. It is spelt and read only on demand, as a tree may yet prove too large."""

    def __init__(self, number: Number, typed: str, reader: FormulaReader) -> None:
        self._number, self._typed, self._reader = number, typed, reader
        self.is_rest = typed.lower() == "rest"

    @cached_property
    def text(self) -> str:
        """Arithmetic as the student typed it; `rest`, a count or a name as the number that it comes to."""
        number = self._number
        if number.typed is not None:
            return number.typed
        if (answer := _answer(self._typed, self._reader)) and (
            answer.form == "odds" or (answer.value == number.value and answer.power is None)
        ):
            return self._typed
        shown = NumberPolicy().written(number)
        return plain(shown) if is_exact(shown) else exact_text(number.value)

    @cached_property
    def answer(self) -> Reading | None:
        """None if it cannot be read."""
        return _answer(self.text, self._reader)

    @property
    def is_zero(self) -> bool:
        return not self._number.value and self.answer is not None and not self.answer.value


def branch_reader(exercise: Scenario) -> FormulaReader:
    """A tree may also be in terms of the unknowns that the exercise goes on to find."""
    return FormulaReader.of(exercise, exercise.unknowns)


def read_student(document: DocumentNode, source: str, exercise: Scenario) -> Solver:
    reader = branch_reader(exercise)
    inherited = {name: exercise.constants[name] for name in reader.names}
    read = partial(read_scenario, source=source, any_sum=True, inherited=inherited)
    if exercise.letters or _has_no_facts(document):  # the letters are the exercise's
        document = _without(document, ("symbols", "unknowns"))
    unused = _UNUSED_KEYS if exercise.as_stated.decision_sites() else (*_UNUSED_KEYS, "payoff")
    try:
        scenario = read(_without(document, unused))
    except ProbtreeError:  # labels and facts, too, may name branches that the student left out
        scenario = read(_without(document, (*unused, "labels", "facts")))
    if scenario.estimate:
        raise ProbtreeError(f"{source} is an 'estimate', which has no branches to mark")
    left_open = open_forks(scenario)
    is_open = left_open or scenario.unknowns
    if is_open and scenario.facts and not any(map(_has_unreadable, left_open.values())):
        from probtree.solve.unknowns import completed

        return completed(scenario)
    return Solver(
        scenario.with_forks({i: _closed(fork, reader) for i, fork in left_open.items()}), check=False
    )


def written_as(text: str, is_rest: bool = False) -> Written:
    return Written(ZERO._replace(typed=text), "rest" if is_rest else "", FormulaReader())


@lru_cache(maxsize=4096)
def _answer(text: str, reader: FormulaReader) -> Reading | None:
    if reader.has_names(text):
        with suppress(ProbtreeError):
            return Reading(as_fraction(reader.read(text)))
    with suppress(ProbtreeError):
        return read_answer(text)
    return None


def _without(document: DocumentNode, keys: tuple[str, ...]) -> DocumentNode:
    if document.kind != "mapping":
        return document
    kept = DocumentNode("mapping", place=document.place)
    kept.children = [
        node for pair in document.pairs("a scenario") if pair[0].word not in keys for node in pair
    ]
    return kept


def _has_no_facts(document: DocumentNode) -> bool:
    return len(_without(document, ("facts",)).children) == len(document.children)


def _has_unreadable(fork: OpenFork) -> bool:
    return any(
        a == "unknown" and text.lower() != "unknown"
        for a, text in zip(fork.amounts, fork.typed, strict=False)
    )


def _closed(fork: OpenFork, reader: FormulaReader) -> Fork:
    """Each amount that is no number of a scenario file keeps its text, to be read as an answer is."""
    if fork.kind != "branches":
        raise ProbtreeError(
            f"a number in this '{fork.kind}' is missing or cannot be read, so none of its branches can be marked",
            fork.place,
            "write a number for each outcome, as in {red: 3, blue: 8}",
        )
    numbers, is_whole = [], True
    for amount, text in zip(fork.amounts, fork.typed or [""] * len(fork.amounts), strict=True):
        if isinstance(amount, Number):
            numbers.append(amount)
        elif amount != "rest":
            answer = _answer(text, reader)
            is_whole = is_whole and answer is not None
            style: Style = "fraction" if answer and answer.power is None else "decimal"
            typed = "" if text.lower() in _LEFT_OPEN else text
            numbers.append(Number(answer.value if answer else Fraction(0), style, typed))
    if "rest" in fork.amounts:
        rest = remainder(numbers) if is_whole else Number(Fraction(0), typed="rest")
        numbers.insert(fork.amounts.index("rest"), rest)
    return Fork(fork.outcomes, tuple(numbers), place=fork.place, typed=fork.typed)
