"""A branch of a student's tree beside the right one."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, cast

from probtree.explain.event_parts import both, outcome_event
from probtree.grade.answers.nearness import nearness
from probtree.grade.feedback import filled
from probtree.grade.trees.reference import Reference
from probtree.grade.trees.student import Written
from probtree.grade.verdicts import CORRECT, Verdict, is_acceptable
from probtree.model.expressions import Event, Step
from probtree.notation import Node, message, plain
from probtree.notation.names import stage_name
from probtree.notation.nodes import Applied, Message, compared, listed
from probtree.numbers import Number
from probtree.query.lenient import Reading

_OPEN = "…"


class MarkedBranch:
    """`written` is None for a branch that the student left out; `outcomes` is empty for an unknown name."""

    def __init__(
        self, fork: Pairing, name: str, outcomes: tuple[str, ...], written: Written | None, right: Number
    ) -> None:
        self.fork, self.name, self.outcomes, self.written, self.right = fork, name, outcomes, written, right
        self.is_rest = bool(written and written.is_rest)
        self.next: Pairing | None = None
        self.goes_on = False  # past what is marked
        self.verdict: Verdict = "correct"
        self.mistake: str | None = None
        self.feedback = CORRECT.feedback
        self.causes: list[MarkedBranch] = []  # the first errors that it follows from

    @cached_property
    def answer(self) -> Reading | None:
        return self.written.answer if self.written else None

    @property
    def is_faulty(self) -> bool:
        return not is_acceptable(self.verdict)

    @property
    def value(self) -> Fraction:
        """As written; 0 where there is no number."""
        return self.answer.value if self.answer else Fraction(0)

    @property
    def is_first_error(self) -> bool:
        return self.is_faulty and not self.causes

    @property
    def text(self) -> str:
        return self.written.text if self.written else ""

    def is_near(self, value: Fraction) -> bool:
        """Whether its number would be correct or close for this value."""
        return self.answer is not None and nearness(self.answer, value) is not None

    def is_right_for(self, other: MarkedBranch) -> bool:
        return self.answer is not None and nearness(self.answer, other.right.value) == "correct"

    def lineage(self) -> Iterator[MarkedBranch]:
        """From here back to the first branch."""
        branch: MarkedBranch | None = self
        while branch:
            yield branch
            branch = branch.fork.parent

    def rule(self, verdict: Verdict, mistake: str | None, feedback: Node) -> None:
        self.verdict, self.mistake, self.feedback = verdict, mistake, feedback

    def follow(self, sources: list[MarkedBranch], sentence: Message) -> None:
        """Put its fault down to those of the sources."""
        self.causes = list(dict.fromkeys(first for each in sources for first in each.causes or [each]))
        self.rule(self.verdict, "follows", naming(sentence, sources))

    @property
    def event(self) -> Event:
        return outcome_event(self.fork.reference.solver.names, self.fork.step, self.outcomes)

    @property
    def query(self) -> Node:
        fork, printer = self.fork, self.fork.reference.printer
        if self._is_conditional:
            name, _ = fork.reference.event_name(fork.step, self.outcomes)
            return replace(fork.conditional, argument=name)
        as_written = compared(fork.name, "=", self.name)
        if fork.parent and (fork.is_decision or not fork.is_possible):
            return message("{branch} after {case}", branch=as_written, case=printer.in_sentence(fork.path))
        return as_written if fork.is_decision else replace(fork.conditional, argument=as_written)

    @property
    def plain_query(self) -> str:
        """In English. A wide fork sets its condition once for all its branches."""
        if not self._is_conditional:
            return plain(self.query)
        _, name = self.fork.reference.event_name(self.fork.step, self.outcomes)
        return self.fork.plain_conditional.replace(_OPEN, name, 1)

    @property
    def _is_conditional(self) -> bool:
        """Whether it stands for the probability of outcomes of the exercise, given the path."""
        return bool(self.outcomes) and self.fork.is_possible and not self.fork.is_decision


def naming(sentence: Message, sources: list[MarkedBranch]) -> Node:
    """With the first two as its `{source}`. Further ones are only counted."""
    names = [each.query if rank < 2 else "" for rank, each in enumerate(sources)]
    return filled(sentence, source=listed(names, most=2))


class Origin(NamedTuple):
    """Forks with one `source` come from the same words in the student's file."""

    source: Hashable = None
    is_urn: bool = False


class Pairing:
    """A student's fork, read as a `step` of the exercise. `urn` is the exercise's, before any draw."""

    def __init__(
        self, reference: Reference, parent: MarkedBranch | None, step: Step, level: str, origin: Origin
    ) -> None:
        self.reference = reference
        self.parent, self.step, self.level, self.origin = parent, step, level, origin
        self.depth: int = parent.fork.depth + 1 if parent else 1
        self.branches: list[MarkedBranch] = []
        self.urn: dict[str, int] = {}
        self.own_step: Step | None = None  # in the student's scenario, unless it was left out
        self.is_decision = step.stage in reference.decisions  # in the exercise
        self.is_possible = True  # whether the path to it is; if not, nothing can be conditioned on that
        self.is_taken = True  # whether the exercise's tree has this step here
        self.is_listed = True  # in a large tree, a fork like an earlier one is not
        if parent:
            parent.next = self

    @property
    def earlier(self) -> list[MarkedBranch]:
        """The branches that lead here, the latest first."""
        return list(self.parent.lineage()) if self.parent else []

    @cached_property
    def path(self) -> Event:
        return both(*(branch.event for branch in reversed(self.earlier)))

    @cached_property
    def conditional(self) -> Applied:
        """`P(… | path)`, with the event left open."""
        return cast(
            Applied, self.reference.printer.conditional("P", _OPEN, self.reference.reaching(self.path))
        )

    @cached_property
    def plain_conditional(self) -> str:
        return plain(self.conditional)

    @cached_property
    def name(self) -> Node:
        """The exercise's own step, or else what the student calls the level."""
        exercise, step = self.reference.scenario, self.step
        is_known = step.stage < len(exercise.stages) and self.level == exercise.step_name(step)
        return self.reference.printer.step(step) if is_known else stage_name(self.level)
