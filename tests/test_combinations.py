"""Named events, memory, rounds and letters, carried through the commands that follow `solve`."""

from fractions import Fraction as F

import pytest

import probtree
from probtree.solve.states.diagram import state_diagram

CHILDREN = """
stages:
  - repeat: 2
    stages: [{name: Sex, branches: [boy, girl]}, {name: Day, branches: [Mo, Tu, We, Th, Fr, Sa, Su]}]
define: {two boys: all(boy), lucky: any(boy and Tu)}
"""
BOOTS = """
stages:
  - repeat: 2
    stages:
      - {name: Sky, given: {"Sky[-1] = wet": {wet: 0.6, dry: rest}, otherwise: {wet: 0.2, dry: rest}}}
      - {name: Boots, given: {wet: {muddy: 0.9, clean: rest}, dry: {muddy: 0.1, clean: rest}}}
"""
IN_P = "symbols: [p]\nstages: [{name: Go, branches: {W: p, L: rest}, repeat: 2}]\ndefine: {X: count(W)}"


def ends(text):
    diagram = state_diagram(probtree.loads(text).solver)
    assert not diagram.ambiguous
    return {diagram.values[state]: p for state, p in diagram.end_probabilities().items()}


def test_the_states_of_rounds_show_the_counts_behind_named_events():
    found = ends(CHILDREN)
    assert (found[2, 1, None], found[2, 2, None]) == (F(12, 196), F(1, 196))


def test_the_states_of_a_hidden_chain_show_the_round_so_far():
    assert ends(BOOTS)["wet", "muddy"] == F("0.28") * F("0.9")
    assert "last Sky" in probtree.loads(BOOTS).draw(view="states").frames[-1].alt


def test_states_may_be_in_letters():
    assert "2p(1 − p)" in probtree.loads(IN_P).draw(view="states").to_bytes("txt").decode()


def test_a_branch_with_its_label_on_it_is_an_edge_in_dot():
    spins = probtree.loads("stages: [{name: S, weights: {1: 3, 2: 2, 3: 1}, until: sum(S) >= 4}]")
    figure = spins.draw(view="states")
    assert figure.to_bytes("gv").count(b" -> ") == len(figure.frames[-1].branches)


@pytest.mark.parametrize("ending", ["repeat: 3, until: last = pass", "until: last = pass or count(Try) = 3"])
def test_a_short_sequence_keeps_its_meaning_in_a_reversed_file(ending):
    tree = probtree.loads(f"stages: [{{name: Try, branches: [pass, fail], {ending}}}]")
    for same in (probtree.loads(tree.reverse().to_yaml()), probtree.from_networkx(tree.to_networkx())):
        assert same.prob("fail, pass") == F(1, 4)


def test_a_sequence_that_no_path_can_be_is_refused_in_a_reversed_file_too():
    tree = probtree.loads("stages: [{name: Try, branches: [pass, fail], repeat: 3}]")
    with pytest.raises(probtree.ProbtreeError, match="3 steps"):
        probtree.loads(tree.reverse().to_yaml()).prob("fail, pass")


def test_a_reversed_file_keeps_least_as_text_and_the_other_questions_in_place(caplog):
    tree = probtree.loads("""
    let: {n: 2}
    stages: [{name: Shot, branches: [hit, miss], repeat: n}]
    questions: ["least(n, P(any(hit)) > 0.9)", {ask: P(both hit), answer: 1/4}]
    """)
    again = probtree.loads(tree.reverse().to_yaml())
    assert again.answers() == {"P(both hit)": F(1, 4)}
    assert [question.number for question in again.scenario.questions] == ["2"]
    assert "as text only" in caplog.text


def test_a_students_tree_may_have_memory_and_an_unknown(tmp_path):
    path = tmp_path / "urn.yaml"
    path.write_text("""
    unknowns: [c]
    stages: [{name: Draw, repeat: 2, weights: {red: 2 + c*count(red), blue: 3 + c*count(blue)}}]
    facts: [P(both red) = 1/4]
    """)
    assert probtree.load(path).check_tree(path).is_acceptable()


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda tree: tree.sample(5, 1), "a simulation needs a value for p"),
        (lambda tree: tree.draw(view="area"), "--view area is drawn to scale"),
        (lambda tree: tree.draw(view="bars", highlight="P(X)"), "--view bars is drawn to scale"),
    ],
)
def test_what_letters_cannot_do_is_named(attempt, words):
    with pytest.raises(probtree.ProbtreeError, match=words):
        attempt(probtree.loads(IN_P))


def test_a_function_may_compare_a_face_with_a_number():
    def prize(path):
        return ["won"] if path["Die"] == 6 or path[0] == "5" else ["lost"]

    stages = [
        {"name": "Die", "branches": "1..6"},
        {"name": "Prize", "outcomes": ["won", "lost"], "branches": prize},
    ]
    assert probtree.from_dict({"stages": stages}).prob("won") == F(1, 3)


def test_a_students_fork_with_memory_need_not_sum_to_one():
    stage = {"name": "Ball", "repeat": 2}
    urn = probtree.from_dict({"stages": [stage | {"weights": {"a": "1 + count(a)", "b": "1 + count(b)"}}]})
    mine = {"stages": [stage | {"branches": {"a": "(1 + count(a))/2", "b": "(1 + count(b))/2"}}]}
    assert [branch.verdict for branch in urn.check_tree(mine).branches] == ["correct"] * 2 + ["wrong"] * 4


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("n = 17", "correct"),
        ("n ≥ 16.4, so n = 17", "correct"),
        ("at least 17 shots", "correct"),
        ("n >= 16", "wrong"),
        ("n < 17", "unreadable"),
        ("n = 16 or n = 17", "unreadable"),
    ],
)
def test_a_least_value_is_marked_as_pupils_state_it(answer, verdict):
    shots = probtree.loads("let: {n: 1}\nstages: [{name: Shot, branches: {hit: 1/6, miss: rest}, repeat: n}]")
    assert shots.check("least(n, P(any(hit)) >= 95%)", answer).verdict == verdict


def test_a_search_counts_the_work_of_reading_a_drawn_tree_again(monkeypatch):
    monkeypatch.setattr("probtree.solve.least._MOST_WORK", 5000)
    coins = probtree.loads("stages: [{name: Coin, branches: [H, T], repeat: 3}]")
    with pytest.raises(probtree.ProbtreeError, match="up to 30,"):
        probtree.loads("let: {n: 1}\n" + coins.to_yaml()).ask("least(n, P(all H) > 1/2)")


def test_a_reversed_file_keeps_the_names_of_a_product_with_no_signs():
    tree = probtree.loads("""
    let: {n: 2, p: 0.3, q: 1 - p}
    stages: [{name: Go, branches: {W: p, L: q}, repeat: n}]
    questions: [npq]
    """)
    assert probtree.loads(tree.reverse().to_yaml()).answers() == {"npq": F("0.42")}
