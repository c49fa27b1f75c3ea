"""The verdict on a policy: it is right if it takes a best option in every case that it leads to."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from probtree.errors import ProbtreeError
from probtree.grade.answers.policy_rules import PolicyRule, rules_in
from probtree.grade.answers.policy_words import LAST_ROUND, PolicyWords
from probtree.grade.answers.unreadable import Cause, Unreadable
from probtree.grade.verdicts import CORRECT, Ruling
from probtree.model.expressions import ALWAYS, Event, Is, Taken, all_of, conjuncts, nodes
from probtree.notation import Node, label, message
from probtree.notation.nodes import listed
from probtree.query.printer import Printer
from probtree.solve.decisions import DecisionSolver
from probtree.solve.decisions.policy import path_event
from probtree.solve.decisions.situations import Situation, follow_policy

_LONGEST = 20_000  # characters


class PolicyJudge:
    def __init__(self, solver: DecisionSolver) -> None:
        self._solver, self._words = solver, PolicyWords(solver.rollback.solver)

    def __call__(self, answer: str) -> Ruling:
        if len(answer) > _LONGEST:
            raise Unreadable(Cause.TOO_LONG)
        if not (rules := rules_in(self._solver.problem, self._words.scan(answer))):
            raise Unreadable(Cause.NO_POLICY)
        trial = _Trial(self._solver, rules)
        try:
            follow_policy(self._solver.rollback, list({rule.case for rule in rules}), trial.choose)
        except Unreadable:
            raise
        except ProbtreeError:
            raise Unreadable(Cause.NO_POLICY) from None
        return trial.fault or trial.gap or CORRECT


class _Trial:
    """One answer, followed through the tree. It notes the first poor choice, and the first that is left open."""

    def __init__(self, solver: DecisionSolver, rules: list[PolicyRule]) -> None:
        self._solver, self._scenario, self._rules = solver, solver.problem, rules
        self.fault: Ruling | None = None
        self.gap: Ruling | None = None
        self._guess: Ruling | None = None

    def choose(self, situation: Situation) -> Sequence[str]:
        rules = [rule for rule in self._rules if self._speaks_of(rule, situation)]
        chosen = self._stated(situation, rules) or self._implied(situation)
        good = [option for option in situation.best if option in chosen]
        if len(good) == len(chosen) > 0:
            return good
        if chosen and not good:
            self._note_fault(situation, rules, chosen)
            return ()
        feedback = message("Say which one option to take at {decision}.", decision=self._where(situation))
        gap = Ruling("unreadable", None, feedback)
        if len(situation.best) < len(situation.options):
            self.gap = self.gap or gap
        if len(situation.best) > 1:  # a later fault may lie only on the tied option that is followed here
            self._guess = self._guess or gap
        return situation.best[:1]

    def _note_fault(self, situation: Situation, rules: list[PolicyRule], chosen: set[str]) -> None:
        # "Keep 5 or 6, then keep 4 to 6" speaks of rounds without naming them.
        unplaced = [frozenset(r.options.items()) for r in rules if r.case != ALWAYS and not r.rounds]
        if self._scenario.stages[situation.step.stage].repeats and len(set(unplaced)) < len(unplaced):
            raise Unreadable(Cause.NO_POLICY)
        feedback = message(
            "At {decision}, there is a better option than {option}. Work out the value of each option there, from the leaves back.",
            decision=self._where(situation),
            option=listed((label(o) for o in situation.options if o in chosen), "or"),
        )
        self.fault = self.fault or self._guess or Ruling("wrong", None, feedback)

    def _speaks_of(self, rule: PolicyRule, situation: Situation) -> bool:
        stage, position = situation.step
        is_last = position == self._scenario.stages[stage].most_steps
        is_due = not rule.rounds or position in rule.rounds or (is_last and LAST_ROUND in rule.rounds)
        if any(self._is_forgone(part, situation) for part in conjuncts(rule.case)):
            return False
        is_once = not any(self._scenario.stages[each].repeats for each in rule.options)
        return (is_due or is_once) and not rule.options.get(stage, frozenset()).isdisjoint(situation.options)

    def _is_forgone(self, case: Event, situation: Situation) -> bool:
        """Whether it is an option that was passed over, as in "test; …; if no test, leave"."""
        if not isinstance(case, Is) or case.step.stage not in self._scenario.decision_stages():
            return False
        taken = dict(situation.path).get(case.step)
        return taken is not None and taken not in case.outcomes

    def _stated(self, situation: Situation, rules: list[PolicyRule]) -> set[str]:
        """The options that the most particular rules leave. Where none applies, "drill if open" means not otherwise."""

        def allowed(rule: PolicyRule) -> set[str]:
            return {
                o for o in situation.options if (o in rule.options[situation.step.stage]) != rule.is_denied
            }

        def rank(rule: PolicyRule) -> tuple[bool, bool, bool]:
            return rule.case != ALWAYS, bool(rule.rounds), not rule.is_otherwise

        if not (applying := [rule for rule in rules if rule.case in situation.holding]):
            named = {frozenset(allowed(rule)) for rule in rules}
            return set(situation.options).difference(*named) if len(named) == 1 else set()
        highest = max(map(rank, applying))
        sets = [allowed(rule) for rule in applying if rank(rule) == highest]
        if chosen := reduce(set.intersection, sets):
            return chosen
        if not (chosen := reduce(set.union, sets)) <= set(situation.best):
            raise Unreadable(Cause.SEVERAL_OPTIONS)
        return chosen

    def _implied(self, situation: Situation) -> set[str]:
        """Whoever says "drill unless flat" takes the one option that leads to a reading."""
        scenario, step = self._scenario, situation.step
        cases = {node for rule in self._rules for node in nodes(rule.case) if isinstance(node, Is)}
        if scenario.stages[step.stage].repeats or not (
            later := [c for c in cases if c.step.stage >= step.stage]
        ):
            return set()
        leading = {
            option
            for option in situation.options
            if (path := path_event(scenario, (*situation.path, Taken(step, option))))
            and any(self._solver.rollback.solver.event_probability(all_of([path, case])) for case in later)
        }
        return leading if len(leading) == 1 else set()

    def _where(self, situation: Situation) -> Node:
        printer = Printer(self._solver.rollback.solver.names, uses_labels=True)
        decision = printer.heading(situation.step)
        path = situation.path[-1:] if self._scenario.stages[situation.step.stage].repeats else situation.path
        if (known := path_event(self._scenario, path)) == ALWAYS:
            return decision
        return message("{branch} after {case}", branch=decision, case=printer.in_sentence(known))
