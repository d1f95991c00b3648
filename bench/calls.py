"""What a start and a call cost, beside the real programs."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from harness import Server, command_line, compare, seconds


def process(*argv: str | Path) -> Callable[[], float]:
    return partial(seconds, partial(subprocess.run, argv, check=True, stdout=subprocess.DEVNULL))


def first_result(program: Path) -> float:
    servers: list[Server] = []

    def start_and_call() -> None:
        servers.append(Server(program, "--in-memory"))
        servers[0].expect("execute_python", "Result: 2", code="1+1")

    taken = seconds(start_and_call)
    servers[0].process.communicate()
    return taken


def calls(server: Server) -> dict[str, Callable[[], float]]:
    actions = {
        "echo": partial(server.expect, "execute_bash", "hi", command="echo hi"),
        "1+1": partial(server.expect, "execute_python", "Result: 2", code="1+1"),
        "write_file": partial(server.expect, "write_file", "Written", path="f", content="hi"),
    }
    return {name: partial(seconds, action) for name, action in actions.items()}


def main() -> None:
    program = command_line(__doc__).parse_args().heimdall
    python, bash = process(sys.executable, "-c", "pass"), process(shutil.which("bash") or "bash", "-c", "true")
    compare("start to first Python result : python3 -c pass", partial(first_result, program), python, 30)
    compare("heimdall python -c pass : python3 -c pass", process(program, "python", "-c", "pass"), python, 30)
    compare("heimdall bash -c true : bash -c true", process(program, "bash", "-c", "true"), bash, 100)

    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        for folder, count in (small, 10), (large, 100_000):
            for number in range(count):
                Path(folder, f"{number}.txt").touch()
        with Server(program, "--workspace", small) as few, Server(program, "--workspace", large) as many:
            among_few, among_many = calls(few), calls(many)
            ping = partial(seconds, partial(few.request, "ping", {}))
            for name in "echo", "1+1":
                compare(f"warm {name} over MCP : bash -c true", among_few[name], bash, 500)
                compare(f"warm {name} over MCP : ping", among_few[name], ping, 2000)
            for name in among_few:
                compare(f"{name} among 100,000 files : among 10", among_many[name], among_few[name], 500)
            print(f"resident with both languages warm: {few.resident_megabytes():.1f} MB")


if __name__ == "__main__":
    main()
