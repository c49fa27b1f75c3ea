"""What a removed branch or stage leaves behind: the cases, labels, questions and figures that name it."""

from __future__ import annotations

from collections.abc import Iterator

from probtree.browser.source import Source, field, within
from probtree.browser.work import Work
from probtree.errors import Place, ProbtreeError
from probtree.read import DocumentNode


def without_leftovers(work: Work, text: str) -> str:
    """Any other error stays in the text, for the caller to report."""
    while places := _errors(work._replace(text=text)):
        source = Source(text)
        faulty = [node for node in _entries(source.root) if any(source.holds(node, at) for at in places)]
        if not faulty:
            break
        source.remove(faulty[-1])  # the last is the innermost
        text = source.changed()
    return text


def _errors(work: Work) -> list[Place]:
    try:
        work.tree  # noqa: B018
    except ProbtreeError as error:
        return [diagnostic.place for diagnostic in error.diagnostics if diagnostic.place]
    return []


def _entries(root: DocumentNode) -> Iterator[DocumentNode]:
    for node in within(root):
        for key in ("labels", "figures", "questions", "parts"):
            if entries := field(node, key):
                yield from entries.children
        if (cases := field(node, "given")) and cases.kind == "mapping":
            yield from cases.children[::2]  # an error in a case's own numbers is no leftover
