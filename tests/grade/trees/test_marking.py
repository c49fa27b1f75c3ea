import csv
import json
import random
from fractions import Fraction as F
from itertools import permutations, product
from pathlib import Path

import pytest

import probtree
from tests.examples import TREES, example


@pytest.fixture
def mark(tmp_path):
    def marked(exercise, student):
        (tmp_path / "student.yaml").write_text(student, encoding="utf-8")
        tree = probtree.loads(exercise) if ":" in exercise else example(exercise)
        return tree.check_tree(tmp_path / "student.yaml")

    return marked


def two_levels(first, second, *numbers):
    """A drawn tree: each first outcome's number, followed by those of its fork."""
    rows = zip(first, (numbers[:3], numbers[3:]), strict=True)
    return "tree:\n" + "".join(
        f"  '{name}':\n    p: {p}\n    then:\n      '{second[0]}': {a}\n      '{second[1]}': {b}\n"
        for name, (p, a, b) in rows
    )


def reversed_rain(*numbers):
    return two_levels(("B", "¬B"), ("A", "¬A"), *numbers)


def errors(marking):
    """Each first error's mistake, and what follows from which."""
    followers = {b.query: b.follows for b in marking.branches if b.follows}
    return {b.query: b.mistake for b in marking.first_errors}, followers


@pytest.mark.parametrize("path", sorted(TREES.glob("*.yaml")), ids=lambda path: path.stem)
def test_every_example_is_right_against_itself_and_its_reverse(path):
    tree = probtree.load(path)
    if tree.scenario.estimate:
        with pytest.raises(probtree.ProbtreeError, match="no branches"):
            tree.check_tree(path)
        return
    assert tree.check_tree(path).is_acceptable(strict=True)
    if tree.scenario.as_stated.decision_sites():  # it cannot be reversed
        return
    if path.stem not in ("deuce", "ruin", "birthdays"):  # endless, or too large to reverse
        assert tree.check_tree(probtree.loads(tree.reverse().to_yaml())).is_acceptable(strict=True)
        assert tree.reverse().check_tree(path).is_acceptable(strict=True)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (("b", "not b"), ("a", "NOT A")),
        (("B", "~B"), ("A", "!A")),
        (("Rain tomorrow", "dry  tomorrow"), ("rain today", "not Rain today")),
        (("B", "Bᶜ"), ("A", "A^c")),
        (("B", "B′"), ("A", "Ā")),
        (("$B$", "$\\bar{B}$"), ("A", "not(A)")),
        (("B", "other"), ("A", "no A")),
        (("rain", "dry"), ("rain", "dry")),
        (("yes", "no"), ("yes", "no")),
    ],
)
def test_names_as_students_write_them(mark, first, second):
    marking = mark("rain", two_levels(first, second, 0.55, "8/11", "3/11", 0.45, "4/9", "5/9"))
    assert marking.is_acceptable(strict=True)
    assert [(b.query, b.exact) for b in marking.branches[1:3]] == [
        ("P(¬B)", F(9, 20)),
        ("P(A | B)", F(8, 11)),
    ]


def test_a_named_level_is_not_read_as_another(mark):
    student = two_levels(("yes", "no"), ("yes", "no"), 0.6, "2/3", "rest", 0.4, 0.375, "rest")
    assert mark("rain", f"stages: [today, tomorrow]\n{student}").is_acceptable()
    assert not mark("rain", f"stages: [tomorrow, today]\n{student}").is_acceptable()


@pytest.mark.parametrize(
    ("written", "verdict"),
    [
        ("0.727", "correct"),
        ("73%", "correct"),
        ("0,73", "correct"),
        ("0.4/0.55", "correct"),
        ("≈ 0.727", "correct"),
        ("8 out of 11", "correct"),
        ("0.72", "close"),
        ("0.74", "wrong"),
        ("dunno", "unreadable"),
        ("", "missing"),
        ("unknown", "missing"),
    ],
)
def test_numbers_are_judged_as_answers_are(mark, written, verdict):
    marking = mark("rain", reversed_rain(0.55, written, "rest", 0.45, "4/9", "rest"))
    assert marking.branches[2].verdict == verdict
    assert [b.query for b in marking.first_errors] == ["P(A | B)"] * (verdict not in ("correct", "close"))


