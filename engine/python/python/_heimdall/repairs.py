"""Puts right what an exception can leave half done, when it comes at any moment, as that of a stop does."""

from __future__ import annotations

import _frozen_importlib as bootstrap
import _imp
import _thread
import sys


def after_a_stop() -> None:
    release_import_locks()
    forget_half_imported_modules()
    leave_event_loop()


def release_import_locks() -> None:
    try:
        while _imp.lock_held():
            _imp.release_lock()
    except RuntimeError:
        pass  # Another thread is importing.
    for reference in list(vars(bootstrap)["_module_locks"].values()):
        lock = reference()
        while lock is not None and lock.owner == _thread.get_ident() and lock.count:
            lock.release()


def forget_half_imported_modules() -> None:
    """The submodules of a package that failed go too, or its next import would not get them as attributes."""
    being_imported = {
        name for name, lock in list(vars(bootstrap)["_module_locks"].items()) if getattr(lock(), "count", ())
    }
    for name in sorted(name for name in list(sys.modules) if isinstance(name, str)):
        # Only the import system sets this, so a module that the code put there by hand stays.
        module = sys.modules.get(name)
        is_initializing = (
            getattr(vars(module).get("__spec__"), "_initializing", None) if type(module) is type(sys) else None
        )
        parent = name.rpartition(".")[0]
        is_orphan = is_initializing is not None and parent != "" and parent not in sys.modules
        if name not in being_imported and (is_initializing or is_orphan):
            del sys.modules[name]


def leave_event_loop() -> None:
    native = sys.modules.get("_asyncio")
    if native is None or (loop := native._get_running_loop()) is None:
        return
    if (task := native.current_task(loop)) is not None:
        native._leave_task(loop, task)
    native._set_running_loop(None)
    vars(loop).update(_thread_id=None, _stopping=False)
