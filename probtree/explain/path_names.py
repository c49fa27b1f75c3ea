"""What paths, and branches that pool several outcomes, are called."""

from __future__ import annotations

from collections import Counter

from probtree.explain.event_parts import route_event
from probtree.notation import Node, message
from probtree.notation.nodes import ELLIPSIS, Complement, joined
from probtree.query.printer import Printer
from probtree.solve.paths import PathBranch, Route

_LONGEST_PATH = 6  # branches that are all named
_MOST_POOLED = 3  # outcomes that are all named


def route_name(printer: Printer, route: Route) -> Node:
    """`M, D` or `red, blue, red`. The order of a repeated stage's steps says which is which."""
    words: list[Node] = []
    seen: Counter[int] = Counter()
    for branch in route:
        stage, position = branch.step
        seen[stage] += 1
        is_listed = printer.names.stages[stage].repeats and seen[stage] == position and len(route) > 1
        words.append(
            branch_name(printer, branch)
            if is_listed
            else printer.expression(route_event(printer.names, (branch,)))
        )
    return joined("joint", words if len(words) <= _LONGEST_PATH else [*words[:3], ELLIPSIS, *words[-2:]])


def branch_name(printer: Printer, branch: PathBranch) -> Node:
    pooled = frozenset(branch.outcomes)
    others = [outcome for outcome in printer.names.outcomes_of(branch.step) if outcome not in pooled]
    if len(pooled) > 1 and len(others) < 2:
        return Complement(others[0]) if others else message("any")
    return message("other") if len(pooled) > _MOST_POOLED else joined("or", branch.outcomes)
