"""The JSON Schema is held to the reader."""

import json
from random import Random

import jsonschema
import pytest
import yaml

import probtree
from probtree.api.schema import schema, schema_text
from probtree.read import drawn, estimate, exercise, scenario, stages
from probtree.read.document.yaml_pitfalls import with_plain_punctuation, with_plain_spaces
from tests import oracle
from tests.examples import ROOT, TREES

VALIDATOR = jsonschema.Draft7Validator(schema())


def test_the_published_schema_is_current():
    VALIDATOR.check_schema(schema())
    assert (ROOT / "docs" / "probtree.schema.json").read_text("utf-8") == schema_text(), "run make figures"


def test_it_has_the_readers_keys():
    keys = {name: set(record.get("properties", ())) for name, record in schema()["definitions"].items()}
    assert keys["scenario"] == set(scenario.KEYS)
    assert keys["stage"] == {*stages.STAGE_KEYS, *drawn.LEVEL_KEYS}
    assert keys["branch"] == set(drawn.BRANCH_KEYS)
    assert keys["question"] == set(exercise.QUESTION_KEYS)
    assert keys["worksheet"] == set(exercise.FIGURE_KEYS)
    assert keys["estimate"] == set(estimate.KEYS)


@pytest.mark.parametrize(
    "text",
    [
        "tree: [a, b]\nfigures: {one: {reverse: 'yes', font_size: 12, Theme: Dark, Decimal_Comma: 'OFF'}, two: }",
        "STAGES: [{Name: S, Branches: [a, b]}, {NAME: T, Given: {a: Stop, b: {Urn: {x: 1}}}}]",
        "Tree: [{a: {P: 0.5, Then: 1..2}}, {b: Rest}]\nstages: S\nquestions: P(a)\nlabels:\nlet: [{n: 1}]",
        "Estimate: {Name: x, Prior: 'beta(1, 1)', likelihood: bernoulli(x), Data: {'1': 3, '0': 2}}",
        "tree: [a, b]\nquestions: [{Ask: P(a), Precision: 3 dp}]",
    ],
)
def test_both_accept(text):
    probtree.loads(text)
    VALIDATOR.validate(yaml.safe_load(text))


@pytest.mark.parametrize(
    "path", sorted((ROOT / "tests/formats/v1").glob("*.yaml")), ids=lambda path: path.stem
)
def test_it_accepts_the_files_of_format_1(path):
    document = yaml.safe_load(with_plain_punctuation(with_plain_spaces(path.read_text("utf-8-sig"))))
    VALIDATOR.validate(json.loads(json.dumps(document)))  # an editor's keys are all text


@pytest.mark.parametrize("path", sorted(TREES.glob("*.yaml")), ids=lambda path: path.stem)
def test_it_accepts_the_examples_and_their_reversals(path):
    VALIDATOR.validate(yaml.safe_load(path.read_text("utf-8")))
    if path.stem in ("two-diagnoses", "best-of-three", "fairground"):
        VALIDATOR.validate(yaml.safe_load(probtree.load(path).reverse().to_yaml()))


def test_it_accepts_random_scenarios():
    assert all(VALIDATOR.is_valid(oracle.as_dict(oracle.random_stages(Random(seed)))) for seed in range(50))


@pytest.mark.parametrize(
    "text",
    [
        "title: x",
        "tree: [a, b]\ntitel: x",
        "tree: {a: {then: [x]}}",
        "stages: [{branches: [a]}]",
        "stages: [{name: S, branches: [a], repat: 2}]",
        "stages: [{name: S, branches: 6}]",
        "tree: [a, b]\nquestions: [{points: 2}]",
        "tree: [a, b]\nfigures: {one: {theme: pink}}",
    ],
)
def test_both_reject(text):
    assert not VALIDATOR.is_valid(yaml.safe_load(text))
    with pytest.raises(probtree.ProbtreeError):
        probtree.loads(text)
