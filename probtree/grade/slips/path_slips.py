"""The slips made along a tree's paths. Each is computed from a bounded number of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator
from fractions import Fraction
from functools import cached_property, partial
from math import prod

from probtree.explain.event_parts import both, comes_before, observations, route_event
from probtree.explain.path_names import route_name
from probtree.grade.feedback import ANSWER
from probtree.grade.slips.slip import Slip, Source, computable, equal_to, probability_query
from probtree.model.arithmetic import divide
from probtree.model.expressions import ALWAYS, Event, Expression, Is, Quantity, event_of
from probtree.model.scenario import Fork, ForkId
from probtree.notation import Node, NumberPolicy, message, plural
from probtree.notation.nodes import ELLIPSIS, Product, Sum, abridged
from probtree.numbers import Number
from probtree.query.printer import Printer
from probtree.solve import Solver
from probtree.solve.event_span import horizon_of, start_of, steps_in
from probtree.solve.paths import Group, PathBranch, Route, all_routes, groupings, joint_of, steps_of
from probtree.solve.trials import counted

_MOST_FORKS = 16  # that are swapped in turn, each at the cost of solving again
_MOST_STEPS = 200  # of a scenario that is solved again with many changes
_MOST_SINGLE_PATHS = 12
_MOST_MULTIPLIED = 100  # paths whose marginals are multiplied
_MOST_COUNTS = 100

_SWAPPED = message("you may have read a branch's complement. Check which outcome each number belongs to.")
_ADDED = message("you may have added along a path. Multiply along a path, and add only between paths.")
_ONE_ORDER = message("you may have missed the other orders. Add up every path on which the event happens.")
_MULTIPLIED = message(
    "you may have treated the steps as independent. Multiply by the conditional probability on each branch."
)
_AVERAGED = message("you may have ignored the base rate. Weight each path by its first branch.")
_KEPT_OUT = message("you may have kept each draw out. It is put back, so every draw is like the first.")
_PUT_BACK = message("you may have put each draw back. It stays out, so the counts go down by one.")


def path_sources(solver: Solver, of: Event, given: Event) -> list[Source]:
    given = both(event_of(solver.condition), given)
    query = probability_query(of, given)
    first, *others = (
        _PathSlips(solver, of, given, groups) for groups in groupings(solver, query.of, query.given)
    )
    return [*first.of_the_tree(), *(source for slips in (first, *others) for source in slips.of_its_paths())]


class _PathSlips:
    """For P(of | given). Its `groups` are the evidence's paths, or with no evidence the event's."""

    def __init__(self, solver: Solver, of: Event, given: Event, groups: list[Group]) -> None:
        self.solver, self.of, self.given, self.groups = solver, of, given, groups
        self.printer, self.has_condition = Printer(solver.names), given != ALWAYS

    def of_the_tree(self) -> list[Source]:
        return [
            self._equal_first_fork,
            self._swapped_forks,
            self._added_events,
            self._no_coefficient,
            self._multiplied_events,
        ]

    def of_its_paths(self) -> list[Source]:
        return [self._swapped_branches, self._added, self._one_order, self._multiplied_paths]

    @cached_property
    def _holding(self) -> list[Group]:
        return [group for group in self.groups if group.holds]

    @cached_property
    def _evidence(self) -> Fraction:
        return sum((group.total for group in self.groups), Fraction(0)) if self.has_condition else Fraction(1)

    def _equal_first_fork(self) -> Iterator[Slip]:
        """A total probability as the plain average of its likelihoods."""
        routes = all_routes(self.groups)
        first = routes[0][0][0] if routes and routes[0][0] and not self.has_condition else None
        if first and first.p.value != 1 and not self.solver.names.stages[first.step.stage].repeats:
            is_later = start_of(self.of, self.solver.scenario)[0] > first.step.stage
            size = len(self.solver.names.stages[first.step.stage].outcomes)
            if is_later and all(route[0].step == first.step for route, _ in routes):
                value = sum(
                    len(route[0].outcomes) * joint_of(route[1:]).value for route, _ in routes
                ) / Fraction(size)
                name = self.printer.step(first.step)
                finding = message(
                    "{answer} is the result if all outcomes of {step} are equally likely.",
                    answer=ANSWER,
                    step=name,
                )
                yield Slip("equal-priors", value, finding, _AVERAGED)

    def _swapped_forks(self) -> Iterator[Slip]:
        """The two branches of a fork trade places, wherever it is used."""
        scenario = self.solver.scenario
        last_stage = horizon_of(both(self.of, self.given), scenario)[0]
        pairs = [
            (fork_id, fork)
            for fork_id, (step, fork, rule, _) in enumerate(scenario.sites())
            if isinstance(fork, Fork)
            and len(fork.outcomes) == len(set(fork.probabilities)) == 2
            and not (rule and step.stage > last_stage)
        ]

        def swapped(fork_id: ForkId, fork: Fork) -> Iterator[Slip]:
            other = fork._replace(
                probabilities=fork.probabilities[::-1], counts=fork.counts and fork.counts[::-1]
            )
            value = Solver(scenario.with_forks({fork_id: other}), check=False).event_probability(
                self.of, self.given
            )
            one, another = (NumberPolicy().written(p) for p in fork.probabilities)
            finding = message(
                "{answer} is the result with {one} and {another} swapped.",
                answer=ANSWER,
                one=one,
                another=another,
            )
            yield Slip("swapped-branch", value, finding, _SWAPPED)

        if len(pairs) <= (_MOST_FORKS if steps_of(scenario) <= _MOST_STEPS else 3):
            yield from computable(partial(swapped, *pair) for pair in pairs)

    def _swapped_branches(self) -> Iterator[Slip]:
        """1 − p in place of p: on one branch, or on all that one fork of several outcomes gives."""
        routes = all_routes(self.groups, _MOST_SINGLE_PATHS)
        uses: dict[Hashable, tuple[PathBranch, set[Route]]] = {}
        for route, _ in routes:
            for depth, branch in enumerate(route, 1):
                keys: list[Hashable] = [route[:depth]]
                if len(branch.fork.outcomes) > 2:
                    keys.append((branch.fork, branch.outcomes))
                for key in keys:
                    uses.setdefault(key, (branch, set()))[1].add(route[:depth])
        starts = {route[:depth] for route, _ in routes for depth in range(1, len(route) + 1)}
        siblings = Counter(start[:-1] for start in starts)
        for branch, ends in uses.values():
            if self.has_condition and any(siblings[end[:-1]] > 1 for end in ends):
                continue  # the denominator would hold a fork that does not add up to 1
            joints = [
                (prod(1 - b.p.value if r[:n] in ends else b.p.value for n, b in enumerate(r, 1)), holds)
                for r, holds in routes
            ]
            total = sum(joint for joint, _ in joints) if self.has_condition else 1
            if total and 0 < (value := divide(sum(joint for joint, holds in joints if holds), total)) < 1:
                other = Number(1 - branch.p.value, branch.p.style, over=branch.p.over)
                used, right = (NumberPolicy().written(p) for p in (other, branch.p))
                finding = message(
                    "{answer} is the result with {used} in place of {right}.",
                    answer=ANSWER,
                    used=used,
                    right=right,
                )
                yield Slip("swapped-branch", value, finding, _SWAPPED)

    def _added(self) -> Iterator[Slip]:
        if self.has_condition and not comes_before(self.solver, self.given, self.of):
            return
        start, time_of = horizon_of(self.given, self.solver.scenario), self.solver.scenario.time_of
        rests = [([b.p.value for b in g.routes[0] if time_of(b.step) > start], g) for g in self._holding]
        if any(len(rest) > 1 for rest, _ in rests):
            value = sum((group.size * sum(rest) for rest, group in rests), Fraction(0))
            yield Slip("added", value, message("{answer} is the sum of the branches.", answer=ANSWER), _ADDED)

    def _added_events(self) -> Iterator[Slip]:
        if len(parts := observations(self.solver, self.of)) > 1:
            value = sum(self.solver.event_probability(part, self.given) for part in parts)
            yield Slip("added", value, equal_to(Sum(self._names(parts, self.given))), _ADDED)

    def _names(self, events: list[Event], given: Event) -> tuple[Node, ...]:
        return tuple(self.printer.probability(e, given) if e else ELLIPSIS for e in abridged(events, 3))

    def _one_order(self) -> Iterator[Slip]:
        groups = self._holding
        outcomes = [tuple(sorted(branch.outcomes for branch in group.routes[0])) for group in groups]
        orders: Counter[Hashable] = Counter()
        firsts: dict[Hashable, Fraction] = {}
        for key, group in zip(outcomes, groups, strict=True):
            orders[key] += group.size
            firsts.setdefault(key, group.joint)
        is_forward = not self.has_condition or comes_before(self.solver, self.given, self.of)
        if (paths := orders.total()) > 1 and len(groups) <= _MOST_SINGLE_PATHS:
            for key, group in zip(outcomes, groups, strict=True):
                if is_forward or orders[key] > 1:
                    finding = plural(
                        "{answer} counts just one of {paths} path ({path}).",
                        "{answer} counts just one of {paths} paths ({path}).",
                        paths,
                        answer=ANSWER,
                        paths=paths,
                        path=route_name(self.printer, group.routes[0]),
                    )
                    yield Slip("one-order", group.joint / self._evidence, finding, _ONE_ORDER)
        if paths > len(orders):
            finding = message(
                "{answer} is the result with each set of outcomes counted in one order only.", answer=ANSWER
            )
            yield Slip("one-order", sum(firsts.values()) / self._evidence, finding, _ONE_ORDER)

    def _no_coefficient(self) -> Iterator[Slip]:
        """A binomial sum without its coefficients, where the paths are too many to follow."""
        if not self.groups and (not self.has_condition or comes_before(self.solver, self.given, self.of)):
            sums = counted(self.solver, both(self.given, self.of))
            if sums and sum(len(entry.counts) for entry in sums) <= _MOST_COUNTS:
                value = sum(entry.before.total * sum(map(entry.one_order, entry.counts)) for entry in sums)
                evidence = (
                    Solver(self.solver.scenario, check=False).event_probability(self.given)
                    if self.has_condition
                    else 1
                )
                finding = message("{answer} is the result without the binomial coefficient.", answer=ANSWER)
                yield Slip("one-order", divide(value, evidence), finding, _ONE_ORDER)

    def _multiplied_events(self) -> Iterator[Slip]:
        solver, given = self.solver, self.given
        if len(parts := observations(solver, self.of)) > 1:
            value = prod(solver.event_probability(part, given) for part in parts)
            yield Slip("independence", value, equal_to(Product(self._names(parts, given))), _MULTIPLIED)
        if self.has_condition and len(parts := observations(solver, given)) > 1:
            value = solver.event_probability(both(self.of, given)) / prod(
                solver.event_probability(part) for part in parts
            )
            finding = message(
                "{answer} is the result with {product} as the denominator.",
                answer=ANSWER,
                product=Product(self._names(parts, ALWAYS)),
            )
            yield Slip("independence", value, finding, _MULTIPLIED)

    def _multiplied_paths(self) -> Iterator[Slip]:
        """Each path as the product of its steps' marginals."""
        routes = (
            [route for route, _ in all_routes(self.groups, _MOST_MULTIPLIED)]
            if not self.has_condition
            else []
        )
        events = [[route_event(self.solver.names, (branch,)) for branch in route] for route in routes]
        read = {stage for stage, _ in steps_in(self.of)}
        if events and all(
            isinstance(event, Is) and event.step.stage in read for path in events for event in path
        ):
            value = sum((prod(map(self.solver.event_probability, path)) for path in events), Fraction(0))
            yield Slip(
                "independence",
                value,
                message("{answer} is the result with each step's overall probability.", answer=ANSWER),
                _MULTIPLIED,
            )


def wrong_draws(solver: Solver, expression: Expression) -> Iterator[Slip]:
    """The query's value if an urn's draws were put back when they are kept, or the other way round."""
    scenario = solver.scenario
    for index, stage in enumerate(scenario.stages if isinstance(expression, Quantity) else ()):
        has_urn = any(isinstance(rule.fork, Fork) and rule.fork.counts for rule in stage.rules)
        if has_urn and stage.repeats and (not stage.replace or (stage.most_steps or 0) <= _MOST_STEPS):
            stages = (
                *scenario.stages[:index],
                stage._replace(replace=not stage.replace),
                *scenario.stages[index + 1 :],
            )
            other = Solver(scenario._replace(stages=stages), check=False)
            value = (other.given(solver.condition) if solver.condition else other).evaluate(expression)
            assert isinstance(value, Fraction | float)
            if stage.replace:
                yield Slip(
                    "replacement",
                    value,
                    message("{answer} is the result without replacement.", answer=ANSWER),
                    _KEPT_OUT,
                )
            else:
                yield Slip(
                    "replacement",
                    value,
                    message("{answer} is the result with replacement.", answer=ANSWER),
                    _PUT_BACK,
                )
