"""A distribution as typed: `gamma(shape=2, rate=0.2)`."""

from __future__ import annotations

import re
from fractions import Fraction
from typing import NamedTuple

from probtree.errors import Place, ProbtreeError, listing, located, suggestion
from probtree.model.arithmetic import Real
from probtree.model.estimate import NamedDistribution
from probtree.model.expressions import Measure, Quantity, contains, varies
from probtree.notation import NumberPolicy, plain
from probtree.notation.equations import ending, unsigned
from probtree.numbers import Number
from probtree.query import Names, parse_count, parse_quantity
from probtree.query.literals import ambiguous_mark
from probtree.query.thousands import doubtful_digits
from probtree.read.nodes import DocumentNode
from probtree.text import outside_brackets

LARGEST = 10**50  # of a number's size and of its inverse, so that its square and more fit a float
LARGEST_COUNT = 10**15  # a float holds every whole number up to here


class _Family(NamedTuple):
    slots: tuple[tuple[str, ...], ...]  # for each argument, the forms in which it may be given
    unnamed: int  # books agree on this many of the first arguments, which so need no name
    example: str
    aliases: str = ""


FAMILIES = {
    "gamma": _Family((("shape",), ("rate", "scale")), 1, "shape=2, rate=0.2"),
    "normal": _Family((("mean",), ("sd", "var")), 1, "mean=100, sd=15", "mu:mean μ:mean variance:var"),
    "beta": _Family((("a",), ("b",)), 2, "2, 3", "alpha:a α:a shape1:a beta:b β:b shape2:b"),
    "uniform": _Family(
        (("low",), ("high",)), 2, "0, 1", "min:low lower:low a:low max:high upper:high b:high"
    ),
    "exponential": _Family((("rate", "scale"),), 0, "rate=2", "mean:scale"),
    "cauchy": _Family((("location",), ("scale",)), 2, "0, 1", "loc:location"),
    "lognormal": _Family((("meanlog",), ("sdlog",)), 0, "meanlog=0, sdlog=1"),
    "poisson": _Family((("rate",),), 1, "λ", "mean:rate lambda:rate λ:rate mu:rate μ:rate"),
    "bernoulli": _Family((("p",),), 1, "θ", "prob:p theta:p θ:p"),
    "binomial": _Family((("n",), ("p",)), 2, "n=40, p=θ", "size:n trials:n prob:p theta:p θ:p"),
}
POSITIVE = frozenset({"shape", "rate", "scale", "sd", "var", "a", "b", "sdlog", "n"})


class _Argument(NamedTuple):
    name: str | None
    text: str
    place: Place | None


def read_distribution(node: DocumentNode, what: str, names: Names) -> NamedDistribution:
    text = node.text(what)
    match = re.fullmatch(r"([^()]*)\((.*)\)", text, re.DOTALL)
    typed = (match[1] if match else text.partition("(")[0]).strip()
    family = re.sub(r"[-\s]", "", typed.lower())
    if family not in FAMILIES:
        raise node.error(f"unknown distribution '{typed[:80]}'", suggestion(typed, FAMILIES))
    usage = f"write it like {family}({FAMILIES[family].example})"
    if not match:
        raise node.error(f"{family} needs its arguments in brackets, with nothing after them", usage)
    place = node.text_place and node.text_place.shifted(match.start(2))
    with located(node.place):
        listed = _arguments(match[2], len(FAMILIES[family].slots), place)
        given = _named(family, listed, usage)
        arguments = {name: _formula(name, argument, names) for name, argument in given.items()}
        tidy = ", ".join((f"{a.name}=" if a.name else "") + " ".join(a.text.split()) for a in listed)
        distribution = NamedDistribution(family, arguments, f"{family}({tidy})", node.place)
        for name, argument in given.items():
            with located(argument.place):
                _check(distribution, name)
    return distribution


def _arguments(text: str, wanted: int, place: Place | None) -> list[_Argument]:
    """A comma between digits is a decimal comma, unless that leaves too few arguments: `beta(2,3)`."""
    marks = list(outside_brackets(text, ",;"))
    clear = [at for at in marks if not re.fullmatch(r"\d,\d", text[max(0, at - 1) : at + 2])]
    cuts = marks if len(clear) + 1 < wanted else clear
    found = []
    for start, end in zip([0, *(at + 1 for at in cuts)], [*cuts, len(text)], strict=True):
        lead = re.match(r"\s*(?:(\w+)\s*=\s*)?", text[start:end])
        assert lead
        found.append(
            _Argument(lead[1], text[start + lead.end() : end], place and place.shifted(start + lead.end()))
        )
    return found if text.strip() else []


