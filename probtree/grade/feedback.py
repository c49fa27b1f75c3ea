"""Feedback as notation, and the one place where it becomes text."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from probtree.notation import Conventions, Node, NumberPolicy, plain
from probtree.notation.nodes import Message, sign
from probtree.text import shortened

# Stands for the student's answer, so that a sentence is written once for all who made the same mistake.
ANSWER = sign("\N{OBJECT REPLACEMENT CHARACTER}")
UNROUNDED = NumberPolicy(digits=5)  # one more than a student is likely to give

_written = lru_cache(maxsize=1024)(plain)


def quoting(text: str, /, **values: Node) -> Message:
    """A `message` whose `{answer}` is the student's."""
    return Message(text, (("answer", ANSWER), *values.items()))


def filled(sentence: Message, **values: Node) -> Message:
    """With values for the placeholders that were left open."""
    return replace(sentence, values=(*sentence.values, *values.items()))


def feedback_text(feedback: Node, answer: str, conventions: Conventions) -> str:
    return _written(feedback, conventions).replace(ANSWER.text, shortened(answer))
