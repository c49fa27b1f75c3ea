"""Whatever is typed, the readers give a result or a ProbtreeError. PROBTREE_FUZZ sets how many examples."""

import os
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import probtree
from probtree.api.results import json_text, result_fields, result_lines
from probtree.query import parse_number

EXAMPLES = [path.read_text("utf-8") for path in sorted((Path(__file__).parents[2] / "trees").glob("*.yaml"))]
TREE = probtree.loads("""
let: {k: 2}
stages:
  - {name: Box, branches: {A: 0.3, ¬A: rest}}
  - {name: Die, given: {A: 1..3, ¬A: skip}, repeat: [One, Two]}
  - {name: Go, branches: [+, -], until: last = +}
payoff: {A: 5}
""")
ROUNDS = probtree.loads("""
let: {k: 2}
stages:
  - {name: Box, branches: {A: 0.3, ¬A: rest}, hidden: true}
  - {repeat: k, stages: [{name: Die, weights: {1: 1 + count(+), 2: 1}}, {name: Go, decision: [+, -]}]}
define: {One: sum(Die)}
payoff: {A: One}
""")
LETTERS = probtree.loads("symbols: [p]\nstages: [{name: Box, branches: {A: p, ¬A: rest}, repeat: 2}]")
ESTIMATE = probtree.loads("estimate: {name: k, prior: 'beta(2, 3)', likelihood: bernoulli(k), data: [1, 0]}")

NUMBER_PARTS = [*"0123456789.,%/*^()+-e ½×−:²", " in ", " out of ", "1e308", "1e-400", "10000", "0.5", "٣"]
QUERY_PARTS = [
    *NUMBER_PARTS,
    *"|[]{}=<>¬!~&∪\"'",
    *[
        "P(",
        "E(",
        "Var(",
        "SD(",
        "odds(",
        "BF(",
        "independent(",
        "count(",
        "sum(",
        "min(",
        "max(",
        "any(",
        "all(",
        "same(",
        "abs(",
        "quantile(",
        "interval(",
        "mode(",
    ],
    *["A", "Box", "Die", "One", "Go", "last", "payoff", "k", "data", "always", "(none)", "..", "[1]", "[-1]"],
    *(f"{name}(" for name in ["different", "distinct", "highest", "Cov", "least", "log", "do", "EVPI", "CE"]),
    *["both ", "at least one ", "exactly 2 ", " is even", "policy", "P_", "₂", "neither ", " nor ", "p"],
    *[" and ", " or ", "not ", " vs ", " mod ", ")", ")", " = "],
]
FILE_PARTS = [
    *QUERY_PARTS,
    *[
        "\n",
        "\n  ",
        "\n    ",
        "- ",
        ": ",
        "\t",
        " #",
        "&a ",
        "*a",
        "<<: ",
        "?",
        "\\",
        "“",
        "”",
        "\x00",
        "{}",
        "[]",
    ],
    *["rest", "unknown", "stop", "skip", "otherwise", "{pick: 1..3}", "{k}", "goal: min", "language: de"],
    *(
        f"{key}: "
        for key in ["define", "symbols", "decision", "hidden", "utility", "require", "parts", "stages"]
    ),
    *(
        f"{key}: "
        for key in [
            "tree",
            "then",
            "p",
            "given",
            "urn",
            "weights",
            "repeat",
            "until",
            "replace",
            "outcomes",
            "facts",
            "unknowns",
            "events",
            "let",
            "name",
        ]
    ),
]
fuzzed = settings(
    max_examples=int(os.environ.get("PROBTREE_FUZZ", "300")),
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


def texts(parts, most=12):
    return st.lists(st.sampled_from(parts), max_size=most).map("".join) | st.text(max_size=most)


def answer(tree, query):
    with suppress(probtree.ProbtreeError):
        result = tree.solver.answer(query)
        assert result_lines(result)[0].startswith(query.strip())
        assert json_text([result_fields(result)]).startswith('{"results"')


@fuzzed
@given(texts(NUMBER_PARTS))
def test_numbers(text):
    with suppress(probtree.ProbtreeError):
        assert isinstance(parse_number(text).value, Fraction)


@fuzzed
@given(
    st.sampled_from(["{}", "P({})", "P({} | A)", "E({})", "P(Die[1] = {})", "P(count({}) > 1)"]),
    texts(QUERY_PARTS, 7),
)
def test_queries(frame, text):
    for tree in (TREE, ROUNDS, LETTERS, ESTIMATE):
        answer(tree, frame.format(text))


@fuzzed
@given(
    st.sampled_from(EXAMPLES),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), texts(FILE_PARTS, 2)), max_size=2),
)
def test_scenarios(text, edits):
    for share, cut, insert in edits:
        at = int(share * len(text))
        text = text[:at] + insert + text[at + cut :]
    try:
        tree = probtree.loads(text)
    except probtree.ProbtreeError as error:
        assert "error: " in str(error)
        return
    for question in tree.scenario.questions:
        answer(tree, question.ask)


@fuzzed
@given(
    st.sampled_from(["P(A | any(1))", "odds(A)", "E(payoff)", "independent(A, last = +)", "P(Box)"]),
    texts(QUERY_PARTS),
)
def test_answers(query, text):
    assert TREE.check(query, text).verdict in ("correct", "close", "wrong", "unreadable", "missing")


@fuzzed
@given(texts([*'ab1,;\t"\n\r ', "Freq", "Total", "0,5", "sep=", "\x00", "-1"], 25))
def test_tables(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "fuzzed.csv"
    path.write_bytes(text.encode())
    with suppress(probtree.ProbtreeError):
        assert sum(probtree.loads(probtree.from_data(path).to_yaml()).joints().values()) == 1
