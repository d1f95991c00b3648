"""Element-wise functions, and the ways to fold an array with one."""

from __future__ import annotations

import _numpy

import numpy as np
from numpy._arguments import along, axes_of, axis_of, deliver, product, unwrapped
from numpy._dtype import as_dtype
from numpy._hooks import store
from numpy._ndarray import ndarray

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, Axes, DTypeLike


PLAIN = {np.ndarray, int, float, list, np.float64, np.int64}
DEFAULTS = {"axis": 0, "dtype": None, "out": None, "keepdims": False, "initial": None, "where": True}
WIDE = {"b": as_dtype(int), "i": as_dtype(int), "u": as_dtype("u8")}


class ufunc:
    __module__ = "numpy"
    signature: str | None = None

    def __init__(self, name: str, nin: Any, identity: Any = None, function: Any = None, nout: int = 1) -> None:
        self.__name__, self.nin, self.nout, self.identity, self._function = name, nin, nout, identity, function

    def __repr__(self) -> str:
        return f"<ufunc '{self.__name__}'>"

    def __reduce__(self) -> Any:
        return self.__name__

    def __call__(self, *args: Any, **options: Any) -> AnyArray:
        if options or len(args) != self.nin or type(args[0]) not in PLAIN or type(args[-1]) not in PLAIN:
            return self._call_in_full(args, options)
        return self._function(*args) if self._function else _numpy.apply(self.__name__, *args)

    def _call_in_full(self, args: Any, options: Any) -> Any:
        if not self.nin <= len(args) <= self.nin + self.nout:
            counts = f"from {self.nin} to {self.nin + self.nout} positional arguments"
            raise TypeError(
                f"{self.__name__}() takes {counts} but {len(args)} {'was' if len(args) == 1 else 'were'} given"
            )
        if len(args) > self.nin:
            if "out" in options:
                raise TypeError("cannot specify 'out' as both a positional and keyword argument")
            args, options["out"] = args[: self.nin], (*args[self.nin :], *[None] * self.nout)[: self.nout]
        if _numpy.any_foreign(*args, *options.values()) and (found := self._override("__call__", args, **options)):
            return found[0]
        return self._compute(args, **options)

    def _override(self, method: str, inputs: Any, **options: Any) -> list[Any]:
        """An operand's result in a list, if one overrides the method. It is given only the options that were set."""
        from numpy._overrides import any_overrides_ufuncs, override_ufunc

        if not any_overrides_ufuncs(inputs, options):
            return []
        given = {name: value for name, value in options.items() if value is not DEFAULTS.get(name, ...)}
        return [override_ufunc(self, method, inputs, given)]

    def _compute(
        self, inputs: Any, out: Any = None, *, where: Any = True, dtype: DTypeLike = None, casting: str = "same_kind"
    ) -> Any:
        if self.nout > 1 and out is not None:
            results = zip(self._compute(inputs, where=where, dtype=dtype), out, strict=True)
            return tuple(one if to is None else store(self.__name__, one, to, casting) for one, to in results)
        out = out[0] if isinstance(out, tuple) else out
        if dtype is not None and as_dtype(dtype).kind != "b":
            inputs = [np.asarray(one, dtype) for one in inputs]
        if where is not True:
            # Only the chosen elements are computed, so that the others raise no warning.
            shape = np.broadcast_shapes(*map(np.shape, (*inputs, where)), () if out is None else out.shape)
            where = np.broadcast_to(np.asarray(where, bool), shape)
            values = self(*(one if np.isscalar(one) else np.broadcast_to(one, shape)[where] for one in inputs))
            out = np.zeros(shape, values.dtype) if out is None else out
            out[where] = store(self.__name__, values, out[where], casting)
            return out
        result = self._function(*inputs) if self._function else _numpy.apply(self.__name__, *inputs)
        return result if out is None else store(self.__name__, result, out, casting)

    def _folded_type(self, a: ArrayLike, dtype: DTypeLike) -> Any:
        if dtype is not None:
            return as_dtype(dtype)
        if self.__name__ in ("add", "multiply"):
            return WIDE.get(a.dtype.kind, a.dtype)
        return as_dtype(bool) if self.__name__.startswith("logical") else a.dtype

    def reduce(
        self,
        array: ArrayLike,
        axis: Axes = 0,
        dtype: DTypeLike = None,
        out: Any = None,
        keepdims: bool = False,
        initial: Any = None,
        where: Any = True,
    ) -> AnyArray:
        a = array if type(array) is ndarray else None
        if (a is None or out is not None or where is not True) and _numpy.any_foreign(array, out, where):
            options = {"dtype": dtype, "out": out, "keepdims": keepdims, "initial": initial, "where": where}
            if found := self._override("reduce", (array,), axis=axis, **options):
                return found[0]
        a = _numpy.asarray(array) if a is None else a
        axes, dtype = axes_of(axis if a.ndim or axis not in (0, -1) else None, a.ndim), self._folded_type(a, dtype)
        if where is not True:
            if self.identity is None and initial is None:
                raise ValueError(
                    f"reduction operation '{self.__name__}' does not have an identity, so to use a where mask one "
                    "has to specify 'initial'"
                )
            a = np.where(where, a, np.asarray(initial if self.identity is None else self.identity, a.dtype))
        if a.dtype.kind not in "biufc" and dtype.kind in "biufc":
            a = a.astype(dtype)
        result = _numpy.reduce(self.__name__, a, axes, dtype, bool(keepdims))
        if result is None:
            result = self._reduce_in_steps(_numpy.asarray(a, dtype), axes, keepdims, initial)
        if initial is not None:
            result = np.asarray(self(np.asarray(initial, dtype), result))
        return (result if result.ndim else result[()]) if out is None else deliver(result, out)

    def _reduce_in_steps(self, a: ArrayLike, axes: Axes, keepdims: bool, initial: Any) -> Any:
        kept = [axis for axis in range(a.ndim) if axis not in axes]
        rest, count = [a.shape[axis] for axis in kept], product(a.shape[axis] for axis in axes)
        rows = a.transpose(axes + kept).reshape(count, product(rest))
        if not count:
            if self.identity is None and initial is None:
                raise ValueError(f"zero-size array to reduction operation {self.__name__} which has no identity")
            total = np.full(rest, initial if self.identity is None else self.identity, a.dtype)
        elif a.dtype.kind in "US":
            types = (a.dtype, a.dtype, self(rows[:1], rows[:1]).dtype)
            raise TypeError(f"the resolved dtypes are not compatible with {self.__name__}.reduce. Resolved {types}")
        elif a.dtype.kind in "Mm" and (
            self.__name__ in ("maximum", "minimum") or (self.__name__, a.dtype.kind) == ("add", "m")
        ):
            total = np.where(np.isnat(rows).any(0), -(2**63), self.reduce(rows.view("i8"))).view(a.dtype)
        else:
            total = rows[0].copy()
            for row in rows[1:]:
                total = self(total, row)
        return total.reshape(
            [1 if axis in axes else length for axis, length in enumerate(a.shape)] if keepdims else rest
        )

    def accumulate(self, array: ArrayLike, axis: Axes = 0, dtype: DTypeLike = None, out: Any = None) -> AnyArray:
        if _numpy.any_foreign(array, out) and (
            found := self._override("accumulate", (array,), axis=axis, dtype=dtype, out=out)
        ):
            return found[0]
        a = _numpy.asarray(array)
        axis, dtype = axis_of(axis, a.ndim), self._folded_type(a, dtype)
        a = _numpy.asarray(a, dtype)
        result = _numpy.accumulate(self.__name__, a, axis, dtype) if a.size else a.copy()
        if result is None:
            result = a.astype(self(a[:1], a[:1]).dtype)
            rows = np.moveaxis(result, axis, 0)
            for n in range(1, len(rows)):
                rows[n : n + 1] = self(rows[n - 1 : n], rows[n : n + 1])
        return deliver(result, out)

    def reduceat(self, array: ArrayLike, indices: ArrayLike, axis: Axes = 0, dtype: DTypeLike = None) -> AnyArray:
        if _numpy.any_foreign(array, indices) and (
            found := self._override("reduceat", (array, indices), axis=axis, dtype=dtype)
        ):
            return found[0]
        a, starts = _numpy.asarray(array), np.asarray(indices).tolist()
        axis = axis_of(axis, a.ndim)
        spans = zip(starts, [*starts[1:], a.shape[axis]], strict=True)
        parts = [a[along(axis, slice(start, max(stop, start + 1)))] for start, stop in spans]
        return np.stack([self.reduce(part, axis, dtype) for part in parts], axis)

    def outer(self, a: ArrayLike, b: ArrayLike, **options: Any) -> AnyArray:
        if _numpy.any_foreign(a, b, *options.values()) and (found := self._override("outer", (a, b), **options)):
            return found[0]
        a, b = _numpy.asarray(a), _numpy.asarray(b)
        return self(a.reshape(a.shape + (1,) * b.ndim), b, **options)

    def at(self, a: ArrayLike, indices: ArrayLike, *operand: Any) -> Any:
        if _numpy.any_foreign(a, indices, *operand) and (found := self._override("at", (a, indices, *operand))):
            return found[0]
        places = np.asarray(np.arange(a.size).reshape(a.shape)[indices])
        operands = [np.broadcast_to(one, places.shape).ravel() for one in operand]
        flat, places = a.flatten(), places.ravel()
        if self.__name__ == "add" and is_exact_in_floats(a, *operands):
            # The old values lead, so that each sum is made in the same order as one by one.
            flat = np.bincount(np.append(np.arange(a.size), places), np.append(flat, operands[0]))
        elif places.size:
            # Each round takes the next occurrence of every place.
            order = places.argsort()
            rounds = np.arange(places.size) - places[order].searchsorted(places[order])
            for chosen in np.split(order[rounds.argsort()], np.bincount(rounds).cumsum()[:-1]):
                flat[places[chosen]] = self(flat[places[chosen]], *(one[chosen] for one in operands))
        a[...] = flat.reshape(a.shape)
        return None


