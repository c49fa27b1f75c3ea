"""Exercises as questions that Moodle or Canvas asks and marks."""
