"""The slips of decision problems: in the rollback, with a cost, and in what is given for a gain or a sure amount."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from probtree.grade.feedback import quoting
from probtree.grade.slips.slip import Slip, other_query
from probtree.model.arithmetic import ZERO, Real
from probtree.model.expressions import Expression, Quantity, Step, Summary, Worth, rewritten
from probtree.model.scenario import Payment
from probtree.notation import Node, label, message
from probtree.notation.policy import in_full
from probtree.numbers import Number
from probtree.solve import Solver
from probtree.solve.decisions import DecisionSolver
from probtree.solve.decisions.dependence import parents_of, stages_read
from probtree.solve.decisions.information import learning_nothing
from probtree.solve.decisions.rollback import Rollback
from probtree.solve.utility import Utility

_MOST_COSTS = 4
_MOST_OPTIONS = 8


def decision_slips(solver: Solver, query: Expression) -> Iterator[Iterator[Slip]]:
    if isinstance(query, Worth) and query.op == "CE":
        yield _for_equivalent(solver, query)
    if not isinstance(solver, DecisionSolver) or not isinstance(query, Summary | Worth) or solver.condition:
        return
    if solver.is_rolled_back(query):
        yield from (_with_priors(solver, query), _not_the_best(solver, query))
    if query.op in ("E", "CE"):
        yield from (_miscounted(solver, query, cost) for cost in _costs(solver))
    elif isinstance(query, Worth):
        yield _for_information(solver, query)


def _for_equivalent(solver: Solver, query: Worth) -> Iterator[Slip]:
    if not solver.scenario.utility:
        return
    mean = Utility(solver.scenario.utility).mean(solver.chances(query.of, query.given))
    advice = message("you may have stopped a step early. Find the sure amount that has this utility.")
    yield Slip("utility", mean, quoting("{answer} is the mean utility."), advice)
    money = Summary("E", query.of, query.text, query.given)
    advice = message(
        "you may have left out the utility. Find the mean utility, and then the sure amount that has it."
    )
    yield from other_query(solver, "utility", money, advice)


def _as_asked(solver: DecisionSolver, query: Summary | Worth, mean: Fraction) -> Real:
    return solver.sure_amount(mean) if query.op == "CE" else mean


def _with_priors(solver: DecisionSolver, query: Summary | Worth) -> Iterator[Slip]:
    rollback = solver.rollback
    if rollback.hidden:
        mean = learning_nothing(rollback, parents_of(solver.problem), rollback.hidden).best_mean()
        finding = quoting("{answer} is the result if nothing that is seen changes the probabilities.")
        advice = message("you may have used the prior after a result. Use the posterior, from Bayes' rule.")
        yield Slip("prior", _as_asked(solver, query, mean), finding, advice)


def _not_the_best(solver: DecisionSolver, query: Summary | Worth) -> Iterator[Slip]:
    rollback, advice = solver.rollback, message("at each decision, take the value of the best option alone.")

    def slip(mean: Fraction, finding: Node) -> Slip:
        return Slip("not-best", _as_asked(solver, query, mean), finding, advice)

    first = solver.problem.stages[solver.problem.decision_stages()[0]]
    options = solver.first_options() if len(first.outcomes) <= _MOST_OPTIONS else {}
    for option, mean in (each for each in options.items() if each[1] != rollback.best_mean()):
        yield slip(mean, quoting("{answer} is the value of choosing {option}.", option=label(option)))
    averaged = quoting("{answer} comes from averaging over the options.")
    if options:
        yield slip(sum(options.values(), Fraction(0)) / len(options), averaged)
    worst = Rollback(rollback.solver, rollback.goal._replace(sign=-rollback.goal.sign), rollback.hidden)
    yield slip(worst.best_mean(), quoting("{answer} comes from taking the worst options."))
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


def _miscounted(solver: DecisionSolver, query: Quantity, cost: Payment) -> Iterator[Slip]:
    problem, amount = solver.problem, in_full(_size(cost))
    others = [payment for payment in problem.payoff if payment is not cost]
    advice = message("count each cost once on every path that has it.")

    def slip(finding: Node, *payments: Payment) -> Slip:
        changed, payoff = problem._replace(payoff=(*others, *payments)), problem.total_payoff()
        asked = rewritten(query, lambda node: changed.total_payoff() if node == payoff else None)
        return Slip("cost", DecisionSolver(changed, check=False).number(asked), finding, advice)

    yield slip(
        quoting("{answer} leaves out the cost of {amount}.", amount=amount), cost._replace(amount=ZERO)
    )
    yield slip(quoting("{answer} counts the cost of {amount} twice.", amount=amount), cost, cost)


def _for_information(solver: DecisionSolver, query: Worth) -> Iterator[Slip]:
    assert isinstance(query.of, Step)
    informed, uninformed, gain = solver.comparison(query)
    sign = 1 if solver.problem.goal == "min" else -1
    is_bought = query.op == "EVSI" and not solver.utility
    prices = [_size(c) for c in _costs(solver) if is_bought and _last_stage(solver, c) < query.of.stage]
    advice = message("give the difference between the best values with the information and without it.")
    for price in (Fraction(0), *prices):
        finding = quoting("{answer} is the value with the information.")
        yield Slip("not-gain", informed - sign * price, finding, advice)
        finding = quoting("{answer} is the value without the information.")
        yield Slip("not-gain", uninformed - sign * price, finding, advice)
    advice = message("what information is worth does not depend on its price. Leave that out on both sides.")
    for price in prices:
        finding = quoting("{answer} is the net gain, after the cost of {amount}.", amount=in_full(price))
        yield Slip("cost", gain - price, finding, advice)
        finding = quoting("{answer} has the cost of {amount} added to it.", amount=in_full(price))
        yield Slip("cost", gain + price, finding, advice)
