"""Named slips. Each wrong answer is written out as the student would have calculated it."""

import pytest

import probtree
from benchmarks.slips import measure
from tests.grade.answers.test_verdicts import coin, load, ruling


def stages(*entries):
    return probtree.from_dict({"stages": list(entries)})


URN = {"name": "Draw", "urn": {"red": 3, "blue": 8}, "repeat": 2, "replace": False}
CAR_PARK = (
    {"name": "Evening", "branches": {"talk": 0.35, "match": 0.2, "quiet": 0.45}},
    {
        "name": "Park",
        "given": {
            "talk": {"full": 0.25, "free": "rest"},
            "match": {"full": 0.7, "free": "rest"},
            "quiet": {"full": 0.05, "free": "rest"},
        },
    },
)


@pytest.mark.parametrize(
    ("answer", "mistake"),
    [
        ("99%", "inverse"),
        ("0.001 × 0.99", "joint"),
        ("0.001", "prior"),
        ("0.021", "evidence"),
        ("95.3%", "complement"),
        ("0.99 / (0.99 + 0.02)", "equal-priors"),
        ("0.00099 / (0.00099 + 0.999 × 0.98)", "swapped-branch"),
        ("0.00001 / (0.00001 + 0.01998)", "swapped-branch"),
        ("49.5", "odds"),
        ("99:1998", "odds"),
        ("4.7", "percent"),
        ("0.047%", "percent"),
        ("0.3", None),
    ],
)
def test_slips_of_a_posterior(answer, mistake):
    tree = load("mutation")
    for same in (tree, tree.reverse(), probtree.loads(tree.to_yaml())):
        assert ruling(same.check("P(M | D)", answer)) == ("wrong", mistake)


@pytest.mark.parametrize(
    ("answer", "mistake"), [("11/233", "odds"), ("0.02 / 0.99", "complement"), ("99:1998", "odds")]
)
def test_slips_of_a_bayes_factor(answer, mistake):
    assert ruling(load("mutation").check("BF(M | D)", answer)) == ("wrong", mistake)


def test_an_interval_without_its_condition():
    tree = probtree.from_dict({"estimate": {"name": "X", "prior": "uniform(0, 10)"}})
    assert ruling(tree.check("interval(X, 80% | X > 5)", "1 to 9")) == ("wrong", "prior")


@pytest.mark.parametrize(
    ("scenario", "query", "answer", "mistake"),
    [
        ([URN], "P(all(red))", "3/11 + 2/10", "added"),
        ([URN], "P(count(red) = 1)", "3/11 × 8/10", "one-order"),
        ([URN], "P(any(red))", "3/11 × 2/10 + 3/11 × 8/10", "one-order"),
        ([URN], "P(all(red))", "9/121", "replacement"),
        ([URN | {"replace": True}], "P(all(red))", "6/110", "replacement"),
        ([URN], "P(Draw[2] = red | Draw[1] = red)", "3/11", "prior"),
        ([URN], "Var(count(red))", "2 × 3/11 × 8/11", "replacement"),
        (CAR_PARK, "P(match, full)", "0.2 × 0.25", "independence"),
        (CAR_PARK, "P(match, full)", "0.9", "added"),
        (CAR_PARK, "P(match | full)", "0.7 / (0.7 + 0.25 + 0.05)", "inverse"),
        (CAR_PARK, "P(match | free)", "0.3 / (0.3 + 0.75 + 0.95)", "equal-priors"),
        (CAR_PARK, "P(full)", "1/3", "equal-priors"),
        (CAR_PARK, "100 * P(match | full)", "14", "joint"),
        (CAR_PARK, "P(Evening | full)", "talk: 0.25, match: 0.56, quiet: 0.09", "inverse"),
        (CAR_PARK, "odds(match)", "1:5", "odds"),
        (CAR_PARK, "odds(match)", "4:1", "complement"),
        ([{"name": "Die", "branches": "1..6", "repeat": 3}], "P(count(6) = 1)", "25/216", "one-order"),
        (
            [{"name": "Die", "branches": "1..6", "repeat": 2000}],
            "P(count(6) = 1)",
            "1/6 × (5/6)^1999",
            "one-order",
        ),
        (
            [{"name": "Die", "branches": "1..6", "until": "last = 6"}],
            "P(count(Die) = 2)",
            "5/6 + 1/6",
            "added",
        ),
    ],
)
def test_slips_along_paths(scenario, query, answer, mistake):
    assert ruling(stages(*scenario).check(query, answer)) == ("wrong", mistake)


