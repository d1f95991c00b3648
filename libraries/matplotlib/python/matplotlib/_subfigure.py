"""A part of a figure that is laid out as a figure of its own."""

from __future__ import annotations

from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotParams, span
from matplotlib.patches import Rectangle
from matplotlib.transforms import _Into

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._painter import Box
    from matplotlib._types import Color, File
    from matplotlib.axes import Axes
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.gridspec import SubplotSpec


def shared(name: str) -> Any:
    """An attribute that the whole figure keeps."""
    return property(lambda self: getattr(self._root, name), lambda self, value: setattr(self._root, name, value))


def share_of(spec: SubplotSpec, area: Box) -> Box:
    """A cell of a grid that has no margins, and only the gaps that were asked for."""
    grid = spec._grid
    area = share_of(grid._parent, area) if grid._parent else area
    left, right = span(area[0], area[2], grid._widths, grid._given.get("wspace", 0), spec.colspan)
    top, bottom = span(area[3], area[1], grid._heights, grid._given.get("hspace", 0), spec.rowspan)
    return left, bottom, right, top


class SubFigure(Figure):
    _version = shared("_version")
    _dpi = shared("_dpi")
    _size = shared("_size")
    _engine = shared("_engine")
    _current = shared("_current")
    canvas = shared("canvas")
    dpi_scale_trans = shared("dpi_scale_trans")

    def __init__(
        self,
        parent: Figure,
        subplotspec: SubplotSpec,
        *,
        facecolor: Color | None = None,
        edgecolor: Color | None = None,
        linewidth: float = 0.0,
        frameon: bool | None = None,
        **props: Any,
    ) -> None:
        self.figure, self._root, self._parent, self._spec = self, parent._root, parent, subplotspec
        self._frameon = frameon is not False
        face = "none" if facecolor is None else facecolor
        edge = parent.get_edgecolor() if edgecolor is None else edgecolor
        self.patch = Rectangle((0, 0), 1, 1, facecolor=face, edgecolor=edge, linewidth=linewidth)._adopt(self, None)
        self.transFigure = self.transSubfigure = _Into(self._box)
        self.clear()
        self.subplotpars, self._adjusted = SubplotParams(**vars(parent.subplotpars)), set(parent._adjusted)
        self._set(props)

    def __repr__(self) -> str:
        return f"<SubFigure with {len(self.axes)} Axes>"

    __str__ = __repr__

    @property
    def axes(self) -> list[Axes]:  # type: ignore[override]
        return list(self._axes)

    def _box(self) -> Box:
        return self._parent.transFigure._box(share_of(self._spec, self._parent._free_area))

    _outline_box = _box

    def savefig(self, /, fname: File | PdfPages, **options: Any) -> None:
        self._root.savefig(fname, **options)

    def _snapshot(self, longest: int) -> bytes:
        return self._root._snapshot(longest)
