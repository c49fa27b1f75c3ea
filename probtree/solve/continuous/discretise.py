"""The parameter cut into a few intervals: an ordinary tree with the same posterior for each of them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from probtree.errors import Place, ProbtreeError, located
from probtree.model.arithmetic import Real
from probtree.model.expressions import ALWAYS, Is, Step
from probtree.model.scenario import Fork, Rule, Scenario, Stage
from probtree.notation import ENGLISH, Conventions, Node, message, plain
from probtree.numbers import Number, Style, magnitude, round_half_up
from probtree.query import parse_number
from probtree.read.estimate.distributions import require_ordinary
from probtree.solve.continuous.log_numbers import LogNumber, log
from probtree.solve.continuous.regions import EVERYWHERE, Region, common, region_event, short
from probtree.solve.continuous.sample import observations
from probtree.solve.continuous.solver import MOST_IN_WINDOW, ContinuousSolver
from probtree.solve.continuous.standard import HALF

MAX_CUTS = 100


def as_tree(
    solver: ContinuousSolver, cuts: Sequence[str] = (), conventions: Conventions | None = None
) -> Scenario:
    """A stage for the interval and, with data, one for whether just those data are seen.

    With no cuts, or `auto`, round ones are chosen. A branch that is not rational holds its value to 15 digits.
    `conventions` are those of a figure, whose formulas show the outcomes' names.
    """
    estimate, scenario = solver.estimate, solver.scenario
    seen_or_not = (message("data"), message("other data"))
    outcomes = tuple(plain(name, conventions or ENGLISH) for name in seen_or_not)
    is_figure = conventions is not None
    regions, conventions = intervals(solver, cuts), conventions or scenario.conventions
    weights = [solver.prior.weight(region) for region in regions.values()]
    values = [Fraction(weight.value) for weight in weights]
    largest = values.index(max(values))
    values[largest] += 1 - sum(values)
    style = _style(values)
    first = Fork(tuple(regions), tuple(Number(value, style) for value in values))
    stages = [Stage(estimate.name, first.outcomes, rules=(Rule(ALWAYS, first),))]
    ends = [-math.inf, *[region[0][0] for region in regions.values()][1:], math.inf]
    shown: dict[tuple[str, str | None], Node] = {
        (estimate.name, name): region_event((piece,), estimate.name)
        for name, piece in zip(regions, pairwise(ends), strict=True)
    }
    if estimate.data:
        likelihoods = [
            solver.joint(region).over(weight)
            for region, weight in zip(regions.values(), weights, strict=True)
        ]
        data = observations(estimate.data, most=5)
        label = message("data: {data}", data=data)
        if not solver.model.is_discrete:
            width = _window(solver, likelihoods)
            likelihoods = [solver.within_window(likelihood, width) for likelihood in likelihoods]
            within = tuple(f"{name} ± {plain(short(width / 2), conventions)}" for name in outcomes)
            label = message("{name}: {label}", name=within[0], label=data)
            outcomes = within if is_figure else outcomes  # there, `P(data)` would be taken for the density
        seen = [Fraction(0 if each.is_zero else each.value) for each in likelihoods]
        style = _style(seen)
        rules = tuple(
            Rule(
                Is(Step(0), frozenset([name])),
                Fork(outcomes, (Number(p, style), Number(1 - p, style))),
                name,
            )
            for name, p in zip(regions, seen, strict=True)
        )
        observed = "Observed" if estimate.name != "Observed" else "Seen"
        stages.append(Stage(observed, outcomes, rules=rules))
        shown[observed, outcomes[0]] = label
        if solver.model.is_discrete or not is_figure:
            shown[observed, outcomes[1]] = seen_or_not[1]
        shown[observed, None] = message("Observed") if observed == "Observed" else message("Seen")
    texts = {key: plain(node, conventions) for key, node in shown.items()}
    labels = {**scenario.labels, **{key: text for key, text in texts.items() if text != (key[1] or key[0])}}
    return Scenario(
        tuple(stages),
        title=scenario.title,
        text=scenario.text,
        labels=labels,
        source=scenario.source,
        conventions=conventions,
    )


def intervals(solver: ContinuousSolver, cuts: Sequence[str]) -> dict[str, Region]:
    """The intervals between the cuts, by their names as outcomes."""
    is_automatic = [cut.strip().lower() for cut in cuts] in ([], ["auto"])
    if len(cuts) > MAX_CUTS:
        raise ProbtreeError(f"there may be at most {MAX_CUTS} cuts")
    values = round_values(solver) if is_automatic else read_values(solver, cuts, "--cuts")
    name, ((low, high),) = solver.estimate.name, solver.prior.region
    for value in values:
        if not low < value < high:
            raise ProbtreeError(
                f"the cut at {plain(short(value))} leaves nothing on one side",
                hint=f"the prior allows {plain(region_event(solver.prior.region, name))}",
            )
    if any(left >= right for left, right in pairwise(values)):
        raise ProbtreeError(
            "each cut must be above the one before it", hint="write them like 5,10,15 or 0.25,0.5"
        )
    ends: list[Real] = [-math.inf, *values, math.inf]
    found = {
        plain(region_event((piece,), name)): common((piece,), solver.prior.region) for piece in pairwise(ends)
    }
    if len(found) <= len(values):
        raise ProbtreeError("these cuts are too close together to tell apart")
    return found


def read_values(solver: ContinuousSolver, texts: Sequence[str], option: str) -> list[Fraction]:
    """The numbers of an option, which may use the names of `let`."""
    values = []
    for text in texts:
        with located(place := Place(option, 1, 1, text)):
            values.append(parse_number(text, solver.names, place).value)
            require_ordinary(values[-1])
    return values


def round_values(solver: ContinuousSolver, within: Region = EVERYWHERE) -> list[Fraction]:
    """Round numbers near the quantiles of what is known."""
    density = solver.posterior if solver.estimate.data else solver.prior.within(within)
    marks = [Fraction(density.quantile(Fraction(level, 10))) for level in (1, 5, 9)]
    low, high = density.region[0][0], density.region[-1][1]
    span = marks[2] - marks[0] or abs(marks[1]) or Fraction(1)
    for finer in range(12):
        step = Fraction(10) ** (magnitude(span) - finer // 2) / (2 if finer % 2 else 1)
        cuts = sorted({cut for mark in marks if low < (cut := round_half_up(mark / step) * step) < high})
        if len(cuts) == len(marks):
            break
    return cuts or [Fraction(density.quantile(HALF))]


def _window(solver: ContinuousSolver, densities: list[LogNumber]) -> Fraction:
    """A width so small that the probability of falling within it is, closely, the density times the width."""
    widest = (log(MOST_IN_WINDOW) - max(each.log for each in densities) / solver.sample.size) / math.log(10)
    return Fraction(10) ** math.floor(min(widest, math.log10(solver.widest_window)))


def _style(values: list[Fraction]) -> Style:
    is_decimal = all(10**4 % value.denominator == 0 for value in values)
    return "decimal" if is_decimal or any(value.denominator > 1000 for value in values) else "fraction"
