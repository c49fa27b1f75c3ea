"""A scenario: its stages and forks, and what its file says about them."""

from collections.abc import Callable, Collection, Hashable, Mapping
from fractions import Fraction
from itertools import count
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from probtree.errors import Place
from probtree.letters import Letters
from probtree.model.exercise import ExerciseFigure, Question
from probtree.model.expressions import (
    NONE,
    WHOLE,
    Arithmetic,
    Do,
    Event,
    Expression,
    Quantity,
    Query,
    Step,
    Taken,
    Variable,
    When,
    rewritten,
)
from probtree.notation.conventions import ENGLISH, Conventions
from probtree.numbers import Number, Style, common_style

if TYPE_CHECKING:
    from probtree.model.estimate import Estimate

ForkKind = Literal["branches", "weights", "urn"]
Amount = Quantity | Literal["rest", "unknown"]
Time = tuple[int, float, int]  # the last stage of a step's round, its position, and its stage

MAX_REPEATS = 100_000
EMPTY: Mapping[Any, Any] = MappingProxyType({})


class Fork(NamedTuple):
    """The branches out of a node. An urn's probabilities are those of its first draw."""

    outcomes: tuple[str, ...]
    probabilities: tuple[Number, ...]
    counts: tuple[int, ...] | None = None  # of an urn
    place: Place | None = None
    derived: frozenset[str] = (
        frozenset()
    )  # outcomes whose probability was worked out, from facts or as the rest
    typed: tuple[str, ...] = ()  # each amount as its author wrote it
    is_decision: bool = False  # its outcomes are options, which count as equally likely until one is chosen

    @property
    def chances(self) -> dict[str, Fraction]:
        return {outcome: p.value for outcome, p in zip(self.outcomes, self.probabilities, strict=True)}


class OpenFork(NamedTuple):
    """A fork as typed, which stays open while it holds unknowns."""

    kind: ForkKind
    outcomes: tuple[str, ...]
    amounts: tuple[Amount, ...]
    place: Place | None = None
    places: tuple[Place | None, ...] = ()  # of each amount
    typed: tuple[str, ...] = ()


ForkOrEnd = Fork | Literal["stop", "skip"]


class VaryingFork(NamedTuple):
    """A fork that depends on the path: by its amounts, or by a function of the stages and outcomes so far."""

    kind: ForkKind
    outcomes: tuple[str, ...]
    amounts: tuple[Amount, ...]
    place: Place | None = None
    places: tuple[Place | None, ...] = ()  # of each amount
    typed: tuple[str, ...] = ()
    style: Style = "fraction"  # of the probabilities that it gives
    function: Callable[[Any], ForkOrEnd] | None = None
    # In place of the whole path, the function may take what is kept of it: a start, and how a step changes it.
    memory: tuple[Hashable, Callable[[Any, int, str], Hashable]] | None = None
    is_range: bool = False  # the two amounts are then the ends of a range of equally likely outcomes
    any_sum: bool = False  # a student's, which is marked and not refused

    def formulas(self) -> dict[int, Quantity]:
        """By branch, the amounts that are not plain numbers."""
        return {i: amount for i, amount in enumerate(self.amounts) if not isinstance(amount, Number | str)}


AnyFork = Fork | OpenFork | VaryingFork


def is_urn(fork: AnyFork | str) -> bool:
    return (
        fork.counts is not None
        if isinstance(fork, Fork)
        else not isinstance(fork, str) and fork.kind == "urn"
    )


class Rule(NamedTuple):
    """One key of `given`. A stage without `given` has one rule, which always holds."""

    condition: Event
    fork: AnyFork | Literal["stop", "skip"]
    text: str = ""
    place: Place | None = None


class Stage(NamedTuple):
    name: str
    outcomes: tuple[str, ...]  # in the order first typed, without (none)
    values: Mapping[str, Fraction] = EMPTY  # of the outcomes that read as numbers
    repeats: bool = False
    most_steps: int | None = 1  # None for a loop with no bound
    step_names: tuple[str, ...] = ()
    rules: tuple[Rule, ...] = ()  # none in a tree that is given as drawn
    until: Event | None = None
    until_text: str = ""
    replace: bool = True
    place: Place | None = None
    # The stages that repeat in turn with this one, itself among them. They share their `most_steps`,
    # `until` and `times`, and a step's position is the number of its round.
    round: range = range(0)
    round_name: str = ""
    times: Quantity | None = None  # a `repeat` that the path decides; `most_steps` is then a bound
    times_text: str = ""
    hidden: bool | None = None  # from every decision; None if the file does not say

    @property
    def has_fixed_length(self) -> bool:
        """Whether `most_steps` is the number of its steps, on a path that does not stop."""
        return self.until is None and self.times is None

    @property
    def may_have_gaps(self) -> bool:
        """Whether one of its steps may be left out and a later one taken."""
        forks = [rule.fork for rule in self.rules if rule.fork != "stop"]
        return not forks or not all(isinstance(fork, Fork) and NONE not in fork.outcomes for fork in forks)

    @property
    def is_numeric(self) -> bool:
        return len(self.values) == len(self.outcomes)

    @property
    def only_fork(self) -> Fork | None:
        """That of a stage with one rule, whose numbers do not depend on the path."""
        fork = self.rules[0].fork if len(self.rules) == 1 else None
        return fork if isinstance(fork, Fork) else None


