import pytest

import probtree

DRAWN = "tree: {cat: {p: 30/42, then: {in: 12/30, out: 18/30}}, dog: {p: 12/42, then: {in: 8/12, out: rest}}}"
STAGED = """stages:
  - {name: Pet, weights: {cat: 30, dog: 12}}
  - {name: Place, given: {cat: {weights: {in: 12, out: 18}}, dog: {weights: {in: 8, out: 4}}}}"""


def drawn(scenario, **options):
    text = scenario.replace("in:", "home:")
    return probtree.loads(text).draw(**options).to_bytes("txt").decode().replace(",", " ").split()


@pytest.mark.parametrize("scenario", [DRAWN, STAGED])
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["42", "30/42", "12/30", "12/42"]),
        ({"reverse": True}, ["42", "20/42", "12/20", "8/20", "4/22"]),
        ({"given": "home"}, ["20", "12/20", "8/20"]),
        ({"view": "double"}, ["42", "12/20", "12/30"]),
        ({"view": "table"}, ["42", "20", "22"]),
        ({"view": "table", "highlight": "P(cat | home)"}, ["42", "30", "20"]),
        ({"view": "icons", "given": "out"}, ["22", "18", "4"]),
        ({"view": "area", "reverse": True}, ["42", "20"]),
    ],
)
def test_a_tree_of_frequencies_keeps_its_cases(scenario, options, expected):
    words = drawn(scenario, counts="auto", **options)
    assert [word for word in expected if word not in words and f"({word})" not in words] == []


def test_weights_that_do_not_nest_count_no_cases():
    assert "100" in drawn(
        STAGED.replace("30, dog: 12", "1, dog: 3").replace("{in: 8, out: 4}", "{in: 1, out: 4}"),
        counts="auto",
    )
