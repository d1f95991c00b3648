"""Pickles what another interpreter could not import: what `__main__` defines, and the globals that this uses."""

from __future__ import annotations

import _thread
import abc
import enum
import functools
import importlib
import io
import linecache
import marshal
import pickle
import sys
import types
from multiprocessing import reduction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import IO, Any, NoReturn

    Reduction = tuple[Any, ...]

FUNCTION_ATTRIBUTES = "__qualname__ __module__ __doc__ __defaults__ __kwdefaults__ __dict__".split()
# A new class makes these for itself.
CLASS_MACHINERY = {"__dict__", "__weakref__", "__slots__", "__module__", "__orig_bases__", "_abc_impl"}
CLASS_MACHINERY |= {"__annotate_func__", "__annotations_cache__", "__classdictcell__"}
CACHED_FUNCTION = type(functools.cache(abs))
# Modules whose markers are told apart by identity.
HAVE_SINGLETONS = ("dataclasses", "functools")


class Missing:
    """Takes the place of a global that could not be copied."""

    def __init__(self, name: str, reason: str) -> None:
        self.message = f"the global {name!r} could not be copied to this worker ({reason}): make it in the worker"

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__") or name == "message":
            raise AttributeError(name)
        self.refuse()

    def refuse(self, *args: object, **kwargs: object) -> NoReturn:
        raise RuntimeError(self.message)

    __bool__ = __call__ = __contains__ = __enter__ = __exit__ = __getitem__ = __iter__ = __len__ = __next__ = refuse
    __eq__ = __repr__ = __setitem__ = refuse


def main_namespace() -> dict[str, Any]:
    return vars(sys.modules["__main__"])


