"""Starting a program for `os.spawn*` and `os.exec*`."""

from __future__ import annotations

import errno
import os

import _heimdall_native as native

from _heimdall import posix_extras

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any, NoReturn


def start(file: Any, args: Sequence[Any], env: Mapping[Any, Any] | None, *, search: bool, must_exist: bool) -> int:
    """Gives the child's id. Unless the program must exist, a missing one is a child that ends with status 127."""
    if not isinstance(args, tuple | list):
        raise TypeError("execv() arg 2 must be a tuple or list")
    if not args:
        raise ValueError("execv() arg 2 must not be empty")
    if not args[0]:
        raise ValueError("execv() arg 2 first element cannot be empty")
    variables = posix_extras._variables
    if env is not None:
        variables = dict(zip(map(os.fsencode, [*env.keys()]), map(os.fsencode, [*env.values()]), strict=True))
    for name, value in variables.items():
        if b"\0" in name + value:
            raise ValueError("embedded null byte")
        if not name or b"=" in name[1:]:
            raise ValueError("illegal environment variable name")
    path = os.fsencode(file)
    if must_exist and not (os.stat(file) and os.path.isfile(file) and os.access(file, os.X_OK)):
        raise PermissionError(errno.EACCES, "Permission denied", file)
    argv = [path if search or b"/" in path else b"./" + path, *map(os.fsencode, args[1:])]
    return native.spawn(argv, [name + b"=" + value for name, value in variables.items()], b".", [], True)


def replace(file: Any, args: Sequence[Any], env: Mapping[Any, Any] | None) -> NoReturn:
    """A script cannot become another program, so it waits for that and then ends as it did."""
    status = os.waitpid(start(file, args, env, search=False, must_exist=True), 0)[1]
    os._exit(os.WEXITSTATUS(status) if os.WIFEXITED(status) else 128 + os.WTERMSIG(status))
