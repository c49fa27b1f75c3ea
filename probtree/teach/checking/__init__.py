"""Checking answers: read them (`*_answers`), judge them (`judge`), and add up a class's points (`grades`)."""
