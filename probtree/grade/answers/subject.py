"""Whether the label or the words beside a number say that it is the value of something else."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import cached_property
from math import isclose

from probtree.errors import ProbtreeError
from probtree.grade.answers.clauses import names_a_complement
from probtree.grade.answers.verdicts import roughly
from probtree.grade.answers.words import NUMBER_NAMES, any_of, inflected, pattern
from probtree.letters import has_letters
from probtree.model.arithmetic import Real
from probtree.model.expressions import Expression, Probability, Summary
from probtree.solve.answers import Answerer

_LONGEST_LABEL = 80  # characters of one that is worked out
_MEASURES = {
    "P": pattern(rf"^pr? ?[(_]|{any_of('probability probabilité wahrscheinlichkeit')}"),
    "E": pattern(rf"^e ?[(\[]|{any_of('mean expectation espérance erwartungswert')}"),
    "Var": pattern(rf"^v ?\(|σ[²^]|{any_of('var variance varianz')}"),
    "SD": pattern(rf"σ(?![²^])|{any_of('sd standard_deviation écart[-_]type standardabweichung')}"),
    "median": pattern(any_of("median médiane")),
    "mode": pattern(any_of("mode")),
}
_PRIOR = pattern(any_of("prior priori"))
_OPPOSITES = [
    (pattern(any_of(one)), pattern(any_of(other)))
    for one, other in (
        (
            r"wins? winning won gagn\w+ gewinn\w* sieg",
            r"los(?:es?|ing|s|t) perd\w* verl(?:ier|or|ust)\w* niederlage",
        ),
        (
            r"pass(?:e[sd]|ing)? success succeeds? réussi\w* succès erfolg",
            r"fail\w* éch(?:ec|ou)\w* misserfolg",
        ),
        ("hits? scores? treffer trifft", "miss(?:e[sd]|ing) daneben verfehlt"),
        ("late retard verspätet", "on_time early à_l'heure pünktlich"),
        (r"rain\w* wet pluie pleut regen regnet", "dry sec trocken"),
    )
]
_ONE_EVENT = re.compile(r"(?:\d+ ?\* ?)?P\((\w+)(?: ?\|.*)?\)")
_NEITHER, _UNION = pattern(any_of("neither none")), re.compile(r" or |∪|\bany\(")
_COIN_SIDE = pattern(any_of("heads? tails?"))
_KEYBOARD_SPELLINGS = [
    (re.compile(r"(?<=[A-Z']) ?n ?(?=[A-Z]'?\))"), " ∩ "),
    (re.compile(r"(?<=[A-Z']) ?u ?(?=[A-Z]'?\))"), " ∪ "),
    (re.compile(r"(?<=[^\W\d]) ?/ ?(?=[^\W\d]+\))"), " | "),
    (re.compile(r"^[A-Z]{2,4}$"), r"P(\g<0>)"),
]
_RELATIONS = {"at least": ">=", "at most": "<=", "more than": ">", "less than": "<", "fewer than": "<"}
_BARE_BOUND = pattern(rf"({'|'.join(_RELATIONS)}) (\d+)")
_AMOUNTS = {"no": 0} | {name: number for number, name in enumerate(NUMBER_NAMES)}
_COUNTED = re.compile(r"\b(?:all|any)\((\w+)\)|(?<=^P\()([^<>=≤≥|]+?) ?[<>=≤≥]")
_RANDOM_VARIABLE = re.compile(r"(?<=\()[A-Za-z](?= ?[<>=≤≥])")
_COUNTED_LABEL = pattern(r"p ?\([^()]*\d[^()]*\)")
_IN_WORDS = pattern(r"^.*?\b(?:probability|chances?) (?:of|that) (?:getting )?(.+)")
_INITIALS = re.compile(r"(?<![\w'])(?:[A-Z]{1,4}|(?<=\()[a-z]{1,2}(?=\)))(?![\w(])")


class Subject:
    """What a question asks for, in the names of its scenario."""

    def __init__(self, answerer: Answerer, expression: Expression, query: str, value: Real) -> None:
        self._answerer, self._query, self._value = answerer, query, value
        self._measure = expression.op if isinstance(expression, Probability | Summary) else None
        self._known: dict[str, bool] = {}

    def differs_from(self, label: str) -> bool:
        if label not in self._known:
            self._known[label] = self._differs_from(label)
        return self._known[label]

    def _differs_from(self, label: str) -> bool:
        """A label that reads as a query must have the right value. Any other must not trade one name for another."""
        as_query = self._as_query(label)
        spelt_out = _INITIALS.sub(self._spelt_out, as_query) if "(" in as_query else as_query
        for text in dict.fromkeys([label, as_query, spelt_out]) if len(label) <= _LONGEST_LABEL else ():
            with suppress(ProbtreeError):
                value = self._answerer.answer(text).value
                if not isinstance(value, dict | tuple | list | bool):
                    if has_letters(value) or has_letters(self._value):
                        return bool(value != self._value)
                    return not isclose(roughly(value), roughly(self._value))
        measures = [name for name, words in _MEASURES.items() if words.search(label)]
        if measures and self._measure in _MEASURES and self._measure not in measures:
            return True
        if _COUNTED_LABEL.fullmatch(label) and not _tokens(label) <= _tokens(self._query):
            return True
        if _PRIOR.search(label) and "|" in self._query:
            return True
        if _NEITHER.search(label) and _UNION.search(self._query) and not names_a_complement(self._query):
            return True
        if _names_the_opposite(label, self._query):
            return True
        named, asked = self._outcomes_in(spelt_out), self._outcomes_in(self._query)
        return bool(named - asked and asked - named)

    def _as_query(self, label: str) -> str:
        """`the chance of at least 2 goals` or `P(X >= 2)` as `P(count(goal) >= 2)`."""
        text = _IN_WORDS.sub(r"P(\1)", label)
        for typed, meant in _KEYBOARD_SPELLINGS:
            text = typed.sub(meant, text)
        if counted := _COUNTED.search(self._query):
            if bound := _BARE_BOUND.fullmatch(text):
                text = f"P(X {_RELATIONS[bound[1].lower()]} {bound[2]})"
            text = _RANDOM_VARIABLE.sub(lambda _: counted[2] or f"count({counted[1]})", text)
        text = self._mention.sub(_as_event, text) if self._outcomes else text
        return _COIN_SIDE.sub(lambda side: side[0][0].upper(), text) if self._has_coin_letters else text

    @cached_property
    def _has_coin_letters(self) -> bool:
        return any(set(stage.outcomes) == {"H", "T"} for stage in self._answerer.scenario.stages)

    @cached_property
    def _mention(self) -> re.Pattern[str]:
        """An outcome in any inflection, with how many there are, and a noun that ends the event."""
        names = "|".join(map(re.escape, sorted(self._outcomes, key=len, reverse=True)))
        return pattern(
            rf"\b(?:(?P<all>both|all)(?: are)? |(?:(?P<relation>{'|'.join(_RELATIONS)}|exactly|only|just) )?"
            rf"(?P<amount>\d+|{'|'.join(_AMOUNTS)})(?: is| are)? )?(?P<name>{names})(?:e?s|ing|ed)?\b"
            rf"(?(amount)(?: (?!{names})[a-z]+(?=\)))?)"
        )

    def _spelt_out(self, initials: re.Match[str]) -> str:
        """`RG` as `Sweet = [red, green]` or `red, green`, if each letter begins one outcome."""
        found = [[name for name in self._outcomes if name[0] == letter] for letter in initials[0].casefold()]
        if any(len(names) != 1 for names in found):
            return initials[0]
        outcomes, stages = ", ".join(names[0] for names in found), self._answerer.scenario.stages
        outcomes = ", ".join(initials[0].upper()) if self._has_coin_letters else outcomes
        return f"{stages[0].name} = [{outcomes}]" if len(stages) == 1 < len(found) else outcomes

    def _outcomes_in(self, text: str) -> set[str]:
        """By name or by label. A letter counts only as the query writes it."""
        words = re.sub(r"\W+", " ", text.casefold())
        letters = re.findall(r"\w+", text) if text == self._query else []
        return {name for name in self._outcomes if re.search(inflected(name), words)} | {
            name.casefold()
            for (_, name), label in self._answerer.scenario.labels.items()
            if name and label and (name in letters or re.search(inflected(label.casefold()), words))
        }

    @cached_property
    def _outcomes(self) -> set[str]:
        """Those that are words. A number or a letter in a sentence need not be an outcome."""
        names = (name for stage in self._answerer.scenario.stages for name in stage.outcomes)
        sides = {"head", "tail"} if self._has_coin_letters else set()
        return sides | {name.casefold() for name in names if len(name) > 1 and name[0].isalpha()}


def _names_the_opposite(label: str, query: str) -> bool:
    """`P(she loses)` for `P(win)`, also where the scenario has no name for losing."""
    event, said = _ONE_EVENT.fullmatch(query), label.partition("|")[0]
    return event is not None and any(
        own.fullmatch(event[1]) and other.search(said) and not own.search(said)
        for pair in _OPPOSITES
        for own, other in (pair, pair[::-1])
    )


def _tokens(text: str) -> set[str]:
    return set(re.findall(r"\w+|[<>=≤≥]+", text.casefold()))


def _as_event(mention: re.Match[str]) -> str:
    if amount := mention["amount"]:
        relation = _RELATIONS.get((mention["relation"] or "").lower(), "=")
        return f"count({mention['name']}) {relation} {_AMOUNTS.get(amount.lower(), amount)}"
    return f"all({mention['name']})" if mention["all"] else mention["name"]
