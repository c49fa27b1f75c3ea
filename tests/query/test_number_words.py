import pytest

from probtree.query.number_words import in_digits


@pytest.mark.parametrize(
    ("expected", "texts"),
    [
        ("12", "twelve|Douze|zwölf"),
        ("1/2", "half|one half|un demi|moitié|einhalb|ein halb|Hälfte"),
        ("1/3", "one-third|un tiers|ein Drittel.|1 Drittel"),
        ("2/3", "two thirds|deux tiers|zweidrittel"),
        ("2/5", "two fifths|deux cinquièmes|zwei Fünftel"),
        ("2/15", "two fifteenths|deux quinzièmes|zwei Fünfzehntel"),
        ("5/36", "five thirty-sixths|cinq trente-sixièmes|fünf Sechsunddreißigstel"),
        ("21/100", "twenty-one hundredths|vingt et un centièmes|einundzwanzig Hundertstel"),
        ("1 in 4", "one in four|one chance in 4|une chance sur quatre|1 sur quatre|eins von vier|1 von 4"),
        ("Elle est de 1/3", "Elle est d'un tiers"),
        ("C'est 3/4", "C'est trois quarts"),
    ],
)
def test_numbers_in_words(expected, texts):
    assert {in_digits(text) for text in texts.split("|")} == {expected}


@pytest.mark.parametrize(
    "text", ["two reds", "un tiers de 2/15", "0.4 for the third", "null", "one of each", "-one"]
)
def test_other_words_stay(text):
    assert in_digits(text) == text
