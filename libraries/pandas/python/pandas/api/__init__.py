"""The helpers that pandas makes public."""

from pandas.api import extensions, indexers, types, typing

__all__ = ["extensions", "indexers", "types", "typing"]
