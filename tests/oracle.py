"""A brute-force enumerator that shares no code with probtree, and random scenarios to hold the two together.

An expression is a pair: its text for probtree, and a function of a path for the oracle.
A path is a list of (stage name, outcome).
"""

import operator
from fractions import Fraction
from itertools import zip_longest
from typing import NamedTuple

NONE = "(none)"
RELATIONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Expr(NamedTuple):
    text: str
    on: object


class Stage(NamedTuple):
    name: str
    outcomes: list
    repeat: int | None = None
    rules: list = ()  # (Expr, "stop" | "skip" | (kind, {outcome: whole amount or Expr}))
    until: Expr | None = None
    replace: bool = True
    joins: bool = False  # whether it is in one round with the stage before, whose repeat and until rule it
    times: Expr | None = None  # in place of `repeat`, which is then a bound

    @property
    def is_numeric(self):
        return self.outcomes[0].isdigit()


class Invalid(Exception):
    """The scenario breaks a rule, so probtree must refuse it."""


OTHERWISE = Expr("otherwise", lambda path: True)


def enumerate_paths(stages):
    """Each possible path with its probability. Steps that are not taken stand in it as (none)."""
    found, rounds = [], rounds_of(stages)

    def enter(path, joint, index):
        if index == len(rounds):
            return found.append((path, joint))
        first = rounds[index][0]
        return go(path, joint, index, 0, first.times.on(path) if first.times else first.repeat or 1, [])

    def go(path, joint, index, taken, times, drawn):
        members = rounds[index]
        done, turn = divmod(taken, len(members))
        stage = members[turn]
        if not turn and (done == times or (done and stage.until and stage.until.on(path))):
            return enter(path, joint, index + 1)
        rule = next((n for n, (key, _) in enumerate(stage.rules) if key.on(path)), None)
        if rule is None:
            raise Invalid("no key")
        fork = stage.rules[rule][1]
        if fork == "skip" and len(members) > 1:
            fork = "weights", {NONE: 1}
        if fork in ("stop", "skip"):
            return enter(path, joint, len(rounds) if fork == "stop" else index + 1)
        kind, amounts = fork
        amounts = {name: n.on(path) if isinstance(n, Expr) else n for name, n in amounts.items()}
        if None in amounts.values() or min(amounts.values()) < 0:
            raise Invalid("no such amount")
        if kind == "urn" and not stage.replace:
            amounts = {name: count - drawn.count((turn, rule, name)) for name, count in amounts.items()}
        if not sum(amounts.values()):
            raise Invalid("runs out")
        for name, amount in amounts.items():
            if amount:
                share = Fraction(amount, sum(amounts.values()))
                longer = [*path, (stage.name, name)]
                go(longer, joint * share, index, taken + 1, times, [*drawn, (turn, rule, name)])
        return None

    enter([], Fraction(1), 0)
    return found


def rounds_of(stages):
    rounds = []
    for stage in stages:
        rounds.append([*rounds.pop(), stage] if stage.joins else [stage])
    return rounds


def as_dict(stages):
    def fork(entry):
        if entry in ("stop", "skip"):
            return entry
        kind, amounts = entry
        texts = {name: n.text if isinstance(n, Expr) else str(n) for name, n in amounts.items()}
        total = " + ".join(texts.values())
        return {kind: {name: f"{n}/({total})" if kind == "branches" else n for name, n in texts.items()}}

    def written(stage):
        entry = {"name": stage.name, "outcomes": stage.outcomes}
        if len(stage.rules) == 1:
            entry |= fork(stage.rules[0][1])
        else:
            entry["given"] = {key.text: fork(value) for key, value in stage.rules}
        if any(value[0] == "urn" for _, value in stage.rules):
            entry["replace"] = stage.replace
        return entry

    entries = []
    for first, *others in rounds_of(stages):
        entry = {"stages": list(map(written, [first, *others]))} if others else written(first)
        if first.repeat:
            entry["repeat"] = first.times.text if first.times else first.repeat
        if first.until:
            entry["until"] = first.until.text
        entries.append(entry)
    return {"stages": entries}


