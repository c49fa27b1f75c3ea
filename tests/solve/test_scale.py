"""Large scenarios against closed forms, and the refusals past the limits."""

from fractions import Fraction as F
from math import comb, factorial, perm

import pytest

import probtree


def repeated(fork, times, more=""):
    return probtree.loads(f"stages:\n- {{name: S, {fork}, repeat: {times}{more}}}")


@pytest.mark.parametrize("days", [2, 50, 2000])
def test_a_markov_chain(days):
    keys = "last = wet: {wet: 2/3, dry: rest}, last = dry: {wet: 3/8, dry: rest}, otherwise: {wet: 0.6, dry: rest}"
    steady, decay = F(9, 17), F(7, 24) ** (days - 1)
    after_wet, after_dry = steady + (1 - steady) * decay, steady - steady * decay
    expected = F(3, 5) * after_wet / (F(3, 5) * after_wet + F(2, 5) * after_dry)
    assert repeated(f"given: {{{keys}}}", days).prob("S[1] = wet | S[-1] = wet") == expected


@pytest.mark.parametrize(("times", "least"), [(2000, 61), (1040, 1040), (300, 150)])
def test_many_diagnoses(times, least):
    tree = probtree.loads(f"""
    stages:
      - {{name: Plant, branches: {{M: 0.001, N: rest}}}}
      - {{name: Spell, repeat: {times}, given: {{M: {{yes: 0.99, no: rest}}, N: {{yes: 0.02, no: rest}}}}}}
    """)
    mutant, normal = (
        sum(comb(times, k) * p**k * (100 - p) ** (times - k) for k in range(least, times + 1))
        for p in (99, 2)
    )
    assert tree.prob(f"M | count(yes) >= {least}") == F(mutant, mutant + 999 * normal)


def test_a_large_urn():
    tree = repeated("urn: {a: 300, b: 400, c: 300}", 100, ", replace: false")
    ways = {
        (a, b): comb(300, a) * comb(400, b) * comb(300, 100 - a - b)
        for b in range(40, 101)
        for a in range(101 - b)
    }
    assert tree.prob("count(a) >= 35 | count(b) >= 40") == F(
        sum(w for (a, _), w in ways.items() if a >= 35), sum(ways.values())
    )
    assert tree.prob("S[100] = a | S[1] = a") == F(299, 999)
    assert tree.ask("Var(count(a))") == 100 * F(3, 10) * F(7, 10) * F(900, 999)


def test_the_most_repeats():
    tree = repeated("branches: {hit: 1/6, miss: rest}", 100_000)
    assert tree.prob("any(hit)") == 1 - F(5, 6) ** 100_000
    assert tree.prob("S[2] = hit") == F(1, 6)
    assert tree.ask("E(count(hit))") == F(100_000, 6)


def test_sums_of_dice():
    tree = repeated("branches: 1..6", 60)
    ways = sum((-1) ** k * comb(60, k) * comb(209 - 6 * k, 59) for k in range(26))
    assert tree.prob("sum(S) = 210") == F(ways, 6**60)
    assert tree.ask("Var(sum(S))") == 60 * F(35, 12)


def test_many_counts_at_once():
    query = ", ".join(f"count({face}) = 10" for face in range(1, 6))
    assert repeated("branches: 1..6", 60).prob(query) == F(factorial(60), factorial(10) ** 6 * 6**60)


def test_drawing_until_the_fourth_of_a_colour():
    tree = probtree.loads("stages: [{name: S, urn: {a: 9, b: 90}, replace: false, until: count(a) = 4}]")
    assert tree.ask("E(count(S))") == 40


def test_a_hand_of_cards():
    tree = repeated("urn: {" + ", ".join(f"{rank}: 4" for rank in range(1, 14)) + "}", 13, ", replace: false")
    assert tree.prob("count(1) = 4") == F(comb(48, 9), comb(52, 13))
    assert tree.ask("E(sum(S))") == 91


def test_the_gamblers_ruin():
    tree = probtree.loads("""
    stages:
      - name: Bet
        branches: {win: 18/37, lose: rest}
        until: count(win) - count(lose) = 30 or count(lose) = count(win) + 50
    """)
    ratio = F(19, 18)
    win = (1 - ratio**50) / (1 - ratio**80)
    assert tree.prob("last = win") == win
    assert tree.ask("E(count(Bet))") == 37 * (50 - 80 * win)


def test_a_whole_game_of_tennis():
    lead = "count({0}) >= 4 and count({0}) - count({1}) >= 2"
    until = f"{lead.format('a', 'b')} or {lead.format('b', 'a')}"
    tree = probtree.from_dict(
        {"stages": [{"name": "Point", "branches": {"a": 0.6, "b": "rest"}, "until": until}]}
    )
    p, q = F(3, 5), F(2, 5)
    assert tree.prob("last = a") == p**4 * (1 + 4 * q + 10 * q**2) + 20 * p**5 * q**3 / (1 - 2 * p * q)


def test_waiting_for_a_pattern_and_collecting_coupons():
    waiting = "stages:\n- name: T\n  branches: [H, X]\n  until: T[-2] = H and T[-1] = %s"
    assert [probtree.loads(waiting % last).ask("E(count(T))") for last in "HX"] == [6, 4]
    coupons = {"name": "Die", "branches": "1..6", "until": " and ".join(f"any({n})" for n in range(1, 7))}
    assert probtree.from_dict({"stages": [coupons]}).ask("E(count(Die))") == F(147, 10)


def waiting(fork, until):
    return probtree.loads(f"stages: [{{name: S, {fork}, until: '{until}'}}]")


