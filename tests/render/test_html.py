import html
import json
import os
import re
import subprocess

import pytest

from tests.examples import example
from tests.render.figures import KINDS, TYPED, kind, labelled, story

FLAGS = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync"
# Runs after the page's own script, and leaves what `steps` returns in the title.
DRIVER = """<script>{
  const visible = selector => [...document.querySelectorAll(selector)].filter(part => part.checkVisibility());
  const texts = selector => visible(selector).map(part => part.textContent);
  const press = key => document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
  const pointAt = words => {
    const box = visible("text").find(text => text.textContent.includes(words)).getBoundingClientRect();
    const under = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    under.dispatchEvent(new MouseEvent("mouseover", {bubbles: true}));
  };
  document.title = JSON.stringify((() => { %s })());
}</script>"""


@pytest.fixture
def browse(need, tmp_path):
    def run(figure, steps):
        page = tmp_path / "page.html"
        page.write_bytes(figure.to_bytes("html") + (DRIVER % steps).encode())
        as_root = ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
        command = [need("chromium"), *FLAGS.split(), *as_root, f"--user-data-dir={tmp_path / 'profile'}"]
        done = subprocess.run([*command, "--dump-dom", page.as_uri()], capture_output=True, timeout=120)
        return json.loads(html.unescape(re.search("<title>(.*?)</title>", done.stdout.decode())[1]))

    return run


def test_keys_step_through_the_frames_and_a_path_shows_its_working(browse):
    places, hovered, lit, focused = browse(
        story(),
        """
        const places = ["", "ArrowLeft", "ArrowRight", "ArrowRight", "ArrowLeft", "End", "ArrowRight"].map(key => {
          press(key);
          return [...document.querySelectorAll("section:not([hidden]) figure")].map(frame => +frame.checkVisibility()).join("");
        });
        pointAt("0.00001");
        const hovered = texts("#working"), lit = visible("polyline.lit").length;
        visible("[tabindex]").at(-1).focus();
        document.activeElement.dispatchEvent(new FocusEvent("focusin", {bubbles: true}));
        return [places, hovered, lit, texts("#working")];
        """,
    )
    assert places == ["1000", "1000", "0100", "0010", "0100", "0001", "0001"]
    assert (hovered, lit) == (["P(M, ¬D) = 0.001 × 0.01 = 0.00001"], 2)
    assert focused == ["P(¬M, ¬D) = 0.999 × 0.98 = 0.97902"]


def test_labels_stay_text(browse):
    shown, working, scripts = browse(
        labelled(), """pointAt("<!--"); return [texts("text"), texts("#working"), document.scripts.length];"""
    )
    assert set(TYPED) <= set(shown)
    assert (working, scripts) == (["P(</script><!-- ]]>) = 1/6"], 2)


@pytest.mark.parametrize("name", KINDS)
def test_the_page_needs_no_other_file(name):
    figure = kind(name)
    page = figure.to_bytes("html").decode()
    assert re.findall(r"\b(?:src|href)=|url\(|@import", page) == []
    assert figure.frames[0].alt in html.unescape(page)


def test_blanks_have_no_working():
    page = example("mutation").draw(blank="all").to_bytes("html").decode()
    assert "Mutant" in page and "0.00099" not in page and "0.999" not in page
