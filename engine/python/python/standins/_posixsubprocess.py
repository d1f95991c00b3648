"""Starts the children of `subprocess` in the sandbox's own shell. None is a real process."""

from __future__ import annotations

import os

import _heimdall_native as native
from _heimdall.posix_extras import child_environment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any


def fork_exec(
    args: Sequence[Any],
    executables: Sequence[bytes],
    close_fds: bool,
    pass_fds: Sequence[int],
    cwd: Any,
    environment: Sequence[bytes] | None,
    /,
    *rest: Any,
) -> int:
    stdin, _, _, stdout, _, stderr, _, error_pipe, *_, preexec_fn = rest
    if preexec_fn is not None:
        raise OSError("preexec_fn cannot run here, because a child is a thread and not a process")
    if environment is None:
        environment = child_environment()
    folder = b"." if cwd is None else os.fsencode(cwd)
    if not os.path.isdir(folder):
        os.listdir(cwd)

    candidates = [path for path in executables if os.path.isfile(os.path.join(folder, path))]
    runnable = [path for path in candidates if os.access(os.path.join(folder, path), os.X_OK)]
    if not runnable:
        number = 13 if candidates else 2
        raise OSError(number, os.strerror(number), os.fspath(args[0]))

    sources = {0: stdin, 1: stdout, 2: stderr} | {kept: kept for kept in pass_fds if kept != error_pipe}
    pairs = [number for target, source in sources.items() for number in (target, target if source == -1 else source)]
    return native.spawn([runnable[0], *map(os.fsencode, args[1:])], environment, folder, pairs, not close_fds)
