"""A fork of the figure as a form: its numbers as typed, and the text with other numbers or other branches."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from probtree.browser.source import Source, Value, field, mentions, within
from probtree.browser.work import Json, Work
from probtree.errors import ProbtreeError
from probtree.notation import plain
from probtree.notation.policy import in_full
from probtree.query import parse_number
from probtree.query.names import identity
from probtree.read import DocumentNode
from probtree.solve import Solver, Split

_MOST_ROWS = 40
_HEADINGS = {"urn": "In the urn at first", "weights": "Weight", "branches": "Probability"}


class _Row(NamedTuple):
    number: str
    node: DocumentNode | None  # none where the outcomes are only listed, as equally likely
    is_named: bool = False  # the node is under `let`


class TypedFork:
    """The words in the file behind the fork that follows a path."""

    def __init__(self, work: Work, path: list[str]) -> None:
        self._source, solver = Source(work.text), work.tree.discrete
        self._scenario = solver.scenario
        self.step, fork, _ = _split_after(solver, path)
        self._stage = self._scenario.stages[self.step.stage]
        node = self._source.node_at(fork.place)
        if node is None or field(self._source.root, "events"):
            raise ProbtreeError("these numbers follow from the facts", hint="change them in the text")
        self._node, key = node, self._source.key_of(node)
        self._kind = key if key in _HEADINGS else "branches"
        self._declared = field(self._source.node_at(self._stage.place), "outcomes")
        self._is_row = bool(self._declared) and node.kind == "list" and not node.holds_pairs
        if node.holds_pairs:
            own = {identity(outcome): outcome for outcome in self._stage.outcomes}
            names = [
                name if name in self._stage.outcomes else own.get(identity(name), name)
                for name in (key.value.strip() for key, _ in node.pairs(""))
            ]
            numbers = [field(value, "p") or value for _, value in node.pairs("")]
            self._rows = dict(zip(names, map(self._row, numbers), strict=True))
        elif self._is_row:
            self._rows = dict(zip(self._stage.outcomes, map(self._row, node.children), strict=True))
        elif self._kind == "urn":  # one of each, with those that are drawn already
            full = (rule.fork for rule in self._stage.rules if not isinstance(rule.fork, str))
            self._rows = dict.fromkeys(
                next(f.outcomes for f in full if f.place == fork.place), _Row("1", None)
            )
        else:
            self._rows = dict.fromkeys(fork.outcomes, _Row(f"1/{len(fork.outcomes)}", None))
        if len(self._rows) > _MOST_ROWS:
            raise ProbtreeError(f"a fork of more than {_MOST_ROWS} branches can be changed only in the text")

    def form(self) -> Json:
        rows = [
            {"outcome": outcome, "label": self._scenario.label(self.step, outcome), "number": row.number}
            for outcome, row in self._rows.items()
        ]
        return {"title": self._stage.name, "heading": _HEADINGS[self._kind], "rows": rows}

    def candidates(self, numbers: Mapping[str, str]) -> Iterator[str]:
        """The text with these numbers, by outcome. Each later one also changes what may have to follow them."""
        kept = [outcome for outcome, row in self._rows.items() if numbers.get(outcome) == row.number]
        added = [outcome for outcome in numbers if outcome not in self._rows]
        choices = [numbers]
        if self._kind == "branches" and len(numbers) == 1:
            choices.append(dict.fromkeys(numbers, "1"))
        if self._kind == "branches" and len(kept) == 1 and len(numbers) == 2:
            choices.append({**numbers, kept[0]: "rest"})
        stages = self._scenario.stages[self.step.stage + (not self._stage.repeats) :] if added else ()
        later = [given for s in stages if (given := field(self._source.node_at(s.place), "given"))]
        for choice in choices:
            for count in range(len(later) + 1):
                self._write(choice, added, is_even=len(kept) + len(added) == len(numbers))
                for given in later[:count]:
                    self._add_cases(given, added)
                yield self._source.changed()

    def with_value(self, outcome: str, value: str) -> str:
        """The text with another number as the outcome of this fork's branch."""
        index, node = list(self._rows).index(outcome), self._node
        if node.holds_pairs:
            self._source.replace(node.pairs("")[index][0], value)
        elif self._is_row and self._declared:
            self._source.replace(self._declared.children[index], value)
        else:
            self._source.replace(node, [value if each == outcome else each for each in self._rows])
        return self._source.changed()

    def _row(self, node: DocumentNode) -> _Row:
        """A name from `let` stands for its number there, unless changing that would change something else."""
        root, name = self._source.root, node.value.strip()
        named = field(constants := field(root, "let"), name)
        if constants and named and named.kind == "text":
            uses = mentions(root, name)
            own = [use for use in uses if use in within(self._node) and use.value.strip() != name]  # 1 - p
            keys = [key for key, _ in constants.pairs("")]
            if {*uses} <= {node, *keys, *(own if self._kind == "branches" else ())}:
                return _Row(named.value.strip(), named, is_named=True)
        return _Row(name, node)

    def _write(self, numbers: Mapping[str, str], added: list[str], is_even: bool) -> None:
        source, node = self._source, self._node
        if not (node.holds_pairs or self._is_row):
            if not is_even or any(numbers[outcome] for outcome in added):
                source.replace(node, {outcome: number or "rest" for outcome, number in numbers.items()})
            elif node.kind == "list" and self._rows.keys() <= numbers.keys():
                for outcome in added:
                    source.add(node, outcome)
            elif list(numbers) != list(self._rows):
                source.replace(node, list(numbers))
            return
        if node.holds_pairs and not self._rows.keys() <= numbers.keys():
            keys = (key for key, _ in node.pairs(""))
            source.remove(
                *(key for key, outcome in zip(keys, self._rows, strict=True) if outcome not in numbers)
            )
        for outcome, row in self._rows.items():
            number = numbers.get(outcome, "0") or "rest"  # a row of a table keeps its place for each outcome
            if row.node and number != row.number and (outcome in numbers or self._is_row):
                is_rest = row.is_named and number == "rest"  # which means nothing under `let`
                source.replace(row.node, _rest(numbers, outcome) if is_rest else number)
        for outcome in added:
            if not numbers[outcome]:
                raise ProbtreeError(f"the branch '{outcome}' needs a number")
            source.add(node, numbers[outcome] if self._is_row else {outcome: numbers[outcome]})
            if self._declared and outcome not in self._stage.outcomes:
                source.add(self._declared, outcome)
                for rule in self._stage.rules:
                    other = None if isinstance(rule.fork, str) else source.node_at(rule.fork.place)
                    if other and other is not node and not other.holds_pairs:
                        source.add(other, "0")

    def _add_cases(self, given: DocumentNode, added: list[str]) -> None:
        """A new branch goes on as the last case does."""
        last: Value = given.children[-1].to_python() if given.kind == "mapping" else "stop"
        for outcome in added:
            self._source.add(given, {event_text(self._stage.name, self._stage.repeats, outcome): last})


def _rest(numbers: Mapping[str, str], outcome: str) -> str:
    others = parse_number(" + ".join(number for other, number in numbers.items() if other != outcome))
    return plain(in_full(1 - others.value, others.style))


def is_value(outcome: str) -> bool:
    """Whether answers can calculate with this outcome."""
    return bool(re.fullmatch(r"[-+−]?\d+([./]\d+)?", outcome))


def event_text(stage: str, repeats: bool, outcome: str) -> str:
    """A key of `given` for the stage's latest outcome."""
    return f"{'last' if repeats else stage} = {outcome}"


def _split_after(solver: Solver, path: list[str]) -> Split:
    split = solver.fork_at(solver.process.start)
    for outcome in path:
        is_there = split and outcome in split.fork.outcomes
        split = (
            solver.fork_at(split.states[split.fork.outcomes.index(outcome)]) if split and is_there else None
        )
    if split is None:
        raise ProbtreeError("the text no longer has this fork")
    return split
