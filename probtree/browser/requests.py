"""One request of the page in, and one reply out. A failure is a reply too."""

from __future__ import annotations

import json
from pkgutil import resolve_name

from probtree.browser.work import SOURCE, Json, Work
from probtree.errors import Diagnostic, ProbtreeError

# By name, so that the editor and the practice page each import only their own.
_HANDLERS = {
    "controls": "controls:controls",
    "complete": "completion:complete",
    "draw": "editor:draw",
    "describe": "editor:describe",
    "answer": "editor:answer",
    "download": "editor:download",
    "forkForm": "edits:fork_form",
    "changeFork": "edits:change_fork",
    "changeLabel": "edits:change_label",
    "changeTitle": "edits:change_title",
    "changeConstant": "edits:change_constant",
    "addStage": "edits:add_stage",
    "removeStage": "edits:remove_stage",
    "exercise": "practice:describe",
    "check": "practice:check",
    "solution": "practice:solution",
    "filledFigure": "practice:filled_figure",
}


def respond(name: str, arguments: str) -> str:
    """`{"value": …}` or `{"problems": […]}`."""
    try:
        values = json.loads(arguments)
        if "work" in values:
            values["work"] = Work(**values["work"])
        return json.dumps({"value": resolve_name(f"probtree.browser.{_HANDLERS[name]}")(**values)})
    except Exception as error:
        return json.dumps({"problems": list(map(_problem, _diagnostics(error)))})


def _diagnostics(error: Exception) -> tuple[Diagnostic, ...]:
    cause = error.__context__ if isinstance(error, ProbtreeError) else error
    if isinstance(cause, ModuleNotFoundError):
        message = f"this needs the installed probtree command, because {cause.name} does not run in a browser"
        return (Diagnostic(message, hint="save the scenario, and see the README for how to install it"),)
    if isinstance(error, ProbtreeError):
        return error.diagnostics
    if isinstance(error, ConnectionError):
        return (Diagnostic(str(error), hint="check the connection, and reload the page"),)
    if isinstance(error, MemoryError | RecursionError):
        return (Diagnostic("this is too large for a browser", hint="use the installed probtree command"),)
    message = f"probtree has a bug here ({type(error).__name__}: {error})"
    return (Diagnostic(message, hint="please report it with the scenario"),)


def _problem(diagnostic: Diagnostic) -> Json:
    message, place, hint = diagnostic
    where = {"line": place.line, "column": place.column} if place and place.file == SOURCE else {}
    return {"message": message, "hint": hint, **where}
