"""The `python3` command: running its script, its exit, and leaving nothing for the next script."""

from __future__ import annotations

import _frozen_importlib as bootstrap
import _frozen_importlib_external as external
import _weakref
import atexit
import gc
import linecache
import marshal
import os
import sys

import _heimdall_native as native

from _heimdall import boot, errors, importer, options, repairs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Every other module of the new interpreter, with a copy of its namespace.
pristine: dict[str, tuple[Any, dict[str, Any]]] = {}
has_garbage = False


def prepare() -> None:
    # Between two scripts there is nobody to tell that a finaliser has found its file closed.
    sys.unraisablehook = lambda _: None
    pristine.update({name: (it, dict(vars(it))) for name, it in sys.modules.items() if name != __name__})


def run(arguments: list[str], environment: dict[bytes, bytes]) -> None:
    boot.set_environment(environment)
    boot.open_standard_streams(line_buffered=False)
    vars(sys).update(
        {name: list(getattr(sys, name)) for name in ("meta_path", "path_hooks")},
        path=[],
        path_importer_cache={},
        orig_argv=["python3", *arguments],
        unraisablehook=sys.__unraisablehook__,
    )
    namespace = boot.new_main()
    namespace.update(__loader__=bootstrap.BuiltinImporter)
    command = options.Command(arguments)
    if "h" in command.switches:
        return print(options.USAGE, end="")
    if "V" in command.switches:
        return print("Python", sys.version if command.switches.count("V") > 1 else sys.version.split()[0])
    options.configure(command)

    has_script = command.kind in ("-c", "-m", "file")
    if "i" not in command.switches and (has_script or not sys.stdin.isatty()):
        return run_script(command, namespace)
    if has_script:
        try:
            run_script(command, namespace)
        except (Exception, SystemExit) as error:
            boot.flush_standard_streams()
            sys.stderr.write(errors.describe(error))
            # For `pdb.pm()`.
            vars(sys).update(last_exc=error)
    from _heimdall import console

    return console.interact(namespace, has_banner=not has_script and "q" not in command.switches)


def run_script(command: options.Command, namespace: dict[str, object]) -> None:
    if command.kind == "-m":
        import runpy

        vars(runpy)["_run_module_as_main"](command.target)
    elif command.kind == "file":
        run_file(command, namespace)
    elif command.kind == "-c":
        run_text(dedented(command.target), "<string>", namespace)
    else:
        run_text(sys.stdin.read(), "<stdin>", namespace)


def dedented(source: str) -> str:
    if source.lstrip("\r\n")[:1] not in (" ", "\t"):
        return source
    import textwrap

    return textwrap.dedent(source)


def run_text(source: str, name: str, namespace: dict[str, object]) -> None:
    source = boot.plain_source(source)
    code = compile(source, name, "exec", dont_inherit=True)
    errors.remember_source(code, source)
    exec(code, namespace)


def holds_modules(path: str) -> bool:
    """Whether it is a folder, an archive, or a folder in an archive."""
    if path.endswith(".py"):
        return os.path.isdir(path)
    while not os.path.exists(path) and (".zip/" in path or ".pyz/" in path):
        path = os.path.dirname(path)
        if os.path.isdir(path):
            return False
    return os.path.isdir(path) or path.endswith((".zip", ".pyz"))


def run_file(command: options.Command, namespace: dict[str, object]) -> None:
    path = os.path.abspath(command.target)
    if holds_modules(path):
        import runpy

        sys.path[: 0 if "P" in command.switches else 1] = [path]
        vars(runpy)["_run_module_as_main"]("__main__", alter_argv=False)
        return
    try:
        with open(command.target, "rb") as file:
            source = file.read()
    except OSError as error:
        print(f"python3: can't open file {path!r}: [Errno {error.errno}] {error.strerror}", file=sys.stderr)
        sys.exit(2)
    is_compiled = path.endswith(".pyc")
    loader = external.SourcelessFileLoader if is_compiled else external.SourceFileLoader
    namespace.update(__file__=path, __cached__=None, __loader__=loader("__main__", path))
    if is_compiled:
        if not source.startswith(external.MAGIC_NUMBER):
            raise RuntimeError("Bad magic number in .pyc file")
        exec(marshal.loads(source[16:]), namespace)
        return
    source = source.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if "x" in command.switches:
        source = b"\n" + source.partition(b"\n")[2]
    if b"\0" in source:
        lines = source.partition(b"\0")[0].decode(errors="replace").split("\n")
        raise SyntaxError("source code cannot contain null bytes", (path, len(lines), 0, lines[-1]))
    exec(compile(source, path, "exec", dont_inherit=True), namespace)


