"""Packs probtree and its libraries as bytecode. It runs under Pyodide."""

import gzip
import json
import marshal
import shutil
import sys
from collections.abc import Iterable
from importlib.util import MAGIC_NUMBER
from pathlib import Path, PurePath
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from on_demand import FONTS, install

CHECKOUT = Path("/checkout")
BUILD = CHECKOUT / "web/build"
PACKS = BUILD / "packs"
STANDARD_LIBRARY = "/lib/python{}{}.zip".format(*sys.version_info)
_UNUSED_FOLDERS = {"tests", "benchmarks", "__pycache__", "fonts", "cli", "include", "f2py"}
_UNUSED_ENDINGS = (".pyi", ".pyx", ".pxd", ".a", ".pot", "-linux-gnu.so")

File = tuple[PurePath, bytes]


def libraries() -> None:
    wheels = BUILD / "wheels"
    for record in wheels.glob("*.dist-info/RECORD"):
        name = record.parent.name.partition("-")[0].replace("pyyaml", "yaml")
        files = (PurePath(line.partition(",")[0]) for line in record.read_text().splitlines())
        kept = (f for f in files if f.parts[0] in (name, f"{name}.py") or "licen" in str(f).lower())
        _write(name, (_compiled(f, (wheels / f).read_bytes()) for f in kept if _is_used(f)))


def probtree() -> None:
    """The page's first requests are made here as it makes them, to see which standard modules they need."""
    files = (path.relative_to(CHECKOUT) for path in (CHECKOUT / "probtree").rglob("*") if path.is_file())
    _write("probtree", (_compiled(f, (CHECKOUT / f).read_bytes()) for f in files if _is_used(f)))
    packs = {path.stem: [path.stem] for path in sorted(PACKS.glob("*.pack"))}
    install(json.dumps(packs), lambda name: (PACKS / f"{name}.pack").read_bytes())
    shutil.copytree(CHECKOUT / "probtree/fonts", FONTS)
    first = {"text": (CHECKOUT / "trees/rain.yaml").read_text(), "options": {"language": "fr"}}
    _ask("draw", first)
    _ask("exercise", first, narrow=False)
    at_once = _imported()
    _write_gallery()
    packs["stdlib-rest"] = _split_standard_library(at_once, later=_imported())
    (BUILD / "modules.json").write_text(json.dumps(packs))


def _ask(name: str, work: object, **values: object) -> Any:
    from probtree.browser.requests import respond

    reply = json.loads(respond(name, json.dumps({"work": work, **values})))
    if "problems" in reply:
        raise ValueError(reply["problems"][0]["message"])
    return reply["value"]


def _write_gallery() -> None:
    """An example that needs the installed command is left out."""
    examples = []
    for path in sorted((CHECKOUT / "trees").glob("*.yaml")):
        work = {"text": path.read_text(), "options": {}}
        try:
            about, drawing, _ = (_ask(name, work) for name in ("describe", "draw", "answer"))
        except ValueError as error:
            if "installed probtree command" not in str(error):
                raise
        else:
            examples.append(
                {
                    "name": path.stem,
                    "title": about["title"],
                    "text": work["text"],
                    "picture": drawing["frames"][-1],
                }
            )
    (BUILD / "examples.json").write_text(json.dumps(examples))


def _imported() -> set[PurePath]:
    paths = (PurePath(getattr(module, "__file__", None) or "") for module in sys.modules.values())
    return {path.relative_to(STANDARD_LIBRARY) for path in paths if path.is_relative_to(STANDARD_LIBRARY)}


def _split_standard_library(at_once: set[PurePath], later: set[PurePath]) -> list[str]:
    """Returns the modules that are left to be fetched on demand."""
    with ZipFile(STANDARD_LIBRARY) as archive:
        files = {PurePath(name): archive.read(name) for name in archive.namelist() if name[-1] != "/"}
    # Pyodide opens this one itself, as a zip file, and needs its own docstrings as it starts.
    with ZipFile(PACKS / "stdlib.pack", "w") as archive:
        for source in sorted(at_once):
            file, content = _compiled(source, files.pop(source), 0 if "pyodide" in str(source) else 2)
            archive.writestr(ZipInfo(str(file)), content, ZIP_DEFLATED)
    _write("stdlib-rest", (_compiled(*file) if file[0] in later else file for file in files.items()))
    return [".".join(file.with_suffix("").parts).removesuffix(".__init__") for file in files]


def _is_used(file: PurePath) -> bool:
    return _UNUSED_FOLDERS.isdisjoint(file.parts) and not file.name.endswith(_UNUSED_ENDINGS)


def _write(name: str, files: Iterable[File]) -> None:
    """Contents by folder and name, compressed as a whole: smaller than a zip file, and quicker to unpack."""
    folders: dict[str, dict[str, bytes]] = {}
    for file, content in sorted(files):
        folders.setdefault(str(file.parent), {})[file.name] = content
    PACKS.mkdir(exist_ok=True)
    (PACKS / f"{name}.pack").write_bytes(gzip.compress(marshal.dumps(folders), 6, mtime=0))


def _compiled(file: PurePath, content: bytes, optimize: int = 2) -> File:
    if file.suffix != ".py":
        return file, content
    code = compile(content, str(file), "exec", dont_inherit=True, optimize=optimize)
    return file.with_suffix(".pyc"), MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
