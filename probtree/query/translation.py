"""A query that has French or German phrases, in English. It may be mistaken, so it is only ever a hint."""

import re
from functools import cache, partial

from probtree.notation.conventions import catalogue
from probtree.query.cursor import AND, OR
from probtree.query.names import Names

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def in_english(text: str, names: Names) -> str:
    """With each phrase of the catalogue put back, unless it is a name of the file's own."""
    own = "|".join(map(re.escape, sorted([*names.outcomes, *names.operands], key=len, reverse=True)))
    rest, slot = re.sub(rf"(?<!\w)(?:{own})(?!\w)", "_", text), rf"(?:{own})[₀-₉]*(?!\w)|\w+|(?<=[ )])"

    def put_back(english: str, match: re.Match[str]) -> str:
        return match[0] if match[0].split()[0] in (*AND, *OR) else english.format_map(match.groupdict())

    for words, keys, english in _phrases(names.scenario.conventions.language):
        if all(word in rest for word in words):
            pattern = re.escape(words[0]) + "".join(
                f"(?P<{key}>{'.+?' if word == ')' else slot}){re.escape(word)}"
                for key, word in zip(keys, words[1:], strict=True)
            )
            text = re.sub(rf"(?<!\w){pattern}(?!(?<=\w)\w)", partial(put_back, english), text)
    return text


@cache
def _phrases(language: str) -> list[tuple[list[str], list[str], str]]:
    """The words of each, the placeholders between them, and its English. The longest come first."""
    entries = (e for e in catalogue(language) if not e.msgctxt and re.fullmatch("[a-z {}()]+", e.msgid))
    split = ((_PLACEHOLDER.split(entry.msgstr), entry.msgid) for entry in entries)
    phrases = [(p[::2], p[1::2], english) for p, english in split if any(map(str.isalpha, "".join(p[::2])))]
    return sorted(phrases, key=lambda phrase: -len("".join(phrase[0])))
