"""Outlines behind text and lines. The other effects are ignored, with a warning."""

from __future__ import annotations

from matplotlib._lacking import cosmetic, lacking_in
from matplotlib.artist import canonical

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Normal:
    pass


class Stroke:
    def __init__(self, offset: Any = (0, 0), **look: Any) -> None:
        look = canonical(look)
        self._halo = look.get("foreground", "black"), look.get("linewidth", 1.0), look.get("alpha")


class withStroke(Stroke):
    pass


class SimplePatchShadow:
    def __init__(self, *args: Any, **look: Any) -> None:
        cosmetic(f"patheffects.{type(self).__name__}")


class withSimplePatchShadow(SimplePatchShadow):
    pass


class SimpleLineShadow(SimplePatchShadow):
    pass


__getattr__ = lacking_in(__name__)
