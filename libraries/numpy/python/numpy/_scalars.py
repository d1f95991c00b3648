"""The classes of single elements. Their arithmetic is native."""

from __future__ import annotations

import sys

import _numpy

import numpy as np
from numpy._dtype import as_dtype

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import ArrayLike, DTypeLike


# fmt: off
ARRAY_METHODS = (
    "all", "any", "argmax", "argmin", "argsort", "astype", "clip", "conj", "conjugate", "copy", "cumprod", "cumsum",
    "flatten", "max", "mean", "min", "nonzero", "prod", "ravel", "repeat", "reshape", "round", "squeeze", "std", "sum",
    "take", "tobytes", "transpose", "var", "view",
)
# fmt: on


def is_legacy() -> Any:
    """Whether scalars are to show no type, as in NumPy 1."""
    return "numpy._printing" in sys.modules and bool(np.get_printoptions()["legacy"])


def through_array(name: str) -> Any:
    def method(self: Any, *args: Any, **kwargs: Any) -> Any:
        result = getattr(_numpy.asarray(self), name)(*args, **kwargs)
        return result[()] if isinstance(result, np.ndarray) and not result.ndim else result

    return method


class generic:
    __slots__ = ()
    _code = "O8"
    shape = strides = ()
    ndim = 0
    size = 1
    base = None

    def __new__(cls, value: Any = 0) -> Any:
        if cls._code == "O8":
            raise TypeError(f"cannot create 'numpy.{cls.__name__}' instances")
        a = _numpy.asarray(value, as_dtype(cls))
        return a if a.ndim else a[()]

    @property
    def dtype(self) -> Any:
        return _numpy.asarray(self).dtype

    @property
    def itemsize(self) -> Any:
        return self.dtype.itemsize

    nbytes = itemsize

    @property
    def T(self) -> Any:
        return self

    def item(self) -> Any:
        return _numpy.asarray(self).tolist()

    def tolist(self) -> Any:
        return self.item()

    def __array__(self, dtype: DTypeLike = None, copy: Any = None) -> Any:
        return np.asarray(self, dtype, copy=copy)

    def __reduce__(self) -> Any:
        return type(self), (self.item(),)

    def __repr__(self) -> str:
        return str(self) if is_legacy() else f"np.{type(self).__name__}({self!s})"

    def __format__(self, spec: Any) -> str:
        return format(self.item(), spec) if spec else str(self)


for method_name in ARRAY_METHODS:
    setattr(generic, method_name, through_array(method_name))


class number(generic):
    __slots__ = ()

    @property
    def real(self) -> Any:
        return _numpy.asarray(self).real[()]

    @property
    def imag(self) -> Any:
        return _numpy.asarray(self).imag[()]

    def __round__(self, ndigits: Any = None) -> Any:
        return round(self.item()) if ndigits is None else np.round(self, ndigits)


class integer(number):
    __slots__ = ()
    _plain: int
    denominator = 1

    if TYPE_CHECKING:

        def __index__(self) -> int: ...

    @property
    def numerator(self) -> Any:
        return self.item()

    def item(self) -> Any:
        return self._plain

    def is_integer(self) -> Any:
        return True

    def bit_count(self) -> Any:
        return self.item().bit_count()

    def __str__(self) -> str:
        return str(self.item())


class signedinteger(integer):
    __slots__ = ()


class unsignedinteger(integer):
    __slots__ = ()


class inexact(number):
    __slots__ = ()

    def __str__(self) -> str:
        from numpy._digits import scalar_text

        return scalar_text(self)


class floating(inexact):
    __slots__ = ()

    def is_integer(self) -> Any:
        return self.item().is_integer()

    def as_integer_ratio(self) -> Any:
        return self.item().as_integer_ratio()

    def __format__(self, spec: Any) -> str:
        return format(self.item(), spec)


class complexfloating(inexact):
    __slots__ = ()

    def __complex__(self) -> complex:
        return complex(self.item())

    def __repr__(self) -> str:
        return str(self) if is_legacy() else f"np.{type(self).__name__}({str(self).strip('()')})"


class flexible(generic):
    __slots__ = ()


class character(flexible):
    __slots__ = ()

    def __new__(cls, value: Any = "") -> Any:
        return super().__new__(cls, value)

    def __repr__(self) -> str:
        return repr(self.item()) if is_legacy() else f"np.{type(self).__name__}({self.item()!r})"


class bool_(generic, _numpy.Value):
    __slots__ = ()
    _code = "b1"

    def __str__(self) -> str:
        return "True" if self else "False"

    def __repr__(self) -> str:
        return str(self) if is_legacy() else f"np.{self!s}_"


