"""Worked solutions. `working.explain` fills a `Board`, with a module for each kind of query.

`rules` holds the equations themselves, which figures place too.
"""
