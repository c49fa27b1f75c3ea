"""A tree given stage by stage. All outcomes are read first, since conditions and amounts may name them."""

from typing import Literal, NamedTuple

from probtree.model.expressions import ALWAYS, LAST, NONE, Event, stage_readers
from probtree.model.scenario import AnyFork, Fork, ForkKind, Rule, Scenario, Stage, VaryingFork, is_urn
from probtree.query import Names, parse_event
from probtree.read.decisions import options_in, read_hidden
from probtree.read.forks import KINDS, Context, ForkReader, Outline, case_kind, respelt, stage_of
from probtree.read.forks.functions import function_fork, outcomes_at_start
from probtree.read.forks.pitfalls import as_range, check_stage_list, looks_like_a_row, row_without_outcomes
from probtree.read.nodes import DocumentNode
from probtree.read.ranges import range_fork, range_outline
from probtree.read.repeats import with_steps, with_times

STAGE_KEYS = (
    "name",
    *KINDS,
    "decision",
    "given",
    "hidden",
    "outcomes",
    "repeat",
    "replace",
    "until",
    "stages",
)
_ROUND_KEYS = ("name", "stages", "repeat", "until")
_WORDS_FOR_OTHERWISE = ("else", "other", "default", "rest", "sinon", "sonst")
_TRIALS = "write the single trial, as in branches: {hit: 0.3, miss: rest}"
_GUESSED_KEYS = {
    "binomial": f"{_TRIALS} with repeat: 10, and ask for count(hit)",
    "geometric": f"{_TRIALS} with until: last = hit, and ask for count(STAGE)",
    "bernoulli": _TRIALS,
    "hypergeometric": "write urn: {red: 3, blue: 8} with repeat: 4 and replace: false, and ask for count(red)",
    "uniform": "write branches: 1..6, or a list of equally likely outcomes",
    "poisson": "a tree has finitely many branches: list the values under 'weights'",
    **dict.fromkeys(
        ("round", "rounds", "steps"), "write repeat: 3, and the stages of one round under 'stages'"
    ),
    **dict.fromkeys(("times", "n", "trials", "draws", "count"), "write repeat: 3"),
    **dict.fromkeys(("add", "reinforce"), "write weights: {red: 2 + count(red), blue: 3 + count(blue)}"),
    **dict.fromkeys(("decide", "choice", "choose", "options", "decisions"), "write decision: [a, b]"),
    **dict.fromkeys(
        ("observed", "known", "visible"), "write hidden: true for a stage that no decision knows"
    ),
    **dict.fromkeys(("payoff", "cost"), "the amounts go under the top-level key 'payoff', as in {test: -10}"),
    "while": "write until: EVENT, with the event that ends the loop",
}


class _Case(NamedTuple):
    key: DocumentNode | None
    fork: Fork | Outline | Literal["stop", "skip"]


class Draft(NamedTuple):
    """A stage whose conditions and amounts are still text. `loop` has the `repeat` and `until` that rule it."""

    stage: Stage
    cases: list[_Case]
    loop: dict[str, DocumentNode]
    fields: dict[str, DocumentNode]
    node: DocumentNode


def read_drafts(node: DocumentNode, context: Context) -> list[Draft]:
    """One for each stage, also for those inside rounds."""
    items, drafts, read = node.items("'stages'"), list[Draft](), 0
    if not items:
        raise node.error("'stages' is empty", "add a stage: - {name: Coin, branches: [heads, tails]}")
    for item in items:
        with context.problems.collect():
            if _holds_stages(item):
                drafts += _read_round(item, drafts, context)
            else:
                draft = _read_stage(item, drafts, context)
                drafts.append(draft._replace(stage=with_steps(draft.stage, draft.loop, context)))
            read += 1
    if read < len(items):
        context.problems.raise_any()
    last_given = max((index for index, draft in enumerate(drafts) if "given" in draft.fields), default=0)
    for index, draft in enumerate(drafts):
        if "branches" in draft.fields and "outcomes" not in draft.fields:
            check_stage_list(draft.fields["branches"], may_be_condition=index < last_given)
    return drafts


def _holds_stages(node: DocumentNode) -> bool:
    return node.holds_pairs and any(key.word == "stages" for key, _ in node.pairs("a stage"))


