"""Decision problems whose answers are published or have a closed form, and those that must be refused."""

import json
from fractions import Fraction as F
from math import comb, exp, log

import pytest

import probtree
from probtree.solve.decisions.rollback import Rollback

# Raiffa, Decision Analysis (1968): the oil wildcatter.
WILDCATTER = """
stages:
  - {name: Plan, decision: [sound, trust]}
  - {name: Hole, hidden: true, branches: {dry: 0.5, wet: 0.3, soaking: 0.2}}
  - name: Structure
    outcomes: [absent, open, closed]
    given: {trust: skip, dry: [0.6, 0.3, 0.1], wet: [0.3, 0.4, 0.3], soaking: [0.1, 0.4, 0.5]}
  - {name: Act, decision: [drill, quit]}
payoff: {sound: -10, drill: -70, drill and wet: 120, drill and soaking: 270}
"""
# Howard and Abbas, Foundations of Decision Analysis: the party problem.
PARTY = """
stages:
  - {name: Place, decision: [outdoors, porch, indoors]}
  - {name: Sky, branches: {sun: 0.4, rain: rest}}
payoff: {outdoors and sun: 100, porch and sun: 90, porch and rain: 20, indoors and sun: 40, indoors and rain: 50}
"""
ROLLS = """
stages:
  - {repeat: 3, until: keep, stages: [{name: Roll, branches: 1..6}, {name: Choice, decision: [keep, again]}]}
payoff: {always: "Roll[-1]"}
"""
DRAWN = """
stages: [Firm, Market, Retry]
tree:
  decision:
    sell: {payoff: 30}
    build:
      payoff: -20
      then:
        boom: {p: 0.5, payoff: 100}
        bust: {p: rest, then: {decision: {scrap: {payoff: 5}, keep: }}}
"""


def asked(text, *queries):
    return tuple(map(probtree.loads(text).ask, queries))


def test_the_wildcatter():
    queries = "E(payoff)", "E(payoff | do(trust))", "EVPI(Hole)", "EVSI(Structure)", "P(wet | do(drill))"
    assert asked(WILDCATTER, *queries) == (22.5, 20, 35, 12.5, F(3, 10))
    tree = probtree.loads(WILDCATTER)
    assert [case.best for case in tree.ask("policy")] == [("sound",), ("quit",), ("drill",), ("drill",)]
    assert tree.solver.first_options() == {"sound": 22.5, "trust": 20}
    assert asked(tree.reverse("Plan, Structure, Act").to_yaml(), *queries) == asked(WILDCATTER, *queries)


def test_the_decision_tree_has_posteriors_and_no_idle_forks():
    drawn = probtree.loads(WILDCATTER).solver.decision_tree()
    nodes = {tuple(taken.outcome for taken in drawn.path(node)): node for node in drawn.graph}
    edge = drawn.edge_to(nodes["sound", "absent", "drill", "dry"])
    assert (edge["p"].value, edge["derived"]) == (F(30, 41), True)
    assert drawn[nodes["sound", "absent", "quit"]]["payoff"] == drawn.edge_to(nodes["sound",])["paid"] == -10


def test_the_party():
    assert asked(PARTY, "E(payoff)", "P(porch)", "EVPI(Sky)", "EVSI(Sky)") == (48, 1, 22, 0)
    cautious = PARTY + "utility: 4/3 * (1 - 0.5^(payoff / 50))"
    indoors, sure, clairvoyance = asked(cautious, "P(indoors)", "CE(payoff)", "EVPI(Sky)")
    assert (indoors, round(sure, 2), round(clairvoyance)) == (1, 45.83, 20)


def test_a_utility_that_floats_would_round_to_one_still_decides():
    assert asked(PARTY + "utility: 1 - exp(-2 * payoff)", "P(indoors)", "CE(payoff)") == (
        1,
        pytest.approx(40 - log(0.4 + 0.6 * exp(-20)) / 2),
    )


def test_logarithms_tie_and_roots_are_exact():
    bet = "tree: {decision: {sure: {payoff: 4}, bet: {then: {a: {p: 0.5, payoff: 2}, b: {p: 0.5, payoff: 8}}}}}\n"
    assert asked(bet + "utility: log(payoff)", "policy")[0][0].best == ("sure", "bet")
    assert asked(
        "tree: {a: {p: 0.5, payoff: 100}, b: rest}\nutility: sqrt(payoff)", "CE(payoff)", "E(utility)"
    ) == (25, 5)


