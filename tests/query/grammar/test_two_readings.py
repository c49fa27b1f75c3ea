"""What could mean two things is refused with spellings that work; what has one meaning is read."""

from contextlib import suppress
from fractions import Fraction as F

import pytest

import probtree
from probtree import ProbtreeError
from probtree.model.scenario import Scenario
from probtree.query import Names, as_query, parse_count, parse_number, parse_probability
from probtree.query.complements import complemented
from probtree.query.names import identity

GAME = probtree.loads("""
stages:
  - {name: Die, branches: 1..6}
  - {name: Coin, branches: [H, T], repeat: 3}
  - {name: Rain, branches: {A: 0.3, not A: 0.7}}
""")
DICE = probtree.loads("stages: [{name: Die, branches: 1..6, repeat: [Red, Blue]}]")
HALVES = probtree.loads("stages: [{name: X, branches: [1, 1.5, 2, 1500]}]")
BAGS = probtree.loads("stages: [{name: First, weights: {R: 1, G: 2}}, {name: Second, weights: {R: 1, G: 4}}]")
DRAWS = probtree.loads("{let: {n: 2}, stages: [{name: X, weights: {R: 1, ¬R: 2, G: 4}, repeat: 3}]}")
ROLLS = probtree.loads("{let: {n: 2}, stages: [{name: X, branches: 1..6, repeat: 4}]}")


def hint_of(read, text):
    with pytest.raises(ProbtreeError) as refusal:
        read(text)
    return refusal.value.diagnostics[0].hint


@pytest.mark.parametrize(
    ("tree", "event", "spellings"),
    [
        (GAME, "count(H) = 2 or 3", {"count(H) in {2, 3}": F(1, 2), "Die = 3": F(1, 6)}),
        (GAME, "count(H) = 2, 3", {"count(H) in {2, 3}": F(1, 2)}),
        (GAME, "3 or count(H) = 2", {"count(H) in {2, 3}": F(1, 2)}),
        (GAME, "count(H) = 2 or (3 or 4)", {"Die = 3": F(1, 6)}),
        (GAME, "count(H) > 0 and not 3", {"count(H) = 3": F(1, 8)}),
        (GAME, "Die != 2 or 3", {"Die not in {2, 3}": F(2, 3)}),
        (GAME, "Die = 1, 2 or 3", {"Die in {1, 2}": F(1, 3)}),
        (GAME, "A and 2 or 3", {"Die in {2, 3}": F(1, 3)}),
        (DICE, "sum(Die) = 7,11", {"sum(Die) in {7, 11}": F(2, 9)}),
        (DICE, "sum(Die) = 7/11", {"sum(Die) in {7, 11}": F(2, 9)}),
        (DICE, "sum(Die) = 0 mod 2", {"(sum(Die)) mod 2 = 0": F(1, 2), "sum(Die) = (0 mod 2)": 0}),
        (DICE, "Red = Blue mod 3", {"(Red - Blue) mod 3 = 0": F(1, 3), "Red = (Blue mod 3)": F(1, 9)}),
        (DICE, "Red > 2 ^ Blue > 2", {"Red > 2 and Blue > 2": F(4, 9), "Red > (2 ^ Blue) > 2": F(1, 18)}),
        (DICE, "sum(Die) > 8 / Red > 2", {"sum(Die) > 8 | Red > 2": F(5, 12)}),
        (DICE, "Red = 1 + Blue = 2", {"Red = 1 or Blue = 2": F(11, 36)}),
        (BAGS, "both R̄", {"not (both R)": F(14, 15)}),
        (DRAWS, "X[1..2] = G'", {"not (X[1..2] = G)": F(33, 49)}),
        (DRAWS, "at least one X with G'", {"not (at least one X with G)": F(27, 343)}),
        (ROLLS, "X_n+1 = X_1", {"X[n+1]": dict.fromkeys("123456", F(1, 6))}),
        (ROLLS, "X_2n = X_1", {"X[2n]": dict.fromkeys("123456", F(1, 6))}),
        (DICE, "Red != Blue != 3", {"Red != Blue and Blue != 3": F(25, 36)}),
    ],
)
def test_an_ambiguous_event_is_refused_with_spellings_that_work(tree, event, spellings):
    hint = hint_of(tree.ask, f"P({event})")
    for spelling, probability in spellings.items():
        assert spelling in hint
        assert tree.ask(f"P({spelling})") == probability


