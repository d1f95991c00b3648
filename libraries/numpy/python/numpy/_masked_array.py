"""The class of masked arrays."""

from __future__ import annotations

import _numpy

import numpy as np
from numpy._arguments import deliver, unsupported, warn
from numpy._overrides import gives_way, overrides_ufuncs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, Axes, DTypeLike


nomask: Any = np.False_
DEFAULT_FILL_VALUES = {"b": True, "f": 1e20, "c": 1e20 + 0j, "U": "N/A", "S": b"N/A", "O": "?"}
DIVISIONS = ("divide", "floor_divide", "remainder", "fmod")
# A result of one of these that is not finite lies outside the function's domain, and is masked.
PARTIAL_FUNCTIONS = ("sqrt", "log", "log2", "log10", "arcsin", "arccos", "arccosh", "arctanh")


class MaskedArray(np.ndarray):
    """An array with a mask of the same shape. An inherited method would ignore the mask, so each is replaced."""

    __module__ = "numpy.ma"
    __array_priority__ = 15
    _mask: Any = nomask
    _fill_value: Any = None

    def __new__(
        cls,
        data: ArrayLike,
        mask: ArrayLike = nomask,
        dtype: DTypeLike = None,
        copy: bool = False,
        *,
        fill_value: ArrayLike = None,
    ) -> MaskedArray:
        if isinstance(data, (list, tuple)) and holds_masked(data):
            parts = [MaskedArray(part) for part in data]
            data = MaskedArray([part.data for part in parts], [getmaskarray(part) for part in parts])
        self: MaskedArray = np.array(data, dtype, copy=copy or None)._as_class(cls)
        if mask is not nomask or getmask(data) is not nomask:
            self.mask = getmask(data) | np.asarray(mask, bool)
        if fill_value is not None:
            self.fill_value = fill_value
        elif isinstance(data, MaskedArray) and data.dtype == self.dtype:
            self._fill_value = data._fill_value
        return self

    def __array_finalize__(self, source: object) -> None:
        if isinstance(source, MaskedArray):
            self._fill_value = source._fill_value if source.dtype == self.dtype else None
            if source._mask is not nomask and source.shape == self.shape:
                self._mask = source._mask if self._shares(source) else source._mask.copy()

    def __array_function__(self, func: Any, types: Any, args: Any, kwargs: Any) -> Any:
        if not all(issubclass(one, np.ndarray) for one in types):
            return NotImplemented
        from numpy import _masked_dispatch

        return _masked_dispatch.call(func, args, kwargs)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **kwargs: Any) -> Any:
        from numpy import _masked_dispatch

        return _masked_dispatch.call_ufunc(ufunc, method, inputs, kwargs)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(
            f"'MaskedArray' object has no attribute '{name}' (this numpy is Heimdall's built-in subset)"
        )

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        if name == "shape" and self._mask is not nomask:
            self._mask = self._mask.reshape(self.shape)

    def __reduce__(self) -> Any:
        return MaskedArray, (self.data, self._mask), {"_fill_value": self._fill_value}

    def __setstate__(self, state: Any) -> None:
        vars(self).update(state)

    @property
    def data(self) -> Any:
        return _numpy.asarray(self)

    @property
    def mask(self) -> AnyArray:
        return self._mask

    @mask.setter
    def mask(self, mask: ArrayLike) -> None:
        mask = np.asarray(mask, bool)
        self._mask = np.array(mask.reshape(self.shape) if mask.size == self.size else np.broadcast_to(mask, self.shape))

    @property
    def fill_value(self) -> Any:
        default = DEFAULT_FILL_VALUES.get(self.dtype.kind, 999999)
        return np.asarray(default)[()] if self._fill_value is None else self._fill_value

    @fill_value.setter
    def fill_value(self, value: ArrayLike) -> None:
        self._fill_value = np.asarray(value, self.dtype)[()]

    @property
    def T(self) -> Any:
        return self.transpose()

    def _part(self, number: int) -> AnyArray:
        return self._with(self.data._part(number), self._mask)

    def _with(self, data: Any, mask: Any) -> Any:
        """Both are shared and not copied. One element becomes a scalar, or `masked`."""
        if not isinstance(data, np.ndarray):
            return masked if mask else data
        view = data._as_class(type(self))
        vars(view).update(_mask=mask, _fill_value=self._fill_value if data.dtype == self.dtype else None)
        return view

    def __getitem__(self, key: Any) -> Any:
        return self._with(self.data[key], nomask if self._mask is nomask else self._mask[key])

    def __setitem__(self, key: Any, value: Any) -> None:
        key = key.filled(False) if isinstance(key, MaskedArray) else key
        if value is not masked:
            self.data[key] = value
        if self._mask is not nomask or getmask(value) is not nomask:
            self._mask = getmaskarray(self)
            self._mask[key] = getmask(value)

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))

    def __bool__(self) -> bool:
        return bool(self.filled(0))

    def __float__(self) -> float:
        if self.size == 1 and self._mask:
            warn("Warning: converting a masked element to nan.", UserWarning)
            return np.nan
        return float(self.data)

    def __int__(self) -> int:
        if self.size == 1 and self._mask:
            raise MaskError("Cannot convert masked element to a Python int.")
        return int(self.data)

    def filled(self, fill_value: ArrayLike = None) -> AnyArray:
        filler = np.asarray(self.fill_value if fill_value is None else fill_value)
        return np.where(self._mask, filler.astype(self.dtype), self.data)

    def compressed(self) -> AnyArray:
        return self.data[~getmaskarray(self)]

    def count(self, axis: Axes = None, keepdims: bool = False) -> AnyArray:
        return (~getmaskarray(self)).sum(axis, keepdims=keepdims)

    def tolist(self) -> Any:
        return np.where(self._mask, None, self.data.astype(object)).tolist()

    def tobytes(self, fill_value: Any = None, order: str = "C") -> bytes:  # type: ignore[override]
        return self.filled(fill_value).tobytes(order)

    def tofile(self, *args: Any, **options: Any) -> None:
        raise NotImplementedError("MaskedArray.tofile() not implemented yet.")

    def resize(self, *shape: Any, refcheck: bool = True) -> None:
        raise ValueError("A masked array does not own its data and therefore cannot be resized.")

    def partition(self, kth: Any, axis: Axes = -1) -> None:
        raise unsupported("partitioning a masked array in place")

    def astype(self, dtype: DTypeLike, *args: Any, **options: Any) -> MaskedArray:
        # What lies under the mask may be a NaN, which must not warn as it becomes an integer.
        with np.errstate(invalid="ignore"):
            return MaskedArray(self.data.astype(dtype, *args, **options), self._mask)

    def put(self, indices: ArrayLike, values: ArrayLike, mode: str = "raise") -> None:
        self.data.put(indices, values, mode)
        self._mask = getmaskarray(self)
        self._mask.put(indices, getmaskarray(values), mode)

    def round(self, decimals: int = 0, out: Any = None) -> AnyArray:
        return deliver(result_of(self.data.round(decimals), self._mask), out)

    def clip(self, min: ArrayLike = None, max: ArrayLike = None, out: Any = None) -> AnyArray:
        return deliver(result_of(self.data.clip(getdata(min), getdata(max)), joint_mask((self, min, max))), out)

    def choose(self, choices: ArrayLike, out: Any = None, mode: str = "raise") -> AnyArray:
        return deliver(result_of(self.filled(0).choose(choices, mode=mode), self._mask), out)

    def dot(self, b: ArrayLike, out: Any = None) -> AnyArray:
        return deliver(np.ma.dot(self, b), out)

    def trace(self, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: DTypeLike = None) -> AnyArray:
        return self.filled(0).trace(offset, axis1, axis2, dtype)

    def cumsum(self, axis: Axes = None, dtype: DTypeLike = None, out: Any = None) -> AnyArray:
        return deliver(MaskedArray(self.filled(0).cumsum(axis, dtype), self._mask), out)

    def cumprod(self, axis: Axes = None, dtype: DTypeLike = None, out: Any = None) -> AnyArray:
        return deliver(MaskedArray(self.filled(1).cumprod(axis, dtype), self._mask), out)

    def nonzero(self) -> tuple[np.ndarray, ...]:
        return np.nonzero(self.filled(0))

    def _bound(self, is_upper: bool, given: Any = None) -> Any:
        """A value to put under the mask that loses every comparison."""
        if given is not None:
            return given
        if self.dtype.kind in "iu":
            return np.iinfo(self.dtype).max if is_upper else np.iinfo(self.dtype).min
        return is_upper if self.dtype.kind == "b" else np.inf if is_upper else -np.inf

    def argsort(
        self, axis: Axes = -1, kind: Any = None, order: Any = None, endwith: bool = True, *, stable: Any = None
    ) -> AnyArray:
        if order is not None:
            raise unsupported("sorting a masked array by fields")
        del kind, stable
        a, axis = (MaskedArray(self.ravel()), 0) if axis is None else (self, axis)
        mask = getmaskarray(a)
        return np.lexsort((a.filled(0), mask if endwith else ~mask), axis)

    def sort(
        self, axis: Axes = -1, kind: Any = None, order: Any = None, endwith: bool = True, *, stable: Any = None
    ) -> None:
        places = self.argsort(axis, kind, order, endwith, stable=stable)
        for part in (self.data,) if self._mask is nomask else (self.data, self._mask):
            part[...] = np.take_along_axis(part, places, axis)

    def argmin(self, axis: Axes = None, fill_value: Any = None, out: Any = None, *, keepdims: bool = False) -> AnyArray:
        return self.filled(self._bound(True, fill_value)).argmin(axis, out, keepdims=keepdims)

    def argmax(self, axis: Axes = None, fill_value: Any = None, out: Any = None, *, keepdims: bool = False) -> AnyArray:
        return self.filled(self._bound(False, fill_value)).argmax(axis, out, keepdims=keepdims)

    def _reduced(self, name: str, neutral: Any, axis: Axes, out: Any, keepdims: bool, **options: Any) -> AnyArray:
        values = getattr(self.filled(neutral), name)(axis, keepdims=keepdims, **options)
        return deliver(result_of(values, nomask if self._mask is nomask else self.count(axis, keepdims) == 0), out)

    def sum(self, axis: Axes = None, dtype: DTypeLike = None, out: Any = None, keepdims: bool = False) -> AnyArray:
        return self._reduced("sum", 0, axis, out, keepdims, dtype=dtype)

    def prod(self, axis: Axes = None, dtype: DTypeLike = None, out: Any = None, keepdims: bool = False) -> AnyArray:
        return self._reduced("prod", 1, axis, out, keepdims, dtype=dtype)

    def any(self, axis: Axes = None, out: Any = None, keepdims: bool = False) -> AnyArray:
        return self._reduced("any", 0, axis, out, keepdims)

    def all(self, axis: Axes = None, out: Any = None, keepdims: bool = False) -> AnyArray:
        return self._reduced("all", 1, axis, out, keepdims)

    def min(self, axis: Axes = None, out: Any = None, fill_value: Any = None, keepdims: bool = False) -> AnyArray:
        return self._reduced("min", self._bound(True, fill_value), axis, out, keepdims)

    def max(self, axis: Axes = None, out: Any = None, fill_value: Any = None, keepdims: bool = False) -> AnyArray:
        return self._reduced("max", self._bound(False, fill_value), axis, out, keepdims)

    def ptp(self, axis: Axes = None, out: Any = None, fill_value: Any = None, keepdims: bool = False) -> AnyArray:
        return deliver(self.max(axis, None, fill_value, keepdims) - self.min(axis, None, fill_value, keepdims), out)

    def mean(self, axis: Axes = None, dtype: DTypeLike = None, out: Any = None, keepdims: bool = False) -> AnyArray:
        if self._mask is nomask:
            return deliver(result_of(self.data.mean(axis, dtype, keepdims=keepdims), nomask), out)
        return deliver(self.sum(axis, dtype, keepdims=keepdims) / self.count(axis, keepdims), out)

    def anom(self, axis: Axes = None, dtype: DTypeLike = None) -> AnyArray:
        return self - self.mean(axis, dtype, keepdims=True)

    def var(
        self, axis: Axes = None, dtype: DTypeLike = None, out: Any = None, ddof: int = 0, keepdims: bool = False
    ) -> AnyArray:
        gaps = abs(self.anom(axis, dtype))
        freedom = np.maximum(self.count(axis, keepdims) - ddof, 0)
        result = operate(np.divide, (gaps * gaps).sum(axis, keepdims=keepdims), freedom)
        return deliver(result_of(getdata(result), shrunk(getmask(result))), out)

    def std(
        self, axis: Axes = None, dtype: DTypeLike = None, out: Any = None, ddof: int = 0, keepdims: bool = False
    ) -> AnyArray:
        return deliver(np.sqrt(self.var(axis, dtype, None, ddof, keepdims)), out)

    def _shown(self) -> Any:
        return self.data if self._mask is nomask else np.where(self._mask, np.array(Dashes()), self.data.astype(object))

    def __str__(self) -> str:
        return str(self._shown())

    def __format__(self, spec: str) -> str:
        return str(self) if self is masked else format(self._shown(), spec)

    def __repr__(self) -> str:
        if self is masked:
            return "masked"
        from numpy._printing import dtype_text

        is_row = all(length == 1 for length in self.shape[:-1])
        labels = ["masked_array(data=", " " * 13 + "mask=", " " * 7 + "fill_value=", " " * 12 + "dtype="]
        labels = labels if is_row else ["  data=", "  mask=", "  fill_value=", "  dtype="]
        parts = [
            np.array2string(a, separator=", ", prefix=label, suffix=",")
            for a, label in zip((self._shown(), self._mask), labels, strict=False)
        ]
        is_own_type = self.fill_value.dtype == self.dtype or self.dtype.kind == "U"
        parts.append(repr(self.fill_value.item() if is_own_type else self.fill_value))
        if self.dtype.name not in ("float64", "int64", "bool", "complex128") or not self.count():
            parts.append(dtype_text(self.dtype))
        return "masked_array(\n" * (not is_row) + ",\n".join(map(str.__add__, labels, parts)) + ")"


