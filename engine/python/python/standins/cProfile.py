"""A profiler that counts every call. Its results are for `pstats`."""

from __future__ import annotations

import _lsprof
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType
    from typing import Any, Self

    Label = tuple[str, int, str]

__all__ = ["Profile", "run", "runctx"]


def label(code: CodeType | str) -> Label:
    """The file, line and name under which `pstats` knows a function."""
    return ("~", 0, code) if isinstance(code, str) else (code.co_filename, code.co_firstlineno, code.co_name)


def _summary(entry: Any) -> tuple[int, int, float, float]:
    return entry.callcount - entry.reccallcount, entry.callcount, entry.inlinetime, entry.totaltime


class Profile(_lsprof.Profiler):
    """Profile(timer=None, timeunit=0.0, subcalls=True, builtins=True)"""

    def __enter__(self) -> Self:
        self.enable()
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.disable()

    def runcall(self, func: Callable[..., Any], /, *args: Any, **kw: Any) -> Any:
        """Profile one call, and return its result."""
        try:
            self.enable()
            return func(*args, **kw)
        finally:
            self.disable()

    def runctx(self, cmd: str | CodeType, globals: dict[str, Any], locals: Any) -> Self:
        """Profile a statement in the given namespaces."""
        self.runcall(exec, cmd, globals, locals)
        return self

    def run(self, cmd: str) -> Self:
        """Profile a statement in `__main__`."""
        return self.runctx(cmd, vars(sys.modules["__main__"]), None)

    def snapshot_stats(self) -> None:
        """Put the results so far in `stats`."""
        entries = self.getstats()
        self.stats: dict[Label, Any] = {label(entry.code): (*_summary(entry), {}) for entry in entries}
        for caller in entries:
            for callee in caller.calls or ():
                if (row := self.stats.get(label(callee.code))) is not None:
                    outermost, calls, *times = _summary(callee)
                    earlier = row[-1].get(label(caller.code), (0, 0, 0, 0))
                    row[-1][label(caller.code)] = tuple(map(sum, zip(earlier, (calls, outermost, *times), strict=True)))

    def create_stats(self) -> None:
        """Stop, and put the results in `stats`."""
        self.disable()
        self.snapshot_stats()

    def print_stats(self, sort: Any = -1) -> None:
        """Print the results, in the order of one key or of a tuple of them."""
        self.disable()
        from pstats import Stats

        Stats(self).strip_dirs().sort_stats(*(sort if isinstance(sort, tuple) else [sort])).print_stats()  # type: ignore[arg-type]

    def dump_stats(self, file: str) -> None:
        """Save the results, for `pstats.Stats`."""
        self.create_stats()
        from marshal import dump

        with open(file, "wb") as output:
            dump(self.stats, output)


def runctx(
    statement: str | CodeType, globals: dict[str, Any], locals: Any, filename: str | None = None, sort: Any = -1
) -> None:
    """Profile a statement in the given namespaces, and print the results or save them in a file."""
    profile = Profile()
    try:
        profile.runctx(statement, globals, locals)
    except SystemExit:
        pass
    finally:
        if filename is None:
            profile.print_stats(sort)
        else:
            profile.dump_stats(filename)


def run(statement: str, filename: str | None = None, sort: Any = -1) -> None:
    """Profile a statement in `__main__`, and print the results or save them in a file."""
    runctx(statement, vars(sys.modules["__main__"]), None, filename, sort)


def main() -> None:
    import argparse
    import os
    import pstats
    import runpy

    parser = argparse.ArgumentParser(prog="cProfile", description="Profile a script or a module.")
    parser.add_argument("-o", "--outfile", type=os.path.abspath, help="save the results in this file")
    keys = sorted(pstats.Stats.sort_arg_dict_default)
    parser.add_argument("-s", "--sort", default="cumulative", choices=keys, metavar="KEY", help="what to sort by")
    parser.add_argument("-m", dest="is_module", action="store_true", help="the target is a module")
    parser.add_argument("target")
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    sys.argv[:] = [options.target, *options.arguments]
    if options.is_module:
        names = {"run_module": runpy.run_module, "name": options.target}
        return runctx("run_module(name, run_name='__main__')", names, None, options.outfile, options.sort)
    sys.path.insert(0, os.path.dirname(options.target))
    with open(options.target, "rb") as file:
        code = compile(file.read(), options.target, "exec", dont_inherit=True)
    script = sys.modules["__main__"] = type(sys)("__main__")
    script.__file__ = options.target
    return runctx(code, vars(script), None, options.outfile, options.sort)


if __name__ == "__main__":
    main()
