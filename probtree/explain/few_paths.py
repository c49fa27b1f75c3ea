"""The product rule along paths and the sum rule over them."""

from __future__ import annotations

from typing import NamedTuple

from probtree.explain.board import Board, abridged, enclosed, product, total
from probtree.explain.events import both, p_of, route_clause, route_text
from probtree.model.expressions import Clause
from probtree.numbers import Number, Shown
from probtree.solve.paths import Group, Route, all_routes, joint_of, summed

FEW_TERMS = 8
_FEW_PATHS = 6  # that are written out one by one
_NAMED_FACTORS = 3
_LONGEST_WORDS = 44  # characters


class Term(NamedTuple):
    """One path, or `size` paths with the same branches in another order."""

    route: Route
    size: int
    holds: bool

    @property
    def number(self) -> Number:
        joint = joint_of(self.route)
        return (
            joint if self.size == 1 else Number(joint.value * self.size, joint.style, over=joint.denominator)
        )


def terms_of(board: Board, groups: list[Group]) -> list[Term]:
    """Three or more like paths become one term."""
    alike: dict[tuple[object, ...], Term] = {}
    for group in groups:
        route = group.routes[0]
        key = group.holds, *sorted(branch.p.value for branch in route)
        first = alike.get(key, Term(route, 0, group.holds))
        alike[key] = first._replace(size=first.size + group.size)
    repeats = any(board.names.stages[b.step.stage].repeats for term in alike.values() for b in term.route)
    singly = all_routes(groups, _FEW_PATHS)
    if singly and not (repeats and any(term.size > 2 for term in alike.values())):
        return [Term(route, 1, holds) for route, holds in singly]
    return list(alike.values())


def write_sum(board: Board, name: str, terms: list[Term], given: Clause | None = None) -> None:
    """The probability called `name`, from the paths that follow `given`."""
    start = f"After {given.text}, multiply" if given else "Multiply"
    if not terms:
        board.say("No possible path leads to this event.")
        board.write(name, "0")
    elif len(terms) > 1 or terms[0].size > 1:
        write_paths(board, terms, start, given)
        if len(terms) > 1:
            board.say("Add the paths (sum rule):")
        write_total(board, name, terms)
    elif len(route := terms[0].route) > 1:
        board.say(f"{start} along the path (product rule):")
        board.write(name, *_in_words(board, route, given), board.factors(route), value=terms[0].number)
    else:
        board.say("Read it off the tree:" if route else "It holds on every path:")
        board.write(name, value=terms[0].number)


def write_paths(
    board: Board, terms: list[Term], start: str = "Multiply", given: Clause | None = None
) -> None:
    if all(len(term.route) == 1 for term in terms):
        board.say("Read the branches off the tree:")
    elif all(term.size == 1 for term in terms):
        board.say(f"{start} along each path (product rule):")
    else:
        board.say(f"{start} along each path (product rule), and count the paths with the same numbers:")
    is_worded = len(terms) <= 4 and all(_in_words(board, term.route, given) for term in terms)
    for term in abridged(terms, FEW_TERMS):
        if term is None:
            board.write("…")
            continue
        name = p_of(
            Clause(route_clause(board.names, term.route).event, route_text(board.names, term.route)), given
        )
        if term.size == 1:
            words = _in_words(board, term.route, given) if is_worded else []
            board.write(name, *words, board.factors(term.route), board.number(term.number))
        else:
            board.write(f"{term.size} × {name}", _spelt_out(board, term), board.number(term.number))


def write_total(board: Board, name: str, terms: list[Term]) -> None:
    numbers = [term.number for term in terms]
    board.write(name, total(map(board.number, numbers)), value=summed(numbers))


def in_one_line(board: Board, terms: list[Term]) -> list[Shown]:
    """The sum of products, where it is short enough for a row of a table."""
    shown = total(_spelt_out(board, term) for term in terms)
    return [shown] if len(terms) <= 4 and len(shown.text) <= 70 else []


def _spelt_out(board: Board, term: Term) -> Shown:
    factors = board.factors(term.route)
    return factors if term.size == 1 else product([Shown(str(term.size)), enclosed(factors, "×")])


def _in_words(board: Board, route: Route, given: Clause | None) -> list[str]:
    """`P(M) × P(D | M)`, where that is short."""
    factors = [
        p_of(route_clause(board.names, (branch,)), both(given, route_clause(board.names, route[:depth])))
        for depth, branch in enumerate(route[:_NAMED_FACTORS])
    ]
    text = " × ".join(factors)
    return [text] if 1 < len(route) <= _NAMED_FACTORS and len(text) <= _LONGEST_WORDS else []
