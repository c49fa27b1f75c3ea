import sys
from base64 import b64decode

import pytest

from probtree.figure.options import OPTION_NAMES
from tests.examples import TREES

RAIN = (TREES / "rain.yaml").read_text()


def test_errors_come_with_their_places(page):
    (problem,) = page.reply("draw", "stages:\n  - name: S\n    branches: {a: 0.5, b: rset}")["problems"]
    assert (problem["line"], problem["column"], "rset" in problem["message"]) == (3, 27, True)


def test_an_error_in_a_control_has_no_place_in_the_text(page):
    (problem,) = page.reply("draw", RAIN, {"highlight": "P(Z)"})["problems"]
    assert "line" not in problem


def test_a_missing_library_asks_for_the_installed_command(page, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    with pytest.raises(page.Refused, match="installed probtree command"):
        page.ask("draw", (TREES / "deuce.yaml").read_text(), {"view": "states"})


def test_every_option_is_a_control(page):
    controls = {control["name"]: control for control in page.ask("controls")}
    assert set(OPTION_NAMES) - set(controls) == {"engine"}
    assert "fr" in controls["language"]["choices"]


def test_the_files_figures_can_be_chosen(page):
    text = (TREES / "mutation.yaml").read_text()
    presets = page.ask("describe", text)["presets"]
    assert (
        len({page.ask("draw", text, preset["options"])["frames"][0]["svg"] for preset in presets})
        == len(presets)
        > 5
    )


def test_a_large_tree_is_folded(page):
    (frame,) = page.ask("draw", "stages: [{name: S, branches: [a, b], repeat: 60}]")["frames"]
    assert "…" in frame["svg"]


def test_only_names_can_be_changed_in_a_reversed_tree(page):
    assert {spot["kind"] for spot in page.ask("draw", RAIN, {"reverse": "true"})["spots"]} == {
        "title",
        "label",
    }


def test_answers_follow_the_language(page):
    (found,) = page.ask("answer", RAIN, {"language": "de"}, query="P(A | B)")
    assert "0,7273" in [piece.get("text") for piece in found["answer"]]


def test_sliders_keep_the_style_of_their_number(page):
    text = "let: {a: 5%, b: 0.123, c: 2/6, n: 4, d: 2*n}\nstages: [{name: S, branches: [x, y]}]"
    stops = {slider["name"]: slider["stops"] for slider in page.ask("describe", text)["sliders"]}
    assert list(stops) == ["a", "b", "c", "n"]
    assert stops["c"] == ["1/6", "2/6", "3/6", "4/6", "5/6", "6/6"]
    assert "0.12 0.123 0.13" in " ".join(stops["b"])
    assert page.ask("changeConstant", text, name="a", text="50%")["text"] == text.replace("5%", "50%")


@pytest.mark.parametrize(
    ("before", "offered", "takes_names"),
    [
        ("title: x\n", "stages", False),
        ("stages:\n  - name: S\n    ", "urn", False),
        ("stages:\n  - {name: S, ", "urn", False),
        ("stages:\n  - name: S\n    replace: ", "false", True),
        ("stages:\n  - name: S\n    branches: {a: ", "rest", True),
        ("figures:\n  one: {view: ", "icons", True),
        ("questions:\n  - ask: P(A | ", None, True),
        ("questions:\n  - P(A | ", None, True),
        ("title: The ", None, False),
    ],
)
def test_completion(page, before, offered, takes_names):
    found = page.ask("complete", before=before)
    labels = [option["label"] for option in found["options"]]
    assert offered in labels if offered else not labels
    assert found["takesNames"] == takes_names


@pytest.mark.parametrize(("format", "mark"), [("svg", b"<svg"), ("tex", b"tikzpicture"), ("key", b"%PDF")])
def test_downloads(page, format, mark):
    assert mark in b64decode(page.ask("download", RAIN, format=format))
