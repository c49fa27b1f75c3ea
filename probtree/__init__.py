"""Exact probabilities and slide-ready probability trees from a short scenario file."""

from importlib import import_module
from typing import TYPE_CHECKING

from probtree.api.loading import from_data, from_dict, from_networkx, load, loads
from probtree.api.tree import Tree
from probtree.errors import ProbtreeError

if TYPE_CHECKING:
    from probtree.api.building import build
    from probtree.api.checking import Check
    from probtree.api.figure import Figure
    from probtree.api.marking import Marking
    from probtree.api.worksheet import worksheet

__version__ = "0.1.0"
__all__ = [
    "Check",
    "Figure",
    "Marking",
    "ProbtreeError",
    "Tree",
    "build",
    "from_data",
    "from_dict",
    "from_networkx",
    "load",
    "loads",
    "worksheet",
]

# Drawing and marking need heavy libraries, so these names are imported on first use.
_LAZY_MODULES = {
    "Check": "checking",
    "Figure": "figure",
    "Marking": "marking",
    "build": "building",
    "worksheet": "worksheet",
}

if not TYPE_CHECKING:  # a type checker should still flag a misspelt name

    def __getattr__(name: str) -> object:
        if name not in _LAZY_MODULES:
            raise AttributeError(f"module 'probtree' has no attribute '{name}'")
        return getattr(import_module(f"probtree.api.{_LAZY_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
