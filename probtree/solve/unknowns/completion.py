"""The one tree that fits the facts; else an error that says why there is none, or more than one."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from probtree.errors import Place, Problems, ProbtreeError, listing, located
from probtree.letters import DependsOnLetter, has_letters
from probtree.model.arithmetic import as_fraction, calculate
from probtree.model.expressions import Compare, Quantity, nodes
from probtree.model.forks import closed, fault_of, open_forks
from probtree.model.scenario import Amount, BranchId, Fact, Fork, ForkId, OpenFork, Scenario
from probtree.notation import NumberPolicy, plain
from probtree.notation.equations import ending, unsigned
from probtree.notation.nodes import Equation
from probtree.numbers import Number, Style, common_style, is_whole
from probtree.solve.reorder import derived_number
from probtree.solve.solver import Solver
from probtree.solve.unknowns.direct import stated_value, with_stated_branches
from probtree.solve.unknowns.forks import BranchNames, substituted, unknown_branches, varying_forks, with_rest

if TYPE_CHECKING:
    from probtree.solve.unknowns.candidates import Candidate


class _Fit(NamedTuple):
    solver: Solver
    branches: dict[BranchId, Number]  # what each `unknown` turned out to be
    values: dict[str, Fraction]  # of all that was open, by its name


class _Attempt:
    """What these facts make of the scenario: trees that fit, what stays open, or why nothing fits."""

    def __init__(self, scenario: Scenario, facts: Sequence[Fact]) -> None:
        self.facts = facts
        self.scenario, self.unsolved = with_stated_branches(scenario, facts)
        self.forks = open_forks(self.scenario)
        self.fits: list[_Fit] = []
        self.still_open: list[str] = []
        self.reason: str | None = None
        self._names = BranchNames(scenario)
        self._style = _style(self.scenario, facts)
        self.needs_algebra = bool(scenario.unknowns) or any(
            "unknown" in with_rest(f).amounts for f in self.forks.values()
        )
        if not self.needs_algebra:
            self._try({}, {}, set())
            return
        from probtree.solve.unknowns.candidates import candidates

        for candidate in candidates(self.scenario, facts):
            self._consider(candidate)

    @property
    def is_conflict(self) -> bool:
        return not self.fits and not self.still_open

    def _consider(self, candidate: Candidate) -> None:
        amounts = {
            branch_id: value
            for branch_id, value in candidate.amounts.items()
            if branch_id.fork not in candidate.cut
        }
        for branch_id, value in amounts.items():
            if value is not None and fault_of(self.forks[branch_id.fork].kind, value):
                self.reason = f"{self._names.of(branch_id)} would be {plain(unsigned(self._ending(value)))}"
                return
        unfixed = [name for name, value in candidate.named.items() if value is None] + [
            self._names.of(branch_id)
            for branch_id, value in amounts.items()
            if value is None and with_rest(self.forks[branch_id.fork]).amounts[branch_id.position] != "rest"
        ]
        if not candidate.is_feasible and (unfixed or candidate.cut):
            self.reason = "no probabilities from 0 to 1 fit"
            return
        if unfixed:
            self.still_open = max(self.still_open, unfixed, key=len)
            return
        named = {name: value for name, value in candidate.named.items() if value is not None}
        self._try(
            named,
            {branch_id: value for branch_id, value in amounts.items() if value is not None},
            candidate.cut,
        )

    def _try(self, named: dict[str, Fraction], amounts: dict[BranchId, Fraction], cut: set[ForkId]) -> None:
        """Build the tree, and check every fact with the ordinary solver."""
        numbers = {name: self._number(value) for name, value in named.items()}
        try:
            forks = {
                fork_id: self._closed(fork_id, fork, amounts)
                for fork_id, fork in self.forks.items()
                if fork_id not in cut
            }
            scenario = self.scenario.with_forks(forks | varying_forks(self.scenario, numbers))._replace(
                constants={
                    name: self._folded(substituted(value, numbers))
                    for name, value in self.scenario.constants.items()
                },
                payoff=tuple(
                    payment._replace(amount=substituted(payment.amount, numbers))
                    for payment in self.scenario.payoff
                ),
            )
            solver = Solver(scenario.without_forks(cut))
            for fact in self.facts:
                require(solver, fact._replace(statement=substituted(fact.statement, numbers)))
        except ProbtreeError as error:
            self.reason = error.message
            return
        branches = {
            b: v for b, v in amounts.items() if with_rest(self.forks[b.fork]).amounts[b.position] == "unknown"
        }
        values = named | {self._names.of(branch_id): value for branch_id, value in branches.items()}
        if all(fit.values != values for fit in self.fits):
            self.fits.append(
                _Fit(solver, {branch_id: self._number(v) for branch_id, v in branches.items()}, values)
            )

    def _closed(self, fork_id: ForkId, fork: OpenFork, amounts: dict[BranchId, Fraction]) -> Fork:
        filled: list[Amount] = [
            amount
            if isinstance(amount, Number) or amount == "rest"
            else self._number(amounts[BranchId(fork_id, branch)])
            for branch, amount in enumerate(with_rest(fork).amounts)
        ]
        typed = [isinstance(amount, Number) and fork.kind == "branches" for amount in fork.amounts]
        derived = frozenset(
            outcome for outcome, is_typed in zip(fork.outcomes, typed, strict=True) if not is_typed
        )
        return closed(fork._replace(amounts=tuple(filled)))._replace(derived=derived)

    def _number(self, value: Fraction) -> Number:
        return Number(value) if is_whole(value) else derived_number(value, self._style)

    def _folded(self, quantity: Quantity) -> Number:
        return (
            quantity
            if isinstance(quantity, Number)
            else self._number(as_fraction(calculate(quantity, lambda _: 0.0)))
        )

    def _ending(self, value: Fraction) -> Equation:
        return ending(NumberPolicy(self._style).term(value))

    def describe(self, fit: _Fit) -> str:
        differing = [
            name for name, value in fit.values.items() if any(f.values.get(name) != value for f in self.fits)
        ]
        return ", ".join(f"{name} {plain(self._ending(fit.values[name]))}" for name in differing[:4])


def completed(scenario: Scenario) -> Solver:
    facts = scenario.facts
    _require_probabilities(facts)
    forks = open_forks(scenario)
    if not forks and not scenario.unknowns:
        solver, problems = Solver(scenario), Problems()
        for fact in facts:
            with problems.collect():
                require(solver, fact)
        problems.raise_any()
        return solver
    attempt = _Attempt(scenario, facts)
    place = facts[0].place if facts else next((fork.place for fork in forks.values()), None)
    if attempt.still_open:
        verb = "is" if len(attempt.still_open) == 1 else "are"
        message = f"too few facts to fix the tree: {listing(attempt.still_open)} {verb} still open"
        raise ProbtreeError(
            message, place, "add a fact under 'facts', such as a branch, a total or independent(A, B)"
        )
    if len(attempt.fits) > 1:
        solutions = "; or ".join(sorted(map(attempt.describe, attempt.fits))[:8])
        message = f"the facts have {len(attempt.fits)} solutions: {solutions}"
        raise ProbtreeError(message, place, "add a fact that picks one; an inequality with < or > will do")
    if not attempt.fits:
        raise _conflict(scenario, attempt, place)
    solver, found, _ = attempt.fits[0]
    if not attempt.needs_algebra:
        return solver
    solved = tuple(map(found.get, unknown_branches(attempt.forks)))
    return Solver(solver.scenario._replace(solved=solved), check=False)


def facts_that_leave_letters_open(scenario: Scenario) -> tuple[Fact, ...]:
    """Without those that hold only for some values of the letters, such as the one that finds an unknown."""
    kept: list[Fact] = []
    for fact in scenario.facts:
        with suppress(ProbtreeError):
            if not _Attempt(scenario, [*kept, fact]).is_conflict:
                kept.append(fact)
    return tuple(kept)


def require(solver: Solver, fact: Fact) -> None:
    statement = fact.statement
    with located(fact.place):
        try:
            if solver.evaluate(statement):
                return
        except DependsOnLetter:
            raise ProbtreeError(
                f"the fact '{fact.text}' does not hold for all values of the symbols",
                hint="list a name that the facts fix under 'unknowns', not under 'symbols'",
            ) from None
        message = f"the fact '{fact.text}' does not hold"
        if isinstance(statement, Compare):
            sides = [("left", statement.left), ("right", statement.right)]
            values = [
                f"its {name} side {plain(ending(*NumberPolicy().answer(solver.number(s))))}"
                for name, s in sides
                if not isinstance(s, Number)
            ]
            message += f": {listing(values)}" if values else ""
        raise ProbtreeError(message, hint="facts are exact, so write 1/3 rather than 0.333")


def _conflict(scenario: Scenario, attempt: _Attempt, place: Place | None) -> ProbtreeError:
    """Names only facts that are all needed for the conflict."""
    for fact in scenario.facts if len(scenario.facts) <= 20 else ():
        try:
            smaller = _Attempt(scenario, [other for other in attempt.facts if other is not fact])
        except ProbtreeError:
            continue
        if smaller.is_conflict:
            attempt = smaller
    texts = [f"'{fact.text}'" for fact in attempt.facts]
    subject = f"the facts {listing(texts)} conflict" if len(texts) > 1 else "no numbers fit the tree"
    if len(texts) == 1:
        subject = f"the fact {texts[0]} conflicts with the tree"
    return ProbtreeError(
        f"{subject}: {attempt.reason}" if attempt.reason else subject,
        attempt.facts[-1].place if attempt.facts else place,
        "facts are exact, and must give probabilities from 0 to 1 and whole counts",
    )


def _require_probabilities(facts: Sequence[Fact]) -> None:
    problems = Problems()
    for fact in facts:
        if (stated := stated_value(fact)) and not has_letters(p := stated[1].value) and not 0 <= p <= 1:
            problems.add(
                f"the fact '{fact.text}' is impossible: a probability lies between 0 and 1", fact.place
            )
    problems.raise_any()


def _style(scenario: Scenario, facts: Sequence[Fact]) -> Style:
    numbers = [node for fact in facts for node in nodes(fact.statement) if isinstance(node, Number)]
    for fork in scenario.forks():
        parts = fork.probabilities if isinstance(fork, Fork) else fork.amounts
        numbers += [part for part in parts if isinstance(part, Number)]
    style = common_style(number.style for number in numbers)
    return "fraction" if style == "whole" else style
