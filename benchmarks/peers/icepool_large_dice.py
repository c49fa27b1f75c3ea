import icepool

print((20 @ icepool.d(240)).probability(">=", 2600))
