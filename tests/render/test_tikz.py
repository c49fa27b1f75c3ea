import re
import subprocess
import unicodedata

import pytest

from probtree import ProbtreeError
from probtree.figure.scene import Run
from probtree.render import tex_text
from tests.figure.samples import strings
from tests.render.figures import KINDS, TYPED, kind, labelled, story, too_long


@pytest.fixture
def pages(need, tmp_path):
    """Compiles a document beside some figures, and returns each page's text without its spaces."""

    def compile(source, **figures):
        for name, figure in figures.items():
            figure.save(tmp_path / f"{name}.tex")
        (tmp_path / "main.tex").write_bytes(source)
        command = [need("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "main"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
        log = (tmp_path / "main.log").read_text("latin-1")
        assert done.returncode == 0, log[-2000:]
        assert re.findall("Missing character.*|Overfull.*|Font Warning.*", log) == []
        text = subprocess.check_output([need("pdftotext"), "-raw", "main.pdf", "-"], cwd=tmp_path).decode()
        return [squeezed(page) for page in text.split("\f")[:-1]]

    return compile


def squeezed(text):
    return "".join(unicodedata.normalize("NFKC", text).split())


def talk(*frames, options=""):
    body = "\n".join(rf"\begin{{frame}}{{Title}}{frame}\end{{frame}}" for frame in frames)
    return rf"\documentclass[{options}]{{beamer}}\usepackage{{tikz}}\begin{{document}}{body}\end{{document}}".encode()


def test_labels_compile_alone_and_come_out_as_typed(pages):
    (page,) = pages(labelled().to_bytes("tex"))
    assert [label for label in TYPED if squeezed(label) not in page] == []


def test_steps_compile_alone_to_a_page_each(pages):
    found = pages(story().to_bytes("tex"))
    assert [[word in page for word in ("Mutant", "Saysmutant", "0.00099", "0.0472")] for page in found] == [
        [True] * shown + [False] * (4 - shown) for shown in (1, 2, 3, 4)
    ]
    assert [page.count("Saysmutant") for page in found] == [0, 2, 2, 2]


def test_every_kind_drops_into_beamer_with_frames_as_overlays(pages):
    figures = {"story": story(), **{name: kind(name) for name in KINDS}}
    found = pages(talk(*(rf"\input{{{name}}}" for name in figures)), **figures)
    frames = [frame for figure in figures.values() for frame in figure.frames]
    for page, frame in zip(found, frames, strict=True):
        assert [text for text in strings(frame) if squeezed(text) not in page] == []


def test_a_pasted_picture_works_and_a_handout_gets_its_last_frame(pages):
    picture = re.search(
        r"\\begin\{tikzpicture\}.*\\end\{tikzpicture\}", story().to_bytes("tex").decode(), re.S
    )
    (page,) = pages(talk(picture[0], options="handout"))
    assert "0.0472" in page and page.count("Saysmutant") == 2


def test_every_character_that_is_accepted_compiles(pages):
    characters = (chr(code) for code in (*range(0x21, 0x7F), *range(0xA1, 0x2800)))
    accepted = [c for c in characters if not unicodedata.combining(c) and not tex_text.unknown(c)]
    assert set("ÅéőșąệάΩ₁⁻⅓€✓♥∅") <= set(accepted)
    lines = "\n".join(rf"\hbox{{{tex_text.typeset(Run(character))}}}" for character in accepted)
    fonts = rf"\usefont{{T1}}{{phv}}{{m}}{{n}}{tex_text.FONTS}"
    source = rf"\documentclass{{article}}\usepackage{{tikz}}\begin{{document}}{fonts} {lines}\end{{document}}"
    assert set("αβγδεζηθικλνξπρστυφχψω≈≤≥≠∩∪∈∉→✓") <= set("".join(pages(source.encode("ascii"))))


def test_what_pdflatex_cannot_set_is_named():
    with pytest.raises(ProbtreeError, match=r"cannot set '病' \(U\+75C5\) and 'ж' \(U\+0436\), as in 'a 病'"):
        labelled(["fine", "a 病", "ж"]).to_bytes("tex")


def test_a_figure_too_long_for_tex_is_refused():
    with pytest.raises(ProbtreeError, match="more than TeX can measure"):
        too_long().to_bytes("tex")
