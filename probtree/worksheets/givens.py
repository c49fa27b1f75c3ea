"""A scenario's given numbers in words, so that an exercise can be solved whose `text` does not state them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from probtree.errors import ProbtreeError, listing
from probtree.figure.hidden import Answers
from probtree.figure.maths import fenced
from probtree.figure.naming import Naming, printed, probability
from probtree.figure.stale import numbers_in
from probtree.model.estimate import Estimate
from probtree.model.expressions import ALWAYS, NONE, Clause, Step
from probtree.model.scenario import Fork, OpenFork, Scenario, Stage
from probtree.numbers import Format, Number, exact_spelling

MOST_LINES = 200
_MOST_CHARACTERS = 40_000
_MOST_COLUMNS = 6
_FORMULA = re.compile(r"[\w)]\s*[-+*×^]")
_TABLE = 4  # a stage with this many numbers that the text lacks is a table that goes with the text


class Given(NamedTuple):
    heading: str
    lines: list[str]
    table: Sequence[Sequence[str]] = ()  # with a row of headings


def givens(scenario: Scenario, answers: Answers) -> list[Given]:
    """With no `text`, all that defines the exercise; else a table that it leaves out, and what `--set` gave."""
    stated = scenario.stated or scenario
    writer = _GivensWriter(stated, answers)
    found = []
    for index, stage in enumerate(stated.stages):
        if not stated.text or writer.is_left_out(index):
            heading = stated.labels.get((stage.name, None), stage.name)
            table = writer.table(index)
            repeating = [_repeating(stage)] if stage.rules and stage.repeats else []
            found.append(
                Given(fenced(heading), repeating + ([] if table else list(writer.lines(index))), table)
            )
    if not stated.text:
        found += _estimate(stated.estimate) if stated.estimate else []
        found.append(Given("Known", [fenced(printed(fact.text)) for fact in stated.facts]))
        payments = (
            f"{p.amount_text.replace('-', '−')}{'' if p.event == ALWAYS else ' if'} {printed(p.event_text)}"
            for p in stated.payoff
        )
        found.append(
            Given("Payoff", [fenced(f"The sum of: {'; '.join(payments)}.")] if stated.payoff else [])
        )
        # A name that is itself asked for is worked out, not given.
        asked = (q.ask for q in stated.questions if not q.text and q.ask.strip() not in stated.constants)
        found.append(
            Given(
                "Where",
                _constants(
                    stated, [*(line for each in found for line in each.lines), *asked, *stated.replaced]
                ),
            )
        )
    else:
        found.append(Given("Where", _constants(stated, stated.replaced)))
    found = [given for given in found if given.lines or given.table]
    lines = [line for given in found for line in (*given.lines, *map("".join, given.table))]
    if len(lines) <= MOST_LINES and sum(map(len, lines)) <= _MOST_CHARACTERS:
        return found
    if stated.text:
        return []
    raise ProbtreeError(
        f"{stated.source} has no 'text', and too many numbers to list on a worksheet",
        hint="add 'text' with the exercise's wording",
    )


class _GivensWriter:
    def __init__(self, scenario: Scenario, answers: Answers) -> None:
        self._scenario, self._naming, self._answers = scenario, Naming(scenario), answers
        self._cases: list[list[tuple[Step, str, Fork | OpenFork | str]]] = [
            [
                (
                    Step(index),
                    rule.text and self._naming.event(Clause(rule.condition, rule.text)),
                    rule.fork,
                )
                for rule in stage.rules
            ]
            for index, stage in enumerate(scenario.stages)
        ]
        paths = {0: ""}
        for index, (step, fork, children) in enumerate(scenario.drawn[: 10 * MOST_LINES]):
            self._cases[step.stage].append((step, paths[index], fork))
            for outcome, child in zip(fork.outcomes, children, strict=True):
                if child is not None:
                    paths[child] = ", ".join(filter(None, (paths[index], self._naming.alone(step, outcome))))

    def is_left_out(self, stage: int) -> bool:
        wording = " ".join(filter(None, (self._scenario.text, *(q.text for q in self._scenario.questions))))
        mentioned = {value for values in numbers_in(wording).values() for value in values}
        lacking: set[Fraction] = set()
        for _, _, fork in self._cases[stage]:
            if isinstance(fork, Fork) and fork.typed:
                typed = [p.value for p in fork.probabilities if p.typed and p.value not in mentioned]
                lacking.update(typed[: len(fork.outcomes) - 1])  # the last follows from the others
        return len(lacking) >= _TABLE

    def table(self, index: int) -> list[list[str]]:
        """Forks that each give a number for the same few outcomes; else nothing."""
        outcomes, rows = self._scenario.stages[index].outcomes, []
        for step, condition, fork in self._cases[index]:
            if not isinstance(fork, Fork) or fork.outcomes != outcomes or fork.counts or not fork.typed:
                return []
            parts = dict(self._amounts(step, fork))
            rows.append([condition, *(parts.get(self._name(step, outcome), "?") for outcome in outcomes)])
        if len(rows) < 2 or not 2 < len(outcomes) <= _MOST_COLUMNS:
            return []
        return [["Given", *(probability(self._name(step, outcome)) for outcome in outcomes)], *rows]

    def lines(self, index: int) -> Iterator[str]:
        stage = self._scenario.stages[index]
        for step, condition, fork in self._cases[index]:
            is_else = bool(stage.rules) and condition.strip().lower() == "otherwise"
            if isinstance(fork, str):
                words = "the path ends" if fork == "stop" else "this stage is left out"
            else:
                parts = self._amounts(step, fork)
                if len(parts) == 1 and _kind(fork) == "branches" and fork.typed and not is_else:
                    yield f"{probability(parts[0][0], condition)} = {parts[0][1]}"
                    continue
                words = self._fork(step, fork, parts)
            if words:
                yield f"{'Otherwise' if is_else else f'Given {condition}'}: {words}" if condition else words

    def _fork(self, step: Step, fork: Fork | OpenFork, parts: list[tuple[str, str]]) -> str:
        if not fork.typed and isinstance(fork, Fork):
            names = [self._name(step, outcome) for outcome in fork.outcomes]
            if (
                len(names) > 8
                and names[0].isdigit()
                and names == [str(int(names[0]) + n) for n in range(len(names))]
            ):
                names = [f"the numbers from {names[0]} to {names[-1]}"]
            verb = "are equally likely" if len(fork.outcomes) > 1 else "is certain"
            return f"{listing(names, most=len(names))} {verb}"
        if _kind(fork) == "urn":
            return "One is drawn at random from " + ", ".join(f"{count} × {name}" for name, count in parts)
        if _kind(fork) == "weights":
            return "{} = {}".format(*(" : ".join(side) for side in zip(*parts, strict=True)))
        return ", ".join(f"{probability(name)}\u00a0=\u00a0{amount}" for name, amount in parts)

    def _amounts(self, step: Step, fork: Fork | OpenFork) -> list[tuple[str, str]]:
        """Each outcome with its amount, but for those that are left to work out."""
        if isinstance(fork, OpenFork):
            amounts = list(fork.amounts)
        elif fork.counts:
            amounts = [Number(Fraction(count)) for count in fork.counts]
        else:
            amounts = list(fork.probabilities)
        spellings = list(fork.typed or [""] * len(amounts))
        if (left_out := self._answer_in(fork)) is not None:
            spellings = ["" if typed.lower() == "rest" else typed for typed in spellings]
            spellings[left_out] = "rest"
        parts = []
        for outcome, amount, typed in zip(fork.outcomes, amounts, spellings, strict=True):
            is_open = "rest" in (amount, typed.lower()) or (amount == "unknown" and _kind(fork) == "branches")
            if not is_open:
                shown = Format().show(amount) if isinstance(amount, Number) else None
                if isinstance(amount, Number) and amount.value in self._answers and _FORMULA.search(typed):
                    shown = None
                text = shown.text if shown and shown.exact else "?" if amount == "unknown" else typed
                is_sum = not shown and _kind(fork) != "branches" and not text.isalnum()
                parts.append((self._name(step, outcome), fenced(f"({text})" if is_sum else text)))
        return parts

    def _answer_in(self, fork: Fork | OpenFork) -> int | None:
        """The one branch that answers a question, if it can be left to work out from the others."""
        if not isinstance(fork, Fork) or fork.counts or not fork.typed or len(fork.outcomes) < 2:
            return None
        if fork.derived and not self._scenario.text:
            return None  # the file says which branch is given, and which is the rest
        found = [branch for branch, p in enumerate(fork.probabilities) if p.value in self._answers]
        return found[0] if len(found) == 1 else None

    def _name(self, step: Step, outcome: str) -> str:
        is_levelled = self._scenario.drawn and outcome != NONE
        return self._naming.alone(step, outcome) if is_levelled else self._naming.of(step, outcome).short


def _kind(fork: Fork | OpenFork) -> str:
    return fork.kind if isinstance(fork, OpenFork) else "urn" if fork.counts else "branches"


def _repeating(stage: Stage) -> str:
    times = {1: "once", 2: "twice"}.get(stage.most_steps or 0, f"{stage.most_steps or 0:,} times")
    if stage.until:
        until = fenced(printed(stage.until_text))
        words = f"Repeated until {until}, at most {times}" if stage.most_steps else f"Repeated until {until}"
    else:
        words = f"Done {times}"
    if stage.step_names:
        words += f" ({fenced(listing(stage.step_names))})"
    if any(not isinstance(rule.fork, str) and _kind(rule.fork) == "urn" for rule in stage.rules):
        return f"{words}, {'with' if stage.replace else 'without'} replacement"
    return f"{words}, each time with these chances"


def _estimate(estimate: Estimate) -> list[Given]:
    data = ", ".join(map(exact_spelling, estimate.data))
    return [
        Given("Prior", [fenced(f"{estimate.name} ~ {estimate.prior.text}")]),
        Given(
            "Likelihood",
            [fenced(f"each observation ~ {estimate.likelihood.text}")] if estimate.likelihood else [],
        ),
        Given("Data", [data] if data else []),
    ]


def _constants(scenario: Scenario, texts: Iterable[str]) -> list[str]:
    """The values of those names under `let` that the texts use."""
    printed = "\n".join(texts)
    return [
        fenced(f"{name} {Format().show(value).equated}")
        for name, value in scenario.constants.items()
        if isinstance(value, Number)
        and re.search(rf"(?<!\w){re.escape(name)}(?![\w(])", printed, re.IGNORECASE)
    ]
