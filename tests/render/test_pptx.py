import subprocess
import time
from io import BytesIO

import pytest
from pptx import Presentation
from pptx.enum.shapes import MSO_SHAPE_TYPE

from probtree import ProbtreeError
from tests.figure.samples import strings
from tests.render.figures import KINDS, TYPED, kind, labelled, story, too_long


def opened(figure):
    return Presentation(BytesIO(figure.to_bytes("pptx")))


def texts(slide):
    return [shape.text_frame.text for shape in slide.shapes if shape.has_text_frame]


def test_each_frame_is_a_wide_slide_with_its_title_and_alt_text():
    figure = story()
    deck = opened(figure)
    assert deck.slide_width * 9 == deck.slide_height * 16
    assert ["0.99" in texts(slide) for slide in deck.slides] == [False, True, True, True]
    for slide, frame in zip(deck.slides, figure.frames, strict=True):
        assert slide.shapes.title.text == "Is the plant a mutant?"
        assert slide.element.xpath("//p:cNvPr/@descr") == [frame.alt]


def test_nodes_hold_their_text_and_branches_are_glued_to_them():
    slide = opened(story()).slides[1]
    by_id = {shape.shape_id: shape for shape in slide.shapes}
    assert len(by_id) == len(slide.shapes)
    ends = [by_id[int(end)] for end in slide.element.xpath("//a:endCxn/@id")]
    assert [shape.shape_type for shape in ends] == [MSO_SHAPE_TYPE.AUTO_SHAPE] * 6
    assert ends[0].text_frame.text == "M\tMutant"
    assert len(slide.element.xpath("//a:stCxn")) == 6


@pytest.mark.parametrize("name", KINDS)
def test_every_kind_of_figure_is_native_and_on_the_slide(name):
    figure = kind(name)
    deck = opened(figure)
    (slide,) = deck.slides
    assert not slide.element.xpath("//p:pic")
    assert [text for text in strings(figure.frames[0]) if text not in "\n".join(texts(slide))] == []
    for shape in slide.shapes:
        assert -1 <= shape.left <= shape.left + shape.width <= deck.slide_width + 1
        assert -1 <= shape.top <= shape.top + shape.height <= deck.slide_height + 1


def test_labels_stay_as_typed_and_scripts_are_real():
    slide = opened(labelled([*TYPED, "病気", "$H_S$"])).slides[0]
    assert {*TYPED, "病気"} <= set(texts(slide))
    assert slide.element.xpath("//a:r[a:rPr/@baseline < 0]/a:t/text()")[0] == "S"


def test_the_same_input_gives_the_same_bytes_on_another_day(monkeypatch):
    first = story().to_bytes("pptx")
    monkeypatch.setattr(time, "time", lambda: 1e9)
    assert story().to_bytes("pptx") == first


def test_text_too_small_for_powerpoint_is_refused():
    with pytest.raises(ProbtreeError, match="smallest size"):
        too_long().to_bytes("pptx")


def test_libreoffice_shows_every_kind_with_each_line_whole(need, tmp_path):
    figures = {"story": story(), "typed": labelled(), **{name: kind(name) for name in KINDS}}
    for name, figure in figures.items():
        figure.save(tmp_path / f"{name}.pptx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [need("soffice"), profile, "--headless", "--convert-to", "pdf", *tmp_path.glob("*.pptx")]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=120)
    for name, figure in figures.items():
        text = subprocess.check_output(
            [need("pdftotext"), "-layout", f"{name}.pdf", "-"], cwd=tmp_path
        ).decode()
        for page, frame in zip(text.split("\f")[:-1], figure.frames, strict=True):
            shown = page.replace(" ", "").replace("\u00a0", "")
            assert [text for text in strings(frame) if "".join(text.split()) not in shown] == [], name
