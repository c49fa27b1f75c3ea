"""Answers as lines of text and as JSON."""

from __future__ import annotations

import json
from fractions import Fraction
from typing import Any

from probtree.model.arithmetic import Real
from probtree.numbers import Format, both_ways, exact_text, magnitude
from probtree.solve import Result


class _Numeral(str):
    """A JSON number beyond the range of a float."""


def result_lines(result: Result, digits: int | None = None) -> list[str]:
    query, value = result.query.text, result.value
    if isinstance(value, bool):
        lines = [f"{query}: {str(value).lower()}"]
    elif isinstance(value, dict):
        width = max(map(len, value))
        lines = [
            query,
            *(f"  {name:<{width}} {both_ways(p, digits=digits or 4)}" for name, p in value.items()),
        ]
    elif isinstance(value, tuple):
        low, high = (Format("decimal", digits or 6).value(end) for end in value)
        lines = [f"{query} {'=' if low.exact and high.exact else '≈'} {low.text} to {high.text}"]
    else:
        lines = [f"{query} {both_ways(value, digits=digits or (6 if isinstance(value, float) else 4))}"]
    return [*lines, f"  ({result.note})"] if result.note else lines


def result_fields(result: Result) -> dict[str, Any]:
    value = result.value
    fields: dict[str, Any] = {"query": result.query.text}
    if isinstance(value, bool):
        fields["value"] = value
    elif isinstance(value, dict):
        fields["distribution"] = {name: _number_fields(p) for name, p in value.items()}
    elif isinstance(value, tuple):
        fields["interval"] = [float(end) for end in value]
    else:
        fields |= _number_fields(value)
    return fields | {"note": result.note} if result.note else fields


def _number_fields(value: Real) -> dict[str, Any]:
    full = Fraction(value)
    power = magnitude(full) if full else 0
    number = float(full) if abs(power) < 300 else _Numeral(f"{float(full / Fraction(10) ** power)}e{power}")
    return {"exact": None if isinstance(value, float) else exact_text(full), "value": number}


def json_text(results: list[dict[str, Any]], ascii_only: bool = False) -> str:
    """`{"results": […]}` with one result on each line."""

    def written(value: Any) -> str:
        if isinstance(value, dict):
            return "{" + ", ".join(f"{written(key)}: {written(item)}" for key, item in value.items()) + "}"
        return value if isinstance(value, _Numeral) else json.dumps(value, ensure_ascii=ascii_only)

    return '{"results": [' + ",".join(f"\n  {written(result)}" for result in results) + "\n]}"