@pytest.mark.parametrize("utility", ["payoff^2", "-(payoff^2)"])
def test_the_utility_of_a_cost_may_rise_or_fall(utility):
    assert asked(f"{PARTY}goal: min\nutility: {utility}", "P(indoors)") == (1,)


def test_a_hundred_rolls():
    value = F(7, 2)
    for _ in range(99):
        value = sum(max(face, value) for face in range(1, 7)) / F(6)
    mean, policy = asked(ROLLS.replace("repeat: 3", "repeat: 100"), "E(payoff)", "policy")
    assert (mean, len(policy), policy[-1].best) == (value, 199, ("keep", "again"))


def test_a_prophet_takes_the_highest_roll():
    assert asked(ROLLS, "EVPI(Roll)")[0] == asked(ROLLS, "E(max(Roll) | do(all(again)))")[0] - F(7, 2)


def test_ten_secretaries():
    text = """
    stages:
      - repeat: 10
        until: hire
        stages:
          - {name: Rank, branches: {top: 1 / (count(Rank) + 1), lower: rest}}
          - {name: Reply, decision: [pass, hire]}
    payoff: {"Reply[-1] = hire, Rank[-1] = top": count(Rank) / 10}
    """
    assert asked(text, "E(payoff)") == (F(3349, 8400),)


def test_gains_of_rounds_keep_no_paths_apart():
    text = """
    stages: [{repeat: 300, stages: [{name: Stock, decision: 0..4}, {name: Demand, branches: 0..4}]}]
    payoff: {always: "4 * sum(min(Stock, Demand)) - 2 * sum(Stock)"}
    """
    tree = probtree.loads(text)
    assert tree.solver.decision_tree(1)[0]["value"] == 300 * (4 * F(7, 5) - 4)
    assert {case.best for case in tree.ask("policy")} == {("2",)}


def test_a_long_sample_before_a_decision():
    text = """
    stages:
      - {name: Coin, hidden: true, branches: [fair, bent]}
      - {name: Toss, repeat: 20, given: {fair: [h, t], bent: {h: 3/4, t: rest}}}
      - {name: Call, decision: [honest, cheat]}
    payoff: {fair and honest: 1, bent and cheat: 1}
    """
    mean, policy = asked(text, "E(payoff)", "policy")
    assert mean == sum(comb(20, k) * max(F(1, 2**20), F(3**k, 4**20)) for k in range(21)) / 2
    assert len(policy) == 2


def test_an_endless_loop_before_or_after_the_decisions():
    loop = "{name: Toss, until: last = h, branches: [h, t]}"
    choice = "{name: Game, decision: [flat, long]}"
    assert asked(f"stages: [{choice}, {loop}]\npayoff: {{flat: 1.5, long: count(Toss)}}", "E(payoff)") == (2,)
    assert asked(f"stages: [{loop}, {choice}]\npayoff: {{flat: 1, 'long, Toss[1] = h': 3}}", "E(payoff)") == (
        2,
    )


def test_a_drawn_tree_adds_its_payoffs():
    queries = "E(payoff)", "P(scrap)", "E(payoff | do(keep))", "EVPI(Market)"
    assert asked(DRAWN, *queries) == (32.5, 0.5, 30, 22.5)
    assert asked(probtree.loads(DRAWN).to_yaml(), *queries) == asked(DRAWN, *queries)


def test_an_outcome_may_still_be_called_decision():
    assert asked("tree: {decision: {p: 0.3, then: [a, b]}, knockout: rest}", "P(decision)") == (F(3, 10),)


