"""A continuous estimate at a glance: its model, and the centre and spread of its prior and posterior."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from probtree.errors import ProbtreeError
from probtree.explain.answers import answer_ending
from probtree.explain.continuous.names import posterior_distribution
from probtree.notation import Node, message
from probtree.notation.equations import ended
from probtree.notation.nodes import side_by_side
from probtree.notation.policy import digits_to_tell_apart
from probtree.query.printer import Printer
from probtree.solve.answers import Answerer
from probtree.solve.continuous import ContinuousSolver
from probtree.solve.continuous.sample import observations


def summary_lines(solver: Answerer, digits: int | None = None) -> Iterator[Node]:
    assert isinstance(solver, ContinuousSolver)
    estimate, printer = solver.estimate, Printer(solver.names)
    prior = printer.distribution(estimate.prior)
    yield message("Prior: {parameter} ~ {distribution}", parameter=estimate.name, distribution=prior)
    yield from _statistics(solver, digits, is_posterior=False)
    if estimate.likelihood:
        yield ""
        yield message("Likelihood: {model}", model=printer.distribution(estimate.likelihood))
    if estimate.data:
        yield message("Data: {data}", data=observations(estimate.data))
        yield ""
        yield message("Posterior: {distribution}", distribution=posterior_distribution(solver))
        yield from _statistics(solver, digits, is_posterior=True)


def _statistics(solver: ContinuousSolver, digits: int | None, is_posterior: bool) -> Iterator[Node]:
    name, given, printer = solver.estimate.name, " | data" if is_posterior else "", Printer(solver.names)
    low, high = (solver.posterior if is_posterior else solver.prior).interval(Fraction(95, 100))
    for op, level in (("E", ""), ("SD", ""), ("mode", ""), ("median", ""), ("interval", ", 95%")):
        with suppress(ProbtreeError):  # a Cauchy has no mean, and a uniform no mode
            query, value, _ = solver.answer(f"{op}({name}{level}{given})")
            assert not isinstance(value, dict | list)
            size = max(-value[0], value[1]) if isinstance(value, tuple) else value
            end = answer_ending(value, digits or digits_to_tell_apart(size, high - low))
            yield side_by_side("  ", ended(printer.expression(query.expression), end))
