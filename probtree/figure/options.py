"""The options of a figure, read in one way from the command line, Python keywords and `figures:`."""

import re
from collections.abc import Callable, Collection, Mapping
from numbers import Real
from typing import Literal, NamedTuple

from probtree.errors import Problems, ProbtreeError, listing, suggestion
from probtree.notation import ENGLISH, Conventions, NumberPolicy
from probtree.notation.conventions import known_language
from probtree.numbers import Style
from probtree.read.nodes import TRUTHS
from probtree.solve.sweep import MOST_POINTS, MOST_RUNS

DENSITY_VIEWS = ("prior", "posterior", "update", "likelihood")
QUERY_VIEWS = ("curve", "bars", "tornado")
TREE_OPTIONS = "reverse order given focus depth counts unit blank notation derived"  # that states lack
CHOICES = {
    "numbers": ("auto", "fraction", "decimal", "percent"),
    "fractions": ("auto", "stacked", "inline"),
    "view": ("tree", "double", "table", "icons", "area", "states", *QUERY_VIEWS, *DENSITY_VIEWS),
    "theme": ("light", "dark", "print"),
    "direction": ("right", "down"),
    "engine": ("graphviz", "builtin"),
}
COLOUR_PARTS = ("background", "text", "line", "box", "number", "highlight")
MOST_HIGHLIGHTS = 6
_NAMED_COLOURS = {
    "black": "#000000",
    "white": "#ffffff",
    "grey": "#808080",
    "gray": "#808080",
    "red": "#c62828",
    "orange": "#d55e00",
    "yellow": "#f0e442",
    "green": "#007a5a",
    "teal": "#008080",
    "blue": "#0072b2",
    "navy": "#000080",
    "purple": "#7b3fa0",
}
_LARGEST_POPULATION = 10**18
_LONGEST_FRACTION = 10**6
_LONGEST_FORCED_FRACTION = 10**12
_LONGEST_STAND_IN = 100


