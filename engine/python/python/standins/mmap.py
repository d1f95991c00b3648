"""Enough of `mmap` for libraries to import it, as `rich.progress` does for an annotation."""

import errno

ACCESS_DEFAULT, ACCESS_READ, ACCESS_WRITE, ACCESS_COPY = range(4)
PROT_READ, PROT_WRITE = MAP_SHARED, MAP_PRIVATE = 1, 2
PAGESIZE = ALLOCATIONGRANULARITY = 4096

error = OSError


class mmap:
    def __init__(self, *args: object, **kwargs: object) -> None:
        raise OSError(errno.ENODEV, "files cannot be mapped here; use open() with seek and read")
