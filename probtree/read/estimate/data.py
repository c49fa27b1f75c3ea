"""The `data` of an estimate: a list of observations, or a table of how often each was seen."""

from __future__ import annotations

import re
from collections.abc import Callable
from fractions import Fraction

from probtree.errors import ProbtreeError, located
from probtree.model.estimate import NamedDistribution
from probtree.model.expressions import varies
from probtree.query import read_outcome
from probtree.query.literals import ambiguous_mark, may_mark_thousands
from probtree.read import thousands
from probtree.read.estimate.distributions import LARGEST_COUNT, require_ordinary
from probtree.read.forks import Context
from probtree.read.nodes import DocumentNode
from probtree.text import shortened

MAX_OBSERVATIONS = 1_000_000

_ONE_OBSERVATION = re.compile(r"-?(?:[5-9]\d\d|\d{4,}|\d{1,3}\s\d{3}|\d(?:\s\d{3})+)(?:\.\d+)?")
_PROPORTION = re.compile(r"(\w+)(\s*/\s*|\s+(?:out\s+of|in|of|sur|von)\s+)(\w[\w ,.]*)", re.IGNORECASE)


def read_data(
    node: DocumentNode, likelihood: NamedDistribution | None, context: Context
) -> tuple[Fraction, ...]:
    """`likelihood` is None if it has a fault of its own."""
    if node.kind == "text" and re.search("[,;]", node.value):
        listed = re.sub(r"\s*[,;]\s*" if ";" not in node.value else r"\s*;\s*", ", ", node.value[:200])
        raise node.error("'data' must be a list", f"write [{listed}], with a point in each decimal")
    pairs = list(node.entries("'data'", context.problems).values()) if node.holds_pairs else []
    items = [item for item, _ in pairs] or node.items("'data'")
    _refuse_many(len(items), node)
    thousands.refuse_in_amounts(items, context.constants.scenario)
    # In a table, or in a list such as [1 200, 12 500], a space cannot be meant to separate observations.
    has_groups = bool(pairs) or (
        len(items) > 1 and all(_ONE_OBSERVATION.fullmatch(item.value) for item in items)
    )
    reader = _ObservationReader(likelihood, context, has_groups)
    known: dict[str, list[Fraction]] = {}
    for item in items:
        if item.value not in known:
            try:
                known[item.value] = reader.read(item)
            except ProbtreeError as error:
                known[item.value] = []
                context.problems.record(error)
    rows = [known[item.value] for item in items]
    times = [_times(frequency, context) for _, frequency in pairs] or [1] * len(rows)
    _refuse_many(sum(count * (len(row) or 1) for row, count in zip(rows, times, strict=True)), node)
    return tuple(value for row, count in zip(rows, times, strict=True) for value in row * count)


def _times(node: DocumentNode, context: Context) -> int:
    count = context.count(node, "how often a value was seen").value
    if count < 0 or count.denominator != 1:
        raise node.error("how often a value was seen must be a whole number, 0 or more")
    return int(count)


