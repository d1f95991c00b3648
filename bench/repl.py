"""What the REPL costs: a cell, an interrupt, and a gigabyte of output."""

import subprocess
import sys
from functools import partial

from harness import Server, command_line, compare, seconds

GIGABYTE = "line = 'x' * 9999\nfor _ in range(100_000): print(line)\nprint('the end')"


def interrupt(server: Server) -> float:
    server.expect("repl", "busy", input="while True: pass", timeout_ms=5)
    return seconds(partial(server.expect, "repl", "KeyboardInterrupt", input="\x03"))


def main() -> None:
    program = command_line(__doc__).parse_args().heimdall
    with Server(program, "--in-memory") as server:
        cell = partial(seconds, partial(server.expect, "repl", "2", input="1+1"))
        execute = partial(seconds, partial(server.expect, "execute_python", "2", code="1+1"))
        python = partial(seconds, partial(subprocess.run, [sys.executable, "-c", "pass"], check=True))
        compare("a cell : execute_python", cell, execute, 1000)
        allowed = "an interrupt : a tenth of python3's start, plus a cell"
        compare(allowed, partial(interrupt, server), lambda: python() / 10 + cell(), 50)
    for mode, words in ("pager", "older output dropped"), ("files", "the end"):
        with Server(program, "--in-memory", "--oversized-output", mode) as server:
            server.expect("repl", words, input=GIGABYTE, timeout_ms=600_000)
            print(f"peak memory while printing 1 GB, with {mode}: {server.resident_megabytes('VmHWM'):.1f} MB")


if __name__ == "__main__":
    main()
