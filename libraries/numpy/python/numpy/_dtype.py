"""Data types, and their many spellings."""

from __future__ import annotations

import _numpy

import numpy as np
from numpy._arguments import product, shape_of, unsupported

TYPE_CHECKING = False
if TYPE_CHECKING:
    import builtins
    from typing import Any


FAMILIES = {"i": "int", "u": "uint", "f": "float", "c": "complex"}
CODES = ("b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16")
LETTERS = "?bhilBHILefdFD"
# fmt: off
WORDS = {
    "bool": "b1", "bool_": "b1", "int": "i8", "int_": "i8", "intp": "i8", "long": "i8", "longlong": "i8", "q": "i8",
    "p": "i8", "intc": "i4", "short": "i2", "byte": "i1", "uint": "u8", "Q": "u8", "uintp": "u8", "ubyte": "u1",
    "ushort": "u2", "half": "f2", "single": "f4", "float": "f8", "double": "f8", "complex": "c16", "str": "U0",
    "str_": "U0", "unicode": "U0", "U": "U0", "bytes": "S0", "bytes_": "S0", "S": "S0", "c": "S1", "object": "O8",
    "object_": "O8", "O": "O8",
}
# fmt: on
BUILT_IN = {bool: "b1", int: "i8", float: "f8", complex: "c16", str: "U0", bytes: "S0"}
known: dict[object, dtype] = {}


class dtype(_numpy.DataType):
    __slots__ = ()
    __module__ = "numpy"
    shape = ()
    ndim = 0
    isnative = True
    subdtype = metadata = None

    def __new__(cls, spec: Any, align: bool = False, copy: bool = False) -> Any:
        del copy
        if align:
            raise unsupported("dtype(align=True)")
        return as_dtype(spec)

    @property
    def name(self) -> builtins.str:
        kind, bits = self.kind, self.itemsize * 8
        if kind in "Mm":
            return ("datetime64" if kind == "M" else "timedelta64") + self._bracketed_unit
        family = FAMILIES.get(kind) or {"b": "bool", "O": "object", "U": "str", "S": "bytes", "V": "void"}[kind]
        return family if kind in "bO" or not bits else f"{family}{bits}"

    @property
    def _bracketed_unit(self) -> builtins.str:
        return "" if self._unit in ("", "generic") else f"[{self._unit}]"

    @property
    def _code(self) -> builtins.str:
        size = self.itemsize // 4 if self.kind == "U" else self.itemsize
        return "O" if self.kind == "O" else f"{self.kind}{size}{self._bracketed_unit}"

    @property
    def byteorder(self) -> builtins.str:
        return "|" if self.kind in "SOV" or self.itemsize == 1 else "="

    @property
    def char(self) -> builtins.str:
        return LETTERS[CODES.index(self._code)] if self.kind in "biufc" else self.kind

    @property
    def type(self) -> Any:
        others = {"U": "str_", "S": "bytes_", "O": "object_", "V": "void", "M": "datetime64", "m": "timedelta64"}
        return getattr(np, others.get(self.kind) or self.name)

    @property
    def base(self) -> dtype:
        return self

    @property
    def hasobject(self) -> bool:
        return self.kind == "O"

    @property
    def names(self) -> Any:
        return tuple(field[0] for field in self._fields) if self.kind == "V" else None

    @property
    def fields(self) -> Any:
        return {name: (kind, offset) for name, kind, offset, _ in self._fields} if self.kind == "V" else None

    @property
    def descr(self) -> list[tuple[Any, ...]]:
        if self.kind != "V":
            return [("", self.str)]
        return [
            (name, kind.descr if kind.names else kind.str, *([shape] if shape else []))
            for name, kind, _, shape in self._fields
        ]

    def __getitem__(self, key: Any) -> Any:
        if self.kind != "V":
            raise KeyError(f"There are no fields in dtype {self}.")
        return self._fields[key][1] if isinstance(key, int) else self.fields[key][0]

    def __len__(self) -> int:
        return len(self._fields)

    def __bool__(self) -> bool:
        return True

    def __eq__(self, other: Any) -> Any:
        if self is other:
            return True
        try:
            other = as_dtype(other)
        except (TypeError, NotImplementedError):
            return False
        return self._code == other._code and self._fields == other._fields

    def __ne__(self, other: Any) -> Any:
        return not self == other

    def __hash__(self) -> int:
        return hash(self._code)

    def __reduce__(self) -> Any:
        return dtype, (self.descr if self.names else self.str,)

    def __setstate__(self, state: Any) -> None:
        # NumPy's pickles name a bare type, and then amend it.
        if state[1] == ">" or self.kind in "MmV":
            raise unsupported("unpickling NumPy's own big-endian, time or record types")

    def _spelling(self) -> Any:
        """As it stands among the fields of a record."""
        if self.kind != "V":
            return repr("?" if self.kind == "b" else self.str.lstrip("|").replace("U0", "U"))
        parts = (
            f"({name!r}, {kind._spelling()}{f', {shape}' if shape else ''})" for name, kind, _, shape in self._fields
        )
        return f"[{', '.join(parts)}]"

    def __str__(self) -> str:
        return self._spelling() if self.kind == "V" else self.str if self.kind in "US" else self.name

    def __repr__(self) -> str:
        return f"dtype({self.name!r})" if self.kind in "biufc" else f"dtype({self._spelling()})"

    @property
    def str(self) -> builtins.str:
        return self.byteorder.replace("=", "<") + self._code


