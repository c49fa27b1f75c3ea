"""The YAML parser's errors, put in the author's terms.

libyaml and PyYAML word their errors differently, so the cause is found from the error's class and places.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

import yaml

from probtree.errors import Diagnostic, Place, ProbtreeError
from probtree.read.document import yaml_pitfalls
from probtree.read.nodes import MAX_NESTING, too_deep

_KEY = r"\s*(?:- +)*(?:[^:'\"]+|\"[^\"]*\"|'[^']*'): +"


def explain(
    error: Exception, lines: list[str], name: str, enclosing: Sequence[yaml.CollectionStartEvent]
) -> ProbtreeError:
    """`enclosing` are the starts of the lists and mappings that are open at the error."""
    if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
        return ProbtreeError(*_unprintable(lines, name))

    def place_of(mark: yaml.Mark) -> Place:
        line = min(mark.line, len(lines) - 1)
        return Place(name, line + 1, mark.column + 1, lines[line])

    place = place_of(error.problem_mark)
    context = place_of(error.context_mark) if error.context_mark else place
    # Newer versions of libyaml stop at the same depth, before they give the events of that line.
    before = place.source[: place.column]
    if len(enclosing) + sum(map(before.count, "[{")) - sum(map(before.count, "]}")) >= MAX_NESTING:
        return too_deep(place)
    is_in_token = isinstance(error, yaml.scanner.ScannerError)
    cause = (is_in_token and _in_quotes(place, context)) or _special_sign(place, context)
    if cause:
        return ProbtreeError(*cause)
    if not is_in_token and enclosing and enclosing[-1].flow_style:
        return ProbtreeError(*_in_brackets(place, context))
    if is_in_token and context != place and context.source[context.column - 1 : context.column] not in "&*|>":
        hint = "write 'name: value', with a space after the colon; start a comment with #"
        return ProbtreeError("this line is not a 'name: value' pair", context, hint)
    return ProbtreeError(*_in_block(place))


def _unprintable(lines: list[str], name: str) -> Diagnostic:
    for number, line in enumerate(lines, 1):
        if match := yaml.reader.Reader.NON_PRINTABLE.search(line):
            place = Place(name, number, match.start() + 1, line)
            return Diagnostic(
                f"the invisible character U+{ord(match[0]):04X} is not allowed", place, "delete it"
            )
    return Diagnostic(f"{name} is not a text file")


def _in_quotes(place: Place, context: Place) -> Diagnostic | None:
    text, at = context.source[context.column - 1 :], place.column - 1
    if text.startswith('"') and "\\" in place.source[max(0, at - 2) : at + 1]:
        quote = re.match(r'"[^"]*"?', text)
        command = re.search(r"\\[^\\\"]\w*", place.source[max(0, at - 2) : at + 100])
        return yaml_pitfalls.in_double_quotes(
            command[0] if command else "\\", quote[0] if quote else "", context
        )
    if text.startswith(("'", '"')) and not re.match(r""""(?:[^"\\]|\\.)*"|'(?:[^']|'')*+'""", text):
        return Diagnostic(
            "this quote is never closed", context, "close it, or put the whole value in other quotes"
        )
    return None


def _special_sign(place: Place, context: Place) -> Diagnostic | None:
    line, at = place.source[:2000], place.column - 1
    if "\t" in line[: at + 1]:
        hint = f"indent with spaces, like the lines around it: {line.replace(chr(9), '  ')[:200]}"
        return Diagnostic("YAML does not allow a tab here", place._replace(column=line.index("\t") + 1), hint)
    if found := re.search(r"(?:^|[:\-,\[{])\s*(\?)\s*(?:$|[,}\]#])", line):
        return yaml_pitfalls.question_mark(place._replace(column=found.start(1) + 1))
    for suspect in (place, context):
        if found := re.search(r"(?:^\s*(?:- +)*|: +|[,\[{] *)(!)", suspect.source[:2000]):
            return yaml_pitfalls.tag(suspect._replace(column=found.start(1) + 1))
    start = context.column - 1
    if item := re.search(r"[\[{,] *$", line[:start]) and re.match(r"[&*|>%@`][^,:\]}]*", line[start:]):
        message = f"text that starts with '{line[start]}' needs quotes"
        return Diagnostic(message, context, yaml_pitfalls.quoted(context, start, start + item.end()))
    return None


def _in_brackets(place: Place, context: Place) -> Diagnostic:
    line, at = place.source, place.column - 1
    start = max(
        line.rfind(mark, 0, at) + len(mark) if mark in line[:at] else 0 for mark in ("{", "[", ",", ": ")
    )
    start += len(line[start:]) - len(line[start:].lstrip())
    if line[at : at + 1] in ("[", "{", "?") and start < at:
        item = re.match(r"(?:\[[^\]]*\]|\{[^}]*\}|\([^)]*\)|[^,:\]}])*", line[start:])
        end = start + (item.end() if item else 0)
        message = f"inside {{…}} or […], a value that holds '{line[at]}' needs quotes"
        return Diagnostic(message, place, yaml_pitfalls.quoted(place, start, end))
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


def _in_block(place: Place) -> Diagnostic:
    line, at = place.source[:2000], place.column - 1
    is_at_colon = line[at : at + 1] == ":"
    key = re.match(_KEY, line)
    if key and key.end() <= at:
        hint = yaml_pitfalls.quoted(place, key.end(), len(line))
        if is_at_colon:
            return Diagnostic("a second ': ' in one line; text that holds one needs quotes", place, hint)
        sign = line[key.end() : key.end() + 1]
        return Diagnostic(f"a value that starts with '{sign}' needs quotes round all of it", place, hint)
    first = len(line) - len(line.lstrip(" -"))
    if line[first : first + 1] in tuple("\"'>|*&%@`[{"):
        end = line.find(": ", first)
        message = f"text that starts with '{line[first]}' needs quotes round all of it"
        return Diagnostic(message, place, yaml_pitfalls.quoted(place, first, end if end > 0 else len(line)))
    if is_at_colon:
        hint = "check its indentation, and that the line above is 'name: value' with a space after the colon"
        return Diagnostic("this line does not fit under the line above", place, hint)
    return Diagnostic(
        "this line is not indented like the others of its block", place, "line it up with spaces"
    )
