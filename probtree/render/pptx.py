"""A figure as a PowerPoint file: a slide of editable shapes for each frame."""

from __future__ import annotations

from collections.abc import Sequence
from io import BytesIO

import pptx
from pptx.dml.color import RGBColor
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.presentation import Presentation
from pptx.util import Pt

from probtree.figure.page import require_room, slide_scale, slide_size
from probtree.figure.scene import Scene, Text
from probtree.render.archive import without_dates
from probtree.render.drawingml import Slide

_MOST_ENLARGED = 1.75


def write(frames: Sequence[Scene]) -> bytes:
    whole = frames[-1]
    width, height = slide_size(whole.aspect)
    scale = min(slide_scale(whole.width, whole.height, whole.aspect), _MOST_ENLARGED)
    sizes = (item.size for frame in frames for item in frame.items if isinstance(item, Text))
    require_room("pptx", whole.width, whole.height, min(sizes, default=height), whole.aspect)
    origin = (width - scale * whole.width) / 2, (height - scale * whole.height) / 2
    deck = _empty_deck(whole.title, width, height)
    for frame in frames:
        slide = deck.slides.add_slide(
            deck.slide_layouts.get_by_name("Title Only" if frame.title else "Blank")
        )
        if frame.background:
            slide.background.fill.solid()
            slide.background.fill.fore_color.rgb = RGBColor.from_string(frame.background[1:])  # type: ignore[no-untyped-call]
        # python-pptx has no calls for alt text, scripts or line ends, and adds shapes in quadratic time.
        elements = "".join(Slide(frame, scale, origin).elements())
        shapes = slide.shapes.element
        for placeholder in list(slide.placeholders):
            shapes.remove(placeholder.element)
        shapes.extend(parse_xml(f"<p:spTree {nsdecls('a', 'p')}>{elements}</p:spTree>"))
    saved = BytesIO()
    deck.save(saved)
    return without_dates(saved)


def _empty_deck(title: str, width: float, height: float) -> Presentation:
    """The library's 4:3 template, reshaped and rid of its author's traces."""
    deck = pptx.Presentation()
    stretch = Pt(width) / (deck.slide_width or 1)
    deck.slide_width, deck.slide_height = Pt(width), Pt(height)
    deck.element.sldSz.attrib.pop("type")
    for page in (deck.slide_master, *deck.slide_layouts):
        for frame in page.element.xpath(".//p:sp//a:xfrm"):
            frame.x, frame.cx = round(frame.x * stretch), round(frame.cx * stretch)
    for owner in (deck.part, deck.part.package):
        for kind in (RELATIONSHIP_TYPE.THUMBNAIL, RELATIONSHIP_TYPE.PRINTER_SETTINGS):
            for key in [key for key, link in owner._rels.items() if link.reltype == kind]:
                owner.drop_rel(key)
    about = deck.core_properties
    about.title, about.last_modified_by, about.comments = title[:255], "", ""
    return deck