class DrawnFork(NamedTuple):
    """A fork of a tree as drawn. `children` are positions in `Scenario.drawn`; None is a leaf."""

    step: Step
    fork: AnyFork
    children: tuple[int | None, ...]


ForkId = int  # a position in `Scenario.forks()`


class BranchId(NamedTuple):
    fork: ForkId
    position: int


class ForkSite(NamedTuple):
    """Where a fork stands: under a rule for all of a stage's steps, or at one step after a branch."""

    step: Step
    fork: AnyFork
    rule: Rule | None = None
    parent: BranchId | None = None


class Fact(NamedTuple):
    statement: Expression
    text: str
    place: Place | None = None


class Payment(NamedTuple):
    """One line of `payoff`, with the words that its two sides were typed in."""

    event: Event
    amount: Quantity
    event_text: str
    amount_text: str
    place: Place | None = None  # of its event, unless it stands on a drawn branch


class UtilityFormula(NamedTuple):
    quantity: Quantity  # in the variable `payoff`
    text: str
    place: Place | None = None


class Definition(NamedTuple):
    """A name from `define`, with the event or quantity as typed."""

    name: str
    text: str
    place: Place | None = None


class FigureEntry(NamedTuple):
    """An entry of `figures`. Options are as typed: text, or lists and dicts of text."""

    name: str
    options: Mapping[str, Any]
    place: Place | None = None

    @property
    def drawing_options(self) -> dict[str, Any]:
        """Without those that say how to build it."""
        return {name: value for name, value in self.options.items() if name.lower() not in ("set", "format")}


class Variant(NamedTuple):
    """The value of each `pick`, as typed, and the key that drew them."""

    key: str | None = None
    picks: Mapping[str, str] = EMPTY


NO_VARIANT = Variant()


class Template(NamedTuple):
    """Wording that held `{name}`: its other words, and the names whose values went into it."""

    words: str
    names: frozenset[str] = frozenset()


