"""`rcParams`: the defaults that new artists take."""

from __future__ import annotations

from cycler import Cycler, cycler

from matplotlib._lacking import cosmetic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

TAB10 = ("#1f77b4", "#ff7f0e", "#2ca02c", "#d62728", "#9467bd", "#8c564b", "#e377c2", "#7f7f7f", "#bcbd22", "#17becf")
TICK = {
    "color": "black", "labelcolor": "inherit", "direction": "out", "labelsize": "medium", "major.size": 3.5,
    "major.width": 0.8, "major.pad": 3.5, "minor.size": 2.0, "minor.width": 0.6, "minor.pad": 3.4,
    "minor.visible": False,
}  # fmt: skip
GROUPS: dict[str, dict[str, Any]] = {
    "axes": {
        "axisbelow": "line", "edgecolor": "black", "facecolor": "white", "formatter.limits": [-5, 6],
        "formatter.use_mathtext": False, "formatter.useoffset": True, "grid": False, "grid.axis": "both",
        "grid.which": "major", "labelcolor": "black", "labelpad": 4.0, "labelsize": "medium", "labelweight": "normal",
        "linewidth": 0.8, "prop_cycle": cycler(color=TAB10), "spines.bottom": True, "spines.left": True,
        "spines.right": True, "spines.top": True, "titlecolor": "auto", "titlelocation": "center", "titlepad": 6.0,
        "titlesize": "large", "titleweight": "normal", "unicode_minus": True, "xmargin": 0.05, "ymargin": 0.05,
    },
    "boxplot": {
        "bootstrap": None,
        "boxprops.color": "black", "capprops.color": "black", "whiskerprops.color": "black",
        "flierprops.color": "black", "flierprops.markeredgecolor": "black", "medianprops.color": "C1",
    },
    "errorbar": {"capsize": 0.0},
    "figure": {
        "autolayout": False, "constrained_layout.use": False, "dpi": 100.0, "edgecolor": "white", "facecolor": "white",
        "figsize": [6.4, 4.8], "labelsize": "large", "labelweight": "normal", "max_open_warning": 20,
        "subplot.bottom": 0.11, "subplot.hspace": 0.2, "subplot.left": 0.125, "subplot.right": 0.9,
        "subplot.top": 0.88, "subplot.wspace": 0.2, "titlesize": "large", "titleweight": "normal",
    },
    "font": {
        "family": ["sans-serif"], "size": 10.0, "style": "normal", "weight": "normal", "sans-serif": ["DejaVu Sans"],
        "serif": ["DejaVu Serif"], "monospace": ["DejaVu Sans Mono"],
    },
    "grid": {"alpha": 1.0, "color": "#b0b0b0", "linestyle": "-", "linewidth": 0.8},
    "hist": {"bins": 10},
    "image": {"aspect": "equal", "cmap": "viridis", "interpolation": "auto", "origin": "upper"},
    "legend": {
        "borderaxespad": 0.5, "borderpad": 0.4, "columnspacing": 2.0, "edgecolor": "0.8", "facecolor": "inherit",
        "fancybox": True, "fontsize": "medium", "framealpha": 0.8, "frameon": True, "handleheight": 0.7,
        "handlelength": 2.0, "handletextpad": 0.8, "labelcolor": None, "labelspacing": 0.5, "loc": "best",
        "markerscale": 1.0, "numpoints": 1, "scatterpoints": 1, "shadow": False, "title_fontsize": None,
    },
    "lines": {
        "color": "C0", "dash_capstyle": "butt", "linestyle": "-", "linewidth": 1.5, "marker": "None",
        "markeredgecolor": "auto", "markeredgewidth": 1.0, "markerfacecolor": "auto", "markersize": 6.0,
        "solid_capstyle": "projecting",
    },
    "patch": {"edgecolor": "black", "facecolor": "C0", "force_edgecolor": False, "linewidth": 1.0},
    "savefig": {
        "bbox": None, "dpi": "figure", "edgecolor": "auto", "facecolor": "auto", "format": "png", "pad_inches": 0.1,
        "transparent": False,
    },
    "scatter": {"edgecolors": "face", "marker": "o"},
    "text": {"color": "black", "parse_math": True, "usetex": False},
    "xtick": TICK | {"bottom": True, "labelbottom": True, "top": False, "labeltop": False},
    "ytick": TICK | {"left": True, "labelleft": True, "right": False, "labelright": False},
}  # fmt: skip
# These concern windows, or how a file is encoded, so they change nothing in a picture.
HINT_GROUPS = (
    "agg", "animation", "backend_fallback", "docstring", "keymap", "macosx", "path", "pdf", "pgf", "ps", "svg", "tk",
    "toolbar", "webagg",
)  # fmt: skip
LACKING_GROUPS = (
    "axes3d", "contour", "date", "hatch", "markers", "mathtext", "pcolor", "pcolormesh", "polaraxes", "timezone",
    "xaxis", "yaxis",
)  # fmt: skip
SHORT = {"lw": "linewidth", "ls": "linestyle", "c": "color", "fc": "facecolor", "ec": "edgecolor"}


