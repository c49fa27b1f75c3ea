"""An exercise's tree on a screen, with a box to type in for each blank."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from probtree.browser.rich_text import rich
from probtree.browser.spots import owned_items
from probtree.browser.work import Json, picture, rectangle
from probtree.errors import Place, ProbtreeError
from probtree.explain.event_parts import both, outcome_event
from probtree.figure import tree
from probtree.figure.hidden import Unknowns
from probtree.figure.options import Options
from probtree.figure.scene import Shape
from probtree.figure.tree.content import Content
from probtree.figure.tree.diagram import DiagramNode
from probtree.grade.answers.judge import Judge
from probtree.grade.slips.slip import probability_query
from probtree.model.expressions import Event, Query
from probtree.notation import Node, message, plain
from probtree.numbers import Number
from probtree.query.printer import Printer
from probtree.solve import Result, Solver

_BOX_HEIGHT = 1.9  # ems
_PHONE_HEIGHT = 2.5
_PHONE_ASPECT = 9 / 16
_NOWHERE = Place("", 1, 1)


class _Blank(NamedTuple):
    role: str  # as in the scene: a "branch", the count in a "node", or a joint as its "result"
    node: DiagramNode


class TreeToFill:
    def __init__(self, solver: Solver, on_paper: Options) -> None:
        self._solver, self._masked = solver, Unknowns(solver.scenario).masked(solver)
        self._options = on_paper._replace(theme="light", colours=(), blank_height=_BOX_HEIGHT)
        self._shown = tree.arranged(solver, on_paper)
        self._printer, self._conventions = Printer(self._shown.names, uses_labels=True), on_paper.conventions
        content = Content(tree.arranged(self._masked, on_paper), on_paper)
        self._population = content.population
        blanks = [
            _Blank("branch", n) for n in content.nodes if n in content.blank_branches and on_paper.branches
        ]
        blanks += [_Blank("node", n) for n in content.nodes if n in content.blank_joints and on_paper.counts]
        blanks.sort(key=lambda blank: blank.node.level)
        blanks += [
            _Blank("result", n) for n in content.leaves if n in content.blank_joints and on_paper.joints
        ]
        self.blanks = {f"{blank.role}-{blank.node.id}": blank for blank in blanks}

    def figure(self, narrow: bool) -> Json:
        """A `narrow` screen has no room beside the leaves, so their boxes are listed under the tree."""
        scene = tree.draw(self._masked, self._for_screen(narrow))[0]
        items, boxes, listed = owned_items(scene), [], []
        for id, blank in self.blanks.items():
            owner, name = f"to{blank.node.id}" if blank.role == "branch" else blank.node.id, self._name(blank)
            if shapes := [item for item in items[blank.role, owner] if isinstance(item, Shape)]:
                boxes.append({"id": id, "name": plain(name, self._conventions), **rectangle(shapes[-1].box)})
            else:
                listed.append({"id": id, "name": rich(name, self._conventions)})
        return {"picture": picture(scene), "boxes": boxes, "listed": listed}

    def filled(self) -> Json:
        return picture(tree.draw(self._solver, self._options._replace(blank_height=None), key=True)[0])

    def judge(self, id: str) -> Judge:
        blank = self.blanks[id]
        query = self._query(blank)
        try:
            result = self._shown.result(query)
        except ProbtreeError:  # the path to this branch is impossible
            result = Result(query, blank.node.number.value)
        if blank.role != "node":
            return Judge(self._shown, result)
        assert isinstance(result.value, Fraction) and isinstance(self._population, int)
        count = result.value * self._population
        exactly = Fraction(0) if count.denominator == 1 else None
        return Judge(self._shown, Result(query._replace(expression=Number(count)), count), exactly)

    def _for_screen(self, narrow: bool) -> Options:
        if not narrow:
            return self._options
        options = self._options._replace(fits_slide=True, aspect=_PHONE_ASPECT, blank_height=_PHONE_HEIGHT)
        return options if options.blank == "joints" else options._replace(joints=False)

    def _events(self, blank: _Blank) -> tuple[Event, Event]:
        *before, last = (outcome_event(self._shown.names, step, (name,)) for step, name in blank.node.path)
        return (last, both(*before)) if blank.role == "branch" else (both(*before, last), both())

    def _name(self, blank: _Blank) -> Node:
        event, given = self._events(blank)
        if blank.role == "node":
            return message("Number of cases with {event}", event=self._printer.in_sentence(event))
        return self._printer.probability(event, given)

    def _query(self, blank: _Blank) -> Query:
        return Query(
            probability_query(*self._events(blank)), plain(self._name(blank), self._conventions), _NOWHERE
        )
