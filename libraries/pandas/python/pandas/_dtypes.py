"""The data types that NumPy lacks."""

from __future__ import annotations

import numpy as np

import pandas as pd
from pandas._base import NAN, OBJECT, is_list_like, lacking, positions_of
from pandas._missing import NA, NaT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._types import Dtype, Frequency, Labels, Zone


class ExtensionDtype:
    __module__ = "pandas.api.extensions"
    name: str
    kind = "O"
    na_value: Any = NAN
    type: Any = object

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return self.name

    def __hash__(self) -> int:
        return hash(self.name)

    def __eq__(self, other: Any) -> Any:
        if isinstance(other, str):
            return other == self.name
        return isinstance(other, ExtensionDtype) and other.name == self.name


class StringDtype(ExtensionDtype):
    __module__ = "pandas"
    type = str
    storage = "python"

    def __init__(self, storage: str | None = None, na_value: Any = NA) -> None:
        if storage not in (None, "python"):
            raise lacking(f"the string storage {storage!r}")
        self.na_value, self.name = (NA, "string") if na_value is NA else (NAN, "str")

    def __repr__(self) -> str:
        return f"<StringDtype(storage='python', na_value={self.na_value})>"

    def __hash__(self) -> int:
        return hash(self.name)

    def __eq__(self, other: Any) -> Any:
        return (
            other in (self.name, "string")
            if isinstance(other, str)
            else other is self or super().__eq__(other) or (other is str and self.name == "str")
        )


class MaskedDtype(ExtensionDtype):
    na_value = NA

    def __init__(self) -> None:
        self.name = type(self).__name__.removesuffix("Dtype").replace("Boolean", "boolean")
        self.numpy_dtype = np.dtype(self.name.lower().removesuffix("ean"))
        self.kind, self.itemsize, self.type = self.numpy_dtype.kind, self.numpy_dtype.itemsize, self.numpy_dtype.type

    def __repr__(self) -> str:
        return "BooleanDtype" if self.kind == "b" else f"{self.name}Dtype()"


class BooleanDtype(MaskedDtype):
    __module__ = "pandas"


class Int8Dtype(MaskedDtype):
    __module__ = "pandas"


class Int16Dtype(MaskedDtype):
    __module__ = "pandas"


class Int32Dtype(MaskedDtype):
    __module__ = "pandas"


class Int64Dtype(MaskedDtype):
    __module__ = "pandas"


class UInt8Dtype(MaskedDtype):
    __module__ = "pandas"


class UInt16Dtype(MaskedDtype):
    __module__ = "pandas"


class UInt32Dtype(MaskedDtype):
    __module__ = "pandas"


class UInt64Dtype(MaskedDtype):
    __module__ = "pandas"


class Float32Dtype(MaskedDtype):
    __module__ = "pandas"


class Float64Dtype(MaskedDtype):
    __module__ = "pandas"


class CategoricalDtype(ExtensionDtype):
    __module__ = "pandas"
    name = "category"

    def __init__(self, categories: Labels = None, ordered: bool = False) -> None:
        if categories is not None:
            if not is_list_like(categories):
                raise TypeError(f"Parameter 'categories' must be list-like, was {categories!r}")
            categories = categories if isinstance(categories, pd.Index) else pd.Index(categories, tupleize_cols=False)
            if isinstance(categories, pd.CategoricalIndex):
                categories = pd.Index(categories._values._decoded())
            if categories.hasnans:
                raise ValueError("Categorical categories cannot be null")
            if not categories.is_unique:
                raise ValueError("Categorical categories must be unique")
        self.categories: Any = categories
        self.ordered = ordered

    def __repr__(self) -> str:
        shown, kind = (
            ("None", None)
            if self.categories is None
            else (
                pd._late.summarize(
                    lambda rows: pd._late.label_reprs(self.categories._values._take(positions_of(list(rows)))),
                    len(self.categories),
                    "CategoricalDtype",
                ).rstrip(", "),
                self.categories.dtype,
            )
        )
        return f"CategoricalDtype(categories={shown}, ordered={self.ordered}, categories_dtype={kind})"

    def __hash__(self) -> int:
        return hash(self.name)

    def __eq__(self, other: Any) -> Any:
        if not isinstance(other, CategoricalDtype):
            return isinstance(other, str) and other == "category"
        ours, theirs = self.categories, other.categories
        if ours is None or theirs is None:
            return ours is theirs
        if bool(self.ordered) != bool(other.ordered) or len(ours) != len(theirs) or ours.dtype != theirs.dtype:
            return False
        return bool(ours.equals(theirs) or (not self.ordered and ours.isin(theirs).all()))


