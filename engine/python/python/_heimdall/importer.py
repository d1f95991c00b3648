"""Imports from the virtual filesystem."""

from __future__ import annotations

import _frozen_importlib as bootstrap
import _imp
import sys

import _heimdall_native as native

from _heimdall import absent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import CodeType, ModuleType

# The standard library's source. What runs is its frozen bytecode.
LIBRARY: str = vars(sys)["_stdlib_dir"]
# Tracebacks name these as `<frozen os>`.
FROZEN_IN_CPYTHON = frozenset(
    "_collections_abc _sitebuiltins abc codecs genericpath importlib.machinery importlib.util io ntpath os posixpath "
    "runpy site stat zipimport".split()
)
# What CPython has built in or loaded at its start, so that no file can take its place.
NEVER_SHADOWED = FROZEN_IN_CPYTHON | {"encodings", "grp", "importlib", "linecache", "pwd", "select"}
# Stand-ins for modules that have no source in CPython either. Linters look into such a module, and not for its file.
STAND_INS = (
    "_locale _lsprof _multiprocessing _posixsubprocess _signal _socket _zstd cProfile faulthandler fcntl grp mmap pwd "
    "resource select termios".split()
)


class AnyName:
    def __contains__(self, name: str) -> bool:
        return "\0" not in name


def is_in_library(module: object) -> bool:
    return str(getattr(module, "__dict__", {}).get("__file__")).startswith(f"{LIBRARY}/")


def adopt_early_modules() -> None:
    """These were imported before there was anything to say where their files are."""
    for name, module in sys.modules.items():
        if name.startswith("_heimdall"):
            vars(module).pop("__file__", None)
    package = sys.modules["encodings"]
    vars(package).update(__file__=f"{LIBRARY}/encodings/__init__.py", __path__=[f"{LIBRARY}/encodings"])
    for function in package.search_function, package.normalize_encoding:
        vars(_imp)["_fix_co_filename"](function.__code__, package.__file__)


def install() -> None:
    vars(bootstrap)["_install_external_importers"]()
    import _frozen_importlib_external as external

    from _heimdall import packages

    class Finder(external.FileFinder):
        """Asks for each candidate rather than listing the folder: an import then costs the same among
        100,000 files, and finds a module that was written a moment ago."""

        def _fill_cache(self) -> None:
            self._path_cache = AnyName()

    class LibraryLoader(external.SourceFileLoader):
        """Gives the bytecode that was made of the file when Heimdall was built."""

        def get_code(self, fullname: str) -> CodeType:
            code = _imp.get_frozen_object(self.name)
            file_name = f"<frozen {self.name}>" if self.name in FROZEN_IN_CPYTHON else self.path
            vars(_imp)["_fix_co_filename"](code, file_name)
            return code

    def library_spec(name: str, is_package: bool) -> ModuleSpec:
        stem = f"{LIBRARY}/{name.replace('.', '/')}"
        file = f"{stem}/__init__.py" if is_package else f"{stem}.py"
        spec = bootstrap.ModuleSpec(name, LibraryLoader(name, file), origin=file)
        folder, _, base = file.rpartition("/")
        spec.has_location, spec.cached = True, f"{folder}/__pycache__/{base[:-3]}.cpython-314.pyc"
        spec.submodule_search_locations = [stem] if is_package else None
        return spec

    def find_own(name: str) -> ModuleSpec | None:
        """A module of the user's that comes before the library on `sys.path`."""
        earlier = sys.path[: sys.path.index(LIBRARY)] if LIBRARY in sys.path else sys.path
        spec = external.PathFinder.find_spec(name, [path for path in earlier if not packages.is_site(path)])
        return spec if spec is not None and spec.origin is not None else None

    class FrozenModules(bootstrap.FrozenImporter):
        """Finds the standard library, its stand-ins and the built-in libraries."""

        @classmethod
        def find_spec(
            cls, fullname: str, path: Sequence[str] | None = None, target: ModuleType | None = None
        ) -> ModuleSpec | None:
            if (found := native.find_frozen(fullname)) is None:
                return None
            if not fullname.startswith("_") and fullname.partition(".")[0] not in NEVER_SHADOWED:
                if path is None:
                    if own := find_own(fullname):
                        return own
                else:
                    loader = getattr(sys.modules.get(fullname.rpartition(".")[0]), "__loader__", None)
                    if loader is not bootstrap.FrozenImporter and not isinstance(loader, LibraryLoader):
                        return None
            is_package, has_source = found
            if has_source:
                return library_spec(fullname, is_package)
            frozen = bootstrap.FrozenImporter
            return bootstrap.ModuleSpec(fullname, frozen, origin="frozen", is_package=is_package)  # type: ignore[arg-type]

    class Absent:
        """Comes last: to say why, or to find a project that was installed a moment ago."""

        @staticmethod
        def find_spec(fullname: str, path: object = None, target: object = None) -> ModuleSpec | None:
            if advice := absent.STANDARD.get(fullname):
                raise ModuleNotFoundError(f"No module named {fullname!r}: {advice}", name=fullname)
            return external.PathFinder.find_spec(fullname) if path is None and packages.adopt_new_projects() else None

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

    adopt_early_modules()
    loaders = (packages.Loader, [".py"]), (external.SourcelessFileLoader, [".pyc"])
    vars(sys).update(
        meta_path=[bootstrap.BuiltinImporter, FrozenModules, external.PathFinder, Absent],
        path_hooks=[Finder.path_hook(*loaders), find_in_site, find_in_archive],
        builtin_module_names=tuple(sorted({*sys.builtin_module_names, *STAND_INS})),
    )
