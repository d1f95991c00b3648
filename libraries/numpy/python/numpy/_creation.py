"""Making arrays."""

from __future__ import annotations

import _numpy

import numpy as np
from numpy._arguments import shape_of
from numpy._dispatch import dispatched, in_class_of
from numpy._dtype import as_dtype, optional_dtype

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, Axes, DTypeLike, Shape


def asarray(a: ArrayLike, dtype: DTypeLike = None, order: Any = None, *, copy: Any = None) -> np.ndarray:
    result = _numpy.asarray(a) if dtype is None else _numpy.asarray(a, as_dtype(dtype))
    if order in ("C", "F") and not (result if order == "C" else result.T)._contiguous:
        return result.copy(order)
    if copy is False and not (isinstance(a, np.ndarray) and result._shares(a)):
        raise ValueError("Unable to avoid copy while creating an array as requested. Use `np.asarray(obj)` instead.")
    return result._copy() if copy else result


def array(
    object: Any,
    dtype: DTypeLike = None,
    *,
    copy: bool | None = True,
    order: str = "K",
    subok: bool = False,
    ndmin: int = 0,
) -> np.ndarray:
    result = asarray(object, dtype, order, copy=None if copy else copy)
    if copy and type(object) is not list:
        result = result.copy(order)
    if ndmin > result.ndim:
        result = result._reshape((1,) * (ndmin - result.ndim) + result.shape)
    return in_class_of(object, result) if subok else result


def asanyarray(a: ArrayLike, dtype: DTypeLike = None, order: Any = None, *, copy: Any = None) -> np.ndarray:
    result = asarray(a, dtype, order, copy=copy)
    if result is a or not isinstance(a, np.ndarray):
        return result
    return a if result._shares(a) and result.dtype == a.dtype else in_class_of(a, result)


def ascontiguousarray(a: ArrayLike, dtype: DTypeLike = None) -> np.ndarray:
    return array(a, dtype, copy=None, order="C", ndmin=1)


def asfortranarray(a: ArrayLike, dtype: DTypeLike = None) -> np.ndarray:
    return array(a, dtype, copy=None, order="F", ndmin=1)


def asarray_chkfinite(a: ArrayLike, dtype: DTypeLike = None) -> np.ndarray:
    result = asarray(a, dtype)
    if not np.isfinite(result).all():
        raise ValueError("array must not contain infs or NaNs")
    return result


def require(a: ArrayLike, dtype: DTypeLike = None, requirements: Any = ()) -> np.ndarray:
    needs = {need[0].upper() for need in requirements or ()}
    result = (asarray if "E" in needs else asanyarray)(a, dtype, "F" if "F" in needs else "C" if "C" in needs else None)
    needs_copy = ("W" in needs and not result._writable) or ("O" in needs and result.base is not None)
    return result.copy("K") if needs_copy else result


@dispatched("a")
def copy(a: ArrayLike, order: str = "K") -> AnyArray:
    return array(a, order=order)


@dispatched("x", "dtype")
def astype(x: ArrayLike, dtype: DTypeLike, *, copy: bool = True) -> AnyArray:
    return x.astype(dtype, copy=copy)


def zeros(shape: Shape, dtype: DTypeLike = float, order: str = "C") -> np.ndarray:
    dtype = as_dtype(dtype)
    if not dtype.itemsize and dtype.kind in "US":
        dtype = as_dtype(dtype.kind + "1")
    if type(shape) is float:
        raise TypeError(f"expected a sequence of integers or a single integer, got '{shape}'")
    a = _numpy.zeros(shape_of(shape)[:: -1 if order == "F" else 1], dtype)
    if order == "F":
        a._become(a.T)
    if dtype.kind == "O":
        a[...] = 0
    return a


def empty(shape: Shape, dtype: DTypeLike = float, order: str = "C") -> np.ndarray:
    return full(shape, None, dtype, order) if as_dtype(dtype).hasobject else zeros(shape, dtype, order)


def full(shape: Shape, fill_value: ArrayLike, dtype: DTypeLike = None, order: str = "C") -> np.ndarray:
    a = zeros(shape, _numpy.asarray(fill_value).dtype if dtype is None else dtype, order)
    # As a NumPy scalar, a NaN is cast to an integer and not refused.
    a[...] = _numpy.asarray(fill_value) if isinstance(fill_value, float) else fill_value
    return a


def ones(shape: Shape, dtype: DTypeLike = float, order: str = "C") -> np.ndarray:
    return full(shape, 1, as_dtype(dtype), order)


def like(a: ArrayLike, dtype: DTypeLike, shape: Shape) -> tuple[Shape, DTypeLike]:
    a = a if type(a) is np.ndarray else _numpy.asarray(a)
    return a.shape if shape is None else shape, a.dtype if dtype is None else dtype


@dispatched("a")
def zeros_like(
    a: ArrayLike, dtype: DTypeLike = None, order: str = "K", subok: bool = True, shape: Shape = None
) -> AnyArray:
    result = zeros(*like(a, dtype, shape), order)
    return result if type(a) is np.ndarray or not subok else in_class_of(a, result)


