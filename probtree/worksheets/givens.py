"""A scenario's given numbers in words, so that an exercise can be solved whose `text` does not state them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.figure.hidden import Answers
from probtree.figure.stale import numbers_in
from probtree.model.arithmetic import as_fraction
from probtree.model.expressions import ALWAYS, LAST, NONE, Clause, Event, Is, Not, Step, all_of, nodes
from probtree.model.scenario import AnyFork, Fork, Payment, Scenario, Stage, VaryingFork, is_urn
from probtree.notation import Node, NumberPolicy, equation, label, message, plain, plural
from probtree.notation.nodes import (
    Bracketed,
    Product,
    applied,
    compared,
    is_exact,
    joined,
    listed,
    side_by_side,
    sign,
    spaced,
)
from probtree.notation.policy import in_full
from probtree.numbers import Number
from probtree.query import Names
from probtree.query.parser import parse_definition, parse_query
from probtree.query.printer import Printer, probability_of
from probtree.solve.answers import Answerer
from probtree.text import mentions

MOST_LINES = 200
_MOST_CHARACTERS = 40_000
_MOST_COLUMNS = 6
_MOST_LISTED = 8  # consecutive numbers
_FORMULA = re.compile(r"[\w)]\s*[-+*×^]")
_TABLE = 4  # a stage with this many numbers that the text lacks is a table that goes with the text
_UNBROKEN_EQUALS = sign("\u00a0=\u00a0")
_NUMBERS = NumberPolicy(longest_fraction=10**12)


class Given(NamedTuple):
    heading: Node
    lines: list[Node]
    table: Sequence[Sequence[Node]] = ()  # with a row of headings


class _Case(NamedTuple):
    step: Step
    condition: Node | None
    fork: AnyFork | str
    is_otherwise: bool = False


def givens(solver: Answerer) -> list[Given]:
    """With no `text`, all that defines the exercise; else a table that it leaves out, and what was set or picked."""
    stated = solver.scenario.as_stated
    printer = Printer(Names(stated), uses_labels=True)
    stages = _Stages(printer, solver)
    found = [
        stages.given(index)
        for index in range(len(stated.stages))
        if not stated.text or stages.is_left_out(index)
    ]
    is_worded = stated.text or any(question.text for question in stated.questions)
    filled_in = {name for template in stated.templates.values() for name in template.names}
    texts = [
        n
        for n in (*stated.replaced, *stated.symbols, *(stated.variant.picks if is_worded else ()))
        if n not in filled_in
    ]
    if not stated.text:
        found += [
            *_estimate(printer),
            Given(message("Known"), [printer.expression(fact.statement) for fact in stated.facts]),
            Given(message("Payoff"), [_payoff(printer)] if stated.payoff else []),
            *_aim(printer),
        ]
        texts += [plain(line) for given in found for line in given.lines]
        # A name that is itself asked for is worked out, not given.
        texts += [q.ask for q in stated.questions if not q.text and q.ask.strip() not in stated.constants]
    defined = _definitions(printer, "\n".join(texts))
    texts += map(plain, defined)
    found.append(Given(message("Where"), [*defined, *_constants(stated, "\n".join(texts))]))
    found = [given for given in found if given.lines or given.table]
    lines = [line for given in found for line in (*given.lines, *(side_by_side(*row) for row in given.table))]
    if len(lines) <= MOST_LINES and sum(len(plain(line)) for line in lines) <= _MOST_CHARACTERS:
        return found
    if stated.text:
        return []
    raise ProbtreeError(
        f"{stated.source} has no 'text', and too many numbers to list on a worksheet",
        hint="add 'text' with the exercise's wording",
    )


def _condition(key: str, event: Event, printer: Printer) -> Node:
    """A key of `given`. `Prize = left` keeps its stage, where a query would not need it."""
    shown = printer.expression(event)
    if isinstance(event, Is) and "=" in key and plain(shown) in event.outcomes:
        return compared(printer.step(event.step), "=", shown)
    return shown


class _Stages:
    def __init__(self, printer: Printer, solver: Answerer) -> None:
        self._printer, self._scenario, self._solver = printer, printer.scenario, solver
        self._answers = Answers(solver)
        self._cases: list[list[_Case]] = [[] for _ in self._scenario.stages]
        for index, stage in enumerate(self._scenario.stages):
            for event, fork, text, _ in stage.rules:
                is_otherwise = text.strip().lower() == "otherwise"
                condition = (
                    message("otherwise") if is_otherwise else text and _condition(text, event, printer)
                )
                self._cases[index].append(_Case(Step(index), condition or None, fork, is_otherwise))
        paths: dict[int, tuple[Node, ...]] = {0: ()}
        for index, (step, fork, children) in enumerate(self._scenario.drawn[: 10 * MOST_LINES]):
            self._cases[step.stage].append(
                _Case(step, joined("joint", paths[index]) if index else None, fork)
            )
            for outcome, child in zip(fork.outcomes, children, strict=True):
                if child is not None:
                    paths[child] = (*paths[index], printer.taken(step, outcome))

    def is_left_out(self, stage: int) -> bool:
        asked = (text for question in self._scenario.all_questions for text in (question.lead, question.text))
        wording = " ".join(filter(None, (self._scenario.text, *asked)))
        mentioned = {value for values in numbers_in(wording).values() for value in values}
        lacking: set[Fraction] = set()
        for fork in (case.fork for case in self._cases[stage]):
            if isinstance(fork, Fork) and fork.typed:
                typed = [p.value for p in fork.probabilities if p.typed and p.value not in mentioned]
                lacking.update(typed[: len(fork.outcomes) - 1])  # the last follows from the others
        return len(lacking) >= _TABLE

    def given(self, index: int) -> Given:
        stage, table = self._scenario.stages[index], self._table(index)
        lines = [*_repetition(index, self._printer)] if stage.rules and stage.repeats else []
        lines += [message("The probability of each outcome:")] if table else self._lines(index)
        lines += [message("This is not known when a decision is made")] if stage.hidden else []
        return Given(label(self._scenario.stage_label(stage.name)), lines, table)

    def _table(self, index: int) -> list[list[Node]]:
        """Forks that each give a number for the same few outcomes; else nothing."""
        outcomes, rows = self._scenario.stages[index].outcomes, []
        if len(self._cases[index]) < 2 or not 2 < len(outcomes) <= _MOST_COLUMNS:
            return []
        for _, condition, fork, _ in self._cases[index]:
            if not isinstance(fork, Fork) or fork.outcomes != outcomes or fork.counts or not fork.typed:
                return []
            amounts = self._amounts(fork)
            rows.append([condition or "", *(amounts.get(outcome, "?") for outcome in outcomes)])
        step = self._cases[index][-1].step
        return [[message("Given"), *(self._name(step, outcome) for outcome in outcomes)], *rows]

    def _lines(self, index: int) -> Iterator[Node]:
        for at, (step, condition, fork, is_otherwise) in enumerate(self._cases[index]):
            if isinstance(fork, str):
                rule: Node = message("the path ends") if fork == "stop" else message("this stage is left out")
            elif isinstance(fork, VaryingFork) and fork.is_range:
                low, high = fork.typed
                rule = message("the whole numbers from {low} to {high}, equally likely", low=low, high=high)
            elif isinstance(fork, Fork) and fork.is_decision:
                rule = _options([self._name(step, outcome) for outcome in fork.outcomes])
            elif isinstance(fork, Fork) and not fork.typed:
                rule = _equally_likely([self._name(step, outcome) for outcome in fork.outcomes])
            else:
                if not (amounts := self._amounts(fork)):
                    continue
                if _kind(fork) == "branches" and not is_otherwise and self._is_conditional(index, at):
                    names = (probability_of(self._printer.taken(step, o), condition or "") for o in amounts)
                    pairs = zip(names, amounts.values(), strict=True)
                    yield joined("list", (side_by_side(name, _UNBROKEN_EQUALS, p) for name, p in pairs))
                    continue
                rule = _fork(_kind(fork), [(self._name(step, o), amount) for o, amount in amounts.items()])
            if is_otherwise:
                yield message("Otherwise: {rule}", rule=rule)
            else:
                yield message("Given {event}: {rule}", event=condition, rule=rule) if condition else rule

    def _is_conditional(self, index: int, at: int) -> bool:
        """Whether the fork's numbers are P(outcome | its key): it follows on each path with that key."""
        scenario, solver = self._scenario, self._solver
        if scenario.drawn:
            return not solver.has_policy
        stage = scenario.stages[index]
        *earlier, key = (rule.condition for rule in stage.rules[: at + 1])
        is_fixed = not (stage.repeats or isinstance(stage.rules[at].fork, VaryingFork))
        if not is_fixed or Step(LAST, -1) in nodes((key, *earlier)):
            return False
        follows = all_of([Is(Step(index), frozenset(stage.outcomes)), *map(Not, earlier)])
        with suppress(ProbtreeError):
            return solver.probability(Clause(follows, ""), Clause(key, "")) == 1
        return False

    def _amounts(self, fork: AnyFork) -> dict[str, Node]:
        """Each outcome's amount, but for those that are left to work out."""
        if isinstance(fork, VaryingFork) and fork.function:
            raise ProbtreeError(
                "a worksheet cannot put a function into words", hint="add 'text' with the exercise's wording"
            )
        if not isinstance(fork, Fork):
            amounts = list(fork.amounts)
        elif fork.counts:
            amounts = [Number(as_fraction(count)) for count in fork.counts]
        else:
            amounts = list(fork.probabilities)
        spellings, is_branches = list(fork.typed or [""] * len(amounts)), _kind(fork) == "branches"
        if (left_out := self._answer_in(fork)) is not None:
            spellings = ["" if typed.lower() == "rest" else typed for typed in spellings]
            spellings[left_out] = "rest"
        shown: dict[str, Node] = {}
        for outcome, amount, typed in zip(fork.outcomes, amounts, spellings, strict=True):
            if "rest" in (amount, typed.lower()) or (amount == "unknown" and is_branches):
                continue
            if amount == "unknown":
                shown[outcome] = "?"
            elif isinstance(amount, Number) and not (
                amount.value in self._answers and _FORMULA.search(typed)
            ):
                number = _NUMBERS.written(amount)
                shown[outcome] = number if is_exact(number) else typed or in_full(amount.value)
            else:
                shown[outcome] = typed if is_branches or typed.isalnum() else Bracketed(typed)
        return shown

    def _answer_in(self, fork: AnyFork) -> int | None:
        """The one branch that answers a question, if it can be left to work out from the others."""
        if not isinstance(fork, Fork) or fork.counts or not fork.typed or len(fork.outcomes) < 2:
            return None
        if fork.derived and not self._scenario.text:
            return None  # the file says which branch is given, and which is the rest
        found = [branch for branch, p in enumerate(fork.probabilities) if p.value in self._answers]
        return found[0] if len(found) == 1 else None

    def _name(self, step: Step, outcome: str) -> Node:
        if self._scenario.drawn and outcome != NONE:
            return self._printer.taken(step, outcome)
        return self._printer.outcome_name(step, outcome).short


