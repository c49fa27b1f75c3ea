"""A wrong answer earns nothing, and a right one is never wrong. Of 4 red and 6 green sweets, two are eaten."""

import pytest

import probtree
from benchmarks.marking import BATCHES, is_unfair, marked
from probtree.grade.answer_lines import mark_lines
from probtree.grade.paper import Paper
from probtree.solve import Solver
from tests.grade.answers.test_verdicts import coin, load, ruling

SWEETS = {
    "stages": [{"name": "Sweet", "urn": {"red": 4, "green": 6}, "repeat": 2, "replace": False}],
    "questions": ["P(all(red))", "P(count(red) = 1)", "P(any(red))"],  # 2/15, 8/15, 2/3
}


def asking(value, **question):
    stages = [{"name": "Toss", "branches": {"A": value, "B": "rest"}}]
    return probtree.from_dict({"stages": stages, "questions": [{"ask": "P(A)", **question}]})


@pytest.mark.parametrize("batch", BATCHES, ids=lambda batch: batch.stem)
def test_no_typed_answer_is_marked_unfairly_and_most_are_read(batch):
    checks = list(marked(batch))
    assert [check.answer for label, check in checks if is_unfair(label, check)] == []
    right = [check.verdict for label, check in checks if label == "right"]
    assert right.count("unreadable") < len(right) / 5


@pytest.mark.parametrize(
    "answer",
    [
        *(
            "2/15 i think",
            "the answer is 2/15",
            "2/15?",
            "12 over 90",
            "12/90 so 2/15",
            "environ 0,133",
            "%13.3",
        ),
        *("nCr(4,2)/nCr(10,2)", "4!/(2!*2!)/45", "2/15 (4/10 x 3/9)", "2/15 = 0.1", "4/10 x 4/10 = 2/15"),
    ],
)
def test_an_answer_is_read_among_words_and_working(answer):
    assert probtree.from_dict(SWEETS).check("Q1", answer).verdict == "correct"


@pytest.mark.parametrize("answer", ["P = 4/25 or P = 2/15", "!= 2/15", ">= 2/15", "not 2/15", "4/25 or 1/5"])
def test_a_hedge_a_bound_or_a_denial_is_no_answer(answer):
    assert probtree.from_dict(SWEETS).check("Q1", answer).verdict == "unreadable"


@pytest.mark.parametrize("answer", ["2:15", "2 to 15", "2:13", "12 : 90"])
def test_a_ratio_of_whole_numbers_is_odds(answer):
    assert ruling(probtree.from_dict(SWEETS).check("Q1", answer)) == ("wrong", "odds")


@pytest.mark.parametrize(
    ("precision", "value", "answer", "verdict", "mistake"),
    [
        ("3 dp", "2/15", "0.133", "correct", None),
        ("3 d.p.", "2/15", "13.3%", "correct", None),
        ("3 dp", "2/15", "0.13333", "correct", None),
        ("3 dp", "2/15", "2/15", "correct", None),
        ("3 dp", "2/15", "0.13", "wrong", "too-coarse"),
        ("3 dp", "2/15", "0.1334", "wrong", None),
        ("3 dp", "1/2", "0.5", "correct", None),
        ("3 dp", "0.1304", "0.13", "correct", None),  # a spreadsheet drops the zero of 0.130
        ("3 dp", "2/3", "0.666", "wrong", "truncated"),
        ("3 dp", "2/15", "13/15", "wrong", "complement"),
        ("2 decimal places", "0.0472", "0.05", "correct", None),
        ("2 dp", "0.999", "1.00", "correct", None),
        ("2 dp", "0.001", "0.00", "correct", None),
        ("3 significant figures", "11/233", "0.0472", "correct", None),
        ("3 sf", "11/233", "0.047", "wrong", "too-coarse"),
        ("exact", "2/15", "12/90", "correct", None),
        ("exact", "2/15", "2/15 = 0.133", "correct", None),
        ("exact", "2/15", "4/10 x 3/9 = 0.133", "correct", None),
        ("exact", "2/15", "0.1333", "wrong", "too-coarse"),
        ("exact", "1/8", "0.125", "correct", None),
        ("lowest terms", "2/15", "12/90 = 2/15", "correct", None),
        ("lowest terms", "2/15", "12/90", "wrong", "not-simplified"),
        ("lowest terms", "2/15", "2/5 x 1/3", "wrong", "not-simplified"),
        ("simplest form", "2/5", "0.4", "wrong", "not-simplified"),
        ("lowest terms", "1", "1", "correct", None),
    ],
)
def test_precision(precision, value, answer, verdict, mistake):
    check = asking(value, precision=precision).check("Q1", answer)
    assert ruling(check) == (verdict, mistake)
    if mistake in ("too-coarse", "truncated", "not-simplified"):
        assert "The question asks for" in check.feedback


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ({"precision": "3"}, "which digits count"),
        ({"precision": "roughly"}, "not a precision"),
        ({"precision": "0 sf"}, "at least one"),
        ({"precision": "3 dp", "tolerance": 0.01}, "cannot have both"),
    ],
)
def test_a_precision_that_makes_no_sense(question, message):
    with pytest.raises(probtree.ProbtreeError, match=message):
        asking(0.5, **question)


