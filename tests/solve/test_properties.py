"""probtree against the brute-force oracle, on seeded random scenarios."""

import os
from collections import Counter
from fractions import Fraction
from random import Random

import pytest

import probtree
from probtree.solve import weighing
from probtree.solve.engine import by_outcomes, shortcuts, walk
from probtree.solve.weighing import cases
from tests import oracle

SEEDS = range(int(os.environ.get("PROBTREE_SEEDS", "120")))


def scenario(rng, **shape):
    """A valid random scenario. On the way, those that the oracle rejects must be refused."""
    while True:
        has_rounds = not shape and rng.random() < 0.4
        stages = oracle.random_rounds(rng) if has_rounds else oracle.random_stages(rng, **shape)
        try:
            paths = oracle.enumerate_paths(stages)
        except oracle.Invalid:
            with pytest.raises(probtree.ProbtreeError):
                probtree.from_dict(oracle.as_dict(stages))
            continue
        try:
            return stages, paths, probtree.from_dict(oracle.as_dict(stages))
        except probtree.ProbtreeError as error:
            assert "no path can select" in error.message or "same urn" in error.message


def assert_agrees(tree, stages, paths, rng, rounds=4, ordered=True):
    for _ in range(rounds):
        event, given = (oracle.random_event(rng, stages, ordered=ordered) for _ in range(2))
        quantity = oracle.random_quantity(rng, stages, ordered=ordered)
        assert tree.prob(event.text) == oracle.probability(paths, event), event.text
        evidence = oracle.probability(paths, given)
        if not evidence:
            with pytest.raises(probtree.ProbtreeError, match="impossible"):
                tree.prob(f"{event.text} | {given.text}")
            continue
        assert tree.prob(f"{event.text} | {given.text}") == oracle.probability(paths, event, given)
        expected = Counter()
        for path, joint in paths:
            if given.on(path):
                expected[quantity.on(path)] += joint / evidence
        inside = f"({quantity.text} | {given.text})"
        found = {
            None if name == "(none)" else Fraction(name): p for name, p in tree.ask(f"P{inside}").items() if p
        }
        assert found == expected, inside
        if None in expected:
            with pytest.raises(probtree.ProbtreeError, match="no value"):
                tree.ask(f"E{inside}")
            continue
        mean = sum(value * p for value, p in expected.items())
        assert tree.ask(f"E{inside}") == mean, inside
        assert tree.ask(f"Var{inside}") == sum((value - mean) ** 2 * p for value, p in expected.items()), (
            inside
        )


def possible(joints):
    return {path: joint for path, joint in joints.items() if joint}


@pytest.mark.parametrize("seed", SEEDS)
def test_leaves_and_every_query_agree(seed):
    rng = Random(seed)
    stages, paths, tree = scenario(rng)
    assert sum(tree.joints().values()) == 1
    assert sorted(possible(tree.joints()).values()) == sorted(joint for _, joint in paths)
    assert_agrees(tree, stages, paths, rng)


@pytest.mark.parametrize("seed", SEEDS)
def test_reordering_keeps_every_answer_also_through_a_file(seed):
    rng = Random(f"reorder {seed}")
    stages, paths, tree = scenario(rng)
    levels = list({stage for _, stage in tree.to_networkx().nodes(data="stage") if stage})
    levels.sort()
    rng.shuffle(levels)
    if not levels:
        return
    reordered = tree.reverse(levels)
    assert sorted(possible(reordered.joints()).values()) == sorted(joint for _, joint in paths)
    assert_agrees(probtree.loads(reordered.to_yaml()), stages, paths, rng)
    assert possible(tree.reverse().reverse().joints()) == possible(tree.joints())


