import icepool

after = {True: icepool.Die({True: 16, False: 8}), False: icepool.Die({True: 9, False: 15})}


def next_day(was_wet, wet_days):
    return after[was_wet].map(lambda is_wet: (is_wet, min(wet_days + is_wet, 201)))


print(icepool.map(next_day, (False, 0), star=True, repeat=365).marginals[1].probability(201))
