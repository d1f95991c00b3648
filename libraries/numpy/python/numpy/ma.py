"""Masked arrays: the everyday part. Here they are a class of their own, and no subclass of `ndarray`."""

from __future__ import annotations

import numpy as np

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import ArrayLike, Axes, DTypeLike


nomask = np.False_


class MaskedArray:
    __array_priority__ = 15
    __hash__: Any = None

    def __init__(
        self,
        data: ArrayLike,
        mask: ArrayLike = nomask,
        dtype: DTypeLike = None,
        copy: bool = False,
        fill_value: ArrayLike = None,
    ) -> None:
        self.data, self._mask = np.array(getdata(data), dtype, copy=copy or None), nomask
        if mask is not nomask or getmask(data) is not nomask:
            self.mask = getmask(data) | np.asarray(mask, bool)
        default = {"b": True, "f": 1e20, "c": 1e20 + 0j, "U": "N/A", "O": "?"}.get(self.dtype.kind, 999999)
        self.fill_value = np.asarray(default)[()] if fill_value is None else np.asarray(fill_value, self.dtype)[()]

    shape = property(lambda self: self.data.shape)
    ndim = property(lambda self: self.data.ndim)
    size = property(lambda self: self.data.size)
    dtype = property(lambda self: self.data.dtype)
    T = property(lambda self: self.transpose())

    @property
    def mask(self) -> Any:
        return self._mask

    @mask.setter
    def mask(self, mask: ArrayLike) -> None:
        mask = np.asarray(mask, bool)
        self._mask = np.array(mask.reshape(self.shape) if mask.size == self.size else np.broadcast_to(mask, self.shape))

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(
            f"'MaskedArray' object has no attribute '{name}' (this numpy is Heimdall's built-in subset)"
        )

    def __array__(self, dtype: DTypeLike = None, copy: Any = None) -> Any:
        return np.asarray(self.data, dtype)

    def __array_ufunc__(self, function: Any, method: str, *inputs: Any) -> Any:
        with np.errstate(all="ignore"):
            result = function(*map(getdata, inputs))
        mask = nomask
        for one in inputs:
            mask = mask | getmask(one)
        if function.__name__ in ("divide", "floor_divide", "remainder"):
            mask = mask | np.equal(getdata(inputs[1]), 0)
        elif function.__name__.startswith(("sqrt", "log1", "log2", "arc", "power")) or function is np.log:
            mask = mask | ~np.isfinite(result)
        return _result(result, mask)

    def __len__(self) -> int:
        return len(self.data)

    def __bool__(self) -> bool:
        return bool(self.filled(0))

    def __getitem__(self, key: Any) -> Any:
        key, view = key.filled(False) if isinstance(key, MaskedArray) else key, object.__new__(MaskedArray)
        view.data, view._mask = self.data[key], nomask if self._mask is nomask else self._mask[key]
        view.fill_value = self.fill_value
        return view if np.ndim(view.data) else masked if view._mask else view.data

    def __setitem__(self, key: Any, value: Any) -> None:
        key = key.filled(False) if isinstance(key, MaskedArray) else key
        if value is not masked:
            self.data[key] = getdata(value)
        if self._mask is not nomask or getmask(value) is not nomask:
            self._mask = getmaskarray(self)
            self._mask[key] = getmask(value)

    def filled(self, fill_value: ArrayLike = None) -> Any:
        return np.where(
            self._mask, np.asarray(self.fill_value if fill_value is None else fill_value).astype(self.dtype), self.data
        )

    def compressed(self) -> Any:
        return self.data[~getmaskarray(self)]

    def count(self, axis: Axes = None, keepdims: bool = False) -> Any:
        return (~getmaskarray(self)).sum(axis, keepdims=keepdims)

    def tolist(self) -> Any:
        return np.where(self._mask, None, self.data.astype(object)).tolist()

    def astype(self, dtype: DTypeLike) -> Any:
        return MaskedArray(self.filled(0).astype(dtype), self._mask)

    def round(self, decimals: int = 0) -> Any:
        return _result(self.data.round(decimals), self._mask)

    def cumsum(self, axis: Axes = None) -> Any:
        return MaskedArray(self.filled(0).cumsum(axis), self._mask)

    def cumprod(self, axis: Axes = None) -> Any:
        return MaskedArray(self.filled(1).cumprod(axis), self._mask)

    def clip(self, min: ArrayLike = None, max: ArrayLike = None) -> Any:
        return _result(self.data.clip(min, max), self._mask)

    def nonzero(self) -> Any:
        return self.filled(0).nonzero()

    def argsort(self, axis: Axes = -1) -> Any:
        return self.filled(self._bound(True)).argsort(axis)

    def anom(self, axis: Axes = None) -> Any:
        return self - self.mean(axis, True)

    def ptp(self, axis: Axes = None, keepdims: bool = False) -> Any:
        return self.max(axis, keepdims) - self.min(axis, keepdims)

    def _bound(self, is_upper: Any) -> Any:
        if self.dtype.kind in "iu":
            return np.iinfo(self.dtype).max if is_upper else np.iinfo(self.dtype).min
        return is_upper if self.dtype.kind == "b" else np.inf if is_upper else -np.inf

    def _reduced(self, name: str, neutral: Any, axis: Axes, keepdims: bool) -> Any:
        return _result(getattr(self.filled(neutral), name)(axis, keepdims=keepdims), self.count(axis, keepdims) == 0)

    def sum(self, axis: Axes = None, keepdims: bool = False) -> Any:
        return self._reduced("sum", 0, axis, keepdims)

    def prod(self, axis: Axes = None, keepdims: bool = False) -> Any:
        return self._reduced("prod", 1, axis, keepdims)

    def any(self, axis: Axes = None, keepdims: bool = False) -> Any:
        return self._reduced("any", 0, axis, keepdims)

    def all(self, axis: Axes = None, keepdims: bool = False) -> Any:
        return self._reduced("all", 1, axis, keepdims)

    def min(self, axis: Axes = None, keepdims: bool = False) -> Any:
        return self._reduced("min", self._bound(True), axis, keepdims)

    def max(self, axis: Axes = None, keepdims: bool = False) -> Any:
        return self._reduced("max", self._bound(False), axis, keepdims)

    def argmin(self, axis: Axes = None) -> Any:
        return self.filled(self._bound(True)).argmin(axis)

    def argmax(self, axis: Axes = None) -> Any:
        return self.filled(self._bound(False)).argmax(axis)

    def mean(self, axis: Axes = None, keepdims: bool = False) -> Any:
        return self.sum(axis, keepdims) / self.count(axis, keepdims)

    def var(self, axis: Axes = None, ddof: int = 0, keepdims: bool = False) -> Any:
        gaps = self - self.mean(axis, True)
        return (gaps * gaps).sum(axis, keepdims) / np.maximum(self.count(axis, keepdims) - ddof, 0)

    def std(self, axis: Axes = None, ddof: int = 0, keepdims: bool = False) -> Any:
        return np.sqrt(self.var(axis, ddof, keepdims))

    def _shown(self) -> Any:
        return (
            self.data if self._mask is nomask else np.where(self._mask, np.array(_Dashes()), self.data.astype(object))
        )

    def __str__(self) -> str:
        return str(self._shown())

    def __format__(self, spec: Any) -> str:
        return str(self) if self is masked else format(self._shown(), spec)

    def __repr__(self) -> str:
        if self is masked:
            return "masked"
        is_row = all(length == 1 for length in self.shape[:-1])
        labels = ["masked_array(data=", " " * 13 + "mask=", " " * 7 + "fill_value=", " " * 12 + "dtype="]
        labels = labels if is_row else ["  data=", "  mask=", "  fill_value=", "  dtype="]
        parts = [
            np.array2string(a, separator=", ", prefix=label, suffix=",")
            for a, label in zip((self._shown(), self._mask), labels, strict=False)
        ]
        parts.append(
            repr(
                self.fill_value.item()
                if self.fill_value.dtype == self.dtype or self.dtype.kind == "U"
                else self.fill_value
            )
        )
        if self.dtype.name not in ("float64", "int64", "bool", "complex128") or not self.count():
            parts.append(np._printing.dtype_text(self.dtype))
        return "masked_array(\n" * (not is_row) + ",\n".join(map(str.__add__, labels, parts)) + ")"