class DatetimeTZDtype(ExtensionDtype):
    __module__ = "pandas"
    kind, na_value, itemsize = "M", NaT, 8

    def __init__(self, unit: str = "ns", tz: Zone = None) -> None:
        if tz is None:
            raise TypeError("A 'tz' is required.")
        self.unit, self.tz = unit, pd._late.as_zone(tz)
        self.name = f"datetime64[{unit}, {self.tz}]"
        self.type = pd.Timestamp


class PeriodDtype(ExtensionDtype):
    __module__ = "pandas"
    na_value = NaT

    def __init__(self, freq: Frequency) -> None:
        self.span = pd._late.span_of(freq)
        self.freq, self.name, self.type = self.span.offset, f"period[{self.span.name}]", pd.Period


class IntervalDtype(ExtensionDtype):
    __module__ = "pandas"

    def __init__(self, subtype: Dtype = None, closed: str | None = None) -> None:
        self.subtype, self.closed = None if subtype is None else pandas_dtype(subtype), closed
        self.name = (
            "interval"
            if subtype is None
            else f"interval[{self.subtype}, {closed}]"
            if closed
            else f"interval[{self.subtype}]"
        )

    def __hash__(self) -> int:
        return hash(self.name)

    def __eq__(self, other: Any) -> Any:
        return (isinstance(other, str) and other == "interval") or super().__eq__(other)


STR, STRING = StringDtype(na_value=NAN), StringDtype()
MASKED = {dtype.name: dtype for dtype in (cls() for cls in MaskedDtype.__subclasses__())}
MASKED_OF = {dtype.numpy_dtype: dtype for dtype in MASKED.values()}
NAMED_DTYPES: dict[str, Any] = {
    **MASKED,
    "str": STR,
    "string": STRING,
    "string[python]": STRING,
    "category": CategoricalDtype(),
    "interval": IntervalDtype(),
}


def pandas_dtype(dtype: Dtype) -> Any:
    if isinstance(dtype, np.dtype):
        return OBJECT if dtype.kind == "O" else dtype
    if isinstance(dtype, ExtensionDtype):
        return NAMED_DTYPES[dtype.name] if isinstance(dtype, StringDtype) else dtype
    if dtype is str:
        return STR
    if isinstance(dtype, type) and issubclass(dtype, ExtensionDtype):
        return dtype()
    if isinstance(dtype, str):
        if dtype in NAMED_DTYPES:
            return NAMED_DTYPES[dtype]
        head, _, rest = dtype.partition("[")
        parts = [part.strip() for part in rest.removesuffix("]").split(",")]
        if parts == ["pyarrow"]:
            raise lacking(f"the Arrow type {dtype!r}")
        if head in ("datetime64", "M8") and len(parts) == 2:
            return DatetimeTZDtype(*parts)
        if head.lower() == "period" and rest:
            return PeriodDtype(parts[0])
        if head.lower() == "interval" and rest:
            return IntervalDtype(*parts)
    return pandas_dtype(np.dtype(dtype))


def common_dtype(dtypes: list[Any]) -> Any:
    """The type that holds the values of all these."""
    first = dtypes[0]
    if all(dtype is first or (type(dtype) is type(first) and dtype == first) for dtype in dtypes):
        return first
    dtypes = [dtype.categories.dtype if isinstance(dtype, CategoricalDtype) else dtype for dtype in dtypes]
    kinds = {dtype.kind for dtype in dtypes}
    if all(isinstance(dtype, StringDtype) for dtype in dtypes):
        return STRING if any(dtype.na_value is NA for dtype in dtypes) else STR
    if kinds <= {"i", "u", "f", "c"} or kinds == {"b"}:
        plain = np.result_type(*(getattr(dtype, "numpy_dtype", dtype) for dtype in dtypes))
        return MASKED_OF.get(plain, OBJECT) if any(isinstance(dtype, MaskedDtype) for dtype in dtypes) else plain
    if kinds in ({"M"}, {"m"}) and len({str(getattr(dtype, "tz", None)) for dtype in dtypes}) == 1:
        return max(dtypes, key=lambda dtype: -pd._late.NANOSECONDS[unit_of(dtype)])
    if all(isinstance(dtype, IntervalDtype) for dtype in dtypes) and len({dtype.closed for dtype in dtypes}) == 1:
        return IntervalDtype(common_dtype([dtype.subtype for dtype in dtypes]), dtypes[0].closed)
    return dtypes[0] if all(dtype.name == dtypes[0].name for dtype in dtypes) else OBJECT


def unit_of(dtype: Dtype) -> str:
    return str(dtype.unit if isinstance(dtype, DatetimeTZDtype) else dtype._unit)
