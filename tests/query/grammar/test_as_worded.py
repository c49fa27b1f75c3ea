"""Exercises typed as teachers first would, where several kinds of wording meet."""

from fractions import Fraction as F

import pytest

import probtree

BAGS = "{name: A, urn: {red: 3, blue: 2}}, {name: B, urn: {red: 1, blue: 2, green: 1}}"
COINS = (
    "{name: A, branches: [H, T]}, {name: B, branches: [H, T]}, {name: C, given: {HT: [x], otherwise: [y]}}"
)
PAIR = "{name: A, branches: 1..6}, {name: B, branches: 1..6}"
WEATHER = "{name: Sky, branches: [rain, sun]}, {name: Bus, branches: [late, early]}"
THREE = "{name: Die, branches: 1..6, repeat: 3}"
BALLS = "{name: Ball, branches: [red, blue, green], repeat: 2}"


def staged(stages):
    return probtree.loads(f"stages: [{stages}]")


def rounds(ending):
    return f"{{{ending}, stages: [{PAIR}]}}"


@pytest.mark.parametrize(
    ("stages", "query", "value"),
    [
        (BAGS, "P(red, blue)", F(3, 10)),
        (BAGS, "P(blue, red)", F(1, 10)),
        (BAGS, "P(red, green)", F(3, 20)),
        (BAGS, "P(red, not red)", F(9, 20)),
        (BAGS, "P(not both A = red and B = red)", F(17, 20)),
        (WEATHER, "P(not both rain and late)", F(3, 4)),
        (WEATHER, "P(no rain and late)", F(1, 4)),
        (WEATHER, "P((no rain) or late)", F(3, 4)),
        (COINS, "P(x | HT or TH)", F(1, 2)),
        (PAIR, "P(3, 4)", F(1, 36)),
        (PAIR, "P(both are even)", F(1, 4)),
        (PAIR, "P(at least one six)", F(11, 36)),
        (THREE, "P(exactly two sixes)", F(15, 216)),
        (rounds("repeat: 2"), "P(any(both 6))", 1 - F(35, 36) ** 2),
        (rounds("repeat: 2"), "E(count(exactly one 6))", F(20, 36)),
        (rounds("repeat: 2"), "P(exactly one 6)", 4 * F(5**3, 6**4)),
        (rounds("until: both 6"), "E(count(A))", 36),
        (rounds("until: at least one 6"), "E(count(A))", F(36, 11)),
        ("{name: X, branches: 1..6}, {name: Y, branches: 1..X}", "P(Y = 1)", F(49, 120)),
        ("{name: X, branches: 1..6}, {name: Y, branches: X..6}", "E(Y)", F(19, 4)),
        ("{name: X, branches: 1..6}, {name: Y, branches: 1..last, repeat: 2}", "E(Y[2])", F(13, 8)),
    ],
)
def test_a_first_attempt_has_its_answer(stages, query, value):
    assert staged(stages).ask(query) == value


@pytest.mark.parametrize(
    ("stages", "query", "spelling"),
    [
        (BAGS, "P(green, red)", "A = red or B = red"),
        (BAGS, "E(count(red))", "number of red"),
        (WEATHER, "P(exactly one rain or late)", "rain and not late"),
        (WEATHER, "P(at least one rain, late)", "rain or late"),
        (WEATHER, "P(no rain or late)", "neither rain nor late"),
        (WEATHER, "P(not all rain, late)", "may count late too"),
        (WEATHER, "P(neither rain and late)", "neither rain nor late"),
        (BAGS, "P(no red or green)", "B in {red, green}"),
        (THREE, "E(sum of Die^2)", r"sum\(Die\^2\) or \(sum of Die\)\^2"),
        (THREE, "P(number of Die > 4 = 1)", r"number of \(Die > 4\) = 1"),
        ("{name: C, branches: [H, T], until: last = H}", "P(T, T)", r"C\[1..2\] = \[T, T\]"),
        (COINS, "P(HH or HT, TH)", "HT or TH"),
        (WEATHER, "P(exactly one Sky = rain or Bus = late)", "may count Bus = late too"),
        (PAIR, "P(A is 2 more than B)", r"A is B \+ 2"),
        (
            "{name: A, branches: [H, T]}, {name: B, given: {H: skip, T: [H, T]}}",
            "P(all H)",
            "A = H and B = H",
        ),
        (PAIR, "P(exactly one A > 4 and B > 4)", "may count B > 4 too"),
        ("{name: Gene, branches: [A, a], repeat: 2}", "P(Aa)", "exactly one A"),
        (rounds("repeat: 2"), "P(any(exactly one A = 6 or B = 6))", "may count B = 6 too"),
        (COINS, "P(HT, TH)", "HT or TH"),
        ("{name: C, branches: [H, T], repeat: 3}", "P(C = HHT)", r"write \[H, H, T\]"),
        (BALLS, "P((red, blue), (blue, red))", r"\(red, blue\) or \(blue, red\)"),
        (BALLS, "P(2 red)", "exactly 2 red or at least 2 red"),
        (BALLS, "P(red then blue)", "write red, blue"),
        (BALLS, "P(at least one red or blue)", r"at least one \(red or blue\)"),
        (THREE, "P(all > 4)", "Die > 4"),
        ("{name: C, branches: [H, T], repeat: 2, until: HH}", "", r"C\[-2..-1\] = \[H, H\]"),
        (f"{{until: 'red, red', stages: [{PAIR}, {{name: C, branches: [red, blue]}}]}}", "", r"C\[-2..-1\]"),
        (rounds("until: exactly one 6"), "", "in this round or in all"),
        ("{name: X, branches: 0..2}, {name: Y, branches: 1..X}", "", "path X = 0, the range 1..0"),
        ("{name: X, branches: 1..2}, {name: Y, branches: 1..last + 1, repeat: 2}", "", "from 1 to 3"),
    ],
)
def test_a_doubtful_attempt_gets_its_spelling(stages, query, spelling):
    with pytest.raises(probtree.ProbtreeError, match=spelling):
        staged(stages).ask(query)


def test_a_count_does_not_drop_a_defined_event():
    tree = probtree.loads(f"stages: [{PAIR}]\ndefine: {{big: A > 4, low: B < 3}}")
    with pytest.raises(probtree.ProbtreeError, match="may count low too"):
        tree.prob("at least one big and low")


def test_a_files_own_names_win():
    tree = staged("{name: Word, branches: [six, 6, are, even, 2, two six], repeat: 2}")
    assert {tree.prob(f"both {word}") for word in ("six", "are", "even", "two six")} == {F(1, 36)}
    assert tree.prob("both six") == tree.prob("all(Word = six)") == tree.prob("two six, are")
