"""Scenarios with symbols. Expected formulas are textbook results, or checked against numbers given with `set`."""

import json
from fractions import Fraction as F

import pytest
import sympy

import probtree

n, p, b, r = sympy.symbols("n p b r")

COIN = "symbols: [p]\nstages: [{name: Toss, branches: {heads: p, tails: 1 - p}, repeat: 2}]"
TEN = COIN.replace("repeat: 2", "repeat: 10")
WAIT = COIN.replace("repeat: 2", "until: last = heads")
DEUCE = COIN.replace("repeat: 2", "until: abs(count(heads) - count(tails)) = 2")
RUIN = COIN.replace("repeat: 2", "until: 'count(heads) - count(tails) in {-1, 2}'")
URN = "symbols: [n]\nstages: [{name: Draw, urn: {red: 6, blue: n - 6}, repeat: 2, replace: false}]"
POLYA = (
    "symbols: [r, b]\n"
    "stages: [{name: Draw, weights: {red: r + count(red), blue: b + count(blue)}, repeat: 3}]"
)
TEST = """
let: {p: 0.01}
stages:
  - {name: Health, branches: {ill: p, well: rest}}
  - {name: Test, given: {ill: {pos: 0.99, neg: rest}, well: {pos: 0.05, neg: rest}}}
"""
BAG = URN.replace("symbols", "unknowns") + "\nfacts: [P(all(red)) = 1/3]"
STAKE = """
unknowns: [stake]
stages: [{name: Die, branches: {six: 1/6, other: rest}}]
payoff: {always: -stake, six: 12}
facts: [E(payoff) = 0]
"""
HALF = COIN.replace("symbols", "unknowns") + "\nfacts: [P(all(heads)) = 1/2]"

CASES = [
    (COIN, "P(exactly one heads)", 2 * p * (1 - p), "2p(1 − p)"),
    (COIN, "P(heads, heads | at least one heads)", p / (2 - p), "p/(2 − p)"),
    (COIN, "SD(count(heads))", sympy.sqrt(2 * p * (1 - p)), "√(2p(1 − p))"),
    (TEN, "P(any(heads))", 1 - (1 - p) ** 10, "1 − (1 − p)¹⁰"),
    (TEN, "P(count(heads) = 3)", 120 * p**3 * (1 - p) ** 7, "120p³(1 − p)⁷"),
    (TEN, "Var(count(heads))", 10 * p * (1 - p), "10p(1 − p)"),
    (WAIT, "E(count(Toss))", 1 / p, "1/p"),
    (WAIT, "Var(count(Toss))", (1 - p) / p**2, "(1 − p)/p²"),
    (DEUCE, "P(last = heads)", p**2 / (p**2 + (1 - p) ** 2), "p²/(2p² − 2p + 1)"),
    (RUIN, "P(last = heads)", p**2 / (1 - p + p**2), "p²/(p² − p + 1)"),
    (URN, "P(all(red))", 30 / (n * (n - 1)), "30/(n(n − 1))"),
    (URN, "E(count(red))", 12 / n, "12/n"),
    (URN.replace("repeat: 2", "until: last = blue"), "E(count(Draw))", (n + 1) / (n - 5), "(n + 1)/(n − 5)"),
    (POLYA, "P(Draw[3] = red)", r / (r + b), "r/(b + r)"),
    (STAKE.replace("1/6", "p") + "symbols: [p]", "stake", 12 * p, "12p"),
]


@pytest.mark.parametrize(("text", "query", "formula", "printed"), CASES)
def test_formulas_in_the_api_on_the_command_line_and_in_json(cli, tmp_path, text, query, formula, printed):
    assert sympy.simplify(probtree.loads(text).ask(query) - formula) == 0
    (file := tmp_path / "letters.yaml").write_text(text)
    assert cli("solve", str(file), query).out == f"{query} = {printed}\n"
    (result,) = json.loads(cli("solve", str(file), query, "--json").out)["results"]
    assert result["exact"] is None and sympy.simplify(sympy.sympify(result["formula"]) - formula) == 0
    assert probtree.loads(text).explain(query).endswith(printed)


@pytest.mark.parametrize("size", [6, 7, 8, 20])
@pytest.mark.parametrize(
    "query", ["P(count(blue) = 2)", "P(Draw[1] = red | Draw[4] = red)", "Var(count(red))"]
)
def test_an_urns_formula_holds_down_to_its_least_size(size, query):
    text = URN.replace("repeat: 2", "repeat: 5")
    assert probtree.loads(text).ask(query).subs(n, size) == probtree.loads(text, set={"n": size}).ask(query)


def test_symbolic_keeps_a_constant_or_an_unknown_as_a_letter():
    assert probtree.loads(TEST, symbolic="p").prob("ill | pos") == 99 * p / (94 * p + 5)
    assert probtree.loads(BAG, symbolic=["n"]).prob("all(red)") == 30 / (n * (n - 1))
    facts = "let: {p: 0.2}\nevents: [A, B]\nfacts: [P(A) = p, P(B | A) = 1/2, P(A or B) = 3/4]"
    assert sympy.expand(probtree.loads(facts, symbolic="p").prob("B")) == sympy.Rational(3, 4) - p / 2


