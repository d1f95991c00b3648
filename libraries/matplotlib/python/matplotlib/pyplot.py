"""Drawing on the current figure and axes."""

from __future__ import annotations

import matplotlib
from matplotlib import _load, _showing, interactive, rcParams
from matplotlib._lacking import cosmetic, exported, missing, warn, warn_once
from matplotlib._showing import open_figures
from matplotlib.artist import setp
from matplotlib.axes import Axes
from matplotlib.axes._charts import Charts
from matplotlib.figure import Figure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Hashable, Iterable
    from typing import Any, Concatenate, Literal, ParamSpec, TypeVar, overload

    from matplotlib._ticks import Tick
    from matplotlib._types import Array, ColormapLike
    from matplotlib.axis import Axis
    from matplotlib.cm import ScalarMappable
    from matplotlib.colorbar import Colorbar
    from matplotlib.image import AxesImage
    from matplotlib.lines import Line2D
    from matplotlib.text import Text

    P = ParamSpec("P")
    R = TypeVar("R")
    T = TypeVar("T")

# What is here under the name that it has in another module, and that module.
_BORROWED = {
    "get": "artist", "getp": "artist", "Subplot": "axes", "get_cmap": "cm", "Normalize": "colors",
    "figaspect": "figure", "GridSpec": "gridspec", "SubplotSpec": "gridspec", "imread": "image", "imsave": "image",
    "Line2D": "lines", "Arrow": "patches", "Circle": "patches", "Polygon": "patches", "Rectangle": "patches",
    "Annotation": "text", "Text": "text", "AutoLocator": "ticker", "FixedFormatter": "ticker", "FixedLocator": "ticker",
    "FormatStrFormatter": "ticker", "Formatter": "ticker", "FuncFormatter": "ticker", "IndexLocator": "ticker",
    "LinearLocator": "ticker", "Locator": "ticker", "LogFormatter": "ticker", "LogFormatterExponent": "ticker",
    "LogFormatterMathtext": "ticker", "LogLocator": "ticker", "MaxNLocator": "ticker", "MultipleLocator": "ticker",
    "NullFormatter": "ticker", "NullLocator": "ticker", "ScalarFormatter": "ticker",
}  # fmt: skip
_OF_PACKAGE = (
    "cm", "color_sequences", "colormaps", "cycler", "get_backend", "rc", "rcParamsDefault", "rc_context", "rcdefaults",
    "style",
)  # fmt: skip
# These add to a chart, so they go on with one that has been shown.
_ADDITIONS = ("text", "annotate", "arrow", "axhline", "axvline", "axline", "axhspan", "axvspan", "bar_label", "clabel")

mpl = matplotlib
switch_backend, isinteractive = matplotlib.use, matplotlib.is_interactive


def figure(
    num: Any = None, figsize: Any = None, dpi: float | None = None, *, clear: bool = False, **options: Any
) -> Figure:
    if isinstance(num, str):
        options["label"], num = num, next((each.number for each in open_figures.values() if each._label == num), None)
    elif isinstance(num, Figure):
        num = num._root
        if open_figures.get(num.number) is not num:
            num.number = max(open_figures, default=0) + 1
            open_figures[num.number] = num
        num = num.number
    number = max(open_figures, default=0) + 1 if num is None else int(num)
    if number not in open_figures and len(open_figures) == rcParams["figure.max_open_warning"] >= 1:
        warn(f"More than {len(open_figures)} figures have been opened. Close each with plt.close() to free its memory.")
    if number in open_figures and (figsize is not None or dpi is not None or options.keys() - {"label"}):
        warn(f"Ignoring specified arguments in this call because figure with num: {number} already exists")
    # The last is the current one.
    found = open_figures[number] = (
        open_figures.pop(number) if number in open_figures else Figure(figsize, dpi, **options)
    )
    found.number, found._is_finished = number, False
    if clear:
        found.clear()
    return found


def gcf() -> Figure:
    return next(reversed(open_figures.values())) if open_figures else figure()


def _unfinished() -> Figure:
    return figure() if gcf()._is_finished else gcf()


