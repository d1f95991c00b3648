#!/usr/bin/env python3
"""Everyday Python operations, each as a ratio of CPU time beside CPython, and how that grows with the input.

A case of growth.jsonl runs its `setup`, and then times its `body`, in one function that is given `n`.
"""

import json
import re
import statistics
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from harness import BENCH, ENVIRONMENT, command_line

TARGET = 4
# Below this, the clock and the caches say more than the code does.
SHORTEST_SECONDS = 1e-4
PROGRAM = """\
import collections, functools, heapq, io, itertools, json, os, random, re, time
def case(n):
{setup}
    started = time.process_time()
{body}
    return time.process_time() - started
random.seed(0)
print(case({n}), flush=True)
"""


class Case(NamedTuple):
    name: str
    n: int
    setup: str
    body: str

    def seconds(self, python: Sequence[str | Path], scale: float, limit: float) -> float | None:
        """The CPU time of the body, or `None` if the program passed the time limit."""
        setup, body = (textwrap.indent(code, "    ") for code in (self.setup, self.body))
        program = PROGRAM.format(setup=setup, body=body, n=max(1, round(self.n * scale)))
        with tempfile.TemporaryDirectory() as folder:
            try:
                output = subprocess.check_output([*python, "-c", program], cwd=folder, env=ENVIRONMENT, timeout=limit)
            except subprocess.TimeoutExpired:
                return None
        return max(float(output), SHORTEST_SECONDS)


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--python", type=Path, default=Path(sys.executable), help="CPython 3.14 (default: this one)")
    parser.add_argument("--only", default="", metavar="PATTERN", help="the cases whose names match")
    parser.add_argument("--scale", type=float, default=1, help="multiplies each n")
    parser.add_argument("--grow", type=float, metavar="TIMES", help="runs each case again with an n so much larger")
    parser.add_argument("--limit", type=float, default=30, metavar="SECONDS", help="the time that one run may take")
    options = parser.parse_args()

    cases = [Case(**json.loads(line)) for line in (BENCH / "growth.jsonl").read_text(encoding="utf-8").splitlines()]
    pythons = [options.heimdall, "python"], [options.python.absolute()]
    scales = [options.scale, options.scale * options.grow] if options.grow else [options.scale]
    ratios: dict[str, float] = {}
    unfinished = steeper = 0
    for case in cases:
        if not re.search(options.only, case.name):
            continue
        runs = [case.seconds(python, scale, options.limit) for scale in scales for python in pythons]
        times = [time for time in runs if time is not None]
        if len(times) < len(runs):
            unfinished += 1
            print(f"{case.name:28} passed {options.limit:g} s", flush=True)
            continue
        ours, theirs, *larger = times
        ratios[case.name] = ours / theirs
        line = f"{case.name:28} {ours / theirs:7.2f}x {ours * 1e3:9.1f} ms : {theirs * 1e3:7.1f} ms"
        if larger:
            our_growth, their_growth = larger[0] / ours, larger[1] / theirs
            # Halfway, as a power of n, between growing as CPython does and growing by one more factor of n.
            is_steeper = our_growth > max(their_growth, options.grow) * options.grow**0.5
            steeper += is_steeper
            line += f"   grows {our_growth:5.1f} : {their_growth:.1f}{'  steeper' if is_steeper else ''}"
        print(line, flush=True)

    summary = [f"{sum(ratio > TARGET for ratio in ratios.values())} of {len(ratios)} over {TARGET}x"]
    if ratios:
        worst = max(ratios, key=ratios.__getitem__)
        summary.append(f"geometric mean {statistics.geometric_mean(ratios.values()):.2f}x")
        summary.append(f"the worst {ratios[worst]:.1f}x ({worst})")
    if options.grow:
        summary.append(f"{steeper} grow faster than CPython's")
    print("; ".join([*summary, f"{unfinished} more passed the time limit"]))


if __name__ == "__main__":
    main()
