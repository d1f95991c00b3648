"""Colour maps, and their names."""

from __future__ import annotations

import _heimdall_plots as native

from matplotlib._data import as_array, column, is_many, numbers, plain, spaced, table
from matplotlib._lacking import SUBSET
from matplotlib._rc import rcParams
from matplotlib._rgba import several, to_rgba
from matplotlib._tables.maps import LISTED, SAMPLED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, Self

    from matplotlib._rgba import Rgba
    from matplotlib._types import Array, Color, ColormapLike

NATIVE = (
    "viridis", "plasma", "inferno", "magma", "Blues", "Greens", "Greys", "Oranges", "Purples", "Reds", "BuGn", "BuPu",
    "GnBu", "OrRd", "PuBu", "PuBuGn", "PuRd", "RdPu", "YlGn", "YlGnBu", "YlOrBr", "YlOrRd", "BrBG", "PRGn", "PiYG",
    "PuOr", "RdBu", "RdGy", "RdYlBu", "RdYlGn", "Spectral",
)  # fmt: skip
OTHER_NAMES = {"grey": "gray", "gist_gray": "gray", "gist_grey": "gray", "gist_yarg": "binary", "Grays": "Greys"}


class Colormap:
    def __init__(self, name: str, colors: list[Rgba]) -> None:
        self.name, self._colors, self.N = name, colors, len(colors)
        self._extremes: dict[str, Rgba] = {}

    def _all(self) -> list[Rgba]:
        """Its own colours, and then those for values below, above and missing."""
        usual = {"under": self._colors[0], "over": self._colors[-1], "bad": (0.0, 0.0, 0.0, 0.0)}
        return self._colors + list((usual | self._extremes).values())

    def _table(self, alpha: float | None) -> bytes:
        return native.pack_colors(self._all(), 4, 1, 1 if alpha is None else alpha)

    def __call__(self, X: Any, alpha: float | None = None, bytes: bool = False) -> Rgba | Array:
        """An integer picks a colour, and a float is a share of the range."""
        (values, shape), first, count, colors = table(X), plain(X), self.N, self._all()
        while isinstance(first, list) and first:
            first = first[0]
        is_index = isinstance(first, int) and all(value.is_integer() for value in values)
        places = values if is_index else [count - 1 if value == 1 else value * count for value in values]
        found: list[Any] = [
            colors[-1 if at != at else -3 if at < 0 else -2 if at >= count else int(at)] for at in places
        ]
        if alpha is not None:
            found = [(*color[:3], alpha) for color in found]
        if bytes:
            found = [tuple(int(part * 255) for part in color) for color in found]
        if not shape:
            color: Rgba = found[0]
            return color
        array: Array = as_array(found, (*shape, 4)).astype("uint8" if bytes else float)
        return array

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Colormap) and self._all() == other._all()

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _extremes=dict(self._extremes))
        return twin

    __copy__ = copy

    def set_bad(self, color: Color = "k", alpha: float | None = None) -> None:
        self._extremes["bad"] = to_rgba(color, alpha)

    def set_under(self, color: Color = "k", alpha: float | None = None) -> None:
        self._extremes["under"] = to_rgba(color, alpha)

    def set_over(self, color: Color = "k", alpha: float | None = None) -> None:
        self._extremes["over"] = to_rgba(color, alpha)

    def set_extremes(self, *, bad: Color | None = None, under: Color | None = None, over: Color | None = None) -> None:
        given = {"bad": bad, "under": under, "over": over}
        self._extremes |= {name: to_rgba(color) for name, color in given.items() if color is not None}

    def with_extremes(self, **extremes: Any) -> Self:
        twin = self.copy()
        twin.set_extremes(**extremes)
        return twin

    def reversed(self, name: str | None = None) -> Self:
        twin, swapped = self.copy(), {"under": "over", "over": "under", "bad": "bad"}
        twin.name, twin._colors = name or self.name + "_r", self._colors[::-1]
        twin._extremes = {swapped[end]: color for end, color in self._extremes.items()}
        return twin

    def resampled(self, lutsize: int) -> Self:
        twin = self.copy()
        twin.N, twin._colors = (
            lutsize,
            [self._colors[min(int(at * self.N), self.N - 1)] for at in spaced(0, 1, lutsize)],
        )
        return twin


class ListedColormap(Colormap):
    def __init__(self, colors: Any, name: str = "unnamed", N: int | None = None, **extremes: Any) -> None:
        every = [to_rgba(color) for color in several(colors)]
        super().__init__(name, every if N is None else (every * N)[:N])
        self.set_extremes(**extremes)

    @property
    def colors(self) -> tuple[Any, ...]:
        return tuple(color[:3] if color[3] == 1 else color for color in self._colors)


