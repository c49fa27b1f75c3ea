"""The functions that speak of decisions and interventions."""

from __future__ import annotations

from typing import Literal

from probtree.errors import suggestion
from probtree.model.expressions import LAST, WHOLE, Clause, Do, Expression, Step, Worth
from probtree.query.cursor import GIVEN
from probtree.query.grammar.events import Grammar


def do(grammar: Grammar) -> Expression:
    term = grammar.expression()
    return Do(Clause(grammar.event(term), term.text))


def information(op: Literal["EVPI", "EVSI"], grammar: Grammar) -> Expression:
    stages, start = grammar.names.stages, grammar.at
    hint = f"write {op}(STAGE), with the name of a chance stage"
    if grammar.peek(")") or not grammar.next_operand():
        hint = suggestion(grammar.phrase(), [stage.name for stage in stages]) or hint
        raise grammar.error(f"{op} takes a stage", hint)
    term = grammar.sum()
    step = term.node
    if grammar.peek(*GIVEN):
        hint += "; to force an option, add --do OPTION"
    if not isinstance(step, Step) or step.stage == LAST or step.position < WHOLE or grammar.peek(*GIVEN, ","):
        raise grammar.error(f"{op} takes one stage, and no condition", hint, start)
    if stages[step.stage].repeats and step.position != WHOLE:
        raise grammar.error(f"{op} takes a whole stage", f"write {op}({stages[step.stage].name})", start)
    return Worth(op, step, term.text)
