"""Whether the point in `1.500` may mark thousands, judged by the amounts beside it."""

from __future__ import annotations

import re
from collections.abc import Iterable

from probtree.model.scenario import Scenario
from probtree.query.literals import CURRENCY_SIGNS, THOUSANDS_POINT, ambiguous_mark
from probtree.query.thousands import doubtful_digits
from probtree.read.nodes import DocumentNode
from probtree.text import mentions


def refuse_in_amounts(
    amounts: Iterable[DocumentNode], scenario: Scenario, *, are_relative: bool = False
) -> None:
    """Refuse such a number if it is round, is money, or stands beside hundreds that would dwarf it.

    A plain decimal among the amounts, such as 0.998, shows that the point is a decimal one.
    """
    by_name = {
        name: digits for name, value in scenario.constants.items() if (digits := doubtful_digits(value))
    }
    doubtful: dict[str, DocumentNode] = {}
    others: list[str] = []
    for node in amounts:
        if found := THOUSANDS_POINT.search(node.value):
            doubtful.setdefault(found[0], node)
        elif "." in node.value:
            return
        elif named := [name for name in by_name if mentions(node.value, name)]:
            doubtful.setdefault(by_name[named[0]], node)
        else:
            others.append(node.value)
    if not doubtful or (are_relative and not others):  # both readings give the same proportions
        return
    least = 10 * min(map(float, doubtful))
    is_foreign = scenario.conventions.decimal_mark == "," and all(d in n.value for d, n in doubtful.items())
    zeros = "0" if is_foreign else "00"  # where decimals take a comma, one needless zero is enough
    if (
        all(digits.endswith(zeros) for digits in doubtful)
        or any(sign in node.value for node in doubtful.values() for sign in CURRENCY_SIGNS)
        or any(re.fullmatch(r"-?\d{3}", text) and abs(int(text)) >= least for text in others)
    ):
        digits, node = next(iter(doubtful.items()))
        raise ambiguous_mark(digits).at(node.place)
