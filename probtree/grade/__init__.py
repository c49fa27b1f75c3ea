"""Marking answers, classes and students' trees, and naming likely slips."""
