"""Events print in words, and whatever is printed inside `P(…)` can be typed back with the same value."""

import os
import re
from fractions import Fraction
from functools import partial
from random import Random

import pytest

import probtree
from probtree.explain.working import explain
from probtree.figure.options import Options
from probtree.figure.tree.content import Content
from probtree.notation import plain
from probtree.notation.nodes import Applied, Compound
from probtree.query import parse_query
from probtree.query.names import ENGLISH_ONLY
from probtree.query.printer import Printer
from tests import oracle
from tests.solve.test_properties import scenario

SEEDS = range(int(os.environ.get("PROBTREE_SEEDS", "30")))

CHILDREN = "stages: [{name: Child, branches: [boy, girl], repeat: 2}]"
TOSSES = "{let: {k: 2}, stages: [{name: Toss, branches: [heads, tails], repeat: 12}]}"
DICE = "{let: {k: 4}, stages: [{name: Die, branches: 1..6, repeat: 3}]}"
MAYBE_DICE = "stages: [{name: Coin, branches: [H, T]}, {name: Die, given: {H: 1..3, T: skip}, repeat: 2}]"
BAGS = "stages: [{name: First, branches: [red, blue]}, {name: Second, branches: [red, blue, green]}]"
EVENTS = "{events: [A, B], facts: [P(A) = 0.5, P(B) = 0.4, P(A and B) = 0.1]}"
SOCKS = "stages: [{name: Sock, urn: {red: 2, grey: 3, pink: 1}, repeat: 2, replace: false}]"
SOCKS_AND_HAT = SOCKS[:-1] + ", {name: Hat, branches: [green, black]}]"
DUEL = (
    "stages: [{name: Ann, branches: [hit, miss], repeat: 3}, {name: Bob, branches: [hit, miss], repeat: 2}]"
)
CARDS = "stages: [{name: Card, branches: [rouge, noir, rouge et noir], repeat: 2}]"
SHOTS = "stages: [{name: Shot, branches: [hit, miss], until: last = hit}]"
OWN_NAMES = """
stages: [{name: Draw, branches: [red, both red, red₁, sum], repeat: 2}, {name: Die, branches: 1..3, repeat: 2}]
define: {no red: "Die[1] = 1"}
"""
DEFINED = """
stages: [{name: Child, branches: [boy, girl], repeat: 3}]
define: {X: count(boy), two sons first: "Child[1] = boy and Child[2] = boy"}
"""
AWKWARD = [
    *("no", "all", "sum", "both", "+", "not ill", "ill", "a, b", "last", "heads", "head", "6", "6s", "one"),
    *("H₁", "H", "the same", "or", "given", "A or B", "A", "x > 3", "-1"),
]


def printed(tree, query, uses_labels=False):
    names = tree.solver.names
    return plain(Printer(names, uses_labels).expression(parse_query(query, names).expression))