def as_dtype(spec: Any) -> dtype:
    if type(spec) is dtype:
        return spec
    if spec is None or isinstance(spec, (str, type)):
        if spec not in known:
            known[spec] = parse(spec) if isinstance(spec, str) else of_class(spec or float)
        return known[spec]
    if isinstance(spec, list):
        return record([(field[0], field[1], field[2] if len(field) > 2 else ()) for field in spec])
    if isinstance(spec, dict) and set(spec) == {"names", "formats"}:
        return as_dtype(list(zip(spec["names"], spec["formats"], strict=True)))
    if isinstance(spec, tuple) and len(spec) == 2 and as_dtype(spec[0]).kind in "US":
        return parse(f"{as_dtype(spec[0]).kind}{spec[1]}")
    if isinstance(spec, (dict, tuple)):
        raise unsupported(f"the data type {spec!r}")
    raise TypeError(f"Cannot interpret '{spec!r}' as a data type")


def optional_dtype(spec: Any) -> Any:
    return None if spec is None else as_dtype(spec)


def of_class(cls: Any) -> dtype:
    return parse(BUILT_IN.get(cls) or getattr(cls, "_code", "O8"))


def parse(text: str) -> dtype:
    if "," in text:
        return record([("", part.strip(), ()) for part in text.split(",") if part.strip()])
    code = text.lstrip("<>=|")
    if code in set(LETTERS):
        code = CODES[LETTERS.index(code)]
    code = WORDS.get(code, code)
    code, _, unit = code.replace("datetime64", "M8").replace("timedelta64", "m8").rstrip("]").partition("[")
    for kind, family in FAMILIES.items():
        if code.startswith(family) and code[len(family) :].isdigit():
            code = f"{kind}{int(code[len(family) :]) // 8}"
    found = _numpy.simple_type(code[0], int(code[1:]), unit or "generic") if code[1:].isdigit() else None
    if found is None:
        raise TypeError(f"data type {text!r} not understood")
    if text[0] == ">" and found.byteorder != "|":
        raise unsupported(f"the big-endian type {text!r}, other than in frombuffer, fromfile and load,")
    return found


def record(fields: Any) -> dtype:
    names, types, offsets, shapes, size = [], [], [], [], 0
    for number, (name, spec, shape) in enumerate(fields):
        kind, lengths = as_dtype(spec), shape_of(shape)
        if kind.kind in "US" and not kind.itemsize and isinstance(shape, int):
            kind, lengths = as_dtype((kind, shape)), []
        if kind.kind == "O":
            raise unsupported(f"the field {name!r}, which holds objects (give text a length, as in 'U20'),")
        if name in names:
            raise ValueError(f"field {name!r} occurs more than once")
        names.append(name or f"f{number}")
        types.append(kind)
        offsets.append(size)
        shapes.append(lengths)
        size += kind.itemsize * product(lengths)
    return _numpy.record_type(names, types, offsets, shapes, size)
