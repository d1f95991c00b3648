"""`Series.str`. The commonest methods are native, and the rest run once for each distinct string."""

from __future__ import annotations

import functools
import operator

import _frame_objects
import _numpy
import numpy as np

from pandas._base import BOOL, INT64, MISSING, NAN, NO_DEFAULT, is_list_like, positions_of, warn
from pandas._columns.base import Plain, StringArray, object_column
from pandas._columns.make import as_column, cast, from_list, put_where
from pandas._columns.masked import masked
from pandas._columns.operators import operate
from pandas._dtypes import STR
from pandas._indexes.base import Index, index_from_keys, range_index
from pandas._indexes.multi import MultiIndex
from pandas._indexes.verbs import index_from_parts
from pandas._inference import infer_dtype
from pandas._tables.table import DataFrame, Series, Table, frame_of, series_of
from pandas._times.columns import with_gaps
from pandas._verbs.concatenation import concat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from pandas._columns.base import Column
    from pandas._types import Dtype, Labels


ASCII_SPACES = " \t\n\r\x0b\x0c\x1c\x1d\x1e\x1f"


def is_literal(pattern: Any) -> bool:
    return isinstance(pattern, str) and not any(letter in pattern for letter in ".^$*+?{}[]\\|()")


def compiled(pattern: Any, flags: int = 0, case: bool | None = True) -> Any:
    import re

    return (
        re.compile(pattern, flags | (0 if case or case is None else re.IGNORECASE))
        if isinstance(pattern, str)
        else pattern
    )