def gca() -> Axes:
    return gcf().gca()


def sca(ax: Axes) -> None:
    figure(ax.figure).sca(ax)


def gci() -> ScalarMappable | None:
    return next((axes._image for axes in [gca(), *reversed(gcf().axes)] if axes._image is not None), None)


def sci(im: Any) -> None:
    gca()._image = im


def get_fignums() -> list[int]:
    return sorted(open_figures)


def get_figlabels() -> list[str]:
    return [open_figures[number]._label for number in get_fignums()]


def fignum_exists(num: int | str) -> bool:
    return num in open_figures or num in get_figlabels()


def close(fig: Any = None) -> None:
    if fig is not None and not isinstance(fig, Figure | int | str):
        raise TypeError(f"close() argument must be a Figure, an int, a string, or None, not {type(fig)}")
    for each in list(open_figures.values())[-1 if fig is None else 0 :]:
        if fig in (None, "all", each, each.number, each._label):
            del open_figures[each.number]


def show(*, block: bool | None = None) -> None:
    """Returns the open figures with the reply."""
    if not _showing.cell:
        warn_once("show() cannot display a figure from the shell: use savefig(), and read the file to see it")
        return
    _showing.show_open()
    for each in open_figures.values():
        each._is_finished = block is not False and not rcParams["interactive"]


def draw() -> None:
    """A figure is drawn when it is saved or shown."""


draw_if_interactive = draw


def pause(interval: float) -> None:
    import time

    if _showing.cell:
        _showing.show_open()
    time.sleep(interval)


def xkcd(scale: float = 1, length: float = 100, randomness: float = 2) -> matplotlib.rc_context:
    cosmetic(f"xkcd({scale}, {length}, {randomness})")
    return matplotlib.rc_context()


def ion() -> None:
    interactive(True)


def ioff() -> None:
    interactive(False)


if TYPE_CHECKING:

    @overload
    def subplots(
        nrows: Literal[1] = 1, ncols: Literal[1] = 1, *, squeeze: Literal[True] = True, **options: Any
    ) -> tuple[Figure, Axes]: ...
    @overload
    def subplots(nrows: int = 1, ncols: int = 1, **options: Any) -> tuple[Figure, Any]: ...


def subplots(nrows: int = 1, ncols: int = 1, **options: Any) -> tuple[Figure, Any]:
    own = ("sharex", "sharey", "squeeze", "width_ratios", "height_ratios", "subplot_kw", "gridspec_kw")
    grid = {name: options.pop(name) for name in own if name in options}
    made = figure(**options)
    return made, made.subplots(nrows, ncols, **grid)


def subplot_mosaic(mosaic: Any, **options: Any) -> tuple[Figure, dict[Hashable, Axes]]:
    own = (
        "sharex", "sharey", "width_ratios", "height_ratios", "empty_sentinel", "subplot_kw", "per_subplot_kw",
        "gridspec_kw",
    )  # fmt: skip
    grid = {name: options.pop(name) for name in own if name in options}
    made = figure(**options)
    return made, made.subplot_mosaic(mosaic, **grid)


def subplot(*args: Any, **props: Any) -> Axes:
    current = _unfinished()
    cell = current._cell(*args)
    for each in current._axes:
        if (
            not props
            and each._spec
            and each._spec._grid is cell._grid
            and each._spec.get_geometry() == cell.get_geometry()
        ):
            return current.sca(each)
    return current.add_subplot(cell, **props)


def subplot2grid(
    shape: Any, loc: Any, rowspan: int = 1, colspan: int = 1, fig: Figure | None = None, **props: Any
) -> Axes:
    fig = fig or _unfinished()
    return fig.add_subplot(fig._cell(*shape, 1)._grid[loc[0] : loc[0] + rowspan, loc[1] : loc[1] + colspan], **props)


def axes(arg: Any = None, **props: Any) -> Axes:
    return _unfinished().add_subplot(**props) if arg is None else _unfinished().add_axes(arg, **props)


def delaxes(ax: Axes | None = None) -> None:
    (ax or gca()).remove()


