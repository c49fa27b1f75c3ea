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
)
from probtree.grade.answers.value_judge import Rubric
from probtree.grade.feedback import UNROUNDED, quoting
from probtree.grade.slips.slip import probability_query
from probtree.grade.trees import causes
from probtree.grade.trees.branch import MarkedBranch, Pairing, naming
from probtree.grade.trees.causes import Derivation
from probtree.grade.trees.student import branch_reader
from probtree.grade.verdicts import CORRECT, Ruling
from probtree.model.arithmetic import divide
from probtree.notation import NumberPolicy, message
from probtree.notation.nodes import listed, spaced
from probtree.solve import Solver
from probtree.text import shortened

_MOST_SEARCHED = 40  # wrong numbers whose slips are computed, each at the cost of solving again
_SEARCHED_FORKS = 5000  # in all those searches, where the exercise is given branch by branch
_DEEPEST_SEARCH = 8
_MOST_COMPARED = 64  # other branches that a number may have been meant for


_KEPT_OUT = quoting(
    "{answer} is not what the urn holds now: you may have kept a draw out. It is put back, so every draw is like the first."
)
_PUT_BACK = quoting(
    "{answer} is not what the urn holds now: you may have put a draw back. It stays out, so the counts go down by one."
)
_OLD_TOTAL = quoting(
    "{answer} is not what the urn holds now: you may have kept the old total. Each draw leaves one fewer in all."
)
_OLD_COUNT = quoting(
    "{answer} is not what the urn holds now: you may have kept the old count. Each draw leaves one fewer of its own kind."
)


def judge_forks(forks: list[Pairing], searches: int = _MOST_SEARCHED) -> None:
    """Forks come a level at a time, so each is judged after all that it could follow from. They may be judged again."""
    shown = [fork for fork in forks if fork.is_listed]
    judge = _ForkJudge(forks[0].reference.solver, shown, searches)
    for fork in shown:
        judge.rule(fork)
    _blame_one_prior(forks)


