"""`probtree check`: given answers, a student's file and a class."""

import csv
import json
from pathlib import Path

import pytest

MUTATION = "trees/mutation.yaml"
CLASS = [("Ann", "0.021", "4.7%"), ("Bo", "0.021", "0.99"), ("Cy", "", "0.0471"), ("Di", "dunno", "99%")]
VERDICTS = ["correct", "correct", "correct", "wrong", "missing", "close", "unreadable", "wrong"]


def results(run):
    assert run.err == ""
    return json.loads(run.out)["results"]


def table(header, rows=CLASS, separator=",", before=""):
    return before + "".join(separator.join(row) + "\n" for row in [header, *rows])


def grades(path="grades.csv", separator=","):
    with open(path, encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream, delimiter=separator))


def test_json_has_the_documented_fields(cli):
    run = cli("check", MUTATION, "-a", "P(M|D) = 99%", "--json")
    (result,) = results(run)
    assert result.pop("feedback").startswith("99% is P(D | M)")
    assert result == {
        "query": "P(M|D)",
        "answer": "99%",
        "verdict": "wrong",
        "mistake": "inverse",
        "exact": "11/233",
    }
    assert run.status == 1


@pytest.mark.parametrize(
    ("answer", "lenient", "strict"),
    [("4.7%", 0, 0), ("0.0471", 0, 1), ("0.5", 1, 1), ("?", 1, 1), ("", 1, 1)],
)
def test_exit_status(cli, answer, lenient, strict):
    assert cli("check", MUTATION, "-a", f"P(M | D) = {answer}").status == lenient
    assert cli("check", MUTATION, "-a", f"P(M | D) = {answer}", "--strict").status == strict


def test_the_answers_in_the_shipped_files_are_acceptable(cli):
    run = cli("check", *sorted(Path("trees").glob("*.yaml")), "--json")
    assert run.status == 0
    assert {(r["answer"], r["mistake"]) for r in results(run) if r["verdict"] != "correct"} >= {
        ("0.975", "truncated")
    }


def test_a_query_ends_at_the_first_equals_sign_outside_brackets(cli):
    lines = [
        "P(Plant = M | Spell = D) = 99/2097 = 11/233",
        "P(D) >= P(M) = true",
        "P(D) ≈ 0.021",
        "Q2 = 4.7%",
    ]
    found = results(cli("check", MUTATION, *(part for line in lines for part in ("-a", line)), "--json"))
    assert [r["query"] for r in found] == ["P(Plant = M | Spell = D)", "P(D) >= P(M)", "P(D)", "P(M | D)"]
    assert {r["verdict"] for r in found} == {"correct"}


def test_set_changes_what_is_right(cli):
    assert cli("check", MUTATION, "--set", "prevalence=1%", "-a", "P(M | D) = 1/3").status == 0


def test_with_several_files_a_query_goes_to_the_one_that_knows_it(cli):
    answers = ["-a", "P(A | B) = 8/11", "-a", "P(M | D) = 4.7%", "-a", "2.1) 0.021"]
    assert cli("check", "trees/rain.yaml", MUTATION, *answers).status == 0
    assert "could be about" in cli("check", MUTATION, "trees/two-diagnoses.yaml", "-a", "P(M) = 0.001").err


def test_one_students_file(cli):
    text = "Homework 3, Ann\n\n1. 0,021\n# unsure\nP(M | D) = 4,7 %  # Bayes\nP(X) = 1\nQ4: 1:999\n3)\n9. 1\nwhat?\n5. BF = 49.5"
    Path("ann.txt").write_text(text, "utf-16", newline="\r\n")
    run = cli("check", MUTATION, "--answers", "ann.txt", "--json", "-o", "grades.csv")
    expected = [
        "correct",
        "correct",
        "unreadable",
        "correct",
        "missing",
        "unreadable",
        "unreadable",
        "correct",
    ]
    assert [r["verdict"] for r in results(run)] == [row["verdict"] for row in grades()] == expected
    assert run.status == 1
    assert cli("check", MUTATION, "--answers", "-", stdin="2. 4.7%\n").status == 0


