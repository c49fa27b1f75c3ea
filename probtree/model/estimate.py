"""A continuous parameter with its prior, its likelihood and the data."""

from typing import NamedTuple


class Estimate(NamedTuple):
    name: str
