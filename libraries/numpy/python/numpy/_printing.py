"""Laying arrays out as text."""

from __future__ import annotations

import numpy as np
from numpy._arguments import along, unsupported
from numpy._columns import words_of
from numpy._dispatch import dispatched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import ArrayLike, Axes, DTypeLike, Shape


OPTIONS: dict[str, Any] = {
    "edgeitems": 3,
    "threshold": 1000,
    "floatmode": "maxprec",
    "precision": 8,
    "suppress": False,
    "linewidth": 75,
}
OPTIONS |= {"nanstr": "nan", "infstr": "inf", "sign": "-", "formatter": None, "legacy": False}


def amended(changes: Any) -> Any:
    if unknown := set(changes) - set(OPTIONS):
        raise TypeError(f"unexpected print option {unknown.pop()!r}")
    if changes.get("legacy") not in (None, False, "1.21", "1.25"):
        raise unsupported(f"the print option legacy={changes['legacy']!r}")
    return OPTIONS | {name: value for name, value in changes.items() if value is not None}


def set_printoptions(
    precision: Any = None,
    threshold: Any = None,
    edgeitems: Any = None,
    linewidth: Any = None,
    suppress: Any = None,
    **others: Any,
) -> None:
    given = {
        "precision": precision,
        "threshold": threshold,
        "edgeitems": edgeitems,
        "linewidth": linewidth,
        "suppress": suppress,
    }
    OPTIONS.update(amended(given | others), formatter=others.get("formatter"))


def get_printoptions() -> dict[str, Any]:
    return dict(OPTIONS)


class printoptions:
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.args, self.kwargs = args, kwargs

    def __enter__(self) -> Any:
        self.old = get_printoptions()
        set_printoptions(*self.args, **self.kwargs)
        return get_printoptions()

    def __exit__(self, *_error: object) -> None:
        OPTIONS.update(self.old)


class Layout:
    """Deals words out into nested brackets. An axis that was cut short shows `...` after `edge` items."""

    def __init__(self, words: Any, shape: Shape, is_cut: Any, edge: int, separator: str) -> None:
        self.words, self.shape, self.is_cut, self.edge, self.separator = iter(words), shape, is_cut, edge, separator

    def block(self, axis: Axes, indent: Any, width: Any) -> str:
        is_row = axis == len(self.shape) - 1
        count = range(self.shape[axis])
        items = (
            [next(self.words) for _ in count]
            if is_row
            else [self.block(axis + 1, indent + 1, width - 1) for _ in count]
        )
        if self.is_cut[axis]:
            items.insert(self.edge, "...")
        if is_row:
            return f"[{self.row(items, indent, width - max(len(self.separator.rstrip()), 1))}]"
        gap = self.separator.rstrip() + "\n" * (len(self.shape) - axis - 1) + " " * indent
        return f"[{gap.join(items)}]"

    def row(self, words: Any, indent: Any, width: Any) -> str:
        whole = self.separator.join(words)
        if indent + len(whole) <= width and "\n" not in whole:
            return whole
        lines, line = [], " " * indent
        for word in words:
            first, *rest = word.split("\n")
            longest = max(map(len, (first, *rest)))
            if len(line) + longest > width and (len(line) > indent):
                lines.append(line.rstrip())
                line = " " * indent
            margin, line = " " * len(line), line + first
            for part in rest:
                lines.append(line.rstrip())
                line = margin + part
            line = line.ljust(len(margin) + longest) + self.separator
        return "\n".join([*lines, line[: len(line) - len(self.separator)]])[indent:]


@dispatched("a")
def array2string(
    a: ArrayLike,
    max_line_width: Any = None,
    precision: Any = None,
    suppress_small: Any = None,
    separator: str = " ",
    prefix: str = "",
    *,
    suffix: str = "",
    **others: Any,
) -> str:
    options = amended({"linewidth": max_line_width, "precision": precision, "suppress": suppress_small, **others})
    a, edge = np.asarray(a), options["edgeitems"]
    if not a.size:
        return "[]"
    is_cut = [a.size > options["threshold"] and length > 2 * edge for length in a.shape]
    for axis, length in enumerate(a.shape):
        if is_cut[axis]:
            a = a[along(axis, [*range(edge), *range(length - edge, length)])]
    words = words_of(a.ravel(), options, not a.ndim)
    if not a.ndim:
        return words[0]
    return Layout(words, a.shape, is_cut, edge, separator).block(0, len(prefix) + 1, options["linewidth"] - len(suffix))


@dispatched("a")
def array_str(a: ArrayLike, max_line_width: Any = None, precision: Any = None, suppress_small: Any = None) -> str:
    return array2string(np.asarray(a), max_line_width, precision, suppress_small) if a.ndim else str(a[()])


def dtype_text(dtype: DTypeLike) -> str:
    return repr(str(dtype)) if dtype.kind in "USMm" else str(dtype)


@dispatched("arr")
def array_repr(arr: ArrayLike, max_line_width: Any = None, precision: Any = None, suppress_small: Any = None) -> str:
    prefix = "array(" if type(arr) is np.ndarray else type(arr).__name__ + "("
    text = prefix + array2string(np.asarray(arr), max_line_width, precision, suppress_small, ", ", prefix, suffix=")")
    extras = []
    if (arr.size > OPTIONS["threshold"] and not OPTIONS["legacy"]) or (not arr.size and arr.ndim != 1):
        extras.append(f"shape={arr.shape}")
    if not arr.size or arr.dtype.name not in ("float64", "int64", "bool", "complex128"):
        extras.append(f"dtype={dtype_text(arr.dtype)}")
    if not extras:
        return text + ")"
    tail = ", ".join(extras) + ")"
    fits = len(text.rpartition("\n")[2]) + 2 + len(tail) <= (max_line_width or OPTIONS["linewidth"])
    return f"{text}, {tail}" if fits else f"{text},\n{' ' * len(prefix)}{tail}"
