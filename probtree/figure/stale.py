"""Wording that `--set` has made untrue, or may have."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction

from probtree.errors import ProbtreeError
from probtree.model.expressions import nodes
from probtree.model.scenario import Fork, Scenario, Template
from probtree.numbers import Number
from probtree.query import number_words, parse_number, read_outcome
from probtree.text import mentions, shortened

_NUMERAL = re.compile(r"\d+ ?(?:/|in|out of) ?\d+(?:,\d{3})*|\d{1,3}(?:,\d{3})+|\d*[.,]?\d+ ?%?|[½⅓⅔¼¾]")
_WORDS: dict[str, int | Fraction] = {
    **number_words.VALUES,
    "hundred": 100,
    "thousand": 1000,
    "million": 10**6,
    "dozen": 12,
    "twice": 2,
    "pair": 2,
    "half": Fraction(1, 2),
    "quarter": Fraction(1, 4),
}


def numbers_in(text: str) -> dict[str, set[Fraction]]:
    """Each numeral and English number word, with what it may state: also a percentage, or a complement."""
    values = {word: Fraction(_WORDS[word]) for word in re.findall(r"\w+", text.lower()) if word in _WORDS}
    for numeral in _NUMERAL.findall(text):
        for part in (numeral, *re.findall(r"\d+", numeral)) if "/" in numeral else (numeral,):
            with suppress(ProbtreeError):
                values[part.strip()] = parse_number(re.sub(r"^,|,(?=\d{3}\b)", "", part)).value
    return {word: {value, 1 - value, value / 100, 1 - value / 100} for word, value in values.items()}


def require_current_labels(scenario: Scenario, title: bool | str) -> None:
    """Refuse a figure whose names, labels or own title (if `title` is True) state a number that `--set` replaced."""
    title = (scenario.title or "") if title is True else ""
    names = [name for stage in scenario.stages for name in (stage.name, *stage.step_names, *stage.outcomes)]
    for name in _changed(scenario):
        old = _old_numbers(scenario, name)
        for text in (title, *scenario.labels.values(), *(n for n in names if read_outcome(n) is None)):
            stated = numbers_in(_template(scenario, text).words)
            if word := next((word for word, values in stated.items() if values & old), None):
                hint = "give another --title, or --no-title" if text == title else "reword it in the file"
                raise _stale(scenario, name, text, word, hint)


def require_current_wording(scenario: Scenario) -> None:
    """Refuse an exercise unless its wording shows each number that is set or picked, and all else holds as before."""
    questions = scenario.all_questions
    common = [scenario.text, scenario.worksheet.text, *(question.lead for question in questions)]
    wording = [text for text in (*common, scenario.title, *(q.text for q in questions)) if text]
    for name in _changed(scenario):
        old, current = _old_numbers(scenario, name), _current_numbers(scenario)
        is_filled_in = any(name in _template(scenario, text).names for text in wording)
        for text in wording:
            for word, values in numbers_in(_template(scenario, text).words).items():
                is_old, is_foreign = bool(values & old), not values & current
                if (is_old and is_foreign) if is_filled_in else (is_old or is_foreign):
                    raise _stale(scenario, name, text, word, _name_it(name))
    for name in (*_changed(scenario), *scenario.variant.picks):
        if any(name in template.names for template in scenario.templates.values()):
            continue
        asking = [q.text for q in questions if mentions(q.ask, name)]
        is_only_asked = name in scenario.variant.picks and asking and not _in_forks(scenario, name)
        for text in filter(None, asking if is_only_asked else (scenario.text, *asking)):
            if not _has_symbol(text, name):
                change = "in every variant" if name in scenario.variant.picks else f"after --set {name}"
                raise ProbtreeError(
                    f"'{shortened(text, 60)}' in {scenario.source} does not name {name}, so it may not hold {change}",
                    hint=_name_it(name),
                )
    require_current_labels(scenario, title=False)


def _in_forks(scenario: Scenario, name: str) -> bool:
    return any(mentions(text, name) for fork in scenario.forks() for text in fork.typed)


def _name_it(name: str) -> str:
    return f"write {{{name}}} in place of the number"


def _template(scenario: Scenario, text: str) -> Template:
    return scenario.templates.get(text) or Template(text)


def _has_symbol(text: str, name: str) -> bool:
    """A name that is also a word counts only as maths."""
    if len(name) > 1 or name in "aAI":
        text = " ".join(re.findall(r"\$([^$]+)\$", text))
    return mentions(text, name, is_prose=True)


def _stale(scenario: Scenario, name: str, text: str, word: str, hint: str) -> ProbtreeError:
    return ProbtreeError(
        f"'{shortened(text, 60)}' in {scenario.source} states '{word}', which may not hold after --set {name}",
        hint=hint,
    )


def _changed(scenario: Scenario) -> list[str]:
    constants = scenario.as_stated.constants
    return [name for name, old in scenario.replaced.items() if _value(old) != _value(constants[name])]


def _value(quantity: object) -> object:
    return quantity.value if isinstance(quantity, Number) else quantity


def _old_numbers(scenario: Scenario, name: str) -> set[Fraction]:
    """The old value, the n of its `1 in n`, and the old total of an urn or of weights that it is part of."""
    old, new = scenario.replaced[name], scenario.constants[name]
    if not (isinstance(old, Number) and isinstance(new, Number)):
        return set()
    found = {old.value, *([1 / old.value] if 0 < old.value < 1 else [])}
    for fork in scenario.forks():
        if isinstance(fork, Fork) and name in fork.typed and old.value >= 1:
            found.add(fork.probabilities[0].denominator - new.value + old.value)
    return found


def _current_numbers(scenario: Scenario) -> set[Fraction]:
    """The numbers that the file itself has, after `--set`."""
    stated = scenario.as_stated
    typed: Iterable[str] = (
        *(text for fork in stated.forks() for text in (*fork.typed, *fork.outcomes)),
        *(stage.until_text for stage in stated.stages),
        *(fact.text for fact in stated.facts),
        *(text for payment in stated.payoff for text in (payment.event_text, payment.amount_text)),
        *(question.ask for question in stated.questions),
    )
    found = {Fraction(stage.most_steps or 1) for stage in stated.stages} | {Fraction(1)}
    found |= {n.value for value in stated.constants.values() for n in nodes(value) if isinstance(n, Number)}
    found |= set(stated.estimate.data if stated.estimate else ())
    found |= {value for text in typed for values in numbers_in(text).values() for value in values}
    return found - {Fraction(0)}
