"""Events taken apart and put into words: hypotheses, single observations, and paths."""

from __future__ import annotations

from collections.abc import Iterable

from probtree.model.expressions import (
    ALWAYS,
    LAST,
    NONE,
    BayesFactor,
    Clause,
    Event,
    InOrder,
    Is,
    Not,
    Pattern,
    Step,
    all_of,
    conjuncts,
)
from probtree.query import Names
from probtree.query.names import tidied
from probtree.solve import Solver
from probtree.solve.event_span import horizon_of, start_of, steps_in
from probtree.solve.paths import PathBranch, Route
from probtree.text import parted

_MOST_OBSERVATIONS = 30
_MOST_HYPOTHESES = 12
_LONGEST_PATH = 6  # branches that are all named


def both(*clauses: Clause | None) -> Clause:
    present = [clause for clause in clauses if clause and clause.event != ALWAYS]
    return Clause(all_of(c.event for c in present), ", ".join(clause.text for clause in present))


def negated(clause: Clause) -> Clause:
    return Clause(Not(clause.event), f"not ({clause.text})")


def p_of(of: Clause, given: Clause | None = None, op: str = "P") -> str:
    return f"{op}({of.text} | {given.text})" if given and given.text else f"{op}({of.text})"


def factor_text(factor: BayesFactor) -> str:
    rival = f" vs {factor.rival.text}" if factor.rival else ""
    return f"BF({factor.hypothesis.text}{rival} | {factor.evidence.text})"


def outcome_clause(names: Names, step: Step, outcomes: tuple[str, ...]) -> Clause:
    """`D`, `Hat = Slytherin`, `Die ≠ 6`: as short as a query could have it."""
    stage, name = names.stages[step.stage], names.scenario.step_name(step)
    event, others = Is(step, frozenset(outcomes)), _others(names, step, outcomes)
    if outcomes == (NONE,):
        return Clause(Not(Is(step, frozenset(stage.outcomes))), f"{name} = {NONE}")
    if len(outcomes) > 1:
        listed = outcomes if len(outcomes) <= _LONGEST_PATH else (*outcomes[:3], "…", outcomes[-1])
        text = f"≠ {others[0]}" if len(others) == 1 else f"in {{{', '.join(listed)}}}"
        return Clause(event, f"{name} {text}")
    is_plain = not stage.repeats and not stage.values and len(names.find_outcomes(outcomes[0])) == 1
    return Clause(event, outcomes[0] if is_plain else f"{name} = {outcomes[0]}")


def route_clause(names: Names, route: Route) -> Clause:
    return both(*(outcome_clause(names, branch.step, branch.outcomes) for branch in route))


def route_text(names: Names, route: Route) -> str:
    """`M, D` or `red, blue, red`. The order of a repeated stage's steps says which is which."""
    stages = {branch.step.stage for branch in route}
    words, seen = [], dict.fromkeys(stages, 0)
    for branch in route:
        stage, position = branch.step
        seen[stage] += 1
        is_listed = names.stages[stage].repeats and seen[stage] == position and len(route) > 1
        words.append(pool_text(names, branch) if is_listed else route_clause(names, (branch,)).text)
    return ", ".join(words if len(words) <= _LONGEST_PATH else [*words[:3], "…", *words[-2:]])


def pool_text(names: Names, branch: PathBranch) -> str:
    outcomes = branch.outcomes
    others = _others(names, branch.step, outcomes)
    if len(outcomes) > 1 and len(others) < 2:
        return f"not {others[0]}" if others else "any"
    return outcomes[0] if len(outcomes) == 1 else "other" if len(outcomes) > 3 else " or ".join(outcomes)


def opposite(solver: Solver, clause: Clause) -> Clause:
    """The complement, under its own name where it has one: ¬M for M."""
    event = clause.event
    if isinstance(event, Is) and event.step.stage != LAST:
        others = _others(solver.names, event.step, event.outcomes)
        named = outcome_clause(solver.names, event.step, others) if others else None
        if named and solver.event_probability(all_of([Not(event), Not(named.event)])) == 0:
            return named
    is_word = clause.text.isalnum() and not solver.names.find_outcomes(tidied(f"not {clause.text}"))
    return Clause(Not(event), f"not {clause.text}") if is_word else negated(clause)


def hypotheses(solver: Solver, clause: Clause) -> list[Clause]:
    """The possible outcomes of the one step that the event speaks of; none if it is not so simple."""
    steps = set(steps_in(clause.event))
    stage, position = steps.pop() if len(steps) == 1 else (LAST, 0)
    if not 0 <= stage < len(solver.names.stages) or not isinstance(position, int):
        return []
    outcomes = solver.names.stages[stage].outcomes
    if len(outcomes) > _MOST_HYPOTHESES:
        return []
    rivals = [outcome_clause(solver.names, Step(stage, position), (outcome,)) for outcome in outcomes]
    return [rival for rival in rivals if solver.probability(rival)]


def observations(solver: Solver, evidence: Clause) -> list[Clause]:
    """The evidence a step at a time, in the order in which it happens; itself if it does not come apart."""
    found: list[Clause] = []
    parts = conjuncts(evidence.event)
    texts = parted(evidence.text)
    for index, part in enumerate(parts):
        if singles := _single_steps(solver, part):
            found += singles
        elif len(texts) == len(parts):
            found.append(Clause(part, texts[index]))
        elif isinstance(part, Is) and part.step.stage != LAST and part.outcomes:
            found.append(outcome_clause(solver.names, part.step, tuple(sorted(part.outcomes))))
        else:
            return [evidence]
    return found if 1 < len(found) <= _MOST_OBSERVATIONS else [evidence]


def in_tree_order(clauses: list[Clause]) -> list[Clause]:
    return sorted(clauses, key=lambda clause: horizon_of(clause.event))


def comes_before(first: Clause, second: Clause) -> bool:
    """Whether all that the first event reads has happened before the second reads anything."""
    return horizon_of(first.event) < start_of(second.event)


def _others(names: Names, step: Step, outcomes: Iterable[str]) -> tuple[str, ...]:
    chosen = frozenset(outcomes)
    return tuple(outcome for outcome in names.stages[step.stage].outcomes if outcome not in chosen)


def _single_steps(solver: Solver, event: Event) -> list[Clause]:
    """`all(D)` or `Spell = [D, ¬D]` step by step, where that says the same."""
    if not isinstance(event, InOrder | Pattern) or (isinstance(event, Pattern) and event.op != "all"):
        return []
    stage = solver.names.stages[event.stage]
    steps = len(event.outcomes) if isinstance(event, InOrder) else stage.most_steps or 0
    if not 1 < steps <= _MOST_OBSERVATIONS:
        return []
    wanted = event.outcomes if isinstance(event, InOrder) else (event.outcomes,) * steps
    singles = [
        outcome_clause(
            solver.names, Step(event.stage, position), tuple(o for o in stage.outcomes if o in each)
        )
        for position, each in enumerate(wanted, 1)
        if each
    ]
    is_same = len(singles) == steps and solver.probability(both(*singles)) == solver.event_probability(event)
    return singles if is_same else []