def test_rest_after_right_roundings_is_right(mark):
    exercise = "stages: [{name: Door, branches: [a, b, c]}]"
    assert mark(exercise, "tree: {a: 0.333, b: 0.333, c: rest}").is_acceptable(strict=True)
    assert mark(exercise, "tree: {a: 0.333, b: 0.333, c: 0.333}").is_acceptable(strict=True)
    assert mark(exercise, "tree: {a: 0.333, b: 0.333, c: 0.334}").branches[2].mistake == "rounded-early"


def test_a_complement_follows_the_branch_that_was_typed(mark):
    first, followers = errors(mark("rain", reversed_rain(0.55, "rest", 0.13, 0.45, "4/9", "rest")))
    assert (list(first), followers) == (["P(¬A | B)"], {"P(A | B)": ("P(¬A | B)",)})


def test_a_fork_with_a_wrong_sum_blames_only_the_wrong_number(mark):
    marking = mark("rain", reversed_rain(0.55, "8/11", "4/11", 0.45, "4/9", "5/9"))
    assert errors(marking) == ({"P(¬A | B)": None}, {})
    assert "sum to 12/11" in marking.first_errors[0].feedback


def test_posteriors_from_a_wrong_marginal_follow_it(mark):
    first, followers = errors(mark("rain", reversed_rain(0.64, 0.625, 0.375, 0.36, 0.556, 0.444)))
    assert list(first) == ["P(B)"]
    assert set(followers.values()) == {("P(B)",)} and len(followers) == 5


def test_a_new_error_under_a_wrong_marginal_is_a_first_error(mark):
    first, _ = errors(mark("rain", reversed_rain(0.64, 0.625, 0.375, 0.36, 0.9, "rest")))
    assert list(first) == ["P(B)", "P(A | ¬B)"]


def test_a_wrong_base_rate_is_one_error(mark):
    # With P(A) = 0.3: joints 0.2, 0.1, 0.2625 and 0.4375.
    marking = mark("rain", reversed_rain(0.4625, 0.432, "rest", "rest", 0.186, "rest"))
    assert [b.query for b in marking.first_errors] == ["P(B)"]
    assert "other probabilities of Today" in marking.first_errors[0].feedback


@pytest.mark.parametrize(
    ("numbers", "expected"),
    [
        (("2/3", "1/3"), {"P(A | B)": "inverse"}),
        ((0.4, 0.15), {"P(A | B)": "joint", "P(¬A | B)": "joint"}),
        ((0.6, 0.4), {"P(A | B)": "prior"}),
        (("3/11", "8/11"), {"P(A | B)": "swapped-branch"}),
        (("4/9", "5/9"), {"P(A | B)": "swapped-branch"}),
        ((72.7, "3/11"), {"P(A | B)": "percent"}),
    ],
)
def test_slips_are_named(mark, numbers, expected):
    assert errors(mark("rain", reversed_rain(0.55, *numbers, 0.45, "4/9", "rest")))[0] == expected


SOCKS = ("grey", "white")


@pytest.mark.parametrize(
    ("student", "expected"),
    [
        ("stages: [{name: S, urn: {grey: 4, white: 6}, repeat: 2, replace: true}]", "replacement"),
        (two_levels(SOCKS, SOCKS, "4/10", "4/10", "6/10", "6/10", "4/10", "6/10"), "replacement"),
        (two_levels(SOCKS, SOCKS, "4/10", "3/10", "rest", "6/10", "4/10", "rest"), "replacement"),
        ("stages: [{name: S, urn: {grey: 2, white: 9}, repeat: 2, replace: false}]", None),
        (two_levels(SOCKS, SOCKS, "3/12", "2/11", "9/11", "9/12", "3/11", "8/11"), None),
    ],
)
def test_a_wrong_urn_is_one_error(mark, student, expected):
    first, followers = errors(mark("urn", student))
    assert list(first.values()) == [expected] and len(followers) >= 3


