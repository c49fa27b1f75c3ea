"""A JSON Schema of the scenario file, for completion in editors. The reader checks much more."""

from __future__ import annotations

import json
from typing import Any

from probtree.figure.options import CHOICES, Options
from probtree.render import FORMATS

Schema = dict[str, Any]

# Editors type a scalar by its look, whereas probtree reads each as text.
_SCALAR: Schema = {"type": ["string", "number", "boolean", "null"]}


def schema_text() -> str:
    return json.dumps(schema(), indent=1, ensure_ascii=False) + "\n"


def schema() -> Schema:
    amount = {**_SCALAR, "examples": ["rest", "unknown", "1/2"]}
    names: Schema = {"anyOf": [_list(_SCALAR), {"type": "string", "pattern": r"\.\.", "examples": ["1..6"]}]}
    amounts: Schema = {"anyOf": [_mapping(amount), _list({"anyOf": [amount, _mapping(amount)]})]}
    branches: Schema = {"anyOf": [amounts, names]}
    one_kind = _record(
        branches=("As under a stage.", branches),
        weights=("In proportion.", amounts),
        urn=("Whole counts.", amounts),
    )
    stage = _record(
        name=("The stage's name.", _SCALAR),
        branches=("Probabilities that sum to 1, or a list or range of equally likely outcomes.", branches),
        weights=("Outcomes in proportion.", amounts),
        urn=("Whole counts to draw from.", amounts),
        given=(
            "The first key that holds picks the fork.",
            _mapping({"anyOf": [branches, one_kind, {"enum": ["stop", "skip"]}]}),
        ),
        outcomes=("Names for the numbers in each row.", names),
        repeat=("How many steps, or a name for each.", {"anyOf": [_SCALAR, _list(_SCALAR)]}),
        replace=("Whether each draw is put back.", {**_SCALAR, "examples": [True, False]}),
        until=("The event that ends the stage, tested after each step.", _SCALAR),
        step=("For a level of 'tree': which step of a repeated stage it is, such as Draw[2].", _SCALAR),
    )
    branch = _record(
        p=("The branch's probability.", amount), then=("The fork after it.", {"$ref": "#/definitions/fork"})
    )
    question = _record(
        ask=("The query.", _SCALAR),
        text=("The question in words.", _SCALAR),
        answer=("An answer for 'probtree check' to judge.", {}),
        tolerance=("How far off an answer may be.", _SCALAR),
        points=("What the question is worth; the default is 1.", _SCALAR),
    )
    estimate = _record(
        name=("The parameter's name.", _SCALAR),
        prior=("Its distribution, such as gamma(shape=2, rate=0.2).", _SCALAR),
        likelihood=("The distribution of one observation, such as poisson(λ).", _SCALAR),
        data=("The observations.", _one_or_list(_SCALAR)),
    )
    scenario = _record(
        title=("The figure's title.", _SCALAR),
        text=("The exercise's wording, for worksheets.", _SCALAR),
        let=("Named numbers, which --set can override.", _mapping(_SCALAR)),
        unknowns=("Names of numbers that the facts fix.", _one_or_list(_SCALAR)),
        stages=(
            "The stages in order, or the names of the levels of 'tree'.",
            _list({"anyOf": [{**stage, "required": ["name"]}, _SCALAR]}),
        ),
        tree=("The tree, branch by branch.", {"$ref": "#/definitions/fork"}),
        chronology=("The order in which the stages of 'tree' happen.", _list(_SCALAR)),
        events=("Events whose branches the facts fix.", _list(_SCALAR)),
        estimate=("A continuous parameter, in place of a tree.", {**estimate, "required": ["name", "prior"]}),
        labels=("Text to show for outcomes and stages.", _mapping(_SCALAR)),
        payoff=("An amount for each event.", _mapping(_SCALAR)),
        facts=("Equations, or independent(A, B).", _one_or_list({"anyOf": [_SCALAR, _mapping(_SCALAR)]})),
        questions=("Queries to answer.", _list({"anyOf": [_SCALAR, {**question, "required": ["ask"]}]})),
        figures=(
            "Figures for 'probtree build', by file name.",
            _mapping({**_figure(), "type": ["object", "null"]}),
        ),
    )
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "probtree scenario",
        **scenario,
        "anyOf": [{"required": [key]} for key in ("stages", "tree", "events", "estimate")],
        "definitions": {
            "fork": {"anyOf": [_mapping({"anyOf": [amount, {**branch, "required": ["p"]}]}), names]}
        },
    }


def _figure() -> Schema:
    options: dict[str, tuple[str, Schema]] = {}
    for field in Options._fields:
        name = field.replace("_", "-")
        is_flag = isinstance(Options._field_defaults[field], bool) and field != "title"
        kind: Schema = (
            {"enum": list(CHOICES[name])} if name in CHOICES else {"type": "boolean"} if is_flag else {}
        )
        options[name] = f"As 'probtree render --{name}'.", kind
    return _record(
        **options,
        colors=options["colours"],
        set=("Numbers under 'let' to override for this figure.", {}),
        format=("This figure's formats.", {"examples": list(FORMATS)}),
    )


def _record(**properties: tuple[str, Schema]) -> Schema:
    described = {key: {"description": text, **kind} for key, (text, kind) in properties.items()}
    return {"type": "object", "properties": described, "additionalProperties": False}


def _mapping(values: Schema) -> Schema:
    return {"type": "object", "additionalProperties": values}


def _list(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def _one_or_list(item: Schema) -> Schema:
    return {"anyOf": [item, _list(item)]}
