"""The group database. It has the sandbox's one group, and root's, which programs expect to find."""

from _heimdall.posix_extras import USER, USER_ID, record

struct_group = record("struct_group", "gr_name gr_passwd gr_gid gr_mem")
_ENTRIES = [struct_group(("root", "x", 0, [])), struct_group((USER, "x", USER_ID, []))]


def getgrgid(id: int) -> object:
    for entry in _ENTRIES:
        if entry.gr_gid == id:
            return entry
    raise KeyError(f"getgrgid(): gid not found: {id}")


def getgrnam(name: str) -> object:
    for entry in _ENTRIES:
        if entry.gr_name == name:
            return entry
    raise KeyError(f"getgrnam(): name not found: {name!r}")


def getgrall() -> list[object]:
    return list(_ENTRIES)
