from fractions import Fraction as F
from random import Random

import networkx as nx
import pytest

import probtree
from probtree import from_networkx
from tests.solve.test_properties import assert_agrees, scenario


def graph(*edges, **attributes):
    made = nx.DiGraph([(a, b, {"p": p}) for a, b, p in edges])
    for name, values in attributes.items():
        nx.set_node_attributes(made, values, name)
    return made


@pytest.mark.parametrize("seed", range(60))
def test_a_round_trip_keeps_every_answer(seed):
    rng = Random(f"graph {seed}")
    stages, paths, tree = scenario(rng)
    exported = (tree.reverse() if seed % 2 else tree).to_networkx()
    if len(exported) > 1:
        renamed = nx.relabel_nodes(exported, lambda node: ("node", -node))
        assert_agrees(from_networkx(renamed), stages, paths, rng, rounds=2)


def test_named_steps_and_payoffs_survive():
    tree = probtree.loads(
        "stages: [{name: Day, repeat: [Fri, Sat], branches: {wet: 0.2, dry: 0.8}}]\npayoff: {Sat = wet: 10}"
    )
    back = from_networkx(tree.reverse().to_networkx())
    assert (back.prob("Fri = wet, Day[2] = dry"), back.ask("E(payoff)")) == (F(4, 25), 2)


@pytest.mark.parametrize(
    "text",
    [
        'tree: {"2..3": 0.25, p: 0.25, then: 0.5}',
        "stages: [{name: A, given: {otherwise: skip}}, {name: B, branches: [x, y]}]",
        "stages: [{name: Genes, branches: [AA, Aa, aa]}]",
    ],
)
def test_odd_names_and_stages_survive(text):
    tree = probtree.loads(text)
    assert (
        from_networkx(tree.to_networkx()).joints() == tree.joints() == probtree.loads(tree.to_yaml()).joints()
    )


def test_ids_are_outcomes_and_floats_are_decimals():
    edges = ("", "rain", 0.1), ("", "dry", 0.9), ("rain", "late", "1/3"), ("rain", "early", "rest")
    assert from_networkx(graph(*edges)).prob("late") == F(1, 30)


def test_a_path_may_skip_a_stage():
    made = graph(
        *[(0, 1, 0.5), (0, 2, 0.5), (1, 3, 1), (2, 4, 0.5), (2, 5, 0.5), (4, 6, 1), (5, 7, 1)],
        stage={1: "A", 2: "A", 3: "C", 4: "B", 5: "B", 6: "C", 7: "C"},
        outcome={1: "a", 2: "b", 3: "x", 4: "u", 5: "v", 6: "x", 7: "y"},
    )
    assert from_networkx(made).marginal("C") == {"x": F(3, 4), "y": F(1, 4)}


def test_renamed_stages_replace_the_stored_ones():
    exported = probtree.loads("stages: [{name: Coin, branches: [H, T]}]").to_networkx()
    nx.set_node_attributes(exported, "Toss", "stage")
    assert from_networkx(exported).prob("Toss = H") == F(1, 2)


@pytest.mark.parametrize(
    ("made", "message"),
    [
        (graph((0, 1, 1), (1, 2, 1), (2, 1, 1)), "cycle through 1 and 2"),
        (graph((0, 1, 1), (2, 3, 1)), "several roots: 0 and 2"),
        (graph((0, 1, 0.5), (0, 2, 0.5), (1, 3, 1), (2, 3, 1)), "3 has several parents"),
        (nx.DiGraph([(0, 1)]), "from 0 to 1 has no 'p'"),
        (graph((0, 1, 0.5), (0, 2, 0.4)), "sum"),
        (graph((0, 1, 0.5), (0, 2, 0.5), outcome={1: "a", 2: "a"}), "two branches out of 0"),
        (graph((0, 1, 0.5), (0, 2, 0.5), outcome={1: "a"}), "2 has no 'outcome'"),
        (graph((0, 1, 0.5), (0, 2, 0.5), stage={1: "A", 2: "B"}), "several stages"),
        (graph((0, 1, 1), (1, 2, 1), stage={1: "A", 2: "A"}), "at most once"),
        (nx.DiGraph(), "no edges"),
        (nx.Graph([(0, 1)]), "not Graph"),
    ],
)
def test_what_is_no_probability_tree_is_refused(made, message):
    with pytest.raises(probtree.ProbtreeError, match=message):
        from_networkx(made)


def test_the_start_of_an_endless_loop_is_not_taken_for_the_whole():
    tree = probtree.loads("stages: [{name: Coin, branches: [H, T], until: last = H}]")
    with pytest.raises(probtree.ProbtreeError, match="endless loop"):
        from_networkx(tree.to_networkx())
    assert from_networkx(tree.to_networkx(depth=3)).prob("any(H)") == F(7, 8)
