"""A spelling with two readings is refused at its place, and its unambiguous neighbours are read."""

import json
from fractions import Fraction as F

import pytest
import yaml

import probtree


def stage(*lines):
    return "stages:\n  - name: X\n" + "".join(f"    {line}\n" for line in lines)


def estimate(data, likelihood="normal(mean=x, sd=5)", prior="normal(mean=100, sd=15)"):
    return f"estimate:\n  name: x\n  prior: {prior}\n  likelihood: {likelihood}\n  data: {data}\n"


def trials(data, likelihood="binomial(n=10, p=x)"):
    return estimate(data, likelihood, "beta(1, 1)")


COIN = stage("branches: [H, T]")


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (stage("branches: {1..5: 0.1, 6: rest}"), 3, "any of 1 to 5"),
        (stage("branches: {1-5: 0.1, 6: rest}"), 3, "each number"),
        (stage("urn: {1..5: 2, 6: 1}"), 3, "each number"),
        ("tree:\n  6: rest\n  1..5: {p: 0.1}", 3, "each number"),
        ('{"tree":\n {"1..5": 0.1, "6": "rest"}}', 2, "each number"),
        (stage("branches: [1-6]"), 3, "write 1..6"),
        (stage("branches: 1 bis 6"), 3, "like 1..6"),
        (stage("branches: [2-10, J, Q, K, A]"), 3, "list every outcome"),
        (stage("branches: [3 red, 2 blue]"), 3, "urn: {red: 3, blue: 2}"),
        (stage("branches: [3R, 2B]"), 3, "urn: {R: 3, B: 2}"),
        (stage("branches: [red 3, blue 2]"), 3, "urn: {red: 3, blue: 2}"),
        (stage("branches: [three red, two blue]"), 3, "urn: {red: 3, blue: 2}"),
        (stage("branches: [heads tails]"), 3, "[heads, tails]"),
        (COIN + "  - {name: Y, given: {H: [up down], T: [up, down]}}", 4, "[up, down]"),
        ("tree:\n  a: {p: 0.5, then: [up down]}\n  b: {p: 0.5, then: [up, down]}", 2, "[up, down]"),
        (stage("branches: [3red, 2blue, green]"), 3, "urn: {red: 3, blue: 2"),
        (stage("branches: [deux rouges, une bleue]"), 3, "urn: {rouges: 2, bleue: 1}"),
        (COIN + "language: de\nquestions: [12.345 * P(H)]", 5, "12345"),
        (COIN + "payoff: {H: 1.250}\nlanguage: de", 4, "1250"),
        (stage("branches: [0, 1.250]") + "language: de", 3, "1250"),
        (COIN + "language: de\nquestions: [1.250 * P(H)]", 5, "1250"),
        (stage("urn: {a: 3 balls, b: 2}"), 3, "write 3"),
        (stage("branches: [H, T]", "repeat: 1..3"), 4, "write repeat: 3"),
        (stage("branches: 1..6") + "  - {name: Y, given: {1-2: [a], otherwise: [b]}}", 4, "in {1..2}"),
        (stage("branches: ['1', '1.0']"), 3, "same number"),
        (stage("branches:", "  1, 2, 3: 0.1", "  6: rest"), 4, "each number"),
        ("let: {N: 1.250}\n" + stage("weights: {a: N, b: 500}"), 4, "1250"),
        (estimate("[98\t102]"), 5, "98, 102"),
        (estimate("[98/102/105]"), 5, "commas"),
        (stage("branches: [1 2 3]"), 3, "[1, 2, 3]"),
        (stage("branches: [Pile; Face]"), 3, "[Pile, Face]"),
        (stage("branches: [win (30%), lose (70%)]"), 3, "{win: 30%, lose: 70%}"),
        (stage("branches: [1, 1.0, 2]"), 3, "same number"),
        (stage("branches: {1: 0.25, 01: 0.25, 2: rest}"), 3, "same number"),
        (stage("outcomes: [1/2, 0.5]", "weights: [1, 2]"), 3, "same number"),
        (stage("branches: {a: 3:2, b: rest}"), 3, "{a: 3, b: 2}"),
        (stage("branches: {a: 50/50, b: rest}"), 3, "50%"),
        (stage("branches: {a: 0.3, b: other}"), 3, "write rest"),
        (stage("urn: {a: 3, b: 2, Total: 5}"), 3, "sum of the others"),
        (stage("branches: [H, T]", "repeat: [3]"), 4, "write repeat: 3"),
        (stage("branches: [H, T]", "repeat: [3 times]"), 4, "write repeat: 3"),
        (stage("branches: [H, T]", "repeat: 1.000"), 4, "1000"),
        (stage("branches: 0..1.000"), 3, "1000"),
        (stage("weights: {a: 1.250, b: 500}"), 3, "1250"),
        (stage("branches: [0 €, 1.250 €]"), 3, "1250"),
        ("let: {N: 10.000}\n" + stage("urn: {a: N - 1, b: 1}"), 4, "10000"),
        ("let: {N: 10.000, M: 2 * N}\n" + stage("urn: {a: M, b: 1}"), 4, "10000"),
        ("let: {N: 10.000, M: N - 1}\n" + stage("branches: {a: 3/(M - 1), b: rest}"), 4, "10000"),
        ("let: {N: 10.000, M: N - 1}\n" + COIN + "payoff: {H: M - 2}", 5, "10000"),
        (stage("branches: [0.3, 0.7]"), 3, "{a: 0.3, b: 0.7}"),
        (stage("branches: [H/T]"), 3, "[H, T]"),
        (stage("branches: [pile ou face]"), 3, "[pile, face]"),
        (stage("branches: {a: 5.10^-3, b: rest}"), 3, "5 * 10^-3"),
        (stage("branches: [1, 2, etc., 6]"), 3, "list every outcome"),
        (stage("weights: {a: 30%, b: 70}"), 3, "every weight"),
        (stage("branches: [a, b, c]") + "payoff:\n  X != a or b: 1", 5, "X not in {a, b}"),
        ("let: {prize: 1.250 €}\n" + COIN, 1, "1250"),
        (estimate("[1600]", prior="normal(mean=1.500, sd=200)"), 3, "1500"),
        ("tree:\n  A: {p: 1, then: [0.2, 0.8]}", 2, "not probabilities"),
        (COIN + "questions: [P(any(H and T))]", 4, "any(H) and any(T)"),
        (stage("branches: [0, 5000]") + "questions: [E(X - 1.000)]", 4, "1000"),
        ("let: {N: 10.000}\n" + stage("branches: [0, 5000]") + "questions: [P(X > 2 * N)]", 5, "10000"),
        (stage("branches: [A-F]"), 3, "list every outcome"),
        (stage("branches: [red x3, blue (2)]"), 3, "urn: {red: 3, blue: 2}"),
        (COIN + "payoff: {H: -50p}", 4, "0.50"),
        (estimate("[98 102, 105]"), 5, "98, 102"),
        (COIN + "payoff: {H: 1.000, T: -5}", 4, "1000"),
        (COIN + "  - {name: Y, given: {H: [a], else: [b]}}", 4, "write otherwise"),
        (estimate("[98 102 105]"), 5, "98, 102, 105 or 98102105"),
        (estimate("7,8"), 5, "[7, 8]"),
        (estimate("[98-102]"), 5, "several observations"),
        (estimate("{100: 1.000}"), 5, "1000"),
        (estimate("{1: 18, 1: 22}"), 5, "twice"),
        (trials("10/10"), 5, "10 out of 10"),
        (trials("100%"), 5, "write the count"),
        (trials("5 out of 5"), 5, "number of trials"),
        (trials("6 in 2", "poisson(x)"), 5, "poisson(2 * λ)"),
        (trials("[3]", "binomial(n=1.000, p=x)"), 4, "1000"),
        ('{"tree": {"a": 1,\n "a": 1}}', 2, "'a' appears twice"),
        ('{"tree": {"a": 0.5\n "b": 0.5}}', 2, "not valid JSON"),
        ('{"tree": ["a"],\n "title": "$\\theta$"}', 2, "\\\\theta"),
    ],
)
def test_it_is_refused_with_the_spelling_to_use(text, line, words):
    with pytest.raises(probtree.ProbtreeError) as caught:
        probtree.loads(text)
    first = caught.value.diagnostics[0]
    assert first.place.line == line
    assert words in f"{first.message} {first.hint}"


