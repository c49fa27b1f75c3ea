"""Verdicts as they are displayed. JSON and CSV keep their codes."""

from __future__ import annotations

from collections import Counter

from probtree.grade.answers.verdicts import VERDICTS, Verdict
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
# In English, a mistake is called by its code.
_MISTAKES = {
    name.singular: name
    for name in (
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
        message("truncated"),
        message("too-coarse"),
        message("rounded-early"),
        message("not-simplified"),
        message("follows"),
        message("extra-branch"),
        message("missing-branch"),
    )
}

_LONGEST_QUERY = 1000  # characters


def mistake_words(code: str) -> Node:
    return _MISTAKES.get(code, code)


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