def _named(family: str, arguments: list[_Argument], usage: str) -> dict[str, _Argument]:
    slots, unnamed, _, aliases = FAMILIES[family]
    if len(arguments) != len(slots):
        wanted = listing(" or ".join(slot) for slot in slots)
        count = "one argument" if len(slots) == 1 else "two arguments"
        raise ProbtreeError(f"{family} takes {count} ({wanted}), but has {len(arguments)}", hint=usage)
    meanings = {name: name for slot in slots for name in slot}
    meanings |= dict(alias.split(":") for alias in aliases.split())
    found: dict[str, _Argument] = {}
    for position, argument in enumerate(arguments):
        if argument.name is None and position >= unnamed:
            raise _unclear(family, arguments, position)
        name = meanings.get(argument.name.lower()) if argument.name else slots[position][0]
        if name is None:
            hint = f"it takes {listing(' or '.join(slot) for slot in slots)}"
            raise ProbtreeError(f"{family} has no argument '{argument.name}'", argument.place, hint)
        slot = next(slot for slot in slots if name in slot)
        if any(form in found for form in slot):
            raise ProbtreeError(f"{family} is given its {' or '.join(slot)} twice", argument.place, usage)
        found[name] = argument
    return {name: found[name] for slot in slots for name in slot if name in found}


def _unclear(family: str, arguments: list[_Argument], position: int) -> ProbtreeError:
    slots, texts = FAMILIES[family].slots, [argument.text.strip()[:40] for argument in arguments]
    forms = slots[position]
    if arguments[0].name in forms or arguments[-1].name in forms:  # the named one stands in this one's place
        return ProbtreeError(
            f"name both arguments of {family}",
            arguments[position].place,
            f"write it like {family}({FAMILIES[family].example})",
        )
    before = "".join(f"{slot[0]}={text}, " for slot, text in zip(slots[:-1], texts, strict=False))
    spellings = [f"{family}({before}{form}={texts[-1]})" for form in slots[-1]]
    question = f"is the {' or the '.join(forms)}" if len(forms) > 1 else "is on the scale of logarithms"
    return ProbtreeError(
        f"books disagree on {family}'s arguments, so say {'whether' if len(forms) > 1 else 'that'} {texts[position]} {question}",
        arguments[position].place,
        f"write {listing(spellings, 'or')}",
    )


def _formula(name: str, argument: _Argument, names: Names) -> Quantity:
    parse = parse_count if name == "n" else parse_quantity
    formula = parse(argument.text, names, argument.place)
    if contains(formula, Measure):
        raise ProbtreeError("a query cannot stand for a number here", argument.place)
    return formula


def _check(distribution: NamedDistribution, name: str) -> None:
    if name == "mean" and (digits := doubtful_digits(distribution.arguments[name])):
        spread = distribution.arguments.get("sd")
        if isinstance(spread, Number) and spread.value >= 10 * float(digits):  # mean=1.500, sd=200
            raise ambiguous_mark(digits)
    if varies(distribution.arguments[name]):
        if name == "n":
            raise ProbtreeError(
                "a binomial's n is a whole number, so it cannot depend on a continuous parameter",
                hint="for an unknown n, make a tree with a stage for its values",
            )
        return
    value = distribution.value(name)
    require_ordinary(value)
    shown = plain(unsigned(ending(NumberPolicy(digits=6).decimal(value))))
    if name in POSITIVE and value <= 0:
        raise ProbtreeError(f"{distribution.family}'s {name} must be above 0, but is {shown}")
    if name in ("shape", "a", "b", "n") and value > LARGEST_COUNT:
        raise ProbtreeError(f"{distribution.family}'s {name} may be at most 1e15")
    if name == "n" and (isinstance(value, float) or value.denominator != 1):
        raise ProbtreeError(f"a binomial's n must be a whole number, but is {shown}")
    if name == "p" and not 0 <= value <= 1:
        raise ProbtreeError(f"{distribution.family}'s p must lie from 0 to 1, but is {shown}")
    if name == "high" and not varies(distribution.arguments["low"]) and value <= distribution.value("low"):
        raise ProbtreeError("a uniform's high end must be above its low end")


def require_ordinary(value: Real) -> None:
    if value and not Fraction(1, LARGEST) <= max(value, -value) <= LARGEST:
        raise ProbtreeError(
            "for a continuous parameter, a number must be 0, or between 1e-50 and 1e50 in size",
            hint="use another unit",
        )
