"""A probability told again in natural frequencies."""

from __future__ import annotations

import re
from fractions import Fraction

from probtree.explain.board import Board
from probtree.explain.events import both, comes_before
from probtree.explain.population import population_for
from probtree.explain.probabilities import follows
from probtree.model.expressions import LAST, Clause, Is, conjuncts
from probtree.model.scenario import Scenario
from probtree.numbers import Format, magnitude
from probtree.solve.paths import all_routes, chance_of, groups_of
from probtree.text import parted

_LARGEST_WHOLE = 10**7  # past this, a smaller population with rounded counts is easier to picture
_RAREST = Fraction(1, 10**9)
_MOST_ADDED = 4


def write_frequencies(board: Board, of: Clause, given: Clause | None) -> None:
    chance = board.solver.probability
    is_bayes = given is not None and comes_before(of, given) and 0 < chance(of) < 1
    within = ""
    if given and follows(board, of, given):
        shares, within, given = (
            [chance(of, given)],
            f" that {_verb(board, given)} {_labelled(board, board.short(given))}",
            None,
        )
    elif given is None:
        parts = [chance_of(route) for route, _ in all_routes(groups_of(board.solver, of.event), _MOST_ADDED)]
        shares = [chance(of), *parts]
    else:
        shares = [chance(both(of, given)), chance(given), *([chance(of)] if is_bayes else [])]
    false_alarms = [shares[1] - shares[0]] if is_bayes and shares[1] - shares[0] >= _RAREST else []
    rarest = min(filter(None, shares + false_alarms), default=Fraction(0))
    if rarest < _RAREST or (given is None and not 1 - shares[0] > _RAREST):
        return
    if (population := population_for(shares)) > _LARGEST_WHOLE:
        population = 10 ** max(3, 1 - magnitude(rarest))

    is_whole = all((share * population).denominator == 1 for share in shares)

    def count(share: Fraction, word: str = "about ") -> str:
        shown = Format().headcount(share * population)
        return shown.text if shown.exact else f"{word}{shown.text}"

    def tell(share: Fraction, clause: Clause, labelled: bool = False) -> str:
        """`99 are D`, `1 has count(red) = 2`."""
        verb = _verb(board, clause, count(share, "") == "1")
        return f"{count(share)} {verb} {_labelled(board, clause) if labelled else _words(clause)}"

    unit = _unit(board.solver.scenario)
    of, given = board.short(of), given and board.short(given)
    start = f"In natural frequencies: of {population:,} {unit}{within},"
    if given is None:
        addition = f"{' + '.join(count(part, '') for part in shares[1:])} {'=' if is_whole else '≈'} "
        board.say(f"{start} {addition if len(shares) > 2 else ''}{tell(shares[0], of, True)}.")
        return
    joint, evidence = shares[:2]
    if is_bayes:
        board.say(f"{start} {tell(shares[2], of, True)}.")
        others = f"Of the other {count(1 - shares[2], '')}, {tell(evidence - joint, given)}."
        board.say(f"Of these, {tell(joint, given, True)}. {others}")
    else:
        board.say(f"{start} {tell(evidence, given, True)}.")
    share = f"{count(joint)} of the {count(evidence, '')} {unit} that {_verb(board, given)} {_words(given)}"
    board.say(f"So {share} {_verb(board, of, count(joint, '') == '1')} {_words(of)}.")


def _verb(board: Board, clause: Clause, is_singular: bool = False) -> str:
    """A case is a bare outcome, or several of them, and has any other event."""
    parts = [clause.text], re.split(", | and | or ", clause.text)
    is_named = any(all(map(board.names.find_outcomes, names)) for names in parts)
    return (("are", "is") if is_named else ("have", "has"))[is_singular]


def _words(clause: Clause) -> str:
    """`A and B` for `A, B`, whose comma would break the sentence."""
    return (
        " and ".join(parted(clause.text))
        if len(conjuncts(clause.event)) > 1 and " or " not in clause.text
        else clause.text
    )


def _labelled(board: Board, clause: Clause) -> str:
    """`M (Mutant)`."""
    event = clause.event
    if isinstance(event, Is) and event.step.stage != LAST and len(event.outcomes) == 1:
        (outcome,) = event.outcomes
        if (label := board.solver.scenario.label(event.step, outcome)) != outcome:
            return f"{clause.text} ({label})"
    return _words(clause)


def _unit(scenario: Scenario) -> str:
    """What the scenario's own figures count, as in `counts: 100000 plants`."""
    for figure in scenario.figures:
        unit = figure.options.get("unit") or str(figure.options.get("counts", "")).removeprefix("auto")
        if isinstance(unit, str) and (word := unit.lstrip("0123456789,._' \u00a0\u202f"))[:2].isalpha():
            return word
    return "cases"
