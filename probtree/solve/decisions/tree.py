"""The decision tree as a textbook draws it: in the order in which things become known, and rolled back."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from typing import Literal, NotRequired, cast

from probtree.collector import collector_paused
from probtree.errors import ProbtreeError
from probtree.model.arithmetic import ONE
from probtree.model.expressions import NONE, Is, Path, Step, Taken, conjuncts
from probtree.model.scenario import Scenario
from probtree.numbers import Number
from probtree.solve.decisions.beliefs import Belief, Beliefs, Sight
from probtree.solve.decisions.ledger import Keeper
from probtree.solve.decisions.prospects import Prospects
from probtree.solve.decisions.rollback import Rollback
from probtree.solve.engine.process import descend
from probtree.solve.reorder import derived_number
from probtree.solve.traversal import traverse
from probtree.solve.tree import ROOT, ROOT_STEP, Edge, EdgeData, ExplicitTree, NodeData

MAX_NODES = 20_000


class DecisionNode(NodeData):
    """`step` and `outcome` are of the branch that leads here. In `joint`, an option counts as 1."""

    kind: Literal["decision", "chance", "leaf"]  # a folded node has the kind of its unseen fork
    value: Fraction  # the mean of the whole payoff, or of its utility, with the best options from here on
    payoff: NotRequired[Fraction]  # of a leaf
    best: tuple[str, ...]  # of a decision: the option taken, and those that tie with it
    is_reached: bool  # by the best policy


class DecisionEdge(EdgeData):
    """`p` is given all that is known so far, and `derived` if it is a posterior. An option has 1."""

    is_option: bool
    paid: Fraction | None  # the fixed amounts whose events this branch completes
    is_set: bool  # by do(…)


class DecisionTree(ExplicitTree):
    def __getitem__(self, node: int) -> DecisionNode:
        return cast(DecisionNode, super().__getitem__(node))

    def edge_to(self, node: int) -> DecisionEdge:
        return cast(DecisionEdge, super().edge_to(node))


class Draft:
    """`path` is the part of the belief's paths that is known."""

    def __init__(self, belief: Belief, path: Path, data: DecisionNode, edge: DecisionEdge | None) -> None:
        self.belief, self.path, self.data, self.edge = belief, path, data, edge
        self.children: list[Draft] = []

    @property
    def whole_paths(self) -> dict[Path, int]:
        return _whole_paths(self.belief)


def drafts_of(rollback: Rollback, depth: int | None = None, most: int = MAX_NODES) -> list[Draft]:
    """Level by level, from the root."""
    builder = _Builder(rollback, depth)
    drafts: list[Draft] = []
    made = 1
    for draft in traverse(builder.root, builder.children):
        made += len(drafts[-1].children) if drafts else 0
        drafts.append(draft)
        if made > most:
            raise ProbtreeError(
                f"this decision tree has more than {most:,} nodes, the limit for laying it out",
                hint="draw a part with --depth, or ask for the policy",
            )
    for draft in reversed(drafts) if not rollback.scenario.drawn else ():
        _prune(draft)
    return drafts


@collector_paused()
def decision_tree(rollback: Rollback, depth: int | None) -> DecisionTree:
    root = drafts_of(rollback, depth)[0]
    nodes: list[DecisionNode] = []
    edges: list[Edge] = []

    def following(visit: tuple[Draft, int]) -> list[tuple[Draft, int]]:
        return [(child, len(nodes) - 1) for child in visit[0].children]

    for node, (draft, parent) in enumerate(traverse((root, ROOT), following, depth_first=True)):
        nodes.append(draft.data)
        if draft.edge:
            edges.append((parent, node, draft.edge))
    return DecisionTree(rollback.scenario, nodes, edges)


def _prune(draft: Draft) -> None:
    """A chance fork on which nothing hangs becomes a leaf."""
    payoffs = {child.data.get("payoff") for child in draft.children}
    is_set = any(child.edge and child.edge["is_set"] for child in draft.children)
    payoff = payoffs.pop() if len(payoffs) == 1 else None
    if draft.data["kind"] == "chance" and payoff is not None and not is_set:
        draft.data["kind"], draft.data["payoff"], draft.children = "leaf", payoff, []


