"""The working under a tree: a highlighted query's sums and quotient, and the expected payoff."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import cast

from probtree.errors import ProbtreeError
from probtree.explain import rules
from probtree.explain.distribution_entries import entry_name
from probtree.figure.formula import NO_MARKER, Blank, FormulaPart, Marker, Styled
from probtree.figure.scene import Emphasis
from probtree.figure.theme import Theme
from probtree.figure.tree.content import Content
from probtree.figure.tree.diagram import DiagramNode, Highlight, Note
from probtree.model.arithmetic import Real
from probtree.model.expressions import (
    Clause,
    Distribution,
    Event,
    Probability,
    Step,
    Summary,
    all_of,
    event_of,
    gives_probabilities,
)
from probtree.notation import Node, equation, message
from probtree.notation.equations import ending, unsigned
from probtree.notation.nodes import (
    ONE,
    Equation,
    Quotient,
    compared,
    difference,
    is_exact,
    spaced,
)
from probtree.notation.policy import RESULT_DIGITS, digits_to_tell_apart, headcount
from probtree.numbers import Number
from probtree.query import as_query
from probtree.query.printer import probability_of
from probtree.solve import Solver
from probtree.solve.paths import summed

_LONGEST_IN_QUOTIENT = 30  # characters
_MOST_ADDED = 4  # paths, where the complement has only one
_MOST_VALUES = 40  # of a highlighted distribution
_ANSWER_BLANK = 7.0  # ems


def with_highlights_done(solver: Solver, highlights: Sequence[str]) -> Solver:
    """A highlight with do(…) is about the tree in which that is done, so all must have the same."""
    trees = [solver.apart_from_do(as_query(text, solver.names).expression)[0] for text in highlights]
    if len({frozenset(tree.scenario.interventions) for tree in trees}) > 1:
        raise ProbtreeError(
            "these highlights are about different trees", hint="draw one figure for each do(…)"
        )
    return cast(Solver, trees[0]) if trees else solver


def highlighted_query(solver: Solver, text: str) -> Probability | Distribution:
    """`--highlight` as what it asks for. A bare event needs no `P(…)` round it."""
    _, query = solver.apart_from_do(as_query(text, solver.names).expression)
    if gives_probabilities(query):
        return query
    raise ProbtreeError(
        f"cannot highlight '{text}': it is not a probability",
        hint="write an event, a conditional or a distribution, such as P(A), P(A | B) or P(Stage | B)",
    )


def plain_step(query: Probability | Distribution) -> Step | None:
    """The step that this is the distribution of, if it has a fixed place, unlike `last` or a whole sequence."""
    step, *others = query.of if isinstance(query, Distribution) else [None]
    return step if isinstance(step, Step) and step.stage >= 0 and step.position > 0 and not others else None


def highlight(content: Content, text: str, series: int, theme: Theme) -> Highlight:
    query = highlighted_query(content.solver, text)
    if isinstance(query, Distribution):
        return _distribution(content, query, series, theme)
    solver, of, given, colour = content.solver, query.of, query.given, theme.series(series)
    answer, event = solver.probability(of, given), all_of([of.event, event_of(given)])
    numerator = _leaves_in(content, event)
    evidence = _leaves_in(content, given.event) if given else numerator
    leaves: dict[DiagramNode, Emphasis] = {
        leaf: "strong" if numerator.get(leaf) else "marked" if is_whole else "plain"
        for leaf, is_whole in evidence.items()
    }
    named, condition = of.event, event_of(given)
    if not given:
        in_counts = _counts_whole(content, numerator)
        terms = _addition(content, numerator, in_counts)
        working = Quotient(terms, content.count(Fraction(1))) if terms and in_counts else terms
        others = [leaf for leaf in content.leaves if leaf not in numerator]
        if terms and not in_counts and len(others) == 1 and len(numerator) > _MOST_ADDED:
            working = difference(ONE, content.numbers.term(others[0].joint))
        line = _line(content, content.name(named), [working], content.numbers.result(answer), colour)
        return Highlight(leaves, Note(_beyond(numerator, theme), [[Marker(series), *line]]))

    part, both = solver.event_probability(event), rules.joint_event(solver, of.event, given.event)
    total = _EvidenceTotal(content, given, evidence, [part])
    is_short = len(content.plain(content.name(both))) <= _LONGEST_IN_QUOTIENT and not total.in_counts
    rule = rules.conditional_rule(content.printer, both, condition, content.granted) if is_short else None
    sums: list[list[FormulaPart]] = [
        [Marker(series), NO_MARKER, *total.sum_line(both, part, numerator)],
        [Marker(series), Marker(series, filled=False), *total.sum_line(condition, total.whole, evidence)],
        *_beyond(evidence | {leaf: False for leaf, is_whole in numerator.items() if not is_whole}, theme),
    ]
    return Highlight(
        leaves, Note(sums, [total.quotient_line(content.name(named, condition), rule, part, colour)])
    )


def _distribution(content: Content, query: Distribution, series: int, theme: Theme) -> Highlight:
    """The evidence's paths, their sum, and each value's share of it."""
    probabilities, colour = content.solver.distribution(query), theme.series(series)
    if len(probabilities) > _MOST_VALUES:
        raise ProbtreeError(
            f"cannot highlight P({query.text}): it has {len(probabilities):,} values, and {_MOST_VALUES} fit under a figure",
            hint=f"highlight one of them, as in P({query.text} = {next(iter(probabilities))})",
        )
    given = event_of(query.given)
    condition = content.printer.expression(given) if query.given else ""
    asked = [
        (probability_of(_value(content, query, v), condition, content.given), p)
        for v, p in probabilities.items()
    ]
    if not query.given:
        answers = [_line(content, name, [], content.numbers.result(p), colour) for name, p in asked]
        return Highlight(dict.fromkeys(content.leaves, "plain"), Note([], answers))
    evidence, whole = _leaves_in(content, query.given.event), content.solver.probability(query.given)
    total = _EvidenceTotal(content, query.given, evidence, [p * whole for p in probabilities.values()])
    leaves: dict[DiagramNode, Emphasis] = {
        leaf: "strong" if is_in else "plain" for leaf, is_in in evidence.items()
    }
    answers = [total.quotient_line(name, None, p * whole, colour) for name, p in asked]
    return Highlight(leaves, Note([[Marker(series), *total.sum_line(given, whole, evidence)]], answers))


def _value(content: Content, query: Distribution, value: str) -> Node:
    """The event that a distribution's step or quantity has this value."""
    first, *others = query.of
    if not others and isinstance(first, Step) and first in content.steps:
        return content.printer.taken(first, value)
    return entry_name(content.solver, content.printer, query, value)


