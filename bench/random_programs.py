#!/usr/bin/env python3
"""Runs seeded random programs in Heimdall and in this CPython, and shows the first line on which each differs.

The generator is `corpus/python/random_programs.py`, whose first seeds are a case of the test suite.
"""

import json
import resource
import runpy
import subprocess
import sys
import tempfile
from itertools import zip_longest
from pathlib import Path

from harness import BENCH, command_line

BYTES_PER_PROCESS = 1 << 30
GENERATOR = BENCH.parent / "corpus/python/random_programs.py"
# CPython writes the programs, so that a fault in Heimdall cannot change them.
WORKER = """
import json, sys
generator = {"__name__": "generator"}
exec(sys.argv[1], generator)
for line in sys.stdin:
    print(json.dumps(generator["run_program"](json.loads(line))), flush=True)
"""


class Worker:
    """One process that runs program after program."""

    def __init__(self, *python: str | Path) -> None:
        command = [*python, "-c", WORKER, GENERATOR.read_text()]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def send(self, source: str) -> None:
        print(json.dumps(source), file=self.process.stdin, flush=True)

    def receive(self) -> list[str] | None:
        assert self.process.stdout
        line = self.process.stdout.readline()
        return list(json.loads(line)) if line else None


def show_difference(source: str, ours: list[str], theirs: list[str]) -> None:
    index, (got, want) = next(it for it in enumerate(zip_longest(ours, theirs)) if it[1][0] != it[1][1])
    for line in theirs[max(0, index - 2) : index]:
        print(f"  both      {line[:200]}")
    print(f"  CPython   {want!s:.200}\n  Heimdall  {got!s:.200}")
    # Most lines start with the number of the line that made them, or with those of a traceback.
    numbers = {word.strip("[] ") for line in (want, got) for word in str(line).partition(":")[0].split(",")}
    for number in sorted(int(word) for word in numbers if word.isdigit()):
        print(f"  line {number:<4} {source.splitlines()[number - 1].strip()[:200]}")


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=200, help="how many seeds")
    parser.add_argument("--differences", type=int, default=1, help="stop after so many programs have differed")
    generator = runpy.run_path(str(GENERATOR))
    parser.add_argument("--without", nargs="+", default=[], choices=generator["SWITCHES"], help="leave these out")
    args = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_DATA, (BYTES_PER_PROCESS, BYTES_PER_PROCESS))
    heimdall, cpython = Worker(args.heimdall, "--in-memory", "python"), Worker(sys.executable)
    agreed = differed = 0
    for seed in range(args.first, args.first + args.count):
        source = generator["write_program"](seed, args.without)
        heimdall.send(source)
        cpython.send(source)
        ours, theirs = heimdall.receive(), cpython.receive()
        if ours is not None and ours == theirs:
            agreed += 1
            continue
        differed += 1
        file = Path(tempfile.gettempdir(), f"random_program_{seed}.py")
        file.write_text(source)
        print(f"seed {seed}: {file}")
        if ours is None or theirs is None:
            sys.exit(f"{'CPython' if theirs is None else 'Heimdall'} ended while it ran that")
        show_difference(source, ours, theirs)
        if differed == args.differences:
            break
    print(f"{agreed} programs agree, and {differed} differ")
    sys.exit(differed > 0)


if __name__ == "__main__":
    main()
