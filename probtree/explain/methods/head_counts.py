"""A probability as one count out of another: of equally likely outcomes, or of the cases in a frequency tree."""

from __future__ import annotations

from probtree.explain.board import TreeBoard
from probtree.explain.methods.frequencies import write_share
from probtree.explain.methods.repeats import fair_fork
from probtree.explain.rules import joint_event
from probtree.model.expressions import ALWAYS, Event
from probtree.model.scenario import Scenario
from probtree.notation import Node, equation, message, plural
from probtree.notation.nodes import Bracketed, Quotient, applied, joined, product, total, whole
from probtree.numbers import Number
from probtree.solve.paths import Group, Route, all_routes, groups_of, joint_of

_MOST_LISTED = 36  # steps in a list of outcomes: those of half the throws of two dice
_MOST_KINDS = 8  # of outcomes that differ only in their order
_FEWEST_CASES = 10  # in a smaller tree, fractions split their counts by chance


def write_cases(board: TreeBoard, of: Event, given: Event) -> bool:
    """False unless the tree is one of frequencies."""
    cases = board.observed_cases
    if cases < _FEWEST_CASES:
        return False

    def write_count(event: Event) -> Node:
        routes = all_routes(groups_of(board.solver, event))
        name = applied("n", board.printer.expression(event))
        counts = [whole(int(joint_of(route).value * cases), True) for route, _ in routes]
        board.write(name, *([total(counts)] if counts else []), whole(count_of(event), True))
        return name

    def count_of(event: Event) -> int:
        return int(board.probability(event) * cases)

    joint = joint_event(board.solver, of, given)
    board.say(message("Count the cases:"))
    if given == ALWAYS:
        _write_ratio(board, of, given, cases, Quotient(write_count(of), whole(cases, True)))
    else:
        condition = write_count(given)
        _write_ratio(board, of, given, count_of(given), Quotient(write_count(joint), condition))
        write_share(board, of, given, cases)
    return True


def write_outcomes(board: TreeBoard, of: Event, given: Event) -> bool:
    """False unless all outcomes are equally likely, and those of the event or the condition can be found."""
    if not _is_uniform(board.solver.scenario):
        return False
    listed = of if given == ALWAYS else given
    groups = groups_of(board.solver, listed, of, pooled=False)
    if not groups or len({tuple(b.step for b in route) for group in groups for route in group.routes}) > 1:
        return False
    if not groups[0].routes[0] or (given != ALWAYS and not _outcomes(groups) and len(groups) > _MOST_KINDS):
        return False
    sizes = [branch.p.value.denominator for branch in groups[0].routes[0]]
    size = groups[0].joint.denominator
    space = equation(*([product(map(whole, sizes))] if len(sizes) > 1 else []), whole(size, True))
    board.say(
        message("The {count} outcomes are equally likely.", count=space), _having(board, listed, groups)
    )
    if given != ALWAYS:
        board.say(_having(board, of, [group for group in groups if group.holds]))
    _write_ratio(board, of, given, size if given == ALWAYS else sum(group.size for group in groups))
    return True


def _write_ratio(board: TreeBoard, of: Event, given: Event, out_of: int, *rule: Node) -> None:
    share = Number(board.probability(of, given), "fraction", over=out_of, splits_count=True)
    board.write(board.name(of, given), *rule, result=share)


def _is_uniform(scenario: Scenario) -> bool:
    """Whether every path takes the same steps, and has the same probability."""
    return not scenario.drawn and all(
        (fork := fair_fork(stage)) and (stage.replace or set(fork.counts or ()) == {1})
        for stage in scenario.stages
    )


def _having(board: TreeBoard, event: Event, groups: list[Group]) -> Node:
    """How many outcomes the groups hold and, if they are few, which."""
    size, name = sum(group.size for group in groups), board.printer.in_sentence(event)
    count, outcomes = whole(size, True), _outcomes(groups)
    if not outcomes and 0 < len(groups) <= _MOST_KINDS:
        count = equation(total(whole(group.size) for group in groups), count)
        outcomes = [
            plural(
                "{outcome} in {count} order",
                "{outcome} in {count} orders",
                group.size,
                outcome=_outcome(group.routes[0]),
                count=group.size,
            )
            for group in groups
        ]
    if not outcomes:
        return plural(
            "Of these, {count} gives “{event}”.",
            "Of these, {count} give “{event}”.",
            size,
            count=count,
            event=name,
        )
    return plural(
        "Of these, {count} gives “{event}”: {outcomes}.",
        "Of these, {count} give “{event}”: {outcomes}.",
        size,
        count=count,
        event=name,
        outcomes=joined("list", outcomes),
    )


def _outcomes(groups: list[Group]) -> list[Node]:
    """Each of them, or none where they are too many."""
    most = _MOST_LISTED // max((len(group.routes[0]) for group in groups), default=1)
    return [_outcome(route) for route, _ in all_routes(groups, most)]


def _outcome(route: Route) -> Node:
    names = joined("list", (branch.outcomes[0] for branch in route))
    return Bracketed(names) if len(route) > 1 else names
