"""The arithmetic that a figure writes out, and how it names what it works on."""

import random
import re
from fractions import Fraction
from itertools import pairwise

import pytest

import probtree
from probtree import ProbtreeError
from probtree.figure.scene import Shape
from tests.figure.samples import random_tree, scene, strings

URN = "stages: [{name: Draw, urn: {red: 3, blue: 8}, repeat: 2, replace: false}]"
DICE = "stages: [{name: Die, branches: 1..6, repeat: 2}]"
MIXED = """
stages:
  - {name: Box, branches: {a: 1/3, b: rest}}
  - {name: Ball, given: {a: {x: 0.05, y: rest}, b: {x: 0.5, y: rest}}}
"""
ARITHMETIC = re.compile(r"[0-9.,%/ ×+()−]+")


def notes(scenario, **options):
    return scene(probtree.loads(scenario), **options).notes


def value_of(side):
    def number(text):
        text = text.strip("() ").replace(",", "").replace("−", "-")
        return Fraction(text.rstrip("%")) / (100 if "%" in text else 1)

    def added(text):
        products = (
            [number(factor) for factor in term.split(" × ")]
            for term in text.replace(" − ", " + -").split(" + ")
        )
        return sum(map(product, products))

    def product(factors):
        return factors[0] * product(factors[1:]) if factors else 1

    top, _, bottom = side.partition(" / ")
    return added(top) / added(bottom or "1")


def equations(frame):
    """Each two neighbouring sides that are plain arithmetic, with the sign between them."""
    for line in (*frame.notes, *(n.result for n in frame.nodes), *(b.label for b in frame.branches)):
        arithmetic = re.sub(r"P\([^)]*\)", "P", line).partition("; payoff")[0].rpartition(": ")[2]
        parts = re.split(" ([=≈]) ", arithmetic)
        for (left, right), sign in zip(pairwise(parts[::2]), parts[1::2], strict=True):
            if ARITHMETIC.fullmatch(left) and ARITHMETIC.fullmatch(right):
                yield value_of(left), sign, value_of(right), line


def test_every_equation_in_random_figures_holds():
    styles = [{}, {}, {"numbers": "percent"}, {"numbers": "fraction"}, {"counts": "auto"}, {"counts": 1000}]
    shapes = [{}, {"reverse": True}, {"given": "a1 or a2"}, {"focus": "a1"}, {"view": "area", "depth": 1}]
    checked = 0
    for seed in range(240):
        rng = random.Random(seed)
        asked = ["a1", "P(a1 | a1 or a2)", "P(Stage A | a1 or a2)"]
        frame = scene(random_tree(rng), highlight=asked, **rng.choice(styles), **rng.choice(shapes))
        for left, sign, right, line in equations(frame):
            if sign == "=":
                assert left == right, (seed, line)
            elif "payoff" not in line:  # rounded gains and losses may nearly cancel
                assert left == pytest.approx(right, rel=0.02), (seed, line)
            checked += 1
    assert checked > 2000


def test_a_posterior_is_listed_under_its_evidence():
    frame = scene("mutation", highlight="Plant | D", counts="auto")
    assert frame.notes == (
        "● D: 99 + 1,998 = 2,097",
        "P(M | D) = 99 / 2,097 ≈ 0.04721",
        "P(¬M | D) = 1,998 / 2,097 ≈ 0.9528",
    )
    assert [node.emphasis for node in frame.nodes if node.result] == ["strong", "faded", "strong", "faded"]


@pytest.mark.parametrize("view", ["tree", "double", "table", "icons", "area"])
def test_a_distribution_without_evidence_is_listed_and_fades_nothing(view):
    frame = scene(probtree.loads(DICE), highlight="P(sum(Die))", view=view)
    listed = [note for note in frame.notes if note.startswith("P(")]
    assert len(listed) == 11 and listed[5] == "P(sum = 7) = 1/6 ≈ 0.1667"
    assert all(node.emphasis == "plain" for node in frame.nodes)


def test_a_blank_distribution_gives_no_value():
    assert notes(URN, highlight="P(count(red) | any(red))", blank="all")[1:] == (
        "P(number of red = 1 | at least one red) = ____",
        "P(number of red = 2 | at least one red) = ____",
    )


