import json

import pytest

from tests.examples import TREES

RAIN = (TREES / "rain.yaml").read_text()
SWEETS = """\
let: {r: {pick: 3..90}}
text: A bag holds {r} red sweets and 1 green one.
stages: [{name: Sweet, urn: {red: r, green: 1}}]
questions: [{ask: P(green), precision: 3 dp}, {text: Why?, answer: Because.}]
"""


def verdicts(page, text, answers, options=None, narrow=False):
    figure = page.ask("exercise", text, options, narrow=narrow)["figure"]
    boxes = figure["boxes"] + figure["listed"]
    return [
        page.ask("check", text, options, id=box["id"], answer=answer)["verdict"]
        for box, answer in zip(boxes, answers.split(), strict=True)
    ]


@pytest.mark.parametrize("narrow", [False, True])
def test_every_box_takes_its_number_in_any_form(page, narrow):
    assert set(verdicts(page, RAIN, "3/5 40% 0.667 1/3 3/8 0,625 0.4 0.2 0.15 1/4", narrow=narrow)) == {
        "correct"
    }
    assert set(verdicts(page, RAIN, "0.9 " * 10, narrow=narrow)) == {"wrong"}


def test_a_reversed_tree_is_marked_as_reversed(page):
    answers = "0.55 0.45 8/11 3/11 4/9 5/9 0.4 0.15 0.2 0.25"
    assert set(verdicts(page, RAIN, answers, {"reverse": "true"})) == {"correct"}


def test_counts_must_be_exact(page):
    text = RAIN + "worksheet: {figure: frequencies, counts: 1000}\n"
    assert verdicts(page, text, "600 401 400 200 150 250") == ["correct", "wrong", *["correct"] * 4]


def test_a_branch_after_an_impossible_one_is_marked(page):
    text = "stages: [{name: S, branches: {a: 1, b: 0}}, {name: T, branches: {c: 0.3, d: rest}}]"
    assert set(verdicts(page, text, "1 0 0.3 0.7 0.3 0.7 0.3 0.7 0 0")) == {"correct"}


def test_the_exercise_shows_no_answer(page):
    shown = page.ask("exercise", RAIN, narrow=False)
    assert "0.375" not in json.dumps(shown)
    assert ">0.375<" in page.ask("filledFigure", RAIN)["svg"]


def test_a_slip_gets_its_feedback(page):
    found = page.ask("check", RAIN, id="1", answer="2/3")
    assert found["verdict"] == "wrong"
    assert "".join(piece.get("text", "") for piece in found["feedback"]).startswith("2/3 is P(B | A)")


def test_a_condition_is_set_as_a_subscript_in_german_feedback(page):
    found = page.ask("check", RAIN, {"language": "de"}, id="1", answer="2/3")
    assert "_" not in json.dumps(found)
    assert any("sub" in piece.get("styles", "") for piece in found["feedback"])


def test_a_pupil_is_not_asked_to_strike_off_options(page):
    shown = page.ask("exercise", "stages: [{name: Go, decision: [a, b]}]\npayoff: {a: 1, b: 2}", narrow=False)
    assert [piece["text"] for piece in shown["prompt"]] == ["Fill in the boxes on the tree."]


def test_new_numbers_are_marked_as_their_own(page):
    seen = set()
    for variant in ({"variant": key} for key in "abc"):
        shown = page.ask("exercise", SWEETS, variant, narrow=False)
        red = int(shown["paragraphs"][0][0]["text"].split()[3])
        assert (
            page.ask("check", SWEETS, variant, id="0", answer=f"{1 / (red + 1):.3f}")["verdict"] == "correct"
        )
        seen.add(red)
    assert len(seen) > 1


def test_a_question_in_words_has_the_teachers_answer(page):
    assert [task["isMarked"] for task in page.ask("exercise", SWEETS, narrow=False)["tasks"]] == [True, False]
    assert page.ask("solution", SWEETS, id="1") == [[[{"text": "Because.", "styles": ""}]]]


@pytest.mark.parametrize("path", sorted(TREES.glob("*.yaml")), ids=lambda path: path.stem)
def test_every_example_can_be_practised(page, path):
    text = path.read_text()
    shown = page.ask("exercise", text, narrow=True)
    boxes = shown["figure"]["boxes"] + shown["figure"]["listed"] if shown["figure"] else []
    for each in boxes[:1] + boxes[-1:] + [task for task in shown["tasks"][:1] if task["isMarked"]]:
        assert page.ask("check", text, id=each["id"], answer="-987")["verdict"] in ("wrong", "unreadable")


def test_a_decision_tree_is_marked_also_off_the_best_policy(page):
    text = """\
tree:
  decision:
    stay: {then: {calm: {p: 0.5, payoff: 60}, storm: {p: rest, payoff: 20}}}
    go: {then: {win: {p: 0.3, payoff: 100}, lose: {p: rest, payoff: -10}}}
"""
    assert set(verdicts(page, text, "1/2 50% 0.3 0.7 40 23 40")) == {"correct"}
    assert set(verdicts(page, text, "0.9 0.9 0.9 0.9 23 40 23")) == {"wrong"}
    assert {spot["kind"] for spot in page.ask("draw", text)["spots"]} == {"label"}


def test_a_tree_with_a_letter_is_marked_by_formula(page):
    text = "symbols: [p]\nstages: [{name: Toss, branches: {H: p, T: rest}}]"
    assert set(verdicts(page, text, "p 1-p p 1-p")) == {"correct"}
    assert set(verdicts(page, text, "1/2 p 1-p 0.3")) == {"wrong"}