@pytest.mark.parametrize("seed", SEEDS)
def test_a_conditioned_tree_holds_the_conditional_joints(seed):
    rng = Random(f"given {seed}")
    stages, paths, tree = scenario(rng)
    given = oracle.random_event(rng, stages)
    while not (evidence := oracle.probability(paths, given)):
        given = oracle.random_event(rng, stages)
    kept = [(path, joint / evidence) for path, joint in paths if given.on(path)]
    conditioned = tree.given(given.text)
    for shown in (conditioned, conditioned.reverse(), tree.reverse().given(given.text)):
        assert sorted(possible(shown.joints()).values()) == sorted(joint for _, joint in kept)
    assert_agrees(conditioned, stages, kept, rng, rounds=2)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_folded_tree_carries_the_probabilities_of_what_it_hides(seed):
    rng = Random(f"fold {seed}")
    stages, paths, tree = scenario(rng)
    event = oracle.random_event(rng, stages)
    solver = (tree.reverse() if seed % 2 else tree).solver
    parsed = solver.parse_event(event.text).event
    for folded in (solver.expand(depth=rng.randint(1, 2)), solver.expand(focus=parsed)):
        total = sum(
            folded[leaf]["joint"].value * solver.probability_after(folded.path(leaf), parsed)
            for leaf in folded.leaves
        )
        assert total == oracle.probability(paths, event)


@pytest.mark.parametrize("seed", SEEDS)
def test_shortcuts_agree(seed, monkeypatch):
    monkeypatch.setattr(walk, "_FEW_STEPS", 1)
    monkeypatch.setattr(shortcuts, "WORTH_SQUARING", 2)
    monkeypatch.setattr(shortcuts, "_NEW_STATE_COST", 0.01 if seed % 2 else 100)
    monkeypatch.setattr(by_outcomes, "_NEW_STATE_COST", 10**6 if seed % 4 else -100)
    monkeypatch.setattr(by_outcomes, "_MOST_PACKED_BITS", 10**6 if seed % 5 else 0)
    monkeypatch.setattr(cases, "_FEW_WAYS", 0)
    monkeypatch.setattr(cases, "_FEW_OUTCOMES", 0)
    monkeypatch.setattr(weighing, "_FEW_BRANCHES", 24 * (seed % 7 > 3))
    rng = Random(f"shortcut {seed}")
    stages, paths, tree = scenario(rng, longest=5, ordered=seed % 3 == 0)
    assert_agrees(tree, stages, paths, rng, rounds=3, ordered=seed % 4 == 0)


@pytest.mark.parametrize("seed", SEEDS)
def test_urns_that_gain_balls_agree(seed, monkeypatch):
    """Most are Pólya's. In the others, some colour gains more, or gains with another's draws."""
    monkeypatch.setattr(walk, "_FEW_STEPS", 1)
    monkeypatch.setattr(weighing, "_FEW_BRANCHES", 0)
    rng = Random(f"Pólya {seed}")
    colours, gain = rng.sample("01235", rng.randint(2, 3)), rng.choice([1, 1, 2, Fraction(3, 2)])
    urn = oracle.Stage("Alpha", colours, rng.randint(3, 5))

    def weight(colour):
        start = rng.randint(colour == colours[0], 4)
        own, counted = rng.choice([(gain, colour)] * 12 + [(5, colour), (gain, colours[0])])
        text = f"{start} + ({own}) * count(Alpha = {counted})"
        return oracle.Expr(text, lambda path: start + own * oracle.steps(path, urn).count(counted))

    kind = "urn" if seed % 3 == 0 and isinstance(gain, int) else "weights"
    stages = [urn._replace(rules=[(oracle.OTHERWISE, (kind, {c: weight(c) for c in colours}))])]
    tree = probtree.from_dict(oracle.as_dict(stages))
    assert_agrees(tree, stages, oracle.enumerate_paths(stages), rng, rounds=2, ordered=seed % 2)


@pytest.mark.parametrize("seed", SEEDS[:40])
def test_facts_recover_the_tree_that_they_were_taken_from(seed):
    rng = Random(f"facts {seed}")
    names = "ABC"[: rng.randint(2, 3)]
    paths = [[]]
    for name in names:
        paths = [[*path, outcome] for path in paths for outcome in (name, f"¬{name}")]
    weights = [rng.randint(1, 20) for _ in paths]

    def chance(*outcomes):
        return Fraction(
            sum(w for path, w in zip(paths, weights, strict=True) if set(outcomes) <= set(path)), sum(weights)
        )

    # A whole tree's branches, in another order of the stages.
    order, facts, prefixes = rng.sample(names, len(names)), [], [[]]
    for name in order:
        for prefix in prefixes:
            outcome = rng.choice([name, f"¬{name}"])
            joint = chance(outcome, *prefix)
            facts.append(
                f"P({outcome} | {', '.join(prefix)}) = {joint / chance(*prefix)}"
                if prefix and rng.random() < 0.6
                else f"P({', '.join([outcome, *prefix])}) = {joint}"
            )
        prefixes = [[*prefix, outcome] for prefix in prefixes for outcome in (name, f"¬{name}")]
    tree = probtree.from_dict({"events": list(names), "facts": facts})
    assert tree.joints() == {tuple(path): chance(*path) for path in paths}
    with pytest.raises(probtree.ProbtreeError, match="too few facts"):
        probtree.from_dict({"events": list(names), "facts": facts[1:]})


