"""Drawing on the current figure and axes."""

from __future__ import annotations

import matplotlib
from matplotlib import _load, _showing, interactive, rcParams
from matplotlib._lacking import cosmetic, exported, missing, warn, warn_once
from matplotlib._showing import open_figures
from matplotlib.artist import setp
from matplotlib.axes._charts import CHARTS
from matplotlib.figure import Figure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# What is here under the name that it has in another module.
_BORROWED = {
    "artist": "get getp",
    "axes": "Axes Subplot",
    "cm": "get_cmap",
    "colors": "Normalize",
    "figure": "figaspect",
    "gridspec": "GridSpec SubplotSpec",
    "image": "imread imsave",
    "lines": "Line2D",
    "patches": "Arrow Circle Polygon Rectangle",
    "text": "Annotation Text",
    "ticker": "AutoLocator FixedFormatter FixedLocator FormatStrFormatter Formatter FuncFormatter IndexLocator "
    "LinearLocator Locator LogFormatter LogFormatterExponent LogFormatterMathtext LogLocator MaxNLocator "
    "MultipleLocator NullFormatter NullLocator ScalarFormatter",
}
_OF_AXES = (
    "axis autoscale cla grid legend locator_params margins minorticks_off minorticks_on tick_params ticklabel_format "
    "twinx twiny"
)
_OF_PACKAGE = "cm color_sequences colormaps cycler get_backend rc rcParamsDefault rc_context rcdefaults style"
_OF_FIGURE = "clf savefig subplots_adjust suptitle tight_layout"
# These add to a chart, so they go on with one that has been shown.
_ADDITIONS = "text annotate arrow axhline axvline axline axhspan axvspan bar_label clabel".split()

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


def gca() -> Any:
    return gcf().gca()


def sca(ax: Any) -> None:
    figure(ax.figure).sca(ax)


def gci() -> Any:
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


def xkcd(*args: Any, **options: Any) -> Any:
    cosmetic("xkcd()")
    return matplotlib.rc_context()


def ion() -> None:
    interactive(True)


def ioff() -> None:
    interactive(False)


def subplots(nrows: int = 1, ncols: int = 1, **options: Any) -> tuple[Figure, Any]:
    own = "sharex sharey squeeze width_ratios height_ratios subplot_kw gridspec_kw".split()
    grid = {name: options.pop(name) for name in own if name in options}
    made = figure(**options)
    return made, made.subplots(nrows, ncols, **grid)


def subplot_mosaic(mosaic: Any, **options: Any) -> tuple[Figure, dict[Any, Any]]:
    own = "sharex sharey width_ratios height_ratios empty_sentinel subplot_kw per_subplot_kw gridspec_kw".split()
    grid = {name: options.pop(name) for name in own if name in options}
    made = figure(**options)
    return made, made.subplot_mosaic(mosaic, **grid)


def subplot(*args: Any, **props: Any) -> Any:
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


def subplot2grid(shape: Any, loc: Any, rowspan: int = 1, colspan: int = 1, fig: Any = None, **props: Any) -> Any:
    fig = fig or _unfinished()
    return fig.add_subplot(fig._cell(*shape, 1)._grid[loc[0] : loc[0] + rowspan, loc[1] : loc[1] + colspan], **props)


def axes(arg: Any = None, **props: Any) -> Any:
    return _unfinished().add_subplot(**props) if arg is None else _unfinished().add_axes(arg, **props)


def delaxes(ax: Any = None) -> None:
    (ax or gca()).remove()


def polar(*args: Any, **props: Any) -> Any:
    return (gca() if _unfinished()._axes else subplot(polar=True)).plot(*args, **props)


def matshow(A: Any, fignum: int | None = None, **options: Any) -> Any:
    made = gcf() if fignum == 0 else figure(fignum)
    made.gca()._image = made.gca().matshow(A, **options)
    return made.gca()._image


def box(on: bool | None = None) -> None:
    gca().set_frame_on(not gca().get_frame_on() if on is None else on)


def xlim(*args: Any, **limits: Any) -> tuple[float, float]:
    return gca().set_xlim(*args, **limits) if args or limits else gca().get_xlim()


def ylim(*args: Any, **limits: Any) -> tuple[float, float]:
    return gca().set_ylim(*args, **limits) if args or limits else gca().get_ylim()


def _ticks(axis: Any, ticks: Any, labels: Any, minor: bool, props: dict[str, Any]) -> tuple[Any, list[Any]]:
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


def xticks(ticks: Any = None, labels: Any = None, *, minor: bool = False, **props: Any) -> tuple[Any, list[Any]]:
    return _ticks(gca().xaxis, ticks, labels, minor, props)


def yticks(ticks: Any = None, labels: Any = None, *, minor: bool = False, **props: Any) -> tuple[Any, list[Any]]:
    return _ticks(gca().yaxis, ticks, labels, minor, props)


def colorbar(mappable: Any = None, cax: Any = None, ax: Any = None, **options: Any) -> Any:
    if mappable is None and (mappable := gci()) is None:
        raise RuntimeError(
            "No mappable was found to use for colorbar creation. First define a mappable such as an image (with "
            "imshow) or a contour set (with contourf)."
        )
    return gcf().colorbar(mappable, cax, ax, **options)


def clim(vmin: Any = None, vmax: Any = None) -> None:
    if gci() is None:
        raise RuntimeError("You must first define an image, e.g., with imshow")
    gci().set_clim(vmin, vmax)


def set_cmap(cmap: Any) -> None:
    rcParams["image.cmap"] = cmap
    if open_figures and gcf()._axes and gci() is not None:
        gci().set_cmap(cmap)


def gray() -> None:
    set_cmap("gray")


def _chart(name: str) -> Any:
    def chart(*args: Any, **kwargs: Any) -> Any:
        current = (gcf() if name in _ADDITIONS else _unfinished()).gca()
        drawn = getattr(current, name)(*args, **kwargs)
        mappable = drawn[-1] if name in ("hist2d", "specgram") else drawn.lines if name == "streamplot" else drawn
        if hasattr(mappable, "set_clim") and name not in ("hlines", "vlines", "fill_between", "fill_betweenx"):
            current._image = mappable
        return drawn

    return chart


def _method(owner: Any, name: str) -> Any:
    return lambda *args, **kwargs: getattr(owner(), name)(*args, **kwargs)


_FORWARDED = {
    **{name: _chart(name) for names in CHARTS.values() for name in names.split() if name != "matshow"},
    **{name: _method(gca, name) for name in _OF_AXES.split()},
    **{name: _method(gca, "set_" + name) for name in ("title", "xlabel", "ylabel", "xscale", "yscale")},
    **{name: _method(gcf, name) for name in _OF_FIGURE.split()},
    "figtext": _method(gcf, "text"),
    "figlegend": _method(gcf, "legend"),
}
for _name, _function in _FORWARDED.items():
    _function.__name__ = _function.__qualname__ = _name
globals().update(_FORWARDED)
__all__ = exported(globals(), *" ".join([_OF_PACKAGE, *_BORROWED.values()]).split())


def __getattr__(name: str) -> Any:
    if name in _OF_PACKAGE.split():
        return getattr(matplotlib, name)
    if name == "np":
        return _load("numpy")
    for module, names in _BORROWED.items():
        if name in names.split():
            return getattr(getattr(matplotlib, module), name)
    raise missing("module 'matplotlib.pyplot'", name)
