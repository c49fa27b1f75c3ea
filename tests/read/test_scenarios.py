"""What the keys of a scenario file mean. Expected values are worked by hand."""

import json
from fractions import Fraction as F
from pathlib import Path

import pytest

import probtree

RAIN = (Path(__file__).parents[2] / "trees" / "rain.yaml").read_text(encoding="utf-8")


def first_branch(spelling, **top):
    return probtree.from_dict({**top, "tree": {"a": spelling, "b": "rest"}}).prob("a")


@pytest.mark.parametrize(
    ("spelling", "value"),
    [
        *[
            (text, F(3, 5))
            for text in ("0.6", ".6", "60%", "60 %", "0,6", "3/5", "6e-1", "3 in 5", "3 out of 5", "1 − 0.4")
        ],
        *[
            (text, F(1, 1000))
            for text in ("1e-3", "1 in 1000", "1 in 1 000", "0,001", "0,1%", "10^-3", "1000/1,000,000")
        ],
        ("½", F(1, 2)),
        ("1½/3", F(1, 2)),
        ("33⅓%", F(1, 3)),
        ("1 1/2 / 3", F(1, 2)),
        ("0,047", F(47, 1000)),
        ("0·6", F(3, 5)),
        ("1/2·1/3", F(1, 6)),
        ("1/2%", F(1, 200)),
        ("٢٠٪", F(1, 5)),
        ("(1 - 0.2) × 0.5^2", F(1, 5)),
        ("1 - 1/2 - 1/4", F(1, 4)),
        ("1/2/2", F(1, 4)),
        ("-0.5^2 + 1", F(3, 4)),
        ("2^-2^2", F(1, 16)),
        ("0.25^0.5", F(1, 2)),
        (0.1, F(1, 10)),
        (F(2, 7), F(2, 7)),
    ],
)
def test_number_spellings(spelling, value):
    assert first_branch(spelling) == value


def test_let_and_set():
    text = "let: {p: 0.1, P: 2 * p}\ntree: {a: P, b: rest}\n"
    assert probtree.loads(text).prob("a") == F(1, 5)
    assert probtree.loads(text, set={"p": 0.3}).ask("P(a) + p") == F(9, 10)
    with pytest.raises(probtree.ProbtreeError, match="no 'q' under 'let'"):
        probtree.loads(text, set={"q": 1})


def test_tenths_sum_exactly():
    assert probtree.loads("tree: {a: 0.1, b: 0.2, c: 0.7}").prob("a or b") == F(3, 10)


def test_every_scalar_is_the_text_typed():
    names = ["yes", "no", "1", "True", "nan", "No", "on", "null", "01", "1:3", "~"]
    tree = probtree.loads(f"stages: [{{name: X, branches: [{', '.join(names)}]}}]")
    assert list(tree.marginal("X")) == names
    assert {tree.prob(f'X = "{name}"') for name in names} == {F(1, 11)}
    assert {tree.prob(f"X = {name}") for name in names[:-1]} == {F(1, 11)}


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: f"```yaml\n{text}```\n".encode(),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.replace(" ", "\xa0").encode(),
        lambda text: text.replace("- ", "– ").encode(),
        lambda text: (
            text.replace("stages", "Stages").replace("rest", "REST").replace("name:", "Name:").encode()
        ),
        lambda text: (
            text.replace("ask: P(A | B)", "ask: “P(A | B)”").replace("{A: 0.6", "{‘A’: 0.6").encode()
        ),
        lambda text: text.replace("¬A: {B: rest, ¬B", "not A: {B: rest, not B").encode(),
        lambda text: ("---\n# notes\n\n" + text.replace("\n  - name", "\n\n  - name") + "...\n").encode(),
    ],
)
def test_a_file_reads_as_people_save_it(save, tmp_path):
    (tmp_path / "rain.yaml").write_bytes(save(RAIN))
    assert list(probtree.load(tmp_path / "rain.yaml").answers().values()) == [F(11, 20), F(8, 11), F(4, 9)]


def test_curly_quotes_inside_text_stay():
    text = "title: The “best” guess\ntext: |\n  “Yes”\n  he said\ntree: [a, b]\n"
    scenario = probtree.loads(text).scenario
    assert (scenario.title, scenario.text) == ("The “best” guess", "“Yes”\nhe said")


def test_json_reads_too():
    text = json.dumps({"stages": [{"name": "Mood", "branches": {"🙂": 0.25, "a\nb": 0.75}}]}, indent="\t")
    assert probtree.loads(text).prob("🙂") == F(1, 4)


