"""What a diagram of states says: the text of its states and branches, its captions, and its highlights."""

from __future__ import annotations

from collections.abc import Collection
from fractions import Fraction
from itertools import groupby
from typing import Literal, NamedTuple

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
    NONE,
    Distribution,
    Probability,
    Quantity,
    Step,
    all_of,
    event_of,
)
from probtree.notation import Node, equation, label, message
from probtree.notation.equations import unsigned
from probtree.notation.nodes import (
    ELLIPSIS,
    Complement,
    Quotient,
    abridged,
    is_exact,
    joined,
    product,
    spaced,
    whole,
)
from probtree.notation.policy import in_full
from probtree.numbers import Number
from probtree.solve import Solver
from probtree.solve.paths import PathBranch, Route
from probtree.solve.states.diagram import Edge, state_diagram

START, END = message("Start"), message("End")
_MOST_LISTED = 4  # outcomes on one branch, or on the way to one state
_FEW = 3  # branches of a first fork that is always labelled in full

# What the branches say: nothing, only what differs between them, or their outcome and its probability.
Detail = Literal["bare", "short", "full"]


class Marks(NamedTuple):
    """One highlight. `ends` hold the probability that each end gives to it."""

    edges: dict[Edge, Emphasis]
    ends: dict[int, Fraction]
    note: Note


