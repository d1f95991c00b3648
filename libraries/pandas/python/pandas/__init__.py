"""Heimdall's own subset of pandas 3.

A table is a list of columns (`_columns`) under labels (`_indexes`). The work on each row is the kernels', so this half
only chooses among them. Modules load in the order below, and each imports only from those before it.
"""

from __future__ import annotations

import _heimdall_native

# isort: off
from pandas._missing import NA, NaT, isna, isnull, notna, notnull
from pandas._options import describe_option, get_option, option_context, options, reset_option, set_option
from pandas._dtypes import (
    BooleanDtype,
    CategoricalDtype,
    DatetimeTZDtype,
    Float32Dtype,
    Float64Dtype,
    Int16Dtype,
    Int32Dtype,
    Int64Dtype,
    Int8Dtype,
    IntervalDtype,
    PeriodDtype,
    StringDtype,
    UInt16Dtype,
    UInt32Dtype,
    UInt64Dtype,
    UInt8Dtype,
)
from pandas._columns.make import array
from pandas._columns.algorithms import factorize, unique
from pandas._columns.categorical import Categorical
from pandas._times.scalars import Timedelta, Timestamp
from pandas._times.offsets import DateOffset
from pandas._times.frequencies import infer_freq
from pandas._times.periods import Period
from pandas._times.conversion import to_datetime, to_timedelta
from pandas._indexes.base import Index, RangeIndex
from pandas._indexes.categories import CategoricalIndex
from pandas._indexes.multi import MultiIndex
from pandas._indexes import verbs as _indexes_verbs_methods  # noqa: F401
from pandas._times.indexes import (
    DatetimeIndex,
    PeriodIndex,
    TimedeltaIndex,
    bdate_range,
    date_range,
    period_range,
    timedelta_range,
)
from pandas._columns.intervals import Interval, IntervalIndex, interval_range
from pandas._tables.table import DataFrame, Series
from pandas._tables.expressions import col, eval
from pandas._tables.selection import IndexSlice
from pandas._tables import assignment as _tables_assignment_methods  # noqa: F401
from pandas._tables import labels as _tables_labels_methods  # noqa: F401
from pandas._verbs.concatenation import concat
from pandas._tables import arithmetic as _tables_arithmetic_methods  # noqa: F401
from pandas._tables import statistics as _tables_statistics_methods  # noqa: F401
from pandas._verbs.binning import cut, qcut
from pandas._tables import ordering as _tables_ordering_methods  # noqa: F401
from pandas._tables.cleaning import to_numeric
from pandas._tables import applying as _tables_applying_methods  # noqa: F401
from pandas._tables import times as _tables_times_methods  # noqa: F401
from pandas._verbs.merging import merge, merge_asof, merge_ordered
from pandas._verbs.reshaping import from_dummies, get_dummies, melt, pivot, wide_to_long
from pandas._groups.grouping import Grouper
from pandas._groups import windows as _groups_windows_methods  # noqa: F401
from pandas._groups.groupby import NamedAgg
from pandas._groups import resampling as _groups_resampling_methods  # noqa: F401
from pandas._verbs.pivoting import crosstab, pivot_table
from pandas._formats import tables as _formats_tables_methods  # noqa: F401
from pandas._formats import summary as _formats_summary_methods  # noqa: F401
from pandas._formats import markup as _formats_markup_methods  # noqa: F401
from pandas._io.delimited import read_csv, read_fwf, read_table
from pandas._io.excel import ExcelFile, read_excel
from pandas._io.workbooks import ExcelWriter
from pandas._io.records import read_pickle, to_pickle
from pandas._io.json_text import json_normalize, read_json
from pandas._io.parquet import read_parquet
from pandas._io.sql import read_sql, read_sql_query, read_sql_table
from pandas._io.markup import read_html
from pandas._tables import charts as _tables_charts_methods  # noqa: F401
from pandas import _late as _late
# isort: on

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__version__ = str(_heimdall_native.library_version("pandas"))
__all__ = [
    "NA",
    "BooleanDtype",
    "Categorical",
    "CategoricalDtype",
    "CategoricalIndex",
    "DataFrame",
    "DateOffset",
    "DatetimeIndex",
    "DatetimeTZDtype",
    "ExcelFile",
    "ExcelWriter",
    "Float32Dtype",
    "Float64Dtype",
    "Grouper",
    "Index",
    "IndexSlice",
    "Int8Dtype",
    "Int16Dtype",
    "Int32Dtype",
    "Int64Dtype",
    "Interval",
    "IntervalDtype",
    "IntervalIndex",
    "MultiIndex",
    "NaT",
    "NamedAgg",
    "Period",
    "PeriodDtype",
    "PeriodIndex",
    "RangeIndex",
    "Series",
    "StringDtype",
    "Timedelta",
    "TimedeltaIndex",
    "Timestamp",
    "UInt8Dtype",
    "UInt16Dtype",
    "UInt32Dtype",
    "UInt64Dtype",
    "array",
    "bdate_range",
    "col",
    "concat",
    "crosstab",
    "cut",
    "date_range",
    "describe_option",
    "eval",
    "factorize",
    "from_dummies",
    "get_dummies",
    "get_option",
    "infer_freq",
    "interval_range",
    "isna",
    "isnull",
    "json_normalize",
    "melt",
    "merge",
    "merge_asof",
    "merge_ordered",
    "notna",
    "notnull",
    "option_context",
    "options",
    "period_range",
    "pivot",
    "pivot_table",
    "qcut",
    "read_csv",
    "read_excel",
    "read_fwf",
    "read_html",
    "read_json",
    "read_parquet",
    "read_pickle",
    "read_sql",
    "read_sql_query",
    "read_sql_table",
    "read_table",
    "reset_option",
    "set_option",
    "timedelta_range",
    "to_datetime",
    "to_numeric",
    "to_pickle",
    "to_timedelta",
    "unique",
    "wide_to_long",
]

SUBMODULES = {
    "api": "api",
    "arrays": "arrays",
    "core": "core",
    "io": "io",
    "offsets": "tseries.offsets",
    "plotting": "plotting",
    "testing": "testing",
    "tseries": "tseries",
}
LACKING = (
    "ArrowDtype Flags HDFStore SparseDtype lreshape read_clipboard read_feather read_hdf read_iceberg read_orc "
    "read_sas read_spss read_stata read_xml set_eng_float_format show_versions"
).split()


def __getattr__(name: str) -> Any:
    import importlib

    from pandas._base import LackingAttribute, lacking

    if name in SUBMODULES:
        return importlib.import_module(f"pandas.{SUBMODULES[name]}")
    if name in LACKING:
        raise LackingAttribute(lacking(f"pandas.{name}"))
    raise AttributeError(f"module 'pandas' has no attribute '{name}'")