def test_anchors_aliases_and_merges():
    text = "stages:\n- &coin {name: A, branches: &fair {h: 1/3, t: rest}}\n- {name: B, branches: *fair}\n- {<<: *coin, name: C}"
    assert probtree.loads(text).prob("A = h, B = h, C = t") == F(2, 27)


def test_comments_and_tight_lists_are_no_traps():
    tree = probtree.loads("title: Dice  # two\nstages:\n- name: D # one die\n  branches: [1,2,3] #3 faces\n")
    assert tree.prob("D = 2") == F(1, 3)


def test_spellings_of_one_outcome_merge_but_genotypes_do_not():
    template = "stages:\n- {name: S, branches: [a, b]}\n- {name: T, given: {a: [%s, x], b: [%s, y]}}"
    assert probtree.loads(template % ("Full", "full")).prob("full") == F(1, 2)
    assert probtree.loads(template % ("AA", "Aa")).prob("T = Aa") == F(1, 4)


def test_stop_ends_the_path_and_skip_leaves_the_stage():
    text = """
    stages:
      - {name: A, branches: [a, b, c]}
      - {name: B, given: {a: stop, b: skip, c: [x, y]}}
      - {name: C, branches: [z]}
    """
    assert probtree.loads(text).joints() == {
        ("a",): F(1, 3),
        ("b", "z"): F(1, 3),
        ("c", "x", "z"): F(1, 6),
        ("c", "y", "z"): F(1, 6),
    }


def test_a_zero_branch_is_kept_and_needs_no_key():
    tree = probtree.loads("stages:\n- {name: A, branches: {a: 1, b: 0}}\n- {name: B, given: {a: [x]}}")
    assert tree.joints() == {("a", "x"): 1, ("b",): 0}


def test_a_key_may_serve_an_impossible_path():
    tree = probtree.loads(
        "stages:\n- {name: A, branches: {a: 1, b: 0}}\n- {name: B, given: {a: [x], b: [y]}}"
    )
    assert tree.prob("y") == 0
    assert probtree.loads(tree.reverse().to_yaml()).prob("b") == 0


def test_each_urn_under_given_is_its_own():
    text = """
    stages:
      - {name: Box, branches: [left, right]}
      - name: Ball
        repeat: 2
        replace: false
        given: {left: {urn: {red: 2, blue: 1}}, right: {urn: {red: 2, blue: 3}}}
    """
    assert probtree.loads(text).prob("left | all(red)") == F(1, 3) / (F(1, 3) + F(1, 10))


def test_an_urn_with_one_of_each():
    lottery = probtree.loads("stages: [{name: Ball, urn: 1..49, repeat: 6, replace: false}]")
    assert lottery.prob("all(Ball in {3, 7, 11, 19, 23, 42})") == F(1, 13_983_816)
    raffle = probtree.loads("""
    stages:
      - {name: Hat, branches: [small, large]}
      - {name: Prize, given: {small: {urn: [Ann, Bo]}, large: {urn: [Ann, Bo, Cy]}}, repeat: 2, replace: false}
    """)
    assert raffle.prob("any(Ann)") == F(1, 2) + F(1, 2) * F(2, 3)


@pytest.mark.parametrize(
    ("urn", "hint"),
    [
        ("[3, 2]", "{3: 1, …}"),
        ("[red, red]", "urn: {red: 2, …}"),
        ("[3 red, 2 blue]", "red: 3"),
        ("1-49", "1..49"),
    ],
)
def test_an_urn_whose_counts_are_in_doubt(urn, hint):
    with pytest.raises(probtree.ProbtreeError) as refusal:
        probtree.loads(f"stages: [{{name: Ball, urn: {urn}}}]")
    assert hint in refusal.value.diagnostics[0].hint


def test_a_bare_key_looks_only_at_earlier_steps():
    text = "stages:\n- {name: First, branches: [r, b]}\n- {name: Second, given: {r: {r: 0.2, b: rest}, b: [r, b]}}"
    assert probtree.loads(text).prob("Second = r") == F(7, 20)


