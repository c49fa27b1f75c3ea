"""Decision problems on paper."""

import pytest

import probtree
from tests.explain.test_decisions import GOFERBROKE, PARTY, REPAIR
from tests.worksheets.pages import sheet_text

QUESTIONS = "questions: [policy, E(payoff)]\n"


@pytest.mark.parametrize(
    ("scenario", "expected"),
    [
        (GOFERBROKE, ["Choose drill or sell", "not known when a decision is made", "Find the best policy"]),
        (PARTY, ["u(payoff) = 4/3", "expected utility as large", "Which option is best?"]),
        (REPAIR, ["100 if mend, fails", "expected cost as small"]),
    ],
)
def test_the_givens_state_the_whole_problem(scenario, expected):
    text = sheet_text(scenario + QUESTIONS)
    assert [each for each in expected if each not in text] == []


def test_a_sheet_is_the_same_whatever_the_posteriors_and_the_best_options():
    one, other = (
        f"text: See the board.\n{GOFERBROKE}{QUESTIONS}".replace("0.25", p) for p in ("0.25", "0.9")
    )
    assert probtree.loads(one).ask("policy") != probtree.loads(other).ask("policy")
    assert sheet_text(one) == sheet_text(other)


@pytest.mark.parametrize("figure", ["table", "frequency tree"])
def test_a_figure_of_the_best_options_alone_is_refused(figure):
    with pytest.raises(probtree.ProbtreeError, match="give them away"):
        sheet_text(GOFERBROKE + QUESTIONS, figure=figure)
