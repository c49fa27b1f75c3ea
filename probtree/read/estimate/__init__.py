"""`estimate`: a continuous parameter, its prior, the likelihood and the data."""

from __future__ import annotations

import re
from fractions import Fraction

from probtree.model.estimate import Estimate, NamedDistribution
from probtree.model.expressions import Variable, varies
from probtree.model.scenario import Scenario
from probtree.query import Names
from probtree.read.estimate.data import read_data
from probtree.read.estimate.distributions import read_distribution
from probtree.read.forks import Context
from probtree.read.nodes import DocumentNode

KEYS = ("name", "prior", "likelihood", "data")


def read_estimate(node: DocumentNode, context: Context) -> Estimate:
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
        data = read_data(listed, likelihood, context)
    if len(problems.found) > faults:
        problems.raise_any()
    return Estimate(name, prior, likelihood, data, listed.place if listed else None)


def _name(node: DocumentNode, constants: Names) -> str:
    name = node.text("the parameter's name")
    if not name[0].isalpha() or name.lower() == "data" or re.search(r"[()|,;=<>]", name):
        hint = "use a letter or a word other than 'data', and put longer text under 'labels'"
        raise node.error(f"'{name}' cannot name the parameter", hint)
    if name in constants.scenario.constants:
        raise node.error(f"the name '{name}' is already in use", "rename the parameter or its line of 'let'")
    return name


def _prior(node: DocumentNode, name: str, names: Names) -> NamedDistribution:
    distribution = read_distribution(node, "'prior'", names)
    if distribution.is_discrete:
        raise node.error(
            f"{distribution.family} gives whole numbers, so it cannot be the prior of a continuous parameter",
            "use it as the 'likelihood', or make a tree with a stage for the values",
        )
    if any(map(varies, distribution.arguments.values())):
        raise node.error(f"the prior of {name} cannot depend on {name}", "give its arguments as numbers")
    return distribution


def _likelihood(node: DocumentNode, name: str, names: Names) -> NamedDistribution:
    distribution = read_distribution(node, "'likelihood'", names)
    if not any(map(varies, distribution.arguments.values())):
        raise node.error(
            f"this likelihood does not depend on {name}, so data would say nothing about it",
            f"put {name} in one of its arguments",
        )
    return distribution
