"""The working for like steps or rounds: whether outcomes repeat, how many differ, and an event in any round."""

from __future__ import annotations

from fractions import Fraction
from math import prod

from probtree.explain.board import TreeBoard
from probtree.model.expressions import (
    Aggregate,
    Compare,
    Event,
    Not,
    Pattern,
    RoundAggregate,
    RoundPattern,
    Step,
    Summary,
    free_steps,
    rewritten,
    stage_readers,
)
from probtree.model.scenario import Fork, Stage
from probtree.notation import message
from probtree.notation.nodes import ELLIPSIS, ONE, abridged, difference, product, raised, whole
from probtree.numbers import Number

_MOST_FACTORS = 4


def fair_fork(stage: Stage) -> Fork | None:
    """The stage's one fork, if its outcomes are equally likely and its number of steps is fixed."""
    fork = stage.only_fork if stage.most_steps and stage.has_fixed_length else None
    return fork if fork and len({p.value for p in fork.probabilities}) == 1 else None


def write_different(board: TreeBoard, of: Event) -> bool:
    """False unless the event is that all steps differ, or its complement, and one product gives it."""
    event = of.event if isinstance(of, Not) else of
    if not (isinstance(event, Pattern) and event.op == "different"):
        return False
    stage = board.solver.scenario.stages[event.stage]
    if not (fork := fair_fork(stage)) or not 1 < (steps := stage.most_steps or 0) <= len(fork.outcomes):
        return False
    size, each = len(fork.outcomes), fork.counts[0] if fork.counts else 1
    totals = [size * each - (0 if stage.replace else taken) for taken in range(steps)]
    factors = [
        Number(Fraction((size - taken) * each) / total, "fraction", over=total)
        for taken, total in enumerate(totals)
    ]
    if not isinstance(each, int) or prod(factor.value for factor in factors) != (
        result := board.probability(event)
    ):
        return False
    board.say(message("Each step must avoid the outcomes of all those before it:"))
    shown = (board.number(factor) if factor else ELLIPSIS for factor in abridged(factors, _MOST_FACTORS))
    board.write(board.name(event), product(shown), result=result)
    if event != of:
        board.say(message("Use the complement:"))
        sides = difference(ONE, board.name(event)), difference(ONE, board.number(result))
        board.write(board.name(of), *sides, result=1 - result)
    return True


def write_any_round(board: TreeBoard, of: Event) -> bool:
    """False unless the event holds in some round, or in all, of like rounds that are independent."""
    match of:
        case RoundPattern(op, index, each):
            is_any = op == "any"
        case Compare(">=", RoundAggregate("count", index, each), Number(1)):
            is_any = True
        case _:
            return False
    scenario = board.solver.scenario
    stages = [scenario.stages[member] for member in scenario.round_of(index)]
    is_alike = all(stage.only_fork and stage.replace for stage in stages)
    reading = list(stage_readers(each))
    if not (is_alike and isinstance(each, Event) and len(reading) == len(free_steps(each))):
        return False
    one = rewritten(each, lambda node: Step(node.stage) if isinstance(node, Step) else None)
    p, rounds, result = board.probability(one), stages[0].most_steps or 0, board.probability(of)
    if result != (1 - (1 - p) ** rounds if is_any else p**rounds):
        return False
    board.say(message("In one round:"))
    board.write(board.name(one), board.number(p))
    board.say(message("The {steps} rounds are independent, so multiply:", steps=rounds))
    power = raised(board.number(1 - p if is_any else p), rounds)
    sides = [difference(ONE, board.name(Not(of))), difference(ONE, power)] if is_any else [power]
    board.write(board.name(of), *sides, result=result)
    return True


def write_distinct_mean(board: TreeBoard, query: Summary) -> bool:
    """False unless it is the mean number of different outcomes in independent, equally likely steps."""
    count = query.of
    if query.op != "E" or query.given or not (isinstance(count, Aggregate) and count.op == "distinct"):
        return False
    stage = board.solver.scenario.stages[count.stage]
    if not (fork := fair_fork(stage)):
        return False
    size, steps, mean = len(fork.outcomes), stage.most_steps or 0, board.solver.number(query)
    miss = Number(1 - Fraction(1, size), "fraction")
    if size * (1 - miss.value**steps) != mean:
        return False
    occurs = difference(ONE, raised(board.number(miss), steps))
    board.say(
        message("Each outcome occurs at least once with probability {p}. Add over the outcomes:", p=occurs)
    )
    board.write_value(query, product([whole(size), occurs]))
    return True
