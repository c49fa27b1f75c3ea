"""Events that are the rows of a table, as the keys of `given` and the lines of `payoff` often are.

One whole number has a bit for each row, and each step clears those that ask for another outcome. A long table then
costs a path no more than one row does.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple, cast

from probtree.model.expressions import Event, Is, Quantity, Step, When, conjuncts
from probtree.numbers import Number
from probtree.solve.engine.linear import plain_number
from probtree.solve.engine.measurement import add_to

MANY_ROWS = 4
_FARTHEST_BACK = 2  # steps; a longer pattern has fewer states as an `Ending`

Term = tuple[int | Fraction, Quantity]  # with its factor


class AmountTable(NamedTuple):
    terms: tuple[When, ...]
    amounts: tuple[int | Fraction, ...]

    @property
    def events(self) -> tuple[Event, ...]:
        return tuple(term.event for term in self.terms)

    def amount(self, rows: int) -> int | Fraction:
        return cast(int, plain_number(sum(map(self.amounts.__getitem__, set_bits(rows)))))


def is_row(event: Event) -> bool:
    return all(isinstance(test, Is) and test.step.position >= -_FARTHEST_BACK for test in conjuncts(event))


def _tests(row: Event) -> tuple[Is, ...]:
    return cast("tuple[Is, ...]", conjuncts(row))


def fitting_rows(rows: Sequence[Event]) -> Iterator[tuple[Step, dict[str, int], int]]:
    """For each step: by outcome, the bits of the rows that ask for it; and those of the rows that ask nothing."""
    asked: dict[Step, dict[int, frozenset[str]]] = defaultdict(dict)
    for row, event in enumerate(rows):
        for test in _tests(event):
            asked[test.step][row] = asked[test.step].get(row, test.outcomes) & test.outcomes
    for step, wanted in asked.items():
        bits: dict[str, int] = {}
        add_to(bits, ((outcome, 1 << row) for row, outcomes in wanted.items() for outcome in outcomes))
        yield step, bits, ~sum(1 << row for row in wanted)


def set_bits(bits: int) -> Iterator[int]:
    """From the lowest."""
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1


def tabulated(terms: Iterable[Term]) -> tuple[list[AmountTable], list[Term]]:
    """The tables among the terms of a sum, and its other terms. The rows of one table test the same steps."""
    groups: dict[frozenset[Step], list[tuple[When, int | Fraction]]] = defaultdict(list)
    keyed = []
    for factor, term in terms:
        steps: frozenset[Step] = frozenset()
        if isinstance(term, When) and isinstance(term.amount, Number) and is_row(term.event):
            steps = frozenset(test.step for test in _tests(term.event))
            groups[steps].append((term, factor * plain_number(term.amount.value)))
        keyed.append((steps, (factor, term)))
    tables = {
        key: AmountTable(*zip(*rows, strict=True)) for key, rows in groups.items() if len(rows) >= MANY_ROWS
    }
    return list(tables.values()), [term for steps, term in keyed if steps not in tables]
