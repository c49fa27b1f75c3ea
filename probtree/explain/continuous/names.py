"""The distributions of a continuous estimate as notation, for workings, summaries, charts and worksheets."""

from __future__ import annotations

from math import sqrt

from probtree.model.arithmetic import Real
from probtree.notation import Node, NumberPolicy, message
from probtree.notation.nodes import is_exact
from probtree.notation.policy import RESULT_DIGITS, digits_to_tell_apart
from probtree.query.printer import named_distribution
from probtree.solve.continuous import ContinuousSolver
from probtree.solve.continuous.regions import region_event, short
from probtree.solve.continuous.standard import Standard


def standard_distribution(form: Standard, digits: int = 6) -> Node:
    """`gamma(shape=36, rate=3.2)`."""
    arguments = {name: short(value, digits) for name, value in zip(form.names, form.values, strict=True)}
    if "mean" in arguments and not is_exact(arguments["mean"]):
        arguments["mean"] = position(form.values[0], sqrt(form.values[1]), digits - 1)
    return named_distribution(form.family, arguments)


def posterior_distribution(solver: ContinuousSolver) -> Node:
    if not solver.update:
        return message("prior × likelihood, integrated numerically")
    form = standard_distribution(solver.update.after)
    if solver.posterior.whole_form:
        return form
    region = region_event(solver.posterior.region, solver.estimate.name)
    return message("{distribution}, within {region}", distribution=form, region=region)


def position(value: Real, spread: Real, digits: int = RESULT_DIGITS) -> Node:
    """A value of the parameter, with more than `digits` where it takes more to tell it from its neighbours."""
    return NumberPolicy().decimal(value, digits_to_tell_apart(value, spread, digits))
