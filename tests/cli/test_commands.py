"""The commands, in this process."""

import json
from fractions import Fraction as F
from pathlib import Path

import pytest

import probtree

BROKEN = "tree: {a: 0.6, b: 0.7}\n"


def results(run):
    assert (run.status, run.err) == (0, "")
    return json.loads(run.out)["results"]


def test_json_has_a_shape_for_each_kind(cli):
    queries = ["P(M | D)", "P(M or ¬M)", "SD(count(M))", "independent(M, D)", "P(Plant)"]
    assert results(cli("solve", "trees/mutation.yaml", *queries, "--json")) == [
        {"query": "P(M | D)", "exact": "11/233", "value": 11 / 233},
        {"query": "P(M or ¬M)", "exact": "1", "value": 1},
        {"query": "SD(count(M))", "exact": None, "value": pytest.approx(0.000999**0.5)},
        {"query": "independent(M, D)", "value": False},
        {
            "query": "P(Plant)",
            "distribution": {
                "M": {"exact": "1/1000", "value": 0.001},
                "¬M": {"exact": "999/1000", "value": 0.999},
            },
        },
    ]


def test_a_long_answer_is_a_decimal_in_text_and_whole_in_json(cli):
    scenario = "stages: [{name: S, branches: 1..10, repeat: 5000}]"
    assert cli("solve", "-", "P(all(1))", stdin=scenario).out == "P(all(1)) = 1 × 10⁻⁵⁰⁰⁰\n"
    run = cli("solve", "-", "P(all(1))", "--json", stdin=scenario)
    assert results(run)[0]["exact"] == "1/1" + "0" * 5000
    assert '"value": 1.0e-5000' in run.out


def test_with_nothing_asked_solve_shows_the_tree_and_its_marginals(cli):
    scenario = "tree: {a: {p: 1/3, then: [x, y]}, b: rest}"
    run = cli("solve", "-", stdin=scenario)
    assert all(text in run.out for text in ("1/3 × 1/2 = 1/6", "P(Stage 2)", "(none) = 2/3"))
    assert results(cli("solve", "-", "--json", stdin=scenario))[0]["distribution"]["a, x"]["exact"] == "1/6"


@pytest.mark.parametrize("stage", ["repeat: 2000", "until: last = h"])
def test_the_overview_of_a_huge_tree_is_folded(cli, stage):
    run = cli("solve", "-", stdin=f"stages: [{{name: S, branches: [h, t], {stage}}}]")
    assert run.status == 0
    assert "…" in run.out
    assert len(run.out.splitlines()) < 200


def test_set_overrides_a_number(cli):
    assert (
        results(cli("solve", "trees/mutation.yaml", "P(M | D)", "--set", "prevalence=1%", "--json"))[0][
            "exact"
        ]
        == "1/3"
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["solve", "nowhere.yaml"], "no such file"),
        (["solve", "trees"], "cannot read trees"),
        (["solve", "trees/rain.yaml", "P(A)", "P(C)", "P(D)"], "<query 3>:1:3"),
        (["solve", "trees/rain.yaml", "--set", "p"], "NAME=VALUE"),
        (["solve", "trees/rain.yaml", "--set", "p=1"], "no 'p' under 'let'"),
        (["solv"], "did you mean 'solve'"),
        (["render", "trees/rain.yaml", "-o", "rain.jpg"], ".png"),
        (["render", "trees/rain.yaml", "-o", "missing/rain.svg"], "create its folder"),
        (["render", "trees/rain.yaml", "-o", "trees/rain.yaml", "--format", "svg"], "is an input"),
        (["render", "trees/rain.yaml", "-o", "-", "--steps"], "a file for each frame"),
        (["render", "trees/rain.yaml", "--order", "Today,Today"], "twice"),
        (["reverse", "trees/rain.yaml", "-o", "trees/../trees/rain.yaml"], "is an input"),
        (["reverse", "trees/rain.yaml", "--order", "Tomorow"], "did you mean 'Tomorrow'"),
        (["reverse", "trees/deuce.yaml"], "no bound"),
        (["new", "rian"], "did you mean 'rain'"),
        (["new", "rain", "-o", "trees/coins.yaml"], "already exists"),
        (["build", "trees", "--format", "gif"], "unknown figure format"),
        (["import", "trees/rain.yaml", "--encoding", "klingon"], "unknown encoding"),
    ],
)
def test_bad_usage_exits_with_2_and_changes_nothing(cli, arguments, message):
    def files():
        return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    before = files()
    run = cli(*arguments)
    assert (run.status, run.out) == (2, "")
    assert message in run.err
    assert files() == before