def test_a_tree_as_drawn_reverses_with_none_branches():
    text = "stages: [Test, Care]\ntree:\n  found: {p: 0.9, then: {treated: 0.8, not treated: rest}}\n  missed: rest\n"
    tree = probtree.loads(text)
    assert tree.marginal("Care") == {"treated": F(18, 25), "not treated": F(9, 50), "(none)": F(1, 10)}
    assert probtree.loads(tree.reverse().to_yaml()).joints() == {
        ("treated", "found"): F(18, 25),
        ("not treated", "found"): F(9, 50),
        ("(none)", "missed"): F(1, 10),
    }


def test_the_graph_carries_probabilities():
    graph = probtree.loads(RAIN).reverse().to_networkx()
    wet = next(iter(graph[0]))
    assert graph.nodes[wet] == {"outcome": "B", "stage": "Tomorrow", "joint": F(11, 20)}
    assert [edge["p"] for edge in graph[wet].values()] == [F(8, 11), F(3, 11)]


def test_awkward_names_survive_a_written_file():
    names = [
        "a: b",
        "#1",
        "<<",
        "yes",
        "“q”",
        "x, y",
        "A\\bar",
        "1..3",
        "'",
        "p",
        "then",
        "- z",
        "é",
        "?",
        "!A",
        "*",
        "1,5",
    ]
    tree = probtree.from_dict(
        {
            "stages": [
                {"name": "S: 1", "branches": dict.fromkeys(names, "1/17")},
                {"name": "T", "branches": ["Up", "up"]},
            ]
        }
    )
    assert probtree.loads(tree.reverse().to_yaml()).reverse().joints() == tree.joints()


def test_a_deep_tree_needs_no_recursion():
    text = "tree: " + "{stop: 1/2, go: {p: 1/2, then: " * 490 + "[end]" + "}}" * 490
    assert probtree.loads(text).prob("end") == F(1, 2**490)


@pytest.mark.parametrize(("first", "later"), [("Wet", "wet"), ("¬A", "not A"), ("W", "w")])
def test_last_finds_an_outcome_as_each_stage_spells_it(first, later):
    tree = probtree.loads(f"""
    stages:
      - {{name: Monday, branches: [{first}, x]}}
      - {{name: Day, given: {{last = {later}: {{{later}: 0.6, y: rest}}, otherwise: {{{later}: 0.2, y: rest}}}}, repeat: 2}}
    """)
    assert tree.prob(f"Day[1] = {later}") == F(2, 5)


def test_case_is_not_ignored_between_genotypes():
    tree = probtree.loads("stages: [{name: Mum, branches: [B, b]}, {name: Dad, branches: [B]}]")
    assert tree.prob("last = b") == 0
    with pytest.raises(probtree.ProbtreeError, match="not an outcome of Dad"):
        tree.prob("Dad = b")
    tree = probtree.loads("stages: [{name: Mum, branches: [¬B, ¬b]}, {name: Dad, branches: [B, ¬B]}]")
    with pytest.raises(probtree.ProbtreeError, match="not an outcome of Dad"):
        tree.prob("Dad = ¬b")


def test_outcomes_that_are_equal_as_numbers_compare_as_numbers():
    tree = probtree.loads("stages: [{name: W, branches: [a, b]}, {name: G, given: {a: [+1, 00], b: [1, 0]}}]")
    assert [tree.prob(event) for event in ("G = 1", "1", "G in {+1}", "G = 0", "G = 00")] == [F(1, 2)] * 3 + [
        F(1, 4)
    ] * 2


def test_a_payoff_for_all_other_cases():
    tree = probtree.loads("tree: [a, b, c, d]\npayoff: {always: -1, a: 8, otherwise: 4}")
    assert tree.ask("E(payoff)") == 4


@pytest.mark.parametrize(
    "call",
    [
        lambda tree: tree.reverse(order=5),
        lambda tree: tree.ask(None),
        lambda tree: tree.to_networkx(depth="2"),
        lambda tree: tree.draw().save(3),
        lambda tree: probtree.load({"tree": ["a"]}),
        lambda tree: probtree.loads(RAIN, set=5),
        lambda tree: probtree.from_dict(None),
        lambda tree: probtree.from_data(5),
    ],
)
def test_an_argument_of_the_wrong_kind_is_a_probtree_error(call):
    with pytest.raises(probtree.ProbtreeError):
        call(probtree.loads(RAIN))


def test_lists_of_numbers_that_are_outcomes():
    text = "stages: [{name: A, branches: [1,2,3, 4,5,6]}, {name: B, given: {A < 4: [0.25, 0.75], otherwise: [1, 2]}}]"
    assert probtree.loads(text).ask("E(B)") == 1
