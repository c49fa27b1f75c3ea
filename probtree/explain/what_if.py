"""The words that go with a sweep or a simulation, in a table and under a figure."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import groupby
from typing import TYPE_CHECKING

from probtree.explain.answers import interval
from probtree.model.expressions import ALWAYS, Event, conjuncts
from probtree.notation import Node, NumberPolicy, label, message, plural
from probtree.notation.equations import ended, ending
from probtree.notation.nodes import ELLIPSIS, Equation, is_exact, joined, spaced
from probtree.notation.policy import RESULT_DIGITS, in_full
from probtree.query.printer import Printer
from probtree.solve.sweep import Sweep, SweepPoint

if TYPE_CHECKING:
    from probtree.solve.decisions.switches import Switch

_MOST_STEPS = 6  # of a case that is told in full
_MOST_CHANGES = 3  # told for one switch


def setting(sweep: Sweep, at: Fraction) -> Node:
    """A value of the varied name, in the style in which the others were typed."""
    return in_full(at, "decimal" if sweep.style == "whole" else sweep.style)


def gaps(sweep: Sweep, columns: Iterable[Sequence[SweepPoint]]) -> list[Node]:
    """A sentence for each stretch of values at which a query has none."""
    notes: list[Node] = []
    for points in columns:
        for is_gap, stretch in groupby(points, lambda point: bool(point.error)):
            first, *rest = stretch
            if is_gap:
                start = setting(sweep, first.at)
                values = interval(start, setting(sweep, rest[-1].at)) if rest else start
                note = message("Undefined at {name} = {values}", name=sweep.name, values=values)
                notes.append(
                    spaced(note, first.error if sweep.solver.scenario.conventions.is_english else "", by=": ")
                )
    return list(dict.fromkeys(notes))


def option_names(sweep: Sweep, values: Iterable[Fraction], printer: Printer) -> dict[str, Node]:
    """The first decision's options at any of these values."""
    options = dict.fromkeys(option for at in values for option in sweep.options(at))
    return {option: printer.taken(sweep.first_decision, option) for option in options}


def _switch_value(sweep: Sweep, switch: Switch, digits: int | None = None) -> Equation:
    """`= 7/30 ≈ 0.2333`, or just `= 0.25`."""
    forms = NumberPolicy().answer(switch.at, digits or RESULT_DIGITS)
    if isinstance(switch.at, Fraction) and is_exact(forms[-1]):
        return ending(setting(sweep, switch.at))
    return ending(*forms)


def switch_notes(
    sweep: Sweep, most: int | None = None, uses_labels: bool = False, digits: int | None = None
) -> list[Node]:
    """A sentence for each change of the best policy."""
    scenario = sweep.solver.scenario
    printer, notes = Printer(sweep.solver.names, uses_labels), list[Node]()
    for switch in sweep.switches[:most]:
        at = ended(sweep.name, _switch_value(sweep, switch, digits))
        for step, known, *options in switch.changes[:_MOST_CHANGES]:
            before, after = (label(scenario.label(step, o) if uses_labels else o) for o in options)
            parts = {"setting": at, "decision": printer.heading(step), "before": before, "after": after}
            if known == ALWAYS:
                notes.append(message("At {setting}, {decision} changes from {before} to {after}.", **parts))
            else:
                parts["case"] = _case(printer, known)
                notes.append(
                    message("At {setting}, {decision} changes from {before} to {after}, if {case}.", **parts)
                )
        if len(switch.changes) > _MOST_CHANGES:
            notes.append(message("At {setting}, the best option changes in further cases too.", setting=at))
    if sweep.may_have_more_switches:
        notes.append(
            message("The search stopped at its limit; the best policy may change at other values too.")
        )
    elif most and len(sweep.switches) > most:
        notes.append(message("The best policy changes again at higher values of {name}.", name=sweep.name))
    return notes


def _case(printer: Printer, known: Event) -> Node:
    """A long path by its last steps."""
    if len(steps := conjuncts(known)) <= _MOST_STEPS:
        return printer.expression(known)
    return joined("list", [ELLIPSIS, *map(printer.expression, steps[-2:])])


def runs_note(count: int, seed: int) -> Node:
    return plural(
        "{runs} simulated run, with seed {seed}.",
        "{runs} simulated runs, with seed {seed}.",
        count,
        runs=count,
        seed=str(seed),
    )
