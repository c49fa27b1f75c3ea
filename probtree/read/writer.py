"""A tree as drawn, written as a scenario file that reads back exactly."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from string import ascii_lowercase

import yaml

from probtree.errors import ProbtreeError, warn
from probtree.files import refuse_large
from probtree.letters import Symbolic, has_letters
from probtree.model.exercise import Question
from probtree.model.expressions import NONE, Least, Query, Step, contains
from probtree.model.scenario import Fork, Scenario
from probtree.notation import plain
from probtree.notation.formulas import in_python
from probtree.notation.policy import in_full
from probtree.numbers import Number, exact_text
from probtree.query import Names, parse_query
from probtree.query.literals import may_mark_thousands
from probtree.query.names import folded
from probtree.read.nodes import MAX_NESTING
from probtree.text import mentions

# What YAML would leave plain, but the reader would take for a merge, a range, a number or a word processor's sign.
_NEEDS_QUOTES = r"^<<$|\.\.|[…;“„‘–—−•]|^\d+( \d+)+$|^\W*[1-9]\d*\.\d{3}\W*$"


class _Inline(dict[str, object]):
    """Written on one line, in {…}."""


def scenario_text(scenario: Scenario, keeps_answers: bool = True) -> str:
    if 2 * len(scenario.levels) >= MAX_NESTING:
        raise ProbtreeError(f"a tree of {len(scenario.levels):,} levels nests too deeply for a scenario file")
    for question in filter(partial(_varies_tree, scenario), scenario.questions):
        warn(f"'{question.ask}' needs the tree for other values, so the file keeps it as text only")
    events = _events(scenario_fields(scenario, keeps_answers), _equal_numbers(scenario))
    dumper = yaml.CBaseDumper if yaml.__with_libyaml__ else yaml.BaseDumper
    text: str = yaml.emit(events, Dumper=dumper, allow_unicode=True, width=10**9)
    refuse_large(len(text), "this tree, written out,")
    return text


def scenario_fields(
    scenario: Scenario, keeps_answers: bool = True, taken: Iterable[tuple[Step, str]] = ()
) -> dict[str, object]:
    """The keys of the scenario's file that have a value. `taken` are the branches of a tree kept elsewhere."""
    levels = _levels(scenario, taken)
    stages = list(dict.fromkeys(step.stage for step in levels))
    document = {
        "title": scenario.title,
        "text": scenario.text,
        "language": scenario.conventions.language != "en" and scenario.conventions.language,
        "conventions": _Inline(scenario.conventions.chosen),
        "symbols": scenario.letters and scenario.letters.names,
        "let": _Inline(_constants_in_use(scenario)),
        "stages": tuple(levels.values())
        if all(isinstance(v, str) for v in levels.values())
        else list(levels.values()),
        "chronology": _chronology(scenario, stages),
        "tree": _tree(scenario) if scenario.drawn else None,
        "define": {definition.name: definition.text for definition in scenario.definitions},
        "labels": _labels(scenario),
        "payoff": {payment.event_text: payment.amount_text for payment in scenario.payoff},
        "goal": scenario.goal == "min" and "min",
        "utility": scenario.utility and scenario.utility.text,
        "questions": _questions(
            [_as_text(q) if _varies_tree(scenario, q) else q for q in scenario.all_questions], keeps_answers
        ),
    }
    return {key: value for key, value in document.items() if value}


def _varies_tree(scenario: Scenario, question: Question) -> bool:
    query = question.query or (question.ask and parse_query(question.ask, Names(scenario), question.place))
    return isinstance(query, Query) and contains(query.expression, Least)


def _as_text(question: Question) -> Question:
    return question._replace(ask="", text=question.text or question.ask, tolerance=None, precision=None)


def _chronology(scenario: Scenario, stages: list[int]) -> tuple[object, ...]:
    """Nothing where the order of the levels says it. The stages of a round stand in a list of their own."""
    if stages == sorted(stages) and not any(stage.round for stage in scenario.stages):
        return ()
    rounds: dict[range, list[str]] = {}
    for index in sorted(stages):
        rounds.setdefault(scenario.round_of(index), []).append(scenario.stages[index].name)
    return tuple(
        tuple(names) if scenario.stages[members[0]].round else names[0] for members, names in rounds.items()
    )


def _equal_numbers(scenario: Scenario) -> set[str]:
    """Outcomes such as `1` and `1.0`, which share a fork only if `outcomes` lists them in quotes."""
    names: set[str] = set()
    for stage in scenario.stages:
        spellings = Counter(stage.values.values())
        names |= {name for name, value in stage.values.items() if spellings[value] > 1}
    return names


def _levels(scenario: Scenario, taken: Iterable[tuple[Step, str]]) -> dict[Step, str | _Inline]:
    """A level lists its outcomes only where the tree alone would lose one, or merge two."""
    equal_numbers = _equal_numbers(scenario)
    shown: dict[int, set[str]] = {}
    for step, outcome in taken:
        shown.setdefault(step.stage, set()).add(outcome)
    for step, fork, _ in scenario.drawn:
        shown.setdefault(step.stage, set()).update(fork.outcomes)
    unreached = [
        Step(index, min(stage.most_steps or 1, MAX_NESTING))
        for index, stage in enumerate(scenario.stages)
        if stage.outcomes
    ]
    levels: dict[Step, str | _Inline] = {}
    for step in dict.fromkeys([*scenario.levels, *unreached]):
        stage, name = scenario.stages[step.stage], scenario.step_name(step)
        level = _Inline(name=name)
        if stage.repeats and name != (numbered := f"{stage.name}[{step.position}]"):
            level["step"] = numbered
        if stage.hidden:
            level["hidden"] = "true"
        distinct = {folded(outcome) for outcome in shown.get(step.stage, ()) if outcome != NONE}
        if (
            len(distinct) < len(stage.outcomes)
            or step not in scenario.levels
            or equal_numbers & set(stage.outcomes)
        ):
            level["outcomes"] = stage.outcomes
        levels[step] = level if len(level) > 1 else name
    return levels