def _kind(fork: AnyFork) -> str:
    return fork.kind if not isinstance(fork, Fork) else "urn" if fork.counts else "branches"


def _fork(kind: str, parts: list[tuple[Node, Node]]) -> Node:
    if kind == "urn":
        contents = joined("list", (Product((count, name)) for name, count in parts))
        return message("One is drawn at random from {contents}", contents=contents)
    if kind == "weights":
        names, weights = (spaced(*side, by=" : ") for side in zip(*parts, strict=True))
        return compared(names, "=", weights)
    chances = (message("{outcome} with probability {p}", outcome=name, p=p) for name, p in parts)
    return spaced(*chances, by="; ")


def _is_range(names: list[Node]) -> bool:
    texts = list(map(plain, names))
    first = int(texts[0]) if texts[0].isdecimal() else 0
    return len(names) > _MOST_LISTED and texts == [str(first + offset) for offset in range(len(names))]


def _options(names: list[Node]) -> Node:
    if _is_range(names):
        return message("Choose a number from {first} to {last}", first=names[0], last=names[-1])
    if len(names) == 1:
        return message("The only option is {option}", option=names[0])
    return message("Choose {options}", options=listed(names, "or", None))


def _equally_likely(names: list[Node]) -> Node:
    if len(names) == 1:
        return message("{outcome} is certain", outcome=names[0])
    if _is_range(names):
        return message(
            "the numbers from {first} to {last} are equally likely", first=names[0], last=names[-1]
        )
    return message("{outcomes} are equally likely", outcomes=listed(names, most=None))


