"""A student's own tree, marked branch by branch."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from fractions import Fraction

from probtree.api.figure import Figure
from probtree.collector import collector_paused
from probtree.errors import ProbtreeError
from probtree.figure import tree
from probtree.figure.options import Options
from probtree.figure.tree.diagram import Correction
from probtree.files import FilePath, display_name, read_text
from probtree.grade.classes.grades import marks_csv
from probtree.grade.feedback import feedback_text
from probtree.grade.paper import MarkedAnswer
from probtree.grade.trees import marked
from probtree.grade.trees.branch import MarkedBranch
from probtree.grade.trees.corrected import corrected
from probtree.grade.trees.decisions import DecisionWalk, PathPayoff
from probtree.grade.trees.pairing import Walk
from probtree.grade.trees.student import read_student
from probtree.grade.verdicts import CORRECT, VERDICTS, Check, Verdict, is_acceptable
from probtree.notation import Node, label, message, plain, plural
from probtree.notation.names import stage_name
from probtree.notation.nodes import listed
from probtree.numbers import exact_text
from probtree.read import from_python, read_document
from probtree.solve import Solver
from probtree.solve.decisions import DecisionSolver
from probtree.text import shortened


class Marking:
    """Get one from `Tree.check_tree`. `branches` come a level at a time; `notes` say how the tree was read."""

    def __init__(self, solver: Solver, walk: Walk) -> None:
        self._solver, self._forks, self.conventions = solver, walk.forks, solver.scenario.conventions
        shown = (branch for fork in walk.forks if fork.is_listed for branch in fork.branches)
        # An outcome that the exercise lacks may be given 0, but that earns no point.
        named = [(b.query, self._check(b)) for b in shown if b.outcomes or b.is_faulty]
        if isinstance(walk, DecisionWalk):
            named += map(self._payoff_check, walk.payoffs())
        self.marks = [MarkedAnswer(check, str(n), name=name) for n, (name, check) in enumerate(named, 1)]
        self.branches = [mark.check for mark in self.marks]
        self.notes = [plain(note, self.conventions) for note in _notes(solver, walk)]

    @property
    def first_errors(self) -> list[Check]:
        """What the student has to mend; every other error follows from these."""
        return [branch for branch in self.branches if not branch.is_acceptable() and not branch.follows]

    def is_acceptable(self, strict: bool = False) -> bool:
        return all(branch.is_acceptable(strict) for branch in self.branches)

    def to_csv(self, strict: bool = False, separator: str | None = None) -> str:
        """A row for each branch, which is worth one point."""
        return marks_csv(self.marks, strict, separator)

    def draw(self, strict: bool = False, **options: object) -> Figure:
        """The student's tree with its wrong branches marked and corrected. The keywords are those of `Tree.draw`."""
        if self._solver.scenario.decision_sites():
            raise ProbtreeError(
                "a marked decision tree cannot be drawn",
                hint="write the marks as .csv, or render the exercise",
            )
        chosen = Options.read(options)
        chosen.refuse("reverse order given focus highlight blank view", "a marked tree")
        scenario, branches = corrected(self._solver.scenario, self._forks)
        corrections = {
            path: Correction(label(shortened(branch.text)) or VERDICTS["missing"], bool(branch.causes))
            for path, branch in branches.items()
            if not is_acceptable(branch.verdict, strict)
        }
        solver = Solver(scenario, check=False)
        return Figure(solver, chosen, lambda options: tree.draw(solver, options, corrections=corrections))

    def _check(self, branch: MarkedBranch) -> Check:
        has_number = branch.outcomes and not branch.fork.is_decision
        exact = branch.right.value if has_number and type(branch.right.value) is Fraction else None
        query, *follows = (each.plain_query for each in (branch, *branch.causes))
        feedback = feedback_text(branch.feedback, branch.text, self.conventions)
        return Check(query, branch.text, branch.verdict, branch.mistake, exact, feedback, exact, (*follows,))

    def _payoff_check(self, payoff: PathPayoff) -> tuple[Node, Check]:
        name = message("Payoff after {case}", case=self._forks[0].reference.printer.in_sentence(payoff.path))
        verdict: Verdict = "correct"
        feedback, answer = CORRECT.feedback, "" if payoff.written is None else exact_text(payoff.written)
        if payoff.written != payoff.right:
            verdict = "wrong" if answer else "missing"
            feedback = message("Add up every gain and cost on this path, each once.")
        return name, Check(
            plain(name), answer, verdict, None, payoff.right, plain(feedback, self.conventions)
        )

    def _repr_svg_(self) -> str | None:
        return None if self._solver.scenario.decision_sites() else self.draw()._repr_svg_()

    def __repr__(self) -> str:
        errors = len(self.first_errors)
        return f"<probtree.Marking: {len(self.branches)} branches, {errors} first {'error' if errors == 1 else 'errors'}>"


@collector_paused()
def check_tree(solver: Solver, student: Solver | FilePath | Mapping[str, object]) -> Marking:
    """A file or a dict may have forks that do not sum to 1, and numbers that cannot be read."""
    solver = _with_every_option(solver)
    if isinstance(student, Solver):
        own = _with_every_option(student)
    elif isinstance(student, Mapping):
        own = read_student(from_python(student), "<scenario>", solver.scenario)
    elif isinstance(student, str | os.PathLike):
        source = display_name(student)
        own = read_student(read_document(read_text(student), source), source, solver.scenario)
    else:
        raise ProbtreeError(f"check_tree takes a path, a dict or a tree, not {type(student).__name__}")
    return Marking(solver, marked(solver, own))


def _with_every_option(solver: Solver) -> Solver:
    return solver.rollback.solver if isinstance(solver, DecisionSolver) else solver


def _notes(solver: Solver, walk: Walk) -> Iterator[Node]:
    if walk.guesses:
        readings = (
            message("'{name}' as {outcomes}", name=shortened(name), outcomes=listed(found, "or", 4))
            for name, found in walk.guesses.items()
        )
        yield message("Read {names_as_outcomes}.", names_as_outcomes=listed(readings))
    if walk.forks and walk.forks[0].step != solver.expand(1).steps[0]:
        yield message("Read as a tree that starts with {step}.", step=stage_name(walk.forks[0].level))
    if not all(fork.is_listed for fork in walk.forks) or walk.has_merged:
        yield message("A fork that is just like an earlier one is listed once.")
    if walk.is_loop_cut:
        depth = walk.forks[-1].depth
        yield plural(
            "The loop has no end; the first level was marked.",
            "The loop has no end; the first {count} levels were marked.",
            depth,
            count=depth,
        )
