"""Scenario files: text to the model, with every fault reported at its place."""

from probtree.read.document import read_document
from probtree.read.nodes import DocumentNode, from_python
from probtree.read.scenario import read_scenario

__all__ = ["DocumentNode", "from_python", "read_document", "read_scenario"]
