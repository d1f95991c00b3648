"""An axes's methods for its limits, scales, ticks and labels."""

from __future__ import annotations

import _heimdall_plots as native

from matplotlib._data import points
from matplotlib._formatters import ScalarFormatter
from matplotlib._lacking import one_of
from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.transforms import Bbox

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Concatenate, ParamSpec, TypeVar

    from matplotlib._types import ArrayLike, Properties
    from matplotlib.axes import Axes
    from matplotlib.axis import XAxis, YAxis
    from matplotlib.text import Text

    P = ParamSpec("P")
    R = TypeVar("R")

LABEL_SHARES = {"left": 0.0, "bottom": 0.0, "center": 0.5, "right": 1.0, "top": 1.0}


def forward(axis: str, method: Callable[Concatenate[Axis, P], R]) -> Callable[Concatenate[Limits, P], R]:
    """A method of an axis, as a method of its axes. It goes by name, since a subclass may have its own."""
    name = method.__name__

    def forwarded(self: Limits, /, *args: Any, **kwargs: Any) -> Any:
        return getattr(getattr(self, axis), name)(*args, **kwargs)

    return forwarded


class Sharing:
    def __init__(self, axis: str) -> None:
        self._axis = axis

    def get_siblings(self, a: Any) -> list[Axes]:
        return [member.axes for member in getattr(a, self._axis)._range.members]

    def joined(self, a: Any, b: Any) -> bool:
        return b in self.get_siblings(a)


