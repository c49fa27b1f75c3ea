"""What to tell an author whose figure cannot be read on a slide."""

from __future__ import annotations

from math import floor

from probtree.errors import listing
from probtree.figure.options import TREE_OPTIONS, Options
from probtree.figure.page import slide_scale
from probtree.figure.scene import Scene
from probtree.model.scenario import Scenario, Stage

_SMALLEST = 10  # points
_MOST_TRIALS = 12  # in a lattice of that size
_MOST_LEAVES = 16  # that a slide's height holds at that size


def legibility_hint(scene: Scene, options: Options, scenario: Scenario) -> str | None:
    is_plain_tree = options.view == "tree" and not any(
        getattr(options, name) for name in TREE_OPTIONS.split()
    )
    stages = scenario.stages if is_plain_tree and not scenario.as_stated.decision_stages() else ()
    size = options.font_size * slide_scale(scene.width, scene.height, options.aspect)
    if size >= _SMALLEST:
        is_cut = any(stage.most_steps is None for stage in stages)
        return "this endless tree is cut short; try --view states, or choose --depth N" if is_cut else None
    has_few_states = bool(stages) and all(map(_has_few_states, stages))
    advice = listing(["--view states"] * has_few_states + _remedies(scene, options), "or")
    shown = f"{floor(size * 10) / 10:g} pt" if size >= 1 else "under 1 pt"
    return f"on a slide, this figure's text is {shown}" + (f"; try {advice}" if advice else "")


def _has_few_states(stage: Stage) -> bool:
    """A loop, a chain, or a lattice of two outcomes."""
    is_lattice = len(stage.outcomes) == 2 and (stage.most_steps or 0) <= _MOST_TRIALS
    return stage.repeats and (is_lattice or not stage.most_steps or not stage.only_fork)


def _remedies(scene: Scene, options: Options) -> list[str]:
    """The options that shorten whichever side is too long."""
    is_tall = scene.width < options.aspect * scene.height
    remedies = {
        "--fractions inline": is_tall and options.fractions != "inline" and _has_fractions(scene),
        "one --highlight": len(options.highlight) > 1,
    }
    if options.view in ("table", "icons", "area"):
        remedies |= {"--view table": options.view != "table", "--depth N": True, "--given EVENT": True}
    elif options.view == "states":
        remedies["--view tree --depth N"] = True
    elif options.view == "double":
        remedies["--view tree"] = True
    elif options.view == "tree" and scene.nodes:
        is_long = is_tall == (options.direction == "down")
        depth = _depth_that_fits(scene)
        remedies = {
            "--direction right": options.direction == "down",
            "--no-joints": is_long and options.joints and not scene.nodes[0].kind,
            f"--depth {depth}": depth is not None,
            "--focus EVENT": not (is_long or options.focus),
            "--view table": not is_long and len(scene.headings) == 2 and not scene.nodes[0].kind,
        } | remedies
    return [option for option, helps in remedies.items() if helps]


def _has_fractions(scene: Scene) -> bool:
    texts = [*(branch.label for branch in scene.branches), *(cell for row in scene.rows for cell in row)]
    return any("/" in text for text in texts)


def _depth_that_fits(scene: Scene) -> int | None:
    """The most levels, short of them all, that have few enough leaves."""
    levels, parents = {scene.nodes[0].id: 0}, {branch.parent for branch in scene.branches}
    for branch in scene.branches:
        levels[branch.child] = levels[branch.parent] + 1
    for depth in range(min(max(levels.values()) - 1, 6), 0, -1):
        leaves = sum(level == depth or (level < depth and id not in parents) for id, level in levels.items())
        if leaves <= _MOST_LEAVES:
            return depth
    return None
