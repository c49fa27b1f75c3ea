from probtree.notation.latex import ESCAPES as ESCAPES