def _read_round(node: DocumentNode, earlier: list[Draft], context: Context) -> list[Draft]:
    for key, _ in node.pairs("a round"):
        if key.word in STAGE_KEYS and key.word not in _ROUND_KEYS:
            raise key.error(f"'{key.value}' does not go with a round", "put it in one of the round's stages")
    fields = node.fields("a round", _ROUND_KEYS, context.problems)
    if not {"repeat", "until"} & set(fields):
        raise node.error("this round does not say how often it is taken", "add 'repeat: 3' or 'until: EVENT'")
    items = fields["stages"].items("'stages'")
    if not items:
        raise fields["stages"].error("this round has no stages")
    name = fields["name"].text("a round's name") if "name" in fields else ""
    drafts, first = list[Draft](), len(earlier)
    for item in items:
        if _holds_stages(item):
            raise item.error(
                "a round cannot hold another round",
                "write the inner round's stages out, each time under new names",
            )
        draft = _read_stage(item, [*earlier, *drafts], context)
        for word in sorted({"repeat", "until"} & set(draft.loop)):
            raise draft.loop[word].error(
                f"a stage in a round is taken once in each round, so it cannot have '{word}'",
                f"put '{word}' beside the round's 'stages', or write the stage out again under a new name",
            )
        stage = draft.stage._replace(round=range(first, first + len(items)), round_name=name)
        drafts.append(draft._replace(stage=with_steps(stage, fields, context), loop=fields))
    return drafts


def _read_stage(node: DocumentNode, earlier: list[Draft], context: Context) -> Draft:
    if node.kind == "text":
        raise node.error(
            "a stage needs a name and its branches", "write '- name: …', or add a 'tree' for these levels"
        )
    for key, _ in node.pairs("a stage"):
        if key.word in _GUESSED_KEYS:
            raise key.error(f"unknown key '{key.value}' in a stage", _GUESSED_KEYS[key.word])
    fields = node.fields("a stage", STAGE_KEYS, context.problems)
    if "name" not in fields:
        raise node.error("this stage has no 'name'")
    name = fields["name"].text("a stage's name")
    ways = [key for key in (*KINDS, "decision", "given") if key in fields]
    if len(ways) != 1:
        found = f"has both '{ways[0]}' and '{ways[1]}'" if ways else "has no branches"
        raise node.error(
            f"the stage {name} {found}",
            "give exactly one of 'branches', 'weights', 'urn', 'decision' and 'given'",
        )
    way, declared = fields[ways[0]], context.outcomes(fields.get("outcomes"))
    if way.function and not earlier and not declared and ways[0] in KINDS:
        declared = outcomes_at_start(KINDS[ways[0]], way, context)
    reader = ForkReader(context, declared)
    if ways[0] == "given":
        cases = _read_given(way, reader, earlier)
    elif ways[0] == "decision":
        cases = [_Case(None, reader.decision(way))]
    else:
        cases = [_Case(None, _outline(KINDS[ways[0]], way, reader, earlier))]
    spellings = reader.spellings()
    cases = [c if isinstance(c.fork, str) else c._replace(fork=respelt(c.fork, spellings)) for c in cases]
    hidden = read_hidden(fields, any(isinstance(c.fork, Fork) and c.fork.is_decision for c in cases))
    return Draft(stage_of(name, spellings, node)._replace(hidden=hidden), cases, fields, fields, node)


def _outline(kind: ForkKind, node: DocumentNode, reader: ForkReader, earlier: list[Draft]) -> Fork | Outline:
    if earlier and kind == "branches" and node.kind == "text" and ".." in node.value:
        names = Names(reader.context.constants.scenario._replace(stages=tuple(d.stage for d in earlier)))
        if outline := range_outline(node, reader, names):
            return outline
    if not node.function:
        return reader.outline(kind, node)
    if not reader.declared:
        raise node.error(
            "the outcomes of this function are not known",
            "list them in the stage: 'outcomes': ['red', 'blue']",
        )
    return Outline(kind, reader.declared, node, ())


def _read_given(node: DocumentNode, reader: ForkReader, earlier: list[Draft]) -> list[_Case]:
    if node.function:
        raise node.error(
            "'given' takes events and their forks", "put the function under 'branches' or 'weights'"
        )
    entries = node.entries("'given'", reader.context.problems)
    if not entries:
        raise node.error("'given' is empty", "add a line 'EVENT: {outcome: probability, …}' for each case")
    cases = []
    for key, value in entries.values():
        with reader.context.problems.collect():
            if options := options_in(value):
                cases.append(_Case(key, reader.decision(options)))
                continue
            kind, inner = case_kind(value)
            cases.append(
                _Case(
                    key, kind if kind == "stop" or kind == "skip" else _outline(kind, inner, reader, earlier)
                )
            )
    if len(cases) < len(entries):
        reader.context.problems.raise_any()
    forks = [value for _, value in entries.values() if value.word not in ("stop", "skip")]
    if forks and not reader.declared and all(map(looks_like_a_row, forks)):
        raise row_without_outcomes(forks[0])
    return cases


