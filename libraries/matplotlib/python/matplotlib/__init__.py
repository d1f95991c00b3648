"""Heimdall's own subset of matplotlib. What it lacks raises an error that names it."""

from __future__ import annotations

import sys

import _heimdall_native

from matplotlib._lacking import missing
from matplotlib._rc import RcParams, rc, rc_context, rcdefaults, rcParams, rcParamsDefault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["RcParams", "get_backend", "rc", "rcParams", "rcParamsDefault", "rc_context", "rcdefaults", "use"]
__version__ = str(_heimdall_native.library_version("matplotlib"))
__version_info__ = (*(int(part) for part in __version__.split(".")), "final", 0)

_MODULES = (
    "animation", "artist", "axes", "axis", "backends", "cbook", "cm", "collections", "colorbar", "colors",
    "container", "contour", "dates", "figure", "font_manager", "gridspec", "image", "legend", "lines", "markers",
    "offsetbox", "patches", "path", "patheffects", "pyplot", "scale", "spines", "style", "table", "text", "ticker",
    "transforms", "tri",
)  # fmt: skip


class MatplotlibDeprecationWarning(DeprecationWarning):
    """Here for the filters that name it."""


def use(backend: str, *, force: bool = True) -> None:
    """Every backend draws alike here, and none opens a window."""
    del force
    rcParams["backend"] = backend


def get_backend(*, auto_select: bool = True) -> str:
    del auto_select
    return str(rcParams["backend"])


def interactive(b: bool) -> None:
    rcParams["interactive"] = b


def is_interactive() -> bool:
    return bool(rcParams["interactive"])


def set_loglevel(level: str) -> None:
    """Nothing is logged at any level."""
    del level


def _load(name: str) -> Any:
    __import__(name)
    return sys.modules[name]


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return _load(f"matplotlib.{name}")
    if name in ("colormaps", "color_sequences"):
        return getattr(_load("matplotlib._colormaps"), name)
    if name == "cycler":
        return _load("cycler").cycler
    raise missing("module 'matplotlib'", name)
