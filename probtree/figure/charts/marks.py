"""What `--highlight` marks on a density: an area, or a value of the parameter."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from probtree.errors import ProbtreeError, located
from probtree.figure.charts.axes import typeset
from probtree.figure.options import Options
from probtree.model.arithmetic import Real
from probtree.model.expressions import Clause, Data, Probability, Summary, Variable
from probtree.numbers import Format
from probtree.solve.continuous import ContinuousSolver
from probtree.solve.continuous.regions import Region, common
from probtree.solve.continuous.wording import placed, short

_NAMES = {"E": "mean", "mode": "mode", "median": "median", "interval": "interval", "hdi": "HDI"}


class Annotation(NamedTuple):
    """The area over `region` or, with none, a line at `position`."""

    name: str
    value: str  # with its sign: "≈ 0.103"
    is_posterior: bool
    region: Region = ()
    position: float = 0.0
    is_range: bool = False  # the value is the region's ends, not its area

    @property
    def is_probability(self) -> bool:
        return bool(self.region) and not self.is_range


def marks_of(solver: ContinuousSolver, options: Options, view: str) -> list[Annotation]:
    if options.blank not in (None, "all"):
        raise ProbtreeError("a density has no branches or joints to leave blank", hint="use --blank all")
    if not options.highlight and view != "prior":
        return _usual(solver, options)
    return [_mark(solver, text, options, view) for text in dict.fromkeys(options.highlight)]


def _usual(solver: ContinuousSolver, options: Options) -> list[Annotation]:
    """The interval that the file asks for, else one of 95%, and the mean or, with none, the median."""
    name = solver.estimate.name
    found: list[Annotation] = []
    for texts in (
        [*(question.ask for question in solver.scenario.questions), f"interval({name}, 95% | data)"],
        [f"E({name} | data)", f"median({name} | data)"],
    ):
        for text in texts:
            with suppress(ProbtreeError):
                if found or text.lower().startswith(("interval", "hdi")):
                    found.append(_mark(solver, text, options, "posterior"))
                    break
    return found


def _mark(solver: ContinuousSolver, text: str, options: Options, view: str) -> Annotation:
    with suppress(ProbtreeError):  # a bare event is about the density that the figure is of
        text = f"P({solver.parse_event(text).text}{' | data' * (view != 'prior')})"
    query = solver.parse(text)
    node = query.expression
    with located(query.place):
        is_area = isinstance(node, Probability) and node.op == "P" and not solver.condition(node.of).has_data
        is_summary = (
            isinstance(node, Summary) and isinstance(node.of, Variable) and node.op not in ("Var", "SD")
        )
        if not isinstance(node, Probability | Summary) or not (is_area or is_summary):
            name = solver.estimate.name
            raise ProbtreeError(
                f"'{query.text}' is no area or place on a density",
                hint=f"highlight P({name} > 1), or the E, mode, median, quantile, interval or hdi of {name}",
            )
        is_posterior = solver.condition(node.given).has_data
        if view == ("prior" if is_posterior else "posterior"):
            other, change = ("posterior", "leave out") if is_posterior else ("prior", "add")
            raise ProbtreeError(
                f"'{query.text}' is about the {other}, which this view does not show",
                hint=f"{change} '| data', or use --view update",
            )
        value, belief = solver.evaluate(node), solver.belief(node.given)
        if isinstance(node, Probability):
            assert isinstance(value, Fraction | float)
            region = common(belief.region, solver.condition(node.of).region)
            if not region:
                raise ProbtreeError(f"'{node.of.text}' has probability 0, so it has no area to shade")
            return Annotation(typeset(query.text, options), _chance(value, options), is_posterior, region)
    name = typeset(_name(node, query.text, is_posterior, view), options)
    if isinstance(value, tuple):
        low, high = (_place(end, value[1] - value[0], options) for end in value)
        ends = f"{'≈ ' * ('≈' in low + high)}{low[2:]} to {high[2:]}"
        return Annotation(name, ends, is_posterior, common(belief.region, (value,)), is_range=True)
    assert isinstance(value, Fraction | float)
    low_end, high_end = belief.interval(Fraction(4, 5))
    return Annotation(name, _place(value, high_end - low_end, options), is_posterior, position=float(value))


def _name(summary: Summary, text: str, is_posterior: bool, view: str) -> str:
    if not _is_plain(summary.given):
        return text
    level = f"{short(summary.level.value * 100)}% " if summary.level else ""
    return f"{'prior ' * (view == 'update' and not is_posterior)}{level}{_NAMES.get(summary.op, summary.op)}"


def _is_plain(given: Clause | None) -> bool:
    return given is None or isinstance(given.event, Data)


def _chance(value: Real, options: Options) -> str:
    is_simple = isinstance(value, Fraction) and value.denominator <= 100 and 100 % value.denominator != 0
    return options.format.value(value, "fraction" if is_simple else "decimal").equated


def _place(value: Real, spread: Real, options: Options) -> str:
    is_chosen = options.digits or options.numbers == "fraction"
    chosen = Format("fraction" if options.numbers == "fraction" else "decimal", options.digits)
    return typeset((chosen.value(value) if is_chosen else placed(value, spread, 3)).equated, options)
