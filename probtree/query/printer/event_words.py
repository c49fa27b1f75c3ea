"""Events and quantities about a repeated stage, in words: "both red", "at least one boy", "number of heads".

A phrase is one message, which a translator can set without knowing the outcome's gender or plural. Where one of
the file's own names would be read in its place, there is no phrase.
"""

from __future__ import annotations

from typing import cast

from probtree.model.expressions import (
    WHOLE,
    Aggregate,
    Arithmetic,
    Compare,
    Event,
    Expression,
    Is,
    Logic,
    Not,
    Pattern,
    Quantity,
    Relation,
    RoundAggregate,
    RoundPattern,
    Step,
)
from probtree.notation import Node, message, plain
from probtree.notation.nodes import Bracketed, Equation, Joined, Numeral, compared, whole
from probtree.notation.setting import retyped_complement
from probtree.numbers import Number
from probtree.query import nouns
from probtree.query.grammar.spoken import only_numeric_stage
from probtree.query.printer.step_names import CONNECTIVE, StepNames, parity

_NUMBERS = (
    *(message("two"), message("three"), message("four"), message("five"), message("six")),
    *(message("seven"), message("eight"), message("nine"), message("ten")),
)

_PARITIES = message("even"), message("odd")

_Forms = tuple[Node, Node]  # after "one", and after any other number


