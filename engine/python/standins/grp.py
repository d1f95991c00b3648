"""The group database, which holds the sandbox's one group."""

from _heimdall.posix_extras import USER, USER_ID, record

struct_group = record("struct_group", "gr_name gr_passwd gr_gid gr_mem")
_ENTRY = struct_group((USER, "x", USER_ID, []))


def getgrgid(id: int) -> object:
    if id != USER_ID:
        raise KeyError(f"getgrgid(): gid not found: {id}")
    return _ENTRY


def getgrnam(name: str) -> object:
    if name != USER:
        raise KeyError(f"getgrnam(): name not found: {name!r}")
    return _ENTRY


def getgrall() -> list[object]:
    return [_ENTRY]
