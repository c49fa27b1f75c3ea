"""Answers as lines of text and as JSON."""

from __future__ import annotations

import json
from fractions import Fraction
from functools import partial

from probtree.explain.answers import answer_ending, policy_line, truth
from probtree.letters import evaluated, has_letters
from probtree.model.arithmetic import Real
from probtree.notation import ENGLISH, Conventions, label, message, plain
from probtree.notation.formulas import in_python
from probtree.numbers import exact_text, magnitude
from probtree.solve import Result, Value


class _JsonNumber(str):
    """A JSON number beyond the range of a float."""


def result_lines(result: Result, digits: int | None = None, conventions: Conventions = ENGLISH) -> list[str]:
    query, value, text = result.query.text, result.value, partial(plain, conventions=conventions)
    if isinstance(value, bool):
        lines = [text(message("{answer}: {verdict}", answer=query, verdict=truth(value)))]
    elif isinstance(value, list):
        lines = [query, *(f"  {text(policy_line(case))}" for case in value)]
    elif isinstance(value, dict):
        names = [text(label(name)) for name in value]
        width = max(map(len, names))
        lines = [
            query,
            *(
                f"  {name:<{width}} {text(answer_ending(p, digits))}"
                for name, p in zip(names, value.values(), strict=True)
            ),
        ]
    else:
        lines = [f"{query} {text(answer_ending(value, digits))}"]
    return [*lines, f"  ({text(result.note)})"] if result.note else lines


def result_fields(result: Result) -> dict[str, object]:
    fields = {"query": result.query.text, **value_fields(result.value)}
    return fields | {"note": plain(result.note)} if result.note else fields


def value_fields(value: Value) -> dict[str, object]:
    fields: dict[str, object] = {}
    if isinstance(value, bool):
        fields["value"] = value
    elif isinstance(value, dict):
        fields["distribution"] = {name: number_fields(p) for name, p in value.items()}
    elif isinstance(value, list):
        fields["policy"] = [
            {"decision": c.decision, "case": c.case, "option": c.best[0], "ties": list(c.best[1:])}
            for c in value
        ]
    elif isinstance(value, tuple):
        fields["interval"] = [float(end) for end in value]
    else:
        fields |= number_fields(value)
    return fields


def number_fields(value: Real) -> dict[str, object]:
    if has_letters(value):
        return {"exact": None, "value": None, "formula": in_python(value)}
    value = evaluated(value)
    full = Fraction(value)
    power = magnitude(full) if full else 0
    number = (
        float(full) if abs(power) < 300 else _JsonNumber(f"{float(full / Fraction(10) ** power)}e{power}")
    )
    return {"exact": None if isinstance(value, float) else exact_text(full), "value": number}


def json_text(results: list[dict[str, object]], ascii_only: bool = False) -> str:
    """`{"results": […]}` with one result on each line."""

    def written(value: object) -> str:
        if isinstance(value, dict):
            return "{" + ", ".join(f"{written(key)}: {written(item)}" for key, item in value.items()) + "}"
        if isinstance(value, list):
            return "[" + ", ".join(map(written, value)) + "]"
        return value if isinstance(value, _JsonNumber) else json.dumps(value, ensure_ascii=ascii_only)

    return '{"results": [' + ",".join(f"\n  {written(result)}" for result in results) + "\n]}"
