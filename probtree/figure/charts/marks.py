"""What `--highlight` marks on a density: an area, or a value of the parameter."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from probtree.errors import ProbtreeError, located
from probtree.explain.answers import interval, true_digits
from probtree.explain.continuous.names import position
from probtree.figure.options import Options
from probtree.model.arithmetic import Real
from probtree.model.expressions import Data, Probability, Summary, Variable, asks_probability
from probtree.notation import Node, NumberPolicy, message
from probtree.notation.equations import ending, unsigned
from probtree.notation.policy import in_full
from probtree.query.printer import Printer
from probtree.solve.continuous import ContinuousSolver
from probtree.solve.continuous.regions import Region, common


class Annotation(NamedTuple):
    """The area over `region` or, with none, a line at `position`."""

    name: Node
    value: Node  # with its sign: `≈ 0.103`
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
        text = f"P({solver.parse_event(text).text}{'' if view == 'prior' else ' | data'})"
    query = solver.parse(text)
    node, printer = query.expression, Printer(solver.names)
    with located(query.place):
        is_area = asks_probability(node) and not solver.condition(node.of).has_data
        is_summary = (
            isinstance(node, Summary)
            and isinstance(node.of, Variable)
            and node.op not in ("Var", "SD", "Cov")
        )
        if not isinstance(node, Probability | Summary) or not (is_area or is_summary):
            parameter = solver.estimate.name
            raise ProbtreeError(
                f"'{query.text}' is no area or place on a density",
                hint=f"highlight P({parameter} > 1), or the E, mode, median, quantile, interval or hdi of {parameter}",
            )
        is_posterior = solver.condition(node.given).has_data
        if view == ("prior" if is_posterior else "posterior"):
            other, change = ("posterior", "leave out") if is_posterior else ("prior", "add")
            raise ProbtreeError(
                f"'{query.text}' is about the {other}, which this view does not show",
                hint=f"{change} '| data', or use --view update",
            )
        value, density = solver.evaluate(node), solver.density(node.given)
        if isinstance(node, Probability):
            assert isinstance(value, Fraction | float)
            region = common(density.region, solver.condition(node.of).region)
            if not region:
                raise ProbtreeError(f"'{node.of.text}' has probability 0, so it has no area to shade")
            area = _policy(value, options).term(value)
            return Annotation(printer.expression(node), ending(area), is_posterior, region)
    name = _name(node) if node.given is None or isinstance(node.given.event, Data) else None
    if name and view == "update" and not is_posterior:
        name = message("prior {statistic}", statistic=name)
    name = name or printer.expression(node)
    if isinstance(value, tuple):
        ends = interval(*(_position(end, value[1] - value[0], options) for end in value))
        return Annotation(
            name, unsigned(ending(ends)), is_posterior, common(density.region, (value,)), is_range=True
        )
    assert isinstance(value, Fraction | float)
    low, high = density.interval(Fraction(4, 5))
    return Annotation(
        name, ending(_position(value, high - low, options)), is_posterior, position=float(value)
    )


def _name(summary: Summary) -> Node:
    if not summary.level:
        return {"E": message("mean"), "mode": message("mode"), "median": message("median")}[summary.op]
    level = in_full(summary.level.value, "percent")
    return {
        "quantile": message("{percentage} quantile", percentage=level),
        "interval": message("{percentage} interval", percentage=level),
        "hdi": message("{percentage} HDI", percentage=level),
    }[summary.op]


def _policy(value: Real, options: Options) -> NumberPolicy:
    policy = options.number_policy(has_fractions=True)
    return replace(policy, digits=options.digits and true_digits(value, options.digits))


def _position(value: Real, spread: Real, options: Options) -> Node:
    if options.digits or options.numbers == "fraction":
        return _policy(value, options).term(value, is_probability=False)
    return position(value, spread)
