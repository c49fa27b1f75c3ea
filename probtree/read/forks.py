"""Reading the forks of one stage, and gathering its outcomes."""

from __future__ import annotations

import re
from collections.abc import Sequence

from probtree.errors import Problems, ProbtreeError, located, suggestion
from probtree.model.expressions import NONE
from probtree.model.forks import closed, equally_likely
from probtree.model.scenario import Amount, Fork, ForkKind, OpenFork, Stage
from probtree.numbers import Number
from probtree.query import Names, parse_amount, parse_number, read_outcome
from probtree.query.literals import refuse_thousands_point
from probtree.query.names import folded, identity
from probtree.read.nodes import Node

MAX_BRANCHES = 100_000

_RANGE = r"(-?\w+)? *(\.{2,}|…) *(-?\w+)?"


class Context:
    """What the parts of one file share while it is read."""

    def __init__(self, constants: Names, problems: Problems, any_sum: bool = False) -> None:
        self.constants = constants
        self.problems = problems
        self.any_sum = any_sum

    def number(self, node: Node, what: str) -> Number:
        return parse_number(node.text(what), self.constants, node.text_place)

    def names(self, node: Node, what: str) -> list[str]:
        """A list of names, or a range of whole numbers."""
        if node.kind == "text" and ".." in node.value:
            return self._range(node)
        if node.kind == "text":
            hint = f"write [{node.value}]" if node.value else None
            raise node.error(f"{what} must be a list or a range such as 1..6", hint)
        names: dict[str, None] = {}
        for item in node.items(what):
            name = item.text(f"a name in {what}")
            if not item.is_quoted and (".." in name or "…" in name) and re.fullmatch(_RANGE, name):
                whole = name if len(node.children) == 1 else "a range such as 1..6"
                raise item.error(
                    f"in a list, '{name}' would be one name",
                    f"list every outcome, or write {whole} without […]",
                )
            if name in names:
                raise item.error(
                    f"'{name}' is listed twice", f"for a likelier outcome, write weights: {{{name}: 2, …}}"
                )
            names[name] = None
        if not names:
            raise node.error(f"{what} is empty")
        return list(names)

    def _range(self, node: Node) -> list[str]:
        low, high = (
            parse_number(end, self.constants, node.text_place).value for end in node.value.split("..", 1)
        )
        if low.denominator != 1 or high.denominator != 1 or low > high or max(-low, high) > 10**100:
            raise node.error("a range runs upwards between whole numbers", "write it like 1..6")
        if high - low >= MAX_BRANCHES:
            raise node.error(f"a range may hold at most {MAX_BRANCHES:,} numbers", "group the outcomes")
        return [str(number) for number in range(int(low), int(high) + 1)]


