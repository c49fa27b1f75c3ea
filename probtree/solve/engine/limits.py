"""The solver's limits, each for one stage. They keep its memory under 1 GB."""

from probtree.errors import ProbtreeError

MAX_STATES = 120_000  # at one step
MAX_CELLS = (
    4_000_000  # states, each counted once for every part of the query and of the scenario's conditions
)
MAX_URN_COUNTS = 50_000_000  # states, each counted once for every outcome of an urn that keeps its draws
MAX_VARYING_OUTCOMES = 10_000_000  # of all the forks that those which depend on the path become
MAX_BRANCHINGS = 1_200_000  # branches out of distinct states
MAX_WORK = 6_500_000  # those branches, each counted once for every part
MAX_VISITS = 30_000_000  # states summed over the steps
MAX_LOOP_STATES = 30_000
LOOP_SHARE = 1 / 6  # of the branches, for a loop with no bound, whose weights are fractions
MAX_DRAWS_WITH_LETTERS = 100  # states of a loop over an urn whose counts are formulas
MAX_BITS = 2_000_000_000  # of all the exact numerators at one step
MAX_COST = 12e9  # nanoseconds, as `series` estimates them
PATIENCE = 0.1  # the part of a limit after which the work to come is judged by the work so far


class TooCostly(ProbtreeError):
    """Work on series. The plain walk may still manage, if the values are few and far apart."""


def afford(cost: float, bits: float = 0, stage: str = "this tree") -> None:
    """Work on series, which have so many bits in all."""
    if cost > MAX_COST or bits > MAX_BITS:
        raise TooCostly.of(too_many_states(stage).diagnostics)


def too_many_states(stage: str) -> ProbtreeError:
    return ProbtreeError(
        f"in {stage}, this needs more solver states than the limit ({MAX_STATES:,} at a step; fewer if "
        "they are large, have many branches or last for many steps)",
        hint="ask about fewer steps at once, compare a count or a sum with a number, or lower 'repeat'",
    )


def endless_states(stage: str) -> ProbtreeError:
    return ProbtreeError(
        f"the loop of {stage} has no bound, and this needs endless states (the limit is {MAX_LOOP_STATES:,})",
        hint=f"bound it with 'repeat'; where a query is the cause, a bounded event or a mean will do, such as P(count({stage}) <= 10)",
    )
