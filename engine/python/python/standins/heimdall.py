"""The Rust functions that the program around this sandbox has added. `dir(heimdall)` lists them."""

from __future__ import annotations

import json
import posix

import _heimdall_native as native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_WRONG_ARGUMENTS = 2


def _run(command: list[bytes], given: bytes) -> tuple[int, str]:
    (child_in, to_child), (from_child, child_out) = posix.pipe(), posix.pipe()
    with open(to_child, "wb") as writer, open(from_child, "rb") as reader:
        try:
            child = native.spawn(command, [], b".", [0, child_in, 1, child_out, 2, child_out], False)
        finally:
            posix.close(child_in)
            posix.close(child_out)
        writer.write(given)
        writer.close()
        answer = reader.read().decode(errors="replace").strip()
    return posix.waitpid(child, 0)[1] >> 8, answer


def __dir__() -> list[str]:
    return _run([b"/bin/functions"], b"")[1].split() if posix.access("/bin/functions", posix.F_OK) else []


def __getattr__(name: str) -> Callable[..., object]:
    if name not in __dir__():
        raise AttributeError(f"there is no function {name!r}; those here are {__dir__()}")

    def function(*positional: object, **named: object) -> object:
        if positional and named:
            raise TypeError(f"{name}() takes its arguments all by position, or all by name")
        given = json.dumps(named or positional, allow_nan=False).encode()
        status, answer = _run([f"/bin/{name}".encode(), b"--json"], given)
        if status != 0:
            raise (TypeError if status == _WRONG_ARGUMENTS else RuntimeError)(answer.removeprefix("/bin/"))
        return json.loads(answer)

    function.__name__ = function.__qualname__ = name
    globals()[name] = function
    return function
