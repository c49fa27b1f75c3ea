"""The table of a conditional: for each hypothesis its prior, likelihoods, joint and posterior."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.explain.population import population_for
from probtree.explain.rules import addends, divided
from probtree.figure.formula import Blank, FormulaPart, Marker
from probtree.figure.options import Options
from probtree.figure.page import largest, size_on_slide
from probtree.figure.scene import Box, Item
from probtree.figure.theme import Theme
from probtree.figure.tree.diagram import Note
from probtree.figure.tree.figure_text import FigureText
from probtree.figure.tree.working import emphasised, highlighted_query, plain_step
from probtree.figure.views.contingency import caption
from probtree.figure.views.grid import Cell, Cells, Grid
from probtree.figure.views.table import MOST_ROWS
from probtree.model.expressions import (
    Clause,
    Distribution,
    Event,
    Is,
    Not,
    Probability,
    Taken,
    all_of,
    conjuncts,
    event_of,
)
from probtree.notation import Node, equation, label, message, plain, plural
from probtree.notation.equations import ending, unsigned
from probtree.notation.nodes import Equation, is_exact, listed, spaced
from probtree.notation.policy import LABEL_DIGITS, headcount
from probtree.query.printer import Printer, probability_of
from probtree.solve import Solver

Conditional = Probability | Distribution
_MOST_LIKELIHOODS = 4  # evidence in more parts than this gets one column
_COLUMN_WIDTHS = (13, 8, 4.6)  # ems of a label or a heading, which wraps where the slide is narrow
_AMPLE = 22  # points, past which larger text is not worth more lines
_NOTES = 3  # ems under the table
_UNDEFINED = ending("–")  # a likelihood under a hypothesis that is already impossible
_HOLDS, _FAILS = "holds", "fails"  # the hypotheses where the query asks for an event


def conditional(solver: Solver, highlights: Sequence[str]) -> Conditional | None:
    """The one highlight, if it is a probability or a distribution with evidence."""
    if len(highlights) != 1:
        return None
    query = highlighted_query(solver, highlights[0])
    return query if query.given else None


class Evidence(NamedTuple):
    """One part of the evidence, and its likelihood under each hypothesis."""

    name: Node
    outcome: str  # where it is a single one
    likelihoods: dict[str, Fraction]
    depends: bool  # on the parts before it, even given the hypothesis


class BayesUpdate:
    """The numbers of the table. Hypotheses go by the names that a distribution gives them."""

    def __init__(self, solver: Solver, printer: Printer, query: Conditional) -> None:
        assert query.given
        self._solver, self._printer, self._query = solver, printer, query
        self.asked = ""
        if isinstance(query, Probability) and (taken := _single_outcome(query.of.event)):
            self._query, self.asked = Distribution((taken.step,), ""), taken.outcome
        elif isinstance(query, Probability):
            self.asked = _HOLDS
        self.step = plain_step(self._query)  # whose outcomes the hypotheses are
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
    def subject(self) -> Node:
        """What the hypotheses are the values of. An event and its complement have no such name."""
        return self._printer.subject(self._query) if isinstance(self._query, Distribution) else ""

    @property
    def has_clear_subject(self) -> bool:
        """Whether `P(subject)` is its distribution, and not the probability of an outcome of that name."""
        name = plain(self.subject)
        return bool(name) and not any(name in stage.outcomes for stage in self._solver.scenario.stages)

    @property
    def heading(self) -> Node:
        return self._printer.heading(self.step) if self.step else self.subject or message("Hypothesis")

    def name(self, hypothesis: str) -> Node:
        if self.step:
            return self._printer.outcome_name(self.step, hypothesis).in_full()
        if isinstance(self._query, Distribution):
            return label(hypothesis)
        event = self._query.of.event
        opposite = event.event if isinstance(event, Not) else Not(event)
        return self._printer.expression(event if hypothesis == _HOLDS else opposite)

    def _joints(self, events: list[Event]) -> dict[str, Fraction]:
        """P(hypothesis, events), which may leave out hypotheses that the events rule out."""
        given = Clause(all_of(events), "")
        if isinstance(self._query, Distribution):
            posteriors = self._solver.distribution(replace(self._query, given=given))
        else:
            posterior = self._solver.probability(self._query.of, given)
            posteriors = {_HOLDS: posterior, _FAILS: 1 - posterior}
        total = self._solver.probability(given)
        return {hypothesis: posterior * total for hypothesis, posterior in posteriors.items()}

    def _parts(self, given: Clause) -> list[tuple[Event, Node, str]]:
        """Each single outcome of the evidence with its name; else all of it as one part."""
        events = conjuncts(given.event)
        outcomes = [taken for event in events if (taken := _single_outcome(event))]
        if len(outcomes) < len(events) or len(events) > _MOST_LIKELIHOODS:
            return [(given.event, self._printer.expression(given.event), "")]
        return [
            (e, self._printer.taken(*taken), taken.outcome) for e, taken in zip(events, outcomes, strict=True)
        ]


class BayesTable:
    def __init__(self, solver: Solver, options: Options, theme: Theme, query: Conditional) -> None:
        self._blank = (options.blank or "").lower()
        if self._blank not in ("", "all", "branches", "joints"):
            raise ProbtreeError(
                f"--blank '{options.blank}' cannot apply to the table of a conditional",
                hint="use --blank branches (priors and likelihoods), joints (what follows from them) or all",
            )
        self._text = text = FigureText(solver, options)
        self._cells, self._theme = Cells(theme), theme
        self._update = update = BayesUpdate(solver, text.printer, query)
        self._population = options.counts
        if self._population == "auto":
            self._population = population_for([*update.priors.values(), *update.joints.values()])
        self._typed = {(outcome, p.value): p for outcome, p in text.stated}

        assert query.given
        evidence = event_of(query.given)
        self.summary: Node = message(
            "Table of prior, likelihood, joint and posterior for {hypotheses}, given {evidence}",
            hypotheses=update.heading,
            evidence=text.printer.expression(evidence),
        )
        population = text.unit and spaced(unsigned(self._amount(Fraction(1))), text.unit)
        self.captions = [*caption(population, text.given), *_shortened(query.given, text)]
        title = options.title_for(solver.scenario.title)

        def text_size(grid: Grid) -> float:
            box = Box(0, 0, grid.width, grid.height + _NOTES * theme.size)
            return min(_AMPLE, size_on_slide(box, title, theme))

        self.grid = largest(map(self._grid, _COLUMN_WIDTHS), text_size)
        self.notes = []
        if isinstance(query, Probability):
            self.notes.append(Note.line(*self._answer(text.name(query.of.event, evidence))))

    def items(self, step: int, highlights: int) -> list[Item]:
        update, marks = self._update, {}
        if highlights and update.asked in update.priors:
            row, joint = list(update.priors).index(update.asked), 2 + len(update.evidence)
            marks = {(row, joint): [Marker(0)], (row, joint + 1): [Marker(0)]}
            marks[len(update.priors), joint] = [Marker(0, filled=False)]
        return self.grid.items(step, marks)

    def _grid(self, ems: float) -> Grid:
        update, cells = self._update, self._cells
        parts = len(update.evidence)
        hides_branches, hides_joints = (self._blank in ("all", word) for word in ("branches", "joints"))
        body = []
        for hypothesis, prior in update.priors.items():
            joint = update.joints.get(hypothesis, Fraction(0))
            shown = self._amount(prior) if self._population else self._branch(hypothesis, prior)
            row = [cells.label(update.name(hypothesis), ems=ems), cells.number(shown, blank=hides_branches)]
            for step, part in enumerate(update.evidence, 2):
                likelihood = part.likelihoods.get(hypothesis)
                shown = _UNDEFINED if likelihood is None else self._branch(part.outcome, likelihood)
                row.append(cells.number(shown, step, blank=hides_branches))
            row.append(cells.number(self._amount(joint), parts + 2, blank=hides_joints))
            posterior = self._posterior(joint / update.evidence_total)
            body.append([*row, cells.number(posterior, parts + 3, blank=bool(self._blank))])
        body.append(
            [
                cells.label(message("Total"), bold=True),
                cells.number(self._amount(Fraction(1)), bold=True),
                *[Cell()] * parts,
                cells.number(self._amount(update.evidence_total), parts + 2, True, hides_joints),
                cells.number(self._posterior(Fraction(1)), parts + 3, True),
            ]
        )
        subject, given = update.heading, self._text.given
        unconditioned = probability_of(update.subject, given) if update.has_clear_subject else ""
        formulas: list[Node] = [message("count") if self._population else unconditioned]
        for index, part in enumerate(update.evidence):
            earlier = [each.name for each in update.evidence[:index]] if part.depends else []
            conditions = listed(filter(None, (subject, *earlier, given)))
            formulas.append(
                message("{evidence} given {conditions}", evidence=part.name, conditions=conditions)
            )
        formulas += [plural("prior × likelihood", "prior × likelihoods", parts), message("joint ÷ total")]
        titles = [message("Prior"), *[message("Likelihood")] * parts, message("Joint"), message("Posterior")]
        priors, likelihoods, *_, joints, posteriors = map(cells.heading, titles)
        head = [
            [Cell(), priors, likelihoods._replace(span=parts), *[Cell()] * (parts - 1), joints, posteriors],
            [
                cells.heading(subject, ems=ems)._replace(kind="label"),
                *(cells.heading(text, False, ems) for text in formulas),
            ],
        ]
        names = [subject, titles[0], *formulas[1:-2], *titles[-2:]]
        return Grid(head, body, names, 1, self._theme, is_tight=ems == _COLUMN_WIDTHS[-1])

    def _branch(self, outcome: str, value: Fraction) -> Equation:
        """As the author typed it, if it is one of that outcome's branches."""
        return self._text.branch(self._typed.get((outcome, value), self._text.derived(value)))

    def _amount(self, value: Fraction) -> Equation:
        if isinstance(self._population, int):
            return ending(headcount(value * self._population))
        return ending(self._text.factor(self._text.derived(value)))

    def _posterior(self, value: Fraction) -> Equation:
        return ending(*self._text.numbers.result(value, digits=LABEL_DIGITS))

    def _answer(self, name: Node) -> list[FormulaPart]:
        if self._blank:
            return [spaced(name, "="), Blank()]
        update, text = self._update, self._text
        values = update.joints.get(update.asked, Fraction(0)), update.evidence_total
        halves = addends(text.numbers, list(map(text.derived, values)))
        if isinstance(self._population, int):
            counts = [headcount(value * self._population) for value in values]
            halves = counts if all(map(is_exact, counts)) else halves  # rounded counts give another quotient
        quotient, *result = divided(text.numbers, halves[0], halves[1], values[0] / values[1])
        return emphasised(equation(name, quotient, *result), result, self._theme.accent)


def _shortened(evidence: Clause, text: FigureText) -> list[Node]:
    """The labels that are too long for a formula, each with the name that stands for it."""
    outcomes = filter(None, map(_single_outcome, conjuncts(evidence.event)))
    return list(filter(None, (text.printer.legend(*taken) for taken in outcomes)))


def _single_outcome(event: Event) -> Taken | None:
    if isinstance(event, Is) and len(event.outcomes) == 1 and plain_step(Distribution((event.step,), "")):
        return Taken(event.step, *event.outcomes)
    return None


def _ratios(tops: dict[str, Fraction], bottoms: dict[str, Fraction]) -> dict[str, Fraction]:
    return {name: tops.get(name, 0) / bottom for name, bottom in bottoms.items() if bottom}
