"""Mistakes as they are displayed. In English, each is called by its code."""

from probtree.notation import Node, message

_MISTAKES = {
    name.singular: name
    for name in (
        message("seen-not-set"),
        message("cost"),
        message("not-gain"),
        message("utility"),
        message("not-best"),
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
        message("wrong-order"),
    )
}


def mistake_words(code: str) -> Node:
    return _MISTAKES.get(code, code)
