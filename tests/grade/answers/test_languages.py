"""Answers as French and German pupils write them."""

import pytest

import probtree

URN = {"stages": [{"name": "Boule", "urn": {"rouge": 4, "verte": 6}, "repeat": 2, "replace": False}]}
BOTH_RED = "P(all(rouge))"  # 4/10 × 3/9 = 2/15


def check(language, answer, query=BOTH_RED):
    return probtree.from_dict(URN, language=language).check(query, answer)


def cases(**texts):
    return [
        (language, line.strip()) for language, text in texts.items() for line in text.strip().splitlines()
    ]


@pytest.mark.parametrize(
    ("language", "answer"),
    cases(
        fr="""
        0,133
        13,3\u202f%
        La probabilité est de 2/15.
        La probabilité est égale à 2/15
        La probabilité de tirer deux boules rouges est d'environ 0,133.
        La probabilité que les deux boules soient rouges vaut 2/15
        La probabilité d'obtenir deux boules rouges est donc de 13,3 %
        Il y a 2 chances sur 15.
        Il y a environ 13,3 % de chances de tirer deux rouges
        On a 2 chances sur 15 d'avoir deux rouges
        On obtient 2/15, soit environ 0,133
        J'ai trouvé 2/15
        Je trouve 0,133 (arrondi au millième)
        0,133 à 0,001 près
        0,13 au centième près
        0,133 à 10^-3 près
        Réponse : 2/15
        D'après l'arbre, p = 4/10 × 3/9 = 2/15
        D'après la formule des probabilités totales : 2/15
        P(A ∩ B) = P(A) × P_A(B) = 4/10 × 3/9 = 2/15
        Ça fait 2/15
        Cela donne 2/15
        2/15 c'est-à-dire 13,3 %
        4/10 fois 3/9 = 2/15
        Exercice 1 : 2/15
        """,
        de="""
        0,133
        2:15
        2 : 15
        12 : 90 = 2 : 15
        4/10 · 3/9 = 2/15
        (4·3):(10·9)
        2/5 : 3
        Die Wahrscheinlichkeit beträgt 2/15.
        Die Wahrscheinlichkeit, zwei rote Kugeln zu ziehen, beträgt ca. 13,3 %.
        Die Wahrscheinlichkeit, dass beide Kugeln rot sind, ist 2/15.
        Die Wahrscheinlichkeit für zwei rote Kugeln liegt bei etwa 13,3 Prozent
        Mit einer Wahrscheinlichkeit von 13,3 % sind beide rot.
        Mit 13,3 % Wahrscheinlichkeit
        Zu 13,3 %
        In 2 von 15 Fällen
        Es sind 13,3 %
        Man erhält 2/15
        Ich habe 2/15 raus
        Ich komme auf 0,133
        A: Die Wahrscheinlichkeit ist gleich 2/15
        Aufgabe 1: 2/15
        Nach der Pfadregel: 4/10 · 3/9 = 2/15
        0,133 (auf drei Stellen gerundet)
        2/15, das entspricht 13,3 %
        2/15 d. h. 13,3 %
        4/10 mal 3/9 = 2/15
        2 geteilt durch 15
        Die WK ist 2/15
        """,
    ),
)
def test_a_right_answer_in_a_sentence(language, answer):
    assert check(language, answer).verdict == "correct"


@pytest.mark.parametrize(
    ("language", "answer"),
    cases(
        fr="""
        Ce n'est pas 2/15
        C'est pas 2/15
        La probabilité n'est pas 2/15
        La probabilité n'est jamais 2/15
        La probabilité ne vaut pas 2/15
        La probabilité est différente de 2/15
        La probabilité est inférieure à 2/15
        La probabilité est supérieure ou égale à 2/15
        La probabilité est au plus 2/15
        La probabilité est le double de 2/15
        La probabilité est la moitié de 2/15
        La probabilité est le contraire de 2/15
        La probabilité dépasse 2/15
        La probabilité de l'événement contraire est 2/15
        La probabilité de n'avoir aucune rouge est 2/15
        La probabilité de tirer deux boules vertes est 2/15
        Il est impossible que la probabilité soit 2/15
        Il est faux que la probabilité est 2/15
        La mauvaise réponse est 2/15
        Tout sauf 2/15
        Ni 2/15 ni 1/3
        Au moins 2/15
        Jusqu'à 2/15
        2/15 ou 4/25
        Soit 2/15 soit 4/25
        2/15 voire 4/25
        Entre 2/15 et 1/3
        2/15 au carré
        2/15 au maximum
        2/15 est faux
        2/15 environ, ou pas
        2/15 de chances en moins
        2/15 de chances de ne pas tirer deux rouges
        2:15
        """,
        de="""
        Nicht 2/15
        Es ist nicht 2/15
        Die Wahrscheinlichkeit ist nicht 2/15
        Die Wahrscheinlichkeit ist niemals 2/15
        Die Wahrscheinlichkeit ist keinesfalls 2/15
        Die Wahrscheinlichkeit ist auf keinen Fall 2/15
        Die Wahrscheinlichkeit ist ungleich 2/15
        Die Wahrscheinlichkeit ist kleiner als 2/15
        Die Wahrscheinlichkeit ist kleiner gleich 2/15
        Die Wahrscheinlichkeit beträgt maximal 2/15
        Die Wahrscheinlichkeit beträgt bis zu 2/15
        Die Wahrscheinlichkeit ist die Hälfte von 2/15
        Die Wahrscheinlichkeit ist das Doppelte von 2/15
        Die Wahrscheinlichkeit übersteigt 2/15
        Die Gegenwahrscheinlichkeit ist 2/15
        Die Wahrscheinlichkeit des Gegenereignisses ist 2/15
        Die Wahrscheinlichkeit, keine rote zu ziehen, ist 2/15
        Die falsche Antwort ist 2/15
        Ich glaube nicht, dass es 2/15 ist
        Ich bezweifle, dass es 2/15 ist
        Alles außer 2/15
        Weder 2/15 noch 1/3
        Entweder 2/15 oder 4/25
        2/15 bzw. 4/25
        Zwischen 2/15 und 1/3
        2/15 ist falsch
        2/15 stimmt nicht
        2/15 ist es nicht
        2/15 zum Quadrat
        2/15 hoch zwei
        Mit einer Wahrscheinlichkeit von 13,3 % sind nicht beide rot.
        Mit einer Wahrscheinlichkeit von über 13,3 %
        2 zu 15
        2:13
        """,
    ),
)
def test_hedges_and_negations_earn_nothing(language, answer):
    assert not check(language, answer).is_acceptable()


@pytest.mark.parametrize(
    ("language", "answer"),
    cases(
        fr="""
        Non
        Non, ils ne sont pas indépendants.
        Les deux événements ne sont pas indépendants car 2/15 ≠ 4/25
        A et B ne sont pas indépendants
        Ces évènements sont dépendants
        2/15 ≠ 4/25 donc A et B ne sont pas indépendants
        """,
        de="""
        Nein
        Nein, sie sind abhängig.
        A und B sind nicht stochastisch unabhängig
        Die beiden Ereignisse sind voneinander abhängig, da 2/15 ≠ 4/25
        """,
    ),
)
def test_truths(language, answer):
    assert check(language, answer, "independent(Boule[1] = rouge, Boule[2] = rouge)").verdict == "correct"


def test_a_comma_is_decimal_and_the_answer_is_quoted_as_typed():
    assert check("fr", "1,125", "1000 + 125").verdict != "correct"
    assert check("fr", "1,125/3", "3/8").verdict == "correct"
    assert "1:7" in check("de", "1:7").feedback