def test_an_area_under_a_curve_has_no_exact_answer():
    questions = [{"ask": "P(X < 81)", "precision": "exact"}]
    with pytest.raises(probtree.ProbtreeError, match="no value that could be given"):
        estimate = {"name": "X", "prior": "normal(mean=100, sd=15)"}
        probtree.from_dict({"estimate": estimate, "questions": questions}).check("Q1", "0.1")


def test_a_half_is_no_swapped_branch():
    assert ruling(load("mutation").check("P(D | M)", "0.5")) == ("wrong", None)


def test_the_likeliest_slip_leads():
    tree = probtree.from_dict({"stages": [SWEETS["stages"][0] | {"urn": {"red": 5, "blue": 5}}]})
    assert tree.check("P(count(red) = 1)", "0.5 x 0.5 + 0.5 x 0.5 = 0.5").mistake == "replacement"


@pytest.mark.parametrize(
    ("query", "answer"), [("P(X <= 4)", "3/10"), ("P(X > 8)", "3/10"), ("P(X ≥ 3 | X < 9)", "7/9")]
)
def test_the_boundary_on_the_wrong_side(query, answer):
    tree = probtree.from_dict({"stages": [{"name": "X", "branches": "1..10"}]})
    assert tree.check(query, answer).mistake == "boundary"


@pytest.mark.parametrize(
    "answer", ["((3^9999)^60)^0.0002", " + ".join(f"1/{n}^9999" for n in range(101, 160))]
)
def test_arithmetic_past_the_budget_is_unreadable(answer):
    assert coin(0.5).check("P(A)", answer).verdict == "unreadable"


@pytest.mark.parametrize(
    ("text", "verdicts"),
    [
        ("1. 4/10 x 3/9\n= 12/90\n= 2/15\n2. 8/15", ["correct", "correct"]),
        ("2. 4/10 x 6/9 = 24/90\n6/10 x 4/9 = 24/90\n24/90 + 24/90 = 48/90\n3) 2/3", ["correct", "correct"]),
        ("1. 4/10 x 3/9\n= 7/19", ["wrong"]),
        ("3.\nP(all(green)) = 1/3\n1 - 1/3 = 2/3", ["correct"]),
        ("3. 6/10 x 5/9 = 1/3\nP(all(green)) = 1/3\nP(any(red)) = 2/3", ["correct"]),
        ("P(all(red)) = 4/10 x 3/9\n  = 2/15\nP(any(red)) = 1/3", ["correct", "wrong"]),
        ("1. 2/15\nor 4/25", ["unreadable"]),
        ("1. 2/15\nP(any(rde)) = 2/3", ["correct", "unreadable"]),
    ],
)
def test_an_answer_worked_over_several_lines(text, verdicts):
    paper = Paper([Solver(probtree.from_dict(SWEETS).scenario)])
    assert [mark.check.verdict for mark in mark_lines(paper, text, "mine.txt")] == verdicts


@pytest.mark.parametrize("answer", ["0.6 recuring", "66.7 procenten", "4 sixths"])
def test_an_unknown_word_after_a_probability_does_not_make_it_wrong(answer):
    assert probtree.from_dict(SWEETS).check("Q3", answer).verdict != "wrong"


def test_arithmetic_on_rounded_numbers_is_close():
    assert ruling(coin("1/3").check("P(A)", "1 - 0.6667")) == ("close", "rounded-early")
    assert coin("1/3").check("P(A)", "1 - 0.66").verdict == "wrong"


@pytest.mark.parametrize(
    "answer", ["2/15 - 4/10*3/9", "2/15 [4/10 x 3/9]", "2/15 / 13%", "4/10 x 3/9 : 2/15", "answer-2/15"]
)
def test_a_separator_that_looks_like_an_operator_does_not_make_an_answer_wrong(answer):
    assert probtree.from_dict(SWEETS).check("Q1", answer).verdict != "wrong"


@pytest.mark.parametrize("answer", ["4/25 then 2/15", "0.1, 0.13", "2/15 upwards"])
def test_a_list_of_guesses_earns_nothing(answer):
    assert not probtree.from_dict(SWEETS).check("Q1", answer).is_acceptable()
