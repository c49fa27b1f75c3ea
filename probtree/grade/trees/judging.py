"""The verdict on each branch of a paired tree: first errors with their likely slips, and what follows from them."""

from __future__ import annotations

from fractions import Fraction

from probtree.errors import ProbtreeError
from probtree.grade.answers.formula_judge import how_to_answer, judge_of
from probtree.grade.answers.nearness import (
    CLOSE_WITHIN,
    CORRECT_WITHIN,
    has_two_digits,
    is_extreme,
    is_within,
    nearness,
)
from probtree.grade.answers.value_judge import Rubric
from probtree.grade.feedback import UNROUNDED, filled, quoting
from probtree.grade.slips.slip import probability_query
from probtree.grade.trees import causes
from probtree.grade.trees.branch import MarkedBranch, Pairing
from probtree.grade.trees.causes import Derivation, fits
from probtree.grade.trees.student import branch_reader
from probtree.grade.verdicts import CORRECT
from probtree.model.arithmetic import divide
from probtree.notation import Node, NumberPolicy, message, plain
from probtree.notation.nodes import Message, listed, spaced
from probtree.query.printer import Printer
from probtree.solve import Solver
from probtree.text import shortened

MOST_SEARCHED = 40  # wrong numbers whose slips are computed, each at the cost of solving again
_SEARCHED_FORKS = 5000  # in all those searches, where the exercise is given branch by branch
_DEEPEST_SEARCH = 8
_MOST_COMPARED = 64  # other branches that a number may have been meant for


