"""A student's decision tree: its options, what each decision knows, and the whole payoff of each path."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.explain.event_parts import both
from probtree.grade.feedback import filled
from probtree.grade.trees.branch import MarkedBranch, Pairing
from probtree.grade.trees.names import Matcher
from probtree.grade.trees.pairing import Walk
from probtree.grade.trees.reference import Reference, ReferencePath
from probtree.grade.trees.student import written_as
from probtree.model.expressions import NONE, Clause, Event, Step, Taken
from probtree.notation import Node, message
from probtree.query.lenient import Reading
from probtree.solve import Solver, Split

_MOST_LEAVES = 2000


class PathPayoff(NamedTuple):
    path: Event
    written: Fraction | None
    right: Fraction


class DecisionWalk(Walk):
    """Both solvers take every option at random, which leaves each chance branch its own probability."""

    def __init__(self, solver: Solver, student: Solver) -> None:
        if not (solver.has_at_most(_MOST_LEAVES) and student.has_at_most(_MOST_LEAVES)):
            raise ProbtreeError(
                f"a decision tree of over {_MOST_LEAVES:,} leaves cannot be marked branch by branch",
                hint="check the student's policy and values as answers, with -a",
            )
        self._solver = solver
        self._faults: dict[Pairing, Node] = {}
        super().__init__(Reference(solver), student, Matcher(solver.names, student.scenario))

    def judge_options(self) -> None:
        """After the numbers have been judged."""
        for fork in self.forks:
            written = [branch for branch in fork.branches if branch.written and branch.outcomes]
            if fault := self._faults.get(fork):
                for branch in written:
                    branch.rule("wrong", "wrong-order", fault)
                    branch.causes = [] if branch is written[0] else written[:1]
            for branch in written if fork.is_decision and fork.is_taken else ():
                if not branch.right.value:
                    branch.rule("wrong", "extra-branch", message("This option is not offered here."))

    def payoffs(self) -> Iterator[PathPayoff]:
        """Only the sums count, so a cost may stand anywhere on its path, or be negative under `goal: max`."""
        student = self._student
        may_negate = (student.scenario.goal == "min") != (self._solver.scenario.goal == "min")
        found = []
        for leaf in (branch for fork in self.forks if fork.is_taken for branch in fork.branches):
            if leaf.written and leaf.outcomes and leaf.right.value and not (leaf.next or leaf.goes_on):
                path = [Taken(b.fork.own_step, b.name) for b in leaf.lineage() if b.fork.own_step][::-1]
                own = student.payoff(tuple(path)) if student.scenario.payoff else None
                if len(amounts := self._amounts(leaf)) == 1:
                    found.append(PathPayoff(self._path(leaf), own, amounts[0]))
        agreement = sum((p.written == p.right) - (p.written == -p.right) for p in found)
        for each in found:
            yield each._replace(right=-each.right) if may_negate and agreement < 0 else each

    def _path(self, branch: MarkedBranch) -> Event:
        return both(branch.fork.path, branch.event)

    def _amounts(self, branch: MarkedBranch) -> list[Fraction]:
        given = Clause(self._path(branch), "")
        return list(self._solver.chances(self._solver.scenario.total_payoff(), given))

    def _ahead(self, spot: ReferencePath) -> list[Step]:
        """The steps that the path lacks, in the order in which they become known."""
        scenario, taken = self._solver.scenario, {each.step for each in spot.lineage()}
        steps = [s for s in self._reference.table.columns if s not in taken and set(spot.fork(s)) - {NONE}]
        return sorted(steps, key=scenario.time_known)

    def _due(self, parent: MarkedBranch | None, spot: ReferencePath) -> Step | None:
        """A fork on which no payoff hangs may be left out."""
        if parent and (not parent.written or len(self._amounts(parent)) == 1):
            return None
        return next(iter(self._ahead(spot)), None)

    def _pair(self, parent: MarkedBranch | None, split: Split, spot: ReferencePath) -> Pairing | None:
        fork = super()._pair(parent, split, spot)
        if not fork:
            return None
        is_decision, name = fork.is_decision, fork.name
        for branch in fork.branches if is_decision or split.fork.is_decision else ():
            if branch.written:  # an option has no number to be wrong
                branch.answer = Reading(branch.right.value or Fraction(1))
                branch.written = written_as("")
        if not fork.is_taken:
            return fork
        if is_decision and not split.fork.is_decision:
            self._faults[fork] = message("{step} is a decision, and not a matter of chance.", step=name)
        elif split.fork.is_decision and not is_decision:
            self._faults[fork] = message("{step} is a matter of chance, and not a decision.", step=name)
        elif is_decision and (fault := self._knowledge_fault(fork, spot)):
            self._faults[fork] = fault
        return fork

    def _knowledge_fault(self, fork: Pairing, spot: ReferencePath) -> Node | None:
        scenario, own = self._solver.scenario, self._student.scenario
        earlier = [branch.fork for branch in fork.earlier]
        seen = [f.step for f in earlier if f.own_step and not own.stages[f.own_step.stage].hidden]
        due, now = [*(each.step for each in earlier), *self._ahead(spot)], scenario.time_of(fork.step)
        known = [
            step for step in due if not scenario.stages[step.stage].hidden and scenario.time_of(step) < now
        ]
        if early := [step for step in seen if step not in known]:
            text = message("{step} is not known at {decision}, so its fork comes after that decision.")
        elif early := [step for step in known if step not in seen]:
            text = message("{step} is known at {decision}, so its fork comes before that decision.")
        else:
            return None
        return filled(text, step=self._reference.printer.step(early[0]), decision=fork.name)