def test_long_runs():
    assert waiting("branches: 1..6", "S[-20..-1] = 6").ask("E(count(S))") == sum(6**k for k in range(1, 21))
    assert waiting("branches: 1..40", "S[-1] = S[-2]").ask("E(count(S))") == 41
    without = [2**n for n in range(12)]  # sequences with no run of twelve heads, by length
    while len(without) <= 500:
        without.append(sum(without[-12:]))
    tree = repeated("branches: [H, T]", 500, ", until: 'S[-12..-1] = H'")
    assert tree.prob("S[-12..-1] = H") == 1 - F(without[500], 2**500)


def test_the_median_of_an_exploding_die():
    tree = waiting("branches: 1..6", "last < 6")
    assert tree.prob("sum(S) >= 62") == F(5, 6**11)
    assert [tree.ask(f"quantile(sum(S), {level})") for level in ("1/2", "5/6", "0.84", "0.99")] == [
        3,
        5,
        7,
        16,
    ]


def test_sharing_the_first_birthday():
    tree = repeated("branches: 1..365", 23)
    assert tree.prob("count(S = S[1]) >= 2") == 1 - F(364, 365) ** 22
    assert tree.prob("S[1] = S[2] | not different(S)") == F(1, 365) / (1 - F(perm(365, 23), 365**23))
    assert tree.prob("count(S = S[1]) = 2 | S[2] = 7") == F(1, 365) * F(364, 365) ** 21 + F(364, 365) * F(
        21 * 364**20, 365**21
    )


def test_a_thousand_stages():
    stages = [
        {"name": f"S{n}", "given": {"last = a": {"a": 0.5, "b": 0.5}, "otherwise": {"a": 1}}}
        for n in range(1, 1000)
    ]
    tree = probtree.from_dict({"stages": [{"name": "S0", "branches": ["a", "b"]}, *stages]})
    assert tree.prob("S999 = a") == F(2, 3) - F(1, 6) * F(-1, 2) ** 999


@pytest.mark.parametrize(
    ("times", "query"),
    [
        (100_000, "P(sum(S) = 350000)"),
        (100_000, "P(count(1))"),
        (40, "P(S)"),
        (60, "P(" + " and ".join(f"S[{n}] = S[{n + 30}]" for n in range(1, 31)) + ")"),
    ],
)
def test_too_many_states_are_refused_with_a_way_round(times, query):
    with pytest.raises(probtree.ProbtreeError, match=r"solver states(.|\n)*hint"):
        repeated("branches: 1..6", times).ask(query)


def test_a_total_that_is_far_too_distant_is_refused_long_before_it():
    with pytest.raises(probtree.ProbtreeError, match="solver states"):
        repeated("branches: 1..6", 100_000, ", until: sum(S) > 200000").ask("E(count(S))")


def test_too_many_leaves_are_refused_and_depth_is_the_way_round():
    tree = repeated("branches: [h, t]", 2000)
    with pytest.raises(probtree.ProbtreeError, match="--depth"):
        tree.joints()
    assert len(tree.to_networkx(depth=3)) == 15


def test_counts_that_can_be_forgotten():
    steps = repeated("branches: [n, s, e, w]", 100)
    assert steps.prob("count(n) = count(s) and count(e) = count(w)") == F(comb(100, 50), 2**100) ** 2
    assert steps.prob("max(count(n), count(s), count(e), count(w)) < 26") == F(
        factorial(100), factorial(25) ** 4 * 4**100
    )


def test_late_steps_under_evidence_that_can_never_hold():
    with pytest.raises(probtree.ProbtreeError, match="impossible"):
        repeated("branches: [h, t]", 30).prob("S[20] = h | count(h) < 0")


def test_many_draws_from_polyas_urn():
    tree = repeated("weights: {r: 1 + count(r), b: 1 + count(b)}", 2000)
    assert tree.prob("count(r) < 700") == F(700, 2001)  # every count is as likely as any other
    assert tree.prob("S[700] = r | S[-1] = r, S[2000] = r, S[9] = b, S[10] = r") == F(3, 5)
    tree = probtree.loads("""
    symbols: [p]
    stages:
      - {name: Toss, branches: {h: p, t: rest}}
      - {name: Draw, weights: {r: 1 + count(r), b: 1 + count(b)}, repeat: 20}
    """)
    assert tree.prob("count(r) = 3 | h") == F(1, 21)


@pytest.mark.parametrize("query", ["P(any(h))", "P(count(h) > 5)"])
def test_weights_of_too_many_digits_are_refused(query):
    with pytest.raises(probtree.ProbtreeError, match="solver states"):
        repeated(f"branches: {{h: 0.{'1' * 3000}, t: rest}}", 100_000).ask(query)


def test_weights_that_are_surely_valid_are_not_walked_when_they_are_read():
    assert repeated("weights: {r: 1 + count(r), b: 2 + 3 * count(b)}", 100_000).prob("S[1] = r") == F(1, 3)
    with pytest.raises(probtree.ProbtreeError, match="negative"):
        repeated("weights: {r: 1 + count(r), b: 2 - 3 * count(b)}", 3)


@pytest.mark.parametrize(
    ("fork", "times", "until"),
    [
        ("branches: [n, s, e, w]", 2000, "count(n) = count(s) and count(e) = count(w)"),
        ("branches: [a, b, c]", 900, "count(a) = 300 or count(b) = 300 or count(c) = 300"),
    ],
)
def test_states_that_until_lets_multiply_are_refused(fork, times, until):
    with pytest.raises(probtree.ProbtreeError, match="solver states"):
        repeated(fork, times, f", until: '{until}'").ask("E(count(S))")


def test_a_race_is_not_refused_for_the_steps_that_it_never_takes():
    race = repeated("branches: [a, b]", 100_000, ", until: count(a) = 130 or count(b) = 130")
    assert race.prob("count(b) = 129") == F(comb(258, 129), 2**259)