def finished(drafts: list[Draft], scenario: Scenario, context: Context) -> Scenario:
    """`scenario` holds the drafts' stages, and all else that their conditions and amounts may name."""
    stages, names = list(scenario.stages), Names(scenario)
    for index, draft in enumerate(drafts):
        members = scenario.round_of(index)
        if "repeat" in draft.loop and index == members[0]:
            with context.problems.collect():
                for member in members:
                    stages[member] = with_times(
                        stages[member], draft.loop["repeat"], names.up_to(index), context
                    )
            if stages[index].most_steps != names.stages[index].most_steps:
                names = Names(scenario._replace(stages=tuple(stages)))
        sure = [member for member in stages[index].round if not _may_be_left_out(drafts[member])]
        stages[index] = _with_rules(draft._replace(stage=stages[index]), index, sure, names, context)
    return scenario._replace(stages=tuple(stages))


def _may_be_left_out(draft: Draft) -> bool:
    return any(fork == "skip" if isinstance(fork, str) else NONE in fork.outcomes for _, fork in draft.cases)


def _with_rules(draft: Draft, index: int, sure: list[int], names: Names, context: Context) -> Stage:
    """`sure` are the stages that every round takes."""
    stage, members, rules = draft.stage, names.scenario.round_of(index), []
    earlier = names.up_to(members.stop if stage.repeats else index, [m for m in sure if m < index], members)
    for key, outline in draft.cases:
        fork: AnyFork | Literal["stop", "skip"]
        if isinstance(outline, Outline) and outline.node.function:
            fork = function_fork(outline, earlier, context)
        elif isinstance(outline, Outline) and not outline.amounts:
            fork = range_fork(outline, earlier, context)
        else:
            fork = outline if isinstance(outline, str) else context.fork(outline, earlier)
        condition: Event = ALWAYS
        if key and key.word != "otherwise":
            with context.problems.collect():
                _refuse_informal_key(key, earlier)
                condition = parse_event(key.value, earlier, key.text_place).event
        place = key.place if key else None if isinstance(fork, str) else fork.place
        rules.append(Rule(condition, fork, key.value.strip() if key else "", place))
    stage = stage._replace(rules=tuple(rules))
    if until := draft.loop.get("until"):
        with context.problems.collect():
            seen = names.up_to(members.stop, sure, members)
            clause = parse_event(until.text("'until'"), seen, until.text_place)
            stage = stage._replace(until=clause.event, until_text=clause.text)
    with context.problems.collect():
        return stage._replace(replace=_replaces(stage, members, draft.fields.get("replace"), draft.node))
    return stage


def _refuse_informal_key(key: DocumentNode, names: Names) -> None:
    if names.outcomes.alike(key.value) or names.operands.alike(key.value):
        return
    if key.word in _WORDS_FOR_OTHERWISE:
        raise key.error(f"unknown name '{key.value}'", "for every other case, write otherwise")
    is_list = "," in key.value and all(map(str.isdecimal, key.value.split(",")))
    if numbers := as_range(key.value) or (is_list and key.value.replace(",", ", ")):
        raise key.error(
            f"unknown name '{key.value}'", f"for any of several numbers, write STAGE in {{{numbers}}}"
        )


def _replaces(stage: Stage, members: range, replace: DocumentNode | None, node: DocumentNode) -> bool:
    urns = [rule.fork for rule in stage.rules if is_urn(rule.fork)]
    if replace is not None and replace.word.lstrip("+- ").isdecimal():
        first = next(iter(stage.outcomes), "red")
        raise replace.error(
            "'replace' must be true or false",
            f"for balls that are added after each draw, write weights: {{{first}: 2 + count({first}), …}}",
        )
    if replace is not None and not urns:
        raise replace.error(
            "'replace' is for an urn, and this stage has none",
            "remove it, or write 'urn' for the fork, as in urn: {red: 3, blue: 8} or urn: 1..49",
        )
    # Counts that follow the draws say themselves what the urn holds each time.
    refilled = [urn for urn in urns if isinstance(urn, VaryingFork) and _follows(urn, members)]
    if replace is None and len(refilled) < len(urns) and stage.repeats:
        raise node.error(
            f"the stage {stage.name} draws from its urn more than once: is each draw put back?",
            "add 'replace: true' or 'replace: false'",
        )
    if replace is None or replace.truth("'replace'"):
        return True
    if refilled and stage.repeats:
        raise replace.error(
            "these counts change from draw to draw, so 'replace: false' might take a draw out twice",
            "remove 'replace', and write each count as it stands before a draw: {red: 3 - count(red), …}",
        )
    return False


def _follows(fork: VaryingFork, stages: range) -> bool:
    read = {node.stage for node in stage_readers(fork.amounts)}
    return bool(fork.function) or any(stage == LAST or stage in stages for stage in read)
