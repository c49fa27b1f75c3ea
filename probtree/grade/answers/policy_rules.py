"""The rules that a typed policy states: which option, in which case."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, product
from typing import NamedTuple

from probtree.grade.answers.policy_words import Word
from probtree.grade.answers.unreadable import Cause, Unreadable
from probtree.model.expressions import Event, Is, Logic, Not, Step, all_of
from probtree.model.scenario import Scenario
from probtree.solve.decisions.dependence import stages_read

_MOST_CONDITIONS = 12  # of one sentence


class PolicyRule(NamedTuple):
    options: dict[int, frozenset[str]]  # by decision
    is_denied: bool  # it rules them out
    case: Event
    rounds: range  # empty for all
    is_otherwise: bool


@dataclass(eq=False)
class _Action:
    options: dict[int, frozenset[str]]
    is_denied: bool
    is_otherwise: bool = False


@dataclass(eq=False)
class _Condition:
    is_exception: bool = False
    events: list[Event] = field(default_factory=list)
    has_or: bool = False  # between different stages
    rounds: range = range(0)

    @property
    def event(self) -> Event:
        if self.has_or and (len(self.events) > 2 or any(isinstance(e, Not) for e in self.events)):
            raise Unreadable(Cause.NO_POLICY)
        event = Logic("or", tuple(self.events)) if self.has_or else all_of(self.events)
        return Not(event) if self.is_exception else event


_Part = _Action | _Condition | None  # None is a comma


def rules_in(scenario: Scenario, words: Iterable[Word]) -> list[PolicyRule]:
    sentences = (list(run) for is_end, run in groupby(words, lambda word: word.kind == "end") if not is_end)
    return [rule for sentence in sentences for rule in _rules(scenario, _Sentence(scenario, sentence).parts)]


class _Sentence:
    def __init__(self, scenario: Scenario, words: list[Word]) -> None:
        self._scenario, self._decisions = scenario, scenario.decision_stages()
        self.parts: list[_Part] = []
        self._open: _Condition | None = None  # that further outcomes join
        self._pending: set[str] = set()  # the words since the last name
        self._stages: set[int] = set()  # that have been named since the last option
        for word, following in zip(words, [*words[1:], Word("comma")], strict=True):
            self._read(word, following)
        if self._pending & {"not", "or", "otherwise"}:
            raise Unreadable(Cause.NO_POLICY)

    def _read(self, word: Word, following: Word) -> None:
        last = self.parts[-1] if self.parts else None
        if word.kind in ("stage", "round"):
            self._stages |= set(word.outcomes)
        if word.kind in ("if", "unless"):
            is_exception = (word.kind == "unless") != ("not" in self._pending)
            is_joined = self._open and not (self._open.events or is_exception or self._open.is_exception)
            if not is_joined:
                self._begin(_Condition(is_exception))
            self._pending = set()
        elif word.kind == "round":
            if self._pending & {"not", "or"} or (self._open and self._open.rounds and not self._open.events):
                raise Unreadable(Cause.NO_POLICY)
            if not self._open or self._open.rounds or self._pending:
                self._begin(_Condition())
            assert self._open
            self._open.rounds, self._pending = word.rounds, set()
        elif word.event:
            self._add(word.event)
        elif word.kind == "name":
            self._name(word)
        elif (
            word.kind == "otherwise"
            and isinstance(last, _Action)
            and following.kind == "comma"
            and not self._pending
        ):
            last.is_otherwise = True
        else:
            self._pending.add(word.kind)
            if word.kind == "otherwise" or (word.kind == "then" and self._open and self._open.events):
                self._open = None

    def _begin(self, part: _Action | _Condition) -> None:
        self.parts += [None, part] if self._pending & {"comma", "otherwise"} else [part]
        self._open = part if isinstance(part, _Condition) else None

    def _name(self, word: Word) -> None:
        found = {s: o for s, o in word.outcomes.items() if s in self._stages} or word.outcomes
        options = {stage: names for stage, names in found.items() if stage in self._decisions}
        outcomes = {stage: names for stage, names in found.items() if stage not in options}
        is_awaited = self._open and not (self._open.events or self._open.rounds)
        if options and not is_awaited and not (outcomes and self._open and self._pending <= {"or"}):
            self._act(options)
            return
        steps = outcomes or options
        if len(steps) > 1 and not self._scenario.drawn:
            raise Unreadable(Cause.NO_POLICY)
        events = [Is(Step(s, -1 if self._scenario.stages[s].repeats else 1), o) for s, o in steps.items()]
        self._add(events[0] if len(events) == 1 else Logic("or", tuple(events)))
        self._stages -= set(steps) if len(word.outcomes) > 1 else set()

    def _act(self, options: dict[int, frozenset[str]]) -> None:
        last = self.parts[-1] if self.parts else None
        if "or" not in self._pending:
            self._begin(_Action(options, "not" in self._pending, "otherwise" in self._pending))
        elif (
            isinstance(last, _Action)
            and not last.is_denied
            and "not" not in self._pending
            and options.keys() & last.options
        ):
            last.options = {s: last.options.get(s, frozenset()) | o for s, o in options.items()}
        else:
            raise Unreadable(Cause.NO_POLICY)
        self._pending, self._stages = set(), set()

    def _add(self, event: Event) -> None:
        if not self._open:
            self._begin(_Condition())
        assert self._open
        events = self._open.events
        last = events[-1] if events else None
        if "not" in self._pending:
            event = Not(event)
        if isinstance(event, Is) and isinstance(last, Is) and event.step == last.step:
            events[-1] = Is(event.step, event.outcomes | last.outcomes)
        else:
            self._open.has_or |= bool(events) and "or" in self._pending
            events.append(event)
        self._pending = set()


def _rules(scenario: Scenario, parts: list[_Part]) -> Iterator[PolicyRule]:
    """Each condition goes with the option before it or after it: the nearest, and one to each if that can be."""
    conditions = [part for part in parts if isinstance(part, _Condition)]
    if len(conditions) > _MOST_CONDITIONS or not all(each.events or each.rounds for each in conditions):
        raise Unreadable(Cause.NO_POLICY)

    def strain(pairing: tuple[tuple[_Action, int], ...]) -> int:
        cases = [action for (action, _), each in zip(pairing, conditions, strict=True) if each.events]
        return sum(commas for _, commas in pairing) + len(cases) - len(set(cases))

    pairings = sorted(product(*(_partners(scenario, parts, each) for each in conditions)), key=strain)
    if not pairings or (len(pairings) > 1 and strain(pairings[0]) == strain(pairings[1])):
        raise Unreadable(Cause.NO_POLICY)
    owners, rounds = (
        {each: action for each, (action, _) in zip(conditions, pairings[0], strict=True)},
        range(0),
    )
    for action in (part for part in parts if isinstance(part, _Action)):
        own = [each for each in conditions if owners[each] is action]
        rounds = next((each.rounds for each in own if each.rounds), rounds)
        case = all_of(each.event for each in own if each.events)
        yield PolicyRule(action.options, action.is_denied, case, rounds, action.is_otherwise)


def _partners(scenario: Scenario, parts: list[_Part], condition: _Condition) -> list[tuple[_Action, int]]:
    """The options on either side that can know the case, each with the number of commas on the way."""
    at, found = parts.index(condition), []
    read = stages_read(scenario, condition.events, len(scenario.stages))
    for side in (parts[:at][::-1], parts[at + 1 :]):
        between = next((n for n, part in enumerate(side) if isinstance(part, _Action)), None)
        if between is not None and isinstance(action := side[between], _Action) and not action.is_otherwise:
            is_known = _can_know(scenario, max(action.options), read)
            found += [(action, side[:between].count(None))] if is_known else []
    return found[:1] if condition.is_exception else found


def _can_know(scenario: Scenario, decision: int, stages: set[int]) -> bool:
    """In a drawn tree, one name may stand at several levels, of which one is enough."""
    end = scenario.round_of(decision).stop if scenario.stages[decision].repeats else decision
    known = [stage < end and not scenario.stages[stage].hidden for stage in stages]
    return all(known) or (bool(scenario.drawn) and any(known))
