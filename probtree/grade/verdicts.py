"""Verdicts and mistakes: their records, and their words on display. JSON and CSV keep their codes."""

from __future__ import annotations

from collections import Counter
from fractions import Fraction
from typing import Literal, NamedTuple

from probtree.notation import Node, message, plural
from probtree.notation.nodes import joined, spaced
from probtree.solve import Value
from probtree.text import shortened

Verdict = Literal["correct", "close", "wrong", "unreadable", "missing", "unmarked"]

VERDICTS: dict[Verdict, Node] = {  # the best first
    "correct": message("correct"),
    "close": message("close"),
    "wrong": message("wrong"),
    "unreadable": message("unreadable"),
    "missing": message("missing"),
    "unmarked": message("left to the teacher"),
}

# In English, a mistake is called by its code.
_SLIPS = (
    message("seen-not-set"),
    message("not-gain"),
    message("utility"),
    message("not-best"),
    message("cost"),
    message("inverse"),
    message("joint"),
    message("prior"),
    message("evidence"),
    message("complement"),
    message("replacement"),
    message("one-order"),
    message("boundary"),
    message("percent"),
    message("equal-priors"),
    message("odds"),
    message("added"),
    message("independence"),
    message("swapped-branch"),
)
_OF_FORM = message("truncated"), message("too-coarse"), message("rounded-early"), message("not-simplified")
_OF_TREES = message("follows"), message("extra-branch"), message("missing-branch"), message("wrong-order")
MISTAKES = {name.singular: name for name in (*_SLIPS, *_OF_FORM, *_OF_TREES)}
SLIP_NAMES = [name.singular for name in _SLIPS]  # the likeliest first

_LONGEST_QUERY = 1000  # characters


class Ruling(NamedTuple):
    """A verdict whose feedback is not yet written out. `quoted` is the part of the answer that it speaks of."""

    verdict: Verdict
    mistake: str | None
    feedback: Node
    quoted: str = ""


CORRECT = Ruling("correct", None, message("Correct."))


class Check(NamedTuple):
    """The verdict on an answer, or on a branch of a student's tree.

    `value` is the query's; `exact` is the same where that is a rational number, else None.
    `follows` holds the queries of the first errors that a branch's error only follows from.
    """

    query: str
    answer: str
    verdict: Verdict
    mistake: str | None = None
    exact: Fraction | None = None
    feedback: str = ""
    value: Value | None = None
    follows: tuple[str, ...] = ()

    def is_acceptable(self, strict: bool = False) -> bool:
        return is_acceptable(self.verdict, strict)

    def fails(self, strict: bool = False) -> bool:
        return self.verdict != "unmarked" and not self.is_acceptable(strict)


def is_acceptable(verdict: Verdict, strict: bool = False) -> bool:
    return verdict == "correct" or (verdict == "close" and not strict)


def tally(verdicts: Counter[Verdict]) -> Node:
    """`2 correct, 1 wrong`."""
    return joined("list", (_counted(verdict, verdicts[verdict]) for verdict in VERDICTS if verdicts[verdict]))


def _counted(verdict: Verdict, count: int) -> Node:
    return {
        "correct": plural("{count} correct", "{count} correct", count, count=count),
        "close": plural("{count} close", "{count} close", count, count=count),
        "wrong": plural("{count} wrong", "{count} wrong", count, count=count),
        "unreadable": plural("{count} unreadable", "{count} unreadable", count, count=count),
        "missing": plural("{count} missing", "{count} missing", count, count=count),
        "unmarked": plural("{count} left to the teacher", "{count} left to the teacher", count, count=count),
    }[verdict]


def verdict_line(check: Check, query: Node | None = None) -> Node:
    """`P(M | D) = 99%: wrong (inverse)`. `query` is shown in place of the one that was typed."""
    given = spaced(query or shortened(check.query, _LONGEST_QUERY), shortened(check.answer), by=" = ")
    terms = {"answer": given, "verdict": VERDICTS[check.verdict]}
    if check.mistake:
        return message("{answer}: {verdict} ({mistake})", mistake=MISTAKES[check.mistake], **terms)
    return message("{answer}: {verdict}", **terms)
