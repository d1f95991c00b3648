"""Paths, open files and compression."""

from __future__ import annotations

import io
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._types import Compression, File


COMPRESSIONS = {
    ".tar": "tar",
    ".tar.gz": "tar",
    ".tar.bz2": "tar",
    ".tar.xz": "tar",
    ".gz": "gzip",
    ".bz2": "bz2",
    ".zip": "zip",
    ".xz": "xz",
    ".zst": "zstd",
}
CODECS = {"gzip": "gzip", "bz2": "bz2", "xz": "lzma", "zstd": "compression.zstd"}


def path_of(source: Any) -> Any:
    return os.path.expanduser(os.fspath(source)) if isinstance(source, (str, os.PathLike)) else None


def compression_of(compression: Compression, path: File) -> tuple[Any, dict[str, Any]]:
    options = dict(compression) if isinstance(compression, dict) else {"method": compression}
    method = options.pop("method")
    if method == "infer":
        method = next((name for suffix, name in COMPRESSIONS.items() if path and path.lower().endswith(suffix)), None)
    if method not in (None, *COMPRESSIONS.values()):
        raise ValueError(f"Unrecognized compression type: {method}")
    return method, options


def only_member(names: list[str], kind: str) -> str:
    if len(names) != 1:
        raise ValueError(
            f"Multiple files found in {kind} file. Only one file per {kind}: {names}"
            if names
            else f"Zero files found in {kind} file"
        )
    return names[0]


def open_source(source: Any, compression: Compression = None) -> tuple[Any, bool]:
    """A file to read, and whether it is ours to close."""
    import contextlib
    import importlib
    import tarfile
    import zipfile

    path = path_of(source)
    if path is None and not hasattr(source, "read"):
        raise ValueError(f"Invalid file path or buffer object type: {type(source)}")
    method, _ = compression_of(compression, path)
    if path is None:
        file = source
    elif path.startswith(("http://", "https://", "ftp://", "file://")):
        file = importlib.import_module("urllib.request").urlopen(path)
    else:
        file = open(path, "rb")  # noqa: SIM115
    if method is None:
        return file, path is not None
    with file if path else contextlib.nullcontext():
        packed = io.BytesIO(file.read())
    if method == "zip":
        return (archive := zipfile.ZipFile(packed)).open(only_member(archive.namelist(), "ZIP")), True
    if method == "tar":
        return (bundle := tarfile.open(fileobj=packed)).extractfile(only_member(bundle.getnames(), "TAR")), True
    return importlib.import_module(CODECS[method]).open(packed), True


def is_plain_file(file: Any) -> bool:
    return type(file) is io.BufferedReader and type(file.raw) is io.FileIO and file.seekable()


def rest_of(file: Any) -> Any:
    """A read of a known size fills one buffer, where an open-ended one joins many and needs twice the memory."""
    if not is_plain_file(file):
        return file.read()
    data = file.read(max(os.fstat(file.fileno()).st_size - file.tell(), 0))
    return data + more if (more := file.read()) else data


def read_all(source: Any, compression: Compression = None) -> Any:
    file, is_ours = open_source(source, compression)
    try:
        return rest_of(file)
    finally:
        if is_ours:
            file.close()


def packed(data: bytes, method: str, options: Any, path: File) -> bytes:
    import importlib
    import tarfile
    import zipfile

    if method in CODECS:
        return bytes(importlib.import_module(CODECS[method]).compress(data, **options))
    name, out = (
        options.pop("archive_name", None) or os.path.basename(path or method).rpartition(f".{method}")[0] or method,
        io.BytesIO(),
    )
    if method == "zip":
        with zipfile.ZipFile(out, "w", **{"compression": zipfile.ZIP_DEFLATED} | options) as archive:
            archive.writestr(name, data)
    else:
        with tarfile.open(fileobj=out, mode="w:" + (path or "").rpartition(".tar")[2].lstrip("."), **options) as bundle:  # type: ignore[call-overload]
            member = tarfile.TarInfo(name)
            member.size = len(data)
            bundle.addfile(member, io.BytesIO(data))
    return out.getvalue()


def write_all(data: bytes, target: Any, compression: Compression = None, mode: str = "w") -> Any:
    path = path_of(target)
    method, options = compression_of(compression, path)
    data = data if method is None else packed(data, method, options, path)
    if path is None:
        return target.write(data) and None
    if not os.path.isdir(folder := os.path.dirname(path) or "."):
        raise OSError(f"Cannot save file into a non-existent directory: '{folder}'")
    with open(path, f"{mode[0]}b") as file:
        file.write(data)
    return None


def is_binary(target: Any) -> bool:
    return (
        path_of(target) is not None
        or isinstance(target, (io.RawIOBase, io.BufferedIOBase))
        or "b" in str(getattr(target, "mode", ""))
    )


def deliver(
    text: str,
    target: Any,
    encoding: str | None = None,
    mode: str = "w",
    compression: Compression = None,
    errors: str = "strict",
) -> Any:
    """Writes the text, or gives it if there is nowhere to."""
    if target is None:
        return text
    if not is_binary(target):
        target.write(text)
        return None
    data, path = text.encode(encoding or "utf-8", errors), path_of(target)
    # A byte-order mark goes only at the start of a file.
    if mode[0] == "a" and path and os.path.exists(path) and os.path.getsize(path):
        data = data.removeprefix("".encode(encoding or "utf-8"))
    return write_all(data, target, compression, mode)
