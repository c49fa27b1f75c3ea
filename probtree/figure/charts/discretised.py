"""The parameter cut into intervals, drawn in any view of a tree."""

from __future__ import annotations

import re
from contextlib import suppress

from probtree.errors import ProbtreeError
from probtree.figure import drawing
from probtree.figure.options import Options
from probtree.figure.scene import Scene
from probtree.model.expressions import Clause, Probability
from probtree.solve import Solver
from probtree.solve.continuous import ContinuousSolver, as_tree
from probtree.solve.continuous.discretise import intervals
from probtree.solve.continuous.regions import EVERYWHERE, Region, common
from probtree.solve.continuous.solver import speaks_of_other_data, without_other_data

_DATA = re.compile(r"\b(other )?data\b", re.IGNORECASE)  # which the tree may name otherwise


def draw(solver: ContinuousSolver, options: Options) -> tuple[Scene, ...]:
    tree, pieces = Solver(as_tree(solver, options.cuts, options.conventions)), intervals(solver, options.cuts)
    seen, unseen = (tree.scenario.stages[-1].outcomes[end] for end in (0, -1))

    def reworded(text: str) -> str:
        """`λ > 10` becomes the outcomes that make it up. What the tree can read stays as it is."""
        is_query = text.lstrip().lower().startswith(("p(", "pr("))
        renamed = _DATA.sub(lambda word: f'"{unseen if word[1] else seen}"', text)
        for spelling in (text, renamed) if solver.estimate.data else (text,):
            with suppress(ProbtreeError):
                (tree.parse if is_query else tree.parse_event)(spelling)
                return spelling
        if not is_query:
            return _outcomes(solver, solver.parse_event(text), pieces, seen, unseen)
        query = solver.parse(text).expression
        if not isinstance(query, Probability):
            return text
        clauses = (
            _outcomes(solver, clause, pieces, seen, unseen) for clause in (query.of, query.given) if clause
        )
        return f"P({' | '.join(clauses)})"

    return drawing.draw(
        tree,
        options._replace(
            cuts=(),
            highlight=tuple(map(reworded, options.highlight)),
            given=options.given and reworded(options.given),
            focus=options.focus and reworded(options.focus),
        ),
    )


def _outcomes(
    solver: ContinuousSolver, clause: Clause, pieces: dict[str, Region], seen: str, unseen: str
) -> str:
    has_data, region, _ = solver.condition(without_other_data(clause))
    names = [name for name, piece in pieces.items() if common(piece, region)]
    if not names or any(common(pieces[name], region) != pieces[name] for name in names):
        raise ProbtreeError(
            f"'{clause.text}' is not made of whole intervals of this tree", hint="put its ends among --cuts"
        )
    intervals_named = [" or ".join(names)] if region != EVERYWHERE else []
    return ", ".join(intervals_named + [seen] * has_data + [unseen] * speaks_of_other_data(clause))
