import icepool

print((5 @ icepool.d(100) > 8 @ icepool.d(60)).probability(True))
