"""Prints the answer to a query, or to the file's only question; of a distribution, the greatest probability."""

import sys

import probtree

sys.set_int_max_str_digits(0)
tree = probtree.load(sys.argv[1])
(answer,) = [tree.ask(sys.argv[2])] if sys.argv[2:] else tree.answers().values()
print(max(answer.values()) if isinstance(answer, dict) else answer)