def with_names(stages):
    """The same stages with a name for each key, `until`, `repeat` and amount, and what the names stand for."""
    meanings = {}

    def named(part):
        if not isinstance(part, Expr) or part is OTHERWISE:
            return part
        return part._replace(text=meanings.setdefault(part.text, f"name{len(meanings)}"))

    def rule(key, fork):
        is_end = isinstance(fork, str)
        return named(key), fork if is_end else (fork[0], {name: named(n) for name, n in fork[1].items()})

    renamed = [
        stage._replace(
            rules=[rule(*r) for r in stage.rules], until=named(stage.until), times=named(stage.times)
        )
        for stage in stages
    ]
    return renamed, {name: text for text, name in meanings.items()}


def with_letter(stages, rng, value):
    """The same stages at k = value, with k in some of the amounts that are not 0."""

    def amount(n):
        is_lettered = isinstance(n, int) and n and rng.random() < 0.4
        return Expr(f"(k + {n})", lambda path: value + n) if is_lettered else n

    def fork(entry):
        return (
            entry if isinstance(entry, str) else (entry[0], {name: amount(n) for name, n in entry[1].items()})
        )

    return [stage._replace(rules=[(key, fork(entry)) for key, entry in stage.rules]) for stage in stages]


def probability(paths, event, given=OTHERWISE):
    total = sum(joint for path, joint in paths if given.on(path))
    return sum(joint for path, joint in paths if given.on(path) and event.on(path)) / total if total else None


def steps(path, stage):
    return [outcome for name, outcome in path if name == stage.name and outcome != NONE]


def values(path, stage):
    return sorted(map(int, steps(path, stage)))


def random_round_event(rng, stages, stage, ordered):
    """Its function gives a truth for each round of the stage in which a step is taken."""
    members = next(members for members in rounds_of(stages) if stage in members)
    partner, outcome = rng.choice(members), rng.choice(stage.outcomes)

    def rounds(path):
        columns = [[o for name, o in path if name == member.name] for member in members]
        rows = (
            dict(zip((m.name for m in members), row, strict=True))
            for row in zip_longest(*columns, fillvalue=NONE)
        )
        return [row for row in rows if set(row.values()) != {NONE}]

    def each(text, holds):
        return Expr(
            text, lambda path: [holds(row[stage.name], row[partner.name], path) for row in rounds(path)]
        )

    other, wanted = rng.choice(stages), rng.choice(partner.outcomes)
    whole = Expr(
        f"count({other.name} = {other.outcomes[0]})", lambda p: steps(p, other).count(other.outcomes[0])
    )
    if other.is_numeric:
        whole = Expr(f"highest({other.name}, 1)", lambda path: sum(values(path, other)[-1:]))
    options = [
        each(
            f"{stage.name} = {outcome} or {whole.text} > 1",
            lambda own, _, p: own == outcome or whole.on(p) > 1,
        )
    ]
    if partner != stage:
        text = f"{stage.name} = {outcome} and not ({partner.name} = {wanted})"
        options.append(each(text, lambda own, mate, _: own == outcome and mate != wanted))
    if stage.is_numeric:
        options.append(
            each(f"{stage.name} >= {whole.text}", lambda own, _, p: own != NONE and int(own) >= whole.on(p))
        )
    if ordered:
        step = random_step(rng, stage)
        options.append(each(f"{stage.name} = {step.text}", lambda own, _, path: own == step.on(path)))
    return rng.choice(options)


def random_step(rng, stage):
    """Its function gives the outcome, or None if the step is not taken."""
    position = rng.choice([*range(1, stage.repeat + 1), -1, -min(2, stage.repeat)]) if stage.repeat else 1

    def outcome(path):
        taken = [o for name, o in path if name == stage.name] if position > 0 else steps(path, stage)
        found = taken[position - (position > 0)] if len(taken) >= abs(position) else None
        return None if found == NONE else found

    return Expr(f"{stage.name}[{position}]" if stage.repeat else stage.name, outcome)


