"""The lock that `multiprocessing` builds on. Every interpreter of the session can hold it."""

from __future__ import annotations

from _thread import get_ident

import _heimdall_sharing as sharing

RECURSIVE = 0

flags: dict[str, int] = {}


def sem_unlink(name: str, /) -> None:
    """A lock loses its name with its last holder."""


class SemLock:
    SEM_VALUE_MAX = 2**31 - 1
    # With a name, `multiprocessing` would start a process to remove that later.
    name = None

    def __init__(self, kind: int, value: int | None, maxvalue: int, name: str, unlink: bool) -> None:
        if value is not None and not 0 <= value <= self.SEM_VALUE_MAX:
            raise OSError(22, "Invalid argument")
        self.handle, self.kind, self.maxvalue = name, kind, maxvalue
        self._semaphore = sharing.semaphore(name, value)
        self._held, self._holder = 0, 0

    @classmethod
    def _rebuild(cls, handle: str, kind: int, maxvalue: int, name: None, /) -> SemLock:
        return cls(kind, None, maxvalue, handle, False)

    def acquire(self, block: bool = True, timeout: float | None = None) -> bool:
        if not (self.kind == RECURSIVE and self._is_mine()) and not self._semaphore.acquire(timeout if block else 0):
            return False
        self._held, self._holder = self._held + 1, get_ident()
        return True

    def release(self) -> None:
        if self.kind == RECURSIVE and not self._is_mine():
            raise AssertionError("attempt to release recursive lock not owned by thread")
        self._held -= 1
        if (self.kind != RECURSIVE or not self._held) and not self._semaphore.release(self.maxvalue):
            self._held += 1
            raise ValueError("semaphore or lock released too many times")

    __enter__ = acquire

    def __exit__(self, *error: object) -> None:
        self.release()

    def _is_mine(self) -> bool:
        return self._held > 0 and self._holder == get_ident()

    def _count(self) -> int:
        return self._held

    def _get_value(self) -> int:
        return self._semaphore.value()

    def _is_zero(self) -> bool:
        return not self._semaphore.value()

    def _after_fork(self) -> None:
        self._held = 0
