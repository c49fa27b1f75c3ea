"""Forks that depend on the path, and stages that repeat in turn, against closed forms."""

from fractions import Fraction as F
from math import comb
from random import Random

import pytest

import probtree
from probtree.notation import plain
from probtree.worksheets.givens import givens

DUEL = """
- name: Turn
  until: last = hit
  stages:
    - {name: Ann, branches: {hit: 1/3, miss: rest}}
    - {name: Bob, given: {Ann = hit: skip, otherwise: {hit: 1/2, miss: rest}}}
"""


def staged(text, rest=""):
    return probtree.loads(f"{rest}\nstages: " + (text if text.startswith("\n") else f"[{text}]"))


def test_polyas_urn_with_one_of_each_is_uniform():
    urn = staged("{name: Draw, repeat: 20, urn: {red: 1 + count(red), blue: 1 + count(blue)}}")
    assert set(urn.ask("P(count(red))").values()) == {F(1, 21)}
    assert "one step" not in str(urn.explain("E(count(red))"))


def test_an_earlier_number_is_a_probability():
    tree = staged("{name: k, branches: 0..4}, {name: Go, repeat: 12, branches: {W: k/4, L: rest}}")
    assert (
        tree.prob("count(W) = 5") == sum(comb(12, 5) * F(k, 4) ** 5 * F(4 - k, 4) ** 7 for k in range(5)) / 5
    )


def test_a_random_number_of_steps_obeys_walds_identity():
    tree = staged("{name: N, branches: 0..20}, {name: Die, branches: 1..6, repeat: N}")
    assert tree.ask("E(sum(Die))") == 35
    assert tree.prob("sum(Die) = 0") == F(1, 21)


def test_an_endless_round_may_skip_a_stage():
    duel = staged(DUEL)
    assert (duel.prob("any(Ann = hit)"), duel.ask("E(count(Ann))")) == (F(1, 2), F(3, 2))
    assert list(duel.sample(200, seed=1)[0])[:3] == ["Ann[1]", "Bob[1]", "Ann[2]"]


def test_a_stage_of_this_round_needs_no_position():
    tree = staged("{until: A = B, stages: [{name: A, branches: 1..6}, {name: B, branches: 1..6}]}")
    assert (tree.ask("E(count(A))"), tree.ask("E(sum(A))")) == (6, 21)


def test_a_lead_within_rounds_can_be_caught_up():
    tree = staged("{repeat: 3, stages: [{name: A, branches: [a, x]}, {name: B, branches: [b, y]}]}")
    assert tree.prob("count(a) >= count(b)") == (1 + F(comb(6, 3), 64)) / 2


def test_a_hidden_chain_agrees_with_the_forward_algorithm():
    seen = Random(1).choices(["yes", "no"], k=150)
    tree = staged("""
    - repeat: 150
      stages:
        - {name: Sky, given: {"Sky[-1] = wet": {wet: 0.7, dry: rest}, otherwise: {wet: 0.4, dry: rest}}}
        - {name: Coat, given: {wet: {yes: 0.9, no: rest}, dry: {yes: 0.2, no: rest}}}
    """)
    wet = 0
    for coat in seen:
        prior = F(4, 10) + F(3, 10) * wet
        if_wet, if_dry = (F(9, 10), F(2, 10)) if coat == "yes" else (F(1, 10), F(8, 10))
        wet = prior * if_wet / (prior * if_wet + (1 - prior) * if_dry)
    assert tree.prob(f"Sky[150] = wet | Coat = [{', '.join(seen)}]") == wet


def test_facts_fix_an_unknown_in_a_number_that_depends_on_the_path():
    stage = "{name: Draw, repeat: 2, weights: {red: n + count(red), blue: 3 + count(blue)}}"
    assert staged(stage, "unknowns: [n]\nfacts: [P(all(red)) = 1/5]").ask("n") == 2


@pytest.mark.parametrize(
    "stages", [DUEL, "{name: N, branches: 1..2}, {name: C, repeat: N, weights: {h: N, t: 1}}"]
)
def test_a_worksheet_lists_what_is_given(stages):
    tree = staged(stages)
    words = " ".join(plain(line) for given in givens(tree.solver) for line in given.lines)
    assert ("One round is Ann and Bob" if stages == DUEL else "as often as N says") in words


