"""Which column of a class's file answers which question. In doubt, the teacher is asked."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Mapping
from difflib import SequenceMatcher
from typing import NamedTuple

from probtree.errors import Problems, ProbtreeError, listing
from probtree.grade.answers.words import EVENT_WORDS, NEGATING, any_of, inflected, says_more
from probtree.grade.classes.names import NAME_HEADING, asks_name
from probtree.grade.paper import LETTER, LETTERED, NUMBERED, Item, Paper
from probtree.query.grammar import functions
from probtree.read.tables.table import HeadingTest, Table
from probtree.text import shortened

_LABEL = rf"(?:{LETTERED.pattern}(?=[.):])|{NUMBERED.pattern})"
_LABELLED = re.compile(rf"(?P<label>{_LABEL})(?:[.):]+ ?| [-–] |(?<=\D\d) )(?P<wording>\D.*)", re.IGNORECASE)
_CALL = re.compile(r"\b(\w+(?=\()|P(?= \())")
_SIDE_COLUMN = re.compile(
    r"(?:^|\W)(?:score|feedback|comments?|(?<!\d )(?:points|marks?)|notes?|working|time(?: taken)?|confidence"
    r"|attempts|difficulty|seconds|barème|(?<!\d )punkte|rechenweg|kommentar|commentaires?|correct(?=\?))(?: \([^()]*\))?\W*$"
    r"|^(?:points|feedback|score|marks?|working|comments?)\b"
    r"|^\W*(?:(?:model|correct|right|expected) answer|expected|(?:answer )?key|corrigé|musterlösung)\W*$",
    re.IGNORECASE,
)
_POINTS_NOTE = re.compile(r"[(\[]\d+ ?(?:marks?|points?|pts?|punkte?)[)\]]", re.IGNORECASE)
_RESPONSE = re.compile(
    r"(?:response|answer|r[ée]ponse|antwort|antwoord|respuesta|risposta) (\d+)", re.IGNORECASE
)
_DENIAL = rf"{NEGATING}|n t\b|{any_of('neither none')}"
_CANVAS_QUESTION = re.compile(r"(\d+): (.*)")


class _Column(NamedTuple):
    """A heading, parted into a question's number and its wording. Either may be empty."""

    at: int
    label: str
    wording: str
    is_question: bool = False  # by the export's layout


def heading_test(paper: Paper, given: Collection[str]) -> HeadingTest:
    """Whether a cell is a heading of a class's file. Nothing that a student could answer is."""
    known = {_words(text) for text in (*given, *(asked.question.text or "" for asked in paper.asked))} - {()}

    def is_heading(cell: str) -> bool:
        labelled = _LABELLED.fullmatch(cell)
        is_label = cell[:1].isalpha() and (NUMBERED.fullmatch(cell) or LETTERED.fullmatch(cell.rstrip(")")))
        is_query = cell.endswith(")") and re.fullmatch(r"P ?\([^()]*(?:\([^()]*\)[^()]*)*\)", cell)
        wording = labelled["wording"] if labelled else cell
        is_part = len(cell) > 1 and paper.parts(cell)
        is_known = NAME_HEADING.fullmatch(cell) or _words(wording) in known
        return bool(is_label or is_part or is_query or is_known)

    return is_heading


def question_columns(
    paper: Paper, table: Table, rows: list[list[str]], given: Mapping[str, object], names: list[int]
) -> dict[int, Item]:
    """The teacher's word comes first, then a question's text or query, then a number in the heading."""
    settled = {table.column(heading): question for heading, question in given.items()}
    matcher = _Matcher(paper, table, rows)
    for index, question in settled.items():
        if str(question).lower() != "none":
            matcher.assign(index, paper.find(str(question), table.heading_place(index)))
    columns = [_as_part(paper, column) for column in _columns(table.header, rows)]
    matcher.match([column for column in columns if column.at not in (*settled, *names)], columns)
    if not matcher.items:
        raise ProbtreeError(
            f"no column of {table.name} is headed by a question: it has {listing(filter(None, table.header))}",
            table.heading_place(0),
            "head each column with a query, such as P(A | B), or a number, such as Q2; or say which is which "
            'with --column "HEADING=2"',
        )
    return dict(sorted(matcher.items.items()))


