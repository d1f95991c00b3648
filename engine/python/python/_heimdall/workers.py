"""The processes of `multiprocessing`. Each is a `python3` of the sandbox: an interpreter of its own, on a thread.

Under `spawn` and `forkserver` it imports the script again, as in CPython. Under `fork`, and where there is no script,
it gets a copy of what `__main__` has defined.
"""

from __future__ import annotations

import errno
import io
import os
import pickle
import subprocess
import sys
from multiprocessing import context, popen_fork, popen_spawn_posix, process, spawn, util

import _heimdall_native as native
import _heimdall_system as system

from _heimdall import by_value, posix_extras

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

# It answers first, so that the parent need not wait for the imports.
COMMAND = "import os; os.write({1}, b'.'); from _heimdall.workers import main; main({0}, {1})"

# A fork server imports the script once for all workers, so what that prints is printed once.
has_shown_import = False


def close_all(*descriptors: int) -> None:
    for descriptor in descriptors:
        os.close(descriptor)


class Worker(popen_fork.Popen):
    """A worker, as its parent sees it."""

    DupFd = vars(popen_spawn_posix)["_DupFd"]

    def __init__(self, task: process.BaseProcess, method: str) -> None:
        self.start_method, self.passed = method, [0, 1, 2]
        super().__init__(task)

    def duplicate_for_child(self, fd: int) -> int:
        self.passed.append(fd)
        return fd

    def _launch(self, task: process.BaseProcess) -> None:
        orders = self.write_orders(task)
        (self.sentinel, to_parent), (from_parent, to_child) = os.pipe(), os.pipe()
        self.finalizer = util.Finalize(self, close_all, (self.sentinel, to_child))
        try:
            flags = vars(subprocess)["_args_from_interpreter_flags"]()
            argv = [sys.executable, *flags, "-P", "-c", COMMAND.format(from_parent, to_parent)]
            pairs = [number for fd in (*self.passed, from_parent, to_parent) for number in (fd, fd)]
            self.pid = native.spawn([*map(os.fsencode, argv)], posix_extras.child_environment(), b".", pairs, False)
        finally:
            close_all(from_parent, to_parent)
        if not os.read(self.sentinel, 1):
            self.wait()
            raise BlockingIOError(errno.EAGAIN, "no more interpreters can start: use fewer workers")
        try:  # noqa: SIM105
            os.write(to_child, orders)
        except BrokenPipeError:
            pass  # It has said why it failed, and its exit code will tell.

    def write_orders(self, task: process.BaseProcess) -> bytes:
        global has_shown_import
        setting = dict(spawn.get_preparation_data(task.name))
        script = setting.get("init_main_from_path")
        can_import = "init_main_from_name" in setting or (script is not None and os.path.isfile(script))
        copies_main = self.start_method == "fork" or not can_import
        if copies_main:
            setting = {key: value for key, value in setting.items() if not key.startswith("init_main")}
        elif self.start_method == "forkserver":
            setting["is_quiet"], has_shown_import = has_shown_import, True

        orders = io.BytesIO()
        context.set_spawning_popen(self)  # type: ignore[arg-type]
        try:
            pickle.dump(setting, orders)
            # Locks and shared values last only while someone holds them, and the worker does not yet.
            self.shared = by_value.dump(task, orders, copies_main=copies_main)
        finally:
            context.set_spawning_popen(None)
        return orders.getvalue()


def prepare(setting: dict[str, Any]) -> None:
    if not setting.pop("is_quiet", False):
        return spawn.prepare(setting)
    kept = {descriptor: os.dup(descriptor) for descriptor in (1, 2)}
    with open(os.devnull, "wb") as nothing:
        for descriptor in kept:
            os.dup2(nothing.fileno(), descriptor)
    try:
        return spawn.prepare(setting)
    finally:
        vars(util)["_flush_std_streams"]()
        for descriptor, copy in kept.items():
            os.dup2(copy, descriptor)
            os.close(copy)


def main(from_parent: int, to_parent: int) -> NoReturn:
    """The whole of a worker. Its parent sees the end of `to_parent` when it has gone."""
    system.become_worker()
    vars(sys.modules["__main__"]).pop("main")
    current: Any = process.current_process()
    with open(from_parent, "rb", closefd=False) as orders:
        current._inheriting = True
        prepare(pickle.load(orders))
        task = by_value.load(orders)
        del current._inheriting

    stderr = sys.stderr

    class Errors:
        """When the whole run is stopped, the parent's report is enough."""

        def __getattr__(self, name: str) -> Any:
            if system.is_stopping():
                os._exit(1)
            return getattr(stderr, name)

    sys.stderr = Errors()
    sys.exit(task._bootstrap(from_parent))
