"""Words for numbers: English for queries and the wording of exercises, and French and German too for answers."""

import re
import unicodedata
from functools import cache

SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
    *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty"),
)
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")

# From 0 to 99. A compound stands before the word that it starts with.
VALUES = {
    **{
        f"{word}{gap}{SMALL[ones]}": 10 * tens + ones
        for tens, word in enumerate(_TENS, 2)
        for ones in range(1, 10)
        for gap in "- "
    },
    **{word: 10 * tens for tens, word in enumerate(_TENS, 2)},
    **{word: number for number, word in enumerate(SMALL)},
}

_FRENCH = """un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize dix-sept
dix-huit dix-neuf vingt trente quarante cinquante soixante"""
_GERMAN = """ein zwei drei vier funf sechs sieben acht neun zehn elf zwolf dreizehn vierzehn funfzehn sechzehn siebzehn
achtzehn neunzehn zwanzig dreissig vierzig funfzig sechzig siebzig achtzig neunzig"""
_IRREGULAR = {
    "oneth": "first", "twoth": "second", "threeth": "third", "fiveth": "fifth", "eightth": "eighth", "nineth": "ninth",
    "twelveth": "twelfth", "tyth": "tieth", "cinqieme": "cinquieme", "neufieme": "neuvieme", "dreitel": "drittel",
    "siebentel": "siebtel", "achttel": "achtel",
}  # fmt: skip
_FREQUENCY = re.compile("(.+?) (?:chances? |times? |mal |fois )?(?:in|out of|sur|von|aus) (?:a )?(.+)")
_LONGEST = 60  # characters of a number in words


def in_digits(text: str) -> str:
    """`12` for `douze`. A fraction or a frequency may also end a sentence: `zwei Fünftel`, `une chance sur quatre`.

    Any other number word among further words counts things, and is left as it is.
    """
    if not re.search(r"[^\W\d]{3}|^un$", text[-_LONGEST:]):
        return text
    cardinals, denominators = _numbers()
    if (whole := _simplified(text)) in cardinals or whole in denominators:
        return str(cardinals[whole]) if whole in cardinals else f"1/{denominators[whole]}"
    for start in re.compile(r"(?<![^\s=:≈'’])\w").finditer(text, max(0, len(text) - _LONGEST)):
        phrase, head = _simplified(text[start.start() :]), re.sub(r"\bd['’]$", "de ", text[: start.start()])
        if (ratio := _FREQUENCY.fullmatch(phrase)) and all(
            n in cardinals or n.isdecimal() for n in ratio.groups()
        ):
            return head + " in ".join(str(cardinals.get(n, n)) for n in ratio.groups())
        for cut in range(1, len(phrase)):  # `zweidrittel` is one word
            top, bottom = phrase[:cut], phrase[cut:].lstrip()
            if (top in cardinals or (top.isdecimal() and phrase[cut] == " ")) and bottom in denominators:
                return f"{head}{cardinals.get(top, top)}/{denominators[bottom]}"
    return text


def _simplified(text: str) -> str:
    """In lower case, with no accent, hyphen or final stop."""
    letters = unicodedata.normalize("NFD", re.sub(r"\b-\b", " ", text.casefold()))
    return " ".join(re.sub("[\u0300-\u036f]|[.!]$", "", letters).split())


@cache
def _numbers() -> tuple[dict[str, int], dict[str, int]]:
    """The cardinals and the denominators of all three languages, simplified."""
    values = [*range(1, 20), *range(20, 100, 10)]
    french, german = (dict(zip(words.split(), values, strict=False)) for words in (_FRENCH, _GERMAN))
    for ones, (un, ein) in enumerate(zip(list(french)[:9], list(german)[:9], strict=True), 1):
        french |= {f"{w} {'et ' * (ones == 1)}{un}": n + ones for w, n in french.items() if n in values[19:]}
        german |= {f"{ein}und{w}": n + ones for w, n in german.items() if n in values[19:]}
    english = VALUES | {"hundred": 100, "thousand": 1000}
    french |= {"cent": 100, "mille": 1000}
    german |= {"hundert": 100, "tausend": 1000}
    denominators = {
        **{_ordinal(f"{word}th"): n for word, n in english.items() if n > 2},
        **{_ordinal(f"{word.removesuffix('e')}ieme"): n for word, n in french.items() if n > 4},
        **{_ordinal(word + ("tel" if n < 20 else "stel")): n for word, n in german.items() if n > 2},
        **dict.fromkeys(("half", "halve", "demi", "moitie", "halb", "halfte"), 2),
        "tier": 3,
        "quarter": 4,
        "quart": 4,
    }
    cardinals = english | french | german | dict.fromkeys(("une", "eins", "eine", "einer", "einem"), 1)
    return (
        {_simplified(word): n for word, n in cardinals.items()},
        {_simplified(word) + s: n for word, n in denominators.items() for s in ("", "s")},
    )


def _ordinal(regular: str) -> str:
    return re.sub(f"(?:{'|'.join(_IRREGULAR)})$", lambda ending: _IRREGULAR[ending[0]], regular)
