"""The working that a teacher would write on the board, for any query."""

from __future__ import annotations

from dataclasses import replace
from itertools import combinations
from typing import TypeVar

from probtree.errors import ProbtreeError
from probtree.explain.board import Board, TreeBoard
from probtree.explain.decisions import write_decided, write_equivalent
from probtree.explain.dependence import write_covariance, write_value_tests
from probtree.explain.distributions import write_distribution
from probtree.explain.event_parts import both
from probtree.explain.formulas import measures_in, write_formula
from probtree.explain.least import write_least
from probtree.explain.odds import write_factor, write_odds
from probtree.explain.probabilities import write_probability
from probtree.explain.summaries import write_summary
from probtree.explain.unknowns import write_unknowns
from probtree.model.expressions import (
    Arithmetic,
    BayesFactor,
    Clause,
    Compare,
    Distribution,
    Event,
    Expression,
    Independent,
    Least,
    Logic,
    Measure,
    Not,
    Probability,
    Summary,
    Worth,
    all_of,
    asks_probability,
    event_of,
    nodes,
    rewritten,
)
from probtree.model.scenario import OpenFork, Scenario
from probtree.notation import NumberPolicy, message
from probtree.notation.nodes import Side, abridged, product
from probtree.notation.working import Working
from probtree.solve import Solver
from probtree.solve.answers import Answerer, Result
from probtree.solve.decisions import DecisionSolver

_Query = TypeVar("_Query", bound=Expression)
_MOST_MEASURES = 4  # of a formula that are each worked out in full
_MOST_EVENTS = 4
_NUMBERS = NumberPolicy(longest_fraction=10**6, longest_stand_in=10**5)


def explain(answerer: Answerer, result: Result, population: int | None = None) -> Working:
    """With a `population` in which every path is a whole count, a probability is one count out of another."""
    if not isinstance(answerer, Solver):
        from probtree.explain.continuous.working import write_estimate  # needs numpy and scipy
        from probtree.solve.continuous import ContinuousSolver

        assert isinstance(answerer, ContinuousSolver)
        write_estimate(estimate_board := Board(answerer, NumberPolicy()), result)
        return estimate_board.working(estimate_board.printer.query(result.query))
    expression, value, condition = result.query.expression, result.value, answerer.condition
    unconditioned = answerer.problem if isinstance(answerer, DecisionSolver) else answerer.scenario
    solver = type(answerer)(unconditioned, check=False) if condition else answerer
    board = TreeBoard(solver, replace(_NUMBERS, style=solver.scenario.style()))
    if population and not condition:
        board.observed_cases = population
    title = board.printer.query(result.query)
    if condition:
        expression = conditioned(expression, condition.event)
        board.say(
            message("The tree takes {event} for granted.", event=board.printer.in_sentence(condition.event))
        )
    if note := result.note and Solver.reading_of(answerer, result.query):  # the working itself shows ties
        board.say(message("Note: {note}.", note=note))
    if _write_from_facts(board, expression, result):
        return board.working(title)
    write_unknowns(board)
    start = len(board.lines)
    try:
        _write(board, expression, result)
    except ProbtreeError:  # a step of the working can be past a limit of the solver where the result is not
        del board.lines[start:]
        board.say(message("The steps are too large to show. The result:"))
        board.write(title, result=None if isinstance(value, dict | tuple | list | bool) else value)
    return board.working(title)


def _write_from_facts(board: TreeBoard, expression: Expression, result: Result) -> bool:
    """False, with nothing written, unless the rules of probability lead from the facts to the whole result."""
    is_plain = all(
        asks_probability(node) for node in nodes(expression) if isinstance(node, Measure | Distribution)
    )
    stated = board.solver.scenario.stated
    if not (stated and is_plain and _has_only_events(stated) and any(board.solver.scenario.solved)):
        return False
    from probtree.explain.unknowns.known_facts import KnownFacts  # needs sympy

    facts, start, found = KnownFacts(board, stated.facts), len(board.lines), []

    def from_facts(of: Event, given: Event) -> None:
        found.append(facts.write(of, given))

    board.from_facts = from_facts
    _write(board, expression, result)
    board.from_facts = None
    if not (is_written := bool(found) and all(found)):
        del board.lines[start:]
    return is_written


