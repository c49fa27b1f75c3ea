"""Sheets and keys for Word."""

import subprocess

import docx
import pytest

import probtree
from tests.worksheets.pages import page_texts, text_of

MARKUP = "<w:b/> &amp; {x} \\n"
BAG = {
    "title": MARKUP,
    "let": {"r": {"pick": [3, 4]}},
    "text": "A bag has {r} red sweets and 7 green. $\\bar{R}$ is not $R_1$.",
    "stages": [{"name": "Sweet", "urn": {"red": "r", "green": 7}, "repeat": 2, "replace": False}],
    "parts": ["P(Sweet[1] = red | Sweet[2] = red)", {"text": "Why?", "answer": "One is gone."}],
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("word")
    probtree.worksheet(probtree.from_dict(BAG), folder / "sheet.docx", folder / "key.docx", variants=2)
    return folder


def fractions(path):
    stacks = docx.Document(path).element.xpath("//m:f")
    return {tuple("".join(half.itertext()) for half in stack) for stack in stacks}


def test_text_is_text_and_fractions_are_equations(folder):
    sheet = docx.Document(folder / "sheet.docx")
    assert [p.text for p in sheet.paragraphs if p.style.name == "Title"] == [
        f"{MARKUP}\tVariant {key}" for key in "AB"
    ]
    assert len(sheet.element.xpath("//wp:docPr[@descr]")) == 2 and sheet.element.xpath("//m:bar")
    assert {("2", "9"), ("3", "10")} <= fractions(folder / "key.docx")
    assert not fractions(folder / "sheet.docx") and "One is gone" not in sheet.element.xml


def test_one_bar_passes_over_a_formula_with_subscripts_and_text_has_none(tmp_path):
    stages = [{"name": "Tirage", "branches": ["R", "V"], "repeat": 2}]
    tree = probtree.from_dict({"language": "fr", "stages": stages, "questions": ["P(non (R1 ∩ R2))"]})
    probtree.worksheet(tree, tmp_path / "sheet.docx")
    (bar,) = docx.Document(tmp_path / "sheet.docx").element.xpath("//m:bar")
    assert sum(part.tag.endswith("}sSub") for part in bar.iter()) == 2
    assert "P(non (R₁ ∩ R₂))" in tree.check("P(non (R1 ∩ R2))", "1/4").feedback


def test_the_same_input_gives_the_same_bytes(folder, tmp_path):
    again = probtree.worksheet(probtree.from_dict(BAG), tmp_path / "again.docx", variants=2)
    assert again == (folder / "sheet.docx").read_bytes()


def test_libreoffice_opens_them(folder, need):
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [need("soffice"), profile, "--headless", "--convert-to", "pdf", "sheet.docx", "key.docx"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=120)
    first, second = page_texts(folder / "sheet.pdf")
    assert first.count("Variant A") == second.count("Variant B") == 2
    key = text_of(folder / "key.pdf")
    assert "One is gone." in key and "0.2222" in key and "¿" not in key  # its sign for a broken formula