def _repetition(index: int, printer: Printer) -> Iterator[Node]:
    stages = printer.scenario.stages
    stage = stages[index]
    often = _how_often(stage, printer)
    if stage.round and index == stage.round[0]:
        names = [label(printer.scenario.stage_label(stages[i].name)) for i in stage.round]
        yield message(
            "One round is {stages}, in this order. {repetition}.",
            stages=listed(names, most=None),
            repetition=often,
        )
    is_varying = any(isinstance(rule.fork, VaryingFork) for rule in stage.rules)
    has_urn = any(is_urn(rule.fork) for rule in stage.rules)
    if stage.round:
        often = message("Once in each round")
    if not stage.replace:
        yield message("{repetition}, without replacement", repetition=often)
    elif is_varying:
        yield message(
            "{repetition}, each time with the numbers that the earlier steps give", repetition=often
        )
    elif has_urn:
        yield message("{repetition}, with replacement", repetition=often)
    elif not stage.round:
        yield message("{repetition}, each time with these chances", repetition=often)


def _how_often(stage: Stage, printer: Printer) -> Node:
    count = stage.most_steps or 0
    times = {1: message("once"), 2: message("twice")}.get(count) or plural(
        "{count} time", "{count} times", count, count=count
    )
    if stage.times is not None:
        times = message("as often as {quantity} says", quantity=printer.expression(stage.times))
    steps = message("Done {times}", times=times)
    if stage.until:
        event = printer.expression(stage.until)
        steps = message("Repeated until {event}", event=event)
        if count or stage.times is not None:
            steps = message("Repeated until {event}, at most {times}", event=event, times=times)
    return spaced(
        steps, Bracketed(listed(map(label, stage.step_names), most=None)) if stage.step_names else None
    )


