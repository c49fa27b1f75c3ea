from fractions import Fraction

import icepool

# One sum holds both counts: red draws in the units, green ones in the thousands.
counts = icepool.Deck({1: 300, 1000: 400, 0: 300}).deal(100).sum()
green = {total: ways for total, ways in counts.items() if total // 1000 >= 40}
print(Fraction(sum(ways for total, ways in green.items() if total % 1000 >= 35), sum(green.values())))
