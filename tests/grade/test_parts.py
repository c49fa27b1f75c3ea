"""Questions in parts, and questions that only a teacher can mark."""

import csv
from pathlib import Path

import pytest

import probtree

BAG = "stages: [{name: Sweet, urn: {red: 3, green: 2}, repeat: 2, replace: false}]\n"
MIXED = (
    BAG
    + """
questions:
  - P(Sweet[1] = red)
  - text: Ann takes two.
    parts:
      - {ask: P(all(red)), marks: 2}
      - {text: Why are the draws not independent?, points: 4, answer: The first is eaten., lines: 2}
  - P(all(green))
"""
)


def numbers(text):
    return [question.number for question in probtree.loads(text).scenario.all_questions]


@pytest.mark.parametrize(
    "parts",
    [
        "parts: [P(all(red)), {text: Why?}]",
        "questions: {a: P(all(red)), b: {text: Why?}}",
        "questions:\n- (a): P(all(red))\n- (b): {text: Why?}",
    ],
)
def test_an_exercise_may_be_nothing_but_parts(parts):
    assert numbers(BAG + parts) == ["1a", "1b"]


def test_parts_are_solved_and_written_back_under_their_numbers(cli):
    Path("bag.yaml").write_text(MIXED)
    assert [line.split()[0] for line in cli("solve", "bag.yaml")[1].splitlines()] == ["1.", "2a.", "3."]
    written = cli("reverse", "bag.yaml")[1]
    assert numbers(written) == ["1", "2a", "2b", "3"] and "Ann takes two." in written


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("parts: {a: P(all(red)), c: P(all(green))}", "letter them in order"),
        ("parts: [{parts: [P(all(red))]}]", "parts of its own"),
        ("questions: [{text: How likely?, precision: 2 dp}]", "no 'ask'"),
        ("questions: [P(all(red))]\nparts: [P(all(red))]", "both"),
        ("worksheet: pie", "frequency tree"),
    ],
)
def test_faults(keys, message):
    with pytest.raises(probtree.ProbtreeError, match=message):
        probtree.loads(BAG + keys)


@pytest.mark.parametrize("label", ["2a.", "2a)", "2(a)", "Q2 (a):", "(a)", "a)", "2a ="])
def test_a_part_is_found_as_students_write_it(cli, label):
    Path("bag.yaml").write_text(MIXED)
    assert cli("check", "bag.yaml", "-a", f"{label} 0.3")[:2] == (0, "2a. P(both red) = 0.3: correct\n")


def test_a_number_alone_does_not_choose_a_part(cli):
    Path("bag.yaml").write_text(MIXED)
    assert "write 2a or 2b" in cli("check", "bag.yaml", "-a", "2. 0.3")[2]


def test_words_are_left_to_the_teacher(cli):
    Path("bag.yaml").write_text(MIXED)
    Path("mine.txt").write_text("1. 3/5\n2b. One is gone,\nso 4 are left.\n3. 0.1\n")
    status, out, _ = cli("check", "bag.yaml", "--answers", "mine.txt")
    assert status == 0 and out.endswith("2 correct, 1 left to the teacher\n")


@pytest.mark.parametrize("heading", ["Q2b", "Why are the draws not independent?"])
def test_a_class_is_marked_out_of_the_other_questions(cli, heading):
    Path("bag.yaml").write_text(MIXED)
    Path("class.csv").write_text(f"Name,Q1,Q2a,{heading},Q3\nAda,0.6,0.3,It is eaten,0.1\nBo,0.6,0.3,,0.1\n")
    assert cli("check", "bag.yaml", "--answers", "class.csv", "-o", "grades.csv")[0] == 0
    ada, _ = csv.DictReader(Path("grades.csv").read_text("utf-8-sig").splitlines())
    assert (ada["points"], ada["out of"]) == ("4", "4")
    assert [ada[f"Q2b {part}"] for part in ("answer", "verdict", "points")] == ["It is eaten", "unmarked", ""]


PICKED = """
let: {b: {pick: [0.3, 0.4]}}
stages: [{name: Way, branches: {bus: b, walk: rest}}]
parts: [P(bus), P(walk)]
"""


@pytest.mark.parametrize("headings", ["a,b", "a),b)", "(a),(b)", "Part a,Part b", "Aufgabe a,Aufgabe b"])
def test_columns_headed_by_letters_are_parts_even_where_a_number_has_that_name(cli, headings):
    Path("way.yaml").write_text(PICKED)
    bus = probtree.load("way.yaml", variant="A").prob("bus")
    Path("class.csv").write_text(f"Name,Variant,{headings}\nAnn,A,{float(bus)},{float(1 - bus)}\n")
    assert "2 / 2" in cli("check", "way.yaml", "--answers", "class.csv")[1]


def test_a_parts_letter_is_never_marked_against_the_number_of_that_name(cli):
    Path("way.yaml").write_text(PICKED)
    Path("mine.txt").write_text("b) 0.7\nb. 0.3\n")
    lines = cli("check", "way.yaml", "--answers", "mine.txt")[1].splitlines()
    assert lines[:2] == ["1b. P(walk) = 0.7: correct", "1b. P(walk) = 0.3: wrong (complement)"]
    assert "could be a part" in cli("check", "way.yaml", "-a", "b = 0.7")[2]


def test_feedback_in_another_language_quotes_no_english_error(cli):
    Path("way.yaml").write_text(f"{PICKED}language: fr")
    Path("mine.txt").write_text("P(zut) = 0,7\n")
    Path("class.csv").write_text("Nom;b;1a\nLéa;30;0,3\n", "utf-8")
    assert "à quelle question" in cli("check", "way.yaml", "--answers", "mine.txt")[1]
    assert "b = 30." in cli("check", "way.yaml", "--answers", "class.csv", "-o", "-")[1]
