import hashlib
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

import probtree
from probtree import ProbtreeError

SOCKS = """
title: "{total} socks"
let:
  b: {pick: 2..7}
  w: {pick: [3, 5, 8]}
  total: b + w
require: [b != w, P(all(black)) > 10%]
text: A drawer holds {total} socks, {b} black and {w} white. Two are taken.
stages:
  - {name: Sock, urn: {black: b, white: w}, repeat: 2, replace: false}
questions: [P(all(black))]
"""
PINNED = [(5, 3), (7, 5), (7, 8), (7, 3), (7, 3)]
STAGES = "stages: [{name: Test, branches: {ill: p, well: rest}}]\n"


def both_black(b, w):
    return Fraction(b * (b - 1), (b + w) * (b + w - 1))


VALID = [(b, w) for b, w in product(range(2, 8), (3, 5, 8)) if b != w and both_black(b, w) > Fraction(1, 10)]


def numbers(tree):
    return tuple(map(int, tree.picks.values()))


def test_with_no_key_the_first_valid_values_are_used():
    tree = probtree.loads(SOCKS)
    assert numbers(tree) == VALID[0] == (3, 5)
    assert tree.scenario.text == "A drawer holds 8 socks, 3 black and 5 white. Two are taken."
    assert tree.scenario.title == "8 socks"


def test_numbered_variants_use_every_valid_draw_before_they_repeat():
    tree = probtree.loads(SOCKS)
    dealt = [tree.variant(number) for number in range(1, 2 * len(VALID) + 1)]
    assert sorted(map(numbers, dealt[: len(VALID)])) == VALID
    assert list(map(numbers, dealt[len(VALID) :])) == list(map(numbers, dealt[: len(VALID)]))
    assert all(each.prob("all(black)") == both_black(*numbers(each)) for each in dealt)


def test_a_key_gives_the_same_numbers_in_every_release():
    """Sheets that were handed out are marked by these. Never change them."""
    keys = ("A", "B", 17, "20231234", "Zoë Müller")
    assert [numbers(probtree.loads(SOCKS, variant=key)) for key in keys] == PINNED


def test_a_key_draws_by_its_sha256():
    tree = probtree.loads("let: {n: {pick: 1..99991}, p: 1/n}\n" + STAGES, variant="Ada")
    assert tree.picks == {"n": str(int(hashlib.sha256(b"0:ada").hexdigest(), 16) % 99991 + 1)}


@pytest.mark.parametrize("keys", [("b", " B ", 2, "002", "2.0"), ("0012345", 12345), ("Ann  Lee", "ann lee")])
def test_keys_ignore_case_spacing_and_leading_zeros(keys):
    tree = probtree.loads("let: {n: {pick: 1..99991}, p: 1/n}\n" + STAGES)
    assert len({numbers(tree.variant(key)) for key in keys}) == 1


def test_wording_and_questions_do_not_change_a_variant():
    reworded = SOCKS.replace("A drawer", "The drawer").replace("[P(all(black))]", "[P(any(white))]")
    assert numbers(probtree.loads(reworded, variant="Ada")) == numbers(probtree.loads(SOCKS, variant="Ada"))


@pytest.mark.parametrize(
    ("pick", "values"),
    [
        ("[1%, 0.020, 1/8]", {"1%", "0.020", "1/8"}),
        ("1%..3%", {"1%", "2%", "3%"}),
        ("0.1..0.3, step: 0.1", {"0.1", "0.2", "0.3"}),
        ("[0.2, 1.5, 0.7, -1]", {"0.2", "0.7"}),
    ],
)
def test_values_are_shown_as_typed_and_invalid_trees_are_drawn_again(pick, values):
    tree = probtree.loads(f"title: Rate {{p}}\nlet: {{p: {{pick: {pick}}}}}\n" + STAGES)
    assert {tree.variant(n).scenario.title for n in range(1, 5)} == {f"Rate {value}" for value in values}


def test_a_draw_that_leaves_a_question_without_an_answer_is_drawn_again():
    tree = probtree.loads("let: {p: {pick: [0, 0.5]}}\n" + STAGES + "questions: [P(ill | ill)]")
    assert tree.picks == {"p": "0.5"}


