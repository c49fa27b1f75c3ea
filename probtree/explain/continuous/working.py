"""The working for a query about a continuous parameter."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from math import inf

from probtree.explain.continuous.conjugacy import (
    DATA,
    EstimateBoard,
    closed_evidence,
    density,
    integral,
    write_update,
)
from probtree.explain.continuous.names import position, standard_distribution
from probtree.explain.event_parts import both
from probtree.explain.formulas import measures_in, write_formula
from probtree.explain.least import write_least
from probtree.model.arithmetic import Real, power
from probtree.model.expressions import (
    BayesFactor,
    Clause,
    Data,
    Independent,
    Least,
    Measure,
    Probability,
    Summary,
    Variable,
    contains,
    event_of,
)
from probtree.notation import Node, message
from probtree.notation.names import translatable
from probtree.notation.nodes import (
    ONE,
    Bracketed,
    Quotient,
    Root,
    abridged,
    applied,
    difference,
    joined,
    product,
    raised,
    total,
    whole,
)
from probtree.notation.policy import in_full
from probtree.numbers import Number
from probtree.solve.answers import Result
from probtree.solve.continuous.density import Density
from probtree.solve.continuous.regions import EVERYWHERE, Region, common, region_event
from probtree.solve.continuous.solver import data_in, speaks_of_other_data
from probtree.solve.continuous.standard import HALF, Beta, Gamma, Normal, Standard, Uniform


def write_estimate(board: EstimateBoard, result: Result) -> None:
    expression, estimate = result.query.expression, board.solver.estimate
    if contains(expression, Data):
        write_update(board)
    else:
        board.say(
            message(
                "The distribution of {parameter} is {prior}.",
                parameter=estimate.name,
                prior=board.printer.distribution(estimate.prior),
            )
        )
    measures = measures_in(expression)
    if isinstance(expression, Independent):
        joint = Clause(both(*(clause.event for clause in expression.events)), "")
        measures = [Probability("P", clause, expression.given) for clause in (*expression.events, joint)]
    for measure in filter(None, abridged(measures)):
        if isinstance(measure, BayesFactor):
            _write_factor(board, measure)
        elif isinstance(measure, Probability):
            _write_probability(board, measure)
        elif isinstance(measure, Least):
            write_least(board, measure)
        elif not isinstance(measure, Summary) or measure.op == "Cov":
            board.write_value(measure)
        else:
            _write_summary(board, measure)
    if isinstance(expression, Independent):
        board.say(message("Independent events have the product of their probabilities together."))
    if not isinstance(expression, Measure):
        write_formula(board, expression, result)


def _density(board: EstimateBoard, given: Clause | None) -> Node:
    return board.printer.conditional("p", board.solver.estimate.name, event_of(given))


def _write_ratio(board: EstimateBoard, measure: Measure, top: Probability, bottom: Probability) -> None:
    names = Quotient(board.printer.expression(top), board.printer.expression(bottom))
    board.write_value(
        measure, names, Quotient(*(board.number(board.solver.number(each)) for each in (top, bottom)))
    )


def _write_factor(board: EstimateBoard, factor: BayesFactor) -> None:
    board.say(message("A Bayes factor compares how well two hypotheses predict the evidence:"))
    _write_ratio(
        board,
        factor,
        *(Probability("P", factor.evidence, each) for each in (factor.hypothesis, factor.alternative)),
    )


def _write_probability(board: EstimateBoard, query: Probability) -> None:
    if speaks_of_other_data(query.of, query.given) or data_in(query.of).margin:
        board.write_value(query)
        return
    probability = replace(query, op="P")
    is_evidence = (
        board.solver.condition(query.of).has_data and not board.solver.condition(query.given).has_data
    )
    (_write_evidence if is_evidence else _write_area)(board, probability)
    if query.op == "odds":
        value = board.number(board.solver.number(probability))
        board.write_value(query, Quotient(value, difference(ONE, value)))


def _write_area(board: EstimateBoard, query: Probability) -> None:
    solver = board.solver
    event, condition = solver.condition(query.of), solver.condition(query.given)
    density = solver.posterior if condition.has_data else solver.prior
    narrowed = common(density.region, condition.region)
    if not (region := common(narrowed, event.region)):
        board.say(message("A probability is an area under the density, and there is none over this event:"))
        board.write_value(query)
        return
    board.say(
        message("A probability is an area under the posterior density.")
        if condition.has_data
        else message("A probability is an area under the density."),
        message("Write F(a) for the area to the left of a:"),
    )
    lowest, highest = density.region[0][0], density.region[-1][1]

    def cumulative(end: Real) -> Node:
        return ONE if end == highest else applied("F", board.amount(end))

    def area(pieces: Region) -> Node:
        return total(
            cumulative(high) if low == lowest else difference(cumulative(high), cumulative(low))
            for low, high in pieces
        )

    for end in abridged(
        sorted({end for piece in (*region, *narrowed) for end in piece if lowest < end < highest})
    ):
        if end is not None:
            board.write(
                cumulative(end),
                *_standardised(board, density, end),
                board.number(density.probability(((-inf, end),))),
            )
    board.write_value(
        query,
        area(region) if condition.region == EVERYWHERE else Quotient(area(region), area(narrowed)),
    )


def _standardised(board: EstimateBoard, density: Density, value: Real) -> list[Node]:
    """The step to a table of the standard normal distribution."""
    if not isinstance(density.whole_form, Normal):
        return []
    mean, sd = density.whole_form.values[0], power(density.whole_form.values[1], HALF)
    scaled = Quotient(total([board.amount(value), board.amount(-mean)]), board.amount(sd))
    return [applied("Φ", scaled), applied("Φ", board.amount((value - mean) / sd))]


def _write_evidence(board: EstimateBoard, query: Probability) -> None:
    solver, name = board.solver, board.solver.estimate.name
    kind = None if solver.model.is_discrete else message("For continuous data it is a density.")
    if solver.condition(query.given).point is not None:
        board.say(
            message(
                "At one value of {parameter}, multiply the likelihoods of the observations.", parameter=name
            ),
            kind,
        )
        board.write_value(query)
        return
    region = solver.condition(query.of).region
    rule = message("The probability of the data is the likelihood weighed by the prior (sum rule).")
    if region != EVERYWHERE:
        rule = message(
            "The probability of the data is the likelihood weighed by the prior (sum rule), over {region}.",
            region=region_event(region, name),
        )
    board.say(rule, kind)
    closed = closed_evidence(board) if region == EVERYWHERE and not query.given else []
    board.write_value(
        query, integral(product([_density(board, query.given), density(DATA, name)]), name), *closed
    )


def _write_summary(board: EstimateBoard, summary: Summary) -> None:
    solver, printer = board.solver, board.printer
    form = solver.density(summary.given).whole_form if isinstance(summary.of, Variable) else None
    level, weight = summary.quantile_level, _density(board, summary.given)
    if summary.op in ("interval", "hdi"):
        _write_interval(board, summary, form, level)
    elif summary.op == "SD":
        _write_summary(board, variance := replace(summary, op="Var"))
        board.write_value(summary, Root(board.amount(solver.number(variance))))
    elif form and (steps := _textbook_formula(board, form, summary.op)):
        board.say(_formula_heading(summary.op, standard_distribution(form)))
        board.write_value(summary, *steps)
    elif summary.op == "E":
        board.say(message("Weigh each value by the density:"))
        board.write_value(
            summary, integral(product([printer.expression(summary.of), weight]), solver.estimate.name)
        )
    elif summary.op == "Var":
        distance = difference(printer.expression(summary.of), printer.expression(replace(summary, op="E")))
        board.say(message("Weigh each squared distance from the mean by the density:"))
        board.write_value(summary, integral(product([raised(distance, 2), weight]), solver.estimate.name))
    elif summary.op == "mode":
        board.say(message("The mode is where {density} is highest:", density=weight))
        board.write_value(summary)
    else:
        board.say(
            message(
                "Find the value with {percentage} of the area to its left:",
                percentage=in_full(level, "percent"),
            )
        )
        board.write_value(summary, *_from_table(board, form, level))


def _formula_heading(op: str, distribution: Node) -> Node:
    return {
        "E": message("The mean of {distribution}:", distribution=distribution),
        "Var": message("The variance of {distribution}:", distribution=distribution),
        "mode": message("The mode of {distribution}:", distribution=distribution),
        "median": message("The median of {distribution}:", distribution=distribution),
    }[op]


def _from_table(board: EstimateBoard, form: Standard | None, level: Real) -> list[Node]:
    if not isinstance(form, Normal) or level == HALF:
        return []
    z, sd = Normal(Fraction(0), Fraction(1)).quantile(level), power(form.values[1], HALF)
    return [total([board.amount(form.values[0]), product([board.amount(z), board.amount(sd)])])]


def _write_interval(board: EstimateBoard, summary: Summary, form: Standard | None, level: Fraction) -> None:
    low, high = board.solver.interval(summary)
    ends = [position(end, high - low) for end in (low, high)]
    middle, tail = in_full(level, "percent"), (1 - level) / 2
    if summary.op == "hdi":
        board.say(
            message(
                "Lower a level line until the values whose density is above it hold {percentage} of the area.",
                percentage=middle,
            )
        )
    else:
        board.say(
            message(
                "Keep the middle {percentage} of the area, and leave {tail} in each tail:",
                percentage=middle,
                tail=in_full(tail, "percent"),
            )
        )
        for below, end in zip((tail, 1 - tail), ends, strict=True):
            quantile = replace(summary, op="quantile", level=Number(below, "decimal"))
            board.write(board.printer.expression(quantile), *_from_table(board, form, below), end)
    board.write(board.printer.expression(summary), Bracketed(joined("list", ends), "[]"))


def _textbook_formula(board: EstimateBoard, form: Standard, op: str) -> list[Node]:
    """In the distribution's arguments, and then with their numbers put in."""
    if isinstance(form, Normal):
        return [] if op == "quantile" else [message("var") if op == "Var" else message("mean")]
    has_peak = form.values[0] > 1 and (form.values[1] > 1 or isinstance(form, Gamma))

    def formula(a: Node, b: Node) -> Node | None:
        summed = total([a, b])
        formulas = {
            (Gamma, "E"): Quotient(a, b),
            (Gamma, "Var"): Quotient(a, raised(b, 2)),
            (Gamma, "mode"): Quotient(difference(a, ONE), b),
            (Beta, "E"): Quotient(a, summed),
            (Beta, "Var"): Quotient(product([a, b]), product([raised(summed, 2), total([summed, ONE])])),
            (Beta, "mode"): Quotient(difference(a, ONE), difference(summed, whole(2))),
            (Uniform, "E"): Quotient(summed, whole(2)),
            (Uniform, "Var"): Quotient(raised(difference(b, a), 2), whole(12)),
        }
        return formulas.get((type(form), op)) if op != "mode" or has_peak else None

    return list(
        filter(None, [formula(*map(translatable, form.names)), formula(*map(board.amount, form.values))])
    )