@dispatched("a")
def empty_like(
    a: ArrayLike, dtype: DTypeLike = None, order: str = "K", subok: bool = True, shape: Shape = None
) -> AnyArray:
    result = empty(*like(a, dtype, shape), order)
    return result if type(a) is np.ndarray or not subok else in_class_of(a, result)


@dispatched("a")
def ones_like(
    a: ArrayLike, dtype: DTypeLike = None, order: str = "K", subok: bool = True, shape: Shape = None
) -> AnyArray:
    result = ones(*like(a, dtype, shape), order)
    return result if type(a) is np.ndarray or not subok else in_class_of(a, result)


@dispatched("a", "fill_value")
def full_like(
    a: ArrayLike,
    fill_value: ArrayLike,
    dtype: DTypeLike = None,
    order: str = "K",
    subok: bool = True,
    shape: Shape = None,
) -> AnyArray:
    shape, dtype = like(a, dtype, shape)
    result = full(shape, fill_value, dtype, order)
    return result if type(a) is np.ndarray or not subok else in_class_of(a, result)


def arange(start: Any = None, stop: Any = None, step: Any = None, dtype: DTypeLike = None) -> AnyArray:
    if stop is None:
        start, stop = 0, start
    start, step, dtype = 0 if start is None else start, 1 if step is None else step, optional_dtype(dtype)
    kinds = {"i" if type(x) is int else _numpy.asarray(x).dtype.kind for x in (start, stop, step)}
    if (dtype and dtype.kind in "Mm") or any(kind in "MmOU" for kind in kinds):
        from numpy import _times

        return _times.arange(start, stop, step, dtype)
    if "f" not in kinds:
        start, stop, step = int(start), int(stop), int(step)
        if not step:
            raise ZeroDivisionError("division by zero")
        values = _numpy.count_up(len(range(start, stop, step)))
        values = values * step if step != 1 else values
        return _numpy.asarray(values + start if start else values, dtype)
    start, stop, step = float(start), float(stop), float(step)
    count = (stop - start) / step
    if not count < 2.0**63:
        raise ValueError("Maximum allowed size exceeded" if count == count else "arange: cannot compute length")
    # The step is what lies between the first two values, once they have the type.
    first, second = _numpy.asarray([start, start + step], dtype)
    return _numpy.count_up(int(-(-max(count, 0) // 1))).astype(first.dtype) * (second - first) + first


@dispatched("start", "stop")
def linspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: DTypeLike = None,
    axis: Axes = 0,
) -> AnyArray:
    if range(num).stop < 0:
        raise ValueError(f"Number of samples, {num}, must be non-negative.")
    ends = [end if type(end) in (int, float) else _numpy.asarray(end) for end in (start, stop)]
    start, stop = (_numpy.asarray(end, np.result_type(*ends, 1.0)) for end in ends)
    intervals = num - 1 if endpoint else num
    span = stop - start
    counts = _numpy.count_up(num).astype(span.dtype).reshape((num,) + (1,) * span.ndim)
    step = span / intervals if intervals > 0 else np.nan
    values = counts * (step if intervals > 0 else span) + start
    if endpoint and num > 1:
        values[-1] = stop
    if axis:
        values = np.moveaxis(values, 0, axis)
    if dtype is not None:
        values = (np.floor(values) if as_dtype(dtype).kind in "iu" else values).astype(dtype)
    return (values, step) if retstep else values


@dispatched("start", "stop", "base")
def logspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    base: Any = 10.0,
    dtype: DTypeLike = None,
    axis: Axes = 0,
) -> AnyArray:
    return asarray(np.power(base, linspace(start, stop, num, endpoint, axis=axis)), dtype)


@dispatched("start", "stop")
def geomspace(start: Any, stop: Any, num: int = 50, endpoint: bool = True, dtype: DTypeLike = None) -> AnyArray:
    if np.any(np.equal(start, 0)) or np.any(np.equal(stop, 0)):
        raise ValueError("Geometric sequence cannot include zero")
    sign = np.sign(start)
    values = logspace(np.log10(start / sign), np.log10(stop / sign), num, endpoint) * sign
    values[:1] = start
    if endpoint and num > 1:
        values[-1] = stop
    return asarray(values, dtype)


def eye(N: Any, M: Any = None, k: Any = 0, dtype: DTypeLike = float, order: str = "C") -> np.ndarray:
    a = zeros((N, N if M is None else M), dtype, order)
    diagonal = a.diagonal(k)
    diagonal._allow_writes(True)
    diagonal[...] = 1
    return a


def identity(n: Any, dtype: DTypeLike = float) -> np.ndarray:
    return eye(n, dtype=dtype)


def fromiter(iter: Any, dtype: DTypeLike, count: Any = -1) -> np.ndarray:
    items = list(iter) if count < 0 else [item for _, item in zip(range(count), iter, strict=False)]
    if len(items) < count:
        raise ValueError(f"iterator too short: Expected {count} but iterator had only {len(items)} items.")
    if not as_dtype(dtype).hasobject:
        return asarray(items, dtype)
    a = _numpy.zeros([len(items)], as_dtype(object))
    for position, item in enumerate(items):
        a[position] = item
    return a


def fromfunction(function: Any, shape: Shape, *, dtype: DTypeLike = float, **kwargs: Any) -> Any:
    return function(*np.indices(shape, dtype), **kwargs)
