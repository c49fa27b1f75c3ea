import icepool

print((380 @ icepool.Die({3: 9, 1: 5, 0: 6})).probability(">=", 620))
