"""Triangles over scattered points, and values between those points."""

from __future__ import annotations

import _heimdall_plots as native
import numpy as np

from matplotlib._lacking import lacking_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._types import Array, ArrayLike


class Triangulation:
    """Without `triangles`, it is Delaunay's."""

    def __init__(self, x: ArrayLike, y: ArrayLike, triangles: ArrayLike | None = None, mask: Any = None) -> None:
        self.x, self.y = np.asarray(x, float), np.asarray(y, float)
        if self.x.ndim != 1 or self.x.shape != self.y.shape:
            raise ValueError(
                f"x and y must be equal-length 1D arrays, but found shapes {self.x.shape} and {self.y.shape}"
            )
        if triangles is None:
            if not (np.isfinite(self.x).all() and np.isfinite(self.y).all()):
                raise ValueError("x and y arrays must consist of finite values")
            if not (triangles := native.triangulate(self.x, self.y)):
                raise ValueError("x and y arrays must consist of at least 3 unique points that are not on one line")
        self.triangles = np.array(triangles, "int32").reshape(-1, 3)
        self.set_mask(mask)

    def set_mask(self, mask: ArrayLike | None) -> None:
        self.mask = None if mask is None else np.asarray(mask, bool)
        if self.mask is not None and self.mask.shape != self.triangles.shape[:1]:
            raise ValueError("mask array must have same length as triangles array")

    def get_masked_triangles(self) -> Array:
        kept: Array = self.triangles if self.mask is None else self.triangles[~self.mask]
        return kept

    @property
    def edges(self) -> Array:
        corners = self.get_masked_triangles().tolist()
        sides = {(max(pair), min(pair)) for a, b, c in corners for pair in ((a, b), (b, c), (c, a))}
        return np.array(sorted(sides), "int32")


class LinearTriInterpolator:
    def __init__(self, triangulation: Triangulation, z: ArrayLike) -> None:
        self._mesh, self._heights = triangulation, np.asarray(z, float)

    def __call__(self, x: ArrayLike, y: ArrayLike) -> Any:
        """A point that is in no triangle is masked."""
        mesh, xs, ys = self._mesh, np.asarray(x, float).ravel(), np.asarray(y, float).ravel()
        order, found = np.argsort(xs), np.full(len(xs), np.nan)
        ordered = xs[order]
        for corners in mesh.get_masked_triangles():
            (ax, bx, cx), (ay, by, cy), (az, bz, cz) = (it[corners].tolist() for it in (mesh.x, mesh.y, self._heights))
            near = order[np.searchsorted(ordered, min(ax, bx, cx)) : np.searchsorted(ordered, max(ax, bx, cx), "right")]
            dx, dy, area = xs[near] - ax, ys[near] - ay, (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
            b, c = (dx * (cy - ay) - dy * (cx - ax)) / area, (dy * (bx - ax) - dx * (by - ay)) / area
            inside = (b >= -1e-12) & (c >= -1e-12) & (b + c <= 1 + 1e-12)
            found[near[inside]] = (az + b * (bz - az) + c * (cz - az))[inside]
        return np.ma.masked_invalid(found.reshape(np.shape(x)))


__getattr__ = lacking_in(__name__)
