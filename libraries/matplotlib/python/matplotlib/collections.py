"""Many shapes that are styled together."""

from __future__ import annotations

import itertools

import _heimdall_plots as native

from matplotlib import markers
from matplotlib._data import NAN, POWER, as_array, as_points, column, interleaved, is_many, numbers, points
from matplotlib._lacking import lacking_in
from matplotlib._painter import corners, line_style
from matplotlib._rc import rcParams
from matplotlib._rgba import CLEAR, ink, is_none, is_word, several, to_rgba
from matplotlib.artist import ALIASES, Artist, canonical
from matplotlib.cm import ScalarMappable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    from matplotlib._data import Column
    from matplotlib._painter import Box, Painter
    from matplotlib._types import Array, ArrayLike, Colors
    from matplotlib.legend import Legend
    from matplotlib.lines import Line2D
    from matplotlib.path import Path
    from matplotlib.transforms import Bbox

PLURALS = {name + "s": name for name in ("facecolor", "edgecolor", "linewidth", "linestyle", "color")}


def _nth(inks: bytes, index: int) -> bytes:
    start = index * 4 % len(inks) if inks else 0
    return inks[start : start + 4] or CLEAR


class Collection(Artist, ScalarMappable):
    _stored = Artist._stored | {"hatch", "capstyle", "joinstyle"}
    _aliases = ALIASES | PLURALS | {"dashes": "linestyle"}
    _hatch: str | None = None
    _capstyle, _joinstyle = "butt", "round"
    # Whether its shapes have faces, and whether their edges return to where they start.
    _closed = _has_closed_edge = True
    zorder = 1

    def __init__(self, **props: Any) -> None:
        self._faces: list[Any] = [rcParams["patch.facecolor"]]
        # None stands for the colours of the faces.
        self._edges: list[Any] | None = [rcParams["patch.edgecolor"]] if rcParams["patch.force_edgecolor"] else []
        self._widths, self._styles = [rcParams["patch.linewidth"]], ["-"]
        # The xs, the ys and the path codes of each.
        self._shapes: list[tuple[Any, Any, bytes]] = []
        self._style(props)

    def _style(self, props: dict[str, Any]) -> None:
        props = canonical(props, self._aliases)
        if "color" in props:
            self.set_color(props.pop("color"))
        self._set(props)

    @staticmethod
    def _listed(colors: Any) -> list[Any]:
        listed = [] if is_none(colors) else several(colors)
        for color in listed if len(listed) < 100 else set(listed):
            to_rgba(color)
        return listed

    def set_facecolor(self, c: Colors) -> None:
        self._faces = self._listed(c)
        self._touch()

    def set_edgecolor(self, c: Colors) -> None:
        self._edges = None if is_word(c, "face") else self._listed(c)
        self._touch()

    def set_color(self, c: Colors) -> None:
        self._faces = self._edges = self._listed(c)
        self._touch()

    def set_linewidth(self, lw: Any) -> None:
        self._widths = numbers(lw).tolist()
        self._touch()

    def get_linewidth(self) -> Array:
        return as_array(self._widths)

    def set_linestyle(self, ls: Any) -> None:
        self._styles = [line_style(style) for style in (ls if isinstance(ls, list) else [ls])]
        self._touch()

    def _colors(self, listed: list[Any], is_mapped: bool) -> Array:
        if is_mapped and self._values is not None:
            return as_array(self.to_rgba(self._values, self._alpha))
        return as_array([to_rgba(color, None if is_many(self._alpha) else self._alpha) for color in listed], (-1, 4))

    def update_scalarmappable(self) -> None:
        self.norm.autoscale_None(self._values or ())

    def get_facecolor(self) -> Array:
        return self._colors(self._faces, self._closed)

    def get_edgecolor(self) -> Array:
        return self.get_facecolor() if self._edges is None else self._colors(self._edges, not self._closed)

    def get_paths(self) -> list[Path]:
        from matplotlib.path import Path

        return [Path(as_points(xs, ys), codes or None) for xs, ys, codes in self._shapes]

    def _packed(self, listed: list[Any], is_mapped: bool) -> bytes:
        alpha = None if is_many(self._alpha) else self._alpha
        if is_mapped and self._values is not None:
            inks = self._inks(self._values, alpha)
        else:
            known = {color: ink(color, alpha) for color in set(listed)}
            inks = b"".join(map(known.__getitem__, listed))
        if inks and is_many(self._alpha):
            inks = b"".join(
                _nth(inks, index)[:3] + bytes([round(each * 255)]) for index, each in enumerate(numbers(self._alpha))
            )
        return inks

    def _both_inks(self) -> tuple[bytes, bytes]:
        faces = self._packed(self._faces, self._closed)
        return faces, faces if self._edges is None else self._packed(self._edges, not self._closed)

    def _data_points(self) -> tuple[Any, Any]:
        xs, ys = numbers(()), numbers(())
        for shape in self._shapes:
            xs.extend(shape[0])
            ys.extend(shape[1])
        return xs, ys

    def _paint_shapes(self, painter: Painter, shapes: Any) -> None:
        faces, edges = self._both_inks()
        is_closed = self._closed and self._has_closed_edge
        for index, (xs, ys, codes) in enumerate(shapes):
            edge = _nth(edges, index)
            painter.shape(
                xs, ys, _nth(faces, index) if self._closed else CLEAR, edge, self._widths[index % len(self._widths)],
                self._styles[index % len(self._styles)], codes=codes, closed=is_closed, hatch=self._hatch,
                hatch_ink=edge if edge[3] else ink("black"), cap=self._capstyle, join=self._joinstyle,
            )  # fmt: skip

    def _paint(self, painter: Painter) -> None:
        transform = self.get_transform()
        self._paint_shapes(painter, ((*transform._apply(xs, ys), codes) for xs, ys, codes in self._shapes))

    def _paint_key(self, painter: Painter, box: Box, _legend: Legend, /) -> None:
        middle = (box[1] + box[3]) / 2
        self._paint_shapes(painter, [(*(corners(box) if self._closed else (box[::2], (middle, middle))), b"")])


