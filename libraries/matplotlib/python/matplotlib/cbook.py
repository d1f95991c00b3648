"""The two helpers that other libraries take from here."""

from __future__ import annotations

from matplotlib._data import as_array, datasets, unmasked
from matplotlib._lacking import lacking_in, unsupported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from matplotlib._types import ArrayLike
    from matplotlib.artist import Artist


def normalize_kwargs(kw: dict[str, Any] | None, alias_mapping: Artist | type[Artist] | None = None) -> dict[str, Any]:
    """The same properties, by their full names."""
    aliases = alias_mapping._aliases if alias_mapping is not None else {}
    return {aliases.get(name, name): value for name, value in (kw or {}).items()}


def boxplot_stats(
    X: ArrayLike, whis: Any = 1.5, bootstrap: int | None = None, labels: Sequence[str] | None = None
) -> list[dict[str, Any]]:
    from matplotlib._charts.boxes import statistics

    if bootstrap is not None:
        raise unsupported("bootstrap")
    boxes = [statistics(unmasked(values), whis) for values in datasets(X)]
    for place, box in enumerate(boxes):
        box.update(fliers=as_array(box["fliers"]), iqr=box["q3"] - box["q1"])
        if labels is not None:
            box["label"] = labels[place]
    return boxes


__getattr__ = lacking_in(__name__)
