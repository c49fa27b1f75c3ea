"""Steps and their outcomes inside `P(…)`: as short as they can be, and still be typed back."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache, cached_property
from itertools import pairwise
from math import inf

from probtree.model.expressions import LAST, NONE, WHOLE, ComparedOutcomes, Expression, Is, Relation, Step
from probtree.notation import Node, message, plain
from probtree.notation.names import stage_name
from probtree.notation.nodes import (
    Bracketed,
    Complement,
    Equation,
    Message,
    Side,
    Subscripted,
    compared,
    joined,
    whole,
)
from probtree.notation.setting import retyped_complement
from probtree.numbers import Number
from probtree.query.complements import NOT_SUFFIXES
from probtree.query.cursor import AND, GIVEN, OR, SUBSCRIPTS
from probtree.query.literals import read_outcome
from probtree.query.named_numbers import formula_of
from probtree.query.names import Names
from probtree.query.printer.outcome_names import LONGEST_SHORT_NAME, NO_OUTCOME, OutcomeNames, in_formula

SIGNS: dict[Relation, str] = {"=": "=", "!=": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥"}
# In a name, it may end the event early.
CONNECTIVE = re.compile(
    "|".join(rf"\b{w}\b" if w.isalpha() else re.escape(w) for w in (",", "nor", "vs", *AND, *OR, *GIVEN)),
    re.IGNORECASE,
)
_AFTER_IS = ("even", "odd", "not", "in", "a")  # `is` would not stand for `=` before these
_MOST_LISTED = 3  # numbers that have a pattern


class StepNames(OutcomeNames):
    """`aliases` hold the names that stand for whole events or quantities.

    With `uses_labels`, it names things as a figure or a sheet does: outcomes by their labels, and numbers by
    their names under `let` and `unknowns`.
    """

    def __init__(self, names: Names, uses_labels: bool = False) -> None:
        super().__init__(names.scenario)
        self.names, self._uses_labels = names, uses_labels
        self.spellings = names.with_labels if uses_labels and self.scenario.labels else names
        self.aliases: dict[Expression, Node] = {}
        self.taken, self._is_bare = cache(self._taken), cache(self._says_its_stage)
        self.in_path, self.is_always_taken = cache(self._in_path), cache(self._is_always_taken)

    def expression(self, expression: Expression) -> Node:
        raise NotImplementedError

    def is_plain(self, number: Number) -> bool:
        """Whether it prints as a whole number."""
        return not (self._uses_labels and formula_of(number)) and number.style == "whole"

    def step(self, step: Step) -> Node:
        """`Test`, `Die₂`, `Friday` or `last`."""
        if alias := self.aliases.get(step):
            return alias
        if step.stage == LAST:
            stages = self.names.stages
            return self.step(Step(0, -1)) if len(stages) == 1 and stages[0].repeats else message("last")
        stage, name = self.names.stages[step.stage], self.scenario.step_name(step)
        if not stage.repeats or step.position == WHOLE or name in stage.step_names:
            return self._operand(name)
        base = self._operand(stage.name)
        if formula := self._uses_labels and formula_of(step.position):
            return Subscripted(base, self.expression(formula))
        from_end = {
            -1: message("last {stage}", stage=base),
            -2: message("second last {stage}", stage=base),
            -3: message("third last {stage}", stage=base),
        }.get(step.position)
        if from_end and self._is_free(plain(from_end), "last", plain(from_end).split()[0]):
            return from_end
        return self._numbered(base, step) or self._operand(name)

    def outcomes(self, step: Step, outcomes: frozenset[str]) -> Node:
        """`D`, `grey₂`, `Hat = Slytherin`, `Die ≠ 6`."""
        if isinstance(outcomes, ComparedOutcomes):
            return compared(self.step(step), SIGNS[outcomes.op], self.expression(outcomes.bound))
        if len(outcomes) == 1:
            (outcome,) = outcomes
            is_named = step.stage != LAST and 0 < step.position <= len(
                self.names.stages[step.stage].step_names
            )
            keeps_step = is_named or step in self.aliases or (self._uses_labels and formula_of(step.position))
            return self._equated(step, outcome) if keeps_step else self.taken(step, outcome)
        every = list(dict.fromkeys(self.names.outcomes_of(step)))
        others = [outcome for outcome in every if outcome not in outcomes]
        if outcomes and len(others) <= 1:
            return self._other_than(step, others[0] if others else NONE)
        if pattern := self._pattern(step, outcomes):
            return pattern
        is_long = len(outcomes) > 2 * max(len(others), _MOST_LISTED)
        members = others if is_long else filter(outcomes.__contains__, every)
        return membership(self.step(step), [self._outcome(step, each) for each in members], is_long)

    def counted(self, stage: int, outcomes: frozenset[str]) -> Node:
        """What a count is of: `red`, `6` or `Die > 4`. Here a number needs no stage."""
        step, first = Step(stage, WHOLE), min(outcomes, default="")
        is_number = len(outcomes) == 1 and first in self.names.stages[stage].values
        is_named = isinstance(outcomes, ComparedOutcomes) or Is(step, outcomes) in self.aliases
        if is_number and not is_named and self._is_bare(step, first):
            return self._outcome(step, first)
        return self.expression(Is(step, outcomes))

    def _in_path(self, step: Step, outcome: str, is_listed: bool) -> Node:
        """One branch of a path. `is_listed` says that the path lists all the steps of its stage, in order."""
        stage = self.names.stages[step.stage]
        is_only_number = stage.values and sum(bool(each.values) for each in self.names.stages) == 1
        if is_listed or (is_only_number and not stage.repeats and self._is_bare(step, outcome)):
            return self._outcome(step, outcome)
        return self.taken(step, outcome)

    def can_list(self, stage: int) -> bool:
        """Whether `red, blue` is a way to write the stage's steps. With ∩, their order would say nothing."""
        own = self.names.stages[stage]
        return (
            own.repeats
            and not (own.round or (own.values and len(self.names.stages) > 1))
            and self.scenario.conventions.choice("and") == "comma"
            and all(self._is_bare(Step(stage), outcome) for outcome in own.outcomes)
            and not any(retyped_complement(outcome, self.scenario.conventions) for outcome in own.outcomes)
        )

    def is_whole_list(self, stage: int, sequence: Sequence[Collection[str]], has_ended: bool = False) -> bool:
        """Whether `miss, miss, hit` can be written for these first steps, since the stage takes no more."""
        own, until = self.names.stages[stage], self.names.stages[stage].until
        if len(sequence) < 2 or any(len(each) != 1 or NONE in each for each in sequence):
            return False
        stops = isinstance(until, Is) and until.step.position == -1 and min(sequence[-1]) in until.outcomes
        is_cut_short = until and (has_ended or stops) and len(sequence) < (own.most_steps or inf)
        return bool(len(sequence) == own.most_steps or is_cut_short) and self.can_list(stage)

    def _taken(self, step: Step, outcome: str) -> Node:
        """An outcome that also says which step is meant: `rain`, `red₂`, `Die = 6`."""
        if outcome == NONE or step.stage == LAST or not self._is_bare(step, outcome):
            return self._equated(step, outcome)
        name = self._outcome(step, outcome)
        if read_outcome(plain(name)) is not None:
            return self._equated(step, outcome)
        if not self.names.stages[step.stage].repeats:
            return name
        if CONNECTIVE.search(plain(name)):
            return self._equated(step, outcome)
        if step.position == WHOLE:
            return name
        base = retyped_complement(plain(name), self.scenario.conventions) or plain(name)
        is_free = not any(map(self.spellings.operands.alike, (base, plain(name))))
        return (is_free and self._numbered(name, step)) or self._equated(step, outcome)

    def _equated(self, step: Step, outcome: str) -> Node:
        subject, name = self.step(step), self._outcome(step, outcome)
        is_in_words = isinstance(subject, Message) and step.position < 0 and outcome != NONE
        if is_in_words and plain(name).isalnum() and plain(name).lower() not in _AFTER_IS:
            return message("{step} is {outcome}", step=subject, outcome=name)
        return compared(subject, "=", name)

    def _other_than(self, step: Step, outcome: str) -> Node:
        name = self.outcomes(step, frozenset([outcome]))
        if (
            isinstance(name, Equation | Message)
            or plain(name).endswith(NOT_SUFFIXES)  # two signs on one name cannot be read
            or not self.is_always_taken(step)
            or not self._is_free(f"not {outcome}")
        ):
            return compared(self.step(step), "≠", self._outcome(step, outcome))
        return Complement(name)

    def _pattern(self, step: Step, outcomes: frozenset[str]) -> Node | None:
        """`2 ≤ Die ≤ 5`, or `Die is even`."""
        values = self.names.values_of(step)
        if len(outcomes) < _MOST_LISTED or len(values) < len(self.names.outcomes_of(step)):
            return None
        for remainder in (0, 1):
            if outcomes == {name for name, value in values.items() if value % 2 == remainder}:
                return parity(self.step(step), remainder)
        low, high = (extreme(values[name] for name in outcomes) for extreme in (min, max))
        if len(outcomes) == _MOST_LISTED or outcomes != {n for n, x in values.items() if low <= x <= high}:
            return None
        first, last = (self.expression(Number(end, "decimal")) for end in (low, high))
        return Equation((Side("", first), Side("≤", self.step(step)), Side("≤", last)))

    def _operand(self, name: str) -> Node:
        if not self._uses_labels:
            return stage_name(name)
        shown = in_formula(self.scenario.stage_label(name))
        is_read = self.spellings.operands.find(plain(shown)) == self.names.operands.find(name)
        is_short = len(plain(shown)) <= max(len(name), LONGEST_SHORT_NAME)
        return (
            shown
            if is_read and is_short and not self.spellings.outcomes.alike(plain(shown))
            else in_formula(name)
        )

    def _outcome(self, step: Step, outcome: str) -> Node:
        if outcome == NONE:
            return NO_OUTCOME
        if not self._uses_labels:
            return outcome
        if step.stage != LAST:
            short = self.outcome_name(step, outcome).short
            if self.spellings.find_outcomes(plain(short), self.names.stages_of(step)) == [
                (outcome, step.stage)
            ]:
                return short
        return in_formula(outcome)

    def _numbered(self, base: Node, step: Step) -> Node | None:
        numbered = Subscripted(base, whole(step.position))
        is_clear = step.position > 0 and not plain(base).endswith(tuple(SUBSCRIPTS))
        return numbered if is_clear and self._is_free(plain(numbered)) else None

    def _is_free(self, *texts: str) -> bool:
        """Whether none is a name of the file's own, which would be read in place of what is meant."""
        return not any(self.spellings.outcomes.alike(t) or self.spellings.operands.alike(t) for t in texts)

    def _says_its_stage(self, step: Step, outcome: str) -> bool:
        """A stage that shares one of its outcomes with another is named beside all of them, if it has a name."""
        text = plain(self._outcome(step, outcome))
        if self.spellings.find_outcomes(text) != [(outcome, step.stage)]:
            return False
        if opposite := retyped_complement(text, self.scenario.conventions):
            is_each_step = step.position == WHOLE and not self.names.stages[step.stage].round
            if self.spellings.others_than(opposite) != [(outcome, step.stage)] or not (
                is_each_step or self.is_always_taken(step)
            ):
                return False  # alone, `A′` is read as the complement of A, which is more than the outcome ¬A
        is_labelled = text != plain(in_formula(outcome))
        return not self.names.operands.alike(text) if is_labelled else step.stage not in self._sharing_stages

    @cached_property
    def _sharing_stages(self) -> set[int]:
        stages_with = Counter(outcome for stage in self.names.stages for outcome in stage.outcomes)
        return {
            index
            for index, stage in enumerate(self.names.stages)
            if any(stages_with[outcome] > 1 for outcome in stage.outcomes)
            and stage_name(stage.name) == stage.name
        }

    @cached_property
    def _is_full_tree(self) -> bool:
        """Whether every path of a tree as drawn takes every level."""
        drawn, levels = self.scenario.drawn, self.scenario.levels
        following = dict(pairwise(levels))
        return drawn[0].step == levels[0] and all(
            outcome != NONE and (None if child is None else drawn[child].step) == following.get(step)
            for step, fork, children in drawn
            for outcome, child in zip(fork.outcomes, children, strict=True)
        )

    def _is_always_taken(self, step: Step) -> bool:
        """If so, `not red` and `≠ red` are the same event."""
        scenario = self.scenario
        if step.stage == LAST or step.position <= 0:
            return False
        if scenario.drawn:
            return self._is_full_tree
        stage, earlier = scenario.stages[step.stage], scenario.stages[: scenario.round_of(step.stage)[-1] + 1]
        forks = (rule.fork for each in earlier for rule in each.rules)
        may_end = any(isinstance(f, str) or NONE in f.outcomes or getattr(f, "function", None) for f in forks)
        return not (may_end or stage.times is not None or (stage.until and step.position > 1))


def membership(subject: Node, members: Sequence[Node], is_denied: bool = False) -> Node:
    listed = Bracketed(joined("list", members), "{}")
    if is_denied:
        return message("{subject} not in {members}", subject=subject, members=listed)
    return message("{subject} in {members}", subject=subject, members=listed)


def parity(subject: Node, remainder: int) -> Node:
    return (
        message("{subject} is odd", subject=subject)
        if remainder
        else message("{subject} is even", subject=subject)
    )
