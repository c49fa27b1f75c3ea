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
        # The scenario's own branches, each with its outcome.
        self.own = [pair for fork in forks for pair in zip(fork.outcomes, fork.probabilities, strict=True)]
        self._own_ids = {id(number) for _, number in self.own}
        self._likes_fractions = any(number.style == "fraction" for _, number in self.own)
        # A large tree shares a few Number objects, and identity is far quicker to look up than a Fraction.
        self._factors: dict[int, tuple[Shown, Shown, Number]] = {}
        self._joints: dict[int, tuple[Shown, Number]] = {}

    def is_own(self, number: Number) -> bool:
        """Whether it is a branch of the scenario as written, and not of a reordered or conditioned tree."""
        return id(number) in self._own_ids

    def branch(self, number: Number) -> tuple[Shown, Shown]:
        """The text on a branch, and the same as a factor. An author who uses fractions gets `8/11 ≈ 0.727`."""
        if id(number) not in self._factors:
            shown = self.format.show(number)
            if not shown.exact and self.is_own(number):  # the rest of a fork is as long as its other branches
                shown = self._forms(number)[0] if self._forms(number)[0].exact else shown
            forms = self._with_fraction(number.value, [shown])
            factor = forms[0]._replace(
                text=forms[0].text.replace(" in ", "/")
            )  # `1 in 50 × 3` has two readings
            self._factors[id(number)] = _chain(forms), factor, number
        return self._factors[id(number)][:2]

    def joint(self, number: Number) -> Shown:
        """`0.4`, `6/110 = 3/55` or `1/60 ≈ 0.0167`."""
        if id(number) not in self._joints:
            self._joints[id(number)] = _chain(self._with_fraction(number.value, self._forms(number))), number
        return self._joints[id(number)][0]

    def sum(self, value: Fraction) -> Shown:
        """A total of joints, as long as they are."""
        return self._term(Number(value, self.style))

    def answer(self, value: Fraction, is_probability: bool = True) -> Shown:
        """A result in the tree's style; a fraction is followed by its decimal where that helps."""
        format, style = self.format, self.style
        if not is_probability and (format.style or style) == "percent":
            format, style = format._replace(style=None), "decimal"
        if not is_probability and format.digits is None and not format.value(value).exact:
            format = format._replace(digits=max(3, len(str(int(abs(value)))) + 2))  # to the cent
        shown = format.value(value, style)
        if self._is_automatic and "/" in shown.text and not (decimal := format.value(value)).exact:
            return _chain([Shown(str(value)), decimal])
        return _chain(self._with_fraction(value, [shown]))

    def amount(self, value: Fraction) -> Shown:
        """A payoff: money is no percentage, and reads best as a decimal."""
        format = self.format._replace(style=None, digits=None)
        decimal = format._replace(digits=12).value(value)
        shown = decimal if decimal.exact else format.value(value, "fraction")
        return shown._replace(text=shown.text.replace("-", "−"))

    def addends(self, numbers: Sequence[Number]) -> list[Shown]:
        """Fractions stay unreduced where that gives them all one denominator."""
        if self.shared_denominator(numbers):
            return [self._forms(number)[0] for number in numbers]
        return [self._term(number) for number in numbers]

    def shared_denominator(self, numbers: Sequence[Number]) -> int | None:
        """Where all but the zeros show as fractions over one number."""
        present = [number for number in numbers if number.value]
        if len({n.denominator for n in present}) == 1 and all("/" in self._forms(n)[0].text for n in present):
            return present[0].denominator
        return None

    def _term(self, number: Number) -> Shown:
        return self._with_fraction(number.value, self._forms(number)[-1:])[0]

    def _with_fraction(self, value: Fraction, forms: list[Shown]) -> list[Shown]:
        """For an author who uses fractions, a short one comes before a rounded value."""
        is_wanted = self._is_automatic and self._likes_fractions and not forms[0].exact
        return [Shown(str(value))] * (is_wanted and value.denominator <= _LONGEST_DENOMINATOR) + forms

    def _forms(self, number: Number) -> list[Shown]:
        """A joint may run longer than other numbers to stay exact: 0.9594396 beside 0.0195804."""
        forms = self.format.forms(number)
        if not number.value:
            return forms[-1:]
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
