#!/usr/bin/env python3
"""Python's sqlite3 in Heimdall beside CPython's, on a file. The results must agree."""

import json
import sys
import tempfile
from pathlib import Path
from statistics import median

from harness import command_line, cost

PROGRAM = Path(__file__).with_name("guest") / "databases.py"


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[10_000, 1_000_000])
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    for rows in args.rows:
        runs: list[list[dict[str, tuple[float, str]]]] = [[], []]
        for _ in range(args.rounds):
            for side, python in zip(runs, ([args.heimdall, "python"], [sys.executable]), strict=True):
                with tempfile.TemporaryDirectory() as folder:
                    side.append(json.loads(cost([*python, "-c", PROGRAM.read_text(), str(rows)], folder).output))
        for job, (_, result) in runs[1][0].items():
            assert runs[0][0][job][1] == result, f"{job}: {runs[0][0][job][1]} is not {result}"
            mine, other = (median(run[job][0] for run in side) for side in runs)
            print(f"{f'{job}, {rows} rows':44} {mine / other:6.2f}x  {mine * 1e3:9.2f} ms : {other * 1e3:.2f} ms")


if __name__ == "__main__":
    main()
