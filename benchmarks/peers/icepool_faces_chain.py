import icepool

# A chain on the number of faces seen, which its user must think of.
after = {seen: icepool.Die({seen: seen, seen + 1: 40 - seen}) for seen in range(30)}
print(icepool.map(after, 0, repeat=30).probability(">=", 22))
