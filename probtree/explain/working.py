"""The working that a teacher would write on the board, for any query."""

from __future__ import annotations

from dataclasses import replace
from itertools import combinations
from typing import Any

from probtree.errors import ProbtreeError
from probtree.explain.board import Board, abridged, enclosed, product, total
from probtree.explain.distributions import write_distribution
from probtree.explain.events import both, factor_text, negated, p_of
from probtree.explain.frequencies import write_frequencies
from probtree.explain.lines import Equation, Line, Side, Working
from probtree.explain.odds import write_factor, write_odds
from probtree.explain.probabilities import write_probability
from probtree.explain.summaries import summary_text, write_summary
from probtree.model.expressions import (
    Arithmetic,
    BayesFactor,
    Compare,
    Distribution,
    Independent,
    Measure,
    Probability,
    Quantity,
    Summary,
    nodes,
    rewritten,
)
from probtree.numbers import Format, Number, Shown
from probtree.query.literals import MINUS_ONE
from probtree.solve import Solver
from probtree.solve.answers import Answerer, Result

_MOST_MEASURES = 4  # of a formula that are each worked out in full


def explain(answerer: Answerer, result: Result) -> Working:
    if not isinstance(answerer, Solver):
        from probtree.explain import continuous
        from probtree.solve.continuous import ContinuousSolver

        assert isinstance(answerer, ContinuousSolver)
        return continuous.explain(answerer, result)
    expression, value = result.query.expression, result.value
    board = Board(Solver(answerer.scenario, check=False) if answerer.condition else answerer)
    if answerer.condition:
        expression = _conditioned(expression, answerer)
        board.say(f"The tree takes {answerer.condition.text} for granted.")
    if result.note:
        board.say(f"{result.note[0].upper()}{result.note[1:]}.")
    _write_facts(board)
    start = len(board.lines)
    try:
        _write(board, expression, result)
    except ProbtreeError:  # a step of the working can be past a limit of the solver where the result is not
        del board.lines[start:]
        board.say("The steps are too large to show. The result:")
        board.write(
            result.query.text, *([] if isinstance(value, dict | tuple | bool) else board.forms(value))
        )
    return Working(result.query.text, tuple(_without_repeats(board.lines)))


def _write(board: Board, expression: Any, result: Result) -> None:
    if isinstance(expression, Distribution) and isinstance(result.value, dict):
        write_distribution(board, expression, result.value)
    elif isinstance(expression, Independent):
        _write_independence(board, expression, bool(result.value))
    elif isinstance(expression, Measure):
        _write_measure(board, expression)
        if isinstance(expression, Probability):
            write_frequencies(board, expression.of, expression.given)
    else:
        _write_formula(board, expression, result)


def _write_measure(board: Board, measure: Measure) -> None:
    if isinstance(measure, Probability):
        (write_probability if measure.op == "P" else write_odds)(board, measure.of, measure.given)
    elif isinstance(measure, BayesFactor):
        write_factor(board, measure)
    else:
        write_summary(board, measure)


def _write_facts(board: Board) -> None:
    scenario = board.solver.scenario
    if not scenario.solved:
        return
    named = [f"{symbol} for {meaning}" for symbol, meaning, _ in scenario.solved if symbol != meaning]
    start = f"Write {'; '.join(name or '…' for name in abridged(named))}. " if named else ""
    for entry in abridged(scenario.equations):
        if entry:
            board.say(f"{start}On the tree, {entry[0]} says:")
            board.write(*entry[1].split(" = "))
        else:
            board.say("The other facts give equations in the same way.")
        start = ""
    board.say(f"{start}Solve:")
    for solved in abridged(scenario.solved):
        board.write(*([solved.symbol, board.number(solved.value, False)] if solved else ["…"]))


