"""Classes in the layouts of form and quiz tools, as CSV and as workbooks. The rows are made up."""

import csv
import datetime
from pathlib import Path

import pytest
from openpyxl import Workbook

import probtree

BOTH, MIXED = "Find the probability that both are red.", "Find the probability of one of each colour."
# 4/10 × 3/9 = 2/15, and 2 × 4/10 × 6/9 = 8/15.
QUIZ = f"""
text: A bag holds 4 red and 6 green sweets.
stages: [{{name: Sweet, urn: {{red: 4, green: 6}}, repeat: 2, replace: false}}]
questions:
  - {{ask: P(all(red)), text: {BOTH}, points: 2}}
  - {{ask: P(count(red) = 1), text: {MIXED}, points: 3}}
"""
STAMP = "2027/01/04 9:02:11"
EXPORTS = {
    "google": f"Timestamp|1. Your name|2. {BOTH}|3. {MIXED}|4. Did you like it?\n{STAMP}|Ann Lee|2/15|8/15|yes",
    "google quiz": "Timestamp|Username|Total score|Name|Name [Score]|Name [Feedback]|"
    f"{MIXED}|{MIXED} [Score]|{MIXED} [Feedback]|{BOTH} (2 marks)|{BOTH} (2 marks) [Punkte]\n"
    f"{STAMP}|a@example.org|0.00 / 5|Ann Lee|-- / 0||8/15|0.00 / 3||2/15|0.00 / 2",
    "google, no name heading": f"Timestamp|Score|Who are you?|Q1|Q2\n{STAMP}|2 / 2|Ann Lee|2/15|8/15",
    "microsoft": "ID|Start time|Email|Name|Total points|Quiz feedback|Your name|Points - Your name|P(all(red))|"
    f"Points - P(all(red))|Q2|Points - Q2|Feedback - Q2\n1|{STAMP}|anonymous||5||Ann Lee||2/15|2|8/15|3|",
    "moodle": "Last name|First name|Grade/5.00|Question 1|Response 1|Right answer 1|Question 2|Response 2|"
    "Right answer 2\nLee|Ann|5.00|Both red?|0.133|0.9|One of each?|0.533|0.9",
    "moodle, reordered": "Surname|First name|Question 1|Response 1|Question 2|Response 2\n"
    f"Lee|Ann|A bag holds 4 red and 6 green sweets. {MIXED}|0.533|{BOTH}|0.133",
    "moodle, French": "Nom de famille|Prénom|État|Note/5,00|Réponse 1|Réponse 2\n"
    "Lee|Ann|Terminé|5,00|0,133|0,533\nMoyenne globale|||5,00||",
    "moodle, German": "Nachname|Vorname|Bewertung/5,00|Frage 1|Antwort 1|Richtige Antwort 1|Antwort 2\n"
    "Lee|Ann|5,00|Beide rot?|0,133|0,9|0,533",
    "canvas": f"name|id|section|attempt|7001: Any comments?|0.0|7002: {BOTH}|2.0|7003: {MIXED}|1.0|n correct|score\n"
    "Ann Lee|11|S1|1|none|0.0|0.133|2.0|0.533|1.0|2|3.0",
    "canvas, new quizzes": f"Name|ID|ItemID|ItemType|{BOTH}|EarnedPoints|Status|ItemID|ItemType|{MIXED}|EarnedPoints\n"
    "Ann Lee|11|71|numeric|0.133|2|Graded|72|numeric|0.533|3",
    "points possible": "Student|Q1|Q2\n    Points Possible|2|3\nAnn Lee|2/15|8/15",
    "parts": "Quiz 3|Class 9b|2027\nGroup|Name|1a|1 (b)\nBlue|Ann Lee|2/15|8/15",
}