class ForkReader:
    """`declared` is the stage's `outcomes`, which makes a list a row of amounts."""

    def __init__(self, context: Context, declared: Sequence[str] = ()) -> None:
        self.context = context
        self.declared = tuple(declared)
        self._groups = [self.declared]

    def read(self, kind: ForkKind, node: Node) -> Fork | OpenFork:
        if node.holds_pairs:
            entries = node.entries(f"'{kind}'", self.context.problems)
            return self.of_amounts(kind, node, {name: value for name, (_, value) in entries.items()})
        if self.declared and node.kind == "list":
            if len(node.children) != len(self.declared):
                raise node.error(
                    f"this row has {len(node.children)} numbers, but there are {len(self.declared)} outcomes",
                    "with 'outcomes', a list gives one number for each",
                )
            return self.of_amounts(kind, node, dict(zip(self.declared, node.children, strict=True)))
        if kind != "branches":
            raise node.error(f"'{kind}' needs a number for each outcome", "write it like {red: 3, blue: 8}")
        if node.kind == "text" and ".." not in node.value:
            raise node.error(
                "expected branches here", "write them like {a: 0.6, b: rest}, [heads, tails] or 1..6"
            )
        names = self.context.names(node, "the list of outcomes")
        self._refuse_numbers_in(names, node)
        return equally_likely(self._noted(names, node), node.place)

    def _refuse_numbers_in(self, names: list[str], node: Node) -> None:
        """A list names equally likely outcomes, so probabilities typed into it would be lost silently."""
        if any(item.is_quoted for item in node.children) or node.kind != "list" or len(names) < 2:
            return
        if "rest" in names and any(map(read_outcome, names)):
            raise row_without_outcomes(node)
        pairs = [[part.strip() for part in name.replace("=", ":").split(":")] for name in names]
        if len({pair[0] for pair in pairs}) == len(pairs) and all(
            len(pair) == 2
            and pair[0][:1].isalpha()
            and (pair[1] == "rest" or read_outcome(pair[1]) is not None)
            for pair in pairs
        ):
            mended = ", ".join(": ".join(pair) for pair in pairs[:8])
            raise node.error(
                "in a list, each of these would be a name, all equally likely", f"write {{{mended}}}"
            )

    def of_amounts(self, kind: ForkKind, node: Node, amounts: dict[str, Node]) -> Fork | OpenFork:
        """A fault in a number is recorded and leaves the fork open, so that reading can go on."""
        if not amounts:
            raise node.error("this fork has no branches")
        problems, outcomes = self.context.problems, self._noted(list(amounts), node)
        read: list[Amount] = []
        for name, value in amounts.items():
            try:
                read.append(self._amount(kind, name, value, is_rest_taken="rest" in read))
            except ProbtreeError as error:
                if not self.context.any_sum:  # a student's unreadable number is marked, not refused
                    problems.record(error)
                read.append("unknown")
        places, typed = zip(*((value.place, value.value.strip()) for value in amounts.values()), strict=True)
        fork = OpenFork(kind, outcomes, tuple(read), node.place, places, typed)
        if all(isinstance(amount, Number) or amount == "rest" for amount in read):
            with problems.collect():
                return closed(fork, self.context.any_sum)
        return fork

    def _amount(self, kind: ForkKind, name: str, node: Node, is_rest_taken: bool) -> Amount:
        if node.kind == "mapping":
            raise node.error(f"the number for '{name}' is missing", "branches that nest go under 'tree'")
        text = node.text(f"the number for '{name}'")
        if node.word == "unknown":
            return "unknown"
        if kind == "urn" or (kind == "weights" and text.endswith(".000")):
            with located(node.place):
                refuse_thousands_point(text)
        if node.word != "rest":
            return parse_amount(text, self.context.constants, node.text_place)
        if kind != "branches":
            raise node.error(f"'rest' is for probabilities; '{kind}' has no total to take it from")
        if is_rest_taken:
            raise node.error("only one branch of a fork can be 'rest'", "give this one its probability")
        return "rest"

    def _noted(self, names: list[str], node: Node) -> tuple[str, ...]:
        outcomes = tuple(NONE if name.lower() == NONE else name for name in names)
        if self.declared:
            known = {folded(name) for name in (*self.declared, NONE)}
            for name in outcomes:
                if folded(name) not in known:
                    raise node.error(f"'{name}' is not among 'outcomes'", suggestion(name, self.declared))
        self._groups.append(outcomes)
        return outcomes

    def spellings(self) -> dict[str, str]:
        """Each name as typed, with its first spelling: `Full` in one fork and `full` in another are one outcome."""
        groups = list(dict.fromkeys(self._groups))
        keys = {name: identity(name) for group in groups for name in group}
        distinct: set[str] = set()  # alike names that stand in one fork are meant to differ
        for group in groups:
            seen: set[str] = set()
            for name in group:
                (distinct if keys[name] in seen else seen).add(keys[name])
        first: dict[str, str] = {}
        return {name: name if key in distinct else first.setdefault(key, name) for name, key in keys.items()}


def row_without_outcomes(node: Node) -> ProbtreeError:
    return node.error(
        "this list names outcomes, not probabilities",
        "name the outcomes under 'outcomes' first; if these are the outcomes, give each a weight of 1",
    )


def respelt(fork: Fork | OpenFork, spellings: dict[str, str]) -> Fork | OpenFork:
    outcomes = tuple(spellings[name] for name in fork.outcomes)
    return fork if outcomes == fork.outcomes else fork._replace(outcomes=outcomes)


def stage_of(name: str, spellings: dict[str, str], node: Node) -> Stage:
    outcomes = tuple(outcome for outcome in dict.fromkeys(spellings.values()) if outcome != NONE)
    values = {outcome: value for outcome in outcomes if (value := read_outcome(outcome)) is not None}
    return Stage(name, outcomes, values, place=node.place)