class Limits(Artist):
    xaxis: XAxis
    yaxis: YAxis
    use_sticky_edges = True

    get_xlim = forward("xaxis", Axis._limits)
    get_xscale = forward("xaxis", Axis.get_scale)
    set_xticks = forward("xaxis", Axis.set_ticks)
    get_xticks = forward("xaxis", Axis.get_ticklocs)
    set_xticklabels = forward("xaxis", Axis.set_ticklabels)
    get_xticklabels = forward("xaxis", Axis.get_ticklabels)
    get_xmajorticklabels = forward("xaxis", Axis.get_majorticklabels)
    get_xminorticklabels = forward("xaxis", Axis.get_minorticklabels)
    get_xgridlines = forward("xaxis", Axis.get_gridlines)
    get_xlabel = forward("xaxis", Axis.get_label_text)
    xaxis_inverted = forward("xaxis", Axis.get_inverted)
    get_xinverted = forward("xaxis", Axis.get_inverted)
    set_xinverted = forward("xaxis", Axis.set_inverted)
    xaxis_date = forward("xaxis", Axis.axis_date)
    get_xticklines = forward("xaxis", Axis.get_ticklines)

    get_ylim = forward("yaxis", Axis._limits)
    get_yscale = forward("yaxis", Axis.get_scale)
    set_yticks = forward("yaxis", Axis.set_ticks)
    get_yticks = forward("yaxis", Axis.get_ticklocs)
    set_yticklabels = forward("yaxis", Axis.set_ticklabels)
    get_yticklabels = forward("yaxis", Axis.get_ticklabels)
    get_ymajorticklabels = forward("yaxis", Axis.get_majorticklabels)
    get_yminorticklabels = forward("yaxis", Axis.get_minorticklabels)
    get_ygridlines = forward("yaxis", Axis.get_gridlines)
    get_ylabel = forward("yaxis", Axis.get_label_text)
    yaxis_inverted = forward("yaxis", Axis.get_inverted)
    get_yinverted = forward("yaxis", Axis.get_inverted)
    set_yinverted = forward("yaxis", Axis.set_inverted)
    yaxis_date = forward("yaxis", Axis.axis_date)
    get_yticklines = forward("yaxis", Axis.get_ticklines)

    def _named(self, axis: str) -> list[Axis]:
        one_of("axis", axis, ("x", "y", "both"))
        return [each for each in (self.xaxis, self.yaxis) if axis in (each.axis_name, "both")]

    def get_xaxis(self) -> Axis:
        return self.xaxis

    def get_yaxis(self) -> Axis:
        return self.yaxis

    def _include(self, xs: Any, ys: Any, in_x: bool = True, in_y: bool = True) -> None:
        """Makes room for points. A coordinate that is not in data does not count."""
        if in_x:
            self.xaxis._include(native.bounds(xs, ys))
            self.xaxis._range.is_stale = True
        if in_y:
            self.yaxis._include(native.bounds(ys, xs))
            self.yaxis._range.is_stale = True
        self._touch()

    def update_datalim(self, xys: Any, updatex: bool = True, updatey: bool = True) -> None:
        self._include(*points(xys), updatex, updatey)

    dataLim = property(
        lambda self: Bbox(zip(self.xaxis.get_data_interval(), self.yaxis.get_data_interval(), strict=True))
    )
    viewLim = property(lambda self: Bbox(zip(self.get_xlim(), self.get_ylim(), strict=True)))

    def set_xlim(
        self,
        left: ArrayLike | None = None,
        right: ArrayLike | None = None,
        *,
        emit: bool = True,
        auto: bool | None = False,
        xmin: ArrayLike | None = None,
        xmax: ArrayLike | None = None,
    ) -> tuple[float, float]:
        return self.xaxis._set_limits(left if xmin is None else xmin, right if xmax is None else xmax, auto, emit)

    def set_ylim(
        self,
        bottom: ArrayLike | None = None,
        top: ArrayLike | None = None,
        *,
        emit: bool = True,
        auto: bool | None = False,
        ymin: ArrayLike | None = None,
        ymax: ArrayLike | None = None,
    ) -> tuple[float, float]:
        return self.yaxis._set_limits(bottom if ymin is None else ymin, top if ymax is None else ymax, auto, emit)

    def set_xscale(self, /, value: str, **options: Any) -> None:
        self.xaxis._set_scale(value, **options)

    def set_yscale(self, /, value: str, **options: Any) -> None:
        self.yaxis._set_scale(value, **options)

    def get_xbound(self) -> tuple[float, ...]:
        return tuple(sorted(self.get_xlim()))

    def get_ybound(self) -> tuple[float, ...]:
        return tuple(sorted(self.get_ylim()))

    def set_xbound(self, lower: ArrayLike | None = None, upper: ArrayLike | None = None) -> None:
        self.set_xlim(*((upper, lower) if self.xaxis_inverted() else (lower, upper)), auto=None)

    def set_ybound(self, lower: ArrayLike | None = None, upper: ArrayLike | None = None) -> None:
        self.set_ylim(*((upper, lower) if self.yaxis_inverted() else (lower, upper)), auto=None)

    def invert_xaxis(self) -> None:
        self.xaxis.set_inverted(not self.xaxis.get_inverted())

    def invert_yaxis(self) -> None:
        self.yaxis.set_inverted(not self.yaxis.get_inverted())

    def autoscale(self, enable: bool | None = True, axis: str = "both", tight: bool | None = None) -> None:
        for each in self._named(axis):
            each._limits()
            each._range.is_auto = each._range.is_auto if enable is None else bool(enable)
            each._range.is_stale, each._margin = True, 0 if tight else each._margin
        self._touch()

    def autoscale_view(self, tight: bool | None = None, scalex: bool = True, scaley: bool = True) -> None:
        del tight
        self._include((), (), scalex, scaley)

    def get_autoscalex_on(self) -> bool:
        return self.xaxis._range.is_auto

    def get_autoscaley_on(self) -> bool:
        return self.yaxis._range.is_auto

    def set_autoscale_on(self, b: bool) -> None:
        self.autoscale(b)

    def set_autoscalex_on(self, b: bool) -> None:
        self.autoscale(b, "x")

    def set_autoscaley_on(self, b: bool) -> None:
        self.autoscale(b, "y")

    def margins(
        self, *both: float, x: float | None = None, y: float | None = None, tight: bool | None = True
    ) -> tuple[float, float] | None:
        del tight
        x, y = (both[0], both[-1]) if both else (x, y)
        if x is None and y is None:
            return self.xaxis._margin, self.yaxis._margin
        for axis, margin in ((self.xaxis, x), (self.yaxis, y)):
            if margin is not None:
                if margin <= -0.5:
                    raise ValueError("margin must be greater than -0.5")
                for member in axis._range.members:
                    member._margin = margin
        self._include((), (), x is not None, y is not None)
        return None

    def set_xmargin(self, m: float) -> None:
        self.margins(x=m)

    def set_ymargin(self, m: float) -> None:
        self.margins(y=m)

    def get_shared_x_axes(self) -> Sharing:
        return Sharing("xaxis")

    def get_shared_y_axes(self) -> Sharing:
        return Sharing("yaxis")

    def sharex(self, other: Limits) -> None:
        self.xaxis._share(other.xaxis)

    def sharey(self, other: Limits) -> None:
        self.yaxis._share(other.yaxis)

    def _label_axis(
        self, axis: Axis, text: object, fontdict: Properties | None, pad: float | None, loc: str | None, props: Any
    ) -> Text:
        axis.labelpad = axis.labelpad if pad is None else pad
        if loc is not None:
            axis._label_share = LABEL_SHARES[one_of("loc", loc, LABEL_SHARES)]
            axis.label._horizontalalignment = {0.0: "left", 0.5: "center", 1.0: "right"}[axis._label_share]
        axis._label_share = props.pop(axis.axis_name, axis._label_share)
        return axis.set_label_text(text, fontdict, **props)

    def set_xlabel(
        self,
        /,
        xlabel: object,
        fontdict: Properties | None = None,
        labelpad: float | None = None,
        *,
        loc: str | None = None,
        **props: Any,
    ) -> Text:
        return self._label_axis(self.xaxis, xlabel, fontdict, labelpad, loc, props)

    def set_ylabel(
        self,
        /,
        ylabel: object,
        fontdict: Properties | None = None,
        labelpad: float | None = None,
        *,
        loc: str | None = None,
        **props: Any,
    ) -> Text:
        return self._label_axis(self.yaxis, ylabel, fontdict, labelpad, loc, props)

    def grid(self, /, visible: bool | None = None, which: str = "major", axis: str = "both", **look: Any) -> None:
        for each in self._named(axis):
            each.grid(visible, which, **look)

    def tick_params(self, /, axis: str = "both", **params: Any) -> None:
        for each in self._named(axis):
            each.set_tick_params(**params)

    def minorticks_on(self) -> None:
        for axis in self._named("both"):
            axis.minorticks_on()

    def minorticks_off(self) -> None:
        for axis in self._named("both"):
            axis.minorticks_off()

    def locator_params(self, /, axis: str = "both", tight: bool | None = None, **params: Any) -> None:
        del tight
        for each in self._named(axis):
            each.get_major_locator().set_params(**params)

    def ticklabel_format(
        self,
        *,
        axis: str = "both",
        style: str | None = None,
        scilimits: Any = None,
        useOffset: Any = None,
        useMathText: bool | None = None,
    ) -> None:
        one_of("style", style, ("sci", "scientific", "plain", "", None))
        for each in self._named(axis):
            formatter = each.get_major_formatter()
            if not isinstance(formatter, ScalarFormatter):
                raise AttributeError("This method only works with the ScalarFormatter")
            if style:
                formatter.set_scientific(style != "plain")
            if scilimits is not None:
                formatter.set_powerlimits(scilimits)
            if useOffset is not None:
                formatter.set_useOffset(useOffset)
            if useMathText is not None:
                formatter.set_useMathText(useMathText)
