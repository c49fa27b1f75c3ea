"""The JSON Schema is held to the reader."""

from pathlib import Path
from random import Random

import jsonschema
import pytest
import yaml

import probtree
from probtree.api.schema import schema, schema_text
from probtree.read import drawn, estimate, extras, scenario, stages
from tests import oracle

ROOT = Path(__file__).parents[2]
VALIDATOR = jsonschema.Draft7Validator(schema())


def test_the_published_schema_is_current():
    VALIDATOR.check_schema(schema())
    assert (ROOT / "docs" / "probtree.schema.json").read_text("utf-8") == schema_text(), "run make figures"


def test_it_has_the_readers_keys():
    top = schema()["properties"]
    assert set(top) == set(scenario.KEYS)
    assert set(top["stages"]["items"]["anyOf"][0]["properties"]) == {*stages.STAGE_KEYS, *drawn.LEVEL_KEYS}
    assert set(top["questions"]["items"]["anyOf"][1]["properties"]) == set(extras.QUESTION_KEYS)
    assert set(top["estimate"]["properties"]) == set(estimate.KEYS)


@pytest.mark.parametrize("path", sorted((ROOT / "trees").glob("*.yaml")), ids=lambda path: path.stem)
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
        "tree: [a, b]\nquestions: [{text: x}]",
        "tree: [a, b]\nfigures: {one: {theme: pink}}",
    ],
)
def test_both_reject(text):
    assert not VALIDATOR.is_valid(yaml.safe_load(text))
    with pytest.raises(probtree.ProbtreeError):
        probtree.loads(text)