def test_letters_side_by_side_are_a_product():
    tree = probtree.loads(COIN + "\nlet: {q: 1 - p}")
    assert tree.ask("P(exactly one heads) = 2pq") is True


def test_a_reversed_tree_keeps_its_letters_in_a_file():
    reversed_text = probtree.loads(TEST, symbolic="p").reverse().to_yaml()
    assert probtree.loads(reversed_text, set={"p": 0.01}).joints()["pos", "ill"] == F(99, 10000)


def test_figures_and_workings_show_the_letters():
    tree = probtree.loads(URN)
    assert "= 6/n × 5/(n − 1) = 30/(n(n − 1))" in tree.explain("P(all(red))")
    assert "(n − 7)/(n − 1)" in tree.draw().to_bytes("txt").decode()


@pytest.mark.parametrize(
    ("text", "query", "options", "reason"),
    [
        (URN, "n > 7", {}, "depends on the value of n"),
        (URN, "P(count(red) = n)", {}, "which paths count depends"),
        (URN, "P(count(red) >= n - 5)", {}, "which paths count depends"),
        (
            "symbols: [n]\nstages: [{name: Die, branches: 1..6}]",
            "P(Die = n)",
            {},
            "which paths count depends",
        ),
        (TEN, "median(count(heads))", {}, "depends on the value of p"),
        (COIN, "independent(Toss[1] = heads, same(Toss))", {}, "depends on the value of p"),
        (COIN, "2^p", {}, "cannot be an exponent"),
        (URN.replace("repeat: 2", "repeat: n"), "n", {}, "needs a value for n"),
        (URN.replace("repeat: 2", "until: last = red"), "n", {}, "how long the loop"),
        (COIN.replace("1 - p", "2p"), "p", {}, "must sum to 1"),
        (
            COIN.replace("heads: p, tails: 1 - p", "a: p + 1, b: p - 2, c: rest"),
            "p",
            {},
            "no range of values",
        ),
        (COIN.replace("repeat: 2", "repeat: 500"), "P(all(heads))", {}, "too large"),
        (COIN + "\nfacts: [P(all(heads)) = 1/4]", "p", {}, "under 'unknowns'"),
        (COIN, "p", {"set": {"p": 1.5}}, "more than 1"),
        (URN, "n", {"set": {"n": 6.5}}, "not a whole number"),
        (TEST, "p", {"symbolic": "q"}, "there is no 'q'"),
    ],
)
def test_refusals_give_the_reason(text, query, options, reason):
    with pytest.raises(probtree.ProbtreeError, match=reason):
        probtree.loads(text, **options).ask(query)


def test_an_irrational_unknown_is_solved_and_rational_results_stay_exact():
    tree = probtree.loads(HALF)
    assert tree.ask("p") == pytest.approx(0.5**0.5, rel=1e-15)
    assert tree.prob("all(tails)") == pytest.approx(1.5 - 2**0.5)
    assert tree.prob("all(heads)") == F(1, 2)
    assert tree.check("p", "sqrt(2)/2").verdict == tree.check("p", "0.707").verdict == "correct"
    assert tree.check("p", "0.707").exact is None


def test_two_irrational_unknowns():
    tree = probtree.loads(
        "unknowns: [x, y]\nfacts: [P(all(a)) = 1/2, P(all(c)) = 1/3]\n"
        "stages: [{name: S, branches: {a: x, b: rest}, repeat: 2}, {name: T, branches: {c: y, d: rest}, repeat: 2}]"
    )
    assert (tree.ask("x"), tree.ask("y")) == pytest.approx((2**-0.5, 3**-0.5))


@pytest.mark.parametrize(
    ("text", "query", "lines"),
    [
        (BAG, "n", ["6/n × 5/(n − 1) = 1/3", "n² − n − 90 = 0", "(n + 9)(n − 10) = 0", "blue would be -15"]),
        (HALF, "p", ["2p² − 1 = 0", "p = ±√(2)/2", "p ≈ 0.7071"]),
        (STAKE, "stake", ["expected prize", "12 × 1/6 = 2", "2 − stake = 0", "stake = 2"]),
    ],
)
def test_the_working_for_an_unknown(text, query, lines):
    working = " ".join(probtree.loads(text).explain(query).split())
    places = [working.rindex(line) for line in lines]
    assert places == sorted(places)


FORKS = [
    "branches: {1: p, 2: (1 - p)/3, 5: rest}, repeat: 9",
    "weights: {1: n, 2: 1, 5: 2 + count(S = 5)}, repeat: 3",
    "urn: {1: n, 2: 3, 5: 2}, repeat: 4, replace: false",
    "branches: {1: p, 2: 1/n, 5: rest}, until: last = 5, repeat: 4",
]
QUERIES = [
    *("P(sum(S) >= 12 | S[1] = 1)", "P(different(S))", "E(distinct(S))", "E(highest(S, 2))", "Var(sum(S))"),
    *("Cov(S[1], max(S))", "P(count(S = 1) is even)", "E(n * count(S = 2) - p | any(S = 5))"),
]