@pytest.mark.parametrize(
    ("tree", "query"),
    [
        (DICE, "P(Red + Blue mod 2 = 0)"),
        (DICE, "P(Red < Blue > 2)"),
        (DICE, "P(Red + 1 in 3)"),
        (DICE, "E(max(Red,1,2))"),
        (DICE, "10.000 * P(Red = 1)"),
        (ROLLS, "√8n"),
        (DRAWS, "E(number of (R, G))"),
        (DRAWS, "E(number of times (R₁, G₂))"),
        (HALVES, "P(X in {1..2})"),
        (HALVES, "P(X in {1,5})"),
        (HALVES, "P(X = 1.500)"),
        (HALVES, "P(1.200 < X)"),
    ],
)
def test_other_ambiguous_queries_are_refused(tree, query):
    with pytest.raises(ProbtreeError, match="ambiguous"):
        tree.ask(query)


@pytest.mark.parametrize(
    ("tree", "query", "value"),
    [
        (GAME, "P(Die = 2 or 3 or 4)", F(1, 2)),
        (GAME, "P(A, 2 or 3)", F(1, 10)),
        (GAME, "P(Die > 2 and not 5)", F(1, 2)),
        (GAME, "P((count(H) = 2) and 3)", F(1, 16)),
        (GAME, "P(count(H) > 2.576)", F(1, 8)),
        (GAME, "P[A] + E[Die]", F(19, 5)),
        (DICE, "P(2 < Red + Blue < 5)", F(5, 36)),
        (DICE, "P(Red mod 2 = Blue mod 2)", F(1, 2)),
        (DICE, "P(any(5 or 6))", F(5, 9)),
        (DICE, "P(Red + 1 in 2..4)", F(1, 2)),
        (DICE, "P(sum(Die)/2 in 1..2)", F(1, 6)),
        (DICE, "P(sum(Die) not in 5..9)", F(1, 3)),
        (DICE, "P(Red in 1...3)", F(1, 2)),
        (DICE, "quantile(Red, 100%) - quantile(Red, 0%)", 5),
        (HALVES, "P(X in 1..2)", F(3, 4)),
        (HALVES, "P(X in {1,5; 2})", F(1, 2)),
    ],
)
def test_one_meaning_is_read(tree, query, value):
    assert tree.ask(query) == value


def test_a_range_of_a_continuous_parameter_is_an_interval():
    tree = probtree.load("trees/pastilles.yaml")
    assert tree.ask("P(λ in 5..15)") == tree.ask("P(5 <= λ <= 15)") > 0.5


def test_a_name_may_hold_a_number_that_is_ambiguous_alone():
    tree = probtree.loads("""stages: [{name: Rent, branches: {"1,200 to 1,800": 0.4, other: 0.6}}]""")
    assert tree.prob("Rent = 1,200 to 1,800") == tree.prob("Rent in {1,200 to 1,800}") == F(2, 5)


@pytest.mark.parametrize(
    "spelling", ["not A", "¬A", "~A", "!A", "A'", "A′", "Aᶜ", "A^c", "\u0100", "A\u0304", r"\bar{A}"]
)
def test_every_spelling_of_the_complement(spelling):
    assert GAME.prob(spelling) == F(7, 10)
    assert complemented(spelling) == "A"
    assert identity(spelling) == identity("not A")


def test_names_that_only_look_like_complements():
    assert [complemented(name) for name in ("no A", "nothing", "Tōkyō", "6'", "!")] == [None] * 5
    assert complemented("no rain", lenient=True) == "rain"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("3 in 10^5", F(3, 100000)),
        ("10^2 in 10⁵", F(1, 1000)),
        ("1 - 1 in 1000", F(999, 1000)),
        ("1 in 3 * 1 in 4", F(1, 12)),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("1/2/3", F(1, 6)),
        ("0.5/1.125", F(4, 9)),
        ("C(5,2)/2^5", F(5, 16)),
        ("4!/nPr(5, 2)", F(6, 5)),
        ("1'000‰", 1),
        ("(7^300)^(1/100)", 343),
    ],
)
def test_arithmetic(text, value):
    assert parse_number(text).value == value


