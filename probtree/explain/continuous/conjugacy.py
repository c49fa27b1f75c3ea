"""The update from prior to posterior, written out."""

from __future__ import annotations

from fractions import Fraction

from probtree.explain.board import Board
from probtree.explain.continuous.names import posterior_distribution, standard_distribution
from probtree.explain.methods.many_paths import choose
from probtree.model.arithmetic import Real
from probtree.notation import Node, message
from probtree.notation.names import translatable
from probtree.notation.nodes import (
    ONE,
    Bracketed,
    Negative,
    Quotient,
    Side,
    Sum,
    applied,
    difference,
    product,
    raised,
    side_by_side,
    sign,
    total,
    whole,
)
from probtree.solve.continuous import ContinuousSolver
from probtree.solve.continuous.conjugate import ConjugateUpdate
from probtree.solve.continuous.formulas import linear
from probtree.solve.continuous.regions import common, region_event
from probtree.solve.continuous.sample import observations
from probtree.solve.continuous.standard import is_whole

EstimateBoard = Board[ContinuousSolver]

DATA = message("data")
_MOST_ADDED = 8  # observations whose sum is written out
_LARGEST_EXPONENT = 10**12


def density(of: Node, given: Node | None = None) -> Node:
    return applied("p", of, given=given)


def integral(integrand: Node, variable: str) -> Node:
    return side_by_side(sign("∫ "), integrand, " ", "d", variable)


def write_update(board: EstimateBoard) -> None:
    solver = board.solver
    estimate, update, name = solver.estimate, solver.update, solver.estimate.name
    board.say(
        message(
            "The prior of {parameter} is {prior}.",
            parameter=name,
            prior=board.printer.distribution(estimate.prior),
        ),
        message(
            "The data ({data}) come from {model}.",
            data=observations(estimate.data),
            model=board.printer.distribution(solver.model),
        ),
        message("By Bayes' rule, the posterior is in proportion to prior × likelihood:"),
    )
    prior, likelihood, posterior = densities = density(name), density(DATA, name), density(name, DATA)
    if update is None:
        board.write(posterior, Quotient(product([prior, likelihood]), applied("P", DATA)))
        board.write(applied("P", DATA), integral(product([prior, likelihood]), name))
        _write_support(board)
        return
    before, after, gains = update
    of_likelihood = gains[0] + 1, gains[1] + (before.family == "beta")  # the density that has its shape
    kernels = [
        _kernel(board, before.family, values) for values in (before.values, of_likelihood, after.values)
    ]
    if all(kernels):
        for left, kernel in zip(densities, filter(None, kernels), strict=True):
            board.write(left, Side("∝", kernel))
    else:
        board.write(posterior, Side("∝", product([prior, likelihood])))
    {"gamma": _write_gamma, "beta": _write_beta, "normal": _write_normal}[before.family](board, update)
    board.say(message("So the posterior is {posterior}.", posterior=posterior_distribution(solver)))


def _write_support(board: EstimateBoard) -> None:
    solver, name = board.solver, board.solver.estimate.name
    if solver.undefined:
        board.say(
            message(
                "Here the prior allows {region}, where {model} is not defined; the likelihood counts as 0 there.",
                region=region_event(solver.undefined, name),
                model=board.printer.distribution(solver.model),
            )
        )
    if common(solver.prior.region, solver.defined) != solver.posterior.region:
        board.say(
            message(
                "The data are possible only for {region}.", region=region_event(solver.posterior.region, name)
            )
        )
    board.say(message("With no conjugate update to use, the integrals are worked out numerically."))


def _kernel(board: EstimateBoard, family: str, values: tuple[Real, ...]) -> Node | None:
    """A density without its constant, where its exponents are whole."""
    name = board.solver.estimate.name
    powers: list[tuple[Node, Real]] = [(name, values[0] - 1)]
    if family == "beta":
        powers.append((difference(ONE, name), values[1] - 1))
    if family == "normal" or not all(
        is_whole(power) and 0 <= power < _LARGEST_EXPONENT for _, power in powers
    ):
        return None
    factors = [raised(base, int(power)) for base, power in powers if power]
    if family == "gamma" and values[1]:
        factors.append(applied("exp", Negative(product([board.amount(values[1]), name]))))
    return product(factors)


def _sum_of_data(board: EstimateBoard) -> Node:
    data = board.solver.estimate.data
    return (
        total(map(board.amount, data))
        if len(data) <= _MOST_ADDED
        else board.amount(board.solver.sample.total)
    )


def _times(board: EstimateBoard, factor: Real, node: Node) -> Node:
    return node if factor == 1 else product([board.amount(factor), node])