def test_one_wrong_line_of_a_repeated_stage_is_one_error(mark):
    first, followers = errors(mark("coins", "stages: [{name: Toss, repeat: 2, branches: {H: 0.3, T: rest}}]"))
    assert len(first) == 1 and len(followers) == 5


def test_missing_branches_and_forks(mark):
    first, followers = errors(mark("rain", "tree: {A: {p: 0.6, then: {B: 2/3, not B: 1/3}}}"))
    assert first == {"P(¬A)": "missing-branch"} and set(followers) == {"P(B | ¬A)", "P(¬B | ¬A)"}
    assert list(errors(mark("rain", "tree: {A: 0.6, not A: 0.4}"))[0]) == ["P(B | A)", "P(B | ¬A)"]


def test_extra_branches_and_forks(mark):
    marking = mark("best-of-three", "stages: [{name: Set, branches: {won: 0.7, lost: 0.3}, repeat: 3}]")
    assert list(errors(marking)[0].values()) == ["extra-branch"]
    assert sum(not b.is_acceptable() for b in marking.branches) == 4
    marking = mark("stages: [{name: Coin, branches: [heads, tails]}]", "tree: [heads, tails, edge]")
    assert errors(marking)[0]["P(Coin = edge)"] == "extra-branch"


def test_an_unknown_name_is_not_guessed(mark):
    marking = mark(
        "stages: [{name: Kind, branches: {typical: 0.3, rare: 0.7}}]", "tree: {atypical: 0.3, rare: 0.7}"
    )
    assert [b.exact for b in marking.first_errors] == [None]
    assert "Did you mean typical?" in marking.first_errors[0].feedback
    with pytest.raises(probtree.ProbtreeError, match="none of the outcomes"):
        mark("rain", "tree: {heads: 0.6, tails: 0.4}")
    with pytest.raises(probtree.ProbtreeError, match="none of the outcomes"):
        mark("rain", "tree: {other: 1}")


def test_branches_of_probability_0_are_optional(mark):
    forks = "right: {p: 1/2, then: {left: 1/3, middle: 2/3, right: 0}}, middle: {p: 1/2, then: {left: 1/3, right: 2/3}}"
    assert mark("monty-hall", f"tree: {{{forks}}}").is_acceptable(strict=True)


def test_outcomes_may_be_pooled(mark):
    dice, six = "stages: [{name: Die, branches: 1..6, repeat: 2}]", ("6", "not 6")
    assert mark(dice, two_levels(six, six, "1/6", "1/6", "5/6", "5/6", "1/6", "5/6")).is_acceptable(
        strict=True
    )
    assert not mark(dice, two_levels(six, six, "1/6", "1/6", "5/6", "5/6", "1/5", "4/5")).is_acceptable()


def test_outcomes_may_be_pooled_in_an_endless_loop(mark):
    exercise = "stages: [{name: Roll, branches: 1..6, until: last = 6}]"
    assert mark(
        exercise, "stages: [{name: R, branches: {6: 1/6, other: rest}, until: last = 6}]"
    ).is_acceptable()


def test_a_stage_that_some_paths_skip(mark):
    exercise = """stages:
      - {name: Test, branches: {pass: 0.7, fail: 0.3}}
      - {name: Resit, given: {pass: skip, fail: {good: 0.5, bad: 0.5}}}
      - {name: Job, given: {bad: stop, otherwise: {hired: 0.2, refused: 0.8}}}"""
    job = "{hired: 0.2, refused: 0.8}"
    student = f"tree: {{pass: {{p: 0.7, then: {job}}}, fail: {{p: 0.3, then: {{good: {{p: 0.5, then: {job}}}, bad: 0.5}}}}}}"
    assert mark(exercise, student).is_acceptable(strict=True)
    assert mark(exercise, probtree.loads(exercise).reverse().to_yaml()).is_acceptable(strict=True)


def test_endless_loops(mark):
    points = ("won", "lost")
    drawn = mark("deuce", two_levels(points, points, 0.6, 0.6, 0.4, 0.4, 0.6, 0.4))
    assert drawn.is_acceptable() and "first 2 levels" in drawn.notes[0]
    stage = (
        "stages: [{name: Point, branches: {won: 0.6, lost: 0.4}, until: count(won) = 2 or count(lost) = 2}]"
    )
    assert set(errors(mark("deuce", stage))[0].values()) == {"missing-branch"}


