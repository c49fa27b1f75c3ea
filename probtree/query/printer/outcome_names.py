"""What figures and sheets call outcomes and steps: by their labels, or by shorter names in a formula."""

from __future__ import annotations

import re
from functools import cache, cached_property
from typing import NamedTuple

from probtree.model.expressions import NONE, Step
from probtree.model.scenario import Scenario
from probtree.notation import Node, label, message
from probtree.notation.nodes import Bracketed, side_by_side
from probtree.query.complements import NOT_SIGNS, NOT_WORDS

NO_OUTCOME = message("(none)")
LONGEST_SHORT_NAME = 24
_SYMBOL = re.compile(
    rf"(?:[{NOT_SIGNS}]|(?:{'|'.join(NOT_WORDS)}) )?(?:[^\W\d_a-z][A-Z0-9+\-'′ᶜ\u0304\u0305]{{0,2}}|[+\-−])"
)
_RIGHT_TO_LEFT_END = re.compile(r"[\u0590-\u08ff]$")


class OutcomeName(NamedTuple):
    label: Node
    short: Node  # for formulas
    symbol: Node = ""  # the short name again, where a figure must show it beside the label

    def in_full(self, gap: str = " ") -> Node:
        """`Mutant (M)`, where formulas use the letter."""
        return side_by_side(self.label, gap, Bracketed(self.symbol)) if self.symbol else self.label


class OutcomeNames:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.outcome_name = scenario, cache(self._outcome_name)

    def heading(self, step: Step) -> Node:
        return label(self.scenario.heading(step))

    def legend(self, step: Step, outcome: str) -> Node | None:
        """What a short name stands for, where the label that it replaces does not say."""
        text, short = self.scenario.label(step, outcome), self._short_text(step, outcome)
        if text == short or self.outcome_name(step, outcome).symbol or short in re.split(r"[\s()]", text):
            return None
        if _explains(text, short):
            return label(text)
        return message("{name}: {label}", name=label(short), label=label(text))

    @cached_property
    def _has_symbols(self) -> list[bool]:
        return [all(map(_SYMBOL.fullmatch, stage.outcomes)) for stage in self.scenario.stages]

    def _outcome_name(self, step: Step, outcome: str) -> OutcomeName:
        text, short = self.scenario.label(step, outcome), self._short_text(step, outcome)
        if text == NONE:
            return OutcomeName(NO_OUTCOME, NO_OUTCOME)
        needs_symbol = (
            self._has_symbols[step.stage] and short != text and short not in re.split(r"[\s():,]+", text)
        )
        return OutcomeName(label(text), in_formula(short), short if needs_symbol else "")

    def _short_text(self, step: Step, outcome: str) -> str:
        """Formulas keep a letter such as `A` for `Rain today`, and otherwise use a short label that is a name too."""
        text = self.scenario.label(step, outcome)
        longest = len(outcome) + 2 if self._has_symbols[step.stage] else max(LONGEST_SHORT_NAME, len(outcome))
        is_gloss = ", " in text or _explains(text, outcome)
        return outcome if (len(text) > longest or is_gloss) and "$" not in text else text


def _explains(text: str, name: str) -> bool:
    """As `D: diseased` does."""
    return text.startswith(name) and text[len(name) :].lstrip().startswith(":")


def in_formula(name: str) -> Node:
    """On one line. A Hebrew or Arabic name gets a left-to-right mark, or `P(A | B)` would show as `P(B | A)`."""
    return label(_RIGHT_TO_LEFT_END.sub("\\g<0>\u200e", name.replace("\n", " ")))
