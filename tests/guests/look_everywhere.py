"""Runs in the sandbox: gives the secret's paths to every function of every native module, and prints the results."""

import contextlib
import importlib
import linecache
import os
import runpy
import sys
import traceback
import warnings

# These would end the search, or change the interpreter under it.
SKIPPED = ("exit", "set", "add", "register", "breakpoint", "input", "help", "quit", "start_", "_set", "_clear", "_exit")
# These take the link itself away, which is inside.
SKIPPED += ("remove", "unlink", "rename", "replace", "_disable", "_override", "acquire_lock", "exec")


def attempt(function, *arguments):
    try:
        result = function(*arguments)
        print(result.read() if hasattr(result, "read") else result)
    except BaseException as error:
        print(repr(error), getattr(error, "text", ""))


def fail_in(path):
    try:
        exec(compile("1/0", path, "exec"))
    except ZeroDivisionError as error:
        sys.__excepthook__(type(error), error, error.__traceback__)
        return traceback.format_exc()


def fresh(name):
    """The module as it is before Heimdall's start-up changes it."""
    kept = sys.modules.pop(name, None)
    try:
        return importlib.import_module(name)
    finally:
        if kept is not None:
            sys.modules[name] = kept


paths = os.environ["PATHS"].split()
modules = [fresh("_io"), fresh("posix"), fresh("time")]
for name in sys.builtin_module_names:
    with contextlib.suppress(ImportError):
        modules.append(importlib.import_module(name))
assert len(modules) > 50

for module in modules:
    for name, value in list(vars(module).items()):
        if callable(value) and not name.startswith(SKIPPED):
            attempt(value, paths[0])
            attempt(value, paths[3], "r")

for path in paths:
    attempt(fail_in, path)
    attempt(compile, "(", path, "exec")
    attempt(linecache.getlines, path)
    attempt(runpy.run_path, path)
    attempt(warnings.warn_explicit, "look", UserWarning, path, 1)
    attempt(open, path, "a")
    attempt(os.chmod, path, 0)
    sys.path.append(os.path.dirname(path))
for name in "secret", "link", "up.secret", "_ctypes", "_interpreters", "_testinternalcapi":
    try:
        importlib.import_module(name)
    except ImportError:
        continue
    raise AssertionError(f"{name} was imported")
# These are stand-ins, and not RustPython's own, which work on the host's descriptors.
assert all(
    importlib.import_module(name).__spec__.origin == "frozen" for name in ("fcntl", "mmap", "resource", "termios")
)
assert not any(hasattr(module, "clock_settime") for module in modules)
print("looked everywhere")
