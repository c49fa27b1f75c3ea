"""The words that may stand around an answer, in English, French, German, Spanish and Dutch.

A word next to a number must be known to leave it unchanged. Only a label, a unit and a reason are free text.
The patterns are strings, which fit into larger ones.
"""

import re
from collections.abc import Iterable

from probtree.query import number_words


def any_of(words: str) -> str:
    """A pattern for one of the words or phrases, which start with a letter. Spaces part them, and `_` is a space within one."""
    longest_first = sorted(words.split(), key=len, reverse=True)
    return rf"(?<![^\W\d])(?=[^\W\d])(?i:{'|'.join(longest_first).replace('_', ' ')})(?![^\W\d])"


def inflected(name: str) -> str:
    """A pattern for a name with any usual ending: `losing`, `winning`, `rote`."""
    name = re.sub(r"(?<=\w\w[^s])s$", "", name)  # `dies` is also written `die`
    stem, last = re.escape(name.removesuffix("e")), re.escape(name[-1])
    return rf"\b(?i:{re.escape(name)}(?:e?[mnrs]|e)?|{stem}{last}?(?:ing|ed))\b"


def pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


def says_more(text: str, other: str, words: Iterable[str]) -> bool:
    """Whether the text has one of the words, and the other text does not."""
    return any(re.search(word, text) and not re.search(word, other) for word in words)


def rewritten(text: str, rules: Iterable[tuple[str, str]]) -> str:
    for spelling, replacement in rules:
        text = re.sub(spelling, replacement, text)
    return text


