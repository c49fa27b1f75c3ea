"""An equation in one unknown: its polynomial, its roots, and why only one of them will do."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from math import gcd, isqrt

from probtree.explain.board import TreeBoard
from probtree.letters import fraction
from probtree.model.forks import fault_of
from probtree.notation import Node, equation, message
from probtree.notation.equations import ending, unsigned
from probtree.notation.formulas import factors, polynomial, term
from probtree.notation.nodes import (
    ONE,
    ZERO,
    Bracketed,
    CommonFraction,
    Root,
    compared,
    joined,
    side_by_side,
    sign,
    whole,
)
from probtree.numbers import Number
from probtree.solve.unknowns.algebra import Family, Polynomial, RationalFunction
from probtree.solve.unknowns.forks import BranchNames
from probtree.solve.unknowns.symbolic_tree import SymbolicTree

_HIGHEST_DEGREE = 6
_LARGEST_SQUARE_ROOT = 1000  # that is taken out of a surd


def write_roots(
    board: TreeBoard,
    tree: SymbolicTree,
    names: BranchNames,
    zero: RationalFunction,
    solution: Mapping[str, Number],
) -> bool:
    """False, with nothing written, unless the equation is a quadratic or a little more."""
    ((name, answer),) = solution.items()
    terms = zero.numer.clear_denoms()[1].primitive()[1]
    if len(tree.letters.names) > 1 or not 1 < terms.degree() <= _HIGHEST_DEGREE:
        return False
    terms, letter = terms if terms.LC > 0 else -terms, board.amount(tree.letters[name])
    board.say(message("Multiply out, and bring all terms to one side:"))
    board.lines.append(compared(polynomial(terms), "=", ZERO))
    if len(parts := factors(terms)[1]) > 1 or not terms.is_squarefree:
        board.lines.append(compared(term(ONE, parts), "=", ZERO))
    for factor, _ in terms.factor_list()[1]:
        if factor.degree() == 2 and (surd := _both_roots(factor)):
            board.say(message("The quadratic formula gives:"))
            board.lines.append(compared(letter, "=", surd))
    roots = sorted((root[0] for root in Family(unsolved=(terms,)).roots()), key=float, reverse=True)
    rejections = [
        _rejection(board, tree, names, root, equation(letter, board.amount(root)))
        for root in roots
        if float(root) != float(answer.value)
    ]
    if rejections:
        board.say(
            message("The roots are {roots}.", roots=joined("and", map(board.amount, roots))), *rejections
        )
    board.say(message("So:"))
    return True


def _both_roots(quadratic: Polynomial) -> Node | None:
    """`(1 ± √5)/2`. None if they are not real."""
    a, b, c = (int(fraction(quadratic.get((power,), 0))) for power in (2, 1, 0))
    if (square := b * b - 4 * a * c) < 0:
        return None
    outside = max(n for n in range(1, min(isqrt(square), _LARGEST_SQUARE_ROOT) + 1) if square % n**2 == 0)
    common = gcd(b, outside, 2 * a)
    surd = term(whole(outside // common), [Root(whole(square // outside**2))])
    top = side_by_side(whole(-b // common), sign(" ± "), surd) if b else side_by_side(sign("±"), surd)
    bottom = 2 * a // common
    return top if bottom == 1 else CommonFraction(Bracketed(top) if b else top, whole(bottom))


def _rejection(
    board: TreeBoard, tree: SymbolicTree, names: BranchNames, root: Fraction, stated: Node
) -> Node:
    for branch, amount in tree.amounts.items():
        kind, value = tree.forks[branch.fork].kind, Family().value(amount, {0: root})
        if value is not None and fault_of(kind, value):
            return message(
                "{root} fails, because {branch} would be {value}.",
                root=stated,
                branch=names.notation(branch),
                value=unsigned(ending(board.amount(value))),
            )
    return message("{root} does not fit the rest of the exercise.", root=stated)
