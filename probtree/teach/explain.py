"""The working for any query."""

from __future__ import annotations

from probtree.solve.answers import Answerer, Result
from probtree.teach.working import Working, equation


def explain(answerer: Answerer, result: Result) -> Working:
    return Working(result.query.text, (equation(result.query.text, str(result.value)),))