def saved(folder, text, ending=".csv"):
    rows, path = [line.split("|") for line in text.split("\n")], folder / f"class{ending}"
    if ending == ".csv":
        with open(path, "w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows(rows)
    else:
        book = Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    return path


def points(path, **options):
    grades = probtree.loads(QUIZ).grade(path, **options)
    return [(student.name, grades.points(student)) for student in grades.students]


@pytest.mark.parametrize("ending", [".csv", ".xlsx"])
@pytest.mark.parametrize("export", EXPORTS)
def test_an_export_loads_unedited(tmp_path, export, ending):
    assert points(saved(tmp_path, EXPORTS[export], ending)) == [("Ann Lee", 5)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Surname|First name|Grade/5|Q. 1 /2|Q. 2 /3\nLee|Ann|5|2|3", "'Responses'"),
        ("Nachname|Vorname|F 1 /2,00|F 2 /3,00\nLee|Ann|2,00|3,00", "'Responses'"),
        ("Student|ID|Q1 (88123)\nPoints Possible||2\nAnn|1|2", "'Student Analysis'"),
        ("Name|Q1|Q2\nAnn|2|3\nBo|0|3", "marks, not answers"),
        ("Timestamp|1. Name|2. Both red?|3. One of each?\nx|Ann|2/15|8/15", '"2. Both red?=1"'),
        ("Name|1. Your age|2. Both red?\nAnn|15|2/15", "'1. Your age' answer"),
        ("Timestamp|1. Name|2\nx|Ann|2/15", "which question"),
        (f"Name|1. {BOTH.replace('red', 'green')}\nAnn|1/3", "which question"),
        ("Name|Q1: one of each colour\nAnn|8/15", "which question"),
        (f"Name|{BOTH}|Find the chance of one of each colour\nAnn|2/15|8/15", "which question"),
        ("name|7002: Zwei rote?|2.0\nAnn|2/15|2.0", "which question"),
        (f"Name|Question 1|Response 1\nAnn|{BOTH}|2/15\nBo|{MIXED}|8/15", "different questions"),
        (f"Timestamp|House|Who?|Q1\n{STAMP}|Blue|Ann|2/15", "--names"),
    ],
)
def test_no_column_is_graded_on_a_guess(tmp_path, text, message):
    with pytest.raises(probtree.ProbtreeError) as caught:
        points(saved(tmp_path, text))
    assert message in str(caught.value)


def test_a_student_is_neither_a_header_nor_a_total(tmp_path):
    assert points(saved(tmp_path, "|1|2\nAnn|2/15|Q2\nSum|2/15|8/15")) == [("Ann", 2), ("Sum", 5)]


def test_the_teacher_settles_the_rest_and_the_summary_says_how(cli):
    Path("quiz.yaml").write_text(QUIZ)
    text = "House,Who?,x = ?,Q1,Q2\nBlue,Zoë,8/15,2/15,1\nRed,Zoë,dunno,-,1\nAverage,,,,1\n"
    Path("class.csv").write_text(text, "cp1252")
    options = ["--column", "x = ?=P(count(red) = 1)", "--column", "Q2=none", "--names", "who?"]
    run = cli("check", "quiz.yaml", "--answers", "class.csv", *options, "--encoding", "cp1252")
    for line in (
        "Zoë  5 / 5",
        "Names are from the column 'Who?'.",
        "Columns that were not marked: House, Q2.",
        "Rows that were passed over: 'Average, 1'.",
        "Names with several rows, each graded by itself: Zoë (2).",
        "2. P(exactly one red), from the column 'x = ?'",
        "  unreadable, from Zoë: dunno",
        "  1 correct, 1 missing",
    ):
        assert line in run.out.splitlines()
    settled = points("class.csv", columns={"#3": 2, "Q2": None}, names="Who?", encoding="cp1252")
    assert settled == [("Zoë", 5), ("Zoë", 0)]


@pytest.mark.parametrize(
    ("value", "number_format", "precision", "answer", "verdict"),
    [
        (datetime.date(2027, 2, 15), "d-mmm", None, "2027-02-15", "unreadable"),
        (datetime.time(2, 15), "h:mm", None, "02:15:00", "unreadable"),
        (0.133, "0.00%", None, "13.3%", "correct"),
        (0.1333, "0.0", None, "0.1333", "correct"),
        (0.13300000000000003, "General", None, "0.133", "correct"),
        (0.13, "General", None, "0.13", "correct"),
        (0.13, "0.000", None, "0.130", "unreadable"),
        (0.2, "0.000", None, "0.200", "wrong"),
        (2 / 15, "# ??/??", "exact", "2/15", "correct"),
        (2 / 15, "General", "lowest terms", "0.133333333333333", "unreadable"),
        ("=2/15", "General", None, "=2/15", "unreadable"),
        ("13.30%", "@", None, "13.30%", "unreadable"),
    ],
)
def test_what_a_spreadsheet_makes_of_an_answer(tmp_path, value, number_format, precision, answer, verdict):
    quiz = QUIZ.replace("points: 2", f"precision: {precision}") if precision else QUIZ
    assert checked_cell(tmp_path, quiz, value, number_format)[1:3] == (answer, verdict)


@pytest.mark.parametrize(("number_format", "verdict"), [("0.00", "close"), ("General", "unreadable")])
def test_a_final_zero_that_only_the_format_keeps(tmp_path, number_format, verdict):
    quiz = "tree: {a: 0.99889, b: rest}\nquestions: [P(a)]"
    assert checked_cell(tmp_path, quiz, 1, number_format, strict=False).verdict == verdict


def checked_cell(folder, quiz, value, number_format, strict=True):
    book = Workbook()
    book.active.append(["Name", "Q1"])
    book.active.append(["Ann", value])
    book.active["B2"].number_format = number_format
    book.save(folder / "class.xlsx")
    return probtree.loads(quiz).grade(folder / "class.xlsx", strict).students[0].checks[0]
