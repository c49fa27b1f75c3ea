"""Why an answer cannot be judged."""

from enum import Enum

from probtree.errors import ProbtreeError


class Cause(Enum):
    TOO_LONG = "Cannot read '{answer}': it is too long."
    EQUATION = "Cannot read '{answer}': it stops at an equation."
    SEVERAL_VALUES = "Cannot read '{answer}': it gives more than one value."
    AMBIGUOUS = "Cannot read '{answer}': it can be read as two different numbers."
    WORDS = "Cannot read '{answer}': its words may change what the number means."
    NO_NUMBER = "Cannot read '{answer}': it holds no number."
    INEQUALITY = "Cannot read '{answer}': it is an inequality."
    DATE = "Cannot read '{answer}': it is a date, which a spreadsheet may have made of a fraction."
    UNCLEAR = "Cannot read '{answer}': it is not clear which value is the answer."
    BOTH_TRUTHS = "Cannot read '{answer}': it does not settle on true or false."
    NO_TRUTH = "Cannot read '{answer}': it is neither true nor false."
    NO_ENDS = "Cannot read '{answer}': it does not have two ends."
    NO_TABLE = "Cannot read '{answer}': it does not give each outcome one probability."


class Unreadable(ProbtreeError):
    def __init__(self, cause: Cause) -> None:
        super().__init__("this is not one number")
        self.feedback = cause.value
