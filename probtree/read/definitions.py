"""`define`: names for events and quantities."""

from __future__ import annotations

from probtree.errors import Problems, ProbtreeError
from probtree.model.scenario import Definition, Scenario
from probtree.query import Names, read_outcome
from probtree.query.names import tidied
from probtree.query.parser import parse_definition
from probtree.read.nodes import DocumentNode

MAX_DEFINITIONS = 500
_KEYWORDS = ("rest", "unknown", "otherwise", "always", "last", "payoff", "and", "or", "not")


def read_definitions(node: DocumentNode | None, problems: Problems) -> tuple[Definition, ...]:
    """As text: each is read where it is used, since stages and definitions may name each other."""
    if node is None or node.is_empty:
        return ()
    definitions = []
    with problems.collect():
        if not node.holds_pairs:
            raise node.error("'define' takes names and their meanings", "write it like {X: count(heads)}")
        entries = node.entries("'define'", problems)
        if len(entries) > MAX_DEFINITIONS:
            raise node.error(f"'define' may hold at most {MAX_DEFINITIONS} names")
        for name, (key, value) in entries.items():
            with problems.collect():
                definitions.append(_definition(name, key, value))
    return tuple(definitions)


def _definition(name: str, key: DocumentNode, value: DocumentNode) -> Definition:
    if name in _KEYWORDS or read_outcome(name) is not None or not any(map(str.isalpha, name)):
        raise key.error(
            f"'{name}' cannot name an event or a quantity", "choose a name such as X or 'both red'"
        )
    if value.kind != "text":
        hint = "write it like Die in {2, 4, 6} or Draw = [red, blue], on a line of its own"
        raise value.error(f"'{name}' must be defined by one event or quantity", hint)
    return Definition(name, value.text(f"the meaning of '{name}'"), value.text_place)


def check_definitions(node: DocumentNode, scenario: Scenario, problems: Problems) -> None:
    names, keys = (
        Names(scenario),
        {name: key for name, (key, _) in node.entries("'define'", Problems()).items()},
    )
    for definition in scenario.definitions:
        name = definition.name
        with problems.collect():
            alike = [each for each, _ in (*names.operands.alike(name), *names.outcomes.alike(name))]
            if sum(tidied(each) == tidied(name) for each in alike) > 1:
                raise ProbtreeError(
                    f"the name '{name}' is already in use", keys[name].place, "choose another"
                )
            parse_definition(definition, names)
