"""Python's objects on their way into a statement."""

from collections.abc import Callable
from typing import Any, NoReturn

from _heimdall.sqlite.errors import ProgrammingError

MISSING: Any = object()


class PrepareProtocol:
    """PEP 246 style object adaption protocol type."""

    __module__ = "sqlite3"


adapters: dict[tuple[type, object], Callable[[Any], object]] = {}
converters: dict[str, Callable[[bytes], object]] = {}
# Until one of the basic types has an adapter, their values are bound with no look-up.
adapts_all = False


def register_adapter(type: type, adapter: Callable[[Any], object], /) -> None:
    """Register a function to adapt Python objects to SQLite values."""
    global adapts_all
    adapts_all |= type in (int, float, str, bytes, None.__class__)
    adapters[type, PrepareProtocol] = adapter


def register_converter(typename: str, converter: Callable[[bytes], object], /) -> None:
    """Register a function to convert SQLite values to Python objects."""
    converters[str.upper(typename)] = converter


def adapt(obj: object, proto: object = PrepareProtocol, alt: object = MISSING, /) -> object:
    """Adapt given object to given protocol."""
    if adapter := adapters.get((type(obj), proto)):
        return adapter(obj)
    for owner, name, argument in (proto, "__adapt__", obj), (obj, "__conform__", proto):
        if method := getattr(owner, name, None):
            try:
                if (result := method(argument)) is not None:
                    return result
            except TypeError:
                pass
    if alt is MISSING:
        raise ProgrammingError("can't adapt")
    return alt


def adapted(value: object) -> object:
    return adapt(value, PrepareProtocol, value)


def refuse_parameter(number: int, value: object) -> NoReturn:
    kind = type(value)
    name = kind.__name__ if kind.__module__ not in ("decimal", "datetime") else f"{kind.__module__}.{kind.__name__}"
    raise ProgrammingError(f"Error binding parameter {number}: type '{name}' is not supported")


def in_order(parameters: Any, names: list[str | None]) -> list[object]:
    """The value for each of a statement's parameters."""
    values = []
    if isinstance(parameters, dict):
        for number, name in enumerate(names, 1):
            if name is None:
                raise ProgrammingError(
                    f"Binding {number} has no name, but you supplied a dictionary (which has only names)."
                )
            try:
                values.append(parameters[name[1:]])
            except LookupError:
                raise ProgrammingError(f"You did not supply a value for binding parameter :{name[1:]}.") from None
        return values
    if not hasattr(type(parameters), "__getitem__"):
        raise ProgrammingError("parameters are of unsupported type")
    if (count := len(parameters)) != len(names):
        raise ProgrammingError(
            f"Incorrect number of bindings supplied. The current statement uses {len(names)}, "
            f"and there are {count} supplied."
        )
    for index, name in enumerate(names):
        if name is not None:
            raise ProgrammingError(
                f"Binding {index + 1} ('{name}') is a named parameter, but you supplied a sequence which requires "
                "nameless (qmark) placeholders."
            )
        values.append(parameters[index])
    return values