class _ObservationReader:
    def __init__(self, likelihood: NamedDistribution | None, context: Context, has_groups: bool) -> None:
        self.likelihood, self.context, self.has_groups = likelihood, context, has_groups
        self.is_discrete = bool(likelihood and likelihood.is_discrete)
        self.rule, self.is_possible = _possible(likelihood) if likelihood else ("", None)

    def read(self, item: DocumentNode) -> list[Fraction]:
        """One observation, or several for `7 out of 10` trials of a Bernoulli."""
        text, likelihood = " ".join(item.text("an observation").split()), self.likelihood
        if likelihood and self.is_discrete:
            proportion = _PROPORTION.fullmatch(text)
            # With a slash, a value above 1 or a formula in names can only be a division.
            if proportion and ("/" not in text or 0 < (read_outcome(text) or 0) <= 1):
                return self._successes(item, proportion, likelihood)
            if "%" in text:
                raise item.error(f"{likelihood.text} gives counts, not {shortened(text)}", "write the count")
            if may_mark_thousands(text):
                raise ambiguous_mark(text).at(item.place)
        return [self._checked(self._value(item, text), item)]

    def _value(self, item: DocumentNode, text: str) -> Fraction:
        value = read_outcome(text)  # a plain number needs no grammar, which is slow over 100,000 of them
        if value is not None and (self.has_groups or " " not in text):
            return value
        if re.fullmatch(r"-?[\d.]+(?: +-?(?!0\d)[\d.]+)+", text):
            spellings = [", ".join(text.split()[:20])]
            if value is not None:
                spellings.append(f"{text.replace(' ', '')} for one number")
            raise item.error(
                f"only commas separate observations, so '{shortened(text)}' would be one",
                f"write {' or '.join(spellings)}, in […]",
            )
        if value is not None:
            return value
        if re.fullmatch(r"[\d.,]+(?: ?[-–/;*×] ?[\d.,]+)+", text):
            raise item.error(
                f"'{shortened(text)}' could be several observations or a calculation",
                "write each observed value, with commas between them",
            )
        return self.context.number(item, "an observation").value

    def _checked(self, value: Fraction, item: DocumentNode) -> Fraction:
        if max(abs(value.numerator), value.denominator) > LARGEST_COUNT:
            with located(item.place):
                require_ordinary(value)
        if self.likelihood and self.is_possible and not self.is_possible(value):
            message = f"{self.likelihood.text} cannot give {shortened(item.value.strip())}"
            raise item.error(message, f"it gives {self.rule}")
        if self.is_discrete and value > LARGEST_COUNT:
            raise item.error("a count may be at most 1e15")
        return value

    def _successes(
        self, item: DocumentNode, proportion: re.Match[str], likelihood: NamedDistribution
    ) -> list[Fraction]:
        """`7 out of 10` counts successes. It is not the number 0.7."""
        typed = shortened(proportion[0])
        if likelihood.family == "poisson":
            hint = "write the count, and put the time or size in the likelihood, as in poisson(2 * λ)"
            raise item.error(f"{likelihood.text} gives counts, not {typed}", hint)
        successes, trials = (
            _times(DocumentNode("text", proportion[i], item.place), self.context) for i in (1, 3)
        )
        if "/" in proportion[2]:
            raise item.error(
                f"'{typed}' could be a division or a count of successes",
                f"write {proportion[1]} out of {proportion[3]}, or one whole number",
            )
        if successes > trials:
            raise item.error(f"'{typed}' has more successes than trials")
        if likelihood.value("n") == trials:
            return [Fraction(successes)]
        if likelihood.value("n") != 1:
            hint = "make n the number of trials"
            raise item.error(f"{likelihood.text} cannot give {typed}", hint)
        _refuse_many(trials, item)
        return [Fraction(1)] * successes + [Fraction(0)] * (trials - successes)


def _refuse_many(count: int, node: DocumentNode) -> None:
    if count > MAX_OBSERVATIONS:
        raise node.error(
            f"'data' may hold at most {MAX_OBSERVATIONS:,} observations",
            "give totals instead, as in binomial(n=5000000, p=θ) or poisson(5000000 * λ)",
        )


def _possible(distribution: NamedDistribution) -> tuple[str, Callable[[Fraction], bool] | None]:
    """What the likelihood can give, whatever the parameter is: in words, and as a test."""
    if distribution.family == "poisson":
        return "whole numbers from 0 up", lambda x: x.denominator == 1 and x.numerator >= 0
    if distribution.is_discrete:
        most = int(distribution.value("n"))
        words = "1 for a success and 0 for a failure" if most == 1 else f"whole numbers from 0 to {most}"
        return words, lambda x: x.denominator == 1 and 0 <= x.numerator <= most
    if distribution.family == "exponential":
        return "numbers from 0 up", lambda x: x.numerator >= 0
    if distribution.family in ("gamma", "lognormal"):
        return "numbers above 0", lambda x: x.numerator > 0
    if distribution.family == "beta":
        return "numbers between 0 and 1, and neither of those", lambda x: 0 < x.numerator < x.denominator
    if distribution.family == "uniform" and not varies(distribution.formula("low")):
        low = distribution.value("low")
        return "nothing below its low end", lambda x: x >= low
    if distribution.family == "uniform" and not varies(distribution.formula("high")):
        high = distribution.value("high")
        return "nothing above its high end", lambda x: x <= high
    return "", None