class RcParams(dict[str, "Any"]):
    def __setitem__(self, key: str, value: Any) -> None:
        group = key.partition(".")[0]
        if key not in DEFAULTS and group not in HINT_GROUPS:
            if group not in GROUPS and group not in LACKING_GROUPS:
                raise KeyError(f"{key!r} is not a valid rc parameter (see rcParams.keys() for a list of valid ones)")
            cosmetic(f"rcParams[{key!r}]")
        if key == "text.usetex" and value:
            cosmetic("rcParams['text.usetex']")
        super().__setitem__(key, validated(key, value))

    def update(self, *args: Any, **more: Any) -> None:
        for key, value in dict(*args, **more).items():
            self[key] = value

    def copy(self) -> RcParams:
        return RcParams(self)


def validated(key: str, value: Any) -> Any:
    default = DEFAULTS.get(key)
    if isinstance(default, bool) and isinstance(value, str):
        return value.lower() in ("true", "yes", "on", "1")
    if isinstance(default, float):
        return float(value)
    if isinstance(default, list):
        parts = [part.strip() for part in value.split(",")] if isinstance(value, str) else list(value)
        return [float(part) for part in parts] if key == "figure.figsize" else parts
    if isinstance(default, Cycler):
        if isinstance(value, str):
            raise ValueError("give axes.prop_cycle as cycler(color=[...]), not as text")
        return cycler(value)
    if key.endswith("size") and value is not None and str(value).replace(".", "").isdigit():
        return float(value)
    return value


DEFAULTS = {f"{group}.{name}": value for group, values in GROUPS.items() for name, value in values.items()}
DEFAULTS |= {"backend": "agg", "interactive": False}
rcParams, rcParamsDefault = RcParams(DEFAULTS), RcParams(DEFAULTS)


def rc(group: str | tuple[str, ...], **values: Any) -> None:
    for name in [group] if isinstance(group, str) else group:
        rcParams.update({f"{name}.{SHORT.get(key, key)}": value for key, value in values.items()})


def restore(values: dict[str, Any]) -> None:
    rcParams.clear()
    dict.update(rcParams, values)


def rcdefaults() -> None:
    restore(DEFAULTS | {"backend": rcParams["backend"]})


class rc_context:
    """Settings that hold within a `with` block, or within a function that it decorates."""

    def __init__(self, rc: dict[str, Any] | None = None) -> None:
        self.values = rc or {}

    def __enter__(self) -> None:
        self.before = dict(rcParams)
        rcParams.update(self.values)

    def __exit__(self, *_error: object) -> None:
        restore(self.before)

    def __call__(self, function: Any) -> Any:
        import functools

        @functools.wraps(function)
        def within(*args: Any, **kwargs: Any) -> Any:
            with rc_context(self.values):
                return function(*args, **kwargs)

        return within
