"""The keys that speak about the tree: labels, payoff, facts and figures."""

from __future__ import annotations

from itertools import combinations

from probtree.errors import Problems, ProbtreeError
from probtree.model.expressions import (
    ALWAYS,
    NONE,
    Compare,
    Event,
    Independent,
    Is,
    Logic,
    Not,
    Query,
    Step,
    conjuncts,
)
from probtree.model.scenario import Fact, FigureEntry, Payment
from probtree.query import Names, parse_event, parse_quantity, parse_query
from probtree.query.parser import parse_step
from probtree.read.nodes import DocumentNode

_NOT_IN_FILE_NAMES = frozenset('/\\:*?"<>|')


def read_labels(node: DocumentNode, names: Names, problems: Problems) -> dict[tuple[str, str | None], str]:
    labels: dict[tuple[str, str | None], str] = {}
    for text, (key, value) in node.entries("'labels'", problems).items():
        with problems.collect():
            label = value.text(f"the label of '{text}'")
            for target in _labelled(text, key, names):
                # `Stage = outcome` wins over the bare outcome, whichever comes first.
                if "=" in text or target not in labels:
                    labels[target] = label
    return labels


def _labelled(text: str, key: DocumentNode, names: Names) -> list[tuple[str, str | None]]:
    scenario = names.scenario
    outcomes = names.find_outcomes(text)
    is_stage = any(name == text for name, _ in names.operands.alike(text))
    if outcomes and (outcomes[0][0] == text or not is_stage):
        return [(scenario.stages[stage].name, outcome) for outcome, stage in outcomes]
    if text == NONE:
        return [(stage.name, NONE) for stage in scenario.stages]
    if scenario.estimate and is_stage:
        return [(text, None)]
    owner, equals, outcome = (text, "", "") if is_stage else map(str.strip, text.partition("="))
    try:
        step: Step = parse_step(owner, names)
        chosen = (
            [NONE]
            if outcome == NONE
            else names.outcomes_named(outcome.strip("\"'"), step)
            if equals
            else [None]
        )
    except ProbtreeError as error:
        raise key.error(error.message, error.diagnostics[0].hint) from None
    if not chosen:
        raise key.error(f"'{outcome}' is not an outcome of {owner}")
    return [(scenario.step_name(step), name) for name in chosen]


def read_payoff(node: DocumentNode, names: Names, problems: Problems) -> tuple[Payment, ...]:
    payments: list[Payment] = []
    entries = node.entries("'payoff'", problems)
    conditions = [key for key, _ in entries.values() if key.word != "always"]
    for text, (key, value) in entries.items():
        with problems.collect():
            if key.word == "otherwise" and key is conditions[0] and len(conditions) > 1:
                hint = "move it to the end, or write always for an amount on every path"
                raise key.error("'otherwise' has no event above it", hint)
            event = _paying_event(key, names, payments)
            amount = value.text(f"the amount for '{text}'")
            payments.append(
                Payment(event, parse_quantity(amount, names, value.text_place), text, amount, key.place)
            )
    return tuple(payments)


def _paying_event(key: DocumentNode, names: Names, earlier: list[Payment]) -> Event:
    if key.word in ("always", "otherwise") and (found := names.find_outcomes(key.value)):
        stage = names.stages[found[0][1]].name
        hint = f"write {stage} = {key.value} for the outcome, or count({stage}) >= 0 for every path"
        raise key.error(f"'{key.value}' is both a keyword and an outcome", hint)
    if key.word == "otherwise":
        return Not(Logic("or", tuple(payment.event for payment in earlier if payment.event != ALWAYS)))
    event = parse_event(key.value, names, key.text_place).event
    tests = [part for part in conjuncts(event) if isinstance(part, Is) and part.outcomes]
    if any(
        one.step == other.step and not one.outcomes & other.outcomes
        for one, other in combinations(tests[:50], 2)
    ):
        raise key.error(
            f"'{key.value}' can never hold: a comma means 'and'", "for either outcome, write 'or'"
        )
    return event


def read_requirements(node: DocumentNode, names: Names, problems: Problems) -> tuple[Query, ...]:
    conditions = []
    for item in node.items("'require'"):
        with problems.collect():
            conditions.append(parse_query(item.text("a condition"), names, item.text_place))
            if not isinstance(conditions[-1].expression, Compare | Independent | Logic | Not):
                raise item.error("a condition must be true or false", "write it like r != g or P(red) > 5%")
    return tuple(conditions)


def read_facts(node: DocumentNode, names: Names, problems: Problems) -> tuple[Fact, ...]:
    facts = []
    for item in [node] if node.kind == "mapping" else node.items("'facts'"):
        with problems.collect():
            if item.kind == "mapping":  # `P(A): 0.3` can only mean the equation
                for key, value in item.pairs("a fact"):
                    facts.append(_fact(f"{key.text('a fact')} = {value.text('its value')}", key, names))
            else:
                facts.append(_fact(item.text("a fact"), item, names))
    return tuple(facts)


def _fact(text: str, node: DocumentNode, names: Names) -> Fact:
    statement = parse_query(text, names, node.text_place).expression
    parts = conjuncts(statement) if isinstance(statement, Logic) else (statement,)
    if not parts or not all(isinstance(part, Compare | Independent) for part in parts):
        raise node.error("a fact is an equation or independent(A, B)", "write it like P(A) = 0.3")
    return Fact(statement, text, node.place)


def read_figures(node: DocumentNode, problems: Problems) -> tuple[FigureEntry, ...]:
    figures = []
    for name, (key, value) in node.entries("'figures'", problems).items():
        with problems.collect():
            if _NOT_IN_FILE_NAMES & set(name) or name.startswith(".") or not name.isprintable():
                raise key.error(f"'{name}' cannot be a file's name", "use letters, digits, spaces and dashes")
            if not value.is_empty and value.kind != "mapping":
                raise value.error(
                    f"the figure '{name}' needs options", "write {} or, for example, {reverse: true}"
                )
            figures.append(FigureEntry(name, value.to_python() or {}, key.place))
    return tuple(figures)
