"""The examples in the README and docs/ run as written.

A fence with title="NAME" is saved as that file, `$ probtree …` lines in a console fence must print what
follows them (`...` matches anything), and a pycon fence is a doctest.
"""

import doctest
import os
import re
import shlex
from pathlib import Path

import pytest

import probtree
from tests.examples import ROOT, TREES

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r'^(`{3,})(\w*)(?: title="([^"]+)")?\n(.*?)^\1$', re.MULTILINE | re.DOTALL)


def run_page(page, cli):
    namespace = {}
    for _, language, name, body in FENCE.findall(page.read_text("utf-8")):
        if name:
            Path(name).write_text(body, "utf-8")
        elif language == "console":
            for command, expected in re.findall(r"^\$ probtree (.*)\n((?:(?!\$ ).*\n)*)", body, re.MULTILINE):
                run = cli(*shlex.split(command))
                printed = (run.out + run.err).replace("output" + os.sep, "output/")
                assert run.status != 2 or "error" in expected.lower(), run.err
                assert doctest.OutputChecker().check_output(expected, printed, doctest.ELLIPSIS), (
                    f"{command}\n{printed}"
                )
        elif language == "pycon":
            test, report = doctest.DocTestParser().get_doctest(body, namespace, page.name, None, 0), []
            doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(
                test, out=report.append, clear_globs=False
            )
            assert not report, "".join(report)
            namespace = test.globs


@pytest.mark.parametrize(
    "page", [page for page in PAGES if page.name != "gallery.md"], ids=lambda page: page.name
)
def test_examples_run(page, cli):
    run_page(page, cli)


def test_the_gallery_has_the_command_for_each_figure(cli):
    run_page(ROOT / "docs" / "gallery.md", cli)
    built = {Path(name).name: Path(name).read_bytes() for name in probtree.build("trees")}
    assert {path.name: path.read_bytes() for path in Path().glob("*.svg")} == built


def test_the_readme_shows_the_file_that_made_its_picture():
    shown = next(
        body for _, _, name, body in FENCE.findall(PAGES[0].read_text("utf-8")) if name == "rain.yaml"
    )
    assert probtree.loads(shown).draw().to_bytes() == probtree.load(TREES / "rain.yaml").draw().to_bytes()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub("`.*?`", "", FENCE.sub("", page.read_text("utf-8")))
    ):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