@pytest.mark.parametrize(
    "text",
    [
        table(["Name", "1", "2"]),
        table(["", "Q1", "q 2"]),
        table(["Student", "P(D)", "P(M|D)"], before="Quiz 3\n\n"),
        table(["Name", "Question 1", "Q2: the posterior"], before="Quiz 3,2027\n,,\n"),
        table(["Name", '"How likely is the verdict ""mutant""?"', "P(M | D, D)"]),
        table(["Name", "Q1", "Q2"], [[cell.replace(".", ",") for cell in row] for row in CLASS], ";")
        + ";;\n",
        table(["Name", "Q1", "Q2"], separator="\t"),
        table(["Name", "1.0", "2.0"]) + "Total,0.042,1.08\n",
        table(["E-Mail-Adresse", "Vorname", "Frage 1", "Frage 2"], [["a@b.c", *row] for row in CLASS], ";"),
        table(["Name", "Q1", "Q2"], [["", "decimal", "%"], *CLASS]),
        table(["Name", "Response 1", "Response 2"]),
        table(["Timestamp", "Name", "Q1", "Q2"], [["2027/01/02 10:15", *row] for row in CLASS]),
        table(
            ["ID", "Start time", "Email", "Name", "Q1", "Q2"],
            [["1", "1/2/27 9:05", "a@b.c", *r] for r in CLASS],
        ),
        table(["Name", "Q1", "Q2", "Q2 [Score]", "Time (s)"], [[*row, "1", "60"] for row in CLASS]),
    ],
)
@pytest.mark.parametrize("name", ["class.csv", "class.txt"])
def test_a_class_as_it_gets_saved(cli, text, name):
    Path(name).write_text(text, "utf-8-sig")
    found = results(cli("check", MUTATION, "--answers", name, "--json"))
    assert [r["verdict"] for r in found] == VERDICTS
    assert [r["student"] for r in found[::2]] == ["Ann", "Bo", "Cy", "Di"]


def test_a_class_from_standard_input(cli):
    found = results(cli("check", MUTATION, "--answers", "-", "--json", stdin=table(["Name", "Q1", "Q2"])))
    assert [r["verdict"] for r in found] == VERDICTS


def test_an_endless_cell_stops_no_class(cli):
    Path("class.csv").write_text(f"Name,Q1\nAnn,{'9' * 200_000}\nBo,0.021\n")
    found = results(cli("check", MUTATION, "--answers", "class.csv", "--json"))
    assert [r["verdict"] for r in found] == ["unreadable", "correct"]


def test_first_and_last_names_are_one_name(cli):
    Path("class.csv").write_text("Last name,First name,Q1\nLee,Ann,0.021\nWu,Ann,0.021\n")
    found = results(cli("check", MUTATION, "--answers", "class.csv", "--json"))
    assert [r["student"] for r in found] == ["Ann Lee", "Ann Wu"]


@pytest.mark.parametrize("row", ['Ann,"0.021,0.047', 'Ann,0.021,"0.047', '"Ann,0.021,0.047'])
def test_a_quote_that_is_not_closed_loses_no_student(cli, row):
    Path("class.csv").write_text(f"Name,Q1,Q2\n{row}\nBo,0.021,0.047\nCy,0.021,0.047\n")
    found = results(cli("check", MUTATION, "--answers", "class.csv", "--json"))
    assert [(r["student"], r["verdict"]) for r in found[1::2]] == [
        (n, "correct") for n in ("Ann", "Bo", "Cy")
    ]


def test_a_cell_of_several_lines_stays_one_cell(cli):
    Path("class.csv").write_text('Name,Q1,Q2\nAnn,"well\nBo,0.021,0.047",0.047\n')
    found = results(cli("check", MUTATION, "--answers", "class.csv", "--json"))
    assert [r["verdict"] for r in found] == ["unreadable", "correct"]


