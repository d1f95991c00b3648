"""Named sets of `rcParams`."""

from __future__ import annotations

from cycler import cycler

from matplotlib._lacking import cosmetic, lacking_in
from matplotlib._rc import DEFAULTS, rc_context, rcParams
from matplotlib._tables.styles import STYLES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

available = sorted(STYLES)


def _settings(style: Any) -> dict[str, Any]:
    if isinstance(style, dict):
        return style
    if isinstance(style, list | tuple):
        return {key: value for part in style for key, value in _settings(part).items()}
    if style == "default":
        return {key: value for key, value in DEFAULTS.items() if key != "backend"}
    if style == "classic":
        cosmetic("the style 'classic'")
        return {}
    if style not in STYLES:
        raise OSError(f"{style!r} is not a library style name (they are listed in `style.available`)")
    settings: dict[str, Any] = {}
    for key, value in STYLES[style].items():
        if key == "axes.prop_cycle":
            settings[key] = cycler(color=value)
        elif key.startswith("tick."):
            settings["x" + key] = settings["y" + key] = value
        else:
            settings[key] = value
    return settings


def use(style: Any) -> None:
    rcParams.update(_settings(style))


def context(style: Any, after_reset: bool = False) -> rc_context:
    return rc_context(_settings(["default", style] if after_reset else style))


def __getattr__(name: str) -> Any:
    return {style: _settings(style) for style in STYLES} if name == "library" else lacking_in(__name__)(name)
