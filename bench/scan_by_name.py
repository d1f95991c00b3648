#!/usr/bin/env python3
"""Scans the packages of packages.tsv by name, against the time that npm and pip take only to fetch them.

It needs the network, npm and pip. No package is run.
"""

import csv
import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from harness import BENCH, command_line, compare, seconds

with (BENCH / "packages.tsv").open(newline="") as table:
    PACKAGES = list(csv.DictReader(table, delimiter="\t"))
NPM = [f"{row['name']}@{row['version']}" for row in PACKAGES if row["ecosystem"] == "npm"]
PYPI = [f"{row['name']}=={row['version']}" for row in PACKAGES if row["ecosystem"] == "pypi"]
NAMES = NPM + [f"pypi:{requirement}" for requirement in PYPI]


def scan(heimdall: Path, targets: list[str], folder: Path, flags: list[str]) -> tuple[list[Any], float]:
    """The reports, and the peak of resident memory in megabytes. The cache is in `folder`."""
    (folder / "list").write_text("\n".join(targets))
    with (folder / "reports").open("w") as output:
        command: list[str | Path] = [heimdall, "scan", "--list", folder / "list", "--cache-dir", folder / "cache"]
        process = subprocess.Popen([*command, "--no-fail", *flags], stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
    with (folder / "reports").open() as lines:
        # Only what is compared is kept: a child's peak counts its parent's memory at the time of the fork.
        keys = ("target", "error", "verdict", "fingerprint", "release")
        *reports, _ = ({key: report.get(key) for key in keys} for report in map(json.loads, lines))
    assert status == 0 and len(reports) == len(targets), [report["error"] for report in reports if report["error"]]
    return reports, usage.ru_maxrss / 1024


def fetch(folder: Path, flags: list[str]) -> None:
    """One npm and one pip, side by side, with empty caches."""
    npm = ["npm", "pack", "--silent", "--ignore-scripts", "--cache", "npm-cache", *NPM]
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-cache-dir", "--no-deps", "--only-binary", ":all:"]
    commands = [npm, [*pip, "--ignore-requires-python", *flags, *PYPI]]
    processes = [subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) for command in commands]
    assert [process.wait() for process in processes] == [0, 0]


def check_results(heimdall: Path, folder: Path, flags: list[str]) -> None:
    """Each name must lead to the listed archive, and to the verdict and the tools of that archive on disk."""
    fetch(folder, flags)
    by_name, _ = scan(heimdall, NAMES, folder, flags)
    files = [file for report in by_name for file in report["release"]["files"]]
    assert {row["sha256"] for row in PACKAGES} <= {file["sha256"] for file in files}
    paths = [str(folder / report["release"]["files"][0]["name"]) for report in by_name]
    on_disk = {report["target"]: report for report in scan(heimdall, paths, folder, [])[0]}
    for report, path in zip(by_name, paths, strict=True):
        assert all(report[key] == on_disk[path][key] for key in ("verdict", "fingerprint")), report["target"]
    print(f"{len(by_name)} packages, as on disk: {dict(Counter(report['verdict'] for report in by_name))}")


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--index-url", help="the index of Python packages")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    flags = ["--index-url", arguments.index_url] if arguments.index_url else []

    def ours() -> float:
        with TemporaryDirectory() as folder:
            return seconds(lambda: scan(arguments.heimdall, NAMES, Path(folder), flags))

    def theirs() -> float:
        with TemporaryDirectory() as folder:
            return seconds(lambda: fetch(Path(folder), flags))

    with TemporaryDirectory() as folder:
        check_results(arguments.heimdall, Path(folder), flags)
        once, tenfold = (scan(arguments.heimdall, NAMES * n, Path(folder), ["--offline"])[1] for n in (1, 10))
    print(f"{'peak memory, a list ten times as long':58} {tenfold / once:6.2f}x  {tenfold:.0f} MB : {once:.0f} MB")
    compare("fetching and scanning : npm pack and pip download", ours, theirs, arguments.rounds)


if __name__ == "__main__":
    main()
