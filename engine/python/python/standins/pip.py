"""`python3 -m pip` runs the shell's pip."""

import subprocess
import sys


def main(args: list[str] | None = None) -> int:
    return subprocess.call(["/bin/pip", *(sys.argv[1:] if args is None else args)])


if __name__ == "__main__":
    sys.exit(main())
