"""What to tell code that imports something which cannot be here."""

import _heimdall_native as native

NO_TERMINAL = "there is no terminal or display; print plain text"
NO_NETWORK = "the sandbox has no network; ask the user to put the data in the workspace"

# Parts of the standard library, by the module that is really missing.
STANDARD = {
    "_ctypes": "ctypes cannot load C libraries here; use struct or array for binary data",
    "_tracemalloc": "allocations are not traced; use sys.getsizeof",
    "_posixshmem": "there is no shared memory; use multiprocessing.Array, or a file",
    "syslog": "there is no system log; use logging",
    **dict.fromkeys(["_tkinter", "curses", "readline"], NO_TERMINAL),
}

# Packages in pure Python. Those that need native code are in the catalogue of libraries.
PACKAGES = {
    "bs4": "install beautifulsoup4, or use html.parser",
    "dateutil": "install python-dateutil, or use datetime and zoneinfo",
    "yaml": "install PyYAML, or convert with `yq -o json` in the shell and use json",
    **dict.fromkeys(["aiohttp", "httpx", "requests", "urllib3"], NO_NETWORK),
}


def advice_on_package(name: str | None) -> str | None:
    return name and (native.explain_absence(name) or PACKAGES.get(name))
