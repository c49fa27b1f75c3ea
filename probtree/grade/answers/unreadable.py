"""Why an answer cannot be judged."""

from enum import Enum

from probtree.errors import ProbtreeError
from probtree.grade.feedback import ANSWER
from probtree.notation import Node, message


class Cause(Enum):
    TOO_LONG = message("Cannot read '{answer}': it is too long.", answer=ANSWER)
    EQUATION = message("Cannot read '{answer}': it stops at an equation.", answer=ANSWER)
    SEVERAL_VALUES = message("Cannot read '{answer}': it gives more than one value.", answer=ANSWER)
    AMBIGUOUS = message("Cannot read '{answer}': it can be read as two different numbers.", answer=ANSWER)
    WORDS = message("Cannot read '{answer}': its words may change what the number means.", answer=ANSWER)
    NO_NUMBER = message("Cannot read '{answer}': it holds no number.", answer=ANSWER)
    NO_FORMULA = message("Cannot read '{answer}' as a formula.", answer=ANSWER)
    BRACKETS = message("Cannot read '{answer}': brackets must show what it is divided by.", answer=ANSWER)
    INEQUALITY = message("Cannot read '{answer}': it is an inequality.", answer=ANSWER)
    DATE = message(
        "Cannot read '{answer}': it is a date, which a spreadsheet may have made of a fraction.",
        answer=ANSWER,
    )
    UNCLEAR = message("Cannot read '{answer}': it is not clear which value is the answer.", answer=ANSWER)
    OTHER_SUBJECT = message(
        "Cannot read '{answer}': it seems to give the value of something else.", answer=ANSWER
    )
    NEAR_FRACTION = message(
        "Cannot read '{answer}': the fraction is not exact, but may be meant as a rounding.", answer=ANSWER
    )
    BOTH_TRUTHS = message("Cannot read '{answer}': it does not settle on true or false.", answer=ANSWER)
    NO_TRUTH = message("Cannot read '{answer}': it is neither true nor false.", answer=ANSWER)
    NO_POLICY = message("Cannot read '{answer}' as options, each with its case.", answer=ANSWER)
    SEVERAL_OPTIONS = message("Cannot read '{answer}': it gives two options for one case.", answer=ANSWER)
    NO_ENDS = message("Cannot read '{answer}': it does not have two ends.", answer=ANSWER)
    NO_TABLE = message(
        "Cannot read '{answer}': it does not give each outcome one probability.", answer=ANSWER
    )


class Unreadable(ProbtreeError):
    def __init__(self, cause: Cause) -> None:
        super().__init__("this is not one number")
        self.feedback: Node = cause.value
