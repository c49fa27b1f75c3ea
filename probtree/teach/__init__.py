"""Worked solutions and answer checking."""