def random_quantity(rng, stages, depth=2, ordered=True):
    stage = rng.choice(stages)
    outcome = rng.choice(stage.outcomes)
    if depth and rng.random() < 0.4:
        left, right = (random_quantity(rng, stages, depth - 1, ordered) for _ in range(2))
        sign, function = rng.choice([("+", operator.add), ("-", operator.sub), ("*", operator.mul)])
        if rng.random() < 0.3:
            constant = Fraction(rng.randint(1, 5), rng.randint(1, 2))
            right = Expr(f"({constant})", lambda path: constant)

        def both(path):
            values = left.on(path), right.on(path)
            return None if None in values else function(*values)

        return Expr(f"({left.text} {sign} {right.text})", both)
    options = [
        Expr(f"count({stage.name} = {outcome})", lambda path: steps(path, stage).count(outcome)),
        Expr(f"count({stage.name})", lambda path: len(steps(path, stage))),
        Expr(
            f"(count({stage.name} != {outcome}) mod 2)",
            lambda path: sum(o != outcome for o in steps(path, stage)) % 2,
        ),
    ]
    options.append(Expr(f"distinct({stage.name})", lambda path: len(set(steps(path, stage)))))
    if stage.repeat:
        each = random_round_event(rng, stages, stage, ordered)
        options.append(Expr(f"count({each.text})", lambda path: sum(each.on(path))))
    if stage.is_numeric:
        step, kept = random_step(rng, stage), rng.randint(1, stage.repeat or 1)
        options += [
            Expr(f"highest({stage.name}, {kept})", lambda path: sum(values(path, stage)[-kept:])),
            Expr(f"lowest({stage.name}, {kept})", lambda path: sum(values(path, stage)[:kept])),
        ]
        options.append(Expr(f"sum({stage.name})", lambda path: sum(map(int, steps(path, stage)))))
        options += [Expr(step.text, lambda path: step.on(path) and int(step.on(path)))] * ordered
    return rng.choice(options)


def random_event(rng, stages, depth=2, ordered=True):
    """Without `ordered`, only how often each outcome occurs matters."""
    if depth and rng.random() < 0.4:
        one, other = (random_event(rng, stages, depth - 1, ordered) for _ in range(2))
        return rng.choice(
            [
                Expr(f"not ({one.text})", lambda path: not one.on(path)),
                Expr(f"({one.text} and {other.text})", lambda path: one.on(path) and other.on(path)),
                Expr(f"({one.text} or {other.text})", lambda path: one.on(path) or other.on(path)),
            ]
        )
    stage = rng.choice(stages)
    name, outcome, step, second = (
        stage.name,
        rng.choice(stage.outcomes),
        *(random_step(rng, stage) for _ in range(2)),
    )
    sign, bound, quantity = (
        rng.choice(list(RELATIONS)),
        rng.randint(0, 4),
        random_quantity(rng, stages, 1, ordered),
    )
    sequence = rng.choices(stage.outcomes, k=rng.randint(1, stage.repeat or 1))
    compared = Expr(
        f"{quantity.text} {sign} {bound}",
        lambda path: (v := quantity.on(path)) is not None and RELATIONS[sign](v, bound),
    )
    options = [
        compared,
        compared,
        Expr(f"any({name} = {outcome})", lambda path: outcome in steps(path, stage)),
        Expr(f"all({name} = {outcome})", lambda path: set(steps(path, stage)) == {outcome}),
        Expr(f"same({name})", lambda path: len(set(steps(path, stage))) == 1),
        Expr(f"different({name})", lambda path: len(set(steps(path, stage))) == len(steps(path, stage))),
        Expr(
            f"(at most {bound} {name} = {outcome})", lambda path: steps(path, stage).count(outcome) <= bound
        ),
        Expr(f"{quantity.text} is odd", lambda path: (v := quantity.on(path)) is not None and v % 2 == 1),
    ]
    if stage.repeat:
        each = random_round_event(rng, stages, stage, ordered)
        options += [
            Expr(f"any({each.text})", lambda path: any(each.on(path))),
            Expr(f"all({each.text})", lambda path: set(each.on(path)) == {True}),
        ]
    if ordered or not stage.repeat:
        options += [
            Expr(f"{step.text} = {outcome}", lambda path: step.on(path) == outcome),
            Expr(f"{step.text} != {outcome}", lambda path: step.on(path) not in (None, outcome)),
            Expr(f"{step.text} in {{{', '.join(sequence)}}}", lambda path: step.on(path) in sequence),
            Expr(
                f"{step.text} = {second.text}",
                lambda path: step.on(path) is not None and step.on(path) == second.on(path),
            ),
            Expr(f"{name} = [{', '.join(sequence)}]", lambda path: steps(path, stage) == sequence),
        ]
    if ordered:
        options.append(
            Expr(f"last = {outcome}", lambda path: [o for _, o in path if o != NONE][-1:] == [outcome])
        )
    return rng.choice(options)


