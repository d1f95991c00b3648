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
EDITABLE = f"{SITE}/.editable"
ENVIRONMENTS = f"{ROOT}/environments"
CACHE = f"{ROOT}/cache"
# These import ctypes, and need no more of it than the names of a few types.
ASK_CTYPES_FOR_SIZES = {"django.test.runner", "sympy.external.gmpy"}


def folders() -> list[str]:
    """What goes at the end of `sys.path`. A project's own code comes before any installed copy of it."""
    site = users_site()
    if site is None:
        return [LIBRARY, *installed_projects(), SITE]
    return [LIBRARY, *installed_projects(), *editable_folders(site), SITE, site]


def installed_projects() -> list[str]:
    """The folders of `pip install -e`."""
    if not posix.access(EDITABLE, posix.F_OK):
        return []
    with open(EDITABLE, "rb") as file:
        return [line.partition("\t")[2] for line in file.read().decode().splitlines()]


def adopt_new_projects() -> bool:
    """For an interpreter that was started before a project was installed. Gives whether there was one."""
    new = [folder for folder in installed_projects() if folder not in sys.path and SITE in sys.path]
    for folder in new:
        sys.path.insert(sys.path.index(SITE), folder)
    return bool(new)


def users_site() -> str | None:
    """The packages of the environment that Python was started through, that is active, or that the project has."""
    program, active = (posix.environ.get(name, b"").decode(errors="replace") for name in (b"_", b"VIRTUAL_ENV"))
    folder = posix.getcwd()
    environments = [program.rpartition("/bin/")[0], active]
    environments = [it if it.startswith("/") else f"{folder}/{it}" for it in environments if it not in ("", "/usr")]
    while folder:
        environments.append(f"{folder}/.venv")
        folder = folder.rpartition("/")[0]
    for environment in *environments, "/workspace/.venv":
        if posix.access(f"{environment}/lib", posix.F_OK):
            versions = [name for name in posix.listdir(f"{environment}/lib") if name.startswith("python3")]
            site = f"{environment}/lib/{max(versions, key=lambda name: (len(name), name), default='')}/site-packages"
            if posix.access(site, posix.F_OK):
                return site
    return None


def editable_folders(site: str) -> list[str]:
    """The paths that `.pth` files name, and those in the tables of setuptools's finders. Their code does not run."""
    import os

    lines: list[str] = []
    for name in sorted(os.listdir(site)):
        is_finder = name.startswith("__editable__") and name.endswith("_finder.py")
        if (is_finder or name.endswith(".pth")) and os.path.isfile(f"{site}/{name}"):
            with open(f"{site}/{name}", encoding="utf-8-sig", errors="replace") as file:
                if is_finder:
                    table = next((line for line in file if line.startswith("MAPPING")), "")
                    lines += map(os.path.dirname, table.split("'")[3::4])
                else:
                    lines += filter(None, map(str.strip, file))
    paths = [os.path.join(site, line) for line in lines if not line.startswith(("#", "import "))]
    return [os.path.normpath(path) for path in dict.fromkeys(paths) if os.path.isdir(path)]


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