def test_a_failed_render_leaves_the_old_figure(cli):
    Path("tree.svg").write_text("old")
    assert cli("render", "-", stdin=BROKEN).status == 2
    assert Path("tree.svg").read_text() == "old"


def test_render_names_its_output(cli):
    assert cli("render", "trees/rain.yaml").out == "rain.svg\n"
    assert cli("render", "trees/rain.yaml", "-o", "-", "--format", "svg").out == Path("rain.svg").read_text(
        "utf-8"
    )
    assert cli("render", "trees/rain.yaml", "--steps", "-o", "s.svg").out.split() == [
        "s-1.svg",
        "s-2.svg",
        "s-3.svg",
    ]


def test_reverse_writes_a_scenario_with_the_same_answers(cli):
    assert cli("reverse", "trees/sorting-hat.yaml", "--order", "Score,Hat,House", "-o", "r.yaml").status == 0
    assert probtree.load("r.yaml").answers() == probtree.load("trees/sorting-hat.yaml").answers()
    assert next(iter(probtree.load("r.yaml").joints())) == ("Excellent", "Slytherin", "Slytherin")


def test_new_lists_and_copies_examples(cli):
    assert "Will it rain?" in cli("new").out
    assert cli("new", "rain", "-o", "mine.yaml").status == 0
    assert probtree.load("mine.yaml").prob("B") == F(11, 20)


def test_import_writes_the_counts(cli):
    Path("data.csv").write_text("A;B\nx;p\nx;q\ny;p\nx;p\n")
    assert "then: {p: 2/3, q: 1/3}" in cli("import", "data.csv").out
    assert (
        "3/4 × 2/3 = 2/4" in cli("solve", "-", "P(p)", "--explain", stdin=cli("import", "data.csv").out).out
    )


def test_build_reports_every_failing_file_and_draws_the_rest(cli):
    Path("week").mkdir()
    for name, text in {
        "a": BROKEN,
        "b": "let: {p: 0.5}\ntree: {x: p, y: rest}\nfigures: {one: {}, two: {set: p=0.125, format: txt}, bad: {focus: z}}\n",
        "c": "tree: [x, y]\n",
        "d": "tree: [x, y]\nfigures: {one: {}}\n",
        "_settings": "not: a scenario\n",
    }.items():
        Path(f"week/{name}.yaml").write_text(text)
    run = cli("build", "week", "--set", "p=0.25")
    assert run.status == 2
    assert [line.split(":")[0] for line in run.err.splitlines() if ": error: " in line] == [
        str(Path(f"week/{n}.yaml")) for n in "adb"
    ]
    assert sorted(path.name for path in Path("output").iterdir()) == ["c.svg", "one.svg", "two.txt"]
    assert "0.75" in Path("output/one.svg").read_text("utf-8")
    assert "0.875" in Path("output/two.txt").read_text("utf-8")


@pytest.mark.parametrize(
    "command", ["", "new", "render", "solve", "reverse", "build", "check", "worksheet", "import", "schema"]
)
def test_help_has_examples(cli, command):
    run = cli(*command.split(), "--help")
    assert run.status == 0
    assert "Example" in run.out


def test_version(cli):
    assert cli("--version").out == f"probtree {probtree.__version__}\n"


def test_trees_and_figures_display_in_a_notebook():
    tree = probtree.loads("stages: [{name: Toss, branches: [heads, tails], repeat: 500}]")
    assert "heads" in tree._repr_svg_()
    assert "<svg" in tree.draw(depth=1)._repr_svg_()
