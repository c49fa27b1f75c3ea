import icepool

print(icepool.d(200).map(lambda sides: icepool.d(sides)).mean())
