"""A JSON Schema of the scenario file, for completion in editors. It accepts all that the reader takes."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable

from probtree.figure.options import CHOICES, OPTION_NAMES, Options
from probtree.notation.conventions import CHOICES as CONVENTIONS
from probtree.notation.conventions import languages
from probtree.read.decisions import GOALS
from probtree.read.exercise import BLANKS, FIGURES
from probtree.read.language import SPELLINGS
from probtree.read.nodes import TRUTHS
from probtree.render import FORMATS

Schema = dict[str, object]
Key = tuple[str, Schema]  # a key's description, and what its value may be

# Editors type a scalar by its look, whereas probtree reads each as text.
_SCALAR: Schema = {"type": ["string", "number", "boolean", "null"]}
_EMPTY: Schema = {"type": "null"}


def schema_text() -> str:
    return json.dumps(schema(), indent=1, ensure_ascii=False) + "\n"


def schema() -> Schema:
    records = {
        "scenario": _scenario_keys(),
        "stage": _stage_keys(),
        "case": {kind: _stage_keys()[kind] for kind in ("branches", "weights", "urn", "decision")},
        "branch": {
            "p": ("The branch's probability.", _ref("amount")),
            "then": ("The fork after it.", _ref("fork")),
            "payoff": ("What a path through this branch earns.", _SCALAR),
        },
        "question": _question_keys(),
        "group": {"text": ("What the parts share.", _SCALAR), "parts": ("(a), (b), (c).", _ref("parts"))},
        "worksheet": _worksheet_keys(),
        "pick": {
            "pick": ("The values that variants choose from.", _ref("names")),
            "step": ("The distance between the values of a range.", _SCALAR),
        },
        "estimate": _estimate_keys(),
        "figure": _figure_keys(),
        "conventions": {
            key: (f"How to write '{key}'.", _one_of_words((*choices, *SPELLINGS[key])))
            for key, choices in CONVENTIONS.items()
        },
    }
    letter = {"pattern": r"^\(?[a-zA-Z][).]?$"}
    lettered: Schema = {"type": "object", "additionalProperties": _ref("asked"), "propertyNames": letter}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "probtree scenario",
        "allOf": [_ref("scenario"), _requires("stages|tree|events|estimate")],
        "definitions": {
            **{name: _record(name, keys) for name, keys in records.items()},
            "amount": {**_SCALAR, "examples": ["rest", "unknown", "1/2"]},
            "asked": _any(_SCALAR, _with("question", "ask"), _with("question", "text")),
            "parts": _any(_list(_any(_ref("asked"), lettered)), lettered, _SCALAR),
            "amounts": _any(_mapping(_ref("amount")), _list(_ref("amount"))),
            "names": _any(_list(_SCALAR), {"type": "string", "pattern": r"\.\.", "examples": ["1..6"]}),
            "fork": _any(_mapping(_any(_ref("amount"), _with("branch", "p"))), _ref("names"), _decision()),
        },
    }


def _decision() -> Schema:
    options = _any(_mapping(_any(_ref("branch"), _EMPTY)), _ref("names"))
    return {
        **_record("fork/anyOf/2", {"decision": ("The options to choose from.", options)}),
        "minProperties": 1,
    }


def _scenario_keys() -> dict[str, Key]:
    return {
        "title": ("The figure's title.", _SCALAR),
        "text": ("The exercise's wording, for worksheets.", _SCALAR),
        "language": ("Of all that pupils see.", _one_of_words(languages())),
        "conventions": ("Notation, in place of the language's.", _ref("conventions")),
        "let": ("Named numbers, which --set can override.", _mapping(_any(_SCALAR, _with("pick", "pick")))),
        "require": ("Conditions that each variant must meet.", _one_or_list(_SCALAR)),
        "symbols": ("Names with no value. Answers are formulas in them.", _one_or_list(_SCALAR)),
        "unknowns": ("Names of numbers that the facts fix.", _one_or_list(_SCALAR)),
        "stages": (
            "The stages in order, or the names of the levels of 'tree'.",
            _any(_list(_any(_with("stage", "name|stages"), _SCALAR, _list(_ref("stage")))), _SCALAR),
        ),
        "tree": ("The tree, branch by branch.", _ref("fork")),
        "chronology": ("The order in which the stages of 'tree' happen.", _list(_one_or_list(_SCALAR))),
        "events": ("Events whose branches the facts fix.", _ref("names")),
        "estimate": (
            "A continuous parameter, in place of a tree.",
            _any(_with("estimate", "name", "prior"), _list(_ref("estimate"))),
        ),
        "define": ("Names for events and quantities.", _mapping(_SCALAR)),
        "labels": ("Text to show for outcomes and stages.", _mapping(_SCALAR)),
        "payoff": ("An amount for each event.", _mapping(_SCALAR)),
        "goal": ("Whether decisions make the payoff greatest or, for costs, least.", _one_of_words(GOALS)),
        "utility": ("A formula in payoff, whose mean the decisions go by.", _SCALAR),
        "facts": ("Equations, or independent(A, B).", _one_or_list(_any(_SCALAR, _mapping(_SCALAR)))),
        "questions": (
            "Queries to answer.",
            _any(_list(_any(_ref("asked"), _with("group", "parts"))), _ref("parts")),
        ),
        "parts": ("Questions that are lettered (a), (b), (c).", _ref("parts")),
        "worksheet": ("The figure to fill in.", _any(_ref("worksheet"), _worksheet_keys()["figure"][1])),
        "figures": ("Figures for 'probtree build', by file name.", _mapping(_any(_ref("figure"), _EMPTY))),
    }


def _stage_keys() -> dict[str, Key]:
    branches = _any(_ref("amounts"), _ref("names"))
    return {
        "name": ("The stage's name.", _SCALAR),
        "branches": ("Probabilities that sum to 1, or a list or range of equally likely outcomes.", branches),
        "weights": ("Outcomes in proportion.", _ref("amounts")),
        "urn": ("Whole counts to draw from, or a list or range with one of each.", branches),
        "given": (
            "The first key that holds picks the fork.",
            _mapping(_any(branches, _ref("case"), _one_of_words(["stop", "skip"]))),
        ),
        "outcomes": ("Names for the numbers in each row.", _ref("names")),
        "repeat": (
            "How many steps, which may depend on the path, or a name for each.",
            _one_or_list(_SCALAR),
        ),
        "replace": ("Whether each draw is put back.", _truth()),
        "until": ("The event that ends the stage, tested after each step or round.", _SCALAR),
        "stages": ("The stages of one round, with 'repeat' or 'until'.", _list(_with("stage", "name"))),
        "decision": ("The options to choose from.", _ref("names")),
        "hidden": ("Whether decisions are taken without knowing this stage.", _truth()),
        "step": ("For a level of 'tree': which step of a repeated stage it is, such as Draw[2].", _SCALAR),
    }


def _question_keys() -> dict[str, Key]:
    return {
        "ask": ("The query.", _SCALAR),
        "text": ("The question in words.", _SCALAR),
        "answer": ("An answer for 'probtree check' to judge.", {}),
        "tolerance": ("How far off an answer may be.", _SCALAR),
        "precision": (
            "The form that an answer must have.",
            {**_SCALAR, "examples": ["3 dp", "3 sf", "exact", "lowest terms"]},
        ),
        "points": ("What the question is worth; the default is 1.", _SCALAR),
        "marks": ("The same as 'points'.", _SCALAR),
        "lines": ("The room to answer on a worksheet, in lines.", _SCALAR),
    }


def _worksheet_keys() -> dict[str, Key]:
    return {
        "figure": ("Its kind.", {**_SCALAR, "examples": list(FIGURES)}),
        "joints": ("Whether a tree has its joint probabilities.", _truth()),
        "counts": ("The population of a frequency tree or a table, such as 200 pupils.", _SCALAR),
        "blank": ("The numbers to fill in.", _one_of_words(BLANKS)),
        "reverse": ("Whether the stages are reversed.", _truth()),
        "text": ("The instruction over the figure.", _SCALAR),
        "points": ("What filling it in is worth; the default is 0.", _SCALAR),
        "marks": ("The same as 'points'.", _SCALAR),
    }


def _estimate_keys() -> dict[str, Key]:
    return {
        "name": ("The parameter's name.", _SCALAR),
        "prior": ("Its distribution, such as gamma(shape=2, rate=0.2).", _SCALAR),
        "likelihood": ("The distribution of one observation, such as poisson(λ).", _SCALAR),
        "data": ("The observations, or how often each value was seen.", _any(_SCALAR, _ref("amounts"))),
    }


def _figure_keys() -> dict[str, Key]:
    keys: dict[str, Key] = {}
    for name in OPTION_NAMES:
        is_flag = isinstance(getattr(Options(), name.replace("-", "_"), None), bool) and name != "title"
        value = _one_of_words(CHOICES[name]) if name in CHOICES else _truth() if is_flag else {}
        keys[name] = f"As 'probtree render --{name}'.", value
    return keys | {
        "colors": keys["colours"],
        "set": ("Numbers under 'let' to override for this figure.", {}),
        "format": ("This figure's formats.", {"examples": list(FORMATS)}),
    }


def _record(name: str, keys: dict[str, Key]) -> Schema:
    """`properties` is what an editor offers, and `patternProperties` admits the keys' other spellings."""
    return {
        "type": "object",
        "properties": {key: {"description": text, **value} for key, (text, value) in keys.items()},
        "patternProperties": {_pattern(key): _ref(f"{name}/properties/{key}") for key in keys},
        "additionalProperties": False,
    }


