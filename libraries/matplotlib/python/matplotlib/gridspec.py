"""Grids of subplots."""

from __future__ import annotations

from matplotlib._lacking import lacking_in
from matplotlib._rc import rcParams

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._painter import Box
    from matplotlib._types import Properties
    from matplotlib.figure import Figure
    from matplotlib.transforms import Bbox

PARAMETERS = ("left", "bottom", "right", "top", "wspace", "hspace")


class SubplotParams:
    left: float
    bottom: float
    right: float
    top: float
    wspace: float
    hspace: float

    def __init__(self, **values: float | None) -> None:
        self.update(**{name: rcParams["figure.subplot." + name] for name in PARAMETERS})
        self.update(**values)

    def update(self, **values: float | None) -> None:
        if unknown := [name for name in values if name not in PARAMETERS]:
            raise TypeError(f"update() got an unexpected keyword argument {unknown[0]!r}")
        new = vars(self) | {name: value for name, value in values.items() if value is not None}
        for low, high in (("left", "right"), ("bottom", "top")):
            if new[low] >= new[high]:
                raise ValueError(f"{low} cannot be >= {high}")
        vars(self).update(new)


def span(start: float, end: float, ratios: list[float], space: float, cells: range) -> tuple[float, float]:
    """The ends of some cells in a row. `space` is a share of the mean cell."""
    mean = (end - start) / (len(ratios) + space * (len(ratios) - 1))
    unit = mean * len(ratios) / sum(ratios)
    first = start + sum(ratios[: cells.start]) * unit + cells.start * space * mean
    return first, first + sum(ratios[cells.start : cells.stop]) * unit + (len(cells) - 1) * space * mean


class GridSpec:
    # The cell that it fills, if it is in another grid.
    _parent: SubplotSpec | None = None

    def __init__(
        self,
        nrows: int,
        ncols: int,
        figure: Figure | None = None,
        *,
        width_ratios: Any = None,
        height_ratios: Any = None,
        **params: float | None,
    ) -> None:
        for name, count in (("rows", nrows), ("columns", ncols)):
            if not hasattr(count, "__index__") or count < 1:
                raise ValueError(f"Number of {name} must be a positive integer, not {count!r}")
        self.nrows, self.ncols, self.figure = int(nrows), int(ncols), figure
        self._widths = [1] * ncols if width_ratios is None else list(width_ratios)
        self._heights = [1] * nrows if height_ratios is None else list(height_ratios)
        for name, noun, ratios, count in (
            ("width", "columns", self._widths, ncols),
            ("height", "rows", self._heights, nrows),
        ):
            if len(ratios) != count:
                raise ValueError(
                    f"Expected the given number of {name} ratios to match the number of {noun} of the grid"
                )
        # What the user gave, and what a layout found for the rest.
        self._given: dict[str, float] = {}
        self._fitted: dict[str, float] = {}
        self.update(**params)

    def update(self, **params: float | None) -> None:
        if unknown := [name for name in params if name not in PARAMETERS]:
            raise TypeError(f"GridSpec got an unexpected keyword argument {unknown[0]!r}")
        self._given |= {name: value for name, value in params.items() if value is not None}
        if self.figure is not None:
            self.figure._touch()

    def get_geometry(self) -> tuple[int, int]:
        return self.nrows, self.ncols

    def get_width_ratios(self) -> list[float]:
        return self._widths

    def get_height_ratios(self) -> list[float]:
        return self._heights

    def tight_layout(self, figure: Figure, **options: Any) -> None:
        figure.tight_layout(**options)

    def _params(self, figure: Figure) -> dict[str, float]:
        params = vars(figure.subplotpars) | self._fitted | self._given
        return params | dict(zip(PARAMETERS, self._parent._frame(figure), strict=False)) if self._parent else params

    def __getitem__(self, key: Any) -> SubplotSpec:
        def ends(index: Any, count: int) -> tuple[int, int]:
            cells = (
                range(count)[index]
                if isinstance(index, slice)
                else range(count)[index:][:1]
                if -count <= index < count
                else range(0)
            )
            if not cells:
                raise IndexError(f"index {index} is out of bounds for GridSpec with size {count}")
            return cells[0], cells[-1]

        if not isinstance(key, tuple):
            return SubplotSpec(self, *ends(key, self.nrows * self.ncols))
        (top, bottom), (left, right) = ends(key[0], self.nrows), ends(key[1], self.ncols)
        return SubplotSpec(self, top * self.ncols + left, bottom * self.ncols + right)

    def subplots(
        self, *, sharex: Any = False, sharey: Any = False, squeeze: bool = True, subplot_kw: Properties | None = None
    ) -> Any:
        if self.figure is None:
            raise ValueError("GridSpec.subplots() only works for GridSpecs created with a parent figure")
        rows: list[list[Any]] = []
        for row in range(self.nrows):
            rows.append([])
            for column in range(self.ncols):
                shared = {}
                for name, how in (("sharex", sharex), ("sharey", sharey)):
                    places = {
                        True: (0, 0),
                        "all": (0, 0),
                        "row": (row, 0),
                        "col": (0, column),
                        False: (row, column),
                        "none": (row, column),
                    }
                    if how not in places:
                        raise ValueError(
                            f"{how!r} is not a valid value for {name}; supported values are 'all', 'row', 'col', "
                            "'none', False, True"
                        )
                    if places[how] != (row, column):
                        shared[name] = rows[places[how][0]][places[how][1]]
                rows[-1].append(self.figure.add_subplot(self[row, column], **shared, **subplot_kw or {}))
        every = [axes for row in rows for axes in row]
        for axes in every:
            axes._hide_inner_labels(sharex in (True, "all", "col"), sharey in (True, "all", "row"))
        return self._arranged(every, squeeze)

    def _arranged(self, every: list[Any], squeeze: bool) -> Any:
        """One thing for each cell, as an array of the grid's shape."""
        if squeeze and len(every) == 1:
            return every[0]
        import numpy

        grid = numpy.empty(len(every), dtype=object)
        for index, each in enumerate(every):
            grid[index] = each
        return grid if squeeze and 1 in (self.nrows, self.ncols) else grid.reshape(self.nrows, self.ncols)


