"""`let`, `--set`, `symbols` and `unknowns`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from probtree.errors import Place, Problems, ProbtreeError, suggestion
from probtree.letters import Letters
from probtree.model.expressions import Quantity, Variable, nodes
from probtree.model.scenario import EMPTY, Scenario
from probtree.numbers import Number
from probtree.query import Names, parse_amount
from probtree.query.literals import CURRENCY_SIGNS
from probtree.query.names import folded, names_meant
from probtree.read import thousands
from probtree.read.language import read_conventions
from probtree.read.nodes import DocumentNode

MAX_CONSTANTS = 500
MAX_SYMBOLS = 20


def read_constants(
    fields: dict[str, DocumentNode],
    overrides: Mapping[str, str],
    problems: Problems,
    symbolic: Sequence[str] = (),
    inherited: Mapping[str, Quantity] = EMPTY,
) -> Scenario:
    """A scenario that holds only the constants and the unknowns."""
    conventions = read_conventions(fields, None, Problems())  # the scenario's reader reports their faults
    declared: dict[str, str] = {}  # each name's key
    for key in ("symbols", "unknowns"):
        for item in fields[key].items(f"'{key}'") if key in fields else []:
            declared[_new_name(item, declared)] = key
    entries = fields["let"].entries("'let'", problems) if "let" in fields else {}
    if len(entries) > MAX_CONSTANTS:
        raise fields["let"].error(
            f"'let' may hold at most {MAX_CONSTANTS} names", "write the numbers in place"
        )
    lets = {_new_name(key, declared): value for key, value in entries.values()}
    symbols = [name for name, key in declared.items() if key == "symbols"]
    symbols = list(dict.fromkeys(symbols + _kept_as_letters(symbolic, [*declared, *lets], problems)))
    unknowns = tuple(name for name in declared if name not in symbols)
    settings = _settings([*symbols, *lets], overrides, problems)
    values = {name: settings[name] for name in symbols if name in settings}
    values |= {name: settings.get(name, node) for name, node in lets.items() if name not in symbols}
    constants = {name: value for name, value in inherited.items() if name not in lets}
    constants |= {name: Variable(name) for name in unknowns}
    if len(without_values := [name for name in symbols if name not in values]) > MAX_SYMBOLS:
        raise ProbtreeError(f"a scenario may have at most {MAX_SYMBOLS} symbols")
    if letters := Letters(sorted(without_values)) if without_values else None:
        constants |= {name: Number(letters[name]) for name in letters.names}
    for name, node in values.items():
        # Names further down stand in as unknowns, so that `P` is never mistaken for an earlier `p`.
        later = {other: Variable(other) for other in values if other not in constants}
        constants[name] = Variable(name)  # if it has a fault, its uses raise no further errors
        with problems.collect():
            if node.kind == "list" or (".." in node.value and "..." not in node.value):
                choices = (
                    node.value.removeprefix("pick ") or f"[{', '.join(item.value for item in node.children)}]"
                )
                raise node.error(f"'{name}' must be one number", f"for variants, write {{pick: {choices}}}")
            if any(sign in node.value for sign in CURRENCY_SIGNS):  # money, whatever its use
                thousands.refuse_in_amounts([node], Scenario())
            names = Names(Scenario(constants=constants | later, conventions=conventions))
            value = parse_amount(node.text(f"the value of '{name}'"), names, node.text_place)
            for part in nodes(value):
                if isinstance(part, Variable) and part.name in later:
                    raise node.error(
                        f"'{part.name}' is used before it has a value", "put its line above this one"
                    )
            constants[name] = value
    overridden = [name for name in settings if name not in symbols]
    own = read_constants(fields, {}, Problems()).constants if overridden else {}
    replaced = {name: own[name] for name in overridden}
    return Scenario(
        constants=constants,
        unknowns=unknowns,
        symbols=tuple(symbols),
        letters=letters,
        replaced=replaced,
        conventions=conventions,
    )


def sets(document: DocumentNode, name: str) -> bool:
    """Whether the document has the name under `let` or `symbols`."""
    fields = {key.word: value for key, value in document.pairs("the scenario")}
    names = [key for key, _ in fields["let"].pairs("'let'")] if "let" in fields else []
    names += fields["symbols"].items("'symbols'") if "symbols" in fields else []
    return any(folded(node.value) == folded(name) for node in names)


def _new_name(node: DocumentNode, taken: Mapping[str, object]) -> str:
    name = node.text("a name")
    if not (name[0].isalpha() or name[0] == "_") or name.lower() in ("rest", "unknown"):
        raise node.error(
            f"'{name}' cannot name a number", "start the name with a letter, and avoid 'rest' and 'unknown'"
        )
    if name in taken:
        raise node.error(f"the name '{name}' is already in use")
    return name


def _kept_as_letters(symbolic: Sequence[str], names: list[str], problems: Problems) -> list[str]:
    kept = []
    for name in symbolic:
        if len(found := names_meant(name, names)) == 1:
            kept.append(found[0])
        else:
            hint = suggestion(name, names) or "name the number first, as in let: {p: 0.3}"
            problems.add(
                f"there is no '{name}' under 'let' or 'unknowns'", Place("--symbolic", 1, 1, name), hint
            )
    return kept


def _settings(names: list[str], overrides: Mapping[str, str], problems: Problems) -> dict[str, DocumentNode]:
    """The overrides, by the file's own spelling of their names."""
    values: dict[str, DocumentNode] = {}
    spellings: dict[str, str] = {}
    for name, text in overrides.items():
        setting = f"{name}={text}"
        found = names_meant(name, names)
        if len(found) == 1 and (first := spellings.setdefault(found[0], name)) != name:
            message = f"'{found[0]}' is set twice, as '{first}' and as '{name}'"
            problems.add(message, Place("--set", 1, 1, setting), "keep one")
        elif len(found) == 1:
            values[found[0]] = DocumentNode("text", text, Place("--set", 1, len(name) + 2, setting))
        else:
            hint = suggestion(name, names) or "name the number first, as in let: {prevalence: 0.001}"
            problems.add(f"there is no '{name}' under 'let' to set", Place("--set", 1, 1, setting), hint)
    return values
