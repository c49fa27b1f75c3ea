"""`estimate`: a continuous parameter, its prior, the likelihood and the data."""

from __future__ import annotations

import re
from collections.abc import Callable
from fractions import Fraction

from probtree.errors import ProbtreeError, located
from probtree.model.estimate import Estimate, Law
from probtree.model.expressions import Variable, varies
from probtree.model.scenario import Scenario
from probtree.query import Names
from probtree.read.distributions import LARGEST_COUNT, read_law, require_ordinary
from probtree.read.forks import Context
from probtree.read.nodes import Node

KEYS = ("name", "prior", "likelihood", "data")
MAX_OBSERVATIONS = 1_000_000

_PLAIN_NUMBER = re.compile(r"(-?[0-9]{1,20})(?:\.([0-9]{1,25}))?")


def read_estimate(node: Node, context: Context) -> Estimate:
    problems = context.problems
    fields = {k: v for k, v in node.fields("'estimate'", KEYS, problems).items() if not v.is_empty}
    for key, example in (("name", "λ"), ("prior", "gamma(shape=2, rate=0.2)")):
        if key not in fields:
            raise node.error(f"'estimate' has no '{key}'", f"add a line such as {key}: {example}")
    constants = context.constants.scenario.constants
    name = _name(fields["name"], context.constants)
    names = Names(Scenario(constants={**constants, name: Variable(name, "parameter")}))
    faults = len(problems.found)
    likelihood = None
    data: tuple[Fraction, ...] = ()
    with problems.collect():
        prior = _prior(fields["prior"], name, names)
    with problems.collect():
        if "likelihood" in fields:
            likelihood = _likelihood(fields["likelihood"], name, names)
    if (listed := fields.get("data")) and (listed.children or listed.value):
        if "likelihood" not in fields:
            hint = f"say how they arise, as in likelihood: poisson({name})"
            raise listed.error("there are 'data' but no 'likelihood'", hint)
        data = _data(listed, likelihood, context)
    if len(problems.found) > faults:
        problems.raise_any()
    return Estimate(name, prior, likelihood, data, listed.place if listed else None)


def _name(node: Node, constants: Names) -> str:
    name = node.text("the parameter's name")
    if not name[0].isalpha() or name.lower() == "data" or re.search(r"[()|,;=<>]", name):
        hint = "use a letter or a word other than 'data', and put longer text under 'labels'"
        raise node.error(f"'{name}' cannot name the parameter", hint)
    if name in constants.scenario.constants:
        raise node.error(f"the name '{name}' is already in use", "rename the parameter or its line of 'let'")
    return name


def _prior(node: Node, name: str, names: Names) -> Law:
    law = read_law(node, "'prior'", names)
    if law.is_discrete:
        raise node.error(
            f"{law.family} gives whole numbers, so it cannot be the prior of a continuous parameter",
            "use it as the 'likelihood', or make a tree with a stage for the values",
        )
    if any(map(varies, law.arguments.values())):
        raise node.error(f"the prior of {name} cannot depend on {name}", "give its arguments as numbers")
    return law


def _likelihood(node: Node, name: str, names: Names) -> Law:
    law = read_law(node, "'likelihood'", names)
    if not any(map(varies, law.arguments.values())):
        raise node.error(
            f"this likelihood does not depend on {name}, so data would say nothing about it",
            f"put {name} in one of its arguments",
        )
    return law


def _data(node: Node, likelihood: Law | None, context: Context) -> tuple[Fraction, ...]:
    """A list, or a table of `value: how often`."""
    rule, is_possible = _possible(likelihood) if likelihood else ("", None)
    known: dict[str, Fraction] = {}

    def read(item: Node) -> Fraction:
        if (value := known.get(item.value)) is not None:
            return value
        try:
            value = _observation(item, context)
            if likelihood and is_possible and not is_possible(value):
                raise item.error(
                    f"{likelihood.text} cannot give {item.value.strip()[:40]}", f"it gives {rule}"
                )
            if likelihood and likelihood.is_discrete and value > LARGEST_COUNT:
                raise item.error("a count may be at most 1e15")
        except ProbtreeError as error:
            context.problems.record(error)
            return Fraction(0)
        known[item.value] = value
        return value

    if node.kind == "text" and re.search(r", |;", node.value):
        raise node.error("'data' must be a list", f"write [{node.value[:200].replace(';', ',')}]")
    if not node.holds_pairs:
        _refuse_many(len(node.children), node)
        return tuple(map(read, node.items("'data'")))
    data: list[Fraction] = []
    for key, times in node.pairs("'data'"):
        value, count = read(key), context.number(times, "how often a value was seen").value
        if count < 0 or count.denominator != 1:
            raise times.error("how often a value was seen must be a whole number, 0 or more")
        _refuse_many(len(data) + int(count), times)
        data += [value] * int(count)
    return tuple(data)


def _observation(item: Node, context: Context) -> Fraction:
    # The grammar of numbers would take seconds over 100,000 observations.
    if plain := _PLAIN_NUMBER.fullmatch(item.value):
        whole, places = plain.groups("")
        return Fraction(int(whole + places), 10 ** len(places))
    value = context.number(item, "an observation").value
    with located(item.place):
        require_ordinary(value)
    return value


def _refuse_many(count: int, node: Node) -> None:
    if count > MAX_OBSERVATIONS:
        raise node.error(
            f"'data' may hold at most {MAX_OBSERVATIONS:,} observations",
            "give totals instead, as in binomial(n=5000000, p=θ) or poisson(5000000 * λ)",
        )


def _possible(law: Law) -> tuple[str, Callable[[Fraction], bool] | None]:
    """What the likelihood can give, whatever the parameter is: in words, and as a test."""
    if law.family == "poisson":
        return "whole numbers from 0 up", lambda x: x.denominator == 1 and x.numerator >= 0
    if law.is_discrete:
        most = int(law.value("n"))
        words = "1 for a success and 0 for a failure" if most == 1 else f"whole numbers from 0 to {most}"
        return words, lambda x: x.denominator == 1 and 0 <= x.numerator <= most
    if law.family == "exponential":
        return "numbers from 0 up", lambda x: x.numerator >= 0
    if law.family in ("gamma", "lognormal"):
        return "numbers above 0", lambda x: x.numerator > 0
    if law.family == "beta":
        return "numbers between 0 and 1, and neither of those", lambda x: 0 < x.numerator < x.denominator
    if law.family == "uniform" and not varies(law.formula("low")):
        low = law.value("low")
        return "nothing below its low end", lambda x: x >= low
    if law.family == "uniform" and not varies(law.formula("high")):
        high = law.value("high")
        return "nothing above its high end", lambda x: x <= high
    return "", None
