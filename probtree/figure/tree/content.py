"""The text of a tree: its labels, branch numbers, counts, joints and payoffs, and which of them are blank."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.explain.population import observed_cases, population_for
from probtree.figure.hidden import Answers, Unknowns
from probtree.figure.maths import fenced
from probtree.figure.naming import Naming, probability
from probtree.figure.options import Options
from probtree.figure.tree.diagram import Correction, Diagram, Row, Twig, Value
from probtree.figure.tree.outline import outline
from probtree.figure.tree.wording import Wording
from probtree.model.expressions import Not, Path
from probtree.numbers import Number, Shown
from probtree.solve import Solver

# In characters: past these, the joint column drops its factors, and then its names.
_LONGEST_ROW = 76
_LONGEST_NAME = 56
_LONGEST_WORKING = 48
_LONGEST_UNDER_LEAF = 22  # of either, in a tree that grows down
_LONGEST_CONDITION = 36
_LONGEST_TRAIL = 200
_LONGEST_STUB = 20
_HIDDEN = Shown("")


class Trail(NamedTuple):
    """The path to a twig, in words and as a product. Either is None once it is too long to be of use."""

    names: str | None = ""
    factors: str | None = ""
    exact: bool = True
    conditions: str = ""  # the names again, as `--notation` writes them
    has_blank: bool = False  # among the factors


class Content:
    """Builds one tree's diagram. In a `key`, blanks hold their numbers; otherwise no text has them."""

    def __init__(self, solver: Solver, options: Options, key: bool = False, prefix: str = "n") -> None:
        self.solver, self.options, self.key = solver, options, key
        self.naming, self.wording = Naming(solver.scenario), Wording(solver.scenario, options)
        self.given = self.naming.event(solver.condition) if solver.condition else ""
        self.twigs, self.steps = outline(solver, options, prefix)
        self.leaves = [twig for twig in self.twigs if not twig.children]
        self.population, self.unit = options.counts, fenced(options.unit)
        self._unknowns = Unknowns(solver.scenario) if options.blank else None
        if cases := observed_cases(solver):
            self._write_out_of(cases)
        if self.population == "auto":
            self.population = cases or population_for(leaf.joint.value for leaf in self.leaves)
        self.blank_branches, self.blank_joints = self._chosen_blanks()
        if options.blank:
            self._add_revealing_numbers()
        self.trails = {self.twigs[0]: Trail()}
        # `P(red, blue)` reads as red first, so the steps of a reordered repeat need their numbers.
        self._shuffled = {a.stage for a, b in pairwise(sorted(self.steps, key=lambda s: s.stage)) if b < a}
        self._count = cache(self.wording.format.headcount)

    def diagram(self, corrections: Mapping[Path, Correction] | None = None) -> Diagram:
        scenario, root = self.solver.scenario, self.twigs[0]
        root.label = f"Given {self.given}" if self.given else ""
        if isinstance(self.population, int):
            size = self._count(Fraction(self.population)).text
            root.below = Value(Shown(f"{size} {self.unit}".strip()))
        for twig in self.twigs[1:]:
            self._write(twig)
            if corrections:
                twig.correction = corrections.get(twig.path)
        headings = [fenced(scenario.heading(step)) for step in self.steps]
        return Diagram(self.twigs, headings, self.options.title_for(scenario.title))

    def with_rows(self, diagram: Diagram) -> Diagram:
        """The diagram with what follows each leaf."""
        has_names, has_working = self._room_in_rows() if self.options.joints else (False, False)
        payoffs = self.payoffs()
        for leaf in self.leaves:
            names, factors, *_ = self.trails[leaf]
            blank = self.options.joints and leaf in self.blank_joints
            is_product = factors and leaf.parent and leaf.parent.parent
            shows_working = self.key and self.trails[leaf].exact if blank else has_working
            payoff = payoffs.get(leaf)
            if self.options.joints or payoffs:
                leaf.row = Row(
                    probability(names, self.given) if has_names and names else "",
                    factors if factors and is_product and shows_working else "",
                    self.shown_unless(self.wording.joint(leaf.joint), blank)
                    if self.options.joints
                    else _HIDDEN,
                    "" if payoff is None else self._payoff_text(leaf, payoff),
                    blank,
                )
        heading = "Joint probability" if len(self.steps) > 1 else "Probability"
        return diagram._replace(
            result_heading=heading if self.options.joints else "", payoff_heading="Payoff" if payoffs else ""
        )

    def payoffs(self) -> dict[Twig, Fraction]:
        """Of each whole path that has one."""
        if not self.solver.scenario.payoff:
            return {}
        found = {}
        for leaf in self.leaves:
            amounts = set() if leaf.is_folded else {self.solver.payoff(path) for path in leaf.paths}
            if len(amounts) == 1 and (amount := amounts.pop()) is not None:
                found[leaf] = amount
        return found

    def count(self, probability: Fraction) -> Shown:
        assert isinstance(self.population, int)
        return self._count(probability * self.population)

    def shown_unless(self, shown: Shown, blank: bool) -> Shown:
        return _HIDDEN if blank and not self.key else shown

    def _write_out_of(self, cases: int) -> None:
        """Give each joint as a count out of all the cases, and each branch out of the count before it."""
        for twig in self.twigs:
            if twig.parent and (before := int(cases * twig.parent.joint.value)):
                if twig.number.denominator != before:
                    twig.number = Number(twig.number.value, "fraction", over=before)
                if twig.joint.denominator != cases:
                    twig.joint = Number(twig.joint.value, "fraction", over=cases)

    def _payoff_text(self, leaf: Twig, amount: Fraction) -> str:
        """An amount that is left to find stays a formula: `−stake + 12`."""
        if not (self._unknowns and self._unknowns.in_payoff):
            return str(self.wording.amount(amount))
        path = leaf.path
        terms = [
            p.amount_text for p in self.solver.scenario.payoff if self.solver.probability_after(path, p.event)
        ]
        return fenced(" + ".join(terms).replace("+ -", "- ").replace("-", "−") or "0")

    def _write(self, twig: Twig) -> None:
        assert twig.parent
        options, before = self.options, self.trails[twig.parent]
        twig.label, short, twig.symbol = self.naming.of(twig.step, twig.outcome)
        alone = self.naming.alone(twig.step, twig.outcome) if options.notation else ""
        if twig.step.stage in self._shuffled:
            short = self.naming.alone(twig.step, twig.outcome)
        if len(twig.nodes) > 1:
            either = " or ".join(
                self.naming.of(twig.step, twig.tree[each]["outcome"]).short for each in twig.nodes
            )
            is_short = len(either) <= _LONGEST_STUB
            twig.label, twig.symbol = either if is_short else f"{len(twig.nodes):,} others", ""
            short = alone = either if is_short else "other"
        if twig.fold == "aside" and twig.is_folded:
            twig.label += "\u00a0…"

        shown, factor = self.wording.branch(twig.number)
        blank = twig in self.blank_branches
        name = probability(alone, before.conditions, self.given) if options.notation else ""
        twig.branch = Value(self.shown_unless(factor, True) if blank else shown, name, blank)
        twig.derived = options.derived and not blank and self._is_derived(twig)
        if self.population:
            blank = twig in self.blank_joints
            twig.below = Value(self.shown_unless(self.count(twig.joint.value), blank), "", blank)

        conditions = f"{before.conditions}, {alone}" if before.conditions else alone
        trail = self.trails[twig] = Trail(
            _longer(before.names, ", ", short),
            _longer(before.factors, " × ", factor.text),
            before.exact and factor.exact,
            conditions if len(conditions) <= _LONGEST_CONDITION else f"…, {alone}",
            before.has_blank or twig in self.blank_branches,
        )
        if not options.blank:
            is_product = trail.factors and trail.exact and twig.parent.parent
            working = f" = {trail.factors}" if is_product else ""
            name = probability(trail.names or "this path", self.given)
            twig.tooltip = f"{name}{working} {self.wording.joint(twig.joint).equated}"

    def _is_derived(self, twig: Twig) -> bool:
        """Found from facts, as the rest of its fork, or by reordering. An urn's or a die's numbers are given."""
        edge = twig.tree.edge_to(twig.nodes[0])
        return edge["derived"] or len(twig.nodes) > 1 or not self._is_own(edge["p"])

    def _is_own(self, p: Number) -> bool:
        """Not computed by reordering or conditioning."""
        return self.wording.is_own(p) or p.over is not None

    def _room_in_rows(self) -> tuple[bool, bool]:
        """Whether the rows have their names, and their factors. No blank's number has a say in this."""
        names = max(len(self.trails[leaf].names or "") or _LONGEST_TRAIL for leaf in self.leaves)
        names += len(probability("", self.given))
        trails = [self.trails[leaf] for leaf in self.leaves if leaf not in self.blank_joints]
        working = max((len(trail.factors or "") or _LONGEST_TRAIL for trail in trails), default=0)
        # Rounded factors would not give the joint, and blank ones must not be given away.
        is_usable = all(trail.exact and not trail.has_blank for trail in trails)
        if self.options.direction == "down":
            return names <= _LONGEST_UNDER_LEAF, is_usable and working <= _LONGEST_UNDER_LEAF
        has_names = names <= _LONGEST_NAME
        return has_names, is_usable and working <= min(
            _LONGEST_WORKING, _LONGEST_ROW - (names if has_names else 0)
        )

    def _add_revealing_numbers(self) -> None:
        """Make blank what depends on an unknown, what answers a question, and what repeats a blank."""
        unknown = self._unknowns.branches if self._unknowns else set()
        answers = Answers(self.solver) if self.options.hides_answers else None
        after_unknown: set[Twig] = set()
        for twig in self.twigs[1:]:
            is_unknown = bool(unknown) and any(
                not self._is_own(edge["p"])
                or (edge["derived"] and (twig.step.stage, twig.tree[node]["outcome"]) in unknown)
                for node, edge in zip(twig.nodes, map(twig.tree.edge_to, twig.nodes), strict=True)
            )
            if is_unknown or twig.parent in after_unknown:
                after_unknown.add(twig)
            if is_unknown or (answers and answers.is_branch(self.solver, twig.path, twig.number)):
                self.blank_branches.add(twig)
            is_repeat = twig in self.blank_branches and twig.parent is self.twigs[0] and not twig.children
            if twig in after_unknown or is_repeat or (answers and twig.joint.value in answers):
                self.blank_joints.add(twig)

    def _chosen_blanks(self) -> tuple[set[Twig], set[Twig]]:
        """The twigs whose branch is blank, and those whose joint and count are."""
        if not self.options.blank:
            return set(), set()
        word, twigs = self.options.blank.lower(), set(self.twigs[1:])
        if word == "joints" and not (self.options.joints or self.population):
            raise ProbtreeError("--blank joints cannot apply to a figure without joints")
        if word in ("all", "branches", "joints"):
            return set(twigs) if word != "joints" else set(), twigs if word != "branches" else set()
        clause = self.solver.parse_event(self.options.blank)
        event, text = clause.event, clause.text
        chosen: set[Twig] = set()
        for twig in self.twigs[1:]:
            if twig.parent in chosen or not any(
                self.solver.could_hold_after(p, Not(event)) for p in twig.paths
            ):
                chosen.add(twig)
        if not chosen:
            raise ProbtreeError(f"--blank '{text}' leaves nothing blank: no path shown lies wholly in it")
        return chosen, set(chosen)


def _longer(trail: str | None, joiner: str, part: str) -> str | None:
    if trail is None or len(trail) > _LONGEST_TRAIL:
        return None
    return f"{trail}{joiner}{part}" if trail else part