class PolyCollection(Collection):
    def __init__(self, verts: Any, closed: bool = True, **props: Any) -> None:
        super().__init__(**props)
        self.set_verts(verts, closed)

    def set_verts(self, verts: Any, closed: bool = True) -> None:
        self._has_closed_edge = closed
        self._shapes = [(*points(shape), b"") for shape in verts]
        self._touch()


class FillBetweenPolyCollection(PolyCollection):
    pass


class PatchCollection(Collection):
    def __init__(self, patches: Any, *, match_original: bool = False, **props: Any) -> None:
        patches = list(patches)
        if match_original:
            props = {
                name: [getattr(patch, "get_" + name)() for patch in patches]
                for name in ("facecolor", "edgecolor", "linewidth")
            } | props
        super().__init__(**props)
        self._shapes = [patch._outline() for patch in patches]


class LineCollection(Collection):
    _closed = False
    zorder = 2

    def __init__(self, segments: Any, **props: Any) -> None:
        super().__init__(facecolor="none", edgecolor=rcParams["lines.color"], linewidth=rcParams["lines.linewidth"])
        self._style(props)
        self.set_segments(segments)

    def set_segments(self, segments: Any) -> None:
        self._shapes = [(*points(segment), b"") for segment in segments]
        # The xs and the ys of segments with two ends each, which are kept together for speed.
        self._pairs: tuple[Column, Column] | None = None
        self._touch()

    def _join(self, x0: Any, y0: Any, x1: Any, y1: Any) -> LineCollection:
        self._pairs = (interleaved(x0, x1, NAN), interleaved(y0, y1, NAN)) if len(x0) else None
        return self

    def _split(self) -> list[tuple[Any, Any, bytes]]:
        if self._pairs is None:
            return self._shapes
        xs, ys = self._pairs
        return [(xs[at : at + 2], ys[at : at + 2], b"") for at in range(0, len(xs), 3)]

    def get_segments(self) -> list[Array]:
        return [as_points(xs, ys) for xs, ys, _ in self._split()]

    def get_color(self) -> Array:
        return self.get_edgecolor()

    def _data_points(self) -> tuple[Any, Any]:
        return self._pairs or super()._data_points()

    def _paint(self, painter: Painter) -> None:
        is_uniform = len(self._edges or ()) == len(self._widths) == len(self._styles) == 1 and self._values is None
        shapes = [(*self._pairs, b"")] if self._pairs and is_uniform else self._split()
        self._paint_shapes(painter, ((*self.get_transform()._apply(xs, ys), codes) for xs, ys, codes in shapes))


