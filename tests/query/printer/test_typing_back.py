"""Each `P(…)` of a working, a figure, a sheet, a key or feedback is a query, with the value that stands beside it."""

import os
import re
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from math import isclose
from pathlib import Path
from random import Random

import pytest
import yaml

import probtree
from probtree import ProbtreeError
from probtree.api.overview import overview_lines
from probtree.notation import plain, setting
from probtree.notation.nodes import Applied, Equation, is_exact
from probtree.text import outside_brackets
from tests import oracle
from tests.query.printer.test_printer import has_value
from tests.solve.decisions.test_every_policy import problem_and_tree
from tests.solve.test_properties import scenario

SEEDS = range(int(os.environ.get("PROBTREE_SEEDS", "2")))
FIGURES = 4 if len(SEEDS) < 10 else 12  # of each scenario
EXAMPLES = sorted((Path(__file__).parents[3] / "trees").glob("*.yaml"))
CONVENTIONS = [
    {},
    {"and": "∩", "not": "prime"},
    {"not": "bar", "given": "subscript"},
    {"and": "∩", "not": "c", "given": "subscript"},
    {"not": "¬"},
]
ODD_NAMES = [
    *("no", "all", "sum", "both", "+", "-", "not ill", "ill", "a, b", "last", "heads", "head", "6s", "one", "H₁"),
    *("H", "the same", "or", "given", "A or B", "A", "¬A", "B'", "x > 3", "-1", "1/2", "50%", "$5", "on time"),
    *("red (dark)", "yes", "Ja", "3+", "1-2", "a|b", "été", "P", "is", "in", "none", "even", "0.5", "it's"),
]  # fmt: skip
ODD_STAGES = [
    "Draw",
    "Sum",
    "No",
    "All",
    "Number",
    "Bag 1",
    "First ball",
    "Day",
    "A",
    "Test?",
    "X_1",
    "P",
    "Last",
]
NUMBER = r"-?\d+(?:\.\d+|/\d+)?%?"


class Printed:
    """Collects what is printed, as pairs of a query and its value. None stands for a value that is not shown."""

    def __init__(self, monkeypatch):
        self.nodes, self.lines, self.source = {}, {}, ""
        set_node = setting._Setter.set

        def noting(setter, node):
            # A marked fork sets P(… | path) once. Its branches fill that in, and are checked as lines.
            if isinstance(node, Equation) or (
                isinstance(node, Applied) and node.function == "P" and node.argument and node.argument != "…"
            ):
                self.nodes.setdefault(node, self.source)
            return set_node(setter, node)

        monkeypatch.setattr(setting._Setter, "set", noting)

    def run(self, source, action):
        """An option that cannot apply is refused, and prints nothing."""
        self.source = source
        with suppress(ProbtreeError):
            text = action()
            for line in text.splitlines() if isinstance(text, str) else ():
                self.lines.setdefault(line, source)

    def claims(self, conventions):
        nodes = dict(self.nodes)
        for node, source in nodes.items():
            if isinstance(node, Applied):
                yield plain(node, conventions), None, source
                continue
            equal = [side.node for side in node.sides if side.relation in ("", "=") and is_exact(side.node)]
            texts = [plain(side, conventions) for side in equal] if len(equal) == len(node.sides) else []
            numbers = [text for text in texts if re.fullmatch(NUMBER, text)]
            for text in texts if numbers else ():
                if re.search(r"\bP[(_]", text) and "…" not in text:
                    yield text, f"= {numbers[-1]}", source
        for line, source in self.lines.items():
            for query, value in probabilities_in(line):
                yield query, value, source


