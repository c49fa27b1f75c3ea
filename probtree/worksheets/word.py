"""A worksheet or its key for Word. Text and equations can be edited; a figure is a picture."""

from __future__ import annotations

import io
from collections.abc import Callable, Hashable, Sequence
from copy import deepcopy
from functools import cache
from itertools import count, repeat, takewhile
from typing import Concatenate, ParamSpec

import docx
from docx.enum.section import WD_HEADER_FOOTER, WD_ORIENT
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT, WD_TAB_LEADER
from docx.image.image import Image
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.shape import CT_Inline
from docx.oxml.table import CT_Tbl
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.parts.hdrftr import FooterPart
from docx.parts.image import ImagePart
from docx.shared import Pt
from docx.table import Table, _Cell
from docx.text.paragraph import Paragraph

from probtree.figure.scene import Scene
from probtree.notation import Node, NumberPolicy, plain
from probtree.notation.nodes import side_by_side, spaced
from probtree.notation.setting import spans
from probtree.progress import with_progress
from probtree.render.archive import without_dates
from probtree.render.typeset import png
from probtree.worksheets.exercise import Exercise, Task, worth
from probtree.worksheets.fitting import Fitted
from probtree.worksheets.omml import add_text, element
from probtree.worksheets.paper import ANSWER_HEIGHT, CM, FOOT, KEY_COLOUR, LINE, MARGIN
from probtree.worksheets.sheet import ANSWER, ANSWER_KEY, DATE, KEY, NAME, SCORE, Handout, Sheet
from probtree.worksheets.variants import answer_tables, printed_sheets

_INK, _GREY = KEY_COLOUR[1:].upper(), "464646"
_INDENT = 0.75 * CM
_POINTS_WIDTH = 2 * CM
_SIDES = ("top", "left", "bottom", "right")
_Arguments = ParamSpec("_Arguments")


def write(handout: Handout, is_key: bool = False) -> bytes:
    writer = _Writer(handout, is_key)
    if is_key:
        writer.add_answer_tables()
    for sheet in with_progress(printed_sheets(handout, is_key), "Writing"):
        writer.add_sheet(sheet)
    about = writer.document.core_properties
    about.title, about.author, about.comments = (
        plain(handout.title(is_key), handout.conventions)[:255],
        "",
        "",
    )
    writer.document.save(archive := io.BytesIO())
    return without_dates(archive)


