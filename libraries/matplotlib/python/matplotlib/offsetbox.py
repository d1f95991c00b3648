"""Text that keeps to a corner of its axes, and the parts of a legend."""

from __future__ import annotations

from matplotlib._lacking import lacking_in
from matplotlib.artist import Artist
from matplotlib.legend import anchored
from matplotlib.text import Text
from matplotlib.transforms import box_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from matplotlib._types import MaybeNone
    from matplotlib.patches import FancyBboxPatch
    from matplotlib.text import Block
    from matplotlib.transforms import Transform


class AnchoredText(Text):
    zorder = 5

    def __init__(
        self,
        s: object,
        loc: Any,
        *,
        pad: float = 0.4,
        borderpad: float = 0.5,
        prop: Any = None,
        frameon: bool = True,
        bbox_to_anchor: Any = None,
        bbox_transform: Transform | None = None,
        **props: Any,
    ) -> None:
        super().__init__(0, 0, s, **(prop or {}) | props)
        self._loc, self._border, self._within = loc, borderpad, (bbox_to_anchor, bbox_transform)
        self.set_bbox({"boxstyle": f"square,pad={pad}", "facecolor": "white", "edgecolor": "black", "visible": frameon})
        self.patch: FancyBboxPatch | MaybeNone = self._bbox_patch
        self.txt = self

    def _block(self) -> Block:
        (bounds, transform), block = self._within, self._lay_out(0, 0)
        box = self.axes._box() if bounds is None else transform._box(box_of(bounds)) if transform else box_of(bounds)
        left, bottom, _, _ = anchored(box, (self._border + self.patch._pad()) * block.font[0], self._loc, *block.size)
        return self._lay_out(left, bottom, "left", "bottom")


class OffsetBox(Artist):
    """A part of a legend. It tells what is in it, and the legend does the laying out."""

    width: float | None = None

    def __init__(self, children: Sequence[Artist]) -> None:
        self._parts = list(children)

    def get_children(self) -> list[Artist]:
        return self._parts

    def set_width(self, width: float) -> None:
        self.width = width


class VPacker(OffsetBox):
    pass


__getattr__ = lacking_in(__name__)