def report(error: BaseException) -> int:
    """Prints what ended the script, and gives the exit status."""
    if isinstance(error, SystemExit):
        return errors.exit_status(error)
    if sys.excepthook is not sys.__excepthook__:
        errors.hide_our_frames(error)
        sys.excepthook(type(error), error, error.__traceback__)
    else:
        sys.stderr.write(errors.describe(error))
    return 130 if isinstance(error, KeyboardInterrupt) else 1


def finish(error: BaseException | None) -> int:
    """Does what CPython does at exit."""
    try:  # noqa: SIM105 (importing contextlib would slow every start)
        boot.flush_standard_streams()
    except OSError:
        pass
    status = 0 if error is None else report(error)
    if threading := sys.modules.get("threading"):
        try:
            threading._shutdown()
        except Exception as failure:
            native.report_at_exit(failure, "Exception ignored on threading shutdown")
    atexit._run_exitfuncs()
    return status


def release(has_open_files: bool) -> None:
    """Drops the script's objects, so that their finalisers run and a file that it left open is flushed."""
    sys.settrace(None)
    sys.setprofile(None)
    boot.flush_standard_streams()
    native.set_finalizing(True)
    names = [name for name in reversed(sys.modules) if is_from_script(name)]
    own = [name for name in names if "/site-packages/" not in str(vars(sys.modules[name]).get("__file__"))]
    has_finalisers = any(map(defines_finaliser, own))
    if has_finalisers:
        collect_modules(own)
    # A daemon thread runs for a moment longer, and must not find its globals gone.
    has_threads = native.has_threads()
    for name in names:
        namespace = getattr(sys.modules.get(name), "__dict__", {})
        # Functions go last, because a `__del__` may still call them.
        for key in sorted(namespace, key=lambda key: callable(namespace[key]) or type(namespace[key]) is type(sys)):
            kind = type(namespace.get(key))
            if not key.startswith("__") and (not has_threads or (hasattr(kind, "__del__") and not is_file(kind))):
                namespace.pop(key, None)
    if has_open_files or has_finalisers:
        gc.collect()
    if has_open_files:
        native.flush_writers()
    boot.flush_standard_streams()


def is_from_script(name: str) -> bool:
    module = sys.modules[name]
    if name == "__main__":
        return hasattr(module, "__dict__")
    has_file = getattr(getattr(module, "__dict__", {}).get("__spec__"), "has_location", False)
    return name not in pristine and has_file and not importer.is_in_library(module)


def is_file(kind: type) -> bool:
    return kind.__module__ == "_io"


def defines_finaliser(name: str) -> bool:
    classes = [vars(value) for value in list(vars(sys.modules[name]).values()) if issubclass(type(value), type)]
    return any("__del__" in members and members.get("__module__") == name for members in classes)


def collect_modules(names: list[str]) -> None:
    """Lets the collector have them whole, so that each `__del__` finds its globals. One still in use comes back."""
    # Files stay open meanwhile, for a finaliser to write to.
    files = [it for it in gc.get_objects() if is_file(type(it))]
    references = {}
    for name in names:
        if isinstance(module := sys.modules[name], type(sys)):
            # The module then lives as long as its namespace does.
            vars(module)["__module_itself__"] = module
            references[name] = _weakref.ref(sys.modules.pop(name))
    del module
    gc.collect()
    sys.modules.update({name: alive for name, reference in references.items() if (alive := reference()) is not None})
    files.clear()


def reset() -> None:
    """Puts the interpreter back as it was before the script."""
    global has_garbage
    native.set_finalizing(False)
    native.set_switches(0, False, False, False)
    repairs.release_import_locks()
    repairs.leave_event_loop()
    native.forget_context_variables()
    sys.settrace(None)
    sys.setprofile(None)
    sys.setrecursionlimit(1000)
    sys.set_int_max_str_digits(4300)
    atexit._clear()
    gc.enable()
    gc.callbacks.clear()
    gc.set_debug(0)
    gc.set_threshold(*default_thresholds)
    gc.unfreeze()
    sys.setswitchinterval(0.005)
    if warnings := sys.modules.get("warnings"):
        warnings.filters[:] = default_filters
        warnings._filters_mutated()
    imported = {name: sys.modules.pop(name) for name in sys.modules.keys() - pristine.keys() - {__name__}}
    for name, (module, namespace) in pristine.items():
        sys.modules[name] = module
        current = vars(module)
        for key in current.keys() - namespace.keys():
            del current[key]
        current.update(namespace)
    vars(linecache).update(cache={}, _interactive_cache={})
    # Some are other names for modules that stay.
    lasting = {id(module) for module, _ in pristine.values()}
    has_garbage = any(id(it) not in lasting and name != "__main__" for name, it in imported.items())


def collect() -> None:
    """Frees the script's modules now, so that no finaliser complains in the next script."""
    if has_garbage:
        gc.collect()


default_thresholds = gc.get_threshold()
default_filters = list(vars(sys.modules["_warnings"])["filters"])