class StringMethods:
    _text: Any

    def __init__(self, parent: Any) -> None:
        if isinstance(parent, MultiIndex):
            raise AttributeError("Can only use .str accessor with Index, not MultiIndex")
        column = parent._values._decoded() if parent._values._kind == "C" else parent._values
        if column._kind != "T" and (
            column._kind != "O" or infer_dtype(column) not in ("string", "empty", "bytes", "mixed", "mixed-integer")
        ):
            raise AttributeError(f"Can only use .str accessor with string values, not {infer_dtype(column)}")
        self._parent, self._column, self._text = parent, column, column._text if column._kind == "T" else None

    def _wrap(self, column: Column) -> Any:
        if isinstance(self._parent, Series):
            return self._parent._with([column])
        return column._data if column.dtype is BOOL else self._parent._with(column)

    def _wide(self, cols: list[Any], labels: Labels = None) -> Any:
        if isinstance(self._parent, Index):
            return index_from_parts(cols, [None] * len(cols) if labels is None else list(labels))
        return frame_of(cols, self._parent._index, range_index(range(len(cols))) if labels is None else labels)

    def _strings(self, text: Any) -> Column:
        return StringArray(text, self._column.dtype)

    def _typed(self, items: list[Any]) -> Column:
        return (
            object_column(items)
            if self._text is None or (text := _frame_objects.text_of(items)) is None
            else self._strings(text)
        )

    def _results(self, function: Callable[..., Any]) -> tuple[list[Any], Any]:
        """The result for each distinct value, and the code of each row."""
        column = self._column
        if self._text is not None:
            codes, firsts = column._factorize()
            return list(map(function, column._take(firsts).tolist())), codes

        def attempt(item: Any) -> Any:
            if _frame_objects.is_na(item):
                return item
            try:
                return function(item)
            except (TypeError, AttributeError):
                return NAN

        return list(map(attempt, column.tolist())), _numpy.count_up(len(column))

    def _map(self, function: Callable[..., Any]) -> Any:
        items, codes = self._results(function)
        return self._wrap(
            (
                self._typed(items)
                if self._text is not None
                else from_list(items)
                if infer_dtype(items) in ("integer", "floating")
                else object_column(items)
            )._pick(codes)
        )

    def _map_to_lists(self, function: Callable[..., Any]) -> Any:
        if self._text is None:
            return self._wrap(object_column(self._results(function)[0]))
        results, codes = self._results(function)
        rows = [*results, self._column.dtype.na_value]
        # Each row has a list of its own, since a list can be changed.
        return self._wrap(
            object_column([row[:] if type(row := rows[code]) is list else row for code in codes.tolist()])
        )

    def _numbers(self, values: Any) -> Any:
        missing = self._column.isna()
        return self._wrap(masked(values, missing) if self._column._nullable else Plain(with_gaps(values, missing, NAN)))

    def _count(self, function: Callable[..., Any]) -> Any:
        items, codes = self._results(function)
        return (
            self._wrap(from_list(items))
            if self._text is None
            else self._numbers(_frame_objects.take(positions_of(items), codes, 0))
        )

    def _flags(self, flags: Any, na: Any) -> Any:
        missing, is_given = self._column.isna(), na is not NO_DEFAULT and not _frame_objects.is_na(na)
        if self._column._nullable and not is_given:
            return self._wrap(masked(flags, missing))
        return self._wrap((masked if self._column._nullable else Plain)(flags | missing if is_given and na else flags))

    def _test(self, function: Callable[..., Any], na: Any = NO_DEFAULT) -> Any:
        items, codes = self._results(lambda item: bool(function(item)))
        if self._text is not None:
            return self._flags(_frame_objects.take(np.array(items, BOOL), codes, 0), na)
        return self._wrap(
            from_list(items if na is NO_DEFAULT else [na if _frame_objects.is_na(item) else item for item in items])
        )

    def _is_ascii(self) -> bool:
        return self._text is not None and self._text.is_ascii()

    def _case(self, is_upper: bool) -> Any:
        return (
            self._wrap(self._strings(self._text.ascii_case(is_upper)))
            if self._is_ascii()
            else self._map(operator.methodcaller("upper" if is_upper else "lower"))
        )

    def lower(self) -> Any:
        return self._case(False)

    def upper(self) -> Any:
        return self._case(True)

    def len(self) -> Any:
        return self._count(len) if self._text is None else self._numbers(self._text.lengths())

    def _strip(self, name: str, to_strip: str | None) -> Any:
        if not (self._is_ascii() if to_strip is None else self._text is not None and to_strip.isascii()):
            return self._map(operator.methodcaller(name, to_strip))
        return self._wrap(
            self._strings(
                self._text.ascii_strip(
                    ASCII_SPACES if to_strip is None else to_strip, name != "rstrip", name != "lstrip"
                )
            )
        )

    def strip(self, to_strip: str | None = None) -> Any:
        return self._strip("strip", to_strip)

    def lstrip(self, to_strip: str | None = None) -> Any:
        return self._strip("lstrip", to_strip)

    def rstrip(self, to_strip: str | None = None) -> Any:
        return self._strip("rstrip", to_strip)

    def contains(self, pat: str, case: bool = True, flags: int = 0, na: Any = NO_DEFAULT, regex: bool = True) -> Any:
        if regex and (flags or not is_literal(pat)):
            if (pattern := compiled(pat, flags, case)).groups:
                warn(
                    "This pattern is interpreted as a regular expression, and has match groups. To actually get "
                    "the groups, use str.extract."
                )
            return self._test(pattern.search, na)
        if self._text is not None and (case or (self._is_ascii() and pat.isascii())):
            return self._flags(
                self._text.test("contains", pat)
                if case
                else self._text.ascii_case(False).test("contains", pat.lower()),
                na,
            )
        return self._test((lambda item: pat in item) if case else (lambda item: pat.upper() in item.upper()), na)

    def _has_end(self, name: str, pat: Any, na: Any) -> Any:
        if not isinstance(pat, (str, tuple)):
            raise TypeError(f"expected a string or tuple, not {type(pat).__name__}")
        return (
            self._flags(self._text.test(name, pat), na)
            if self._text is not None and isinstance(pat, str)
            else self._test(operator.methodcaller(name, pat), na)
        )

    def startswith(self, pat: str, na: Any = NO_DEFAULT) -> Any:
        return self._has_end("startswith", pat, na)

    def endswith(self, pat: str, na: Any = NO_DEFAULT) -> Any:
        return self._has_end("endswith", pat, na)

    def match(self, pat: str, case: bool = True, flags: int = 0, na: Any = NO_DEFAULT) -> Any:
        return self._test(compiled(pat, flags, case).match, na)

    def fullmatch(self, pat: str, case: bool = True, flags: int = 0, na: Any = NO_DEFAULT) -> Any:
        return self._test(compiled(pat, flags, case).fullmatch, na)

    def findall(self, pat: str, flags: int = 0) -> Any:
        return self._map_to_lists(compiled(pat, flags).findall)

    def count(self, pat: str, flags: int = 0) -> Any:
        find = compiled(pat, flags).findall
        return self._count(lambda item: len(find(item)))

    def replace(
        self, pat: Any, repl: Any = None, n: int = -1, case: bool | None = None, flags: int = 0, regex: bool = False
    ) -> Any:
        import re

        if isinstance(pat, dict):
            return functools.reduce(
                lambda result, pair: result.str.replace(*pair, n, case, flags, regex), pat.items(), self._parent
            )
        if not isinstance(repl, str) and not callable(repl):
            raise TypeError("repl must be a string or callable")
        if not regex and (callable(repl) or not isinstance(pat, str)):
            raise ValueError(
                "Cannot use a "
                f"{'callable replacement' if isinstance(pat, str) else 'compiled regex as replacement pattern'} "
                f"{'when' if isinstance(pat, str) else 'with'} regex=False"
            )
        if case is False or flags or (regex and not (is_literal(pat) and isinstance(repl, str) and "\\" not in repl)):
            return self._map(
                functools.partial(compiled(pat if regex else re.escape(pat), flags, case).sub, repl, count=max(n, 0))
            )
        return (
            self._wrap(self._strings(self._text.replace(pat, repl, n)))
            if self._text is not None and pat
            else self._map(operator.methodcaller("replace", pat, repl, n))
        )

    def slice(self, start: Any = None, stop: Any = None, step: int | None = None) -> Any:
        if self._text is None or step not in (None, 1):
            return self._map(lambda item: item[start:stop:step])
        return self._wrap(self._strings(self._text.substring(start or 0, -MISSING - 1 if stop is None else stop)))

    def get(self, i: Any) -> Any:
        if self._text is None:
            # As a rule, every row is a list that is long enough.
            try:
                items = list(map(operator.itemgetter(i), self._column.tolist()))
            except (TypeError, LookupError):
                items = []
            if items and set(map(type, items)) == {str}:
                return self._wrap(object_column(items))
        return self._map(
            lambda item: item.get(i) if isinstance(item, dict) else item[i] if -len(item) <= i < len(item) else NAN
        )

    def __getitem__(self, key: Any) -> Any:
        return self.slice(key.start, key.stop, key.step) if isinstance(key, slice) else self.get(key)

    def __iter__(self) -> Iterator[Any]:
        raise TypeError("'StringMethods' object is not iterable")

    def slice_replace(self, start: Any = None, stop: Any = None, repl: Any = None) -> Any:
        return self._map(
            lambda item: (
                (item[:start] if start is not None else "")
                + (repl or "")
                + (item[stop if item[start:stop] else start :] if stop is not None else "")
            )
        )

    def _pieces(self, function: Callable[..., Any], expand: bool, labels: Labels = None) -> Any:
        if not expand:
            return self._map_to_lists(function)
        rows, codes = self._results(function)
        width = (
            len(labels)
            if labels is not None
            else max((len(row) for row in rows if isinstance(row, (list, tuple))), default=1)
        )
        cols = [
            self._typed(
                [(row[place] if place < len(row) else None) if isinstance(row, (list, tuple)) else row for row in rows]
            )._pick(codes)
            for place in range(width)
        ]
        return self._wide(cols, labels)

    def split(self, pat: Any = None, *, n: int = -1, expand: bool = False, regex: bool | None = None) -> Any:
        n = n or -1
        if pat is not None and (
            regex or not isinstance(pat, str) or (regex is None and len(pat) > 1 and not is_literal(pat))
        ):
            return self._pieces(functools.partial(compiled(pat).split, maxsplit=max(n, 0)), expand)
        if expand and pat and self._text is not None and not self._column._all_na():
            return self._wide(list(map(self._strings, self._text.split(pat, n))))
        return self._pieces(operator.methodcaller("split", pat, n), expand)

    def rsplit(self, pat: str | None = None, *, n: int = -1, expand: bool = False) -> Any:
        return self._pieces(operator.methodcaller("rsplit", pat, n or -1), expand)

    def partition(self, sep: str = " ", expand: bool = True) -> Any:
        return self._pieces(operator.methodcaller("partition", sep), expand)

    def rpartition(self, sep: str = " ", expand: bool = True) -> Any:
        return self._pieces(operator.methodcaller("rpartition", sep), expand)

    def _groups(self, pat: str, flags: int) -> tuple[Any, Index]:
        pattern = compiled(pat, flags)
        if not pattern.groups:
            raise ValueError("pattern contains no capture groups")
        names = {number: name for name, number in pattern.groupindex.items()}
        return pattern, index_from_keys([names.get(number + 1, number) for number in range(pattern.groups)])

    def extract(self, pat: str, flags: int = 0, expand: bool = True) -> Any:
        pattern, labels = self._groups(pat, flags)
        if isinstance(self._parent, Index) and not expand and len(labels) > 1:
            raise ValueError("only one regex group is supported with Index")
        if isinstance(self._parent, Index):
            return (
                Index(found)
                if (found := self._parent.to_series(range(len(self._column))).str.extract(pat, flags, expand)).ndim == 1
                else found
            )
        frame = self._pieces(lambda item: found.groups(NAN) if (found := pattern.search(item)) else NAN, True, labels)
        return frame if expand or len(labels) > 1 else frame._series(0).rename(labels[0] or self._parent.name)

    def extractall(self, pat: str, flags: int = 0) -> DataFrame:
        pattern, labels = self._groups(pat, flags)
        found = [
            (row, number, match.groups())
            for row, item in enumerate(self._column.tolist())
            if isinstance(item, str)
            for number, match in enumerate(pattern.finditer(item))
        ]
        rows = (
            self._parent._index if isinstance(self._parent, Series) else range_index(range(len(self._column)))
        )._take(positions_of([row for row, _, _ in found]))
        index = index_from_parts(
            [*rows._parts(), Plain(positions_of([number for _, number, _ in found]))], [*rows._names, "match"]
        )
        return frame_of(
            [self._typed([groups[place] or NAN for _, _, groups in found]) for place in range(len(labels))],
            index,
            labels,
        )

    def cat(self, others: Any = None, sep: str | None = None, na_rep: str | None = None, join: str = "left") -> Any:
        def text_of(column: Column) -> Any:
            return cast(column if na_rep is None else put_where(cast(column, STR), column.isna(), na_rep), STR)._text

        if others is None:
            return text_of(self._column).join(sep or "")
        if isinstance(others, str):
            raise ValueError("Did you mean to supply a `sep` keyword?")
        ours = self._parent if isinstance(self._parent, Series) else self._parent.to_series()
        parts = others if isinstance(others, list) and all(map(is_list_like, others)) else [others]
        parts = [
            one if isinstance(one, Table) else (DataFrame if np.ndim(one) == 2 else Series)(one, ours._index)
            for one in parts
        ]
        ours, theirs = ours.to_frame().align(
            concat(parts, axis=1, join="inner" if join == "inner" else "outer"), join, axis=0
        )
        if any(column._kind not in "TOC" and not column._all_na() for column in theirs._cols):
            raise TypeError("Concatenation requires list-likes containing only strings (or missing values).")
        pieces = [piece for column in ours._cols + theirs._cols for piece in (sep or "", text_of(column))][1:]
        column = cast(StringArray(_frame_objects.join_rows(pieces, len(ours))), self._column.dtype)
        return (
            series_of(column, ours._index, self._parent.name)
            if isinstance(self._parent, Series)
            else self._parent._with(column)
        )

    def get_dummies(self, sep: str = "|", dtype: Dtype = None) -> Any:
        rows, codes = self._results(lambda item: set(item.split(sep)))
        rows = [row if isinstance(row, set) else set() for row in rows]
        labels = sorted(set().union(*rows) - {""})
        return self._wide(
            [
                cast(Plain(_frame_objects.take(positions_of([label in row for row in rows]), codes, 0)), dtype or INT64)
                for label in labels
            ],
            Index(labels),
        )

    def pad(self, width: int, side: str = "left", fillchar: str = " ") -> Any:
        if side not in ("left", "right", "both"):
            raise ValueError("Invalid side")
        return self._map(
            operator.methodcaller({"left": "rjust", "right": "ljust", "both": "center"}[side], width, fillchar)
        )

    def center(self, width: int, fillchar: str = " ") -> Any:
        return self.pad(width, "both", fillchar)

    def ljust(self, width: int, fillchar: str = " ") -> Any:
        return self.pad(width, "right", fillchar)

    def rjust(self, width: int, fillchar: str = " ") -> Any:
        return self.pad(width, "left", fillchar)

    def zfill(self, width: int) -> Any:
        return self._map(operator.methodcaller("zfill", width))

    def join(self, sep: str) -> Any:
        return self._map(sep.join)

    def repeat(self, repeats: Any) -> Any:
        return self._wrap(operate("mul", self._column, as_column(repeats) if is_list_like(repeats) else repeats))

    def removeprefix(self, prefix: str) -> Any:
        return self._map(operator.methodcaller("removeprefix", prefix))

    def removesuffix(self, suffix: str) -> Any:
        return self._map(operator.methodcaller("removesuffix", suffix))

    def translate(self, table: Table) -> Any:
        return self._map(operator.methodcaller("translate", table))

    def normalize(self, form: Any) -> Any:
        import unicodedata

        return self._map(functools.partial(unicodedata.normalize, form))

    def wrap(self, width: int, **kwargs: Any) -> Any:
        import textwrap

        return self._map(textwrap.TextWrapper(width, **kwargs).fill)

    def encode(self, encoding: str, errors: str = "strict") -> Any:
        return self._map(operator.methodcaller("encode", encoding, errors))

    def decode(self, encoding: str, errors: str = "strict", dtype: Dtype = None) -> Any:
        return self._map(operator.methodcaller("decode", encoding, errors)).astype(dtype or STR)


for _name in ("title", "capitalize", "swapcase", "casefold"):
    setattr(StringMethods, _name, lambda self, name=_name: self._map(operator.methodcaller(name)))
for _name in "isalnum isalpha isascii isdecimal isdigit islower isnumeric isspace istitle isupper".split():
    setattr(StringMethods, _name, lambda self, name=_name: self._test(operator.methodcaller(name)))
for _name in ("find", "rfind", "index", "rindex"):
    setattr(
        StringMethods,
        _name,
        lambda self, sub, start=0, end=None, name=_name: self._count(operator.methodcaller(name, sub, start, end)),
    )
