"""The keys that speak about the tree: labels, payoff, facts, questions and figures."""

from __future__ import annotations

import re
from itertools import combinations
from typing import Any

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
    Step,
    conjuncts,
)
from probtree.model.scenario import Fact, FigureEntry, Payment, Precision, Question
from probtree.query import Names, parse_event, parse_quantity, parse_query
from probtree.query.parser import parse_step
from probtree.read.forks import Context
from probtree.read.nodes import DocumentNode

QUESTION_KEYS = ("ask", "text", "answer", "tolerance", "precision", "points")

_DIGITS = re.compile(
    r"(?:to )?(?P<digits>\d{1,2}) ?"
    r"(?:(?P<places>d ?ps?|dec(?:imal)? ?pl(?:aces?)?|decimals?|places?)"
    r"|s ?fs?|sig(?:nificant)? ?(?:fig(?:ure)?|digit)s?)"
)
_EXACT = re.compile(r"exact(?:ly| value| answer| form)?")
_LOWEST_TERMS = re.compile(r"(?:(?:fraction )?in )?(?:its )?(?:lowest terms|simplest form)")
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
            payments.append(Payment(event, parse_quantity(amount, names, value.text_place), text, amount))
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


def read_questions(node: DocumentNode, names: Names | None, context: Context) -> tuple[Question, ...]:
    """Without `names`, because the tree has faults, the queries cannot be checked."""
    questions = []
    for item in node.items("'questions'"):
        with context.problems.collect():
            question = _question(item, context)
            query = parse_query(question.ask, names, question.place) if names else None
            questions.append(question._replace(query=None if context.constants.scenario.unknowns else query))
    return tuple(questions)


def _question(node: DocumentNode, context: Context) -> Question:
    fields = (
        node.fields("a question", QUESTION_KEYS, context.problems)
        if node.kind == "mapping"
        else {"ask": node}
    )
    if "ask" not in fields:
        raise node.error("this question has no 'ask'", "add its query, as in ask: P(A | B)")
    extras: dict[str, Any] = {}
    if "text" in fields:
        extras["text"] = fields["text"].text("a question's text")
    if "answer" in fields and not fields["answer"].is_empty:
        extras["answer"] = _as_typed(fields["answer"].to_python(1))
    for key in ("tolerance", "points"):
        if key in fields:
            extras[key] = context.number(fields[key], f"'{key}'").value
            if extras[key] < 0:
                raise fields[key].error(f"'{key}' cannot be negative")
    if "precision" in fields:
        extras["precision"] = _precision(fields["precision"])
        if "tolerance" in fields:
            hint = "keep 'precision' to ask for digits, or 'tolerance' to accept anything that near"
            raise fields["precision"].error("a question cannot have both 'precision' and 'tolerance'", hint)
    return Question(fields["ask"].text("a query"), place=fields["ask"].text_place, **extras)


def _precision(node: DocumentNode) -> Precision:
    typed = node.text("a question's precision")
    words = " ".join(re.sub(r"(?<=[a-z])[.-]|-(?=[a-z])", " ", typed.lower()).split())
    if _EXACT.fullmatch(words):
        return Precision("exact")
    if _LOWEST_TERMS.fullmatch(words):
        return Precision("lowest terms")
    if match := _DIGITS.fullmatch(words):
        if not match["places"] and not int(match["digits"]):
            raise node.error("a number has at least one significant figure")
        return Precision("dp" if match["places"] else "sf", int(match["digits"]))
    if words.isdecimal():
        hint = f"write {words} dp for decimal places, or {words} sf for significant figures"
        raise node.error(f"'{typed}' does not say which digits count", hint)
    raise node.error(f"'{typed}' is not a precision", "write 3 dp, 3 sf, exact or lowest terms")


def _as_typed(answer: str | list[str] | dict[str, str]) -> str:
    if isinstance(answer, list):
        return f"[{', '.join(answer)}]"
    if isinstance(answer, dict):
        return "{" + ", ".join(f"{key}: {value}" for key, value in answer.items()) + "}"
    return answer.strip()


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
