import sys

import icepool

sys.set_int_max_str_digits(0)
after = {True: icepool.Die({True: 16, False: 8}), False: icepool.Die({True: 9, False: 15})}
wet_at_last = {first: icepool.map(after, first, repeat=1999).probability(True) for first in (True, False)}
print(3 * wet_at_last[True] / (3 * wet_at_last[True] + 2 * wet_at_last[False]))
