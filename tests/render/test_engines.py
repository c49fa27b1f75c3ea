import io
import subprocess
import sys
from xml.etree import ElementTree

import pygraphviz
import pytest
from PIL import Image, ImageChops, ImageFilter
from pypdf import PdfReader

import probtree
from probtree import ProbtreeError
from probtree.figure.options import Options
from probtree.figure.scene import Scene
from probtree.render import render
from tests.examples import ROOT, TREES, example
from tests.figure.samples import scene

ENGINES = ["graphviz", "builtin"]
SPECIAL = [
    "a:b",
    "<b>",
    "R&D",
    "&amp;",
    "A\\B",
    "\\N \\l",
    "50% (est.)",
    '"q" \\"',
    "end\\",
    "#x *y* -- z",
    "$5 or $10",
]
MATHS = {"A": "$\\bar{H}_S \\cup x^2$ <&>"}


def with_labels(labels):
    names = [f"o{number}" for number in range(len(labels))]
    stages = [{"name": "S", "branches": names}]
    return probtree.from_dict(
        {"title": labels[0], "stages": stages, "labels": dict(zip(names, labels, strict=True))}
    )


def texts(svg):
    return ["".join(text.itertext()) for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def image(frame, engine="builtin"):
    return Image.open(io.BytesIO(render([frame], "png", engine)))


@pytest.mark.parametrize(
    ("tree", "options"),
    [
        ("mutation", {"highlight": ["M | D", "¬D"], "counts": "auto"}),
        ("best-of-three", {"blank": "joints", "theme": "dark", "direction": "down"}),
        ("rain", {"view": "double", "derived": True}),
        (with_labels([*SPECIAL[:3], MATHS["A"]]), {}),
    ],
)
def test_both_engines_draw_the_same_picture(tree, options):
    frame = scene(tree, **options)
    assert b"graphviz" in render([frame], "svg")
    one, other = (image(frame, engine).convert("L") for engine in ENGINES)
    assert one.size == other.size
    # Smoothing forgives a pixel's shading, and not a shift of a point.
    assert (
        ImageChops.difference(*(i.filter(ImageFilter.BoxBlur(1)) for i in (one, other))).getextrema()[1] < 60
    )


def test_a_large_figure_is_copied_together_from_few_drawn_items(monkeypatch):
    frame = scene("best-of-three", highlight=["count(won) = 2", "Set[1] = won"])
    in_place = image(frame, "graphviz").convert("L")
    monkeypatch.setattr("probtree.render.graphviz._MOST_DRAWN_IN_PLACE", 0)
    assert b"translate(" in render([frame], "svg")
    assert ImageChops.difference(in_place, image(frame, "graphviz").convert("L")).getextrema()[1] < 70


@pytest.mark.parametrize("engine", ENGINES)
def test_labels_come_out_as_typed(engine):
    figure = with_labels(SPECIAL).draw(engine=engine)
    assert set(SPECIAL) <= set(texts(figure.to_bytes("svg")))
    printed = PdfReader(io.BytesIO(figure.to_bytes("pdf"))).pages[0].extract_text()
    assert [label for label in SPECIAL if label not in printed] == []


@pytest.mark.parametrize("engine", ENGINES)
def test_svg_has_a_title_and_alt_text(engine):
    root = ElementTree.fromstring(example("rain").draw(engine=engine).to_bytes("svg"))
    assert [title.text for title in root.iterfind(".//{*}title")] == ["Will it rain?"]
    assert root.find("{*}desc").text == scene("rain").alt


@pytest.mark.parametrize("engine", ENGINES)
def test_control_characters_leave_the_svg_well_formed(engine):
    assert "a   b" in texts(example("coins").draw(title="a \x07 b", engine=engine).to_bytes("svg"))


def test_another_process_without_fonts_writes_the_same_bytes_and_no_noise(tmp_path):
    (tmp_path / "fonts.conf").write_text("<fontconfig/>")
    script = "import probtree, sys; [probtree.load(sys.argv[1]).draw().save(f'x.{e}') for e in sys.argv[2:]]"
    formats = ["svg", "png", "pdf", "gv"]
    done = subprocess.run(
        [sys.executable, "-c", script, TREES / "rain.yaml", *formats],
        cwd=tmp_path,
        env={"FONTCONFIG_FILE": str(tmp_path / "fonts.conf"), "PYTHONPATH": str(ROOT)},
        capture_output=True,
    )
    assert (done.returncode, done.stderr) == (0, b"")
    for format in formats:
        assert (tmp_path / f"x.{format}").read_bytes() == example("rain").draw().to_bytes(format), format


def test_the_builtin_engine_serves_where_graphviz_cannot_load(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    assert render([scene("rain")], "svg") == render([scene("rain")], "svg", "builtin")


def test_a_failure_of_graphviz_becomes_our_error(monkeypatch):
    def fail(*_, **__):
        raise ValueError("no layout")

    monkeypatch.setattr(pygraphviz.AGraph, "draw", fail)
    with pytest.raises(ProbtreeError, match=r"(?s)no layout.*--engine builtin"):
        render([scene("rain")], "svg")


def test_a_pdf_has_a_page_for_each_frame():
    pages = PdfReader(io.BytesIO(example("rain").draw(steps=True).to_bytes("pdf"))).pages
    assert [("0.625" in page.extract_text(), "0.15" in page.extract_text()) for page in pages] == [
        (False, False),
        (True, False),
        (True, True),
    ]


@pytest.mark.parametrize("engine", ENGINES)
def test_a_png_can_be_transparent(engine):
    corners = [
        image(scene("coins", transparent=t), engine).convert("RGBA").getpixel((0, 0)) for t in (True, False)
    ]
    assert [pixel[3] for pixel in corners] == [0, 255]


def test_a_png_over_100_megapixels_is_refused():
    with pytest.raises(ProbtreeError, match="megapixels"):
        render([Scene(10_001, 10_000, ())], "png")


def test_a_tree_far_too_large_for_a_png_is_refused_before_its_layout(monkeypatch):
    monkeypatch.delattr("probtree.figure.tree.TreePicture")
    tree = probtree.loads("stages: [{name: Toss, branches: [H, T], repeat: 10}]")
    with pytest.raises(ProbtreeError, match="megapixels"):
        probtree.Figure(tree.solver, Options(font_size=72, formats=("png",)))


def test_a_character_that_no_font_has_is_an_error_and_no_empty_box():
    figure = with_labels(["\U0010fffd", "b"]).draw()
    assert "\U0010fffd" in texts(figure.to_bytes("svg"))
    with pytest.raises(ProbtreeError, match=r"U\+10FFFD"):
        figure.to_bytes("png")


def test_other_scripts_use_the_fonts_of_the_system(need):
    if not subprocess.run([need("fc-list"), ":lang=ja"], capture_output=True).stdout:
        need("a Japanese font")
    written = with_labels(["病気", "b"]).draw().to_bytes("pdf")
    assert "病気" in PdfReader(io.BytesIO(written)).pages[0].extract_text()


def test_the_gv_file_is_a_real_graph():
    graph = pygraphviz.AGraph(string=example("rain").draw().to_bytes("gv").decode())
    edges = {(edge[1].attr["label"].replace("\\n", " "), edge.attr["label"]) for edge in graph.edges()}
    assert len(graph.edges()) == 6
    assert {("A  Rain today", "0.6"), ("B  Rain tomorrow", "2/3"), ("¬B  Dry tomorrow", "0.625")} <= edges


def test_plain_dot_draws_the_gv_file_with_labels_as_typed(need):
    source = with_labels([*SPECIAL, "$x_1$ <&> \\N"]).draw(highlight="o1").to_bytes("gv")
    done = subprocess.run([need("dot"), "-Tsvg"], input=source, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert {*SPECIAL, "<&> \\N"} <= {text.strip() for text in texts(done.stdout)}


def test_plain_dot_reads_a_large_gv_file(need):
    tree = probtree.loads("stages: [{name: Toss, branches: [H, T], repeat: 7}]")
    source = tree.draw(blank="all").to_bytes("gv")
    done = subprocess.run([need("dot"), "-Tsvg"], input=source, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_terminal_text():
    tree = probtree.loads("""
        stages: [Alarm, Call]
        tree: {rings: {p: 0.95, then: {made: 0.9, 不: rest}}, silent: rest}
    """)
    assert tree.draw().to_bytes("txt").decode().splitlines() == [
        "Alarm → Call",
        "├─ 0.95 ─ rings",
        "│  ├─ 0.9 ─ made   P(rings, made) = 0.95 × 0.9 = 0.855",
        "│  └─ 0.1 ─ 不     P(rings, 不)   = 0.95 × 0.1 = 0.095",
        "└─ 0.05 ─ silent   P(silent)      = 0.05",
    ]
