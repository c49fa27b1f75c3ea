"""Variable elimination: against the oracle on small networks, and against closed forms on large ones."""

from collections import Counter
from fractions import Fraction as F
from itertools import product
from random import Random

import pytest

import probtree
from probtree.solve import weighing
from probtree.solve.engine import factors, network
from tests import oracle
from tests.solve.test_properties import SEEDS, assert_agrees


def random_stage(rng, name, stages):
    outcomes = rng.choice([list(map(str, rng.sample(range(4), 2))), [name[0] + "x", name[0] + "y"]])
    keys = {
        key.text: key for key in (oracle.random_event(rng, stages, 1) for _ in stages[: rng.randint(1, 2)])
    }
    keys = [*keys.values(), *[oracle.OTHERWISE] * (len(keys) < 2 or rng.random() < 0.7)]
    forks = [("weights", {o: rng.randint(o == outcomes[0], 3) for o in outcomes}) for _ in keys]
    if stages and rng.random() < 0.3:
        forks[0] = rng.choice(["skip", ("weights", {outcomes[0]: 1})])
    if stages and rng.random() < 0.2:
        forks[-1] = "weights", {outcomes[0]: oracle.random_quantity(rng, stages, 0), outcomes[1]: 1}
    return oracle.Stage(name, outcomes, None, list(zip(keys, forks, strict=True)))


def faults(stages):
    try:
        probtree.from_dict(oracle.as_dict(stages))
    except probtree.ProbtreeError as error:
        return error.diagnostics[0]._replace(message="")


@pytest.mark.parametrize("seed", SEEDS)
def test_any_network_agrees(seed, monkeypatch):
    """On the way, faults must be those that the walk finds."""
    monkeypatch.setattr(weighing, "_FEW_STAGES", 0)
    rng, stages = Random(f"network {seed}"), []
    for name in ["Alpha", "Beta", "Gamma", "Delta", "Zeta"] * 2:
        if all(stage.name != name for stage in stages):
            longer = [*stages, random_stage(rng, name, stages)]
            monkeypatch.setattr(network.Network, "is_tangled", False)
            walked = faults(longer)
            monkeypatch.setattr(network.Network, "is_tangled", True)
            assert faults(longer) == walked
            stages = stages if walked else longer
    tree = probtree.from_dict(oracle.as_dict(stages))
    assert_agrees(tree, stages, paths := oracle.enumerate_paths(stages), rng, rounds=3)
    rows = Counter(tuple(o or oracle.NONE for o in row.values()) for row in tree.sample(4000, seed=seed))
    joints = {tuple(dict(path).get(s.name, oracle.NONE) for s in stages): joint for path, joint in paths}
    assert rows.keys() <= joints.keys()
    assert all(abs(rows[path] - 4000 * p) <= 5 * (4000 * p) ** 0.5 + 3 for path, p in joints.items())


def family_tree(generations, **last):
    """Each has two children, who keep its state with probability 3/4. They are listed by generation."""
    stages = [{"name": "N1", "branches": ["on", "off"]}]
    for n in range(2, 2**generations):
        given = {f"N{n // 2} = {o}": {"on": p, "off": "rest"} for o, p in (("on", "3/4"), ("off", "1/4"))}
        stages.append({"name": f"N{n}", "given": given})
    stages[-1] |= last
    return probtree.from_dict({"stages": stages})


def test_a_wide_family_tree():
    tree, on, off = family_tree(7), F(1), F(0)
    for _ in range(6):
        on, off = ((3 * on + off) / 4) ** 2, ((on + 3 * off) / 4) ** 2
    leaves = ", ".join(f"N{n} = on" for n in range(64, 128))
    assert tree.prob(f"N1 = on | {leaves}") == on / (on + off)
    assert tree.prob(leaves) == (on + off) / 2
    assert tree.prob("N64 = N127") == (1 + F(1, 2) ** 12) / 2


def test_a_wide_family_tree_in_a_letter():
    stages = [{"name": "N1", "branches": ["on", "off"]}]
    for n in range(2, 32):
        given = {f"N{n // 2} = on": {"on": "p", "off": "rest"}, "otherwise": {"off": "p", "on": "rest"}}
        stages.append({"name": f"N{n}", "given": given})
    formula = probtree.from_dict({"symbols": ["p"], "stages": stages}).prob("N16 = N31")
    (p,) = formula.free_symbols
    assert (formula - (1 + (2 * p - 1) ** 8) / 2).expand() == 0


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"N63 = on": ["on", "off"]}, "no key of 'given' in N127 matches the paths with N63 = off"),
        (
            {"N63 = on": ["on"], "N63 = off": ["off"], "N2 = on": ["on"]},
            "no path can select the key 'N2 = on'",
        ),
    ],
)
def test_a_fault_in_a_wide_network_is_named(given, words):
    with pytest.raises(probtree.ProbtreeError, match=words):
        family_tree(7, given=given)


def test_components_that_are_listed_far_from_their_partners():
    parts = [{"name": f"C{n}", "branches": {f"up{n}": 0.9, f"down{n}": "rest"}} for n in range(60)]
    tree, pairs = probtree.from_dict({"stages": parts}), [(f"up{n}", f"up{n + 30}") for n in range(30)]
    assert tree.prob(" and ".join(f"({a} or {b})" for a, b in pairs)) == F(99, 100) ** 30
    assert tree.prob(" or ".join(f"({a} and {b})" for a, b in pairs)) == 1 - F(19, 100) ** 30


def test_a_network_that_is_too_wide_is_refused(monkeypatch):
    monkeypatch.setattr(factors, "MOST_ENTRIES", 20)
    with pytest.raises(probtree.ProbtreeError, match="tied together in too many ways"):
        family_tree(7).prob("N64 = N127")


def test_a_grid_in_which_each_cell_copies_one_of_its_parents():
    """Going back from the last cell, the copies lead to the first, and each keeps half of its lead."""
    side, stages = 9, [{"name": "N0", "branches": ["on", "off"]}]
    for cell in range(1, side * side):
        parents = [cell - 1] * (cell % side > 0) + [cell - side] * (cell >= side)
        given = {
            ", ".join(f"N{parent} = {o}" for parent, o in zip(parents, case, strict=True)): {
                "weights": {o: len(case) + 2 * case.count(o) for o in ("on", "off")}
            }
            for case in product(["on", "off"], repeat=len(parents))
        }
        stages.append({"name": f"N{cell}", "given": given})
    tree = probtree.from_dict({"stages": stages})
    assert tree.prob(f"N0 = on | N{side * side - 1} = on") == (1 + F(1, 2) ** (2 * side - 2)) / 2
