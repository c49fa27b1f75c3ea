"""Scenario files: text to the model, with every fault reported at its place."""

from probtree.spec.document import read_document
from probtree.spec.nodes import Node, from_python
from probtree.spec.scenario import read_scenario

__all__ = ["Node", "from_python", "read_document", "read_scenario"]
