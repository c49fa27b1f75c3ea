"""A student's own decision tree. The posteriors are worked out by hand."""

import pytest
import yaml

import probtree

WELL = """
stages:
  - {name: Plan, decision: [survey, no survey]}
  - {name: Ground, hidden: true, branches: {wet: 0.4, dry: rest}}
  - name: Report
    given: {no survey: skip, wet: {good: 0.9, poor: rest}, dry: {good: 0.2, poor: rest}}
  - {name: Action, decision: [drill, leave]}
payoff: {survey: -5, drill: -50, drill and wet: 150}
"""


def action(wet):
    drill = f"{{then: {{wet: {{p: {wet}, payoff: 100}}, dry: {{p: rest, payoff: -50}}}}}}"
    return f"{{decision: {{drill: {drill}, leave: {{payoff: 0}}}}}}"


DRAWN = f"""
tree:
  decision:
    survey:
      payoff: -5
      then:
        good: {{p: 0.48, then: {action("0.75")}}}
        poor: {{p: 0.52, then: {action("1/13")}}}
    no survey: {{then: {action("0.4")}}}
"""


def marked(text, exercise=WELL):
    return probtree.loads(exercise).check_tree(yaml.load(text, yaml.BaseLoader))


@pytest.mark.parametrize("text", [DRAWN, WELL])
def test_a_right_tree_may_put_its_costs_anywhere_and_leave_out_idle_forks(text):
    assert marked(text).is_acceptable(strict=True)


@pytest.mark.parametrize(
    ("old", "new", "query", "count"),
    [
        ("0.75", "0.9", "P(wet | survey, good, drill)", 1),
        ("payoff: -5\n", "payoff: 0\n", "Payoff after survey and good and leave", 6),
        (action("0.4"), "{decision: {leave: {payoff: 0}}}", "Action = drill after no survey", 1),
        (action("0.4"), "{drill: 0.5, leave: 0.5}", "Action = drill after no survey", 2),
    ],
)
def test_each_fault_is_found(old, new, query, count):
    errors = marked(DRAWN.replace(old, new)).first_errors
    assert (errors[0].query, len(errors)) == (query, count)


def test_a_decision_must_not_see_what_is_hidden():
    errors = marked(WELL.replace("hidden: true", "hidden: false")).first_errors
    assert {error.mistake for error in errors} == {"wrong-order"}
    assert errors[0].feedback.startswith("Ground is not known at Action")


def test_costs_may_be_negative_payoffs():
    exercise = "stages: [{name: Way, decision: [bus, taxi]}]\npayoff: {bus: 2, taxi: 9}\ngoal: min"
    for bus, taxi, is_right in [(2, 9, True), (-2, -9, True), (-2, 9, False)]:
        text = f"tree: {{decision: {{bus: {{payoff: {bus}}}, taxi: {{payoff: {taxi}}}}}}}"
        assert marked(text, exercise).is_acceptable() == is_right
