"""A probability told again in natural frequencies."""

from __future__ import annotations

from fractions import Fraction

from probtree.explain.board import TreeBoard
from probtree.explain.event_parts import both, comes_before, is_repeated
from probtree.explain.population import population_for
from probtree.model.expressions import ALWAYS, LAST, Event, Is
from probtree.model.scenario import Scenario
from probtree.notation import Node, equation, label, message, plural
from probtree.notation.nodes import Bracketed, is_exact, spaced, total
from probtree.notation.policy import headcount
from probtree.numbers import magnitude, round_half_up
from probtree.solve.paths import all_routes, groups_of, joint_of

_LARGEST_WHOLE = 10**7  # past this, a smaller population with rounded counts is easier to picture
_RAREST = Fraction(1, 10**9)
_MOST_ADDED = 4


def write_frequencies(board: TreeBoard, of: Event, given: Event) -> None:
    """For Bayes' rule; and for a plain probability, where the scenario says what it counts."""
    if board.solver.scenario.letters:
        return
    if given == ALWAYS and _unit(board.solver.scenario):
        _write_direct(board, of)
    elif comes_before(board.solver, of, given) and not is_repeated(board.solver, of):
        _write_bayes(board, of, given)


def write_share(board: TreeBoard, of: Event, given: Event, cases: int) -> None:
    joint, evidence = board.probability(both(of, given)), board.probability(given)
    board.say(_Cases(board, cases).conclusion(of, joint, given, evidence))


def _write_direct(board: TreeBoard, of: Event) -> None:
    probability = board.probability(of)
    parts = [joint_of(route).value for route, _ in all_routes(groups_of(board.solver, of), _MOST_ADDED)]
    if 1 - probability > _RAREST and (cases := _Cases.showing(board, [probability, *parts])):
        board.say(cases.opening(of, probability, parts))


def _write_bayes(board: TreeBoard, of: Event, given: Event) -> None:
    prior, joint, evidence = (board.probability(event) for event in (of, both(of, given), given))
    false_alarms = [evidence - joint] if evidence - joint >= _RAREST else []
    if 0 < prior < 1 and (cases := _Cases.showing(board, [joint, evidence, prior, *false_alarms])):
        board.say(cases.opening(of, prior))
        board.say(cases.of_these(given, joint), cases.of_others(1 - prior, given, evidence - joint))
        board.say(cases.conclusion(of, joint, given, evidence))


class _Cases:
    """Sentences about a population. Events stand in quotes, since a name may be any part of speech."""

    def __init__(self, board: TreeBoard, size: int) -> None:
        self._printer, self._size = board.printer, size
        self._unit = _unit(board.solver.scenario) or message("cases")

    @classmethod
    def showing(cls, board: TreeBoard, probabilities: list[Fraction]) -> _Cases | None:
        """None where a group is too rare to picture."""
        rarest = min(filter(None, probabilities), default=Fraction(0))
        if rarest < _RAREST:
            return None
        size = population_for(probabilities)
        return cls(board, size if size <= _LARGEST_WHOLE else 10 ** max(3, 1 - magnitude(rarest)))

    def opening(self, event: Event, probability: Fraction, parts: list[Fraction] | None = None) -> Node:
        number, count = self._count(probability)
        if parts and len(parts) > 1:
            count = equation(
                total(headcount(part * self._size) for part in parts), headcount(probability * self._size)
            )
        return plural(
            "In natural frequencies: of {size} {unit}, {count} is “{event}”.",
            "In natural frequencies: of {size} {unit}, {count} are “{event}”.",
            number,
            size=self._size,
            unit=self._unit,
            count=count,
            event=self._labelled(event),
        )

    def of_these(self, event: Event, probability: Fraction) -> Node:
        number, count = self._count(probability)
        values = {"count": count, "event": self._labelled(event)}
        return plural("Of these, {count} is “{event}”.", "Of these, {count} are “{event}”.", number, **values)

    def of_others(self, others: Fraction, event: Event, probability: Fraction) -> Node:
        number, count = self._count(probability)
        return plural(
            "Of the other {others}, {count} is “{event}”.",
            "Of the other {others}, {count} are “{event}”.",
            number,
            others=headcount(others * self._size),
            count=count,
            event=self._printer.in_sentence(event),
        )

    def conclusion(self, event: Event, joint: Fraction, given: Event, evidence: Fraction) -> Node:
        number, count = self._count(joint)
        return plural(
            "So {count} of the {size} {unit} with “{given}” is “{event}”.",
            "So {count} of the {size} {unit} with “{given}” are “{event}”.",
            number,
            count=count,
            size=headcount(evidence * self._size),
            unit=self._unit,
            event=self._printer.in_sentence(event),
            given=self._printer.in_sentence(given),
        )

    def _count(self, probability: Fraction) -> tuple[int, Node]:
        count = headcount(probability * self._size)
        return round_half_up(probability * self._size), count if is_exact(count) else message(
            "about {count}", count=count
        )

    def _labelled(self, event: Event) -> Node:
        """`M (Mutant)`."""
        name = self._printer.in_sentence(event)
        if isinstance(event, Is) and event.step.stage != LAST and len(event.outcomes) == 1:
            (outcome,) = event.outcomes
            if (text := self._printer.scenario.label(event.step, outcome)) != outcome:
                return spaced(name, Bracketed(label(text)))
        return name


def _unit(scenario: Scenario) -> str | None:
    """What the scenario's own figures count, as in `counts: 100000 plants`."""
    stated = (
        figure.options.get("unit") or str(figure.options.get("counts", "")) for figure in scenario.figures
    )
    for unit in (scenario.worksheet.counts, *stated):
        if (
            isinstance(unit, str)
            and (word := unit.removeprefix("auto").lstrip("0123456789,._' \u00a0\u202f"))[:2].isalpha()
        ):
            return word
    return None
