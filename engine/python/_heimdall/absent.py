"""What to tell code that imports something which cannot be here."""

NO_TERMINAL = "there is no terminal or display; print plain text"
NO_C = "C extensions cannot load"

# Parts of the standard library, by the module that is really missing.
STANDARD = {
    "_sqlite3": "sqlite3 needs a C library; use csv, json or shelve, or awk and jq in the shell",
    "_ctypes": "ctypes cannot load C libraries here; use struct or array for binary data",
    "_tracemalloc": "allocations are not traced; use sys.getsizeof",
    "_zstd": "compression.zstd needs a C library; use gzip, bz2 or lzma, or `zstd -d` in the shell",
    "cProfile": "use profile, or timeit",
    "fcntl": "files have no kernel locks here; use threading.Lock",
    "resource": "there is no process to measure; use time.process_time",
    "syslog": "there is no system log; use logging",
    **dict.fromkeys(["_tkinter", "curses", "readline", "termios"], NO_TERMINAL),
}

PACKAGES = {
    "scipy sklearn statsmodels numba torch tensorflow": f"{NO_C}; use the built-in numpy, math and statistics",
    "pandas polars pyarrow duckdb": f"{NO_C}; use csv, json and the built-in numpy, or awk and jq in the shell",
    "seaborn": "it needs pandas; draw with matplotlib, which is built in",
    "PIL cv2": f"{NO_C}; matplotlib, which is built in, draws charts and has imread and imsave",
    "lxml": f"{NO_C}; use xml.etree.ElementTree or html.parser",
    "requests httpx aiohttp urllib3": "the sandbox has no network; ask the user to put the data in the workspace",
    "yaml": "install PyYAML, or convert with `yq -o json` in the shell and use json",
    "bs4": "install beautifulsoup4, or use html.parser",
    "dateutil": "install python-dateutil, or use datetime and zoneinfo",
}


def advice_on_package(name: str | None) -> str | None:
    if name and name.startswith(("matplotlib.", "mpl_toolkits.")):
        return "Heimdall's matplotlib is a subset"
    if name and name.startswith("numpy."):
        return "Heimdall's numpy is a subset"
    return next((advice for names, advice in PACKAGES.items() if name in names.split()), None)
