"""Diagrams of merged states: what they say (content), where Graphviz puts them (plan), and their frames."""

from __future__ import annotations

from fractions import Fraction

import networkx as nx

from probtree.errors import ProbtreeError
from probtree.figure.options import TREE_OPTIONS, Options
from probtree.figure.page import framed
from probtree.figure.scene import Scene
from probtree.figure.states import plan
from probtree.figure.states.content import StatesContent
from probtree.figure.states.picture import StatesPicture
from probtree.figure.theme import Theme
from probtree.solve import Solver

_AMPLE = 18  # points: the branches say all that they can at this size
_LONG = 1.5  # a plan that is so many times wider than high is turned for an upright slide
_WORTH_A_LOSS = 1.15  # how much larger the text must grow for them to say less


def draw(solver: Solver, options: Options) -> tuple[Scene, ...]:
    """With `--steps`: the states, the probabilities of the ends, and then each highlight."""
    options.refuse(TREE_OPTIONS, "--view states")
    theme = Theme.of(options)
    content = StatesContent(solver, options, theme)
    picture = _clearest(content, theme)
    extents = [(False, 0)] if content.shown_ends else []
    extents += [(True, count) for count in range(len(content.highlights) + 1)]
    extents = extents if options.steps else extents[-1:]
    scenes = framed([picture.drawing(*extent) for extent in extents], theme, content.title)
    return tuple(picture.with_graph(scene, *extent) for scene, extent in zip(scenes, extents, strict=True))


def _clearest(content: StatesContent, theme: Theme) -> StatesPicture:
    """The picture whose branches say most, of those whose text is ample or nearly the largest."""
    places, best, largest = _plan(content), None, 0.0
    width, height = plan.extent(places)
    is_down = content.options.direction == "down" or (theme.aspect < 1 and width > _LONG * height)
    for detail in content.details:
        for on_line in (True, False) if detail == "short" else (False,):
            picture = StatesPicture(content, theme, detail, is_down)
            if picture.fit(places, min(_AMPLE, largest / _WORTH_A_LOSS), on_line):
                best, largest = picture, max(largest, picture.text_size)
    if not best:
        raise ProbtreeError(
            "the branches between these states cross too often to be labelled", hint=plan.OTHER_VIEW
        )
    return best


def _plan(content: StatesContent) -> plan.Plan:
    graph, values = content.diagram.graph, content.diagram.values
    if len(graph) == 1:
        return dict.fromkeys(graph, 0j)
    if content.diagram.is_folded:
        return plan.ring(graph)
    numbers = {values[n][0]: n for n in graph if isinstance(values[n][0], int | Fraction)}
    if len(numbers) == len(graph) and not nx.is_directed_acyclic_graph(graph):
        return plan.row([numbers[value] for value in sorted(numbers)])
    return plan.layers(graph)
