"""Worked solutions: `explain` puts lines on a board, with a module for each kind of query, and `writers` sets them."""
