"""Worked solutions: what they say, that every line is true, and that users' text stays text."""

import re
import subprocess
from fractions import Fraction
from itertools import pairwise
from random import Random

import pytest

import probtree
from probtree.explain.working import explain
from probtree.grade.answers.statements import read_answer
from probtree.notation import plain
from probtree.notation.nodes import Equation
from tests import oracle
from tests.examples import TREES
from tests.grade.answers.test_verdicts import load
from tests.grade.slips.test_slips import URN, stages
from tests.solve.test_properties import scenario

CHAIN = {"last = wet": {"wet": 0.6, "dry": "rest"}, "otherwise": {"wet": 0.25, "dry": "rest"}}
DIAGNOSES = (
    {"name": "Plant", "branches": {"M": 0.001, "¬M": "rest"}},
    {
        "name": "Spell",
        "repeat": 2000,
        "given": {"M": {"D": 0.99, "N": "rest"}, "¬M": {"D": 0.02, "N": "rest"}},
    },
)
HOSTILE = [
    "a_b & c%",
    r"\input{x}",
    "$5 #1 ~^",
    "<b>x</b>",
    "[x](y) `z` *w*",
    "naïve ß Ж 漢字 🎲",
    "λ² -- 'q'",
    "}{",
]


def value_of(tree, text):
    """What one side of an equation comes to; None for a side that is neither arithmetic nor a query."""
    if re.match(r"(max|min)\([^()]*: ", text):  # each value has its option's name before it
        text = re.sub(r"[^(,:]+: |…,|, …", " ", text)
    try:
        return read_answer(text).value
    except probtree.ProbtreeError:
        try:
            value = tree.ask(text)
        except probtree.ProbtreeError:
            return None
        return value if isinstance(value, Fraction | float) else None


def assert_true_throughout(tree, query):
    """Returns how many equalities were tested."""
    result = tree.solver.answer(query)
    working = explain(tree.solver, result)
    assert "too large to show" not in working.write(), query
    tested, values = 0, []
    for line in working.lines:
        sides = line.sides if isinstance(line, Equation) else ()
        known = [(side, value) for side in sides if (value := value_of(tree, plain(side.node))) is not None]
        is_rounded = any(side.relation == "≈" for side in sides)
        values += [value for _, value in known]
        for (_, left), (side, right) in pairwise(known):
            if side.relation in "=≈":
                assert abs(left - right) <= is_rounded * 0.01 * max(abs(left), 1), f"{query}: {plain(line)}"
                tested += 1
    if isinstance(result.value, Fraction):
        assert any(abs(value - result.value) <= abs(result.value) / 1000 for value in values), query
    return tested


@pytest.mark.parametrize(
    ("name", "query", "expected"),
    [
        ("mutation", "P(M | D)", "P(M, D) = P(M) × P(D | M) = 0.001 × 0.99 = 0.00099"),
        ("mutation", "P(M | D)", "P(D) = 0.00099 + 0.01998 = 0.02097"),
        ("mutation", "P(M | D)", "= 0.001 × 0.99 / 0.02097 = 0.00099 / 0.02097 = 11/233 ≈ 0.04721"),
        ("mutation", "P(M | D)", "99 of the 2,097 plants with “D” are “M”"),
        ("mutation", "BF(M | D)", "odds(M | D) = 1/999 × 49.5 = 11/222"),
        ("rain", "P(B)", "0.6 × 2/3 = 0.4"),
        ("two-diagnoses", "P(M | all(D))", "(11/233 × 0.99) / (11/233 × 0.99 + 222/233 × 0.02) = 363/511"),
        ("two-diagnoses", "odds(M | all(D))", "1/999 × 49.5 × 49.5"),
        ("missing-branch", "P(late | bike)", "x = 0.05"),
        ("urn", "P(same(Sock))", "12/90 + 30/90 = 42/90 = 7/15"),
        ("deuce", "P(last = won)", "x₁ = 0.6 × 1 + 0.4 × x₀"),
        ("ruin", "P(last = +1)", "x₆ = 0.45 × 1 + 0.55 × x₅"),
        ("deuce", "E(count(Point))", "m₁ = 0.6 × 1 + 0.4 × (1 + m₀)"),
        ("fairground", "E(payoff)", "-2 × 9/16 + 1 × 3/8 + 10 × 1/16 = -1/8"),
        ("rain", "independent(A, B)", "0.6 × 0.55 = 0.33 ≠ P(A, B)"),
        ("pastilles", "E(λ | data)", "11.25"),
    ],
)
def test_the_board_of_the_lecture(name, query, expected):
    assert expected in " ".join(load(name).explain(query).split())