def _write_independence(board: Board, query: Independent, holds: bool) -> None:
    chance, given = board.solver.probability, query.given
    if len(query.events) == 2:
        for event in (*query.events, both(*query.events)):
            write_probability(board, event, given)
    groups = [g for size in range(2, len(query.events) + 1) for g in combinations(query.events, size)]
    compared = list(zip(groups, board.solver.independence_pairs(query), strict=True))
    board.say("Compare the product of the probabilities with the probability of the events together:")
    for entry in abridged([entry for entry in compared if entry[1][0] != entry[1][1]][:1] or compared):
        if entry is None:
            board.write("…")
            continue
        group, (joint, multiplied) = entry
        board.write(
            " × ".join(p_of(event, given) for event in group),
            product(board.number(chance(event, given)) for event in group),
            board.number(multiplied),
            Side("=" if joint == multiplied else "≠", (p_of(both(*group), given),)),
        )
    board.say(
        f"So the events are {'independent' if holds else 'not independent'}, and the answer is {str(holds).lower()}."
    )


def _write_formula(board: Board, expression: Any, result: Result) -> None:
    measures = list(
        dict.fromkeys(n for n in nodes(expression, into_measures=False) if isinstance(n, Measure))
    )
    for measure in measures if len(measures) <= _MOST_MEASURES else ():
        _write_measure(board, measure)
    for shown in abridged(measures) if len(measures) > _MOST_MEASURES else ():
        board.write(
            *([_measure_text(shown), board.number(board.solver.number(shown), False)] if shown else ["…"])
        )
    if isinstance(result.value, bool):
        board.say("Put the values in:")
        for test in (node for node in nodes(expression, into_measures=False) if isinstance(node, Compare)):
            left, right = (board.solver.number(side) for side in (test.left, test.right))
            sign = "=" if left == right else "<" if left < right else ">"
            sides = (
                Side("", (board.number(left, False).text,)),
                Side(sign, (board.number(right, False).text,)),
            )
            board.lines.append(Equation(sides))
        board.say(f"So {result.query.text} is {str(result.value).lower()}.")
    elif not isinstance(result.value, dict | tuple) and not any(
        s.symbol == result.query.text for s in board.solver.scenario.solved
    ):
        board.say("Put the values in:" if measures else "So:")
        board.write(result.query.text, _filled_in(board, expression), *board.forms(result.value, False))


def _filled_in(board: Board, quantity: Quantity) -> Shown:
    """The formula with a number for each query in it."""
    if isinstance(quantity, Number):
        return Format().show(quantity) if quantity.typed else board.number(quantity, False)
    if not isinstance(quantity, Arithmetic):
        return board.number(
            board.solver.number(quantity), isinstance(quantity, Probability) and quantity.op == "P"
        )
    parts = [_filled_in(board, part) for part in quantity.parts]
    if quantity.op == "+":
        return total(parts)
    if quantity.op == "*" and quantity.parts[0] == MINUS_ONE:
        rest = enclosed(product(parts[1:]), "+−-")
        return rest._replace(text=f"-{rest.text}")
    if quantity.op == "*":
        return product(parts)
    if quantity.op in ("abs", "min", "max"):
        text = f"{quantity.op}({', '.join(part.text for part in parts)})"
    else:
        text = f" {quantity.op} ".join(enclosed(part, "+−-×/^").text for part in parts)
    return Shown(text, all(part.exact for part in parts))


def _measure_text(measure: Measure) -> str:
    if isinstance(measure, Probability):
        return p_of(measure.of, measure.given, measure.op)
    if isinstance(measure, Summary):
        return summary_text(measure)
    return factor_text(measure)


def _conditioned(expression: Any, solver: Solver) -> Any:
    """The same query of the tree without its condition."""

    def given_too(node: Any) -> Any:
        if isinstance(node, BayesFactor):
            rival = node.rival or negated(node.hypothesis)
            return BayesFactor(
                both(solver.condition, node.hypothesis), both(solver.condition, rival), node.evidence
            )
        is_query = isinstance(node, Probability | Summary | Independent | Distribution)
        return replace(node, given=both(solver.condition, node.given)) if is_query else None

    return rewritten(expression, given_too)


def _without_repeats(lines: list[Line]) -> list[Line]:
    """Equations that are introduced by the same words stand together, and none is worked out twice."""
    kept: list[Line] = []
    words = None
    for line in lines:
        if isinstance(line, str):
            kept += [line] * (line != words)
            words = line
        elif len(line.sides) < 3 or not any(
            isinstance(e, Equation) and e.sides[:3] == line.sides[:3] for e in kept
        ):
            kept.append(line)
        elif kept[-1] == words:
            kept.pop()
            words = None
    return kept