class _ForkJudge:
    """Remembers the errors so far, which later ones may repeat."""

    def __init__(self, solver: Solver, forks: list[Pairing], searches: int) -> None:
        self._solver, self._reader = solver, branch_reader(solver.scenario)
        self._searches = min(searches, _SEARCHED_FORKS // max(1, len(solver.scenario.forks())))
        self._repeats = causes.Repeats()
        self._wrong_draws: dict[int, MarkedBranch] = {}  # by stage
        self._extra_forks: dict[object, MarkedBranch] = {}  # by their source
        self._cousins: dict[object, list[MarkedBranch]] = {}
        for branch in (branch for fork in forks for branch in fork.branches):
            self._cousins.setdefault((branch.fork.step, branch.outcomes), []).append(branch)

    def rule(self, fork: Pairing) -> None:
        doubtful = []
        for branch in fork.branches:
            branch.causes = []
            if ruling := _by_itself(branch):
                branch.rule(ruling.verdict, ruling.mistake, ruling.feedback)
            else:
                branch.verdict, branch.mistake = "wrong", None
                doubtful.append(branch)
        if all(branch.verdict == "correct" for branch in fork.branches):
            return
        for branch in doubtful:
            if cause := causes.inherited(branch) or self._repeats.cause(branch):
                self._derive(branch, cause)
            else:
                self._first_error(branch)
        self._complement(fork, [branch for branch in doubtful if branch.is_first_error])
        self._gaps(fork)
        first = next((branch for branch in doubtful if branch.is_first_error), None)
        has_numbers = all(branch.answer for branch in fork.branches if branch.written)
        if first and has_numbers and not causes.sums_to_one(fork.branches):
            total = sum((branch.value for branch in fork.branches), Fraction(0))
            is_decimal = any(branch.answer and branch.answer.power for branch in fork.branches)
            shown = NumberPolicy("decimal" if is_decimal else "fraction").term(total)
            remark = message("The branches of a fork sum to 1, and these sum to {total}.", total=shown)
            first.feedback = spaced(first.feedback, remark)
        for branch in doubtful:
            if branch.is_faulty:
                self._repeats.note(branch)

    def _first_error(self, branch: MarkedBranch) -> None:
        right = branch.right.value
        if not branch.is_near(right) and (self._wrong_draw(branch) or _swapped(branch)):
            return
        seeks_slips = self._searches > 0 and branch.fork.depth <= _DEEPEST_SEARCH
        self._searches -= seeks_slips
        rubric = Rubric(branch.plain_query, self._reader, is_branch=True, seeks_slips=seeks_slips)
        reference = branch.fork.reference
        query = probability_query(branch.event, reference.reaching(branch.fork.path))
        asked = reference.answerer.apart_from_do(query) if seeks_slips else (reference.answerer, query)
        judge = judge_of(*asked, right, rubric)
        try:
            branch.rule(*judge.rule(branch.text)[:3])
        except ProbtreeError:
            branch.rule(
                "unreadable", None, quoting("Cannot tell which number '{answer}' means. Write just one.")
            )
        if branch.verdict != "wrong" or branch.mistake:
            return
        cousins = self._cousins[branch.fork.step, branch.outcomes][:_MOST_COMPARED]
        if other := next(filter(branch.is_right_for, cousins), None):
            feedback = quoting(
                "{answer} is {other}: you may have put it on the wrong fork. Check which path leads to each number.",
                other=other.query,
            )
            branch.rule("wrong", "swapped-branch", feedback)
        elif not right:
            feedback = message("This outcome cannot happen here: leave it out, or give it 0.")
            branch.rule("wrong", "extra-branch", feedback)

    def _wrong_draw(self, branch: MarkedBranch) -> bool:
        urn, stage = branch.fork.urn, branch.fork.step.stage
        if not causes.draws_before(branch):
            return False
        whole, size = sum(urn.get(outcome, 0) for outcome in branch.outcomes), sum(urn.values())
        left, total = causes.drawn_from(urn, branch)
        slips = {(whole, size): _PUT_BACK, (left, size): _OLD_TOTAL, (whole, total): _OLD_COUNT}
        if self._solver.scenario.stages[stage].replace:
            slips = {(left, total): _KEPT_OUT}
        for (top, bottom), feedback in slips.items():
            if bottom and branch.is_near(divide(top, bottom)):
                branch.rule("wrong", "replacement", feedback)
                if (first := self._wrong_draws.setdefault(stage, branch)).fork is not branch.fork:
                    sentence = quoting("{answer} makes the same slip as your {source}.")
                    self._derive(branch, Derivation([first], sentence))
                return True
        return False

    def _complement(self, fork: Pairing, errors: list[MarkedBranch]) -> None:
        """In a fork that sums to 1, one number is only what the others leave."""
        errors = [branch for branch in errors if branch.mistake != "rounded-early"]
        for branch in fork.branches if errors else ():
            if branch.is_rest and branch.verdict == "close":  # near the right number only by chance
                branch.verdict = "wrong"
                errors.append(branch)
        if not errors or not causes.sums_to_one(fork.branches):
            return
        last = max(reversed(errors), key=lambda branch: (branch.is_rest, branch.mistake is None))
        others = [each for each in fork.branches if each is not last and each.value != each.right.value]
        if not any(
            each.is_rest for each in others
        ):  # a `rest` comes from typed numbers, and cannot excuse one
            sources = [each for each in others if each.written] or others
            self._derive(last, Derivation(sources, quoting("{answer} is what your {source} leaves of 1.")))

    def _gaps(self, fork: Pairing) -> None:
        """What has no number because of something else: after a gap, beside a misnamed branch, or as its `rest`."""
        extras = [branch for branch in fork.branches if branch.mistake == "extra-branch"]
        unread = [b for b in fork.branches if b.written and not b.answer and not b.is_rest]
        gaps = [branch for branch in fork.branches if branch.written is None]
        for branch in fork.branches:
            if branch.is_rest and not branch.answer:
                branch.follow(unread, message("This cannot be worked out without {source}."))
            elif not fork.is_taken and branch.mistake == "extra-branch":
                first = self._extra_forks.setdefault(fork.origin.source, branch)
                if first is not branch:
                    branch.follow([first], message("This comes from the same fork in your file as {source}."))
        for branch in gaps:
            if fork.parent and fork.parent.written is None:
                branch.follow([fork.parent], message("This is missing because {source} is."))
            elif any(not extra.outcomes for extra in extras):
                branch.follow(extras, message("This is missing, and {source} stands in its place."))
            elif gaps == fork.branches and branch is gaps[0]:
                branch.feedback = message(
                    "This path goes on: the fork for {step} is missing.", step=fork.name
                )
            elif gaps == fork.branches:
                branch.follow(gaps[:1], message("This is part of the same missing fork as {source}."))

    def _derive(self, branch: MarkedBranch, cause: Derivation) -> None:
        """A number that is right working on its sources: a follower of wrong ones, or close after rounded ones."""
        answer, right = branch.answer, branch.right.value
        assert answer
        if faulty := [each for each in cause.sources if each.is_faulty]:
            branch.follow(faulty, cause.sentence)
        elif is_extreme(answer) or branch.is_near(right):
            self._first_error(branch)
        elif branch.is_rest and is_within(answer, right, CORRECT_WITHIN):
            branch.rule("correct", None, CORRECT.feedback)
        else:
            exact = UNROUNDED.decimal(right)
            remark = message("That number is rounded. Exact numbers give {value}.", value=exact)
            feedback = spaced(naming(cause.sentence, cause.sources), remark)
            is_close = is_within(answer, right, CLOSE_WITHIN) and (branch.is_rest or has_two_digits(answer))
            branch.rule("close" if is_close else "wrong", "rounded-early", feedback)


def _by_itself(branch: MarkedBranch) -> Ruling | None:
    """The verdict on a branch that needs no look at the others. None for a number that is not right."""
    answer, fork = branch.answer, branch.fork
    if branch.written is None:
        feedback = message("The branch for {outcome} is missing here.", outcome=branch.name)
        return Ruling("missing", "missing-branch", feedback)
    is_division = ":" in branch.text and fork.reference.scenario.conventions.colon_divides
    if answer and answer.form == "odds" and branch.outcomes and not is_division:
        feedback = quoting("{answer} is a ratio, as for odds. A branch needs a probability, such as 1/4.")
        return Ruling("wrong", "odds", feedback)
    if branch.is_right_for(branch):
        return CORRECT
    if not fork.is_taken:
        return Ruling(
            "wrong", "extra-branch", message("This path has no fork for {step} here.", step=fork.name)
        )
    if not branch.outcomes:
        finding = message("{step} has no branch '{name}' here.", step=fork.name, name=shortened(branch.name))
        if missing := [each.name for each in fork.branches if each.written is None]:
            # It may be the student's word for a missing outcome.
            advice = message("Did you mean {outcomes}?", outcomes=listed(missing, "or", 4))
            return Ruling("unreadable", "extra-branch", spaced(finding, advice))
        return Ruling("wrong", "extra-branch", spaced(finding, message("Leave it out.")))
    if not branch.text:
        return Ruling("missing", None, message("This branch has no number."))
    if answer is None:
        finding = quoting("Cannot read '{answer}'.")
        return Ruling("unreadable", None, spaced(finding, how_to_answer(branch.right.value)))
    return None


def _swapped(branch: MarkedBranch) -> bool:
    for other in branch.fork.branches[:_MOST_COMPARED]:
        if other is not branch and branch.is_right_for(other) and other.is_right_for(branch):
            feedback = quoting(
                "{answer} is {other}: you may have swapped the two. Check which outcome each number belongs to.",
                other=other.query,
            )
            branch.rule("wrong", "swapped-branch", feedback)
            return True
    return False


def _blame_one_prior(forks: list[Pairing]) -> None:
    """A wrong base rate changes every number of a reversed tree, and is still one error."""
    faulty = [branch for fork in forks for branch in fork.branches if branch.is_faulty]
    reference = forks[0].reference
    first = reference.solver.expand(1).steps[0]
    is_reordered = forks[0].step != first and forks[-1].depth <= _DEEPEST_SEARCH
    if is_reordered and sum(not each.causes for each in faulty) > 1 and causes.has_other_prior(forks, first):
        for branch in faulty[1:]:
            if branch.causes != faulty[:1]:
                branch.follow(faulty[:1], message("This fits the same wrong base rate as your {source}."))
        remark = message(
            "Your whole tree would be right for other probabilities of {step}: check those.",
            step=reference.printer.step(first),
        )
        faulty[0].feedback = spaced(faulty[0].feedback, remark)
