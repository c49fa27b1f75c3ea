"""Other systems' habits, simulated, and options that would silently override each other."""

import io
import json
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import click
import pytest

from probtree import ProbtreeError
from probtree.cli.group import run
from probtree.files import refuse_on_windows, write_files

RAIN = "trees/rain.yaml"


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.txt", []),
        ("a.JSON", ["--json"]),
        ("a.md", ["--explain", "--format", "markdown"]),
        ("a.tex", ["--explain", "--format", "latex"]),
    ],
)
def test_solve_takes_its_format_from_the_ending(cli, name, options):
    assert cli("solve", RAIN, "P(A | ¬B)", "-o", name) == (0, "", "")
    assert Path(name).read_text("utf-8") == cli("solve", RAIN, "P(A | ¬B)", *options).out


@pytest.mark.parametrize("options", [["a.png"], ["a.md", "--json"], ["a.md", "--format", "latex"]])
def test_solve_refuses_an_ending_that_does_not_fit(cli, options):
    assert cli("solve", RAIN, "-o", *options).status == 2
    assert not Path(options[0]).exists()


def test_solve_never_writes_over_its_input(cli):
    Path("a.json").write_text('{"tree": ["a", "b"]}')
    assert "is an input" in cli("solve", "a.json", "-o", "./a.json").err
    assert json.loads(Path("a.json").read_text()) == {"tree": ["a", "b"]}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["solve", RAIN, "--digits", "2", "--digits=5"], "'2' and '5'"),
        (["render", RAIN, "-o", "a.svg", "--output", "b.svg"], "'a.svg' and 'b.svg'"),
        (
            ["solve", "trees/mutation.yaml", "--set", "prevalence=0.001", "--set", "prevalence=0.1"],
            "two values",
        ),
        (["render", RAIN, "--joints", "--no-joints"], "contradict"),
        (["render", RAIN, "--title", "A", "--no-title"], "contradict"),
        (["check", RAIN, "--answers", "a.txt", "--answers", "b.txt"], "'a.txt' and 'b.txt'"),
    ],
)
def test_options_that_contradict_each_other_are_refused(cli, arguments, message):
    result = cli(*arguments)
    assert result.status == 2
    assert message in result.err


def test_an_option_may_repeat_its_value(cli):
    assert cli("solve", RAIN, "--digits", "2", "--digits", "2", "--json", "--json").status == 0


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp437"])
def test_a_terminal_gets_its_own_encoding(cli, monkeypatch, encoding):
    class Terminal(io.BytesIO):
        def isatty(self):
            return True

    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(Terminal(), encoding))
    assert run(["solve", RAIN, "P(A | B)"]) == run(["solve", RAIN, "--json"]) == 0
    shown = sys.stdout.buffer.getvalue().decode(encoding)
    assert ("8/11 ≈" if encoding == "cp437" else "8/11 ~") in shown
    assert "P(A | \\u00acB)" in shown


def test_wildcards_are_expanded_on_windows(cli, monkeypatch):
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["probtree", "build", "trees/rai*.yaml", "--format", "txt"])
    assert run() == 0
    assert Path("output/rain.txt").exists()


@pytest.mark.parametrize("name", ["con", "NUL", "com1", "LPT²", "aux.v2", "prn "])
def test_a_device_is_no_name_for_a_figure(cli, name):
    Path("a.yaml").write_text(f"tree: [a, b]\nfigures: {{'{name}': {{}}, console: {{}}}}", "utf-8")
    assert "a.yaml:2:11: error" in cli("build", "a.yaml", "--format", "txt").err
    assert os.listdir("output") == ["console.txt"]


@pytest.mark.parametrize("name", ["a:b.svg", "why?.svg", "a.", "a "])
def test_other_names_that_windows_cannot_hold(name):
    with pytest.raises(ProbtreeError, match="on Windows"):
        refuse_on_windows(name)


def test_a_disk_without_file_numbers_tells_outputs_from_inputs(cli, monkeypatch):
    real_stat = os.stat

    def stat(*arguments, **options):
        found = real_stat(*arguments, **options)
        return os.stat_result((found[0], 0, *found[2:]), {"st_mtime_ns": found.st_mtime_ns})

    monkeypatch.setattr(os, "stat", stat)
    Path("old.yaml").write_text("old")
    assert cli("reverse", RAIN, "-o", "old.yaml").status == 0
    assert "is an input" in cli("reverse", RAIN, "-o", f"./{RAIN}").err


def test_names_that_differ_only_in_case_collide(cli):
    Path("a.yaml").write_text("tree: [a, b]\nfigures: {Fig: {steps: true}, fig-1: {}}")
    assert "also a frame" in cli("build", "a.yaml", "--format", "mmd").err
    with pytest.raises(ProbtreeError, match="same file"):
        write_files({"Key.pdf": b"", "key.pdf": b""})


@pytest.mark.parametrize(
    "arguments", [["render", "-o", "a.mmd", "--steps"], ["build", "-o", ".", "--format", "mmd"]]
)
def test_frames_past_the_last_are_named_and_kept(cli, caplog, arguments):
    Path("a.yaml").write_text("stages: [{name: S, branches: [H, T], repeat: 2}]\nfigures: {a: {steps: true}}")
    for number in range(1, 6):
        Path(f"a-{number}.mmd").write_text("old")
    assert cli(*arguments, "a.yaml").status == 0
    assert [f"a-{number}.mmd" in caplog.text for number in range(1, 6)] == [False, False, False, True, True]
    assert Path("a-5.mmd").read_text() == "old"