def _pattern(words: str) -> str:
    """Any letter case, and `_` for `-`. A schema's patterns have no flag for case."""
    signs = (
        f"[{sign.upper()}{sign}]" if sign.isalpha() else "[-_]" if sign == "-" else sign for sign in words
    )
    return f"^({''.join(signs)})$"


def _requires(key: str) -> Schema:
    """As `required`, in any letter case: not every key differs from this one."""
    return {"not": {"propertyNames": {"not": {"pattern": _pattern(key)}}}}


def _with(record: str, *required: str) -> Schema:
    return {"allOf": [_ref(record), *map(_requires, required)]}


def _one_of_words(words: Iterable[str]) -> Schema:
    listed = list(words)
    return _any(
        {"enum": listed},
        {
            "type": "string",
            "pattern": _pattern("|".join(re.sub(r"[|.^\\]", r"\\\g<0>", word) for word in listed)),
        },
    )


def _truth() -> Schema:
    return _any({"type": "boolean"}, {"type": "string", "pattern": _pattern("|".join(TRUTHS))})


def _mapping(values: Schema) -> Schema:
    """Pairs, which may also be typed as a list of `- name: value` or be left empty."""
    pairs: Schema = {"type": "object", "additionalProperties": values}
    return _any(pairs, _list(pairs), _EMPTY)


def _list(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def _one_or_list(item: Schema) -> Schema:
    return _any(item, _list(item))


def _any(*choices: Schema) -> Schema:
    return {"anyOf": list(choices)}


def _ref(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}