def test_draws_are_marked_up_to_the_limit_of_different_forks(mark, monkeypatch):
    """n draws from two ample colours have n(n + 1)/2 forks. With one red ball, they have 2n − 1."""
    monkeypatch.setattr("probtree.grade.trees.pairing.MOST_FORKS", 66)
    draws = "stages: [{{name: S, urn: {{r: {}, b: 50}}, replace: false, repeat: {}}}]".format
    assert mark(draws(50, 10), draws(50, 10)).is_acceptable()
    assert mark(draws(50, 10), draws(50, 12)).first_errors
    assert mark(draws(1, 30), draws(50, 30)).first_errors
    with pytest.raises(probtree.ProbtreeError, match="66 different forks"):
        mark(draws(50, 12), draws(50, 12))


def test_each_branch_of_a_fork_is_named_with_the_path_to_it(mark):
    stages = "stages: [{name: A, branches: {x…: 1/2, y: 1/2}}, {name: B, branches: [u, v]}]"
    names = ["P(x…)", "P(y)", "P(u | x…)", "P(v | x…)", "P(u | y)", "P(v | y)"]
    assert [branch.query for branch in mark(stages, stages).branches] == names


@pytest.mark.parametrize("length", ["repeat: 6", "until: last = 7"])
def test_a_tree_of_too_many_different_forks_is_refused(mark, length):
    lottery = f"stages: [{{name: Ball, urn: 1..49, replace: false, {length}}}]"
    with pytest.raises(probtree.ProbtreeError, match="10,000 different forks"):
        mark(lottery, lottery)


def test_long_trees_are_marked_to_their_end(mark):
    coins = "stages: [{{name: Toss, branches: [heads, tails], repeat: {}}}]".format
    assert mark(coins(500), coins(500)).is_acceptable(strict=True)
    (error,) = mark(coins(500), coins(499)).first_errors
    assert error.query.startswith("P(heads₅₀₀ |") and error.verdict == "missing"


def test_a_copy_of_the_exercise_may_keep_questions_that_no_longer_fit(mark):
    student = "tree: {A: 0.6, not A: 0.4}\nlabels: {B: Rain}\nquestions: [P(B)]"
    assert mark("rain", student).branches[0].verdict == "correct"


def random_table(rng):
    sizes = [rng.randint(2, 3) for _ in range(rng.randint(2, 3))]
    outcomes = [[f"{'xyz'[stage]}{n}" for n in range(size)] for stage, size in enumerate(sizes)]
    return {path: rng.randint(1, 60) for path in product(*outcomes)}


def drawn_from(table, order, spell):
    """The table as nested forks, by counting."""
    total, fork = sum(table.values()), {}
    for name in dict.fromkeys(path[order[0]] for path in table):
        rows = {path: weight for path, weight in table.items() if path[order[0]] == name}
        fork[name] = {"p": spell(F(sum(rows.values()), total))}
        if order[1:]:
            fork[name]["then"] = drawn_from(rows, order[1:], spell)
    return fork


@pytest.mark.parametrize("seed", range(25))
def test_random_trees_in_every_order(seed):
    rng = random.Random(seed)
    table = random_table(rng)
    stages = range(len(next(iter(table))))
    tree = probtree.from_dict({"tree": drawn_from(table, tuple(stages), str)})
    for order in permutations(stages):
        assert tree.check_tree({"tree": drawn_from(table, order, str)}).is_acceptable(strict=True)
        student = drawn_from(table, order, lambda p: f"{float(p):.4g}")
        assert tree.check_tree({"tree": student}).is_acceptable(strict=True)
        name, branch = rng.choice(list(student.items()))
        if rng.random() < 0.7:
            name, branch = rng.choice(list(branch["then"].items()))
        branch["p"] = f"{float(branch['p']) * 0.63:.4f}"
        (wrong,) = [b for b in tree.check_tree({"tree": student}).branches if not b.is_acceptable()]
        assert wrong.query.startswith(f"P({name}") and wrong.answer == branch["p"] and not wrong.follows


