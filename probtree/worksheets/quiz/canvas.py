"""A quiz for Canvas, as a QTI 1.2 package: for each number to find, a group that draws one of its variants."""

from __future__ import annotations

import io
from collections.abc import Iterator
from fractions import Fraction
from hashlib import sha256
from zipfile import ZipFile

from lxml import etree
from lxml.builder import ElementMaker

from probtree.errors import warn
from probtree.notation import plain
from probtree.progress import with_progress
from probtree.render.archive import without_dates
from probtree.worksheets.quiz.fields import ChoiceField, Field, NumberField, decimal_text, points_text
from probtree.worksheets.quiz.page import Page, as_name
from probtree.worksheets.quiz.questions import Asked, Pool, System, Version, pools
from probtree.worksheets.sheet import Handout

_CANVAS = System("Canvas", -4)  # it rounds what a student types to four places
_FOLDER = "%24IMS-CC-FILEBASE%24/images"
_RESPONSE = "response1"
_QTI, _PACKAGE, _SETTINGS = (
    ElementMaker(namespace=name, nsmap={None: name})
    for name in (
        "http://www.imsglobal.org/xsd/ims_qtiasiv1p2",
        "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1",
        "http://canvas.instructure.com/xsd/cccv1p0",
    )
)


def write(handout: Handout) -> bytes:
    pictures: dict[str, bytes] = {}
    found = pools(handout, _CANVAS)
    section = _QTI.section(*(group for pool in found for group in _groups(pool, pictures)))
    title = as_name(plain(handout.title(is_key=False), handout.conventions))
    # Canvas overwrites whatever it has imported under the same identifier.
    quiz = f"probtree_{sha256(title.encode() + etree.tostring(section)).hexdigest()[:24]}"
    for number, element in enumerate(section.iter("{*}section", "{*}item")):
        element.set("ident", f"{quiz}_{number}")
    points = sum(asked.task.question.points for pool in found for asked in pool.versions[0].asked)
    settings = _SETTINGS.quiz(
        _SETTINGS.title(title),
        _SETTINGS.quiz_type("assignment"),
        _SETTINGS.points_possible(points_text(Fraction(points))),
        identifier=quiz,
    )
    questions_path, settings_path = f"{quiz}/{quiz}.xml", f"{quiz}/assessment_meta.xml"
    images = {f"images/{name}": picture for name, picture in pictures.items()}
    documents = {
        "imsmanifest.xml": _manifest(quiz, questions_path, settings_path, list(images)),
        questions_path: _QTI.questestinterop(_QTI.assessment(section, ident=quiz, title=title)),
        settings_path: settings,
    }
    with ZipFile(archive := io.BytesIO(), "w") as package:
        for path, root in documents.items():
            package.writestr(
                path, etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)
            )
        for path, picture in images.items():
            package.writestr(path, picture)
    return without_dates(archive)


def _manifest(quiz: str, questions: str, settings: str, images: list[str]) -> etree._Element:
    def resource(name: str, kind: str, path: str) -> etree._Element:
        return _PACKAGE.resource(_PACKAGE.file(href=path), identifier=name, type=kind, href=path)

    needs = _PACKAGE.dependency(identifierref=f"{quiz}_settings")
    return _PACKAGE.manifest(
        _PACKAGE.metadata(_PACKAGE.schema("IMS Content"), _PACKAGE.schemaversion("1.1.3")),
        _PACKAGE.organizations(),
        _PACKAGE.resources(
            _PACKAGE.resource(_PACKAGE.file(href=questions), needs, identifier=quiz, type="imsqti_xmlv1p2"),
            resource(
                f"{quiz}_settings", "associatedcontent/imscc_xmlv1p1/learning-application-resource", settings
            ),
            *(resource(f"{quiz}_image_{number}", "webcontent", path) for number, path in enumerate(images)),
        ),
        identifier=f"{quiz}_manifest",
    )


