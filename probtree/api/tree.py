"""A scenario, ready to be asked, reordered and drawn."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, cast

from probtree.api.reading import no_picks
from probtree.errors import ProbtreeError
from probtree.files import FilePath, path_text, write_files
from probtree.letters import exported
from probtree.model.expressions import Distribution
from probtree.model.scenario import Scenario
from probtree.query.parser import parse_probability, parse_step
from probtree.read.nodes import python_text
from probtree.read.writer import scenario_text
from probtree.solve import Solver, Value
from probtree.solve.answers import Answerer
from probtree.solve.sweep import Sweep, SweepPoint

if TYPE_CHECKING:
    import networkx as nx

    from probtree.api.checking import Check
    from probtree.api.figure import Figure
    from probtree.api.marking import Marking
    from probtree.grade.classes.grades import Grades
    from probtree.solve.decisions.switches import Switch
    from probtree.solve.simulation import Sample

_PREVIEW_LEAVES = 64  # in a notebook, a larger tree displays folded


class Tree:
    """Get one from `load`, `loads`, `from_dict` or `from_data`. A tree never changes."""

    def __init__(self, solver: Answerer) -> None:
        self.solver = solver

    @property
    def scenario(self) -> Scenario:
        return self.solver.scenario

    @property
    def discrete(self) -> Solver:
        """The solver, for what only a tree with branches can do."""
        if not isinstance(self.solver, Solver):
            raise ProbtreeError(
                "an 'estimate' has no branches", hint="ask it queries, or cut it into intervals first"
            )
        return self.solver

    # Asking

    def ask(self, query: str) -> Value:
        """The value of any query: a number, a truth, a distribution as a dict, or an interval as a pair.

        A formula in the scenario's letters is a sympy expression.
        """
        return cast(Value, exported(self.solver.answer(_text(query)).value))

    def prob(self, event: str) -> Fraction:
        """The probability of `A`, `A, B` or `A | B`. An estimate may give a float."""
        return cast(
            Fraction, exported(self.solver.result(parse_probability(_text(event), self.solver.names)).value)
        )

    def answers(self) -> dict[str, Value]:
        """The values of the file's questions."""
        return {q.ask: exported(self.solver.answer(q.ask, q.place).value) for q in self.scenario.questions}

    def joints(self) -> dict[tuple[str, ...], Fraction]:
        """Each path's probability, by its outcomes."""
        paths = self.discrete.whole_tree().leaf_paths()
        return {tuple([data["outcome"] for data in nodes]): exported(joint.value) for nodes, joint in paths}

    def marginal(self, stage: str) -> dict[str, Fraction]:
        """The distribution of a stage or a step. An outcome's name stands for its stage."""
        names = self.discrete.names
        owners = {index for _, index in names.find_outcomes(_text(stage))}
        if len(owners) == 1 and not names.operands.find(stage):
            step = self.scenario.whole_stage(owners.pop())
        else:
            step = parse_step(stage, names)
        return cast("dict[str, Fraction]", exported(self.discrete.distribution(Distribution((step,), stage))))

    # What if

    def sweep(
        self, query: str, vary: str | Mapping[str, object], points: int | None = None
    ) -> list[SweepPoint]:
        """The query at each value of `NAME=FROM..TO`, `NAME=a,b,c` or {NAME: [a, b, c]}."""
        sweep = self._sweep(vary, points)
        (column,) = sweep.columns([self.solver.parse(_text(query)).text])
        return [point._replace(value=exported(point.value)) for point in column]

    def switches(self, vary: str | Mapping[str, object]) -> list[Switch]:
        """The values of `NAME=FROM..TO` at which the best policy changes. Each has its `at` and its `changes`."""
        if not self.solver.has_policy:
            raise ProbtreeError("this scenario has no decision, so it has no policy to change")
        if (sweep := self._sweep(vary)).may_have_more_switches:
            raise ProbtreeError("the search for changes of policy is past its limit", hint="narrow the range")
        return sweep.switches

    def _sweep(self, vary: str | Mapping[str, object], points: int | None = None) -> Sweep:
        from probtree.figure.options import Options

        options = Options.read({"vary": vary, "points": points})
        if len(options.vary) != 1:
            raise ProbtreeError("a sweep varies one name")
        return Sweep(self.solver, options.vary[0], options.points)

    def sample(self, n: int, seed: int | None = None) -> Sample:
        """A list of `n` simulated runs, each a dict from step to outcome. Its `seed` gives them again."""
        from probtree.solve.simulation import Simulation

        return Simulation(self.solver, n, seed).sample()

    # Other trees

    @property
    def picks(self) -> dict[str, str]:
        """The value that each `pick` has in this tree, as typed."""
        return dict(self.scenario.variant.picks)

    def variant(self, key: str | int) -> Tree:
        """The same file with the numbers of this key."""
        if not (self.solver.origin and self.picks):
            raise no_picks(self.scenario.source if self.solver.origin else "a tree made from another")
        return Tree(self.solver.variant(key))

    def reverse(self, order: str | Sequence[str] | None = None) -> Tree:
        """The same joint distribution with the stages reversed, or with those of `order` first."""
        names = order if order is None or isinstance(order, list | tuple) else _text(order).split(",")
        return Tree(self.discrete.reordered(names and [_text(name).strip() for name in names]))

    def given(self, event: str) -> Tree:
        """The conditioned tree: yesterday's posterior as today's prior."""
        return Tree(self.discrete.given(self.solver.parse_event(_text(event))))

    def do(self, event: str) -> Tree:
        """The tree with these steps set from outside. Its other decisions are chosen anew."""
        return Tree(self.discrete.do(self.solver.parse_event(_text(event))))

    def cut(self, *at: object) -> Tree:
        """An estimate's parameter cut into intervals at these values, as an ordinary tree."""
        from probtree.solve.continuous import ContinuousSolver, as_tree

        if not isinstance(self.solver, ContinuousSolver):
            raise ProbtreeError("only an 'estimate' can be cut into intervals")
        return Tree(Solver(as_tree(self.solver, [python_text(value) for value in at])))

    def to_networkx(self, depth: int | None = None) -> nx.DiGraph[int]:
        """A new graph with root 0. Edges carry `p`; nodes carry `outcome`, `stage` and `joint`.

        `depth` cuts it after that many branches. Without it, an endless loop is cut after a few steps.
        """
        from probtree.api.graphs import graph_of

        return graph_of(self.discrete, depth)

    def to_yaml(self) -> str:
        """A scenario file that spells this tree out branch by branch."""
        return scenario_text(
            self.discrete.as_drawn(),
            keeps_answers=not (self.discrete.condition or self.scenario.interventions),
        )

    def save(self, path: FilePath) -> None:
        """Write `to_yaml()` to a file other than the one that the tree came from."""
        write_files({path_text(path): self.to_yaml().encode()}, inputs=[self.scenario.source])

    # Drawing and teaching

    def draw(self, **options: object) -> Figure:
        """A figure. The keywords are the long options of `probtree render`."""
        from probtree.api.figure import drawn

        return drawn(self.solver, options)

    def explain(self, query: str, format: str = "text", language: str | None = None) -> str:
        """The working for a query, as `text`, `markdown` or `latex`."""
        from probtree.explain.working import explain

        if format not in ("text", "markdown", "latex"):
            raise ProbtreeError(f"unknown format '{format}'", hint="choose from text, markdown or latex")
        working = explain(self.solver, self.solver.answer(_text(query)))
        return working.write(format, self.scenario.conventions.in_language(language))

    def check(self, query: str, answer: object, tolerance: Fraction | float | None = None) -> Check:
        """The verdict on an answer, with its likely mistake and feedback."""
        from probtree.api.checking import check_answer

        return check_answer(self.solver, _text(query), answer, tolerance)

    def check_all(self) -> list[Check]:
        """The verdicts on the file's own answers."""
        from probtree.api.checking import check_own

        return [mark.check for mark in check_own([self.solver])]

    def grade(
        self,
        answers: FilePath,
        strict: bool = False,
        *,
        columns: Mapping[str, object] | None = None,
        names: str | Sequence[str] | None = None,
        encoding: str | None = None,
        sheet: str | None = None,
        variant_column: str | None = None,
        students: FilePath | None = None,
    ) -> Grades:
        """A class's answers, from a CSV or .xlsx file. `columns` gives headings their questions, as in {"Red": 2}."""
        from probtree.api.checking import ClassOptions, grade_class

        options = ClassOptions(columns, names, encoding, sheet, variant_column, students)
        return grade_class([self.solver], answers, strict, options)

    def check_tree(self, student: Tree | FilePath | Mapping[Any, Any]) -> Marking:
        """A student's own tree, in any stage order, marked branch by branch."""
        from probtree.api.marking import check_tree

        return check_tree(self.discrete, student.discrete if isinstance(student, Tree) else student)

    def preview(self, most_leaves: int = _PREVIEW_LEAVES, **options: object) -> Figure:
        """The figure, folded if it would have more leaves than this."""
        from probtree.api.figure import drawn

        return drawn(self.solver, options, most_leaves)

    def _repr_svg_(self) -> str:
        return self.preview()._repr_svg_()

    def __repr__(self) -> str:
        scenario = self.scenario
        about = (
            scenario.estimate.name if scenario.estimate else ", ".join(s.name for s in scenario.stages[:8])
        )
        return f"<probtree.Tree {scenario.title or scenario.source!r}: {about}>"


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise ProbtreeError(
            f"expected text, not {type(value).__name__}", hint="write it as in a scenario file"
        )
    return value
