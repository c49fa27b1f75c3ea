"""Regions, distributions and data in words."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from math import inf, sqrt
from typing import Protocol, cast

from probtree.errors import ProbtreeError
from probtree.model.arithmetic import Real
from probtree.model.estimate import Estimate, NamedDistribution
from probtree.numbers import Format, Shown, both_ways, magnitude
from probtree.solve.answers import Result
from probtree.solve.continuous.conjugate import ConjugateUpdate
from probtree.solve.continuous.density import Density
from probtree.solve.continuous.regions import Region, common, outside
from probtree.solve.continuous.standard import Standard

_MOST_LISTED = 10  # observations


class Estimated(Protocol):
    """What the wording needs of a `ContinuousSolver`."""

    estimate: Estimate
    prior: Density
    defined: Region

    @property
    def model(self) -> NamedDistribution: ...
    @property
    def update(self) -> ConjugateUpdate | None: ...
    @property
    def posterior(self) -> Density: ...
    def answer(self, text: str) -> Result: ...


def short(value: Real) -> str:
    return _short(value, 6).text


def _short(value: Real, digits: int) -> Shown:
    """A short decimal, else a short fraction, else a rounded decimal."""
    if not isinstance(value, float):
        decimal = Format("decimal", 12).value(value)
        if decimal.exact:
            return decimal
        if value.denominator < 1000 and (abs(value.numerator) < 1000 or value.denominator < 10):
            return Shown(str(value))
    return Format("decimal", digits).value(value)


def placed(value: Real, spread: Real, digits: int) -> Shown:
    """A value of the parameter, with more than `digits` where it takes more to tell it from its neighbours."""
    shown = Format("decimal").value(value)
    return shown if shown.exact else Format("decimal", _digits(value, spread, digits)).value(value)


def _digits(value: Real, spread: Real, least: int) -> int:
    if not value or not spread > 0:
        return least
    return min(least + max(0, magnitude(Fraction(value)) - magnitude(Fraction(spread))), 15)


def region_text(region: Region, name: str) -> str:
    return " or ".join(_interval_text(low, high, name) for low, high in region)


def _interval_text(low: Real, high: Real, name: str) -> str:
    if low == -inf:
        return f"any {name}" if high == inf else f"{name} < {short(high)}"
    return f"{name} > {short(low)}" if high == inf else f"{short(low)} < {name} < {short(high)}"


def form_text(form: Standard, digits: int = 6) -> str:
    """As it would be typed: `gamma(shape=36, rate=3.2)`."""
    parts = []
    for name, value in zip(form.names, form.values, strict=True):
        shown = _short(value, digits)
        if name == "mean" and not shown.exact:
            shown = placed(value, sqrt(form.values[1]), digits - 1)
        is_named = form.family in ("gamma", "normal", "lognormal") or not shown.exact
        parts.append(f"{name}{'=' if shown.exact else '≈'}" * is_named + shown.text)
    return f"{form.family}({', '.join(parts)})"


def data_text(data: Sequence[Fraction], most: int = _MOST_LISTED) -> str:
    return ", ".join(map(short, data)) if len(data) <= most else f"{len(data):,} observations"


def posterior_text(solver: Estimated) -> str:
    if not solver.update:
        return "prior × likelihood, integrated numerically"
    text, posterior = form_text(solver.update.after), solver.posterior
    return (
        text
        if posterior.whole_form
        else f"{text}, within {region_text(posterior.region, solver.estimate.name)}"
    )


def undefined_note(solver: Estimated) -> str:
    region = region_text(common(solver.prior.region, outside(solver.defined)), solver.estimate.name)
    return f"the prior allows {region}, where {solver.model.text} is not defined; the likelihood counts as 0 there"


def overview(solver: Estimated) -> list[str]:
    estimate = solver.estimate
    lines = [f"Prior: {estimate.name} ~ {estimate.prior.text}", *_summaries(solver, "")]
    if estimate.likelihood:
        lines += ["", f"Likelihood: {estimate.likelihood.text}"]
    if estimate.data:
        lines += [f"Data: {data_text(estimate.data)}", "", f"Posterior: {posterior_text(solver)}"]
        lines += _summaries(solver, " | data")
    return lines


def _summaries(solver: Estimated, given: str) -> list[str]:
    name, lines = solver.estimate.name, []
    low, high = (solver.posterior if given else solver.prior).interval(Fraction(95, 100))
    for op in ("E", "SD", "mode", "median"):
        with suppress(ProbtreeError):  # a Cauchy has no mean, and a uniform no mode
            query, answer, _ = solver.answer(f"{op}({name}{given})")
            value = cast(Real, answer)
            lines.append(f"  {query.text} {both_ways(value, digits=_digits(value, high - low, 4))}")
    first, last = (placed(end, high - low, 4) for end in (low, high))
    sign = "=" if first.exact and last.exact else "≈"
    return [*lines, f"  interval({name}, 95%{given}) {sign} {first.text} to {last.text}"]