def probabilities_in(line):
    """Each `P(…)`, with the last number of the equation that it starts."""
    for match in re.finditer(r"(?<![\w({])P(?:_\{[^{}]*\}|_[^\s(]+|[₀-₉₊₋]+)?(?=\()", line):
        end = match.end() + next(outside_brackets(line[match.end() :], ")"), len(line)) + 1
        is_alone = not re.search(r"[-−+×/(] ?$", line[: match.start()])
        value = re.match(rf" +(?:= [^=≈,;]+ )*?([=≈] {NUMBER})(?= [=≈─]| {{2}}|$)", line[end:])
        yield line[match.start() : end], value[1] if value and is_alone else None


def faults(tree, printed):
    ask = cache(tree.ask)
    for query, shown, source in dict.fromkeys(printed.claims(tree.scenario.conventions)):
        try:
            value = ask(query)
        except ProbtreeError as error:
            yield f"{query} is refused ({error.message}) in {source}"
            continue
        if shown and isinstance(value, Fraction | float | dict):
            relation, number = shown.split()
            stated = Fraction(number.removesuffix("%")) / (100 if "%" in number else 1)
            is_near = not isinstance(value, dict) and isclose(value, stated, rel_tol=0.01)
            if not (is_near if relation == "≈" or isinstance(value, float) else value == stated):
                yield f"{query} {shown}, but it is {value}, in {source}"


def print_everything(tree, printed, events, rng):
    """`events` are conditions and highlights."""
    queries = [question.ask for question in tree.scenario.questions]
    for query in queries:
        printed.run(f"working of {query}", lambda query=query: tree.explain(query))
        for answer in wrong_answers(tree, query):
            printed.run(
                f"feedback on {query} = {answer}", lambda q=query, a=answer: tree.check(q, a).feedback
            )
    highlights = [query for query in queries if query.startswith("P(")]
    figures = [{}, {"notation": True}, {"notation": True, "reverse": True}, {"depth": 2}, {"counts": "auto"}]
    figures += [{"given": event, "notation": True} for event in events]
    figures += [{"focus": event, "notation": True} for event in events]
    figures += [{"view": view} for view in ("double", "table", "icons", "area", "states", "bars", "update")]
    figures += [{"view": "table", "highlight": query} for query in highlights]
    figures += [{"view": "table", "given": event} for event in events]
    for options in rng.sample(figures, FIGURES):
        chosen = (
            {"highlight": rng.choice(highlights)} | options if highlights and rng.random() < 0.8 else options
        )
        printed.run(f"figure {chosen}", lambda chosen=chosen: drawn(tree, chosen))
    printed.run("worksheet", lambda: probtree.worksheet(tree, key="key.pdf", figure="none"))
    printed.run("quiz", lambda: probtree.worksheet(tree, rng.choice(["moodle.xml", "canvas.zip"])))
    if not any(tree.solver.names.find_outcomes(stage.name) for stage in tree.scenario.stages):
        printed.run("overview", lambda: "\n".join(overview_lines(tree, None)))
    printed.run("marked tree", lambda: marked(tree))


def drawn(tree, options):
    figure = tree.draw(**options, engine="builtin")
    figure.to_bytes("html" if options.get("depth") else "svg")  # a page also has a tooltip for each path
    return figure.to_bytes("txt").decode()


def wrong_answers(tree, query):
    yield "0.123"
    inside = re.fullmatch(r"P\((.*) \| (.*)\)", query)
    others = (
        [f"P({inside[2]} | {inside[1]})", f"P({inside[1]}, {inside[2]})", f"P({inside[1]})"] if inside else []
    )
    for other in (f"1 - {query}", *others):
        with suppress(ProbtreeError):
            yield tree.ask(other)


def marked(tree):
    """A student's tree in which every fork is fair."""
    text = re.sub(r"(?m)(: |p: )[\d.]+(/\d+|%)?(?=[,}]|$)", r"\g<1>1/3", tree.to_yaml())
    marking = tree.check_tree(yaml.load(text, yaml.BaseLoader))
    return "\n".join(f"{branch.query}\n{branch.feedback}" for branch in marking.branches)


