"""A policy as pupils type it, cut into the scenario's names and the words that join them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.grade.answers import words
from probtree.grade.answers.unreadable import Cause, Unreadable
from probtree.grade.answers.words import any_of, pattern
from probtree.model.arithmetic import RELATIONS
from probtree.model.expressions import Aggregate, Compare, Event, Relation, Step, all_of
from probtree.notation import label, plain
from probtree.numbers import Number
from probtree.query.number_words import ORDINALS
from probtree.solve import Solver

LAST_ROUND = -1

_NUMBER = r"-?\d{1,12}(?:\.\d{1,12})?"
_MONEY = r"[-−]?[$£€]?[-−]?\d[\d,]{0,20}(?:[./]\d+)?(?: ?(?:k|m|thousand|million)\b)?"
_ORDINALS = [f"{word}|{number}(?:st|nd|rd|th)" for number, word in enumerate(ORDINALS, 1)]
_ROUND = "round|turn|go|try|time|attempt|throw|step"
_BOUNDS: dict[Relation, tuple[str, str]] = {  # before the number, and after it
    ">=": (">=|≥|at least|reaches", r"\+| (?:or|and) (?:more|above|over|higher|better|up)"),
    "<=": ("<=|≤|at most|up to", " (?:or|and) (?:less|fewer|below|under|lower)"),
    ">": (">|(?:more|greater|higher) than|above|over", "(?!)"),
    "<": ("<|(?:less|fewer|lower) than|below|under", "(?!)"),
}
_RANGE = r"(\d{1,12})(?: ?(?:-|–|\.\.) ?| to )(\d{1,12})\b"
_TOTAL = r"(?:total|sum)(?: so far)? (?:is |of )?"
_ARTICLE = any_of("the an? their its our your his her")
_KEYWORDS = {
    "end": r"[;\n]|[.!?](?!\w)",
    "reason": any_of(
        "because since as(?!_long) which_(?:gives|has) giving with_an?_(?:expected|ev|emv|higher|mean) weil denn car"
    ),
    "otherwise": any_of(
        "otherwise else or_else if_not(?=_?(?:[,:;.]|$)) in_(?:all|any)_other_cases? sinon sonst"
    ),
    "unless": any_of("unless except(?:_(?:if|when|for|on|after))? sauf(?:_si)? außer(?:_wenn|_bei)?"),
    "if": any_of("if when whenever after given provided as_long_as in_case_of si wenn falls"),
    "not": any_of(
        r"not no never (?:do|does|should|is|would)n'?t without avoid skip rather_than instead_of pas nicht keine?n?"
    ),
    "or": any_of("or ou oder") + "|/",
    "comma": any_of(r"and but et und aber") + r"|[,()&•*]|(?<!\S)[-–—](?!\S)",
    "then": any_of("then in_which_case alors dann") + r"|:|[-=]+>|[→⇒]",
    "total": any_of("total sum"),  # with no bound after it
    "copula": words.EQUATING,
    "filler": "|".join(
        [
            words.FILLER,
            words.ANSWER,
            any_of(
                "you they he she one their its our your his her to do go ahead for with on in at of choose chooses pick take select "
                "buy run perform carry_out conduct use make decide recommend opt best better optimal right option choice decision "
                "policy strategy plan alternative action course always anyway regardless whatever_happens either_way in_any_case "
                "first next afterwards straight_away right_away immediately outcome comes_(?:back|out|up) shows? says? turns_out units? ne "
                "il_faut faire fait puis ensuite choisir toujours la le les man sollte soll sich immer wählen der die das den"
            ),
            rf"{any_of('ev emv eu expected_(?:value|payoff|profit|cost|utility)')} ?(?:[=:≈]|of|is)? ?{_MONEY}",
            r"\bl['’](?=\w)",
            rf"\({_MONEY}\)|, in a tie with [^;\n]*|[\s\"'“”$£€={{}}]",
        ]
    ),
}
_NO_NOUN = (
    rf"{words.ALTERING}|{words.NEGATING}|{any_of('worst worse poorer others? alternative total sum average')}"
)
_NOUN = r"[^\W\d]+"
_BEFORE_COPULA = rf" {words.EQUATING}"
_AFTER_THOUGHT = rf"{words.CONCLUDING}|{any_of('but however actually instead')}"
_WORKING = rf"^[^\n;]*[=<>] ?{_MONEY}[,. ]*{any_of('so therefore thus hence')}"
_FORMULA = r" ([^:;\n]{1,200}):| ([^:;\n,]{0,200}[(<>=≤≥][^:;\n,]{1,200}?)\.?(?=[,;\n]|$)"


class Word(NamedTuple):
    """A `name` has what it may stand for by stage, a `stage` its index there, and a `round` its numbers."""

    kind: str
    outcomes: dict[int, frozenset[str]] = {}  # noqa: RUF012
    rounds: range = range(0)
    event: Event | None = None


class PolicyWords:
    """`solver` is of the scenario with its decisions open."""

    def __init__(self, solver: Solver) -> None:
        self._solver, scenario = solver, solver.scenario
        self._visible = {index: stage for index, stage in enumerate(scenario.stages) if not stage.hidden}
        self._decisions = scenario.decision_stages()
        names: dict[str, dict[int, frozenset[str]]] = defaultdict(dict)
        stages: dict[str, Word] = {}
        for index, stage in self._visible.items():
            for name in (stage.name, scenario.stage_label(stage.name)):
                stages[_tidy(name)] = Word("stage", {index: frozenset()})
            for position, name in enumerate(stage.step_names, 1):
                stages[_tidy(name)] = Word("round", {index: frozenset()}, range(position, position + 1))
            for outcome in stage.outcomes:
                for name in (
                    outcome,
                    plain(label(scenario.label(Step(index), outcome)), scenario.conventions),
                ):
                    names[_tidy(name)][index] = names[_tidy(name)].get(index, frozenset()) | {outcome}
        self._names = stages | {name: Word("name", found) for name, found in names.items()}
        own = "|".join(
            re.escape(name).replace(r"\ ", "[ _-]")
            for name in sorted(self._names, key=len, reverse=True)
            if name
        )
        self._name = pattern(rf"({own})(?!\w|[.,]\d{{3}}|\.\d)")
        self._inflected = pattern(r"([^\W\d]{3,}?)([^\W\d])?(?:ing|ed|s)\b")
        steps = "|".join(re.escape(_tidy(stage.name)) for stage in self._visible.values() if stage.repeats)
        self._rounds = steps and pattern(
            rf"(?:{'|'.join(f'({ordinal})' for ordinal in _ORDINALS)}|((?<!if )(?<!if the )last|final))\b(?: (?:{steps}|{_ROUND})s?\b)?"
            rf"|(?:(?P<stage>{steps})(?= ?\[| \d+ ?:)|(?:round|turn)s?)[ \[]{{1,2}}(?P<low>\d{{1,6}})(?:(?: ?[-–] ?| to )(?P<high>\d{{1,6}}))?\]?"
        )

    def scan(self, text: str) -> Iterator[Word]:
        """The longest word at each point, and the scenario's own before any other."""
        text = pattern(_WORKING).sub("", re.sub(r"[^\S\n]+", " ", text.replace("’", "'")))
        at, before, kind = 0, "", "end"
        while at < len(text):
            end, word = max(self._candidates(text, at), key=lambda found: found[0], default=(at, Word("")))
            if end == at or word.kind == "total":
                end, word = self._noun(text, at, before, kind), Word("filler")
            if word.kind == "reason":
                stop = pattern(_KEYWORDS["end"]).search(text, at)
                end = stop.start() if stop else len(text)
                if any(
                    self._name.search(text, found.end(), end)
                    for found in pattern(_AFTER_THOUGHT).finditer(text, at, end)
                ):
                    raise Unreadable(Cause.NO_POLICY)
            elif word.kind not in ("filler", "copula"):
                yield word
            if word.kind in ("if", "unless") and (formula := self._formula(text, end)):
                end, word = formula
                yield word
            before = text[at:end].strip() or before
            kind = kind if word.kind == "filler" else word.kind
            at = end

    def _noun(self, text: str, at: int, before: str, kind: str) -> int:
        """The end of a word after an article, as in "drill the well", unless it could pass judgement on an option."""
        noun = pattern(_NOUN).match(text, at)
        if (
            not noun
            or not pattern(_ARTICLE).fullmatch(before)
            or kind == "copula"
            or pattern(_NO_NOUN).match(text, at)
        ):
            raise Unreadable(Cause.NO_POLICY)
        if kind not in ("if", "unless") and pattern(_BEFORE_COPULA).match(text, noun.end()):
            raise Unreadable(Cause.NO_POLICY)
        return noun.end()

    def _candidates(self, text: str, at: int) -> Iterator[tuple[int, Word]]:
        if (found := self._name.match(text, at)) and (word := self._names.get(_tidy(found[1]))):
            yield found.end(), word
        if found := self._inflected.match(text, at):
            stem, last = found[1].lower(), (found[2] or "").lower()
            for name in (stem + last, f"{stem}{last}e", *([stem] if stem[-1] == last else [])):
                if name in self._names:
                    yield found.end(), self._names[name]
        if self._rounds and (found := self._rounds.match(text, at)):
            nth = next(index for index, group in enumerate(found.groups(), 1) if group)
            low = int(found["low"] or (nth if nth <= len(_ORDINALS) else LAST_ROUND))
            stage = self._names.get(_tidy(found["stage"] or ""), Word("")).outcomes
            yield found.end(), Word("round", stage, range(low, int(found["high"] or low) + 1))
        yield from self._numbers(text, at)
        for kind, keyword in _KEYWORDS.items():
            if found := pattern(keyword).match(text, at):
                yield found.end(), Word(kind)

    def _numbers(self, text: str, at: int) -> Iterator[tuple[int, Word]]:
        """`at least 5`, `5 or more` and `1-4`, as the outcomes of each chance stage that has such, or as a total."""
        tests: list[tuple[int, list[tuple[Relation, str]]]] = []
        total = pattern(_TOTAL).match(text, at)
        at = total.end() if total else at
        if found := pattern(_RANGE).match(text, at):
            tests.append((found.end(), [(">=", found[1]), ("<=", found[2])]))
        for relation, (before, after) in _BOUNDS.items():
            if found := pattern(rf"(?:{before}) ?(?:an? |[$£€])?({_NUMBER})|({_NUMBER})(?:{after})").match(
                text, at
            ):
                tests.append((found.end(), [(relation, found[1] or found[2])]))
        stages = {i: stage for i, stage in self._visible.items() if stage.values and i not in self._decisions}
        summed = [
            Aggregate("sum", i, frozenset(stage.outcomes)) for i, stage in stages.items() if stage.repeats
        ]
        for end, bounds in tests:
            picked = {
                index: frozenset(
                    o for o, x in stage.values.items() if all(RELATIONS[r](x, Fraction(n)) for r, n in bounds)
                )
                for index, stage in stages.items()
            }
            if total and len(summed) == 1:
                yield (
                    end,
                    Word(
                        "event", event=all_of(Compare(r, summed[0], Number(Fraction(n))) for r, n in bounds)
                    ),
                )
            elif any(picked.values()) and not total:
                yield end, Word("name", picked)

    def _formula(self, text: str, at: int) -> tuple[int, Word] | None:
        """A case as a key prints it, or as a query would: `if 1 ≤ last Roll ≤ 4:`."""
        if found := pattern(_FORMULA).match(text, at):
            with suppress(ProbtreeError):
                event = self._solver.parse_event(found[1] or found[2]).event
                if self._solver.event_probability(event):
                    return found.end(found.lastindex or 0), Word("event", event=event)
        return None


def _tidy(name: str) -> str:
    return re.sub(r"(?<=\w)[ _-]+", " ", name.replace("’", "'").strip()).lower()
