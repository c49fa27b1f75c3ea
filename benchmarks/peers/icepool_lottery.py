import sys

import icepool

sys.set_int_max_str_digits(0)
print(icepool.map({False: icepool.coin(1, 13983816)}, False, repeat=5200).probability(True))
