"""Grids of values or colours as pictures, and image files."""

from __future__ import annotations

import _heimdall_plots as native

from matplotlib import _fonts, _saving
from matplotlib._data import plain, spaced, table
from matplotlib._lacking import lacking_in, one_of, unsupported
from matplotlib._painter import Painter
from matplotlib._rc import rcParams
from matplotlib.artist import Artist
from matplotlib.cm import ScalarMappable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._types import Array, ColormapLike, Properties


class AxesImage(Artist, ScalarMappable):
    _stored = Artist._stored | {"interpolation", "interpolation_stage", "resample", "filternorm", "filterrad"}
    _interpolation = "auto"
    _sides: Any = None
    # The value of a full channel.
    _full = 1

    def __init__(self, data: Any, origin: str | None = None) -> None:
        self.origin = one_of("origin", origin or rcParams["image.origin"], ("upper", "lower"))
        self._read(data)

    def _read(self, data: Any) -> None:
        try:
            values, shape = table(data)
        except TypeError:
            raise TypeError(
                f"Image data of dtype {getattr(data, 'dtype', 'object')} cannot be converted to float"
            ) from None
        shape = shape[:2] if shape[2:] == (1,) else shape
        if len(shape) < 2 or shape[2:] not in ((), (3,), (4,)):
            raise TypeError(f"Invalid shape {shape} for image data")
        self._values, self._shape = values, shape
        if len(shape) == 3 and values:
            is_whole = (
                data.dtype.kind in "iu"
                if hasattr(data, "dtype")
                else isinstance(plain(data[0][0][0]), int) and all(map(float.is_integer, values))
            )
            self._full = 255 if is_whole else 1

    def set_data(self, A: Any) -> None:
        self._read(A)
        self.changed()

    set_array = set_data

    def get_size(self) -> tuple[int, ...]:
        return self._shape[:2]

    def get_extent(self) -> list[float]:
        rows, columns = self._shape[:2]
        return self._sides or [
            -0.5,
            columns - 0.5,
            *((rows - 0.5, -0.5) if self.origin == "upper" else (-0.5, rows - 0.5)),
        ]

    def set_extent(self, extent: Any) -> None:
        left, right, bottom, top = extent
        self._sides = [*self.axes.xaxis._numbers([left, right]), *self.axes.yaxis._numbers([bottom, top])]
        self.axes._include(*self._data_points())
        for axis, ends in zip(self.axes._named("both"), self._data_points(), strict=True):
            axis._sticky_edges.update(ends)
            if axis._range.is_auto:
                axis._set_limits(ends[0], ends[1], auto=None)

    def _data_points(self) -> tuple[Any, Any]:
        return self.get_extent()[:2], self.get_extent()[2:]

    def _cells(self) -> bytes:
        is_each = getattr(self._alpha, "ndim", 0) or isinstance(self._alpha, list)
        alpha = 1 if self._alpha is None or is_each else self._alpha
        cells = (
            self._inks(self._values, alpha)
            if len(self._shape) == 2
            else native.pack_colors(self._values, self._shape[2], self._full, alpha)
        )
        if is_each:
            faded = bytearray(cells)
            faded[3::4] = bytes(
                round(own * share) for own, share in zip(cells[3::4], table(self._alpha)[0], strict=True)
            )
            return bytes(faded)
        return cells

    def _paint(self, painter: Painter) -> None:
        (rows, columns), (left, right, bottom, top), transform = (
            self._shape[:2],
            self.get_extent(),
            self.get_transform(),
        )
        if transform._bends:
            raise unsupported("imshow() on polar axes (use pcolormesh)")
        xs = transform._apply(spaced(left, right, columns + 1), [top] * (columns + 1))[0]
        ys = transform._apply(
            [left] * (rows + 1), spaced(*((top, bottom) if self.origin == "upper" else (bottom, top)), rows + 1)
        )[1]
        is_smooth = self._interpolation not in ("nearest", "none", "auto", "antialiased")
        if rows and columns:
            painter.mesh(xs, ys, self._cells(), is_smooth)


def imread(fname: Any, format: str | None = None) -> Array:
    """A PNG gives floats from 0 to 1, and the other formats give bytes."""
    del format
    import numpy

    if hasattr(fname, "read"):
        content = fname.read()
    else:
        with open(fname, "rb") as file:
            content = file.read()
    width, height, channels, pixels = native.decode(content)
    image = numpy.frombuffer(pixels, dtype="uint8").reshape((height, width, channels)[: 3 if channels > 1 else 2])
    return image.astype("float32") / 255 if content.startswith(b"\x89PNG") else image.copy()


def imsave(
    fname: Any,
    arr: Any,
    vmin: float | None = None,
    vmax: float | None = None,
    cmap: ColormapLike | None = None,
    format: str | None = None,
    origin: str | None = None,
    dpi: float = 100,
    *,
    pil_kwargs: Properties | None = None,
) -> None:
    image, painter = AxesImage(arr, origin), Painter(dpi)
    image._color_by(cmap, None, vmin, vmax)
    rows, columns = image.get_size()
    painter.mesh(
        spaced(0, columns, columns + 1),
        spaced(*((rows, 0) if image.origin == "upper" else (0, rows)), rows + 1),
        image._cells(),
    )
    target, kind = _saving.kind_of(fname, format)
    if kind == "pdf":
        raise unsupported("imsave() to PDF")
    _saving.write(
        target, _fonts.render(painter.items, (0, 0, columns, rows), dpi, kind, (pil_kwargs or {}).get("quality", 90))
    )


__getattr__ = lacking_in(__name__)
