import pytest

import probtree
from tests.worksheets.quiz import systems


def _exporter(path, read):
    def export(*scenarios, **options):
        return read(probtree.worksheet([probtree.loads(each) for each in scenarios], path, **options))

    return export


@pytest.fixture
def moodle(tmp_path):
    return _exporter(tmp_path / "bank.xml", systems.moodle)


@pytest.fixture
def canvas(tmp_path):
    return _exporter(tmp_path / "quiz.zip", systems.canvas)
