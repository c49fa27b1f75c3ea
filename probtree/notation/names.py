"""The names of functions, distributions, their arguments and unnamed stages, where they differ between languages."""

import re

from probtree.notation.nodes import Node, message

_NAMES = {
    name.singular: name
    for name in (
        *(message("Var"), message("SD"), message("BF"), message("odds"), message("independent")),
        *(message("mode"), message("median"), message("quantile"), message("interval"), message("hdi")),
        *(message("count"), message("sum"), message("least"), message("highest"), message("lowest")),
        *(message("normal"), message("uniform"), message("exponential"), message("lognormal"), message("binomial")),
        *(message("gamma"), message("beta"), message("cauchy"), message("poisson"), message("bernoulli")),
        *(message("shape"), message("rate"), message("scale"), message("mean"), message("sd"), message("var")),
        *(message("meanlog"), message("sdlog"), message("low"), message("high")),
    )
}  # fmt: skip


def translatable(name: Node) -> Node:
    return _NAMES.get(name, name) if isinstance(name, str) else name


def stage_name(name: str) -> Node:
    """The readers call a stage that has no name `Stage 1`."""
    unnamed = re.fullmatch("Stage ([0-9]+)", name)
    return message("Stage {number}", number=unnamed[1]) if unnamed else name