def test_the_command_line_forces_an_option_and_reports_a_tie(cli, tmp_path):
    (path := tmp_path / "rolls.yaml").write_text(ROLLS)
    assert "tie" in cli("solve", path, "E(payoff)").out
    mean, policy = json.loads(
        cli("solve", path, "E(payoff)", "policy", "--do", "Choice[1] = again", "--json").out
    )["results"]
    assert (mean["exact"], policy["policy"][-1]["ties"]) == ("17/4", ["again"])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (WILDCATTER.replace("hidden: true, ", ""), "hidden: true.*hidden: false"),
        (WILDCATTER.split("payoff")[0], "no payoff"),
        (WILDCATTER.replace("sound: -10", "trust and open: 1"), "no path earns"),
        (
            WILDCATTER.replace(
                "decision: [drill, quit]", "given: {dry: skip, otherwise: {decision: [drill, quit]}}"
            ),
            "give that away",
        ),
        (WILDCATTER.replace("name: Act,", "name: Act, hidden: true,"), "cannot be hidden"),
        (WILDCATTER + "utility: log(payoff)", "has no utility"),
        (WILDCATTER + "utility: 3", "formula in payoff"),
        (WILDCATTER + "goal: win", "max or min"),
        (WILDCATTER + "facts: [P(dry) = 0.5]", "needs every number"),
        (ROLLS.replace("repeat: 3, ", ""), "(?s)no bound.*repeat"),
        (
            PARTY.replace("decision: [outdoors, porch, indoors]", "decision: {outdoors: 1, porch: 2}"),
            r"\[outdoors, porch\]",
        ),
        (DRAWN.replace("{payoff: 30}", "30"), "payoff: 30"),
        (DRAWN.replace("{payoff: 30}", "{p: 0.5}"), "no probability"),
    ],
)
def test_a_faulty_problem_is_refused_at_its_place(text, words):
    with pytest.raises(probtree.ProbtreeError, match=words) as caught:
        probtree.loads(text)
    assert caught.value.diagnostics[0].place


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("EVPI(Structure)", "a decision influences"),
        ("EVPI(Plan)", "is a decision"),
        ("P(dry | trust)", r"do\(OPTION\)"),
        ("P(do(trust))", "after the bar"),
        ("P(drill | do(dry or wet))", "one outcome"),
        ("P(drill | do(dry), do(wet))", "both dry and wet"),
    ],
)
def test_a_faulty_query_is_refused(query, words):
    with pytest.raises(probtree.ProbtreeError, match=words):
        asked(WILDCATTER, query)


@pytest.mark.parametrize(
    ("order", "words"), [(None, "see the future"), ("Plan, Act", "would keep Structure")]
)
def test_an_order_must_keep_what_each_decision_knows(order, words):
    with pytest.raises(probtree.ProbtreeError, match=words):
        probtree.loads(WILDCATTER).reverse(order)


SECOND_OPINION = """
goal: min
stages:
  - {name: Disease, hidden: true, branches: {ill: 0.3, well: rest}}
  - {name: First, decision: [test, wait]}
  - {name: Blood, given: {wait: skip, ill: {pos: 0.8, neg: rest}, well: {pos: 0.3, neg: rest}}}
  - {name: Second, given: {pos: {decision: [rest up, carry on]}, otherwise: skip}}
  - {name: Therapy, decision: [operate, watch]}
payoff: {test: 1, operate: 40, watch and ill: 100}
"""


def test_options_that_follow_a_result_do_not_give_it_away():
    tree = probtree.loads(SECOND_OPINION)
    assert tree.ask("EVPI(Disease)") == min(40, 30) - F(3, 10) * 40
    with pytest.raises(probtree.ProbtreeError, match="would give the result away"):
        tree.ask("EVSI(Blood)")


@pytest.mark.parametrize(
    ("scenario", "query", "hint"),
    [
        (PARTY + "utility: sqrt(x)", "policy", "is called payoff"),
        (PARTY, "EMV", "E(payoff)"),
        (PARTY, "EVPI", "EVPI(STAGE)"),
        (PARTY, "policy | do(porch)", "--do"),
        (PARTY, "EVSI(Sky | do(porch))", "--do"),
        (PARTY.replace("payoff:", "cost:"), "policy", "goal: min"),
        ("stages: [{name: Bid, decision: 1..3}]\npayoff: 2 * Bid", "policy", '{always: "2 * Bid"}'),
    ],
)
def test_a_natural_spelling_is_answered_with_the_one_to_use(scenario, query, hint):
    with pytest.raises(probtree.ProbtreeError) as caught:
        probtree.loads(scenario).ask(query)
    assert hint in str(caught.value)


