"""Enough of sockets for libraries to import, and for an event loop to wake itself. There is no network."""

from __future__ import annotations

import errno as _errno
import posix as _posix
from _stat import S_ISSOCK as _is_socket

import _heimdall_native as _native
import _heimdall_system as _system

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

AF_UNSPEC, AF_UNIX, AF_INET, AF_INET6 = 0, 1, 2, 10
SOCK_STREAM, SOCK_DGRAM, SOCK_RAW = 1, 2, 3
SOL_SOCKET, SO_REUSEADDR, SO_ERROR, SO_BROADCAST, SO_SNDBUF, SO_RCVBUF, SO_KEEPALIVE = 1, 2, 4, 6, 7, 8, 9
IPPROTO_IP, IPPROTO_TCP, IPPROTO_UDP, IPPROTO_IPV6, TCP_NODELAY = 0, 6, 17, 41, 1
SHUT_RD, SHUT_WR, SHUT_RDWR = range(3)
AI_PASSIVE, MSG_PEEK, SOMAXCONN = 1, 2, 4096
has_ipv6 = False
error, timeout = OSError, TimeoutError

_default_timeout: float | None = None


class gaierror(OSError):
    pass


class herror(OSError):
    pass


def _no_network(*args: object, **kwargs: object) -> NoReturn:
    raise OSError(_errno.ENETUNREACH, "the sandbox has no network: ask the user to put the data in the workspace")


getaddrinfo = getnameinfo = gethostbyname = gethostbyname_ex = gethostbyaddr = getservbyname = _no_network


class socket:
    """One end of a `socketpair`."""

    __slots__ = ("_descriptor", "_timeout")
    proto = 0

    def __init__(self, family: int = -1, type: int = -1, proto: int = -1, fileno: int | None = None) -> None:
        self._descriptor = -1
        self._timeout: float | None = None
        if fileno is None or not _is_socket(_posix.fstat(fileno).st_mode):
            _no_network()
        self._descriptor = fileno

    @property
    def family(self) -> int:
        return AF_UNIX

    @property
    def type(self) -> int:
        return SOCK_STREAM

    def fileno(self) -> int:
        return self._descriptor

    def detach(self) -> int:
        descriptor, self._descriptor = self._descriptor, -1
        return descriptor

    def close(self) -> None:
        if (descriptor := socket.detach(self)) >= 0:
            _posix.close(descriptor)

    def __del__(self) -> None:
        try:  # noqa: SIM105
            socket.close(self)
        except OSError:
            pass  # Its script has ended, and closed it.

    def gettimeout(self) -> float | None:
        return self._timeout

    def settimeout(self, seconds: float | None, /) -> None:
        self._timeout = seconds
        _posix.set_blocking(self._descriptor, seconds != 0)

    def setblocking(self, blocking: bool, /) -> None:
        socket.settimeout(self, None if blocking else 0.0)

    def getsockname(self) -> str:
        return ""

    getpeername = getsockname

    def recv(self, size: int, /) -> bytes:
        if not _native.wait_readable(self._descriptor, self._timeout):
            raise TimeoutError("timed out") if self._timeout else BlockingIOError(_errno.EAGAIN, "no data yet")
        return _posix.read(self._descriptor, size)

    def send(self, data: bytes, /) -> int:
        return _posix.write(self._descriptor, data[:4096])

    def sendall(self, data: bytes, /) -> None:
        rest = memoryview(data).cast("B")
        while rest:
            rest = rest[_posix.write(self._descriptor, rest) :]


SocketType = socket


def socketpair(family: int = AF_UNIX, type: int = SOCK_STREAM, proto: int = 0, /) -> tuple[socket, socket]:
    first, second = _system.socketpair()
    return socket(fileno=first), socket(fileno=second)


def gethostname() -> str:
    return "heimdall"


def getdefaulttimeout() -> float | None:
    return _default_timeout


def setdefaulttimeout(seconds: float | None, /) -> None:
    global _default_timeout
    _default_timeout = seconds
