"""Gives a new interpreter its files, imports and standard streams."""

import _io
import _thread
import builtins
import posix
import sys
import time

from _heimdall import file_io, importer, posix_extras

# The fields of `sys.flags`, as they are with no options.
FLAGS = {
    **dict.fromkeys(["debug", "inspect", "interactive", "optimize"], 0),
    "dont_write_bytecode": 1,
    **dict.fromkeys(["no_user_site", "no_site", "ignore_environment", "verbose", "bytes_warning", "quiet"], 0),
    "hash_randomization": 1,
    "isolated": 0,
    "dev_mode": False,
    "utf8_mode": 1,
    "warn_default_encoding": 0,
    "safe_path": False,
    "int_max_str_digits": 4300,
}


class Flags(posix_extras.record("sys.flags", " ".join(FLAGS))):  # type: ignore[misc]
    __module__, __qualname__, __slots__ = "sys", "flags", ()
    gil, thread_inherit_context, context_aware_warnings = 1, 0, 0

    def __new__(cls, *args: object) -> "Flags":
        raise TypeError("cannot create 'sys.flags' instances")


Flags.__name__ = "flags"


def set_flags(**given: int) -> None:
    vars(sys).update(flags=tuple.__new__(Flags, (FLAGS | given).values()))


def install() -> None:
    # These must be in place before `os` and `io` copy them.
    vars(posix).update({name: getattr(posix_extras, name) for name in posix_extras.__all__})
    vars(_io).update(FileIO=file_io.FileIO, open=file_io.open, open_code=file_io.open_code)
    # This one reads the host's standard input.
    vars(sys).pop("_baserepl", None)
    vars(sys).update(
        orig_argv=["python3"], abiflags="", breakpointhook=breakpointhook, __breakpointhook__=breakpointhook
    )
    # Code expects three numbers of `platform.python_version`.
    sys.version = sys.version.replace(".alpha", "", 1)
    set_flags()
    vars(_thread).update(interrupt_main=interrupt_main, get_native_id=_thread.get_ident)
    importer.install()

    import _sitebuiltins
    import io  # noqa: F401
    import os  # noqa: F401

    vars(builtins).update(
        open=file_io.open,
        input=input,
        exit=_sitebuiltins.Quitter("exit", "Ctrl-D (i.e. EOF)"),
        quit=_sitebuiltins.Quitter("quit", "Ctrl-D (i.e. EOF)"),
        help=_sitebuiltins._Helper(),
    )


def set_environment(variables: dict[bytes, bytes]) -> None:
    """`os.environ` is a view of this dictionary."""
    posix.environ.clear()
    posix.environ.update(variables)
    posix_extras._variables.clear()
    posix_extras._variables.update(variables)
    if b"TZ" in variables:
        time.tzset()


def open_standard_input() -> None:
    stream = file_io.standard_stream(0, "<stdin>", errors="surrogateescape", line_buffered=False)
    # One that the code put in its place stays.
    if sys.stdin is sys.__stdin__:
        sys.stdin = stream
    vars(sys).update(__stdin__=stream)


def open_standard_streams(*, line_buffered: bool) -> None:
    stdout = file_io.standard_stream(1, "<stdout>", errors="surrogateescape", line_buffered=line_buffered)
    stderr = file_io.standard_stream(2, "<stderr>", errors="backslashreplace", line_buffered=True)
    vars(sys).update(stdin=None, __stdin__=None, stdout=stdout, __stdout__=stdout, stderr=stderr, __stderr__=stderr)
    open_standard_input()


def set_encoding_of_standard_streams(encoding: str, errors: str) -> None:
    for name in "stdin", "stdout", "stderr":
        if stream := getattr(sys, name):
            is_kept = name == "stderr" or not (encoding or errors)
            stream.reconfigure(encoding=encoding or None, errors=stream.errors if is_kept else errors or "strict")


def flush_standard_streams() -> None:
    for name in "stdout", "stderr", "__stdout__", "__stderr__":
        stream = getattr(sys, name, None)
        if stream is not None and not getattr(stream, "closed", False) and hasattr(stream, "flush"):
            stream.flush()


def plain_source(source: str) -> str:
    return source.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def new_main() -> dict[str, object]:
    """Starts an empty `__main__`, and gives its namespace."""
    main = sys.modules["__main__"] = type(sys)("__main__")
    vars(main).update(__builtins__=builtins)
    return vars(main)


def input(prompt: object = "", /) -> str:
    """Read a line from standard input, without its newline."""
    # RustPython's own would turn to the host's terminal.
    for name in "stdin", "stdout", "stderr":
        if getattr(sys, name, None) is None:
            raise RuntimeError(f"input(): lost sys.{name}")
    sys.stdout.write(str(prompt))
    flush_standard_streams()
    line = sys.stdin.readline()
    if not line:
        raise EOFError("EOF when reading a line")
    return line.removesuffix("\n")


def interrupt_main(signum: int = 2, /) -> None:
    """Have the main thread run its handler for a signal, if it has one."""
    import _signal  # type: ignore[import-not-found]

    if callable(_signal.getsignal(signum)):
        posix.kill(posix.getpid(), signum)


def breakpointhook(*args: object, **kwargs: object) -> object:
    """Call the function that PYTHONBREAKPOINT names, or else enter the debugger. If it is 0, do nothing."""
    # RustPython's own would read the host's environment.
    setting = b"" if sys.flags.ignore_environment else posix_extras._variables.get(b"PYTHONBREAKPOINT", b"")
    if (name := setting.decode(errors="replace") or "pdb.set_trace") == "0":
        return None
    import importlib

    module, dot, function = name.rpartition(".")
    try:
        hook = getattr(importlib.import_module(module if dot else "builtins"), function)
    except (ImportError, AttributeError, TypeError, ValueError):
        import warnings

        return warnings.warn(f'Ignoring unimportable $PYTHONBREAKPOINT: "{name}"', RuntimeWarning, stacklevel=2)
    if name != "pdb.set_trace" or getattr(hook, "__module__", None) != "pdb" or args:
        return hook(*args, **kwargs)
    import pdb

    # Its own function would stop in this frame.
    if (header := kwargs.pop("header", None)) is not None:
        print(header)
    pdb.Pdb().set_trace(sys._getframe(1), **kwargs)  # type: ignore[arg-type]
    return None
