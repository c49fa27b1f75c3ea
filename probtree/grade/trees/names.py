"""Which of the exercise's stages and outcomes a student's names stand for."""

from __future__ import annotations

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache
from itertools import takewhile
from typing import NamedTuple, cast

from probtree.model.arithmetic import RELATIONS
from probtree.model.expressions import NONE, WHOLE, Relation, Step
from probtree.model.scenario import Scenario
from probtree.query import Names, read_outcome
from probtree.query.complements import NOT_SIGNS, NOT_SUFFIXES, with_not_sign
from probtree.query.names import Lexicon, tidied
from probtree.query.number_words import ORDINALS, SMALL

_DEFAULT_NAME = re.compile(r"(?:stage|step|level) ?\d+", re.IGNORECASE)
_POSITION = re.compile(rf"\[?(\d{{1,6}})(?:st|nd|rd|th)?\]?|\b({'|'.join(ORDINALS)})\b", re.IGNORECASE)
_OTHERS = ("other", "others", "otherwise", "else")
_TRUTHS = {"yes": True, "true": True, "no": False, "false": False}
_SIGNS = {"+": "pos", "-": "neg", "−": "neg"}
_NUMBERS = {word: str(number) for number, word in enumerate(SMALL[:11])}
_RANGE = re.compile(r"(\d{1,9}) ?(?:-|–|\.\.|to) ?(\d{1,9})")
_BOUND = re.compile(r"(<=|>=|<|>) ?(\d{1,9})")
_EITHER = re.compile(r" or |, ?|/")
_NEGATING = re.compile(r"n['’]t|\b(?:no[nt]?|never|without|except|un)\b|[≠<>\\]", re.IGNORECASE)
_MOST_GUESSED = 200  # outcomes of a stage, each of which is compared with a name


class NameMatch(NamedTuple):
    """Several outcomes for `not 6`; none for a name that the stage does not have."""

    outcomes: tuple[str, ...] = ()
    is_guess: bool = False  # from an abbreviation, a misspelling or yes and no


class StageMatch(NamedTuple):
    """A student's fork as one of this stage. The better reading has the greater `score`."""

    score: tuple[bool, int, bool]
    stage: int
    position: int  # WHOLE where the student's name does not say
    meanings: tuple[NameMatch, ...]