def _write_arguments(board: EstimateBoard, update: ConjugateUpdate, gains: list[Node]) -> None:
    for name, old, gain, new in zip(
        update.after.names, update.before.values, gains, update.after.values, strict=True
    ):
        board.write(
            translatable(name),
            total([board.amount(old), Bracketed(gain) if isinstance(gain, Sum) else gain]),
            board.amount(new),
        )


def _write_gamma(board: EstimateBoard, update: ConjugateUpdate) -> None:
    solver, model = board.solver, board.solver.model
    count, constants = whole(solver.sample.size), None
    if model.family == "normal":
        rule = message(
            "The data add half the number of observations to its shape, and half their squared distances from the mean to its rate:"
        )
        gains = list(map(board.amount, update.gains))
    else:
        factor, summed = model.value("rate", Fraction(1)), _sum_of_data(board)
        if model.family == "poisson":
            rule = message("The data add their sum to its shape, and their number to its rate:")
            gains = [summed, _times(board, factor, count)]
        else:
            rule = message("The data add their number to its shape, and their sum to its rate:")
            gains = [_times(board, model.value("shape"), count), _times(board, factor, summed)]
        if factor != 1 or model.value("shape") != 1:
            constants = message(
                "The constants of {model} enter as factors.", model=board.printer.distribution(model)
            )
    opening = message("That is a gamma again.")
    if set(solver.estimate.prior.arguments) != {"shape", "rate"}:
        opening = message(
            "The prior is {prior}, and that is a gamma again.", prior=standard_distribution(update.before)
        )
    board.say(opening, constants, rule)
    _write_arguments(board, update, gains)


def _write_beta(board: EstimateBoard, update: ConjugateUpdate) -> None:
    is_beta, is_success_rate = (
        update.before is board.solver.prior.closed,
        linear(board.solver.model.formula("p")) == (1, 0),
    )
    board.say(
        message("That is a beta again.") if is_beta else message("A flat prior has the shape of beta(1, 1)."),
        message("The data add their successes to a, and their failures to b:")
        if is_success_rate
        else message("The data add their failures to a, and their successes to b:"),
    )
    _write_arguments(board, update, list(map(board.amount, update.gains)))


def _write_normal(board: EstimateBoard, update: ConjugateUpdate) -> None:
    before, after, (precision, indicated) = update
    number, model, sample = board.amount, board.solver.model, board.solver.sample
    (mean, variance), size = before.values, whole(sample.size)
    slope, intercept = linear(model.formula("mean")) or (1, 0)
    board.say(message("That is a normal again. Precisions (1 / variance) add, and they weigh the two means:"))
    board.write(message("data mean"), Quotient(_sum_of_data(board), size), number(sample.mean))
    if (slope, intercept) != (1, 0):
        shifted = total([number(sample.mean), number(-intercept)])
        name = message("{parameter} from the data", parameter=board.solver.estimate.name)
        board.write(name, Quotient(shifted, number(slope)), number(indicated))
    board.write(message("prior precision"), Quotient(ONE, number(variance)), number(1 / variance))
    board.write(
        message("data precision"),
        Quotient(_times(board, slope**2, size), number(model.value("var"))),
        number(precision),
    )
    both = total([number(1 / variance), number(precision)])
    weighed = total(
        [product([number(1 / variance), number(mean)]), product([number(precision), number(indicated)])]
    )
    board.write(message("mean"), Quotient(weighed, both), number(after.values[0]))
    board.write(message("var"), Quotient(ONE, both), number(after.values[1]))


def closed_evidence(board: EstimateBoard) -> list[Node]:
    """P(data) from the constants of the prior and the posterior, where that fits on a line."""
    solver = board.solver
    update, model, data = solver.update, solver.model, solver.estimate.data
    if not update or update.before is not solver.prior.closed:
        return []
    (a, b), (later_a, later_b) = (map(board.amount, form.values) for form in (update.before, update.after))
    if update.before.family == "beta" and (model.value("n") == 1 or len(data) < _MOST_ADDED):
        ways = [choose(int(model.value("n")), int(count)) for count in data if model.value("n") > 1]
        return [Quotient(product([*ways, applied("B", later_a, later_b)]), applied("B", a, b))]
    shape, later = update.before.values[0], update.after.values[0]
    is_plain = model.family == "poisson" and model.value("rate", Fraction(1)) == 1
    if not is_plain or not is_whole(shape) or len(data) > _MOST_ADDED - 2:
        return []
    factorials = (side_by_side(whole(int(count)), sign("!")) for count in data)
    top = product([raised(b, int(shape)), applied("Γ", later_a)])
    return [Quotient(top, product([applied("Γ", a), raised(later_b, int(later)), *factorials]))]
