"""`ask.py FILE [NAME=VALUE…]` prints the answer to the file's question; of a distribution, the greatest probability."""

import sys

import probtree

sys.set_int_max_str_digits(0)
tree = probtree.load(sys.argv[1], dict(setting.split("=") for setting in sys.argv[2:]))
(answer,) = tree.answers().values()
print(max(answer.values()) if isinstance(answer, dict) else answer)
