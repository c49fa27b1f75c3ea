"""The query language: text to expressions, with every name checked against the scenario."""

from probtree.model.expressions import Query
from probtree.query.literals import read_outcome
from probtree.query.names import Names
from probtree.query.parser import (
    as_query,
    parse_amount,
    parse_count,
    parse_event,
    parse_number,
    parse_probability,
    parse_quantity,
    parse_query,
)

__all__ = [
    "Names",
    "Query",
    "as_query",
    "parse_amount",
    "parse_count",
    "parse_event",
    "parse_number",
    "parse_probability",
    "parse_quantity",
    "parse_query",
    "read_outcome",
]
