"""Feedback as notation, and the one place where it becomes text."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from probtree.model.arithmetic import Real
from probtree.notation import Conventions, Node, NumberPolicy, message, plain
from probtree.notation.nodes import Message, Sequenced, Span, sign
from probtree.notation.setting import spans
from probtree.text import shortened

# Stands for the student's answer, so that a sentence is written once for all who made the same mistake.
ANSWER = sign("{answer}")
ONE_NUMBER = message("Write one number, such as 0.25, 25% or 1/4.")
_UNROUNDED = NumberPolicy(digits=5)  # one more than a student is likely to give


def feedback_text(feedback: Node, answer: str, conventions: Conventions) -> str:
    return shortened(answer).join(_around_answer(feedback, conventions))


@lru_cache(maxsize=1024)
def _around_answer(feedback: Node, conventions: Conventions) -> list[str]:
    runs: list[list[Span]] = [[]]
    for span in spans(feedback, conventions, has_long_bars=False):
        if span == ANSWER:
            runs.append([])
        else:
            runs[-1].append(span)
    return [plain(Sequenced(tuple(run)), conventions) for run in runs]


def filled(sentence: Message, **values: Node) -> Message:
    """With values for the placeholders that were left open."""
    return replace(sentence, values=(*sentence.values, *values.items()))


def before_rounding(value: Real) -> Node:
    """The right value, with enough digits to show how it rounds."""
    return _UNROUNDED.decimal(value)
