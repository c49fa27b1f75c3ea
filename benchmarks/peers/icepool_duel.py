import icepool

print((icepool.d(300) > icepool.d(300)).probability(True))
