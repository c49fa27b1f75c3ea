import sys
from fractions import Fraction

import lea

sys.set_int_max_str_digits(0)
mutant = lea.event(Fraction(1, 1000))
# Reducing each binomial to its tail first is quicker than conditioning on the count itself.
tails = [(lea.binom(2000, p) >= 61).calc() for p in (Fraction(99, 100), Fraction(2, 100))]
print(mutant.given(lea.if_(mutant, *tails)).p(True))
