"""What `solve` shows when nothing is asked: the tree, its joints and its marginals, or its policy."""

from __future__ import annotations

from probtree.api.results import result_lines
from probtree.api.tree import Tree
from probtree.errors import Place
from probtree.model.expressions import Distribution, Step
from probtree.notation import plain
from probtree.query import Query
from probtree.solve import Result, Solver

_MOST_LEAVES = 5000
_LEAVES_WHEN_FOLDED = 64


def overview_lines(tree: Tree, digits: int | None) -> list[str]:
    solver, conventions = tree.solver, tree.scenario.conventions
    if not isinstance(solver, Solver):
        from probtree.explain.continuous.summary import summary_lines  # needs numpy and scipy

        return [plain(line, conventions) for line in summary_lines(solver, digits)]
    if solver.has_policy:
        figure, results = tree.preview(_LEAVES_WHEN_FOLDED, digits=digits), overview_results(tree)
    else:
        figure = tree.draw(depth=(depth := _depth(solver)), digits=digits)
        results = [_distribution(solver, [step]) for step in solver.expand(depth).steps]
        results += map(solver.answer, solver.scenario.unknowns)
    lines = (line for result in results for line in result_lines(result, digits, conventions))
    return [*figure.to_bytes("txt").decode().splitlines(), "", *lines]


def overview_results(tree: Tree) -> list[Result]:
    solver = tree.solver
    if not isinstance(solver, Solver):
        estimate = solver.scenario.estimate
        assert estimate
        given = " | data" if estimate.data else ""
        return [
            solver.answer(f"{op}({estimate.name}{level}{given})")
            for op, level in (("median", ""), ("interval", ", 95%"))
        ]
    if solver.has_policy:
        queries = ["policy", "E(payoff)", *(["CE(payoff)"] if solver.scenario.utility else [])]
        return [solver.answer(query) for query in queries]
    steps = solver.expand(_depth(solver)).steps
    groups = ([steps] if len(steps) > 1 else []) + [[step] for step in steps]
    return [_distribution(solver, group) for group in groups]


def _depth(solver: Solver) -> int | None:
    return solver.depth_within(_MOST_LEAVES) and solver.depth_within(_LEAVES_WHEN_FOLDED)


def _distribution(solver: Solver, steps: list[Step]) -> Result:
    names = ", ".join(map(solver.scenario.step_name, steps))
    query = Distribution(tuple(steps), names)
    if solver.names.find_outcomes(names):  # `P(A)` would be of the outcome A
        names += "[1]"
    return Result(Query(query, f"P({names})", Place("query", 1, 1)), solver.distribution(query))
