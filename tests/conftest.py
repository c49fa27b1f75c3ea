import contextlib
import io
import os
import shutil
from typing import NamedTuple

import pytest

from probtree.cli.group import run
from tests.examples import TREES


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def need():
    """`need("pdflatex")` is the program's path. Without it the test is skipped, or in CI fails."""

    def find(program):
        if path := shutil.which(program):
            return path
        reason = f"{program} is not installed"
        return pytest.fail(reason) if os.environ.get("PROBTREE_NO_SKIP") else pytest.skip(reason)

    return find


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs a command in this process, in a scratch folder that holds a copy of trees/."""
    shutil.copytree(TREES, tmp_path / "trees", dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PROBTREE_TRACEBACK", "1")

    def invoke(*arguments, stdin=""):
        monkeypatch.setattr(
            "sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin.encode())), "utf-8")
        )
        out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            status = run([str(argument) for argument in arguments])
        return Run(status, *(stream.buffer.getvalue().decode(errors="replace") for stream in (out, err)))

    return invoke
