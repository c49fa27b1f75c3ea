"""Graphs of merged states, to write out as equations or to draw."""
