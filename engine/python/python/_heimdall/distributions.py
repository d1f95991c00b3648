"""What `importlib.metadata` knows of a built-in library."""

from importlib.metadata import Distribution
from os import PathLike
from typing import NoReturn

import _heimdall_native as native


class BuiltIn(Distribution):
    def __init__(self, name: str, version: str) -> None:
        self._metadata = f"Name: {name}\nVersion: {version}\nSummary: Heimdall's own subset\n"

    def read_text(self, filename: str) -> str | None:
        return self._metadata if filename == "METADATA" else None

    def locate_file(self, path: str | PathLike[str]) -> NoReturn:
        raise FileNotFoundError(f"{self.name} is built in, and has no files")


def find_built_in(name: str) -> BuiltIn | None:
    version = native.library_version(name.lower())
    return None if version is None else BuiltIn(name.lower(), version)
