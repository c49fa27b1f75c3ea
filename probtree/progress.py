"""A line on the terminal while a command is busy: the time so far, and a bar where the work can be counted."""

from __future__ import annotations

import os
import sys
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import IO, AnyStr, Generic, TextIO, TypeVar, cast

_Item = TypeVar("_Item")
_DELAY = 1.5  # seconds of work before the line appears
_TICK = 0.2  # seconds
_BUSY = 0.02  # of a processor: a command that uses less is waiting, for its input or for a save
_BAR_WIDTH = 20

_counts: dict[str, tuple[int, int]] = {}  # done and total, by what is being done


def with_progress(items: Collection[_Item], doing: str) -> Iterator[_Item]:
    """The items, counted for the bar of `progress_shown`."""
    try:
        for done, item in enumerate(items):
            _counts[doing] = done, len(items)
            yield item
    finally:
        _counts.pop(doing, None)


@contextmanager
def progress_shown() -> Iterator[None]:
    """On standard error, if that is a terminal. The line makes way for all other output, and leaves no trace."""
    if not sys.stderr.isatty() or sys.platform == "emscripten":  # Pyodide has no threads
        yield
        return
    # A descriptor of its own, because standard error is captured while Graphviz draws.
    with open(os.dup(sys.stderr.fileno()), "wb", buffering=0) as terminal:
        line, is_over = _Line(terminal), threading.Event()
        clock = threading.Thread(target=_keep_time, args=(line, is_over), daemon=True)
        output, errors = (cast(TextIO, _Erasing(stream, line)) for stream in (sys.stdout, sys.stderr))
        clock.start()
        try:
            with redirect_stdout(output), redirect_stderr(errors):
                yield
        finally:
            is_over.set()
            clock.join()


class _Line:
    def __init__(self, terminal: IO[bytes]) -> None:
        self._terminal, self._text = terminal, ""
        self.lock = threading.RLock()

    def show(self, text: str) -> None:
        with self.lock, suppress(OSError):  # a terminal that has gone must not stop the work
            if text != self._text:
                # Spaces erase on every terminal, and escape codes do not.
                self._terminal.write(f"\r{text:{len(self._text)}}\r".encode())
                self._text = text


class _Erasing(Generic[AnyStr]):
    """A stream that erases the line before it writes."""

    def __init__(self, stream: IO[AnyStr], line: _Line) -> None:
        self._stream: IO[AnyStr] = stream
        self._line = line

    def write(self, content: AnyStr) -> int:
        with self._line.lock:
            self._line.show("")
            return self._stream.write(content)

    @property
    def buffer(self) -> _Erasing[bytes]:
        return _Erasing(cast(TextIO, self._stream).buffer, self._line)

    def __getattr__(self, name: str) -> object:
        return getattr(self._stream, name)


def _keep_time(line: _Line, is_over: threading.Event) -> None:
    busy_since, used = time.monotonic(), time.process_time()
    while not is_over.wait(_TICK):
        before, used = used, time.process_time()
        if used - before < _BUSY * _TICK:
            busy_since = time.monotonic()
        seconds = time.monotonic() - busy_since
        line.show(f"{_activity()}, {seconds:.0f} s" if seconds >= _DELAY else "")
    line.show("")


def _activity() -> str:
    for doing, (done, total) in _counts.copy().items():
        if total > 1:
            return f"{doing} [{'#' * (_BAR_WIDTH * done // total):{_BAR_WIDTH}}] {done} of {total}"
    return "Working"
