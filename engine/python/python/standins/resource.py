"""What the process has used, and the limits that the shell's `ulimit` also shows. A limit is either kept or refused."""

from __future__ import annotations

from _operator import index as _index

import _heimdall_system as _system
from _heimdall.posix_extras import record as _record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

RLIMIT_CPU, RLIMIT_FSIZE, RLIMIT_DATA, RLIMIT_STACK, RLIMIT_CORE, RLIMIT_RSS, RLIMIT_NPROC, RLIMIT_NOFILE = range(8)
RLIMIT_MEMLOCK, RLIMIT_AS, RLIMIT_OFILE = 8, 9, RLIMIT_NOFILE
RLIMIT_SIGPENDING, RLIMIT_MSGQUEUE, RLIMIT_NICE, RLIMIT_RTPRIO, RLIMIT_RTTIME = range(11, 16)
RUSAGE_CHILDREN, RUSAGE_SELF, RUSAGE_THREAD = -1, 0, 1
RLIM_INFINITY = -1

_UNLIMITED = (1 << 64) - 1
# The letter that `ulimit` has for each resource, and those that it counts in KiB.
_LETTERS, _IN_KIB = b"tfdscmunlvxiqerR", b"dscmlv"
# What cannot be counted for one script, since all share a process.
_UNCOUNTED = b"dstuv"
_FIRST = {RLIMIT_STACK: 8 << 20, RLIMIT_MEMLOCK: 8 << 20, RLIMIT_MSGQUEUE: 819_200}
_FIRST |= dict.fromkeys([RLIMIT_CORE, RLIMIT_NICE, RLIMIT_RTPRIO], 0)
_MAX_OPEN_FILES = 524_288

error = OSError
struct_rusage = _record(
    "resource.struct_rusage",
    "ru_utime ru_stime ru_maxrss ru_ixrss ru_idrss ru_isrss ru_minflt ru_majflt ru_nswap ru_inblock ru_oublock "
    "ru_msgsnd ru_msgrcv ru_nsignals ru_nvcsw ru_nivcsw",
)


def getrusage(who: int, /) -> Any:
    """Return what the process or the thread has used. Children are threads, so they count with the process."""
    if _index(who) not in (RUSAGE_CHILDREN, RUSAGE_SELF, RUSAGE_THREAD):
        raise ValueError("invalid who parameter")
    return struct_rusage([0.0, 0.0, *[0] * 14] if who == RUSAGE_CHILDREN else _system.usage(who))


def getpagesize() -> int:
    """Return the bytes in a page of memory."""
    return 4096


def _letter_and_unit(resource: int) -> tuple[int, int]:
    if not 0 <= _index(resource) < len(_LETTERS):
        raise ValueError("invalid resource specified")
    return _LETTERS[resource], 1024 if _LETTERS[resource] in _IN_KIB else 1


def _limits(resource: int) -> tuple[int, int]:
    letter, unit = _letter_and_unit(resource)
    if pair := _system.get_limit(letter):
        return min(pair[0] * unit, _UNLIMITED), min(pair[1] * unit, _UNLIMITED)
    if resource == RLIMIT_NOFILE:
        return (most := _system.session_limits()[0]), max(most, _MAX_OPEN_FILES)
    return _FIRST.get(resource, _UNLIMITED), _UNLIMITED


def getrlimit(resource: int, /) -> tuple[int, ...]:
    """Return the soft and the hard limit."""
    return tuple(RLIM_INFINITY if limit == _UNLIMITED else limit for limit in _limits(resource))


def setrlimit(resource: int, limits: Iterable[int], /) -> None:
    """Set the soft and the hard limit."""
    letter, unit = _letter_and_unit(resource)
    if len(pair := [_index(limit) for limit in limits]) != 2:
        raise ValueError("expected a tuple of 2 integers")
    if any(abs(limit) > _UNLIMITED for limit in pair):
        raise OverflowError("Python int too large to convert to C rlim_t")
    soft, hard = (limit & _UNLIMITED for limit in pair)
    if soft > hard:
        raise ValueError("current limit exceeds maximum limit")
    if hard > _limits(resource)[1]:
        raise ValueError("not allowed to raise maximum limit")
    # The session's own limit sees to it that one on memory that is no lower holds.
    lowest = _system.session_limits()[1] if letter in b"dv" else _FIRST.get(resource, _UNLIMITED)
    if letter in _UNCOUNTED and soft < lowest:
        raise ValueError("this limit cannot be enforced, since all scripts share one process")
    _system.set_limit(letter, *(limit if limit == _UNLIMITED else limit // unit for limit in (soft, hard)))