def polar(*args: Any, **props: Any) -> list[Line2D]:
    return (gca() if _unfinished()._axes else subplot(polar=True)).plot(*args, **props)


def matshow(A: Any, fignum: int | None = None, **options: Any) -> AxesImage:
    made = gcf() if fignum == 0 else figure(fignum)
    image = made.gca()._image = made.gca().matshow(A, **options)
    return image


def box(on: bool | None = None) -> None:
    gca().set_frame_on(not gca().get_frame_on() if on is None else on)


def xlim(*args: Any, **limits: Any) -> tuple[float, float]:
    return gca().set_xlim(*args, **limits) if args or limits else gca().get_xlim()


def ylim(*args: Any, **limits: Any) -> tuple[float, float]:
    return gca().set_ylim(*args, **limits) if args or limits else gca().get_ylim()


def _ticks(
    axis: Axis, ticks: Any, labels: Any, minor: bool, props: dict[str, Any]
) -> tuple[Array | list[Tick] | list[float], list[Text]]:
    if ticks is None and labels is not None:
        raise TypeError(f"{axis.axis_name}ticks(): Parameter 'labels' can't be set without setting 'ticks'")
    # Reading the ticks loads numpy, which merely turning their labels should not.
    values = (
        axis.set_ticks(ticks, labels, minor=minor)
        if ticks is not None
        else axis._values(minor)
        if props
        else axis.get_ticklocs(minor=minor)
    )
    texts = axis.get_ticklabels(minor)
    if props:
        setp(axis._ticks[minor]._labels, **props)
    return values, texts


def xticks(
    ticks: Any = None, labels: Any = None, *, minor: bool = False, **props: Any
) -> tuple[Array | list[Tick] | list[float], list[Text]]:
    return _ticks(gca().xaxis, ticks, labels, minor, props)


def yticks(
    ticks: Any = None, labels: Any = None, *, minor: bool = False, **props: Any
) -> tuple[Array | list[Tick] | list[float], list[Text]]:
    return _ticks(gca().yaxis, ticks, labels, minor, props)


def colorbar(
    mappable: Any = None, cax: Axes | None = None, ax: Axes | Iterable[Axes] | None = None, **options: Any
) -> Colorbar:
    if mappable is None and (mappable := gci()) is None:
        raise RuntimeError(
            "No mappable was found to use for colorbar creation. First define a mappable such as an image (with "
            "imshow) or a contour set (with contourf)."
        )
    return gcf().colorbar(mappable, cax, ax, **options)


def clim(vmin: float | None = None, vmax: float | None = None) -> None:
    if (image := gci()) is None:
        raise RuntimeError("You must first define an image, e.g., with imshow")
    image.set_clim(vmin, vmax)


def set_cmap(cmap: ColormapLike) -> None:
    rcParams["image.cmap"] = cmap
    if open_figures and gcf()._axes and (image := gci()) is not None:
        image.set_cmap(cmap)


def gray() -> None:
    set_cmap("gray")


def _chart(method: Callable[Concatenate[Axes, P], R]) -> Callable[P, R]:
    name = method.__name__

    def chart(*args: Any, **kwargs: Any) -> Any:
        current = (gcf() if name in _ADDITIONS else _unfinished()).gca()
        drawn = getattr(current, name)(*args, **kwargs)
        mappable = drawn[-1] if name in ("hist2d", "specgram") else drawn.lines if name == "streamplot" else drawn
        if hasattr(mappable, "set_clim") and name not in ("hlines", "vlines", "fill_between", "fill_betweenx"):
            current._image = mappable
        return drawn

    chart.__name__ = chart.__qualname__ = name
    return chart


def _method(owner: Callable[[], T], method: Callable[Concatenate[T, P], R], name: str = "") -> Callable[P, R]:
    """It calls the method by name, since a subclass may have its own."""

    def function(*args: Any, **kwargs: Any) -> Any:
        return getattr(owner(), method.__name__)(*args, **kwargs)

    function.__name__ = function.__qualname__ = name or method.__name__.removeprefix("set_")
    return function