def random_stages(rng, longest=3, ordered=True):
    stages = []
    for name in ["Alpha", "Beta", "Gamma"][: rng.randint(1, 3)]:
        size = rng.randint(2, 3)
        outcomes = (
            [str(n) for n in rng.sample(range(6), size)]
            if rng.random() < 0.4
            else [name[0] + c for c in "xyz"[:size]]
        )
        is_long = not any(stage.repeat and stage.repeat > 3 for stage in stages)
        repeat = rng.choice([None, rng.randint(1, longest if is_long else 2)])
        stage = Stage(name, outcomes, repeat, replace=rng.random() < 0.5)
        visible = [*stages, stage] if repeat and ordered else stages
        keys = {
            key.text: key
            for key in (
                random_event(rng, visible, 1, ordered) for _ in range(rng.randint(0, 2) * bool(visible))
            )
        }
        rules = [
            (key, _random_fork(rng, outcomes, bool(keys) and key is not OTHERWISE))
            for key in [*keys.values(), OTHERWISE]
        ]
        until = random_event(rng, visible, 1) if repeat and ordered and rng.random() < 0.4 else None
        stages.append(stage._replace(rules=rules, until=until))
    return stages


def random_rounds(rng):
    """Stages that repeat in turn, and amounts and repeats that depend on the path."""
    stages, repeat, first = [], rng.randint(1, 3), rng.randint(0, 1)
    for index, name in enumerate(["Alpha", "Beta", "Gamma"]):
        outcomes = rng.choice([[str(n) for n in rng.sample(range(4), 2)], [name[0] + "x", name[0] + "y"]])
        own = repeat if index - first in (0, 1) else rng.choice([None, 2])
        stages.append(Stage(name, outcomes, own, joins=index == first + 1 and rng.random() < 0.8))
    for index, stage in enumerate(stages):
        end = index + 1 + any(later.joins for later in stages[index + 1 : index + 2])
        visible = stages[: end if stage.repeat else index]
        keys = [random_event(rng, visible, 1)] if visible and rng.random() < 0.5 else []
        rules = [(key, _random_fork(rng, stage.outcomes, key in keys)) for key in [*keys, OTHERWISE]]
        stage = stage._replace(rules=rules, replace=rng.random() < 0.6)
        if visible and rng.random() < 0.5:
            amounts = rules[-1][1][1]
            amounts[stage.outcomes[0]] = random_quantity(rng, visible, 0)
            amounts[stage.outcomes[1]] += 1
            stage = stage._replace(replace=True)
        if stage.repeat and not stage.joins and rng.random() < 0.4:
            stage = stage._replace(until=random_event(rng, visible, 1))
        if stage.repeat and not stage.joins and index and rng.random() < 0.4:
            stage = stage._replace(times=_random_times(rng, stages[0], stage.repeat))
        stages[index] = stage
    return stages


def _random_times(rng, stage, most):
    outcome = rng.choice(stage.outcomes)
    return Expr(
        f"max(0, {most} - count({stage.name} = {outcome}))",
        lambda path: max(0, most - steps(path, stage).count(outcome)),
    )


def _random_fork(rng, outcomes, may_end):
    if may_end and rng.random() < 0.3:
        return rng.choice(["stop", "skip"])
    amounts = {name: rng.choice([0, 1, 2, 3, 5, 7]) for name in outcomes}
    amounts[rng.choice(outcomes)] += 1
    if rng.random() < 0.08:
        amounts[NONE] = 1
    return rng.choice(["branches", "weights", "urn"]), amounts