def _groups(pool: Pool, pictures: dict[str, bytes]) -> Iterator[etree._Element]:
    for index, first in enumerate(with_progress(pool.versions[0].asked, "Writing")):
        blanks = max(len(version.asked[index].blanks) for version in pool.versions) or 1
        points = points_text(first.task.question.points / blanks)
        fields = (blank.field for version in pool.versions for blank in version.asked[index].blanks)
        if any(
            isinstance(field, NumberField) and field.right.low <= 0 <= field.right.high for field in fields
        ):
            source, number = pool.versions[0].exercise.solver.scenario.source, first.task.question.number
            warn(
                f"{source}, question {number}: 0 can be right, and Canvas takes any text that is no number for 0"
            )
        for position in range(blanks):
            name = pool.question_name(index) + (f" ({position + 1}/{blanks})" if blanks > 1 else "")
            drawing = _QTI.selection(
                _QTI.selection_number("1"), _QTI.selection_extension(_QTI.points_per_item(points))
            )
            items = (_item(v, v.asked[index], position, name, points, pictures) for v in pool.versions)
            yield _QTI.section(
                _QTI.selection_ordering(drawing), *items, title=as_name(f"{pool.name} · {name}")
            )


def _item(
    version: Version, asked: Asked, position: int, name: str, points: str, pictures: dict[str, bytes]
) -> etree._Element:
    """A variant with fewer blanks than the others starts on its own again."""
    page = Page(version.exercise, _FOLDER)
    blank = asked.blanks[position % len(asked.blanks)] if asked.blanks else None
    text, solution = page.alone(asked, blank), page.solution(asked.task)
    pictures |= page.pictures
    kind, response, right = _response(blank and blank.field, page)
    facts = (
        _QTI.qtimetadatafield(_QTI.fieldlabel(label), _QTI.fieldentry(entry))
        for label, entry in (("question_type", kind), ("points_possible", points))
    )
    score = _QTI.decvar(maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    shown = _QTI.displayfeedback(feedbacktype="Response", linkrefid="general_fb")
    conditions = [_condition([_QTI.other()], shown, "Yes")]
    # No wrong answer is listed, as the importer would give it full points.
    for tests in right:
        conditions.append(_condition(tests, _QTI.setvar("100", action="Set", varname="SCORE"), "No"))
    return _QTI.item(
        _QTI.itemmetadata(_QTI.qtimetadata(*facts)),
        _QTI.presentation(_material(text), response),
        _QTI.resprocessing(_QTI.outcomes(score), *conditions),
        _QTI.itemfeedback(_QTI.flow_mat(_material(solution)), ident="general_fb"),
        title=as_name(f"{version.name} · {name}"),
    )


def _response(field: Field | None, page: Page) -> tuple[str, etree._Element, list[list[etree._Element]]]:
    """The kind of question, where it is answered, and the tests of each right answer."""
    single = {"ident": _RESPONSE, "rcardinality": "Single"}
    if isinstance(field, ChoiceField):
        options = (
            _QTI.response_label(_material(page.text(option)), ident=f"option{index}")
            for index, option in enumerate(field.options)
        )
        right = [
            [_QTI.varequal(f"option{index}", respident=_RESPONSE)]
            for index, is_right in enumerate(field.options.values())
            if is_right
        ]
        return "multiple_choice_question", _QTI.response_lid(_QTI.render_choice(*options), single), right
    box = _QTI.render_fib(_QTI.response_label(ident="answer1"))
    response = _QTI.response_str(box, single)
    if not field:
        return "essay_question", response, []
    if not isinstance(field, NumberField):
        spellings = [_QTI.varequal(text, respident=_RESPONSE) for text in field.right]
        return "short_answer_question", response, [spellings]
    box.set("fibtype", "Decimal")
    # With an exact value beside them, the importer would ignore the lower bound.
    low = _QTI.vargte(decimal_text(field.right.low), respident=_RESPONSE)
    high = _QTI.varlte(decimal_text(field.right.high), respident=_RESPONSE)
    return "numerical_question", response, [[low, high]]


def _condition(tests: list[etree._Element], effect: etree._Element, goes_on: str) -> etree._Element:
    return _QTI.respcondition(_QTI.conditionvar(*tests), effect, {"continue": goes_on})


def _material(html: str) -> etree._Element:
    return _QTI.material(_QTI.mattext(html, texttype="text/html"))
