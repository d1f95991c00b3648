"""The command line of `python3`, and the `PYTHON*` variables that say the same."""

from __future__ import annotations

import builtins
import os
import sys

import _heimdall_native as native

from _heimdall import boot, packages

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import NoReturn

USAGE = """\
usage: python3 [OPTION]... [-c CODE | -m MODULE | FILE | -] [ARG]...
  -c CODE    run this code
  -m MODULE  run a module as a script
  -b         warn of str(bytes), and of comparing bytes with str; -bb raises
  -E, -I     ignore PYTHON* variables; -I also implies -P
  -i         go on at a prompt after the script; -q leaves out its banner
  -O         leave out assertions; -OO also docstrings
  -P         do not put the script's folder on sys.path
  -S         do not put installed packages on sys.path
  -u         do not buffer the output
  -v         tell of each import
  -V         print the version
  -W FILTER  add a filter for warnings
  -x         skip the file's first line
  -X OPTION  dev, faulthandler, int_max_str_digits=N, no_debug_ranges or warn_default_encoding;
             any other only goes into sys._xoptions
  -B, -d, -R, -s and --check-hash-based-pycs MODE have nothing to change here
"""
LONG_OPTIONS = {"--version": "-V", "--help": "-h", "--help-all": "-h", "--help-xoptions": "-h", "-?": "-h"}
# Each holds a count, and any other text stands for one.
SWITCH_VARIABLES = {
    "PYTHONOPTIMIZE": "O",
    "PYTHONSAFEPATH": "P",
    "PYTHONUNBUFFERED": "u",
    "PYTHONVERBOSE": "v",
}
X_VARIABLES = {
    "PYTHONDEVMODE": "dev",
    "PYTHONFAULTHANDLER": "faulthandler",
    "PYTHONINTMAXSTRDIGITS": "int_max_str_digits",
    "PYTHONNODEBUGRANGES": "no_debug_ranges",
    "PYTHONWARNDEFAULTENCODING": "warn_default_encoding",
}


class Command:
    """A parsed command line."""

    def __init__(self, arguments: list[str]) -> None:
        self.switches = ""
        self.warnings: list[str] = []
        self.x_options: dict[str, str | bool] = {}
        self.kind, self.target = "", ""
        self.arguments = list(arguments)
        while not self.kind and self.arguments and self.arguments[0].startswith("-") and self.arguments[0] != "-":
            option = self.arguments.pop(0)
            if option == "--":
                break
            if option == "--check-hash-based-pycs":
                del self.arguments[:1]
            else:
                self.take(LONG_OPTIONS.get(option, option))
        if not self.kind and self.arguments:
            self.target = self.arguments.pop(0)
            self.kind = "-" if self.target == "-" else "file"

    def take(self, option: str) -> None:
        for position, letter in enumerate(option[1:], 2):
            if letter in "cmWX":
                if not option[position:] and not self.arguments:
                    refuse(f"Argument expected for the -{letter} option")
                value = option[position:] or self.arguments.pop(0)
                if letter == "W":
                    self.warnings.append(value)
                elif letter == "X":
                    name, has_setting, setting = value.partition("=")
                    self.x_options[name] = setting if has_setting else True
                else:
                    self.kind, self.target = f"-{letter}", value
                return
            if letter not in "bBdEhiIOPqRsSuvVx":
                refuse(f"Unknown option: {option if letter == '-' else '-' + letter}")
            self.switches += "IEPs" if letter == "I" else letter


def refuse(message: str) -> NoReturn:
    print(message, USAGE.partition("\n")[0], "Try `python3 -h' for more information.", sep="\n", file=sys.stderr)
    sys.exit(2)


def configure(command: Command) -> None:
    variables: Mapping[str, str] = {}
    if "E" not in command.switches:
        raw = vars(os)["environb"]._data.items()
        variables = {os.fsdecode(name): os.fsdecode(value) for name, value in raw if value and name[:6] == b"PYTHON"}
    x_options = command.x_options.copy()
    for name, value in variables.items():
        if letter := SWITCH_VARIABLES.get(name):
            count = min(int(value), 2) if value.isdecimal() else 1
            command.switches += letter * (count - command.switches.count(letter))
        elif name in X_VARIABLES:
            x_options.setdefault(X_VARIABLES[name], value)
    switches = command.switches

    if "u" in switches:
        boot.open_standard_streams(line_buffered=True)
    if setting := variables.get("PYTHONIOENCODING"):
        boot.set_encoding_of_standard_streams(*setting.partition(":")[::2])
    sys.argv = [command.target if command.kind == "file" else command.kind, *command.arguments]
    if "P" not in switches:
        is_script = command.kind == "file" and not os.path.isdir(command.target)
        target = os.path.realpath(command.target) if command.kind == "file" else ""
        sys.path.append(os.getcwd() if command.kind == "-m" else os.path.dirname(target) if is_script else target)
    sys.path += [os.path.abspath(folder) for folder in variables.get("PYTHONPATH", "").split(":") if folder]
    sys.path += packages.folders()[: 1 if "S" in switches else None]

    filters = ["default"] * ("dev" in x_options) + variables.get("PYTHONWARNINGS", "").split(",") + command.warnings
    if "b" in switches:
        filters.append("error::BytesWarning" if switches.count("b") > 1 else "default::BytesWarning")
    vars(sys).update(_xoptions=command.x_options, warnoptions=list(dict.fromkeys(filter(None, filters))))
    if switches or x_options:
        set_flags(switches, x_options)
    if sys.warnoptions:
        # It reads them as it is imported.
        import warnings  # noqa: F401


def set_flags(switches: str, x_options: dict[str, str | bool]) -> None:
    count = switches.count
    if (digits := x_options.get("int_max_str_digits")) is not None:
        try:
            sys.set_int_max_str_digits(int(str(digits)))
        except (ValueError, OverflowError):
            refuse("-X int_max_str_digits: invalid limit; must be >= 640 or 0 for unlimited.")
    boot.set_flags(
        debug=count("d"),
        inspect=count("i"),
        interactive=count("i"),
        optimize=count("O"),
        no_user_site=int("s" in switches),
        no_site=int("S" in switches),
        ignore_environment=int("E" in switches),
        verbose=count("v"),
        bytes_warning=count("b"),
        quiet=count("q"),
        isolated=int("I" in switches),
        dev_mode="dev" in x_options,
        warn_default_encoding=int("warn_default_encoding" in x_options),
        safe_path="P" in switches,
        int_max_str_digits=sys.get_int_max_str_digits(),
    )
    vars(builtins)["__debug__"] = "O" not in switches
    warns_of_encoding, omits_columns = "warn_default_encoding" in x_options, "no_debug_ranges" in x_options
    native.set_switches(min(count("O"), 2), "b" in switches, warns_of_encoding, omits_columns)
    if "dev" in x_options or "faulthandler" in x_options:
        import faulthandler

        faulthandler.enable()
