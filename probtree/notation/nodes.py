"""Mathematics and sentences as data. A node holds no brackets, markup or language: writers add those."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Literal, NamedTuple, TypeAlias, TypeVar, cast

Script = Literal["", "sub", "sup"]
ELLIPSIS = "…"
_MOST_TERMS = 8

_Item = TypeVar("_Item")


class Compound:
    """Any node but literal text."""

    def __str__(self) -> str:
        raise TypeError("a node becomes text only through a writer, such as notation.plain")


class Span(NamedTuple):
    """Literal text in one style. LaTeX sets a number or a sign as mathematics, and words upright."""

    text: str
    kind: Literal["words", "number", "sign"] = "words"
    italic: bool = False
    script: Script = ""
    bar: bool = False

    def style(self) -> tuple[bool, Script, bool]:
        return self.italic, self.script, self.bar


# Numbers


@dataclass(frozen=True)
class Numeral(Compound):
    """A decimal with no sign, times 10 to the `power`. Its `digits` have a point in every language."""

    digits: str
    power: int = 0
    is_percent: bool = False
    is_grouped: bool = False  # its thousands are marked
    rounded_from: Fraction | None = None


@dataclass(frozen=True)
class CommonFraction(Compound):
    """`2/3` or `5/(n − 1)`: one number, unlike a `Quotient`."""

    top: Node
    bottom: Node


# Arithmetic


@dataclass(frozen=True)
class Negative(Compound):
    of: Node


@dataclass(frozen=True)
class Sum(Compound):
    terms: tuple[Node, ...]


@dataclass(frozen=True)
class Product(Compound):
    factors: tuple[Node, ...]


@dataclass(frozen=True)
class Juxtaposed(Product):
    """`2p(1 − p)`: a product with no signs."""


@dataclass(frozen=True)
class Quotient(Compound):
    top: Node
    bottom: Node


@dataclass(frozen=True)
class Power(Compound):
    base: Node
    exponent: Node


@dataclass(frozen=True)
class Root(Compound):
    of: Node


@dataclass(frozen=True)
class Applied(Compound):
    """`P(A | B)`, `E(X)`."""

    function: Node
    argument: Node
    given: Node | None = None


@dataclass(frozen=True)
class Choose(Compound):
    """A binomial coefficient: stacked in brackets, or `C(10, 3)` on one line."""

    size: Node
    chosen: Node


# Events and names


@dataclass(frozen=True)
class Joined(Compound):
    """`joint` is the "and" inside `P(…)`, which is a comma by default; `list` parts the items of a list."""

    by: Literal["joint", "and", "or", "list"]
    parts: tuple[Node, ...]


@dataclass(frozen=True)
class Complement(Compound):
    of: Node


@dataclass(frozen=True)
class Subscripted(Compound):
    base: Node
    index: Node


@dataclass(frozen=True)
class Bracketed(Compound):
    """Brackets that precedence does not call for, as round a set."""

    inside: Node
    brackets: str = "()"


@dataclass(frozen=True)
class Sequenced(Compound):
    """Parts side by side with nothing between them."""

    parts: tuple[Node, ...]


# Statements


class Side(NamedTuple):
    """One side of an equation, with the sign before it. A first side has one only in an `ending`."""

    relation: str
    node: Node


@dataclass(frozen=True)
class Equation(Compound):
    """`P(A, B) = 0.6 × 2/3 = 0.4` has three sides, and `2 < X ≤ 4` is one too."""

    sides: tuple[Side, ...]


@dataclass(frozen=True)
class Message(Compound):
    """An entry of the catalogue, with a node for each of its `{placeholders}`."""

    singular: str
    values: tuple[tuple[str, Node], ...]
    plural: str | None = None
    count: int = 1


Node: TypeAlias = str | Span | Compound  # a string is literal text, and never markup

ZERO, ONE = Numeral("0"), Numeral("1")


@cache
def sign(text: str) -> Span:
    return Span(text, "sign")


def whole(number: int, is_grouped: bool = False) -> Node:
    numeral = Numeral(str(abs(number)), is_grouped=is_grouped)
    return Negative(numeral) if number < 0 else numeral


def message(text: str, /, **values: Node | int) -> Message:
    """A whole sentence or heading. `text` must be a literal, so that it reaches the catalogue."""
    return Message(text, _placeholders(values))


def plural(one: str, many: str, count: int, /, **values: Node | int) -> Message:
    """A message whose wording depends on a count."""
    return Message(one, _placeholders(values), many, count)


def _placeholders(values: dict[str, Node | int]) -> tuple[tuple[str, Node], ...]:
    return tuple((name, whole(v, True) if isinstance(v, int) else v) for name, v in values.items())


def side_by_side(*parts: Node) -> Node:
    return parts[0] if len(parts) == 1 else Sequenced(parts)


def spaced(*parts: Node | None, by: str = " ") -> Node:
    """The parts that are present, such as the sentences of a paragraph, with a space between them."""
    return side_by_side(*[each for part in parts if part for each in (by, part)][1:])


def joined(by: Literal["joint", "and", "or", "list"], parts: Iterable[Node]) -> Node:
    flat = [e for p in parts for e in (p.parts if isinstance(p, Joined) and p.by == by else (p,))]
    return flat[0] if len(flat) == 1 else Joined(by, tuple(flat))


def applied(function: Node, *arguments: Node, given: Node | None = None) -> Applied:
    return Applied(function, joined("list", arguments), given)


def total(terms: Iterable[Node]) -> Node:
    """A long sum keeps its first terms and its last."""
    kept = _elided(list(terms) or [ZERO])
    return kept[0] if len(kept) == 1 else Sum(kept)


def difference(first: Node, second: Node) -> Node:
    return Sum((first, Negative(second)))


def product(factors: Iterable[Node]) -> Node:
    """A long product keeps its first factors and its last."""
    kept = _elided(list(factors) or [ONE])
    return kept[0] if len(kept) == 1 else Product(kept)


def raised(base: Node, exponent: int) -> Node:
    return base if exponent == 1 else Power(base, whole(exponent))


def compared(left: Node, relation: str, right: Node) -> Equation:
    return Equation((Side("", left), Side(relation, right)))


def abridged(items: Sequence[_Item], most: int = _MOST_TERMS) -> list[_Item | None]:
    """All the items, or the first few and the last with None for the gap."""
    return [*items] if len(items) <= most else [*items[: max(1, most // 2)], None, items[-1]]


def _elided(nodes: list[Node]) -> tuple[Node, ...]:
    return tuple(ELLIPSIS if node is None else node for node in abridged(nodes))


def numerals(node: object) -> Iterator[Numeral]:
    if isinstance(node, Numeral):
        yield node
    elif isinstance(node, Compound | tuple):
        for part in node if isinstance(node, tuple) else vars(node).values():
            yield from numerals(part)


def with_numerals(node: _Item, change: Callable[[Numeral], Node]) -> _Item:
    """A copy in which `change` has replaced each numeral."""
    if isinstance(node, Numeral):
        return cast(_Item, change(node))
    if isinstance(node, Compound):
        return type(node)(*(with_numerals(part, change) for part in vars(node).values()))
    if isinstance(node, Side):
        return cast(_Item, Side(node.relation, with_numerals(node.node, change)))
    if type(node) is tuple:
        return cast(_Item, tuple(with_numerals(part, change) for part in cast(tuple[object, ...], node)))
    return node


def is_exact(node: Node) -> bool:
    return all(numeral.rounded_from is None for numeral in numerals(node))


def listed(items: Iterable[Node], last: Literal["and", "or"] = "and", most: int | None = 12) -> Node:
    """`a, b and c`, cut short after `most` items."""
    parts = list(items)
    if most and (more := len(parts) - most) > 0:
        parts[most:] = [plural("{count} more", "{count} more", more, count=more)]
    if len(parts) < 2:
        return side_by_side(*parts)
    if last == "or":
        return message("{others} or {last}", others=joined("list", parts[:-1]), last=parts[-1])
    return message("{others} and {last}", others=joined("list", parts[:-1]), last=parts[-1])
