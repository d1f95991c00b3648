"""Arrays as bytes: buffers, `.npy` and `.npz`."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import nullcontext

import _numpy

import numpy as np
from numpy._arguments import product, unsupported
from numpy._dispatch import dispatched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import ArrayLike, DTypeLike


MAGIC = b"\x93NUMPY"
COMPRESSORS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}


def opened(file: Any, mode: str, suffix: str = "") -> Any:
    """A stream that is given stays open."""
    if not isinstance(file, (str, os.PathLike)):
        return nullcontext(file)
    path = os.fspath(file).removesuffix(suffix) + suffix
    module = COMPRESSORS.get(os.path.splitext(path)[1])
    return (__import__(module).open if module else open)(path, mode)


def frombuffer(buffer: Any, dtype: DTypeLike = float, count: Any = -1, offset: int = 0) -> np.ndarray:
    is_big_endian = isinstance(dtype, str) and dtype.startswith(">")
    view, dtype = memoryview(buffer), np.dtype(dtype[1:] if is_big_endian else dtype)
    if not 0 <= offset <= view.nbytes:
        raise ValueError(f"offset must be non-negative and no greater than buffer length ({view.nbytes})")
    if count < 0 and (view.nbytes - offset) % dtype.itemsize:
        raise ValueError("buffer size must be a multiple of element size")
    if count * dtype.itemsize > view.nbytes - offset:
        raise ValueError("buffer is smaller than requested size")
    a: np.ndarray = _numpy.from_bytes(view)[offset : None if count < 0 else offset + count * dtype.itemsize].view(dtype)
    a = a.byteswap() if is_big_endian else a
    # It is a copy, so a write would not reach the buffer.
    a._allow_writes(False)
    return a


def fromfile(file: Any, dtype: DTypeLike = float, count: Any = -1, sep: str = "", offset: int = 0) -> np.ndarray:
    with opened(file, "rb") as stream:
        if sep:
            data = stream.read()
            return np.fromstring(data if isinstance(data, str) else data.decode(), dtype, count, sep=sep)
        stream.seek(offset, os.SEEK_CUR)
        size = frombuffer(b"", dtype).itemsize
        data = stream.read(-1 if count < 0 else count * size)
    return frombuffer(data, dtype, len(data) // size).copy()


def write_array(stream: Any, a: ArrayLike, allow_pickle: bool = True) -> None:
    if a.dtype.hasobject and not allow_pickle:
        raise ValueError("Object arrays cannot be saved when allow_pickle=False")
    descr = a.dtype.descr if a.dtype.names else a.dtype.str
    header = f"{{'descr': {descr!a}, 'fortran_order': False, 'shape': {a.shape}, }}".encode()
    # Room for the first axis to grow, and then the data starts at a multiple of 64.
    header += b" " * (21 - len(str(a.shape[0])) if a.ndim else 0)
    header += b" " * (64 - (len(header) + 11) % 64) + b"\n"
    stream.write(MAGIC + b"\x01\x00" + len(header).to_bytes(2, "little") + header)
    if a.dtype.hasobject:
        import pickle

        pickle.dump(a, stream, 4)
    else:
        stream.write(a.tobytes())


def read_array(stream: Any, allow_pickle: Any) -> Any:
    import ast
    import pickle

    version = stream.read(8)[6]
    header = ast.literal_eval(stream.read(int.from_bytes(stream.read(2 if version == 1 else 4), "little")).decode())
    if header["descr"] == "|O":
        if not allow_pickle:
            raise ValueError("Object arrays cannot be loaded when allow_pickle=False")
        return pickle.load(stream)
    size = product(header["shape"]) * frombuffer(b"", header["descr"]).itemsize
    if len(data := stream.read(size)) < size:
        raise ValueError(f"Failed to read all data for array. Expected {size} bytes, got {len(data)}")
    a = frombuffer(data, header["descr"]).reshape(header["shape"], order="F" if header["fortran_order"] else "C")
    a._allow_writes(True)
    return a


@dispatched("arr")
def save(file: Any, arr: ArrayLike, allow_pickle: bool = True) -> None:
    with opened(file, "wb", ".npy") as stream:
        write_array(stream, np.asarray(arr), allow_pickle)


def write_archive(file: Any, args: Any, named: Any, is_compressed: Any) -> None:
    import zipfile

    allow_pickle, method = (
        named.pop("allow_pickle", True),
        zipfile.ZIP_DEFLATED if is_compressed else zipfile.ZIP_STORED,
    )
    with opened(file, "wb", ".npz") as stream, zipfile.ZipFile(stream, "w", method) as archive:
        for name, a in (named | {f"arr_{n}": a for n, a in enumerate(args)}).items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                write_array(member, np.asarray(a), allow_pickle)


@dispatched("args")
def savez(file: Any, *args: Any, **kwds: Any) -> None:
    write_archive(file, args, kwds, False)


@dispatched("args")
def savez_compressed(file: Any, *args: Any, **kwds: Any) -> None:
    write_archive(file, args, kwds, True)


class NpzFile(Mapping[str, "Any"]):
    def __init__(self, file: Any, allow_pickle: Any) -> None:
        import zipfile

        self.zip, self.allow_pickle = zipfile.ZipFile(file), allow_pickle
        self.files = [name.removesuffix(".npy") for name in self.zip.namelist()]

    def __getitem__(self, name: str) -> Any:
        if name not in self.files:
            raise KeyError(f"{name} is not a file in the archive")
        with self.zip.open(f"{name}.npy") as member:
            return read_array(member, self.allow_pickle)

    def __iter__(self) -> Any:
        return iter(self.files)

    def __len__(self) -> int:
        return len(self.files)

    def __repr__(self) -> str:
        return f"NpzFile {self.zip.filename or 'object'!r} with keys: {', '.join(self.files)}"

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def close(self) -> None:
        self.zip.close()


def load(file: Any, mmap_mode: Any = None, allow_pickle: bool = False) -> Any:
    if mmap_mode not in (None, "r", "c", "r+"):
        raise unsupported(f"load(mmap_mode={mmap_mode!r})")
    with opened(file, "rb") as stream:
        start = stream.read(len(MAGIC))
        if not start:
            raise EOFError("No data left in file")
        stream.seek(-len(start), os.SEEK_CUR)
        if start == MAGIC:
            found = read_array(stream, allow_pickle)
            if mmap_mode is None:
                return found
            order = "C" if found.flags.c_contiguous else "F"
            return np.memmap(file, found.dtype, mmap_mode, stream.tell() - found.nbytes, found.shape, order)
        if start.startswith(b"PK"):
            return NpzFile(file, allow_pickle)
        if not allow_pickle:
            raise ValueError(
                "This file is neither .npy nor .npz. If it is a pickle that you trust, pass allow_pickle=True."
            )
        import pickle

        return pickle.load(stream)
