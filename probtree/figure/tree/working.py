"""The working under a tree: a highlighted query's sums and quotient, and the expected payoff."""

from __future__ import annotations

import re
from collections import defaultdict
from contextlib import suppress
from fractions import Fraction

from probtree.errors import ProbtreeError
from probtree.figure.formula import Blank, Quotient, Sign, Styled, Term
from probtree.figure.naming import probability
from probtree.figure.scene import Emphasis
from probtree.figure.theme import Theme
from probtree.figure.tree.content import Content
from probtree.figure.tree.diagram import Highlight, Note, Twig
from probtree.figure.tree.outline import total
from probtree.figure.tree.wording import addition
from probtree.model.expressions import Event, Probability, Summary, all_of
from probtree.numbers import Shown
from probtree.solve import Solver

_QUERY = re.compile(r"\s*(P|Pr|odds|BF|E|Var|SD|independent)\s*[(\[]", re.IGNORECASE)
_LONGEST_IN_QUOTIENT = 30  # characters
_ANSWER_BLANK = 7.0  # ems
_PART = Fraction(1, 2)  # stands for any share of a folded leaf that is neither none of it nor all


def highlighted_query(solver: Solver, text: str) -> Probability:
    """`--highlight` as the probability that it asks for. A bare event needs no `P(…)` round it."""
    query = solver.parse(text if _QUERY.match(text) else f"P({text})").expression
    if not isinstance(query, Probability) or query.op != "P":
        raise ProbtreeError(
            f"cannot highlight '{text}': it is not the probability of one event",
            hint="write an event or a conditional, such as P(A) or P(Stage = outcome | B)",
        )
    return query


def highlight(content: Content, text: str, series: int, theme: Theme) -> Highlight:
    solver, naming = content.solver, content.naming
    _, of, given = highlighted_query(solver, text)
    answer = solver.chance(of, given)
    event = all_of([of.event, given.event]) if given else of.event
    numerator = _shares(content, event)
    evidence = _shares(content, given.event) if given else numerator
    leaves: dict[Twig, Emphasis] = {
        leaf: "strong" if numerator.get(leaf) == 1 else "marked" if share == 1 else "plain"
        for leaf, share in evidence.items()
    }
    name, condition = naming.event(of), naming.event(given) if given else ""
    asked = probability(name, condition, content.given)
    result = _ending(content, content.wording.answer(answer), theme.series(series))
    if not given:
        in_counts = _counts_whole(content, numerator)
        terms = _addition(content, numerator, in_counts)
        if content.options.blank or not terms:
            return Highlight(leaves, Note([], [Sign(series), asked, *result]))
        if in_counts:
            steps: list[Term] = ["=", Quotient(terms.text, content.count(Fraction(1)).text)]
        else:
            steps = [terms.equated]
        return Highlight(leaves, Note([], [Sign(series), asked, *steps, *_after(terms, result)]))

    values = solver.probability(event), solver.chance(given)
    in_counts = _counts_whole(content, evidence) and all(content.count(value).exact for value in values)
    top = _Sum(content, f"{name}, {condition}", values[0], numerator, in_counts)
    bottom = _Sum(content, condition, values[1], evidence, in_counts)
    steps = []
    if len(top.name) <= _LONGEST_IN_QUOTIENT and not in_counts:
        steps += ["=", Quotient(top.name, bottom.name)]
    quotient = Shown("", top.value.exact and bottom.value.exact)
    if not content.options.blank:
        steps += [quotient.equated.strip(), Quotient(top.value.text, bottom.value.text)]
        result = _after(quotient, result)
    sums: list[list[Term]] = [
        [Sign(series), Sign(None), *top.terms],
        [Sign(series), Sign(series, filled=False), *bottom.terms],
    ]
    return Highlight(leaves, Note(sums, [asked, *steps, *result]))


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
        groups, wording.addends([total(joints) for joints in groups.values()]), strict=True
    ):
        text = wording.amount(amount).text
        products.append(Shown(f"{f'({text})' if amount < 0 else text} × {chance.text}", chance.exact))
    terms = addition(products)
    if content.options.blank or not terms or len(payoffs) < len(content.leaves):
        return (Note([], [name, *result]),)
    return (Note([], [name, terms.equated, *_after(terms, result)]),)


class _Sum:
    """The line that adds up an event's paths, in counts or in probabilities."""

    def __init__(
        self,
        content: Content,
        event: str,
        value: Fraction,
        shares: dict[Twig, Fraction],
        in_counts: bool,
    ) -> None:
        wording = content.wording
        self.name = probability(event, content.given)
        self.value = content.count(value) if in_counts else wording.sum(value)
        self.terms: list[Term] = [self.name, *_ending(content, self.value)]
        if content.options.blank:
            return
        terms = _addition(content, shares, in_counts)
        if in_counts:
            counted = f"{terms.text} = {self.value.text}" if terms else self.value.text
            self.terms = [f"{event}:", counted, content.unit]
        elif terms:
            self.terms = [
                self.name,
                terms.equated,
                Shown(self.value.text, terms.exact and self.value.exact).equated,
            ]


def _shares(content: Content, event: Event) -> dict[Twig, Fraction]:
    """The leaves that lie in the event, wholly (1) or in part."""
    shares = {}
    for leaf in content.leaves:
        chances = {content.solver.chance_after(node.path, event) for node in leaf.nodes}
        if chances != {0}:
            shares[leaf] = Fraction(1) if chances == {1} else _PART
    return shares


def _counts_whole(content: Content, shares: dict[Twig, Fraction]) -> bool:
    is_counted = content.population and not content.options.blank
    return bool(is_counted) and all(content.count(leaf.joint.value).exact for leaf in shares)


def _addition(content: Content, shares: dict[Twig, Fraction], in_counts: bool) -> Shown | None:
    if _PART in shares.values():
        return None  # some terms are not in the figure
    if in_counts:
        return addition([content.count(leaf.joint.value) for leaf in shares])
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
