"""Gives a new interpreter its files, imports and standard streams."""

import _io
import builtins
import posix
import sys
import time

from _heimdall import file_io, importer, posix_extras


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
            stream.reconfigure(
                encoding=encoding or None, errors=stream.errors if name == "stderr" else errors or "strict"
            )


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
    sys.stdout.write(str(prompt))
    flush_standard_streams()
    line = sys.stdin.readline()
    if not line:
        raise EOFError("EOF when reading a line")
    return line.removesuffix("\n")


def breakpointhook(*, header: str | None = None) -> None:
    """Enter the debugger, unless PYTHONBREAKPOINT is 0."""
    # RustPython's own would read the host's environment.
    if posix.environ.get(b"PYTHONBREAKPOINT") != b"0":
        import pdb

        if header is not None:
            print(header)
        pdb.Pdb().set_trace(sys._getframe(1))
