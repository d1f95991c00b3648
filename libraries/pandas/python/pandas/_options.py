"""`pd.options`. Only an option that is heeded, or that cannot change a result, is here."""

from __future__ import annotations

from pandas._base import is_integer, lacking
from pandas.errors import OptionError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


DEFAULT_OPTIONS: dict[str, Any] = {
    "display.chop_threshold": None,
    "display.colheader_justify": "right",
    "display.expand_frame_repr": True,
    "display.float_format": None,
    "display.large_repr": "truncate",
    "display.max_categories": 8,
    "display.max_columns": 0,
    "display.max_colwidth": 50,
    "display.max_info_columns": 100,
    "display.max_info_rows": 1690785,
    "display.max_rows": 60,
    "display.max_seq_items": 100,
    "display.memory_usage": True,
    "display.min_rows": 10,
    "display.multi_sparse": True,
    "display.notebook_repr_html": True,
    "display.precision": 6,
    "display.show_dimensions": "truncate",
    "display.unicode.ambiguous_as_wide": False,
    "display.unicode.east_asian_width": False,
    "display.width": 80,
    "display.html.border": 1,
    "mode.chained_assignment": "warn",
    "mode.copy_on_write": True,
    "compute.use_bottleneck": True,
    "compute.use_numexpr": True,
    "future.no_silent_downcasting": False,
    "future.infer_string": True,
    "plotting.backend": "matplotlib",
}
FIXED_OPTIONS = ("future.infer_string", "plotting.backend")
OPTIONS = dict(DEFAULT_OPTIONS)


def matching_options(pattern: str) -> list[str]:
    import re

    found = (
        [pattern]
        if pattern in OPTIONS
        else [name for name in OPTIONS if pattern == "all" or re.search(pattern, name, re.I)]
    )
    if not found:
        raise OptionError(f"No such keys(s): {pattern!r}")
    return found


def option_name(pattern: str) -> str:
    found = matching_options(pattern)
    # These also match the options of pandas's Styler.
    if len(found) > 1 or pattern in ("max_rows", "max_columns", "precision"):
        raise OptionError("Pattern matched multiple keys")
    return found[0]


def get_option(pat: str) -> Any:
    return OPTIONS[option_name(pat)]


def option_pairs(args: tuple[Any, ...]) -> list[tuple[str, Any]]:
    if len(args) == 1 and isinstance(args[0], dict):
        return list(args[0].items())
    if not args or len(args) % 2:
        raise ValueError("Must provide an even number of non-keyword arguments")
    return list(zip(args[::2], args[1::2], strict=True))


def set_option(*args: Any) -> None:
    for pattern, value in option_pairs(args):
        name = option_name(pattern)
        default = DEFAULT_OPTIONS[name]
        if name in FIXED_OPTIONS and value != default:
            raise lacking(f"{name}={value!r}")
        if type(default) is int and value is not None and not (is_integer(value) and value >= 0):
            raise ValueError("Value must be a nonnegative integer or None")
        if name == "display.float_format" and value is not None and not callable(value):
            raise ValueError("Value must be a callable")
        OPTIONS[name] = value


def reset_option(pat: str) -> None:
    for name in matching_options(pat):
        OPTIONS[name] = DEFAULT_OPTIONS[name]


def describe_option(pat: str = "") -> None:
    for name in matching_options(pat):
        print(f"{name}\n    [default: {DEFAULT_OPTIONS[name]}] [currently: {OPTIONS[name]}]")


class option_context:
    def __init__(self, *args: Any) -> None:
        self.pairs = option_pairs(args)

    def __enter__(self) -> Any:
        self.before = {name: get_option(name) for name, _ in self.pairs}
        set_option(dict(self.pairs))

    def __exit__(self, *_error: Any) -> None:
        set_option(self.before)


class OptionGroup:
    def __init__(self, prefix: str) -> None:
        vars(self)["_prefix"] = prefix

    def __getattr__(self, name: str) -> Any:
        name = self._prefix + name
        if name in OPTIONS:
            return OPTIONS[name]
        if any(known.startswith(f"{name}.") for known in OPTIONS):
            return OptionGroup(f"{name}.")
        raise OptionError("No such option")

    def __setattr__(self, name: str, value: Any) -> None:
        if self._prefix + name not in OPTIONS:
            raise OptionError("You can only set the value of existing options")
        set_option(self._prefix + name, value)


options = OptionGroup("")
