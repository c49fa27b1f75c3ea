"""Reading users' files, and writing so that a failed run leaves existing output whole."""

from __future__ import annotations

import io
import os
import re
import sys
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from json import detect_encoding
from typing import TextIO, TypeAlias, cast

from probtree.errors import ProbtreeError

FilePath: TypeAlias = "str | os.PathLike[str]"

STANDARD_STREAM = "-"
MAX_TEXT = 20_000_000
_WINDOWS_DEVICE = re.compile(r"(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\..*)?", re.IGNORECASE)
_NOT_ON_WINDOWS = re.compile(r'[<>:"/\\|?*\x00-\x1f]|[. ]$')


@contextmanager
def reading(path: FilePath, encoding: str | None = None) -> Iterator[TextIO]:
    """The file, or standard input for `-`, as text: UTF-8 or UTF-16, with any line ends."""
    try:
        with ExitStack() as stack:
            is_stdin = path == STANDARD_STREAM
            raw = (
                cast(io.BufferedReader, sys.stdin.buffer)
                if is_stdin
                else stack.enter_context(open(path_text(path), "rb"))
            )
            stream = io.TextIOWrapper(raw, encoding or detect_encoding(raw.peek(4)[:4]))
            stack.callback(stream.detach)  # standard input stays open, so that it can be told from an output
            yield stream
    except UnicodeError:
        raise ProbtreeError(
            f"{display_name(path)} is not {encoding or 'UTF-8 or UTF-16'} text",
            hint="save it again with the encoding UTF-8 (in a spreadsheet, as 'CSV UTF-8')",
        ) from None
    except LookupError as error:
        if type(error) is not LookupError:
            raise
        raise ProbtreeError(f"unknown encoding '{encoding}'", hint="try cp1252 or utf-8") from None
    except OSError as error:
        raise ProbtreeError(f"cannot read {display_name(path)}: {_reason(error)}") from None


def read_text(path: FilePath, encoding: str | None = None) -> str:
    with reading(path, encoding) as stream:
        text = stream.read(MAX_TEXT + 1)
    refuse_large(len(text), display_name(path))
    return text


def refuse_large(size: int, name: str) -> None:
    if size > MAX_TEXT:
        raise ProbtreeError(
            f"{name} is larger than the limit of {MAX_TEXT // 10**6} MB",
            hint="describe a large tree with 'stages', 'given' and 'repeat' instead of branch by branch",
        )


def display_name(path: FilePath) -> str:
    return "<stdin>" if path == STANDARD_STREAM else os.fspath(path)


def path_text(path: FilePath) -> str:
    if not isinstance(path, str | os.PathLike) or "\0" in os.fspath(path):
        raise ProbtreeError(f"expected a path, not {path!r:.80}")
    return os.fspath(path)


def default_stem(path: FilePath) -> str:
    """What an output is named after when it has no name of its own."""
    return "tree" if path == STANDARD_STREAM else os.path.splitext(os.path.basename(path))[0]


def make_folder(path: FilePath) -> None:
    try:
        os.makedirs(path, exist_ok=True)
    except OSError as error:
        raise ProbtreeError(f"cannot create the folder {os.fspath(path)}: {_reason(error)}") from None


def write_files(contents: Mapping[str, bytes], inputs: Iterable[FilePath] = ()) -> None:
    """Write all the files or none. None may be one of `inputs`."""
    require_writable(contents, inputs)
    drafts: dict[str, str] = {}
    path = ""
    try:
        for path, content in contents.items():
            target = os.path.realpath(path)
            if _is_stream(path):
                with open(path, "ab") as stream:
                    stream.write(content)
                continue
            draft = os.path.join(os.path.dirname(target), f".probtree-{os.urandom(6).hex()}")
            drafts[draft] = target
            with open(draft, "xb") as stream:
                stream.write(content)
            if os.path.exists(target):
                open(target, "ab").close()  # a read-only file refuses here
                os.chmod(draft, os.stat(target).st_mode)
        for draft, path in drafts.items():
            os.replace(draft, path)
    except OSError as error:
        raise ProbtreeError(f"cannot write {path}: {_reason(error)}") from None
    finally:
        for draft in drafts:
            with suppress(OSError):
                os.remove(draft)


def require_writable(paths: Collection[str], inputs: Iterable[FilePath] = ()) -> None:
    """What can be known before any work is done for these files."""
    refuse_overwriting(paths, inputs)
    _refuse_colliding(paths)
    for path in paths:
        if sys.platform == "win32" and path.lower() != os.devnull:
            refuse_on_windows(os.path.basename(path))
        if not (os.path.exists(path) or os.path.isdir(os.path.dirname(os.path.realpath(path)))):
            raise ProbtreeError(
                f"cannot write {path}: no such file or directory", hint="create its folder first"
            )


def refuse_overwriting(outputs: Iterable[str], inputs: Iterable[FilePath]) -> None:
    sources = []
    for path in inputs:
        with suppress(OSError, ValueError):
            is_stdin = display_name(path) == display_name(STANDARD_STREAM)  # which may come from a file too
            sources.append(os.stat(sys.stdin.fileno() if is_stdin else path))
    for output in filter(os.path.isfile, outputs):
        if any(_is_same_file(os.stat(output), source) for source in sources):
            raise ProbtreeError(
                f"{output} is an input, so it is not written over", hint="choose another name"
            )


def refuse_on_windows(name: str) -> None:
    """Refuse a file name that Windows cannot hold."""
    if device := _WINDOWS_DEVICE.fullmatch(name):
        reason = f"'{device[1]}' is a device there"
    elif found := _NOT_ON_WINDOWS.search(name):
        reason = f"{found[0]!r} is not allowed in that place"
    else:
        return
    raise ProbtreeError(f"'{name}' cannot be a file's name on Windows: {reason}", hint="choose another name")


def folded_name(name: str) -> str:
    """Equal for names that Windows or macOS takes for one file."""
    return unicodedata.normalize("NFD", name).casefold()


def _refuse_colliding(paths: Iterable[str]) -> None:
    seen: dict[str, str] = {}
    for path in paths:
        first = seen.setdefault(folded_name(os.path.realpath(path)), path)
        if first != path and not _is_stream(path):
            raise ProbtreeError(
                f"{first} and {path} can be the same file", hint="choose names that differ in more than case"
            )


def _is_same_file(one: os.stat_result, other: os.stat_result) -> bool:
    if one.st_ino and other.st_ino:
        return os.path.samestat(one, other)
    # WebDAV and sshfs-win give every file the number 0. Unlike a path, size and time also see through links.
    return (one.st_size, one.st_mtime_ns) == (other.st_size, other.st_mtime_ns)


def _is_stream(path: str) -> bool:
    """A device or a pipe, which must be written to, not replaced."""
    is_own_output = path.startswith(("/dev/std", "/dev/fd/"))
    return is_own_output or (os.path.exists(path) and not os.path.isfile(path))


def _reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def ending_of(path: FilePath) -> str:
    """In lower case, without its dot."""
    return os.path.splitext(path)[1][1:].lower()