@pytest.mark.parametrize(
    ("text", "query", "value"),
    [
        (stage("branches: {1..5: 5/6, 6: 1/6}"), "P(6)", F(1, 6)),
        (stage("branches: {'1..5': 0.1, 6: rest}"), "P(6)", F(9, 10)),
        (stage("branches: {1-5: 5/6, 6: rest}"), "P(6)", F(1, 6)),
        (stage("branches: {0-9: 0.05, 10-19: rest}"), "P(10-19)", F(19, 20)),
        (stage("branches: [1 head, 2 heads]"), "P(1 head)", F(1, 2)),
        ("let: {x: 2.500}\n" + stage("branches: {a: x/10, b: rest}"), "P(a)", F(1, 4)),
        ("let: {x: 1.125, y: 2 * x}\n" + stage("branches: {a: 1/(1 + x), b: rest}"), "y * P(a)", F(18, 17)),
        (stage("branches: [10 cent, 2 euro]"), "P(10 cent)", F(1, 2)),
        (stage("branches: {0..9: 0.3, 10..19: rest}"), 'P("0..9")', F(3, 10)),
        (stage("branches: {0: 0.5, 1-2: 0.3, 3: rest}"), "P(3)", F(1, 5)),
        (stage("branches: {a: 1/6/6/6, b: rest}"), "P(a)", F(1, 216)),
        (stage("weights: {a: 1.500, b: 2.500}"), "P(a)", F(3, 8)),
        (stage("branches: [99.512, 100]"), "E(X)", F("99.756")),
        (stage("branches: [0.2, 0.8]") + "  - {name: Y, given: {0.2: [a], 0.8: [a, b]}}", "P(a)", F(3, 4)),
        ('{"tree": ["0..9", "10..19"]}', 'P("0..9")', F(1, 2)),
        (estimate("[1 200, 950]", "poisson(x)", "gamma(shape=1, rate=1)"), "E(x | data)", 717),
        (stage("branches: [1-0, 0-1]"), "P(1-0)", F(1, 2)),
        (stage("branches: ['urn 1', 'box 2']"), "P(urn 1)", F(1, 2)),
        (stage("branches: [urn 1, urn 2]"), "P(urn 1)", F(1, 2)),
        (stage("branches: ['3R', '2B']"), "P(3R)", F(1, 2)),
        (stage("branches: [5A, 6B]"), "P(5A)", F(1, 2)),
        (stage("branches: [one head, two heads]"), "P(one head)", F(1, 2)),
        (stage("branches: ['heads tails']"), "P(heads tails)", 1),
        (COIN + "  - {name: Y, given: {H: [no prize], T: [prize, no prize]}}", "P(prize)", F(1, 4)),
        (stage("branches: [under 18, over 65]"), "P(under 18)", F(1, 2)),
        (stage("branches: [1ere, 2eme]"), "P(1ere)", F(1, 2)),
        (COIN + "language: fr", "1,645 * P(H)", F("0.8225")),
        (COIN + "language: de\nlet:\n  a: 1,250\npayoff: {H: a}", "E(payoff)", F(5, 8)),
        (COIN + "language: de\npayoff:\n  H: 1,250", "E(payoff)", F(5, 8)),
        (COIN, "1.250 * P(H)", F(5, 8)),
        (stage("branches: [0, 00, 1, 2]"), "P(X = 00)", F(1, 4)),
        (stage("branches: [1, 01, 001]"), "P(X = 01)", F(1, 3)),
        (stage("branches: [0.998, 1.000, 1.002]"), "E(X)", 1),
        (stage("urn: {partial: 3, none: 2, total: 1}"), "P(total)", F(1, 6)),
        (stage("branches: [H, T]", "repeat: [2023, 2024]"), "E(count(H))", 1),
        ("stages:\n  - <<: {name: S}\n    branches: [a, b]", "P(S = a)", F(1, 2)),
        # A flat prior and s successes in n trials have the mean (s + 1) / (n + 2).
        (trials("10 out of 10"), "E(x | data)", F(11, 12)),
        (trials("[7 out of 10, 2 in 10]"), "E(x | data)", F(10, 22)),
        (trials("7 out of 10", "bernoulli(x)"), "E(x | data)", F(8, 12)),
        ('{"tree": {"a": 0.25, "b": "rest",},}', "P(b)", F(3, 4)),
    ],
)
def test_it_is_read(text, query, value):
    assert probtree.loads(text).ask(query) == value


