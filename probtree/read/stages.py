"""A tree given stage by stage. Forks are read first, since conditions need every stage's outcomes."""

import re
from fractions import Fraction
from typing import Literal, NamedTuple

from probtree.errors import Problems
from probtree.model.expressions import ALWAYS
from probtree.model.scenario import Fork, ForkKind, OpenFork, Rule, Stage
from probtree.query import Names, parse_event
from probtree.read.fork_pitfalls import as_range, looks_like_a_row, row_without_outcomes
from probtree.read.forks import Context, ForkReader, respelt, stage_of
from probtree.read.nodes import DocumentNode

MAX_REPEATS = 100_000

STAGE_KEYS = ("name", "branches", "weights", "urn", "given", "outcomes", "repeat", "replace", "until")
_WORDS_FOR_OTHERWISE = ("else", "other", "default", "rest", "sinon", "sonst")
_KINDS: dict[str, ForkKind] = {"branches": "branches", "weights": "weights", "urn": "urn"}


class Draft(NamedTuple):
    """A stage whose conditions are still text."""

    stage: Stage
    keys: list[DocumentNode]
    until: DocumentNode | None
    listed: DocumentNode | None  # its `branches`, unless `outcomes` makes them a row


def read_stage(node: DocumentNode, context: Context) -> Draft:
    if node.kind == "text":
        raise node.error(
            "a stage needs a name and its branches", "write '- name: …', or add a 'tree' for these levels"
        )
    fields = node.fields("a stage", STAGE_KEYS, context.problems)
    if "name" not in fields:
        raise node.error("this stage has no 'name'")
    name = fields["name"].text("a stage's name")
    ways = [key for key in (*_KINDS, "given") if key in fields]
    if len(ways) != 1:
        found = f"has both '{ways[0]}' and '{ways[1]}'" if ways else "has no branches"
        raise node.error(
            f"the stage {name} {found}", "give exactly one of 'branches', 'weights', 'urn' and 'given'"
        )
    reader = ForkReader(context, context.outcomes(fields.get("outcomes")))
    keys: list[DocumentNode] = []
    if ways[0] == "given":
        keys, rules = _read_given(fields["given"], reader)
    else:
        rules = [Rule(ALWAYS, reader.read(_KINDS[ways[0]], fields[ways[0]]), place=fields[ways[0]].place)]
    spellings = reader.spellings()
    rules = [
        rule if isinstance(rule.fork, str) else rule._replace(fork=respelt(rule.fork, spellings))
        for rule in rules
    ]
    stage = _repeated(stage_of(name, spellings, node)._replace(rules=tuple(rules)), fields, context)
    with context.problems.collect():
        stage = stage._replace(replace=_replaces(stage, fields.get("replace"), node))
    return Draft(stage, keys, fields.get("until"), None if reader.declared else fields.get("branches"))


def with_conditions(draft: Draft, index: int, names: Names, problems: Problems) -> Stage:
    stage, rules = draft.stage, list(draft.stage.rules)
    earlier = names.up_to(index + stage.repeats)
    for position, key in enumerate(draft.keys):
        if key.word != "otherwise":
            with problems.collect():
                _refuse_informal_key(key, earlier)
                condition = parse_event(key.value, earlier, key.text_place).event
                rules[position] = rules[position]._replace(condition=condition)
    if draft.until:
        with problems.collect():
            until = parse_event(draft.until.text("'until'"), earlier, draft.until.text_place)
            stage = stage._replace(until=until.event, until_text=until.text)
    return stage._replace(rules=tuple(rules))


def _refuse_informal_key(key: DocumentNode, names: Names) -> None:
    if names.outcomes.alike(key.value):
        return
    if key.word in _WORDS_FOR_OTHERWISE:
        raise key.error(f"unknown name '{key.value}'", "for every other case, write otherwise")
    if numbers := as_range(key.value) or (
        re.fullmatch(r"\d+(,\d+)+", key.value) and key.value.replace(",", ", ")
    ):
        raise key.error(
            f"unknown name '{key.value}'", f"for any of several numbers, write STAGE in {{{numbers}}}"
        )


def _read_given(node: DocumentNode, reader: ForkReader) -> tuple[list[DocumentNode], list[Rule]]:
    entries = node.entries("'given'", reader.context.problems)
    if not entries:
        raise node.error("'given' is empty", "add a line 'EVENT: {outcome: probability, …}' for each case")
    rules = []
    for text, (key, value) in entries.items():
        with reader.context.problems.collect():
            rules.append((key, Rule(ALWAYS, _read_case(value, reader), text, key.place)))
    if len(rules) < len(entries):
        reader.context.problems.raise_any()
    forks = [value for _, value in entries.values() if value.word not in ("stop", "skip")]
    if forks and not reader.declared and all(map(looks_like_a_row, forks)):
        raise row_without_outcomes(forks[0])
    return [key for key, _ in rules], [rule for _, rule in rules]


def _read_case(node: DocumentNode, reader: ForkReader) -> Fork | OpenFork | Literal["stop", "skip"]:
    if node.word in ("stop", "skip"):
        return "stop" if node.word == "stop" else "skip"
    if node.kind == "mapping":
        for key, value in node.pairs("a fork"):
            if key.word in _KINDS and (value.kind != "text" or ".." in value.value):
                if len(node.children) > 2:
                    raise key.error(
                        f"'{key.word}' must stand alone here", "'replace' and 'repeat' go with the stage"
                    )
                return reader.read(_KINDS[key.word], value)
    return reader.read("branches", node)


def _repeated(stage: Stage, fields: dict[str, DocumentNode], context: Context) -> Stage:
    repeat = fields.get("repeat")
    if repeat is None:
        return stage._replace(repeats=True, most_steps=None) if "until" in fields else stage
    if repeat.kind == "list":
        names = context.names(repeat, "'repeat'")
        if len(names) == 1 and (
            number := re.fullmatch(r"[x×]? ?(\d[\d.,*+-]*|twice)(?: ?[x×]| \w+)?", names[0])
        ):
            raise repeat.error(
                f"a list under 'repeat' names the steps, so this would be one step named '{names[0]}'",
                f"write repeat: {number[1].replace('twice', '2')}",
            )
        stage, count = stage._replace(step_names=tuple(names)), Fraction(len(names))
    elif steps := re.fullmatch(r"1 *\.\. *(\w+)", repeat.value):
        raise repeat.error("'repeat' takes the number of steps", f"write repeat: {steps[1]}")
    else:
        count = context.count(repeat, "'repeat'").value
    if count.denominator != 1 or count < 1:
        raise repeat.error("'repeat' must be a whole number, 1 or more")
    if count > MAX_REPEATS:
        raise repeat.error(
            f"a stage may repeat at most {MAX_REPEATS:,} times", "for no bound, use 'until' alone"
        )
    return stage._replace(repeats=True, most_steps=int(count))


def _replaces(stage: Stage, replace: DocumentNode | None, node: DocumentNode) -> bool:
    has_urn = any(is_urn(rule.fork) for rule in stage.rules)
    if replace is not None and not has_urn:
        raise replace.error(
            "'replace' is for an urn, and this stage has none", "remove it, or give the counts as 'urn'"
        )
    if replace is None and has_urn and stage.repeats:
        raise node.error(
            f"the stage {stage.name} draws from its urn more than once: is each draw put back?",
            "add 'replace: true' or 'replace: false'",
        )
    return replace is None or replace.truth("'replace'")


def is_urn(fork: Fork | OpenFork | str) -> bool:
    return (isinstance(fork, Fork) and fork.counts is not None) or (
        isinstance(fork, OpenFork) and fork.kind == "urn"
    )