class MaskError(Exception):
    __module__ = "numpy.ma"


class Dashes:
    def __repr__(self) -> str:
        return "--"


def getdata(a: ArrayLike) -> AnyArray:
    return a.data if isinstance(a, MaskedArray) else a


def getmask(a: ArrayLike) -> AnyArray:
    return a._mask if isinstance(a, MaskedArray) else nomask


def getmaskarray(arr: ArrayLike) -> AnyArray:
    return np.zeros(np.shape(getdata(arr)), bool) if getmask(arr) is nomask else arr._mask


def holds_masked(items: Any) -> bool:
    kinds = set(map(type, items))
    if any(issubclass(kind, MaskedArray) for kind in kinds):
        return True
    return bool(kinds & {list, tuple}) and any(holds_masked(item) for item in items if type(item) in (list, tuple))


def shrunk(mask: Any) -> AnyArray:
    """A mask of nothing is dropped, which shows in how the array prints."""
    return mask if mask.any() else nomask


def joint_mask(operands: Any) -> AnyArray:
    mask = nomask
    for one in operands:
        mask = mask | getmask(one)
    return mask


def result_of(data: ArrayLike, mask: ArrayLike) -> AnyArray:
    if not np.ndim(data):
        return masked if mask else data
    return MaskedArray(data, mask if mask is nomask else np.broadcast_to(mask, data.shape))


