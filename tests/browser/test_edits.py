from fractions import Fraction

import pytest

import probtree
from tests.examples import TREES

WEATHER = """\
# From the 2019 paper
text: It rains on 60% of days.
stages:
  - name: Today   # first
    branches: {wet: 0.6, dry: 0.4}   # as forecast
  # and then
  - name: Bus
    given:
      wet:
        late: "1/3"  # roughly
        on time: rest
      dry: [late, on time]
# What to ask
questions: [P(wet | late)]
"""
TABLE = """\
stages:
  - {name: Machine, weights: {old: 1, new: 3}}
  - name: Part
    outcomes: [good, scrap]
    given:
      old: [0.7, rest]
      new: [0.9, 0.1]
"""
DRAWN = (
    "stages: [Exam, Resit]\ntree:\n  passed: 0.7\n  failed:\n    p: rest\n    then: {up: 0.6, down: rest}\n"
)


def changed(page, text, path=(), numbers=None, labels=None, added=(), removed=()):
    rows = page.ask("forkForm", text, path=list(path))["rows"]
    rows = [row for row in rows if row["outcome"] not in removed]
    for row in rows:
        row["number"] = (numbers or {}).get(row["outcome"], row["number"])
        row["label"] = (labels or {}).get(row["outcome"], row["label"])
    rows += [{"outcome": None, "label": label, "number": number} for label, number in added]
    return page.ask("changeFork", text, path=list(path), rows=rows)["text"]


@pytest.mark.parametrize(
    ("path", "numbers", "old", "new"),
    [
        ([], {"wet": "0.7", "dry": "0.3"}, "{wet: 0.6, dry: 0.4}", "{wet: 0.7, dry: 0.3}"),
        ([], {"wet": "70%"}, "{wet: 0.6, dry: 0.4}", "{wet: 70%, dry: rest}"),
        ([], {"wet": "0,7"}, "{wet: 0.6, dry: 0.4}", "{wet: '0,7', dry: rest}"),
        (["wet"], {"late": "1/4"}, '"1/3"', '"1/4"'),
        (
            ["wet"],
            {"on time": "0.9"},
            '"1/3"  # roughly\n        on time: rest',
            '"rest"  # roughly\n        on time: 0.9',
        ),
        (["dry"], {"late": "0.1"}, "[late, on time]", "{late: 0.1, on time: rest}"),
    ],
)
def test_a_number_changes_and_nothing_else(page, path, numbers, old, new):
    assert changed(page, WEATHER, path, numbers) == WEATHER.replace(old, new)


def test_numbers_that_do_not_sum_to_one_are_refused(page):
    with pytest.raises(page.Refused, match="sum"):
        changed(page, WEATHER, numbers={"wet": "0.7", "dry": "0.7"})


def test_a_named_number_changes_under_let(page):
    text = "let: {p: 0.1}\nstages: [{name: S, branches: {a: p, b: rest}}]"
    assert changed(page, text, numbers={"a": "0.2"}) == text.replace("0.1", "0.2")


def test_a_later_draw_changes_the_urn(page):
    text = "stages:\n- {name: S, urn: {a: 1, b: 2}, repeat: 2, replace: false}\n"
    assert changed(page, text, ["a"], {"b": "5"}) == text.replace("b: 2", "b: 5")


def test_wording_that_states_the_old_number_is_pointed_out(page):
    rows = [{"outcome": o, "label": o, "number": n} for o, n in (("wet", "0.5"), ("dry", "0.4"))]
    assert page.ask("changeFork", WEATHER, path=[], rows=rows)["stale"] == ["60%"]


def test_a_name_changes_wherever_it_is_used_but_not_in_prose(page):
    text = WEATHER.replace("rains", "is wet")
    assert changed(page, text, labels={"wet": "rainy"}) == text.replace("wet:", "rainy:").replace(
        "(wet", "(rainy"
    )


@pytest.mark.parametrize("name", ["dry", "a: b, #c", "<b>'\"", "rest", "3", "late or dry"])
def test_any_name_shows_and_leaves_the_answers_alone(page, name):
    tree = probtree.loads(page.ask("changeLabel", WEATHER, step=[0, 1], outcome="wet", text=name)["text"])
    assert tree.draw().frames[0].nodes[1].label == name
    assert list(tree.answers().values()) == [Fraction(1, 2)]


def test_a_label_changes_in_place(page):
    text = (TREES / "rain.yaml").read_text()
    assert changed(page, text, labels={"A": "Wet"}) == text.replace("A: Rain today", "A: Wet")


