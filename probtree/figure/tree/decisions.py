"""The text of a decision tree: its options, posteriors, values and payoffs, and which of them are blank."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from fractions import Fraction
from functools import cached_property
from itertools import count

from probtree.explain.event_parts import outcome_event
from probtree.figure.tree.content import Content
from probtree.figure.tree.diagram import Diagram, DiagramNode, LeafResult, NumberLabel
from probtree.figure.tree.outline import nothing_in_focus
from probtree.model.expressions import Event, Step, all_of
from probtree.notation import Node, message
from probtree.notation.equations import ending, unsigned
from probtree.notation.nodes import Bracketed, Equation, side_by_side
from probtree.notation.policy import LABEL_DIGITS, NumberPolicy, digits_to_tell_apart, in_full
from probtree.solve.decisions.rollback import all_taken
from probtree.solve.decisions.solver import DecisionSolver
from probtree.solve.decisions.tree import DecisionEdge, DecisionNode, DecisionTree
from probtree.solve.tree import ROOT

_MOST_UNFOLDED = 40  # leaves; a larger tree shows equal subtrees once
_LONGEST_PAYOFF = 10**6  # denominator
_LONGEST_FRACTION = 1000  # a value with a larger numerator or denominator shows as a decimal


class DecisionContent(Content):
    """`blank_joints` are the nodes whose value is blank."""

    solver: DecisionSolver
    tree: DecisionTree

    def with_rows(self, diagram: Diagram) -> Diagram:
        """Each leaf has its payoff and its utility, or else the probability that a highlight adds up."""
        has_utility = bool(self.solver.utility)
        has_joints = bool(self.options.highlight) and self.options.joints and not self.options.blank
        is_cost = self.solver.problem.goal == "min"
        for leaf, payoff in self.payoffs().items():
            leaf.row = LeafResult("", "", None, self._payoff(leaf, payoff), is_cost=is_cost)
            if has_utility:
                leaf.row = leaf.row._replace(value=self._worth(leaf))
        for leaf in self.leaves if has_joints and not has_utility else ():
            if self.data(leaf)["is_reached"]:
                leaf.row = (leaf.row or LeafResult("", "", None))._replace(value=self.joint(leaf.joint))
        heading = message("Utility") if has_utility else message("Probability") if has_joints else ""
        paid = message("Cost") if is_cost else message("Payoff")
        return diagram._replace(result_heading=heading, payoff_heading=paid if self.payoffs() else "")

    def remarks(self) -> list[Node]:
        remarks: list[Node] = [message("Given {event}", event=self.given)] if self.given else []
        if self.solver.utility:
            remarks.append(message("The values are mean utilities."))
        if self._has_repeats:
            remarks.append(message("A node with “…” goes on like an earlier one of the same value."))
        return remarks

    def payoffs(self) -> dict[DiagramNode, Fraction]:
        return {leaf: self.data(leaf)["payoff"] for leaf in self.leaves if leaf.kind == "leaf"}

    def shares_in(self, leaf: DiagramNode, event: Event) -> set[Fraction]:
        """Queries are about the best policy, so no other path has a share in them."""
        if not (self.data(leaf)["is_reached"] and leaf.joint.value):
            return {Fraction(0)}
        return {self.solver.event_probability(event, all_taken(self.solver.problem, leaf.path))}

    def data(self, node: DiagramNode) -> DecisionNode:
        return self.tree[node.tree_nodes[0]]

    def edge(self, node: DiagramNode) -> DecisionEdge:
        return self.tree.edge_to(node.tree_nodes[0])

    def _outline(self, prefix: str) -> tuple[list[DiagramNode], list[Step]]:
        options = self.options
        focus = self.solver.parse_event(options.focus) if options.focus else None
        self.tree = tree = self.solver.decision_tree(options.depth)
        found = {ROOT: DiagramNode(f"{prefix}{ROOT}", None, 0, tree, (ROOT,))}
        aside: set[DiagramNode] = set()
        is_large = not (options.depth or focus) and len(tree.leaves) > _MOST_UNFOLDED
        repeats = _repeats(tree) if is_large else set()
        self._has_repeats = bool(repeats)
        for index, data in tree.items():
            if index != ROOT:
                if (parent := found.get(tree.parent(index))) is None or parent in aside:
                    continue
                found[index] = DiagramNode(f"{prefix}{index}", parent, 0, tree, (index,))
            node = found[index]
            node.kind = tree[index]["kind"]
            if focus and node.kind != "leaf" and not self._share_of_all(node, focus.event):
                if index == ROOT:
                    raise nothing_in_focus(focus)
                aside.add(node)
            if index in repeats:
                aside.add(node)
            node.fold = "more" if "fold" in data or node in aside else ""
        return list(found.values()), _assign_levels(list(found.values()), self.solver)

    def _share_of_all(self, node: DiagramNode, event: Event) -> Fraction:
        """The event's share of the paths through the node, whatever is chosen later."""
        if not node.joint.value:
            return Fraction(0)
        return self.solver.rollback.solver.event_probability(event, all_taken(self.solver.problem, node.path))

    def _lies_in(self, node: DiagramNode, event: Event) -> bool:
        return self._share_of_all(node, event) == 1

    def _write(self, node: DiagramNode) -> None:
        if node.kind != "leaf":
            node.below = self.value(self._worth(node), node in self.blank_joints)
        if not node.parent:
            return
        edge, options, blank = self.edge(node), self.options, node in self.blank_branches
        node.label = self.printer.outcome_name(node.step, node.outcome).label
        if (paid := edge["paid"]) and (node.kind != "leaf" or self._adds_up_at_leaves):
            node.paid = Bracketed(side_by_side("+", in_full(paid)) if paid > 0 else in_full(paid))
        if edge["is_set"]:
            node.branch = NumberLabel(ending(message("set")))
        elif not edge["is_option"] and options.branches:
            name = self._branch_name(node) if options.notation else ""
            node.branch = self.value(
                ending(self.factor(node.number)) if blank else self.branch(node.number), blank, name
            )
            node.derived = options.derived and not blank and edge["derived"]
        if edge["is_option"]:
            is_told = self.key or node.parent not in self.blank_joints
            is_best = node.outcome in self.data(node.parent)["best"]
            node.choice = "open" if not is_told else "best" if is_best else "struck"

    def _payoff(self, leaf: DiagramNode, amount: Fraction) -> Node:
        """One that comes of a root or a logarithm is rounded."""
        if amount.denominator > _LONGEST_PAYOFF:
            return unsigned(ending(self._amounts.term(amount, False)))
        return in_full(amount)

    def _branch_name(self, node: DiagramNode) -> Node:
        """With the options that lead to it only where they bear on its number."""
        solver = self.solver
        *path, event = (outcome_event(solver.names, step, (outcome,)) for step, outcome in node.path)
        options = solver.problem.decision_stages()
        seen = all_of(
            part for part, taken in zip(path, node.path, strict=False) if taken.step.stage not in options
        )
        is_enough = (
            solver.event_probability(seen) and solver.event_probability(event, seen) == node.number.value
        )
        return self.name(event, seen if is_enough else solver.reaching(all_of(path)))

    @cached_property
    def _adds_up_at_leaves(self) -> bool:
        """Whether the author put amounts on last branches that are not those paths' whole payoffs."""
        return bool(self.solver.problem.drawn) and any(
            self.edge(leaf)["paid"] not in (None, payoff) for leaf, payoff in self.payoffs().items()
        )

    def _worth(self, node: DiagramNode) -> Equation:
        value, utility = self.data(node)["value"], self.solver.utility
        is_rounded = bool(utility and not utility.is_exact and value.denominator > 1)
        amount = float(value) if is_rounded else value
        return ending(self._amounts.term(amount, False, max(self._digits, digits_to_tell_apart(value, 1, 1))))

    @cached_property
    def _amounts(self) -> NumberPolicy:
        return NumberPolicy(
            self.numbers.style, self.numbers.is_forced, self.numbers.digits, _LONGEST_FRACTION, 0
        )

    @cached_property
    def _digits(self) -> int:
        """Enough that no option which is struck off looks as good as the best."""
        digits = LABEL_DIGITS + (not self.solver.utility)
        for node in self.nodes[1:]:
            assert node.parent
            if node.parent.kind == "decision" and node.outcome not in self.data(node.parent)["best"]:
                best = self.data(node.parent)["value"]
                digits = max(digits, digits_to_tell_apart(best, abs(best - self.data(node)["value"]), 2))
        return digits

    def _chosen_blanks(self) -> tuple[set[DiagramNode], set[DiagramNode]]:
        if not self.options.blank:
            return set(), set()
        word = self.options.blank.lower()
        chances = {
            node for node in self.nodes[1:] if not (self.edge(node)["is_option"] or self.edge(node)["is_set"])
        }
        forks = {node for node in self.nodes if node.kind != "leaf"}
        is_values = word == "joints" or (word == "values" and not self.solver.names.find_outcomes(word))
        if word in ("all", "branches") or is_values:
            return set() if is_values else chances, set() if word == "branches" else forks
        chosen = self._wholly_in(self.solver.parse_event(self.options.blank))
        valued = set(chosen)
        for node in reversed(self.nodes):  # an earlier value would give a later one away
            if node in valued and node.parent:
                valued.add(node.parent)
        return chances & chosen, forks & valued

    def _add_revealing_numbers(self) -> None:
        """On a worksheet, the values and the choices answer its questions."""
        if self.options.hides_answers:
            self.blank_joints |= {node for node in self.nodes if node.kind != "leaf"}
            self.blank_branches |= {node for node in self.nodes[1:] if self.edge(node)["derived"]}


