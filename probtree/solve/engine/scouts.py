"""A few single paths sent ahead of the walk, to learn how long `until` lets its states multiply."""

from collections.abc import Callable, Iterator
from itertools import count, repeat
from typing import NamedTuple

from probtree.solve.engine.machine import Machine, Position
from probtree.solve.engine.watchers import steps_until

Branches = Callable[[Position, int], list[int]]  # those that can be taken under a rule


class Report(NamedTuple):
    free_steps: int  # before the path had to change its course, or came back to a position
    fresh_steps: int  # before it came back to a position, or ended
    lifetime: int  # steps, before it could not avoid the end

    def growing_steps(self, taken: int) -> float:
        """Paths that skirt an end still reach new states. In a race, a third of their steps is not too many."""
        horizon = self.free_steps + (self.fresh_steps - self.free_steps) / 3
        return max(steps_until(self.free_steps, taken), horizon - taken)


def scout(machine: Machine, start: Position, branches: Branches, most_steps: int) -> Iterator[Report]:
    """Of paths that keep to the first branch, the second or the last, and of one that takes them in turn."""
    courses = repeat(0), repeat(1), repeat(-1), (step // len(machine.stages) for step in count())
    return (_follow(machine, start, branches, course, most_steps) for course in courses)


def _follow(
    machine: Machine, position: Position, branches: Branches, course: Iterator[int], most_steps: int
) -> Report:
    """The path leaves its course only where that would end the stage."""
    passed, free_steps = {position}, most_steps
    for step, wanted in zip(range(most_steps), course, strict=False):
        rule = machine.rule_at(position)
        choices = branches(position, rule) if rule is not None and machine.forks[rule] else []
        for detour in range(len(choices)):
            assert rule is not None
            reached, is_over = machine.after(position, rule, choices[(wanted + detour) % len(choices)])
            if not is_over:
                break
            free_steps = min(free_steps, step)
        else:
            return Report(min(free_steps, step), step, step)
        if reached in passed:
            return Report(min(free_steps, step), step, most_steps)
        passed.add(position := reached)
    return Report(free_steps, most_steps, most_steps)
