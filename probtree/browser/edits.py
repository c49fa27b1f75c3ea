"""The changes that can be made in the figure. Each tries texts in turn, and takes the first that is valid."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

from probtree.api.tree import Tree
from probtree.browser.forks import TypedFork, event_text, is_value
from probtree.browser.leftovers import without_leftovers
from probtree.browser.source import PROSE, Source, Value, field, mentions, word
from probtree.browser.work import Json, Work
from probtree.errors import Problems, ProbtreeError
from probtree.figure.stale import numbers_in
from probtree.model.expressions import Step
from probtree.model.scenario import Scenario
from probtree.query import parse_number
from probtree.read import DocumentNode
from probtree.read.forks import Context


def fork_form(work: Work, path: list[str]) -> Json:
    return TypedFork(work, path).form()


def change_fork(work: Work, path: list[str], rows: list[Json]) -> Json:
    """`rows` are those of the form. One that has no outcome is a new branch, and one left out is removed."""
    fork = TypedFork(work, path)
    before = {row["outcome"]: row for row in fork.form()["rows"]}
    rows = [row for row in rows if row["outcome"] or row["label"].strip() or row["number"].strip()]
    numbers = {row["outcome"] or row["label"].strip(): row["number"].strip() for row in rows}
    if len(numbers) < len(rows) or not all(row["label"].strip() for row in rows):
        raise ProbtreeError("each branch needs a name of its own")
    if not rows:
        raise ProbtreeError("a fork needs a branch")
    texts = fork.candidates(numbers)
    changed = _first_valid(work, texts) if before.keys() <= numbers.keys() else _after_removal(work, texts)
    outcomes = changed.tree.scenario.stages[fork.step.stage].outcomes
    old_numbers = [row["number"] for name, row in before.items() if numbers.get(name) != row["number"]]
    for row in rows:
        outcome, label = row["outcome"], row["label"].strip()
        if not outcome or label == before[outcome]["label"]:
            continue
        if is_value(outcome) and is_value(label):
            changed = _first_valid(work, [TypedFork(changed, path).with_value(outcome, label)])
            old_numbers.append(outcome)
            continue
        now = changed.tree.scenario.stages[fork.step.stage].outcomes
        if outcome not in now:  # a complement was renamed with its event
            outcome = now[outcomes.index(outcome)]
        changed = _relabelled(changed, fork.step, outcome, label)
    return _result(changed, old_numbers) | _lost_questions(work, changed)


def change_label(work: Work, step: list[int], outcome: str | None, text: str) -> Json:
    """Of an outcome, or else of the step itself."""
    return _result(_relabelled(work, Step(*step), outcome, text.strip()))


def change_title(work: Work, text: str) -> Json:
    source = Source(work.text)
    source.set(source.root, "title", text)
    return _result(_first_valid(work, [source.changed()]))


def change_constant(work: Work, name: str, text: str) -> Json:
    """For a slider, which may pass through values that are not valid."""
    source = Source(work.text)
    node = field(field(source.root, "let"), name)
    if node is None:
        raise ProbtreeError(f"the text no longer has '{name}' under 'let'")
    source.replace(node, text)
    return _result(work._replace(text=source.changed()), [node.value])


def add_stage(work: Work, name: str, outcomes: list[str], depends: bool) -> Json:
    """With equally likely outcomes. One that `depends` has a fork of its own after each outcome before it."""
    if not name.strip() or not outcomes:
        raise ProbtreeError("a stage needs a name and its outcomes")
    source, last = Source(work.text), work.tree.discrete.scenario.stages[-1]
    stages, fork = field(source.root, "stages"), list[Value](outcomes)
    if tree := field(source.root, "tree"):
        _grow(source, tree, fork, Context(work.tree.solver.names, Problems()))
        if stages:
            source.add(stages, name)
    elif stages is None:
        raise ProbtreeError("a further event needs facts about it", hint="add both in the text")
    elif depends:
        cases: Value = {event_text(last.name, last.repeats, outcome): fork for outcome in last.outcomes}
        source.add(stages, {"name": name, "given": cases}, depth=1)
    else:
        source.add(stages, {"name": name, "branches": fork})
    return _result(_first_valid(work, [source.changed()]))


def remove_stage(work: Work) -> Json:
    """The last one."""
    source, count = Source(work.text), len(work.tree.discrete.scenario.stages)
    if count < 2:
        raise ProbtreeError("a tree needs a stage")
    stages = field(source.root, "stages")
    if tree := field(source.root, "tree"):
        source.remove(*_last_forks(tree))
    elif stages is None:
        raise ProbtreeError("the facts are about this event too", hint="remove both in the text")
    if stages:
        source.remove(stages.children[-1])
    changed = _after_removal(work, [source.changed()])
    return _result(changed) | _lost_questions(work, changed)


def _after_removal(work: Work, texts: Iterable[str]) -> Work:
    try:
        return _first_valid(work, (without_leftovers(work, text) for text in texts))
    except ProbtreeError as error:
        message, place, _ = error.diagnostics[0]
        hint = place and f"see “{place.source.strip()}”"
        raise ProbtreeError(f"without it, the scenario has an error: {message}", hint=hint) from None


def _lost_questions(before: Work, after: Work) -> Json:
    return {"lostQuestions": len(before.tree.scenario.questions) - len(after.tree.scenario.questions)}


def _last_forks(tree: DocumentNode) -> list[DocumentNode]:
    level = [tree]
    while deeper := [then for node in level for branch in node.children if (then := field(branch, "then"))]:
        level = deeper
    return level


def _grow(source: Source, tree: DocumentNode, fork: Value, context: Context) -> None:
    """Put the fork after each branch on the last level of a tree as drawn."""
    for node in _last_forks(tree):
        if not node.holds_pairs:
            names = context.names(node, "a fork")
            source.replace(node, {name: {"p": f"1/{len(names)}", "then": fork} for name in names})
        for _, branch in node.pairs("") if node.holds_pairs else ():
            if branch.kind == "text":
                source.replace(branch, {"p": branch.value, "then": fork})
            else:
                source.add(branch, {"then": fork})


def _relabelled(work: Work, step: Step, outcome: str | None, text: str) -> Work:
    """A name that has a label gets another. Any other is renamed, or labelled if that would change an answer."""
    scenario, source = work.tree.scenario, Source(work.text)
    stage, labels = scenario.stages[step.stage], field(source.root, "labels")
    name = outcome or (scenario.step_name(step) if stage.step_names else stage.name)
    shown = scenario.label(step, outcome) if outcome else scenario.stage_label(name)
    if not text:
        raise ProbtreeError("a name cannot be empty")
    if outcome and is_value(outcome) and is_value(text):  # a label would show one number and use another
        raise ProbtreeError("answers calculate with this number", hint="change it in the text")
    alike = [value for _, value in labels.pairs("") if value.value.strip() == shown] if labels else []
    if alike and shown != name:
        source.replace(next((node for node in alike if node is field(labels, name)), alike[0]), text)
        return _first_valid(work, [source.changed()])
    with suppress(ProbtreeError):
        renamed = work._replace(text=_renamed(source, name, text))
        if shown == name and _is_renaming(work.tree, renamed.tree, name, text):
            return renamed
    key = f"{stage.name} = {outcome}" if outcome else name
    if labels and not labels.is_empty:
        source.set(labels, key, text)
    else:
        source.set(source.root, "labels", {key: text})
    return _first_valid(work, [source.changed()])


def _renamed(source: Source, old: str, new: str) -> str:
    for node in mentions(source.root, old) if not old[0].isdigit() else ():  # a number is also a value
        source.replace(node, word(old).sub(lambda _: new, node.value))
    return source.changed()


def _is_renaming(before: Tree, after: Tree, old: str, new: str) -> bool:
    """Whether that name changed, with its complement, and nothing else did."""

    def names(scenario: Scenario) -> list[str]:
        return [name for s in scenario.stages for name in (s.name, *s.step_names, *s.outcomes)]

    def answers(tree: Tree) -> list[object]:
        return [
            list(value.values()) if isinstance(value, dict) else value for value in tree.answers().values()
        ]

    spellings = {f"{sign}{old}": f"{sign}{new}" for sign in ("", "¬", "not ")}
    expected = [spellings.get(name, name) for name in names(before.scenario)]
    return names(after.scenario) == expected and answers(before) == answers(after)


def _first_valid(work: Work, texts: Iterable[str]) -> Work:
    errors = []
    for changed in (work._replace(text=text) for text in texts):
        try:
            changed.tree  # noqa: B018
            return changed
        except ProbtreeError as error:
            errors.append(error)
    raise errors[0]


def _result(work: Work, old_numbers: Iterable[str] = ()) -> Json:
    """`stale` lists the words of the title or the wording that may state a number which is gone."""
    root = Source(work.text).root
    old, placeholders = set(), []
    for number in old_numbers:
        placeholders += [f"{{{name}}}" for name in number.split()]
        with suppress(ProbtreeError):  # `rest` is no number
            value = parse_number(number).value
            old |= {value, 1 / value} if 0 < value < 1 else {value}  # as in "one in a thousand"
    wording = " ".join(node.value for key in PROSE if (node := field(root, key)))
    stale = [words for words, values in numbers_in(wording).items() if values & old]
    return {"text": work.text, "stale": stale + [each for each in placeholders if each in wording]}
