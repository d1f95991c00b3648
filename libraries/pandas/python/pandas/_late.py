"""The names that a module needs from one that loads after it.

It reaches them as `pd._late.name`, once all have loaded.
"""

from pandas._columns.algorithms import duplicated_rows, is_in, mapped, same_values, search_sorted
from pandas._columns.intervals import to_intervals
from pandas._columns.make import as_column, cast, from_list, put, unify
from pandas._columns.masked import to_masked, to_nullable
from pandas._columns.operators import apply_ufunc, operate
from pandas._columns.reduce import reduce_column
from pandas._formats.sequences import index_repr, label_reprs, summarize
from pandas._formats.summary import column_bytes, object_bytes
from pandas._formats.values import format_column
from pandas._groups.resampling import time_bins
from pandas._indexes.base import index_of, plain_value
from pandas._indexes.verbs import nearby_indexer
from pandas._inference import infer_dtype
from pandas._strings import StringMethods
from pandas._tables.assignment import assign, assign_by_label, set_frame_item, set_series_item
from pandas._tables.charts import CHART_KINDS
from pandas._tables.cleaning import parsed_numbers
from pandas._tables.construction import frame_parts, series_parts
from pandas._tables.selection import ByLabel, ByPosition, as_flags, frame_item, series_item
from pandas._tables.table import frame_of
from pandas._times.columns import PeriodArray
from pandas._times.conversion import (
    cast_to_times,
    datetimes_from_objects,
    timedeltas_from_objects,
    times_from_numpy,
    to_datetimes,
    to_periods,
)
from pandas._times.frequencies import to_offset
from pandas._times.offsets import Tick
from pandas._times.periods import span_of
from pandas._times.zones import NANOSECONDS, as_zone

__all__ = [
    "CHART_KINDS",
    "NANOSECONDS",
    "ByLabel",
    "ByPosition",
    "PeriodArray",
    "StringMethods",
    "Tick",
    "apply_ufunc",
    "as_column",
    "as_flags",
    "as_zone",
    "assign",
    "assign_by_label",
    "cast",
    "cast_to_times",
    "column_bytes",
    "datetimes_from_objects",
    "duplicated_rows",
    "format_column",
    "frame_item",
    "frame_of",
    "frame_parts",
    "from_list",
    "index_of",
    "index_repr",
    "infer_dtype",
    "is_in",
    "label_reprs",
    "mapped",
    "nearby_indexer",
    "object_bytes",
    "operate",
    "parsed_numbers",
    "plain_value",
    "put",
    "reduce_column",
    "same_values",
    "search_sorted",
    "series_item",
    "series_parts",
    "set_frame_item",
    "set_series_item",
    "span_of",
    "summarize",
    "time_bins",
    "timedeltas_from_objects",
    "times_from_numpy",
    "to_datetimes",
    "to_intervals",
    "to_masked",
    "to_nullable",
    "to_offset",
    "to_periods",
    "unify",
]
