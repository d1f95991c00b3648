"""The shapes of markers, each about one unit across."""

from __future__ import annotations

import math

from matplotlib._data import NAN, as_points, is_many, points, scaled
from matplotlib._lacking import cosmetic, lacking_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib.path import Path
    from matplotlib.transforms import Transform

NONE = ("None", "none", "", " ", None)
LETTERS = ".,ov^<>12348spP*hH+xXDd|_"
TICKLEFT, TICKRIGHT, TICKUP, TICKDOWN, CARETLEFT, CARETRIGHT, CARETUP, CARETDOWN = range(8)
TURNS = {"^": 0, "<": 90, "v": 180, ">": 270, "2": 0, "3": 90, "1": 180, "4": 270}

outlines: dict[Any, Any] = {}


def circle(radius: float) -> tuple[Any, Any, bytes, bool]:
    handle = 0.5523
    xs = [1, 1, handle, 0, -handle, -1, -1, -1, -handle, 0, handle, 1, 1]
    return scaled(xs, radius), scaled(xs[9:] + xs[1:10], radius), b"\1" + b"\4" * 12, True


def turned(xs: Any, ys: Any, degrees: float, closed: bool = True) -> tuple[Any, Any, bytes, bool]:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    pairs = list(zip(xs, ys, strict=True))
    return [x * cos - y * sin for x, y in pairs], [x * sin + y * cos for x, y in pairs], b"", closed


def star(count: int, radii: tuple[float, ...] = (0.5,), degrees: float = 0) -> tuple[Any, Any, bytes, bool]:
    total = count * len(radii)
    spokes = [(radii[index % len(radii)], math.tau * index / total) for index in range(total)]
    return turned([-r * math.sin(at) for r, at in spokes], [r * math.cos(at) for r, at in spokes], degrees)


def named(marker: Any) -> Any:
    if marker in ("o", "."):
        return circle(0.5 if marker == "o" else 0.25)
    if marker in ("s", ",", "D", "d"):
        xs, ys, *rest = turned((-0.5, 0.5, 0.5, -0.5), (-0.5, -0.5, 0.5, 0.5), 45 if marker in "Dd" else 0)
        return scaled(xs, 0.6 if marker == "d" else 1), ys, *rest
    if marker in ("^", "<", "v", ">"):
        return turned((0, -0.5, 0.5), (0.5, -0.5, -0.5), TURNS[marker])
    if marker in TURNS:
        return turned((0, 0, -0.4, NAN, 0, 0.4), (0.5, 0, -0.25, NAN, 0, -0.25), TURNS[marker], False)
    if marker in ("+", "x"):
        arm = 0.5 if marker == "+" else 0.707
        return turned((-arm, arm, NAN, 0, 0), (0, 0, NAN, -arm, arm), 0 if marker == "+" else 45, False)
    if marker in ("|", "_"):
        return turned((-0.5, 0.5), (0, 0), 90 if marker == "|" else 0, False)
    if marker in ("P", "X"):
        near, far = (1 / 6, 0.5) if marker == "P" else (0.177, 0.53)
        xs = [-near, near, near, far, far, near, near, -near, -near, -far, -far, -near]
        return turned(xs, xs[9:] + xs[:9], 0 if marker == "P" else 45)
    if marker in range(4):
        return turned((0, 1), (0, 0), (180, 0, 90, 270)[marker], False)
    if marker in range(4, 12):
        return turned((-0.5, 0, 0.5), (-0.75, 0, -0.75) if marker < 8 else (0, 0.75, 0), (90, 270, 0, 180)[marker % 4])
    polygons = {"p": (5, 0), "h": (6, 0), "H": (6, 30), "8": (8, 22.5)}
    if marker in polygons:
        return star(polygons[marker][0], degrees=polygons[marker][1])
    if marker == "*":
        return star(5, (0.5, 0.191))
    if isinstance(marker, str) and marker.startswith("$"):
        cosmetic("a marker made of text")
        return circle(0.5)
    raise ValueError(f"Unrecognized marker style {marker!r}")


def outline(marker: Any) -> Any:
    """The xs, the ys, the path codes, and whether it has an inside. None if there is no marker."""
    if isinstance(marker, MarkerStyle):
        return outline(marker.get_marker())
    if isinstance(marker, tuple) and len(marker) in (2, 3) and not is_many(marker[0]):
        return star(marker[0], ((0.5,), (0.5, 0.25), (0.5, 0.0))[marker[1]], marker[2] if len(marker) > 2 else 0)
    if is_many(marker) or hasattr(marker, "_codes"):
        xs, ys = points(marker) if is_many(marker) else (marker._xs, marker._ys)
        factor = 0.5 / max(map(abs, xs + ys))
        return scaled(xs, factor), scaled(ys, factor), getattr(marker, "_codes", b""), True
    if marker not in outlines:
        outlines[marker] = None if marker in NONE else named(marker)
    return outlines[marker]


class MarkerStyle:
    filled_markers = tuple(".ov^<>8sp*hHDdPX")

    def __init__(self, marker: Any, fillstyle: str | None = None) -> None:
        if fillstyle not in (None, "full"):
            cosmetic("MarkerStyle's fillstyle")
        self._marker = marker

    def get_marker(self) -> Any:
        return self._marker

    def is_filled(self) -> bool:
        return bool((found := outline(self._marker)) and found[3])

    def get_path(self) -> Path:
        from matplotlib.path import Path

        xs, ys, codes, _ = outline(self._marker) or ((), (), b"", False)
        return Path(as_points(xs, ys), codes or None)

    def get_transform(self) -> Transform:
        from matplotlib.transforms import IdentityTransform

        return IdentityTransform()


__getattr__ = lacking_in(__name__)
