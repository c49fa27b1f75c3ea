"""The solver's limits, which keep its memory under 1 GB."""

from probtree.errors import ProbtreeError

MAX_STATES = 200_000  # at one step
MAX_DISTINCT_STATES = 600_000  # in one stage
MAX_VISITS = 30_000_000  # states summed over the steps of one stage
MAX_LOOP_STATES = 30_000
MAX_BITS = 2_000_000_000  # of all the exact numerators at one step


def too_many_states(stage: str) -> ProbtreeError:
    return ProbtreeError(
        f"this needs more solver states in {stage} than the limit "
        f"({MAX_STATES:,} at a step, {MAX_VISITS:,} over all steps, {MAX_BITS // 8 // 10**6} MB of digits)",
        hint="ask about fewer steps at once, compare a count or a sum with a number, or lower 'repeat'",
    )


def endless_states(stage: str) -> ProbtreeError:
    return ProbtreeError(
        f"the loop of {stage} has no bound, and this needs endless states (the limit is {MAX_LOOP_STATES:,})",
        hint=f"bound it with 'repeat', or ask for a bounded event or a mean: P(count({stage}) <= 10), E(count({stage}))",
    )
