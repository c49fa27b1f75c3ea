import icepool

print((300 @ icepool.d6).probability(">=", 1100))