class _Dashes:
    def __repr__(self) -> str:
        return "--"


def _rearranging(name: str) -> Any:
    def method(self: Any, *args: Any, **options: Any) -> Any:
        data, mask = (getattr(a, name)(*args, **options) for a in (self.data, getmaskarray(self)))
        return MaskedArray(data, nomask if self._mask is nomask else mask, fill_value=self.fill_value)

    return method


def _operator(name: str, step: Any) -> Any:
    return lambda *operands: getattr(np, name)(*operands[::step])


for _name in "copy flatten ravel reshape squeeze transpose".split():
    setattr(MaskedArray, _name, _rearranging(_name))
_ARITHMETIC = "add=add sub=subtract mul=multiply truediv=divide floordiv=floor_divide mod=remainder pow=power"
_ARITHMETIC += " and=bitwise_and or=bitwise_or xor=bitwise_xor"
_OTHERS = (
    "eq=equal ne=not_equal lt=less le=less_equal gt=greater ge=greater_equal neg=negative abs=absolute invert=invert"
)
for _pair in (*_ARITHMETIC.split(), *_OTHERS.split()):
    _name, _function = _pair.split("=")
    setattr(MaskedArray, f"__{_name}__", _operator(_function, 1))
    if _pair in _ARITHMETIC:
        setattr(MaskedArray, f"__r{_name}__", _operator(_function, -1))


