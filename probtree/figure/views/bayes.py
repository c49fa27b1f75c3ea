"""The table of a conditional: for each hypothesis its prior, likelihoods, joint and posterior."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.explain.population import population_for
from probtree.figure.markup_formula import Blank, Term
from probtree.figure.maths import fenced, plain
from probtree.figure.naming import Naming, printed, probability
from probtree.figure.options import Options
from probtree.figure.scene import Item
from probtree.figure.theme import Theme
from probtree.figure.tree.diagram import Note
from probtree.figure.tree.wording import Wording
from probtree.figure.tree.working import highlighted_query, quotient
from probtree.figure.views.contingency import caption, full_name
from probtree.figure.views.grid import Cell, Cells, Grid, Mark
from probtree.figure.views.table import MOST_ROWS
from probtree.model.expressions import (
    NONE,
    Clause,
    Distribution,
    Event,
    Is,
    Probability,
    Quantity,
    Step,
    Taken,
    all_of,
    conjuncts,
)
from probtree.numbers import Number, Shown
from probtree.solve import Solver

Conditional = Probability | Distribution
_MOST_LIKELIHOODS = 4  # evidence in more parts than this gets one column
_WIDEST_FORMULA = 12  # ems
_UNDEFINED = Shown("–")  # a likelihood under a hypothesis that is already impossible


def conditional(solver: Solver, highlights: Sequence[str]) -> Conditional | None:
    """The one highlight, if it is a probability or a distribution with evidence."""
    if len(highlights) != 1:
        return None
    query = highlighted_query(solver, highlights[0])
    return query if query.given else None


class Evidence(NamedTuple):
    """One part of the evidence, and its likelihood under each hypothesis."""

    name: str
    outcome: str  # where it is a single one
    likelihoods: dict[str, Fraction]
    depends: bool  # on the parts before it, even given the hypothesis


class Update:
    """The numbers of the table. Hypotheses go by the names that a distribution gives them."""

    def __init__(self, solver: Solver, naming: Naming, query: Conditional) -> None:
        assert query.given
        self._solver, self._naming, self._query = solver, naming, query
        self.asked: str | None = None
        if isinstance(query, Probability) and (taken := _single_outcome(query.of.event)):
            self._query, self.asked = Distribution((taken.step,), ""), taken.outcome
        elif isinstance(query, Probability):
            self.asked = naming.event(query.of)
        self.evidence_total = solver.probability(query.given)
        solver.probability(query.given, query.given)  # refuses impossible evidence by name
        self.priors = self._joints([])
        if len(self.priors) > MOST_ROWS:
            raise ProbtreeError(
                f"a table takes at most {MOST_ROWS} rows, and this needs {len(self.priors):,}"
            )
        self.joints = self.priors
        self.evidence: list[Evidence] = []
        seen: list[Event] = []
        for event, name, outcome in self._parts(query.given):
            seen.append(event)
            joints = self._joints(seen)
            chained, alone = _ratios(joints, self.joints), _ratios(self._joints([event]), self.priors)
            depends = any(alone[hypothesis] != value for hypothesis, value in chained.items())
            self.evidence.append(Evidence(name, outcome, chained if depends else alone, depends))
            self.joints = joints

    @property
    def step(self) -> Step | None:
        """The step whose outcomes the hypotheses are, if they are."""
        parts = self._query.of if isinstance(self._query, Distribution) else ()
        return parts[0] if len(parts) == 1 and _is_plain(parts[0]) and isinstance(parts[0], Step) else None

    @property
    def heading(self) -> str:
        if self.step:
            return fenced(self._solver.scenario.heading(self.step))
        return fenced(printed(self._query.text)) if isinstance(self._query, Distribution) else "Hypothesis"

    def label(self, hypothesis: str) -> str:
        if self.step:
            return full_name(self._naming.of(self.step, hypothesis))
        return fenced(hypothesis) if isinstance(self._query, Distribution) else hypothesis

    def _joints(self, events: list[Event]) -> dict[str, Fraction]:
        """P(hypothesis, events), which may leave out hypotheses that the events rule out."""
        given = Clause(all_of(events), "")
        if isinstance(self._query, Distribution):
            shares = self._solver.distribution(replace(self._query, given=given))
        else:
            share = self._solver.probability(self._query.of, given)
            shares = {f"{self.asked}": share, f"not ({self.asked})": 1 - share}
        chance = self._solver.probability(given)
        return {hypothesis: share * chance for hypothesis, share in shares.items()}

    def _parts(self, given: Clause) -> list[tuple[Event, str, str]]:
        """Each single outcome of the evidence with its name; else all of it as one part."""
        events = conjuncts(given.event)
        outcomes = [taken for event in events if (taken := _single_outcome(event))]
        if len(outcomes) < len(events) or len(events) > _MOST_LIKELIHOODS:
            return [(given.event, self._naming.event(given), "")]
        return [
            (e, self._naming.alone(*taken), taken.outcome) for e, taken in zip(events, outcomes, strict=True)
        ]


class BayesTable:
    def __init__(self, solver: Solver, options: Options, theme: Theme, query: Conditional) -> None:
        self._blank = (options.blank or "").lower()
        if self._blank not in ("", "all", "branches", "joints"):
            raise ProbtreeError(
                f"--blank '{options.blank}' cannot apply to the table of a conditional",
                hint="use --blank branches (priors and likelihoods), joints (what follows from them) or all",
            )
        naming, self._wording = Naming(solver.scenario), Wording(solver.scenario, options)
        self._cells, self._theme = Cells(theme, options.decimal_comma), theme
        self._update = update = Update(solver, naming, query)
        self._given = naming.event(solver.condition) if solver.condition else ""
        self._population = options.counts
        if self._population == "auto":
            self._population = population_for([*update.priors.values(), *update.joints.values()])
        self._typed = {(outcome, p.value): p for outcome, p in self._wording.own}

        assert query.given
        evidence = naming.event(query.given)
        self.summary = plain(
            f"Table of prior, likelihood, joint and posterior for {update.heading}, given {evidence}"
        )
        population = f"{self._amount(Fraction(1))} {fenced(options.unit)}" if options.unit else ""
        self.captions = [*caption(population, self._given), *_shortened(query.given, naming)]
        self.grid = self._grid()
        self.notes = []
        if isinstance(query, Probability):
            self.notes.append(
                Note.line(probability(naming.event(query.of), evidence, self._given), *self._answer())
            )

    def items(self, step: int, highlights: int) -> list[Item]:
        update, marks = self._update, {}
        if highlights and update.asked in update.priors:
            row, joint = list(update.priors).index(update.asked), 2 + len(update.evidence)
            marks = {(row, joint): [Mark(0, True)], (row, joint + 1): [Mark(0, True)]}
            marks[len(update.priors), joint] = [Mark(0, False)]
        return self.grid.items(step, marks)

    def _grid(self) -> Grid:
        update, cells = self._update, self._cells
        parts = len(update.evidence)
        hides_branches, hides_joints = (self._blank in ("all", word) for word in ("branches", "joints"))
        body = []
        for hypothesis, prior in update.priors.items():
            joint = update.joints.get(hypothesis, Fraction(0))
            shown = self._amount(prior) if self._population else self._branch(hypothesis, prior)
            row = [cells.label(update.label(hypothesis)), cells.number(shown, blank=hides_branches)]
            for step, part in enumerate(update.evidence, 2):
                likelihood = part.likelihoods.get(hypothesis)
                shown = _UNDEFINED if likelihood is None else self._branch(part.outcome, likelihood)
                row.append(cells.number(shown, step, blank=hides_branches))
            row.append(cells.number(self._amount(joint), parts + 2, blank=hides_joints))
            posterior = self._wording.answer(joint / update.evidence_total)
            body.append([*row, cells.number(posterior, parts + 3, blank=bool(self._blank))])
        body.append(
            [
                cells.label("Total", bold=True),
                cells.number(self._amount(Fraction(1)), bold=True),
                *[Cell()] * parts,
                cells.number(self._amount(update.evidence_total), parts + 2, True, hides_joints),
                cells.number(self._wording.answer(Fraction(1)), parts + 3, True),
            ]
        )
        subject = update.heading
        formulas = ["count" if self._population else probability(subject, self._given)]
        for index, part in enumerate(update.evidence):
            earlier = [each.name for each in update.evidence[:index]] * part.depends
            formulas.append(probability(part.name, subject, *earlier, self._given))
        formulas += [f"prior × likelihood{'s' * (parts > 1)}", "joint ÷ total"]
        titles = ["Prior", *["Likelihood"] * parts, "Joint", "Posterior"]
        head = [
            [Cell(), *map(cells.heading, titles)],
            [
                cells.heading(subject)._replace(kind="label"),
                *(cells.heading(text, False, _WIDEST_FORMULA) for text in formulas),
            ],
        ]
        names = [plain(subject), "Prior", *(cell.text for cell in head[1][2:-2]), "Joint", "Posterior"]
        return Grid(head, body, names, 1, self._theme)

    def _branch(self, outcome: str, value: Fraction) -> Shown:
        """As the author typed it, if it is one of that outcome's branches."""
        return self._wording.branch(self._typed.get((outcome, value), Number(value, self._wording.style)))[0]

    def _amount(self, value: Fraction) -> Shown:
        if isinstance(self._population, int):
            return self._wording.format.headcount(value * self._population)
        return self._wording.format.value(value, self._wording.style)

    def _answer(self) -> list[Term]:
        if self._blank:
            return ["=", Blank()]
        update = self._update
        joint = update.joints.get(update.asked or NONE, Fraction(0))
        top, bottom = self._amount(joint), self._amount(update.evidence_total)
        if self._population and not (top.exact and bottom.exact):  # rounded counts give another quotient
            top, bottom = self._wording.sum(joint), self._wording.sum(update.evidence_total)
        return quotient(top, bottom, self._wording.answer(joint / update.evidence_total), self._theme.accent)


def _shortened(evidence: Clause, naming: Naming) -> list[str]:
    """The labels that are too long for a formula, each with the name that stands for it."""
    outcomes = filter(None, map(_single_outcome, conjuncts(evidence.event)))
    return [
        label if label.startswith(f"{short}:") else f"{short}: {label}"
        for label, short, symbol in (naming.of(*taken) for taken in outcomes)
        if not symbol and len(label) > len(short) and short not in re.split(r"[\s()]", label)
    ]


def _is_plain(part: Quantity) -> bool:
    """A step with a fixed place, unlike `last`, `Draw[-1]` or a whole sequence."""
    return isinstance(part, Step) and part.stage >= 0 and part.position > 0


def _single_outcome(event: Event) -> Taken | None:
    is_single = isinstance(event, Is) and len(event.outcomes) == 1 and _is_plain(event.step)
    return Taken(event.step, *event.outcomes) if is_single and isinstance(event, Is) else None


def _ratios(tops: dict[str, Fraction], bottoms: dict[str, Fraction]) -> dict[str, Fraction]:
    return {name: tops.get(name, 0) / bottom for name, bottom in bottoms.items() if bottom}