class gufunc(ufunc):
    """A ufunc whose elements are vectors or matrices. Its function takes the options."""

    def __init__(self, function: Any, signature: str) -> None:
        super().__init__(function.__name__, 2, None, function)
        self.signature = signature

    def __call__(self, *args: Any, **options: Any) -> Any:
        if options or len(args) != 2 or type(args[0]) not in PLAIN or type(args[1]) not in PLAIN:
            return self._call_in_full(args, options)
        return self._function(*args)

    def _compute(self, inputs: Any, out: Any = None, **options: Any) -> Any:
        return deliver(self._function(*inputs, **options), out)


def generalized(signature: str) -> Callable[[Any], ufunc]:
    return lambda function: gufunc(function, signature)


def is_exact_in_floats(a: ArrayLike, steps: Any) -> Any:
    if a.dtype.kind in "iu" and steps.dtype.kind in "biu":
        return abs(a * 1.0).max(initial=0) + abs(steps * 1.0).sum() < 2**53
    return a.dtype == "f8" and steps.dtype.kind in "biuf"


def map_elements(function: Any, operands: Any) -> Any:
    """The results of a Python function for each element in turn, and their shape."""
    arrays = np.broadcast_arrays(*map(_numpy.asarray, operands))
    return list(map(function, *(a.ravel().tolist() for a in arrays))), arrays[0].shape


def frompyfunc(function: Any, nin: Any, nout: Any, *, identity: Any = None) -> ufunc:
    def apply(*operands: Any) -> Any:
        results, shape = map_elements(function, operands)
        columns = [results] if nout == 1 else [[result[n] for result in results] for n in range(nout)]
        arrays = tuple(unwrapped(np.fromiter(column, object).reshape(shape)) for column in columns)
        return arrays[0] if nout == 1 else arrays

    return ufunc(f"{getattr(function, '__name__', '?')} (vectorized)", nin, identity, apply, nout)