WRONG = reversed_rain(0.55, "2/3", "rest", 0.45, "0.44", "0.55")


def test_the_command(cli):
    Path("mine.yaml").write_text(WRONG, encoding="utf-8")
    status, out, err = cli("check", "trees/rain.yaml", "--tree", "mine.yaml")
    assert (status, err) == (1, "")
    assert "P(A | B) = 2/3: wrong (inverse)" in out
    assert out.endswith("6 branches: 3 correct, 1 close, 2 wrong. 1 first error, and 1 following from it.\n")
    results = json.loads(cli("check", "trees/rain.yaml", "--tree", "mine.yaml", "--json").out)["results"]
    assert list(results[3]) == ["query", "answer", "verdict", "mistake", "exact", "feedback", "follows"]
    assert (results[3]["exact"], results[3]["mistake"], results[3]["follows"]) == (
        "3/11",
        "follows",
        ["P(A | B)"],
    )


def test_close_fails_only_when_strict(cli):
    student = reversed_rain(0.55, "8/11", "rest", 0.45, "0.44", "0.55")
    assert cli("check", "trees/rain.yaml", "--tree", "-", stdin=student).status == 0
    assert cli("check", "trees/rain.yaml", "--tree", "-", "--strict", stdin=student).status == 1


def test_a_figure_marks_and_corrects_only_wrong_branches(cli):
    assert cli("check", "trees/rain.yaml", "--tree", "-", "-o", "marked.txt", stdin=WRONG).status == 1
    figure = Path("marked.txt").read_text(encoding="utf-8")
    assert "✗ 2/3 ✓ 8/11" in figure and "✗ 1/3 ✓ 3/11" in figure and "✗ 0.55" not in figure
    assert figure.index("Rain tomorrow") < figure.index("Rain today")
    student = "tree: {A: {p: 0.6, then: {B: 2/3, hail: 1/3}}}"
    assert cli("check", "trees/rain.yaml", "--tree", "-", "-o", "marked.svg", stdin=student).status == 1
    figure = Path("marked.svg").read_text(encoding="utf-8")
    assert "hail" in figure and "✗ missing ✓ 0.4" in figure


def test_csv_holds_no_formula(cli):
    student = reversed_rain(0.55, "'=cmd()'", "3/11", 0.45, "4/9", "5/9")
    assert cli("check", "trees/rain.yaml", "--tree", "-", "-o", "marks.csv", stdin=student).status == 1
    with open("marks.csv", encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    assert [row["points"] for row in rows] == ["1", "1", "0", "1", "1", "1"]
    assert rows[2]["answer"] == "'=cmd()"


def test_bad_input_is_an_error_and_overwrites_nothing(cli):
    Path("mine.txt").write_text(WRONG, encoding="utf-8")
    for arguments in (["mine.txt", "-o", "mine.txt"], ["mine.txt", "-o", "a.docx"], ["absent.yaml"], ["-"]):
        status, out, err = cli("check", "trees/rain.yaml", "--tree", *arguments, stdin="tree: {A: [")
        assert (status, out) == (2, "") and "error" in err
    assert Path("mine.txt").read_text(encoding="utf-8") == WRONG


def test_a_students_arithmetic_is_quoted_as_typed(mark):
    marking = mark("rain", reversed_rain(0.55, "0.4/0.55", "rest", 0.45, "4/9", "5/9"))
    assert {b.query: b.answer for b in marking.branches}["P(A | B)"] == "0.4/0.55"


def test_a_branch_after_an_impossible_one_is_not_called_a_probability(mark):
    exercise = "stages: [{name: S, branches: {a: 1, b: 0}}, {name: T, branches: [x, y]}]"
    marking = mark(exercise, "tree: {a: {p: 1, then: {x: 1/2, y: 1/2}}, b: {p: 0, then: {x: 1/2, y: 1/2}}}")
    assert {"P(x | a)", "T = x after b"} <= {branch.query for branch in marking.branches}