def test_one_students_lines_are_no_class_under_any_name(cli):
    Path("ann.csv").write_text("1. 0,021\nP(M | D) = 4,7%\n")
    found = results(cli("check", MUTATION, "--answers", "ann.csv", "--json"))
    assert [r["verdict"] for r in found] == ["correct"] * 2


def test_grades_and_summary(cli):
    scenario = Path(MUTATION).read_text("utf-8").replace("answer: 4.7%", "points: 2.5")
    Path("quiz.yaml").write_text(scenario, "utf-8")
    Path("class.csv").write_text(table(["Name", "Q1", "P(M|D)"], separator=";"))
    run = cli("check", "quiz.yaml", "--answers", "class.csv", "-o", "grades.csv")
    assert (run.status, run.err) == (1, "")
    assert "2 × inverse" in run.out
    rows = grades(separator=";")
    assert [(row["student"], row["points"]) for row in rows] == [
        ("Ann", "3,5"),
        ("Bo", "1"),
        ("Cy", "2,5"),
        ("Di", "0"),
    ]
    assert (rows[1]["out of"], rows[1]["Q2 mistake"], rows[1]["Q2 points"]) == ("3,5", "inverse", "0")
    assert "P(D | M)" in rows[1]["Q2 feedback"]
    cli("check", "quiz.yaml", "--answers", "class.csv", "-o", "grades.csv", "--strict")
    assert grades(separator=";")[2]["points"] == "0"


def test_a_students_text_never_becomes_a_formula(cli):
    formulas = ["=1+1", "+1", "-1+2", "@SUM(A1)", " =cmd|x", "\t=1", "a;=1", "x\n=1", "＝1"]
    with open("class.csv", "w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([["Name", "Q1", "=Extra"], *([text] * 3 for text in formulas)])
    cli("check", MUTATION, "--answers", "class.csv", "-o", "grades.csv")
    for separator in ",;":
        with open("grades.csv", encoding="utf-8-sig", newline="") as stream:
            cells = [cell for row in csv.reader(stream, delimiter=separator) for cell in row]
        assert [cell for cell in cells if cell.strip().startswith(tuple("=+-@＝"))] == []
    assert len(grades()) == len(formulas)


def test_a_row_that_a_decimal_comma_has_shifted_is_not_graded_by_guess(cli):
    Path("class.csv").write_text("Name,Q1,Q2\nAnn,0,021,0,047\nBo,0.021,0.047\nCy,0.021\n")
    found = results(cli("check", MUTATION, "--answers", "class.csv", "--json"))
    assert [r["verdict"] for r in found] == ["unreadable"] * 2 + ["correct"] * 3 + ["missing"]


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        ("Name,Q9\nAnn,1\n", [], "there is no question 9"),
        ("Name,P(M | E)\nAnn,1\n", [], "unknown name 'E'"),
        ("Name,2,P(M|D)\nAnn,1,1\n", [], "second column"),
        ("Name,Answer\nAnn,1\nBo,2\n", [], "no column"),
        ("Name,Q1\n", [], "no students"),
        ("Name,Q1\nAnn,1\n", ["-o", "class.csv"], "is an input"),
        ("Name,Q1\nAnn,1\n", ["-o", "grades.xlsx"], "as CSV"),
        ("Name,Q1\nAnn,1\n", ["-a", "0.5"], "which question"),
    ],
)
def test_bad_input_is_an_error_and_changes_nothing(cli, text, arguments, message):
    Path("class.csv").write_text(text)
    run = cli("check", MUTATION, "--answers", "class.csv", *arguments)
    assert (run.status, run.out) == (2, "")
    assert message in run.err
    assert Path("class.csv").read_text() == text


def test_nothing_to_check_is_an_error(cli):
    run = cli("check", "-", stdin="stages: [{name: X, branches: [a, b]}]\nquestions: [P(a)]\n")
    assert run.status == 2
    assert "nothing to check" in run.err