def _columns(header: list[str], rows: list[list[str]]) -> list[_Column]:
    """The columns that may hold answers, without those that an export adds beside each question."""
    columns = {index: _parted(index, heading) for index, heading in enumerate(header) if heading}
    headings = set(header) - {""}
    for index, heading in enumerate(header):
        # Google's "… [Score]" and Microsoft's "Points - …", in any language.
        stems = (heading.rpartition(" [")[0] if heading.endswith("]") else "", heading.partition(" - ")[2])
        canvas = _CANVAS_QUESTION.fullmatch(heading)
        if headings.intersection(stems):
            columns.pop(index, None)
        elif canvas and (len(canvas[1]) > 2 or "n correct" in headings):
            columns[index] = _Column(index, "", canvas[2], is_question=True)
            if re.fullmatch(r"[\d.,]+", "".join(header[index + 1 : index + 2])):
                del columns[index + 1]  # headed by the question's points
        elif header[index - 1] == "ItemType":  # Canvas's New Quizzes
            columns[index] = _Column(index, "", heading, is_question=True)
        elif (response := _RESPONSE.fullmatch(heading)) and index - 1 in columns:
            # Moodle's "Question 1" stands before "Response 1", with the wording in its cells.
            before = NUMBERED.fullmatch(header[index - 1])
            if before and before[1] == response[1]:
                del columns[index - 1]
                wordings = dict.fromkeys(" ".join(row[index - 1].split()) for row in rows)
                columns[index] = _Column(index, heading, "\n".join(w for w in wordings if w.strip("-")), True)
    return list(columns.values())


def _parted(index: int, heading: str) -> _Column:
    bare = _POINTS_NOTE.sub("", heading).strip(" .):*")
    if (NUMBERED.fullmatch(bare) or LETTERED.fullmatch(bare)) and not re.fullmatch(r"0.*|\d{4,}", bare):
        return _Column(index, bare, "")
    if labelled := _LABELLED.fullmatch(heading):
        return _Column(index, labelled["label"], labelled["wording"])
    return _Column(index, "", heading)


def _as_part(paper: Paper, column: _Column) -> _Column:
    """A column headed `b`, `(b)` or `Part b`, with or without the wording."""
    label, bracket, wording = _POINTS_NOTE.sub("", column.wording).strip().partition(")")
    letter = LETTER.fullmatch(label.strip(" .:"))
    if column.label or not letter or not paper.parts(label + bracket):
        return column
    return column._replace(label=f"({letter[1]})", wording=wording.strip(" .:*"))


def _words(text: str) -> tuple[str, ...]:
    """What must agree between two copies of a wording: words, numbers and signs, but not case or punctuation."""
    plain = unicodedata.normalize("NFKC", _POINTS_NOTE.sub("", text)).casefold()
    return tuple(re.findall(r"\w+|[<>=≤≥≠¬|+∩∪]|-(?=\d)|(?<!\w)-(?!\w)", plain))


def _in_order_of(text: str, words: list[str]) -> list[str]:
    return sorted(words, key=lambda word: next(re.finditer(word, text)).start())


