import sys
from collections import Counter
from fractions import Fraction
from math import comb
from random import Random

import networkx as nx
import pytest

import probtree
from probtree.figure.page import slide_scale
from probtree.render import FORMATS
from probtree.solve.states.diagram import state_diagram
from tests import oracle
from tests.examples import TREES, example
from tests.figure.geometry import collisions
from tests.figure.samples import scene

SHOTS = "stages: [{name: Shot, branches: {hit: 0.6, miss: rest}, repeat: %d}]"
WEATHER = """
stages:
  - {name: Today, branches: {sun: 1}}
  - name: Day
    repeat: 2
    given:
      last = sun: {sun: 0.7, cloud: 0.2, rain: 0.1}
      last = cloud: {sun: 0.3, cloud: 0.4, rain: 0.3}
      last = rain: {sun: 0.2, cloud: 0.3, rain: 0.5}
"""
TWO_HEADS = "stages: [{name: Toss, branches: [H, T], until: 'Toss[-1] = H and Toss[-2] = H'}]"
TENNIS = """
stages:
  - name: Point
    branches: {won: 0.6, lost: rest}
    until: (count(won) >= 4 or count(lost) >= 4) and abs(count(won) - count(lost)) >= 2
"""
DUEL = """
stages:
  - until: Ann[-1] = hit or Bob[-1] = hit
    stages:
      - {name: Ann, branches: {hit: 1/3, miss: rest}}
      - {name: Bob, given: {Ann = hit: skip, otherwise: [hit, miss]}}
"""
DICE = "stages: [{name: Die, branches: [1, 2, 3, 4, 5, 6], repeat: 2}]"


def states(tree, **options):
    return scene(
        probtree.loads(tree) if isinstance(tree, str) and ":" in tree else tree, view="states", **options
    )


def steps(frame, emphasis):
    names = {node.id: node.label for node in frame.nodes}
    return {(names[b.parent], names[b.child]) for b in frame.branches if b.emphasis == emphasis}


def test_ruin_is_a_chain_of_fortunes_with_the_closed_form_at_its_ends():
    diagram, ratio = state_diagram(example("ruin").solver), Fraction(55, 45)
    wins = (1 - ratio**3) / (1 - ratio**7)
    assert {diagram.values[n]: p for n, p in diagram.end_probabilities().items()} == {
        (0,): 1 - wins,
        (7,): wins,
    }
    frame = states("ruin", highlight="last = +1")
    assert sorted(node.label for node in frame.nodes) == list("01234567")
    assert steps(frame, "faded") == {("1", "0")} and len(steps(frame, "strong")) == 11
    assert frame.notes[-1].endswith("≈ 0.2686")


def test_repeated_trials_make_a_binomial_lattice():
    diagram = state_diagram(probtree.loads(SHOTS % 5).solver)
    assert (len(diagram.graph), len(diagram.graph.edges)) == (21, 30)
    assert {diagram.values[n][0]: p for n, p in diagram.end_probabilities().items()} == {
        k: comb(5, k) * Fraction(3, 5) ** k * Fraction(2, 5) ** (5 - k) for k in range(6)
    }


def test_a_weather_chain_has_one_state_for_each_weather():
    results = {node.label: node.result for node in states(WEATHER).nodes}
    assert results == {"sun": "P = 0.57", "cloud": "P = 0.25", "rain": "P = 0.18"}


def test_states_with_no_quantity_are_named_by_the_way_to_them():
    assert steps(states(TWO_HEADS), "plain") == {
        ("Start", "Start"),
        ("Start", "H"),
        ("H", "Start"),
        ("H", "H, H"),
    }


def test_an_end_that_lies_partly_in_the_event_says_how_much():
    frame = states("mutation", highlight="M | D")
    assert "0.00099 out of 0.02097" in [getattr(item, "string", "") for item in frame.items]
    assert steps(frame, "marked") == {("Start", "Normal"), ("Normal", "Says mutant")}


