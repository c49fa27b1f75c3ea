"""Worked solutions (`working`), answer checking (`checking`) and the marking of students' trees (`marking`).

The modules here are what they share: a query's paths and events as a teacher would take them apart.
"""
