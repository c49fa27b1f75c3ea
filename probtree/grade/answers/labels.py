"""A student's name for an event as a query: `RG`, `P(X >= 2)`, `the chance that both socks are the same colour`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from probtree.grade.answers import words
from probtree.grade.answers.words import EVENT_WORDS, any_of, inflected, rewritten
from probtree.model.expressions import Expression, asks_probability
from probtree.model.scenario import Scenario
from probtree.query.grammar.phrases import BOUNDS
from probtree.query.number_words import SMALL

_SPELT_OUT = {"pos": "positive", "neg": "negative", "+": "positive", "-": "negative"}
_COIN_SIDES = {"H": "heads", "T": "tails"}
_INITIALS = r"(?<![\w'])(?:[A-Z]{1,4}|(?<=\()[a-z]{1,2}(?=\)))(?![\w(])"
_KEYBOARD_SPELLINGS = [
    (r"(?<=[A-Z']) ?n ?(?=[A-Z]'?\))", " ∩ "),
    (r"(?<=[A-Z']) ?u ?(?=[A-Z]'?\))", " ∪ "),
    (r"(?<=[^\W\d]) ?/ ?(?=[^\W\d]+\))", " | "),
    (r"^[A-Z]{2,4}$", r"P(\g<0>)"),
]
_IDLE = any_of(
    "of for on he she they you her his their its being having getting gets? (?:pick|draw|choos|tak)(?:e?s?|ing) "
    r"drawn picked chosen comes? came from (?:of_the_)?time colou?r(?:s|ed)? couleurs? farben? soit sein"
)
# Even in the exercise's own text, these words bear on the event.
_TELLING = "|".join(
    (
        *(words.ALTERING, words.NEGATING, words.QUALIFYING, words.ALTERNATIVE, words.JOINING),
        *chain(EVENT_WORDS.values(), *words.OPPOSITES),
        any_of("all one once given when then first second last without but even odd"),
    )
)
_NAME, _BOUND, _NUMBER = '"[^"]+"', "|".join(BOUNDS), rf"\b(?:\d+|{'|'.join(SMALL)})\b"
# From words to the grammar's phrases. Outcomes stand in quotes by now.
_PHRASES = [
    (r"\b(?:if|when)\b", "given"),
    (r" then ", ", "),
    (r"\bonce\b", "1"),
    (r"\btwice\b", "2"),
    (r"\b(?:none|neither)\b(?!.* nor )", "no"),
    (r"^(not )?(?:two |all )?(same|different)(?: [a-z]+)?$", r"\1all \2"),
    (rf"({_NUMBER}) or more than", r"at least \1"),
    (rf"({_NUMBER}) or fewer than", r"at most \1"),
    (rf"^({_NAME}) ((?:(?:{_BOUND}) )?{_NUMBER})(?: times)?$", r"\2 \1"),
    (rf'(?<=") (?=(?:{_NUMBER}|first|second) ")', " and "),
    (rf'(?:^|(?<=and )|(?<=or ))(?={_NUMBER} [a-z"])', "exactly "),
]


class LabelReader:
    def __init__(self, scenario: Scenario, expression: Expression, query: str) -> None:
        self._scenario, self._query = scenario, query
        self._asked = expression if asks_probability(expression) and expression.of.text else None

    def readings(self, label: str) -> Iterator[list[str]]:
        """The queries that the label may mean, in groups from the most literal."""
        yield [label]
        text = self._mention.sub(self._quoted, self._without_initials(label))
        if formal := re.fullmatch(r"(?i)pr? ?\((.*)\)", text):
            yield [f"P({self._with_variable(formal[1])})"]
            yield [f"P({event})" for event in self._events(formal[1])]
        elif "(" in text:
            yield [text]
        elif self._asked and len(label) > 1:  # words may leave the question's condition unsaid
            given = self._asked.given.text if self._asked.given else ""
            events = self._events(text)
            yield [f"P({e})" for e in events] + [f"P({e} | {given})" for e in events if given]

    def outcomes_in(self, text: str) -> set[str]:
        """By name, label or initial. A letter by itself counts only as the query writes it."""
        is_query = text == self._query
        found = self._mention.finditer(text if is_query else self._without_initials(text))
        return {self._quoted(match) for match in found if is_query or len(match[0]) > 1}

    def _events(self, text: str) -> list[str]:
        text = re.sub(rf"^of (?:the |all )?({_NAME})(.*)", r"\2 given \1", text.strip())
        text = rewritten(text, [(spellings, word) for word, spellings in EVENT_WORDS.items()])
        text = " ".join(re.sub(rf"({_NAME})|{self._idle}", r"\1", text).split())
        text = re.sub(rf"(?<=\w )({_NAME}) (?!{_TELLING})[a-z]+$", r"\1", text)  # the noun of `2 red sweets`
        text = re.sub(rf"(first|second) ({_NAME})", self._at_step, rewritten(text, _PHRASES))
        if text.startswith("given") and self._asked:
            text = f"{self._asked.of.text} {text}"
        if re.fullmatch(rf"{_NAME}(?:(?:,| and) {_NAME})+", text):  # of one stage, in this order or in any
            in_order = text.replace(" and ", ", ").replace('"', "")
            return [text, in_order, re.sub(_NAME, r"any(\g<0>)", text) if " and " in text else in_order]
        return [text, "not all same"] if text == "all different" else [self._with_variable(text)]

    def _with_variable(self, event: str) -> str:
        """`X >= 2` and `at least 2` speak of what the question counts or compares."""
        if not (asked := re.search(r"\b(?:all|any)\((\w+)\)|(?<=^P\()([^<>=≤≥|]+?) ?[<>=≤≥]", self._query)):
            return event
        if bound := re.fullmatch(rf"({_BOUND}) (\d+)", event):
            event = f"X {BOUNDS[bound[1]]} {bound[2]}"
        return re.sub(r"^[A-Za-z](?= ?[<>=≤≥])", lambda _: asked[2] or f"count({asked[1]})", event)

    def _without_initials(self, label: str) -> str:
        label = rewritten(label, _KEYBOARD_SPELLINGS)
        return re.sub(_INITIALS, self._spelt_out, label) if "(" in label else label

    def _spelt_out(self, initials: re.Match[str]) -> str:
        """`RG` as `Sweet = [red, green]` or `red, green`, if each letter begins one outcome."""
        stages, names = self._scenario.stages, dict.fromkeys(self._spellings.values())
        found = [[name for name in names if name[0].upper() == letter] for letter in initials[0].upper()]
        if any(len(fitting) != 1 for fitting in found):
            return initials[0]
        outcomes = ", ".join(chain(*found))
        return f"{stages[0].name} = [{outcomes}]" if len(stages) == 1 < len(found) else outcomes

    def _at_step(self, match: re.Match[str]) -> str:
        owners = [stage.name for stage in self._scenario.stages if match[2][1:-1] in stage.outcomes]
        position = 1 if match[1] == "first" else 2
        return f"{owners[0]}[{position}] = {match[2]}" if len(owners) == 1 else match[0]

    def _quoted(self, mention: re.Match[str]) -> str:
        alike = list(self._spellings.values())[(mention.lastindex or 0) - 1]
        return f'"{self._spellings.get(mention[0], alike)}"'  # `aa` is not `AA`

    @cached_property
    def _mention(self) -> re.Pattern[str]:
        """A group for each of the spellings."""
        groups = (f"({inflected(s)})" if len(s) > 1 else rf"\b({s})\b(?!\()" for s in self._spellings)
        return re.compile("|".join(groups) or "(?!)")

    @cached_property
    def _spellings(self) -> dict[str, str]:
        """The outcome for each word that names one, the longest first. A number in a label need not be one."""
        outcomes = {name: name for stage in self._scenario.stages for name in stage.outcomes}
        has_coin = any(set(stage.outcomes) == set(_COIN_SIDES) for stage in self._scenario.stages)
        usual = _SPELT_OUT | (_COIN_SIDES if has_coin else {})
        found = {word: name for name, word in usual.items() if name in outcomes}
        found |= {label: name for (_, name), label in self._scenario.labels.items() if name and label}
        found |= outcomes
        return {word: found[word] for word in sorted(found, key=len, reverse=True) if word[0].isalpha()}

    @cached_property
    def _idle(self) -> str:
        """A pattern for the words that say nothing about the event, such as the exercise's nouns."""
        scenario = self._scenario
        texts = [scenario.title, scenario.text, *(question.text for question in scenario.all_questions)]
        text = " ".join(filter(None, [*texts, *(stage.name for stage in scenario.stages)]))
        own = "|".join(map(inflected, sorted(set(re.findall(r"[^\W\d_]{3,}", text))))) or "(?!)"
        usual = _IDLE, words.FILLER, words.EQUATING, words.ANSWER, words.PROBABILITY
        return "|".join([*usual, f"(?!{_TELLING})(?:{own})"])