@pytest.mark.parametrize(
    "text",
    ["1/10.000", "1.500/4000", "1 in 6*6", "3 out of 3 + 7", "1/2 in 100", "1/2 / 3/4", "9^1/2", "100 - 5%"],
)
def test_ambiguous_arithmetic_is_refused_with_two_spellings_that_differ(text):
    first, second = hint_of(parse_number, text).removeprefix("write ").split(" or ")
    assert parse_number(first).value != parse_number(second).value


def test_a_count_may_not_have_a_thousands_point_even_under_let():
    names = Names(Scenario(constants={"N": parse_number("10.000"), "M": parse_number("10")}))
    assert hint_of(lambda text: parse_count(text, names), "N - 4") == "write 10000 or 10"
    assert parse_count("M - 4", names).value == 6


@pytest.mark.parametrize(
    "query",
    [
        "((3^9999)^60)^0.0002",
        " + ".join(f"1/{n}^9999" for n in range(101, 130)),
        " + ".join(f"P(Red = 1)^9999/{n}^9999" for n in range(101, 130)),
        "999999!",
        "nCr(10^9, 10^8)",
        "E(1/sum(Die)^9999)",
    ],
    ids=lambda query: query[:24],
)
def test_arithmetic_has_one_budget(query):
    with pytest.raises(ProbtreeError, match="too many digits"):
        DICE.ask(query)


def test_an_event_stands_for_its_probability():
    names = Names(GAME.scenario)
    texts = ("A | 3", "P(A | 3)", "Pr(A | 3)", "P (A | 3)", "P[A | 3]")
    assert len({parse_probability(text, names).expression for text in texts}) == 1
    assert [as_query(text, names).text for text in ("3", "A, 3", "E(Die)")] == ["P(3)", "P(A, 3)", "E(Die)"]
    with pytest.raises(ProbtreeError, match="not an event"):
        parse_probability("P(A) + P(3)", names)


def test_a_prime_in_a_count_is_the_complement_and_after_a_stage_the_outcome():
    assert DRAWS.ask("P(all R′)") == F(6, 7) ** 3
    assert DRAWS.ask("P(all R′ for X)") == DRAWS.ask("P(all X with R′)") == F(2, 7) ** 3
    assert (DRAWS.ask("P(R′₁)"), DRAWS.ask("P(X₁ = R′)")) == (F(6, 7), F(2, 7))


@pytest.mark.parametrize("event", ["both Dads with b", "both b′ for Dad", "Dad₁ = b′"])
def test_one_genotype_is_no_spelling_of_another(event):
    parents = [("Mum", ["b", "c"]), ("Dad", ["B", "¬B"])]
    tree = probtree.from_dict({"stages": [{"name": n, "branches": b, "repeat": 2} for n, b in parents]})
    assert tree.ask("P(both b′)") == F(1, 4)
    with pytest.raises(ProbtreeError, match="not an outcome of Dad"):
        tree.ask(f"P({event})")


def test_a_root_covers_a_factorial():
    assert DICE.ask("√4!") == pytest.approx(24**0.5)


def test_functions_nested_to_the_limit_give_no_traceback():
    with suppress(ProbtreeError):
        assert DICE.ask("P(" * 49 + "Red = 1" + ") > 0" * 49)


@pytest.mark.parametrize("name", ["Ā", "A'", "¬A", "not A", "non A"])
def test_after_its_stage_any_spelling_of_a_complement_is_the_outcome(name):
    tree = probtree.from_dict({"stages": [{"name": "X", "weights": {name: 1, "A": 2, "B": 4}}]})
    assert {tree.ask(f"P(X = {typed})") for typed in ("Ā", "A′", "Aᶜ", "¬A", "nicht A")} == {F(1, 7)}