def codes_in(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from codes_in(constant)


def is_importable(thing: Any) -> bool:
    found = None if thing.__module__ in ("__main__", "__mp_main__") else sys.modules.get(thing.__module__)
    for name in getattr(thing, "__qualname__", thing.__name__).split("."):
        found = getattr(found, name, None)
    return found is thing


def annotations_of(thing: object) -> dict[str, Any]:
    try:
        return dict(getattr(thing, "__annotations__", {}))
    except Exception:
        return {}


def is_heap_type(cls: type) -> bool:
    return bool(cls.__flags__ & 1 << 9)


class Pickler(reduction.ForkingPickler):
    """With `copies_main` off, it only notes the shared objects that pass."""

    def __init__(self, file: IO[bytes], copies_main: bool) -> None:
        super().__init__(file)
        self.copies_main = copies_main
        self.shared: list[object] = []
        # The names that the functions so far may look up, in `__main__` or in a module.
        self.names: dict[str, None] = {}
        self.sources: dict[object, object] = {}

    def reducer_override(self, thing: Any) -> Any:
        for part in getattr(thing, "_semlock", None) if is_lock(thing) else None, thing:
            if type(part).__module__ in ("_multiprocessing", "multiprocessing.sharedctypes"):
                self.shared.append(part)
        return (self.copies_main and self.reduce(thing)) or NotImplemented

    def reduce(self, thing: Any) -> Reduction | None:
        kind = type(thing)
        if kind is types.FunctionType:
            return None if is_importable(thing) else self.reduce_function(thing)
        if isinstance(thing, type):
            return None if not is_heap_type(thing) or is_importable(thing) else reduce_class(thing)
        if kind is types.CodeType:
            return marshal.loads, (marshal.dumps(thing),)
        if kind is types.CellType:
            return reduce_cell(thing)
        if kind is types.MethodType:
            return make_method, (thing.__func__, thing.__self__)
        if isinstance(thing, types.ModuleType):
            return importlib.import_module, (thing.__name__,)
        if kind is types.MappingProxyType:
            return make_proxy, (dict(thing),)
        if kind in (classmethod, staticmethod):
            return kind, (thing.__func__,)
        if kind is property:
            return property, (thing.fget, thing.fset, thing.fdel, thing.__doc__)
        if kind is CACHED_FUNCTION and not is_importable(thing):
            return make_cache, (thing.__wrapped__, thing.cache_parameters())
        if kind in (_thread.LockType, _thread.RLock):
            return _thread.allocate_lock if kind is _thread.LockType else kind, ()
        if kind.__module__ == "typing" and getattr(thing, "__module__", None) == "__main__":
            return reduce_typing(thing)
        if kind.__module__ in HAVE_SINGLETONS:
            module = sys.modules[kind.__module__]
            return next(((getattr, (module, name)) for name, it in vars(module).items() if it is thing), None)
        if isinstance(thing, io.IOBase):
            return reduce_file(thing)
        return None

    def reduce_function(self, function: Any) -> Reduction:
        names = {name: None for code in codes_in(function.__code__) for name in code.co_names}
        self.names |= names
        for key in map(vars(linecache)["_make_key"], codes_in(function.__code__)):
            if source := vars(linecache)["_interactive_cache"].get(key):
                self.sources[key] = source
        home = sys.modules.get(function.__globals__.get("__name__"))
        is_at_home = getattr(home, "__dict__", None) is function.__globals__
        own_globals = {} if is_at_home else {name: it for name, it in function.__globals__.items() if name in names}
        state = {name: getattr(function, name) for name in FUNCTION_ATTRIBUTES}
        state["__annotations__"] = annotations_of(function)
        arguments = function.__code__, home if is_at_home else None, function.__name__, function.__closure__
        return make_function, arguments, (state, own_globals), None, None, fill_function


def is_lock(thing: object) -> bool:
    return type(thing).__module__ == "multiprocessing.synchronize"


def make_function(code: types.CodeType, home: types.ModuleType | None, name: str, closure: Any) -> object:
    return types.FunctionType(code, {"__builtins__": __builtins__} if home is None else vars(home), name, None, closure)


def fill_function(function: Any, state: tuple[dict[str, Any], dict[str, Any]]) -> None:
    for name, value in state[0].items():
        setattr(function, name, value)
    function.__globals__.update(state[1])


def make_method(function: Callable[..., object], owner: object) -> object:
    return types.MethodType(function, owner)


def make_proxy(mapping: dict[object, object]) -> object:
    return types.MappingProxyType(mapping)


def make_cache(function: Callable[..., object], parameters: dict[str, Any]) -> object:
    return functools.lru_cache(**parameters)(function)


def reduce_cell(cell: types.CellType) -> Reduction:
    try:
        return make_cell, (), (cell.cell_contents,), None, None, fill_cell
    except ValueError:
        return make_cell, ()


def make_cell() -> types.CellType:
    return types.CellType()


def fill_cell(cell: types.CellType, state: tuple[object]) -> None:
    cell.cell_contents = state[0]


def reduce_class(cls: Any) -> Reduction:
    """The class is made empty and filled in later, since its methods may refer to it."""
    own = dict(vars(cls))
    start = {name: own[name] for name in ("__slots__", "__orig_bases__") if name in own}
    start |= {"__module__": cls.__module__, "__qualname__": cls.__qualname__}
    state = {
        name: value
        for name, value in own.items()
        if name not in CLASS_MACHINERY and not isinstance(value, types.MemberDescriptorType)
    }
    if isinstance(cls, enum.EnumType):
        members: Any = cls.__members__
        state = {name: value for name, value in state.items() if name not in members and not is_enum_machinery(name)}
        values = {name: member._value_ for name, member in members.items()}
        extras = {name: {k: v for k, v in vars(it).items() if k[0] != "_"} for name, it in members.items()}
        return make_enum, (cls.__name__, cls.__bases__, start, values), (state, extras), None, None, fill_class
    if hasattr(cls, "_fields") and "_make" in own:
        state = {name: value for name, value in state.items() if name not in cls._fields}
        start["_fields"] = cls._fields
    state["__annotations__"] = annotations_of(cls)
    return make_class, (type(cls), cls.__name__, cls.__bases__, start), (state, {}), None, None, fill_class


def is_enum_machinery(name: str) -> bool:
    is_sunder = name[0] == name[-1] == "_" and name[1] != "_"
    return (is_sunder and name != "_missing_") or name in ("__new__", "__new_member__")


def make_class(metaclass: type[type], name: str, bases: tuple[type, ...], namespace: dict[str, Any]) -> type:
    """Neither the metaclass nor `__init_subclass__` sees it made: what they did to the original is copied."""
    if fields := namespace.get("_fields"):
        from collections import namedtuple

        model = namedtuple("model", fields, rename=True)  # type: ignore[misc]
        namespace |= {field: vars(model)[field] for field in fields}
    hooks = {
        ancestor: vars(ancestor)["__init_subclass__"]
        for base in bases
        for ancestor in base.__mro__
        if "__init_subclass__" in vars(ancestor) and is_heap_type(ancestor) and not is_importable(ancestor)
    }
    for ancestor in hooks:
        type.__delattr__(ancestor, "__init_subclass__")
    try:
        maker = abc.ABCMeta if issubclass(metaclass, abc.ABCMeta) else type
        return maker.__new__(metaclass, name, bases, namespace)
    finally:
        for ancestor, hook in hooks.items():
            type.__setattr__(ancestor, "__init_subclass__", hook)


def make_enum(name: str, bases: tuple[type, ...], start: dict[str, Any], values: dict[str, Any]) -> type:
    return types.new_class(name, bases, exec_body=lambda namespace: namespace.update(start | values))


def fill_class(cls: Any, state: tuple[dict[str, Any], dict[str, dict[str, Any]]]) -> None:
    for name, value in state[0].items():
        type.__setattr__(cls, name, value)
    for member, attributes in state[1].items():
        vars(cls[member]).update(attributes)


def reduce_typing(thing: Any) -> Reduction | None:
    """These would be pickled as their names in `__main__`."""
    kind = type(thing).__name__
    if kind in ("NewType", "TypeAliasType"):
        return type(thing), (thing.__name__, thing.__supertype__ if kind == "NewType" else object)
    return (type(thing), (thing.__name__,)) if kind in ("TypeVar", "ParamSpec", "TypeVarTuple") else None


def reduce_file(file: Any) -> Reduction | None:
    """The copy shares the position, as after a `fork`."""
    for name in "stdin", "stdout", "stderr":
        if file is getattr(sys, name):
            return getattr, (sys, name)
    if isinstance(file, io.StringIO | io.BytesIO) or file.closed or not isinstance(getattr(file, "mode", None), str):
        return None
    if not isinstance(file, io.TextIOWrapper | io.BufferedReader | io.BufferedWriter | io.BufferedRandom | io.FileIO):
        return None
    return reopen, (reduction.DupFd(file.fileno()), file.mode, getattr(file, "encoding", None))


def reopen(descriptor: Any, mode: str, encoding: str | None) -> object:
    return open(descriptor.detach(), mode, encoding=encoding, closefd=False)


def is_definition(value: object) -> bool:
    """Whether a pickle that comes later may name it."""
    is_named = isinstance(value, type | types.FunctionType | CACHED_FUNCTION)
    return is_named and value.__module__ in ("__main__", "__mp_main__")


def write_all(task: object, file: IO[bytes], missing: dict[str, Missing]) -> Pickler | tuple[str, Exception]:
    """Writes the task, and then the globals. If one of those cannot be pickled, gives its name and the reason."""
    pickler, namespace = Pickler(file, copies_main=True), main_namespace()
    pickler.dump(task)
    done: set[str] = set()
    pickler.names |= {name: None for name, value in namespace.items() if is_definition(value)}
    pickler.names |= {"__file__": None, "__package__": None}
    while pending := [name for name in pickler.names if name in namespace and name not in done]:
        for name in pending:
            done.add(name)
            try:
                pickler.dump((name, missing[name] if name in missing else namespace[name]))
            except Exception as error:
                return name, error
    # After `import a.b`, a function reaches `b` through the global `a`.
    submodules = [name for name in sys.modules if "." in name and all(it in pickler.names for it in name.split("."))]
    pickler.dump((None, (submodules, pickler.sources)))
    return pickler


def dump(task: object, file: io.BytesIO, *, copies_main: bool) -> list[object]:
    """Gives the locks and shared values that it holds."""
    if not copies_main:
        pickler = Pickler(file, copies_main=False)
        pickler.dump(task)
        pickler.dump((None, ([], {})))
        return pickler.shared
    start = file.tell()
    missing: dict[str, Missing] = {}
    while isinstance(outcome := write_all(task, file, missing), tuple):
        missing[outcome[0]] = Missing(outcome[0], str(outcome[1]))
        file.seek(start)
        file.truncate()
    return outcome.shared


def load(file: IO[bytes]) -> Any:
    unpickler = pickle.Unpickler(file)
    task = unpickler.load()
    while (entry := unpickler.load())[0] is not None:
        main_namespace()[entry[0]] = entry[1]
    submodules, sources = entry[1]
    for name in submodules:
        importlib.import_module(name)
    vars(linecache)["_interactive_cache"].update(sources)
    return task
