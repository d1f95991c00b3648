"""Charts of values at scattered points."""

from __future__ import annotations

import numpy as np

from matplotlib._charts.fields import contours
from matplotlib._lacking import cosmetic, one_of
from matplotlib.collections import PolyCollection
from matplotlib.tri import Triangulation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._types import ArrayLike, ColormapLike, NormLike
    from matplotlib.axes import Axes
    from matplotlib.contour import QuadContourSet
    from matplotlib.lines import Line2D


def mesh_of(args: tuple[Any, ...], options: dict[str, Any]) -> tuple[Triangulation, tuple[Any, ...]]:
    """From `triangulation` or `x, y, [triangles]`, with the arguments that follow."""
    if isinstance(args[0], Triangulation):
        return args[0], args[1:]
    count = 3 if len(args) > 2 and np.ndim(args[2]) == 2 else 2
    triangles = args[2] if count == 3 else options.pop("triangles", None)
    return Triangulation(args[0], args[1], triangles, options.pop("mask", None)), args[count:]


def triplot(axes: Axes, /, *args: Any, **props: Any) -> list[Line2D]:
    mesh, style = mesh_of(args, props)
    ends = (np.column_stack([at[mesh.edges], np.full(len(mesh.edges), np.nan)]).ravel() for at in (mesh.x, mesh.y))
    (line,) = axes.plot(*ends, *style, **props)
    props.update(linestyle="None", color=line.get_color(), label=None)
    marks = axes.plot(mesh.x, mesh.y, *style, **props)
    line.set_marker("None")
    line.set_linestyle(line._linestyle if line._linestyle != "None" else "-")
    return [line, *marks]


def tripcolor(
    axes: Axes,
    /,
    *args: Any,
    facecolors: ArrayLike | None = None,
    shading: str = "flat",
    cmap: ColormapLike | None = None,
    norm: NormLike | None = None,
    vmin: float | None = None,
    vmax: float | None = None,
    **props: Any,
) -> PolyCollection:
    if one_of("shading", shading, ("flat", "gouraud")) == "gouraud":
        cosmetic("tripcolor's gouraud shading")
    mesh, rest = mesh_of(args, props)
    values, corners = np.asarray(rest[0] if facecolors is None else facecolors, float), mesh.get_masked_triangles()
    if facecolors is None and len(values) == len(mesh.x):
        values = values[corners].mean(axis=1)
    elif len(values) != len(mesh.triangles):
        raise ValueError("The length of c must match either the number of points or the number of triangles")
    elif mesh.mask is not None:
        values = values[~mesh.mask]
    cells = PolyCollection(np.stack([mesh.x[corners], mesh.y[corners]], -1), edgecolor="face", linewidth=0.25)
    cells._style(props)
    cells._color_by(cmap, norm, vmin, vmax)
    cells.set_array(values)
    axes._image = cells
    return axes.add_collection(cells)


def triangle_contours(axes: Axes, filled: bool, args: tuple[Any, ...], options: dict[str, Any]) -> QuadContourSet:
    """Each triangle is a cell of a grid, with two of its corners in one place. Missing values keep the cells apart."""
    mesh, (heights, *levels) = mesh_of(args, options)
    if np.shape(heights) != mesh.x.shape:
        raise ValueError("z array must have same length as triangulation x and y arrays")
    corners = mesh.get_masked_triangles()
    points = np.stack([corners[:, [0, 1, 1]].ravel(), corners[:, [2, 2, 2]].ravel()])
    grid = np.asarray(heights, float)[points]
    grid[:, 2::3] = np.nan
    return contours(axes, filled, (mesh.x[points], mesh.y[points], grid, *levels), **options)


def tricontour(axes: Axes, /, *args: Any, **options: Any) -> QuadContourSet:
    return triangle_contours(axes, False, args, options)


def tricontourf(axes: Axes, /, *args: Any, **options: Any) -> QuadContourSet:
    return triangle_contours(axes, True, args, options)
