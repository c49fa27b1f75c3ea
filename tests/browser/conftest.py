import json

import pytest

from probtree.browser.requests import respond


class RefusedError(Exception):
    pass


class Page:
    """Asks as the page does."""

    Refused = RefusedError

    def reply(self, name, text=None, /, options=None, **values):
        work = {} if text is None else {"work": {"text": text, "options": options or {}}}
        return json.loads(respond(name, json.dumps(work | values)))

    def ask(self, *request, **values):
        reply = self.reply(*request, **values)
        if "problems" in reply:
            raise RefusedError(reply["problems"][0]["message"])
        return reply["value"]


@pytest.fixture
def page():
    return Page()
