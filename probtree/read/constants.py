"""`let`, `--set` and `unknowns`."""

from __future__ import annotations

from collections.abc import Mapping

from probtree.errors import Place, Problems, suggestion
from probtree.model.expressions import Quantity, Variable, nodes
from probtree.model.scenario import Scenario
from probtree.query import Names, parse_amount
from probtree.query.literals import CURRENCY_SIGNS
from probtree.query.names import Lexicon, folded
from probtree.read import thousands
from probtree.read.nodes import DocumentNode

MAX_CONSTANTS = 500


def read_constants(
    fields: dict[str, DocumentNode], overrides: Mapping[str, str], problems: Problems
) -> Scenario:
    """A scenario that holds only the constants and the unknowns."""
    constants: dict[str, Quantity] = {}
    for item in fields["unknowns"].items("'unknowns'") if "unknowns" in fields else []:
        name = _new_name(item, constants)
        constants[name] = Variable(name)
    unknowns = tuple(constants)
    entries = fields["let"].entries("'let'", problems) if "let" in fields else {}
    if len(entries) > MAX_CONSTANTS:
        raise fields["let"].error(
            f"'let' may hold at most {MAX_CONSTANTS} names", "write the numbers in place"
        )
    values = {_new_name(key, constants): value for key, value in entries.values()}
    overridden = _override(values, overrides, problems)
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
                thousands.refuse_in_amounts([node], {})
            names = Names(Scenario(constants=constants | later))
            value = parse_amount(node.text(f"the value of '{name}'"), names, node.text_place)
            for part in nodes(value):
                if isinstance(part, Variable) and part.name in later:
                    raise node.error(
                        f"'{part.name}' is used before it has a value", "put its line above this one"
                    )
            constants[name] = value
    own = read_constants(fields, {}, Problems()).constants if overridden else {}
    return Scenario(constants=constants, unknowns=unknowns, replaced={name: own[name] for name in overridden})


def sets(document: DocumentNode, name: str) -> bool:
    """Whether the document has the name under `let`."""
    lets = [value for key, value in document.pairs("the scenario") if key.word == "let"]
    return any(folded(key.value) == folded(name) for node in lets for key, _ in node.pairs("'let'"))


def _new_name(node: DocumentNode, taken: Mapping[str, object]) -> str:
    name = node.text("a name")
    if not (name[0].isalpha() or name[0] == "_") or name.lower() in ("rest", "unknown"):
        raise node.error(
            f"'{name}' cannot name a number", "start the name with a letter, and avoid 'rest' and 'unknown'"
        )
    if name in taken:
        raise node.error(f"the name '{name}' is already in use")
    return name


def _override(values: dict[str, DocumentNode], overrides: Mapping[str, str], problems: Problems) -> list[str]:
    """Put the overrides among the values, and return the names that they replace."""
    lexicon = Lexicon((name, name) for name in values)
    spellings: dict[str, str] = {}
    for name, text in overrides.items():
        setting = f"{name}={text}"
        found = lexicon.find(name)
        if len(found) == 1 and (first := spellings.setdefault(found[0][0], name)) != name:
            message = f"'{found[0][0]}' is set twice, as '{first}' and as '{name}'"
            problems.add(message, Place("--set", 1, 1, setting), "keep one")
        elif len(found) == 1:
            values[found[0][0]] = DocumentNode("text", text, Place("--set", 1, len(name) + 2, setting))
        else:
            hint = suggestion(name, values) or "name the number first, as in let: {prevalence: 0.001}"
            problems.add(f"there is no '{name}' under 'let' to set", Place("--set", 1, 1, setting), hint)
    return list(spellings)
