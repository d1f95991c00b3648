"""Axes that keep to the side of another."""

from __future__ import annotations

from matplotlib._lacking import lacking_in, one_of
from matplotlib.spines import SIDES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib.axes import Axes


class AxesDivider:
    def __init__(self, axes: Axes) -> None:
        self._axes = axes

    def append_axes(self, position: str, size: Any, pad: Any = None, **props: Any) -> Axes:
        """`size` and `pad` are in inches, or are percentages of the axes."""
        parent, side = self._axes, SIDES.index(one_of("position", position, SIDES))

        def locate() -> Any:
            box = list(parent._box())
            length, sign = box[side % 2 + 2] - box[side % 2], 1 if side > 1 else -1
            gap, depth = (
                float(amount[:-1]) / 100 * length if isinstance(amount, str) else amount * parent.figure._dpi
                for amount in (0.2 if pad is None else pad, size)
            )
            box[side - 2], box[side] = box[side] + sign * gap, box[side] + sign * (gap + depth)
            return tuple(box)

        made = parent.figure.add_axes((0, 0, 1, 1), **props)
        made._locate, made._parent = locate, parent
        return made


make_axes_locatable = AxesDivider


__getattr__ = lacking_in(__name__)
