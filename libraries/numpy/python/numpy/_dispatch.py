"""How another class takes over NumPy's functions (NEP 18) and its ufuncs and operators (NEP 13).

This is the only place that asks what kind of array an argument is. The native half lets plain arguments straight
through, so nothing here runs for them.
"""

from __future__ import annotations

import _numpy

import numpy as np

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any, TypeVar

    F = TypeVar("F", bound=Callable[..., object])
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


class Function(_numpy.Dispatcher):
    """A function that the class of an argument can override."""

    __slots__ = ("_relevant",)
    _relevant: tuple[str, ...]

    def __getattribute__(self, name: str) -> Any:
        # The class has a docstring and a module of its own, which must not stand in for the function's.
        if name == "__doc__":
            return self._implementation.__doc__
        if name == "__module__":
            return self._implementation.__module__.partition("._")[0]
        return super().__getattribute__(name)

    def __getattr__(self, name: str) -> Any:
        return self._implementation if name == "__wrapped__" else getattr(self._implementation, name)

    def __get__(self, instance: object, _owner: type | None = None) -> Any:
        from types import MethodType

        return self if instance is None else MethodType(self, instance)

    def __reduce__(self) -> str:
        return str(self.__name__)

    def __repr__(self) -> str:
        return f"<function {self.__name__} at {id(self):#x}>"

    def _parameters(self) -> tuple[str, ...]:
        code = self._implementation.__code__
        return tuple(code.co_varnames[: code.co_argcount])

    def _bind(self, args: Arguments, kwargs: Keywords) -> Keywords:
        """The arguments that were given, by name."""
        code, names = self._implementation.__code__, self._parameters()
        bound = dict(zip(names, args, strict=False)) | kwargs
        if code.co_flags & HAS_VARARGS:
            bound[code.co_varnames[code.co_argcount + code.co_kwonlyargcount]] = args[len(names) :]
        return bound

    def _relevant_arguments(self, bound: Keywords) -> Iterator[Any]:
        for name in self._relevant:
            value = bound.get(name.lstrip("*"))
            if name.startswith("**"):
                yield from leaves(value)
            elif name.startswith("*") and isinstance(value, (list, tuple)):
                yield from value
            elif name in self._parameters() or type(value) is not tuple:
                yield value
            else:
                yield from value

    def _dispatch(self, args: Arguments, kwargs: Keywords) -> Any:
        overriders = in_order(self._relevant_arguments(self._bind(args, kwargs)), "__array_function__")
        if not overriders:
            return self._by_default(args, kwargs)
        types = tuple(map(type, overriders))
        for one in overriders:
            if (result := one.__array_function__(self, types, args, kwargs)) is not NotImplemented:
                return result
        raise TypeError(
            f"no implementation found for '{self.__module__}.{self.__name__}' on types that implement "
            f"__array_function__: {list(types)}"
        )

    def _by_default(self, args: Arguments, kwargs: Keywords) -> Any:
        """Uses the array's own method of the same name, where NumPy does, and else the implementation."""
        name = self.__name__
        if self.__module__ == "numpy" and (name in REDUCTIONS or name in METHODS):
            bound = self._bind(args, kwargs)
            a = bound.pop("a", None)
            if (method := getattr(a, name, None)) and getattr(type(a), name, None) is not getattr(np.ndarray, name):
                if name in REDUCTIONS:
                    return method(**{"axis": None, "out": None} | bound)
                try:
                    return method(*positional_arguments(name, bound), **bound)
                except TypeError:
                    # The method only shares the name, so the object is taken as an array.
                    if isinstance(a, np.ndarray):
                        raise
        return self._implementation(*args, **kwargs)


def positional_arguments(method: str, bound: Keywords) -> list[Any]:
    """Takes them out of `bound`."""
    if method == "clip":
        return [bound.pop(name, bound.pop(name[2:], None)) for name in ("a_min", "a_max")]
    return [bound.pop(name) for name in POSITIONAL if name in bound]


def dispatched(*relevant: str) -> Callable[[F], F]:
    """Lets the named arguments override a function. `*name` is a list of arrays, and `**name` is nested lists."""

    names = "".join(relevant)

    def wrap(implementation: Any) -> Any:
        function = Function(implementation, 2 if "**" in names else 1 if "*" in names else 0)
        function._relevant = relevant
        return function

    return wrap


def undispatched(function: F) -> F:
    """The function's own code, which is what the methods of `ndarray` run."""
    return function._implementation  # type: ignore[attr-defined, no-any-return]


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


def in_class_of(source: object, result: np.ndarray) -> np.ndarray:
    """What `subok` asks for: the result in the class of its source, if that is a subclass of `ndarray`."""
    if type(source) is np.ndarray or not isinstance(source, np.ndarray):
        return result
    return np._hooks.adopt(result, source)
