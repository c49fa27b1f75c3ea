import json
from pathlib import Path

import pytest

import probtree
from tests.api.test_variants import SOCKS, both_black, numbers

TREE = probtree.loads(SOCKS)
NAMES = ["Ada Lovelace", "Ben Okri", "Cy Young", "Dee Dee", "Eva Mozes", "Flo Jo"]


def right(key):
    return both_black(*numbers(TREE.variant(key)))


@pytest.fixture
def check(cli):
    Path("socks.yaml").write_text(SOCKS)

    def run(rows, *options):
        Path("class.csv").write_text("\n".join(rows))
        return cli("check", "socks.yaml", "--answers", "class.csv", *options)

    return run


def verdicts(run):
    assert run.status != 2, run.err
    return [result["verdict"] for result in json.loads(run.out)["results"]]


def test_each_row_is_marked_against_its_own_variant(check):
    typed = ["1", "Variant 2", "3.0", " d ", "005"]
    rows = [f"{name},{key},{right(n)}" for n, (name, key) in enumerate(zip(NAMES, typed, strict=False), 1)]
    assert verdicts(check(["Name,variant,Q1", *rows], "--json")) == ["correct"] * 5


def test_another_variants_answer_is_wrong_and_is_mentioned(check):
    rows = ["Variant,Name,Q1", f"1,Ada,{right(1)}", f"2,Ben,{float(right(1)):.3f}", "3,Cy,0.999"]
    assert verdicts(check(rows, "--json")) == ["correct", "wrong", "wrong"]
    (line,) = [line for line in check(rows).out.splitlines() if "another student's variant" in line]
    assert line.strip().startswith("Ben gave") and line.endswith("(1)")


def test_a_missing_or_mistyped_key_is_left_to_the_teacher(check):
    rows = [
        "Name,Variant,Q1",
        *(f"{n},{k},{right(1)}" for n, k in zip(NAMES, ["1", "1", "1", "", "1?"], strict=False)),
    ]
    assert verdicts(check(rows, "--json")) == ["correct"] * 3 + ["unreadable"] * 2


def test_any_column_may_hold_the_keys(check):
    rows = ["Name,Student ID,Q1", *(f"{name},{7000 + n},{right(7000 + n)}" for n, name in enumerate(NAMES))]
    assert verdicts(check(rows, "--json", "--variant-column", "student id")) == ["correct"] * 6
    rows = ["Name,Q1", *(f"{name},{right(name)}" for name in NAMES)]
    assert "Ada Lovelace  1 / 1" in check(rows, "--variant-column", "Name").out


def test_columns_may_hold_the_numbers(check):
    rows = ["Name,b,W,Q1", f"Ada,4,3,{both_black(4, 3)}", f"Ben,9,9,{both_black(9, 9)}", "Cy,,3,0.5"]
    assert verdicts(check(rows, "--json")) == ["correct", "correct", "unreadable"]


def test_a_key_that_disagrees_with_its_numbers_marks_nothing(check):
    b, w = numbers(TREE.variant(1))
    rows = ["Name,Variant,b,w,Q1", f"Ada,1,{b},{w},{right(1)}", f"Ben,1,{b + 1},{w},{right(1)}"]
    assert verdicts(check(rows, "--json")) == ["correct", "unreadable"]


@pytest.mark.parametrize("header", ["Name,Group,Q1", "Name,b,Q1"])
def test_a_class_with_no_way_to_tell_is_refused(check, header):
    run = check([header, "Ada,3,3/28"])
    assert run.status == 2 and "which variant" in run.err


def test_one_variant_may_be_everyones(check):
    assert verdicts(check(["Name,Q1", f"Ada,{right('B')}"], "--json", "--variant", "B")) == ["correct"]
    assert "have their own" in check(["Name,Variant,Q1", "Ada,1,0.5"], "--variant", "B").err


def test_the_roster_finds_each_students_variant_and_other_keys_are_doubted(check):
    Path("roster.csv").write_text(
        "\n".join(["Name,ID", *(f"{name},{9000 + n}" for n, name in enumerate(NAMES))])
    )
    rows = [f'"{", ".join(name.split()[::-1])}",{9000 + n},{right(n + 1)}' for n, name in enumerate(NAMES)]
    rows = ["Name,ID,Q1", *reversed(rows), "Stranger,1234,0.5"]
    assert verdicts(check(rows, "--json", "--students", "roster.csv")) == ["correct"] * 6 + ["unreadable"]
    assert "--students" in check(rows, "--variant-column", "ID").err


def test_a_variant_column_must_agree_with_the_roster(check):
    Path("roster.csv").write_text("Name\nAda\nBo\nCy")
    rows = ["Name,Variant,Q1", f"Ada,Gruppe A,{right(1)}", f"Bo,3,{right(3)}", f"Cy,,{right(3)}"]
    assert verdicts(check(rows, "--json", "--students", "roster.csv")) == ["correct", "unreadable", "correct"]


def test_a_students_own_file_may_state_its_variant(cli):
    Path("socks.yaml").write_text(SOCKS)
    Path("mine.txt").write_text(f"Ada\nVariant: 7\n1. {right(7)}\n")
    assert verdicts(cli("check", "socks.yaml", "--answers", "mine.txt", "--json")) == ["correct"]