def test_a_face_of_a_die_gets_a_label(page):
    text = "stages:\n  - {name: Die, branches: 1..6}  # fair\n"
    assert changed(page, text, labels={"6": "six"}) == text + "labels: {Die = 6: six}\n"


def test_a_stage_and_the_title_change(page):
    assert page.ask("changeLabel", WEATHER, step=[1, 1], outcome=None, text="Tram")[
        "text"
    ] == WEATHER.replace("Bus", "Tram")
    text = page.ask("changeTitle", "title: Old  # short\n" + WEATHER, text="Part 1: buses")["text"]
    assert text == "title: 'Part 1: buses'  # short\n" + WEATHER


def test_a_new_branch_goes_on_like_the_last(page):
    text = changed(page, WEATHER, numbers={"dry": "0.3"}, added=[("snow", "0.1")])
    assert probtree.loads(text).prob("snow, late") == Fraction(1, 20)
    assert all(comment in text for comment in ("# first", "# as forecast", "# and then", "# What to ask"))


@pytest.mark.parametrize(
    ("text", "path", "number", "query", "expected"),
    [
        (WEATHER, ["wet"], "1/6", "x | wet", "1/6"),
        (WEATHER, ["dry"], "", "x | dry", "1/3"),
        (TABLE, [], "4", "x, good", "9/20"),
        (TABLE, ["old"], "0.2", "x", "1/20"),
        (DRAWN, [], "0.1", "x", "1/10"),
        (DRAWN, ["failed"], "0.1", "x", "3/100"),
    ],
)
def test_a_branch_is_added(page, text, path, number, query, expected):
    assert probtree.loads(changed(page, text, path, added=[("x", number)])).prob(query) == Fraction(expected)


def test_a_stage_is_added_in_the_files_style(page):
    text = page.ask("addStage", WEATHER, name="Mood", outcomes=["glad", "sad"], depends=True)["text"]
    stage = "  - name: Mood\n    given:\n      Bus = late: [glad, sad]\n      Bus = on time: [glad, sad]\n"
    assert text == WEATHER.replace("# What", stage + "# What")


@pytest.mark.parametrize(
    ("text", "expected"), [(TABLE, "1/2"), (DRAWN, "3/20"), ("tree: [a, b]", "1/2"), ("tree: 1..3", "1/2")]
)
def test_a_stage_is_added_to_any_form(page, text, expected):
    text = page.ask("addStage", text, name="Coin", outcomes=["H", "T"], depends=False)["text"]
    assert probtree.loads(text).prob("H") == Fraction(expected)


@pytest.mark.parametrize(
    "name", ["rain", "urn", "coins", "cards", "monty-hall", "deuce", "fairground", "polya"]
)
def test_every_spot_of_an_example_can_be_changed(page, name):
    text = (TREES / f"{name}.yaml").read_text()
    answers = list(probtree.loads(text).answers().values())
    spots = page.ask("draw", text)["spots"]
    assert {spot["kind"] for spot in spots} == {"title", "label", "fork"}
    for step, outcome in {(tuple(s["step"]), s["outcome"]) for s in spots if s["kind"] != "title"}:
        tree = probtree.loads(page.ask("changeLabel", text, step=step, outcome=outcome, text="Zed")["text"])
        assert "Zed" in tree.draw().frames[0].alt
        assert list(tree.answers().values()) == answers
    for path in {tuple(spot["path"]) for spot in spots if spot["kind"] == "fork"}:
        assert changed(page, text, path) == text


def test_a_named_number_that_is_used_elsewhere_stays(page):
    text = (
        "let: {p: 0.1}\nstages: [{name: S, branches: {a: p, b: rest}}, {name: T, branches: {x: p, y: rest}}]"
    )
    assert changed(page, text, numbers={"a": "0.2"}) == text.replace("a: p", "a: 0.2")


@pytest.mark.parametrize(("old", "typed", "new"), [("0.1", "0.7", "0.3"), ("10%", "70%", "30%")])
def test_a_named_number_follows_the_other_branch(page, old, typed, new):
    text = "let: {p: %s}\nstages: [{name: S, branches: {a: p, b: %s}}]"
    assert changed(page, text % (old, "rest"), numbers={"b": typed}) == text % (new, typed)


@pytest.mark.parametrize("fork", ["{0: 0.5, 1: 0.5}", "[0, 1]", "0..1"])
def test_an_outcome_that_is_a_number_changes_its_value(page, fork):
    text = f"stages: [{{name: Win, branches: {fork}}}]\nquestions: [E(Win)]"
    assert probtree.loads(changed(page, text, labels={"1": "10"})).answers() == {"E(Win)": 5}
    with pytest.raises(page.Refused, match="calculate"):
        page.ask("changeLabel", text, step=[0, 1], outcome="1", text="10")


