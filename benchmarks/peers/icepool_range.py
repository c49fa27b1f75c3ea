import icepool

print(icepool.d(60).pool(12)[-1, ..., 1].sum().variance())
