"""What `python3` in the shell and an installed package cost. It needs the network."""

import os
import subprocess
import sys
import tempfile
from functools import partial

from harness import Server, command_line, compare, seconds


def main() -> None:
    program = command_line(__doc__).parse_args().heimdall
    with Server(program, "--in-memory") as server:
        warm = partial(server.expect, "execute_bash", "success", command="python3 -c pass")
        cold = partial(subprocess.run, [sys.executable, "-c", "pass"], check=True)
        compare(
            "a warm python3 -c pass in the shell : CPython's start", partial(seconds, warm), partial(seconds, cold), 100
        )
        sizes = []
        for _ in range(5):
            sizes.append(f"{server.resident_megabytes():.1f}")
            server.expect("execute_bash", "success", command="for i in {1..250}; do python3 -c pass; done")
        print(f"resident before each 250 more of them: {', '.join(sizes)} MB")

    with tempfile.TemporaryDirectory() as folder:
        environment = {**os.environ, "XDG_DATA_HOME": folder, "PYTHONPATH": f"{folder}/real"}
        run = partial(subprocess.run, check=True, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
        run([program, "bash", "-c", "pip install sympy && pip freeze > pinned && python3 -c 'import sympy'"])
        run(["pip", "install", "--quiet", "--only-binary=:all:", "--target=real", "--requirement=pinned"])
        run([sys.executable, "-c", "import sympy"])
        ours = partial(run, [program, "python", "-c", "import sympy"])
        theirs = partial(run, [sys.executable, "-c", "import sympy"])
        compare("import sympy after a restart : CPython", partial(seconds, ours), partial(seconds, theirs), 7)


if __name__ == "__main__":
    main()