@pytest.mark.parametrize(
    ("source", "query", "expected"),
    [
        (CHILDREN, "P(all(boy) | any(boy))", "P(both boys | at least one boy)"),
        (CHILDREN, "P(not any(girl) or not all(boy))", "P(no girls or not both boys)"),
        (CHILDREN, "P(Child = [boy, girl] | not same(Child))", "P(boy, girl | not both the same)"),
        (TOSSES, "P(count(heads) = 1 | not count(tails) < 11)", "P(exactly one head | at least 11 tails)"),
        (TOSSES, "E(count(heads) - count(tails))", "E(number of heads − number of tails)"),
        (TOSSES, "P(count(heads) >= k)", "P(at least two heads)"),
        (DICE, "P(count(6) = 2 | sum(Die) > max(Die) + 7)", "P(exactly two 6s | sum > highest + 7)"),
        (DICE, "P(Die[1] in {2, 4, 6}, all(Die > 1))", "P(Die₁ is even, all Dice above 1)"),
        (DICE, "P(Die[1] = Die[-1] or sum(Die) mod 2 = 1)", "P(Die₁ = last Die or sum is odd)"),
        (BAGS, "P(green | at least one red)", "P(Second = green | at least one red)"),
        (EVENTS, "P(not (A or B))", "P(neither A nor B)"),
        (SOCKS, "P(neither red nor pink)", "P(not (at least one red or at least one pink))"),
        (SOCKS, "P(neither red)", "P(no red)"),
        (SOCKS, "P(Sock[2] = grey | Sock[1] != red)", "P(grey₂ | not red₁)"),
        (OWN_NAMES, "P(all(red) or not any(red))", "P(all(red) or not (at least one red))"),
        (CARDS, "P(Card[1] = rouge et noir)", "P(Card₁ = rouge et noir)"),
        (OWN_NAMES, "P(Draw[1] = red, sum(Die) = 3)", "P(Draw₁ = red, sum(Die) = 3)"),
        (DICE, "P(last = 6 | Die[-2] > Die[-3])", "P(last Die is 6 | second last Die > third last Die)"),
        (MAYBE_DICE, "E(highest(Die, 1))", "E(highest(Die, 1))"),
        (DICE, "E(count(Die = 7))", "E(number of times (Die in {}))"),
        (DICE, "P(Die = [6, 7])", "P(Die₁ = 6, Die₂ in {})"),
        (DICE, "E(count(Die > 4))", "E(number of Dice above 4)"),
        (DICE, "E(2 * count(Die <= 2) + 1)", "E(2 × (number of Dice of at most 2) + 1)"),
        (DICE, "E(count(Die in {1, 2, 6}))", "E(number of times (Die in {1, 2, 6}))"),
        (DICE, "P(any(Die != 6) | all(Die in {2, 4, 6}))", "P(at least one Die without 6 | all even)"),
        (BAGS, "P(any(green) | all(First = red))", "P(Second = green | First = red)"),
        (SOCKS_AND_HAT, "P(any(red) or green)", "P((at least one red) or green)"),
        (
            DUEL,
            "P(count(Ann = hit) = 2 | any(Bob = miss))",
            "P(exactly two hits for Ann | at least one miss for Bob)",
        ),
        (TOSSES, "P(count(Toss[1..2] = heads) = 1)", "P(number of (heads₁, heads₂) = 1)"),
        (DICE, "P(sqrt(Die[1]) > count(Die[2..2] > 3))", "P(√(Die₁) > number of (Die₂ > 3))"),
        (SHOTS, "P(Shot = [miss, hit])", "P(miss, hit)"),
        (SHOTS, "P(not (Shot = [miss, miss]))", "P(not (Shot = [miss, miss]))"),
        (DEFINED, "P(not X >= 1)", "P(X = 0)"),
        (DICE, "P(not sum(Die) - Die[1] > 4)", "P(sum − Die₁ ≤ 4)"),
        (MAYBE_DICE, "P(not Die[1] + 1 > 2)", "P(not (Die₁ + 1 > 2))"),
        (EVENTS, "P(A[1] | B)", "P(A[1] | B)"),
        (DEFINED, "P(count(boy) = 2 | two sons first, Child[3] = girl)", "P(X = 2 | two sons first, girl₃)"),
    ],
)
def test_events_print_in_words(source, query, expected):
    tree = probtree.loads(source)
    assert printed(tree, query) == expected
    assert tree.ask(expected) == tree.ask(query)


@pytest.mark.parametrize(
    ("source", "query", "expected"),
    [
        (TOSSES, "P(count(heads) >= 2 * k - 1)", "P(number of heads ≥ 2 × k − 1)"),
        (TOSSES, "P(Toss[k + 1] = heads)", "P(Toss_{k + 1} = heads)"),
        (TOSSES, "P(Toss[k] = heads)", "P(Toss_k = heads)"),
        (TOSSES.replace("k:", "n:"), "P(Toss[n - 1] = Toss[n])", "P(Tossₙ₋₁ = Tossₙ)"),
        (DICE, "P(Die[1] in 2..k | Die[2] = k)", "P(2 ≤ Die₁ ≤ k | Die₂ = k)"),
    ],
)
def test_a_figure_keeps_the_names_of_numbers(source, query, expected):
    tree = probtree.loads(source)
    assert printed(tree, query, uses_labels=True) == expected
    assert tree.ask(expected) == tree.ask(query)


def labelled_scenario(rng):
    model, _, tree = scenario(rng)
    outcomes = {outcome for stage in tree.scenario.stages for outcome in stage.outcomes}
    labels = {
        name: rng.choice([f"Big {name}", "Yes", "$x_1$"]) for name in sorted(outcomes) if rng.random() < 0.4
    }
    return model, probtree.from_dict(oracle.as_dict(model) | ({"labels": labels} if labels else {}))


def has_value(tree, query):
    try:
        tree.ask(query)
    except probtree.ProbtreeError:  # an impossible condition, or the highest of no steps
        return False
    return True