def test_a_tree_with_irrational_payoffs():
    tree = probtree.loads(
        "stages: [{name: Act, decision: [a, b]}, {name: X, branches: 1..2}]\npayoff: {a: sqrt(X), b: 1.1}"
    )
    drawn = tree.solver.decision_tree()
    assert sorted(drawn[leaf]["payoff"] for leaf in drawn.leaves) == [1, F("1.1"), pytest.approx(2**0.5)]
    assert tree.ask("E(payoff)") == pytest.approx((1 + 2**0.5) / 2)


def test_a_saved_tree_opens_though_no_path_reaches_one_of_its_steps():
    tree = probtree.loads(
        ROLLS.replace("until: keep", "until: count(Roll) = 2").replace(
            "payoff", "  - {name: Tip, decision: [big, small]}\npayoff"
        )
    )
    assert probtree.loads(tree.to_yaml()).ask("E(payoff)") == F(7, 2)


def test_the_work_of_rounds_grows_as_their_faces_do():
    def work(faces):
        tree = probtree.loads(ROLLS.replace("1..6", f"1..{faces}"))
        return tree.solver.rollback.prospects.branches

    assert work(200) < 11 * work(20)


def test_too_many_cases_are_refused(monkeypatch):
    monkeypatch.setattr("probtree.solve.decisions.information._MOST_BRANCHES", 10_000)
    with pytest.raises(probtree.ProbtreeError, match="too many cases"):
        asked(ROLLS, "EVPI(Roll)")
    monkeypatch.setattr("probtree.solve.decisions.prospects.MAX_BRANCHES", 100)
    with pytest.raises(probtree.ProbtreeError, match="too many cases"):
        probtree.loads(ROLLS)


@pytest.mark.parametrize(("heads", "tried"), [("count(H)", 1), ("count(H) + count(T)", 3)])
def test_many_options_before_many_tosses_are_refused_after_a_few(monkeypatch, heads, tried):
    text = """
    stages:
      - {name: Guess, decision: 1..5000}
      - {name: Toss, branches: [H, T], repeat: 3000}
    payoff: {always: 0 - abs(count(H) - Guess)}
    """
    walks, mean_after = [], Rollback._mean_after
    monkeypatch.setattr(Rollback, "_mean_after", lambda *given: walks.append(1) or mean_after(*given))
    with pytest.raises(probtree.ProbtreeError, match="too many cases"):
        probtree.loads(text.replace("count(H)", heads))
    assert len(walks) == tried


def test_endless_loops_both_before_and_after_a_decision():
    text = """
    stages:
      - {name: Toss, until: count(h) = 2, branches: [h, t]}
      - {name: Game, decision: [flat, long]}
      - {name: Shot, until: last = hit, branches: [hit, miss]}
    payoff: {flat: 1.5, "long, Toss[2] = h": count(Shot)}
    """
    assert asked(text, "P(long)", "E(payoff)") == (F(1, 2), F(7, 4))


def test_perfect_information_tells_where_a_stage_ends():
    text = """
    stages:
      - {name: Coin, hidden: true, branches: [fair, bent]}
      - {name: Toss, hidden: true, repeat: 3, until: last = h, given: {fair: [h, t], bent: {h: 3/4, t: rest}}}
      - {name: Guess, decision: 1..3}
    payoff: {Guess = count(Toss): 1}
    """
    assert asked(text, "E(payoff)", "EVPI(Toss)") == (F(5, 8), F(3, 8))


def test_the_working_where_a_hidden_stage_skips_what_is_seen():
    text = """
    stages:
      - {name: Site, hidden: true, branches: {bare: 1/5, wooded: rest}}
      - {name: Trees, hidden: false, given: {bare: skip, otherwise: {oak: 4/9, pine: rest}}}
      - {name: Soil, hidden: true, given: {oak: [rich, poor], otherwise: {rich: 1/4, poor: rest}}}
      - {name: Act, decision: [buy, pass]}
    payoff: {buy: -3, "buy, rich": 8}
    """
    tree = probtree.loads(text)
    assert tree.ask("E(payoff)") == F(4, 5) * F(4, 9) * (4 - 3)
    assert "4/5 × 4/9" in tree.explain("E(payoff)")