class Options(NamedTuple):
    """How to draw a scenario. Build one from users' values with `Options.read`."""

    reverse: bool = False
    order: tuple[str, ...] = ()
    numbers: Literal["auto", "fraction", "decimal", "percent"] = "auto"
    digits: int | None = None
    fractions: Literal["auto", "stacked", "inline"] = "auto"
    aspect: float = 16 / 9  # the width over the height of the slide that the figure should fill
    counts: int | Literal["auto"] | None = None
    unit: str = ""  # what is counted: "plants"
    highlight: tuple[str, ...] = ()
    given: str | None = None
    focus: str | None = None
    depth: int | None = None
    steps: bool = False
    blank: str | None = None  # "all", "branches", "joints" or an event
    view: str = "tree"
    notation: bool = False
    derived: bool = False  # tell derived numbers from given ones
    joints: bool = True
    theme: str = "light"
    direction: Literal["right", "down"] = "right"
    decimal_comma: bool = False
    language: str | None = None  # in place of the scenario's
    engine: str = "graphviz"
    title: bool | str = True  # the scenario's, none, or this text
    transparent: bool = False
    colours: tuple[tuple[str, str], ...] = ()  # (one of COLOUR_PARTS, "#rrggbb")
    font_size: float = 16.0
    vary: tuple[str, ...] = ()  # each NAME=FROM..TO or NAME=a,b,c
    points: int | None = None
    simulate: int | None = None  # the number of runs
    seed: int | None = None
    # For a continuous estimate, which reads the numbers in these itself.
    cuts: tuple[str, ...] = ()
    at: tuple[str, ...] = ()
    range: tuple[str, ...] = ()
    scenario_conventions: Conventions = ENGLISH
    is_tree_asked: bool = False  # `--view tree` was given, and so stands in place of the density
    formats: tuple[str, ...] = ()  # a tree too large for one of these is refused before its layout
    fits_slide: bool = True  # otherwise a tree keeps its roomiest arrangement
    branches: bool = True  # show their numbers
    blank_height: float | None = None  # in ems; by default, enough for a stacked fraction
    hides_answers: bool = False  # on a worksheet: a number that answers a question is blank too

    @classmethod
    def read(cls, values: Mapping[str, object], base: "Options | None" = None) -> "Options":
        """`base` with these values, which may be text, booleans, numbers or lists. None leaves one as it is.

        Names take dashes or underscores.
        """
        problems = Problems()
        found: dict[str, object] = {}
        for key, value in values.items():
            name = key.strip().lower().replace("-", "_").replace("colors", "colours")
            with problems.collect():
                if name not in _READERS:
                    raise ProbtreeError(f"unknown figure option '{key}'", hint=suggestion(key, OPTION_NAMES))
                if value is not None:
                    found[name] = _READERS[name](name.replace("_", "-"), value)
        problems.raise_any()
        if isinstance(counts := found.get("counts"), tuple):
            found["counts"], unit = counts
            if unit:
                found.setdefault("unit", unit)
        if "view" in found:
            found["is_tree_asked"] = found["view"] == "tree"
        options = (base or cls())._replace(**found)  # type: ignore[arg-type]  # each reader gives its field's type
        if options.reverse and options.order:
            raise ProbtreeError("--reverse and --order both set the order of the stages", hint="keep one")
        if len(options.highlight) > MOST_HIGHLIGHTS:
            raise ProbtreeError(f"a figure can tell at most {MOST_HIGHLIGHTS} highlights apart")
        if options.points is not None and not options.vary:
            raise ProbtreeError("--points goes with --vary")
        if options.seed is not None and not options.simulate:
            raise ProbtreeError("--seed goes with --simulate")
        return options

    @property
    def conventions(self) -> Conventions:
        own = self.scenario_conventions
        return (own.choosing({"decimal": "comma"}) if self.decimal_comma else own)._replace(
            language=self.language or own.language,
            minus="−",
            stacks_fractions=self.fractions != "inline",
            groups_digits=True,
        )

    def number_policy(self, style: Style = "decimal", has_fractions: bool = False) -> NumberPolicy:
        """For a scenario in this style. One that `has_fractions` gets a short fraction beside a rounded value."""
        stand_in = _LONGEST_STAND_IN if has_fractions and self.digits is None else 0
        if self.numbers == "auto":
            return NumberPolicy(style, False, self.digits, _LONGEST_FRACTION, stand_in)
        return NumberPolicy(self.numbers, True, self.digits, _LONGEST_FORCED_FRACTION, 0)

    def title_for(self, own: str | None) -> str:
        """The title to draw, for a scenario whose own title is `own`."""
        return self.title if isinstance(self.title, str) else own if own and self.title else ""

    def refuse(self, names: str, what: str) -> None:
        """An error if any of these options (parted by spaces) is set: it cannot apply to `what`."""
        default = Options()
        used = [name for name in names.split() if getattr(self, name) != getattr(default, name)]
        if used:
            flags = listing(
                ("--no-" if getattr(self, n) is False else "--") + n.replace("_", "-") for n in used
            )
            raise ProbtreeError(f"{flags} cannot apply to {what}", hint=f"leave out {flags}")


def _wrong(name: str, value: object, expected: str, hint: str | None = None) -> ProbtreeError:
    return ProbtreeError(f"--{name} takes {expected}, not '{_typed(value)[:80]}'", hint=hint)


def _typed(value: object) -> str:
    if isinstance(value, int) and abs(value) > _LARGEST_POPULATION:
        return "so large a number"
    return str(value).strip()


def _flag(name: str, value: object) -> bool:
    truth = TRUTHS.get(_typed(value).lower())
    if truth is None:
        raise _wrong(name, value, "true or false")
    return truth


def _text(name: str, value: object) -> str:
    if not isinstance(value, str | Real) or not _typed(value):
        raise _wrong(name, value, "one piece of text", "in a file, put it in quotes")
    return _typed(value)


def _texts(name: str, value: object) -> tuple[str, ...]:
    return tuple(_text(name, each) for each in (value if isinstance(value, list | tuple) else [value]))


def _ranges(name: str, value: object) -> tuple[str, ...]:
    """`NAME=VALUES`, or a mapping from names to a range or a list."""
    if isinstance(value, Mapping):
        return tuple(f"{key}={','.join(_texts(name, values))}" for key, values in value.items())
    return _texts(name, value)


def _names(name: str, value: object) -> tuple[str, ...]:
    return _texts(name, value.split(",") if isinstance(value, str) else value)


def choice(name: str, value: object, choices: Collection[str] = ()) -> str:
    """The value as one of `choices`, which by default are those of the figure option with this name."""
    word, choices = _typed(value).lower(), choices or CHOICES[name]
    if word not in choices:
        raise _wrong(name, value, listing(choices, "or"))
    return word


