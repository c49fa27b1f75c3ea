import re

import pytest
import yaml

from tests.examples import example
from tests.render.figures import KINDS, TYPED, kind, labelled, story

LINK = re.compile(r'(\w+) ---\|"(.*)"\| (\w+)')


def source(figure):
    return figure.to_bytes("mmd").decode()


def labels(text):
    """By id, with Mermaid's entities read."""
    found = re.findall(r'(\w+)[(\[]"([^"]*)"[)\]]', text)
    return {name: re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) for name, label in found}


def test_a_tree_is_a_flowchart_of_its_branches_and_joints():
    text = source(example("rain").draw())
    names = labels(text)
    assert [(names.get(start), p, names[end]) for start, p, end in LINK.findall(text)][:2] == [
        (None, "0.6", "Rain today (A)"),
        ("Rain today (A)", "2/3", "Rain tomorrow (B)"),
    ]
    assert {"Today", "P(A, B) = 0.6 × 2/3 = 0.4"} <= set(names.values())


def test_a_highlight_thickens_the_right_links():
    text = source(story())
    links = re.findall(r'~~~|(?<= )---\|"[^"]*"', text)
    thick = re.search(r"linkStyle (\S+) .*stroke-width:3", text)[1]
    assert [links[int(index)] for index in thick.split(",")] == ['---|"0.001"', '---|"0.99"']


def test_a_double_tree_runs_one_way():
    links = LINK.findall(source(kind("double")))
    starts, ends = {start for start, _, _ in links}, {end for _, _, end in links}
    assert len(starts - ends) == len(ends - starts) == 1


def test_labels_and_the_title_hold_no_markup():
    text = source(labelled())
    assert set(TYPED) <= set(labels(text).values())
    assert not re.search("<b>|</script|<!--", text)
    assert yaml.safe_load(text.split("---\n")[1])["title"].replace("\u200b", "") == TYPED[0]


@pytest.mark.parametrize("name", [name for name in KINDS if name != "double"])
def test_other_figures_give_the_table_of_their_numbers(name):
    figure = kind(name)
    cells = {cell for row in figure.frames[0].rows for cell in row if cell}
    assert cells and cells <= set(labels(source(figure)).values())
    assert "block-beta" in source(figure)
