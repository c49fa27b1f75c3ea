"""A scenario's names, found as people type them: in any letter case, under any spelling of "not"."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from copy import copy
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Generic, TypeVar

from probtree.errors import ProbtreeError, listing, nearest, suggestion
from probtree.model.expressions import LAST, WHOLE, Expression, Quantity, Step
from probtree.model.scenario import Definition, Scenario
from probtree.notation import label, plain
from probtree.query import nouns
from probtree.query.complements import NOT_SIGNS, complemented, with_not_sign
from probtree.query.cursor import KEYBOARD_SIGNS
from probtree.query.literals import read_outcome

ENGLISH_ONLY = "phrases are read in English only"
_PLAIN_SIGNS = str.maketrans("‘’“”−–", "''\"\"--", "\u200e") | KEYBOARD_SIGNS

_Meaning = TypeVar("_Meaning")


def tidied(name: str) -> str:
    """The name with one kind of space, quote and dash, and `¬` for a leading "not"."""
    text = " ".join(name.split())
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(_PLAIN_SIGNS)
    if text[:4].lower() == "not ":
        return f"¬{text[4:]}"
    return f"¬{text[1:].lstrip()}" if len(text) > 1 and text[0] in NOT_SIGNS else text


@lru_cache(4096)
def folded(name: str) -> str:
    """Equal for names that are alike."""
    return name if name.isdecimal() and name.isascii() else tidied(name).casefold()


def identity(name: str) -> str:
    """Equal for two spellings of one outcome. Genotypes, such as A and a or Aa and aa, differ by case alone."""
    if name.isdecimal():
        return name
    text = with_not_sign(tidied(name))
    lower = text.casefold()
    letters = lower.removeprefix("¬")
    return text if len(letters) == 1 or letters[::2] == letters[1::2] else lower


_DECISION_WORDS = {
    **dict.fromkeys(("EMV", "EV"), "write E(payoff)"),
    **dict.fromkeys(("CE", "EU"), "write CE(payoff) or E(utility)"),
    **dict.fromkeys(
        ("EVPI", "EVSI"), "name the stage: EVPI(STAGE) for knowing it, EVSI(STAGE) for seeing a test"
    ),
    **dict.fromkeys(("POLICY", "STRATEGY"), "write policy on its own; to force an option, add --do OPTION"),
}


class Lexicon(Generic[_Meaning]):
    """Names with their meanings."""

    def __init__(self, entries: Iterable[tuple[str, _Meaning]]) -> None:
        self._entries: dict[str, list[tuple[str, _Meaning]]] = {}
        for name, meaning in entries:
            self._entries.setdefault(folded(name), []).append((name, meaning))

    def also_as(self, entries: Iterable[tuple[str, str, _Meaning]]) -> Lexicon[_Meaning]:
        """With further spellings, each before the name and the meaning that it stands for."""
        wider: Lexicon[_Meaning] = Lexicon(())
        wider._entries = dict(self._entries)
        for spelling, name, meaning in entries:
            if (name, meaning) not in (alike := wider.alike(spelling)):
                wider._entries[folded(spelling)] = [*alike, (name, meaning)]
        return wider

    def longest_from(self, character: str) -> int:
        """The length of the longest name that may be typed with this first character."""
        return self._longest.get(character.lower() if character.isascii() else "", 0)

    @cached_property
    def _longest(self) -> dict[str, int]:
        longest = {}
        for name in sorted(self._entries, key=len):
            first = unicodedata.normalize("NFD", name[:1])[:1]  # its accent may be typed apart
            for character in ("", *NOT_SIGNS, "n", "(", name[1]) if first == "¬" != name else ("", first):
                longest[character] = len(name)
        return longest

    @property
    def has_alike(self) -> bool:
        return max(map(len, self._entries.values()), default=0) > 1

    def __iter__(self) -> Iterator[str]:
        return (name for entries in self._entries.values() for name, _ in entries)

    def alike(self, text: str) -> list[tuple[str, _Meaning]]:
        return self._entries.get(folded(text), [])

    def find(self, text: str) -> list[tuple[str, _Meaning]]:
        return closest(text, self.alike(text))


def names_meant(text: str, names: Iterable[str]) -> list[str]:
    """Those that the text may stand for, as they are spelt there."""
    return [name for name, _ in Lexicon((name, name) for name in names).find(text)]


def closest(text: str, alike: list[tuple[str, _Meaning]]) -> list[tuple[str, _Meaning]]:
    """Of names that are alike, those that match the text best."""
    if len(alike) < 2:
        return alike
    same_case = [entry for entry in alike if tidied(entry[0]) == tidied(text)]
    # Two spellings of "not" are told apart within one stage, and stay ambiguous between stages.
    is_one_stage = len({meaning for _, meaning in same_case}) == 1
    return [entry for entry in same_case if is_one_stage and entry[0] == text] or same_case or alike


class Names:
    """What a query may name. Only the first `visible` stages count, as in a key of `given`."""

    def __init__(self, scenario: Scenario, visible: int | None = None, parent: Names | None = None) -> None:
        self.scenario = scenario
        self.stages = scenario.stages
        self.visible = len(self.stages) if visible is None else visible
        self._root: Names = parent or self
        self.this_round: Collection[int] = ()  # stages that the round has just taken, which need no [-1]
        self.running: Collection[int] = ()  # stages that may take further steps, as in their own `until`
        # What each name from `define` stands for, outside and inside count(…); None while it is being read.
        self.expansions: dict[tuple[str, bool], Expression | None] = {}
        self._by_value: dict[int, dict[Fraction, list[str]]] = {}

    def up_to(self, visible: int, this_round: Collection[int] = (), running: Collection[int] = ()) -> Names:
        names = Names(self.scenario, visible, self._root)
        names.this_round, names.running = this_round, running
        return names

    @cached_property
    def with_labels(self) -> Names:
        """Outcomes and stages may also go by their labels, as they do in figures."""
        names, outcomes, operands = copy(self), [], []
        for (owner, outcome), text in self.scenario.labels.items():
            spelling = plain(label(text))
            for name, step in self.operands.find(owner):
                if isinstance(step, Step) and outcome is not None:
                    outcomes.append((spelling, outcome, step.stage))
                elif not self.operands.alike(spelling):
                    operands.append((spelling, name, step))
        names.outcomes, names.operands = self.outcomes.also_as(outcomes), self.operands.also_as(operands)
        return names

    @cached_property
    def outcomes(self) -> Lexicon[int]:
        """Each outcome, with its stage."""
        if self._root is not self:
            return self._root.outcomes
        return Lexicon((name, index) for index, stage in enumerate(self.stages) for name in stage.outcomes)

    @cached_property
    def shares_outcomes(self) -> bool:
        """Whether two stages may have an outcome of one name."""
        if self._root is not self:
            return self._root.shares_outcomes
        return self.outcomes.has_alike

    @cached_property
    def operands(self) -> Lexicon[Quantity | Definition]:
        """Stages, steps with names of their own, constants and definitions."""
        if self._root is not self:
            return self._root.operands
        entries: list[tuple[str, Quantity | Definition]] = list(self.scenario.constants.items())
        entries += [(definition.name, definition) for definition in self.scenario.definitions]
        for index, stage in enumerate(self.stages):
            entries.append((stage.name, self.scenario.whole_stage(index)))
            entries += [(name, Step(index, position)) for position, name in enumerate(stage.step_names, 1)]
        return Lexicon(entries)

    def by_value(self, stage: int) -> Mapping[Fraction, list[str]]:
        """The stage's outcomes that read as each number."""
        if stage not in self._by_value:
            names = self._by_value[stage] = defaultdict(list)
            for name, value in self.stages[stage].values.items():
                names[value].append(name)
        return self._by_value[stage]

    def stages_of(self, step: Step) -> range:
        return range(self.visible) if step.stage == LAST else range(step.stage, step.stage + 1)

    def outcomes_of(self, step: Step) -> list[str]:
        return [outcome for index in self.stages_of(step) for outcome in self.stages[index].outcomes]

    def find_outcomes(self, text: str, stages: range | None = None) -> list[tuple[str, int]]:
        """The outcomes of these stages, or of any visible one, that go by this text."""
        if not (alike := self.outcomes.alike(text)):
            return alike
        within = range(self.visible) if stages is None else stages
        return closest(text, [entry for entry in alike if entry[1] in within])

    def find_spelt(self, text: str, stages: range | None = None) -> list[tuple[str, int]]:
        """Also with `A′` or `Ā` for an outcome `¬A`, where the text can only be an outcome."""
        found = self.find_outcomes(text, stages) or self.find_outcomes(with_not_sign(text), stages)
        if found or not complemented(text):
            return found
        every = ((name, at) for at in stages or range(self.visible) for name in self.stages[at].outcomes)
        return [entry for entry in every if identity(entry[0]) == identity(text)]

    def others_than(self, text: str) -> list[tuple[str, int]]:
        """The other outcomes of the stages that have this one."""
        found = self.find_outcomes(text)
        return [(each, at) for name, at in found for each in self.stages[at].outcomes if each != name]

    def find_counted(self, text: str) -> list[tuple[str | None, int]]:
        """What the text counts, in the singular or the plural: outcomes, or with None the steps of a stage."""
        for stem in (text, *nouns.stems(text)):
            if outcomes := self.find_spelt(stem):
                return [*outcomes]
            if operands := self.operands.find(stem):
                steps = (step for _, step in operands if isinstance(step, Step) and step.position == WHOLE)
                return [(None, step.stage) for step in steps if step.stage < self.visible]
        return []

    def outcomes_named(self, text: str, step: Step) -> frozenset[str]:
        """The outcomes of the step that the text names, or that equal it as numbers."""
        found: set[str] = set()
        by_stage: dict[int, list[tuple[str, int]]] = {}
        stages = self.stages_of(step)
        for name, index in self.outcomes.alike(text):
            if index in stages:
                by_stage.setdefault(index, []).append((name, index))
        for alike in by_stage.values():
            own = closest(text, alike)
            if len(own) > 1:
                raise ambiguity(text, [name for name, _ in own])
            if not self._is_another_genotype(text, own[0][0], step):
                found.add(own[0][0])
        value, values = read_outcome(text), self.values_of(step)
        if value is not None and not (found and _is_code(text)):
            equal = (name for index in stages for name in self._root.by_value(index).get(value, ()))
            found |= {name for name in equal if not (found and _is_code(name))}
        is_numeric = bool(values) and (step.stage == LAST or self.stages[step.stage].is_numeric)
        if found or (value is not None and is_numeric and "," not in text):
            return frozenset(found)
        if base := complemented(text):
            found = {
                name
                for name, _ in self.find_spelt(text, stages)
                if not self._is_another_genotype(f"¬{base}", name, step)
                and not self._is_another_genotype(base, complemented(name) or name, step)
            }
            if found:
                return frozenset(found)
        owner = "any stage" if step.stage == LAST else self.stages[step.stage].name
        is_list = "," in text and all(map(self.find_outcomes, text.split(",")))
        hint = f"for one of several, write in {{{text.replace(',', ', ')}}}" if is_list else None
        is_repeated = step.stage != LAST and self.stages[step.stage].repeats
        if is_repeated and text and set(text) <= set(self.outcomes_of(step)):
            hint = f"for a sequence of steps, write [{', '.join(text)}]"
        raise ProbtreeError(
            f"'{text}' is not an outcome of {owner}", hint=hint or suggestion(text, self.outcomes_of(step))
        )

    def _is_another_genotype(self, text: str, name: str, step: Step) -> bool:
        """`b` is not a way to type `B` in a scenario that has both."""
        if text == name or identity(text) == identity(name):
            return False
        holders = (self.stages[index].outcomes for typed, index in self.outcomes.alike(text) if typed == text)
        return any(step.stage != LAST or name in held for held in holders)

    def values_of(self, step: Step) -> Mapping[str, Fraction]:
        if step.stage != LAST:
            return self.stages[step.stage].values
        return {name: value for i in self.stages_of(step) for name, value in self.stages[i].values.items()}

    def unknown_name(self, text: str) -> ProbtreeError:
        for _, index in self.outcomes.alike(text):
            if index >= self.visible:
                return self.too_early(text, index)
        for stage in self.stages:
            if stage.round_name and folded(stage.round_name) == folded(text):
                way = f"name one of its stages: {stage.name}[2], or count({stage.name}) for the number of rounds"
                return ProbtreeError(f"'{text}' is a round, which has no outcome of its own", hint=way)
        labelled = [key for key, label in self.scenario.labels.items() if label.casefold() == text.casefold()]
        if labelled:
            owner, named = labelled[0]
            return ProbtreeError(f"'{text}' is a label, not a name", hint=f"write {named or owner}")
        outcomes = [outcome for stage in self.stages[: self.visible] for outcome in stage.outcomes]
        hint = suggestion(text, [*outcomes, *self.operands])
        if (opposite := complemented(text, lenient=True)) and self.find_outcomes(opposite):
            hint = f"write not {opposite}"
        elif self.scenario.payoff and text.upper() in _DECISION_WORDS:
            hint = _DECISION_WORDS[text.upper()]
        elif " then " in text and all(self.find_outcomes(part.strip()) for part in text.split(" then ")):
            hint = f"write {text.replace(' then ', ', ')}"
        elif len(text) == len(set(text)) == 2 and all(map(self.find_outcomes, text)):
            hint = f"for both events, write {text[0]}, {text[1]}"
        elif hint and " " in text and not self.scenario.conventions.is_english:
            hint = f"{ENGLISH_ONLY}, such as 'at least one' and 'number of'; for a name, {hint}"
        elif not self.stages and not nearest(text, self.operands):
            hint = "a number may use names from 'let', 'symbols' and 'unknowns'; what depends on earlier steps goes under a stage's 'given'"
        return ProbtreeError(f"unknown name '{text}'", hint=hint)

    def too_early(self, text: str, stage: int) -> ProbtreeError:
        return ProbtreeError(
            f"'{text}' belongs to {self.stages[stage].name}, which has not happened at this point",
            hint="a condition here can look only at earlier steps",
        )


def _is_code(name: str) -> bool:
    """`00` and `01` are names of their own beside `0` and `1`."""
    return name[:1] == "0" and name[1:2].isdigit()


def ambiguity(text: str, meanings: Iterable[str], more: str = "") -> ProbtreeError:
    hint = f"write {listing(meanings, 'or')}{more}"
    return ProbtreeError(f"'{text}' could mean more than one thing", hint=hint)
