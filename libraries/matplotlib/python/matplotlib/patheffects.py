"""Outlines and shadows behind text and lines."""

from __future__ import annotations

import math

from matplotlib._data import scaled
from matplotlib._lacking import cosmetic, lacking_in
from matplotlib._rgba import ink, to_rgba
from matplotlib.artist import canonical

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._painter import Painter
    from matplotlib._types import Color
    from matplotlib.lines import Line2D


class Normal:
    """The artist itself, which is always drawn, after its effects."""

    def _paint_line(self, _painter: Painter, _xs: Any, _ys: Any, _line: Line2D, _cap: str, _join: str, /) -> None:
        pass

    def _text_copies(self, _color: Color, /) -> list[tuple[float, float, bytes]]:
        """The offset in points, and the colour, of each copy to draw behind text of that colour."""
        return []


class Stroke(Normal):
    def __init__(self, offset: tuple[float, float] = (0, 0), **look: Any) -> None:
        self._offset, self._look = offset, canonical(look)
        for name in self._look:
            if name not in ("foreground", "linewidth", "alpha", "capstyle", "joinstyle"):
                cosmetic(f"a path effect's {name}")

    def _ink(self, color: Color) -> bytes:
        return ink(self._look.get("foreground", color), self._look.get("alpha"))

    def _paint_line(self, painter: Painter, xs: Any, ys: Any, line: Line2D, cap: str, join: str, /) -> None:
        look, (dx, dy) = self._look, self._offset
        xs, ys = scaled(xs, 1, dx * painter.point), scaled(ys, 1, dy * painter.point)
        width, ends = look.get("linewidth", line._linewidth), (look.get("capstyle", cap), look.get("joinstyle", join))
        painter.line(xs, ys, self._ink(line._color), width, line._linestyle, *ends)

    def _text_copies(self, color: Color, /) -> list[tuple[float, float, bytes]]:
        (dx, dy), reach = self._offset, self._look.get("linewidth", 0) / 2
        angles = [step * math.pi / 4 for step in range(8 if reach else 1)]
        return [(dx + reach * math.cos(angle), dy + reach * math.sin(angle), self._ink(color)) for angle in angles]


class withStroke(Stroke):
    pass


class SimpleLineShadow(Stroke):
    def __init__(
        self,
        offset: tuple[float, float] = (2, -2),
        shadow_color: Color | None = "k",
        alpha: float = 0.3,
        rho: float = 0.3,
        **look: Any,
    ) -> None:
        super().__init__(offset, **{"foreground": shadow_color, "alpha": alpha} | look)
        self._rho = rho

    def _ink(self, color: Color) -> bytes:
        return super()._ink([part * self._rho for part in to_rgba(color)[:3]])


class SimplePatchShadow(SimpleLineShadow):
    def __init__(
        self,
        offset: tuple[float, float] = (2, -2),
        shadow_rgbFace: Color | None = None,
        alpha: float | None = None,
        rho: float = 0.3,
        **look: Any,
    ) -> None:
        super().__init__(offset, shadow_rgbFace, 0.3 if alpha is None else alpha, rho, **look)


class withSimplePatchShadow(SimplePatchShadow):
    pass


__getattr__ = lacking_in(__name__)