@pytest.mark.parametrize("seed", SEEDS[:40])
def test_an_endless_loop_lies_within_what_its_first_steps_allow(seed):
    rng = Random(f"loop {seed}")
    lead = rng.randint(1, 3)
    stage = oracle.Stage("Go", ["up", "down", "out"], 7)
    until = oracle.Expr(
        f"last = out or abs(count(up) - count(down)) = {lead}",
        lambda path: path[-1][1] == "out" or abs(sum(1 if o == "up" else -1 for _, o in path)) == lead,
    )
    fork = "weights", {"up": rng.randint(1, 3), "down": rng.randint(1, 3), "out": 12}
    stage = stage._replace(rules=[(oracle.OTHERWISE, fork)], until=until)
    paths = oracle.enumerate_paths([stage])
    ended = [(path, joint) for path, joint in paths if until.on(path)]
    unfinished = 1 - sum(joint for _, joint in ended)
    tree = probtree.from_dict(oracle.as_dict([stage._replace(repeat=None)]))
    event = oracle.random_event(rng, [stage], depth=0)
    while "count" in event.text:
        event = oracle.random_event(rng, [stage], depth=0)
    at_least = sum(joint for path, joint in ended if event.on(path))
    assert at_least <= tree.prob(event.text) <= at_least + unfinished
    assert tree.prob("count(Go) <= 7") == 1 - unfinished
    steps = sum(len(path) * joint for path, joint in paths)
    assert steps <= tree.ask("E(count(Go))") <= steps + 2 * unfinished


@pytest.mark.parametrize("seed", SEEDS[::5])
def test_a_name_works_wherever_its_expression_does(seed):
    rng = Random(f"define {seed}")
    stages, paths, _ = scenario(rng)
    renamed, meanings = oracle.with_names(stages)
    event, quantity = oracle.random_event(rng, stages), oracle.random_quantity(rng, stages)
    meanings |= {"an event": event.text, "Q": quantity.text, "large": "Q > 1"}
    tree = probtree.from_dict(oracle.as_dict(renamed) | {"define": meanings})
    both = oracle.Expr("", lambda path: not event.on(path) and (quantity.on(path) or 0) > 1)
    for same in (tree, probtree.loads(tree.reverse().to_yaml())) if any(path for path, _ in paths) else ():
        assert same.prob("not an event and large") == oracle.probability(paths, both)
    assert_agrees(tree, stages, paths, rng, rounds=1)


@pytest.mark.parametrize("seed", SEEDS[::8])
def test_a_formula_has_the_right_value_wherever_its_letter_stands(seed):
    rng = Random(f"letters {seed}")
    plain, _, _ = scenario(rng)
    at = {value: oracle.with_letter(plain, Random(seed), value) for value in (9, 14)}
    tree = probtree.from_dict(oracle.as_dict(at[9]) | {"symbols": ["k"]})
    event, given = (oracle.random_event(rng, plain) for _ in range(2))
    quantity = oracle.random_quantity(rng, plain)
    for value, stages in at.items():
        paths = oracle.enumerate_paths(stages)
        expected = {f"P({event.text})": oracle.probability(paths, event)}
        if (conditional := oracle.probability(paths, event, given)) is not None:
            expected[f"P({event.text} | {given.text})"] = conditional
        if all(quantity.on(path) is not None for path, _ in paths):
            expected[f"E({quantity.text})"] = sum(quantity.on(path) * joint for path, joint in paths)
        for query, number in expected.items():
            formula = tree.ask(query)
            assert (formula if isinstance(formula, Fraction) else formula.subs("k", value)) == number, query