class _Matcher:
    def __init__(self, paper: Paper, table: Table, rows: list[list[str]]) -> None:
        self.paper, self.table, self.rows = paper, table, rows
        self.items: dict[int, Item] = {}
        self.texts = {asked.number: _words(asked.question.text or "") for asked in paper.asked}
        self.introductions = {a.number: _words(a.answerer.scenario.text or "") for a in paper.asked}
        outcomes = (name for a in paper.answerers for stage in a.scenario.stages for name in stage.outcomes)
        self.outcomes = [inflected(name) for name in dict.fromkeys(outcomes) if len(name) > 1]

    def assign(self, index: int, item: Item | None) -> None:
        if item is None:
            return
        for other, taken in self.items.items():
            if item is taken or (item.number and item.number == taken.number):
                heading, first = self.table.header[index], self.table.header[other]
                raise ProbtreeError(
                    f"'{heading}' is a second column for one question, after '{first}'",
                    self.table.heading_place(index),
                    f'leave one out with --column "{heading}=none", or give it another number',
                )
        self.items[index] = item

    def match(self, open_columns: list[_Column], columns: list[_Column]) -> None:
        problems = Problems()
        for column in open_columns:
            with problems.collect():
                self.assign(column.at, self._by_content(column))
        problems.raise_any()
        is_renumbered = any(map(self._is_renumbered, columns))
        for column in open_columns:
            if column.at not in self.items:
                with problems.collect():
                    self.assign(column.at, self._by_label(column, is_renumbered))
        problems.raise_any()
        for column in open_columns:
            if column.at in self.items:
                self._refuse_spanning(column.at)

    def _refuse_spanning(self, index: int) -> None:
        """A heading over two columns, such as working and answer, does not say which of them to mark."""
        header, beside = self.table.header, index + 1
        is_unheaded = not "".join(header[beside : beside + 1]) and beside not in self.items
        cells = ["".join(row[beside : beside + 1]) for row in self.rows]
        # Past the last heading, stray numbers are shifted cells unless a subheading stands over them.
        has_place = any(header[beside:]) or (cells[0].isalpha() and self.rows[0][index].isalpha())
        if is_unheaded and has_place and any(re.search(r"\d", cell) for cell in cells):
            number, heading = self.items[index].number or 1, header[index]
            raise ProbtreeError(
                f"'{shortened(heading, 80)}' stands over two columns: which holds the answers?",
                self.table.heading_place(index),
                f'say so with --column "#{index + 1}={number}", or with --column "#{index + 1}=none" '
                f'--column "#{beside + 1}={number}"',
            )

    def _by_content(self, column: _Column) -> Item | None:
        """By a question's text or a query. A heading that is meant as a query and is wrong is an error."""
        found = {self._with_text(wording) for wording in column.wording.split("\n")}
        if len(found) > 1:
            raise ProbtreeError(
                f"the students had different questions under '{self.table.header[column.at]}'",
                self.table.heading_place(column.at),
                "check each set of questions from a file of its own",
            )
        if number := found.pop() or self._with_text(self.table.header[column.at]):
            return self.paper.find(number)
        query = _POINTS_NOTE.sub("", column.wording).rstrip("=?:* ")
        is_asked = query and any(query == asked.question.ask for asked in self.paper.asked)
        is_call = any(map(functions.find, _CALL.findall(query))) and not _SIDE_COLUMN.search(query)
        if not (is_asked or is_call):
            return None
        query = re.sub(r"^(?:find|calculate|compute|work out|what is) ", "", query, flags=re.I).rstrip(".")
        try:
            return self.paper.by_query(query, self.table.heading_place(column.at))
        except ProbtreeError:
            if column.label or column.is_question:
                return None  # a sentence that mentions a query
            raise

    def _fixed(self, words: tuple[str, ...]) -> list[str]:
        """The words that are the same in every variant."""
        varies = any(answerer.scenario.templates for answerer in self.paper.answerers)
        return [word for word in words if not (varies and word.isdecimal())]

    def _with_text(self, wording: str) -> str | None:
        words = self._fixed(_words(wording))
        spellings = {n: (text, self.introductions[n] + text) for n, text in self.texts.items() if text}
        found = [number for number, texts in spellings.items() if words in map(self._fixed, texts)]
        return found[0] if len(found) == 1 else None

    def _is_renumbered(self, column: _Column) -> bool:
        """Whether this column shows that the form's numbers are not those of the questions."""
        if not (column.label and column.wording):
            return False
        if column.at not in self.items:
            return asks_name(column.wording) and self._number(column) is not None
        return self.items[column.at].number != self._number(column)

    def _number(self, column: _Column) -> str | None:
        try:
            return self.paper.find(column.label).number
        except ProbtreeError:
            return None

    def _by_label(self, column: _Column, is_renumbered: bool) -> Item | None:
        """None for a column that holds no answers."""
        if column.label and not column.wording:
            if is_renumbered and (column.is_question or column.label[0].isdigit()):
                raise self._doubt(column, {})
            return self.paper.find(column.label, self.table.heading_place(column.at))
        if not column.is_question and _SIDE_COLUMN.search(column.wording):
            return None
        cells = [row[column.at] for row in self.rows if row[column.at].strip()]
        has_numbers = any(re.search(r"\d", cell) for cell in cells)
        if asks_name(column.wording) and not has_numbers:
            return None
        likeness = self._likeness(column.wording)
        if column.label and not is_renumbered and self._agrees(column, likeness):
            item = self.paper.find(column.label)
            holds_counts = item.is_probability and "".join(map(str.strip, cells)).isdecimal()
            if holds_counts and "%" not in column.wording and not likeness.get(item.number or ""):
                raise self._doubt(column, likeness)  # `1. How old are you?`
            if has_numbers or not cells or any(item.judge.check(c).verdict != "unreadable" for c in cells):
                return item
            raise self._doubt(column, likeness)
        taken = {item.number for item in self.items.values()}
        likeness = {number: part for number, part in likeness.items() if number not in taken}
        resembles = len(_words(column.wording)) > 3 and max(likeness.values(), default=0) > 0.5
        is_numbered = bool(column.label or column.is_question)
        if resembles or (is_numbered and (has_numbers or not is_renumbered) and (likeness or not self.texts)):
            raise self._doubt(column, likeness)
        return None

    def _likeness(self, wording: str) -> dict[str, float]:
        """For each question, the part of the wording's words that its text has too."""
        words = set(_words(wording))
        likeness = {}
        for number, text in self.texts.items():
            own = words - (set(self.introductions[number]) - set(text))
            likeness[number] = len(own.intersection(text)) / max(1, len(own))
        return likeness

    def _agrees(self, column: _Column, likeness: dict[str, float]) -> bool:
        """A form numbers all that it asks, so a bare number needs support from the wording. `Q2` only needs no rival."""
        if (number := self._number(column)) is None:
            return False
        text, introduction, asked = self.texts[number], self.introductions[number], _words(column.wording)
        if asked[: len(introduction)] == introduction:
            asked = asked[len(introduction) :]
        if text and self._is_another_event(asked, text):
            return False
        said, written = (set(filter(str.isdecimal, self._fixed(words))) for words in (asked, text))
        if column.label[0].isdigit() and said and written and not said & written:
            return False  # about other numbers
        own, best = likeness[number], max(likeness.values())
        if column.label[0].isalpha() or not text:
            return own == best or best <= 0.5
        return own == best > 1 / 3

    def _is_another_event(self, heading: tuple[str, ...], question: tuple[str, ...]) -> bool:
        """Whether the heading is the text with words exchanged, adds an outcome or a bound, or differs by a denial."""
        copy = SequenceMatcher(None, self._fixed(heading), self._fixed(question))
        edits = {edit for edit, *_ in copy.get_opcodes()}
        if copy.ratio() > 0.75 and ("replace" in edits or {"insert", "delete"} <= edits):
            return True
        asked, text = " ".join(heading), " ".join(question)
        is_whole = len(heading) > 4  # a short heading may leave a denial out
        shared = [word for word in self.outcomes if re.search(word, asked) and re.search(word, text)]
        if is_whole and _in_order_of(asked, shared) != _in_order_of(text, shared):
            return True  # the condition may be turned round
        if is_whole and re.search(_DENIAL, text) and not re.search(_DENIAL, asked):
            return True
        return says_more(asked, text, [_DENIAL, *self.outcomes, *EVENT_WORDS.values()])

    def _doubt(self, column: _Column, likeness: dict[str, float]) -> ProbtreeError:
        heading = self.table.header[column.at]
        name = heading if len(heading) <= 80 and '"' not in heading else f"#{column.at + 1}"
        likeliest = max(likeness, key=likeness.__getitem__, default="1")
        return ProbtreeError(
            f"which question does the column '{shortened(heading, 80)}' answer?",
            self.table.heading_place(column.at),
            f'say so with --column "{name}={likeliest}" or another number, or leave it out with --column "{name}=none"',
        )