def _result(data: ArrayLike, mask: ArrayLike) -> Any:
    return MaskedArray(data, mask) if np.ndim(data) else masked if mask else data


def getdata(a: ArrayLike) -> Any:
    return a.data if isinstance(a, MaskedArray) else a


def getmask(a: ArrayLike) -> Any:
    return a.mask if isinstance(a, MaskedArray) else nomask


def getmaskarray(arr: ArrayLike) -> Any:
    return np.zeros(np.shape(arr), bool) if getmask(arr) is nomask else arr.mask


def is_masked(x: ArrayLike) -> Any:
    return bool(getmask(x).any())


def isMaskedArray(x: ArrayLike) -> Any:
    return isinstance(x, MaskedArray)


def count_masked(arr: ArrayLike, axis: Axes = None) -> Any:
    return getmaskarray(arr).sum(axis)


def array(
    data: ArrayLike,
    dtype: DTypeLike = None,
    copy: bool = False,
    *,
    mask: ArrayLike = nomask,
    fill_value: ArrayLike = None,
) -> Any:
    return MaskedArray(data, mask, dtype, copy, fill_value)


def masked_where(condition: ArrayLike, a: ArrayLike, copy: bool = True) -> Any:
    mask = MaskedArray(condition).filled(True)
    return MaskedArray(a, mask if mask.any() else nomask, copy=copy)


def masked_invalid(a: ArrayLike, copy: bool = True) -> Any:
    return MaskedArray(a, ~np.isfinite(getdata(a)), copy=copy)


def _masking(test: Any) -> Any:
    return lambda x, *limits, copy=True: masked_where(test(np.asarray(x), *limits), x, copy)


masked_less, masked_less_equal, masked_not_equal = map(_masking, (np.less, np.less_equal, np.not_equal))
masked_greater, masked_greater_equal = map(_masking, (np.greater, np.greater_equal))
masked_inside = _masking(lambda x, *limits: (x >= min(limits)) & (x <= max(limits)))
masked_outside = _masking(lambda x, *limits: (x < min(limits)) | (x > max(limits)))


def masked_equal(x: ArrayLike, value: Any, copy: bool = True) -> Any:
    return MaskedArray(masked_where(np.equal(x, value), x, copy), fill_value=value)


def masked_values(x: ArrayLike, value: Any, rtol: Any = 1e-05, atol: Any = 1e-08, copy: bool = True) -> Any:
    return MaskedArray(masked_where(np.isclose(x, value, rtol, atol), x, copy), fill_value=value)


def median(a: ArrayLike, axis: Axes = None, keepdims: bool = False) -> Any:
    a = MaskedArray(a, dtype=float)
    return _result(np.nanmedian(a.filled(np.nan), axis, keepdims=keepdims), a.count(axis, keepdims) == 0)


def sort(a: ArrayLike, axis: Axes = -1) -> Any:
    a, axis = (MaskedArray(a).ravel(), 0) if axis is None else (MaskedArray(a), axis)
    order = np.lexsort((a.data, getmaskarray(a)), axis)
    return MaskedArray(*(np.take_along_axis(part, order, axis) for part in (a.data, getmaskarray(a))))


def average(a: ArrayLike, axis: Axes = None, weights: ArrayLike = None) -> Any:
    a = MaskedArray(a)
    weights = np.ones(a.shape) if weights is None else np.asarray(weights)
    if weights.ndim < a.ndim:
        weights = np.expand_dims(weights, tuple(range(1, a.ndim - axis % a.ndim)))
    return (a * weights).sum(axis) / (weights * ~getmaskarray(a)).sum(axis)


def where(condition: ArrayLike, x: ArrayLike, y: ArrayLike) -> Any:
    chosen = MaskedArray(condition).filled(False)
    return MaskedArray(
        np.where(chosen, getdata(x), getdata(y)), np.where(chosen, getmask(x), getmask(y)) | getmask(condition)
    )


def concatenate(arrays: Any, axis: Axes = 0) -> Any:
    return MaskedArray(np.concatenate(arrays, axis), np.concatenate(list(map(getmaskarray, arrays)), axis))


masked_array = asarray = MaskedArray
masked = MaskedArray(0.0, True)


_FUNCTIONS = """arange column_stack compress_cols compress_rows corrcoef cov diff dot empty hstack masked_all ones
    polyfit stack unique vstack zeros""".split()


def __getattr__(name: str) -> Any:
    if name in _FUNCTIONS:
        return getattr(np._names.submodule("_masked_functions"), name)
    if not name.startswith("_") and callable(vars(MaskedArray).get(name)):
        return lambda a, *args, **options: getattr(a if isMaskedArray(a) else MaskedArray(a), name)(*args, **options)
    if isinstance(function := getattr(np, name, None), np.ufunc):
        return lambda a, *others: function(MaskedArray(a), *others)
    raise np._names.absent(__name__, name)