def expected_payoff(content: Content, theme: Theme) -> tuple[Note, ...]:
    """Nothing where there are no payoffs, or they have no mean that can be found."""
    solver, numbers, mean = content.solver, content.numbers, None
    if solver.scenario.payoff:
        with suppress(ProbtreeError):
            mean = solver.summary(Summary("E", solver.scenario.total_payoff(), "payoff"))
    if not isinstance(mean, Fraction):
        return ()
    payoffs, groups = content.payoffs(), defaultdict(list)
    for leaf, amount in payoffs.items():
        groups[amount].append(leaf.joint)
    probabilities = rules.addends(numbers, [summed(joints) for joints in groups.values()])
    terms = rules.addition(rules.weighted_terms(zip(groups, probabilities, strict=True)))
    working = [terms] if len(payoffs) == len(content.leaves) and not content.options.blank else []
    printer, to_the_cent = content.printer, max(RESULT_DIGITS, digits_to_tell_apart(mean, 1, least=3))
    name = printer.conditional("E", printer.expression(solver.scenario.total_payoff()), content.granted)
    return (Note.line(*_line(content, name, working, numbers.result(mean, False, to_the_cent), theme.text)),)


def certainty_equivalent(content: Content, amount: Real) -> Note:
    name = content.printer.conditional(
        "CE", content.printer.expression(content.solver.scenario.total_payoff())
    )
    return Note.line(*_line(content, name, [], content.numbers.result(amount, False)))


