"""An exercise's figure, parts and points, and the compact form."""

import pytest

import probtree
from probtree.figure.scene import Shape
from probtree.worksheets.exercise import exercise
from probtree.worksheets.paper import CM, Layout
from tests.worksheets.pages import page_texts, text_of

DRIVING = """
text: In 2040, 400 people take a test, and 60% had lessons. Of those, 85% pass; of the others, 40% do.
stages:
  - {name: Lessons, branches: {some: 0.6, few: rest}}
  - {name: Result, given: {some: {pass: 0.85, fail: rest}, few: {pass: 0.4, fail: rest}}}
"""


def sheet_and_key(tmp_path, text, **options):
    sheet = probtree.worksheet(probtree.loads(text), key=tmp_path / "key.pdf", **options)
    return text_of(sheet), text_of(tmp_path / "key.pdf")


@pytest.mark.parametrize(
    ("figure", "in_key", "nowhere"),
    [
        ("tree", ["0.85", "0.51"], ["Total"]),
        ("tree without joints", ["0.85"], ["0.51"]),
        ("frequency tree", ["240", "204", "36", "64", "96"], ["0.85", "0.51"]),
        ("table", ["0.51", "0.67", "0.33"], ["0.85"]),
        ("{figure: two-way table, counts: 1000}", ["510", "670"], ["0.51"]),
        ("none", [], ["Result"]),
    ],
)
def test_each_kind_of_figure(tmp_path, figure, in_key, nowhere):
    sheet, key = (text.split() for text in sheet_and_key(tmp_path, f"{DRIVING}worksheet: {figure}"))
    assert set(in_key) <= set(key) - set(sheet) and not set(nowhere) & set(key)


def test_the_command_overrides_each_files_figure():
    tree = probtree.loads(DRIVING + "worksheet: none")
    text = text_of(probtree.worksheet([tree, tree], figure=["table", "frequency tree"]))
    assert text.index("Complete the table") < text.index("Exercise 2") < text.index("the frequency tree")


def test_german_calls_only_four_cells_a_vierfeldertafel():
    for outcomes, name in (("[x, y]", "Vierfeldertafel"), ("[x, y, z]", "Mehrfeldertafel")):
        stages = f"stages: [{{name: A, branches: [u, v]}}, {{name: B, branches: {outcomes}}}]"
        assert name in text_of(probtree.worksheet(probtree.loads(stages, language="de"), figure="table"))


def test_a_total_that_answers_a_question_is_a_box(tmp_path):
    sheet, _ = sheet_and_key(tmp_path, DRIVING + "worksheet: table\nquestions: [P(pass)]", blank="joints")
    assert "0.33" in sheet and "0.67" not in sheet


def test_parts_points_and_a_model_answer(tmp_path):
    questions = """
worksheet: {points: 3, text: Label the branches.}
questions:
  - {text: One is chosen., parts: [P(pass), {ask: P(fail), marks: 2}]}
  - {text: Do lessons help?, answer: Not for certain., points: 4}
"""
    sheet, key = sheet_and_key(tmp_path, DRIVING + questions)
    for wording in ("/ 10", "Label the branches. 3 points", "1. One is chosen. (a)", "(b)", "2. Do lessons"):
        assert wording in sheet
    assert "Not for certain." in key and "Not for" not in sheet


@pytest.mark.parametrize("is_compact", [False, True])
def test_a_box_takes_a_handwritten_fraction(is_compact):
    figure = exercise(probtree.loads(DRIVING).solver, Layout(is_compact=is_compact)).figure
    scale = (figure.width + 2 * figure.trim) / figure.blank.width
    boxes = [item.box for item in figure.blank.items if isinstance(item, Shape) and item.role == "branch"]
    assert len(boxes) == 6 and min(box.height for box in boxes) * scale > 0.85 * CM


def test_three_short_exercises_share_a_compact_page():
    tree = probtree.loads(DRIVING + "questions: [P(pass), P(some | pass)]")
    assert [text.count("Fill in") for text in page_texts(probtree.worksheet([tree] * 6, compact=True))] == [
        3,
        3,
    ]


def test_twenty_trials_have_a_decimal_and_no_tree(tmp_path):
    trials = "stages: [{name: Roll, branches: {six: 1/6, other: rest}, repeat: 20}]\n"
    sheet, key = sheet_and_key(tmp_path, trials + "questions: [P(count(six) = 4)]")
    assert "tree" not in sheet and "0.2022" in key and max(map(len, key.split())) < 14
    assert "It goes on" in sheet_and_key(tmp_path, trials + "worksheet: tree")[0]


def test_a_figure_that_was_asked_for_is_not_dropped():
    with pytest.raises(probtree.ProbtreeError, match="too large"):
        probtree.worksheet(probtree.loads("stages: [{name: N, branches: 1..100}]\nworksheet: {points: 2}"))


def test_a_key_recalls_what_an_earlier_part_found(tmp_path):
    _, key = sheet_and_key(tmp_path, DRIVING + "parts: [P(pass), P(some | pass)]")
    assert key.count("0.51 + 0.16") == 1
    assert "From above: P(pass) = 0.67" in key


def test_a_key_counts_on_its_frequency_tree(tmp_path):
    _, key = sheet_and_key(tmp_path, DRIVING + "parts: [P(some | pass)]", figure="frequency tree")
    assert "204 + 64 = 268" in key and "Bayes" not in key


def test_odds_are_no_percentage(tmp_path):
    text = "stages: [{name: Day, branches: {wet: 20%, dry: rest}}]\nquestions: [odds(wet)]"
    key = sheet_and_key(tmp_path, text)[1]
    assert "0.25" in key and "25%" not in key


def test_five_trials_get_a_tree_only_on_request():
    text = "stages: [{name: Lamp, urn: {faulty: 3, sound: 16}, repeat: 5, replace: false}]\n"
    unasked, asked = (
        exercise(probtree.loads(text + end).solver, Layout()) for end in ("", "worksheet: tree")
    )
    assert asked.figure and not unasked.figure
