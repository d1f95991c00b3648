"""Small axes inside another."""

from __future__ import annotations

from matplotlib._arrows import ConnectionPatch
from matplotlib._lacking import lacking_in
from matplotlib._rc import rcParams
from matplotlib.legend import anchored
from matplotlib.patches import Rectangle
from matplotlib.transforms import box_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib.axes import Axes
    from matplotlib.patches import Patch
    from matplotlib.transforms import Transform

# Of a box, by their codes.
_CORNERS = {1: (1, 1), 2: (0, 1), 3: (0, 0), 4: (1, 0)}


def inset_axes(
    parent_axes: Axes,
    width: Any,
    height: Any,
    loc: Any = "upper right",
    bbox_to_anchor: Any = None,
    bbox_transform: Transform | None = None,
    borderpad: float = 0.5,
) -> Axes:
    """The sizes are in inches, or are percentages."""
    figure, pad = parent_axes.figure, borderpad * rcParams["font.size"] / 72

    def locate() -> Any:
        box = parent_axes._box() if bbox_to_anchor is None else box_of(bbox_to_anchor)
        box = box if bbox_transform is None or bbox_to_anchor is None else bbox_transform._box(box)
        across, up = (
            float(size[:-1]) / 100 * (box[index + 2] - box[index]) if isinstance(size, str) else size * figure._dpi
            for index, size in enumerate((width, height))
        )
        return anchored(box, pad * figure._dpi, loc, across, up)

    inset = parent_axes.inset_axes((0, 0, 1, 1))
    inset._locate = locate
    return inset


def mark_inset(parent_axes: Axes, inset_axes: Axes, loc1: int, loc2: int, **look: Any) -> tuple[Patch, ...]:
    xs, ys = inset_axes.get_xlim(), inset_axes.get_ylim()
    frame = Rectangle(
        (xs[0], ys[0]), xs[1] - xs[0], ys[1] - ys[0], **{"fill": "fc" in look or "facecolor" in look} | look
    )
    ends = (_CORNERS[loc] for loc in (loc1, loc2))
    lines = [
        ConnectionPatch((xs[a], ys[b]), (a, b), parent_axes.transData, inset_axes.transAxes, **look) for a, b in ends
    ]
    return tuple(map(parent_axes.add_artist, (frame, *lines)))


__getattr__ = lacking_in(__name__)
