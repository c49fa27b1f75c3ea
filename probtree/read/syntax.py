"""The YAML parser's errors, put in the author's terms."""

from __future__ import annotations

import re

import yaml

from probtree.errors import Diagnostic, Place, ProbtreeError
from probtree.read import yaml_pitfalls as traps
from probtree.read.nodes import too_deep

_KEY = r"\s*(?:- +)*(?:[^:'\"]+|\"[^\"]*\"|'[^']*'): +"


def explain(error: Exception, lines: list[str], name: str) -> ProbtreeError:
    if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
        return ProbtreeError(*_unprintable(lines, name))

    def place_of(mark: yaml.Mark) -> Place:
        line = min(mark.line, len(lines) - 1)
        return Place(name, line + 1, mark.column + 1, lines[line])

    place = place_of(error.problem_mark)
    context = place_of(error.context_mark) if error.context_mark else place
    if "nesting" in str(error.problem):  # newer versions of libyaml stop at the same depth
        return too_deep(place)
    return ProbtreeError(*_cause(f"{error.context} {error.problem}", place, context))


def _unprintable(lines: list[str], name: str) -> Diagnostic:
    for number, line in enumerate(lines, 1):
        if match := yaml.reader.Reader.NON_PRINTABLE.search(line):
            place = Place(name, number, match.start() + 1, line)
            return Diagnostic(
                f"the invisible character U+{ord(match[0]):04X} is not allowed", place, "delete it"
            )
    return Diagnostic(f"{name} is not a text file")


def _cause(problem: str, place: Place, context: Place) -> Diagnostic:
    line, at = place.source[:2000], place.column - 1
    if "quoted scalar" in problem:
        if "escape" in problem or "hexdecimal" in problem:
            quote = re.match(r'"[^"]*"?', context.source[context.column - 1 :])
            command = re.search(r"\\[^\\\"]\w*", line[max(0, at - 2) :])
            return traps.in_double_quotes(command[0] if command else "\\", quote[0] if quote else "", context)
        return Diagnostic(
            "this quote is never closed", context, "close it, or put the whole value in other quotes"
        )
    if "\t" in line[: at + 1]:
        hint = f"indent with spaces, like the lines around it: {line.replace(chr(9), '  ')[:200]}"
        return Diagnostic("YAML does not allow a tab here", place._replace(column=line.index("\t") + 1), hint)
    if found := re.search(r"(?:^|[:\-,\[{])\s*(\?)\s*(?:$|[,}\]#])", line):
        return traps.question_mark(place._replace(column=found.start(1) + 1))
    for suspect in (place, context):
        if found := re.search(r"(?:^\s*(?:- +)*|: +|[,\[{] *)(!)", suspect.source[:2000]):
            return traps.tag(suspect._replace(column=found.start(1) + 1))
    if "cannot start any token" in problem or "anchor" in problem or "alias" in problem:
        start = context.column - 1
        if item := re.search(r"[\[{,] *$", line[:start]) and re.match(r"[^,:\]}]+", line[start:]):
            message = f"text that starts with '{line[start]}' needs quotes"
            return Diagnostic(message, context, traps.quoted(context, start, start + item.end()))
    if "flow" in problem:
        return _in_brackets(place, context)
    if "could not find expected ':'" in problem:
        hint = "write 'name: value', with a space after the colon; start a comment with #"
        return Diagnostic("this line is not a 'name: value' pair", context, hint)
    return _in_block(problem, place)


def _in_brackets(place: Place, context: Place) -> Diagnostic:
    line, at = place.source, place.column - 1
    start = max(
        line.rfind(mark, 0, at) + len(mark) if mark in line[:at] else 0 for mark in ("{", "[", ",", ": ")
    )
    start += len(line[start:]) - len(line[start:].lstrip())
    if line[at : at + 1] in ("[", "{") and start < at:
        item = re.match(r"(?:\[[^\]]*\]|\{[^}]*\}|\([^)]*\)|[^,:\]}])*", line[start:])
        end = start + (item.end() if item else 0)
        message = f"inside {{…}} or […], a value that holds '{line[at]}' needs quotes"
        return Diagnostic(message, place, traps.quoted(place, start, end))
    if place.line == context.line and line[at : at + 1] == ":":
        hint = "put a comma between the pairs, or quotes round text that holds ': '"
        return Diagnostic("a second ': ' in one pair", place, hint)
    opener = context.source[context.column - 1 : context.column]
    if opener in ("[", "{"):
        closer = "]" if opener == "[" else "}"
        return Diagnostic(
            f"this '{opener}' is not closed", context, f"part its items with commas and end with '{closer}'"
        )
    return Diagnostic("a value is missing or needs quotes here", place)


def _in_block(problem: str, place: Place) -> Diagnostic:
    line, at = place.source[:2000], place.column - 1
    key = re.match(_KEY, line)
    if key and key.end() <= at:
        hint = traps.quoted(place, key.end(), len(line))
        if "mapping values" in problem:
            return Diagnostic("a second ': ' in one line; text that holds one needs quotes", place, hint)
        sign = line[key.end() : key.end() + 1]
        return Diagnostic(f"a value that starts with '{sign}' needs quotes round all of it", place, hint)
    first = len(line) - len(line.lstrip(" -"))
    if line[first : first + 1] in tuple("\"'>|*&%@`[{"):
        end = line.find(": ", first)
        message = f"text that starts with '{line[first]}' needs quotes round all of it"
        return Diagnostic(message, place, traps.quoted(place, first, end if end > 0 else len(line)))
    if "mapping values" in problem:
        hint = "check its indentation, and that the line above is 'name: value' with a space after the colon"
        return Diagnostic("this line does not fit under the line above", place, hint)
    return Diagnostic(
        "this line is not indented like the others of its block", place, "line it up with spaces"
    )
