"""How often `check` names a planted slip, and how often it passes or explains a random wrong number.

Run `python benchmarks/slips.py [EXERCISES] [SEED]`. Each slip is worked out here from the exercise's own
numbers, as a student would make it, with none of probtree's code.
"""

import random
import sys
from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb, perm, prod

import probtree


def percentage(rng):
    return Fraction(rng.choice([n for n in range(1, 100) if n != 50]), 100)


def fork(outcomes, probabilities):
    return {outcome: str(p) for outcome, p in zip(outcomes, probabilities, strict=True)}


def posterior(priors, likelihoods):
    return priors[0] * likelihoods[0] / sum(p * each for p, each in zip(priors, likelihoods, strict=True))


def diagnosis(rng):
    """Two to four hypotheses, and one to three results of a test."""
    size, tests = rng.choice([2, 2, 3, 4]), rng.choice([1, 1, 2, 3])
    cuts = sorted(rng.sample(range(1, 100), size - 1))
    priors = [Fraction(high - low, 100) for low, high in zip([0, *cuts], [*cuts, 100], strict=True)]
    if size == 2 and rng.random() < 0.5:
        priors = [priors[0] / 20, 1 - priors[0] / 20]
    rates = [percentage(rng) for _ in priors]
    names = [f"H{number}" for number in range(size)]
    given = {name: fork(["yes", "no"], [rate, 1 - rate]) for name, rate in zip(names, rates, strict=True)}
    stages = [
        {"name": "Cause", "branches": fork(names, priors)},
        {"name": "Test", "given": given, "repeat": tests},
    ]
    likelihoods = [rate**tests for rate in rates]
    joint, value = priors[0] * likelihoods[0], posterior(priors, likelihoods)
    misread = rng.randrange(size)
    swapped = [(1 - rate if index == misread else rate) ** tests for index, rate in enumerate(rates)]
    odds = value / (1 - value)
    slips = {
        "inverse": likelihoods[0],
        "joint": joint,
        "prior": priors[0],
        "evidence": joint / value,
        "complement": 1 - value,
        "equal-priors": posterior([1] * size, likelihoods),
        "swapped-branch": posterior(priors, swapped),
        "odds": rng.choice([odds, odds * (1 - priors[0]) / priors[0]]),
        "percent": rng.choice([value * 100, value / 100]),
    }
    evidence = ", ".join(f"Test[{number}] = yes" for number in range(1, tests + 1))
    return {"stages": stages}, f"P(H0 | {evidence})", value, slips


def urn(rng):
    """So many red in two to four draws from two or three colours."""
    counts = [rng.randint(4, 12) for _ in range(rng.choice([2, 2, 3]))]
    draws, replace = rng.randint(2, 4), rng.random() < 0.3
    red, size, hits = counts[0], sum(counts), rng.randint(1, draws)

    def one_order(is_replaced):
        ways = pow if is_replaced else perm
        return Fraction(ways(red, hits) * ways(size - red, draws - hits), ways(size, draws))

    value = comb(draws, hits) * one_order(replace)
    slips = {"replacement": comb(draws, hits) * one_order(not replace), "complement": 1 - value}
    if hits < draws:
        slips["one-order"] = one_order(replace)
    else:
        slips["added"] = sum(
            Fraction(red - n * (not replace), size - n * (not replace)) for n in range(draws)
        )
    balls = dict(zip(["red", "blue", "green"], counts, strict=False))
    stage = {"name": "Draw", "urn": balls, "repeat": draws, "replace": replace}
    return {"stages": [stage]}, f"P(count(red) = {hits})", value, slips


def trials(rng):
    """So many successes in up to a hundred independent trials."""
    p, size = percentage(rng), rng.choice([2, 3, 4, 5, 10, 20, 100])
    hits = min(size - 1, max(1, round(size * p) + rng.randint(-1, 1)))
    order, orders = p**hits * (1 - p) ** (size - hits), comb(size, hits)
    slips = {"one-order": order, "swapped-branch": orders * (1 - p) ** hits * p ** (size - hits)}
    stage = {"name": "Trial", "branches": fork(["hit", "miss"], [p, 1 - p]), "repeat": size}
    return {"stages": [stage]}, f"P(count(hit) = {hits})", orders * order, slips


