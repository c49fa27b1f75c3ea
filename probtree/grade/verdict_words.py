"""Verdicts as they are displayed. JSON and CSV keep their codes."""

from __future__ import annotations

from collections import Counter

from probtree.grade.answers.verdicts import VERDICTS, Verdict
from probtree.grade.mistake_words import mistake_words
from probtree.notation import Node, message, plural
from probtree.notation.nodes import joined, spaced
from probtree.text import shortened

VERDICT_WORDS: dict[Verdict, Node] = {
    "correct": message("correct"),
    "close": message("close"),
    "wrong": message("wrong"),
    "unreadable": message("unreadable"),
    "missing": message("missing"),
    "unmarked": message("left to the teacher"),
}

_LONGEST_QUERY = 1000  # characters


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


def verdict_line(query: Node, answer: str, verdict: Verdict, mistake: str | None) -> Node:
    """`P(M | D) = 99%: wrong (inverse)`."""
    given, word = (
        spaced(
            shortened(query, _LONGEST_QUERY) if isinstance(query, str) else query, shortened(answer), by=" = "
        ),
        VERDICT_WORDS[verdict],
    )
    if mistake:
        return message(
            "{answer}: {verdict} ({mistake})", answer=given, verdict=word, mistake=mistake_words(mistake)
        )
    return message("{answer}: {verdict}", answer=given, verdict=word)