def test_coupons_merge_by_how_many_have_been_collected():
    frame = states("stages: [{name: Toy, branches: 1..4, until: distinct(Toy) = 4}]")
    names = {node.id: int(node.label) for node in frame.nodes}
    found = {(names[b.parent], names[b.child]): Fraction(b.label.split(": ")[-1]) for b in frame.branches}
    assert found == {(k, k): Fraction(k, 4) for k in (1, 2, 3)} | {
        (k, k + 1): Fraction(4 - k, 4) for k in range(4)
    }


def test_a_game_of_tennis_returns_to_deuce_and_has_an_end_for_each_player():
    frame = states(TENNIS)
    assert ("3 × won, 2 × lost", "2 × won, 2 × lost") in steps(frame, "plain")
    assert {n.label: n.result for n in frame.nodes if n.result} == {"won": "P ≈ 0.736", "lost": "P ≈ 0.264"}


def test_a_stage_that_is_passed_by_takes_no_branch():
    frame = states(DUEL, highlight="any(Ann = hit)")
    assert {n.label: n.result for n in frame.nodes if n.result} == {
        "Ann: hit": "P = 1/2",
        "Ann: miss, Bob: hit": "P = 1/2",
    }
    assert steps(frame, "faded") == {("Ann: miss", "Ann: miss, Bob: hit")}


@pytest.mark.parametrize("seed", [0, 5, 17, 19, 27, 47, 53])
def test_the_branches_of_a_random_lattice_multiply_to_its_ends(seed):
    diagram = state_diagram(probtree.from_dict(oracle.as_dict(oracle.random_stages(Random(seed)))).solver)
    graph, reached = diagram.graph, Counter({0: 1})
    for number in nx.topological_sort(graph):
        for target, edge in graph[number].items():
            reached[target] += reached[number] * edge["branch"].p.value
        assert graph[number] or reached[number] == diagram.end_probabilities()[number]


def test_pooled_outcomes_are_named_by_what_they_leave_out():
    labels = {b.label for b in states("stages: [{name: Die, branches: 1..6, until: last = 6}]").branches}
    assert labels == {"6: 1/6", "not 6: 5/6"}


@pytest.mark.parametrize(("tree", "points"), [(SHOTS % 6, 18), (SHOTS % 12, 12), (WEATHER, 24), ("ruin", 20)])
def test_the_text_is_large_on_a_slide(tree, points):
    frame = states(tree)
    assert 16 * slide_scale(frame.width, frame.height, 16 / 9) >= points


def test_a_caption_gives_the_fork_that_bare_branches_share():
    assert "At each step: hit with probability 0.6" in " ".join(states(SHOTS % 8).notes)


@pytest.mark.parametrize(("direction", "language"), [("right", "de"), ("down", "fr")])
def test_nothing_touches(direction, language):
    shipped = [path.stem for path in TREES.glob("*.yaml") if "estimate" not in path.read_text("utf-8")]
    drawn = 0
    for tree in (*shipped, WEATHER, TWO_HEADS, DICE, SHOTS % 10):
        try:
            frame = states(tree, direction=direction, language=language)
        except probtree.ProbtreeError as error:
            assert "at most" in error.message, tree
        else:
            assert collisions(frame) == [], tree
            drawn += 1
    assert drawn >= 14


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_takes_a_chain(format):
    written = example("deuce").draw(view="states", highlight="last = won", steps=True).to_bytes(format)
    assert format in ("png", "pdf", "pptx") or b"0.692" in written
    assert len(written) > 500


def test_too_many_states_are_refused():
    with pytest.raises(probtree.ProbtreeError, match="at most 250 states"):
        states(SHOTS % 1000)


def test_without_graphviz_the_error_says_so(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    with pytest.raises(probtree.ProbtreeError, match="needs Graphviz"):
        states("deuce")