def decision_depth(solver: DecisionSolver, most_leaves: int) -> int | None:
    """The greatest depth with at most so many leaves; None if the tree needs no folding."""
    for depth in count(2):
        tree = solver.decision_tree(depth)
        if len(tree.leaves) > most_leaves:
            return depth - 1
        if all(tree[leaf]["depth"] < depth or not tree.is_folded(leaf) for leaf in tree.leaves):
            break
    return None


def _repeats(tree: DecisionTree) -> set[int]:
    """The forks whose whole subtree is the same as an earlier one."""
    shapes: dict[Hashable, int] = {}
    below: dict[int, list[Hashable]] = defaultdict(list)
    alike: dict[int, list[int]] = defaultdict(list)
    for index in reversed([index for index, _ in tree.items()]):
        data = tree[index]
        shape = shapes.setdefault((data["kind"], data["value"], *below[index]), len(shapes))
        if below[index]:
            alike[shape].append(index)
        if index != ROOT:
            edge = tree.edge_to(index)
            below[tree.parent(index)].append((data["step"], data["outcome"], edge["p"], edge["paid"], shape))
    return {index for indices in alike.values() for index in indices[:-1]}


def _assign_levels(nodes: list[DiagramNode], solver: DecisionSolver) -> list[Step]:
    """A level for each step, in the order in which they become known. Where paths differ in that, one has two."""
    later: dict[DiagramNode, set[Step]] = {node: set() for node in nodes}  # after the node's own fork
    for node in reversed(nodes):
        if node.parent and node.children:
            later[node.parent] |= {node.children[0].step, *later[node]}
    steps: list[Step] = []
    waiting = [nodes[0]] if nodes[0].children else []
    while waiting:
        to_come = set[Step]().union(*(later[node] for node in waiting))
        ready = {node.children[0].step for node in waiting}
        steps.append(min(ready - to_come or ready, key=solver.problem.rank_of))
        taken = [child for node in waiting for child in node.children if child.step == steps[-1]]
        for child in taken:
            child.level = len(steps)
        waiting = [node for node in waiting + taken if node.children and not node.children[0].level]
    return steps
