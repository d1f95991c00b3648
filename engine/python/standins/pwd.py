"""The user database, which holds the sandbox's one user."""

from _heimdall.posix_extras import USER, USER_ID, record

struct_passwd = record("struct_passwd", "pw_name pw_passwd pw_uid pw_gid pw_gecos pw_dir pw_shell")
_ENTRY = struct_passwd((USER, "x", USER_ID, USER_ID, "", "/workspace", "/bin/bash"))


def getpwuid(uid: int, /) -> object:
    if uid != USER_ID:
        raise KeyError(f"getpwuid(): uid not found: {uid}")
    return _ENTRY


def getpwnam(name: str, /) -> object:
    if name != USER:
        raise KeyError(f"getpwnam(): name not found: {name!r}")
    return _ENTRY


def getpwall() -> list[object]:
    return [_ENTRY]
