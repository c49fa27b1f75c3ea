"""The watchers of `and` and `or`, where a part may have no value."""

import operator
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from probtree.model.expressions import Event, Is, Step
from probtree.solve.engine.numbered import joined
from probtree.solve.engine.watchers import Combination, Observed, Watcher, is_missing


def logical(decisive: bool, parts: Sequence[Watcher]) -> Watcher:
    """`or` if true is decisive, and otherwise `and`."""
    parts = joined(parts, operator.or_ if decisive else operator.and_, not decisive, decisive)
    return parts[0] if len(parts) == 1 else Combination(partial(_logic, decisive), parts, decisive)


def _logic(decisive: bool, *truths: Observed) -> Observed:
    if any(truth is decisive for truth in truths):
        return decisive
    return next(filter(is_missing, truths), not decisive)


def united(events: Sequence[Event]) -> list[Event]:
    """The parts of a disjunction, with one for all that test the same step."""
    tests: dict[Step, set[str]] = defaultdict(set)
    for event in events:
        if isinstance(event, Is):
            tests[event.step] |= event.outcomes
    united = (Is(step, frozenset(outcomes)) for step, outcomes in tests.items())
    return [*united, *(event for event in events if not isinstance(event, Is))]
