"""What a diagram of states says: the text of its states and branches, its captions, and its highlights."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

import networkx as nx

from probtree.errors import ProbtreeError
from probtree.explain import rules
from probtree.figure.formula import Marker
from probtree.figure.options import Options
from probtree.figure.scene import Emphasis
from probtree.figure.theme import Theme
from probtree.figure.tree.diagram import Note
from probtree.figure.tree.figure_text import FigureText
from probtree.figure.tree.working import emphasised, highlighted_query
from probtree.model.expressions import (
    LAST,
    Distribution,
    Probability,
    Quantity,
    Step,
    all_of,
    event_of,
)
from probtree.notation import Node, equation, message
from probtree.notation.equations import unsigned
from probtree.notation.nodes import ELLIPSIS, Quotient, abridged, joined
from probtree.notation.policy import in_full
from probtree.solve import Solver
from probtree.solve.paths import PathBranch
from probtree.solve.states.diagram import Edge, state_diagram

START, END = message("Start"), message("End")
_MOST_REPEATED = 16  # where more branches all have one probability, a caption gives it
_MOST_LISTED = 4  # outcomes on one branch, or on the way to one state


class Marks(NamedTuple):
    """One highlight. `ends` hold the probability that each end gives to it."""

    edges: dict[Edge, Emphasis]
    ends: dict[int, Fraction]
    note: Note


class StatesContent(FigureText):
    def __init__(self, solver: Solver, options: Options, theme: Theme) -> None:
        super().__init__(solver, options)
        queries = [self._query(text) for text in options.highlight]
        self.diagram = state_diagram(solver, [query.of.event for query in queries])
        self.ends = self.diagram.end_probabilities()
        self.branches: dict[Edge, PathBranch] = nx.get_edge_attributes(self.diagram.graph, "branch")
        branches = list(self.branches.values())
        is_uniform = len(branches) > _MOST_REPEATED and len({branch.p.value for branch in branches}) == 1
        self.common_probability = self.probability(branches[0]) if is_uniform else None
        self.highlights = [self._marks(query, series, theme) for series, query in enumerate(queries)]

    def state(self, number: int) -> Node:
        """Its values; and a way to it, where those do not tell it from others."""
        route, parts = self.diagram.states[number].route, []
        for feature, value in zip(self.diagram.features, self.diagram.values[number], strict=True):
            if isinstance(feature, Step) and value is not None:
                step = route[-1].step if feature.stage == LAST else feature
                parts.append(self.printer.outcome_name(step, value).label)
            elif isinstance(feature, Quantity) and value is not None:
                parts.append(in_full(Fraction(value)))
        values = joined("list", parts) if parts else ""
        if not route or (values and number not in self.diagram.ambiguous):
            return values or START
        graph = self.diagram.graph
        if not graph.out_degree(number) and graph.in_degree(number) > 1:  # no one way stands for all
            pairs = zip(self.diagram.features, self.diagram.values[number], strict=True)
            endings = [self.printer.expression(feature) for feature, holds in pairs if holds is True]
            return joined("and", endings) if endings and len(self.ends) > 1 else END
        way = joined(
            "list",
            (self._outcome(b.step, b.outcomes[0]) if b else ELLIPSIS for b in abridged(route, _MOST_LISTED)),
        )
        return message("{state} after {path}", state=values, path=way) if values else way

    def outcomes(self, branch: PathBranch) -> Node:
        listed = abridged(branch.outcomes, _MOST_LISTED)
        return joined("list", (self._outcome(branch.step, each) if each else ELLIPSIS for each in listed))

    def probability(self, branch: PathBranch) -> Node:
        return unsigned(self.branch(branch.p))

    def result(self, number: int, part: Fraction | None = None) -> Node:
        """The probability of ending in the state, and the `part` of it that is highlighted."""
        whole = self.ends[number]
        if part in (None, whole):
            return equation("P", self.numbers.in_cell(self.derived(whole))[-1])
        part_shown, whole_shown = (self.factor(self.derived(value)) for value in (part or whole, whole))
        return message("{part} out of {whole}", part=part_shown, whole=whole_shown)

    def captions(self) -> list[Node]:
        features = self.diagram.features
        shown = [
            self.printer.heading(feature)
            if isinstance(feature, Step) and feature.position > 0
            else self.printer.expression(feature)
            for feature in features
            if isinstance(feature, Quantity) and not (isinstance(feature, Step) and feature.stage == LAST)
        ]
        captions: list[Node] = (
            [message("Each state shows {quantities}.", quantities=joined("list", shown))] if shown else []
        )
        captions += self.remarks()
        if self.common_probability:
            captions.append(message("{p} is the probability of each branch.", p=self.common_probability))
        if self.options.joints and self.diagram.is_folded:
            captions.append(message("P is the probability of being there after the last step."))
        elif self.options.joints:
            captions.append(message("P is the probability of ending there."))
        return [*captions]

    def _outcome(self, step: Step, outcome: str) -> Node:
        return self.printer.outcome_name(step, outcome).short

    def _query(self, text: str) -> Probability:
        query = highlighted_query(self.solver, text)
        if isinstance(query, Distribution):
            raise ProbtreeError(
                f"cannot highlight '{text}' among the states: it is a distribution",
                hint="highlight one of its values; a quantity named in 'define' has its distribution at the ends",
            )
        return query

    def _marks(self, query: Probability, series: int, theme: Theme) -> Marks:
        given = event_of(query.given)
        answer, event = self.solver.probability(query.of, query.given), all_of([query.of.event, given])
        edges: dict[Edge, Emphasis] = dict.fromkeys(
            self.diagram.edges_to(given) if query.given else (), "marked"
        )
        edges.update(dict.fromkeys(self.diagram.edges_to(event), "strong"))
        ends = self.diagram.end_probabilities(event)
        working = rules.addition(rules.addends(self.numbers, list(map(self.derived, ends.values()))))
        if query.given:
            part = sum(ends.values(), Fraction(0))
            top, bottom = (
                self.numbers.term(self.derived(p)) for p in (part, self.solver.probability(query.given))
            )
            working = Quotient(working or top, bottom)
        name = self.name(query.of.event, given)
        result = self.numbers.result(answer)
        line = equation(name, *filter(None, [working]), *result)
        return Marks(edges, ends, Note.line(Marker(series), *emphasised(line, result, theme.series(series))))
