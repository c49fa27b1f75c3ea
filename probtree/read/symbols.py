"""The values that a scenario's letters may take."""

from __future__ import annotations

from collections.abc import Iterator

from probtree.errors import located
from probtree.letters import Symbolic, has_letters
from probtree.model.expressions import nodes
from probtree.model.scenario import AnyFork, Fork, Scenario, is_urn
from probtree.numbers import Number


def restrict_letters(scenario: Scenario) -> None:
    """To the values for which every probability and every count of the tree is positive."""
    if scenario.letters is None:
        return
    scenario.letters.in_decimals = scenario.style() != "fraction"
    forks = scenario.forks()
    counts = {name for fork in forks if is_urn(fork) for part in _formulas(fork) for name in part.names}
    with located(forks[0].place if forks else None):
        scenario.letters.restrict(
            (part for f in forks if isinstance(f, Fork) for part in _formulas(f)), counts
        )


def _formulas(fork: AnyFork) -> Iterator[Symbolic]:
    if isinstance(fork, Fork):
        return filter(has_letters, fork.counts or [p.value for p in fork.probabilities])
    return filter(has_letters, (part.value for part in nodes(fork.amounts) if isinstance(part, Number)))