def chain(rng):
    """One path through two or three stages, each of which depends on the one before."""
    depth, first = rng.randint(2, 3), percentage(rng)
    rates = [[first, first]] + [[percentage(rng), percentage(rng)] for _ in range(depth - 1)]
    stages = [{"name": "S0", "branches": fork(["a0", "b0"], [first, 1 - first])}]
    for level, pair in list(enumerate(rates))[1:]:
        forks = [fork([f"a{level}", f"b{level}"], [rate, 1 - rate]) for rate in pair]
        stages.append({"name": f"S{level}", "given": {f"a{level - 1}": forks[0], f"b{level - 1}": forks[1]}})

    def branches(path):
        pairs = zip(rates, [0, *path], path, strict=False)
        return [1 - pair[before] if turn else pair[before] for pair, before, turn in pairs]

    path = [rng.randrange(2) for _ in range(depth)]
    leaves = list(product(range(2), repeat=depth))
    marginals = [sum(prod(branches(leaf)) for leaf in leaves if leaf[n] == path[n]) for n in range(depth)]
    along = branches(path)
    slips = {
        "added": sum(along),
        "independence": prod(marginals),
        "swapped-branch": prod(along[:-1]) * (1 - along[-1]),
    }
    events = ", ".join(f"{'ab'[turn]}{level}" for level, turn in enumerate(path))
    return {"stages": stages}, f"P({events})", prod(along), slips


def written(value, rng):
    """As a fraction, or as a decimal or a percentage of three or four significant digits."""
    form, digits = rng.choice(["fraction", "decimal", "percent"]), rng.choice([3, 4])
    if form == "fraction":
        return str(value)
    return (
        f"{float(value):#.{digits}g}"
        if form == "decimal"
        else f"{float(value * 100):#.{digits}g}".rstrip(".") + "%"
    )


def measure(exercises, seed):
    """Counts by (what was tried, what came of it); "all" counts the tries."""
    rng, counts = random.Random(seed), Counter()
    for _ in range(exercises):
        scenario, query, value, slips = rng.choice([diagnosis, diagnosis, urn, trials, chain])(rng)
        tree = probtree.from_dict(scenario)
        assert tree.ask(query) == value
        for name, slipped in slips.items():
            if slipped != value:
                check = tree.check(query, written(slipped, rng))
                for kind in (name, "planted"):
                    counts[kind, "all"] += 1
                    counts[kind, "named"] += check.mistake == name
                    counts[kind, "offered"] += check.mistake == name or f"({name})" in check.feedback
                    counts[kind, "passed"] += check.is_acceptable()
        guesses = {"anywhere": rng.uniform(0.001, 0.999), "within 10%": float(value) * rng.uniform(0.9, 1.1)}
        for kind, guess in guesses.items():
            if (text := f"{guess:#.3g}") != f"{float(value):#.3g}":
                check = tree.check(query, text)
                counts[kind, "all"] += 1
                counts[kind, "correct"] += check.verdict == "correct"
                counts[kind, "close"] += check.verdict == "close"
                counts[kind, "slip"] += check.verdict == "wrong" and check.mistake is not None
    return counts


def print_table(counts, heading, kinds, columns):
    print(f"{heading:<16}{'tries':>7}" + "".join(f"{column:>9}" for column in columns))
    for kind in kinds:
        tries = counts[kind, "all"]
        print(
            f"{kind:<16}{tries:>7}" + "".join(f"{counts[kind, column] / tries:>9.1%}" for column in columns)
        )


def main(exercises=2000, seed=1):
    counts = measure(exercises, seed)
    slips = sorted({kind for kind, what in counts if what == "named"} - {"planted"})
    print_table(counts, "slip", [*slips, "planted"], ["named", "offered", "passed"])
    print()
    print_table(counts, "random number", ["anywhere", "within 10%"], ["correct", "close", "slip"])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