plot = _chart(Charts.plot)
step = _chart(Charts.step)
semilogx = _chart(Charts.semilogx)
semilogy = _chart(Charts.semilogy)
loglog = _chart(Charts.loglog)
axhline = _chart(Charts.axhline)
axvline = _chart(Charts.axvline)
axline = _chart(Charts.axline)
axhspan = _chart(Charts.axhspan)
axvspan = _chart(Charts.axvspan)
text = _chart(Charts.text)
annotate = _chart(Charts.annotate)
arrow = _chart(Charts.arrow)
bar = _chart(Charts.bar)
barh = _chart(Charts.barh)
bar_label = _chart(Charts.bar_label)
broken_barh = _chart(Charts.broken_barh)
grouped_bar = _chart(Charts.grouped_bar)
scatter = _chart(Charts.scatter)
errorbar = _chart(Charts.errorbar)
hlines = _chart(Charts.hlines)
vlines = _chart(Charts.vlines)
stem = _chart(Charts.stem)
eventplot = _chart(Charts.eventplot)
fill = _chart(Charts.fill)
fill_between = _chart(Charts.fill_between)
fill_betweenx = _chart(Charts.fill_betweenx)
stackplot = _chart(Charts.stackplot)
stairs = _chart(Charts.stairs)
hist = _chart(Charts.hist)
hist2d = _chart(Charts.hist2d)
hexbin = _chart(Charts.hexbin)
ecdf = _chart(Charts.ecdf)
boxplot = _chart(Charts.boxplot)
bxp = _chart(Charts.bxp)
violinplot = _chart(Charts.violinplot)
pie = _chart(Charts.pie)
imshow = _chart(Charts.imshow)
spy = _chart(Charts.spy)
pcolormesh = _chart(Charts.pcolormesh)
pcolor = _chart(Charts.pcolor)
contour = _chart(Charts.contour)
contourf = _chart(Charts.contourf)
triplot = _chart(Charts.triplot)
tripcolor = _chart(Charts.tripcolor)
tricontour = _chart(Charts.tricontour)
tricontourf = _chart(Charts.tricontourf)
clabel = _chart(Charts.clabel)
quiver = _chart(Charts.quiver)
psd = _chart(Charts.psd)
specgram = _chart(Charts.specgram)
streamplot = _chart(Charts.streamplot)
table = _chart(Charts.table)

axis = _method(gca, Axes.axis)
autoscale = _method(gca, Axes.autoscale)
cla = _method(gca, Axes.cla, "cla")
grid = _method(gca, Axes.grid)
legend = _method(gca, Axes.legend)
locator_params = _method(gca, Axes.locator_params)
margins = _method(gca, Axes.margins)
minorticks_off = _method(gca, Axes.minorticks_off)
minorticks_on = _method(gca, Axes.minorticks_on)
tick_params = _method(gca, Axes.tick_params)
ticklabel_format = _method(gca, Axes.ticklabel_format)
twinx = _method(gca, Axes.twinx)
twiny = _method(gca, Axes.twiny)
title = _method(gca, Axes.set_title)
xlabel = _method(gca, Axes.set_xlabel)
ylabel = _method(gca, Axes.set_ylabel)
xscale = _method(gca, Axes.set_xscale)
yscale = _method(gca, Axes.set_yscale)

clf = _method(gcf, Figure.clf, "clf")
savefig = _method(gcf, Figure.savefig)
subplots_adjust = _method(gcf, Figure.subplots_adjust)
suptitle = _method(gcf, Figure.suptitle)
tight_layout = _method(gcf, Figure.tight_layout)
figtext = _method(gcf, Figure.text, "figtext")
figlegend = _method(gcf, Figure.legend, "figlegend")

__all__ = exported(globals(), *_OF_PACKAGE, *_BORROWED)


def __getattr__(name: str) -> Any:
    if name in _OF_PACKAGE:
        return getattr(matplotlib, name)
    if name == "np":
        return _load("numpy")
    if name in _BORROWED:
        return getattr(getattr(matplotlib, _BORROWED[name]), name)
    raise missing("module 'matplotlib.pyplot'", name)
