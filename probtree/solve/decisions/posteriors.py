"""How the probabilities on a decision tree follow from those that were given."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import NamedTuple

from probtree.model.expressions import NONE, Event, Path, Step, Taken
from probtree.solve.decisions.policy import path_event
from probtree.solve.decisions.rollback import Rollback, all_taken, is_taken
from probtree.solve.decisions.tree import Draft

_Joints = dict[Path, dict[str, Fraction]]  # by hypothesis and outcome


class Hypothesis(NamedTuple):
    event: Event
    prior: Fraction
    likelihood: Fraction


class Weighing(NamedTuple):
    """P(outcome | known), as a sum over what is hidden. An observation goes on to each hypothesis's posterior."""

    outcome: Event
    known: Event
    p: Fraction
    hypotheses: list[Hypothesis]
    is_observed: bool


def weighings(rollback: Rollback, drafts: Sequence[Draft]) -> dict[Draft, list[Weighing]]:
    """For each branch whose probability is neither given nor found before it."""
    scenario, decisions = rollback.scenario, rollback.scenario.decision_stages()
    found: dict[Draft, list[Weighing]] = defaultdict(list)
    posteriors: set[Hashable] = set()
    for draft in drafts:
        if not any(child.edge and child.edge["derived"] for child in draft.children):
            continue
        joints = _joints(rollback, draft)
        seen = tuple(t for t in draft.path if t.step.stage not in decisions)
        priors = {
            hypothesis: sum(row.values(), Fraction(0)) for hypothesis, row in joints.items() if hypothesis
        }
        for child in draft.children:
            taken = child.path[-1]
            if not child.edge or ((taken,), seen) in posteriors:
                continue
            is_observed = taken.step.stage not in rollback.hidden
            if priors or not is_observed:
                hypotheses = [
                    Hypothesis(all_taken(scenario, h), p, joints[h][taken.outcome] / p)
                    for h, p in priors.items()
                ]
                events = is_taken(scenario, taken), path_event(scenario, draft.path)
                found[draft].append(Weighing(*events, child.edge["p"].value, hypotheses, is_observed))
            posteriors.update((h, (*seen, taken)) for h in priors if is_observed)
    return found


def _joints(rollback: Rollback, draft: Draft) -> _Joints:
    """Over those hidden steps that the fork's chances depend on."""
    known = {step for step, _ in draft.children[0].path}
    steps = list(dict.fromkeys(s for path in draft.whole_paths for s, _ in path if s not in known))
    own, rank = draft.children[0].data["step"], rollback.scenario.rank_of
    if own.stage not in rollback.hidden:  # a path that skips it may already have taken later steps
        steps = [step for step in steps if rank(step) < rank(own)]

    def over(kept: list[Step]) -> _Joints:
        def hypothesis(path: Path) -> Path:
            outcomes = dict(path)
            return tuple(Taken(step, outcomes.get(step, NONE)) for step in kept)

        joints: _Joints = {hypothesis(path): defaultdict(Fraction) for path in draft.whole_paths}
        for child in draft.children:
            assert child.edge
            share = child.edge["p"].value / sum(child.belief.values())
            for path, weight in child.whole_paths.items():
                joints[hypothesis(path)][child.data["outcome"]] += share * weight
        return joints

    def forks(joints: _Joints) -> set[Hashable]:
        return {frozenset((o, p / sum(row.values())) for o, p in row.items()) for row in joints.values()}

    needed = forks(over(steps))
    for step in list(steps):
        if forks(over(fewer := [other for other in steps if other != step])) == needed:
            steps = fewer
    return over(steps)
