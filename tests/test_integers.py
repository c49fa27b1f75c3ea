from decimal import Decimal
from fractions import Fraction
from random import Random

import pytest

from probtree.integers import digits_of, fraction, from_digits


@pytest.mark.parametrize("bits", [1, 2048, 2049, 5000, 40_000])
def test_digits_at_any_length(bits):
    number = Random(bits).getrandbits(bits) | 1 << bits - 1
    assert digits_of(-number) == str(Decimal(-number))
    assert from_digits("00" + digits_of(number)) == number


@pytest.mark.parametrize("seed", range(60))
def test_a_long_fraction_is_in_lowest_terms(seed):
    rng = Random(seed)
    top, bottom = rng.choice([-1, 0, 1, 1, 1]), 1
    for base in (2, 3, 10, 47, 997, 1009, 2**61 - 1):
        top, bottom = (n * base ** rng.choice([0, 1, rng.randrange(900)]) for n in (top, bottom))
    assert fraction(top, bottom).as_integer_ratio() == Fraction(top, bottom).as_integer_ratio()
