"""Estimates for the tests, and an integrator that shares nothing with the solver."""

import math
from itertools import pairwise

import numpy as np
from scipy import integrate, optimize

from probtree.read import read_document, read_scenario
from probtree.solve.continuous import ContinuousSolver


def solver_of(prior, likelihood=None, data=None, name="x", more=""):
    text = f"estimate:\n  name: {name}\n  prior: {prior}\n"
    text += f"  likelihood: {likelihood}\n" if likelihood else ""
    text += f"  data: {data}\n" if data is not None else ""
    return ContinuousSolver(read_scenario(read_document(text + more, "test.yaml"), "test.yaml"))


def asker(*model, **named):
    solver = solver_of(*model, **named)
    return lambda query: solver.answer(query).value


class Reference:
    """QUADPACK over a log density that scipy.stats gives, between breakpoints that the test chooses."""

    def __init__(self, log_density, points):
        self.points = points
        grid = np.concatenate(
            [np.linspace(a, b, 12)[1:-1] for a, b in pairwise(points) if math.isfinite(a - b)]
        )
        self.top = max(map(log_density, grid))
        self.density = lambda x: math.exp(log_density(x) - self.top)
        self.area = self.integral()

    def integral(self, weight=lambda x: 1, upto=math.inf):
        pieces = [(a, min(b, upto)) for a, b in pairwise(self.points) if a < upto]
        return sum(
            integrate.quad(lambda x: weight(x) * self.density(x), a, b, epsabs=1e-13, epsrel=1e-9)[0]
            for a, b in pieces
        )

    def mean(self, weight):
        return self.integral(weight) / self.area

    def below(self, x):
        return self.integral(upto=x) / self.area

    def peak(self, low, high):
        bounds, options = (low, high), {"xatol": 1e-10}
        return optimize.minimize_scalar(lambda x: -self.density(x), bounds=bounds, options=options).x
