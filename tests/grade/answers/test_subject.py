import pytest

import probtree
from tests.grade.answers.test_fairness import SWEETS


@pytest.mark.parametrize(
    ("label", "verdict"),
    [
        *((own, "correct") for own in ("p", "P(RR)", "P(both red)", "P(2 reds)", "P(X = 2)", "P(A)")),
        *((other, "unreadable") for other in ("P(green)", "P(GG)", "P(1 red)", "P(X >= 1)", "variance")),
    ],
)
def test_a_right_number_earns_points_only_under_its_own_label(label, verdict):
    assert probtree.from_dict(SWEETS).check("P(all(red))", f"{label} = 2/15").verdict == verdict


@pytest.mark.parametrize(
    ("label", "verdict"),
    [
        *((own, "correct") for own in ("P(different)", "one of each", "P(red and green)", "P(not the same)")),
        *(
            (own, "correct")
            for own in ("P(1 red 1 green)", "the chance that the sweets are different colours")
        ),
        *((other, "unreadable") for other in ("P(same)", "same colour", "P(red then green)", "P(first red)")),
        *((other, "unreadable") for other in ("P(red twice)", "P(même couleur)")),
        ("the chance that Sam ends up with the same kind", "unreadable"),
    ],
)
def test_a_label_in_words_is_worked_out(label, verdict):
    assert probtree.from_dict(SWEETS).check("P(count(red) = 1)", f"{label} = 8/15").verdict == verdict


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("she takes two reds 13.3% of the time", "correct"),
        ("she takes two reds 16% of the time", "wrong"),
        ("2/15 (not 4/25)", "correct"),
        ("4/25, not 2/15", "unreadable"),
        ("2/15, P(GG) = 1/3", "correct"),
        ("she takes two greens 13.3% of the time", "unreadable"),
        ("nowhere near 2/15 for two reds", "unreadable"),
        ("not 2/15 two reds", "unreadable"),
        ("2/15, not 0.133", "unreadable"),
        ("2/15, P(GG) = 2/15", "unreadable"),
        ("2/15, second try 4/25", "unreadable"),
        ("2/15, P(RR) = 4/25", "unreadable"),
        ("2/15 chance maybe 4/25", "unreadable"),
    ],
)
def test_a_number_in_a_sentence_or_beside_values_that_are_set_aside(answer, verdict):
    assert probtree.from_dict(SWEETS).check("P(all(red))", answer).verdict == verdict


def test_an_inexact_fraction_is_never_close():
    assert probtree.from_dict(SWEETS).check("P(all(red))", "13/100").verdict == "unreadable"


def fork(branches, **more):
    return {"stages": [{"name": "Go", "branches": branches}], **more}


GAME = fork({"win": 0.6, "not win": 0.4}, payoff={"win": 5, "not win": -10})
BET = fork({"win": 0.6, "lose": 0.4}, payoff={"win": 5})
COINS = {"stages": [{"name": "Toss", "branches": {"H": 0.6, "T": 0.4}, "repeat": 2}]}
LABELLED = fork({"S": 0.6, "W": 0.4}, labels={"S": "sick", "W": "well"})
LETTERS = fork({"win": "p", "lose": "rest"}, symbols=["p"])
EVENTS = {"events": ["F", "G"], "facts": ["P(F) = 0.5", "P(G) = 0.4", "P(F, G) = 0.15"]}


@pytest.mark.parametrize(
    ("scenario", "query", "own", "other"),
    [
        (GAME, "P(win)", "P(she wins) = 0.6", "P(she loses) = 0.6"),
        (GAME, "P(not win)", "P(she loses) = 0.4", "P(win) = 0.4"),
        (BET, "P(win)", "the chance of winning is 0.6", "the chance of losing is 0.6"),
        (BET, "E(payoff)", "3 profit", "3 loss"),
        (GAME, "E(payoff)", "-1 loss", "1 loss"),
        (COINS, "P(all(H))", "HH = 0.36", "TT = 0.36"),
        (COINS, "P(count(H) = 0)", "P(both tails) = 0.16", "P(both heads) = 0.16"),
        (LABELLED, "P(S)", "60% chance of being sick", "60% chance of being well"),
        (EVENTS, "P(F or G)", "P(FuG) = 0.75", "P(FnG) = 0.75"),
        (EVENTS, "P(F or G)", "0.75", "neither = 0.75"),
        (LETTERS, "P(win)", "P(win) = p", "P(lose) = p"),
        (LETTERS, "P(win)", "P = p", "P >= p"),
        (LETTERS, "P(win)", "P = 1 - (1 - p) = p", "p^2 or P = p"),
        (LETTERS, "P(win) * P(lose)", "p x (1-p)", "p x 1-p"),
        (COINS, "P(any(H))", "at least 1 = 0.84", "at most 1 = 0.84"),
        (fork({"grows": 0.6, "dies": 0.4}), "10 * P(grows)", "6 grow", "6 die"),
        (fork({"AA": 0.36, "Aa": 0.48, "aa": 0.16}), "P(aa)", "chance of aa = 0.16", "chance of AA = 0.16"),
        (EVENTS, "P(G | F)", "P(G/F) = 0.3", "P(F/G) = 0.3"),
    ],
)
def test_words_that_change_the_subject_or_the_sign_are_left_to_the_teacher(scenario, query, own, other):
    tree = probtree.from_dict(scenario)
    assert [tree.check(query, answer).verdict for answer in (own, other)] == ["correct", "unreadable"]


@pytest.mark.parametrize(
    ("scenario", "query", "answer"),
    [
        (SWEETS, "P(all(red))", "4x3/10x9"),
        (SWEETS, "P(all(red))", "4/10.3/9"),
        (SWEETS, "P(all(red))", "0:133"),
        (fork({"A": 0.1415, "B": "rest"}), "P(A)", "about 1 in 7"),
        (COINS, "P(any(H))", "1 - 2/5^2"),
        (COINS, "P(all(H))", "36 100"),
        (COINS, "P(count(H))", "0=0.16 1=0.48 2=0.36"),
        (BET, "200 * P(win)", "120/200"),
        (COINS, "P(all(H))", "3.6x10-1"),
        (GAME, "E(payoff)", "1 worse off"),
        (GAME, "E(payoff)", "1 cost"),
        (COINS, "E(count(H))", "1.2/2"),
        (GAME, "E(payoff)", "(1.00)"),
        (fork({"A": "1/(n - 1)", "B": "rest"}, symbols=["n"]), "P(A)", "1/n-1"),
    ],
)
def test_an_answer_that_is_right_as_it_was_meant_is_not_wrong(scenario, query, answer):
    assert probtree.from_dict(scenario).check(query, answer).verdict == "unreadable"
