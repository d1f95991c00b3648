"""Colouring values by a norm and a colour map. Each map is also here under its name."""

from __future__ import annotations

import _heimdall_plots as native

from matplotlib._data import as_array, table
from matplotlib._lacking import lacking_in, one_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._colormaps import Colormap
    from matplotlib._data import Column, Shape
    from matplotlib._norms import Normalize
    from matplotlib._rgba import Rgba
    from matplotlib._types import Array, ArrayLike, ColormapLike, MaybeNone, NormLike


def get_cmap(name: Any = None, lut: int | None = None) -> Colormap:
    from matplotlib._colormaps import colormaps

    return colormaps.get_cmap(name) if lut is None else colormaps.get_cmap(name).resampled(lut)


class ScalarMappable:
    _values: Column | None = None
    _shape: Shape = ()
    _cmap: Colormap | MaybeNone = None
    _norm: Normalize | MaybeNone = None
    _alpha: Any = None
    colorbar: Any = None

    def __init__(self, norm: NormLike | None = None, cmap: ColormapLike | None = None) -> None:
        self._color_by(cmap, norm, None, None)

    def _color_by(self, cmap: Any, norm: Any, vmin: Any, vmax: Any) -> None:
        if norm is not None and not isinstance(norm, str) and (vmin is not None or vmax is not None):
            raise ValueError(
                "Passing a Normalize instance simultaneously with vmin/vmax is not supported.  Please pass vmin/vmax "
                "directly to the norm when creating it."
            )
        self._cmap = get_cmap(cmap)
        self.set_norm(norm)
        self.set_clim(vmin, vmax)

    def changed(self) -> None:
        if self._values is not None:
            self.norm.autoscale_None(self._values)
        if self.colorbar is not None:
            self.colorbar.update_normal()
        if figure := getattr(self, "figure", None):
            figure._touch()

    def get_cmap(self) -> Colormap:
        self._cmap = self._cmap or get_cmap()
        return self._cmap

    def set_cmap(self, cmap: ColormapLike) -> None:
        self._cmap = get_cmap(cmap)
        self.changed()

    def _get_norm(self) -> Normalize:
        if self._norm is None:
            self.set_norm(None)
        return self._norm

    def set_norm(self, norm: NormLike | None) -> None:
        from matplotlib._norms import LogNorm, Normalize

        if norm is None or isinstance(norm, str):
            norm = LogNorm() if one_of("norm", norm, (None, "linear", "log")) == "log" else Normalize()
        self._norm = norm
        self.changed()

    cmap, norm = property(get_cmap, set_cmap), property(_get_norm, set_norm)

    def set_array(self, A: ArrayLike | None) -> None:
        self._values, self._shape = (None, ()) if A is None else table(A)
        self.changed()

    def get_array(self) -> Array | None:
        return None if self._values is None else as_array(self._values, self._shape)

    def set_clim(self, vmin: float | None = None, vmax: float | None = None) -> None:
        if vmax is None and isinstance(vmin, tuple | list):
            vmin, vmax = vmin
        norm = self.norm
        norm.vmin, norm.vmax = norm.vmin if vmin is None else float(vmin), norm.vmax if vmax is None else float(vmax)
        self.changed()

    def get_clim(self) -> tuple[float, float]:
        return self.norm.vmin, self.norm.vmax

    def autoscale(self) -> None:
        self.norm.autoscale(self._values)
        self.changed()

    def to_rgba(self, x: Any, alpha: float | None = None, bytes: bool = False, norm: bool = True) -> Rgba | Array:
        return self.get_cmap()(self.norm(x) if norm else x, alpha, bytes)

    def _inks(self, values: Any, alpha: float | None = None) -> bytes:
        self.norm.autoscale_None(values)
        return native.look_up(self.norm._positions(values, self.cmap.N), self.cmap._table(alpha))


def __getattr__(name: str) -> Any:
    from matplotlib._colormaps import colormaps

    return colormaps[name] if name in colormaps else lacking_in(__name__)(name)
