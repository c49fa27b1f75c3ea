import icepool

print((23 @ icepool.d(365)).probability(">", 4000))
