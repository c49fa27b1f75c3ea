"""A branch of a student's tree beside the right one."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction
from typing import NamedTuple

from probtree.explain.event_parts import both, outcome_event
from probtree.grade.trees.student import Written
from probtree.grade.verdicts import CORRECT, Verdict, is_acceptable
from probtree.model.expressions import Event, Step
from probtree.notation import Node, message
from probtree.notation.names import stage_name
from probtree.notation.nodes import compared
from probtree.numbers import Number
from probtree.query import Names
from probtree.query.printer import Printer


class MarkedBranch:
    """`written` is None for a branch that the student left out; `outcomes` is empty for an unknown name."""

    def __init__(
        self, fork: Pairing, name: str, outcomes: tuple[str, ...], written: Written | None, right: Number
    ) -> None:
        self.fork, self.name, self.outcomes, self.written, self.right = fork, name, outcomes, written, right
        self.answer = written.answer if written else None
        self.next: Pairing | None = None
        self.goes_on = False  # past what is marked
        self.verdict: Verdict = "correct"
        self.mistake: str | None = None
        self.feedback = CORRECT.feedback
        self.causes: list[MarkedBranch] = []  # the first errors that it follows from

    @property
    def is_faulty(self) -> bool:
        return not is_acceptable(self.verdict)

    @property
    def value(self) -> Fraction:
        """As written; 0 where there is no number."""
        return self.answer.value if self.answer else Fraction(0)

    def lineage(self) -> Iterator[MarkedBranch]:
        """From here back to the first branch."""
        branch: MarkedBranch | None = self
        while branch:
            yield branch
            branch = branch.fork.parent

    def rule(self, verdict: Verdict, mistake: str | None, feedback: Node) -> None:
        self.verdict, self.mistake, self.feedback = verdict, mistake, feedback

    def event(self, names: Names) -> Event:
        return outcome_event(names, self.fork.step, self.outcomes)

    def condition(self, names: Names) -> Event:
        return both(*(branch.event(names) for branch in list(self.lineage())[:0:-1]))

    def query(self, printer: Printer) -> Node:
        condition = self.condition(printer.names)
        if self.fork.is_decision:
            option = compared(self.fork.name(printer), "=", self.name)
            if not self.fork.parent:
                return option
            return message("{decision} after {case}", decision=option, case=printer.in_sentence(condition))
        condition = self.fork.reaching(condition)
        if self.outcomes:
            event = self.event(printer.names)
            printer.aliases[event] = printer.expression(event)  # every later branch's condition repeats it
            return printer.probability(event, condition)
        return printer.conditional("P", compared(self.fork.name(printer), "=", self.name), condition)


class Origin(NamedTuple):
    """Forks with one `source` come from the same words in the student's file."""

    source: Hashable = None
    is_urn: bool = False


class Pairing:
    """A student's fork, read as a `step` of the exercise. `urn` is the exercise's, before any draw."""

    def __init__(self, parent: MarkedBranch | None, step: Step, level: str, origin: Origin) -> None:
        self.parent, self.step, self.level, self.origin = parent, step, level, origin
        self.depth: int = parent.fork.depth + 1 if parent else 1
        self.branches: list[MarkedBranch] = []
        self.urn: dict[str, int] = {}
        self.own_step: Step | None = None  # in the student's scenario, unless it was left out
        self.is_decision = False  # in the exercise
        self.reaching: Callable[[Event], Event] = lambda case: case  # see `DecisionSolver.reaching`
        self.is_taken = True  # whether the exercise's tree has this step here
        self.is_listed = True  # in a large tree, a fork like an earlier one is not
        if parent:
            parent.next = self

    def name(self, printer: Printer) -> Node:
        """The exercise's own step, or else what the student calls the level."""
        is_known = self.step.stage < len(printer.names.stages) and self.level == printer.scenario.step_name(
            self.step
        )
        return printer.step(self.step) if is_known else stage_name(self.level)
