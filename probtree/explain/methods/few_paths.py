"""The product rule along paths and the sum rule over them."""

from __future__ import annotations

from itertools import groupby
from math import lcm
from typing import NamedTuple

from probtree.explain.board import TreeBoard
from probtree.explain.event_parts import both, comes_before, route_event, step_by_step
from probtree.explain.path_names import route_name
from probtree.explain.rules import conditional_rule, divided, in_one_form, joint_event
from probtree.model.expressions import ALWAYS, Event
from probtree.model.scenario import Scenario, Stage
from probtree.notation import Node, message, plain
from probtree.notation.nodes import ZERO, Product, abridged, product, total, whole
from probtree.numbers import Number
from probtree.solve.event_span import horizon_of
from probtree.solve.paths import Group, Route, all_routes, groups_of, is_in_order, joint_of, summed

FEW_TERMS = 8
_FEW_PATHS = 6  # that are written out one by one
_FEW_IN_LINE = 4
_NAMED_FACTORS = 3
_LONGEST_NAMED_PATH = 8
_LONGEST_NAMES = 40  # characters
_LONGEST_LINE = 70


class PathTerm(NamedTuple):
    """One path, or `size` paths with the same outcomes in another order."""

    route: Route
    size: int
    holds: bool

    @property
    def number(self) -> Number:
        joint = joint_of(self.route)
        return (
            joint if self.size == 1 else Number(joint.value * self.size, joint.style, over=joint.denominator)
        )


def terms_of(board: TreeBoard, groups: list[Group]) -> list[PathTerm]:
    """Three or more orders of the same outcomes become one term."""
    stages, singly = board.solver.scenario.stages, all_routes(groups, _FEW_PATHS)
    repeats = any(stages[branch.step.stage].repeats for group in groups for branch in group.routes[0])
    if singly and not (repeats and any(group.size > 2 for group in groups)):
        return _cut_short(stages, [PathTerm(route, 1, holds) for route, holds in singly])
    return [PathTerm(group.routes[0], group.size, group.holds) for group in groups]


def _cut_short(stages: tuple[Stage, ...], terms: list[PathTerm]) -> list[PathTerm]:
    """In a loop, a last step whose outcome does not matter is left out: "more than 4 rolls" is 4 misses."""
    kept: list[PathTerm] = []
    for (before, holds), run in groupby(terms, lambda term: (term.route[:-1], term.holds)):
        siblings = list(run)
        is_whole = before and len(siblings) > 1 and sum(term.route[-1].p.value for term in siblings) == 1
        is_loop = is_whole and stages[siblings[0].route[-1].step.stage].until
        kept += [PathTerm(before, 1, holds)] if is_loop else siblings
    return kept


def follows(board: TreeBoard, of: Event, given: Event) -> bool:
    """Whether the condition is one path, on which the tree goes on to the event."""
    if not comes_before(board.solver, given, of) or not is_in_order(board.solver.scenario):
        return False
    return len(all_routes(groups_of(board.solver, given))) == 1


def forward_terms(board: TreeBoard, of: Event, given: Event) -> list[PathTerm] | None:
    """The event's paths after the one path of the condition; None where they are too many."""
    groups = groups_of(board.solver, both(given, step_by_step(board.solver, of)))
    if groups is None:
        return None
    terms = terms_of(board, [_after(group, given, board.solver.scenario) for group in groups])
    # A condition that is decided early in a long stage can still hold on several paths through it.
    is_whole = given == ALWAYS or sum(term.number.value for term in terms) == board.probability(of, given)
    return terms if is_whole else None


def _after(group: Group, given: Event, scenario: Scenario) -> Group:
    horizon = horizon_of(given, scenario)
    return group._replace(
        routes=tuple(tuple(b for b in route if scenario.time_of(b.step) > horizon) for route in group.routes)
    )


def write_sum(board: TreeBoard, of: Event, given: Event, terms: list[PathTerm]) -> None:
    """P(of | given), from the paths that follow `given`."""
    name, start = board.name(of, given), starting_point(board, given)
    if not terms:
        board.say(message("No possible path leads to this event."))
        board.write(name, ZERO)
    elif len(terms) > 1 or terms[0].size > 1:
        write_paths(board, terms, of, given, start)
        if len(terms) > 1:
            board.say(message("Add the paths (sum rule):"))
        write_total(board, name, terms)
    elif len(route := terms[0].route) > 1:
        board.say(start, message("Multiply along the path (product rule):"))
        board.write(name, *_named_factors(board, route, given), board.factors(route), result=terms[0].number)
    else:
        board.say(message("Read it off the tree:") if route else message("It holds on every path:"))
        board.write(name, result=terms[0].number)


