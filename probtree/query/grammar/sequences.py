"""Bare outcomes in order: `red, blue` or `HTH`."""

from __future__ import annotations

from typing import NamedTuple

from probtree.model.expressions import NONE, InOrder, Is, Step, all_of
from probtree.model.scenario import Fork, Scenario
from probtree.query.grammar.quantities import QuantityGrammar
from probtree.query.literals import read_outcome
from probtree.query.terms import PHRASE, Term


class _Item(NamedTuple):
    names: dict[int, str]  # of the outcome, in each stage that has it
    end: int
    is_negated: bool = False


def sequence(grammar: QuantityGrammar, before: Term | None) -> Term | None:
    """All the steps of one repeated stage, or one outcome for each of the stages that share them."""
    start, resume, names = grammar.at, grammar.end_of_last, grammar.names
    if grammar.meaning.each_step or not (names.shares_outcomes or any(s.repeats for s in names.stages)):
        return None
    items = _letters(grammar) or _run(grammar)
    grammar.move_to(resume)
    stages = sorted({stage for item in items for stage in item.names})
    repeats = any(names.stages[stage].repeats for stage in stages)
    owners = stages * len(items) if repeats else stages
    if len(items) < 2 or len(owners) != len(items):
        return None
    pairs = list(zip(items, owners, strict=True))
    if any(stage not in item.names for item, stage in pairs):
        return None
    is_numeric = read_outcome(items[0].names[stages[0]]) is not None
    if is_numeric and not _stands_alone(grammar, items[-1].end, before):
        return None
    grammar.move_to(items[-1].end)

    def wanted(item: _Item, stage: int) -> frozenset[str]:
        named = names.outcomes_named(item.names[stage], Step(stage))
        return frozenset(names.stages[stage].outcomes) - named if item.is_negated else named

    if not repeats:
        return grammar.term(all_of(Is(Step(s), wanted(item, s)) for item, s in pairs), start, PHRASE)
    _require_whole(grammar, stages[0], items, start)
    order = InOrder(stages[0], tuple(wanted(*pair) for pair in pairs))
    grammar.meaning.bare_sequences.append(order)
    return grammar.term(order, start, PHRASE)


def _require_whole(grammar: QuantityGrammar, index: int, items: list[_Item], start: int) -> None:
    stage, count = grammar.names.stages[index], len(items)
    first = f"{stage.name}[1..{count}] = [{', '.join(item.names[index] for item in items)}]"
    latest = first.replace(f"[1..{count}]", f"[-{count}..-1]", 1)
    if any(item.is_negated for item in items):
        first = f"{stage.name}[1] != …, {stage.name}[2] = …"
        latest = f"{stage.name}[-2] != …, {stage.name}[-1] = …"
    if index in grammar.names.running:
        message = f"'{grammar.since(start)}' is ambiguous while {stage.name} goes on"
        raise grammar.error(message, f"write {latest} for its latest steps, or {first} for its first", start)
    is_fixed = _takes_every_step(grammar.names.scenario, index)
    if stage.most_steps and (count > stage.most_steps or (is_fixed and count < stage.most_steps)):
        hint = f"for its first steps, write {first}" if count < stage.most_steps else None
        raise grammar.error(f"{stage.name} has {stage.most_steps} steps, and this lists {count}", hint, start)


def _takes_every_step(scenario: Scenario, index: int) -> bool:
    """Whether the stage takes as many steps on every path that reaches it."""
    if not scenario.drawn:
        stage = scenario.stages[index]
        rules = (rule for member in scenario.round_of(index) for rule in scenario.stages[member].rules)
        may_end = any(isinstance(rule.fork, str) or NONE in rule.fork.outcomes for rule in rules)
        return stage.has_fixed_length and not may_end
    lengths: dict[int | None, set[int]] = {None: {0}}  # from each fork on; children stand after their parents
    for position, (step, fork, children) in reversed(list(enumerate(scenario.drawn))):
        lengths[position] = {
            length + (step.stage == index and outcome != NONE)
            for branch, (outcome, child) in enumerate(zip(fork.outcomes, children, strict=True))
            if not isinstance(fork, Fork) or fork.probabilities[branch].value
            for length in lengths[child]
        }
    return lengths[0] <= {0, scenario.stages[index].most_steps}


def _run(grammar: QuantityGrammar) -> list[_Item]:
    """The outcomes between commas, as long as each shares a stage with those before it."""
    items, stages = list[_Item](), set[int]()
    while not items or grammar.take(","):
        is_name = grammar.peek("not") and (next_outcome(grammar) or grammar.next_operand())
        is_negated = not is_name and bool(grammar.take("not"))
        found, end = next_outcome(grammar) or ([], 0)
        owners = {stage: name for name, stage in found}
        if not found or len(owners) < len(found) or (items and stages.isdisjoint(owners)):
            break
        if grammar.skip_spaces(end) < len(grammar.text) and grammar.peek(*grammar.not_suffixes, at=end):
            break
        items.append(_Item(owners, end, is_negated))
        stages.update(owners)
        grammar.move_to(end)
    return items


def _letters(grammar: QuantityGrammar) -> list[_Item]:
    word, names = grammar.word(), grammar.names
    end = grammar.at + len(word)
    if not (word.isalpha() and grammar.ends_event(end)) or grammar.next_operand() or next_outcome(grammar):
        return []
    found = [{stage: name for name, stage in names.find_outcomes(c) if name == c} for c in word]
    if len(word) == 2 and word[0] == word[1].swapcase() != word[1] and all(found):
        hint = f"write {word[0]}, {word[1]} for this order, or exactly one {word[0]} for either"
        raise grammar.error(f"'{word}' is ambiguous: a genotype has no order", hint)
    is_alike = found[0] and all(each.keys() == found[0].keys() for each in found)
    return [_Item(each, end) for each in found] if is_alike else []


def _stands_alone(grammar: QuantityGrammar, end: int, before: Term | None) -> bool:
    """Whether numbers can be neither a decimal in arithmetic, `2 * (1,5)`, nor the rest of `Die[1] = 2, 3, 4`."""
    head, tail = grammar.text[: grammar.at].rstrip("( "), grammar.text[end:].lstrip(") ")
    is_operand = head.endswith(tuple("+-−*×·/^=<>≠≤≥")) or not grammar.ends_event(
        len(grammar.text) - len(tail)
    )
    return not is_operand and not (before and before.op != PHRASE and before.text[-1].isdigit())


def next_outcome(grammar: QuantityGrammar) -> tuple[list[tuple[str, int]], int] | None:
    """The outcomes that go by the next words, if those are a whole event, and where they end."""
    names = grammar.names
    match = grammar.longest(
        lambda text, end: found if (found := names.find_outcomes(text)) and grammar.ends_event(end) else [],
        names.outcomes,
    )
    if match and (named := grammar.next_operand()) and named[1] >= match[1]:
        is_outcome = any(name == grammar.text[grammar.at : named[1]] for name, _ in match[0])
        return match if is_outcome else None
    return match
