"""How one figure writes its numbers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from probtree.figure.options import Options
from probtree.model.scenario import Fork, Scenario
from probtree.numbers import Number, Shown

_LONGEST_DENOMINATOR = 100  # of a fraction that is worth showing beside its rounded value
_MOST_TERMS = 6
_JOINT_DIGITS = 8


class Wording:
    def __init__(self, scenario: Scenario, options: Options) -> None:
        self.format, self.style = options.format, scenario.style()
        self._is_automatic = options.numbers == "auto" and options.digits is None
        forks = (fork for fork in scenario.forks() if isinstance(fork, Fork))
        self._likes_fractions = any(p.style == "fraction" for fork in forks for p in fork.probabilities)
        # A large tree shares a few Number objects, and identity is far quicker to look up than a Fraction.
        self._factors: dict[int, tuple[Shown, Shown, Number]] = {}
        self._joints: dict[int, tuple[Shown, Number]] = {}

    def branch(self, number: Number) -> tuple[Shown, Shown]:
        """The text on a branch, and the same as a factor. An author who uses fractions gets `8/11 ≈ 0.727`."""
        if id(number) not in self._factors:
            shown = factor = self.format.show(number)
            is_short = number.value.denominator <= _LONGEST_DENOMINATOR
            if not shown.exact and is_short and self._is_automatic and self._likes_fractions:
                factor = Shown(str(number.value))
                shown = _chain([factor, shown])
            self._factors[id(number)] = shown, factor, number
        return self._factors[id(number)][:2]

    def joint(self, number: Number) -> Shown:
        """`0.4`, or `6/110 = 3/55`."""
        if id(number) not in self._joints:
            self._joints[id(number)] = _chain(self._forms(number)), number
        return self._joints[id(number)][0]

    def sum(self, value: Fraction) -> Shown:
        """A total of joints, as long as they are."""
        return self._forms(Number(value, self.style))[-1]

    def answer(self, value: Fraction, is_probability: bool = True) -> Shown:
        """A result in the tree's style; a fraction is followed by its decimal where that helps."""
        format = (
            self.format
            if is_probability or self.format.style != "percent"
            else self.format._replace(style=None)
        )
        shown = format.value(value, self.style if is_probability or self.style != "percent" else "decimal")
        decimal = format.value(value) if "/" in shown.text else shown
        if not self._is_automatic or decimal.exact:
            return shown
        is_short = "/" in shown.text or (self._likes_fractions and value.denominator <= _LONGEST_DENOMINATOR)
        return _chain([Shown(str(value)), decimal]) if is_short else shown

    def amount(self, value: Fraction) -> Shown:
        """A payoff: money is no percentage, and reads best as a decimal."""
        format = self.format._replace(style=None, digits=None)
        decimal = format._replace(digits=12).value(value)
        shown = decimal if decimal.exact else format.value(value, "fraction")
        return shown._replace(text=shown.text.replace("-", "−"))

    def addends(self, numbers: Sequence[Number]) -> list[Shown]:
        """Fractions stay unreduced where that gives them all one denominator."""
        if len({number.denominator for number in numbers if number.value}) == 1:
            return [self._forms(number)[0] for number in numbers]
        return [self._forms(number)[-1] for number in numbers]

    def _forms(self, number: Number) -> list[Shown]:
        """A joint may run longer than other numbers to stay exact: 0.9594396 beside 0.0195804."""
        forms = self.format.forms(number)
        if not forms[0].exact and self.format.digits is None:
            longer = self.format._replace(digits=_JOINT_DIGITS).forms(number)
            return longer if longer[0].exact else forms
        return forms


def addition(terms: Sequence[Shown]) -> Shown | None:
    """`0.4 + 0.15`, with like terms grouped (`3 × 1/8`) in a long sum. None if there is no sum, or too long a one."""
    texts = [term.text for term in terms]
    if len(texts) > 4:
        texts = [
            f"{count:,} × {text}" if count > 1 else text
            for text, count in Counter(texts).items()
            if text != "0"
        ]
    if len(terms) < 2 or not 0 < len(texts) <= _MOST_TERMS:
        return None
    return Shown(" + ".join(texts), all(term.exact for term in terms))


def _chain(forms: Sequence[Shown]) -> Shown:
    return forms[0]._replace(text=" ".join([forms[0].text, *(form.equated for form in forms[1:])]))
