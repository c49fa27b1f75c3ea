"""Feedback needs only a catalogue and conventions to be in another language."""

import re
from gettext import NullTranslations

import pytest

import probtree
from probtree.api.marking import Marking
from probtree.grade.paper import Paper
from probtree.grade.trees import marked
from probtree.notation import Conventions


class Placeholders(NullTranslations):
    """A language with no words, so any that remain did not come from the catalogue."""

    def gettext(self, message):
        return f"<{' '.join(re.findall(r'{[a-z_]+}', message))}>"

    def ngettext(self, singular, plural, count):
        return self.gettext(plural)


WORDLESS = Conventions(decimal_mark=",", translations=Placeholders())


def exercise(first="0.2", after_a="0.9"):
    return probtree.from_dict(
        {
            "tree": {
                "A": {"p": first, "then": {"C": after_a, "D": "rest"}},
                "B": {"p": "rest", "then": {"C": "0.3", "D": "rest"}},
            }
        }
    )


# P(A, C) = 0.18, P(C) = 0.42, and so P(A | C) = 3/7 = 0.428571…
@pytest.mark.parametrize(
    "answer",
    ["3/7", "0.9", "0.18", "0.2", "0.42", "4/7", "0.75", "0.428", "0.4", "0.777", "7", "1", "3:4", "", "?"],
)
def test_no_word_of_feedback_bypasses_the_catalogue(answer):
    check = Paper([exercise().solver], WORDLESS).find("P(A | C)").judge.check(answer)
    words = set(re.findall("[a-z][a-z-]+", check.feedback))
    assert check.feedback.startswith("<")
    assert words <= {"equal-priors", "odds", "swapped-branch", "independence", "evidence"}  # codes of slips


def test_numbers_follow_the_conventions_and_the_answer_stays_as_typed():
    check = Paper([exercise().solver], WORDLESS).find("P(A | C)").judge.check("0.428")
    assert check.feedback == "<0.428> <0,42857>"


def test_no_word_of_a_marked_tree_bypasses_the_catalogue():
    solver = exercise().solver
    marking = Marking(solver, marked(solver, exercise("0.35", "0.1").solver), [], WORDLESS)
    assert [branch.mistake for branch in marking.branches].count("follows") == 2
    assert not re.search("[a-z]", " ".join(branch.feedback for branch in marking.branches))


def test_braces_in_an_answer_stay_text():
    assert exercise().check("P(A)", "{query}").feedback.startswith("Cannot read '{query}'")


@pytest.mark.parametrize(
    ("query", "answer", "found"),
    [
        ("P(Die[1] > 4)", "1/2", "P(Die[1] ≥ 4)"),
        ("P(2 < Die[1] <= 5)", "1/3", "P(2 < Die[1] < 5)"),
        ("P(any(Die > 5))", "5/9", "P(any(Die ≥ 5))"),
        ("P(count(Die >= 3) = 2)", "1/4", "P(count(Die > 3) = 2)"),
        ("P(sum(Die) >= 8)", "10/36", "P(sum(Die) > 8)"),
    ],
)
def test_a_moved_boundary_is_written_as_a_query(query, answer, found):
    dice = probtree.from_dict(
        {"stages": [{"name": "Die", "branches": dict.fromkeys("123456", "1/6"), "repeat": 2}]}
    )
    feedback = dice.check(query, answer).feedback
    assert found in feedback
