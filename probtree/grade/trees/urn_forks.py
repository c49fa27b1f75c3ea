"""How many different forks two trees are sure to share, where both start with draws that are not put back."""

from __future__ import annotations

from itertools import accumulate

from probtree.grade.trees.names import Matcher
from probtree.model.expressions import ALWAYS, WHOLE, Step
from probtree.solve import Solver


def share_more_than(most: int, solver: Solver, student: Solver, matcher: Matcher) -> bool:
    """Each hand that both urns can give leads to a fork of its own. False where that does not settle it."""
    (right, right_draws), (own, own_draws) = _first_urn(solver), _first_urn(student)
    readings = matcher.readings(Step(0), tuple(own), (True,) * len(own)) if right and own else []
    if [(reading.stage, reading.position) for reading in readings] != [(0, WHOLE)]:
        return False
    if any(is_guess or len(outcomes) != 1 for outcomes, is_guess in readings[0].meanings):
        return False  # such a name may be read otherwise once another has run out
    pairs = zip(own.values(), readings[0].meanings, strict=True)
    counts = [min(count, right.get(meaning.outcomes[0], 0)) for count, meaning in pairs]
    hands = [1] + [0] * (min(right_draws, own_draws, sum(counts)) - 1)  # by size, of the outcomes so far
    for count in counts:
        below = [0, *accumulate(hands)]
        hands = [below[size + 1] - below[max(0, size - count)] for size in range(len(hands))]
        if sum(hands) > most:
            return True
    return False


def _first_urn(solver: Solver) -> tuple[dict[str, int], int]:
    """What it holds, and how many are drawn. Empty unless nothing else shapes the first stage."""
    stage = solver.scenario.stages[0]
    fork = stage.only_fork if solver.process is solver.written else None
    is_plain = stage.has_fixed_length and not (stage.replace or stage.round or stage.step_names)
    is_always = is_plain and all(rule.condition == ALWAYS for rule in stage.rules)
    if is_always and fork and fork.counts and all(type(count) is int for count in fork.counts):
        return dict(zip(fork.outcomes, fork.counts, strict=True)), stage.most_steps or 0
    return {}, 0
