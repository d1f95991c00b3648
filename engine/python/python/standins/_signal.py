"""Signal numbers and handlers. No signal comes from outside: a handler runs only on `raise_signal`."""

import sys

SIG_DFL, SIG_IGN, NSIG = 0, 1, 65
SIGHUP, SIGINT, SIGQUIT, SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGKILL, SIGUSR1 = range(1, 11)
SIGSEGV, SIGUSR2, SIGPIPE, SIGALRM, SIGTERM = range(11, 16)
SIGCHLD, SIGCONT, SIGSTOP, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGXCPU, SIGXFSZ = range(17, 26)
SIGVTALRM, SIGPROF, SIGWINCH, SIGIO, SIGPWR, SIGSYS = range(26, 32)


def default_int_handler(signalnum: int, frame: object, /) -> None:
    """Raise KeyboardInterrupt."""
    raise KeyboardInterrupt


_handlers: dict[int, object] = {SIGINT: default_int_handler, SIGPIPE: SIG_IGN}


def valid_signals() -> set[int]:
    """Return the valid signal numbers."""
    return set(range(1, NSIG))


def getsignal(signalnum: int, /) -> object:
    """Return the handler of a signal."""
    if not 0 < signalnum < NSIG:
        raise ValueError("signal number out of range")
    return _handlers.get(signalnum, SIG_DFL)


def signal(signalnum: int, handler: object, /) -> object:
    """Set the handler of a signal, and return the one before."""
    previous = getsignal(signalnum)
    if not callable(handler) and handler not in (SIG_DFL, SIG_IGN):
        raise TypeError("signal handler must be signal.SIG_IGN, signal.SIG_DFL, or a callable object")
    _handlers[signalnum] = handler
    return previous


def raise_signal(signalnum: int, /) -> None:
    """Run the handler of a signal."""
    handler = getsignal(signalnum)
    if callable(handler):
        handler(signalnum, sys._getframe(1))
    elif handler == SIG_DFL and signalnum not in (SIGCHLD, SIGCONT, SIGURG, SIGWINCH):
        sys.exit(128 + signalnum)


def set_wakeup_fd(fd: int, /, *, warn_on_full_buffer: bool = True) -> int:
    """Nothing ever needs waking."""
    return -1


def siginterrupt(signalnum: int, flag: bool, /) -> None:
    """No call is ever cut short by a signal."""