def _has_only_events(stated: Scenario) -> bool:
    """Whether it is a few events, each with its complement, and no number but in its facts."""
    stages = stated.stages
    return (
        len(stages) <= _MOST_EVENTS
        and len(stated.drawn) == 2 ** len(stages) - 1
        and all(len(stage.outcomes) == 2 and not stage.repeats for stage in stages)
        and all(isinstance(f, OpenFork) and f.amounts == ("unknown", "rest") for f in stated.forks())
    )


def _apart_from_do(board: TreeBoard, query: _Query) -> tuple[TreeBoard, _Query]:
    """The board goes on in the tree where the query's do(…) is done."""
    solver, rest = board.solver.apart_from_do(query)
    if solver is board.solver or not isinstance(solver, Solver):
        return board, query
    done = TreeBoard(solver, board.numbers)
    done.lines = board.lines
    setting = done.printer.expression(all_of(solver.scenario.settings))
    if all(step.stage in done.decisions for step, _ in solver.scenario.interventions):
        done.say(message("{setting} forces that option. Any other decision is made anew.", setting=setting))
    else:
        done.say(
            message(
                "{setting} sets its step from outside: that branch is certain, and every other chance stays as it is.",
                setting=setting,
            )
        )
    return done, rest


def _write(board: TreeBoard, expression: Expression, result: Result) -> None:
    board, expression = _apart_from_do(board, expression)
    if not isinstance(expression, Arithmetic | Compare | Logic | Not) and write_decided(board, expression):
        return
    if isinstance(expression, Distribution) and isinstance(result.value, dict):
        write_distribution(board, expression, result.value)
    elif isinstance(expression, Independent):
        write = write_value_tests if expression.variables else _write_independence
        write(board, expression, bool(result.value))
    elif asks_probability(expression):
        write_probability(board, expression.of.event, event_of(expression.given), is_retold=True)
    elif isinstance(expression, Measure):
        _write_measure(board, expression)
    else:
        measures = measures_in(expression)
        for measure in board.with_gaps(abridged(measures)):
            if len(measures) <= _MOST_MEASURES:
                done, rest = _apart_from_do(board, measure)
                if not write_decided(done, rest):
                    _write_measure(done, rest)
            else:
                board.write(board.printer.expression(measure), board.amount(board.solver.number(measure)))
        write_formula(board, expression, result)


def _write_measure(board: TreeBoard, measure: Measure) -> None:
    if isinstance(measure, Probability):
        write = write_probability if measure.op == "P" else write_odds
        write(board, measure.of.event, event_of(measure.given))
    elif isinstance(measure, BayesFactor):
        rival = measure.rival.event if measure.rival else None
        write_factor(board, measure.hypothesis.event, rival, measure.evidence.event)
    elif isinstance(measure, Worth):
        write_equivalent(board, measure)
    elif isinstance(measure, Least):
        write_least(board, measure)
    else:
        (write_covariance if measure.op == "Cov" else write_summary)(board, measure)


def _write_independence(board: TreeBoard, query: Independent, holds: bool) -> None:
    events, given = [clause.event for clause in query.events], event_of(query.given)
    if len(events) == 2:
        for event in (*events, both(*events)):
            write_probability(board, event, given)
    groups = [group for size in range(2, len(events) + 1) for group in combinations(events, size)]
    tests = [
        (group, *pair) for group, pair in zip(groups, board.solver.independence_pairs(query), strict=True)
    ]
    failed = [(group, joint, multiplied) for group, joint, multiplied in tests if joint != multiplied]
    board.say(
        message("Compare the product of the probabilities with the probability of the events together:")
    )
    for test in board.with_gaps(abridged(failed[:1] or tests)):
        group, joint, multiplied = test
        board.write(
            *(product(shown(event, given) for event in group) for shown in (board.name, board.value)),
            board.number(multiplied),
            Side("=" if joint == multiplied else "≠", board.name(both(*group), given)),
        )
    board.say(
        message("So the events are independent, and the answer is true.")
        if holds
        else message("So the events are not independent, and the answer is false.")
    )


def conditioned(expression: Expression, condition: Event) -> Expression:
    """The same query of the tree without its condition."""

    def given(event: Event) -> Clause:
        return Clause(both(condition, event), "")

    def given_too(node: Expression | Clause) -> Expression | None:
        if isinstance(node, BayesFactor):
            return BayesFactor(given(node.hypothesis.event), given(node.alternative.event), node.evidence)
        if isinstance(node, Probability | Summary | Independent | Distribution | Worth):
            return replace(node, given=given(event_of(node.given)))
        return None

    return rewritten(expression, given_too)