def _payoff(printer: Printer) -> Node:
    def line(payment: Payment) -> Node:
        amount = payment.amount_text.replace("-", "−")
        if payment.event_text.strip().lower() == "otherwise":
            return message("{amount} otherwise", amount=amount)
        if payment.event == ALWAYS:
            return message("{amount} always", amount=amount)
        return message("{amount} if {event}", amount=amount, event=printer.expression(payment.event))

    return message("The sum of: {payments}.", payments=spaced(*map(line, printer.scenario.payoff), by="; "))


def _aim(printer: Printer) -> Iterable[Given]:
    scenario, utility = printer.scenario, printer.scenario.utility
    if utility:
        formula = compared(applied("u", message("payoff")), "=", utility.text.replace("-", "−"))
        yield Given(message("Utility"), [formula])
    if not scenario.decision_stages():
        return
    if utility and scenario.goal == "min":
        aim = message("The payoffs are costs. Decide by the expected utility.")
    elif utility:
        aim = message("Make the expected utility as large as possible.")
    elif scenario.goal == "min":
        aim = message("The payoffs are costs. Make the expected cost as small as possible.")
    else:
        aim = message("Make the expected payoff as large as possible.")
    yield Given(message("Goal"), [aim])


def _estimate(printer: Printer) -> Iterable[Given]:
    estimate = printer.scenario.estimate
    if not estimate:
        return
    yield Given(message("Prior"), [compared(estimate.name, "~", printer.distribution(estimate.prior))])
    if estimate.likelihood:
        model = printer.distribution(estimate.likelihood)
        yield Given(message("Likelihood"), [message("each observation ~ {model}", model=model)])
    if estimate.data:
        yield Given(message("Data"), [joined("list", map(in_full, estimate.data))])


def _definitions(printer: Printer, stated: str) -> list[Node]:
    """What the names under `define` stand for, where the sheet uses them and its `text` does not have them."""
    scenario, lines = printer.scenario, list[Node]()
    unworded = (q for q in scenario.questions if scenario.definitions and not q.text)
    asked = (plain(printer.query(parse_query(q.ask, printer.names))) for q in unworded)
    used = "\n".join((stated, *asked))
    for definition in reversed(scenario.definitions):
        if mentions(used, definition.name) and not mentions(scenario.text or "", definition.name):
            meaning = parse_definition(definition, printer.names)
            spelt_out = Printer(printer.names, uses_labels=True)
            spelt_out.aliases.pop(meaning, None)
            words = spelt_out.expression(meaning)
            line = message("{name}: {event}", name=label(definition.name), event=words)
            lines.insert(
                0, line if isinstance(meaning, Event) else compared(label(definition.name), "=", words)
            )
            used += f"\n{plain(words)}"
    return lines


def _constants(scenario: Scenario, text: str) -> list[Node]:
    """The values of those names under `let` that the text uses."""
    return [
        equation(name, _NUMBERS.written(value))
        for name, value in scenario.constants.items()
        if isinstance(value, Number)
        and mentions(text.replace("ₙ", "_n").replace("ᵢ", "_i"), name)
        and not (scenario.letters and name in scenario.letters.names)
    ]