def test_a_sequence_is_named_as_in_a_query():
    assert notes(URN, highlight="P(Draw)")[1].startswith("P(red, blue) = 12/55")


def test_a_long_distribution_is_refused():
    with pytest.raises(ProbtreeError, match="it has 50 values"):
        notes("stages: [{name: N, branches: 1..50}]", highlight="N")


def test_a_shared_denominator_cancels_in_the_quotient():
    *_, evidence, answer = notes(URN, highlight="Draw[1] = red | Draw[2] = red")
    assert evidence.endswith("= 6/110 + 24/110 = 30/110")
    assert answer.endswith("= (6/110) / (30/110) = 1/5 = 0.2")


def test_a_quotient_of_counts_is_not_repeated():
    assert scene("rain", highlight="A | B", counts=20).notes[-1] == "P(A | B) = 8 / 11 ≈ 0.7273"


def test_rounded_counts_stay_out_of_a_quotient():
    frame = scene("mutation", view="table", highlight="M | D", counts=100)
    assert frame.notes[-1] == "P(M | D) = 0.00099 / 0.02097 ≈ 0.04721"


def test_sums_stay_exact_where_fractions_meet_decimals():
    assert notes(MIXED, highlight="a | x")[1].endswith("P(x) = 1/60 + 1/3 = 0.35")


def test_a_mean_is_never_a_percentage_or_a_rounded_fraction():
    assert scene("fairground", numbers="percent").notes[0].endswith("= −0.125")


def test_a_mean_is_given_to_the_cent():
    assert notes("tree: {a: 0.0975, b: rest}\npayoff: {a: 12345.5}")[0].endswith("≈ 1203.69")


def test_one_in_so_many_is_a_fraction_in_a_product():
    frame = scene(probtree.loads("tree: {a: {p: 1 in 50, then: {x: 1/3, y: rest}}, b: rest}"))
    assert (frame.branches[0].label, frame.nodes[2].result) == ("1 in 50", "P(a, x) = 1/50 × 1/3 = 1/150")


def test_a_table_spells_out_evidence_that_its_formulas_shorten():
    model = {"name": "m", "prior": "cauchy(0, 1)", "likelihood": "normal(mean=m, sd=1)", "data": [0.4, 1.2]}
    frame = scene(probtree.from_dict({"estimate": model}), view="table", cuts="0", highlight="P(m | data)")
    assert frame.notes == ("data ± 0.005: 0.4, 1.2",)
    french = probtree.from_dict({"estimate": model, "language": "fr"})
    assert "0,005" in scene(french, view="table", cuts="0", highlight="P(m | data)").notes[0]


def test_the_rest_of_a_fork_is_as_exact_as_its_other_branches():
    frame = scene(probtree.loads("tree: {a: 0.001, b: 0.0000001, c: rest}"))
    assert frame.branches[-1].label == "0.9989999"


def test_counts_of_a_frequency_table_cancel_and_those_of_an_urn_do_not():
    rows = [("1st", "yes", 203), ("1st", "no", 122), ("crew", "yes", 212), ("crew", "no", 674)]
    counted = probtree.from_data(rows, columns=["Class", "Saved"], weight="People")
    assert scene(counted).nodes[2].result == "P(1st, yes) = 325/1211 × 203/325 = 203/1211"
    assert scene(counted, view="table").rows[2] == ("crew", "212/1211", "674/1211", "886/1211")
    urn = probtree.loads("stages: [{name: Draw, urn: {red: 9, blue: 1}, repeat: 2, replace: false}]")
    assert scene(urn).nodes[2].result == "P(red, red) = 9/10 × 8/9 = 72/90 = 4/5"


def test_an_impossible_path_is_plainly_0():
    frame = scene(probtree.loads("tree: {a: {p: 1/3, then: {x: 0, y: 1}}, b: rest}"))
    assert frame.nodes[2].result == "P(a, x) = 1/3 × 0 = 0"


