"""Stops calls at random moments, in Python and in native code, and then watches the memory over varied calls."""

import random
import statistics
import tempfile
import time
from pathlib import Path

from harness import BENCH, Server, command_line

SET_UP, *ENDLESS = (BENCH.parent / "tests/guests/endless.txt").read_text().split("\n\n")
SCRIPTS = ["while True: pass", "sum(range(10**12))", "import asyncio; asyncio.run(asyncio.sleep(99))"]
MODULES = "argparse csv dataclasses decimal email.message fractions json logging pathlib re statistics typing".split()
CELLS = [
    "x = [{n}] * 100\ndef f(): return x[0]\nf()",
    "class C:\n  __slots__ = ('a',)\n  def f(self): return {n}\nC().f()",
    "import dataclasses\n@dataclasses.dataclass\nclass D:\n  a: list[int]\nD([{n}]).a[0]",
    "import json; json.loads(json.dumps({{'k{n}': [{n}]}}))['k{n}'][0]",
    "import re; int(re.search('x({n})', 'ax{n}')[1])",
    "import asyncio; await asyncio.sleep(0, {n})",
    "try: 1/0\nexcept Exception as e: caught = e\n{n}",
    "import threading; t = threading.Thread(target=str); t.start(); t.join(); {n}",
    "open('f', 'w').write('{n}'); int(open('f').read())",
    "import collections; collections.namedtuple('P', 'x y')({n}, 0).x",
    "import numpy as np; int(np.full(9, {n}).max())",
]


def stop_calls(program: Path, work: str, calls: int) -> None:
    chance, delays = random.Random(1), list[tuple[float, str]]()
    with Server(program, "--workspace", work) as server:
        server.expect("execute_python", "Result: 0", code=f"{SET_UP}\nmark = 0; mark")
        for number in range(calls):
            after_ms = chance.randint(1, 30)
            if chance.random() < 0.1:
                tool, argument, code = "execute_bash", "command", f"python3 -c '{chance.choice(SCRIPTS)}'"
            else:
                tool, argument, code = "execute_python", "code", chance.choice(ENDLESS)
            start = time.perf_counter()
            text = server.call(tool, **{argument: code, "timeout_ms": after_ms})
            delays.append(((time.perf_counter() - start) * 1e3 - after_ms, code))
            assert "timed out" in text and "restart" not in text, f"{code}\n{text}"
            check = "mark += 1; await asyncio.sleep(0, mark)"
            server.expect("execute_python", f"Result: {number + 1}", code=check)
    times = [delay for delay, _ in delays]
    print(f"{calls} stops lost no variable. From the limit to the reply, in ms:")
    print(f"median {statistics.median(times):.1f}, 99th percentile {statistics.quantiles(times, n=100)[-1]:.1f}")
    for delay, code in sorted(delays, reverse=True)[:5]:
        print(f"{delay:8.1f}  {code!r}")


def vary_calls(program: Path, work: str, calls: int) -> None:
    chance = random.Random(1)
    with Server(program, "--workspace", work) as server:
        print("  calls  resident MB")
        for number in range(1, calls + 1):
            if chance.random() < 0.03:
                command = f"python3 -c 'import {chance.choice(MODULES)}; print({number})'"
                server.expect("execute_bash", str(number), command=command)
            else:
                server.expect("execute_python", f"Result: {number}", code=chance.choice(CELLS).format(n=number))
            if number % (calls // 10) == 0:
                print(f"{number:7} {server.resident_megabytes():12.1f}", flush=True)


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--stops", type=int, default=10_000)
    parser.add_argument("--calls", type=int, default=20_000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        if args.stops:
            stop_calls(args.heimdall, work, args.stops)
        if args.calls:
            vary_calls(args.heimdall, work, args.calls)


if __name__ == "__main__":
    main()
