"""Mathematics and sentences as data (`nodes`), how a number prints (`policy`), and a writer for each target.

`setting` turns nodes into styled spans and stacks. `text`, `latex` and `markdown` spell those, as
`figure.text` does for scenes and `worksheets.pdf` for typst.
"""

from probtree.notation.conventions import ENGLISH, Conventions
from probtree.notation.equations import equation
from probtree.notation.labels import label
from probtree.notation.nodes import Node, message, plural
from probtree.notation.policy import NumberPolicy
from probtree.notation.text import plain

__all__ = [
    "ENGLISH",
    "Conventions",
    "Node",
    "NumberPolicy",
    "equation",
    "label",
    "message",
    "plain",
    "plural",
]
