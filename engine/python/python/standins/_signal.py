"""Signal numbers and handlers. A signal comes from a timer, this script or its parent, never from the host."""

from __future__ import annotations

import posix as _posix
import sys as _sys
import time as _time
from _operator import index as _index

import _heimdall_system as _system

SIG_DFL, SIG_IGN, NSIG = 0, 1, 65
SIGHUP, SIGINT, SIGQUIT, SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGKILL, SIGUSR1 = range(1, 11)
SIGSEGV, SIGUSR2, SIGPIPE, SIGALRM, SIGTERM, SIGSTKFLT = range(11, 17)
SIGCHLD, SIGCONT, SIGSTOP, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGXCPU, SIGXFSZ = range(17, 26)
SIGVTALRM, SIGPROF, SIGWINCH, SIGIO, SIGPWR, SIGSYS = range(26, 32)
SIGIOT, SIGCLD, SIGPOLL, SIGRTMIN, SIGRTMAX = SIGABRT, SIGCHLD, SIGIO, 34, 64
ITIMER_REAL, ITIMER_VIRTUAL, ITIMER_PROF = range(3)

_DESCRIPTIONS = (
    "Hangup,Interrupt,Quit,Illegal instruction,Trace/breakpoint trap,Aborted,Bus error,Floating point exception,Killed,"
    "User defined signal 1,Segmentation fault,User defined signal 2,Broken pipe,Alarm clock,Terminated,Stack fault,"
    "Child exited,Continued,Stopped (signal),Stopped,Stopped (tty input),Stopped (tty output),Urgent I/O condition,"
    "CPU time limit exceeded,File size limit exceeded,Virtual timer expired,Profiling timer expired,Window changed,"
    "I/O possible,Power failure,Bad system call"
).split(",")


class ItimerError(OSError):
    __module__ = "signal"


def default_int_handler(signalnum: int, frame: object, /) -> None:
    """Raise KeyboardInterrupt."""
    raise KeyboardInterrupt


_handlers: dict[int, object] = {SIGINT: default_int_handler, SIGPIPE: SIG_IGN}
_wakeup_fd = -1
_delivered = 0


def _checked(signalnum: int) -> int:
    if not 0 < _index(signalnum) < NSIG:
        raise ValueError("signal number out of range")
    return _index(signalnum)


def _deliver(signalnum: int) -> None:
    """The main thread calls this wherever it was."""
    global _delivered
    _delivered += 1
    if _wakeup_fd >= 0:
        try:  # noqa: SIM105
            _posix.write(_wakeup_fd, bytes([signalnum]))
        except OSError:
            pass
    frame = _sys._getframe(0).f_back
    while frame is not None and frame.f_globals is globals():
        frame = frame.f_back
    if callable(handler := _handlers.get(signalnum)):
        handler(signalnum, frame)


def valid_signals() -> set[int]:
    """Return the valid signal numbers."""
    return {*range(1, SIGSYS + 1), *range(SIGRTMIN, NSIG)}


def strsignal(signalnum: int, /) -> str | None:
    """Return the system's words for a signal."""
    if _checked(signalnum) >= SIGRTMIN:
        return f"Real-time signal {signalnum - SIGRTMIN}"
    return _DESCRIPTIONS[signalnum - 1] if signalnum <= SIGSYS else None


def getsignal(signalnum: int, /) -> object:
    """Return the handler of a signal."""
    return _handlers.get(_checked(signalnum), SIG_DFL)


def signal(signalnum: int, handler: object, /) -> object:
    """Set the handler of a signal, and return the one before."""
    if not _system.is_main_thread():
        raise ValueError("signal only works in main thread of the main interpreter")
    previous = getsignal(signalnum)
    if not callable(handler) and handler not in (SIG_DFL, SIG_IGN):
        raise TypeError("signal handler must be signal.SIG_IGN, signal.SIG_DFL, or a callable object")
    if signalnum in (SIGKILL, SIGSTOP):
        raise OSError(22, "Invalid argument")
    _handlers[_index(signalnum)] = handler
    _system.set_disposition(signalnum, 2 if callable(handler) else int(handler == SIG_IGN))
    return previous


def raise_signal(signalnum: int, /) -> None:
    """Send a signal to this script."""
    _posix.kill(_posix.getpid(), signalnum)


def _timer(which: int, seconds: float | None, interval: float) -> tuple[float, float]:
    try:
        return _system.timer(_index(which) % 256, None if seconds is None else seconds + 0.0, interval + 0.0)
    except OSError as error:
        raise ItimerError(*error.args) from None


def setitimer(which: int, seconds: float, interval: float = 0.0, /) -> tuple[float, float]:
    """Raise the timer's signal after so many seconds, and then at every interval. Return its old setting."""
    return _timer(which, seconds + 0.0, interval)


def getitimer(which: int, /) -> tuple[float, float]:
    """Return the seconds that a timer has left, and its interval."""
    return _timer(which, None, 0.0)


def alarm(seconds: int, /) -> int:
    """Raise SIGALRM after so many seconds. Return the seconds that the alarm before had left."""
    left = setitimer(ITIMER_REAL, _index(seconds) % (1 << 32))[0]
    return max(round(left), 1) if left else 0


def pause() -> None:
    """Wait until a handler has run."""
    before = _delivered
    while _delivered == before:
        _time.sleep(0.005)


def set_wakeup_fd(fd: int, /, *, warn_on_full_buffer: bool = True) -> int:
    """Have each signal's number written to a descriptor. Return the one before."""
    global _wakeup_fd
    if not _system.is_main_thread():
        raise ValueError("set_wakeup_fd only works in main thread of the main interpreter")
    if fd != -1 and _posix.get_blocking(fd):
        raise ValueError(f"the fd {fd} must be in non-blocking mode")
    previous, _wakeup_fd = _wakeup_fd, fd
    return previous


def siginterrupt(signalnum: int, flag: bool, /) -> None:
    """Python goes on with a call after a handler either way."""
    _checked(signalnum)
