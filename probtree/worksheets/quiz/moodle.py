"""A question bank in Moodle XML: a category for each exercise, with a cloze question for each variant."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from math import lcm

from lxml import etree
from lxml.builder import E

from probtree.collector import collector_paused
from probtree.errors import warn
from probtree.notation import Node, NumberPolicy, plain
from probtree.progress import with_progress
from probtree.worksheets.exercise import Exercise, worth
from probtree.worksheets.quiz.fields import (
    NOT_RIGHT,
    ChoiceField,
    Field,
    Range,
    TextField,
    decimal_text,
    points_text,
)
from probtree.worksheets.quiz.page import Page, as_name
from probtree.worksheets.quiz.questions import Asked, Pool, System, Version, pools
from probtree.worksheets.sheet import Handout

_MOODLE = System("Moodle", -10)  # some releases widen every tolerance by 10⁻¹⁴
_FOLDER = "@@PLUGINFILE@@"
_WIDEST = "-9999999999999"  # a gap is as wide as its longest answer, which must not be the right one


def write(handout: Handout) -> bytes:
    bank, title = E.quiz(), plain(handout.title(is_key=False), handout.conventions)
    for pool in pools(handout, _MOODLE):
        path = [title] if title == pool.name else [title, pool.name]
        bank.append(_category(path))
        if any(asked.blanks for asked in pool.versions[0].asked):
            factor = _weight_factor(pool)
            bank.extend(_cloze(version, factor) for version in with_progress(pool.versions, "Writing"))
        for index, asked in enumerate(pool.versions[0].asked):
            if not asked.blanks:  # in a category of its own, so that it is never drawn in place of a cloze
                name = pool.question_name(index)
                bank.append(_category([*path, name]))
                bank.extend(_essay(f"{v.name} · {name}", v.exercise, v.asked[index]) for v in pool.versions)
    written: bytes = etree.tostring(bank, encoding="UTF-8", xml_declaration=True, pretty_print=True)
    return written


def _category(path: Iterable[str]) -> etree._Element:
    """A slash in a name is doubled, and kept apart from those between the names."""
    names = (as_name(name).replace("/", "//") for name in path)
    spaced = (f" {name} " if "/" in name else name for name in names)
    return E.question(E.category(E.text("/".join(["$course$", "top", *spaced]))), type="category")


def _weight_factor(pool: Pool) -> int:
    """A gap's weight is a whole number, and not all may be 0."""
    marked = [[asked for asked in version.asked if asked.blanks] for version in pool.versions]
    factor = lcm(*(asked.share.denominator for own in marked for asked in own))
    points = sum((asked.task.question.points for asked in marked[0]), Fraction(0))
    if factor > 1 or not points:
        source = pool.versions[0].exercise.solver.scenario.source
        warn(
            f"{source}: Moodle weighs gaps in whole numbers, so its default mark is not the exercise's points\n"
            f"  hint: in the quiz, set this question's maximum mark to {plain(NumberPolicy().decimal(points))}"
        )
    return factor


@collector_paused()
def _cloze(version: Version, factor: int) -> etree._Element:
    marked = [asked for asked in version.asked if asked.blanks]
    is_practice = not any(asked.share for asked in marked)

    def question(page: Page) -> Iterator[str]:
        yield page.setting()
        for before, asked in zip([None, *marked], marked, strict=False):
            task = asked.task
            if not before or before.lead is not asked.lead:
                yield page.paragraphs(asked.lead)
            points = worth(task.question.points) if len(marked) > 1 else ""
            yield page.wording(asked, _label(asked, version), points)
            weight = int(asked.share * factor) or int(is_practice)
            yield from (page.gap(blank, _gap(blank.field, weight, page)) for blank in asked.blanks)

    def feedback(page: Page) -> Iterator[str]:
        yield page.filled_figure()
        yield from (page.solution(asked.task, _label(asked, version)) for asked in marked)

    return E.question(
        E.name(E.text(as_name(version.name))),
        _html("questiontext", version.exercise, question),
        _html("generalfeedback", version.exercise, feedback),
        type="cloze",
    )


def _label(asked: Asked, version: Version) -> str:
    """As on the sheet, with the number before each of its parts."""
    task = asked.task
    if len(version.asked) == 1:
        return ""
    number = task.question.number[:-1] if version.exercise.is_numbered else ""
    return number + task.letter if task.letter else task.number


def _essay(name: str, exercise: Exercise, asked: Asked) -> etree._Element:
    return E.question(
        E.name(E.text(as_name(name))),
        _html("questiontext", exercise, lambda page: [page.alone(asked)]),
        _html("generalfeedback", exercise, lambda page: [page.solution(asked.task)]),
        E.defaultgrade(points_text(asked.share)),
        E.responseformat("editor"),
        E.responserequired("1"),
        _html("graderinfo", exercise, lambda page: [page.solution(asked.task)]),
        type="essay",
    )


def _html(tag: str, exercise: Exercise, parts: Callable[[Page], Iterable[str]]) -> etree._Element:
    """Each text needs its own copy of the pictures that it shows."""
    page = Page(exercise, _FOLDER)
    text = E.text(etree.CDATA("".join(parts(page))))
    files = (
        E.file(b64encode(picture).decode(), name=name, path="/", encoding="base64")
        for name, picture in page.pictures.items()
    )
    return E(tag, text, *files, format="html")


def _gap(field: Field, weight: int, page: Page) -> str:
    """The first answer that matches counts, so the right ones come first."""

    def protected(html: str) -> str:
        return html.replace("&", "&amp;")  # the importer undoes entities once

    def said(feedback: Node) -> str:
        return f"#{protected(page.text(feedback))}"

    if isinstance(field, ChoiceField):
        kind, options = (
            "MULTICHOICE",
            {protected(page.option(o)): right for o, right in field.options.items()},
        )
        answers = [f"={o}" if right else f"%0%{o}{said(field.feedback)}" for o, right in options.items()]
    else:
        if isinstance(field, TextField):
            kind, right, slips = "SHORTANSWER", field.right, field.slips()
        else:
            kind, right = "NUMERICAL", _around(field.right)
            slips = {_around(wrong)[-1]: feedback for wrong, feedback in field.slips().items()}
        answers = [f"={answer}" for answer in right]
        answers += [f"%0%{answer}{said(feedback)}" for answer, feedback in slips.items()]
        answers += [f"%0%{answer}{said(NOT_RIGHT)}" for answer in (_WIDEST, "*")]
    return f"{{{weight}:{kind}:{'~'.join(answers)}}}"


def _around(numbers: Range) -> list[str]:
    """A tolerance is the same on both sides, and students are shown the first answer as the right one."""
    key, low, high = numbers
    middles = {key: min(key - low, high - key), (low + high) / 2: (high - low) / 2}
    return [f"{decimal_text(middle)}:{decimal_text(reach)}" for middle, reach in middles.items()]
