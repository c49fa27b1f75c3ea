import icepool

print(icepool.d(30).pool(60).highest(12).sum().probability(">=", 330))
