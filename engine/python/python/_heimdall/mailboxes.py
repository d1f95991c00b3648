"""What `multiprocessing` does with sockets that listen or carry descriptors, between this session's interpreters."""

import errno
import os
from multiprocessing import connection

import _heimdall_sharing as sharing
import _heimdall_system as system

Address = str | tuple[str, int]

# Each keeps its descriptor open until the other side has taken it.
parcels_on_their_way: list[sharing.Mailbox] = []


def name_of(address: Address) -> str:
    """There is one host, under whatever name."""
    return f"port {address[1]}" if isinstance(address, tuple) else f"path {address}"


def find(address: Address) -> sharing.Mailbox | None:
    try:
        mailbox = sharing.mailbox(name_of(address), False)
    except FileNotFoundError:
        return None
    return None if mailbox.count() is None else mailbox


class Listener:
    def __init__(self, address: Address, family: str, backlog: int = 1) -> None:
        if isinstance(address, tuple) and address[1] == 0:
            address = address[0], next(port for port in range(32768, 61000) if find((address[0], port)) is None)
        if find(address) is not None:
            raise OSError(errno.EADDRINUSE, "Address already in use")
        self._address, self._last_accepted = address, None
        self._mailbox = sharing.mailbox(name_of(address), True)
        self._owner = connection.Connection(self._mailbox.own())

    def accept(self) -> object:
        return connection.Connection(self._mailbox.take())

    def close(self) -> None:
        self._owner.close()


def connect(address: Address) -> object:
    if (mailbox := find(address)) is None:
        raise ConnectionRefusedError(errno.ECONNREFUSED, "Connection refused: no Python of this sandbox listens there")
    ours, theirs = system.socketpair()
    end: object = connection.Connection(ours)
    try:
        mailbox.post(theirs)
    finally:
        os.close(theirs)
    return end


class Parcel:
    """A descriptor inside a pickle."""

    def __init__(self, descriptor: int) -> None:
        self.name = f"parcel {os.urandom(16).hex()}"
        mailbox = sharing.mailbox(self.name, True)
        mailbox.post(descriptor)
        parcels_on_their_way[:] = [*(other for other in parcels_on_their_way if other.count()), mailbox]

    def detach(self) -> int:
        return sharing.mailbox(self.name, False).take()