def _copied_when_repeated(
    add: Callable[Concatenate[_Writer, _Arguments], None],
) -> Callable[Concatenate[_Writer, _Arguments], None]:
    """Variants share most of their blocks, and python-docx makes one far more slowly than it is copied."""

    def adding(writer: _Writer, /, *arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> None:
        key, end = (add, writer._conventions, arguments, *keywords.items()), writer._end
        if key in writer._made:
            for block in writer._made[key]:
                end.addprevious(deepcopy(block))
        else:
            last = end.getprevious()
            add(writer, *arguments, **keywords)
            writer._made[key] = [*takewhile(lambda b: b is not last, end.itersiblings(preceding=True))][::-1]

    return adding


class _Writer:
    """It names its own parts and appends its own paragraphs, since python-docx searches the whole document for each."""

    def __init__(self, handout: Handout, is_key: bool) -> None:
        self._handout, self._is_key, self._conventions = handout, is_key, handout.conventions
        self._width = handout.layout.paper.room()[0]
        self.document, self._picture = docx.Document(), cache(self._new_picture)
        self._ids, self._parts = count(1), count(1)
        self._section, self._is_empty = self.document.sections[0], True
        self._end = self._section._sectPr  # of the body
        self._made: dict[Hashable, list[BaseOxmlElement]] = {}
        self._section.left_margin = self._section.right_margin = self._section.top_margin = Pt(MARGIN)
        self._section.bottom_margin, self._section.footer_distance = Pt(FOOT), Pt(FOOT / 2)
        self._set_styles()

    def add_answer_tables(self) -> None:
        for index, table in enumerate(answer_tables(self._handout)):
            if not index:
                self._start_page(KEY)
                self._paragraph(self._handout.title(is_key=True), "Title")
            self._paragraph(table.heading, "Heading1" if table.heading else None)
            self._grid([table.header, *table.rows])

    def add_sheet(self, sheet: Sheet) -> None:
        self._conventions = self._handout.conventions
        self._start_page(spaced(KEY if self._is_key else sheet.student, sheet.variant_label, by=" · "))
        score = spaced(SCORE, "______ /", NumberPolicy().decimal(sheet.points)) if sheet.points else ""
        name = ANSWER_KEY if self._is_key else sheet.student or "_" * 32
        head = self._paragraph(side_by_side(NAME, "  ", name, "\t", spaced(DATE, "_" * 14, " ", score)))
        title = self._paragraph(spaced(sheet.title, sheet.variant_label, by="\t"), "Title")
        for line in head, title:
            line.paragraph_format.tab_stops.add_tab_stop(Pt(self._width), WD_TAB_ALIGNMENT.RIGHT)
        for exercise in sheet.exercises:
            self._conventions = exercise.conventions
            self._add_exercise(exercise, sheet.heading(exercise))

    def _set_styles(self) -> None:
        styles = self.document.styles
        for name, size, before in (
            ("Normal", 10.5, 0),
            ("Title", 16, 4),
            ("Heading 1", 12.5, 14),
            ("Footer", 8.5, 0),
        ):
            style = styles[name]
            style.element.remove_all("w:rPr")
            style.element.get_or_add_pPr().remove_all("w:pBdr")
            style.font.name, style.font.size, style.font.bold = "Arial", Pt(size), bool(before)
            spacing = style.paragraph_format
            spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(5), 1
        styles["Normal"].element.rPr.append(element("w:lang", val=self._conventions.language))

    def _start_page(self, footer: Node | None = None, sideways: bool = False) -> None:
        if not self._is_empty:
            self._empty_paragraph()._p.set_sectPr(self._end.clone())
            self._end.remove_all("w:footerReference")
        section, paper, self._is_empty = self._section, self._handout.layout.paper, False
        section.orientation = WD_ORIENT.LANDSCAPE if sideways else WD_ORIENT.PORTRAIT
        section.page_width, section.page_height = map(Pt, paper[::-1] if sideways else paper)
        if footer is not None:
            root, name = element("w:ftr", element("w:p")), PackURI(f"/word/footer{next(self._parts)}.xml")
            part = FooterPart(name, CONTENT_TYPE.WML_FOOTER, root, self.document.part.package)
            self._end.add_footerReference(
                WD_HEADER_FOOTER.PRIMARY, self._link(part, RELATIONSHIP_TYPE.FOOTER)
            )
            root[0].style = "Footer"
            add_text(Paragraph(root[0], self.document), footer, self._conventions, _GREY)

    def _link(self, part: Part, kind: str) -> str:
        link: str = part.partname.filename.partition(".")[0]
        self.document.part.load_rel(kind, part, link)
        return link

    def _empty_paragraph(self) -> Paragraph:
        self._end.addprevious(element("w:p"))
        return Paragraph(self._end.getprevious(), self.document)

    def _paragraph(self, node: Node, style: str | None = None, indent: float = 0) -> Paragraph:
        """It stays on the page of what follows."""
        paragraph = self._empty_paragraph()
        if style:
            paragraph._p.style = style
        paragraph.paragraph_format.keep_with_next, paragraph.paragraph_format.left_indent = True, Pt(indent)
        add_text(paragraph, node, self._conventions)
        return paragraph

    def _add_exercise(self, exercise: Exercise, heading: Node) -> None:
        if heading:
            self._paragraph(heading, "Heading1")
        for text in exercise.paragraphs:
            self._paragraph(text)
        for name, lines, table in exercise.givens:
            self._item(name, tuple(lines or [""]), 3 * CM, 3 * CM)
            if table:
                self._grid(table)
        if exercise.figure:
            self._add_figure(exercise.figure, worth(exercise.figure_points))
        outer = _INDENT * exercise.is_numbered
        workings = (working.lines for working in exercise.workings()) if self._is_key else repeat(())
        for task, working in zip(exercise.tasks, workings, strict=False):
            if task.lead:
                self._item(task.number, tuple(task.lead), outer, outer)
            indent = outer + _INDENT * bool(task.letter)
            labels = list(filter(None, ("" if task.lead else task.number, task.letter)))
            points = worth(task.question.points)
            self._item("\t".join(labels), tuple(task.paragraphs), indent, _INDENT * len(labels), points)
            if task.result:
                answer = task.answer if self._is_key else ""
                self._add_box(task.room, task.answer_width, indent, answer, tuple(working))
            else:
                self._add_lines(task, indent)

    @_copied_when_repeated
    def _item(
        self, label: Node, texts: tuple[Node, ...], indent: float, hang: float, points: Node = ""
    ) -> None:
        """Paragraphs with a bold label before them, and the points at the right margin."""
        first = last = self._paragraph(side_by_side(label, "\t") if label else "", indent=indent)
        for run in first.runs:
            run.bold = True
        add_text(first, texts[0], self._conventions)
        shape = first.paragraph_format
        shape.first_line_indent, shape.space_before = Pt(-hang), Pt(7)
        if hang > _INDENT and points:
            shape.tab_stops.add_tab_stop(Pt(_INDENT))
        for text in texts[1:]:
            last = self._paragraph(text, indent=indent)
        if points:
            last.paragraph_format.tab_stops.add_tab_stop(Pt(self._width), WD_TAB_ALIGNMENT.RIGHT)
            add_text(last, side_by_side("\t", points), self._conventions, _GREY)

    def _add_figure(self, figure: Fitted, points: Node) -> None:
        if figure.sideways:
            self._start_page(sideways=True)
        if figure.prompt:
            self._item("", (figure.prompt,), 0, 0, points)
        scene = figure.scene(self._is_key)
        across, down = self._handout.layout.paper.room(figure.sideways)
        width = min(figure.untrimmed_width, across, (down - 1.5 * CM) * scene.width / scene.height)
        paragraph = self._empty_paragraph()
        paragraph.alignment, paragraph.paragraph_format.keep_with_next = WD_ALIGN_PARAGRAPH.CENTER, True
        link, image = self._picture(scene)
        picture = CT_Inline.new_pic_inline(
            next(self._ids), link, image.filename, *image.scaled_dimensions(Pt(width))
        )
        picture.docPr.set("descr", scene.alt)
        paragraph.add_run().element.add_drawing(picture)
        if figure.sideways:
            self._start_page()

    def _new_picture(self, scene: Scene) -> tuple[str, Image]:
        image = Image.from_blob(png(scene, "builtin"))
        part = ImagePart.from_image(image, PackURI(f"/word/media/image{next(self._parts)}.png"))
        return self._link(part, RELATIONSHIP_TYPE.IMAGE), image

    def _add_lines(self, task: Task, indent: float) -> None:
        if self._is_key and task.answer:
            add_text(self._paragraph("", indent=indent), task.answer, self._conventions, _INK)
            return
        for _ in range(round(task.room / LINE)):
            (paragraph := self._empty_paragraph()).add_run("\t")
            shape = paragraph.paragraph_format
            shape.left_indent, shape.space_before, shape.space_after = Pt(indent), Pt(LINE - 12), Pt(0)
            shape.tab_stops.add_tab_stop(Pt(self._width), WD_TAB_ALIGNMENT.RIGHT, WD_TAB_LEADER.DOTS)

    @_copied_when_repeated
    def _add_box(
        self, room: float, answer_width: float, indent: float, answer: Node, working: tuple[Node, ...]
    ) -> None:
        """The room for the working, over the box for the answer."""
        width = self._width - indent
        own = min(answer_width, width - _POINTS_WIDTH)
        table = Table(CT_Tbl.new_tbl(2, 2, Pt(width)), self.document)
        table.autofit = False
        table._tbl.tblPr.insert_element_before(
            element("w:tblInd", w=round(20 * indent), type="dxa"), "w:tblLayout"
        )
        table._tbl.tblPr.insert_element_before(_borders("w:tblBorders", 4, "787878"), "w:tblLayout")
        for column, size in zip(table.columns, (width - own, own), strict=True):
            column.width = Pt(size)
            for cell in column.cells:
                cell.width = Pt(size)
        for row, height in zip(table.rows, (room, ANSWER_HEIGHT), strict=True):
            row.height = Pt(height)
        (name, box), space = table.rows[1].cells, table.cell(0, 0).merge(table.cell(0, 1))
        box._tc.get_or_add_tcPr().append(_borders("w:tcBorders", 8, "000000"))
        self._fill(name, ANSWER, WD_ALIGN_PARAGRAPH.RIGHT)
        self._fill(box, answer, WD_ALIGN_PARAGRAPH.CENTER, _INK)
        for index, line in enumerate(working):
            add_text(space.add_paragraph() if index else space.paragraphs[0], line, self._conventions, _INK)
        for paragraph in space.paragraphs:
            shape = paragraph.paragraph_format
            shape.keep_with_next, shape.space_before, shape.space_after = True, Pt(4), Pt(0)
        self._end.addprevious(table._tbl)

    def _fill(
        self, cell: _Cell, node: Node, alignment: WD_ALIGN_PARAGRAPH, colour: str | None = None
    ) -> None:
        cell.vertical_alignment, paragraph = WD_CELL_VERTICAL_ALIGNMENT.CENTER, cell.paragraphs[0]
        paragraph.alignment = alignment
        paragraph.paragraph_format.space_before = paragraph.paragraph_format.space_after = Pt(2)
        add_text(paragraph, node, self._conventions, colour)

    def _grid(self, rows: Sequence[Sequence[Node]]) -> None:
        """The first row holds the headings, and is repeated on each page."""
        table = self.document.add_table(len(rows), len(rows[0]), "Table Grid")
        table.rows[0]._tr.get_or_add_trPr().append(element("w:tblHeader"))
        for row, nodes in zip(table.rows, rows, strict=True):
            for cell, node in zip(row.cells, nodes, strict=True):
                text = side_by_side(*spans(node, self._conventions))  # which wraps, as a formula would not
                self._fill(cell, text, WD_ALIGN_PARAGRAPH.CENTER)


def _borders(tag: str, eighths: int, colour: str) -> BaseOxmlElement:
    return element(tag, *(element(f"w:{side}", val="single", sz=eighths, color=colour) for side in _SIDES))
