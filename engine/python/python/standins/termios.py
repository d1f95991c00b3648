"""The settings of terminals. No descriptor has any, so each function fails as it does on a pipe."""

from __future__ import annotations

import errno as _errno
import posix as _posix

from _heimdall.posix_extras import descriptor_of as _descriptor_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

# Linux's values.
TCSANOW, TCSADRAIN, TCSAFLUSH = TCIFLUSH, TCOFLUSH, TCIOFLUSH = range(3)
TCOOFF, TCOON, TCIOFF, TCION = range(4)
IGNBRK, BRKINT, IGNPAR, PARMRK, INPCK, ISTRIP, INLCR, IGNCR = (1 << bit for bit in range(8))
ICRNL, IUCLC, IXON, IXANY, IXOFF, IMAXBEL, IUTF8 = (1 << bit for bit in range(8, 15))
OPOST, OLCUC, ONLCR, OCRNL, ONOCR, ONLRET, OFILL, OFDEL = (1 << bit for bit in range(8))
CS5, CS6, CS7, CS8, CSIZE, CBAUD, CRTSCTS = 0, 16, 32, 48, 48, 4111, 1 << 31
CSTOPB, CREAD, PARENB, PARODD, HUPCL, CLOCAL = (1 << bit for bit in range(6, 12))
ISIG, ICANON, XCASE, ECHO, ECHOE, ECHOK, ECHONL, NOFLSH = (1 << bit for bit in range(8))
TOSTOP, ECHOCTL, ECHOPRT, ECHOKE, FLUSHO, PENDIN, IEXTEN = (1 << bit for bit in (8, 9, 10, 11, 12, 14, 15))
VINTR, VQUIT, VERASE, VKILL, VEOF, VTIME, VMIN, VSWTC, VSTART, VSTOP, VSUSP, VEOL = range(12)
VREPRINT, VDISCARD, VWERASE, VLNEXT, VEOL2 = range(12, 17)
NCCS, CEOF, CEOL, CERASE, CINTR, CKILL, CQUIT, CSTART, CSTOP, CSUSP = 32, 4, 0, 127, 3, 21, 28, 17, 19, 26
B0, B50, B75, B110, B134, B150, B200, B300, B600, B1200, B1800, B2400, B4800, B9600, B19200, B38400 = range(16)
B57600, B115200, B230400, B460800 = range(4097, 4101)
TCGETS, TCSETS, TCSETSW, TCSETSF = range(21505, 21509)
TIOCEXCL, TIOCNXCL, TIOCSCTTY, TIOCGPGRP, TIOCSPGRP, TIOCOUTQ, TIOCSTI, TIOCGWINSZ, TIOCSWINSZ = range(21516, 21525)
FIONREAD, TIOCINQ, FIONBIO, TIOCNOTTY, FIONCLEX, FIOCLEX = 21531, 21531, 21537, 21538, 21584, 21585


class error(Exception):
    pass


def _refuse(fd: Any) -> NoReturn:
    try:
        _posix.fstat(_descriptor_of(fd))
    except OSError as failure:
        raise error(*failure.args) from None
    raise error(_errno.ENOTTY, "Inappropriate ioctl for device")


def tcgetattr(fd: Any, /) -> NoReturn:
    """Return a terminal's settings."""
    _refuse(fd)


def tcsetattr(fd: Any, when: int, attributes: list[Any], /) -> NoReturn:
    """Change a terminal's settings."""
    _refuse(fd)


def tcgetwinsize(fd: Any, /) -> NoReturn:
    """Return a terminal's rows and columns."""
    _refuse(fd)


def tcsetwinsize(fd: Any, winsize: tuple[int, int], /) -> NoReturn:
    """Change a terminal's rows and columns."""
    _refuse(fd)


def tcdrain(fd: Any, /) -> NoReturn:
    """Wait until a terminal has sent its output."""
    _refuse(fd)


def tcflush(fd: Any, queue: int, /) -> NoReturn:
    """Drop what waits in a terminal's queue."""
    _refuse(fd)


def tcflow(fd: Any, action: int, /) -> NoReturn:
    """Suspend or resume a terminal."""
    _refuse(fd)


def tcsendbreak(fd: Any, duration: int, /) -> NoReturn:
    """Send a break."""
    _refuse(fd)
