"""An exercise's tree on a screen, with a box to type in for each blank."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from probtree.browser.rich_text import rich
from probtree.browser.work import Json, picture, rectangle
from probtree.errors import Place, ProbtreeError
from probtree.explain.event_parts import both, outcome_event
from probtree.figure import tree
from probtree.figure.hidden import Unknowns
from probtree.figure.options import Options
from probtree.figure.scene import Shape
from probtree.figure.tree.content import Content
from probtree.figure.tree.decisions import DecisionContent
from probtree.figure.tree.diagram import DiagramNode
from probtree.grade.answers.judge import Judge
from probtree.grade.slips.slip import probability_query
from probtree.model.expressions import ALWAYS, Event, Query
from probtree.notation import Node, message, plain
from probtree.numbers import Number
from probtree.query.printer import Printer
from probtree.solve import Result, Solver

_BOX_HEIGHT = 1.9  # ems
_PHONE_HEIGHT = 2.5
_PHONE_ASPECT = 9 / 16
_NOWHERE = Place("", 1, 1)


class _Blank(NamedTuple):
    role: str  # as in the scene: a "branch", the count or value in a "node", or a joint as its "result"
    node: DiagramNode


class TreeToFill:
    def __init__(self, solver: Solver, on_paper: Options) -> None:
        self._solver, self._masked = solver, Unknowns(solver.scenario).masked(solver)
        self._options = on_paper._replace(theme="light", colours=(), blank_height=_BOX_HEIGHT)
        self._shown = tree.arranged(solver, on_paper)
        self._printer, self._conventions = Printer(self._shown.names, uses_labels=True), on_paper.conventions
        self._content = tree.content_of(tree.arranged(self._masked, on_paper), on_paper)
        self.blanks = {f"{blank.role}-{blank.node.id}": blank for blank in _blanks(self._content)}

    def figure(self, narrow: bool) -> Json:
        """A `narrow` screen has no room beside the leaves, so their boxes are listed under the tree."""
        scene = tree.draw(self._masked, self._for_screen(narrow))[0]
        items, boxes, listed = scene.owned_items(), [], []
        for id, blank in self.blanks.items():
            owner, name = f"to{blank.node.id}" if blank.role == "branch" else blank.node.id, self._name(blank)
            entry = {"id": id, "name": rich(name, self._conventions)}
            if shapes := [item for item in items[blank.role, owner] if isinstance(item, Shape)]:
                boxes.append({**entry, "label": plain(name, self._conventions), **rectangle(shapes[-1].box)})
            else:
                listed.append(entry)
        return {"picture": picture(scene), "boxes": boxes, "listed": listed}

    def filled(self) -> Json:
        return picture(tree.draw(self._solver, self._options._replace(blank_height=None), key=True)[0])

    def judge(self, id: str) -> Judge:
        role, node = blank = self.blanks[id]
        content, name = self._content, plain(self._name(blank), self._conventions)
        query = Query(probability_query(*self._events(blank)), name, _NOWHERE)
        if isinstance(content, DecisionContent):  # queries know only the paths of the best policy
            value = content.data(node)["value"] if role == "node" else node.number.value
        else:
            try:
                value = self._shown.event_probability(*self._events(blank))
            except ProbtreeError:  # the path to this branch is impossible
                value = node.number.value
        if role != "node":
            return Judge(self._shown, Result(query, value))
        exactly = None
        if isinstance(content.population, int):
            value *= content.population
            exactly = Fraction(0) if value.denominator == 1 else None
        return Judge(self._shown, Result(query._replace(expression=Number(value)), value), exactly)

    def _for_screen(self, narrow: bool) -> Options:
        if not narrow:
            return self._options
        options = self._options._replace(fits_slide=True, aspect=_PHONE_ASPECT, blank_height=_PHONE_HEIGHT)
        return options if options.blank == "joints" else options._replace(joints=False)

    def _events(self, blank: _Blank) -> tuple[Event, Event]:
        """What the box holds the probability of, and its condition."""
        events = [outcome_event(self._shown.names, step, (name,)) for step, name in blank.node.path]
        return (events[-1], both(*events[:-1])) if blank.role == "branch" else (both(*events), ALWAYS)

    def _name(self, blank: _Blank) -> Node:
        event, given = self._events(blank)
        if blank.role != "node":
            return self._printer.probability(event, given)
        if self._content.population:
            return message("Number of cases with {event}", event=self._printer.in_sentence(event))
        if not blank.node.parent:
            return message("Value at the start")
        return message("Value after {event}", event=self._printer.in_sentence(event))


def _blanks(content: Content) -> list[_Blank]:
    """In the order of filling in: level by level, then the joints, or a decision tree's values backwards."""
    options, nodes = content.options, sorted(content.nodes, key=lambda node: node.level)
    branches = [
        _Blank("branch", node) for node in nodes if node in content.blank_branches and options.branches
    ]
    inside = [_Blank("node", node) for node in nodes if node in content.blank_joints]
    if isinstance(content, DecisionContent):
        return branches + sorted(inside, key=lambda blank: -blank.node.level)
    joints = [
        _Blank("result", leaf) for leaf in content.leaves if leaf in content.blank_joints and options.joints
    ]
    return [*branches, *(inside if options.counts else ()), *joints]
