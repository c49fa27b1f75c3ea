import icepool

print(icepool.d(40).pool(30).unique().size().probability(">=", 22))