def sized(name: str, family: Any) -> Any:
    code = name[0] + str(int(name.lstrip("uintfloacmpex")) // 8)
    return type(name, (family, _numpy.Value), {"__slots__": (), "_code": code})


int8, int16, int32, int64 = (sized(f"int{bits}", signedinteger) for bits in (8, 16, 32, 64))
uint8, uint16, uint32, uint64 = (sized(f"uint{bits}", unsignedinteger) for bits in (8, 16, 32, 64))
float16, float32 = sized("float16", floating), sized("float32", floating)
complex64 = sized("complex64", complexfloating)


class float64(floating, float):
    __slots__ = ()
    _code = "f8"

    def item(self) -> Any:
        return float.__float__(self)

    def __str__(self) -> str:
        return float.__repr__(self)


class complex128(complexfloating, complex):
    __slots__ = ()
    _code = "c16"

    def __new__(cls, real: int = 0, imag: Any = None) -> Any:
        return super().__new__(cls, real if imag is None else complex(real, imag))

    def __str__(self) -> str:
        return complex.__repr__(self)

    def __float__(self) -> float:
        return float(np.astype(self, float))


class str_(character, str):
    __slots__ = ()
    _code = "U0"

    def __str__(self) -> str:
        return "".join((self, ""))


class bytes_(character, bytes):
    __slots__ = ()
    _code = "S0"

    def __str__(self) -> str:
        return repr(self.item())


class object_(generic):
    __slots__ = ()

    def __new__(cls, value: Any = None) -> Any:
        return value


class datetime64(generic, _numpy.Value):
    __slots__ = ()
    _code = "M8"

    def __new__(cls, value: Any = "NaT", unit: str = "generic") -> Any:
        return _numpy.asarray(value, as_dtype(f"M8[{unit}]"))[()]

    def item(self) -> Any:
        from numpy import _times

        return _times.to_python(self._plain, self._dtype)

    def __reduce__(self) -> Any:
        return type(self), (self._plain, self._dtype._unit)

    def __format__(self, spec: Any) -> str:
        return format(str(self), spec)

    def __str__(self) -> str:
        from numpy import _times

        return _times.date_text(self._plain, self._dtype._unit)

    def __repr__(self) -> str:
        from numpy import _times

        return _times.scalar_repr(self)


class timedelta64(signedinteger, _numpy.Value):
    __slots__ = ()
    _code = "m8"
    item = datetime64.item
    __reduce__ = datetime64.__reduce__
    __format__ = datetime64.__format__
    __repr__ = datetime64.__repr__

    def __new__(cls, value: Any = 0, unit: str = "generic") -> Any:
        return _numpy.asarray(value, as_dtype(f"m8[{unit}]"))[()]

    def __str__(self) -> str:
        from numpy import _times

        return _times.duration_text(self._plain, self._dtype._unit)


class void(flexible):
    """One record, which is a view of its array."""

    __slots__ = ("_array",)
    _array: Any

    def __new__(cls, array: ArrayLike) -> Any:
        self = object.__new__(cls)
        self._array = array
        return self

    @property
    def dtype(self) -> Any:
        return self._array.dtype

    def _name(self, key: Any) -> Any:
        return key if isinstance(key, (str, list)) else self.dtype.names[key]

    def __getitem__(self, key: Any) -> Any:
        return self._array[self._name(key)][()]

    def __setitem__(self, key: Any, value: Any) -> None:
        self._array[self._name(key)] = value

    def __len__(self) -> int:
        return len(self.dtype)

    def __eq__(self, other: Any) -> Any:
        return self._array == other

    def __reduce__(self) -> Any:
        return void, (self._array,)

    def item(self) -> Any:
        return tuple(
            part.item() if isinstance(part, generic) else part for part in map(self.__getitem__, self.dtype.names)
        )

    def __str__(self) -> str:
        def text(part: Any) -> Any:
            if isinstance(part, (number, void)):
                return str(part)
            return repr(str(part) if isinstance(part, datetime64) else part.tolist())

        parts = [text(self[name]) for name in self.dtype.names]
        return f"({', '.join(parts)}{',' if len(parts) == 1 else ''})"

    def __repr__(self) -> str:
        return f"np.void({self!s}, dtype={self.dtype})"


# In the order that the native half expects.
CONCRETE: list[type] = [bool_, int8, int16, int32, int64, uint8, uint16, uint32, uint64, float16, float32, float64]
CONCRETE += [complex64, complex128, str_, bytes_, datetime64, timedelta64]

bool_.__name__ = bool_.__qualname__ = "bool"
FAMILIES = (generic, number, integer, signedinteger, unsignedinteger, inexact, floating, complexfloating, flexible)
for scalar_class in (*FAMILIES, character, void, object_, *CONCRETE):
    scalar_class.__module__ = "numpy"


def register_as_numbers() -> None:
    import numbers

    numbers.Number.register(number)
    numbers.Complex.register(inexact)
    numbers.Real.register(floating)
    numbers.Integral.register(integer)


register_as_numbers()