class PathCollection(Collection):
    """The markers of a scatter plot."""

    _outlines: Sequence[Any] = ()

    def __init__(self, marker: Any, xs: Column, ys: Column, sizes: Column, **props: Any) -> None:
        self._marker, self._xs, self._ys, self._sizes = marker, xs, ys, sizes
        super().__init__(**props)

    def get_offsets(self) -> Array:
        return as_points(self._xs, self._ys)

    def set_offsets(self, offsets: ArrayLike) -> None:
        self._xs, self._ys = points(offsets)
        self._touch()

    def get_sizes(self) -> Array:
        return as_array(self._sizes)

    def set_sizes(self, sizes: ArrayLike) -> None:
        self._sizes = numbers(sizes)
        self._touch()

    def set_paths(self, paths: Iterable[Path]) -> None:
        """A shape for each marker."""
        known: dict[Path, Any] = {}
        self._outlines = [known.get(it) or known.setdefault(it, (it._xs, it._ys, it._codes, True)) for it in paths]
        self._touch()

    def get_datalim(self, _transform: object, /) -> Bbox:
        from matplotlib.transforms import Bbox

        return Bbox.from_extents(min(self._xs), min(self._ys), max(self._xs), max(self._ys))

    def _data_points(self) -> tuple[Any, Any]:
        return self._xs, self._ys

    def _paint_at(self, painter: Painter, xs: Any, ys: Any, areas: Any) -> None:
        if (outline := markers.outline(self._marker)) is None:
            return
        self._warn_of(hatch=self._hatch, linestyle=self._styles != ["-"])
        faces, edges = self._both_inks()
        faces, edges = (faces, edges) if outline[3] else (b"", faces or edges)
        sizes = column(native.project(areas, (POWER, 0.5), painter.point, 0))
        widths = [width * painter.point for width in self._widths]
        if not self._outlines:
            painter.markers(outline, xs, ys, sizes, faces, edges, widths)
        for at, shape in zip(range(len(xs)), itertools.cycle(self._outlines)):
            size, width = sizes[at % len(sizes)], widths[at % len(widths)]
            painter.markers(shape, xs[at : at + 1], ys[at : at + 1], size, _nth(faces, at), _nth(edges, at), width)

    def _paint(self, painter: Painter) -> None:
        xs, ys = self.get_transform()._apply(self._xs, self._ys)
        self._paint_at(painter, xs, ys, self._sizes)

    def _paint_key(self, painter: Painter, box: Box, legend: Legend, /) -> None:
        low, high, _ = native.bounds(self._sizes, ()) or (36, 36, 0)
        xs = legend._marker_places(box[0], box[2], legend.scatterpoints)
        self._paint_at(painter, xs, [(box[1] + box[3]) / 2] * len(xs), (low + high) / 2 * legend.markerscale**2)

    def legend_elements(
        self, prop: str = "colors", num: Any = "auto", fmt: Any = None, func: Any = lambda x: x, **props: Any
    ) -> tuple[list[Line2D], list[str]]:
        from matplotlib._locators import MaxNLocator
        from matplotlib.lines import Line2D

        values = sorted(set(column(native.finite((self._values or ()) if prop == "colors" else self._sizes))))
        shown = [float(func(value)) for value in values]
        if values and num is not None and (not isinstance(num, str) or len(values) > 9):
            count = 9 if isinstance(num, str) else num
            wanted = (
                numbers(num)
                if is_many(num)
                else MaxNLocator(count, min_n_ticks=count - 1, steps=[1, 2, 2.5, 3, 5, 6, 8, 10]).tick_values(
                    min(shown), max(shown)
                )
            )
            wanted = [value for value in wanted if min(shown) <= value <= max(shown)]
            known = sorted(zip(shown, values, strict=True))
            values = (
                list(column(native.interpolate(wanted, *zip(*known, strict=True))))
                if len(known) > 1
                else values[: len(wanted)]
            )
            shown = wanted
        look = {"markeredgewidth": self._widths[0], "alpha": self._alpha, "linestyle": "", "marker": self._marker}
        look |= {"color": "k", "markersize": props.pop("size", rcParams["lines.markersize"])} | canonical(props)
        handles = [
            Line2D(
                [0], [0], **look | ({"color": self.to_rgba(value)} if prop == "colors" else {"markersize": value**0.5})
            )
            for value in values
        ]
        spell = fmt if callable(fmt) else lambda value: (fmt or "$\\mathdefault{{{x:g}}}$").format(x=value)
        return handles, [spell(value) for value in shown]


class QuadMesh(Collection):
    """Cells between edges: one edge for each column and row, or one point for each corner."""

    def __init__(self, xs: Column, ys: Column, is_upright: bool, smooth: bool, **props: Any) -> None:
        self._xs, self._ys, self._is_upright, self._is_smooth = xs, ys, is_upright, smooth
        super().__init__(**{"edgecolor": "none"} | canonical(props, self._aliases))

    def set_array(self, A: ArrayLike | None) -> None:
        shape = self._shape
        super().set_array(A)
        self._shape = self._shape if len(self._shape) == 2 else shape

    def get_array(self) -> Array | None:
        import numpy as np

        return None if self._values is None else np.ma.masked_invalid(super().get_array())

    def _data_points(self) -> tuple[Any, Any]:
        return ([min(self._xs), max(self._xs)], [min(self._ys), max(self._ys)])

    def _paint(self, painter: Painter) -> None:
        (rows, columns), transform, xs, ys = self._shape, self.get_transform(), self._xs, self._ys
        cells, edge = self._inks(self._values, self._alpha), _nth(self._packed(self._edges or [], False), 0)
        width, style = self._widths[0], self._styles[0]
        self._warn_of(hatch=self._hatch)
        if self._is_upright and not transform._bends:
            xs, ys = transform._apply(xs, ys[:1] * len(xs))[0], transform._apply(xs[:1] * len(ys), ys)[1]
            painter.mesh(xs, ys, cells, self._is_smooth)
            if edge[3]:
                painter.line(interleaved(xs, xs, NAN), [ys[0], ys[-1], NAN] * len(xs), edge, width, style)
                painter.line([xs[0], xs[-1], NAN] * len(ys), interleaved(ys, ys, NAN), edge, width, style)
            return
        if self._is_upright:
            xs, ys = xs * (rows + 1), interleaved(*[ys] * (columns + 1))
        xs, ys = transform._apply(xs, ys)
        for index in range(rows * columns):
            first = index + index // columns
            ring = first, first + 1, first + columns + 2, first + columns + 1
            painter.shape(
                [xs[at] for at in ring], [ys[at] for at in ring], _nth(cells, index), edge, width, style, crisp=True
            )


__getattr__ = lacking_in(__name__)