def test_feedback_says_what_was_calculated_and_what_is_asked():
    feedback = load("mutation").check("P(M | D)", 0.99).feedback
    assert feedback.startswith("0.99 is P(D | M). The question asks for P(M | D): you may have")


def test_slips_that_fit_equally_are_all_named():
    check = stages(URN).check("P(all(red))", "9/121")
    assert check.mistake == "replacement"
    assert "(replacement)" in check.feedback
    assert "(independence)" in check.feedback


def test_the_order_of_judging():
    assert ruling(coin(0.504).check("P(A)", "0.5")) == ("correct", None)
    assert ruling(coin(0.5).check("P(A)", "0.5")) == ("correct", None)
    given = {"H": {"D": 0.5, "d2": "rest"}, "h2": {"D": 0.43, "d2": "rest"}}
    tree = stages({"name": "X", "branches": ["H", "h2"]}, {"name": "Y", "given": given})
    # P(H | D) = 0.5376, of which 0.5 is a truncation; but it is exactly P(D | H).
    assert ruling(tree.check("P(H | D)", "0.5")) == ("wrong", "inverse")
    # 0.5 is a rounding of 0.53, and not within 5% of it or of the complement.
    assert ruling(coin(0.53).check("P(A)", "0.5")) == ("wrong", "too-coarse")
    # 0.50 cuts 0.509 off, and 0.49 is its complement rounded.
    assert ruling(coin(0.509).check("P(A)", "0.50")) == ("close", "truncated")
    assert ruling(coin(0.509).check("P(A)", "0.49")) == ("wrong", "complement")


def test_like_paths_may_have_been_rounded_one_by_one():
    given = {"a": {"D": 0.9, "N": "rest"}, "otherwise": {"D": 0.07, "N": "rest"}}
    tree = stages({"name": "X", "branches": {"a": 0.3, "b": 0.35, "c": 0.35}}, {"name": "Y", "given": given})
    # The joints 0.0245 and 0.0245 become 0.02 each, where their sum would become 0.05.
    assert ruling(tree.check("P(a | D)", "0.27 / 0.31")) == ("close", "rounded-early")


def test_a_conditioned_tree_has_the_slips_of_its_own_numbers():
    tree = load("two-diagnoses").given("Sprout = D")
    assert ruling(tree.check("P(M | Longbottom = D)", "11/233")) == ("wrong", "prior")
    assert ruling(tree.check("P(M | Longbottom = D)", "0.7094")) == ("close", "rounded-early")


def test_the_prior_of_an_estimate():
    assert ruling(load("pastilles").check("E(λ | data)", 10)) == ("wrong", "prior")


def test_an_endless_loop_and_a_long_chain_still_get_a_verdict():
    assert ruling(load("deuce").check("P(last = won)", "4/13")) == ("wrong", "complement")
    given = {"last = wet": {"wet": 0.6, "dry": "rest"}, "otherwise": {"wet": 0.25, "dry": "rest"}}
    chain = stages({"name": "Day", "repeat": 2000, "given": given})
    assert ruling(chain.check("P(Day[1] = wet | Day[2000] = wet)", "0.385")) == ("wrong", "inverse")


def test_planted_slips_are_named_and_random_numbers_are_not():
    counts = measure(exercises=80, seed=7)
    assert counts["planted", "named"] >= 0.95 * counts["planted", "all"] > 300
    assert counts["anywhere", "correct"] + counts["anywhere", "close"] <= 2
    assert counts["anywhere", "slip"] <= 4
