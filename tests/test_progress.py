"""Progress, as a terminal shows it."""

import os
import subprocess
import sys
import threading
from contextlib import suppress

import pytest

from probtree.progress import progress_shown

pty = pytest.importorskip("pty")

# The real group, with short delays and a command that is busy or idle until its input has a line.
PROGRAM = """
import select, sys, click
from probtree import progress
from probtree.cli import group, new

progress._DELAY, progress._TICK = 0.05, 0.02

def work():
    while not select.select([sys.stdin], [], [], 0)[0]:
        pass
    sys.stdin.readline()

new.command = click.command()(lambda: exec(sys.argv[1]))
sys.exit(group.run(["new"]))
"""


def on_terminal(body, awaited=()):
    """All that is written. The command's work goes on until each awaited text has appeared."""
    screen, terminal = pty.openpty()
    command = [sys.executable, "-c", PROGRAM, body]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=terminal, stderr=terminal) as process:
        os.close(terminal)
        written = b""
        for text in awaited:
            start = len(written)
            while text.encode() not in written[start:]:
                written += os.read(screen, 1000)
            os.write(process.stdin.fileno(), b"\n")
        with open(screen, "rb", buffering=0) as rest, suppress(OSError):  # how Linux says that it has closed
            while more := rest.read(1000):
                written += more
    return written.decode()


def left_on_screen(written):
    lines = []
    for line in written.split("\n"):
        shown = ""
        for part in line.split("\r"):
            shown = part + shown[len(part) :]
        lines.append(shown.rstrip())
    return lines


def test_the_time_gives_way_to_a_bar_and_both_to_output():
    body = """
work()
print("a")
for n in progress.with_progress("xy", "Solving"):
    work()
    click.echo(n, err=True)
work()
sys.stdout.buffer.write(b"b\\n")
"""
    awaited = ["Working, ", f"Solving [{' ' * 20}] 0 of 2", f"[{'#' * 10:20}] 1 of 2", "Working, "]
    assert left_on_screen(on_terminal(body, awaited)) == ["a", "x", "y", "b", ""]


@pytest.mark.parametrize(
    ("ending", "left"),
    [("raise group.ProbtreeError('no')", ["error: no", ""]), ("raise KeyboardInterrupt", [""])],
)
def test_a_command_that_stops_leaves_no_trace_of_the_line(ending, left):
    assert left_on_screen(on_terminal(f"work(); {ending}", ["Working"])) == left


def test_waiting_is_not_work():
    assert on_terminal("select.select([], [], [], 0.3)") == ""


def test_a_pipe_gets_nothing():
    command = [
        sys.executable,
        "-c",
        PROGRAM,
        "[sum(range(10**5)) for _ in progress.with_progress(range(99), 'A')]",
    ]
    finished = subprocess.run(command, capture_output=True, check=True)
    assert finished.stdout == finished.stderr == b""


def test_no_thread_starts_under_pyodide(monkeypatch):
    monkeypatch.setattr("sys.platform", "emscripten")
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    before = threading.active_count()
    with progress_shown():
        assert threading.active_count() == before