def _tree(scenario: Scenario) -> dict[str, object]:
    written: dict[int, dict[str, object]] = {}
    for position in reversed(range(len(scenario.drawn))):  # children stand after their parents
        _, fork, children = scenario.drawn[position]
        assert isinstance(fork, Fork)
        if fork.is_decision:
            options = zip(fork.outcomes, children, strict=True)
            then = {o: _Inline() if child is None else {"then": written.pop(child)} for o, child in options}
            written[position] = {"decision": then if any(children) else fork.outcomes}
            continue
        branches: dict[str, object] = {
            outcome: _spelling(p) if child is None else {"p": _spelling(p), "then": written.pop(child)}
            for outcome, p, child in zip(fork.outcomes, fork.probabilities, children, strict=True)
        }
        written[position] = branches if any(children) else _Inline(branches)
    return written[0]


def _spelling(number: Number) -> str:
    if has_letters(number.value):
        return in_python(number.value, number.style, keeps_names=True)
    if isinstance(number.value, Symbolic):
        raise ProbtreeError(
            f"a scenario file cannot hold the irrational number {float(number.value):.6g}… of this tree",
            hint="draw it with 'render --reverse', or give the unknown a rounded value under 'let'",
        )
    if number.style == "fraction" and number.over and 1 < number.over < 10**18:
        return f"{number.value * number.over}/{number.over}"
    spelling = plain(in_full(number.value, number.style))
    return f"{spelling}0" if may_mark_thousands(spelling.removeprefix("-")) else spelling  # not thousands


def _constants_in_use(scenario: Scenario) -> dict[str, str]:
    texts = [question.ask for question in scenario.questions if not _varies_tree(scenario, question)]
    texts += [definition.text for definition in scenario.definitions]
    texts += [text for payment in scenario.payoff for text in (payment.event_text, payment.amount_text)]
    texts += [scenario.utility.text] if scenario.utility else []
    wording = " ".join(" ".join(texts).split())
    operands = set(Names(scenario).operands)
    factors = {
        letter for word in re.findall(r"[^\W\d_]+", wording) if set(word) <= operands for letter in word
    }
    return {
        name: _spelling(value)
        for name, value in scenario.constants.items()
        if isinstance(value, Number)
        and not (scenario.letters and name in scenario.letters.names)
        and (
            name in scenario.unknowns
            or name in factors  # of a product such as `np`
            or mentions(wording, name)
        )
    }


def _labels(scenario: Scenario) -> dict[str, str]:
    return {
        owner if outcome is None else f"{owner} = {outcome}": label
        for (owner, outcome), label in scenario.labels.items()
    }


def _questions(questions: Sequence[Question], keeps_answers: bool) -> list[object]:
    written: list[object] = []
    for number, group in groupby(questions, lambda question: question.number.rstrip(ascii_lowercase)):
        first, *others = group
        parts = [_question(part, keeps_answers) for part in (first, *others)]
        lead = {"text": first.lead} if first.lead else {}
        written += parts if first.number == number else [{**lead, "parts": parts}]
    return written


def _question(question: Question, keeps_answer: bool) -> str | Mapping[str, object]:
    fields = {
        "ask": question.ask,
        "text": question.text,
        "answer": keeps_answer and question.answer,
        "tolerance": question.tolerance is not None and plain(in_full(question.tolerance)),
        "precision": question.precision and str(question.precision),
        "points": question.points != 1 and exact_text(question.points),
        "lines": question.lines is not None and str(question.lines),
    }
    fields = {key: value for key, value in fields.items() if value}
    return question.ask if list(fields) == ["ask"] else fields


def _events(document: object, quoted: set[str]) -> Iterator[yaml.Event]:
    """Tuples and `_Inline`s go on one line. The emitter adds quotes wherever YAML needs them."""
    yield from (yaml.StreamStartEvent(), yaml.DocumentStartEvent())
    pending: list[object] = [document]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            yield yaml.ScalarEvent(
                None,
                None,
                (True, True),
                item,
                style="'" if item in quoted or re.search(_NEEDS_QUOTES, item) else None,
            )
        elif isinstance(item, dict):
            yield yaml.MappingStartEvent(None, None, True, flow_style=isinstance(item, _Inline))
            pending += [
                yaml.MappingEndEvent(),
                *(part for pair in reversed(item.items()) for part in reversed(pair)),
            ]
        elif isinstance(item, list | tuple):
            yield yaml.SequenceStartEvent(None, None, True, flow_style=isinstance(item, tuple))
            pending += [yaml.SequenceEndEvent(), *reversed(item)]
        elif isinstance(item, yaml.Event):
            yield item
    yield from (yaml.DocumentEndEvent(), yaml.StreamEndEvent())
