"""Grids of values, as coloured cells."""

from __future__ import annotations

from matplotlib._data import added, interleaved, numbers, ramp, scaled, table
from matplotlib._lacking import one_of
from matplotlib._locators import MaxNLocator
from matplotlib._rc import rcParams
from matplotlib.artist import canonical
from matplotlib.collections import QuadMesh
from matplotlib.image import AxesImage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._data import Column
    from matplotlib._types import ArrayLike, ColormapLike, NormLike, Properties
    from matplotlib.axes import Axes


def imshow(
    axes: Axes,
    /,
    X: ArrayLike,
    cmap: ColormapLike | None = None,
    norm: NormLike | None = None,
    *,
    aspect: Any = None,
    interpolation: str | None = None,
    vmin: float | None = None,
    vmax: float | None = None,
    origin: str | None = None,
    extent: Any = None,
    **props: Any,
) -> AxesImage:
    image = AxesImage(X, origin)
    image._color_by(cmap, norm, vmin, vmax)
    image._set(canonical(props) | {"interpolation": interpolation or rcParams["image.interpolation"]})
    axes.set_aspect(rcParams["image.aspect"] if aspect is None else aspect)
    axes.add_artist(image).set_extent(image.get_extent() if extent is None else extent)
    return image


def matshow(axes: Axes, /, Z: ArrayLike, **options: Any) -> AxesImage:
    usual: Properties = {"origin": "upper", "interpolation": "nearest", "aspect": "equal"}
    image = imshow(axes, Z, **usual | options)
    axes.xaxis.tick_top()
    axes.xaxis.set_ticks_position("both")
    for axis in axes._named("both"):
        axis.set_major_locator(MaxNLocator(9, steps=[1, 2, 5, 10], integer=True))
    return image


def spy(axes: Axes, /, Z: ArrayLike, precision: float = 0, **options: Any) -> AxesImage:
    values, (_, columns) = table(Z)
    rows = [[abs(value) > precision for value in values[at : at + columns]] for at in range(0, len(values), columns)]
    return matshow(axes, rows, **{"cmap": "binary", "vmin": 0, "vmax": 1} | options)


def edges_of(middles: Column) -> Column:
    """Half way between neighbours, and as far again at the ends."""
    if len(middles) < 2:
        return middles * 2
    inner = scaled(added(middles[:-1], middles[1:]), 0.5)
    return numbers([2 * middles[0] - inner[0]]) + inner + numbers([2 * middles[-1] - inner[-1]])


def corners_of(middles: Column, columns: int) -> Column:
    rows = [edges_of(middles[at : at + columns]) for at in range(0, len(middles), columns)]
    return interleaved(*(edges_of(numbers([row[at] for row in rows])) for at in range(columns + 1)))


def pcolormesh(
    axes: Axes,
    /,
    *args: Any,
    cmap: ColormapLike | None = None,
    norm: NormLike | None = None,
    vmin: float | None = None,
    vmax: float | None = None,
    shading: str | None = None,
    **props: Any,
) -> QuadMesh:
    if len(args) not in (1, 3):
        raise TypeError(f"pcolormesh() takes 1 or 3 positional arguments but {len(args)} were given")
    shape = table(args[-1])[1]
    if len(shape) != 2:
        raise ValueError(f"the values of a mesh must have two dimensions, not the shape {shape}")
    rows, columns = shape
    is_centred = one_of("shading", shading, (None, "auto", "flat", "nearest", "gouraud")) in ("nearest", "gouraud")
    xs, ys, is_upright = ramp(columns + (not is_centred)), ramp(rows + (not is_centred)), True
    size = len(ys), len(xs)
    if len(args) == 3:
        (xs, x_shape), (ys, y_shape) = axes.xaxis._range.convert(args[0]), axes.yaxis._range.convert(args[1])
        size = y_shape[0], x_shape[-1]
        xs, ys = xs if len(x_shape) == 2 else xs * size[0], ys if len(y_shape) == 2 else interleaved(*[ys] * size[1])
        is_upright = xs == xs[: size[1]] * size[0] and ys == interleaved(*[ys[:: size[1]]] * size[1])
        xs, ys = (xs[: size[1]], ys[:: size[1]]) if is_upright else (xs, ys)
    if size == shape and shading != "flat":
        xs, ys = (edges_of(each) if is_upright else corners_of(each, columns) for each in (xs, ys))
    elif size != (rows + 1, columns + 1) or is_centred:
        raise TypeError(
            f"Dimensions of C {shape} should be one smaller than X({size[1]}) and Y({size[0]}) while using "
            "shading='flat' see help(pcolormesh)"
        )
    mesh = QuadMesh(xs, ys, is_upright, shading == "gouraud", **props)
    mesh._color_by(cmap, norm, vmin, vmax)
    mesh.set_array(args[-1])
    for axis, ends in zip(axes._named("both"), mesh._data_points(), strict=True):
        axis._sticky_edges.update(ends)
    return axes.add_collection(mesh)


def pcolor(axes: Axes, /, *args: Any, **options: Any) -> QuadMesh:
    return pcolormesh(axes, *args, **options)