class _EvidenceTotal:
    """Adds up paths of some evidence: in counts where all are whole, else in probabilities."""

    def __init__(
        self, content: Content, given: Clause, evidence: dict[DiagramNode, bool], parts: list[Fraction]
    ) -> None:
        self._content, self.whole = content, content.solver.probability(given)
        values = [self.whole, *parts]
        self.in_counts = _counts_whole(content, evidence) and all(is_exact(content.count(v)) for v in values)
        # Sums stay over the denominator that their terms share, so that it cancels in the quotient.
        over = rules.shared_denominator(content.numbers, (leaf.joint for leaf in evidence))
        self._over = over if over and all(over % value.denominator == 0 for value in values) else None

    def sum_line(self, event: Event, value: Fraction, leaves: dict[DiagramNode, bool]) -> list[FormulaPart]:
        content, number = self._content, self._number(value)
        terms = _addition(content, leaves, self.in_counts)
        if self.in_counts:
            count = spaced(compared(terms, "=", number) if terms else number, content.unit)
            return [message("{event}: {count}", event=content.printer.in_sentence(event), count=count)]
        return _line(content, content.name(event), [terms], [number])

    def quotient_line(self, name: Node, rule: Node | None, part: Fraction, colour: str) -> list[FormulaPart]:
        content = self._content
        quotient, *result = rules.divided(
            content.numbers, self._number(part), self._number(self.whole), part / self.whole
        )
        if content.options.blank:
            return _line(content, name, [rule], content.numbers.result(part / self.whole))
        return _line(content, name, [rule, quotient], result, colour)

    def _number(self, value: Fraction) -> Node:
        content = self._content
        if self.in_counts:
            return content.count(value)
        number = Number(value, "fraction", over=self._over) if self._over else content.derived(value)
        return rules.addends(content.numbers, [number])[0]


def emphasised(line: Equation, result: Sequence[Node], colour: str) -> list[FormulaPart]:
    """The equation with the sides that are its result in bold."""
    start = next((i for i, side in enumerate(line.sides) if side.node in result), len(line.sides) - 1)
    return [Equation(line.sides[:start]), Styled(Equation(line.sides[start:]), colour, bold=True)]


def _line(
    content: Content,
    name: Node,
    working: Sequence[Node | None],
    result: Sequence[Node],
    colour: str | None = None,
) -> list[FormulaPart]:
    """An equation that ends in its result, or with `--blank` in a box."""
    start = [name, *filter(None, working)]
    if content.options.blank:
        return [
            spaced(equation(*start), "="),
            Blank(unsigned(ending(*result)) if content.key else None, _ANSWER_BLANK),
        ]
    line = equation(*start, *result)
    return emphasised(line, result, colour) if colour else [line]


def _leaves_in(content: Content, event: Event) -> dict[DiagramNode, bool]:
    """The leaves that meet the event, and whether each lies wholly in it. A folded one may not."""
    found = {}
    for leaf in content.leaves:
        probabilities = content.shares_in(leaf, event)
        if probabilities != {0}:
            found[leaf] = probabilities == {1}
    return found


def _beyond(leaves: dict[DiagramNode, bool], theme: Theme) -> list[list[FormulaPart]]:
    """A line to say why the marked paths do not add up to the result, if they do not."""
    if all(leaves.values()):
        return []
    return [[Styled(message("Paths that go on beyond the figure count too."), theme.muted)]]


def _counts_whole(content: Content, leaves: dict[DiagramNode, bool]) -> bool:
    is_counted = content.population and not content.options.blank
    return bool(is_counted) and all(is_exact(content.count(leaf.joint.value)) for leaf in leaves)


def _addition(content: Content, leaves: dict[DiagramNode, bool], in_counts: bool) -> Node | None:
    if content.options.blank or not all(leaves.values()):
        return None  # some terms are not in the figure
    if in_counts:
        counts = [content.count(leaf.joint.value) for leaf in leaves]
        return None if set(counts) == {headcount(Fraction(1))} else rules.addition(counts)
    return rules.addition(rules.addends(content.numbers, [leaf.joint for leaf in leaves]))
