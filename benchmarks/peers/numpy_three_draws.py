import numpy as np

random, red = np.random.default_rng(1), np.zeros(1_000_000, np.int8)
for balls in (12, 11, 10):
    red += random.integers(balls, size=len(red), dtype=np.int8) < 5 - red
print(np.count_nonzero(red >= 2) / len(red))
