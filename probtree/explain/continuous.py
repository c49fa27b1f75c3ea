"""The working for a query about a continuous parameter."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from math import inf
from typing import TYPE_CHECKING, cast

from probtree.explain.board import Board, abridged, enclosed, product, quotient, raised, total
from probtree.explain.conjugacy import closed_evidence, write_update
from probtree.explain.events import both, factor_text, negated, p_of
from probtree.explain.lines import Side, Working
from probtree.explain.summaries import summary_text
from probtree.model.arithmetic import Real, power
from probtree.model.expressions import (
    BayesFactor,
    Clause,
    Data,
    Independent,
    Measure,
    Probability,
    Summary,
    Variable,
    nodes,
)
from probtree.numbers import Shown
from probtree.solve.answers import Result
from probtree.solve.continuous import ContinuousSolver
from probtree.solve.continuous.belief import Belief
from probtree.solve.continuous.regions import EVERYWHERE, common
from probtree.solve.continuous.standard import HALF, Beta, Gamma, Normal, Standard, Uniform
from probtree.solve.continuous.wording import form_text, placed, region_text

if TYPE_CHECKING:
    from probtree.solve import Solver


def explain(solver: ContinuousSolver, result: Result) -> Working:
    expression, value = result.query.expression, result.value
    board = Board(cast("Solver", solver))  # a board asks only for the scenario and its names
    board.style = "decimal"
    if any(isinstance(node, Data) for node in nodes(expression)):
        write_update(board, solver)
    else:
        board.say(f"The distribution of {solver.estimate.name} is {solver.estimate.prior.text}.")
    measures: list[Measure] = [n for n in nodes(expression, into_measures=False) if isinstance(n, Measure)]
    if isinstance(expression, Independent):
        events = (*expression.events, both(*expression.events))
        measures = [Probability("P", event, expression.given) for event in events]
    for measure in abridged(list(dict.fromkeys(measures))):
        if measure:
            _Writer(board, solver).measure(measure)
    if isinstance(value, bool):
        test = "Independent events have the product of their probabilities together. " * isinstance(
            expression, Independent
        )
        board.say(f"{test}So {result.query.text} is {str(value).lower()}.")
    elif not isinstance(expression, Measure) and isinstance(value, Fraction | float):
        board.say("Put the values in:" if measures else "So:")
        board.write(result.query.text, value=value)
    return Working(result.query.text, tuple(board.lines))


class _Writer:
    def __init__(self, board: Board, solver: ContinuousSolver) -> None:
        self.board, self.solver, self.name = board, solver, solver.estimate.name
        self.say, self.write, self.number = board.say, board.write, board.number

    def measure(self, measure: Measure) -> None:
        if isinstance(measure, BayesFactor):
            self._factor(measure)
        elif isinstance(measure, Probability):
            self._chance(measure.of, measure.given)
            if measure.op == "odds":
                chance = Fraction(value := self.solver.number(replace(measure, op="P")))
                parts = (
                    self.number(p if isinstance(value, Fraction) else float(p)) for p in (chance, 1 - chance)
                )
                self.write(
                    p_of(measure.of, measure.given, "odds"),
                    quotient(*parts),
                    value=self.solver.number(measure),
                )
        else:
            self._summary(measure)

    def _density(self, given: Clause | None) -> str:
        return f"p({self.name}{f' | {given.text}' if given else ''})"

    def _factor(self, factor: BayesFactor) -> None:
        hypothesis, evidence = factor.hypothesis, factor.evidence
        rival = factor.rival or negated(hypothesis)
        self.say("A Bayes factor compares how well two hypotheses predict the evidence:")
        chances = (
            self.number(self.solver.number(Probability("P", evidence, h))) for h in (hypothesis, rival)
        )
        self.write(
            factor_text(factor),
            quotient(p_of(evidence, hypothesis), p_of(evidence, rival)),
            quotient(*chances),
            value=self.solver.number(factor),
        )

    def _chance(self, of: Clause, given: Clause | None) -> None:
        solver, text = self.solver, p_of(of, given)
        value = solver.number(Probability("P", of, given))
        event, condition = solver.condition(of), solver.condition(given)
        if event.has_data and not condition.has_data:
            self._evidence(of, given, value)
            return
        whole = solver.posterior if condition.has_data else solver.prior
        region = common(common(whole.region, condition.region), event.region)
        if not region:
            self.say("A probability is an area under the density, and there is none over this event:")
            self.write(text, value=value)
            return
        where = "the posterior" if condition.has_data else "the"
        self.say(f"A probability is an area under {where} density. Write F(a) for the area to the left of a:")
        edges = (whole.region[0][0], whole.region[-1][1])
        ends = [end for piece in (*region, *common(whole.region, condition.region)) for end in piece]
        for end in abridged(sorted({end for end in ends if edges[0] < end < edges[1]})):
            if end is not None:
                self.write(
                    f"F({self.number(end).text})",
                    *self._standardised(whole, end),
                    self.number(whole.chance(((-inf, end),))),
                )

        def area(pieces: tuple[tuple[Real, Real], ...]) -> Shown:
            def term(end: Real) -> str:
                return "1" if end == edges[1] else f"F({self.number(end).text})"

            return total(
                Shown(term(high) + ("" if low == edges[0] else f" − {term(low)}")) for low, high in pieces
            )

        narrowed = common(whole.region, condition.region)
        self.write(
            text,
            area(region) if condition.region == EVERYWHERE else quotient(area(region), area(narrowed)),
            value=value,
        )

    def _standardised(self, belief: Belief, value: Real) -> list[Shown]:
        """The step to a table of the standard normal distribution."""
        if not isinstance(belief.whole_form, Normal):
            return []
        mean, variance = belief.whole_form.values
        sd = power(variance, HALF)
        gap, z = (
            enclosed(total([self.number(value), self.number(-mean)]), "+−"),
            self.number((value - mean) / sd),
        )
        scaled = quotient(gap, self.number(sd))
        return [Shown(f"Φ({scaled.text})", scaled.relation == "="), Shown(f"Φ({z.text})", z.exact)]

    def _evidence(self, of: Clause, given: Clause | None, value: Real) -> None:
        solver, name = self.solver, self.name
        kind = "" if solver.law.is_discrete else " For continuous data it is a density."
        if solver.condition(given).point is not None:
            self.say(f"At one value of {name}, multiply the likelihoods of the observations.{kind}")
            self.write(p_of(of, given), value=value)
            return
        region = solver.condition(of).region
        within = "" if region == EVERYWHERE else f", over {region_text(region, name)}"
        self.say(
            f"The probability of the data is the likelihood weighed by the prior (sum rule){within}.{kind}"
        )
        integral = f"∫ {self._density(given)} × p(data | {name}) d{name}"
        closed = [] if given or within else closed_evidence(self.board, solver)
        self.write(p_of(of, given), integral, *closed, value=value)

    def _summary(self, summary: Summary) -> None:
        value, text = self.solver.evaluate(summary), summary_text(summary)
        density, level = self._density(summary.given), summary.level.value if summary.level else HALF
        form = self.solver.belief(summary.given).whole_form if isinstance(summary.of, Variable) else None
        if isinstance(value, tuple):
            self._interval(summary, level, value)
            return
        assert isinstance(value, Fraction | float)
        if summary.op == "SD":
            variance = replace(summary, op="Var")
            self._summary(variance)
            shown = self.number(self.solver.number(variance))
            self.write(text, Shown(f"√({shown.text})", shown.exact), value=value)
        elif form and (steps := self._formula(form, summary.op)):
            word = {"E": "mean", "Var": "variance"}.get(summary.op, summary.op)
            self.say(f"The {word} of {form_text(form)}:")
            self.write(text, *steps, value=value)
        elif summary.op in ("E", "Var"):
            of = enclosed(Shown(summary.text), "+−-").text
            what = of if summary.op == "E" else f"({summary.text} − {summary_text(summary, 'E')})²"
            self.say(
                f"Weigh each {'value' if summary.op == 'E' else 'squared distance from the mean'} by the density:"
            )
            self.write(text, f"∫ {what} × {density} d{self.name}", value=value)
        else:
            share = self.number(level * 100).text
            self.say(
                f"The mode is where {density} is highest:"
                if summary.op == "mode"
                else f"Find the value with {share}% of the area to its left:"
            )
            self.write(text, *self._from_table(form, level) * (summary.op != "mode"), value=value)

    def _from_table(self, form: Standard | None, level: Real) -> list[Shown]:
        if not isinstance(form, Normal) or level == HALF:
            return []
        z, sd = Normal(Fraction(0), Fraction(1)).quantile(level), power(form.values[1], HALF)
        return [total([self.number(form.values[0]), product([self.number(z), self.number(sd)])])]

    def _interval(self, summary: Summary, level: Real, ends: tuple[Real, Real]) -> None:
        share, tail = (self.number(part * 100).text for part in (level, (1 - level) / 2))
        if summary.op == "hdi":
            self.say(
                f"Lower a level line until the values whose density is above it hold {share}% of the area."
            )
        else:
            self.say(f"Keep the middle {share}% of the area, and leave {tail}% in each tail:")
            form = self.solver.belief(summary.given).whole_form if isinstance(summary.of, Variable) else None
            given = f" | {summary.given.text}" if summary.given else ""
            for below, end in zip(((1 - level) / 2, (1 + level) / 2), ends, strict=True):
                self.write(
                    f"quantile({summary.text}, {self.number(below).text}{given})",
                    *self._from_table(form, below),
                    placed(end, ends[1] - ends[0], 4),
                )
        low, high = (placed(end, ends[1] - ends[0], 4) for end in ends)
        self.write(summary_text(summary), Shown(f"[{low.text}, {high.text}]", low.exact and high.exact))

    def _formula(self, form: Standard, op: str) -> list[str | Shown | Side]:
        """The textbook's formula, and the same with the numbers put in."""
        first, second = map(self.number, form.values)
        a, b = (enclosed(shown, "/-×") for shown in (first, second))
        summed = total([first, second])
        square = raised(enclosed(summed, "+−"), 2)
        less_one = total([first, Shown("-1")])
        formulas: dict[tuple[type[Standard], str], tuple[str, str, Shown, Shown]] = {
            (Gamma, "E"): ("shape", "rate", first, second),
            (Gamma, "Var"): ("shape", "rate²", first, raised(b, 2)),
            (Gamma, "mode"): ("shape − 1", "rate", less_one, second),
            (Beta, "E"): ("a", "a + b", first, summed),
            (Beta, "Var"): (
                "a × b",
                "(a + b)² × (a + b + 1)",
                product([a, b]),
                product([square, total([summed, Shown("1")])]),
            ),
            (Beta, "mode"): ("a − 1", "a + b − 2", less_one, total([summed, Shown("-2")])),
            (Uniform, "E"): ("low + high", "2", summed, Shown("2")),
            (Uniform, "Var"): (
                "(high − low)²",
                "12",
                raised(self.number(form.values[1] - form.values[0]), 2),
                Shown("12"),
            ),
        }
        if isinstance(form, Normal) and op != "quantile":
            return ["var" if op == "Var" else "mean"]
        has_peak = form.values[0] > 1 and (form.values[1] > 1 or isinstance(form, Gamma))
        found = formulas.get((type(form), op)) if op != "mode" or has_peak else None
        return [quotient(*found[:2]), quotient(*found[2:])] if found else []