class StatesContent(FigureText):
    def __init__(self, solver: Solver, options: Options, theme: Theme) -> None:
        super().__init__(solver, options)
        self.title = options.title_for(solver.scenario.title)
        queries = [self._query(text) for text in options.highlight]
        self.diagram = state_diagram(solver, [query.of.event for query in queries])
        self.ends = self.diagram.end_probabilities()
        self.branches: dict[Edge, PathBranch] = nx.get_edge_attributes(self.diagram.graph, "branch")
        self.highlights = [self._marks(query, series, theme) for series, query in enumerate(queries)]
        self.round_alike(map(self.derived, self.ends.values()))
        states = self.diagram.states.values()
        forks = {tuple((t.branch.outcomes, t.branch.p.value) for t in each.transitions) for each in states}
        # The one fork that every state has, if it is short or its outcomes are equally likely.
        self._fork = [t.branch for t in self.diagram.states[0].transitions] if len(forks - {()}) == 1 else []
        self._is_even = len({branch.p.value for branch in self._fork}) == 1 and not self.diagram.is_lumped
        self._fork = self._fork if self._is_even or len(self._fork) <= _MOST_LISTED else []
        outcomes = [outcome for stage in solver.scenario.stages for outcome in stage.outcomes]
        self._shares_outcomes = len(set(outcomes)) < len(outcomes) and not self.diagram.is_folded
        self._counts_runs = any(len(state.route) > _MOST_LISTED for state in states)

    @property
    def details(self) -> list[Detail]:
        """Those that leave nothing unsaid, the barest first."""
        return ["bare", "short", "full"] if self._fork and not self.diagram.is_lumped else ["short", "full"]

    @property
    def shown_ends(self) -> list[int]:
        """Those with a result. The only end is certain, which goes without saying."""
        return list(self.ends) if self.options.joints and len(self.ends) > 1 else []

    def state(self, number: int) -> Node:
        """Its values; and a way to it, where those do not tell it from others."""
        diagram, route, parts, endings = self.diagram, self.diagram.states[number].route, [], []
        for feature, value in zip(diagram.features, diagram.values[number], strict=True):
            if isinstance(feature, Step) and value not in (None, NONE):
                step = route[-1].step if feature.stage == LAST else feature
                name = self.printer.outcome_name(step, value).label
                parts.append(self._with_stage(step, name) if feature.stage == LAST else name)
            elif isinstance(feature, Quantity) and value not in (None, NONE):
                parts.append(in_full(Fraction(value)))
            elif value is True:
                endings.append(self.printer.expression(feature))
        entries = [self.branches[edge] for edge in diagram.graph.in_edges(number)]
        if parts and endings and len({branch.outcomes for branch in entries}) == 1:
            parts.append(self.outcomes(entries[0]))
        values = joined("list", parts) if parts else ""
        if not route or (values and number not in diagram.ambiguous):
            return values or START
        if number in self.ends and sum(len(b.outcomes) for b in entries) > 1:  # no one way stands for all
            return joined("and", endings) if endings and len(self.ends) > 1 else END
        if not values or all(isinstance(feature, Step) for feature in diagram.features):
            return self._way(route)
        return message("{state} after {path}", state=values, path=self._way(route))

    def outcomes(self, branch: PathBranch) -> Node:
        others = [outcome for outcome in branch.fork.outcomes if outcome not in branch.outcomes]
        if len(branch.outcomes) > 1 and not others:
            return message("any")
        if len(branch.outcomes) > 2 and len(others) == 1:
            return Complement(self._outcome(branch.step, others[0]))
        listed = abridged(branch.outcomes, _MOST_LISTED)
        return joined("list", (self._outcome(branch.step, each) if each else ELLIPSIS for each in listed))

    def probability(self, branch: PathBranch) -> Node:
        is_all = branch.p.value == 1 and len(branch.outcomes) > 1
        return unsigned(self.branch(Number(Fraction(1), "whole") if is_all else branch.p))

    def label(self, edge: Edge, detail: Detail) -> tuple[Node, Node]:
        """The branch's outcomes and its probability, each empty if it is left out."""
        branch, graph = self.branches[edge], self.diagram.graph
        pairs = zip(self.diagram.features, self.diagram.values[edge[1]], strict=True)
        named = [value for feature, value in pairs if isinstance(feature, Step) and value not in (None, NONE)]
        is_named = self.diagram.is_lumped or list(branch.outcomes) == named[-1:]  # by its target, if at all
        outcomes, p = "" if is_named else self.outcomes(branch), self.probability(branch)
        if detail == "full" or (not graph.in_degree(edge[0]) and graph.out_degree(edge[0]) <= _FEW):
            return outcomes, p
        return ("", "") if detail == "bare" else (outcomes, "") if self._is_even else ("", p)

    def result(self, number: int, part: Fraction | None = None) -> Node:
        """The probability of ending in the state, and the `part` of it that is highlighted."""
        total = self.ends[number]
        if part in (None, total):
            return equation("P", self.joint(self.derived(total)).sides[-1].node)
        part_shown, total_shown = (self.factor(self.derived(value)) for value in (part or total, total))
        return message("{part} out of {whole}", part=part_shown, whole=total_shown)

    def captions(self, detail: Detail) -> list[Node]:
        shown = [
            self.printer.heading(feature)
            if isinstance(feature, Step) and feature.position > 0
            else self.printer.expression(feature)
            for feature in self.diagram.features
            if isinstance(feature, Quantity) and not (isinstance(feature, Step) and feature.stage == LAST)
        ]
        captions = self.remarks()
        if shown:
            captions.append(message("Each state shows: {quantities}.", quantities=joined("list", shown)))
        if detail != "full" and self._is_even:
            captions.append(message("Each outcome has probability {p}.", p=self.probability(self._fork[0])))
        elif detail != "full" and "bare" in self.details:
            pairs = (
                message("{outcome} with probability {p}", outcome=self.outcomes(b), p=self.probability(b))
                for b in self._fork
            )
            captions.append(message("At each step: {probabilities}.", probabilities=joined("list", pairs)))
        if any(map(self.diagram.graph.out_degree, self.shown_ends)):
            captions.append(message("P is the probability of being there after the last step."))
        elif self.shown_ends:
            captions.append(message("P is the probability of ending there."))
        return captions

    def _way(self, route: Route) -> Node:
        """`H, T, H`; or `3 × won, lost` where some ways are long."""
        parts: list[Node] = []
        taken = [branch for branch in route if branch.outcomes != (NONE,)] or route
        for name, run in groupby(self._with_stage(b.step, self.outcomes(b)) for b in taken):
            count = len(list(run))
            parts += [product([whole(count), name])] if count > 1 and self._counts_runs else [name] * count
        return joined("list", (part or ELLIPSIS for part in abridged(parts, _MOST_LISTED)))

    def _with_stage(self, step: Step, outcome: Node) -> Node:
        """`Prize: left`, where an outcome alone could be another stage's."""
        stage = label(self.solver.scenario.stages[step.stage].name)
        return spaced(stage, outcome, by=": ") if self._shares_outcomes else outcome

    def _outcome(self, step: Step, outcome: str) -> Node:
        return self.printer.outcome_name(step, outcome).short

    def _addends(self, values: Collection[Fraction]) -> list[Node]:
        """If one has to be rounded, none keeps more digits."""
        terms = rules.addends(self.numbers, list(map(self.derived, values)))
        return terms if all(map(is_exact, terms)) else [self.numbers.decimal(value) for value in values]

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
        working = rules.addition(self._addends(ends.values()))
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
