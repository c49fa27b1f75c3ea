"""A scenario's document read into an answerer: for each draw of its picks, and again with other settings."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from probtree.errors import Place, Problems, ProbtreeError, listing, located
from probtree.model.expressions import Probability, Query, Summary, nodes
from probtree.model.forks import open_forks
from probtree.model.scenario import EMPTY, NO_VARIANT, Scenario, Variant
from probtree.query.names import names_meant
from probtree.read import DocumentNode, read_scenario
from probtree.read.constants import read_constants
from probtree.read.picks import (
    Draw,
    canonical_key,
    draws_as_listed,
    number_of,
    read_picks,
    shuffled_draws,
    with_draw,
)
from probtree.read.scenario import KEYS
from probtree.solve import Solver
from probtree.solve.answers import Answerer, ConstantsOnly

# A search is counted in draws, not in seconds, so that every machine finds the same one.
_PATIENCE = 2000  # failures in a row of a condition on the numbers alone
_TREE_COST = 10  # a draw whose tree was built counts as this many
_TYPO_COST = 50  # and one whose tree has the very fault of the last, which is likely a fault of the file
_PATIENCE_ONCE_FOUND = 30 * _PATIENCE

# The tests of a draw, in the order in which it meets them.
_NUMBERS, _TREE, _CONDITIONS, _QUESTIONS = range(4)


class Reading(NamedTuple):
    """A document with all that says how to read it. It is the `origin` of the answerers that it makes."""

    document: DocumentNode
    source: str
    settings: Mapping[str, str]
    language: str | None
    symbolic: Sequence[str]
    done: str
    drawn: Variant = NO_VARIANT  # the numbers that the document has in place of its picks
    variants: Variants | None = None

    def with_settings(self, settings: Mapping[str, str] = EMPTY) -> Answerer:
        """The questions and figures are checked only with no further settings, since those cannot change them."""
        overrides, problems = {**self.settings, **settings}, Problems()
        try:
            scenario = read_scenario(
                self.document,
                self.source,
                overrides,
                language=self.language,
                symbolic=self.symbolic,
                checks_questions=not settings,
                variant=self.drawn,
            )
            for entry in () if settings else scenario.figures:
                from probtree.figure.options import Options

                with problems.collect(), located(entry.place):
                    Options.read(entry.drawing_options)
            with problems.collect():
                solver = _solver(scenario, bool(self.symbolic))
                if self.done:
                    solver = solver.do(solver.parse_event(self.done, Place("<do>", 1, 1, self.done)))
        except RecursionError:
            raise ProbtreeError(
                f"the formulas of {self.source} nest too deeply", hint="use fewer names in between"
            ) from None
        problems.raise_any()
        kept = {
            own: text for name, text in overrides.items() for own in names_meant(name, scenario.constants)
        }
        solver.origin = self._replace(settings=kept)
        return solver

    def variant(self, key: object) -> Answerer:
        assert self.variants
        return self.variants.solver(key)


def _solver(scenario: Scenario, keeps_letters: bool) -> Answerer:
    """Each kind of scenario has its own. Those that a plain tree does without are imported here, when needed."""
    if scenario.estimate:
        from probtree.solve.continuous import ContinuousSolver

        return ContinuousSolver(scenario)
    is_open = scenario.facts or scenario.unknowns or open_forks(scenario)
    if sites := scenario.decision_sites():
        from probtree.solve.decisions import DecisionSolver

        if is_open:
            raise ProbtreeError(
                "a decision needs every number: 'facts' and unknowns do not go with one",
                scenario.facts[0].place if scenario.facts else sites[0].fork.place,
                "give the number under 'let'; --vary shows where the best option changes",
            )
        return DecisionSolver(scenario)
    if is_open:
        from probtree.solve.unknowns import completed, facts_that_leave_letters_open

        if keeps_letters and scenario.facts:
            scenario = scenario._replace(facts=facts_that_leave_letters_open(scenario))
        return completed(scenario._replace(stated=scenario))
    return Solver(scenario)


class _Rejection(ProbtreeError):
    reach = (_TREE, 0)  # how far the draw got


class Variants:
    """The draws of a file's picks that give a valid tree and meet its conditions. A name that is set is not drawn."""

    def __init__(self, reading: Reading) -> None:
        self._reading, settings = reading._replace(variants=self), reading.settings
        picks = read_picks(reading.document)
        drawn = [pick.name for pick in picks]
        self._fixed = {own: text for name, text in settings.items() for own in names_meant(name, drawn)}
        self.picks = [p._replace(values=p.values[:1]) if p.name in self._fixed else p for p in picks]
        self._furthest: _Rejection | None = None
        self._numbered: list[Draw] = []
        self._unnumbered = iter(shuffled_draws(self.picks, ""))
        self.first = self._first()

    def solver(self, key: object) -> Answerer:
        """Numbered variants differ until all have been used. Any other key draws on its own."""
        text, name = canonical_key(key), str(key).strip()
        if number := number_of(text):
            if number > len(self._numbered):
                for draw, solver in self._valid(self._unnumbered, _PATIENCE_ONCE_FOUND, name):
                    self._numbered.append(draw)
                    if len(self._numbered) == number:
                        return solver
                self._unnumbered = iter(())  # no more can be found
            draws: Iterable[Draw] = self._numbered and [self._numbered[(number - 1) % len(self._numbered)]]
        else:
            draws = shuffled_draws(self.picks, text)
        for _, solver in self._valid(draws, _PATIENCE_ONCE_FOUND, name):
            return solver
        raise ProbtreeError(
            f"too few draws meet the conditions to find one for the variant '{key}'",
            self.picks[0].node.place,
            "narrow the picks, or work one name out from the others",
        )

    def _first(self) -> Answerer:
        """Where the values as listed are slow to meet the conditions, those of the first numbered variant."""
        if not self.picks:
            return self._attempt({}, None)
        for draws in draws_as_listed(self.picks), shuffled_draws(self.picks, ""):
            for _, solver in self._valid(draws, _PATIENCE):
                return solver
        assert self._furthest
        raise self._furthest

    def _valid(
        self, draws: Iterable[Draw], patience: int, key: str | None = None
    ) -> Iterator[tuple[Draw, Answerer]]:
        spent, last_fault = 0, ""
        for draw in draws:
            try:
                self._test_numbers(draw)
                solver = self._attempt(draw, key)
            except _Rejection as rejection:
                if rejection.reach[0] == _TREE:
                    spent += _TYPO_COST if rejection.message == last_fault else _TREE_COST
                    last_fault = rejection.message
                else:
                    spent += 1 if rejection.reach[0] == _NUMBERS else _TREE_COST
                # The draws that got furthest passed all else, so what stopped them is the cause.
                if self._furthest is None or rejection.reach > self._furthest.reach:
                    self._furthest = rejection
                if spent >= patience:
                    return
            else:
                spent, last_fault = 0, ""
                yield draw, solver

    def _test_numbers(self, draw: Draw) -> None:
        """A shortcut past building the tree. What cannot be judged without it is left to `_attempt`."""
        fields = with_draw(self._reading.document, self.picks, draw).fields("", KEYS, Problems())
        if "require" not in fields:
            return
        try:
            items = fields["require"].items("")
            constants = ConstantsOnly(read_constants(fields, self._reading.settings, Problems()))
        except ProbtreeError:
            return
        for index, item in enumerate(items):
            try:
                found = constants.answer(item.text(""), item.text_place)
            except ProbtreeError:
                continue
            if found.value is False:
                raise self._unmet(found.query, (_NUMBERS, index))

    def _attempt(self, draw: Draw, key: str | None) -> Answerer:
        values = draw | self._fixed
        reach = _TREE, 0
        try:
            document = with_draw(self._reading.document, self.picks, draw)
            solver = self._reading._replace(document=document, drawn=Variant(key, values)).with_settings()
            for index, condition in enumerate(solver.scenario.requirements):
                reach = _CONDITIONS, index
                if not solver.result(condition).value:
                    raise self._unmet(condition, reach)
            reach = _QUESTIONS, 0
            if self.picks:
                _require_possible_evidence(solver)
        except _Rejection:
            raise
        except ProbtreeError as error:
            if not self.picks:
                raise
            drawn = listing(f"{name} = {value}" for name, value in values.items())
            first, *others = error.diagnostics
            hint = first.hint or f"this is with {drawn}, and no other draw that was tried does better"
            rejection = _Rejection(first.message)
            rejection.diagnostics, rejection.reach = (first._replace(hint=hint), *others), reach
            raise rejection from None
        return solver

    def _unmet(self, condition: Query, reach: tuple[int, int]) -> _Rejection:
        if any(len(pick.values) > 1 for pick in self.picks):
            hint = "loosen it or the other conditions, or give 'pick' other values"
            rejection = _Rejection(f"no draw was found that meets '{condition.text}'", condition.place, hint)
        else:
            rejection = _Rejection(f"these numbers do not meet '{condition.text}'", condition.place)
        rejection.reach = reach
        return rejection


def no_picks(source: str) -> ProbtreeError:
    return ProbtreeError(
        f"{source} has fixed numbers, so its variants would all be the same",
        hint="let a number vary, as in let: {r: {pick: 3..9}}",
    )


def _require_possible_evidence(solver: Answerer) -> None:
    for question in solver.scenario.questions:
        for part in nodes(question.query.expression) if question.query else ():
            if not isinstance(part, Probability | Summary):
                continue
            done, part = solver.apart_from_do(part)
            if part.given and done.probability(part.given) == 0:
                raise ProbtreeError(
                    f"'{part.given.text}' is impossible, so this has no answer", question.place
                )
