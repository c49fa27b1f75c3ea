"""Which parts of a tree can still lead to an event."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from probtree.model.expressions import Path, Taken
from probtree.solve.engine.measurement import Mass, Probe
from probtree.solve.engine.process import Process, Split, StagedProcess, descend, follow
from probtree.solve.engine.state_graph import Reach

_MOST_SEARCHED = 30_000  # states in one search; past that, the event counts as still possible


class Focus:
    """The process as it is, but ending wherever the probe's evidence can no longer hold.

    Paths that the probe cannot tell apart share a state, so counting the leaves stays quick.
    """

    def __init__(self, inner: Process, probe: Probe) -> None:
        self._inner, self._probe = inner, probe
        self.start = inner.start, probe.start
        self._paths: dict[Hashable, Path] = {self.start: ()}
        self._known: dict[Hashable, bool] = {}

    def split(self, state: tuple[Hashable, Any]) -> Split | None:
        path = self._paths[state]
        if (split := self._inner.split(state[0])) is None or (path and not self.could_hold_after(path)):
            return None
        states = []
        for outcome, after in zip(split.fork.outcomes, split.states, strict=True):
            longer = (*path, Taken(split.step, outcome))
            states.append(
                (after, follow(self._probe, longer) if isinstance(self._inner, StagedProcess) else None)
            )
            self._paths.setdefault(states[-1], longer)
        return split._replace(states=states)

    def weigh(self, probe: Probe, path: Path = (), reach: Reach = "possible") -> Mass:
        return self._inner.weigh(probe, path, reach)

    def could_hold_after(self, path: Path) -> bool:
        """Whether some leaf after the path, even one of probability 0, is in the event."""
        if not isinstance(self._inner, StagedProcess):
            return bool(self.weigh(self._probe, path, "drawn").weights)
        state, path = descend(self._inner, path)
        seen = follow(self._probe, path)
        return seen is not None and self._search((state, seen))

    def _search(self, start: tuple[Any, Any]) -> bool:
        """Depth first, until one leaf is found. What a search learns serves the next."""
        parents: dict[Hashable, Any] = {start: None}
        pending = [start]
        while pending:
            here = state, seen = pending.pop()
            if self._known.get(here) is False:
                continue
            split = self._inner.split(state)
            is_final = split is None or self._probe.is_done(seen)
            is_found = is_final and self._probe.evidence.value(seen[0]) is True
            if is_found or self._known.get(here) or len(parents) > _MOST_SEARCHED:
                while here is not None:
                    self._known[here], here = True, parents[here]
                return True
            if split and not is_final:
                for outcome, after in zip(split.fork.outcomes, split.states, strict=True):
                    for reached, _ in self._probe.after(seen, split.step.stage, outcome):
                        if (after, reached) not in parents:
                            parents[after, reached] = here
                            pending.append((after, reached))
        self._known.update(dict.fromkeys(parents, False))
        return False
