"""The update from prior to posterior, written out."""

from __future__ import annotations

from fractions import Fraction

from probtree.explain.board import Board, enclosed, product, quotient, raised, total
from probtree.explain.lines import Side
from probtree.model.arithmetic import Real
from probtree.numbers import Shown
from probtree.solve.continuous import ContinuousSolver
from probtree.solve.continuous.conjugate import Update
from probtree.solve.continuous.formulas import linear
from probtree.solve.continuous.regions import common, outside
from probtree.solve.continuous.standard import Standard, is_whole
from probtree.solve.continuous.wording import (
    data_text,
    form_text,
    posterior_text,
    region_text,
    undefined_note,
)

_MOST_ADDED = 8  # observations whose sum is written out


def write_update(board: Board, solver: ContinuousSolver) -> None:
    estimate, update = solver.estimate, solver.update
    name, data = estimate.name, data_text(estimate.data)
    board.say(
        f"The prior of {name} is {estimate.prior.text}. The data ({data}) come from {solver.law.text}. "
        "By Bayes' rule, the posterior is in proportion to prior × likelihood:"
    )
    if update is None:
        _write_integral(board, solver)
        return
    before, after, gains = update
    shapes = [
        _shape(board, before.family, name, values)
        for values in (before.values, _raised(gains, before), after.values)
    ]
    if all(shapes):
        for left, shape in zip((f"p({name})", f"p(data | {name})", f"p({name} | data)"), shapes, strict=True):
            board.write(left, Side("∝", (shape,)))
    else:
        board.write(f"p({name} | data)", Side("∝", (f"p({name}) × p(data | {name})",)))
    {"gamma": _write_gamma, "beta": _write_beta, "normal": _write_normal}[before.family](
        board, solver, update
    )
    board.say(f"So the posterior is {posterior_text(solver)}.")


def _write_integral(board: Board, solver: ContinuousSolver) -> None:
    name = solver.estimate.name
    joint = f"p({name}) × p(data | {name})"
    board.write(f"p({name} | data)", quotient(joint, "P(data)"))
    board.write("P(data)", f"∫ {joint} d{name}")
    if common(solver.prior.region, outside(solver.defined)):
        board.say(f"Here {undefined_note(solver)}.")
    if common(solver.prior.region, solver.defined) != solver.posterior.region:
        board.say(f"The data are possible only for {region_text(solver.posterior.region, name)}.")
    board.say("With no conjugate update to use, the integrals are worked out numerically.")


def _raised(gains: tuple[Real, Real], before: Standard) -> tuple[Real, Real]:
    """The arguments of the density that has the likelihood's shape."""
    return gains[0] + 1, gains[1] + (before.family == "beta")


def _shape(board: Board, family: str, name: str, values: tuple[Real, ...]) -> str:
    """A density without its constant. Empty where an exponent is not whole, and so cannot be set."""
    powers = [(name, values[0] - 1), (f"(1 − {name})", values[1] - 1)][: 1 + (family == "beta")]
    if family == "normal" or not all(is_whole(power) and 0 <= power < 10**12 for _, power in powers):
        return ""
    factors = [raised(Shown(base), int(power)).text for base, power in powers if power]
    if family == "gamma" and values[1]:
        factors.append(f"exp(−{board.number(values[1]).text} × {name})")
    return " × ".join(factors) or "1"


def _sum(board: Board, solver: ContinuousSolver) -> Shown:
    data = solver.estimate.data
    if len(data) > _MOST_ADDED:
        return board.number(solver.sample.total)
    return enclosed(total(map(board.number, data)), "+−")


def _times(board: Board, factor: Real, shown: Shown) -> Shown:
    return shown if factor == 1 else product([board.number(factor), shown])


