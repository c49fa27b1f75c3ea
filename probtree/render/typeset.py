"""PNG and PDF, made by typst from SVG with the shipped fonts. Worksheets use the same converter."""

from __future__ import annotations

import json
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from probtree.errors import ProbtreeError, listing
from probtree.figure import fonts
from probtree.figure.page import require_room
from probtree.figure.scene import SYSTEM_FONT, Item, Run, Scene, Text
from probtree.render.graphviz import svg_of

if TYPE_CHECKING:
    import typst

_PIXELS_PER_POINT = (3, 2, 1.5, 1)  # a larger figure gets fewer
_ENOUGH_PIXELS = 12_000_000
_PAGES = b"""
#let data = json(bytes(sys.inputs.data))
#set document(title: if data.title != "" { data.title }, date: none)
#set text(lang: data.language)
#set page(width: data.width * 1pt, height: data.height * 1pt, margin: 0pt, fill: none)
#for (number, alt) in data.alts.enumerate() {
  page(place(image(bytes(sys.inputs.at(str(number))), format: "svg", width: data.width * 1pt, alt: alt)))
}
"""


def png(scene: Scene, engine: str, width: int | None = None) -> bytes:
    """`width` is in pixels."""
    area = scene.width * scene.height
    require_room("png", scene.width, scene.height)
    scale = next((each for each in _PIXELS_PER_POINT if area * each**2 <= _ENOUGH_PIXELS), 1)
    return _convert([scene], engine, "png", 72 * (width / scene.width if width else scale))


def pdf(frames: Sequence[Scene], engine: str) -> bytes:
    return _convert(frames, engine, "pdf")


def compile_document(
    source: bytes,
    inputs: Mapping[str, str],
    text: str = "",
    format: Literal["pdf", "png"] = "pdf",
    ppi: float | None = None,
) -> bytes:
    """Compile typst source, which reads users' text from `sys.inputs`.

    `text` is all that will be printed. Only if the shipped fonts lack some of it are the system's fonts read.
    """
    foreign = {character for character in set(text) if _is_foreign(character)}
    _system_families(foreign)
    font_paths = _fonts(bool(foreign))
    import typst

    try:
        compiler = typst.Compiler(source, font_paths=font_paths, sys_inputs=dict(inputs))
        written = compiler.compile(format=format, ppi=ppi, timestamp=0)
    except typst.TypstError as error:
        raise ProbtreeError(f"typst could not write the {format.upper()}: {error.message}") from None
    assert isinstance(written, bytes)
    return written


def free_memory() -> None:
    """typst keeps what it has laid out until ten more documents have been compiled."""
    font_paths = _fonts(False)
    import typst

    for _ in range(11):
        typst.Compiler(b" ", font_paths=font_paths).compile(format="svg")


def with_system_fonts(scene: Scene) -> Scene:
    """The scene with a font of this machine named for all text that the shipped fonts lack."""
    families = _system_families(set(_foreign_text([scene])))
    if not families:
        return scene

    def named(run: Run) -> Run:
        if run.font != SYSTEM_FONT:
            return run
        return run._replace(font=next((families[c] for c in run.text if c in families), SYSTEM_FONT))

    def restyled(item: Item) -> Item:
        return item._replace(runs=tuple(map(named, item.runs))) if isinstance(item, Text) else item

    return scene._replace(items=tuple(map(restyled, scene.items)))


def _convert(
    frames: Sequence[Scene], engine: str, format: Literal["pdf", "png"], ppi: float | None = None
) -> bytes:
    first = frames[0]
    data = {
        "title": first.title,
        "language": first.language.partition("-")[0],
        "width": first.width,
        "height": first.height,
        "alts": [f.alt for f in frames],
    }
    pages = {
        str(number): svg_of(with_system_fonts(frame), engine).decode() for number, frame in enumerate(frames)
    }
    return compile_document(_PAGES, {"data": json.dumps(data), **pages}, _foreign_text(frames), format, ppi)


def _foreign_text(frames: Iterable[Scene]) -> str:
    texts = (item for frame in frames for item in frame.items if isinstance(item, Text))
    return "".join(run.text for text in texts for run in text.runs if run.font == SYSTEM_FONT)


def _is_foreign(character: str) -> bool:
    is_invisible = unicodedata.category(character) in ("Cc", "Cf") or "\ufe00" <= character <= "\ufe0f"
    return not is_invisible and fonts.family_of(character, False) == SYSTEM_FONT


@cache
def _fonts(with_system: bool) -> typst.Fonts:
    """Every use of typst starts here, so this is where its absence is reported."""
    try:
        import typst
    except ImportError:
        raise ProbtreeError(
            "PNG and PDF need the package typst, which is not installed",
            hint="write another format, such as .svg, or run 'pip install typst'; on Windows on Arm, use an x64 Python",
        ) from None
    return typst.Fonts(with_system, False, [fonts.FOLDER])


def _system_families(characters: set[str]) -> dict[str, str]:
    """A family for each character that needs one. Where there is none, an error rather than an empty box."""
    missing = set(filter(_is_foreign, characters))
    if not missing:
        return {}
    families: dict[str, str] = {}
    # A plain sans-serif face matches the rest of the figure best. macOS's LastResort is all boxes.
    for face in sorted(
        _fonts(True).fonts(), key=lambda f: ("Sans" not in f.family, "Mono" in f.family, f.family)
    ):
        if missing and face.path and "LastResort" not in face.family:
            font = fonts.load(Path(face.path), face.index)
            found = {character for character in missing if font.get_nominal_glyph(ord(character))}
            families |= dict.fromkeys(found, face.family)
            missing -= found
    if missing:
        named = listing(f"'{character}' (U+{ord(character):04X})" for character in sorted(missing))
        raise ProbtreeError(
            f"no font on this machine can draw {named}",
            hint="install a font for that script (the Noto fonts cover all), or write .svg, .pptx or .html",
        )
    return families
