#!/usr/bin/env python3
"""The resident bytes of one object of each everyday kind, beside CPython's."""

import subprocess
import sys
from pathlib import Path

from harness import command_line

# Each makes a new object from the number `i`. What a container holds is shared, so only the container counts.
KINDS = {
    "int": "i + 1000",
    "int of 100 bits": "i + (1 << 100)",
    "float": "i + 0.5",
    "string of 10 letters": "f'{i:010}'",
    "string of 100 letters": "f'{i:0100}'",
    "bytes of 10": "b'%010d' % i",
    "tuple of 3": "(a, b, c)",
    "list of 3": "[a, b, c]",
    "dict of 3": "{'x': a, 'y': b, 'z': c}",
    "set of 3": "{a, b, c}",
    "instance with 3 attributes": "Plain(a, b, c)",
    "instance with 3 slots": "Slotted(a, b, c)",
}
# It waits for a line before and after it fills the list, while its memory is read from outside.
PROGRAM = """
class Plain:
    def __init__(self, x, y, z):
        self.x, self.y, self.z = x, y, z

class Slotted:
    __slots__ = "x", "y", "z"
    __init__ = Plain.__init__

def fill(kept, a=1, b=2, c=3):
    for i in range(len(kept)):
        kept[i] = {expression}

fill([None] * 1000)
kept = [None] * {count}
print(flush=True), input()
fill(kept)
print(flush=True), input()
"""


def bytes_each(python: list[str | Path], expression: str, count: int) -> float:
    source = PROGRAM.format(expression=expression, count=count)
    resident = []
    with subprocess.Popen([*python, "-c", source], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        assert process.stdin and process.stdout
        for _ in range(2):
            assert process.stdout.readline(), f"{python[0]} failed"
            memory = Path(f"/proc/{process.pid}/smaps_rollup").read_text()
            resident.append(int(memory.partition("Anonymous:")[2].split()[0]) * 1024)
            process.stdin.write(b"\n")
    return (resident[1] - resident[0]) / count


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--python", type=Path, default=Path(sys.executable), help="CPython 3.14 (default: this one)")
    parser.add_argument("--count", type=int, default=300_000, help="objects of each kind")
    args = parser.parse_args()
    for kind, expression in KINDS.items():
        ours = bytes_each([args.heimdall, "--in-memory", "python"], expression, args.count)
        theirs = bytes_each([args.python], expression, args.count)
        print(f"{kind:30} {ours / theirs:5.2f}x  {ours:5.0f} bytes : {theirs:.0f} bytes", flush=True)


if __name__ == "__main__":
    main()
