"""How another class takes over NumPy's functions (NEP 18), and its ufuncs and operators (NEP 13).

This is the only place that asks what kind of array an argument is.
"""

from __future__ import annotations

import numpy as np

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from numpy._dispatch import Function

    Arguments = tuple[Any, ...]
    Keywords = dict[str, Any]


# An object with no `__array_function__`, such as a pandas series, may still have a method for one of these.
# fmt: off
REDUCTIONS = ("all", "any", "max", "mean", "min", "prod", "std", "sum", "var")
METHODS = (
    "argmax", "argmin", "argpartition", "argsort", "choose", "clip", "compress", "cumprod", "cumsum", "nonzero",
    "repeat", "reshape", "round", "searchsorted", "squeeze", "swapaxes", "take", "transpose",
)
# The parameters that such a method takes by position.
POSITIONAL = ("axes", "axis1", "axis2", "choices", "condition", "indices", "kth", "repeats", "shape", "v")
# fmt: on
SCALAR_PRIORITY = -1000000.0
HAS_VARARGS = 4


def parameters(function: Function) -> tuple[str, ...]:
    code = function._implementation.__code__
    return tuple(code.co_varnames[: code.co_argcount])


def bind(function: Function, args: Arguments, kwargs: Keywords) -> Keywords:
    """The arguments that were given, by name."""
    code, names = function._implementation.__code__, parameters(function)
    bound = dict(zip(names, args, strict=False)) | kwargs
    if code.co_flags & HAS_VARARGS:
        bound[code.co_varnames[code.co_argcount + code.co_kwonlyargcount]] = args[len(names) :]
    return bound


def relevant_arguments(function: Function, bound: Keywords) -> Iterator[Any]:
    for name in function._relevant:
        value = bound.get(name.lstrip("*"))
        if name.startswith("**"):
            yield from leaves(value)
        elif name.startswith("*") and isinstance(value, (list, tuple)):
            yield from value
        elif name in parameters(function) or type(value) is not tuple:
            yield value
        else:
            yield from value


def override_function(function: Function, args: Arguments, kwargs: Keywords) -> Any:
    overriders = in_order(relevant_arguments(function, bind(function, args, kwargs)), "__array_function__")
    if not overriders:
        return by_default(function, args, kwargs)
    types = tuple(map(type, overriders))
    for one in overriders:
        if (result := one.__array_function__(function, types, args, kwargs)) is not NotImplemented:
            return result
    raise TypeError(
        f"no implementation found for '{function.__module__}.{function.__name__}' on types that implement "
        f"__array_function__: {list(types)}"
    )


def by_default(function: Function, args: Arguments, kwargs: Keywords) -> Any:
    """Uses the array's own method of the same name, where NumPy does, and else the implementation."""
    name = function.__name__
    if function.__module__ == "numpy" and (name in REDUCTIONS or name in METHODS):
        bound = bind(function, args, kwargs)
        a = bound.pop("a", None)
        if (method := getattr(a, name, None)) and getattr(type(a), name, None) is not getattr(np.ndarray, name):
            if name in REDUCTIONS:
                # The method's own default may differ: a table's `ddof` is 1.
                defaults = {"ddof": 0} if name in ("std", "var") else {}
                return method(**{"axis": None, "out": None} | defaults | bound)
            try:
                return method(*positional_arguments(name, bound), **bound)
            except TypeError:
                # The method only shares the name, so the object is taken as an array.
                if isinstance(a, np.ndarray):
                    raise
    return function._implementation(*args, **kwargs)


def positional_arguments(method: str, bound: Keywords) -> list[Any]:
    """Takes them out of `bound`."""
    if method == "clip":
        return [bound.pop(name, bound.pop(name[2:], None)) for name in ("a_min", "a_max")]
    return [bound.pop(name) for name in POSITIONAL if name in bound]


def leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, (list, tuple)):
        for item in value:
            yield from leaves(item)
    else:
        yield value


def in_order(arguments: Iterable[Any], protocol: str) -> list[Any]:
    """The first argument of each class that has the protocol: from the left, but a subclass before its base."""
    found: list[Any] = []
    for argument in arguments:
        if hasattr(type(argument), protocol) and not any(type(argument) is type(other) for other in found):
            bases = (place for place, other in enumerate(found) if isinstance(argument, type(other)))
            found.insert(next(bases, len(found)), argument)
    return found


def overrides_ufuncs(operand: object) -> bool:
    inherited = np.ndarray.__array_ufunc__
    return getattr(type(operand), "__array_ufunc__", inherited) is not inherited


def any_overrides_ufuncs(inputs: Arguments, options: Keywords) -> bool:
    out = options.get("out")
    return any(map(overrides_ufuncs, (*inputs, *(out if type(out) is tuple else (out,)), options.get("where"))))


def override_ufunc(ufunc: Any, method: str, inputs: Arguments, options: Keywords) -> Any:
    """Offers the call to each operand's `__array_ufunc__`, which is promised `out` as a tuple or not at all."""
    options, out = dict(options), options.get("out")
    outputs = options["out"] = out if type(out) is tuple else (out,)
    if all(one is None for one in outputs):
        del options["out"]
    operands = (*inputs, *options.get("out", ()), *([options["where"]] if "where" in options else ()))
    overriders = in_order(filter(overrides_ufuncs, operands), "__array_ufunc__")
    for one in overriders:
        if one.__array_ufunc__ is None:
            raise TypeError(f"operand '{type(one).__name__}' does not support ufuncs (__array_ufunc__=None)")
    for one in overriders:
        if (result := one.__array_ufunc__(ufunc, method, *inputs, **options)) is not NotImplemented:
            return result
    shown = [*map(repr, (ufunc, method, *inputs)), *(f"{name}={value!r}" for name, value in options.items())]
    raise TypeError(
        f"operand type(s) all returned NotImplemented from __array_ufunc__({', '.join(shown)}): "
        + ", ".join(repr(type(one).__name__) for one in operands)
    )


def gives_way(ours: object, other: object, in_place: bool) -> bool:
    """Whether an operator returns `NotImplemented`, so that Python tries the reflected one of `other`."""
    if not isinstance(ours, (np.ndarray, np.generic)):
        return False
    if hasattr(type(other), "__array_ufunc__"):
        return not in_place and getattr(other, "__array_ufunc__") is None  # noqa: B009
    ranks = [getattr(one, "__array_priority__", SCALAR_PRIORITY) for one in (ours, other)]
    return bool(ranks[0] < ranks[1])


def override_operator(name: str, operands: Arguments, in_place: bool) -> list[Any]:
    """The result in a list, or an empty list if the operator is to go on as usual."""
    if len(operands) == 2 and gives_way(operands[0], operands[1], in_place):
        return [NotImplemented]
    if any(map(overrides_ufuncs, operands)):
        return [override_ufunc(getattr(np, name), "__call__", operands, {"out": operands[0]} if in_place else {})]
    return []
