"""`1.500` is one and a half in English and fifteen hundred in German. Its context may say which."""

from __future__ import annotations

import re
from collections.abc import Iterable

from probtree.query.literals import CURRENCY_SIGNS, ambiguous_mark
from probtree.read.nodes import DocumentNode

_AMBIGUOUS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}\.\d{3}(?![\d.,eE]| ?%)")


def refuse_in_amounts(amounts: Iterable[DocumentNode]) -> None:
    """Among amounts of one kind, refuse such a number if it is round, is money, or stands beside hundreds.

    A plain decimal among them, such as 0.998, shows that the point is a decimal one.
    """
    nodes = list(amounts)
    doubtful = []
    for node in nodes:
        if "." in node.value:
            if not (found := _AMBIGUOUS.search(node.value)):
                return
            doubtful.append((found[0], node))
    if doubtful and (
        all(digits.endswith("00") for digits, _ in doubtful)
        or any(re.search(rf"[{CURRENCY_SIGNS}]|^-?\d{{3}}$", node.value) for node in nodes)
    ):
        digits, node = doubtful[0]
        raise ambiguous_mark(digits).at(node.place)
