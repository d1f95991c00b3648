"""Changes to modules of the standard library, each made when its module is imported."""

from __future__ import annotations

import _io

import _heimdall_native as native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any, NoReturn

NO_PROCESSES = (
    "the sandbox has no processes: use concurrent.futures.ThreadPoolExecutor or multiprocessing.pool.ThreadPool"
)


def built_in_zones(common: Any) -> None:
    def load_tzdata(key: str) -> _io.BytesIO:
        if (data := native.time_zone(key.encode(errors="replace"))) is None:
            raise common.ZoneInfoNotFoundError(f"No time zone found with key {key}")
        return _io.BytesIO(data)

    common.load_tzdata = load_tzdata


def built_in_zone_names(tzpath: Any) -> None:
    def available_timezones() -> set[str]:
        """Return the keys of all time zones."""
        return set(native.time_zone_names())

    tzpath.available_timezones = available_timezones


def built_in_distributions(metadata: Any) -> None:
    find = metadata.Distribution.from_name.__func__

    def from_name(cls: Any, name: str) -> Any:
        if (version := native.library_version(name.lower())) is None:
            return find(cls, name)
        text = f"Name: {name.lower()}\nVersion: {version}\nSummary: Heimdall's own subset\n"

        class BuiltIn(metadata.Distribution):  # type: ignore[misc]
            def read_text(self, filename: str) -> str | None:
                return text if filename == "METADATA" else None

            def locate_file(self, path: str) -> NoReturn:
                raise FileNotFoundError(f"{name} is built in, and has no files")

        return BuiltIn()

    metadata.Distribution.from_name = classmethod(from_name)


def native_decimal(decimal: Any) -> None:
    helpers = decimal.Decimal, decimal._current_context_var.get, decimal.Inexact, decimal.Rounded
    native.accelerate_decimal(decimal.Decimal, helpers)


def no_processes(process: Any) -> None:
    def start(self: object) -> NoReturn:
        raise OSError(NO_PROCESSES)

    process.BaseProcess.start = start


def source_of_cells(pdb: Any) -> None:
    """All cells share one file name, so pdb cannot find their lines by that."""
    import linecache

    def with_source(frame: FrameType | None, action: Callable[[], object]) -> object:
        lines = vars(linecache)["_getlines_from_code"](frame.f_code) if frame else None
        if not frame or not lines or frame.f_code.co_filename in linecache.cache:
            return action()
        name = frame.f_code.co_filename
        linecache.cache[name] = (0, None, lines, name)
        try:
            return action()
        finally:
            linecache.cache.pop(name, None)

    def lists(command: Callable[[Any, str], object]) -> Callable[[Any, str], object]:
        def wrapper(self: Any, argument: str) -> object:
            return with_source(self.curframe, lambda: command(self, argument))

        wrapper.__doc__ = command.__doc__
        return wrapper

    def format_stack_entry(self: Any, entry: tuple[FrameType, int], *rest: str) -> object:
        return with_source(entry[0], lambda: plain_entry(self, entry, *rest))

    plain_entry, pdb.Pdb.format_stack_entry = pdb.Pdb.format_stack_entry, format_stack_entry
    for name in "do_list", "do_l", "do_longlist", "do_ll":
        setattr(pdb.Pdb, name, lists(getattr(pdb.Pdb, name)))


def real_site_packages(site: Any) -> None:
    from _heimdall import packages

    site.getsitepackages = lambda prefixes=None: [packages.SITE]


PATCHES: dict[str, Callable[[Any], None]] = {
    "_pydecimal": native_decimal,
    "multiprocessing.process": no_processes,
    "pdb": source_of_cells,
    "site": real_site_packages,
    "importlib.metadata": built_in_distributions,
    "zoneinfo._common": built_in_zones,
    "zoneinfo._tzpath": built_in_zone_names,
}
