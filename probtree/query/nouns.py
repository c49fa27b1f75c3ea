"""English plurals, for "both boys" and "at least one head".

An outcome may as well be an adjective, a verb or a French word, so only the nouns of this list are inflected in print.
"""

from __future__ import annotations

_REGULAR = """ace answer attempt ball bet birthday boy card club coin day diamond draw error failure fault flip game
girl goal head heart hit item jack king marble point queen roll round set shot sock spade spin step sweet tail test
throw trial turn win
apple arrow bag bead bid bulb call candle car chocolate colour counter coupon customer defect dart egg exam face hand
key kick lap letter light month move night number offer packet patient pen pick prize pupil question race sample seed
serve student ticket token toy train visit vote week year"""
_PLURALS = {noun: f"{noun}s" for noun in _REGULAR.split()} | {
    **{noun: f"{noun}es" for noun in ("loss", "match", "miss", "six", "success", "toss")},
    **{noun: f"{noun[:-1]}ies" for noun in ("baby", "battery", "penalty", "try")},
    "child": "children",
    "die": "dice",
    "man": "men",
    "woman": "women",
}
_SINGULARS = {many: one for one, many in _PLURALS.items()}


def singular_of(name: str) -> str:
    return _inflected(name, _SINGULARS)


def plural_of(name: str) -> str:
    return _inflected(name, _PLURALS)


def stems(text: str) -> list[str]:
    """The names that may be meant where the text follows a number."""
    return [singular_of(text), plural_of(text), text.removesuffix("'s"), text.removesuffix("s")]


def _inflected(name: str, forms: dict[str, str]) -> str:
    form = forms.get(name.lower())
    return name[0] + form[1:] if form else name
