"""Files of format 1 open whole. The answers were worked by hand, and the first release gives them too."""

from fractions import Fraction as F
from pathlib import Path

import pytest

import probtree

FOLDER = Path(__file__).parent / "v1"
ANSWERS = {
    "drawn.yaml": "0.18 0.73 0.09 0",
    "estimate-bernoulli.yaml": "20/45",
    "estimate-binomial.yaml": "19/42",
    "estimate-cauchy.yaml": "1/2",
    "estimate-exponential.yaml": "4",
    "estimate-gamma.yaml": "5/8",
    "estimate-normal.yaml": "661/6",
    "estimate-poisson.yaml": "45/4",
    "estimate-prior.yaml": "1",
    "events.yaml": "0.65 0.35",
    "figures.yaml": "18/26",
    "forks.yaml": "5/8 0.6275 0.11125 0.15",
    "imported.yaml": "",
    "loop.yaml": "4 9/16",
    "names.yaml": "1/4 1/4 0.6",
    "numbers.yaml": "0.6 0.6 0.6 0.047 0.001 1e6 1e6 0.6 0.6 1/3 2/3 1/2 3/2 0.001 0.6 0.271 0.001",
    "repeats.yaml": "1/6 1/10 37/64 7/12",
    "reversed-forks.yaml": "5/8 0.6275 0.11125 0.15",
    "reversed-repeats.yaml": "3/4 2 1/2",
    "scenario.json": "1/12",
    "unknowns.yaml": "9 1/4 2",
    "utf-16.yml": "1/4",
}


def scenario_of(name):
    return probtree.load(FOLDER / name).solver.scenario


def test_every_file_has_its_answers():
    assert {path.name for path in FOLDER.iterdir()} - {"README.md", ".gitattributes"} == set(ANSWERS)


@pytest.mark.parametrize("name", ANSWERS)
def test_the_questions_keep_their_answers(name):
    tree = probtree.load(FOLDER / name)
    found = [tree.ask(question.ask) for question in tree.solver.scenario.questions]
    for value, expected in zip(found, map(F, ANSWERS[name].split()), strict=True):
        assert value == (pytest.approx(float(expected)) if isinstance(value, float) else expected)


def test_an_imported_table_keeps_its_proportions():
    tree = probtree.load(FOLDER / "imported.yaml")
    assert [tree.ask(query) for query in ("P(yes)", "P(Passed = (none))", "E(Score)")] == [
        F(1, 2),
        F(2, 5),
        F(29, 20),
    ]


@pytest.mark.parametrize("name", ["forks.yaml", "reversed-forks.yaml"])
def test_the_wording_is_kept(name):
    scenario = scenario_of(name)
    assert scenario.title == "Every kind of fork"
    assert scenario.text == "A machine makes a part.\nGood parts go on to be packed."
    assert scenario.labels == {
        ("Machine", "old"): "Old machine",
        ("Part", None): "Quality",
        ("Van", "late"): "Too late",
    }
    question = scenario.questions[1]
    assert (question.text, question.tolerance, question.points) == ("Is the box full?", F(1, 1000), 2)
    assert scenario_of("forks.yaml").questions[1].answer == "0.6275"


def test_the_figures_are_kept():
    assert len(scenario_of("figures.yaml").figures) == 10
    assert [figure.name for figure in scenario_of("estimate-poisson.yaml").figures] == [
        "update",
        "counts",
        "tree",
    ]
