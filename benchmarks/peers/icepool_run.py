import icepool

after = {run: icepool.Die([0, run + 1]) for run in range(6)}
print(icepool.map(after, 0, repeat=999).probability(6))
