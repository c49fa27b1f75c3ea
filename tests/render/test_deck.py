"""The Quarto deck in docs/deck, whose cells run in a real Jupyter kernel."""

import os
import shutil
import subprocess
import sys

from tests.examples import ROOT, TREES


def test_the_lecture_builds(need, tmp_path):
    deck = tmp_path / "docs" / "deck"
    shutil.copytree(TREES, tmp_path / "trees")
    shutil.copytree(ROOT / "docs" / "deck", deck)
    command = [need("quarto"), "render", "lecture.qmd", "--no-execute-daemon"]
    environment = os.environ | {"QUARTO_PYTHON": sys.executable}
    done = subprocess.run(command, cwd=deck, env=environment, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    slides = (deck / "lecture.html").read_text("utf-8")
    assert "with probability 8/11" in slides
    assert slides.count('src="data:image/svg+xml') == 7 + 4  # single figures, and the mutation's frames
