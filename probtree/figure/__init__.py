"""What a figure shows, and where: from a solved scenario to scenes."""

from importlib import import_module


def __getattr__(name: str) -> object:
    if name == "draw":
        return import_module("probtree.figure.drawing").draw
    raise AttributeError(name)
