"""The slips of decision problems: in the rollback, with a cost, and in what is given for a gain or a sure amount."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from probtree.explain.decisions import is_rolled_back
from probtree.grade.feedback import ANSWER
from probtree.grade.slips.slip import Slip, Source, equal_to
from probtree.model.arithmetic import Real
from probtree.model.expressions import Expression, Quantity, Step, Summary, Worth, rewritten
from probtree.model.scenario import Payment
from probtree.notation import Node, label, message
from probtree.notation.policy import in_full
from probtree.numbers import Number
from probtree.query.printer import Printer
from probtree.solve import Solver
from probtree.solve.decisions import DecisionSolver
from probtree.solve.decisions.dependence import parents_of, stages_read
from probtree.solve.decisions.information import learning_nothing
from probtree.solve.decisions.rollback import Rollback
from probtree.solve.utility import Utility

_MOST_COSTS = 4
_MOST_OPTIONS = 8


def decision_sources(solver: Solver, query: Expression) -> list[Source]:
    sources: list[Source] = []
    if isinstance(query, Worth) and query.op == "CE" and solver.scenario.utility:
        sources.append(partial(_for_equivalent, solver, query))
    if not isinstance(solver, DecisionSolver) or not isinstance(query, Summary | Worth) or solver.condition:
        return sources
    if isinstance(query, Worth) and query.op != "CE":
        return [partial(_for_information, solver, query)]
    if is_rolled_back(solver, query):
        sources += [partial(each, solver, query) for each in (_with_priors, _not_the_best)]
    if query.op in ("E", "CE"):
        sources += [partial(_miscounted, solver, query, cost) for cost in _costs(solver)]
    return sources


def _for_equivalent(solver: Solver, query: Worth) -> Iterator[Slip]:
    assert solver.scenario.utility
    mean = Utility(solver.scenario.utility).mean(solver.chances(query.of, query.given))
    advice = message("you may have stopped a step early. Find the sure amount that has this utility.")
    yield Slip("utility", mean, message("{answer} is the mean utility.", answer=ANSWER), advice)
    money = Summary("E", query.of, query.text, query.given)
    advice = message(
        "you may have left out the utility. Find the mean utility, and then the sure amount that has it."
    )
    yield Slip("utility", solver.number(money), equal_to(Printer(solver.names).expression(money)), advice)


def _as_asked(solver: DecisionSolver, query: Summary | Worth, mean: Fraction) -> Real:
    return solver.sure_amount(mean) if query.op == "CE" else mean


def _with_priors(solver: DecisionSolver, query: Summary | Worth) -> Iterator[Slip]:
    rollback = solver.rollback
    if rollback.hidden:
        mean = learning_nothing(rollback, parents_of(solver.problem), rollback.hidden).best_mean()
        finding = message(
            "{answer} is the result if nothing that is seen changes the probabilities.", answer=ANSWER
        )
        advice = message("you may have used the prior after a result. Use the posterior, from Bayes' rule.")
        yield Slip("prior", _as_asked(solver, query, mean), finding, advice)


def _not_the_best(solver: DecisionSolver, query: Summary | Worth) -> Iterator[Slip]:
    rollback, advice = solver.rollback, message("at each decision, take the value of the best option alone.")

    def slip(mean: Fraction, finding: Node) -> Slip:
        return Slip("not-best", _as_asked(solver, query, mean), finding, advice)

    first = solver.problem.stages[solver.problem.decision_stages()[0]]
    options = solver.first_options() if len(first.outcomes) <= _MOST_OPTIONS else {}
    for option, mean in (each for each in options.items() if each[1] != rollback.best_mean()):
        yield slip(
            mean, message("{answer} is the value of choosing {option}.", answer=ANSWER, option=label(option))
        )
    averaged = message("{answer} comes from averaging over the options.", answer=ANSWER)
    if options:
        yield slip(sum(options.values(), Fraction(0)) / len(options), averaged)
    worst = Rollback(rollback.solver, rollback.goal._replace(sign=-rollback.goal.sign), rollback.hidden)
    yield slip(worst.best_mean(), message("{answer} comes from taking the worst options.", answer=ANSWER))
    yield Slip("not-best", rollback.solver.number(query), averaged, advice)


def _costs(solver: DecisionSolver) -> list[Payment]:
    """The fixed amounts that an option costs, whatever follows it."""
    scenario, sign = solver.problem, 1 if solver.problem.goal == "min" else -1
    decisions = scenario.decision_stages()
    return [
        payment
        for payment in scenario.payoff
        if isinstance(payment.amount, Number)
        and sign * payment.amount.value > 0
        and _last_stage(solver, payment) in decisions
        and (scenario.drawn or stages_read(scenario, [payment.event], len(scenario.stages)) <= set(decisions))
    ][:_MOST_COSTS]


def _last_stage(solver: DecisionSolver, payment: Payment) -> int:
    return max(stages_read(solver.problem, [payment.event], len(solver.problem.stages)), default=-1)


def _size(cost: Payment) -> Fraction:
    assert isinstance(cost.amount, Number)
    return abs(cost.amount.value)


def _with_payoff(query: Quantity, old: Quantity, new: Quantity) -> Quantity:
    return rewritten(query, lambda node: new if node == old else None)


def _miscounted(solver: DecisionSolver, query: Quantity, cost: Payment) -> Iterator[Slip]:
    problem, amount = solver.problem, in_full(_size(cost))
    others = tuple(payment for payment in problem.payoff if payment is not cost)
    for payments, finding in (
        (
            (*others, cost._replace(amount=Number(Fraction(0)))),
            message("{answer} leaves out the cost of {amount}.", answer=ANSWER, amount=amount),
        ),
        (
            (*others, cost, cost),
            message("{answer} counts the cost of {amount} twice.", answer=ANSWER, amount=amount),
        ),
    ):
        changed = problem._replace(payoff=payments)
        asked = _with_payoff(query, problem.total_payoff(), changed.total_payoff())
        advice = message("count each cost once on every path that has it.")
        yield Slip("cost", DecisionSolver(changed, check=False).number(asked), finding, advice)


def _for_information(solver: DecisionSolver, query: Worth) -> Iterator[Slip]:
    assert isinstance(query.of, Step)
    informed, uninformed, gain = solver.comparison(query)
    sign = 1 if solver.problem.goal == "min" else -1
    is_bought = query.op == "EVSI" and not solver.utility
    prices = [_size(c) for c in _costs(solver) if is_bought and _last_stage(solver, c) < query.of.stage]
    advice = message("give the difference between the best values with the information and without it.")
    for price in (Fraction(0), *prices):
        finding = message("{answer} is the value with the information.", answer=ANSWER)
        yield Slip("not-gain", informed - sign * price, finding, advice)
        finding = message("{answer} is the value without the information.", answer=ANSWER)
        yield Slip("not-gain", uninformed - sign * price, finding, advice)
    advice = message("what information is worth does not depend on its price. Leave that out on both sides.")
    for price in prices:
        finding = message(
            "{answer} is the net gain, after the cost of {amount}.", answer=ANSWER, amount=in_full(price)
        )
        yield Slip("cost", gain - price, finding, advice)
        finding = message(
            "{answer} has the cost of {amount} added to it.", answer=ANSWER, amount=in_full(price)
        )
        yield Slip("cost", gain + price, finding, advice)
