"""The keys that make a scenario an exercise: its questions with their parts, and the figure to fill in."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction
from string import ascii_lowercase
from typing import Any

from probtree.errors import Place, ProbtreeError, listing
from probtree.model.exercise import ExerciseFigure, FigureKind, Precision, Question
from probtree.query import Names, parse_query
from probtree.read.forks import Context
from probtree.read.nodes import TRUTHS, DocumentNode

QUESTION_KEYS = ("ask", "text", "answer", "tolerance", "precision", "points", "marks", "lines")
FIGURE_KEYS = ("figure", "joints", "counts", "blank", "reverse", "text", "points", "marks")
FIGURES = ("auto", "tree", "tree without joints", "frequency tree", "table", "none")
BLANKS = ("all", "branches", "joints")

_Numbered = tuple[str, DocumentNode, str | None]  # a question's number, the question, and its `lead`

_MOST_LINES = 25
_KINDS: dict[FigureKind, str] = {
    "auto": "auto|default",
    "tree": "(?:probability )?tree(?: diagram)?",
    "frequencies": "(?:natural )?frequenc(?:y|ies)(?: tree)?|counts?(?: tree)?|tree of (?:counts|frequencies)",
    "table": "(?:(?:two|2) way |contingency )?table|two way",
    "none": "none|no figure|no tree",
}
_JOINTS = re.compile(r"(?:(.*) )?(?:(with)|without|no) joints?(?: probabilities)?")
_PART_KEY = re.compile(r"\(?([a-z])[).]?")
_DIGITS = re.compile(
    r"(?:to )?(?P<digits>\d{1,2}) ?"
    r"(?:(?P<places>d ?ps?|dec(?:imal)? ?pl(?:aces?)?|decimals?|places?)"
    r"|s ?fs?|sig(?:nificant)? ?(?:fig(?:ure)?|digit)s?)"
)
_EXACT = re.compile(r"exact(?:ly| value| answer| form)?")
_LOWEST_TERMS = re.compile(r"(?:(?:fraction )?in )?(?:its )?(?:lowest terms|simplest form)")


def read_questions(
    fields: dict[str, DocumentNode], key: str, names: Names | None, context: Context
) -> tuple[Question, ...]:
    """`key` is `questions` or `parts`. Without `names`, because the tree has faults, no query is checked."""
    if key == "parts" and "questions" in fields:
        raise fields[key].error(
            "this scenario has both 'questions' and 'parts'", "give a question its 'parts'"
        )
    node, questions = fields[key], []
    is_lettered = key == "parts" or _letters(node)
    for number, item, lead in _parts(1, node, None) if is_lettered else _numbered(node, context):
        with context.problems.collect():
            question = _question(item, context)._replace(number=number, lead=lead)
            query = parse_query(question.ask, names, question.place) if names and question.ask else None
            questions.append(question._replace(query=None if context.constants.scenario.unknowns else query))
    return tuple(questions)


def _numbered(node: DocumentNode, context: Context) -> Iterator[_Numbered]:
    for number, item in enumerate(node.items("'questions'"), 1):
        if _has_parts(item):
            fields = item.fields("a question with 'parts'", ("text", "parts"), context.problems)
            lead = fields["text"].text("a question's text") if "text" in fields else None
            yield from _parts(number, fields["parts"], lead)
        else:
            yield str(number), item, None


def _has_parts(node: DocumentNode) -> bool:
    return node.kind == "mapping" and any(key.word == "parts" for key in node.children[::2])


def _parts(number: int, node: DocumentNode, lead: str | None) -> Iterator[_Numbered]:
    """From a list, or from `a:`, `b:`, …"""
    letters = _letters(node)
    parts = [value for _, value in node.pairs("'parts'")] if letters else node.items("'parts'")
    if not 0 < len(parts) <= len(ascii_lowercase):
        raise node.error("a question has from 1 to 26 parts")
    if not ascii_lowercase.startswith(letters):
        raise node.error(f"the parts are lettered {', '.join(letters)}", "letter them in order, from a")
    for letter, part in zip(ascii_lowercase, parts, strict=False):
        yield f"{number}{letter}", part, lead if letter == "a" else None


def _letters(node: DocumentNode) -> str:
    """The keys of a mapping, if each is the letter of a part."""
    keys = [_PART_KEY.fullmatch(key.word) for key, _ in node.pairs("'parts'")] if node.holds_pairs else []
    return "".join(key[1] for key in keys if key) if all(keys) else ""


def _question(node: DocumentNode, context: Context) -> Question:
    if _has_parts(node):
        raise node.error("a part cannot have parts of its own", "list them beside it")
    fields = (
        node.fields("a question", QUESTION_KEYS, context.problems)
        if node.kind == "mapping"
        else {"ask": node}
    )
    if "ask" not in fields and ("text" not in fields or "precision" in fields or "tolerance" in fields):
        raise node.error("this question has no 'ask'", "add its query, as in ask: P(A | B)")
    extras: dict[str, Any] = {"points": _points(fields, context, Fraction(1))}
    if "text" in fields:
        extras["text"] = fields["text"].text("a question's text")
    if "answer" in fields and not fields["answer"].is_empty:
        extras["answer"] = _as_typed(fields["answer"].to_python(1))
    if "tolerance" in fields:
        extras["tolerance"] = _amount(fields, "tolerance", context)
    if "lines" in fields:
        if (lines := _amount(fields, "lines", context)) not in range(_MOST_LINES + 1):
            raise fields["lines"].error(f"'lines' is a whole number from 0 to {_MOST_LINES}")
        extras["lines"] = int(lines)
    if "precision" in fields:
        extras["precision"] = _precision(fields["precision"])
        if "tolerance" in fields:
            hint = "keep 'precision' to ask for digits, or 'tolerance' to accept anything that near"
            raise fields["precision"].error("a question cannot have both 'precision' and 'tolerance'", hint)
    if "ask" not in fields:
        return Question("", place=node.place, **extras)
    return Question(fields["ask"].text("a query"), place=fields["ask"].text_place, **extras)


def _amount(fields: dict[str, DocumentNode], key: str, context: Context) -> Fraction:
    if (value := context.number(fields[key], f"'{key}'").value) < 0:
        raise fields[key].error(f"'{key}' cannot be negative")
    return value


def _points(fields: dict[str, DocumentNode], context: Context, default: Fraction) -> Fraction:
    keys = [key for key in ("points", "marks") if key in fields]
    if len(keys) > 1:
        raise fields["marks"].error("'points' and 'marks' mean the same", "keep one")
    return _amount(fields, keys[0], context) if keys else default


def _precision(node: DocumentNode) -> Precision:
    typed = node.text("a question's precision")
    words = " ".join(re.sub(r"(?<=[a-z])[.-]|-(?=[a-z])", " ", typed.lower()).split())
    if _EXACT.fullmatch(words):
        return Precision("exact")
    if _LOWEST_TERMS.fullmatch(words):
        return Precision("lowest terms")
    if match := _DIGITS.fullmatch(words):
        if not match["places"] and not int(match["digits"]):
            raise node.error("a number has at least one significant figure")
        return Precision("dp" if match["places"] else "sf", int(match["digits"]))
    if words.isdecimal():
        hint = f"write {words} dp for decimal places, or {words} sf for significant figures"
        raise node.error(f"'{typed}' does not say which digits count", hint)
    raise node.error(f"'{typed}' is not a precision", "write 3 dp, 3 sf, exact or lowest terms")


def _as_typed(answer: str | list[str] | dict[str, str]) -> str:
    if isinstance(answer, list):
        return f"[{', '.join(answer)}]"
    if isinstance(answer, dict):
        return "{" + ", ".join(f"{key}: {value}" for key, value in answer.items()) + "}"
    return answer.strip()


def read_figure(node: DocumentNode, context: Context) -> ExerciseFigure:
    """A figure's name, or its options."""
    if node.kind != "mapping":
        return figure_named(node.text("the worksheet's figure"), node.place)
    fields = node.fields("'worksheet'", FIGURE_KEYS, context.problems)
    figure = read_figure(fields["figure"], context) if "figure" in fields else ExerciseFigure()
    found: dict[str, Any] = {"points": _points(fields, context, figure.points), "place": node.place}
    found |= {key: fields[key].truth(f"'{key}'") for key in ("joints", "reverse") if key in fields}
    found |= {key: fields[key].text(f"'{key}'") for key in ("counts", "text") if key in fields}
    if "blank" in fields:
        if fields["blank"].word not in BLANKS:
            raise fields["blank"].error(f"'blank' is {listing(BLANKS, 'or')}")
        found["blank"] = fields["blank"].word
    return figure._replace(**found)


def figure_named(name: str, place: Place | None = None) -> ExerciseFigure:
    words, joints = " ".join(re.findall(r"[^\W_]+", name.lower())), None
    if words in TRUTHS:
        words = "auto" if TRUTHS[words] else "none"
    elif match := _JOINTS.fullmatch(words):
        words, joints = match[1] or "tree", bool(match[2])
    for kind, spellings in _KINDS.items():
        if re.fullmatch(spellings, words) and (joints is None or kind == "tree"):
            return ExerciseFigure(kind, joints, place=place)
    raise ProbtreeError(f"'{name}' is not a figure for a worksheet", place, f"write {listing(FIGURES, 'or')}")
