"""The places in a drawn tree that can be clicked, and what each stands for."""

from __future__ import annotations

from probtree.api.figure import Figure
from probtree.browser.work import Json, rectangle
from probtree.figure.page import bounds
from probtree.figure.scene import Item, Line, Text
from probtree.figure.tree import arranged, content_of
from probtree.figure.tree.diagram import DiagramNode
from probtree.model.expressions import NONE
from probtree.solve import Solver
from probtree.solve.decisions.solver import DecisionSolver

_MOST_NODES = 300
_PAD = 3  # points


def spots(solver: Solver, figure: Figure) -> list[Json]:
    """Where the numbers are not the file's, as after reordering or in a decision tree, only names can change."""
    scene, options, scenario = figure.frames[-1], figure.options, solver.scenario
    if options.view != "tree" or options.blank or options.steps or len(scene.nodes) > _MOST_NODES:
        return []
    shown, items = arranged(solver, options), scene.owned_items()
    content = content_of(shown, options)
    is_as_typed = shown is solver and not options.simulate and not isinstance(solver, DecisionSolver)
    found: list[Json] = []

    def add(parts: list[Item], **about: object) -> None:
        if parts := [part for part in parts if not isinstance(part, Line)]:
            found.append({**rectangle(bounds(parts).grown(_PAD)), **about})

    add(items["title", ""], kind="title", text=scenario.title or "")
    for step, heading in zip(content.steps, scene.headings, strict=False):
        stage = scenario.stages[step.stage]
        lines = [item for item in items["heading", ""] if isinstance(item, Text) and item.string == heading]
        name = scenario.step_name(step) if stage.step_names else stage.name
        add([*lines], kind="label", step=step, outcome=None, text=scenario.stage_label(name))
    for node in filter(_is_one_outcome, content.nodes[1:]):
        about = {"step": node.step, "outcome": node.outcome, "text": scenario.label(node.step, node.outcome)}
        if node.kind:  # a decision tree has its names on its branches
            add(items["branch", f"to{node.id}"], kind="label", **about)
        elif is_as_typed:
            path = [taken.outcome for taken in node.path[:-1]]
            add(items["branch", f"to{node.id}"], kind="fork", field="number", path=path, **about)
            add(items["node", node.id], kind="fork", field="label", path=path, **about)
        else:
            add(items["node", node.id], kind="label", **about)
    return found


def _is_one_outcome(node: DiagramNode) -> bool:
    return len(node.tree_nodes) == 1 and node.outcome != NONE