class EventWords(StepNames):
    def in_words(self, expression: Expression) -> Node | None:
        phrase = self._phrase(expression)
        words = plain(phrase).removeprefix("not ").split() if phrase else []
        starts = (" ".join(words[:size]) for size in range(1, len(words) + 1))
        is_taken = any(map(self.names.operands.alike, starts)) or not self._is_free(
            " ".join(words), " ".join(["not", *words])
        )
        return None if is_taken else phrase

    def _phrase(self, expression: Expression) -> Node | None:
        match expression:
            case Pattern(_, stage) | Not(Pattern(_, stage)) | Compare(_, Aggregate("count", stage)) if (
                not self.names.stages[stage].repeats
            ):
                return None  # "at least one A, B" would seem to count B too
            case Pattern("any", stage, outcomes) if len(outcomes) == len(self.names.stages[stage].outcomes):
                return compared(self.expression(Aggregate("count", stage, outcomes)), "≥", whole(1))
            case Pattern("any") | RoundPattern("any"):
                return _bounded(">=", 1, self._forms(expression))
            case Not(Pattern("any") | RoundPattern("any") as pattern) if pattern not in self.aliases:
                return _bounded("=", 0, self._forms(pattern))
            case Pattern() | RoundPattern():
                return self._every(expression, is_denied=False)
            case Not(Pattern() | RoundPattern() as pattern) if pattern not in self.aliases:
                return self._every(pattern, is_denied=True)
            case Not(Logic("or", (first, second)) as either) if either not in self.aliases:
                return self._neither(self.expression(first), self.expression(second))
            case Compare("=", Arithmetic("mod", (left, Number() as divisor)), Number() as remainder):
                is_parity = self.is_plain(divisor) and divisor.value == 2 and remainder.value in (0, 1)
                return parity(self.expression(left), remainder.value == 1) if is_parity else None
            case Compare(op, left, Number() as bound) if self.is_plain(bound) and bound.value >= 0:
                forms = self._counted(left)
                return _bounded(op, int(bound.value), forms) if forms else None
            case Aggregate("count", stage, outcomes):
                return self._number_of(stage, outcomes)
            case RoundAggregate("count", _, of) if isinstance(of, Event):
                return self._number_of_times(self.expression(of))
            case Aggregate("sum" | "min" | "max" as op, stage) if self.names.stages[stage].repeats:
                return self._total(op, stage)
            case Aggregate("highest" | "lowest" as op, stage, _, 1) if self.names.stages[stage].repeats:
                if not self.is_always_taken(Step(stage, 1)):
                    return None  # with no step this is 0, while "highest" has no value
                return self._total("max" if op == "highest" else "min", stage)
            case Aggregate("highest" | "lowest" as op, stage, _, kept) if stage == only_numeric_stage(
                self.names
            ):
                if op == "highest":
                    return message("sum of the {count} highest", count=kept)
                return message("sum of the {count} lowest", count=kept)
            case Aggregate("distinct", stage):
                name = self.names.stages[stage].name
                if self.names.find_counted(name) == [(None, stage)] and self._is_free("different"):
                    return message("number of different {steps}", steps=self._inflected(name)[1])
        return None

    def _neither(self, first: Node, second: Node) -> Node | None:
        """Of two plain names. Those who write ∩ want the complement of a union."""
        are_names = all(isinstance(name, str) and self.names.find_outcomes(name) for name in (first, second))
        if not are_names or self.scenario.conventions.choice("and") != "comma":
            return None
        return message("neither {first} nor {second}", first=first, second=second)

    def _forms(self, over: Pattern | Aggregate | RoundPattern | RoundAggregate) -> _Forms:
        """What a phrase counts: `boy` and `boys`, or a condition such as `Die > 4`."""
        if isinstance(over, RoundPattern | RoundAggregate):
            picked = self.expression(over.of)
            if isinstance(picked, Joined) and picked.by == "joint":
                picked = Joined("and", picked.parts)
        else:
            picked = self.counted(over.stage, over.outcomes)
            if described := self._described(over.stage, picked):
                return described
            for remainder, word in enumerate(
                _PARITIES if over.stage == only_numeric_stage(self.names) else ()
            ):
                if picked == parity(self.step(Step(over.stage, WHOLE)), remainder) and self._is_free(
                    plain(word)
                ):
                    return word, word
            if picked in over.outcomes:
                return self._inflected(picked)
        is_chain = isinstance(picked, Equation) and len(picked.sides) > 2
        picked = Bracketed(picked) if is_chain or isinstance(picked, Joined) else picked
        return picked, picked

    def _described(self, stage: int, condition: Node) -> _Forms | None:
        """`Dice above 4` or `hits for Ann`, for a comparison of each step with one name or number."""
        subject = self.step(Step(stage, WHOLE))
        if not (isinstance(condition, Equation) and isinstance(subject, str)) or len(condition.sides) > 2:
            return None
        (_, left), (relation, value) = condition.sides
        is_simple = isinstance(value, str | Numeral) and not CONNECTIVE.search(plain(value))
        if left != subject or not is_simple or self.spellings.find_counted(subject) != [(None, stage)]:
            return None
        if relation == "=" and value in self.names.stages[stage].outcomes:
            one, many = (
                message("{value} for {stage}", value=v, stage=subject) for v in self._inflected(value)
            )
            return one, many
        one, many = (
            {
                "=": message("{steps} with {value}", steps=steps, value=value),
                "≠": message("{steps} without {value}", steps=steps, value=value),
                ">": message("{steps} above {value}", steps=steps, value=value),
                "<": message("{steps} below {value}", steps=steps, value=value),
                "≥": message("{steps} of at least {value}", steps=steps, value=value),
                "≤": message("{steps} of at most {value}", steps=steps, value=value),
            }[relation]
            for steps in self._inflected(subject)
        )
        return one, many

    def _inflected(self, name: Node) -> _Forms:
        assert isinstance(name, str)
        meant = self.names.find_counted(name)
        one, many = (
            form if self.scenario.conventions.is_english and self.names.find_counted(form) == meant else name
            for form in (nouns.singular_of(name), nouns.plural_of(name))
        )
        is_digits = name.isdecimal() and self.names.find_counted(f"{name}s") == meant
        return one, message("{number}s", number=name) if is_digits else many

    def _counted(self, quantity: Quantity) -> _Forms | None:
        """Of a count of some outcomes, or of one outcome in all the stages that have it."""
        parts = quantity.parts if isinstance(quantity, Arithmetic) and quantity.op == "+" else (quantity,)
        counts = [part for part in parts if isinstance(part, Aggregate) and part.op == "count"]
        if any(each in self.aliases for each in (quantity, *parts)):
            return None
        if len(counts) < len(parts):
            first = parts[0]
            is_over_rounds = len(parts) == 1 and isinstance(first, RoundAggregate) and first.op == "count"
            return self._forms(cast(RoundAggregate, first)) if is_over_rounds else None
        stage, outcomes = counts[0].stage, counts[0].outcomes
        if len(counts) == 1:
            is_every_step = len(outcomes) == len(self.names.stages[stage].outcomes)
            return None if is_every_step else self._forms(counts[0])
        found = self.names.find_outcomes(name := min(outcomes, default=""))
        opposite = retyped_complement(name, self.scenario.conventions)
        if opposite and self.names.others_than(opposite) not in ([], found):
            return None
        everywhere = [Aggregate("count", at, frozenset([each])) for each, at in found]
        return self._inflected(name) if counts == everywhere else None

    def _every(self, pattern: Pattern | RoundPattern, is_denied: bool) -> Node | None:
        stages, stage = self.names.stages, self.names.stages[pattern.stage]
        is_two = stage.most_steps == 2 and stage.has_fixed_length
        if pattern.op == "all":
            _, many = self._forms(pattern)
            if is_denied:
                return (
                    message("not both {outcomes}", outcomes=many)
                    if is_two
                    else message("not all {outcomes}", outcomes=many)
                )
            return (
                message("both {outcomes}", outcomes=many)
                if is_two
                else message("all {outcomes}", outcomes=many)
            )
        if any(map(self.names.outcomes.alike, ("the same", "same", "different"))):
            return None
        if sum(each.repeats for each in stages) > 1:
            name = self.step(Step(pattern.stage, WHOLE))
            if is_denied:
                return None
            if pattern.op == "same":
                return message("all the same {stage}", stage=name)
            return message("all different {stage}", stage=name)
        return {
            ("same", True, False): message("both the same"),
            ("same", True, True): message("not both the same"),
            ("same", False, False): message("all the same"),
            ("same", False, True): message("not all the same"),
            ("different", True, False): message("both different"),
            ("different", True, True): message("not both different"),
            ("different", False, False): message("all different"),
            ("different", False, True): message("not all different"),
        }[pattern.op, is_two, is_denied]

    def _number_of(self, stage: int, outcomes: frozenset[str]) -> Node | None:
        own = self.names.stages[stage]
        is_every_step = len(outcomes) == len(own.outcomes)
        name = own.name if is_every_step else self.counted(stage, outcomes)
        meant = [(None, stage)] if is_every_step else [(outcome, stage) for outcome in outcomes]
        if described := self._described(stage, name):
            return message("number of {outcomes}", outcomes=described[1])
        if not meant or self.spellings.find_counted(plain(name)) != meant:
            return (
                None
                if is_every_step
                else self._number_of_times(self.expression(Is(Step(stage, WHOLE), outcomes)))
            )
        is_own = is_every_step or name in outcomes
        return message("number of {outcomes}", outcomes=self._inflected(name)[1] if is_own else name)

    def _number_of_times(self, event: Node) -> Node:
        named = Joined("and", event.parts) if isinstance(event, Joined) and event.by == "joint" else event
        return message("number of times ({event})", event=named)

    def _total(self, op: str, stage: int) -> Node:
        if stage == only_numeric_stage(self.names):
            return {"sum": message("sum"), "min": message("lowest"), "max": message("highest")}[op]
        name = self.step(Step(stage, WHOLE))
        if op == "sum":
            return message("sum of {stage}", stage=name)
        return (
            message("lowest of {stage}", stage=name)
            if op == "min"
            else message("highest of {stage}", stage=name)
        )


def _bounded(op: Relation, count: int, forms: _Forms) -> Node | None:
    one, many = forms
    if op == "!=" or (count == 0 and op in ("<", ">=")):
        return None
    if count == 0 or (op, count) == ("<", 1):
        return _bounded(">=", 1, forms) if op == ">" else message("no {outcomes}", outcomes=many)
    if count == 1:
        return {
            "=": message("exactly one {outcome}", outcome=one),
            ">=": message("at least one {outcome}", outcome=one),
            "<=": message("at most one {outcome}", outcome=one),
            ">": message("more than one {outcome}", outcome=one),
        }[op]
    number = _NUMBERS[count - 2] if count - 2 < len(_NUMBERS) else whole(count)
    return {
        "=": message("exactly {count} {outcomes}", count=number, outcomes=many),
        ">=": message("at least {count} {outcomes}", count=number, outcomes=many),
        "<=": message("at most {count} {outcomes}", count=number, outcomes=many),
        ">": message("more than {count} {outcomes}", count=number, outcomes=many),
        "<": message("fewer than {count} {outcomes}", count=number, outcomes=many),
    }[op]
