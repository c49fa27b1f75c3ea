"""English words for numbers, for queries, students' answers and the wording of exercises."""

SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
    *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty"),
)
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
DENOMINATORS = ("half", "third", "quarter", *ORDINALS[4:])  # from 2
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
