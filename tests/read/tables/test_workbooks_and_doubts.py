"""Observations in workbooks, and tables that could be counted in two ways."""

import zipfile
from fractions import Fraction as F
from pathlib import Path

import pytest
from openpyxl import Workbook

import probtree
from probtree.read.tables import workbook

ECLIPSES = "Eclipse,Seen,Freq\ntotal,yes,5\ntotal,no,3\npartial,yes,5\npartial,no,3\n"
ROWS = [["Group", "Result", "Freq"], ["a", "yes", 3], ["a", "no", 1], ["b", "yes", 4]]


def written(folder, text):
    (folder / "data.csv").write_text(text, "utf-8")
    return folder / "data.csv"


def book_of(**sheets):
    book = Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


@pytest.mark.parametrize("heading", ["n_observations", "Number", "Cases", "f", "Personen"])
@pytest.mark.parametrize("columns", [None, "Group,Result"])
def test_a_count_column_is_asked_about_whatever_its_name(tmp_path, heading, columns):
    path = written(tmp_path, f"Group,Result,{heading}\nA,yes,50\nB,yes,30\nA,no,20\nB,no,600\n")
    with pytest.raises(probtree.ProbtreeError, match=f"--weight {heading}"):
        probtree.from_data(path, columns)
    assert probtree.from_data(path, columns, heading).prob("A") == F(1, 10)
    assert probtree.from_data(path, columns, "none").prob("A") == F(1, 2)


def test_numbers_beside_repeated_outcomes_are_outcomes(tmp_path):
    path = written(tmp_path, "Coin,Die\nH,1\nT,01\nH,2\nH,1.0\n")
    assert probtree.from_data(path).prob("Die = 1") == F(3, 4)


def test_a_category_named_total(tmp_path):
    path = written(tmp_path, ECLIPSES)
    with pytest.raises(probtree.ProbtreeError, match="--totals keep"):
        probtree.from_data(path)
    assert probtree.from_data(path, totals="keep").marginal("Eclipse")["total"] == F(1, 2)
    path = written(tmp_path, ECLIPSES.replace("total,yes,5", "total,yes,1").replace("no,3", "no,7", 1))
    assert probtree.from_data(path).marginal("Eclipse")["total"] == F(1, 2)


def test_rows_that_are_passed_over_are_named(cli):
    path = written(Path(), "Trial\nGroup,Result,Freq\na,yes,3\nb,no,1\nTotal,,4\n")
    message = "Rows that were passed over: 'Trial' and 'Total, 4'."
    with pytest.warns(UserWarning, match=message):
        assert probtree.from_data(path).prob("a") == F(3, 4)
    assert cli("import", "data.csv").err == message + "\n"


@pytest.mark.parametrize("heading", ["Timestamp", "Marca temporal"])
def test_the_export_of_a_form_needs_columns(tmp_path, heading):
    path = written(tmp_path, f"{heading},Pet\n4/1/2027 9:02:11,cat\n4/1/2027 9:03:00,dog\n")
    with pytest.raises(probtree.ProbtreeError, match="--columns"):
        probtree.from_data(path)
    assert probtree.from_data(path, "Pet").prob("cat") == F(1, 2)


def test_sheets_and_merged_cells(tmp_path):
    book = book_of(Notes=[["by", "Ann"]], Counts=ROWS)
    book["Counts"].merge_cells("A2:A3")
    book.save(path := tmp_path / "data.xlsx")
    with pytest.raises(probtree.ProbtreeError, match="several sheets: Notes and Counts"):
        probtree.from_data(path)
    assert probtree.from_data(path, sheet="counts").prob("yes | a") == F(3, 4)
    assert probtree.from_data(path, "Group").prob("a") == F(1, 2)


def test_a_formula_counts_only_with_its_result(tmp_path):
    book_of(Counts=[*ROWS, ["b", "no", "=C2+1"]]).save(path := tmp_path / "data.xlsx")
    with pytest.raises(probtree.ProbtreeError, match="result of the formula"):
        probtree.from_data(path)
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(tmp_path / "saved.xlsx", "w") as target:
        for name in source.namelist():
            content = source.read(name).replace(b"<v />", b"<v></v>").replace(b"<v/>", b"<v></v>")
            target.writestr(name, content.replace(b"<v></v>", b"<v>4</v>"))
    assert probtree.from_data(tmp_path / "saved.xlsx").prob("b") == F(2, 3)


def test_workbooks_that_are_refused(tmp_path, monkeypatch):
    for name, message in (
        ("a.xls", "save it as .xlsx"),
        ("a.ods", "save it as .xlsx"),
        ("a.xlsx", "cannot be read"),
    ):
        (tmp_path / name).write_bytes(b"\xd0\xcf\x11\xe0")
        with pytest.raises(probtree.ProbtreeError, match=message):
            probtree.from_data(tmp_path / name)
    book_of(Counts=ROWS).save(tmp_path / "a.xlsx")
    monkeypatch.setattr(workbook, "MAX_UNPACKED", 1000)
    with pytest.raises(probtree.ProbtreeError, match="unpacks to more"):
        probtree.from_data(tmp_path / "a.xlsx")
