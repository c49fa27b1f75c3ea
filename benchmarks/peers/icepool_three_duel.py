import icepool

die = icepool.d(300)
print((die > icepool.highest(die, die)).probability(True))