def apply(ufunc: Any, inputs: Any, options: Any) -> tuple[Any, Any]:
    """The ufunc's result for the data, and where an input is masked or outside the domain."""
    with np.errstate(all="ignore"):
        values = ufunc(*map(getdata, inputs), **options)
    mask = joint_mask(inputs)
    if ufunc.__name__ in DIVISIONS:
        mask = mask | np.equal(getdata(inputs[1]), 0)
    elif ufunc.__name__ in PARTIAL_FUNCTIONS:
        mask = mask | ~np.isfinite(values)
    return values, mask


def operate(ufunc: Any, *inputs: Any) -> AnyArray:
    """An operator, or a function of `numpy.ma`. Unlike a ufunc, it leaves the data under the mask as it was."""
    values, mask = apply(ufunc, inputs, {})
    if ufunc.__name__ == "power" and values.dtype.kind in "fc":
        mask = mask | ~np.isfinite(values)
    if np.ndim(values) and values.dtype.kind in "iufc" and np.asarray(inputs[0]).dtype.kind in "iuf":
        np.copyto(values, np.asarray(inputs[0]), "unsafe", mask)
    result = result_of(values, mask)
    first = next((one for one in inputs if isinstance(one, MaskedArray)), None)
    if first is not None and np.ndim(values) and first.dtype == values.dtype:
        vars(result)["_fill_value"] = first._fill_value
    return result


