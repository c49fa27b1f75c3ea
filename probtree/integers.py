"""Whole numbers of thousands of digits, where Python's own `gcd`, `str` and `int` take quadratic time or refuse."""

from collections.abc import Sequence
from decimal import MAX_EMAX, MAX_PREC, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from math import gcd, log, prod
from numbers import Rational
from typing import NamedTuple, cast

# `decimal` multiplies long numbers by a number-theoretic transform. In this context it never rounds.
EXACT = Context(prec=MAX_PREC, Emax=MAX_EMAX)

_SHORT_BITS, _SHORT_DIGITS = 2048, 617  # under the lowest limit that Python can set for a conversion
_SMALL_PRIMES = 1000
_WORD_BITS = 30  # Python divides by one word of a number far faster than by two
_LOW_BITS = (1 << 256) - 1


@lru_cache(64)  # the entries of a distribution share a few denominators
def digits_of(number: int) -> str:
    return str(number if number.bit_length() <= _SHORT_BITS else _as_decimal(number))


def _as_decimal(number: int) -> Decimal:
    if number.bit_length() <= _SHORT_BITS:
        return Decimal(str(number))
    half = 1 << (number.bit_length() * 2 // 3).bit_length() - 1
    high = number >> half
    return EXACT.fma(_as_decimal(high), _power_of_two(half), _as_decimal(number - (high << half)))


def from_digits(digits: str) -> int:
    if len(digits) <= _SHORT_DIGITS:
        return int(digits)
    half = 1 << (len(digits) * 2 // 3).bit_length() - 1
    return (from_digits(digits[:-half]) * _power_of_five(half) << half) + from_digits(digits[-half:])


@lru_cache
def _power_of_two(exponent: int) -> Decimal:
    return EXACT.power(2, exponent)


@lru_cache
def _power_of_five(exponent: int) -> int:
    return int(5**exponent)


def product(factors: Sequence[int]) -> int:
    """By halves, which keeps a product of thousands of factors from taking quadratic time."""
    half = len(factors) // 2
    return prod(factors) if half < 16 else product(factors[:half]) * product(factors[half:])


@Rational.register
class _Reduced(NamedTuple):
    """`Fraction` takes it on trust that another rational number is in lowest terms."""

    numerator: int
    denominator: int


def fraction(top: int, bottom: int) -> Fraction:
    """A long denominator is mostly a power of a few small primes, so only those need be tried."""
    if bottom.bit_length() <= _SHORT_BITS or bottom < 0 or not top:
        return Fraction(top, bottom)
    primes, rough = _small_and_large_factors(bottom)
    twos = min(_twos_in(top), _twos_in(bottom))
    probe = primes ** max(1, _WORD_BITS // primes.bit_length())
    while probe // (shared := gcd(top, probe)) % primes:  # some prime may divide it more often still
        probe **= 2
    common, bottom = _cancelled(bottom, twos, shared * gcd(top, rough) if rough > 1 else shared)
    return Fraction(cast(Rational, _Reduced((top >> twos) // common if common > 1 else top >> twos, bottom)))


@lru_cache(256)
def _cancelled(bottom: int, twos: int, odd: int) -> tuple[int, int]:
    """Its common factor with an odd number, and what is left of it without that and so many twos."""
    common = gcd(bottom, odd)
    return common, (bottom >> twos) // common


def _twos_in(number: int) -> int:
    low = number & _LOW_BITS or number
    return (low & -low).bit_length() - 1


@lru_cache(4)
def _small_and_large_factors(number: int) -> tuple[int, int]:
    """A short number with each of its small odd primes, and what is left of it without any small prime."""
    rough, small = number >> _twos_in(number), 1
    for candidate in range(3, _SMALL_PRIMES, 2):
        if gcd(candidate, small) == 1:
            small *= candidate
    primes = common = gcd(rough, small)
    if primes > 1 and primes ** round(log(rough, primes)) == rough:  # far quicker than dividing
        return primes, 1
    while common > 1:
        rough //= common
        common = gcd(rough, common**2)
    return primes, rough
