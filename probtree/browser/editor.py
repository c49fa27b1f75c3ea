"""What the editor shows of a scenario, and the files that it can be downloaded as."""

from __future__ import annotations

from base64 import b64encode
from pathlib import Path
from tempfile import TemporaryDirectory

from probtree.browser import completion, controls
from probtree.browser.rich_text import rich, rich_working
from probtree.browser.source import Source, field
from probtree.browser.spots import spots
from probtree.browser.work import Json, Work, picture
from probtree.errors import Place, Problems
from probtree.explain.answers import short_answer
from probtree.explain.working import explain
from probtree.notation import label
from probtree.notation.nodes import spaced
from probtree.solve import Solver


def draw(work: Work) -> Json:
    figure, solver = work.figure(), work.tree.solver
    return {
        "frames": list(map(picture, figure.frames)),
        "spots": spots(solver, figure) if isinstance(solver, Solver) else [],
    }


def describe(work: Work) -> Json:
    """What the controls and the completion take from the scenario."""
    tree, root = work.tree, Source(work.text).root
    title = field(root, "title")
    return {
        "title": tree.scenario.title or "",
        "typedTitle": title.value if title else "",  # with any {name} still in it
        "lastStage": tree.scenario.stages[-1].name if tree.scenario.stages else "",
        "hasVariants": bool(tree.picks),
        "queries": [question.ask for question in tree.scenario.questions],
        "names": completion.names(tree),
        "sliders": controls.sliders(field(root, "let")) + controls.pick_sliders(root, work.picks),
        "presets": controls.presets(tree),
    }


def answer(work: Work, query: str = "") -> list[Json]:
    """To the query, or else to the file's questions, each with its working."""
    solver, conventions = work.tree.solver, work.tree.scenario.conventions
    asked = [(q.ask, q.place, q.text, q.precision) for q in solver.scenario.questions]
    problems, found = Problems(), []
    for ask, place, text, precision in [(query, Place("query", 1, 1), None, None)] if query else asked:
        with problems.collect():
            result = solver.answer(ask, place)
            working = explain(solver, result)
            found.append(
                {
                    "text": rich(spaced(label(text or ""), result.note), conventions),
                    "query": rich(working.title, conventions),
                    "answer": rich(short_answer(result.value, precision), conventions),
                    "working": rich_working(working, conventions),
                }
            )
    problems.raise_any()
    return found


def download(work: Work, format: str) -> str:
    """In base 64. `format` is that of a figure, `sheet` or `key`."""
    if format not in ("sheet", "key"):
        return b64encode(work.figure().to_bytes(format)).decode()
    from probtree.api.worksheet import worksheet

    with TemporaryDirectory() as folder:
        key = Path(folder, "key.pdf") if format == "key" else None
        sheet = worksheet(work.tree, key=key, reverse=work.is_reversed)
        return b64encode(key.read_bytes() if key else sheet).decode()
