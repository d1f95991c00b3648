"""`python3 -m venv`. The sandbox is the one environment, so a new one holds no packages, only the ways into it."""

import os
import shlex
import sys

from _heimdall.packages import ENVIRONMENTS

ACTIVATE = """\
[ "$(type -t deactivate)" != function ] || deactivate
_OLD_VIRTUAL_PATH=$PATH
export VIRTUAL_ENV={folder}
export PATH=$VIRTUAL_ENV/bin:$PATH
deactivate() {{ PATH=$_OLD_VIRTUAL_PATH; unset VIRTUAL_ENV _OLD_VIRTUAL_PATH; unset -f deactivate; }}
"""
USAGE = "usage: python3 -m venv [--prompt NAME] DIR..."
# Each asks for what holds anyway: there is one set of packages, and pip is built in.
SWITCHES = {
    "--clear",
    "--copies",
    "--symlinks",
    "--system-site-packages",
    "--upgrade",
    "--upgrade-deps",
    "--without-pip",
}


def create(env_dir: str, *_options: object, **_named_options: object) -> None:
    folder = os.path.abspath(env_dir)
    if os.path.exists(f"{folder}/pyvenv.cfg"):
        return
    try:
        os.makedirs(folder, exist_ok=True)
    except PermissionError:
        if os.path.basename(folder) != ".venv":
            raise
        # Programs of the host run what that name holds, so it is kept with the packages, and only leads there.
        os.makedirs(f"{ENVIRONMENTS}/{os.stat(os.path.dirname(folder)).st_ino}")
    os.makedirs(f"{folder}/bin", exist_ok=True)
    for name in "python", "python3", "pip", "pip3":
        if not os.path.lexists(f"{folder}/bin/{name}"):
            os.symlink(f"/bin/{name}", f"{folder}/bin/{name}")
    files = {
        ".gitignore": "*\n",
        "bin/activate": ACTIVATE.format(folder=shlex.quote(folder)),
        "pyvenv.cfg": f"home = /bin\nversion = {sys.version.split()[0]}\n",
    }
    for name, text in files.items():
        if not os.path.exists(f"{folder}/{name}"):
            with open(f"{folder}/{name}", "w") as file:
                file.write(text)


def main(args: list[str]) -> None:
    if "--prompt" in args:
        del args[args.index("--prompt") : args.index("--prompt") + 2]
    folders = [argument for argument in args if argument not in SWITCHES and not argument.startswith("--prompt=")]
    if not folders or any(folder.startswith("-") for folder in folders):
        sys.exit(USAGE)
    for folder in folders:
        try:
            create(folder)
        except OSError as error:
            sys.exit(f"venv: {folder}: {error.strerror}. Leave out this command and `activate`.")


if __name__ == "__main__":
    main(sys.argv[1:])
