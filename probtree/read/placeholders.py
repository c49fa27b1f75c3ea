"""`{name}` in a file's wording: the value of that name under `let`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from probtree.errors import Problems, nearest
from probtree.model.expressions import Variable, nodes
from probtree.model.scenario import Scenario, Template
from probtree.notation import NumberPolicy, plain
from probtree.notation.labels import MATHS, label
from probtree.notation.policy import in_full
from probtree.numbers import Number
from probtree.query.named_numbers import formula_of
from probtree.read.nodes import DocumentNode

_PLACEHOLDER = re.compile(r"\{([^{}\n]{1,80})\}")
_WORDED_KEYS = ("title", "text", "labels", "questions", "parts", "worksheet", "figures")
_QUERY_KEYS = ("ask", "questions", "parts")
_BEFORE_SET = re.compile(r"(?:\bin|[∈∉])\s*$")


class Wording:
    """Fills in the placeholders of one file. `templates` keeps what each filled text was made of."""

    def __init__(self, scenario: Scenario, problems: Problems) -> None:
        self._constants, self._conventions, self._problems = (
            scenario.constants,
            scenario.conventions,
            problems,
        )
        self._has_picks = bool(scenario.variant.picks)
        self.templates: dict[str, Template] = {}

    def filled(self, key: str, node: DocumentNode) -> DocumentNode:
        """The value of a key of the file."""
        if not self._constants or key not in _WORDED_KEYS:
            return node
        texts = _texts(node, key, everywhere=key == "labels")
        return node.with_nodes({text: self._filled(text, own) for text, own in texts if "{" in text.value})

    def _filled(self, node: DocumentNode, key: str) -> DocumentNode:
        typed, shown, is_query = node.value, set[str](), key in _QUERY_KEYS
        # Digits stand in for the values, because a dollar before a digit is money.
        masked = _PLACEHOLDER.sub(lambda match: "0" * len(match[0]) if self._name(match) else match[0], typed)
        maths = [range(*match.span()) for match in MATHS.finditer(masked)]

        def value(match: re.Match[str]) -> str:
            is_set = is_query and _BEFORE_SET.search(typed, 0, match.start())
            if is_set or any(match.start() in span for span in maths):
                return match[0]
            if (name := self._name(match)) is None:
                self._refuse_misspelling(node, match[1])
                return match[0]
            if is_query:  # it reads the name itself, and so follows --vary
                return name
            shown.update(self._sources(name))
            return self._typed(name)

        filled = _PLACEHOLDER.sub(value, typed)
        if shown:
            own_words = _PLACEHOLDER.sub(lambda match: " " if self._name(match) else match[0], typed)
            self.templates[filled.strip()] = Template(own_words, frozenset(shown))
        return DocumentNode("text", filled, node.place, node.is_quoted)

    def _name(self, match: re.Match[str]) -> str | None:
        """Only in its own letter case: `{A}` beside a name `a` is a set."""
        name = match[1].strip()
        return name if name in self._constants else None

    def _refuse_misspelling(self, node: DocumentNode, word: str) -> None:
        """Only beside picks: in any other file, `{heads}` near a name `p_heads` has always been plain text."""
        if (
            self._has_picks
            and len(word) > 3
            and word.isidentifier()
            and (name := nearest(word, self._constants))
        ):
            hint = f"write {{{name}}} for its value, or $\\{{\\text{{{word}}}\\}}$ for a set"
            self._problems.add(f"there is no '{word}' under 'let'", node.place, hint)

    def _typed(self, name: str) -> str:
        value = self._constants[name]
        if not isinstance(value, Number):
            return name  # an unknown or a symbol stays a letter
        if not value.typed:
            return plain(in_full(value.value, value.style), self._conventions)
        typed = NumberPolicy().written(value) if value.style == "percent" else label(value.typed)
        return plain(typed, self._conventions)

    def _sources(self, name: str) -> set[str]:
        """The name, and those that its value was worked out from."""
        found, pending = {name}, [self._constants[name]]
        while pending:
            for part in nodes(pending.pop()):
                if formula := formula_of(part):
                    pending.append(formula)
                elif isinstance(part, Variable) and part.name not in found:
                    found.add(part.name)
                    pending.append(self._constants[part.name])
        return found


def _texts(node: DocumentNode, key: str, everywhere: bool) -> Iterator[tuple[DocumentNode, str]]:
    """Each piece of wording, with the key that it stands under."""
    pending = [(node, key)]
    while pending:
        node, key = pending.pop()
        if node.kind == "mapping":
            pending += [(value, name.word) for name, value in node.pairs(key)]
        elif node.kind == "list":
            pending += [(item, key) for item in node.children]
        elif everywhere or key in ("title", "text", *_QUERY_KEYS):
            yield node, key
