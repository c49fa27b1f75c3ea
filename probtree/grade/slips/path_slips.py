"""The slips made along a tree's paths. Each is computed from a bounded number of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator
from fractions import Fraction
from itertools import chain
from math import prod

from probtree.explain.event_parts import both, comes_before, observations, route_event
from probtree.explain.path_names import route_name
from probtree.grade.feedback import ANSWER, quoting
from probtree.grade.slips.slip import Slip, computable, equal_to, probability_query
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


def path_slips(solver: Solver, of: Event, given: Event) -> Iterator[Iterator[Slip]]:
    given = both(event_of(solver.condition), given)
    query = probability_query(of, given)
    grouped = [_PathSlips(solver, of, given, groups) for groups in groupings(solver, query.of, query.given)]
    tree = grouped[0]
    yield from (tree.equal_first_fork(), tree.swapped_forks(), tree.no_coefficient())
    yield from (tree.added_events(), tree.multiplied_events())
    for paths in grouped:
        yield from (paths.swapped_branches(), paths.added(), paths.one_order(), paths.multiplied_paths())


class _PathSlips:
    """For P(of | given). Its `groups` are the evidence's paths, or with no evidence the event's."""

    def __init__(self, solver: Solver, of: Event, given: Event, groups: list[Group]) -> None:
        self.solver, self.of, self.given, self.groups = solver, of, given, groups
        self.printer, self.has_condition = Printer(solver.names), given != ALWAYS
        self._holding = [group for group in groups if group.holds]
        self._is_forward = not self.has_condition or comes_before(solver, given, of)

    def equal_first_fork(self) -> Iterator[Slip]:
        """A total probability as the plain average of its likelihoods."""
        routes = all_routes(self.groups)
        first = routes[0][0][0] if routes and routes[0][0] and not self.has_condition else None
        if not first or first.p.value == 1 or any(route[0].step != first.step for route, _ in routes):
            return
        stage = self.solver.names.stages[first.step.stage]
        if not stage.repeats and start_of(self.of, self.solver.scenario)[0] > first.step.stage:
            total = sum(len(route[0].outcomes) * joint_of(route[1:]).value for route, _ in routes)
            step = self.printer.step(first.step)
            finding = quoting(
                "{answer} is the result if all outcomes of {step} are equally likely.", step=step
            )
            yield Slip("equal-priors", divide(total, len(stage.outcomes)), finding, _AVERAGED)

    def swapped_forks(self) -> Iterator[Slip]:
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
            counts = fork.counts and fork.counts[::-1]
            other = fork._replace(probabilities=fork.probabilities[::-1], counts=counts)
            solver = Solver(scenario.with_forks({fork_id: other}), check=False)
            one, another = (NumberPolicy().written(p) for p in fork.probabilities)
            finding = quoting(
                "{answer} is the result with {one} and {another} swapped.", one=one, another=another
            )
            yield Slip("swapped-branch", solver.event_probability(self.of, self.given), finding, _SWAPPED)

        if len(pairs) <= (_MOST_FORKS if steps_of(scenario) <= _MOST_STEPS else 3):
            yield from computable(swapped(*pair) for pair in pairs)

    def swapped_branches(self) -> Iterator[Slip]:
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
                finding = quoting(
                    "{answer} is the result with {used} in place of {right}.", used=used, right=right
                )
                yield Slip("swapped-branch", value, finding, _SWAPPED)

    def added(self) -> Iterator[Slip]:
        start, time_of = horizon_of(self.given, self.solver.scenario), self.solver.scenario.time_of
        rests = [([b.p.value for b in g.routes[0] if time_of(b.step) > start], g) for g in self._holding]
        if self._is_forward and any(len(rest) > 1 for rest, _ in rests):
            value = sum((group.size * sum(rest) for rest, group in rests), Fraction(0))
            yield Slip("added", value, quoting("{answer} is the sum of the branches."), _ADDED)

    def added_events(self) -> Iterator[Slip]:
        if len(parts := observations(self.solver, self.of)) > 1:
            value = sum(self.solver.event_probability(part, self.given) for part in parts)
            yield Slip("added", value, equal_to(Sum(self._names(parts, self.given))), _ADDED)

    def _names(self, events: list[Event], given: Event) -> tuple[Node, ...]:
        return tuple(self.printer.probability(e, given) if e else ELLIPSIS for e in abridged(events, 3))

    def one_order(self) -> Iterator[Slip]:
        groups = self._holding
        outcomes = [tuple(sorted(branch.outcomes for branch in group.routes[0])) for group in groups]
        orders: Counter[Hashable] = Counter()
        firsts: dict[Hashable, Fraction] = {}
        for key, group in zip(outcomes, groups, strict=True):
            orders[key] += group.size
            firsts.setdefault(key, group.joint)
        evidence = sum(group.total for group in self.groups) if self.has_condition else 1
        if (paths := orders.total()) > 1 and len(groups) <= _MOST_SINGLE_PATHS:
            for key, group in zip(outcomes, groups, strict=True):
                if self._is_forward or orders[key] > 1:
                    finding = plural(
                        "{answer} counts just one of {paths} path ({path}).",
                        "{answer} counts just one of {paths} paths ({path}).",
                        paths,
                        answer=ANSWER,
                        paths=paths,
                        path=route_name(self.printer, group.routes[0]),
                    )
                    yield Slip("one-order", group.joint / evidence, finding, _ONE_ORDER)
        if paths > len(orders):
            finding = quoting("{answer} is the result with each set of outcomes counted in one order only.")
            yield Slip("one-order", divide(sum(firsts.values()), evidence), finding, _ONE_ORDER)

    def no_coefficient(self) -> Iterator[Slip]:
        """A binomial sum without its coefficients, where the paths are too many to follow."""
        sums = (
            None if self.groups or not self._is_forward else counted(self.solver, both(self.given, self.of))
        )
        if sums and sum(len(entry.counts) for entry in sums) <= _MOST_COUNTS:
            value = sum(entry.before.total * sum(map(entry.one_order, entry.counts)) for entry in sums)
            evidence = Solver(self.solver.scenario, check=False).event_probability(self.given)
            finding = quoting("{answer} is the result without the binomial coefficient.")
            yield Slip("one-order", divide(value, evidence), finding, _ONE_ORDER)

    def multiplied_events(self) -> Iterator[Slip]:
        solver, given = self.solver, self.given
        if len(parts := observations(solver, self.of)) > 1:
            value = prod(solver.event_probability(part, given) for part in parts)
            yield Slip("independence", value, equal_to(Product(self._names(parts, given))), _MULTIPLIED)
        if self.has_condition and len(parts := observations(solver, given)) > 1:
            value = solver.event_probability(both(self.of, given)) / prod(
                map(solver.event_probability, parts)
            )
            product = Product(self._names(parts, ALWAYS))
            finding = quoting("{answer} is the result with {product} as the denominator.", product=product)
            yield Slip("independence", value, finding, _MULTIPLIED)

    def multiplied_paths(self) -> Iterator[Slip]:
        """Each path as the product of its steps' marginals."""
        routes = [] if self.has_condition else all_routes(self.groups, _MOST_MULTIPLIED)
        paths = [[route_event(self.solver.names, (branch,)) for branch in route] for route, _ in routes]
        read = {stage for stage, _ in steps_in(self.of)}
        if paths and all(isinstance(event, Is) and event.step.stage in read for event in chain(*paths)):
            value = sum((prod(map(self.solver.event_probability, path)) for path in paths), Fraction(0))
            finding = quoting("{answer} is the result with each step's overall probability.")
            yield Slip("independence", value, finding, _MULTIPLIED)


def wrong_draws(solver: Solver, expression: Expression) -> Iterator[Slip]:
    """The query's value if an urn's draws were put back when they are kept, or the other way round."""
    scenario = solver.scenario
    for index, stage in enumerate(scenario.stages if isinstance(expression, Quantity) else ()):
        has_urn = any(isinstance(rule.fork, Fork) and rule.fork.counts for rule in stage.rules)
        if has_urn and stage.repeats and (not stage.replace or (stage.most_steps or 0) <= _MOST_STEPS):
            stages = list(scenario.stages)
            stages[index] = stage._replace(replace=not stage.replace)
            other = Solver(scenario._replace(stages=tuple(stages)), check=False)
            value = (other.given(solver.condition) if solver.condition else other).evaluate(expression)
            assert isinstance(value, Fraction | float)
            if stage.replace:
                yield Slip(
                    "replacement", value, quoting("{answer} is the result without replacement."), _KEPT_OUT
                )
            else:
                yield Slip(
                    "replacement", value, quoting("{answer} is the result with replacement."), _PUT_BACK
                )
