#!/usr/bin/env python3
"""Installs the peers, and runs every benchmark but the soak. Run it with the CPython to compare with.

It needs bash with the GNU tools, gawk, jq, git, zip, npm and the network. A part that cannot run is named at the end.
"""

import json
import os
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from harness import BENCH, command_line

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "heimdall-bench")
PARTS: dict[str, list[str | Path]] = {
    "calls": ["calls.py"],
    "workloads": ["workloads.py"],
    "pyperformance": ["python_speed.py", "--monty", "--pyodide"],
    "growth": ["growth.py", "--grow=4"],
    "object-sizes": ["object_sizes.py"],
    "large-files": ["large_files.py"],
    "repositories": ["repositories.py"],
    "databases": ["databases.py"],
    "sandboxes": ["sandboxes.py"],
    "repl": ["repl.py"],
    "network": ["network.py"],
    "imports": ["imports.py"],
    "arrays": ["arrays.py"],
    "charts": ["charts.py"],
    "tables": ["tables.py"],
    "scan": ["scan.py", "--guarddog", CACHE / "guarddog/bin/guarddog"],
    "scan-by-name": ["scan_by_name.py"],
    "tenfold-workloads": ["workloads.py", "--tenfold", "--rounds=2"],
    "tenfold-repositories": ["repositories.py", "--count=100000", "--rounds=3"],
    "tenfold-files": ["large_files.py", "--megabytes=1000", "--rounds=2"],
}
CHARTED = "calls", "workloads", "large-files"
RATIO = re.compile(r"^(.+?) +([\d.e-]+)x  \(([\d.e-]+) to ([\d.e-]+)\)", re.MULTILINE)


def succeeds(command: Sequence[str | Path]) -> bool:
    return subprocess.run(command, check=False).returncode == 0


def install_peers(parts: list[str]) -> None:
    def environment(name: str, *requirements: str | Path) -> None:
        succeeds([sys.executable, "-m", "venv", CACHE / name])
        succeeds([CACHE / name / "bin/pip", "install", "--quiet", "--disable-pip-version-check", *requirements])

    environment("python", "--requirement", BENCH / "peers/requirements.txt")
    if "scan" in parts:
        environment("guarddog", "guarddog")
    if "sandboxes" in parts:
        succeeds(["npm", "install", "--silent", "--ignore-scripts", "--prefix", CACHE, "just-bash@3.6.0"])


def run_part(part: str, program: Path) -> bool:
    script, *flags = PARTS[part]
    # A virtual environment slows Python's start, so only the parts that need its packages use it.
    python = CACHE / "python/bin/python" if part in ("sandboxes", "arrays", "charts", "tables") else sys.executable
    variables = {**os.environ, "NODE_PATH": str(CACHE / "node_modules"), "PYTHONUNBUFFERED": "1"}
    command = [python, BENCH / script, "--heimdall", program, *flags]
    print(f"\n== {part}", flush=True)
    with (
        subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, text=True) as process,
        (CACHE / f"{part}.txt").open("w") as record,
    ):
        for line in process.stdout or ():
            print(line, end="", flush=True)
            record.write(line)
    return process.returncode == 0


def draw(program: Path, picture: Path) -> None:
    rows = [row for part in CHARTED for row in RATIO.findall((CACHE / f"{part}.txt").read_text())]
    command: list[str | Path] = [program, "--in-memory", "python", "-c", (BENCH / "guest/ratio_chart.py").read_text()]
    picture.write_bytes(subprocess.check_output(command, input=json.dumps(rows).encode()))


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"only some of: {', '.join(PARTS)}")
    parser.add_argument("--chart", type=Path, metavar="PNG", help=f"draw the latest figures of {', '.join(CHARTED)}")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"there is no part named {', '.join(sorted(unknown))}")
    parts = args.parts or list(PARTS)
    install_peers(parts)
    failed = [part for part in parts if not run_part(part, args.heimdall)]
    if args.chart:
        draw(args.heimdall, args.chart)
    if failed:
        sys.exit(f"these did not finish: {', '.join(failed)}")


if __name__ == "__main__":
    main()