def part_at_once(terms: list[PathTerm]) -> bool:
    """Whether the paths all differ in their first branch, so that it and the event are enough to name each."""
    firsts = {term.route[0][:2] for term in terms if term.route and term.size == 1}
    return len(firsts) == len(terms) and len({step for step, _ in firsts}) == 1


def write_paths(
    board: TreeBoard, terms: list[PathTerm], of: Event, given: Event, opening: Node | None
) -> None:
    if all(len(term.route) == 1 for term in terms):
        board.say(message("Read the branches off the tree:"))
    elif all(term.size == 1 for term in terms):
        board.say(opening, message("Multiply along each path (product rule):"))
    else:
        board.say(
            opening,
            message("Multiply along each path (product rule), and count its orders:"),
        )
    has_names = len(terms) <= _FEW_IN_LINE and all(_named_factors(board, term.route, given) for term in terms)
    by_first_branch = part_at_once(terms) and max(len(term.route) for term in terms) > _FEW_IN_LINE
    for term in board.with_gaps(abridged(terms, FEW_TERMS)):
        name = board.printer.conditional("P", route_name(board.printer, term.route), given)
        if by_first_branch:
            name = board.name(both(route_event(board.solver.names, term.route[:1]), of), given)
        if len(term.route) > _LONGEST_NAMED_PATH and not by_first_branch:
            board.write(_spelt_out(board, term), board.number(term.number))
        elif term.size == 1:
            names = _named_factors(board, term.route, given) if has_names else []
            board.write(name, *names, board.factors(term.route), board.number(term.number))
        else:
            board.write(product([whole(term.size), name]), _spelt_out(board, term), board.number(term.number))


def write_total(board: TreeBoard, name: Node, terms: list[PathTerm]) -> None:
    numbers = [term.number for term in terms]
    added = in_one_form(board.numbers, numbers, list(map(board.number, numbers)))
    board.write(name, total(added), result=summed(numbers))


def write_conditional(board: TreeBoard, of: Event, given: Event, joint: Number, condition: Number) -> None:
    board.say(message("Divide by the probability of the condition:"))
    rule = conditional_rule(board.printer, joint_event(board.solver, of, given), given)
    board.write(board.name(of, given), rule, *quotient(board, joint, condition))


def quotient(board: TreeBoard, joint: Number, condition: Number) -> list[Node]:
    """The last sides of a conditional. Fractions stand over one denominator where they can, so that it cancels."""
    over = lcm(joint.denominator, condition.denominator)
    if over in (joint.denominator, condition.denominator) and joint.style == condition.style == "fraction":
        joint, condition = (number._replace(over=over, typed=None) for number in (joint, condition))
    return divided(board.numbers, board.number(joint), board.number(condition), joint.value / condition.value)


def in_one_line(board: TreeBoard, terms: list[PathTerm]) -> list[Node]:
    """The sum of products, where it is short enough for a row of a table."""
    if len(terms) > 1 and len({board.factors(term.route) for term in terms}) == 1:
        terms = [terms[0]._replace(size=sum(term.size for term in terms))]
    line = total(_spelt_out(board, term) for term in terms)
    return [line] if len(terms) <= _FEW_IN_LINE and len(plain(line)) <= _LONGEST_LINE else []


def starting_point(board: TreeBoard, given: Event) -> Node | None:
    return (
        None if given == ALWAYS else message("Start after {event}.", event=board.printer.in_sentence(given))
    )


def _spelt_out(board: TreeBoard, term: PathTerm) -> Node:
    factors = board.factors(term.route)
    if term.size == 1:
        return factors
    return product([whole(term.size), *(factors.factors if isinstance(factors, Product) else [factors])])


def _named_factors(board: TreeBoard, route: Route, given: Event) -> list[Node]:
    """`P(M) × P(D | M)`, where that is short. A stage that looks at no other needs no condition."""
    stages = [board.solver.scenario.stages[branch.step.stage] for branch in route]
    if not 1 < len(route) <= _NAMED_FACTORS or any(stage.repeats for stage in stages):
        return []
    events = [route_event(board.solver.names, (branch,)) for branch in route]
    factors = product(
        board.name(event, ALWAYS if stage.only_fork else both(given, *events[:depth]))
        for depth, (stage, event) in enumerate(zip(stages, events, strict=True))
    )
    return [factors] if len(plain(factors)) <= _LONGEST_NAMES else []