class Matcher:
    def __init__(self, names: Names, student: Scenario) -> None:
        self._names, self._exercise, self._student = names, names.scenario, student
        steps: list[tuple[str, Step]] = []
        for index, stage in enumerate(names.stages):
            own = [(stage.name, WHOLE), *((name, n) for n, name in enumerate(stage.step_names, 1))]
            for name, position in own:
                texts = dict.fromkeys((name, self._exercise.stage_label(name)))
                steps += [(text, Step(index, position)) for text in texts]
        self._steps = Lexicon(steps)
        self._spellings, self._readings = cache(self._spellings_of), cache(self._readings_of)
        self._meaning = cache(self._meaning_of)  # an urn's forks differ, but its names recur

    def readings(self, step: Step, outcomes: tuple[str, ...], possible: tuple[bool, ...]) -> list[StageMatch]:
        """The best first. `possible` tells the branches whose probability is not 0."""
        stage = self._student.stages[step.stage]
        is_named = stage.step_names or not stage.rules
        return self._readings(step if is_named else Step(step.stage, WHOLE), outcomes, possible)

    def _readings_of(
        self, step: Step, outcomes: tuple[str, ...], possible: tuple[bool, ...]
    ) -> list[StageMatch]:
        named, found = self._named(step), []
        texts = [(outcome, self._student.label(step, outcome)) for outcome in outcomes]
        for stage in range(len(self._exercise.stages)):
            meanings = self._meanings(stage, texts)
            if not all(meaning.outcomes for meaning in meanings):
                shorter = self._meanings(stage, [(name,) for name in _without_shared_ends(outcomes)])
                if all(meaning.outcomes for meaning in shorter):
                    meanings = tuple(meaning._replace(is_guess=True) for meaning in shorter)
            fit = sum(
                (2 - meaning.is_guess) * (1 + 9 * is_possible)
                for meaning, is_possible in zip(meanings, possible, strict=True)
                if meaning.outcomes not in ((), (NONE,))
            )
            is_named = named is not None and named.stage == stage
            position = named.position if named and is_named else WHOLE
            if fit or is_named:
                found.append(StageMatch((is_named and fit > 0, fit, is_named), stage, position, meanings))
        return sorted(found, key=lambda reading: reading.score, reverse=True)

    def _named(self, step: Step) -> Step | None:
        """The stage or step that the student's level is named after: `Draw[2]`, `Second draw`, or a label."""
        name, stages = self._student.step_name(step), self._exercise.stages
        for text in (name, self._student.stage_label(name)):
            if _DEFAULT_NAME.fullmatch(text):
                continue
            if len(found := self._steps.find(text)) == 1:
                return found[0][1]
            if number := _POSITION.search(text):
                position = int(number[1]) if number[1] else ORDINALS.index(number[2].lower()) + 1
                found = self._steps.find(text.replace(number[0], " ", 1).strip(" _-#"))
                stage = found[0][1].stage if found else 0
                if found or len(stages) == 1:
                    return Step(stage, position if stages[stage].repeats else WHOLE)
        return None

    def _meanings(self, stage: int, branches: Sequence[tuple[str, ...]]) -> tuple[NameMatch, ...]:
        """No outcome goes to two branches: plain names claim theirs first, and `other` gets what is left."""
        wanted = [self._meaning(stage, texts) for texts in branches]
        claimed: set[str] = set()
        for index in sorted(range(len(wanted)), key=lambda n: (len(wanted[n].outcomes), wanted[n].is_guess)):
            own = tuple(outcome for outcome in wanted[index].outcomes if outcome not in claimed)
            if own != wanted[index].outcomes and branches[index][0].casefold() not in _OTHERS:
                own = ()  # `not win` beside `draw` is not just what is left
            own = () if len(own) == len(self._exercise.stages[stage].outcomes) > 1 else own  # a lone `other`
            claimed.update(own)
            wanted[index] = NameMatch(own, wanted[index].is_guess)
        return tuple(wanted)

    def _meaning_of(self, stage: int, texts: tuple[str, ...]) -> NameMatch:
        outcomes = next(filter(None, (self._plain(stage, text) for text in texts)), None)
        return NameMatch(outcomes) if outcomes else self._guess(stage, texts)

    def _spellings_of(self, index: int) -> tuple[Lexicon[str], Lexicon[str]]:
        """The stage's outcomes by their names, and by their labels."""
        stage = self._exercise.stages[index]
        owners = {stage.name, *stage.step_names}
        labels = [(text, o) for (owner, o), text in self._exercise.labels.items() if o and owner in owners]
        return Lexicon((_plainly(o), o) for o in stage.outcomes), Lexicon((_plainly(t), o) for t, o in labels)

    def _lookup(self, stage: int, text: str) -> tuple[str, ...]:
        for lexicon in self._spellings(stage):
            if len(found := {outcome for _, outcome in lexicon.find(text)}) == 1:
                return tuple(found)
        values = self._exercise.stages[stage].values
        value = read_outcome(text) if values else None
        return () if value is None else tuple(outcome for outcome in values if values[outcome] == value)[:1]

    def _plain(self, stage: int, text: str) -> tuple[str, ...]:
        if text == NONE:
            return (NONE,)
        if len(exact := self._names.find_outcomes(text, range(stage, stage + 1))) == 1:
            return (exact[0][0],)
        text = _plainly(text)
        return self._lookup(stage, text) or self._others(stage, self._lookup(stage, _opposite(text)))

    def _others(self, stage: int, outcomes: tuple[str, ...]) -> tuple[str, ...]:
        return outcomes and tuple(o for o in self._exercise.stages[stage].outcomes if o not in outcomes)

    def _guess(self, stage: int, texts: tuple[str, ...]) -> NameMatch:
        outcomes = self._exercise.stages[stage].outcomes
        if self._names.find_outcomes(texts[0]) and texts[0].lower() not in (*_OTHERS, *_TRUTHS):
            return NameMatch()  # it is another stage's
        for word in (_plainly(text).casefold() for text in texts):
            if word in _OTHERS:
                return NameMatch(outcomes, True)
            negative = tuple(outcome for outcome in outcomes if _plainly(outcome).startswith("¬"))
            if word in _TRUTHS and len(outcomes) == 2 and len(negative) == 1:
                return NameMatch(self._others(stage, negative) if _TRUTHS[word] else negative, True)
            if word in _TRUTHS:
                continue
            found = self._resembling(stage, word)
            if not found and word[0] == "¬":
                found = self._others(stage, self._resembling(stage, word[1:]))
            if found:
                return NameMatch(found, True)
        return NameMatch()

    def _resembling(self, stage: int, word: str) -> tuple[str, ...]:
        """The outcomes that the word lists or bounds; else the one that it shortens, spells out or misspells."""
        if group := self._group(stage, word):
            return group
        word = _SIGNS.get(word, word)
        if any(map(str.isdigit, word)) or len(self._exercise.stages[stage].outcomes) > _MOST_GUESSED:
            return ()
        found = {
            outcome
            for lexicon in self._spellings(stage)
            for name in lexicon
            if word.strip("¬")
            and (_is_short_for(word, name.casefold()) or _is_misspelling(word, name.casefold()))
            for _, outcome in lexicon.find(name)
        }
        return tuple(found) if len(found) == 1 else ()

    def _group(self, stage: int, word: str) -> tuple[str, ...]:
        """`draw or lose`, `six`, `1-5`, `> 4`, `even`."""
        values = self._exercise.stages[stage].values
        if span := _RANGE.fullmatch(word):
            return tuple(o for o in values if int(span[1]) <= values[o] <= int(span[2]))
        if bound := _BOUND.fullmatch(word.replace("≤", "<=").replace("≥", ">=")):
            return tuple(o for o in values if RELATIONS[cast(Relation, bound[1])](values[o], int(bound[2])))
        if word in ("even", "odd") and values:
            return tuple(o for o in values if values[o] % 2 == int(word == "odd"))
        parts = [self._lookup(stage, _NUMBERS.get(part, part)) for part in _EITHER.split(word) if part]
        return tuple(dict.fromkeys(o for part in parts for o in part)) if all(parts) else ()