class Scenario(NamedTuple):
    """`stages` stand in the order in which they happen.

    Their forks are in their own `rules`, or else in `drawn`, whose first entry is the root and whose
    levels may stand in another order.
    """

    stages: tuple[Stage, ...] = ()
    drawn: tuple[DrawnFork, ...] = ()
    levels: tuple[Step, ...] = ()  # of `drawn`
    estimate: "Estimate | None" = None
    constants: Mapping[str, Quantity] = EMPTY  # from `let`, `symbols` and `unknowns`
    unknowns: tuple[str, ...] = ()
    symbols: tuple[str, ...] = ()  # the names that answers may hold, also where --set gives one a value
    letters: Letters | None = None  # the symbols that have no value
    replaced: Mapping[str, Quantity] = EMPTY  # the value in the file of each name that --set overrides
    variant: Variant = NO_VARIANT
    requirements: tuple[Query, ...] = ()
    templates: Mapping[str, Template] = EMPTY  # by the text as filled in
    definitions: tuple[Definition, ...] = ()
    facts: tuple[Fact, ...] = ()
    solved: tuple[Number | None, ...] = ()  # what algebra made of each `unknown` branch, in order
    payoff: tuple[Payment, ...] = ()
    goal: Literal["max", "min"] = "max"
    utility: UtilityFormula | None = None
    settings: tuple[Do, ...] = ()  # that have been done, as they were asked for
    interventions: tuple[Taken, ...] = ()  # the steps that those have set
    title: str | None = None
    text: str | None = None
    labels: Mapping[tuple[str, str | None], str] = EMPTY  # by stage or step name, and outcome
    all_questions: tuple[Question, ...] = ()
    worksheet: ExerciseFigure = ExerciseFigure()
    figures: tuple[FigureEntry, ...] = ()
    stated: "Scenario | None" = None  # as it was read, before facts completed it
    source: str = "<scenario>"
    conventions: Conventions = ENGLISH

    @property
    def questions(self) -> tuple[Question, ...]:
        """Those that have a query."""
        return tuple(question for question in self.all_questions if question.ask)

    @property
    def as_stated(self) -> "Scenario":
        return self.stated or self

    def whole_stage(self, stage: int) -> Step:
        """What the stage's name stands for."""
        return Step(stage, WHOLE if self.stages[stage].repeats else 1)

    def round_of(self, stage: int) -> range:
        """The stages of its round. A stage outside rounds is alone in its own."""
        return self.stages[stage].round or range(stage, stage + 1)

    def time_of(self, step: Step) -> Time:
        """Sorts steps in the order in which they happen."""
        return self.round_of(step.stage)[-1], step.position, step.stage

    def time_known(self, step: Step) -> tuple[bool, Time]:
        """Sorts steps in the order in which they become known: the hidden ones last."""
        return bool(self.stages[step.stage].hidden), self.time_of(step)

    def rank_of(self, step: Step) -> tuple[int, Time]:
        """Sorts steps as the tree has them."""
        return self.levels.index(step) if step in self.levels else 0, self.time_of(step)

    def is_set(self, taken: Taken) -> bool:
        (stage, position), outcome = taken
        return any(
            o == outcome and s.stage == stage and s.position in (position, WHOLE)
            for s, o in self.interventions
        )

    def decision_sites(self) -> list[ForkSite]:
        ids = [i for i, fork in enumerate(self.forks()) if isinstance(fork, Fork) and fork.is_decision]
        return list(map(self.sites().__getitem__, ids)) if ids else []

    def decision_stages(self) -> list[int]:
        return sorted({site.step.stage for site in self.decision_sites()})

    def step_name(self, step: Step) -> str:
        """The name by which a query finds the step: `Test`, `Draw[2]` or `Friday`."""
        stage = self.stages[step.stage]
        if 0 < step.position <= len(stage.step_names):
            return stage.step_names[step.position - 1]
        return f"{stage.name}[{step.position}]" if stage.repeats and step.position else stage.name

    def stage_label(self, name: str) -> str:
        """The text to show for a stage's name, or a step's."""
        return self.labels.get((name, None), name)

    def heading(self, step: Step) -> str:
        """The text to show over the step: `Test`, `Draw 2`, `Friday`, or its label."""
        stage, name = self.stages[step.stage], self.step_name(step)
        own_name = self.stage_label(stage.name)
        if stage.round and name in stage.step_names and (name, None) not in self.labels:
            return f"{own_name} ({name.removeprefix(stage.name).strip('[]')})"
        if (name, None) in self.labels or not stage.repeats or name in stage.step_names:
            return self.stage_label(name)
        return f"{own_name} {step.position}"

    def label(self, step: Step, outcome: str) -> str:
        """The text to show for the outcome."""
        of_stage = self.labels.get((self.stages[step.stage].name, outcome), outcome)
        return self.labels.get((self.step_name(step), outcome), of_stage)

    def total_payoff(self) -> Quantity:
        return Arithmetic("+", tuple(When(payment.event, payment.amount) for payment in self.payoff))

    def total_utility(self) -> Quantity:
        """The payoff itself, where there is no utility."""
        payoff = self.total_payoff()
        if self.utility is None:
            return payoff
        return rewritten(self.utility.quantity, lambda part: payoff if isinstance(part, Variable) else None)

    def forks(self) -> list[AnyFork]:
        """Each stands after any that leads to it."""
        ruled = [rule.fork for stage in self.stages for rule in stage.rules if not isinstance(rule.fork, str)]
        return ruled or [drawn.fork for drawn in self.drawn]

    def sites(self) -> list[ForkSite]:
        """Of each of `forks()`."""
        parents = {
            child: BranchId(fork_id, position)
            for fork_id, drawn in enumerate(self.drawn)
            for position, child in enumerate(drawn.children)
        }
        return [
            ForkSite(Step(index, WHOLE), rule.fork, rule)
            for index, stage in enumerate(self.stages)
            for rule in stage.rules
            if not isinstance(rule.fork, str)
        ] or [ForkSite(step, fork, None, parents.get(i)) for i, (step, fork, _) in enumerate(self.drawn)]

    def with_forks(self, forks: Mapping[ForkId, AnyFork]) -> "Scenario":
        ids = count()

        def replaced(rule: Rule) -> Rule:
            return rule if isinstance(rule.fork, str) else rule._replace(fork=forks.get(next(ids), rule.fork))

        return self._replace(
            stages=tuple(stage._replace(rules=tuple(map(replaced, stage.rules))) for stage in self.stages),
            drawn=tuple(d._replace(fork=forks[i]) if i in forks else d for i, d in enumerate(self.drawn)),
        )

    def without_forks(self, cut: Collection[ForkId]) -> "Scenario":
        """With a leaf in place of each of these forks, which must have a parent."""
        kept = [0] if self.drawn else []
        for fork_id in kept:
            kept += [child for child in self.drawn[fork_id].children if child and child not in cut]
        ids: dict[ForkId | None, ForkId] = {old: new for new, old in enumerate(kept)}
        drawn = (self.drawn[i]._replace(children=tuple(map(ids.get, self.drawn[i].children))) for i in kept)
        return self._replace(drawn=tuple(drawn))

    def style(self) -> Style:
        """The style of numbers that derive from the whole tree."""
        forks = self.forks()
        styles = {p.style for fork in forks if isinstance(fork, Fork) for p in fork.probabilities}
        style = common_style(styles | {fork.style for fork in forks if isinstance(fork, VaryingFork)})
        return "fraction" if style == "whole" else style
