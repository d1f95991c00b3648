"""Collects what artists draw, in pixels, as the items that src/scene.rs reads."""

from __future__ import annotations

from matplotlib._lacking import one_of
from matplotlib._rgba import CLEAR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, TypeAlias

    # Left, bottom, right and top.
    Box: TypeAlias = tuple[float, float, float, float]

STYLE_NAMES = {"solid": "-", "dashed": "--", "dashdot": "-.", "dotted": ":", "none": "None", "": "None", " ": "None"}
DASHES = {"-": (), "--": (3.7, 1.6), "-.": (6.4, 1.6, 1.0, 1.6), ":": (1.0, 1.65), "None": ()}


def line_style(style: Any) -> Any:
    """The short name of a style, or its offset and dashes."""
    if isinstance(style, str):
        return STYLE_NAMES.get(style) or one_of("ls", style, [*DASHES, *STYLE_NAMES])
    if style is None:
        return "-"
    offset, dashes = style
    return offset or 0, tuple(dashes or ())


def union(boxes: Iterable[Box | None]) -> Box | None:
    present = [box for box in boxes if box]
    if len(present) < 2:
        return present[0] if present else None
    lefts, bottoms, rights, tops = zip(*present, strict=True)
    return min(lefts), min(bottoms), max(rights), max(tops)


def around(box: Box, *others: Box | None) -> Box:
    return union([box, *others]) or box


def padded(box: Box, pad: float) -> Box:
    return box[0] - pad, box[1] - pad, box[2] + pad, box[3] + pad


def corners(box: Box) -> tuple[tuple[float, ...], tuple[float, ...]]:
    left, bottom, right, top = box
    return (left, right, right, left), (bottom, bottom, top, top)


def rounded(box: Box, radius: float) -> tuple[list[float], list[float], bytes]:
    left, bottom, right, top = box
    radius = min(radius, abs(right - left) / 2, abs(top - bottom) / 2)
    near, far, low, high = left + radius, right - radius, bottom + radius, top - radius
    xs = [near, far, right, right, right, right, far, near, left, left, left, left, near]
    ys = [bottom, bottom, bottom, low, high, top, top, top, top, high, low, bottom, bottom]
    return xs, ys, b"\1" + b"\2\3\3" * 4


class Painter:
    def __init__(self, dpi: float) -> None:
        self.items: list[tuple[Any, ...]] = []
        # The pixels in a point.
        self.point = dpi / 72
        self.clip: Any = None

    def confine(self, outline: Any) -> None:
        if outline is not self.clip:
            self.clip = outline
            self.items.append(("unclip",) if outline is None else ("clip", outline[0], outline[1], b"", True))

    def shape(
        self,
        xs: Any,
        ys: Any,
        fill: bytes = CLEAR,
        edge: bytes = CLEAR,
        width: float = 0.0,
        style: Any = "-",
        *,
        codes: bytes = b"",
        closed: bool = True,
        hatch: str | None = None,
        hatch_ink: bytes = CLEAR,
        crisp: bool = False,
        cap: str = "butt",
        join: str = "miter",
    ) -> None:
        """`width` is in points."""
        width = 0.0 if style == "None" else width * self.point
        offset, dashes = (0, DASHES[style]) if isinstance(style, str) else style
        dashes = dashes and [length * width for length in dashes]
        look = (fill, edge, width, dashes, offset * width, hatch or "", hatch_ink, crisp, cap, join)
        self.items.append(("shape", xs, ys, codes, closed, *look))

    def line(
        self, xs: Any, ys: Any, ink: bytes, width: float, style: Any = "-", cap: str = "butt", join: str = "round"
    ) -> None:
        self.shape(xs, ys, CLEAR, ink, width, style, closed=False, cap=cap, join=join)

    def markers(self, outline: Any, xs: Any, ys: Any, sizes: Any, fills: bytes, edges: bytes, widths: Any) -> None:
        """Sizes and widths are in pixels."""
        self.items.append(("markers", *outline, xs, ys, sizes, fills, edges, widths))

    def mesh(self, xs: Any, ys: Any, cells: bytes, smooth: bool = False) -> None:
        self.items.append(("mesh", xs, ys, cells, smooth))