@pytest.mark.parametrize(
    ("stages", "words"),
    [
        (
            "{name: D, repeat: 4, branches: {a: 0.5 + 0.2 * count(a), b: rest}}",
            r"path D\[1\] = a, .*D\[3\] = a, .* 1.1",
        ),
        ("{name: D, repeat: 2, branches: {a: 1/count(D), b: rest}}", "empty path.*divides by zero"),
        ("{name: D, repeat: 3, urn: {a: 2 - count(a)}}", r"D\[2\] = a, this urn is empty"),
        (
            "{name: N, branches: 1..2}, {name: C, repeat: N / 2, branches: [h, t]}",
            "path N = 1, 'repeat' of C is 1/2",
        ),
        ("{name: D, repeat: 3, urn: {red: 2, blue: 3}, replace: 2}", r"2 \+ count\(red\)"),
        ("{name: D, binomial: 3}", "repeat: 10"),
        ("{name: D, branches: [a, b], times: 3}", "write repeat: 3"),
        ("{stages: [{name: A, branches: [a, b]}]}", "how often"),
        ("{repeat: 2, stages: [{name: A, branches: [a, b], repeat: 2}]}", "once in each round"),
        ("{repeat: 2, stages: [{name: A, given: {a: [b], otherwise: [a, b]}}]}", r"A\[-1\] = a"),
        (DUEL.replace("last = hit", "Bob = hit"), r"Bob\[-1\] = hit"),
    ],
)
def test_a_fault_is_located_and_names_its_path_or_spelling(stages, words):
    with pytest.raises(probtree.ProbtreeError, match=words) as caught:
        staged(stages)
    assert caught.value.diagnostics[0].place


def test_a_fork_may_be_a_function():
    def urn(path):
        return {colour: 1 + path["Draw"].count(colour) for colour in ("red", "blue")}

    tree = probtree.from_dict(
        {"stages": [{"name": "Draw", "repeat": 4, "weights": urn, "outcomes": ["red", "blue"]}]}
    )
    assert set(tree.ask("P(count(red))").values()) == {F(1, 5)}
    assert probtree.loads(tree.to_yaml()).prob("all(red)") == F(1, 5)


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (
            lambda path: {"a": 0.5, "b": 0.5 + len(path)},
            r"path Go\[1\] = a, the function's result is no fork",
        ),
        (lambda path: {"a": 1 / (1 - len(path)), "b": "rest"}, "raises ZeroDivisionError"),
        (lambda path: ["c"] if path else ["a", "b"], "'c' is not among 'outcomes'"),
    ],
)
def test_a_faulty_function_names_the_path(function, words):
    with pytest.raises(probtree.ProbtreeError, match=words):
        probtree.from_dict({"stages": [{"name": "Go", "repeat": 2, "branches": function}]})


def test_a_sum_of_squares_passes_over_the_rounds_that_skip_its_stage():
    die = "{name: Die, given: {H: 1..2, T: skip}}"
    tree = probtree.loads(f"stages: [{{repeat: 2, stages: [{{name: Coin, branches: [H, T]}}, {die}]}}]")
    assert tree.prob("sum(Die^2) = 4") == tree.prob("sum(Die) = 2 and count(Die) = 1") == 1 / 4


def test_a_query_that_is_settled_once_an_old_step_is_forgotten():
    tree = probtree.loads(
        "stages: [{name: A, branches: [x, y]}, {name: B, branches: [u, v], repeat: 3, until: A = x}]"
    )
    assert tree.ask("P((B[-2] = u and y) or count(A) - count(B) > 4)") == F(1, 4)


@pytest.mark.parametrize("step", ["B[-2]", "B[20]"])
def test_a_late_step_beside_a_comparison_that_an_earlier_stage_may_decide(step):
    chain = "given: {last = u: {u: 1/3, v: rest}, otherwise: [u, v]}"
    tree = probtree.loads(f"stages: [{{name: A, branches: [x, y]}}, {{name: B, {chain}, repeat: 30}}]")
    assert tree.prob(f"{step} = v | count(x) > count(u)") == 1
    assert tree.prob(f"{step} = v and count(x) > count(u)") == F(1, 2**31)


@pytest.mark.parametrize(
    "fork",
    [
        'branches: {a: "sqrt(N) / 5", b: rest}',
        'weights: {a: "exp(N - 1)", b: 1}',
        'branches: "1..min(3, sqrt(N))"',
        'branches: [a, b], repeat: "min(3, sqrt(N))"',
    ],
)
def test_an_amount_that_is_irrational_on_some_path_is_refused(fork):
    with pytest.raises(probtree.ProbtreeError, match=r"on the path N = 2, .* is not a rational number"):
        probtree.loads(f"stages: [{{name: N, branches: 1..3}}, {{name: M, {fork}}}]")
