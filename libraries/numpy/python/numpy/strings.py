"""The methods of `str` and `bytes`, for each element."""

from __future__ import annotations

import builtins
import operator

import numpy as np
from numpy._arguments import unwrapped
from numpy._ufunc import map_elements

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import ArrayLike, DTypeLike


_KEEP_WIDTH = "lower upper title capitalize swapcase strip lstrip rstrip".split()
_RESIZE = "center ljust rjust zfill replace expandtabs translate encode decode join".split()
_TEST = "startswith endswith isalnum isalpha isdecimal isdigit islower isnumeric isspace istitle isupper".split()
_COUNT = "count find rfind index rindex".split()
_UFUNCS = "add equal not_equal less less_equal greater greater_equal".split()


def _each(function: Any, dtype: DTypeLike, *operands: Any) -> Any:
    results, shape = map_elements(function, operands)
    return np.fromiter(results, dtype or (np.array(results).dtype if results else str)).reshape(shape)


def _method(name: str, dtype: DTypeLike = None) -> Any:
    def function(a: ArrayLike, *args: Any, **options: Any) -> Any:
        a = np.asarray(a)
        if a.dtype.kind not in "USO":
            raise TypeError(f"{name}: string operation on non-string array of {a.dtype!r}")
        # Some of the methods take no keywords.
        args = (*args, *options.values()) if name not in ("split", "rsplit", "encode", "decode") else args
        named = options if name in ("split", "rsplit", "encode", "decode") else {}
        result = _each(
            lambda text, *rest: getattr(text, name)(*rest, **named), a.dtype if name in _KEEP_WIDTH else dtype, a, *args
        )
        return unwrapped(result) if dtype in (bool, int) else result

    return function


def str_len(a: ArrayLike) -> Any:
    return unwrapped(_each(len, int, a))


def multiply(a: ArrayLike, i: Any) -> Any:
    return _each(operator.mul, None, a, i)


def mod(a: ArrayLike, values: ArrayLike) -> Any:
    return _each(operator.mod, None, a, values)


def partition(a: ArrayLike, sep: Any) -> Any:
    return tuple(_each(lambda text, mark, n=n: text.partition(mark)[n], None, a, sep) for n in range(3))


def slice(a: ArrayLike, *bounds: Any) -> Any:
    return _each(lambda text, *each: text[builtins.slice(*each)], np.asarray(a).dtype, a, *bounds)


def __getattr__(name: str) -> Any:
    if name in _UFUNCS:
        return getattr(np, name)
    if name in (*_KEEP_WIDTH, *_RESIZE, *_TEST, *_COUNT):
        return _method(name, bool if name in _TEST else int if name in _COUNT else None)
    raise np._names.absent(__name__, name)