def _write_gamma(board: Board, solver: ContinuousSolver, update: Update) -> None:
    before, after, gains = update
    law, count = solver.law, board.number(Fraction(solver.sample.size))
    if law.family == "normal":
        words = "half the number of observations to its shape, and half their squared distances from the mean to its rate"
        added = [board.number(gain) for gain in gains]
    else:
        factor, summed = law.value("rate", Fraction(1)), _sum(board, solver)
        if law.family == "poisson":
            words = "their sum to its shape, and their number to its rate"
            added = [summed, _times(board, factor, count)]
        else:
            words = "their number to its shape, and their sum to its rate"
            added = [_times(board, law.value("shape"), count), _times(board, factor, summed)]
        if factor != 1 or law.value("shape") != 1:
            words += f", times the constants of {law.text}"
    is_as_typed = set(solver.estimate.prior.arguments) == {"shape", "rate"}
    start = (
        "That is a gamma again."
        if is_as_typed
        else f"The prior is {form_text(before)}, and that is a gamma again."
    )
    board.say(f"{start} The data add {words}:")
    for name, old, gain, new in zip(after.names, before.values, added, after.values, strict=True):
        board.write(name, total([board.number(old), gain]), board.number(new))


def _write_beta(board: Board, solver: ContinuousSolver, update: Update) -> None:
    before, after, gains = update
    kinds = ("successes", "failures")[:: 1 if linear(solver.law.formula("p")) == (1, 0) else -1]
    start = (
        "That is a beta again."
        if before is solver.prior.closed
        else "A flat prior has the shape of beta(1, 1)."
    )
    board.say(f"{start} The data add their {kinds[0]} to a, and their {kinds[1]} to b:")
    for name, old, gain, new in zip(after.names, before.values, gains, after.values, strict=True):
        board.write(name, total([board.number(old), board.number(gain)]), board.number(new))


def _write_normal(board: Board, solver: ContinuousSolver, update: Update) -> None:
    before, after, (precision, indicated) = update
    number, law, name = board.number, solver.law, solver.estimate.name
    (mean, variance), size = before.values, Fraction(solver.sample.size)
    slope, intercept = linear(law.formula("mean")) or (1, 0)
    board.say("That is a normal again. Precisions (1 / variance) add, and they weigh the two means:")
    board.write(
        "data mean",
        quotient(
            total(map(number, solver.estimate.data)) if size <= _MOST_ADDED else _sum(board, solver),
            number(size),
        ),
        number(solver.sample.mean),
    )
    if (slope, intercept) != (1, 0):
        shifted = total([number(solver.sample.mean), number(-intercept)])
        board.write(f"{name} from the data", quotient(shifted, number(slope)), number(indicated))
    board.write("prior precision", quotient("1", number(variance)), number(1 / variance))
    board.write(
        "data precision",
        quotient(_times(board, slope**2, number(size)), number(law.value("var"))),
        number(precision),
    )
    both = total([number(1 / variance), number(precision)])
    weighed = total(
        [product([number(1 / variance), number(mean)]), product([number(precision), number(indicated)])]
    )
    board.write("mean", quotient(weighed, both), number(after.values[0]))
    board.write("var", quotient("1", both), number(after.values[1]))


def closed_evidence(board: Board, solver: ContinuousSolver) -> list[Side]:
    """P(data) from the constants of the prior and the posterior, where that fits on a line."""
    update, law, data = solver.update, solver.law, solver.estimate.data
    if not update or update.before is not solver.prior.closed:
        return []
    (a, b), (later_a, later_b) = (
        [board.number(v) for v in form.values] for form in (update.before, update.after)
    )
    if update.before.family == "beta" and (law.value("n") == 1 or len(data) < _MOST_ADDED):
        ways = [Shown(f"C({law.value('n')}, {count})") for count in data if law.value("n") > 1]
        top = product([*ways, Shown(f"B({later_a.text}, {later_b.text})")])
        return [quotient(top, f"B({a.text}, {b.text})")]
    shape, later = update.before.values[0], update.after.values[0]
    is_plain = law.family == "poisson" and law.value("rate", Fraction(1)) == 1
    if not is_plain or not is_whole(shape) or len(data) > _MOST_ADDED - 2:
        return []
    top = product([raised(b, int(shape)), Shown(f"Γ({later_a.text})")])
    bottom = product([Shown(f"Γ({a.text})"), raised(later_b, int(later)), *(Shown(f"{k}!") for k in data)])
    return [quotient(top, bottom)]
