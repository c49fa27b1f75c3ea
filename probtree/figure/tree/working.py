"""The working under a tree: a highlighted query's sums and quotient, and the expected payoff."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from fractions import Fraction

from probtree.errors import ProbtreeError
from probtree.figure.markup_formula import Blank, Quotient, Sign, Styled, Term
from probtree.figure.maths import fenced
from probtree.figure.naming import printed, probability
from probtree.figure.scene import Emphasis
from probtree.figure.theme import Theme
from probtree.figure.tree.content import Content
from probtree.figure.tree.diagram import Highlight, Note, Twig
from probtree.figure.tree.wording import addition
from probtree.model.expressions import WHOLE, Clause, Distribution, Event, Probability, Step, Summary, all_of
from probtree.numbers import Number, Shown
from probtree.query import as_query
from probtree.solve import Solver
from probtree.solve.paths import summed

_LONGEST_IN_QUOTIENT = 30  # characters
_MOST_VALUES = 40  # of a highlighted distribution
_ANSWER_BLANK = 7.0  # ems
_PART = Fraction(1, 2)  # stands for any share of a folded leaf that is neither none of it nor all


def highlighted_query(solver: Solver, text: str) -> Probability | Distribution:
    """`--highlight` as what it asks for. A bare event needs no `P(…)` round it."""
    query = as_query(text, solver.names).expression
    if isinstance(query, Distribution) or (isinstance(query, Probability) and query.op == "P"):
        return query
    raise ProbtreeError(
        f"cannot highlight '{text}': it is not a probability",
        hint="write an event, a conditional or a distribution, such as P(A), P(A | B) or P(Stage | B)",
    )


def highlight(content: Content, text: str, series: int, theme: Theme) -> Highlight:
    query = highlighted_query(content.solver, text)
    if isinstance(query, Distribution):
        return _distribution(content, query, series, theme)
    solver, naming, of, given = content.solver, content.naming, query.of, query.given
    answer, colour = solver.probability(of, given), theme.series(series)
    event = all_of([of.event, given.event]) if given else of.event
    numerator = _shares(content, event)
    evidence = _shares(content, given.event) if given else numerator
    leaves: dict[Twig, Emphasis] = {
        leaf: "strong" if numerator.get(leaf) == 1 else "marked" if share == 1 else "plain"
        for leaf, share in evidence.items()
    }
    name, condition = naming.event(of), naming.event(given) if given else ""
    asked = probability(name, condition, content.given)
    if not given:
        in_counts = _counts_whole(content, numerator)
        terms = None if content.options.blank else _addition(content, numerator, in_counts)
        result = _ending(content, content.wording.answer(answer), colour)
        if terms and in_counts:
            result[:0] = ["=", Quotient(terms.text, content.count(Fraction(1)).text)]
        elif terms:
            result = [terms.equated, *_after(terms, result)]
        return Highlight(leaves, Note.line(Sign(series), asked, *result))

    part = solver.event_probability(event)
    adder = _Adder(content, given, evidence, [part])
    names = [probability(each, content.given) for each in (f"{name}, {condition}", condition)]
    rule: list[Term] = ["=", Quotient(*names)] * (
        len(names[0]) <= _LONGEST_IN_QUOTIENT and not adder.in_counts
    )
    sums: list[list[Term]] = [
        [Sign(series), Sign(None), *adder.line(f"{name}, {condition}", part, numerator)],
        [Sign(series), Sign(series, filled=False), *adder.line(condition, adder.whole, evidence)],
    ]
    return Highlight(leaves, Note(sums, [[asked, *rule, *adder.share(part, colour)]]))


def _distribution(content: Content, query: Distribution, series: int, theme: Theme) -> Highlight:
    """The evidence's paths, their sum, and each value's share of it."""
    probabilities, colour = content.solver.distribution(query), theme.series(series)
    if len(probabilities) > _MOST_VALUES:
        raise ProbtreeError(
            f"cannot highlight P({query.text}): it has {len(probabilities):,} values, and {_MOST_VALUES} fit under a figure",
            hint=f"highlight one of them, as in P({query.text} = {next(iter(probabilities))})",
        )
    condition = content.naming.event(query.given) if query.given else ""
    asked = {
        probability(_value(content, query, v), condition, content.given): p for v, p in probabilities.items()
    }
    if not query.given:
        answers = [[name, *_ending(content, content.wording.answer(p), colour)] for name, p in asked.items()]
        return Highlight(dict.fromkeys(content.leaves, "plain"), Note([], answers))
    evidence, whole = _shares(content, query.given.event), content.solver.probability(query.given)
    adder = _Adder(content, query.given, evidence, [p * whole for p in probabilities.values()])
    leaves: dict[Twig, Emphasis] = {leaf: "strong" if s == 1 else "plain" for leaf, s in evidence.items()}
    answers = [[name, *adder.share(p * whole, colour)] for name, p in asked.items()]
    return Highlight(leaves, Note([[Sign(series), *adder.line(condition, whole, evidence)]], answers))


def _value(content: Content, query: Distribution, value: str) -> str:
    """The event that a distribution's step or quantity has this value."""
    first, *others = query.of
    if not others and isinstance(first, Step) and first in content.steps:
        return content.naming.alone(first, value)
    subject = printed(query.text)
    if others:
        return fenced(f"({subject}) = ({value})")
    is_sequence = isinstance(first, Step) and first.position == WHOLE
    return fenced(f"{subject} = [{value}]" if is_sequence else f"{subject} = {value}")


