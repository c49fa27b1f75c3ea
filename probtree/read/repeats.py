"""How often a stage or a round is taken: a number, a list of names, or a quantity of the path."""

import re
from contextlib import suppress
from fractions import Fraction
from math import inf, prod

from probtree.errors import ProbtreeError, located
from probtree.model.arithmetic import refuse_letters
from probtree.model.expressions import Aggregate, Arithmetic, Quantity, Step, Variable, contains
from probtree.model.scenario import MAX_REPEATS, Stage
from probtree.numbers import Number
from probtree.query import Names, parse_count
from probtree.read.forks import Context
from probtree.read.nodes import DocumentNode

_Span = tuple[Fraction | float, Fraction | float]  # the least and the greatest value


def with_steps(stage: Stage, fields: dict[str, DocumentNode], context: Context) -> Stage:
    """As far as it is known before any other stage is read."""
    repeat = fields.get("repeat")
    if repeat is None:
        return stage._replace(repeats=True, most_steps=None) if "until" in fields else stage
    stage = stage._replace(repeats=True, most_steps=None)
    if repeat.kind == "list":
        names = context.names(repeat, "'repeat'")
        if len(names) == 1 and (
            number := re.fullmatch(r"[x×]? ?(\d[\d.,*+-]*|twice)(?: ?[x×]| \w+)?", names[0])
        ):
            raise repeat.error(
                f"a list under 'repeat' names the steps, so this would be one step named '{names[0]}'",
                f"write repeat: {number[1].replace('twice', '2')}",
            )
        own = tuple(f"{stage.name}[{name}]" if stage.round else name for name in names)
        return stage._replace(step_names=own, most_steps=_checked(Fraction(len(own)), repeat))
    if steps := ".." in repeat.value and re.fullmatch(r"1 *\.\. *(\w+)", repeat.value):
        raise repeat.error("'repeat' takes the number of steps", f"write repeat: {steps[1]}")
    with suppress(ProbtreeError):  # `with_times` reads it again, with all the names
        return with_times(stage, repeat, context.constants, context)
    return stage


def with_times(stage: Stage, repeat: DocumentNode, names: Names, context: Context) -> Stage:
    if stage.step_names:
        return stage
    times = context.quantity(repeat, "'repeat'", names, parse_count)
    if contains(times, Variable):
        raise repeat.error(f"'{repeat.value.strip()}' must be a known number here")
    with located(repeat.place):
        refuse_letters(times, "'repeat' needs a value for")
    # A name may be 0 in one run of many. A typed 0 is a slip.
    if isinstance(times, Number) and (times.value or repeat.word == "0"):
        return stage._replace(most_steps=_checked(times.value, repeat))
    _, most = bounds(times, names)
    bound = max(1, int(most)) if most <= MAX_REPEATS else None
    return stage._replace(most_steps=bound, times=times, times_text=repeat.value.strip())


def _checked(count: Fraction, repeat: DocumentNode) -> int:
    if count.denominator != 1 or count < 1:
        raise repeat.error("'repeat' must be a whole number, 1 or more")
    if count > MAX_REPEATS:
        raise repeat.error(
            f"a stage may repeat at most {MAX_REPEATS:,} times", "for no bound, use 'until' alone"
        )
    return int(count)


def bounds(quantity: Quantity, names: Names) -> _Span:
    """Bounds that hold on every path, though no path may reach them."""
    match quantity:
        case Number(value):
            return value, value
        case Aggregate("count", stage, _):
            return 0, names.stages[stage].most_steps or inf
        case Aggregate("sum", stage, _):
            return _product([(0, names.stages[stage].most_steps or inf), bounds(Step(stage), names)])
        case Step(stage) | Aggregate("min" | "max", stage):
            values = names.values_of(Step(stage)).values()
            return min(values, default=0), max(values, default=0)
        case Arithmetic(op, parts):
            spans = [bounds(part, names) for part in parts]
            lows, highs = zip(*spans, strict=True)
            if op == "+":
                return sum(lows), sum(highs)
            if op == "*":
                return _product(spans)
            if op == "min" or op == "max":
                return (min(lows), min(highs)) if op == "min" else (max(lows), max(highs))
            if op == "/" and 0 < lows[1] <= highs[1] < inf:
                return _product([spans[0], (1 / Fraction(highs[1]), 1 / Fraction(lows[1]))])
            if op == "abs" or (op == "mod" and lows[1] > 0):
                return 0, max(-lows[-1], highs[-1])
    return -inf, inf


def _product(spans: list[_Span]) -> _Span:
    low, high = spans[0]
    for span in spans[1:]:
        ends = [prod(pair) if all(pair) else 0 for end in span for pair in ((low, end), (high, end))]
        low, high = min(ends), max(ends)
    return low, high