def test_a_written_answer_is_not_renamed(page):
    text = "stages: [{name: S, branches: [a, b]}]\nquestions: [{text: Why, answer: It is a fair one}]"
    assert changed(page, text, labels={"a": "red"}) == text.replace("[a,", "[red,")


def test_an_event_and_its_complement_are_renamed_at_once(page):
    text = changed(page, "stages: [{name: T, branches: [S, ¬S]}]", labels={"S": "Sick", "¬S": "Well"})
    assert [node.label for node in probtree.loads(text).draw().frames[0].nodes[1:]] == ["Sick", "Well"]


@pytest.mark.parametrize(
    ("fork", "removed", "left"),
    [
        ("branches: {a: 0.2, b: 0.3, c: rest}", "a", "branches: {b: 0.3, c: rest}"),
        ("branches: {a: 0.2, b: 0.8}", "b", "branches: {a: 1}"),
        ("urn: {a: 1, b: 2, c: 3, d: 4}", "cd", "urn: {a: 1, b: 2}"),
        ("urn: {a: 1, b: 2, c: 3, d: 4}", "abd", "urn: {c: 3}"),
        ("branches: [a, b, c]", "b", "branches: [a, c]"),
        ("urn:\n  - a: 1\n  - b: 2\n  - c: 3", "ab", "urn:\n  - c: 3"),
        ("branches: 1..3", "2", "branches: [1, 3]"),
        ("urn:\n    a: 1  # one\n    b: 2\n    c: 3", "ac", "urn:\n    b: 2"),
    ],
)
def test_branches_are_removed(page, fork, removed, left):
    text = "stages:\n- name: S\n  %s\n"
    assert changed(page, text % fork, removed=removed) == text % left


def test_a_removed_branch_takes_its_case_and_its_questions(page):
    tree = probtree.loads(changed(page, WEATHER.replace("late)]", "late), P(late)]"), removed=["wet"]))
    assert tree.answers() == {"P(late)": Fraction(1, 2)}


@pytest.mark.parametrize("text", [WEATHER, TABLE, DRAWN, (TREES / "rain.yaml").read_text()])
def test_the_last_stage_is_removed(page, text):
    before, reply = probtree.loads(text).scenario, page.ask("removeStage", text)
    after = probtree.loads(reply["text"]).scenario
    assert [(s.name, s.outcomes) for s in after.stages] == [(s.name, s.outcomes) for s in before.stages[:1]]
    assert reply["lostQuestions"] == len(before.questions)
    with pytest.raises(page.Refused, match="needs a stage"):
        page.ask("removeStage", reply["text"])


def test_a_slider_fixes_a_pick_for_as_long_as_it_is_one(page):
    text = "let: {n: {pick: 2..4}}\nstages: [{name: S, urn: {a: n, b: 1}}]\nquestions: [P(a)]"
    options = {"pick n": "4"}
    assert page.ask("describe", text, options)["sliders"] == [
        {"name": "n", "value": "4", "stops": ["2", "3", "4"], "option": "pick n"}
    ]
    assert "4/5" in page.ask("draw", text, options)["frames"][0]["svg"]
    assert "6/7" in page.ask("draw", text.replace("{pick: 2..4}", "6"), options)["frames"][0]["svg"]


def test_wording_that_names_a_replaced_pick_is_pointed_out(page):
    text = "text: It has {n}.\nlet: {n: {pick: 2..5}}\nstages: [{name: S, urn: {a: n, b: 3}}]"
    rows = [{"outcome": o, "label": o, "number": n} for o, n in (("a", "4"), ("b", "3"))]
    assert page.ask("changeFork", text, path=[], rows=rows)["stale"] == ["{n}"]


def test_a_stage_that_a_fact_needs_is_not_removed(page):
    with pytest.raises(page.Refused, match="without it"):
        page.ask("removeStage", (TREES / "missing-branch.yaml").read_text())


@pytest.mark.parametrize("urn", ["1..3", "[a, 2, 3]"])
def test_an_urn_with_one_of_each_keeps_what_was_drawn(page, urn):
    text = f"stages:\n  - {{name: Ball, urn: {urn}, repeat: 2, replace: false}}\n"
    tree = probtree.loads(changed(page, text, ["2"], {"3": "4"}))
    assert sorted(tree.marginal("Ball[1]").values()) == [Fraction(1, 6), Fraction(1, 6), Fraction(4, 6)]