class GridSpecFromSubplotSpec(GridSpec):
    def __init__(self, nrows: int, ncols: int, subplot_spec: SubplotSpec, **options: Any) -> None:
        super().__init__(nrows, ncols, subplot_spec._grid.figure, **options)
        self._parent = subplot_spec


class SubplotSpec:
    def __init__(self, gridspec: GridSpec, num1: int, num2: int | None = None) -> None:
        self._grid, self.num1, self.num2 = gridspec, num1, num1 if num2 is None else num2
        (top, left), (bottom, right) = divmod(self.num1, gridspec.ncols), divmod(self.num2, gridspec.ncols)
        self.rowspan, self.colspan = range(top, bottom + 1), range(min(left, right), max(left, right) + 1)

    def get_gridspec(self) -> GridSpec:
        return self._grid

    def get_geometry(self) -> tuple[int, int, int, int]:
        return self._grid.nrows, self._grid.ncols, self.num1, self.num2

    def is_first_row(self) -> bool:
        return self.rowspan.start == 0

    def is_last_row(self) -> bool:
        return self.rowspan.stop == self._grid.nrows

    def is_first_col(self) -> bool:
        return self.colspan.start == 0

    def is_last_col(self) -> bool:
        return self.colspan.stop == self._grid.ncols

    def subgridspec(self, nrows: int, ncols: int, **options: Any) -> GridSpec:
        return GridSpecFromSubplotSpec(nrows, ncols, self, **options)

    def _frame(self, figure: Figure) -> Box:
        """In shares of the figure."""
        grid, params = self._grid, self._grid._params(figure)
        left, right = span(params["left"], params["right"], grid._widths, params["wspace"], self.colspan)
        top, bottom = span(params["top"], params["bottom"], grid._heights, params["hspace"], self.rowspan)
        return left, bottom, right, top

    def get_position(self, figure: Figure) -> Bbox:
        from matplotlib.transforms import Bbox

        return Bbox.from_extents(*self._frame(figure))


__getattr__ = lacking_in(__name__)