def test_equal_numbers_from_two_forks_survive_a_reversal():
    tree = probtree.loads(COIN + "  - {name: Y, given: {H: [1, 2], T: [1.0, 02]}}")
    assert probtree.loads(tree.reverse().to_yaml()).prob("Y = 1") == F(1, 2)


def test_a_name_cannot_be_set_under_two_spellings():
    with pytest.raises(probtree.ProbtreeError, match="set twice"):
        probtree.loads("let: {rate: 0.5}\ntree: {a: rate, b: rest}", set={"rate": 0.1, "Rate": 0.2})


@pytest.mark.parametrize(
    ("floats", "meant"),
    [
        ([0.7, 1 - 0.7], [F(7, 10), F(3, 10)]),
        ([0.9999, 1 - 0.9999], [F(9999, 10000), F(1, 10000)]),
        ([1 / 3] * 3, [F(1, 3)] * 3),
        ([0.9, 0.1, 1 - 0.9 - 0.1], [F(9, 10), F(1, 10), 0]),
        ([0.123456789, 1 - 0.123456789], [F("0.123456789"), F("0.876543211")]),
    ],
)
def test_the_last_bits_of_floats_do_not_spoil_a_sum(floats, meant):
    scenario = {"stages": [{"name": "X", "branches": dict(zip("abc", floats, strict=False))}]}
    for tree in (probtree.from_dict(scenario), probtree.loads(json.dumps(scenario))):
        assert [tree.prob(name) for name in "abc"[: len(meant)]] == meant


