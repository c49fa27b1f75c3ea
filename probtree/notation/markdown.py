"""Notation as Markdown that reads the same on GitHub, in Quarto and in Jupyter.

GitHub drops a backslash before punctuation even inside `$$`, so equations here have none.
"""

from __future__ import annotations

import re
from decimal import Decimal

from probtree.notation import latex
from probtree.notation.conventions import ENGLISH, Conventions
from probtree.notation.nodes import Node, Numeral, with_numerals
from probtree.notation.text import plain

# Inside an equation, a name shows the wide form of each character that TeX or Markdown would act on.
_WIDE_FORMS = {ord(sign): ord(sign) + 0xFEE0 for sign in "%&#$_{}\\^~`<>|*@"}


def prose(node: Node, conventions: Conventions = ENGLISH) -> str:
    text = re.sub(r"[^\S\u00a0\u202f]+", " ", plain(node, conventions)).strip()  # no-break spaces stay
    escaped = re.sub(r"[\\`*_\[\]<>&#$|~^{}@]", r"\\\g<0>", text)
    return re.sub(r"^(\d*)([-+=:]|[.)](?= ))", r"\1\\\2", escaped)


def maths(node: Node, conventions: Conventions = ENGLISH) -> str:
    """For use between `$$`. No spelling of the percent sign works in all three, so percentages are decimals."""
    return latex.maths(with_numerals(node, _without_percent), conventions, _escaped)


def _escaped(text: str) -> str:
    return text.translate(_WIDE_FORMS).replace("](", "] (")


def _without_percent(numeral: Numeral) -> Node:
    if not numeral.is_percent:
        return numeral
    if numeral.power:
        return Numeral(numeral.digits, numeral.power - 2, rounded_from=numeral.rounded_from)
    return Numeral(f"{Decimal(f'{numeral.digits}e-2'):f}", rounded_from=numeral.rounded_from)
