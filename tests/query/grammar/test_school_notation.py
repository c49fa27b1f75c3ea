"""Queries as French, German and British schools write them."""

from fractions import Fraction as F

import pytest

import probtree

TREE = {
    "tree": {
        "A": {"p": "0,2", "then": {"B": "0,9", "not B": "rest"}},
        "not A": {"p": "rest", "then": {"B": "0,3", "not B": "rest"}},
    }
}


@pytest.mark.parametrize(
    ("queries", "value"),
    [
        (r"P_A(B); P_{A}(B); p_A (B); P_(A)(B); P(B sachant A); P(B gegeben A); P(B \mid A)", F(9, 10)),
        (r"P_Ā(B); P_{A̅}(B); P_\bar{A}(B); P_{\overline{A}}(B); P_A'(B); P_{non A}(B); P_¬A(B)", F(3, 10)),
        (r"P(A ∩ B); P(A et B); P(A und B); P(A \cap B); P(A) × P_A(B)", F(18, 100)),
        (r"P(\overline{A \cup B}); P(Ā ∩ B̄); P(nicht (A oder B)); P(non A et non B)", F(56, 100)),
        ("P_B(A); P_{B}(A ∩ B)", F(3, 7)),
        ("P_{A ∪ B}(A); P_A∪B(A)", F(5, 11)),
    ],
)
def test_spellings(queries, value):
    tree = probtree.from_dict(TREE)
    assert {query: tree.ask(query) for query in queries.split("; ")} == dict.fromkeys(
        queries.split("; "), value
    )


def test_a_subscript_in_small_characters():
    tree = probtree.from_dict({"tree": {"+": {"p": "1/4", "then": {"M": "1/3", "S": "2/3"}}, "-": "3/4"}})
    assert tree.ask("P₊(M)") == F(1, 3)


@pytest.mark.parametrize(
    ("query", "cause"),
    [("P_A(B | A)", "two conditions"), ("P_C(B)", "'C'"), ("P_{A}", "P_"), ("P(A ∩ B) : P(B)", "':")],
)
def test_refusals(query, cause):
    with pytest.raises(probtree.ProbtreeError, match=cause):
        probtree.from_dict(TREE).ask(query)


def test_a_letter_with_the_number_of_its_draw():
    urn = probtree.from_dict(
        {"stages": [{"name": "B", "urn": {"R": 2, "V": 3}, "repeat": 2, "replace": False}]}
    )
    assert {urn.ask(query) for query in ("P_R1(R2)", "P_{R_1}(R_{2})", "P_R₁(R₂)")} == {F(1, 4)}
    assert {urn.ask(query) for query in ("P(R̄₁ ∩ R₂)", r"P(\overline{R_1} ∩ R2)", "P(V1, R2)")} == {F(3, 10)}
    with pytest.raises(probtree.ProbtreeError, match="R3"):
        urn.ask("P(R3)")


def test_a_colon_divides_in_german():
    for shown_in in (None, "en"):
        tree = probtree.from_dict({**TREE, "language": "de"}, language=shown_in)
        assert tree.ask("P(A ∩ B) : P(B)") == F(3, 7)


@pytest.mark.parametrize("value", ["1,250", {"pick": ["1,250", "2,125"]}])
def test_the_files_own_language_says_what_a_comma_is(value):
    scenario = {**TREE, "let": {"x": value}}
    assert probtree.from_dict({**scenario, "language": "fr"}, language="en").ask("x") == F(5, 4)
    with pytest.raises(probtree.ProbtreeError, match="ambiguous"):
        probtree.from_dict(scenario, language="fr")
    with pytest.raises(probtree.ProbtreeError, match="ambiguous"):
        probtree.from_dict({**TREE, "let": {"x": "1,000"}, "language": "fr"})


def test_a_word_takes_the_number_of_its_step():
    tree = probtree.loads("stages: [{name: Tirage, urn: {rouge: 3, verte: 2}, repeat: 2, replace: false}]")
    assert tree.ask("P_{rouge1}(verte_2)") == F(1, 2)


def test_a_files_own_names_win():
    stages = [
        {"name": "Non fumeur", "branches": {"oui": "1/4", "non": "3/4"}},
        {"name": "V", "branches": {"rouge et noir": "1/5", "rouge": "4/5"}},
    ]
    tree = probtree.from_dict({"stages": stages})
    assert tree.ask("P(non et rouge et noir)") == F(3, 20)
    assert tree.ask("P_{Non fumeur = non}(V = rouge)") == F(4, 5)


def test_an_outcome_may_have_its_stages_name():
    stages = [{"name": "B", "weights": {"B": 1, "N": 2}}, {"name": "Rain", "weights": {"rain": 1, "dry": 4}}]
    tree = probtree.from_dict({"stages": [stage | {"repeat": 2} for stage in stages]})
    assert tree.ask("P(B_1 ∩ B2 ∩ rain₂)") == F(1, 45)
    assert tree.ask("P(B_1 = N)") == F(2, 3)
    assert tree.ask("P(Rain_2)") == tree.ask("P(Rain₂)") == {"rain": F(1, 5), "dry": F(4, 5)}


@pytest.mark.parametrize(
    ("language", "query", "hint"),
    [
        ("de", "P(mindestens einmal rot)", "write P(at least one rot)"),
        ("de", "P_{zweimal rot}(keinmal rot mit Rand)", "write P_{both rot}(no rot mit Rand)"),
        (
            "de",
            "P(genau 2-mal Würfel über 4 und nicht rot₁)",
            "write P(exactly 2 Würfel above 4 and not rot₁)",
        ),
        ("fr", "P(somme pair ∩ (au moins deux fois rot))", "write P(sum is even ∩ (at least two rot))"),
        ("de", "P(mindestens eine rot)", "phrases are read in English only, such as 'at least one'"),
    ],
)
def test_a_phrase_in_the_files_language_is_refused_with_its_english(language, query, hint):
    stages = [{"name": "Kugel", "branches": ["rot", "rot mit Rand"]}, {"name": "Würfel", "branches": "1..6"}]
    tree = probtree.from_dict({"language": language, "stages": [each | {"repeat": 2} for each in stages]})
    with pytest.raises(probtree.ProbtreeError, match="in English only") as refusal:
        tree.ask(query)
    assert refusal.value.diagnostics[0].hint.startswith(hint)


def test_a_bar_over_a_word_that_starts_with_a_name_and_two_primes():
    tree = probtree.loads("{let: {p: 1/3}, stages: [{name: Exam, branches: {pass: p, fail: rest}}]}")
    assert (tree.ask("P(p̅a̅s̅s̅)"), tree.ask("P(pass′′)")) == (F(2, 3), F(1, 3))
