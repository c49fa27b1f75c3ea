"""Reading the forks of one stage, and gathering its outcomes."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple, TypeVar, cast

from probtree.errors import Place, Problems, ProbtreeError, located, suggestion
from probtree.model.arithmetic import refuse_letters
from probtree.model.expressions import NONE, Aggregate, Arithmetic, Quantity, Step, nodes, varies
from probtree.model.forks import closed, equally_likely
from probtree.model.scenario import Amount, AnyFork, Fork, ForkKind, OpenFork, Scenario, Stage, VaryingFork
from probtree.numbers import Number, Style, common_style
from probtree.query import Names, parse_amount, parse_count, parse_number, read_outcome
from probtree.query.literals import outcome_values
from probtree.query.names import folded, identity
from probtree.read import thousands
from probtree.read.forks import pitfalls
from probtree.read.nodes import DocumentNode

MAX_BRANCHES = 100_000
KINDS: dict[str, ForkKind] = {"branches": "branches", "weights": "weights", "urn": "urn"}

_WORDS_FOR_REST = ("other", "others", "otherwise", "else", "remainder", "reste", "le reste", "sinon", "sonst")


class Outline(NamedTuple):
    """A fork whose amounts are not read yet."""

    kind: ForkKind
    outcomes: tuple[str, ...]
    node: DocumentNode
    amounts: tuple[DocumentNode, ...]


_Fork = TypeVar("_Fork", bound=AnyFork | Outline)


class Context:
    """What the parts of one file share while it is read."""

    def __init__(self, constants: Names, problems: Problems, any_sum: bool = False) -> None:
        self.constants = constants
        self.problems = problems
        self.any_sum = any_sum

    def number(self, node: DocumentNode, what: str) -> Number:
        return parse_number(self.unitless(node, what), self.constants, node.text_place)

    def unitless(self, node: DocumentNode, what: str) -> str:
        """The text of a number. A word after it is a unit, as in `3 balls`, unless `let` has that name."""
        text = node.text(what)
        quantity = (" " in text or "°" in text) and re.fullmatch(r"(-?[\d.,]+)(?: ([^\W\d_]+)| ?°)", text)
        if quantity and not self.constants.operands.alike(quantity[2] or "°"):
            raise node.error(f"{what} takes no unit or word after it", f"write {quantity[1]}")
        return text

    def count(self, node: DocumentNode, what: str) -> Number:
        """A number that has to be whole, so that `1.000` in it is ambiguous."""
        count = parse_count(self.unitless(node, what), self.constants, node.text_place)
        if not isinstance(count, Number):
            raise node.error(f"'{node.value.strip()}' must be a known number here")
        with located(node.place):
            refuse_letters(count, f"{what} needs a value for")
        return count

    def quantity(
        self,
        node: DocumentNode,
        what: str,
        names: Names,
        parse: Callable[[str, Names, Place | None], Quantity],
    ) -> Quantity:
        """It may depend on the stages among the names."""
        if node.function:
            raise node.error(f"{what} cannot be a function", "a function gives a stage's whole fork")
        text = Context(names, self.problems).unitless(node, what)
        try:
            return parse(text, names, node.text_place)
        except ProbtreeError:
            with suppress(ProbtreeError):  # a name from `let` may differ from a stage's only in case
                return parse(text, self.constants, node.text_place)
            raise

    def fork(self, outline: Fork | Outline, names: Names | None = None) -> AnyFork:
        """A fault in a number is recorded and leaves the fork open, so that reading can go on."""
        if isinstance(outline, Fork):
            return outline
        (kind, outcomes, node, amounts), names = outline, names or self.constants
        read: list[Amount] = []
        rest = next((branch for branch, value in enumerate(amounts) if value.word == "rest"), len(amounts))
        for name, value in zip(outcomes, amounts, strict=True):
            try:
                read.append(self._amount(kind, name, value, names, is_rest_taken=rest < len(read)))
            except ProbtreeError as error:
                if not self.any_sum:  # a student's unreadable number is marked, not refused
                    self.problems.record(error)
                read.append("unknown")
        places, typed = zip(*((value.place, value.value.strip()) for value in amounts), strict=True)
        fork = OpenFork(kind, outcomes, tuple(read), node.place, places, typed)
        formulas = [amount for amount in read if not isinstance(amount, Number | str)]
        if any(map(varies, formulas)) and "unknown" not in read:
            style = _style(fork, names) if kind == "branches" else "fraction"
            return VaryingFork(*fork, style, any_sum=self.any_sum)
        if any(map(varies, formulas)) and "unknown" in map(str.lower, typed):
            message = "'unknown' cannot stand beside a number that depends on the path"
            self.problems.add(message, node.place, "give it a name under 'unknowns'")
        if not formulas and "unknown" not in read:
            with self.problems.collect():
                return closed(fork, self.any_sum)
        return fork

    def _amount(
        self, kind: ForkKind, name: str, node: DocumentNode, names: Names, is_rest_taken: bool
    ) -> Amount:
        if node.kind == "mapping":
            raise node.error(f"the number for '{name}' is missing", "branches that nest go under 'tree'")
        text = node.text(f"the number for '{name}'")
        if node.word == "unknown":
            return "unknown"
        if node.word == "rest" and kind != "branches":
            raise node.error(f"'rest' is for probabilities; '{kind}' has no total to take it from")
        if node.word == "rest" and is_rest_taken:
            raise node.error("only one branch of a fork can be 'rest'", "give this one its probability")
        if node.word == "rest":
            return "rest"
        if ":" in text and text.replace(":", "").replace(" ", "").isdecimal():
            first, second = text.replace(" ", "").split(":")[:2]
            raise node.error(
                f"'{text}' could be a ratio or a division",
                f"write {first}/{second} to divide, or weights: {{a: {first}, b: {second}}} for a ratio",
            )
        if node.word in _WORDS_FOR_REST and not names.operands.alike(text):
            raise node.error(f"unknown name '{text}'", "for what the other branches leave, write rest")
        if (
            len(text) == 1
            and text.islower()
            and not (names.operands.alike(text) or names.outcomes.alike(text))
        ):
            hint = f"for answers in {text}, add symbols: [{text}]; to give it a value, add let: {{{text}: …}}"
            raise node.error(f"unknown name '{text}'", hint)
        parse = parse_count if kind == "urn" else parse_amount
        return self.quantity(node, f"the number for '{name}'", names, parse)

    def names(self, node: DocumentNode, what: str, twice: ForkKind = "weights") -> list[str]:
        """A list of names, or a range of whole numbers. `twice` is the kind of fork to suggest for a repeated name."""
        if node.kind == "text" and ".." in node.value:
            return self._range(node)
        if node.kind == "text":
            hint = f"write {pitfalls.as_range(node.value) or f'[{node.value}]'}" if node.value else None
            raise node.error(f"{what} must be a list or a range such as 1..6", hint)
        names: dict[str, None] = {}
        for item in node.items(what):
            name = item.text(f"a name in {what}")
            pitfalls.check_listed_name(item, is_alone=len(node.children) == 1)
            if name in names:
                raise item.error(
                    f"'{name}' is listed twice", f"for a likelier outcome, write {twice}: {{{name}: 2, …}}"
                )
            names[name] = None
        if not names:
            raise node.error(f"{what} is empty")
        return list(names)

    def outcomes(self, node: DocumentNode | None) -> list[str]:
        """The names under a key `outcomes`, if there is one."""
        if node is None:
            return []
        names = self.names(node, "'outcomes'")
        self.check_outcomes([item for item in node.children if not item.is_quoted])
        return names

    def check_outcomes(self, nodes: Sequence[DocumentNode]) -> None:
        """Refuse names of one fork whose values as numbers would mislead."""
        pitfalls.check_numeric_names(nodes)
        thousands.refuse_in_amounts(
            (node for node in nodes if not node.is_quoted and read_outcome(node.value)),
            Scenario(conventions=self.constants.scenario.conventions),
        )

    def _range(self, node: DocumentNode) -> list[str]:
        low, high = (
            self.count(DocumentNode("text", end, node.text_place), "each end of a range").value
            for end in node.value.split("..", 1)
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
        self._groups = {self.declared: None}  # the distinct forks' outcomes, in order
        self._lone_names: list[DocumentNode] = []  # each is a whole list

    def read(self, kind: ForkKind, node: DocumentNode) -> AnyFork:
        return self.context.fork(self.outline(kind, node))

    def outline(self, kind: ForkKind, node: DocumentNode) -> Fork | Outline:
        if node.function:
            raise node.error("a function cannot stand here", "it gives a fork of 'stages'")
        if node.holds_pairs:
            entries = node.entries(f"'{kind}'", self.context.problems)
            return self.of_entries(kind, node, entries)
        if self.declared and node.kind == "list":
            if len(node.children) != len(self.declared):
                raise node.error(
                    f"this row has {len(node.children)} numbers, but there are {len(self.declared)} outcomes",
                    "with 'outcomes', a list gives one number for each",
                )
            return self._of_amounts(kind, node, dict(zip(self.declared, node.children, strict=True)))
        if kind == "urn" and (".." in node.value or node.kind == "list"):
            return self._one_of_each(node)
        if kind != "branches":
            spelling = (kind == "urn" and pitfalls.as_range(node.value)) or "{red: 3, blue: 8}"
            raise node.error(f"'{kind}' needs a number for each outcome", f"write it like {spelling}")
        if node.kind == "text" and ".." not in node.value:
            spelling = pitfalls.as_range(node.value) or "{a: 0.6, b: rest}, [heads, tails] or 1..6"
            raise node.error("expected branches here", f"write them like {spelling}")
        names = self.context.names(node, "the list of outcomes")
        pitfalls.check_equally_likely(node)
        self._check_names(names, node.children)
        self._lone_names += node.children if len(node.children) == 1 else []
        return equally_likely(self._noted(names, node), node.place)

    def _one_of_each(self, node: DocumentNode) -> Outline:
        """An urn of numbered balls or of names, as in a lottery or a raffle."""
        typed = [item.value.strip() for item in node.children]
        if typed and all(map(str.isdecimal, typed)):
            raise node.error(
                "these numbers may be counts, or the numbers on the balls",
                f"write it like {{red: {typed[0]}, …}} for counts, or {{{typed[0]}: 1, …}} for one ball of each",
            )
        pitfalls.check_equally_likely(node)
        names = self.context.names(node, "the urn", twice="urn")
        self._check_names(names, node.children)
        return self._of_amounts("urn", node, dict.fromkeys(names, DocumentNode("text", "1", node.place)))

    def decision(self, node: DocumentNode, options: list[str] | None = None) -> Fork:
        """The options are those that the node lists, unless they are given."""
        if options is None and node.holds_pairs:
            listed = ", ".join(key.value for key, _ in node.pairs("'decision'"))
            raise node.error(
                "a decision only lists its options",
                f"write decision: [{listed}], and the amounts under the top-level key 'payoff'",
            )
        options = options or self.context.names(node, "'decision'")
        self._check_names(options, [] if node.holds_pairs else node.children)
        return equally_likely(self._noted(options, node), node.place)._replace(is_decision=True)

    def of_entries(
        self, kind: ForkKind, node: DocumentNode, entries: Mapping[str, tuple[DocumentNode, DocumentNode]]
    ) -> Outline:
        """The fork with these outcomes, each with its key and its amount."""
        self._check_names(list(entries), [key for key, _ in entries.values()])
        if not self.context.any_sum and not self.declared:
            pitfalls.check_amounts(kind, entries)
        return self._of_amounts(kind, node, {name: amount for name, (_, amount) in entries.items()})

    def _check_names(self, names: list[str], nodes: list[DocumentNode]) -> None:
        if not self.declared and tuple(names) not in self._groups:
            self.context.check_outcomes(nodes)

    def _of_amounts(self, kind: ForkKind, node: DocumentNode, amounts: dict[str, DocumentNode]) -> Outline:
        if not amounts:
            raise node.error("this fork has no branches")
        outcomes = self._noted(list(amounts), node)
        if kind == "weights":
            thousands.refuse_in_amounts(amounts.values(), self.context.constants.scenario, are_relative=True)
        return Outline(kind, outcomes, node, tuple(amounts.values()))

    def _noted(self, names: list[str], node: DocumentNode) -> tuple[str, ...]:
        outcomes = tuple(NONE if name.lower() == NONE else name for name in names)
        if self.declared:
            known = {folded(name) for name in (*self.declared, NONE)}
            for name in outcomes:
                if folded(name) not in known:
                    raise node.error(f"'{name}' is not among 'outcomes'", suggestion(name, self.declared))
        self._groups[outcomes] = None
        return outcomes

    def spellings(self) -> dict[str, str]:
        """Each name as typed, with its first spelling: `Full` in one fork and `full` in another are one outcome."""
        keys = {name: identity(name) for group in self._groups for name in group}
        pitfalls.check_lone_names(self._lone_names, self._groups)
        distinct: set[str] = set()  # alike names that stand in one fork are meant to differ
        for group in self._groups:
            seen: set[str] = set()
            for name in group:
                (distinct if keys[name] in seen else seen).add(keys[name])
        first: dict[str, str] = {}
        return {name: name if key in distinct else first.setdefault(key, name) for name, key in keys.items()}


def case_kind(node: DocumentNode) -> tuple[ForkKind | Literal["stop", "skip"], DocumentNode]:
    """What a value under `given` is, and the part of it that holds the branches."""
    if node.word in ("stop", "skip"):
        return "stop" if node.word == "stop" else "skip", node
    for key, value in node.pairs("a fork") if node.kind == "mapping" else ():
        if key.word in KINDS and (value.kind != "text" or ".." in value.value or value.function):
            if len(node.children) > 2:
                raise key.error(
                    f"'{key.word}' must stand alone here", "'replace' and 'repeat' go with the stage"
                )
            return KINDS[key.word], value
    return "branches", node


def _style(fork: OpenFork, names: Names) -> Style:
    """That of the numbers and outcomes which the amounts are made of; fractions if they divide."""
    styles: list[Style] = []
    for part in nodes(fork.amounts):
        if isinstance(part, Arithmetic) and part.op == "/":
            return "fraction"
        if isinstance(part, Number):
            styles.append(part.style)
        elif isinstance(part, Step | Aggregate):
            outcomes = names.values_of(Step(part.stage))
            styles += ["percent" if "%" in name else "decimal" for name in outcomes if set(name) & set("%.,")]
    return "fraction" if (style := common_style(styles)) == "whole" else style


def respelt(fork: _Fork, spellings: dict[str, str]) -> _Fork:
    outcomes = tuple(spellings[name] for name in fork.outcomes)
    return fork if outcomes == fork.outcomes else cast(_Fork, fork._replace(outcomes=outcomes))


def stage_of(name: str, spellings: dict[str, str], node: DocumentNode) -> Stage:
    outcomes = tuple(outcome for outcome in dict.fromkeys(spellings.values()) if outcome != NONE)
    return Stage(name, outcomes, outcome_values(outcomes), place=node.place)
