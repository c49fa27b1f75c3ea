"""What outcomes and events are called: in a node, and inside `P(…)`."""

from __future__ import annotations

import re
from collections import Counter
from functools import cache
from typing import NamedTuple

from probtree.figure.maths import fenced
from probtree.model.expressions import Clause, Is, Step, Taken, conjuncts
from probtree.model.scenario import Scenario
from probtree.query.complements import complemented

_SYMBOL = re.compile(r"[^\W\d_a-z][A-Z0-9+\-']{0,2}|[+\-−]")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_LONGEST_SHORT = 24
_SIGNS = {"!=": "≠", "<=": "≤", ">=": "≥"}
_RELATION = re.compile(r'"[^"]*"|(?<=[\w)\]])\s*([!<>]=|[=<>≠≤≥])\s*(?=[\w(\[.-])|[!<>]=')
_RIGHT_TO_LEFT_END = re.compile(r"[\u0590-\u08ff](?=\s*(?:[|,=≠∩∪)]|$))")


class Name(NamedTuple):
    label: str
    short: str  # for formulas
    symbol: str = ""  # the short name again, where a node must show it beside the label


class Naming:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._stages_with = Counter(outcome for stage in scenario.stages for outcome in stage.outcomes)
        self._has_symbols = [
            all(_SYMBOL.fullmatch(complemented(name) or name) for name in stage.outcomes)
            for stage in scenario.stages
        ]
        self.of = cache(self._of)

    def _of(self, step: Step, outcome: str) -> Name:
        """Formulas keep a letter such as `A` for `Rain today`, and otherwise use the label."""
        label = self._scenario.label(step, outcome)
        if self._has_symbols[step.stage] and "$" not in label and len(label) > len(outcome) + 2:
            is_inside = outcome in re.split(r"[\s():,]+", label)
            return Name(label, outcome, "" if is_inside else outcome)
        is_too_long = len(label) > max(_LONGEST_SHORT, len(outcome)) and "$" not in label
        short = fenced(outcome if is_too_long else label).replace("\n", " ")
        return Name(fenced(label), _in_order(short))

    def alone(self, step: Step, outcome: str) -> str:
        """A short name that also says which step is meant, where several have that outcome."""
        short = self.of(step, outcome).short
        is_number = short.isdigit()
        if self._scenario.stages[step.stage].repeats and not is_number:
            return short + str(step.position).translate(_SUBSCRIPTS)
        if is_number or (self._stages_with[outcome] != 1 and short == outcome):
            return f"{fenced(self._scenario.heading(step))} = {short}"
        return short

    def event(self, clause: Clause) -> str:
        """The event as it was typed, unless the tree's formulas have other names for its outcomes."""
        parts = conjuncts(clause.event)
        single = [
            Taken(part.step, min(part.outcomes))
            for part in parts
            if isinstance(part, Is) and len(part.outcomes) == 1 and part.step.position > 0 <= part.step.stage
        ]
        if len(single) == len(parts) and any(self.of(*taken).short != taken.outcome for taken in single):
            return ", ".join(self.alone(*taken) for taken in single)
        return fenced(printed(clause.text))


def printed(query: str) -> str:
    """A query or an event as a book would print it: `count(red) ≥ 2` for `count(red)>=2`."""

    def sign(found: re.Match[str]) -> str:
        return f" {_SIGNS.get(found[1], found[1])} " if found[1] else _SIGNS.get(found[0], found[0])

    return _in_order(_RELATION.sub(sign, query))


def _in_order(names: str) -> str:
    """With a left-to-right mark after each Hebrew or Arabic name, or `P(A | B)` would show as `P(B | A)`."""
    return _RIGHT_TO_LEFT_END.sub("\\g<0>\u200e", names)


def probability(of: str, *given: str) -> str:
    """`P(A | B, C)`; empty conditions are left out."""
    conditions = ", ".join(filter(None, given))
    return f"P({of} | {conditions})" if conditions else f"P({of})"
