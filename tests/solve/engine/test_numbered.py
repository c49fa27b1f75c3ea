"""Many steps that are asked for by number, as in a hidden Markov model."""

from fractions import Fraction
from random import Random

import pytest

import probtree
from probtree.solve.engine import shortcuts, walk
from tests import oracle
from tests.solve.test_properties import SEEDS, scenario

UMBRELLAS = """
let: {days: 1}
stages:
  - repeat: days
    stages:
      - name: Weather
        given:
          Weather[-1] = wet: {wet: 0.7, dry: rest}
          Weather[-1] = dry: {wet: 0.4, dry: rest}
          otherwise: [wet, dry]
      - name: Umbrella
        given:
          Weather[-1] = wet: {yes: 0.8, no: rest}
          Weather[-1] = dry: {yes: 0.1, no: rest}
"""


def forward(seen, wet_day=None):
    """The forward algorithm, in tenths. None stands for a day on which nobody looked."""
    wet, dry = 5, 5
    for day, umbrella in enumerate(seen, 1):
        if_wet, if_dry = {"yes": (8, 1), "no": (2, 9), None: (10, 10)}[umbrella]
        wet, dry = wet * if_wet, 0 if day == wet_day else dry * if_dry
        wet, dry = 7 * wet + 4 * dry, 3 * wet + 6 * dry
    return wet + dry


@pytest.mark.parametrize("spelling", ["Umbrella = [{}]", "Umbrella[1..1200] = [{}]", "{}"])
def test_a_hidden_day_given_a_long_list_of_observations(spelling):
    seen = Random(1).choices(["yes", "no"], k=1200)
    tree = probtree.loads(UMBRELLAS, set={"days": 1200})
    found = tree.prob(f"Weather[700] = wet | {spelling.format(', '.join(seen))}")
    assert found == Fraction(forward(seen, 700), forward(seen))


def test_observations_with_long_and_short_gaps():
    looked = {3: "yes", 4: "no", 6: "yes", 500: "no", 501: "no", 1400: "yes"}
    seen = [looked.get(day) for day in range(1, 1501)]
    given = ", ".join(f"Umbrella[{day}] = {umbrella}" for day, umbrella in looked.items())
    found = probtree.loads(UMBRELLAS, set={"days": 1500}).prob(f"Weather[502] = wet | {given}")
    assert found == Fraction(forward(seen, 502), forward(seen))


@pytest.mark.parametrize("seed", SEEDS)
def test_tests_of_several_numbered_steps_agree_with_the_oracle(seed, monkeypatch):
    monkeypatch.setattr(walk, "_FEW_STEPS", 1)
    monkeypatch.setattr(shortcuts, "WORTH_SQUARING", 1 + seed % 3)
    rng = Random(f"numbered {seed}")
    stages, paths, tree = scenario(rng, **({"longest": 6} if seed % 2 else {}))

    def test_of(stage):
        step, outcome = oracle.random_step(rng, stage), rng.choice(stage.outcomes)
        if rng.random() < 0.5:
            return oracle.Expr(f"{step.text} = {outcome}", lambda path: step.on(path) == outcome)
        return oracle.Expr(f"{step.text} != {outcome}", lambda path: step.on(path) not in (None, outcome))

    def several():
        stage, (word, join) = rng.choice(stages), rng.choice([("and", all), ("or", any)])
        tests = [test_of(rng.choice([stage, stage, *stages])) for _ in range(rng.randint(2, 4))]
        text = f" {word} ".join(test.text for test in tests)
        return oracle.Expr(f"({text})", lambda path: join(test.on(path) for test in tests))

    for _ in range(3):
        event, given = several(), rng.choice([several(), oracle.random_event(rng, stages)])
        if oracle.probability(paths, given):
            assert tree.prob(f"{event.text} | {given.text}") == oracle.probability(paths, event, given)
    for stage in (stage for stage in stages if (stage.repeat or 0) > 2):
        steps, outcome = f"{stage.name}[2..{stage.repeat}]", stage.outcomes[0]
        later = [([o for name, o in path if name == stage.name][1:], joint) for path, joint in paths]
        counts = sum(joint for taken, joint in later if taken.count(outcome) == 1)
        assert tree.prob(f"count({steps} = {outcome}) = 1") == counts
        if stage.is_numeric:
            whole = [(t, joint) for t, joint in later if len(t) == stage.repeat - 1 and oracle.NONE not in t]
            sums = sum(joint for taken, joint in whole if sum(map(int, taken)) % 3 == 1)
            assert tree.prob(f"(1 + sum({steps})) * 2 mod 6 = 4") == sums