def blend(places: Any, values: Any, count: int, gamma: float = 1.0) -> list[float]:
    return [
        min(max(value, 0.0), 1.0)
        for value in column(native.interpolate([at**gamma for at in spaced(0, 1, count)], places, values))
    ]


class LinearSegmentedColormap(Colormap):
    def __init__(self, name: str, segmentdata: dict[str, Any], N: int = 256, gamma: float = 1.0) -> None:
        channels = []
        for channel in ("red", "green", "blue", "alpha"):
            if callable(function := segmentdata.get(channel)):
                places = spaced(0, 1, N)
                channels.append(blend(places, numbers(function(as_array(places))), N, gamma))
                continue
            rows = plain(segmentdata.get(channel, [(0, 1, 1), (1, 1, 1)]))
            # Each row has the value on its left and on its right.
            ends, values = [row[0] for row in rows for _ in "lr"], [value for row in rows for value in row[1:]]
            channels.append(blend(ends[1:-1], values[1:-1], N, gamma))
        super().__init__(name, list(zip(*channels, strict=True)))

    @staticmethod
    def from_list(name: str, colors: Any, N: int = 256, gamma: float = 1.0, **extremes: Any) -> LinearSegmentedColormap:
        colors = list(colors)
        has_places = is_many(colors[0]) and len(colors[0]) == 2 and not isinstance(colors[0][0], str)
        places = [place for place, _ in colors] if has_places else spaced(0, 1, len(colors))
        channels = zip(*(to_rgba(color[1] if has_places else color) for color in colors), strict=True)
        rows = [[(place, value, value) for place, value in zip(places, values, strict=True)] for values in channels]
        made = LinearSegmentedColormap(name, dict(zip(("red", "green", "blue", "alpha"), rows, strict=True)), N, gamma)
        made.set_extremes(**extremes)
        return made


def built_in(name: str) -> Colormap:
    source = OTHER_NAMES.get(name, name)
    stops = native.color_stops(source) or bytes.fromhex(SAMPLED.get(source) or "".join(LISTED[source]).replace("#", ""))
    channels: list[Any] = [column(native.project(list(stops[part::3]), (), 1 / 255, 0)) for part in range(3)]
    is_listed = source in LISTED or len(stops) == 3 * 256
    if not is_listed:
        channels = [column(native.interpolate(spaced(0, 1, 256), spaced(0, 1, len(each)), each)) for each in channels]
    made = object.__new__(ListedColormap if is_listed else LinearSegmentedColormap)
    Colormap.__init__(made, name, list(zip(*channels, numbers([1.0] * len(channels[0])), strict=True)))
    return made


class ColormapRegistry:
    def __init__(self) -> None:
        names = [*NATIVE, *LISTED, *SAMPLED, *OTHER_NAMES]
        self._maps: dict[str, Colormap | None] = dict.fromkeys(names + [name + "_r" for name in names])

    def __iter__(self) -> Iterator[str]:
        return iter(self._maps)

    def __len__(self) -> int:
        return len(self._maps)

    def __contains__(self, name: object) -> bool:
        return name in self._maps

    def __call__(self) -> list[str]:
        return list(self._maps)

    keys = __call__

    def __getitem__(self, name: str) -> Colormap:
        if name not in self._maps:
            raise KeyError(f"{name!r} is not a known colormap name in {SUBSET}")
        found = self._maps[name] or (self[name[:-2]].reversed() if name.endswith("_r") else built_in(name))
        self._maps[name] = found
        return found.copy()

    def get(self, name: str, default: Any = None) -> Colormap | None:
        return self[name] if name in self._maps else default

    def register(self, cmap: Colormap, *, name: str | None = None, force: bool = False) -> None:
        if (name or cmap.name) in self._maps and not force:
            raise ValueError(f'A colormap named "{name or cmap.name}" is already registered.')
        self._maps[name or cmap.name] = cmap.copy()

    def get_cmap(self, cmap: ColormapLike) -> Colormap:
        cmap = rcParams["image.cmap"] if cmap is None else cmap
        if isinstance(cmap, Colormap):
            return cmap
        if not isinstance(cmap, str) or cmap not in self._maps:
            raise ValueError(f"{cmap!r} is not a valid value for cmap in {SUBSET}; plt.colormaps() lists them")
        return self[cmap]


colormaps = ColormapRegistry()
color_sequences = {name: [to_rgba(code)[:3] for code in codes] for name, codes in LISTED.items()}
