"""Where installed packages are imported from: pip's folder, and the project's `.venv`."""

from __future__ import annotations

import _frozen_importlib_external as external
import marshal
import posix
import sys

from _heimdall.importer import LIBRARY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, ModuleType

ROOT = "/usr/local/python"
SITE = f"{ROOT}/site-packages"
CACHE = f"{ROOT}/cache"
ASK_CTYPES_FOR_SIZES = {"sympy.external.gmpy"}


def folders() -> list[str]:
    """What goes at the end of `sys.path`."""
    for project in posix.getcwd(), "/workspace":
        try:
            versions = [name for name in posix.listdir(f"{project}/.venv/lib") if name.startswith("python3")]
        except OSError:
            continue
        if versions:
            site = f"{project}/.venv/lib/{max(versions, key=lambda name: (len(name), name))}/site-packages"
            return [LIBRARY, SITE, site, *editable_folders(site)]
    return [LIBRARY, SITE]


def editable_folders(site: str) -> list[str]:
    """The paths that `.pth` files name. Their code does not run."""
    import os

    lines: list[str] = []
    for name in sorted(os.listdir(site)) if os.path.isdir(site) else ():
        if name.endswith(".pth") and os.path.isfile(f"{site}/{name}"):
            with open(f"{site}/{name}", encoding="utf-8-sig", errors="replace") as file:
                lines += filter(None, map(str.strip, file))
    paths = [os.path.join(site, line) for line in lines if not line.startswith(("#", "import "))]
    return [os.path.normpath(path) for path in paths if os.path.isdir(path)]


def is_site(folder: object) -> bool:
    return isinstance(folder, str) and folder.endswith("/site-packages")


class Loader(external.SourceFileLoader):
    """Keeps a package's compiled form, away from the project. The user's own files change too often for that."""

    def __init__(self, fullname: str, path: str) -> None:
        super().__init__(fullname, path)
        # Any other module runs with no frame of ours above it, which a warning's `stacklevel` would count.
        if fullname in ASK_CTYPES_FOR_SIZES or fullname == "_pytest.config":
            vars(self)["exec_module"] = self.exec_with_repairs

    def get_code(self, fullname: str) -> CodeType | None:
        path = self.get_filename(fullname)
        if "/site-packages/" not in path:
            return super().get_code(fullname)
        source = posix.stat(path)
        stamp = f"{sys.version} {path} {source.st_size} {source.st_mtime_ns}\0".encode(errors="replace")
        kept = f"{CACHE}/{path.rpartition('/site-packages/')[2].replace('/', '.')}c"
        kept += ".opt" * sys.flags.optimize
        try:
            content = self.get_data(kept)
            if content.startswith(stamp):
                return marshal.loads(content[len(stamp) :])  # type: ignore[no-any-return]
        except (OSError, ValueError, EOFError):
            pass
        code = self.source_to_code(self.get_data(path), path)
        self.set_data(kept, stamp + marshal.dumps(code))
        return code

    def set_data(self, path: str, data: bytes, *, _mode: int = 0o666) -> None:  # type: ignore[override]
        try:
            if not posix.access(CACHE, posix.F_OK):
                posix.mkdir(CACHE)
            with open(path, "wb") as file:
                file.write(data)
        except OSError:
            pass

    def exec_with_repairs(self, module: ModuleType) -> None:
        if self.name not in ASK_CTYPES_FOR_SIZES or "ctypes" in sys.modules:
            super().exec_module(module)
            if self.name == "_pytest.config":
                # It would rewrite the asserts of each package that has a plugin, in every run, since it cannot keep the
                # result in a read-only folder. For all of Faker that passes the time limit.
                vars(module).update(_iter_rewritable_modules=lambda files: ())
            return None
        # Only for the moment: most code that imports ctypes has a way without it, if the import fails.
        sys.modules["ctypes"] = sizes = type(sys)("ctypes")
        vars(sizes).update(c_int=4, c_long=8, c_void_p=8, sizeof=int)
        try:
            super().exec_module(module)
        finally:
            sys.modules.pop("ctypes", None)
