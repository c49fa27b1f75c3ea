"""Exact probabilities and slide-ready probability trees from a short scenario file."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from probtree.api.building import build as build
    from probtree.api.checking import Check as Check
    from probtree.api.figure import Figure as Figure
    from probtree.api.loading import from_data as from_data
    from probtree.api.loading import from_dict as from_dict
    from probtree.api.loading import load as load
    from probtree.api.loading import loads as loads
    from probtree.api.marking import Marking as Marking
    from probtree.api.tree import Tree as Tree
    from probtree.api.worksheet import worksheet as worksheet
    from probtree.errors import ProbtreeError as ProbtreeError

# Each name is imported when it is first used, so that a command loads only what it needs.
_MODULES = {
    "Check": "api.checking",
    "Figure": "api.figure",
    "Marking": "api.marking",
    "ProbtreeError": "errors",
    "Tree": "api.tree",
    "build": "api.building",
    "from_data": "api.loading",
    "from_dict": "api.loading",
    "load": "api.loading",
    "loads": "api.loading",
    "worksheet": "api.worksheet",
}

if not TYPE_CHECKING:  # a type checker should still flag a misspelt name
    __all__ = list(_MODULES)

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'probtree' has no attribute '{name}'")
        return getattr(import_module(f"probtree.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