@pytest.mark.parametrize(
    ("scenario", "query", "expected"),
    [
        ([URN | {"repeat": 3}], "P(count(red) = 1)", "3 × 3/11 × 8/10 × 7/9"),
        ([URN | {"repeat": 3}], "P(any(red))", "1 − 336/990"),
        ([URN | {"repeat": 6}], "P(count(red) = 1)", "C(3, 1) × C(8, 5) / C(11, 6)"),
        (DIAGNOSES, "P(M | count(D) >= 61)", "C(2000, 61) × 0.02⁶¹ × 0.98¹⁹³⁹ + … + 0.02²⁰⁰⁰"),
        (DIAGNOSES, "P(count(D) >= 2 | ¬M)", "1 − (0.98²⁰⁰⁰ + C(2000, 1) × 0.02 × 0.98¹⁹⁹⁹)"),
        (
            [{"name": "Day", "repeat": 2000, "given": CHAIN}],
            "P(Day[2000] = wet)",
            "p₂₀₀₀ = 5/13 + (0.25 − 5/13) × 0.35¹⁹⁹⁹",
        ),
        ([{"name": "Die", "branches": "1..6", "repeat": 2000}], "E(sum(Die))", "2000 × 7/2 = 7000"),
        ([{"name": "Die", "branches": "1..1000"}], "P(Die)", "P(Die = 1000) = 1/1000"),
    ],
)
def test_the_working_stays_short_at_any_size(scenario, query, expected):
    text = stages(*scenario).explain(query)
    assert expected in " ".join(text.split())
    assert len(text.splitlines()) < 25


def test_every_line_for_the_shipped_examples_is_true():
    trees = [
        tree
        for tree in map(probtree.load, sorted(TREES.glob("*.yaml")))
        if not (tree.scenario.estimate or tree.scenario.letters)
    ]
    # The lines for least(n, …) speak of other trees, with other values of n.
    asked = [(tree, q.ask) for tree in trees for q in tree.scenario.questions if "least(" not in q.ask]
    assert sum(assert_true_throughout(*each) for each in asked) > 150


def random_queries(rng, model):
    first, second = (oracle.random_event(rng, model, depth=rng.choice([0, 1])).text for _ in range(2))
    quantity = oracle.random_quantity(rng, model, depth=1).text
    return [
        *(f"P({first})", f"P({first} | {second})", f"odds({first} | {second})", f"BF({second} | {first})"),
        *(f"SD({quantity})", f"E({quantity} | {second})", f"P({quantity} | {first})", f"median({quantity})"),
        *(
            f"independent({first}, {second})",
            f"(1 - P({first})) / 2 - 3 * P({second})^2",
            f"P({first}) > 1/2",
        ),
    ]


@pytest.mark.parametrize("seed", range(25))
def test_every_line_for_a_random_scenario_is_true(seed):
    rng = Random(seed)
    model, _, tree = scenario(rng)
    if seed % 3 == 0:
        tree = probtree.loads(tree.reverse().to_yaml())
    for query in random_queries(rng, model):
        try:
            tree.ask(query)
        except probtree.ProbtreeError:
            continue
        assert_true_throughout(tree, query)
        assert tree.check(query, "0.123").feedback


def test_a_conditioned_tree_says_what_it_takes_for_granted():
    text = load("two-diagnoses").given("Sprout = D").explain("P(M | Longbottom = D)")
    assert "takes Sprout = D for granted" in text
    assert "363/511" in text


def hostile_workings(format):
    given = {"otherwise": {"yes": 0.3, "no": "rest"}}
    for name in HOSTILE:
        first = {"name": "First", "branches": {name: "20%", "other": "rest"}}
        tree = stages(first, {"name": "Second", "given": {f'First = "{name}"': {"yes": 1}} | given})
        yield tree.explain(f'P(First = "{name}" | yes)', format)


