"""The methods of `str` and `bytes`, for each element."""

from __future__ import annotations

import builtins
import operator

import numpy as np
from numpy._arguments import unwrapped
from numpy._dispatch import dispatched
from numpy._ufunc import map_elements

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, DTypeLike


_UFUNCS = ("add", "equal", "not_equal", "less", "less_equal", "greater", "greater_equal")
_ABSENT: Any = object()


def _each(function: Any, dtype: DTypeLike, *operands: Any) -> np.ndarray:
    results, shape = map_elements(function, operands)
    return np.fromiter(results, dtype or (np.array(results).dtype if results else str)).reshape(shape)


def _call(method: str, dtype: DTypeLike, a: ArrayLike, *operands: Any) -> AnyArray:
    """Calls a method on each element. With no `dtype`, the result is as wide as it needs to be."""
    a = np.asarray(a)
    if a.dtype.kind not in "USO":
        raise TypeError(f"{method}: string operation on non-string array of {a.dtype!r}")
    if a.dtype.kind == "S" and method in ("center", "ljust", "rjust"):
        operands = operands[0], np.asarray(operands[1], "S")
    result = _each(lambda text, *rest: getattr(text, method)(*rest), dtype, a, *operands)
    return unwrapped(result) if dtype in (bool, int) else result


def _in_same_width(method: str, a: ArrayLike, *operands: Any) -> AnyArray:
    return _call(method, np.asarray(a).dtype, a, *operands)


@dispatched("a")
def lower(a: ArrayLike) -> AnyArray:
    return _in_same_width("lower", a)


@dispatched("a")
def upper(a: ArrayLike) -> AnyArray:
    return _in_same_width("upper", a)


@dispatched("a")
def title(a: ArrayLike) -> AnyArray:
    return _in_same_width("title", a)


@dispatched("a")
def capitalize(a: ArrayLike) -> AnyArray:
    return _in_same_width("capitalize", a)


@dispatched("a")
def swapcase(a: ArrayLike) -> AnyArray:
    return _in_same_width("swapcase", a)


def strip(a: ArrayLike, chars: ArrayLike = None) -> AnyArray:
    return _in_same_width("strip", a, chars)


def lstrip(a: ArrayLike, chars: ArrayLike = None) -> AnyArray:
    return _in_same_width("lstrip", a, chars)


def rstrip(a: ArrayLike, chars: ArrayLike = None) -> AnyArray:
    return _in_same_width("rstrip", a, chars)


@dispatched("a")
def center(a: ArrayLike, width: ArrayLike, fillchar: ArrayLike = " ") -> AnyArray:
    return _call("center", None, a, width, fillchar)


@dispatched("a")
def ljust(a: ArrayLike, width: ArrayLike, fillchar: ArrayLike = " ") -> AnyArray:
    return _call("ljust", None, a, width, fillchar)


@dispatched("a")
def rjust(a: ArrayLike, width: ArrayLike, fillchar: ArrayLike = " ") -> AnyArray:
    return _call("rjust", None, a, width, fillchar)


@dispatched("a")
def zfill(a: ArrayLike, width: ArrayLike) -> AnyArray:
    return _call("zfill", None, a, width)


@dispatched("a")
def replace(a: ArrayLike, old: ArrayLike, new: ArrayLike, count: ArrayLike = -1) -> AnyArray:
    return _call("replace", None, a, old, new, count)


@dispatched("a")
def expandtabs(a: ArrayLike, tabsize: ArrayLike = 8) -> AnyArray:
    return _call("expandtabs", None, a, tabsize)


@dispatched("a")
def translate(a: ArrayLike, table: Any, deletechars: bytes | None = None) -> AnyArray:
    a = np.asarray(a)
    deleted = (deletechars,) if deletechars and a.dtype.kind == "S" else ()
    return _each(lambda text: text.translate(table, *deleted), a.dtype, a)


@dispatched("a")
def encode(a: ArrayLike, encoding: str | None = None, errors: str | None = None) -> AnyArray:
    return _call("encode", None, a, encoding or "utf-8", errors or "strict")


@dispatched("a")
def decode(a: ArrayLike, encoding: str | None = None, errors: str | None = None) -> AnyArray:
    return _call("decode", None, a, encoding or "utf-8", errors or "strict")


def count(a: ArrayLike, sub: ArrayLike, start: ArrayLike = 0, end: ArrayLike = None) -> AnyArray:
    return _call("count", int, a, sub, start, end)


def find(a: ArrayLike, sub: ArrayLike, start: ArrayLike = 0, end: ArrayLike = None) -> AnyArray:
    return _call("find", int, a, sub, start, end)


def rfind(a: ArrayLike, sub: ArrayLike, start: ArrayLike = 0, end: ArrayLike = None) -> AnyArray:
    return _call("rfind", int, a, sub, start, end)


def index(a: ArrayLike, sub: ArrayLike, start: ArrayLike = 0, end: ArrayLike = None) -> AnyArray:
    return _call("index", int, a, sub, start, end)


def rindex(a: ArrayLike, sub: ArrayLike, start: ArrayLike = 0, end: ArrayLike = None) -> AnyArray:
    return _call("rindex", int, a, sub, start, end)


def startswith(a: ArrayLike, prefix: ArrayLike, start: ArrayLike = 0, end: ArrayLike = None) -> AnyArray:
    return _call("startswith", bool, a, prefix, start, end)


def endswith(a: ArrayLike, suffix: ArrayLike, start: ArrayLike = 0, end: ArrayLike = None) -> AnyArray:
    return _call("endswith", bool, a, suffix, start, end)


def isalnum(a: ArrayLike) -> AnyArray:
    return _call("isalnum", bool, a)


def isalpha(a: ArrayLike) -> AnyArray:
    return _call("isalpha", bool, a)


def isdecimal(a: ArrayLike) -> AnyArray:
    return _call("isdecimal", bool, a)


def isdigit(a: ArrayLike) -> AnyArray:
    return _call("isdigit", bool, a)


def islower(a: ArrayLike) -> AnyArray:
    return _call("islower", bool, a)


def isnumeric(a: ArrayLike) -> AnyArray:
    return _call("isnumeric", bool, a)


def isspace(a: ArrayLike) -> AnyArray:
    return _call("isspace", bool, a)


def istitle(a: ArrayLike) -> AnyArray:
    return _call("istitle", bool, a)


def isupper(a: ArrayLike) -> AnyArray:
    return _call("isupper", bool, a)


def str_len(a: ArrayLike) -> AnyArray:
    return unwrapped(_each(len, int, a))


@dispatched("a")
def multiply(a: ArrayLike, i: ArrayLike) -> AnyArray:
    return _each(operator.mul, None, a, i)


@dispatched("a")
def mod(a: ArrayLike, values: ArrayLike) -> AnyArray:
    return _each(operator.mod, None, a, values)


@dispatched("a")
def partition(a: ArrayLike, sep: ArrayLike) -> tuple[np.ndarray, ...]:
    return tuple(_each(lambda text, mark, n=n: text.partition(mark)[n], None, a, sep) for n in range(3))


def slice(a: ArrayLike, start: ArrayLike = None, stop: ArrayLike = _ABSENT, step: ArrayLike = None, /) -> AnyArray:
    bounds = (None, start, step) if stop is _ABSENT else (start, stop, step)
    return _each(lambda text, *each: text[builtins.slice(*each)], np.asarray(a).dtype, a, *bounds)


def __getattr__(name: str) -> Any:
    if name in _UFUNCS:
        return getattr(np, name)
    raise np._names.absent(__name__, name)
