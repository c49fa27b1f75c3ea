"""Sweeps and simulated values as lines of text and as JSON."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import TYPE_CHECKING

from probtree.api.results import number_fields, result_fields, result_lines, value_fields
from probtree.errors import ProbtreeError
from probtree.explain.answers import answer_ending, short_answer
from probtree.explain.what_if import gaps, option_names, runs_note, setting, switch_notes
from probtree.model.expressions import ALWAYS, Least, Measure, contains
from probtree.notation import Node, NumberPolicy, label, message, plain
from probtree.notation.equations import unsigned
from probtree.notation.policy import RESULT_DIGITS
from probtree.numbers import exact_text
from probtree.query.literals import rising_if_numbers
from probtree.query.printer import Printer
from probtree.render.terminal import table_lines
from probtree.solve import Result, Value
from probtree.solve.sweep import Sweep, SweepPoint

if TYPE_CHECKING:
    from probtree.solve.simulation import Simulation

_LONGEST_CELL = 24  # characters; past these, a value goes without its fraction


def sweep_lines(sweep: Sweep, queries: Sequence[str], digits: int | None) -> list[str]:
    """A row for each value, and a column for each query, entry of a distribution or first option."""
    columns, conventions = sweep.tabulate(queries), sweep.solver.scenario.conventions
    table: list[list[Node]] = [[sweep.name, *(setting(sweep, at) for at in sweep.values)]]
    for query, points in zip(queries, columns, strict=True):
        entries = _entries(points)
        for entry in entries:
            values = (p.value.get(entry, Fraction(0)) if isinstance(p.value, dict) else None for p in points)
            table.append(
                [
                    message("{name}: {label}", name=query, label=label(entry)),
                    *(_cell(value, digits) for value in values),
                ]
            )
        if not entries:
            table.append([query, *(_cell(point.value, digits) for point in points)])
    for option, name in option_names(sweep, sweep.values, Printer(sweep.solver.names)).items():
        table.append([name, *(_cell(sweep.options(at).get(option), digits) for at in sweep.values)])
    notes = [f"  ({plain(note, conventions)})" for note in gaps(sweep, columns)]
    rows = [[plain(cell, conventions) for cell in row] for row in zip(*table, strict=True)]
    switches = switch_notes(sweep, digits=digits)
    if sweep.solver.has_policy and not switches:
        switches = [message("No change of the best policy was found in this range.")]
    return [*table_lines(rows), *notes, *(plain(switch, conventions) for switch in switches)]


def _entries(points: Sequence[SweepPoint]) -> list[str]:
    names = list(dict.fromkeys(name for p in points if isinstance(p.value, dict) for name in p.value))
    return rising_if_numbers(names)


def _cell(value: Value | None, digits: int | None) -> Node:
    if value is None or isinstance(value, dict):
        return message("undefined")
    if isinstance(value, bool | list):
        return short_answer(value)
    end = answer_ending(value, digits)
    is_long = len(plain(end)) > _LONGEST_CELL
    return unsigned(type(end)(end.sides[-1:]) if is_long else end)


def sweep_fields(sweep: Sweep, queries: Sequence[str]) -> list[dict[str, object]]:
    columns = zip(queries, sweep.tabulate(queries), strict=True)
    options = [{o: number_fields(value) for o, value in sweep.options(at).items()} for at in sweep.values]
    return [_query_fields(sweep, query, points, options) | _switch_fields(sweep) for query, points in columns]


def _switch_fields(sweep: Sweep) -> dict[str, object]:
    if not sweep.solver.has_policy:
        return {}
    printer, scenario = Printer(sweep.solver.names), sweep.solver.scenario
    switches = [
        number_fields(at)
        | {
            "changes": [
                {
                    "decision": scenario.step_name(step),
                    "case": "" if known == ALWAYS else plain(printer.expression(known)),
                    "from": before,
                    "to": after,
                }
                for step, known, before, after in changes
            ]
        }
        for at, changes in sweep.switches
    ]
    return {"switches": switches} | ({"more_switches": True} if sweep.may_have_more_switches else {})


def _query_fields(
    sweep: Sweep, query: str, points: Sequence[SweepPoint], options: Sequence[object]
) -> dict[str, object]:
    """The result at the file's own value, if it has one there, with the sweep."""
    fields: dict[str, object] = {"query": query, "exact": None, "value": None}
    with suppress(ProbtreeError):
        fields = result_fields(sweep.solver.answer(query))
    rows = [
        _point_fields(p) | ({"options": own} if own else {}) for p, own in zip(points, options, strict=True)
    ]
    return fields | {"vary": sweep.name, "sweep": rows}


def _point_fields(point: SweepPoint) -> dict[str, object]:
    at = int(point.at) if point.at.denominator == 1 else number_fields(point.at)["value"]
    fields = {"at": at, "at_exact": exact_text(point.at), "exact": None, "value": None}
    return fields | ({"error": point.error} if point.value is None else value_fields(point.value))


def _simulated(simulation: Simulation, result: Result) -> tuple[Value | None, Node]:
    """The value, or else why there is none. A truth, a constant or a `least` has neither."""
    expression = result.query.expression
    has_measure = contains(expression, Measure)
    is_search = contains(expression, Least)
    if isinstance(result.value, bool) or is_search or not (has_measure or isinstance(result.value, dict)):
        return None, ""
    try:
        value = simulation.evaluate(expression)
    except ProbtreeError:
        return None, message(
            "no simulated value: in these runs its condition never occurs, or it is undefined"
        )
    if isinstance(value, dict) and isinstance(result.value, dict):
        return defaultdict(Fraction, value), ""
    return value, ""


def simulation_lines(simulation: Simulation, results: Sequence[Result], digits: int | None) -> list[str]:
    lines = [line for result in results for line in _simulated_lines(simulation, result, digits)]
    return [*lines, plain(runs_note(simulation.count, simulation.seed), simulation.scenario.conventions)]


def _simulated_lines(simulation: Simulation, result: Result, digits: int | None) -> list[str]:
    value, reason = _simulated(simulation, result)
    conventions = simulation.scenario.conventions
    lines = result_lines(result, digits, conventions)
    values: Sequence[Fraction | float]
    if isinstance(value, dict) and isinstance(result.value, dict):
        start, values = 1, [value[name] for name in result.value]
    elif isinstance(value, Fraction | float):
        start, values = 0, [value]
    else:
        return [*lines, f"  ({plain(reason, conventions)})"] if reason else lines
    numbers = (NumberPolicy().decimal(value, digits or RESULT_DIGITS) for value in values)
    cells = (plain(message("simulated {value}", value=number), conventions) for number in numbers)
    stop = start + len(values)
    lines[start:stop] = table_lines(list(zip(lines[start:stop], cells, strict=True)))
    return lines


def simulated_fields(simulation: Simulation, result: Result) -> dict[str, object]:
    value, reason = _simulated(simulation, result)
    fields = result_fields(result)
    if isinstance(entries := fields.get("distribution"), dict):
        for name, entry in entries.items():
            entry["simulated"] = float(value[name]) if isinstance(value, dict) else None
    elif reason or value is not None:
        fields["simulated"] = number_fields(value)["value"] if isinstance(value, Fraction | float) else None
    if reason:
        fields["note"] = "; ".join(filter(None, [str(fields.get("note", "")), plain(reason)]))
    return fields | {"runs": simulation.count, "seed": simulation.seed}
