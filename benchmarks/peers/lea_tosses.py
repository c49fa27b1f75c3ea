import sys
from fractions import Fraction

import lea

sys.set_int_max_str_digits(0)
print(max(lea.binom(3000, Fraction(3, 10)).ps()))
