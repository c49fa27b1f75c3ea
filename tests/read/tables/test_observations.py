"""Scenarios from CSV files, rows and DataFrames."""

import tracemalloc
from fractions import Fraction as F

import pandas as pd
import pytest

import probtree

pytestmark = pytest.mark.filterwarnings("ignore:Rows that were passed over")

TABLE = "Group,Result,Freq\nSüd,pass,30\nSüd,fail,10\nNord,pass,5\nNord,,15\n"
JOINTS = {
    ("Süd", "pass"): F(1, 2),
    ("Süd", "fail"): F(1, 6),
    ("Nord", "pass"): F(1, 12),
    ("Nord", "(none)"): F(1, 4),
}


def imported(tmp_path, content, **options):
    (tmp_path / "data.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return probtree.from_data(tmp_path / "data.csv", **options)


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.replace("\n", "\r\n").encode("utf-8-sig"),
        TABLE.replace(",", "\t").encode("utf-16"),
        TABLE.replace(",", ";").replace("0\n", "0,0\n"),
        "sep=;\n" + TABLE.replace(",", ";"),
        "Exam results, spring\n\n" + TABLE,
        "Exam results,,\n,,\n" + TABLE.replace("\nNord", "\n,,\nNord") + "\n\n",
        TABLE.replace(",", " , ").replace("Süd , fail", "SÜD , fail"),
        TABLE.replace("\n", ",\n"),
        TABLE + "Total,,60\n",
        f"```csv\n{TABLE}```\n",
        TABLE.replace("Freq", "Freq,Remarks"),
        TABLE.replace("Süd,pass,30", '"Süd","pass","20"\nSüd,pass,10'),
        "".join(f"{n or ''},{line}\n" for n, line in enumerate(TABLE.splitlines())),
    ],
)
def test_a_table_reads_as_spreadsheets_save_it(tmp_path, content):
    assert imported(tmp_path, content).joints() == JOINTS
    assert imported(tmp_path, content, columns="group,RESULT", weight="freq").joints() == JOINTS


def test_another_encoding_is_named_not_guessed(tmp_path):
    with pytest.raises(probtree.ProbtreeError, match="CSV UTF-8"):
        imported(tmp_path, TABLE.encode("cp1252"))
    assert imported(tmp_path, TABLE.encode("cp1252"), encoding="cp1252").joints() == JOINTS


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "is empty"),
        ("A,B\n", {}, "no observations"),
        (TABLE, {"columns": "Grup"}, "did you mean 'Group'"),
        (TABLE.replace("10", "ten"), {}, "data.csv:3:10: error: the weight 'ten' is not a number"),
        (TABLE.replace("10", "-1"), {}, "negative"),
        (TABLE.replace("10", ""), {}, "no weight"),
        (TABLE.replace("10", '"1,000"'), {}, "ambiguous"),
        (TABLE.replace(",", ";").replace("10", "1.000"), {}, "ambiguous"),
        (TABLE.replace("Freq", "Count"), {}, "--weight Count"),
        (TABLE + "Ost,pass,1,2\n", {}, "under no column"),
        ("a,x\nb,y\na,x\n", {}, "must name the columns"),
        ("Sex,Age\n,years\nf,20\nm,30\n", {"weight": "none"}, "units"),
        ("Group,sick,well\nsmoker,10,20\nother,5,60\n", {}, "two-way table"),
        ("Loss,Freq\nPartial,5\nTotal,5\n", {}, "an outcome, or the sum"),
        ("A,A\nx,y\n", {}, "different names"),
        ("A,B\n" + "".join(f"x,{n}\n" for n in range(60_000)), {}, "'B' has the most values"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_an_unclear_table_names_the_cause(tmp_path, content, options, message):
    with pytest.raises(probtree.ProbtreeError) as caught:
        imported(tmp_path, content, **options)
    assert message in str(caught.value)


def test_rows_and_frames():
    rows = [("Süd", "pass", 30), ("Süd", "fail", 10.0), ("Nord", "pass", F(5)), ("Nord", None, 15)]
    names = ["Group", "Result", "Share"]
    frame = pd.DataFrame(rows, columns=names).astype({"Share": float})
    for data in (
        iter(rows),
        [dict(zip(names, row, strict=True)) for row in rows],
        frame,
        frame.convert_dtypes(),
    ):
        assert probtree.from_data(data, columns=names[:2], weight="Share").joints() == JOINTS


def test_each_row_is_one_observation_and_names_stay_names():
    tree = probtree.from_data(
        {"Answer": ["yes", "NA", "nan", "yes"], "Score": [10.0, 2.0, float("nan"), "2.00"]}
    )
    assert tree.marginal("Answer") == {"yes": F(1, 2), "NA": F(1, 4), "nan": F(1, 4)}
    assert tree.marginal("Score") == {"2": F(1, 2), "10": F(1, 4), "(none)": F(1, 4)}


def test_memory_does_not_grow_with_the_rows():
    def peak(rows):
        tracemalloc.start()
        tree = probtree.from_data((("ab"[n % 2], "xyz"[n % 3]) for n in range(rows)), columns="A,B")
        assert tree.prob("a, x") == F(1, 6)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(120_000) < 1.5 * peak(30_000)
