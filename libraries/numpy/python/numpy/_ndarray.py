"""The array's methods. Indexing and arithmetic are native, and most of the rest are the functions of the same name."""

from __future__ import annotations

import _numpy

import numpy as np
from numpy._arguments import axis_of, integers_of, product, shape_of, shape_text, unsupported, warn
from numpy._dispatch import in_class_of, undispatched
from numpy._dtype import as_dtype

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, Axes, DTypeLike, Shape


# fmt: off
FUNCTIONS = (
    "all", "any", "argmax", "argmin", "argpartition", "argsort", "choose", "cumprod", "cumsum", "diagonal", "dot",
    "max", "mean", "min", "nonzero", "prod", "put", "repeat", "round", "searchsorted", "squeeze", "std", "sum",
    "swapaxes", "take", "trace", "var",
)
# fmt: on


class Flags:
    NAMES = ("c_contiguous", "f_contiguous", "owndata", "writeable", "aligned", "writebackifcopy")
    aligned = True
    writebackifcopy = False

    def __init__(self, a: ArrayLike) -> None:
        self._array = a
        self.c_contiguous = self.contiguous = a._contiguous
        self.f_contiguous = a.T._contiguous
        self.owndata = a.base is None

    @property
    def writeable(self) -> Any:
        return self._array._writable

    @writeable.setter
    def writeable(self, value: Any) -> None:
        self._array._allow_writes(bool(value))

    def __getitem__(self, key: Any) -> Any:
        return getattr(self, {"C": "c_contiguous", "F": "f_contiguous", "W": "writeable"}.get(key, key.lower()))

    def __setitem__(self, key: Any, value: Any) -> None:
        setattr(self, key.lower(), value)

    def __repr__(self) -> str:
        return "".join(f"  {name.upper()} : {getattr(self, name)}\n" for name in self.NAMES)


def is_column_major(a: ArrayLike, order: Any) -> Any:
    if order not in ("C", "F", "A", "K", None):
        raise ValueError(f"order must be one of 'C', 'F', 'A', or 'K' (got {order!r})")
    return order == "F" or (order in ("A", "K") and not a._contiguous and a.T._contiguous)


def complete_shape(lengths: Any, size: Shape) -> Any:
    unknown = [axis for axis, length in enumerate(lengths) if length < 0]
    if len(unknown) > 1:
        raise ValueError("can only specify one unknown dimension")
    if unknown:
        rest = product(length for length in lengths if length >= 0)
        if not rest or size % rest:
            shown = shape_text(lengths).replace("(-1,", "(").replace("-1", "newaxis")
            raise ValueError(f"cannot reshape array of size {size} into shape {shown}")
        lengths[unknown[0]] = size // rest
    return lengths