CONCLUDING = any_of(
    "so therefore thus hence then meaning which_means that_means donc alors d'où ainsi also somit daher "
    "deshalb folglich entonces por_lo_tanto dus"
)
REASONING = any_of(
    "because bc becuase becasue cause cos coz cuz since as(?!_an?_[fdp]) car parce puisque weil denn da porque omdat want"
)
ALTERNATIVE = any_of(
    "or ou oder bzw o if unless otherwise wenn falls sinon actually wait oops instead sorry i_mean"
)
JOINING = any_of("and et und y en")
EQUATING = any_of(
    "is are was were be it's its that's thats there's theres equals equal_to makes gives get got has have "
    "holds contains simplifies_to simplified_to simplified cancels_to cancels_down_to works_out_(?:as|at|to) comes_out_(?:as|at|to) reduces_to rounds_to comes_to i\\.e\\. ie aka "
    "est c'est c'est[-_]à[-_]dire sont vaut fait donne sera serait soit [ée]gale?(?:_[àa])? il_y_a on_a obtient obtiens "
    "ist sind beträgt ergibt(?:_sich)? liegt_bei gibt gekürzt gleich entspricht lautet erhält erhalte komme_auf kommt_auf "
    r"d\._?h\. das_heißt es son hay zijn"
)
ANSWER = any_of(
    "answer ans awnser anwser result solution réponse résultat antwort ergebnis lösung respuesta antwoord"
)
PROBABILITY = any_of(
    "probability probabilty probablity probabilities prob chances? likelihood odds probabilité proba "
    "wahrscheinlichkeit wk wkt wsk wskt probabilidad kans"
)
TOPIC = rf"{PROBABILITY}|\b[pP]r? ?[(_]"
# They say how sure the student is, or that the number is rounded.
FILLER = any_of(
    "i i'm im i'd we it that this which there the a an my final think believe guess reckon hope say would "
    "will should must just only maybe probably perhaps definitely pretty sure not_sure unsure idk tho though but um umm "
    "ok lol sir miss please pls in_favou?r thanks about around roughly approx approximately nearly almost circa ca c(?=\\.) ish "
    "exactly rounded simplified in_total total overall altogether in_all as_a_fraction as_a_decimal "
    "as_a_percentage in_simplest_form in_its_simplest_form in_lowest_terms on_average "
    "(?:using|by)_bayes(?:'s?)?(?:_theorem|_rule)? by_trial_and_(?:error|improvement) from_the_tree(?:_diagram)? en_moyenne im_mittel im_durchschnitt "
    "je j'ai pense crois dirais que la le une ma de d'environ environ à_peu_près approximativement presque exactement "
    "peut-être on trouve trouvé cela ça au_total "
    "ich man habe glaube denke die das eine einer meine mit (?<!bis_)zu in(?=_\\d+_von) etwa ungefähr rund zirka fast genau gerundet "
    "vielleicht insgesamt raus heraus "
    "creo aproximadamente ongeveer"
)
NEGATING = any_of(
    "not no never cannot \\w+n't isnt arent dont cant wont aint doubt "
    r"ne n(?=') pas non ni jamais aucune?s? doute contraire complémentaire "
    r"nicht kein\w* nie niemals weder bezweifle gegen(?:wahrscheinlichkeit|ereignis|teil)\w* niet geen"
)
# Beside a number, they deny it, bound it or stand for arithmetic on it.
ALTERING = any_of(
    "wrong incorrecte? false faux fausse mauvaise? impossible sauf falsche?[nrs]? unmöglich außer nope too except but_not unless either between than less more fewer greater "
    "smaller bigger larger higher lower least most under over above below up max min maximum minimum tops "
    "upwards? downwards? exceeds? beyond bound mil "
    "moins plus mindestens höchstens weniger mehr größer kleiner über unter inférieure? supérieure? menos más "
    "jusqu différente? dépasse maximal minimal ungleich übersteigt bis "
    "moitié tiers carré racine puissance divisée? hälfte doppelte? drittel viertel quadrat hoch wurzel geteilt "
    "minus negative times divided twice double doubled triple half halved halves thirds? quarters? fifths? "
    "tenths? hundredths? squared cubed root factorial opposite complement inverse reciprocal against "
    "dozens? hundreds? thousands? millions? billions? mille cents? pence hundert tausend millionen promille mal fois "
    r"p[eo]r?[cs]e?nt\w*"
)
NUMBER_NAMES = number_words.SMALL[:13]
# They stand for a minus sign before an amount of money.
LOSING = any_of(
    "loss lose loses losing lost debt deficit worse down perte perd perds verlust verliert verliere"
)
# So do these, unless the payoffs are costs.
PAYING = any_of("costs? pays? spends? owes? coûte? kosten kostet")
# After a number, they make it the amount of something else.
QUALIFYING = any_of("each other extra")
# They tell one event from another, each under the word that a query has for it.
EVENT_WORDS = {
    "at least": any_of("(?:at_)?least (?:au_)?moins(?!_de) mindestens"),
    "at most": any_of("(?:at_)?most au_plus höchstens"),
    "more than": any_of("more(?:_than)? plus(?:_de)? mehr(?:_als)?"),
    "fewer than": any_of("(?:less|fewer)(?:_than)? moins_de weniger(?:_als)?"),
    "exactly": any_of("exactly genau exactement"),
    "same": any_of("same alike matching they_match gleiche[nr]? mêmes?"),
    "different": any_of(r"different one_of_each verschieden\w* différente?s?"),
    "two": any_of("both two beiden? zwei deux"),
    "three": any_of("three drei trois"),
    **{name: any_of(name) for name in NUMBER_NAMES[4:]},
}
OPPOSITES = [
    (
        any_of(r"wins? winning won gagn\w+ gewinn\w* sieg"),
        any_of(r"los(?:es?|ing|s|t) perd\w* verl(?:ier|or|ust)\w* niederlage"),
    ),
    (
        any_of(r"pass(?:e[sd]|ing)? success succeeds? réussi\w* succès erfolg"),
        any_of(r"fail\w* éch(?:ec|ou)\w* misserfolg"),
    ),
    (any_of("hits? scores? treffer trifft"), any_of("miss(?:e[sd]|ing) daneben verfehlt")),
    (any_of("late retard verspätet"), any_of("on_time early à_l'heure pünktlich")),
    (any_of(r"rain\w* wet pluie pleut regen regnet"), any_of("dry sec trocken")),
]
DOUBTING = any_of(
    "no_(?:answer|result|solution) or ou oder idk dunno idea clue know it_depends tell sais ça_dépend ahnung weiß kommt_d(?:a)?rauf_an"
)