def _whole(most: int, least: int = 1) -> Callable[[str, object], int]:
    def read(name: str, value: object) -> int:
        text = _typed(value)
        text = re.sub(r"[,_]", "", text) if re.fullmatch(r"[1-9][0-9]{0,2}([,_][0-9]{3})+", text) else text
        if not re.fullmatch(r"[0-9]{1,19}", text) or not least <= int(text) <= most:
            raise _wrong(name, value, f"a whole number from {least} to {most:,}")
        return int(text)

    return read


def _counts(name: str, value: object) -> tuple[int | str, str]:
    """The population and, if one follows it, the unit: `100,000 plants`."""
    pattern = r"((?i:auto)|[0-9]{1,3}(?:[,_'\s][0-9]{3}){1,6}|[0-9]{1,19})(?:\s+([^\d\s].*))?"
    match = re.fullmatch(pattern, _typed(value))
    if match and match[1].lower() == "auto":
        return "auto", match[2] or ""
    if match and 1 <= (size := int("".join(filter(str.isdigit, match[1])))) <= _LARGEST_POPULATION:
        return size, match[2] or ""
    raise _wrong(name, value, "the size of a population or auto", "such as 1000, or '100,000 plants'")


def _blank(name: str, value: object) -> str:
    return "all" if value is True else _text(name, value)


def _title(name: str, value: object) -> bool | str:
    return value != "" and TRUTHS.get(_typed(value).lower(), _text(name, value))


def _font_size(name: str, value: object) -> float:
    match = re.fullmatch(r"([0-9]{1,2}(?:\.[0-9]+)?)\s*(?:pt)?", _typed(value))
    if not match or not 6 <= float(match[1]) <= 72:
        raise _wrong(name, value, "a size in points from 6 to 72")
    return float(match[1])


def _aspect(name: str, value: object) -> float:
    number = r"([0-9]{1,5}(?:[.,][0-9]+)?|\.[0-9]+)"
    if match := re.fullmatch(rf"{number}(?:\s*[:/x×]\s*{number})?", _typed(value).lower()):
        width, height = (float(part.replace(",", ".")) for part in match.groups("1"))
        if height and 1 / 5 <= width / height <= 5:
            return width / height
    raise _wrong(name, value, "a shape from 1:5 to 5:1", "such as 16:9, 4:3 or 1.5")


def _colours(name: str, value: object) -> tuple[tuple[str, str], ...]:
    """From a mapping, or from `part=colour` pairs in a list or between commas."""
    if isinstance(value, Mapping):
        value = [f"{part}={colour}" for part, colour in value.items()]
    pairs = []
    for pair in (pair for text in _texts(name, value) for pair in text.split(",")):
        part, _, colour = (word.strip().lower() for word in pair.partition("="))
        if part not in COLOUR_PARTS:
            raise _wrong(name, pair, "pairs such as highlight=#d55e00", suggestion(part, COLOUR_PARTS))
        match = re.fullmatch(r"#?((?:[0-9a-f]{3}){1,2})", _NAMED_COLOURS.get(colour, colour))
        if not match:
            hint = "in a file, put a colour that starts with # in quotes"
            raise _wrong(name, pair, "colours such as #0072b2 or blue", hint)
        pairs.append((part, "#" + "".join(digit * (6 // len(match[1])) for digit in match[1])))
    for part, colour in pairs:
        if part != "highlight" and dict(pairs)[part] != colour:
            raise ProbtreeError(f"--{name} gives '{part}' two colours", hint="keep one")
    return tuple(pairs)


_READERS: dict[str, Callable[[str, object], object]] = {
    **dict.fromkeys(CHOICES, choice),
    **dict.fromkeys(
        ("reverse", "steps", "notation", "derived", "joints", "decimal_comma", "transparent"), _flag
    ),
    **dict.fromkeys(("given", "focus", "unit"), _text),
    **dict.fromkeys(("order", "cuts", "at", "range"), _names),
    "digits": _whole(30),
    "depth": _whole(100_000),
    "counts": _counts,
    "highlight": _texts,
    "vary": _ranges,
    "points": _whole(MOST_POINTS, 2),
    "simulate": _whole(MOST_RUNS),
    "seed": _whole(10**18, 0),
    "blank": _blank,
    "title": _title,
    "language": lambda _name, value: known_language(value),
    "colours": _colours,
    "font_size": _font_size,
    "aspect": _aspect,
}
OPTION_NAMES = [name.replace("_", "-") for name in _READERS]