def rearranging(name: str) -> Any:
    def method(self: MaskedArray, *args: Any, **options: Any) -> Any:
        args = tuple(map(getdata, args))
        if options.get("out") is not None:
            return deliver(method(self, *args, **options | {"out": None}), options["out"])
        mask = nomask if self._mask is nomask else getattr(self._mask, name)(*args, **options)
        return self._with(getattr(self.data, name)(*args, **options), mask)

    return method


def define_operators(stem: str, name: str) -> None:
    def forward(self: MaskedArray, other: Any) -> Any:
        if gives_way(self, other, False):
            return NotImplemented
        if overrides_ufuncs(other) and not isinstance(other, MaskedArray):
            return getattr(np, name)(self, other)
        return operate(getattr(np, name), self, other)

    def reflected(self: MaskedArray, other: Any) -> Any:
        return operate(getattr(np, name), other, self)

    def in_place(self: MaskedArray, other: Any) -> MaskedArray:
        result = MaskedArray(operate(getattr(np, name), self, other))
        np._hooks.store(name, result, self.data)
        if result._mask is not nomask:
            self._mask = getmaskarray(self)
            self._mask[...] = result._mask
        return self

    for prefix, method in (("", forward), ("r", reflected), ("i", in_place)):
        setattr(MaskedArray, f"__{prefix}{stem}__", method)


# fmt: off
REARRANGING_METHODS = (
    "__copy__", "__deepcopy__", "compress", "copy", "diagonal", "flatten", "ravel", "repeat", "reshape", "squeeze",
    "swapaxes", "take", "transpose",
)
ARITHMETIC = {
    "add": "add", "sub": "subtract", "mul": "multiply", "truediv": "divide", "floordiv": "floor_divide", "pow": "power",
}
# fmt: on
for method_name in REARRANGING_METHODS:
    setattr(MaskedArray, method_name, rearranging(method_name))
for operator_stem, ufunc_name in ARITHMETIC.items():
    define_operators(operator_stem, ufunc_name)

masked = MaskedArray(0.0, True)
