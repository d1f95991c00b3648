"""The user database. It has the sandbox's one user, and root, whom programs expect to find."""

from _heimdall.posix_extras import USER, USER_ID, record

struct_passwd = record("struct_passwd", "pw_name pw_passwd pw_uid pw_gid pw_gecos pw_dir pw_shell")
_ENTRIES = [
    struct_passwd((name, "x", number, number, "", home, "/bin/bash"))
    for name, number, home in [("root", 0, "/root"), (USER, USER_ID, "/workspace")]
]


def getpwuid(uid: int, /) -> object:
    for entry in _ENTRIES:
        if entry.pw_uid == uid:
            return entry
    raise KeyError(f"getpwuid(): uid not found: {uid}")


def getpwnam(name: str, /) -> object:
    for entry in _ENTRIES:
        if entry.pw_name == name:
            return entry
    raise KeyError(f"getpwnam(): name not found: {name!r}")


def getpwall() -> list[object]:
    return list(_ENTRIES)
