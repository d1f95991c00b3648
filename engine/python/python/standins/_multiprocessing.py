"""The lock that `multiprocessing` builds its queues on, so that its pool of threads works."""

import threading

flags: dict[str, int] = {}


def sem_unlink(name: str, /) -> None:
    """A lock has no name outside this process."""


class SemLock:
    SEM_VALUE_MAX = 2**31 - 1
    handle, name = 0, None

    def __init__(self, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> None:
        self.kind, self.maxvalue = kind, maxvalue
        self._value, self._held, self._holder = value, 0, 0
        self._changed = threading.Condition()

    def acquire(self, block: bool = True, timeout: float | None = None) -> bool:
        with self._changed:
            if not (self.kind == 0 and self._is_mine()):
                if not self._changed.wait_for(lambda: self._value > 0, timeout if block else 0):
                    return False
                self._value -= 1
            self._held, self._holder = self._held + 1, threading.get_ident()
            return True

    def release(self) -> None:
        with self._changed:
            if self._value >= self.maxvalue:
                raise ValueError("semaphore or lock released too many times")
            self._held -= 1
            if self.kind != 0 or not self._held:
                self._value += 1
                self._changed.notify()

    __enter__ = acquire

    def __exit__(self, *error: object) -> None:
        self.release()

    def _is_mine(self) -> bool:
        return self._held > 0 and self._holder == threading.get_ident()

    def _count(self) -> int:
        return self._held

    def _get_value(self) -> int:
        return self._value

    def _is_zero(self) -> bool:
        return not self._value