def expected_payoff(content: Content, theme: Theme) -> tuple[Note, ...]:
    """Nothing where there are no payoffs, or they have no mean that can be found."""
    solver, wording = content.solver, content.wording
    mean = None
    if solver.scenario.payoff:
        with suppress(ProbtreeError):
            mean = solver.summary(Summary("E", solver.scenario.total_payoff(), "payoff"))
    if not isinstance(mean, Fraction):
        return ()
    name = f"E(payoff | {content.given})" if content.given else "E(payoff)"
    answer = wording.answer(mean, is_probability=False)
    result = _ending(content, answer._replace(text=answer.text.replace("-", "−")), theme.text)
    payoffs, groups = content.payoffs(), defaultdict(list)
    for leaf, amount in payoffs.items():
        groups[amount].append(leaf.joint)
    products = []
    for amount, chance in zip(
        groups, wording.addends([summed(joints) for joints in groups.values()]), strict=True
    ):
        text = wording.amount(amount).text
        products.append(Shown(f"{f'({text})' if amount < 0 else text} × {chance.text}", chance.exact))
    terms = addition(products)
    if content.options.blank or not terms or len(payoffs) < len(content.leaves):
        return (Note.line(name, *result),)
    return (Note.line(name, terms.equated, *_after(terms, result)),)


class _Adder:
    """Adds up paths of some evidence: in counts where all are whole, else in probabilities."""

    def __init__(
        self, content: Content, given: Clause, evidence: dict[Twig, Fraction], parts: list[Fraction]
    ) -> None:
        self._content, self.whole = content, content.solver.probability(given)
        values = [self.whole, *parts]
        self.in_counts = _counts_whole(content, evidence) and all(content.count(v).exact for v in values)
        # Sums stay over the denominator that their terms share, so that it cancels in the quotient.
        over = content.wording.shared_denominator([leaf.joint for leaf in evidence])
        self._over = over if over and all(over % value.denominator == 0 for value in values) else None

    def line(self, event: str, value: Fraction, shares: dict[Twig, Fraction]) -> list[Term]:
        content, shown = self._content, self._shown(value)
        name = probability(event, content.given)
        terms = None if content.options.blank else _addition(content, shares, self.in_counts)
        if self.in_counts:
            return [f"{event}:", f"{terms.text} = {shown.text}" if terms else shown.text, content.unit]
        if terms:
            return [name, terms.equated, shown._replace(exact=terms.exact and shown.exact).equated]
        return [name, *_ending(content, shown)]

    def share(self, part: Fraction, colour: str) -> list[Term]:
        """`= part / whole = result`."""
        content = self._content
        answer = content.wording.answer(part / self.whole)
        if content.options.blank:
            return _ending(content, answer)
        return quotient(self._shown(part), self._shown(self.whole), answer, colour)

    def _shown(self, value: Fraction) -> Shown:
        if self.in_counts:
            return self._content.count(value)
        if self._over:
            return self._content.wording.addends([Number(value, "fraction", over=self._over)])[0]
        return self._content.wording.sum(value)


def quotient(top: Shown, bottom: Shown, answer: Shown, colour: str) -> list[Term]:
    """`= top / bottom = answer`. An answer does not repeat the fraction that the quotient already is."""
    is_exact = top.exact and bottom.exact
    ending = answer._replace(exact=answer.exact and is_exact).equated
    ending = ending.removeprefix(f"= {top.text}/{bottom.text} ")
    return ["=" if is_exact else "≈", Quotient(top.text, bottom.text), Styled(ending, colour, bold=True)]


def _shares(content: Content, event: Event) -> dict[Twig, Fraction]:
    """The leaves that lie in the event, wholly (1) or in part."""
    shares = {}
    for leaf in content.leaves:
        probabilities = {content.solver.probability_after(path, event) for path in leaf.paths}
        if probabilities != {0}:
            shares[leaf] = Fraction(1) if probabilities == {1} else _PART
    return shares


def _counts_whole(content: Content, shares: dict[Twig, Fraction]) -> bool:
    is_counted = content.population and not content.options.blank
    return bool(is_counted) and all(content.count(leaf.joint.value).exact for leaf in shares)


def _addition(content: Content, shares: dict[Twig, Fraction], in_counts: bool) -> Shown | None:
    if _PART in shares.values():
        return None  # some terms are not in the figure
    if in_counts:
        counts = [content.count(leaf.joint.value) for leaf in shares]
        return None if all(count.text == "1" for count in counts) else addition(counts)
    return addition(content.wording.addends([leaf.joint for leaf in shares]))


def _ending(content: Content, answer: Shown, colour: str | None = None) -> list[Term]:
    if content.options.blank:
        return ["=", Blank(str(content.shown_unless(answer, True)), _ANSWER_BLANK)]
    return [Styled(answer.equated, colour, bold=True) if colour else answer.equated]


def _after(working: Shown, ending: list[Term]) -> list[Term]:
    """Rounded working gives its result only roughly."""
    (result,) = ending
    if working.exact or not isinstance(result, Styled):
        return ending
    return [result._replace(text="≈" + result.text[1:])]
