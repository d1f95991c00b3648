#!/usr/bin/env python3
"""The scanner's CPU time, its gain from a second core, its memory and its growth, on the packages of packages.tsv.

It fetches them with npm and pip, unless --archives names a folder that holds them. No package is run.
"""

import argparse
import json
import os
import shutil
import subprocess
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import command_line, compare
from scan_by_name import PACKAGES, fetch


@dataclass
class Usage:
    wall: float
    cpu: float
    megabytes: float


def run(command: list[str | Path], cores: int = 2) -> Usage:
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, preexec_fn=lambda: os.sched_setaffinity(0, allowed))
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return Usage(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def unpack(archives: Path, into: Path) -> list[Path]:
    for archive in archives.glob("*.tgz"):
        # Debian 12's tarfile has no filter for unsafe members.
        (into / archive.stem).mkdir(parents=True)
        subprocess.run(["tar", "-xzf", archive, "-C", into / archive.stem], check=True)
    for archive in archives.glob("*.whl"):
        with zipfile.ZipFile(archive) as wheel:
            wheel.extractall(into / archive.stem / "package")
    folders = sorted(into.glob("*/package"))
    assert len(folders) == len(PACKAGES), f"{archives} holds {len(folders)} packages"
    return folders


def size(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def measure(arguments: argparse.Namespace, folders: list[Path], scratch: Path) -> None:
    def scan(target: Path, *flags: str, cores: int = 2) -> Usage:
        return run([arguments.heimdall, "scan", "--json", "--no-fail", target, *flags], cores)

    def cpu(*flags: str) -> float:
        return sum(scan(folder, *flags, cores=1).cpu for folder in folders)

    def wall(cores: int) -> float:
        return sum(scan(folder, cores=cores).wall for folder in folders)

    def parsing() -> float:
        """Without the start of the process and the reading of the files, which a scan's own time includes."""
        return cpu("--stop-after=parsing") - cpu("--stop-after=reading")

    rounds, largest = arguments.rounds, max(folders, key=size)
    compare("CPU, scanning : parsing alone", cpu, parsing, rounds)
    compare("wall, one core : two, a package at a time", lambda: wall(1), lambda: wall(2), rounds)
    (scratch / "list").write_text("\n".join(map(str, folders)))
    listed = [arguments.heimdall, "scan", "--no-fail", "--list", scratch / "list"]
    compare("wall, one core : two, as a list", lambda: run(listed, 1).wall, lambda: run(listed).wall, rounds)

    tenfold = scratch / "tenfold"
    for number in range(10):
        shutil.copytree(largest, tenfold / str(number))
    compare("CPU, ten times the largest package : once", lambda: scan(tenfold).cpu, lambda: scan(largest).cpu, rounds)
    peaks = {"the largest package": scan(largest), "the list": run(listed), "ten times the largest": scan(tenfold)}
    for label, usage in peaks.items():
        print(f"{'peak memory, ' + label:58} {usage.megabytes:6.0f} MB")

    if arguments.guarddog:
        # Unless its lists of popular names are fresh, it downloads them at every start. No source rule reads them.
        for name in ("go", "npm", "pypi", "rubygems"):
            fresh = {"downloaded_timestamp": int(time.time()), "packages": ["name"]}
            (scratch / f"top_{name}_packages.json").write_text(json.dumps(fresh))
        os.environ["GUARDDOG_TOP_PACKAGES_CACHE_LOCATION"] = str(scratch)

        def guarddog(folder: Path) -> float:
            ecosystem = "npm" if (folder / "package.json").exists() else "pypi"
            return run([arguments.guarddog, ecosystem, "scan", folder]).cpu

        compare("CPU, Heimdall : GuardDog's source rules", cpu, lambda: sum(map(guarddog, folders)), 2)


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--archives", type=Path, help="a folder with the packages' .tgz and .whl files")
    parser.add_argument("--guarddog", type=Path, help="GuardDog's program, to compare with")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    with TemporaryDirectory() as name:
        scratch = Path(name)
        if not arguments.archives:
            fetch(scratch, [])
        measure(arguments, unpack(arguments.archives or scratch, scratch / "unpacked"), scratch)


if __name__ == "__main__":
    main()
