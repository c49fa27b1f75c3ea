"""Whether the words beside a number name what the question asks for, or something else."""

from __future__ import annotations

import re
from contextlib import suppress
from fractions import Fraction
from functools import cache, cached_property
from math import isclose

from probtree.errors import ProbtreeError
from probtree.grade.answers.clauses import names_a_complement
from probtree.grade.answers.labels import LabelReader
from probtree.grade.answers.nearness import roughly
from probtree.grade.answers.words import EQUATING, EVENT_WORDS, FILLER, OPPOSITES, TOPIC, any_of, says_more
from probtree.letters import has_letters
from probtree.model.arithmetic import Real
from probtree.model.expressions import Expression, Probability, Quantity, Summary
from probtree.notation import plain
from probtree.query.printer import Printer
from probtree.solve.answers import Answerer

_LONGEST_LABEL = 80  # characters of one that is worked out
_MEASURES = {
    "P": rf"(?i:^pr? ?[(_])|{any_of('probability probabilité wahrscheinlichkeit')}",
    "E": rf"(?i:^e ?[(\[])|{any_of('mean expectation espérance erwartungswert')}",
    "Var": rf"(?i:^v ?\()|σ[²^]|{any_of('var variance varianz')}",
    "SD": rf"σ(?![²^])|{any_of('sd standard_deviation écart[-_]type standardabweichung')}",
    "median": any_of("median médiane"),
    "mode": any_of("mode"),
}
_PRIOR = any_of("prior priori")
_EVENT_WORDS = [
    *EVENT_WORDS.values(),
    any_of("neither none aucune? weder"),
    any_of("all every tou(?:s|tes) alle"),
    any_of("first premi[eè]re? erste[nrs]?") + "|1st",
    any_of("second last deuxième zweite[nrs]?") + "|2nd",
    any_of("even gerade"),
]
# The words that a query's signs stand for.
_IMPLIED = [
    ("[>≥]", "at least, more than"),
    ("[<≤]", "at most, fewer than"),
    ("=", "exactly"),
    (r"all\(|count\(|,| and |∩", "both, all"),
    (r"^(?!.*(?: or |∪|\bany\())", "neither"),
    ("₁", "first"),
    ("₂", "second"),
]


class Subject:
    """What a question asks for, in the names of its scenario. `query` is the question as typed."""

    def __init__(self, answerer: Answerer, expression: Expression, query: str, value: Real) -> None:
        self._answerer, self._expression, self._query, self._value = answerer, expression, query, value
        self._measure = expression.op if isinstance(expression, Probability | Summary) else None
        self._reader = LabelReader(answerer.scenario, expression, query)
        self.is_named_by, self.may_differ_from = cache(self._is_named_by), cache(self._may_differ_from)

    def _is_named_by(self, label: str) -> bool | None:
        """Whether the label works out to the question's value. None if it cannot be worked out."""
        if len(label) > _LONGEST_LABEL:
            return None
        label = re.sub(r"^ ?\(([^()]*)\)$", r"\1", label)
        for queries in self._reader.readings(label):
            if found := [same for query in queries if (same := self._has_the_value(query)) is not None]:
                return any(found)
        word = re.sub(f"{FILLER}|{EQUATING}", "", label).strip()
        if re.fullmatch(_PRIOR, word) and "|" in self._query:
            return False
        measures = [name for name, words in _MEASURES.items() if re.fullmatch(words, word)]
        return self._measure in measures if measures and self._measure in _MEASURES else None

    def _has_the_value(self, query: str) -> bool | None:
        with suppress(ProbtreeError):
            parsed = self._answerer.parse(query)
            value = self._answerer.result(parsed).value if isinstance(parsed.expression, Quantity) else None
            if has_letters(value) or (value is not None and has_letters(self._value)):
                return bool(value == self._value)
            if isinstance(value, Fraction | float):
                return isclose(roughly(value), roughly(self._value))
        return None

    def _may_differ_from(self, label: str) -> bool:
        """A label that cannot be worked out must not say what the question does not."""
        if (is_named := self.is_named_by(label)) is not None:
            return not is_named
        measures = [name for name, words in _MEASURES.items() if re.search(words, label)]
        has_count = re.fullmatch(r"(?i)p ?\([^()]*\d[^()]*\)", label)
        named, asked = self._reader.outcomes_in(label), self._reader.outcomes_in(self._query)
        # A remark such as `added both branches` is about the working.
        is_of_an_event = named or re.search(TOPIC, label) or len(label.split()) < 3
        return bool(
            (measures and self._measure in _MEASURES and self._measure not in measures)
            or (has_count and not _tokens(label) <= _tokens(self._query))
            or (re.search(_PRIOR, label) and "|" in self._query)
            or (named - asked and asked - named)
            or _names_the_opposite(label, self._query)
            or (self._measure == "P" and is_of_an_event and says_more(label, self._wording, _EVENT_WORDS))
        )

    @cached_property
    def _wording(self) -> str:
        """The question as it is typed, printed and worded, with the words that its signs stand for."""
        query, printer = self._query, Printer(self._answerer.names)
        texts = [q.text or "" for q in self._answerer.scenario.all_questions if q.ask == query]
        text = " ".join([query, plain(printer.expression(self._expression)), *texts])
        implied = [word for sign, word in _IMPLIED if re.search(sign, text)]
        return " ".join([text, *implied, "neither" if names_a_complement(query) else ""])


def _names_the_opposite(label: str, query: str) -> bool:
    """`P(she loses)` for `P(win)`, also where the scenario has no name for losing."""
    event, said = re.fullmatch(r"(?:\d+ ?\* ?)?P\((\w+)(?: ?\|.*)?\)", query), label.partition("|")[0]
    return event is not None and any(
        re.fullmatch(own, event[1]) and re.search(other, said) and not re.search(own, said)
        for pair in OPPOSITES
        for own, other in (pair, pair[::-1])
    )


def _tokens(text: str) -> set[str]:
    return set(re.findall(r"\w+|[<>=≤≥]+", text.casefold()))
