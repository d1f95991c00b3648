"""Colours, colour maps and norms."""

from __future__ import annotations

from matplotlib import _rgba
from matplotlib._colormaps import Colormap, LinearSegmentedColormap, ListedColormap
from matplotlib._data import as_array, table
from matplotlib._lacking import lacking_in
from matplotlib._norms import BoundaryNorm, CenteredNorm, LogNorm, Normalize, PowerNorm, SymLogNorm, TwoSlopeNorm
from matplotlib._rgba import is_color_like, to_rgba
from matplotlib._tables.names import CSS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._types import Array

__all__ = [
    "BoundaryNorm", "CenteredNorm", "Colormap", "LinearSegmentedColormap", "ListedColormap", "LogNorm", "Normalize",
    "PowerNorm", "SymLogNorm", "TwoSlopeNorm", "is_color_like", "to_hex", "to_rgb", "to_rgba", "to_rgba_array",
]  # fmt: skip
BASE_COLORS, TABLEAU_COLORS = _rgba.BASE, _rgba.TABLEAU
CSS4_COLORS = cnames = dict(CSS)


def get_named_colors_mapping() -> dict[str, Any]:
    return CSS4_COLORS | TABLEAU_COLORS | BASE_COLORS


def to_rgb(c: Any) -> tuple[float, float, float]:
    return to_rgba(c)[:3]


def to_hex(c: Any, keep_alpha: bool = False) -> str:
    return "#" + bytes(round(part * 255) for part in to_rgba(c)[: 4 if keep_alpha else 3]).hex()


rgb2hex, hex2color = to_hex, to_rgb


def to_rgba_array(c: Any, alpha: float | None = None) -> Array:
    return as_array([] if _rgba.is_none(c) else [to_rgba(color, alpha) for color in _rgba.several(c)], (-1, 4))


class ColorConverter:
    """The same functions by their older names, which networkx and seaborn use."""

    # What is put here changes the meaning of a letter.
    colors = _rgba.parsed
    to_rgb, to_rgba, to_rgba_array = staticmethod(to_rgb), staticmethod(to_rgba), staticmethod(to_rgba_array)


colorConverter = ColorConverter()


def same_color(c1: Any, c2: Any) -> bool:
    first, second = ([to_rgba(color) for color in _rgba.several(colors)] for colors in (c1, c2))
    return first * (len(second) if len(first) == 1 else 1) == second * (len(first) if len(second) == 1 else 1)


def _converted(colors: Any, name: str) -> Array:
    import colorsys

    values, shape = table(colors)
    if shape[-1:] != (3,):
        raise ValueError(f"Last dimension of input array must be 3; shape {shape} was found.")
    return as_array(list(map(getattr(colorsys, name), values[::3], values[1::3], values[2::3])), shape)


def rgb_to_hsv(arr: Any) -> Array:
    return _converted(arr, "rgb_to_hsv")


def hsv_to_rgb(hsv: Any) -> Array:
    return _converted(hsv, "hsv_to_rgb")


__getattr__ = lacking_in(__name__)
