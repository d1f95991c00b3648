"""The methods of `str` and `bytes`, for each element."""

import operator

import numpy as np
from numpy._arguments import unwrapped
from numpy._ufunc import map_elements

_KEEP_WIDTH = "lower upper title capitalize swapcase strip lstrip rstrip".split()
_RESIZE = "center ljust rjust zfill replace expandtabs translate encode decode join".split()
_TEST = "startswith endswith isalnum isalpha isdecimal isdigit islower isnumeric isspace istitle isupper".split()
_COUNT = "count find rfind index rindex".split()
_UFUNCS = "add equal not_equal less less_equal greater greater_equal".split()


def _each(function, dtype, *operands):
    results, shape = map_elements(function, operands)
    return np.fromiter(results, dtype if results or dtype else str).reshape(shape) if dtype or not results else np.array(results).reshape(shape)


def _method(name, dtype=None):
    def function(a, *args, **options):
        a = np.asarray(a)
        if a.dtype.kind not in "USO":
            raise TypeError(f"{name}: string operation on non-string array of {a.dtype!r}")
        # Some of the methods take no keywords.
        args = (*args, *options.values()) if name not in ("split", "rsplit", "encode", "decode") else args
        named = options if name in ("split", "rsplit", "encode", "decode") else {}
        result = _each(lambda text, *rest: getattr(text, name)(*rest, **named), a.dtype if name in _KEEP_WIDTH else dtype, a, *args)
        return unwrapped(result) if dtype in (bool, int) else result

    return function


def str_len(a):
    return unwrapped(_each(len, int, a))


def multiply(a, i):
    return _each(operator.mul, None, a, i)


def mod(a, values):
    return _each(operator.mod, None, a, values)


def partition(a, sep):
    return tuple(_each(lambda text, mark, n=n: text.partition(mark)[n], None, a, sep) for n in range(3))


def slice(a, *bounds):
    return _each(lambda text, *each: text[np.s_[:].__class__(*each)], np.asarray(a).dtype, a, *bounds)


def __getattr__(name):
    if name in _UFUNCS:
        return getattr(np, name)
    if name in (*_KEEP_WIDTH, *_RESIZE, *_TEST, *_COUNT):
        return _method(name, bool if name in _TEST else int if name in _COUNT else None)
    raise np._names.absent(__name__, name)
