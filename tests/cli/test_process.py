"""The command as a whole process: what it imports, and how it meets a hostile machine."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

RAIN = str(Path(__file__).parents[2] / "trees" / "rain.yaml")
COMMAND = [sys.executable, "-m", "probtree"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


def run(*arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, timeout=60, **options)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_plain_solve_imports_nothing_heavy():
    log = run("solve", RAIN, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr.decode()
    imported = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "yaml" in imported
    assert not imported & {
        "networkx",
        "numpy",
        "scipy",
        "sympy",
        "graphviz",
        "pygraphviz",
        "typst",
        "pptx",
        "uharfbuzz",
    }


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_redirected_output_is_utf8_whatever_the_code_page(encoding):
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    assert "P(A | ¬B)" in run("solve", RAIN, env=environment).stdout.decode()
    assert "λ" in run("solve", RAIN, "P(λ)", env=environment).stderr.decode()


@posix
@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", [["solve", RAIN], ["--version"]])
def test_output_that_cannot_be_written_is_one_error(arguments):
    with open("/dev/full", "w") as full:
        result = subprocess.run([*COMMAND, *arguments], stdout=full, stderr=subprocess.PIPE, timeout=60)
    assert (result.returncode, result.stderr) == (
        2,
        b"error: cannot write the output: No space left on device\n",
    )


@posix
def test_a_full_disk_leaves_the_old_file(tmp_path):
    import resource

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    (tmp_path / "rain.svg").write_text("old")
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}  # Python would keep bytecode that is cut short
    result = run("render", RAIN, "--engine", "builtin", cwd=tmp_path, env=env, preexec_fn=little_room)
    assert result.returncode == 2
    assert result.stderr.startswith(b"error: cannot write rain.svg")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"rain.svg": "old"}


@posix
def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([*COMMAND, "solve", RAIN], stdout=writer, stderr=subprocess.PIPE, timeout=60)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


@posix
def test_a_link_is_written_through_and_keeps_its_mode(tmp_path):
    (tmp_path / "real.txt").touch(mode=0o600)
    (tmp_path / "link.txt").symlink_to("real.txt")
    assert run("render", RAIN, "-o", tmp_path / "link.txt").returncode == 0
    assert (tmp_path / "link.txt").is_symlink()
    assert (tmp_path / "real.txt").stat().st_mode & 0o777 == 0o600
    assert "0.625" in (tmp_path / "real.txt").read_text("utf-8")


@posix
def test_watch_redraws_survives_a_broken_file_and_ends_on_ctrl_c(tmp_path):
    scenario, figure, log = tmp_path / "a.yaml", tmp_path / "output" / "a.txt", tmp_path / "log"
    scenario.write_text("tree: [first, b]")
    with log.open("wb") as errors:
        process = subprocess.Popen(
            [*COMMAND, "build", "a.yaml", "--watch", "--format", "txt"],
            cwd=tmp_path,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
    try:
        wait_for(figure.exists)
        scenario.write_text("tree: {a: 2}")
        wait_for(lambda: "more than 1" in log.read_text())
        assert "first" in figure.read_text("utf-8")
        scenario.write_text("tree: [second, b]")
        wait_for(lambda: "second" in figure.read_text("utf-8"))
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
    finally:
        process.kill()
    assert "Traceback" not in log.read_text()


def test_a_file_on_standard_input_is_not_written_over(tmp_path):
    (tmp_path / "a.yaml").write_text("tree: [a, b]")
    with (tmp_path / "a.yaml").open() as source:
        assert run("reverse", "-", "-o", tmp_path / "a.yaml", stdin=source).returncode == 2
    assert (tmp_path / "a.yaml").read_text() == "tree: [a, b]"
