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
