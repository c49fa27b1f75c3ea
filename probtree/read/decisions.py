"""The keys of a decision problem."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from probtree.errors import ProbtreeError
from probtree.model.expressions import NONE, Event, Is, Measure, Not, Step, Variable, all_of, nodes
from probtree.model.scenario import BranchId, Payment, Scenario, UtilityFormula
from probtree.query import Names, parse_amount
from probtree.query.parser import parse_quantity
from probtree.read import thousands
from probtree.read.forks import Context
from probtree.read.nodes import DocumentNode

GOALS: dict[str, Literal["max", "min"]] = {
    **dict.fromkeys(("max", "maximise", "maximize"), "max"),
    **dict.fromkeys(("min", "minimise", "minimize"), "min"),
}


def options_in(fork: DocumentNode) -> DocumentNode | None:
    """What stands under the fork's key `decision`, unless that is a branch with a probability."""
    for key, value in fork.pairs("a fork") if fork.kind == "mapping" else ():
        is_branch = value.kind == "mapping" and any(k.word == "p" for k, _ in value.pairs("a branch"))
        if key.word == "decision" and not is_branch and (value.kind != "text" or ".." in value.value):
            if len(fork.children) > 2:
                raise key.error("'decision' must stand alone here", "indent all its options under it")
            return value
    return None


def read_hidden(fields: Mapping[str, DocumentNode], is_decision: bool) -> bool | None:
    hidden = fields["hidden"].truth("'hidden'") if "hidden" in fields else None
    if hidden and is_decision:
        raise fields["hidden"].error("a decision cannot be hidden: later ones remember it")
    return hidden


def read_goal(node: DocumentNode) -> Literal["max", "min"]:
    if node.word not in GOALS:
        raise node.error("'goal' must be max or min", "write goal: min if the payoffs are costs")
    return GOALS[node.word]


def read_utility(node: DocumentNode, scenario: Scenario) -> UtilityFormula:
    hint = "write it like utility: 1 - exp(-payoff / 100)"
    if node.kind != "text":
        raise node.error(
            "'utility' is a formula in payoff", f"{hint}; a table of utilities goes under 'payoff'"
        )
    if not scenario.payoff:
        raise node.error("a utility needs a payoff", "give the amounts under the top-level key 'payoff'")
    names = Names(
        Scenario(constants={**scenario.constants, "payoff": (payoff := Variable("payoff", "parameter"))})
    )
    try:
        formula = parse_quantity(node.value, names, node.text_place)
    except ProbtreeError as error:
        if "payoff" in node.value.lower():
            raise
        raise node.error(error.message, f"the amount is called payoff; {hint}") from None
    if {part for part in nodes(formula) if isinstance(part, Variable | Measure)} != {payoff}:
        raise node.error("'utility' is a formula in payoff and known numbers", hint)
    return UtilityFormula(formula, node.value.strip(), node.place)


def branch_payments(
    scenario: Scenario, amounts: Mapping[BranchId, DocumentNode], context: Context
) -> Iterator[Payment]:
    """A drawn branch's payoff is earned by the paths through it."""
    thousands.refuse_in_amounts(amounts.values(), context.constants.scenario)
    paths: dict[int | None, list[tuple[Event, str]]] = {0: []}
    for fork_id, (step, fork, children) in enumerate(scenario.drawn if amounts else ()):
        for position, (outcome, child) in enumerate(zip(fork.outcomes, children, strict=True)):
            paths[child] = path = paths[fork_id] + _conditions(scenario, step, outcome, fork.outcomes)
            if node := amounts.get(BranchId(fork_id, position)):
                with context.problems.collect():
                    amount = context.quantity(node, "a payoff", context.constants, parse_amount)
                    event, text = all_of(part for part, _ in path), ", ".join(words for _, words in path)
                    yield Payment(event, amount, text or "always", node.value.strip())


def _conditions(
    scenario: Scenario, step: Step, outcome: str, outcomes: Sequence[str]
) -> list[tuple[Event, str]]:
    """For taking a branch, each with its spelling. A step that is not taken has none of the fork's other outcomes."""
    tests = {
        name: (Is(step, frozenset([name])), f"{scenario.step_name(step)} = {_quoted(name)}")
        for name in outcomes
    }
    if outcome != NONE:
        return [tests[outcome]]
    return [(Not(event), f"not ({text})") for name, (event, text) in tests.items() if name != NONE]


def _quoted(name: str) -> str:
    return name if name.isalnum() else f"'{name}'" if '"' in name else f'"{name}"'
