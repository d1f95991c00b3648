"""Keeps `python3 -m venv DIR && . DIR/bin/activate` working. The sandbox is the environment, so DIR holds no more."""

import os
import sys

ACTIVATE = "deactivate() { unset -f deactivate; }\n"


def create(env_dir: str, *_options: object, **_named_options: object) -> None:
    scripts = os.path.join(env_dir, "bin")
    if os.path.exists(scripts):
        return
    os.makedirs(scripts)
    files = {name: f'#!/bin/sh\nexec /bin/{name} "$@"\n' for name in ("python", "python3", "pip", "pip3")}
    for name, text in {**files, "activate": ACTIVATE}.items():
        with open(os.path.join(scripts, name), "w") as file:
            file.write(text)
        os.chmod(file.name, 0o755)


if __name__ == "__main__":
    if not (folders := [argument for argument in sys.argv[1:] if not argument.startswith("-")]):
        sys.exit("usage: python3 -m venv DIR")
    print("venv: no environment is needed here; pip installs for the whole sandbox", file=sys.stderr)
    try:
        create(folders[-1])
    except OSError as error:
        sys.exit(f"venv: {folders[-1]}: {error.strerror}. Leave out this command and `activate`.")
