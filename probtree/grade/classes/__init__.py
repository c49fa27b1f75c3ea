"""A class: its file of answers, and its grades."""