@pytest.mark.parametrize("floats", [[0.3333] * 3, [1 / 3, 1 / 3, 0.3333], [1.0, 1e-20 / 3]])
def test_other_gaps_are_refused(floats):
    with pytest.raises(probtree.ProbtreeError, match="must sum to 1"):
        probtree.from_dict({"tree": dict(zip("abc", floats, strict=False))})


def test_json_has_its_own_escapes_and_keeps_the_spelling_of_numbers():
    text = r'{"title":"\uD83C\uDFB2 fair?\ne.g. “a”, \/","text":null,"tree":{"a":0.10,"b":9e-1}}'
    tree = probtree.loads(text)
    scenario = tree.solver.scenario
    assert (scenario.title, scenario.text) == ("🎲 fair?\ne.g. “a”, /", None)
    assert scenario.drawn[0].fork.typed == ("0.10", "9e-1")


@pytest.fixture
def without_libyaml(monkeypatch):
    monkeypatch.setattr(yaml, "__with_libyaml__", False)
    monkeypatch.delattr(yaml, "CBaseLoader", raising=False)
    monkeypatch.delattr(yaml, "CBaseDumper", raising=False)


def test_files_are_read_and_written_without_libyaml(without_libyaml):
    tree = probtree.loads(stage("urn: {red: 1, blue: 2}", "repeat: 2", "replace: no"))
    assert probtree.loads(tree.reverse().to_yaml()).prob("all(blue)") == F(1, 3)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('title: "a\ntree: [a]', "never closed"),
        ('title: "$\\lambda$"', "single quotes"),
        ("title: Part 1: urns", "a second ': '"),
        ("tree:\n\ta: 1", "tab"),
        ("tree: [a, b\ntitle: x", "not closed"),
        ("tree: {Draw[1]: 1}", "needs quotes"),
        ("tree: [a, %b]", "needs quotes"),
        ("tree:\n  a: 0.5\n  b 0.5\ntitle: x", "not a 'name: value' pair"),
    ],
)
def test_errors_name_their_cause_without_libyaml(without_libyaml, text, words):
    with pytest.raises(probtree.ProbtreeError, match=words):
        probtree.loads(text)


def test_the_value_that_a_setting_replaces_is_kept():
    tree = probtree.loads("let: {n: 4, p: 1/n}\ntree: {a: p, b: rest}", set={"N": 5})
    assert {name: number.value for name, number in tree.solver.scenario.replaced.items()} == {"n": 4}
