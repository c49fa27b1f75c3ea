"""Calling the Graphviz in pygraphviz: one thread at a time, without its noise, and with its errors as ours."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from threading import Lock
from typing import IO

from probtree.errors import ProbtreeError

_LOCK = Lock()  # Graphviz keeps global state


@contextmanager
def calling_graphviz(hint: str) -> Iterator[None]:
    with _LOCK, _captured_stderr() as messages:
        try:
            yield
        except (ValueError, OSError) as error:
            messages.seek(0)
            lines = messages.read().decode(errors="replace").splitlines()
            said = [line.removeprefix("Error: ") for line in lines if line.startswith("Error: ")]
            message = f"Graphviz could not draw the figure: {'; '.join(said) or error}"
            raise ProbtreeError(message, hint=hint) from None


@contextmanager
def _captured_stderr() -> Iterator[IO[bytes]]:
    """Graphviz and Fontconfig write to the process's standard error, past Python."""
    if sys.stderr:
        sys.stderr.flush()
    with TemporaryFile() as capture:
        original = os.dup(2)
        os.dup2(capture.fileno(), 2)
        try:
            yield capture
        finally:
            os.dup2(original, 2)
            os.close(original)
