"""What paths, and branches that pool several outcomes, are called."""

from __future__ import annotations

from itertools import groupby

from probtree.explain.event_parts import route_event
from probtree.notation import Node, message
from probtree.notation.nodes import Complement, joined
from probtree.query.printer import Printer
from probtree.solve.paths import PathBranch, Route

_MOST_POOLED = 3  # outcomes that are all named


def route_name(printer: Printer, route: Route) -> Node:
    """`M, D`; `red, blue, red` for all the steps of a stage; or `red₁, blue₂` for some of them."""
    words: list[Node] = []
    for stage, run in groupby(route, lambda branch: branch.step.stage):
        branches = list(run)
        is_in_order = all(branch.step.position == n for n, branch in enumerate(branches, 1))
        if is_in_order and printer.is_whole_list(stage, [branch.outcomes for branch in branches]):
            words += [printer.in_path(branch.step, branch.outcomes[0], True) for branch in branches]
        else:
            words += [printer.expression(route_event(printer.names, (branch,))) for branch in branches]
    return joined("joint", words)


def branch_name(printer: Printer, branch: PathBranch) -> Node:
    pooled = frozenset(branch.outcomes)
    others = [outcome for outcome in printer.names.outcomes_of(branch.step) if outcome not in pooled]
    if len(pooled) > 1 and len(others) < 2:
        return Complement(others[0]) if others else message("any")
    return message("other") if len(pooled) > _MOST_POOLED else joined("or", branch.outcomes)