def _shared_start(texts: list[str]) -> str:
    columns = takewhile(lambda letters: len(set(letters)) == 1, zip(*texts, strict=False))
    return "".join(letters[0] for letters in columns)


def _without_shared_ends(names: tuple[str, ...]) -> list[str]:
    """Without what all names of a fork share, as in `1st red`, `R₂`, `P(R | G)` or `RG`, unless that negates them."""
    start = _shared_start([name[:-1] for name in names])
    end = _shared_start([name[: len(start) : -1] for name in names])[::-1]
    shared = f"{start} {end}"
    is_negated = _NEGATING.search(shared) or any(sign in shared for sign in (*NOT_SIGNS, *NOT_SUFFIXES))
    if len(names) < 2 or is_negated:
        return list(names)
    return [name.removeprefix(start).removesuffix(end).strip() or name for name in names]


def _is_short_for(word: str, name: str) -> bool:
    """`h` for `heads`, or `positive` for `pos`."""
    return name.startswith(word) or (word.isalpha() and len(word) > 2 and word.startswith(name))


def _plainly(name: str) -> str:
    """The name with `¬` for any way of writing a complement: `no rain`, `A'`, `Aᶜ`, `Ā`, `$\\bar{A}$`."""
    return with_not_sign(tidied(name).strip("$") or name, lenient=True)


def _opposite(text: str) -> str:
    return text[1:] if text.startswith("¬") else f"¬{text}"


def _is_misspelling(word: str, name: str) -> bool:
    """Alike at the start, so that `atypical` is not `typical`."""
    is_alike = 4 <= len(word) <= 60 and abs(len(word) - len(name)) <= 1 and word[:2] == name[:2]
    return is_alike and SequenceMatcher(None, word, name).ratio() >= 0.8