@pytest.mark.parametrize("fork", FORKS)
def test_a_formula_at_a_value_is_the_answer_with_that_value(fork):
    text = f"symbols: [n, p]\nstages: [{{name: S, {fork}}}]"
    formulas, numbers = probtree.loads(text), probtree.loads(text, set={"n": 7, "p": "2/9"})
    for query in QUERIES:
        assert sympy.S(formulas.ask(query)).subs({n: 7, p: F(2, 9)}) == numbers.ask(query), query


def test_a_count_after_letters_that_have_cancelled():
    stages = "[{name: A, branches: {a: p, b: 1/3 - p, c: 2/3}}, {name: T, branches: [H, X], repeat: 10}]"
    assert probtree.loads(f"symbols: [p]\nstages: {stages}").prob("c and count(H) = 5") == F(
        2 * 252, 3 * 1024
    )


def test_a_long_count_is_one_term_until_its_degree_is_too_high():
    forty, many = (probtree.loads(COIN.replace("repeat: 2", f"repeat: {times}")) for times in (40, 5000))
    assert sympy.expand(forty.prob("count(heads) = 15") - sympy.binomial(40, 15) * p**15 * (1 - p) ** 25) == 0
    with pytest.raises(probtree.ProbtreeError, match="degree 200"):
        many.prob("count(heads) = 2500")


def test_a_long_gamblers_ruin_in_a_letter():
    tree = probtree.loads(
        "{symbols: [p], stages: [{name: Bet, branches: {1: p, -1: rest}, until: sum(Bet) = 120 or sum(Bet) = -1}]}"
    )
    odds = F(3, 2)  # against winning a bet
    assert tree.solver.answer("P(sum(Bet) > 0)").value.at([F(2, 5)]) == (1 - odds) / (1 - odds**121)


def _sequences(urn, added, draws):
    """Every sequence of colours with its probability, where each draw adds so many of its own colour."""
    if not draws:
        yield (), F(1)
        return
    for colour, count in urn.items():
        if count:
            for rest, chance in _sequences(urn | {colour: count + added}, added, draws - 1):
                yield (colour, *rest), F(count, sum(urn.values())) * chance


@pytest.mark.parametrize(
    ("fork", "urn", "added", "draws"),
    [
        ("urn: {x: r, y: b}, replace: false", {"x": 7, "y": 3}, -1, 6),
        ("urn: {x: r, y: 12 - r}, replace: false", {"x": 7, "y": 5}, -1, 6),
        ("urn: {x: r, y: 2}, replace: false", {"x": 7, "y": 2}, -1, 6),
        ("urn: {x: r, y: 5, z: 2 * b}, replace: false", {"x": 7, "y": 5, "z": 6}, -1, 5),
        ("urn: {x: 6, y: r, z: 9 - r}, replace: false", {"x": 6, "y": 7, "z": 2}, -1, 5),
        ("weights: {x: r + count(x), y: 2 + count(y)}", {"x": 7, "y": 2}, 1, 10),
        ("weights: {x: 1 + b * count(x), y: 2 + b * count(y)}", {"x": 1, "y": 2}, 3, 10),
        ("weights: {x: r + b * count(x), y: 1 + b * count(y)}", {"x": 7, "y": 1}, 3, 10),
        ("weights: {x: r + count(x) / 2, y: 1 + count(y) / 2}", {"x": 14, "y": 2}, 1, 10),
    ],
)
def test_many_draws_from_an_urn_in_letters(fork, urn, added, draws):
    tree = probtree.loads(f"""
    symbols: [r, b, p]
    stages:
      - {{name: Toss, branches: {{h: p, t: rest}}}}
      - {{name: S, {fork}, repeat: {draws}}}
    """)
    paths = list(_sequences(urn, added, draws))

    def mean(of):
        return sum(of(path) * chance for path, chance in paths)

    expected = {
        "P(count(x) > 3)": mean(lambda s: s.count("x") > 3),
        "P(h and count(y) = 2)": mean(lambda s: s.count("y") == 2) / 4,
        "P(count(x) > count(y) or t)": F(3, 4) + mean(lambda s: s.count("x") > s.count("y")) / 4,
        "P(S[1] = y | count(y) < 3)": mean(lambda s: s[0] == "y" and s.count("y") < 3)
        / mean(lambda s: s.count("y") < 3),
        "E(count(x) * count(y))": mean(lambda s: s.count("x") * s.count("y")),
        "E(count(y))": mean(lambda s: s.count("y")),
    }
    for query, number in expected.items():
        assert sympy.sympify(tree.ask(query)).subs({r: 7, b: 3, p: F(1, 4)}) == number, query


def test_a_long_product_in_two_letters_is_factored():
    tree = probtree.loads(
        "symbols: [r, b]\nstages: [{name: S, urn: {x: r, y: b}, replace: false, repeat: 20}]"
    )
    falling = sympy.prod((r - taken) / (r + b - taken) for taken in range(20))
    assert tree.prob("all(x)") == falling