class Judging:
    """Forks come a level at a time, so each is judged after all that it could follow from."""

    def __init__(self, solver: Solver, forks: list[Pairing], searches: int = MOST_SEARCHED) -> None:
        self._solver, self._names, self._printer = solver, solver.names, Printer(solver.names)
        self._searches = min(searches, _SEARCHED_FORKS // max(1, len(solver.scenario.forks())))
        self._reader = branch_reader(solver.scenario)
        self._repeats = causes.Repeats()
        self._wrong_draws: dict[int, MarkedBranch] = {}  # by stage
        self._extra_forks: dict[object, MarkedBranch] = {}  # by their source
        self._cousins: dict[object, list[MarkedBranch]] = {}
        listed = [fork for fork in forks if fork.is_listed]
        for branch in (branch for fork in listed for branch in fork.branches):
            self._cousins.setdefault((branch.fork.step, branch.outcomes), []).append(branch)
        for fork in listed:
            self._fork(fork)
        self._one_prior(forks)

    def _fork(self, fork: Pairing) -> None:
        doubtful = [branch for branch in fork.branches if not self._settle(branch)]
        if not any(branch.verdict != "correct" for branch in fork.branches):
            return
        for branch in doubtful:
            if cause := causes.inherited(branch) or self._repeats.cause(branch):
                self._derive(branch, cause)
            else:
                self._first_error(branch)
        self._complement(fork, [branch for branch in doubtful if branch.is_faulty and not branch.causes])
        self._gaps(fork)
        first = next((branch for branch in doubtful if branch.is_faulty and not branch.causes), None)
        if (
            first
            and all(b.answer for b in fork.branches if b.written)
            and not causes.sums_to_one(fork.branches)
        ):
            total = sum((branch.value for branch in fork.branches), Fraction(0))
            is_decimal = any(branch.answer and branch.answer.power for branch in fork.branches)
            shown = NumberPolicy("decimal" if is_decimal else "fraction").term(total)
            remark = message("The branches of a fork sum to 1, and these sum to {total}.", total=shown)
            first.feedback = spaced(first.feedback, remark)
        for branch in doubtful:
            if branch.is_faulty:
                self._repeats.note(branch)

    def _settle(self, branch: MarkedBranch) -> bool:
        """Judge a branch that needs no look at the others. False for a number that is not right."""
        written, answer, fork = branch.written, branch.answer, branch.fork
        if written is None:
            branch.rule(
                "missing",
                "missing-branch",
                message("The branch for {outcome} is missing here.", outcome=branch.name),
            )
        elif answer and answer.form == "odds" and branch.outcomes and not self._is_division(written.text):
            feedback = quoting("{answer} is a ratio, as for odds. A branch needs a probability, such as 1/4.")
            branch.rule("wrong", "odds", feedback)
        elif answer and nearness(answer, branch.right.value) == "correct":
            pass
        elif not fork.is_taken:
            branch.rule(
                "wrong",
                "extra-branch",
                message("This path has no fork for {step} here.", step=fork.name(self._printer)),
            )
        elif not branch.outcomes:
            finding = message(
                "{step} has no branch '{name}' here.",
                step=fork.name(self._printer),
                name=shortened(branch.name),
            )
            if missing := [each.name for each in fork.branches if each.written is None]:
                # It may be the student's word for a missing outcome.
                advice = message("Did you mean {outcomes}?", outcomes=listed(missing, "or", 4))
                branch.rule("unreadable", "extra-branch", spaced(finding, advice))
            else:
                branch.rule("wrong", "extra-branch", spaced(finding, message("Leave it out.")))
        elif not written.text:
            branch.rule("missing", None, message("This branch has no number."))
        elif answer is None:
            branch.rule(
                "unreadable",
                None,
                spaced(quoting("Cannot read '{answer}'."), how_to_answer(branch.right.value)),
            )
        else:
            branch.verdict = "wrong"
            return False
        return True

    def _is_division(self, ratio: str) -> bool:
        return ":" in ratio and self._solver.scenario.conventions.colon_divides

    def _first_error(self, branch: MarkedBranch) -> None:
        assert branch.written
        right, query = branch.right.value, branch.query(self._printer)
        if not fits(branch, right) and (self._wrong_draw(branch) or self._swapped(branch)):
            return
        seeks_slips = self._searches > 0 and branch.fork.depth <= _DEEPEST_SEARCH
        self._searches -= seeks_slips
        expression = probability_query(branch.event(self._names), branch.condition(self._names))
        rubric = Rubric(plain(query), self._reader, is_branch=True, seeks_slips=seeks_slips)
        try:
            verdict, mistake, feedback, _ = judge_of(self._solver, expression, right, rubric).rule(
                branch.written.text
            )
        except ProbtreeError:
            feedback = quoting("Cannot tell which number '{answer}' means. Write just one.")
            verdict, mistake = "unreadable", None
        branch.rule(verdict, mistake, feedback)
        if verdict != "wrong" or mistake:
            return
        cousins = self._cousins[branch.fork.step, branch.outcomes][:_MOST_COMPARED]
        if other := next((cousin for cousin in cousins if self._is_meant_for(branch, cousin)), None):
            feedback = quoting(
                "{answer} is {other}: you may have put it on the wrong fork. Check which path leads to each number.",
                other=other.query(self._printer),
            )
            branch.rule("wrong", "swapped-branch", feedback)
        elif not right:
            branch.rule(
                "wrong",
                "extra-branch",
                message("This outcome cannot happen here: leave it out, or give it 0."),
            )

    @staticmethod
    def _is_meant_for(branch: MarkedBranch, other: MarkedBranch) -> bool:
        return branch.answer is not None and nearness(branch.answer, other.right.value) == "correct"

    def _swapped(self, branch: MarkedBranch) -> bool:
        for other in branch.fork.branches[:_MOST_COMPARED]:
            if (
                other is not branch
                and self._is_meant_for(branch, other)
                and self._is_meant_for(other, branch)
            ):
                feedback = quoting(
                    "{answer} is {other}: you may have swapped the two. Check which outcome each number belongs to.",
                    other=other.query(self._printer),
                )
                branch.rule("wrong", "swapped-branch", feedback)
                return True
        return False

    def _wrong_draw(self, branch: MarkedBranch) -> bool:
        urn, stage = branch.fork.urn, branch.fork.step.stage
        if not causes.draws_before(branch):
            return False
        whole, size = sum(urn.get(outcome, 0) for outcome in branch.outcomes), sum(urn.values())
        left, total = causes.drawn_from(urn, branch)
        if self._names.stages[stage].replace:
            slips = {
                (left, total): quoting(
                    "{answer} is not what the urn holds now: you may have kept a draw out. It is put back, so every draw is like the first."
                )
            }
        else:
            slips = {
                (whole, size): quoting(
                    "{answer} is not what the urn holds now: you may have put a draw back. It stays out, so the counts go down by one."
                ),
                (left, size): quoting(
                    "{answer} is not what the urn holds now: you may have kept the old total. Each draw leaves one fewer in all."
                ),
                (whole, total): quoting(
                    "{answer} is not what the urn holds now: you may have kept the old count. Each draw leaves one fewer of its own kind."
                ),
            }
        advice = next(
            (text for (top, end), text in slips.items() if end and fits(branch, divide(top, end))), None
        )
        if advice:
            branch.rule("wrong", "replacement", advice)
            first = self._wrong_draws.setdefault(stage, branch)
            if first.fork is not branch.fork:
                self._derive(
                    branch, Derivation([first], quoting("{answer} makes the same slip as your {source}."))
                )
        return bool(advice)

    def _complement(self, fork: Pairing, errors: list[MarkedBranch]) -> None:
        """In a fork that sums to 1, one number is only what the others leave."""
        errors = [branch for branch in errors if branch.mistake != "rounded-early"]
        rests = [b for b in fork.branches if b.written and b.written.is_rest and b.verdict == "close"]
        for rest in rests if errors else ():  # near the right number only by chance
            rest.verdict = "wrong"
            errors.append(rest)
        if not errors or not causes.sums_to_one(fork.branches):
            return
        last = max(reversed(errors), key=lambda b: (bool(b.written and b.written.is_rest), b.mistake is None))
        others = [each for each in fork.branches if each is not last and each.value != each.right.value]
        if any(each.written and each.written.is_rest for each in others):
            return  # a `rest` comes from the typed numbers, and so cannot excuse one
        self._derive(
            last,
            Derivation(
                [each for each in others if each.written] or others,
                quoting("{answer} is what your {source} leaves of 1."),
            ),
        )

    def _gaps(self, fork: Pairing) -> None:
        """What has no number because of something else: after a gap, beside a misnamed branch, or as its `rest`."""
        extras = [branch for branch in fork.branches if branch.mistake == "extra-branch"]
        unread = [b for b in fork.branches if b.written and not b.answer and not b.written.is_rest]
        gaps = [branch for branch in fork.branches if branch.written is None]
        for branch in fork.branches:
            if branch.written and branch.written.is_rest and not branch.answer:
                self._follow(branch, unread, message("This cannot be worked out without {source}."))
            elif not fork.is_taken and branch.mistake == "extra-branch":
                if (first := self._extra_forks.setdefault(fork.origin.source, branch)) is not branch:
                    self._follow(
                        branch, [first], message("This comes from the same fork in your file as {source}.")
                    )
            elif branch.written is None and fork.parent and fork.parent.written is None:
                self._follow(branch, [fork.parent], message("This is missing because {source} is."))
            elif branch.written is None and any(not extra.outcomes for extra in extras):
                self._follow(branch, extras, message("This is missing, and {source} stands in its place."))
            elif branch.written is None and len(gaps) == len(fork.branches):
                branch.feedback = message(
                    "This path goes on: the fork for {step} is missing.", step=fork.name(self._printer)
                )
                if branch is not gaps[0]:
                    self._follow(
                        branch, gaps[:1], message("This is part of the same missing fork as {source}.")
                    )

    def _derive(self, branch: MarkedBranch, cause: Derivation) -> None:
        """A number that is right working on its sources: a follower of wrong ones, or close after rounded ones."""
        answer, right = branch.answer, branch.right.value
        assert answer and branch.written
        if faulty := [each for each in cause.sources if each.is_faulty]:
            self._follow(branch, faulty, cause.sentence)
        elif is_extreme(answer) or fits(branch, right):
            self._first_error(branch)
        elif branch.written.is_rest and is_within(answer, right, CORRECT_WITHIN):
            branch.rule("correct", None, CORRECT.feedback)
        else:
            remark = message(
                "That number is rounded. Exact numbers give {value}.", value=UNROUNDED.decimal(right)
            )
            feedback = spaced(self._naming(cause.sentence, cause.sources), remark)
            is_close = is_within(answer, right, CLOSE_WITHIN) and (
                branch.written.is_rest or has_two_digits(answer)
            )
            branch.rule("close" if is_close else "wrong", "rounded-early", feedback)

    def _follow(self, branch: MarkedBranch, sources: list[MarkedBranch], sentence: Message) -> None:
        branch.causes = list(dict.fromkeys(first for each in sources for first in each.causes or [each]))
        branch.rule(branch.verdict, "follows", self._naming(sentence, sources))

    def _naming(self, sentence: Message, sources: list[MarkedBranch]) -> Node:
        queries = [each.query(self._printer) for each in sources[:2]]
        # Further sources are only counted.
        return filled(sentence, source=listed([*queries, *(s.name for s in sources[2:])], most=2))

    def _one_prior(self, forks: list[Pairing]) -> None:
        """A wrong base rate changes every number of a reversed tree, and is still one error."""
        faulty = [branch for fork in forks for branch in fork.branches if branch.is_faulty]
        first = self._solver.expand(1).steps[0]
        is_reordered = forks[0].step != first and forks[-1].depth <= _DEEPEST_SEARCH
        if (
            is_reordered
            and sum(not each.causes for each in faulty) > 1
            and causes.has_other_prior(forks, first)
        ):
            for branch in faulty[1:]:
                if branch.causes != faulty[:1]:
                    branch.causes = []
                    self._follow(
                        branch, faulty[:1], message("This fits the same wrong base rate as your {source}.")
                    )
            remark = message(
                "Your whole tree would be right for other probabilities of {step}: check those.",
                step=self._printer.step(first),
            )
            faulty[0].feedback = spaced(faulty[0].feedback, remark)
