import pytest

import probtree
from tests.grade.answers.test_fairness import SWEETS

TWO_ROWS = "Name,Q1,,Q2,\n,Working,Answer,Working,Answer\nAnn,4/10,2/15,4/15,8/15\n"


def verdicts(tmp_path, text, **options):
    (path := tmp_path / "class.csv").write_text(text, encoding="utf-8")
    grades = probtree.from_dict(SWEETS).grade(path, **options)
    return [[check.verdict for check in student.checks] for student in grades.students]


def test_a_heading_over_two_columns_is_settled_by_the_teacher(tmp_path):
    with pytest.raises(probtree.ProbtreeError, match="'Q1' stands over two columns"):
        verdicts(tmp_path, TWO_ROWS)
    columns = {"#2": "none", "#3": 1, "#4": "none", "#5": 2}
    assert verdicts(tmp_path, TWO_ROWS, columns=columns) == [["correct", "correct"]]


def test_a_second_header_in_another_order_is_refused(tmp_path):
    with pytest.raises(probtree.ProbtreeError, match="second header"):
        verdicts(tmp_path, "Name,Q1,Q2\nAnn,2/15,8/15\n\nName,Q2,Q1\nBo,8/15,2/15\n")


def test_a_heading_may_supply_the_percent_sign(tmp_path):
    assert verdicts(tmp_path, "Name,Q1 (%),Q2\nAnn,13.3,53.3\n") == [["correct", "wrong"]]


@pytest.mark.parametrize("date", ["2/15/27", "15/02/27", "2027/02/15", "46433"])
def test_a_fraction_saved_as_a_date_is_left_to_the_teacher(tmp_path, date):
    assert verdicts(tmp_path, f"Name,Q1\nAnn,{date}\n") == [["unreadable"]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Name,Q1\n,%\nAnn,13.3\n", ["correct"]),
        ("Name,Q1 confidence (1-5),Q2 time taken (s),Q3\nAnn,4,35,2/3\n", ["correct"]),
        ("Name,Q1,Q2,Q3\nAnn,0,133,8/15,\n", ["unreadable"] * 3),
    ],
)
def test_units_side_columns_and_split_decimals(tmp_path, text, expected):
    assert verdicts(tmp_path, text) == [expected]


def test_a_sheet_of_ones_and_zeros_holds_marks(tmp_path):
    with pytest.raises(probtree.ProbtreeError, match="marks, not answers"):
        verdicts(tmp_path, "Name,Q1,Q2\nAnn,1,0\nBo,1,1\n")


@pytest.mark.parametrize(
    ("text", "heading"),
    [
        ("Est-ce que les bonbons sont rouges ?", "Est-ce que les bonbons ne sont pas rouges ?"),
        ("How likely is it that no sweet is red?", "How likely is a red sweet?"),
        ("How likely is at least one red sweet?", "The chance of at most one red sweet"),
        ("How likely is it that the sweets are alike?", "How likely is it that the sweets are unlike?"),
        ("How likely are 2 red?", "3 red"),
        ("How likely is a red sweet?", "No red"),
        ("One is green. How likely is it that the other is red?", "One is red. How likely is green?"),
        (None, "How old are you?"),
    ],
)
def test_a_numbered_heading_that_asks_something_else_is_not_graded(tmp_path, text, heading):
    (path := tmp_path / "class.csv").write_text(f"Name,1. {heading}\nAnn,15\n", encoding="utf-8")
    question = {"ask": "P(all(red))"} | ({"text": text} if text else {})
    with pytest.raises(probtree.ProbtreeError, match="which question"):
        probtree.from_dict(SWEETS | {"questions": [question]}).grade(path)


@pytest.mark.parametrize("side", ["model answer", "expected", "attempts", "barème", "Punkte"])
def test_the_key_and_the_marks_beside_an_answer_are_not_graded(tmp_path, side):
    assert verdicts(tmp_path, f"Name,Q1 {side},Q2\nAnn,2/15,1/2\n") == [["wrong"]]


def test_marks_may_exceed_the_points_of_the_file(tmp_path):
    with pytest.raises(probtree.ProbtreeError, match="marks, not answers"):
        verdicts(tmp_path, "Name,Q1,Q2\nAnn,2,3\nBo,1,2\nCy,0.5,1.5\n")
