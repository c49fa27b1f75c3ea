"""`otherwise` in a payoff covers the paths that no line above it does."""

import pytest

import probtree


def game(payoff):
    return probtree.from_dict({"stages": [{"name": "Toss", "branches": ["H", "T"]}], "payoff": payoff})


def test_otherwise_above_every_event_is_refused():
    with pytest.raises(probtree.ProbtreeError, match="no event above it"):
        game({"otherwise": 1, "H": 2})
    assert game({"H": 2, "otherwise": 1}).ask("E(payoff)") == 1.5
