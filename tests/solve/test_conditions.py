"""An event means the same in a key, in `until`, in a payoff and in a query."""

import subprocess
import sys
from fractions import Fraction as F

import pytest

import probtree

DICE = "{name: Die, branches: 0..3, repeat: 2}"
SKIPPED = "{name: Coin, branches: [heads, tails]}, {name: Die, repeat: 2, given: {heads: 1..6, tails: skip}}"


def prize(before, key):
    return probtree.loads(
        f'stages: [{before}, {{name: Prize, given: {{"{key}": [win], otherwise: [lose]}}}}]'
    )


@pytest.mark.parametrize(
    ("before", "key", "message"),
    [
        (DICE, "Die[1] / Die[2] > 1", r"the path Die\[1\] = 0, Die\[2\] = 0, .*zero"),
        (SKIPPED, "not (max(Die) >= 5)", "the path Coin = tails, .*max.Die. has no value"),
    ],
)
def test_a_key_without_a_value_names_the_path(before, key, message):
    with pytest.raises(probtree.ProbtreeError, match=message):
        prize(before, key)
    with pytest.raises(probtree.ProbtreeError, match="on some paths"):
        probtree.loads(f"stages: [{before}]").prob(key)
    with pytest.raises(probtree.ProbtreeError, match="on some paths"):
        probtree.loads(f'stages: [{before}]\npayoff: {{"{key}": 1}}').ask("E(payoff)")


def test_a_value_that_no_possible_path_needs_is_no_error():
    assert prize(DICE, "Die[2] > 0 and Die[1] / Die[2] > 1").prob("win") == F(3, 16)
    assert prize(SKIPPED, "tails or max(Die) < 5").prob("win") == F(1, 2) + F(1, 2) * F(4, 9)
    assert prize("{name: Die, branches: {0: 0, 1: 0.5, 2: 0.5}}", "2 / Die > 1").prob("win") == F(1, 2)


def test_until_needs_a_value_only_where_another_step_could_follow():
    text = 'stages: [{{name: Die, branches: 0..1, {}until: "Die[1] / Die[2] > 0"}}]'
    assert probtree.loads(text.format("repeat: 2, ")).prob("sum(Die) = 2") == F(1, 4)
    for bound in ("repeat: 3, ", "repeat: 400, ", ""):
        with pytest.raises(probtree.ProbtreeError, match=r"on the path .*'until' of Die cannot be tested"):
            probtree.loads(text.format(bound))


def test_equal_urns_are_refused_only_if_they_are_equal_on_every_path():
    text = """
    stages:
      - {name: First, urn: {green: 3, pink: 2}}
      - name: Second
        given:
          First = green: {urn: {green: 3, pink: 2}}
          First = pink: PINK
    """
    assert probtree.loads(text.replace("PINK", "{urn: {green: 2, pink: 3}}")).prob("Second = green") == F(
        13, 25
    )
    for pink in ("{urn: {green: 3, pink: 2}}", "stop"):
        with pytest.raises(probtree.ProbtreeError, match="same urn"):
            probtree.loads(text.replace("PINK", pink))


def test_the_extreme_quantiles_are_the_least_and_greatest_possible_values():
    die = probtree.loads("stages: [{name: Die, branches: {0: 0, 1: 0.5, 6: 0.5, 7: 0}}]")
    assert (die.ask("quantile(Die, 0%)"), die.ask("quantile(Die, 100%)")) == (1, 6)


@pytest.mark.parametrize("text", ["A", "P(A)", "Pr(A)", "P (A)", "P[A]"])
def test_prob_and_highlights_take_every_spelling(text):
    tree = probtree.from_dict({"tree": {"A": 0.25, "B": 0.75}})
    assert tree.prob(text) == F(1, 4)
    assert tree.draw(highlight=text).to_bytes("txt") == tree.draw(highlight="A").to_bytes("txt")


def test_queries_need_no_networkx_and_figures_do():
    program = """
import sys
sys.modules["networkx"] = None
import probtree
tree = probtree.from_dict({"tree": {"A": 0.25, "B": 0.75}})
print(tree.prob("A"))
tree.draw().to_bytes("txt")
"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=False)
    assert run.stdout == "1/4\n"
    assert "import of networkx halted" in run.stderr


def test_a_bare_sequence_may_name_a_path_of_probability_0():
    text = """
    stages:
      - {name: Game, branches: {2: 0.5, 3: 0.5}}
      - {name: Shot, repeat: Game, given: {Game = 2: {hit: 1, miss: 0}, otherwise: [hit, miss]}}
    """
    assert probtree.loads(text).prob("miss, miss") == 0
    with pytest.raises(probtree.ProbtreeError, match=r"never ends after just these 2 steps"):
        probtree.loads(text.replace("{hit: 1, miss: 0}", "{hit: 1}")).prob("miss, miss")
