"""Policies as pupils type them, and the slips of decision problems."""

from random import Random

import pytest

import probtree
from probtree.explain.answers import policy_line
from probtree.notation import plain
from tests.explain.test_decisions import GOFERBROKE, PAPERS, PARTY, PIG, REPAIR, ROLLS
from tests.solve.decisions.test_every_policy import problem_and_tree

POLICIES = {
    (GOFERBROKE, "correct"): [
        "drill unless poor",
        "Survey. If good, drill. Otherwise sell.",
        "survey, if poor sell, if good drill",
        "good -> drill\npoor -> sell",
        "Do the survey and only drill if the result is good",
        "They should survey the land, and sell if it is not good",
        "survey and drill, but not if poor",
        "Surveying is best because 123 > 100; don't drill if poor, drill otherwise",
        "survey (EV = 123); drill if good; if no survey, drill",
        "survey; drill if good; if no survey, sell",
        "Il faut faire le survey, puis drill si good, sinon sell",
    ],
    (GOFERBROKE, "wrong"): [
        "no survey",
        "drill without surveying",
        "survey and drill",
        "sell unless poor",
        "survey; drill if good; if survey and poor, drill; if no survey, sell",
        "sell",
    ],
    (GOFERBROKE, "unreadable"): [
        "survey",
        "survey or no survey; drill if good",
        "survey; no survey; drill unless poor",
        "drill if oil",
        "surveying is a mistake, drill unless poor",
        "reject the survey, drill if good",
        "123",
        "unless poor",
        "not",
    ],
    (PARTY, "correct"): ["Indoors", "indoors rather than the porch", "EU = 0.63 > 0.57, so choose indoors"],
    (PARTY, "wrong"): ["porch", "not indoors", "porch or outdoors", "porch, because indoors is dull"],
    (PARTY, "unreadable"): ["indoors or porch", "not porch", "indoors is the worst", "indoors if rain"],
    (PAPERS, "correct"): ["6", "order 7", "Order = 6 or 7"],
    (PAPERS, "wrong"): ["8"],
    (PAPERS, "unreadable"): ["7 or 8", "7.5", "70", "at least 7"],
    (REPAIR, "correct"): ["mend it", "do not replace"],
    (ROLLS, "correct"): [
        "On the first roll keep 5 or 6, on the second keep 4, 5 or 6",
        "Roll 1: keep 5-6, otherwise roll again. Roll 2: again if less than 4",
    ],
    (ROLLS, "wrong"): ["keep 4 or more", "first roll: keep 6"],
    (ROLLS, "unreadable"): ["keep 5 or 6, then keep 4, 5 or 6", "first roll: keep 5+"],
    (PIG, "correct"): ["hold if the total is 20 or more", "roll unless sum(Die) > 20"],
    (PIG, "wrong"): ["hold when the total reaches 19"],
}


@pytest.mark.parametrize(("scenario", "verdict"), POLICIES, ids=range(len(POLICIES)))
def test_a_policy_in_words(scenario, verdict):
    tree, answers = probtree.loads(scenario), POLICIES[scenario, verdict]
    assert {a: tree.check("policy", a).verdict for a in answers} == dict.fromkeys(answers, verdict)


def test_a_tied_option_leads_to_its_own_cases():
    tree = probtree.loads(GOFERBROKE.replace("-30", "-53"))
    verdicts = [
        tree.check("policy", a).verdict
        for a in ("drill if good", "no survey, drill", "no survey, sell", "drill")
    ]
    assert verdicts == ["correct", "correct", "wrong", "unreadable"]


def test_feedback_names_the_case():
    assert (
        "At Action after survey and poor"
        in probtree.loads(GOFERBROKE).check("policy", "survey, drill").feedback
    )


@pytest.mark.parametrize("seed", range(50, 70))
def test_the_printed_policy_is_correct_and_no_other_option_is(seed):
    _, tree = problem_and_tree(Random(f"policy {seed}"))
    cases = tree.ask("policy")

    def verdict(stated):
        return tree.check("policy", "; ".join(plain(policy_line(case)) for case in stated)).verdict

    assert not cases or verdict(cases) == "correct"
    for at, case in enumerate(cases):
        for other in set(tree.scenario.stages[case.step.stage].outcomes) - set(case.best):
            assert verdict([*cases[:at], case._replace(best=(other,)), *cases[at + 1 :]]) != "correct"


@pytest.mark.parametrize(
    ("scenario", "query", "answer", "mistake"),
    [
        (GOFERBROKE, "E(payoff)", "153", "cost"),
        (GOFERBROKE, "E(payoff)", "111.5", "not-best"),
        (GOFERBROKE, "E(payoff | do(survey))", "93", "cost"),
        (GOFERBROKE, "E(payoff | do(survey))", "70", "prior"),
        (GOFERBROKE, "EVSI(Echo)", "153", "not-gain"),
        (GOFERBROKE, "EVSI(Echo)", "23", "cost"),
        (GOFERBROKE, "EVPI(Land)", "242.5", "not-gain"),
        (REPAIR, "E(payoff)", "70", "not-best"),
        (REPAIR, "E(payoff)", "40", "cost"),
        (PARTY, "CE(payoff)", "0.627", "utility"),
        (PARTY, "CE(payoff)", "46.14", "rounded-early"),
    ],
)
def test_slips(scenario, query, answer, mistake):
    assert probtree.loads(scenario).check(query, answer).mistake == mistake
