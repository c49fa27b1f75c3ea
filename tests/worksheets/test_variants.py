"""A sheet for each variant or student."""

import re
from pathlib import Path

import pytest

import probtree
from probtree.grade.classes.roster import distinct_names, read_roster
from probtree.worksheets import pdf
from tests.worksheets.pages import page_texts, text_of

BAG = """
let: {r: {pick: 2..5}, g: {pick: [4, 7]}}
text: A bag has {r} red and {g} green.
stages: [{name: Sweet, urn: {red: r, green: g}, repeat: 2, replace: false}]
worksheet: none
questions: [{ask: P(all(red)), precision: 4 dp}]
"""


def drawn(sheets):
    found = (re.search(r"Variant (\w+) A bag has (\d) red and (\d)", text) for text in page_texts(sheets))
    return {match[1]: (int(match[2]), int(match[3])) for match in found}


def test_each_sheet_has_the_numbers_of_its_printed_key(tmp_path, monkeypatch):
    monkeypatch.setattr(pdf, "_MOST_LOAD", 9)  # so that several documents are joined
    tree = probtree.loads(BAG)
    sheets = probtree.worksheet(tree, key=tmp_path / "key.pdf", variants=8)
    numbers, key = drawn(sheets), text_of(tmp_path / "key.pdf")
    assert list(numbers) == list("ABCDEFGH") and len(set(numbers.values())) == 8
    for letter, (r, g) in numbers.items():
        assert tree.variant(letter).picks == {"r": str(r), "g": str(g)}
        assert f"{letter} r = {r}, g = {g} {r * (r - 1) / (r + g) / (r + g - 1):.4f}" in key
    assert text_of(sheets).count("Page 1 of 1") == 8 and key.count("A bag has") == 1
    assert sheets == probtree.worksheet(tree, variants=8)


def test_two_versions_are_both_worked_out(tmp_path):
    probtree.worksheet(probtree.loads(BAG), key=tmp_path / "key.pdf", variants=2)
    assert text_of(tmp_path / "key.pdf").count("A bag has") == 2


def test_warnings_of_shared_numbers_and_of_lucky_slips(caplog):
    tree = probtree.loads(BAG.replace("P(all(red))", "'P(Sweet[1] = red)'"))
    even = [key for key, numbers in drawn(probtree.worksheet(tree, variants=9)).items() if numbers == (4, 4)]
    assert "9 sheets share 8" in caplog.text
    assert re.search(rf"complement.* in variants? {' and '.join(even)}\n.*r = 4, g = 4", caplog.text)


def test_a_pick_that_the_text_only_names_is_stated():
    text = text_of(probtree.worksheet(probtree.loads(BAG.replace("{r} red", "$r$ red"))))
    assert "Where r = 2" in text and "g =" not in text


def test_variants_of_an_exercise_in_letters():
    tosses = (
        "stages: [{name: Toss, branches: {heads: p, tails: rest}, repeat: n}]\nquestions: [P(any(heads))]"
    )
    tree = probtree.loads("symbols: [p]\nlet: {n: {pick: 2..3}}\n" + tosses)
    assert "Variant B" in text_of(probtree.worksheet(tree, variants=2))


def test_students(cli):
    Path("bag.yaml").write_text(BAG)
    Path("class.csv").write_text("ID;Name\n5041;Zoë #[x]\n5107;Bo\n", "utf-8-sig")
    command = "worksheet", "bag.yaml", "--students", "class.csv", "-o", "out.pdf"
    assert cli(*command, "--key", "key.pdf")[0] == 0
    assert list(drawn("out.pdf")) == ["1", "2"] and "Name Zoë #[x]" in page_texts("out.pdf")[0]
    assert "2 Bo r =" in text_of("key.pdf")
    assert cli(*command, "--variant-column", "id")[0] == 0 and list(drawn("out.pdf")) == ["5041", "5107"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ada Byron\nBo Li\n", ["Ada Byron", "Bo Li"]),
        ("Name\nAda\n\nBo\n", ["Ada", "Bo"]),
        ("Name\nByron, Ada\nLi, Bo\nNg, Cy\n", ["Byron, Ada", "Li, Bo", "Ng, Cy"]),
        ("Class 10B\n\nName\nAda\nBo\n", ["Ada", "Bo"]),
        ("17,Ada,Byron,a@x.org\n18,Bo,Li,b@x.org\n", ["Ada Byron", "Bo Li"]),
        ("Klasse 10b;;\n;;\nNr;Nachname;Vorname\n1;Weiß;Jörg\n2;Li;Bo\n", ["Jörg Weiß", "Bo Li"]),
        (
            'Student,ID,Section\n  Points Possible,,\n"Li, Bo",7,A\n"Li, Bo",8,A\n',
            ["Li, Bo (7)", "Li, Bo (8)"],
        ),
        ("Student number\n5041\n5107\n", ["5041", "5107"]),
        ("5041\n5107\n", ["5041", "5107"]),
        ("Email\na@x.org\nb@x.org\n", ["a@x.org", "b@x.org"]),
    ],
)
def test_rosters_as_people_save_them(tmp_path, text, names):
    (tmp_path / "class.csv").write_text(text, "utf-8")
    assert distinct_names(read_roster(tmp_path / "class.csv").entries) == names


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["trees/rain.yaml", "--variants", "2"], "fixed numbers"),
        (["bag.yaml", "--variants", "0"], "from 1 to 1000"),
        (["bag.yaml", "--variants", "2", "--variant", "A"], "keep one"),
        (["bag.yaml", "--students", "class.csv"], "no 'Variant' for Bo"),
        (["bag.yaml", "--names", "Name"], "--students"),
    ],
)
def test_refusals(cli, arguments, message):
    Path("bag.yaml").write_text(BAG)
    Path("class.csv").write_text("Name,Variant\nAda,A\nBo,\n")
    status, _, err = cli("worksheet", *arguments, "-o", "out.pdf")
    assert status == 2 and message in err and not Path("out.pdf").exists()