def probabilities_in(node):
    if isinstance(node, Applied) and node.function == "P":
        yield plain(node)
    elif isinstance(node, Compound | tuple):
        for part in node if isinstance(node, tuple) else vars(node).values():
            yield from probabilities_in(part)


@pytest.mark.parametrize("seed", SEEDS)
def test_any_event_can_be_typed_back(seed):
    rng = Random(seed)
    model, tree = labelled_scenario(rng)
    for _ in range(6):
        query = f"P({oracle.random_event(rng, model).text})"
        for uses_labels in (False, True) if has_value(tree, query) else ():
            assert tree.ask(printed(tree, query, uses_labels)) == tree.ask(query), query


@pytest.mark.parametrize("language", ["fr", "de"])
@pytest.mark.parametrize("seed", SEEDS[::3])
def test_an_event_in_another_language_is_never_misread(language, seed):
    rng = Random(seed)
    model, _, _ = scenario(rng)
    tree = probtree.from_dict(oracle.as_dict(model) | {"language": language})
    printer = Printer(tree.solver.names)
    for query in filter(
        partial(has_value, tree), [f"P({oracle.random_event(rng, model).text})" for _ in "abcd"]
    ):
        text = plain(printer.query(tree.solver.parse(query)), tree.scenario.conventions)
        try:
            assert tree.ask(text) == tree.ask(query), text
        except probtree.ProbtreeError as error:
            if error.message == ENGLISH_ONLY:
                assert tree.ask(error.diagnostics[0].hint.removeprefix("write ")) == tree.ask(query), text


@pytest.mark.parametrize("seed", SEEDS)
def test_names_that_look_like_words_of_the_grammar_can_be_typed_back(seed):
    rng = Random(seed)
    stages = [
        {
            "name": name,
            "repeat": rng.choice([2, 3]),
            "weights": dict(zip(rng.sample(AWKWARD, 3), (1, 2, 4), strict=True)),
        }
        for name in rng.sample(["Draw", "Sum", "No", "All", "Number", "Bag 1"], rng.randint(1, 2))
    ]
    tree = probtree.from_dict({"stages": stages})
    for stage in stages:
        for outcome in stage["weights"]:
            each, second = (f'{stage["name"]}{step} = "{outcome}"' for step in ("", "[2]"))
            for query in (f"P(not all({each}), {second})", f"P(count({each}) = 2 or not any({each}))"):
                assert tree.ask(printed(tree, query)) == tree.ask(query), query


@pytest.mark.parametrize("seed", SEEDS)
def test_every_probability_of_a_working_can_be_typed_back(seed):
    """That each has the value beside it is tested with the workings."""
    rng = Random(seed)
    model, _, tree = scenario(rng)
    first, second = (oracle.random_event(rng, model, depth=rng.choice([0, 1])).text for _ in range(2))
    for query in filter(partial(has_value, tree), [f"P({first})", f"P({first} | {second})"]):
        for text in set(probabilities_in(explain(tree.solver, tree.solver.answer(query)).lines)):
            assert isinstance(tree.ask(text), Fraction), query


@pytest.mark.parametrize("seed", SEEDS)
def test_a_figures_paths_can_be_typed_back(seed):
    rng = Random(seed)
    _, tree = labelled_scenario(rng)
    shown = tree.reverse() if seed % 3 == 0 else tree
    content = Content(shown.solver, Options(depth=rng.choice([1, 2, 3, 3])))
    for node in content.diagram().nodes[1:]:
        name = re.match(r"P\(.*?\)(?= [=≈] [\d(])", content.plain(node.tooltip))[0]
        assert tree.ask(name) == node.joint.value, name


@pytest.mark.parametrize("sign", ["bar", "prime", "c", "¬"])
@pytest.mark.parametrize("opposite", ["A'", "Ā", "Aᶜ", "not A"])
@pytest.mark.parametrize(("name", "repeat"), [("A", {"repeat": 2}), ("Draw", {})])
def test_an_outcome_named_as_a_complement_can_be_typed_back_in_any_convention(sign, opposite, name, repeat):
    stage = {"name": name, "weights": {"A": 1, opposite: 2, "B": 4}, **repeat}
    tree = probtree.from_dict({"stages": [stage], "conventions": {"not": sign}})
    names, event = tree.solver.names, f'{name}[1] = "{opposite}"'
    for query, value in ((f"P({event})", Fraction(2, 7)), (f"P(not ({event}))", Fraction(5, 7))):
        node = Printer(names, uses_labels=True).expression(parse_query(query, names).expression)
        assert tree.ask(plain(node, tree.scenario.conventions)) == value