def assert_typed_back(source, queries, events, rng, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    source = {"conventions": rng.choice(CONVENTIONS), **source, "figures": None}
    source = {key: value for key, value in source.items() if value}
    if asked := list(filter(partial(has_value, probtree.from_dict(source)), queries)):
        source["questions"] = asked
    tree, printed = probtree.from_dict(source), Printed(monkeypatch)
    print_everything(tree, printed, events, rng)
    assert printed.nodes or printed.lines
    found = list(faults(tree, printed))
    assert not found, "\n".join([str(source), *found[:12]])


@pytest.mark.parametrize("seed", range(3 * len(SEEDS)))
def test_the_examples(seed, monkeypatch, tmp_path):
    source = yaml.load(EXAMPLES[4 * seed % len(EXAMPLES)].read_text("utf-8"), yaml.BaseLoader)
    assert_typed_back(source, [], [], Random(seed), monkeypatch, tmp_path)


@pytest.mark.parametrize("kind", ["stages", "drawn", "letters", "decisions"])
@pytest.mark.parametrize("seed", SEEDS)
def test_random_scenarios(kind, seed, monkeypatch, tmp_path):
    rng = Random(f"{kind} {seed}")
    if kind == "decisions":
        problem, _ = problem_and_tree(rng)
        model, source = problem.stages, problem.as_dict()
    else:
        model, _, tree = scenario(rng, longest=2) if kind == "letters" else scenario(rng)
        source = oracle.as_dict(model)
    if kind == "drawn":
        source = yaml.load(rng.choice([tree, tree.reverse()]).to_yaml(), yaml.BaseLoader)
    elif kind == "letters":
        source = oracle.as_dict(oracle.with_letter(model, rng, 1)) | {"symbols": ["k"]}
    outcomes = sorted({outcome for stage in model for outcome in stage.outcomes})
    source["labels"] = {
        name: rng.choice([f"Big {name}", "Yes", "$x_1$", "¬Q", f"{name}, and more"])
        for name in outcomes
        if rng.random() < 0.2
    }
    first, second = (oracle.random_event(rng, model, rng.choice([0, 0, 1])).text for _ in range(2))
    quantity = oracle.random_quantity(rng, model, 0).text
    queries = [
        f"P({first})",
        f"P({first} | {second})",
        f"P({quantity} | {second})",
        f"E({quantity})",
        "E(payoff)",
        "policy",
    ]
    queries += [f"P({model[0].name})", f"odds({first} | {second})", f"independent({first}, {quantity})"]
    try:
        probtree.from_dict({key: value for key, value in source.items() if value})
    except ProbtreeError:  # a letter in an urn that may run out, or a label for an outcome that is not drawn
        source = oracle.as_dict(model)
    assert_typed_back(source, queries, [second], rng, monkeypatch, tmp_path)


@pytest.mark.parametrize("options", [{}, {"given": "any(b)"}])
def test_a_path_that_is_cut_off_at_an_impossible_branch(options, monkeypatch):
    tree = probtree.loads("""
    stages: [{name: S, repeat: 3, given: {last = a: {a: 0, b: 1}, otherwise: [a, b]}}]
    """)
    saved, printed = probtree.loads(tree.reverse().reverse().to_yaml()), Printed(monkeypatch)
    for each in (tree, saved):
        printed.run("figure", lambda each=each: drawn(each, options))
    assert printed.lines and not list(faults(tree, printed))


@pytest.mark.parametrize("seed", [*SEEDS, 372, 424])  # a stage called P, and one named as its outcome
def test_odd_names(seed, monkeypatch, tmp_path):
    rng = Random(seed)
    while True:
        stages, events = [], []
        for name in rng.sample(ODD_STAGES, 2):
            outcomes, repeats = rng.sample(ODD_NAMES, rng.choice([2, 2, 3])), rng.random() < 0.4
            if rng.random() < 0.3:
                outcomes[:2] = rng.choice([("A", "¬A"), ("A", "not A"), ("B", "b"), ("Ā", "A")])
            stages.append({"name": name, "weights": dict(zip(outcomes, (1, 2, 4), strict=False))})
            stages[-1] |= {"repeat": 2} if repeats else {}
            forms = [
                '"{0}"[2] = "{1}"',
                'any("{0}" = "{1}")',
                'all("{0}" = "{1}")',
                'count("{0}" = "{1}") = 1',
            ]
            form = rng.choice(forms if repeats else ['"{0}" = "{1}"', '"{0}" != "{1}"'])
            events.append(rng.choice(["{}", "not ({})"]).format(form.format(name, rng.choice(outcomes))))
        with suppress(ProbtreeError):  # two names that are alike
            probtree.from_dict({"stages": stages})
            break
    queries = ["P({0} | {1})", "P({0} or {1})", "P({1} | {0})", f'P("{stages[0]["name"]}" | {{1}})']
    assert_typed_back(
        {"stages": stages},
        [query.format(*events) for query in queries],
        events[1:],
        rng,
        monkeypatch,
        tmp_path,
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_densities(seed, monkeypatch, tmp_path):
    rng = Random(seed)
    name = rng.choice(["λ", "p", "Rate", "mean"])
    prior, likelihood, data = rng.choice(
        [
            ("gamma(shape=2, rate=3)", "poisson({})", [1, 0]),
            ("beta(2, 3)", "bernoulli({})", [1, 0, 1]),
            ("normal(mean=0, sd=2)", None, None),
            ("normal(mean=0, sd=2)", "normal(mean={}, sd=1)", [0.4, 1.1]),
        ]
    )
    observed = {"likelihood": likelihood.format(name), "data": data} if data else {}
    events = [
        f"{name} > 1/2",
        f"0.25 < {name} <= 0.75",
        f"{name} < 0.25 or {name} > 0.5",
        f"not {name} > 0.5",
    ]
    first, second = rng.sample(events, 2)
    queries = [
        f"P({first})",
        f"P({first} | {second})",
        f"P({first} | data)",
        "P(data)",
        f"BF({first} | data)",
    ]
    source = {"estimate": {"name": name, "prior": prior, **observed}}
    assert_typed_back(source, queries, [second], rng, monkeypatch, tmp_path)


@pytest.mark.parametrize("cuts", ["0.5", "0,1"])
def test_a_tree_cut_from_continuous_data(cuts, monkeypatch):
    estimate = {
        "name": "m",
        "prior": "normal(mean=0, sd=2)",
        "likelihood": "normal(mean=m, sd=1)",
        "data": [0.4],
    }
    tree, printed = probtree.from_dict({"estimate": estimate}), Printed(monkeypatch)
    for options in (
        {},
        {"reverse": True},
        {"highlight": f"P(m > {cuts[-1] if ',' in cuts else cuts} | data)"},
    ):
        printed.run("figure", partial(drawn, tree, {"cuts": cuts.split(","), "notation": True, **options}))
    assert any("other data ±" in query for query, _, _ in printed.claims(tree.scenario.conventions))
    assert not list(faults(tree, printed))


@pytest.mark.parametrize("conventions", CONVENTIONS)
@pytest.mark.parametrize("outcomes", [("A'", "Ā", "A"), ("¬A", "Ā", "B"), ("A", "not A", "¬A")])
def test_two_spellings_of_a_complement_as_different_outcomes(outcomes, conventions, monkeypatch, tmp_path):
    stages = [
        {"name": "S", "weights": dict(zip(outcomes, (1, 2, 4), strict=True))},
        {"name": "T", "branches": ["x", "y"]},
    ]
    queries = [f'P({negation}(S = "{each}") and x)' for each in outcomes for negation in ("", "not ")]
    source = {"stages": stages, "conventions": conventions}
    assert_typed_back(source, queries, ["x"], Random(0), monkeypatch, tmp_path)
