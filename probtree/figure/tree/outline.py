"""Which nodes a figure has: the explicit tree, with all that is off the focus merged into stubs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from probtree.errors import ProbtreeError
from probtree.figure.options import Options
from probtree.figure.tree.diagram import DiagramNode
from probtree.model.expressions import Clause, Step
from probtree.solve import Solver
from probtree.solve.paths import summed
from probtree.solve.tree import MAX_LEAVES, ROOT

MOST_LEAVES = 20_000


def outline(solver: Solver, options: Options, prefix: str = "n") -> tuple[list[DiagramNode], list[Step]]:
    """The nodes, depth first and still without text, and the step of each level."""
    focus = solver.parse_event(options.focus) if options.focus else None
    if focus and not solver.could_hold_after((), focus.event):
        raise nothing_in_focus(focus)
    tree = solver.expand(options.depth, focus.event if focus else None, MOST_LEAVES)
    levels = {step: level for level, step in enumerate(tree.steps, 1)}
    stubs: dict[int, list[int]] = defaultdict(list)  # by parent
    if focus:
        for leaf in tree.leaves:
            if not solver.could_hold_after(tree.path(leaf), focus.event):
                stubs[tree.parent(leaf)].append(leaf)
    stub_of = {node: group for group in stubs.values() for node in group}

    found = {ROOT: DiagramNode(f"{prefix}{ROOT}", None, 0, tree, (ROOT,))}
    for node, data in tree.items():
        group = stub_of.get(node)
        if node == ROOT or (group and node != group[-1]):
            continue
        shown = DiagramNode(
            f"{prefix}{node}", found[tree.parent(node)], levels[data["step"]], tree, tuple(group or (node,))
        )
        shown.fold = "aside" if group else "more" if "fold" in data else ""
        if group and len(group) > 1:
            shown.number = summed([tree.edge_to(each)["p"] for each in group])
            shown.joint = summed([tree[each]["joint"] for each in group])
        found[node] = shown
    return list(found.values()), tree.steps


def reordered(solver: Solver, order: Sequence[str] = (), is_cut: bool = False) -> Solver:
    """This needs every leaf, even for a figure that `is_cut` to a part of the result."""
    most = MAX_LEAVES if is_cut else MOST_LEAVES
    if solver.depth_within(most) is not None:
        raise ProbtreeError(
            f"this tree has more than {most:,} leaves, the limit for drawing it in another order",
            hint="give it fewer repeats, or show one conditional with --view table --highlight 'P(A | B)'",
        )
    return solver.reordered(order or None, most)


def nothing_in_focus(focus: Clause) -> ProbtreeError:
    return ProbtreeError(f"cannot focus on '{focus.text}': no path of this tree leads to it")
