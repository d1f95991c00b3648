"""Imports from the virtual filesystem."""

from __future__ import annotations

import _frozen_importlib as bootstrap
import sys

from _heimdall import absent, patches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType

# What CPython has built in or frozen, so that no file can take its place.
NEVER_SHADOWED = frozenset(
    "abc codecs encodings genericpath grp importlib io linecache ntpath os posixpath pwd runpy select site stat "
    "zipimport".split()
)


class AnyName:
    def __contains__(self, name: object) -> bool:
        return True


def install() -> None:
    vars(bootstrap)["_install_external_importers"]()
    import _frozen_importlib_external as external

    from _heimdall import packages

    class Finder(external.FileFinder):
        """Asks for each candidate rather than listing the folder: an import then costs the same among
        100,000 files, and finds a module that was written a moment ago."""

        def _fill_cache(self) -> None:
            self._path_cache = AnyName()

    class StandardLibrary(bootstrap.FrozenImporter):
        """Comes after the user's own modules, as the standard library does on `sys.path`."""

        @classmethod
        def find_spec(
            cls, fullname: str, path: Sequence[str] | None = None, target: ModuleType | None = None
        ) -> ModuleSpec | None:
            spec = bootstrap.FrozenImporter.find_spec(fullname, path, target)
            if spec is not None and fullname in patches.PATCHES:
                spec.loader = cls  # type: ignore[assignment]
            if spec is None or fullname.startswith("_") or fullname.partition(".")[0] in NEVER_SHADOWED:
                return spec
            if path is not None:
                parent = sys.modules.get(fullname.rpartition(".")[0])
                return spec if getattr(parent, "__loader__", None) in (cls, bootstrap.FrozenImporter) else None
            own = external.PathFinder.find_spec(fullname, [path for path in sys.path if not packages.is_site(path)])
            return own if own is not None and own.origin is not None else spec

        @staticmethod
        def exec_module(module: ModuleType) -> None:
            bootstrap.FrozenImporter.exec_module(module)
            patches.PATCHES[module.__spec__.name if module.__spec__ else module.__name__](module)

    class Absent:
        """Comes last, to say why."""

        @staticmethod
        def find_spec(fullname: str, path: object = None, target: object = None) -> None:
            if advice := absent.STANDARD.get(fullname):
                raise ModuleNotFoundError(f"No module named {fullname!r}: {advice}", name=fullname)

    def find_in_site(path: str) -> object:
        """It is there only after the first install."""
        if path != packages.SITE:
            raise ImportError("not pip's folder", path=path)
        return Finder(path, *loaders)

    def find_in_archive(path: str) -> object:
        if ".zip" not in path and ".whl" not in path and ".pyz" not in path:
            raise ImportError("not an archive", path=path)
        import zipimport

        return zipimport.zipimporter(path)

    loaders = (packages.Loader, [".py"]), (external.SourcelessFileLoader, [".pyc"])
    vars(sys).update(
        meta_path=[bootstrap.BuiltinImporter, StandardLibrary, external.PathFinder, Absent],
        path_hooks=[Finder.path_hook(*loaders), find_in_site, find_in_archive],
    )
