import icepool

print(icepool.map(lambda a, b: max(a, b) * min(a, b) % 100, icepool.d(200), icepool.d(200)).mean())