class ndarray(_numpy.Array):
    __slots__ = ("__weakref__",)
    __module__ = "numpy"
    __hash__: Any = None
    __array_priority__: float = 0.0
    device = "cpu"

    if TYPE_CHECKING:
        # These are the functions of the same name: see `Borrowed`.
        all: Callable[..., AnyArray]
        any: Callable[..., AnyArray]
        argmax: Callable[..., AnyArray]
        argmin: Callable[..., AnyArray]
        argpartition: Callable[..., AnyArray]
        argsort: Callable[..., AnyArray]
        choose: Callable[..., AnyArray]
        cumprod: Callable[..., AnyArray]
        cumsum: Callable[..., AnyArray]
        diagonal: Callable[..., AnyArray]
        dot: Callable[..., AnyArray]
        max: Callable[..., AnyArray]
        mean: Callable[..., AnyArray]
        min: Callable[..., AnyArray]
        prod: Callable[..., AnyArray]
        repeat: Callable[..., AnyArray]
        round: Callable[..., AnyArray]
        searchsorted: Callable[..., AnyArray]
        squeeze: Callable[..., AnyArray]
        std: Callable[..., AnyArray]
        sum: Callable[..., AnyArray]
        swapaxes: Callable[..., AnyArray]
        take: Callable[..., AnyArray]
        trace: Callable[..., AnyArray]
        var: Callable[..., AnyArray]
        nonzero: Callable[[], tuple[ndarray, ...]]
        put: Callable[..., None]

    def __new__(cls, shape: Shape, dtype: DTypeLike = float, buffer: Any = None) -> Any:
        if buffer is not None:
            return np.frombuffer(buffer, dtype, product(shape_of(shape))).reshape(shape)._as_class(cls)
        return np.zeros(shape, dtype)._as_class(cls)

    def __class_getitem__(cls, parameters: Any) -> Any:
        from types import GenericAlias

        return GenericAlias(cls, parameters)

    @property
    def itemsize(self) -> int:
        return self.dtype.itemsize

    @property
    def nbytes(self) -> int:
        return self.size * self.dtype.itemsize

    @property
    def flags(self) -> Flags:
        return Flags(self)

    @property
    def data(self) -> memoryview:
        return memoryview(self)

    @property
    def mT(self) -> ndarray:
        return self.swapaxes(-1, -2)

    @property
    def flat(self) -> np.flatiter:
        return np.flatiter(self)

    @flat.setter
    def flat(self, values: ArrayLike) -> None:
        np.flatiter(self)[:] = values

    def _part(self, number: Any) -> Any:
        half = self.itemsize // 2
        return self._view(as_dtype(f"f{half}"), self.shape, self.strides, number * half)

    @property
    def real(self) -> ndarray:
        return self._part(0) if self.dtype.kind == "c" else self

    @real.setter
    def real(self, values: ArrayLike) -> None:
        self.real[...] = values

    @property
    def imag(self) -> ndarray:
        return self._part(1) if self.dtype.kind == "c" else undispatched(np.zeros_like)(self)

    @imag.setter
    def imag(self, values: ArrayLike) -> None:
        if self.dtype.kind != "c":
            raise TypeError("array does not have imaginary part to set")
        self.imag[...] = values

    def setflags(self, write: Any = None) -> None:
        if write is not None:
            self._allow_writes(bool(write))

    def item(self, *position: Any) -> Any:
        if len(position) == 1 and not isinstance(position[0], tuple):
            return self.ravel()[position[0], ...].tolist()
        if position:
            return self[(*(position[0] if len(position) == 1 else position), ...)].tolist()
        if self.size != 1:
            raise ValueError("can only convert an array of size 1 to a Python scalar")
        return self._reshape(()).tolist()

    def astype(
        self, dtype: DTypeLike, order: str = "K", casting: str = "unsafe", subok: bool = True, copy: bool = True
    ) -> ndarray:
        dtype = as_dtype(dtype)
        if casting != "unsafe" and not np.can_cast(self.dtype, dtype, casting):
            raise TypeError(
                f"Cannot cast array data from {self.dtype!r} to {dtype!r} according to the rule '{casting}'"
            )
        if self.dtype.kind == "c" and dtype.kind in "iuf":
            warn("Casting complex values to real discards the imaginary part", np.exceptions.ComplexWarning)
        elif self.dtype.kind == "f" and dtype.kind in "iu" and not np.isfinite(_numpy.asarray(self)).all():
            np._hooks.report("cast", False, False, True)
        result = _numpy.asarray(self, dtype)
        if order != "K" and not (result.T if is_column_major(self, order) else result)._contiguous:
            result = result.copy("F" if is_column_major(self, order) else "C")
        elif copy and result._shares(self):
            result = result._copy()
        return result if type(self) is ndarray or not subok else in_class_of(self, result)

    def copy(self, order: str = "C") -> ndarray:
        return self.T._copy().T if order != "C" and is_column_major(self, order) else self._copy()

    def view(self, dtype: DTypeLike = None, type: Any = None) -> AnyArray:
        if ndarray in getattr(dtype, "__mro__", ()):
            dtype, type = None, dtype
        dtype, shape, strides = self.dtype if dtype is None else as_dtype(dtype), self.shape, self.strides
        if dtype.itemsize != self.itemsize:
            if not shape or (strides[-1] != self.itemsize and shape[-1] > 1):
                raise ValueError("To change to a dtype of a different size, the last axis must be contiguous")
            length, rest = divmod(shape[-1] * self.itemsize, dtype.itemsize)
            if rest:
                raise ValueError("When changing to another dtype, its size must divide the bytes of the last axis")
            shape, strides = (*shape[:-1], length), (*strides[:-1], dtype.itemsize)
        view = self._view(dtype, shape, strides, 0)
        return view if type is None else np._hooks.adopt(view, self, type)

    def reshape(self, *shape: Shape, order: str = "C", copy: Any = None) -> ndarray:
        lengths = complete_shape(integers_of(shape[0] if len(shape) == 1 else shape), self.size)
        if order != "C" and is_column_major(self, order):
            return self.T.reshape(lengths[::-1], copy=copy).T
        return (self._copy() if copy else self)._reshape(lengths)

    def resize(self, *shape: Shape, refcheck: bool = True) -> None:
        del refcheck
        resized = np.zeros(shape[0] if len(shape) == 1 else shape, self.dtype)
        resized.ravel()[: self.size] = self.ravel()[: resized.size]
        self._become(resized)

    def ravel(self, order: str = "C") -> ndarray:
        a = self.T if order != "C" and is_column_major(self, order) else self
        return (a if a._contiguous else a._copy())._reshape((a.size,))

    def flatten(self, order: str = "C") -> ndarray:
        flat = (self.T if order != "C" and is_column_major(self, order) else self)._copy()
        flat._become(flat._reshape((self.size,)))
        return flat

    def transpose(self, *axes: Axes) -> ndarray:
        if not axes or axes[0] is None:
            return self.T
        return self._permute([axis_of(axis, self.ndim) for axis in integers_of(axes[0] if len(axes) == 1 else axes)])

    def fill(self, value: Any) -> None:
        self[...] = np.fromiter([value], self.dtype).reshape(())

    def sort(self, axis: Axes = -1, kind: Any = None, order: Any = None, *, stable: Any = None) -> None:
        self[...] = undispatched(np.sort)(self, axis, kind, order, stable=stable)

    def partition(self, kth: Any, axis: Axes = -1) -> None:
        self[...] = undispatched(np.partition)(self, kth, axis)

    def clip(self, min: Any = None, max: Any = None, out: Any = None) -> AnyArray:
        return undispatched(np.clip)(self, min, max, out)

    def compress(self, condition: ArrayLike, axis: Axes = None) -> AnyArray:
        return undispatched(np.compress)(condition, _numpy.asarray(self), axis)

    def conjugate(self) -> AnyArray:
        return np.conjugate(self)

    conj = conjugate

    def byteswap(self, inplace: bool = False) -> AnyArray:
        width = self.real.itemsize
        swapped = self.flatten().view("u1").reshape(-1, width)[:, ::-1].ravel().view(self.dtype).reshape(self.shape)
        if inplace:
            self[...] = swapped
        return self if inplace else swapped

    def tobytes(self, order: str = "C") -> bytes:
        if self.dtype.hasobject:
            raise unsupported("tobytes of an array of objects")
        return bytes(memoryview(self.ravel(order).view("u1"))) if self.nbytes else b""

    def tofile(self, file: Any, sep: str = "", format: str = "%s") -> None:
        from numpy._binary_files import opened

        with opened(file, "wb") as stream:
            stream.write(sep.join(format % x for x in self.ravel().tolist()).encode() if sep else self.tobytes())

    def __array__(self, dtype: DTypeLike = None, copy: Any = None) -> Any:
        return np.array(self, dtype, copy=copy)

    def __array_function__(self, func: Any, types: Any, args: Any, kwargs: Any) -> Any:
        from numpy._overrides import by_default

        return by_default(func, args, kwargs) if all(issubclass(one, ndarray) for one in types) else NotImplemented

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **kwargs: Any) -> Any:
        from numpy._overrides import any_overrides_ufuncs

        return NotImplemented if any_overrides_ufuncs(inputs, kwargs) else getattr(ufunc, method)(*inputs, **kwargs)

    def __copy__(self) -> Any:
        return self._copy()

    def __deepcopy__(self, memo: Any) -> Any:
        import copy

        return np.frompyfunc(lambda x: copy.deepcopy(x, memo), 1, 1)(self) if self.dtype.hasobject else self._copy()

    def __reduce__(self) -> Any:
        from numpy._core.multiarray import _reconstruct

        contents = self.ravel().tolist() if self.dtype.hasobject else self.tobytes()
        return _reconstruct, (type(self), (0,), b"b"), (1, self.shape, self.dtype, False, contents)

    def __setstate__(self, state: Any) -> None:
        _, shape, dtype, is_fortran, contents = state
        flat = np.fromiter(contents, dtype) if dtype.hasobject else np.frombuffer(contents, dtype)._copy()
        self._become(flat.reshape(shape, order="F" if is_fortran else "C"))

    def __sizeof__(self) -> int:
        return 96 + 16 * self.ndim + (self.nbytes if self.base is None else 0)

    def __bool__(self) -> bool:
        if self.size == 1:
            return bool(self.item())
        if self.size:
            raise ValueError(
                "The truth value of an array with more than one element is ambiguous. Use a.any() or a.all()"
            )
        raise ValueError(
            "The truth value of an empty array is ambiguous. Use `array.size > 0` to check that an array is not empty."
        )

    def _only(self) -> Any:
        if self.ndim:
            raise TypeError("only 0-dimensional arrays can be converted to Python scalars")
        return self.tolist()

    def __int__(self) -> int:
        return int(self._only())

    def __float__(self) -> float:
        return float(self._only())

    def __complex__(self) -> complex:
        return complex(self._only())

    def __index__(self) -> int:
        if self.ndim or self.dtype.kind not in "iu":
            raise TypeError("only integer scalar arrays can be converted to a scalar index")
        return int(self.tolist())

    def __contains__(self, value: Any) -> bool:
        return bool(np.asanyarray(self == value).any())

    def __matmul__(self, other: Any) -> Any:
        if type(self) is type(other) is ndarray:
            return np.matmul._function(self, other)
        from numpy._overrides import gives_way

        return NotImplemented if gives_way(self, other, False) else np.matmul(self, other)

    def __rmatmul__(self, other: Any) -> Any:
        return np.matmul(other, self)

    def __repr__(self) -> str:
        return undispatched(np.array_repr)(self)

    def __str__(self) -> str:
        return undispatched(np.array_str)(self)

    def __format__(self, spec: Any) -> str:
        if not self.ndim:
            return format(self[()], spec)
        if spec:
            raise TypeError("unsupported format string passed to numpy.ndarray.__format__")
        return str(self)


class Borrowed:
    """A method that is the function of its name, which is loaded at its first use."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        function = undispatched(getattr(np, self.name))
        setattr(ndarray, self.name, function)
        return function.__get__(instance, owner)


for function_name in FUNCTIONS:
    setattr(ndarray, function_name, Borrowed(function_name))
