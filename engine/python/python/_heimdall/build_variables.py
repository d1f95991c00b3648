"""What `sysconfig.get_config_var` knows. There is no compiler, so only the variables that describe the interpreter."""

import sys

_PLATFORM = sys.implementation._multiarch
_LIBRARY = vars(sys)["_stdlib_dir"]

VARIABLES: dict[str, str | int] = {
    "prefix": sys.prefix,
    "exec_prefix": sys.exec_prefix,
    "BINDIR": "/usr/bin",
    "LIBDIR": "/usr/lib",
    "PLATLIBDIR": "lib",
    "INCLUDEPY": "/usr/include/python3.14",
    **dict.fromkeys(["LIBDEST", "BINLIBDEST", "DESTLIB"], _LIBRARY),
    **dict.fromkeys(["VERSION", "LDVERSION"], "3.14"),
    "MACHDEP": sys.platform,
    "MULTIARCH": _PLATFORM,
    "SOABI": f"rustpython-314-{_PLATFORM}",
    "EXT_SUFFIX": f".rustpython-314-{_PLATFORM}.so",
    "SHLIB_SUFFIX": ".so",
    **dict.fromkeys("ABIFLAGS CFLAGS CONFIG_ARGS CPPFLAGS EXE LDFLAGS OPT PYTHONFRAMEWORK TZPATH".split(), ""),
    **dict.fromkeys(["Py_DEBUG", "Py_ENABLE_SHARED", "Py_GIL_DISABLED", "Py_TRACE_REFS", "WITH_PYMALLOC"], 0),
    **dict.fromkeys(["HAVE_GETRANDOM", "WITH_DOC_STRINGS"], 1),
    **dict.fromkeys(["SIZEOF_LONG", "SIZEOF_SIZE_T", "SIZEOF_TIME_T", "SIZEOF_VOID_P"], 8),
    **dict.fromkeys(["SIZEOF_INT", "SIZEOF_WCHAR_T"], 4),
}
