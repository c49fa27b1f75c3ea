"""The text of a tree: its labels, branch numbers, counts, joints and payoffs, and which of them are blank."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.explain.event_parts import outcome_event
from probtree.explain.population import observed_cases, population_for
from probtree.figure.hidden import Answers, Unknowns
from probtree.figure.options import Options
from probtree.figure.tree.diagram import Correction, Diagram, DiagramNode, LeafResult, NumberLabel
from probtree.figure.tree.figure_text import FigureText
from probtree.figure.tree.outline import outline
from probtree.model.expressions import NONE, Clause, Event, Not, Path, Step, Taken, nodes
from probtree.notation import Node, message, plural
from probtree.notation.equations import ending
from probtree.notation.nodes import (
    ELLIPSIS,
    ZERO,
    Equation,
    Joined,
    Product,
    Side,
    Sum,
    joined,
    side_by_side,
    spaced,
)
from probtree.notation.policy import headcount, in_full
from probtree.numbers import Number, is_whole
from probtree.query.printer import probability_of
from probtree.solve import Solver

# In characters: past these, the joint column has no names, or no factors.
_LONGEST_NAME = 56
_LONGEST_WORKING = 48
_LONGEST_UNDER_LEAF = 22  # of either, in a tree that grows down
_LONGEST_CONDITION = 60  # past which a branch has its number alone, even with `--notation`
_LONGEST_PATH = 200
_LONGEST_STUB = 20


class Chain(NamedTuple):
    """The names or the factors along a path. `text` grows a part at a time, so no path is set twice."""

    parts: tuple[Node, ...] = ()
    text: str = ""

    @property
    def joint(self) -> Node:
        """Of names. Those that are all literal need not be set again."""
        return self.text if set(map(type, self.parts)) == {str} else joined("joint", self.parts)


class PathText(NamedTuple):
    """The path to a node, in words and as a product. Either is None once it is too long to be of use."""

    names: Chain | None = Chain()
    factors: Chain | None = Chain()
    exact: bool = True
    has_blank: bool = False  # among the factors
    numbered: Chain | None = Chain()  # the names with their steps, which a path needs until it is whole


class Content(FigureText):
    """Builds one tree's diagram. In a `key`, blanks hold their numbers; otherwise no text has them."""

    def __init__(self, solver: Solver, options: Options, key: bool = False, prefix: str = "n") -> None:
        super().__init__(solver, options)
        self.key, self.population = key, options.counts
        self.nodes, self.steps = self._outline(prefix)
        if not self.steps:
            raise ProbtreeError("this tree has no branches to draw")
        self.leaves = [node for node in self.nodes if not node.children]
        self._unknowns = Unknowns(solver.scenario) if options.blank else None
        self._stated_numbers = {number for _, number in self.stated}
        self._is_rearranged = bool(solver.condition) or solver.shown_scenario is not solver.scenario
        cases = observed_cases(solver)
        if out_of := cases or self._denominator_of_facts():
            self._write_out_of(out_of)
        self.round_alike([leaf.joint for leaf in self.leaves])
        if self.population == "auto":
            self.population = cases or population_for(leaf.joint.value for leaf in self.leaves)
        self.blank_branches, self.blank_joints = self._chosen_blanks()
        if options.blank:
            self._add_revealing_numbers()
        self.path_texts = {self.nodes[0]: PathText()}
        self._listed = {stage for stage in {step.stage for step in self.steps} if self._can_list(stage)}
        self.count = cache(self._count)
        self._as_next_name = cache(lambda name: self.plain(Joined("joint", ("", name))))
        self._as_next_factor = cache(lambda factor: self.plain(Product(("", factor))))

    def diagram(self, corrections: Mapping[Path, Correction] | None = None) -> Diagram:
        for node in self.nodes:
            self._write(node)
            if corrections:
                node.correction = corrections.get(node.path)
        headings = list(map(self.printer.heading, self.steps))
        return Diagram(self.nodes, headings, self.options.title_for(self.solver.scenario.title))

    def with_rows(self, diagram: Diagram) -> Diagram:
        """The diagram with what follows each leaf."""
        joints, payoffs = self.options.joints, self.payoffs()
        has_names, has_working = self._room_in_rows() if joints else (False, False)
        for leaf in self.leaves if joints or payoffs else ():
            names, factors, exact, *_ = self.path_texts[leaf]
            blank = joints and leaf in self.blank_joints
            shows_working = self.key and exact if blank else has_working
            leaf.row = LeafResult(
                probability_of(names.joint, self.given) if has_names and names else "",
                Product(factors.parts) if shows_working and factors and len(factors.parts) > 1 else "",
                self.value(self.joint(leaf.joint), blank).number if joints else None,
                self._payoff(leaf, payoffs[leaf]) if leaf in payoffs else "",
                blank,
            )
        heading = message("Joint probability") if len(self.steps) > 1 else message("Probability")
        return diagram._replace(
            result_heading=heading if joints else "", payoff_heading=message("Payoff") if payoffs else ""
        )

    def payoffs(self) -> dict[DiagramNode, Fraction]:
        """Of each whole path that has one."""
        if not self.solver.scenario.payoff:
            return {}
        found = {}
        for leaf in self.leaves:
            amounts = set() if leaf.is_folded else {self.solver.payoff(path) for path in leaf.paths}
            if len(amounts) == 1 and (amount := amounts.pop()) is not None:
                found[leaf] = amount
        return found

    def value(self, number: Equation, blank: bool, name: Node = "") -> NumberLabel:
        return NumberLabel(None if blank and not self.key else number, name, blank)

    def shares_in(self, leaf: DiagramNode, event: Event) -> set[Fraction]:
        """The event's probability after each path that the leaf stands for."""
        return {self.solver.probability_after(path, event) for path in leaf.paths}

    def _outline(self, prefix: str) -> tuple[list[DiagramNode], list[Step]]:
        return outline(self.solver, self.options, prefix)

    def _count(self, probability: Fraction) -> Node:
        assert isinstance(self.population, int)
        return headcount(probability * self.population)

    def _denominator_of_facts(self) -> int | None:
        """80 for P(F) = 45/80 and P(S) = 30/80, if every joint is a count out of it."""
        scenario = self.solver.scenario
        parts = (part for fact in scenario.as_stated.facts for part in nodes(fact.statement))
        stated = [part.denominator for part in parts if isinstance(part, Number) and part.style == "fraction"]
        if len(stated) < 2 or len(set(stated)) > 1 or scenario.style() != "fraction":
            return None
        return stated[0] if all(is_whole(node.joint.value * stated[0]) for node in self.nodes) else None

    def _write_out_of(self, cases: int) -> None:
        """Give each joint as a count out of all the cases, and each branch out of the count before it."""
        for node in self.nodes:
            if node.parent and (before := int(cases * node.parent.joint.value)):
                if node.number.denominator != before:
                    node.number = Number(node.number.value, "fraction", over=before, splits_count=True)
                node.joint = Number(node.joint.value, "fraction", over=cases, splits_count=True)

    def _payoff(self, leaf: DiagramNode, amount: Fraction) -> Node:
        """An amount that is left to find stays a formula: `−stake + 12`."""
        if not (self._unknowns and self._unknowns.in_payoff):
            return in_full(amount)
        scenario = self.solver.scenario
        terms = tuple(
            self.printer.expression(stated.amount)
            for payment, stated in zip(scenario.payoff, scenario.as_stated.payoff, strict=True)
            if self.solver.probability_after(leaf.path, payment.event)
        )
        return Sum(terms) if terms else ZERO

    def _write(self, node: DiagramNode) -> None:
        if not node.parent:
            node.label = message("Given {event}", event=self.given) if self.given else ""
            if self.population:
                node.below = NumberLabel(ending(spaced(self.count(Fraction(1)), self.unit)))
            return
        options, before = self.options, self.path_texts[node.parent]
        short, with_step = self._write_label(node)
        blank = node in self.blank_branches
        factor, number = self.factor(node.number), self.branch(node.number)
        # After an impossible branch, the number is no conditional probability.
        name = (
            self._conditional(with_step, before.numbered)
            if options.notation and node.parent.joint.value
            else ""
        )
        if self.given and not name and self.solver.scenario.is_set(Taken(node.step, node.outcome)):
            blank, number = False, ending(message("set"))
        if options.branches:
            node.branch = self.value(ending(factor) if blank else number, blank, name)
        node.derived = options.derived and not blank and self._is_derived(node)
        if self.population:
            node.below = self.value(ending(self.count(node.joint.value)), node in self.blank_joints)

        numbered = self._longer(before.numbered, with_step, self._as_next_name) if node.children else None
        names, factors, exact, *_ = self.path_texts[node] = PathText(
            self._longer(before.names, short, self._as_next_name),
            self._longer(before.factors, factor, self._as_next_factor),
            before.exact and number.sides[0].relation == "=",
            before.has_blank or blank,
            numbered,
        )
        names = numbered if node.children else names
        if not options.blank:
            node.tooltip = self._working(node, names, factors if exact and node.parent.parent else None)

    def _working(self, node: DiagramNode, names: Chain | None, factors: Chain | None) -> Equation:
        name = Side("", probability_of(names.joint, self.given) if names else message("Probability"))
        start = (name, Side("=", factors.text)) if factors else (name,)
        return Equation(start + self.joint(node.joint).sides)

    def _conditional(self, outcome: Node, before: Chain | None) -> Node:
        is_short = before and len(before.text) <= _LONGEST_CONDITION
        return probability_of(outcome, *before.parts, self.given) if before and is_short else ""

    def _write_label(self, node: DiagramNode) -> tuple[Node, Node]:
        """Returns the node's name in a path, and its name with its step."""
        node.label, _, node.symbol = self.printer.outcome_name(node.step, node.outcome)
        short = self.printer.in_path(node.step, node.outcome, node.step.stage in self._listed)
        with_step = self.printer.taken(node.step, node.outcome)
        if (count := len(node.tree_nodes)) > 1:
            outcomes = tuple(node.tree[each]["outcome"] for each in node.tree_nodes)
            short = with_step = self.printer.expression(outcome_event(self.solver.names, node.step, outcomes))
            node.label = joined("or", (self.printer.outcome_name(node.step, each).short for each in outcomes))
            node.symbol = ""
            if len(self.plain(node.label)) > _LONGEST_STUB:
                node.label = plural("{count} other", "{count} others", count, count=count)
        if node.fold == "aside" and node.is_folded:
            node.label = side_by_side(node.label, "\u00a0", ELLIPSIS)
        return short, with_step

    def _can_list(self, stage: int) -> bool:
        """Whether each path lists all of the stage's steps in order, so that `P(red, blue)` needs no numbers."""
        at = [level for level, step in enumerate(self.steps) if step.stage == stage]
        own = self.steps[at[0] : at[-1] + 1]
        nodes = [node for node in self.nodes[1:] if node.step.stage == stage]
        most = self.solver.scenario.stages[stage].most_steps
        return (
            self.printer.can_list(stage)
            # A path may be cut off at an impossible branch.
            and all(node.children or node.joint.value or node.step.position == most for node in nodes)
            and own == [Step(stage, position) for position in range(1, len(own) + 1)]
            and all(
                len(node.tree_nodes) == 1 and node.outcome != NONE and not node.is_folded for node in nodes
            )
            and all(
                node.children and node.children[0].step.stage == stage
                for node in nodes
                if node.step.position == 1
            )
        )

    def _longer(self, chain: Chain | None, part: Node, as_next: Callable[[Node], str]) -> Chain | None:
        if chain is None or len(chain.text) > _LONGEST_PATH:
            return None
        return Chain((*chain.parts, part), chain.text + as_next(part) if chain.parts else self.plain(part))

    def _is_derived(self, node: DiagramNode) -> bool:
        """Found from facts, as the rest of its fork, or by reordering. An urn's or a die's numbers are given."""
        edge = node.tree.edge_to(node.tree_nodes[0])
        return edge["derived"] or len(node.tree_nodes) > 1 or not self._is_own(edge["p"])

    def _is_own(self, p: Number) -> bool:
        """Not computed by reordering or conditioning."""
        if p.over is not None or not self._is_rearranged:
            return True
        return p.typed is not None and p in self._stated_numbers

    def _room_in_rows(self) -> tuple[bool, bool]:
        """Whether the rows have their names, and their factors. No blank's number has a say in this."""
        names = max(_length(self.path_texts[leaf].names) for leaf in self.leaves)
        names += len(self.plain(probability_of("", self.given)))
        path_texts = [self.path_texts[leaf] for leaf in self.leaves if leaf not in self.blank_joints]
        working = max((_length(path_text.factors) for path_text in path_texts), default=0)
        # Rounded factors would not give the joint, and blank ones must not be given away.
        is_usable = all(path_text.exact and not path_text.has_blank for path_text in path_texts)
        if self.options.direction == "down":
            return names <= _LONGEST_UNDER_LEAF, is_usable and working <= _LONGEST_UNDER_LEAF
        return names <= _LONGEST_NAME, is_usable and working <= _LONGEST_WORKING

    def _add_revealing_numbers(self) -> None:
        """Make blank what depends on an unknown, what answers a question, and what repeats a blank."""
        unknown = self._unknowns.branches if self._unknowns else set()
        answers = Answers(self.solver) if self.options.hides_answers else None
        after_unknown: set[DiagramNode] = set()
        for node in self.nodes[1:]:
            is_unknown = bool(unknown) and any(
                not self._is_own(edge["p"])
                or (edge["derived"] and (node.step.stage, node.tree[each]["outcome"]) in unknown)
                for each, edge in zip(node.tree_nodes, map(node.tree.edge_to, node.tree_nodes), strict=True)
            )
            if is_unknown or node.parent in after_unknown:
                after_unknown.add(node)
            if is_unknown or (answers and answers.is_branch(self.solver, node.path, node.number)):
                self.blank_branches.add(node)
            is_repeat = node in self.blank_branches and node.parent is self.nodes[0] and not node.children
            if node in after_unknown or is_repeat or (answers and node.joint.value in answers):
                self.blank_joints.add(node)

    def _chosen_blanks(self) -> tuple[set[DiagramNode], set[DiagramNode]]:
        """The nodes whose branch is blank, and those whose joint and count are."""
        if not self.options.blank:
            return set(), set()
        word, nodes = self.options.blank.lower(), set(self.nodes[1:])
        if word == "joints" and not (self.options.joints or self.population):
            raise ProbtreeError("--blank joints cannot apply to a figure without joints")
        if word in ("all", "branches", "joints"):
            return set(nodes) if word != "joints" else set(), nodes if word != "branches" else set()
        chosen = self._wholly_in(self.solver.parse_event(self.options.blank))
        return chosen, set(chosen)

    def _wholly_in(self, blank: Clause) -> set[DiagramNode]:
        chosen: set[DiagramNode] = set()
        for node in self.nodes[1:]:
            if node.parent in chosen or self._lies_in(node, blank.event):
                chosen.add(node)
        if not chosen:
            raise ProbtreeError(
                f"--blank '{blank.text}' leaves nothing blank: no path shown lies wholly in it"
            )
        return chosen

    def _lies_in(self, node: DiagramNode, event: Event) -> bool:
        return not any(self.solver.could_hold_after(path, Not(event)) for path in node.paths)


def _length(chain: Chain | None) -> int:
    return len(chain.text) if chain else _LONGEST_PATH
