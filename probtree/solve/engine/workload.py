"""The work that one walk has done in one stage, held against the limits."""

from math import log2

from probtree.errors import ProbtreeError
from probtree.solve.engine import limits
from probtree.solve.engine.machine import Machine
from probtree.solve.engine.series import multiplying_cost

_STEADY_STEPS = 4
_LEAST_TRUST = 0.2
_FORK_WORK = 8  # branches, for working out a fork that varies


class Workload:
    """`size` is how much each state holds."""

    def __init__(self, machine: Machine, size: int) -> None:
        self._machine, self._known_forks = machine, len(machine.forks)
        counts = max(len(fork.outcomes) if fork and machine.keeps_draws else 1 for fork in machine.forks)
        self.most_states = min(limits.MAX_CELLS // size, limits.MAX_URN_COUNTS // counts)
        self.most_branchings = min(limits.MAX_BRANCHINGS, limits.MAX_WORK // size)
        self.branchings = self.visits = 0
        self._cost = 0.0
        self._growth: list[int] = []  # the new states of the latest steps, since they last became fewer

    @property
    def work(self) -> float:
        """So far, in branches or their equal."""
        forks = len(self._machine.forks) - self._known_forks
        return self.branchings + forks * _FORK_WORK + self.visits / 10 + self._cost / 10_000

    def refusal(self) -> ProbtreeError:
        return limits.too_many_states(self._machine.stage.name)

    def require_room(self, states: int, bits: int, branchings: int = 0, likely: float = 0) -> None:
        """For this many states at one step, whose weights have this many bits, after this many more branches.

        Those that are only `likely` to follow count as far as the work so far can be trusted.
        """
        spent = self.branchings + branchings + (likely and likely * self.trust(branchings))
        if states > limits.MAX_STATES or states * bits > limits.MAX_BITS or spent > self.most_branchings:
            raise self.refusal()

    def trust(self, branchings: int = 0) -> float:
        """The part of a forecast that counts, so that work far past a limit is refused sooner than work near it."""
        share = (self.work + branchings) / (self.most_branchings * limits.PATIENCE)
        return min(1, share) if share > _LEAST_TRUST else 0

    def spend(self, cost: float, bits: float = 0, to_come: float = 0) -> None:
        """On series, which have so many bits in all."""
        self._cost += cost
        limits.afford(self._cost + to_come, bits, self._machine.stage.name)

    def afford_power(self, total: int, steps: int) -> None:
        """Of steps that each lengthen the weights by this total."""
        half = steps * log2(total or 1) / 2
        self.spend(0, to_come=multiplying_cost(half, half))

    def new_states_after(self, new: int, steps: float) -> float:
        """Notes a step's new states. Gives those of the next steps, if they go on growing as they have."""
        is_growing = self._growth and new >= self._growth[-1]
        self._growth = [*self._growth[-_STEADY_STEPS:], new] if is_growing else [new]
        if len(self._growth) < _STEADY_STEPS:
            return 0
        return steps * (new + (new - self._growth[-_STEADY_STEPS]) / _STEADY_STEPS * steps / 2)
