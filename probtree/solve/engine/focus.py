"""Which parts of a tree can still lead to an event."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from probtree.model.expressions import Path, Taken
from probtree.solve.engine.measurement import Measurement, MeasurementState, Weights
from probtree.solve.engine.process import Process, Split, StagedProcess, descend, follow
from probtree.solve.engine.state_graph import Reach
from probtree.solve.engine.watchers import Observed
from probtree.solve.traversal import traverse

_MOST_SEARCHED = 30_000  # states in one search; past that, the event counts as still possible


class _SearchNode(NamedTuple):
    state: Hashable
    seen: MeasurementState
    parent: _SearchNode | None = None

    def key(self) -> Hashable:
        return self.state, self.seen


class Focus:
    """The process as it is, but ending wherever the measurement's evidence can no longer hold.

    Paths that the measurement cannot tell apart share a state, so counting the leaves stays quick.
    """

    def __init__(self, inner: Process, measurement: Measurement) -> None:
        self._inner, self._measurement = inner, measurement
        self.start = inner.start, measurement.start
        self._paths: dict[Hashable, Path] = {self.start: ()}
        self._known: dict[Hashable, bool] = {}

    def split(self, state: tuple[Hashable, MeasurementState | None]) -> Split | None:
        path = self._paths[state]
        if (split := self._inner.split(state[0])) is None or (path and not self.could_hold_after(path)):
            return None
        states = []
        for outcome, after in zip(split.fork.outcomes, split.states, strict=True):
            longer = (*path, Taken(split.step, outcome))
            states.append(
                (after, follow(self._measurement, longer) if isinstance(self._inner, StagedProcess) else None)
            )
            self._paths.setdefault(states[-1], longer)
        return split._replace(states=states)

    def weigh(
        self, measurement: Measurement, path: Path = (), reach: Reach = "possible"
    ) -> Weights[Observed]:
        return self._inner.weigh(measurement, path, reach)

    def could_hold_after(self, path: Path) -> bool:
        """Whether some leaf after the path, even one of probability 0, is in the event."""
        if not isinstance(self._inner, StagedProcess):
            return bool(self.weigh(self._measurement, path, "drawn").numerators)
        state, path = descend(self._inner, path)
        seen = follow(self._measurement, path)
        return seen is not None and self._search(_SearchNode(state, seen))

    def _search(self, start: _SearchNode) -> bool:
        """Depth first, until one leaf is found. What a search learns serves the next."""
        searched = []
        for visit in traverse(start, self._following, depth_first=True, key=_SearchNode.key):
            searched.append(visit.key())
            is_found = (
                not self._next_split(visit) and self._measurement.evidence.value(visit.seen.evidence) is True
            )
            if is_found or self._known.get(visit.key()) or len(searched) > _MOST_SEARCHED:
                on_path: _SearchNode | None = visit
                while on_path:
                    self._known[on_path.key()], on_path = True, on_path.parent
                return True
        self._known.update(dict.fromkeys(searched, False))
        return False

    def _next_split(self, visit: _SearchNode) -> Split | None:
        return None if self._measurement.is_done(visit.seen) else self._inner.split(visit.state)

    def _following(self, visit: _SearchNode) -> Iterator[_SearchNode]:
        if self._known.get(visit.key()) is None and (split := self._next_split(visit)):
            for outcome, _, after in split.branches():
                for seen, _ in self._measurement.after(visit.seen, split.step.stage, outcome):
                    yield _SearchNode(after, seen, visit)
