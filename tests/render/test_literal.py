"""A user's words, wherever they stand in a figure, reach every format without a stray character."""

import re
from html import unescape
from io import BytesIO
from zipfile import ZipFile

import pytest

import probtree

WORDS = "<u>&%$#_{'}"
SCENARIO = {
    "title": f"T{WORDS}",
    "stages": [{"name": "First", "branches": ["a", "b"]}, {"name": "Second", "branches": ["x", "y"]}],
    "labels": {"First": f"F{WORDS}", "a": f"a{WORDS}", "x": f"x{WORDS}"},
}


def text_of(figure, format):
    written = figure.to_bytes(format)
    if format == "pptx":
        written = ZipFile(BytesIO(written)).read("ppt/slides/slide1.xml")
    if format == "mmd":
        written = re.sub(rb"#(\d+);", rb"&#\1;", written).replace("\u200b".encode(), b"")
    return written.decode() if format == "txt" else unescape(written.decode())


@pytest.mark.parametrize("view", ["tree", "double", "table", "icons", "area"])
@pytest.mark.parametrize("highlight", ["a | x", "P(First | x)", "a"])
def test_titles_headings_labels_and_units_stay_as_typed(view, highlight):
    figure = probtree.from_dict(SCENARIO).draw(view=view, highlight=highlight, counts=f"100 u{WORDS}")
    for format in ("svg", "html", "pptx", "mmd", "txt"):
        text = text_of(figure, format)
        assert [start for start in "TFaxu" if start + WORDS not in text] == [], format
        assert not re.search("[\x00-\x08\x0b-\x1f]", text), format
