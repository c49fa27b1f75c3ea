"""A whole scenario file."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from probtree.collector import collector_paused
from probtree.errors import Problems, ProbtreeError
from probtree.letters import DependsOnLetter
from probtree.model.expressions import Quantity, Variable
from probtree.model.scenario import EMPTY, NO_VARIANT, Scenario, Stage, Variant
from probtree.query import Names
from probtree.query.complements import complemented
from probtree.read import decisions, exercise, extras, thousands
from probtree.read.constants import read_constants
from probtree.read.definitions import check_definitions, read_definitions
from probtree.read.drawn import read_events, read_tree
from probtree.read.estimate import read_estimate
from probtree.read.forks import Context
from probtree.read.language import read_conventions
from probtree.read.nodes import DocumentNode
from probtree.read.placeholders import Wording
from probtree.read.stages import finished, read_drafts
from probtree.read.symbols import restrict_letters

KEYS = (
    *("title", "text", "let", "require", "symbols", "unknowns", "stages", "tree", "chronology", "events"),
    *("estimate", "define", "labels", "payoff", "goal", "utility", "facts", "questions", "parts"),
    *("worksheet", "figures", "language", "conventions"),
)


@collector_paused()
def read_scenario(
    root: DocumentNode,
    source: str = "<scenario>",
    overrides: Mapping[str, str] = EMPTY,
    any_sum: bool = False,
    language: str | None = None,
    symbolic: Sequence[str] = (),
    inherited: Mapping[str, Quantity] = EMPTY,
    checks_questions: bool = True,
    variant: Variant = NO_VARIANT,
) -> Scenario:
    """`overrides` replace values under `let`, and `language` the file's own.

    The names in `symbolic` lose their values. `any_sum` keeps forks that do not sum to 1, for marking,
    and `inherited` are names that the file need not declare. Unchecked questions are parsed when asked.
    """
    if root.kind != "mapping":
        raise root.error(
            "this is not a scenario",
            "a scenario starts with 'stages:', 'tree:' or 'events:'; see probtree new",
        )
    for key, value in root.pairs("the scenario"):
        if key.word in ("repeat", "until", "rounds"):
            hint = "put it in a stage; to repeat several in turn, write stages: [{repeat: 3, stages: […]}]"
            raise key.error(f"unknown key '{key.value}' in the scenario", hint)
        if key.word in ("cost", "costs"):
            hint = "write payoff for the amounts, and goal: min"
            raise key.error(f"unknown key '{key.value}' in the scenario", hint)
        if key.word == "payoff" and value.kind == "text" and value.value.strip():
            hint = f'for an amount on every path, write payoff: {{always: "{value.value}"}}'
            raise value.error("'payoff' must be 'event: amount' pairs, but is a single value", hint)
    problems = Problems()
    fields = root.fields("the scenario", KEYS, problems)
    scenario, conventions = Scenario(), read_conventions(fields, language, problems)
    with problems.collect():
        constants = read_constants(fields, overrides, problems, symbolic, inherited)
        definitions = read_definitions(fields.get("define"), problems)
        constants = constants._replace(conventions=conventions, definitions=definitions, variant=variant)
        context = Context(Names(constants), problems, any_sum)
        try:
            scenario = _read_structure(root, fields, constants, context)
            if not any_sum:
                restrict_letters(scenario)
        except ProbtreeError as error:
            problems.record(error)
        scenario = _read_extras(scenario._replace(conventions=conventions), fields, context, checks_questions)
    problems.raise_any()
    conventions = conventions._replace(keeps_names=any(map(_spells_one_complement_twice, scenario.stages)))
    return scenario._replace(
        source=source, replaced=constants.replaced, variant=variant, conventions=conventions
    )


def _spells_one_complement_twice(stage: Stage) -> bool:
    """As with the outcomes `A'` and `Ā`, which one sign for "not" would give the same name."""
    opposites = [name for each in stage.outcomes if each not in stage.values and (name := complemented(each))]
    return len(set(opposites)) < len(opposites)


def _read_structure(
    root: DocumentNode, fields: dict[str, DocumentNode], constants: Scenario, context: Context
) -> Scenario:
    ways: list[str] = [key for key in ("tree", "events", "estimate") if key in fields]
    if "stages" in fields and "tree" not in fields:
        ways.insert(0, "stages")
    if len(ways) != 1:
        found = f"has both '{ways[0]}' and '{ways[1]}'" if ways else "has no tree"
        raise (fields[ways[1]] if ways else root).error(
            f"this scenario {found}", "give exactly one of 'stages', 'tree', 'events' and 'estimate'"
        )
    if "chronology" in fields and ways != ["tree"]:
        raise fields["chronology"].error(
            "'chronology' goes with 'tree'", "list the stages in the order they happen"
        )
    if ways == ["estimate"]:
        return _read_estimate(fields, constants, context)
    if ways == ["stages"]:
        return _read_stages(fields["stages"], constants, context)
    tree = read_tree(fields, context) if ways == ["tree"] else read_events(fields["events"], context)
    return _with_distinct_names(
        constants._replace(stages=tree.stages, drawn=tree.drawn, levels=tree.levels, payoff=tree.payoff)
    )


def _read_stages(node: DocumentNode, constants: Scenario, context: Context) -> Scenario:
    drafts = read_drafts(node, context)
    scenario = _with_distinct_names(constants._replace(stages=tuple(draft.stage for draft in drafts)))
    return finished(drafts, scenario, context)


def _read_estimate(fields: dict[str, DocumentNode], constants: Scenario, context: Context) -> Scenario:
    for key in ("facts", "payoff", "goal", "utility", "unknowns"):
        if key in fields:
            raise fields[key].error(f"'{key}' goes with a tree, not with 'estimate'")
    if constants.letters:
        raise DependsOnLetter(constants.letters.names, "an 'estimate' needs a value for").at(
            fields["estimate"].place
        )
    estimate = read_estimate(fields["estimate"], context)
    parameter = {estimate.name: Variable(estimate.name, "parameter")}
    return Scenario(
        estimate=estimate, constants={**constants.constants, **parameter}, definitions=constants.definitions
    )


def _with_distinct_names(scenario: Scenario) -> Scenario:
    taken = set(scenario.constants)
    for stage in scenario.stages:
        for name in (stage.name, *stage.step_names):
            if name in taken:
                hint = "rename one; for one stage taken several times, use 'repeat'"
                raise ProbtreeError(f"the name '{name}' is used twice", stage.place, hint)
            taken.add(name)
    return scenario


def _read_extras(
    scenario: Scenario, fields: dict[str, DocumentNode], context: Context, checks_questions: bool
) -> Scenario:
    problems = context.problems
    is_whole = bool(scenario.stages or scenario.estimate)
    wording = Wording(context.constants.scenario, problems)
    fields = {key: wording.filled(key, node) for key, node in fields.items()}
    for key, node in sorted(fields.items(), key=lambda field: KEYS.index(field[0])):
        if node.is_empty:
            continue
        with problems.collect():
            names = Names(scenario)
            if key == "title":
                scenario = scenario._replace(title=node.text("'title'"))
            elif key == "text":
                scenario = scenario._replace(text=node.text("'text'"))
            elif key == "figures":
                scenario = scenario._replace(figures=extras.read_figures(node, problems))
            elif key in ("questions", "parts"):
                known = names if is_whole and checks_questions else None
                questions = exercise.read_questions(fields, key, known, context)
                scenario = scenario._replace(all_questions=questions)
            elif key == "worksheet":
                scenario = scenario._replace(worksheet=exercise.read_figure(node, context))
            elif key == "require" and is_whole:
                scenario = scenario._replace(requirements=extras.read_requirements(node, names, problems))
            elif key == "define" and is_whole and scenario.definitions:
                check_definitions(node, scenario, problems)
            elif key == "labels" and is_whole:
                scenario = scenario._replace(labels=extras.read_labels(node, names, problems))
            elif key == "payoff" and is_whole:
                thousands.refuse_in_amounts((amount for _, amount in node.pairs("'payoff'")), scenario)
                scenario = scenario._replace(
                    payoff=scenario.payoff + extras.read_payoff(node, names, problems)
                )
            elif key == "goal":
                scenario = scenario._replace(goal=decisions.read_goal(node))
            elif key == "utility" and is_whole:
                scenario = scenario._replace(utility=decisions.read_utility(node, scenario))
            elif key == "facts" and is_whole:
                scenario = scenario._replace(facts=extras.read_facts(node, names, problems))
    return scenario._replace(templates=wording.templates)