class _Builder:
    def __init__(self, rollback: Rollback, depth: int | None) -> None:
        self._rollback, self._depth, self._scenario = rollback, depth, rollback.scenario
        self._process = process = rollback.solver.written
        self._fixed_amounts = _fixed_amounts(self._scenario)
        prospects = Prospects(process, Keeper())
        self._beliefs = Beliefs(self._scenario, prospects, rollback.hidden)
        self.root = self._draft(self._beliefs.past_hidden({prospects.start: 1}).belief, (), ONE, True, None)

    def _draft(
        self, belief: Belief, path: Path, joint: Number, is_reached: bool, edge: DecisionEdge | None
    ) -> Draft:
        step, outcome = path[-1] if path else (ROOT_STEP, "")
        data = DecisionNode(
            step=step,
            outcome=outcome,
            depth=len(path),
            joint=joint,
            kind="leaf",
            value=Fraction(0),
            best=(),
            is_reached=is_reached,
        )
        return Draft(belief, path, data, edge)

    def children(self, draft: Draft) -> list[Draft]:
        rollback, data = self._rollback, draft.data
        node, data["value"] = rollback.after(draft.whole_paths)
        fork = self._next_fork(draft, node.has_decision_ahead)
        if fork is None:
            kept, gain = rollback.ledger.along(next(iter(draft.whole_paths)))
            data["payoff"] = Fraction(rollback.ledger.balance(kept) + gain)
            return []
        data["kind"] = "decision" if fork.is_decision else "chance"
        while fork.is_decision and not node.is_decision:  # past steps that are surely not taken
            node = node.branches[NONE].node
        if fork.is_decision:
            data["best"], fork = node.best, fork._replace(parts={o: fork.parts[o] for o in node.outcomes})
        is_endless = self._scenario.stages[fork.step.stage].most_steps is None and fork.step.position > 2
        if data["depth"] == self._depth or is_endless:
            data["fold"] = "loop" if is_endless else "depth"
        else:
            draft.children = list(self._branches(draft, fork))
        return draft.children

    def _next_fork(self, draft: Draft, has_decision_ahead: bool) -> Sight | None:
        """After the last decision, what was hidden comes to light."""
        known = {step for step, _ in draft.path}
        while True:
            paths = draft.whole_paths
            unseen = {s for path in paths for s, o in path if s not in known and o != NONE}
            if unseen and not has_decision_ahead:
                step = min(unseen, key=self._scenario.rank_of)
                return self._beliefs.parted(
                    draft.belief, step, [dict(path).get(step, NONE) for path in paths]
                )
            sight = self._beliefs.sight(draft.belief)
            if sight is None or list(sight.parts) != [NONE]:
                return sight
            draft.belief = sight.parts[NONE].belief

    def _branches(self, draft: Draft, fork: Sight) -> Iterator[Draft]:
        data, scenario = draft.data, self._scenario
        order = {name: rank for rank, name in enumerate((*scenario.stages[fork.step.stage].outcomes, NONE))}
        is_as_written = fork.is_decision or len(draft.belief) == 1
        for outcome in fork.parts if is_as_written else sorted(fork.parts, key=order.__getitem__):
            weight, belief, _ = fork.parts[outcome]
            p, path = Fraction(weight, fork.total), (*draft.path, Taken(fork.step, outcome))
            typed = None if fork.is_decision else self._typed(next(iter(_whole_paths(belief))), fork.step)
            is_typed = typed is not None and typed.value == p
            number = typed if typed and is_typed else derived_number(p, scenario.style())
            edge = DecisionEdge(
                p=number,
                derived=not (is_typed or fork.is_decision),
                is_option=fork.is_decision,
                paid=self._paid(path),
                is_set=scenario.is_set(path[-1]),
            )
            joint = data["joint"] if fork.is_decision else data["joint"].times(number)
            is_reached = data["is_reached"] and (not fork.is_decision or outcome == data["best"][0])
            yield self._draft(belief, path, joint, is_reached, edge)

    def _typed(self, path: Path, wanted: Step) -> Number | None:
        """The number on the path's branch at this step."""
        for index, (step, outcome) in enumerate(path):
            if step == wanted and (split := self._process.split(descend(self._process, path[:index])[0])):
                return split.fork.probabilities[split.fork.outcomes.index(outcome)]
        return None

    def _paid(self, path: Path) -> Fraction | None:
        outcomes = dict(path)
        amounts = [
            amount
            for tests, amount in self._fixed_amounts.get(path[-1], ())
            if all(outcomes.get(test.step) in test.outcomes for test in tests)
        ]
        return sum(amounts, Fraction(0)) if amounts else None


def _fixed_amounts(scenario: Scenario) -> dict[Taken, list[tuple[list[Is], Fraction]]]:
    """By each branch that their events ask for, if those only name outcomes."""
    found = defaultdict(list)
    for event, amount, *_ in scenario.payoff:
        tests = [part for part in conjuncts(event) if isinstance(part, Is)]
        if isinstance(amount, Number) and len(tests) == len(conjuncts(event)):
            for taken in {Taken(test.step, outcome) for test in tests for outcome in test.outcomes}:
                found[taken].append((tests, amount.value))
    return found


def _whole_paths(belief: Belief) -> dict[Path, int]:
    return {cast(Path, prospect.kept): weight for (prospect, _), weight in belief.items()}
