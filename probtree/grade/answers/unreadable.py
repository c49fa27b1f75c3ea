"""Why an answer cannot be judged."""

from enum import Enum

from probtree.errors import ProbtreeError
from probtree.grade.feedback import quoting
from probtree.notation import Node


class Cause(Enum):
    TOO_LONG = quoting("Cannot read '{answer}': it is too long.")
    EQUATION = quoting("Cannot read '{answer}': it stops at an equation.")
    SEVERAL_VALUES = quoting("Cannot read '{answer}': it gives more than one value.")
    AMBIGUOUS = quoting("Cannot read '{answer}': it can be read as two different numbers.")
    WORDS = quoting("Cannot read '{answer}': its words may change what the number means.")
    NO_NUMBER = quoting("Cannot read '{answer}': it holds no number.")
    NO_FORMULA = quoting("Cannot read '{answer}' as a formula.")
    BRACKETS = quoting("Cannot read '{answer}': brackets must show what it is divided by.")
    INEQUALITY = quoting("Cannot read '{answer}': it is an inequality.")
    DATE = quoting("Cannot read '{answer}': it is a date, which a spreadsheet may have made of a fraction.")
    UNCLEAR = quoting("Cannot read '{answer}': it is not clear which value is the answer.")
    OTHER_SUBJECT = quoting("Cannot read '{answer}': it seems to give the value of something else.")
    NEAR_FRACTION = quoting(
        "Cannot read '{answer}': the fraction is not exact, but may be meant as a rounding."
    )
    BOTH_TRUTHS = quoting("Cannot read '{answer}': it does not settle on true or false.")
    NO_TRUTH = quoting("Cannot read '{answer}': it is neither true nor false.")
    NO_POLICY = quoting("Cannot read '{answer}' as options, each with its case.")
    SEVERAL_OPTIONS = quoting("Cannot read '{answer}': it gives two options for one case.")
    NO_ENDS = quoting("Cannot read '{answer}': it does not have two ends.")
    NO_TABLE = quoting("Cannot read '{answer}': it does not give each outcome one probability.")


class Unreadable(ProbtreeError):
    def __init__(self, cause: Cause) -> None:
        super().__init__("this is not one number")
        self.feedback: Node = cause.value