def test_latex_compiles_and_users_text_stays_text(need, tmp_path):
    trees = map(probtree.load, sorted(TREES.glob("*.yaml")))
    parts = [tree.explain(question.ask, "latex") for tree in trees for question in tree.scenario.questions]
    parts += [stages(*DIAGNOSES).explain("P(M | count(D) >= 61)", "latex"), *hostile_workings("latex")]
    preamble = r"\documentclass{article}\usepackage{amsmath}\begin{document}"
    (tmp_path / "working.tex").write_text("\n\n".join([preamble, *parts, r"\end{document}"]), "utf-8")
    command = [need("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "working.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace", check=False)
    assert run.returncode == 0, run.stdout[-1500:]
    text = subprocess.check_output([need("pdftotext"), "working.pdf", "-"], cwd=tmp_path, text=True)
    assert all(typed in "".join(text.split()) for typed in (r"\input{x}", "<b>x</b>", "&c%", "U+6F22"))


def test_markdown_holds_no_markup_of_the_users():
    for text in hostile_workings("markdown"):
        assert r"\frac{" in text
        assert not re.search(r"(?<!\\)(<\w|</|\]\(|`|\*|\\input)", text), text
        assert re.findall(r"(?<!\\)\$+", text) == ["$$"] * text.count(r"{aligned}")


def working(query, *stages):
    return str(probtree.from_dict({"stages": list(stages)}).explain(query))


STATUS = {"name": "Status", "branches": {"ill": 0.013, "well": "rest"}}
TEST = {"name": "Test", "given": {"ill": {"pos": 0.93, "neg": "rest"}, "well": {"pos": 0.07, "neg": "rest"}}}


def test_natural_frequencies_count_whole_cases():
    # 987,000 × 0.07³ = 338.5, and of 1,000 cases that would be a third of one.
    assert "Of the other 98,700, about 34 are" in working("P(ill | all(pos))", STATUS, TEST | {"repeat": 3})
    assert "99 + 1,998 = 2,097 are “D" in load("mutation").explain("P(D)")


def test_no_line_is_worked_out_twice():
    text = working("independent(ill, pos)", STATUS, TEST)
    assert text.count("0.013 × 0.93") == 1
    assert text.count("product rule") == 1


def test_rounded_numbers_have_the_digits_that_their_line_needs():
    tree = stages({"name": "Die", "branches": "1..6", "repeat": 30})
    line = tree.explain("Var(max(Die))").splitlines()[-1]
    squares, mean, result = map(Fraction, re.search(r"([\d.]+) − ([\d.]+)² ≈ ([\d.]+)$", line).groups())
    assert round(squares - mean**2, 6) == result == Fraction("0.004211")


def test_github_leaves_a_markdown_equation_as_it_is():
    text = stages(STATUS | {"branches": {"ill": "1.3%", "well": "rest"}}, TEST).explain(
        "P(ill | pos)", "markdown"
    )
    for document in (text, *hostile_workings("markdown")):
        for equations in document.split("$$")[1::2]:
            assert not re.search(r"%|\\[^A-Za-z]", equations.replace("\\\\\n", "")), equations
    assert r"0.013 \times 0.93" in text


def test_a_sum_does_not_mix_fractions_with_a_decimal_that_stands_for_a_long_one():
    suspect = {"name": "Suspect", "branches": {"guilty": "1/500000", "innocent": "rest"}}
    forks = {"guilty": {"match": 1}, "innocent": {"match": "1/100000", "other": "rest"}}
    assert "= 0.000002 + 9.99998 × 10⁻⁶" in working("P(match)", suspect, {"name": "DNA", "given": forks})


def test_bayes_rule_uses_no_likelihood_that_was_not_worked_out():
    forks = {name: {"broken": p, "whole": "rest"} for name, p in zip("ABC", (0.02, 0.03, 0.05), strict=True)}
    machine = {"name": "Machine", "branches": {"A": 0.35, "B": 0.25, "C": 0.4}}
    text = working("P(not B | broken)", machine, {"name": "Biscuit", "given": forks})
    assert "0.027 / 0.0345" in text and "0.036" not in text


def test_a_mean_count_without_replacement_is_the_draws_times_the_share():
    lamps = {"name": "Lamp", "urn": {"faulty": 4, "sound": 16}, "repeat": 5, "replace": False}
    assert "= 5 × 1/5 = 1" in working("E(count(faulty))", lamps)


@pytest.mark.parametrize(
    ("condition", "lines"),
    [
        # The Chevalier de Méré needs 25 throws for an even chance of a double six.
        ("> 1/2", ["(35/36)ⁿ < 1/2", "ln(1/2) / ln(35/36) ≈ 24.61", "n = 25"]),
        (">= 1 - (35/36)^2", ["ln(35/36) = 2", "n = 2"]),
        (">= 1 - (35/36)^2 + 1/10^9", ["With n = 2, the condition does not hold yet", "n = 3"]),
    ],
)
def test_the_least_number_of_trials_is_found_by_logarithms(condition, lines):
    tree = probtree.loads(
        "{let: {n: 1}, stages: [{name: Throw, branches: {hit: 1/36, miss: rest}, repeat: n}]}"
    )
    working = " ".join(tree.explain(f"least(n, P(any(hit)) {condition})").split())
    assert [line for line in lines if line not in working] == [], working


def test_a_last_step_that_brings_nothing_has_no_unknown():
    tree = probtree.loads("""
    stages:
      - until: any(Ann = six) or any(Bob = six)
        stages:
          - {name: Ann, branches: {six: 1/6, other: rest}}
          - {name: Bob, given: {Ann = six: skip, otherwise: {six: 1/6, other: rest}}}
    """)
    working = tree.explain("E(count(Ann))")
    assert "m₀ = 1/6 × 1 + 5/6 × (1 + m₁)" in working
    assert "m₂" not in working
    assert "36/11" in working