def test_no_row_starts_with_an_equals_sign():
    six = probtree.loads("stages: [{name: Roll, branches: {six: 1/6, other: rest}, until: last = six}]")
    assert strings(scene(six, fractions="inline"), "result")[:3] == ["1/6", "5/6 × 1/6", "= 5/36"]


def test_a_reversed_repeat_numbers_its_steps():
    assert scene(probtree.loads(URN), reverse=True).nodes[3].result.startswith("P(red₂, blue₁)")


@pytest.mark.parametrize(
    ("stages", "typed", "expected"),
    [
        ("[{name: Draw, branches: [red, blue], repeat: 2}]", "count(red)>=2", "P(at least two red)"),
        (
            "[{name: Die, branches: 1..6, repeat: 2}]",
            "Die[1]!=Die[2], sum(Die)=7",
            "P(Die₁ ≠ Die₂, sum = 7)",
        ),
        (
            "[{name: A, branches: [חולה, x]}, {name: B, branches: [חיובי, y]}]",
            "חולה | חיובי",
            "P(חולה\u200e | חיובי\u200e)",
        ),
        (
            "[{name: A, branches: [h, g, k]}]\nlabels: {h: '$H_0$', g: Guilty}",
            "g or not h",
            "P(Guilty or not H₀)",
        ),
    ],
)
def test_an_event_is_printed_as_in_a_book(stages, typed, expected):
    assert f"{expected} = " in scene(probtree.loads(f"stages: {stages}"), highlight=typed).notes[-1]


@pytest.mark.parametrize("view", ["tree", "table"])
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"highlight": "X[1] > n"}, "P(X₁ > n)"),
        ({"highlight": "X[1] > n | X[2] = k"}, "P(X₁ > n | X₂ = k)"),
        ({"highlight": "X[1] = 6", "given": "X[2] < n"}, "P(X₁ = 6 | X₂ < n)"),
    ],
)
def test_a_name_is_not_replaced_by_its_value(view, options, expected):
    tree = probtree.loads(
        "let: {k: 2}\nunknowns: [n]\nstages: [{name: X, branches: 1..6, repeat: 2}]\n"
        "payoff: {always: -n, 'X[1] = 6': 24}\nfacts: [E(payoff) = 0]"
    )
    assert expected in scene(tree, view=view, blank="all", **options).notes[-1]


def test_a_posterior_is_the_same_under_a_figure_and_in_the_working():
    tree = probtree.load("trees/mutation.yaml")
    for view in ("tree", "table"):
        assert scene(tree, highlight="M | D", view=view).notes[-1].endswith("≈ 0.04721")
    assert "≈ 0.04721" in str(tree.explain("P(M | D)"))


def test_highlighting_leaves_the_icons_their_size():
    frame = scene("rain", view="icons", highlight="A | B")
    widths = [round(i.box.width, 3) for i in frame.items if isinstance(i, Shape) and i.kind == "ellipse"]
    assert widths.count(max(widths)) == 100


@pytest.mark.parametrize("options", [{"reverse": True}, {"view": "double"}, {"reverse": True, "depth": 2}])
def test_a_tree_too_large_to_reorder_gets_a_hint_that_works(options):
    coins = probtree.loads("stages: [{name: Toss, branches: [h, t], repeat: 30}]")
    with pytest.raises(ProbtreeError, match=r"(?s)another order.*--view table"):
        coins.draw(**options)
    assert scene(coins, view="table", highlight="Toss[1] = h | Toss[30] = h").rows[1][-1] == "1/2 = 0.5"


def test_a_highlight_follows_a_step_that_the_condition_leaves_out():
    tree = probtree.loads("""
    stages: [A, B, C]
    tree:
      x: {p: 1/2, then: {u: {p: 1/2, then: {c: 1, d: 0}}, v: {p: 1/2, then: {c: 1/4, d: 3/4}}}}
      (none): {p: 1/2, then: {u: {p: 1/2, then: {c: 9/10, d: 1/10}}, v: {p: 1/2, then: {c: 1, d: 0}}}}
    """)
    text = tree.draw(given="A = (none)", highlight="P(c)", depth=1).to_bytes("txt").decode()
    assert ["●" in line for line in text.splitlines() if "…" in line] == [False, True]