def test_placeholders_leave_maths_and_sets_alone():
    tree = probtree.loads(
        "let: {p: 0.25, k: 2, a: 5}\n"
        "text: $x^{k}$ for {k} of {A} and {H, T}, at ${a}/${k}\n"
        "stages: [{name: Die, branches: 1..4}]\n"
        "labels: {Die: 'Die of {k}'}\n"
        "questions: ['P(Die > {k})', 'P(Die in {k})']"
    )
    assert tree.scenario.text == "$x^{k}$ for 2 of {A} and {H, T}, at $5/$2"
    assert "Die of 2" in tree.draw().to_bytes().decode()
    assert list(tree.answers().values()) == [Fraction(1, 2), Fraction(1, 4)]


def test_a_file_without_picks_keeps_braces_that_only_resemble_a_name():
    tree = probtree.loads("let: {p: 0.6, p_heads: 0.6}\ntext: The event {heads}\n" + STAGES)
    assert tree.scenario.text == "The event {heads}"


def test_set_fixes_a_pick_and_the_others_are_drawn_to_suit():
    assert numbers(probtree.loads(SOCKS, {"b": 3})) == (3, 5)
    assert numbers(probtree.loads(SOCKS, {"b": 5})) == (5, 3)
    with pytest.raises(ProbtreeError, match="do not meet 'b != w'"):
        probtree.loads(SOCKS, {"b": 5, "w": 5})


def test_a_sweep_keeps_the_other_picks():
    tree = probtree.loads(SOCKS, variant="Ada")
    _, w = numbers(tree)
    assert [p.value for p in tree.sweep("P(all(black))", "b=2,3")] == [both_black(2, w), both_black(3, w)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("let: {p: {pick: 1%..90%}}\nrequire: [p > 80%, P(ill) > 0.95]", r"2:20: .*meets 'P\(ill\) > 0.95'"),
        ("let: {p: {pick: 2..900}}", "is 2, which is more than 1"),
        ("let: {p: {pick: 0.1..0.9}}", "step: 0.05"),
        ("let: {p: {pick: 1-9}}", r"write 1\.\.9"),
        ("let: {p: 1..9}", r"\{pick: 1\.\.9\}"),
        ("let: {p: {pick: [0.5, 50%]}}", "listed twice"),
        ("let: {p: {pick: [0.5, 5%%]}}", "1:"),
        ("let: {p: {random: 1..9}}", "a number or a 'pick'"),
        ("let: {p: 0.5}\nrequire: P(ill)", "true or false"),
        ("let: {p: {pick: [0.5]}, total: 3}\ntext: Of {totl}", r"write \{total\}"),
        ("let: {p: 0.5}\ntitle: {p}", "put quotes round all the text"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(ProbtreeError, match=message):
        probtree.loads(f"{text}\n{STAGES}")


def test_every_command_takes_a_variant(cli):
    Path("socks.yaml").write_text(SOCKS)
    b, w = PINNED[1]
    assert str(both_black(b, w)) in cli("solve", "socks.yaml", "--variant", "B").out
    assert f"{b} black and {w} white" in cli("reverse", "socks.yaml", "--variant", "B").out
    assert f"{b + w} socks" in cli("render", "socks.yaml", "--variant", "B", "-o", "-").out
    assert cli("build", "socks.yaml", "trees/rain.yaml", "--variant", "B").status == 0
    assert f"{b + w} socks" in Path("output/socks.svg").read_text()
    assert "would all be the same" in cli("solve", "trees/rain.yaml", "--variant", "B").err


def test_a_sheet_is_refused_when_its_wording_hides_a_pick():
    fixed = SOCKS.replace('"{total} socks"', "Socks").replace("{total} socks, {b} black", "3 black")
    with pytest.raises(ProbtreeError, match=r"write \{b\}"):
        probtree.worksheet(probtree.loads(fixed))
    assert probtree.worksheet(probtree.loads(SOCKS, {"b": 7})).startswith(b"%PDF")


def test_a_variant_of_a_conditioned_tree_keeps_its_condition():
    tree = probtree.loads(SOCKS)
    b, w = map(int, tree.variant("B").picks.values())
    assert tree.given("Sock[1] = black").variant("B").prob("all(black)") == Fraction(b - 1, b + w - 1)
    assert tree.do("Sock[1] = black").variant("B").prob("Sock[1] = black") == 1
