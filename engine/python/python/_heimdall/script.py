"""The `python3` command: its command line, its exit, and leaving nothing for the next script."""

from __future__ import annotations

import atexit
import gc
import linecache
import os
import sys

from _heimdall import boot, errors, importer, packages, repairs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

USAGE = """\
usage: python3 [OPTION]... [-c CODE | -m MODULE | FILE | -] [ARG]...
  -c CODE    run this code
  -m MODULE  run a module as a script
  -u         do not buffer the output
  -E, -I     ignore PYTHON* variables; -I also implies -P
  -P         do not put the script's folder on sys.path
  -W FILTER  add a filter for warnings
  -V         print the version
  -B, -q, -s, -S and -X OPTION are accepted, and change nothing here
"""

# Every other module of the new interpreter, with a copy of its namespace.
pristine: dict[str, tuple[Any, dict[str, Any]]] = {}
has_garbage = False


class Command:
    """A parsed command line."""

    def __init__(self, arguments: list[str]) -> None:
        self.switches = ""
        self.warnings: list[str] = []
        self.kind, self.target = "", ""
        self.arguments = list(arguments)
        while not self.kind and self.arguments and self.arguments[0].startswith("-") and self.arguments[0] != "-":
            option = self.arguments.pop(0)
            if option == "--":
                break
            self.take({"--version": "-V", "--help": "-h"}.get(option, option))
        if not self.kind and self.arguments:
            self.target = self.arguments.pop(0)
            self.kind = "-" if self.target == "-" else "file"

    def take(self, option: str) -> None:
        for position, letter in enumerate(option[1:], 2):
            if letter in "cmWX":
                if not option[position:] and not self.arguments:
                    refuse(f"Argument expected for the -{letter} option")
                value = option[position:] or self.arguments.pop(0)
                if letter == "W":
                    self.warnings.append(value)
                elif letter != "X":
                    self.kind, self.target = f"-{letter}", value
                return
            if letter not in "uEIPVhBqsS":
                refuse(f"Unknown option: {option if letter == '-' else '-' + letter}")
            self.switches += letter


def refuse(message: str) -> NoReturn:
    print(message, USAGE.partition("\n")[0], "Try `python3 -h' for more information.", sep="\n", file=sys.stderr)
    sys.exit(2)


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
    command = Command(arguments)
    if "h" in command.switches or "V" in command.switches:
        print(USAGE if "h" in command.switches else "Python {}.{}.{}\n".format(*sys.version_info), end="")
        return
    configure(command)

    if command.kind == "-m":
        import runpy

        vars(runpy)["_run_module_as_main"](command.target)
    elif command.kind == "file":
        run_file(command.target, namespace)
    elif command.kind == "-c":
        run_text(dedented(command.target), "<string>", namespace)
    elif sys.stdin.isatty():
        import code

        code.interact(local=namespace, banner=f"Python {sys.version}", exitmsg="")
    else:
        run_text(sys.stdin.read(), "<stdin>", namespace)


def configure(command: Command) -> None:
    variables = {} if "E" in command.switches or "I" in command.switches else os.environ
    if "u" in command.switches or variables.get("PYTHONUNBUFFERED"):
        boot.open_standard_streams(line_buffered=True)
    if setting := variables.get("PYTHONIOENCODING"):
        boot.set_encoding_of_standard_streams(*setting.partition(":")[::2])
    sys.argv = [command.target if command.kind == "file" else command.kind, *command.arguments]
    if "P" not in command.switches and "I" not in command.switches:
        is_script = command.kind == "file" and not os.path.isdir(command.target)
        target = os.path.realpath(command.target) if command.kind == "file" else ""
        sys.path.append(os.getcwd() if command.kind == "-m" else os.path.dirname(target) if is_script else target)
    sys.path += [os.path.abspath(folder) for folder in variables.get("PYTHONPATH", "").split(":") if folder]
    sys.path += packages.folders()
    if filters := [*filter(None, variables.get("PYTHONWARNINGS", "").split(",")), *command.warnings]:
        import warnings

        vars(warnings)["_processoptions"](filters)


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


def run_file(name: str, namespace: dict[str, object]) -> None:
    path = os.path.abspath(name)
    if os.path.isdir(name) or name.endswith((".zip", ".pyz")):
        import runpy

        sys.path[0:1] = [path]
        vars(runpy)["_run_module_as_main"]("__main__", alter_argv=False)
        return
    try:
        with open(name, "rb") as file:
            source = file.read().replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    except OSError as error:
        print(f"python3: can't open file {path!r}: [Errno {error.errno}] {error.strerror}", file=sys.stderr)
        sys.exit(2)
    namespace.update(__file__=path, __cached__=None)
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
        threading._shutdown()
    atexit._run_exitfuncs()
    return status


def release(has_open_files: bool) -> None:
    """Drops the script's objects, so that a file that it left open is flushed."""
    boot.flush_standard_streams()
    for name in [name for name in reversed(sys.modules) if name not in pristine or name == "__main__"]:
        namespace = getattr(sys.modules[name], "__dict__", {})
        is_file = getattr(namespace.get("__spec__"), "has_location", False)
        if name == "__main__" or (is_file and not importer.is_in_library(sys.modules[name])):
            # Functions go last, because a `__del__` may still call them.
            for key in sorted(namespace, key=lambda key: callable(namespace[key]) or type(namespace[key]) is type(sys)):
                if not key.startswith("__"):
                    namespace.pop(key, None)
    if has_open_files:
        gc.collect()
    boot.flush_standard_streams()


def reset() -> None:
    """Puts the interpreter back as it was before the script."""
    global has_garbage
    repairs.release_import_locks()
    repairs.leave_event_loop()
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
