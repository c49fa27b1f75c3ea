"""`--view bars`: a distribution, or several side by side, with the part of it that an event takes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from probtree.errors import ProbtreeError
from probtree.explain.what_if import runs_note
from probtree.figure.charts.axes import SMALL, Axes, round_ends
from probtree.figure.charts.plain_chart import PlainChart
from probtree.figure.options import Options
from probtree.figure.page import bounds
from probtree.figure.scene import Box, Item, Line, Scene, Shape
from probtree.figure.shapes import hatch, marker
from probtree.figure.text import Label, measure, wrap
from probtree.figure.tree.working import plain_step, with_highlights_done
from probtree.model.expressions import (
    ALWAYS,
    WHOLE,
    Aggregate,
    Clause,
    Compare,
    Distribution,
    Event,
    Is,
    Probability,
    Quantity,
    Step,
    all_of,
    asks_probability,
    event_of,
    nodes,
    varies,
)
from probtree.notation import Node, equation, label, message, plain
from probtree.notation.nodes import spaced
from probtree.notation.policy import LABEL_DIGITS, rounded
from probtree.numbers import Number, magnitude
from probtree.query import Query, as_query, read_outcome
from probtree.solve import Solver
from probtree.solve.simulation import Simulation

Entries = dict[str, Fraction]

_MOST_NAMED = 24  # bars that each have their name under them
_MANY = 60  # values; of more, the tails that nobody could see are left out
_UNSEEN = Fraction(1, 2000)  # of the tallest bar
_ENDLESS_TAIL = Fraction(1, 200)  # what may be left out of a count with no bound
_LONGEST_COUNT = 2048


def draw(solver: Solver, options: Options) -> tuple[Scene, ...]:
    solver = with_highlights_done(solver, options.highlight)
    typed = (as_query(text, solver.names) for text in options.highlight)
    queries = [query._replace(expression=solver.apart_from_do(query.expression)[1]) for query in typed]
    shown = [query for query in queries if isinstance(query.expression, Distribution)]
    events = [q for q in queries if asks_probability(q.expression)]
    if not queries or len(shown) + len(events) < len(queries):
        raise ProbtreeError(
            "--view bars draws a distribution, and marks events on it",
            hint='highlight them, as in --highlight "P(count(heads))" --highlight "count(heads) >= 7"',
        )
    if events and len(shown) > 1:
        raise ProbtreeError("an event can be marked on one distribution only", hint="make a figure for each")
    return BarChart(solver, options, shown or [_distribution_behind(events[0])], events).draw()


def _distribution_behind(query: Query) -> Query:
    """That of the one quantity or step which the event speaks of."""
    assert isinstance(query.expression, Probability)
    subjects: set[Quantity] = set()
    for node in nodes(query.expression.of.event, into_measures=False):
        if isinstance(node, Is):
            subjects.add(node.step)
        elif isinstance(node, Compare):
            subjects.update(filter(varies, (node.left, node.right)))
    if len(subjects) != 1:
        raise ProbtreeError(
            f"--view bars needs the distribution to mark {query.text} on",
            hint='add one, as in --highlight "P(count(heads))"',
        )
    return query._replace(expression=Distribution((subjects.pop(),), "", query.expression.given))


def _with(given: Clause | None, event: Event) -> Clause:
    return Clause(all_of([event_of(given), event]), given.text if given else "")


def _part(solver: Solver, query: Distribution, event: Event) -> Entries:
    """The probability of each value together with the event."""
    probability = solver.probability(Clause(event, ""), query.given)
    entries = solver.distribution(replace(query, given=_with(query.given, event))) if probability else {}
    return {name: p * probability for name, p in entries.items()}


def _bulk(solver: Solver, query: Distribution) -> Event:
    """Where to cut a count of an endless loop. Anything else is drawn whole."""
    count, *others = query.of
    if (
        others
        or not isinstance(count, Aggregate)
        or count.op != "count"
        or solver.scenario.stages[count.stage].most_steps
    ):
        return ALWAYS
    most = 8
    while True:
        event = Compare("<=", count, Number(Fraction(most)))
        if most >= _LONGEST_COUNT or solver.probability(Clause(event, ""), query.given) >= 1 - _ENDLESS_TAIL:
            return event
        most += most // 2


class BarChart(PlainChart):
    def __init__(self, solver: Solver, options: Options, shown: list[Query], events: list[Query]) -> None:
        super().__init__(solver, options)
        self._queries = [q.expression for q in shown if isinstance(q.expression, Distribution)]
        first = self._queries[0]
        if not first.text:
            self._queries[0] = first = replace(first, text=plain(self.printer.expression(first.of[0])))
            shown = [shown[0]._replace(expression=first)]
        bulks = [_bulk(solver, query) for query in self._queries]
        self._series = [_part(solver, *pair) for pair in zip(self._queries, bulks, strict=True)]
        self._names = list(map(self.name, shown))
        self._parts: list[tuple[Node, Entries]] = []
        for query in events:
            event = query.expression
            assert isinstance(event, Probability)
            if _with(event.given, ALWAYS).event != _with(first.given, ALWAYS).event:
                raise ProbtreeError(
                    f"{query.text} and the distribution have different conditions",
                    hint="give both the same after '|'",
                )
            text = equation(self.name(query), self.number(solver.probability(event.of, event.given)))
            self._parts.append((text, _part(solver, first, all_of([event.of.event, bulks[0]]))))
        self._simulated: list[Entries] = []
        if options.simulate:
            simulation = Simulation(solver, options.simulate, options.seed)
            self._simulated = list(map(simulation.distribution, self._queries))
            self.notes.append(
                spaced(
                    runs_note(simulation.count, simulation.seed), message("Dots are relative frequencies.")
                )
            )
        self._tallest = max(
            (p for entries in (*self._series, *self._simulated) for p in entries.values()),
            default=Fraction(0),
        )
        self._positions, self._is_scale = self._placed()
        for name, entries in zip(self._names, self._series, strict=True):
            if rest := 1 - sum(entries.get(entry, 0) for entry in self._positions):
                total = equation("", self.number(Fraction(rest), digits=2))
                self.notes.append(
                    message(
                        "{query}: the values not shown have a total probability{total}.",
                        query=name,
                        total=total,
                    )
                )

    def _placed(self) -> tuple[dict[str, float], bool]:
        """Where each entry stands, and whether that is on a scale of numbers."""
        names = list(dict.fromkeys(name for entries in self._series for name in entries))
        is_single = all(len(q.of) == 1 and not _is_sequence(q.of[0]) for q in self._queries)
        values = {name: float(v) for name in names if is_single and (v := read_outcome(name)) is not None}
        if names and len(set(values.values())) == len(names):
            names.sort(key=values.__getitem__)
            if len(names) > _MANY:
                least = _UNSEEN * self._tallest
                seen = [i for i, n in enumerate(names) if any(s.get(n, 0) > least for s in self._series)]
                names = names[seen[0] : seen[-1] + 1]
            places = [values[name] for name in names]
            is_even = len({round((b - a) / (places[-1] - places[0]), 9) for a, b in pairwise(places)}) <= 1
            if len(names) > _MOST_NAMED or (not is_even and len(names) > _MOST_NAMED // 2):
                return dict(zip(names, places, strict=True)), True
        if not 0 < len(names) <= _MANY:
            raise ProbtreeError(
                f"{len(names):,} named outcomes do not fit under bars; the limit is {_MANY}",
                hint="highlight one step, or a number such as count(…)",
            )
        return {name: float(index) for index, name in enumerate(names)}, False

    def draw(self) -> tuple[Scene, ...]:
        theme, em, places = self.theme, self.em, list(self._positions.values())
        step = min((b - a for a, b in pairwise(places)), default=1.0)
        if not self._is_scale:
            width = min(self.box.width, max(len(places) * (5.5 + 2.5 * len(self._series)), 28) * em)
            self.box = self.box._replace(right=max(width, 1.9 * em * len(places)))
        _, top = round_ends(0, float(self._tallest))
        axes = Axes(self.box, places[0] - 0.6 * step, places[-1] + 0.6 * step, top)
        pitch = step / (axes.high - axes.low) * self.box.width
        subjects = dict.fromkeys(self._subject(query) for query in self._queries)
        subject = spaced(*subjects, by="; ")
        self.items += self._bars(axes, pitch)
        self.items += axes.up(theme, message("Probability"), is_percent=self.options.numbers == "percent")
        if self._is_scale:
            self.items += axes.across(theme, subject, all(place.is_integer() for place in places))
        else:
            self.items += self._names_across(axes, pitch, subject)
        self.items += self._legend()
        columns = [*self._series, *self._simulated]
        rows = [
            [self._entry(n), *(self.number(c.get(n, Fraction(0))) for c in columns)] for n in self._positions
        ]
        likeliest = sorted(self._positions, key=lambda name: -self._series[0].get(name, 0))[:12]
        facts = [
            message("{outcome}: {probability}", outcome=row[0], probability=spaced(*row[1:], by=", "))
            for name, row in zip(self._positions, rows, strict=True)
            if name in likeliest
        ]
        summary = message("Bar chart of {queries}.", queries=spaced(*self._names, by="; "))
        heading = [subject, *self._names, *(message("simulated") for _ in self._simulated)]
        return self.scenes(summary, facts, [heading, *rows], [text for text, _ in self._parts])

    def _subject(self, query: Distribution) -> Node:
        step = plain_step(query)
        return self.printer.heading(step) if step else self.printer.subject(query)

    def _entry(self, name: str) -> Node:
        first, *others = self._queries[0].of
        if not others and isinstance(first, Step) and first.stage >= 0:
            return label(self.solver.scenario.label(first, name))
        return label(name) if read_outcome(name) is None else name.replace("-", "−")

    def _bars(self, axes: Axes, pitch: float) -> list[Item]:
        theme, em = self.theme, self.em
        width = max(0.8 * pitch / len(self._series), em / 16)
        items: list[Item] = []
        numbers = []
        for index, entries in enumerate(self._series):
            for name, place in self._positions.items():
                p = entries.get(name, Fraction(0))
                x = axes.x(place) + (index - (len(self._series) - 1) / 2) * width
                box = Box(x - width / 2, float(axes.y(float(p))), x + width / 2, axes.box.bottom)
                items += self._bar(box, index)
                # Events that share a bar each take a strip of it.
                shares = {
                    order: part[name] for order, (_, part) in enumerate(self._parts, 1) if part.get(name)
                }
                for strip, (order, share) in enumerate(shares.items()):
                    left, right = (box.left + n * width / len(shares) for n in (strip, strip + 1))
                    items += self._bar(Box(left, float(axes.y(float(share))), right, box.bottom), order)
                y = box.top
                if self._simulated:
                    dot = float(axes.y(float(self._simulated[index].get(name, 0))))
                    items.append(
                        marker(0, (x, dot), min(0.24 * em, max(width / 2, em / 10)), theme.text, None)
                    )
                    y = min(y, dot - 0.24 * em)
                numbers.append((p, x, y - 0.35 * em))
        texts = self._numbers(
            [p for p, _, _ in numbers], (pitch if len(self._series) == 1 else width) - 0.3 * em
        )
        for text, (_, x, y) in zip(texts, numbers, strict=False):
            items += text.at(x, y - text.height / 2, theme.text, "middle")
        return items

    def _numbers(self, values: Sequence[Fraction], room: float) -> list[Label]:
        """In full if all fit over their bars, or else to fewer decimal places, or else none."""
        full = [self.number(p, digits=LABEL_DIGITS) for p in values]
        is_percent = self.options.numbers == "percent"
        shorter = ([_to_places(p, places, is_percent) for p in values] for places in (3, 2))
        for numbers in (
            full,
            *(() if self.options.digits or self.options.numbers == "fraction" else shorter),
        ):
            texts = [measure(number, self.theme, SMALL) for number in numbers]
            if all(text.width < room for text in texts):
                return texts
        return []

    def _bar(self, box: Box, index: int) -> list[Item]:
        theme, colour = self.theme, self.colour(index)
        if box.height < 0.15:
            return []
        is_thin = box.width < 0.3 * self.em
        if theme.monochrome:
            fill = theme.text if index == 1 else theme.tint(theme.text, 0.35) if is_thin else theme.paper
        else:
            fill = theme.tint(colour, 0.55 if is_thin or (index and self._parts) else 0.3)
        shape = Shape("rect", box, fill, None if is_thin else colour, self.em / 16)
        if theme.monochrome and index > 1:
            return [shape, *hatch(box.corners, colour, 3 + 2 * (index // 2), rising=index % 2 == 0)]
        return [shape]

    def _names_across(self, axes: Axes, pitch: float, title: Node) -> list[Item]:
        theme, em, (left, _, right, y) = self.theme, self.em, axes.box
        items: list[Item] = [Line(((left, y), (right, y)), theme.line, em / 14)]
        for name, place in self._positions.items():
            text = wrap(self._entry(name), theme, pitch - 0.4 * em, SMALL)
            items += text.at(axes.x(place), y + 0.6 * em + text.height / 2, theme.text, "middle")
        text = wrap(title, theme, axes.box.width)
        return items + text.at(
            (left + right) / 2, bounds(items).bottom + 0.6 * em + text.height / 2, theme.text, "middle"
        )

    def _legend(self) -> list[Item]:
        """Over the plot's right end. A lone distribution needs one only to state its condition."""
        is_conditioned = self._queries[0].given or (isinstance(self.solver, Solver) and self.solver.condition)
        named = list(enumerate(self._names)) if len(self._names) > 1 or is_conditioned else []
        keys: Sequence[tuple[int, Node]] = [
            *named,
            *((i, text) for i, (text, _) in enumerate(self._parts, 1)),
        ]
        em, items = self.em, []
        texts = [wrap(text, self.theme, self.box.width - 7 * em) for _, text in keys]
        x, y = self.box.right - max((text.width for text in texts), default=0), -1.9 * em
        for (index, _), text in reversed(list(zip(keys, texts, strict=True))):
            middle = y - text.height / 2
            items += self._bar(Box(x - 1.4 * em, middle - 0.45 * em, x - 0.5 * em, middle + 0.45 * em), index)
            items += text.at(x, middle, self.colour(index))
            y -= text.height + 0.5 * em
        return items


def _to_places(p: Fraction, places: int, is_percent: bool) -> Node:
    """Nothing for a bar that would read as 0."""
    return rounded(p, places + 1 + magnitude(p), is_percent) if p * 10**places >= 1 else ""


def _is_sequence(part: Quantity) -> bool:
    return isinstance(part, Step) and part.position == WHOLE
