#!/usr/bin/env python3
"""Records what the real tools make of the corpus's cases.

A `.sh` or `.py` file holds cases, each under a `#### name` line. Each runs in a new empty folder, and its
standard output and exit status go into the `.json` file beside it. Cases that use jq need jq 1.8 on the path,
and those that use git need git 2.47.
If a name ends in "(approximately)", the numbers that the case prints may differ in their last digits.
"""

import argparse
import json
import math
import os
import re
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SECONDS_PER_CASE = 20
BYTES_PER_PROCESS = 4 << 30
TOLERANCE = 1e-12
VERSIONS = {"jq": "jq-1.8", "git": "git version 2.47"}
REAL_TOOLS = {".sh": ["bash"], ".py": [sys.executable]}

Result = dict[str, str | int]


def read_cases(file: Path) -> dict[str, str]:
    _, *parts = re.split(r"^#### (.+)\n", file.read_bytes().decode(), flags=re.MULTILINE)
    names, scripts = parts[::2], parts[1::2]
    if repeated := {name for name in names if names.count(name) > 1}:
        sys.exit(f"{file}: more than one case is named {', '.join(sorted(repeated))}")
    return dict(zip(names, scripts, strict=True))


def run(program: list[str], script: str, search_path: str) -> Result:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        try:
            done = subprocess.run(
                [*program, "-c", script],
                cwd=folder,
                env={"PATH": search_path, "HOME": folder, "LC_ALL": "C.UTF-8", "TZ": "UTC"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=SECONDS_PER_CASE,
                start_new_session=True,
                umask=0o022,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return {"stdout": f"no end after {SECONDS_PER_CASE} s", "status": -1}
    return {"stdout": done.stdout.decode(errors="replace"), "status": done.returncode}


def require_versions(file: Path, search_path: str) -> None:
    """Distributions still ship older versions, whose numbers and messages differ."""
    for tool, wanted in VERSIONS.items():
        if file.suffix == ".sh" and re.search(rf"(?<![\w.-]){tool} ", file.read_text(encoding="utf-8")):
            version = str(run(["bash"], f"{tool} --version", search_path)["stdout"]).strip()
            if not version.startswith(wanted):
                sys.exit(f"{file}: needs {wanted}, but found {version or 'none'}: use --path")


def record(file: Path, search_path: str) -> None:
    require_versions(file, search_path)
    results = {name: run(REAL_TOOLS[file.suffix], script, search_path) for name, script in read_cases(file).items()}
    rows = [f"{json.dumps(name)}: {json.dumps(result, ensure_ascii=False)}" for name, result in results.items()]
    file.with_suffix(".json").write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")


def is_close(got: str, want: str) -> bool:
    try:
        return got == want or math.isclose(float(got), float(want), rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    except ValueError:
        return False


def matches(name: str, got: Result, want: Result | None) -> bool:
    if want is None or not name.endswith("(approximately)"):
        return got == want
    ours, theirs = (re.findall(r"[][]|[^][\s]+", str(result["stdout"])) for result in (got, want))
    return got["status"] == want["status"] and len(ours) == len(theirs) and all(map(is_close, ours, theirs))


def check(file: Path, program: list[str], search_path: str) -> int:
    expected = json.loads(file.with_suffix(".json").read_bytes())
    cases, failures = read_cases(file), 0
    for name, script in cases.items():
        if not matches(name, got := run(program, script, search_path), expected.get(name)):
            failures += 1
            print(f"FAIL {file.stem}/{name}\n{script.rstrip()}\nwant {expected.get(name)!r}\ngot  {got!r}\n")
    print(f"{file}: {len(cases) - failures}/{len(cases)} match")
    return failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--check", metavar="PROGRAM", help="record nothing, and show where PROGRAM -c CASE differs")
    parser.add_argument("--path", default="/usr/bin:/bin", help="where the real tools are (default: %(default)s)")
    args = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_DATA, (BYTES_PER_PROCESS, BYTES_PER_PROCESS))
    if args.check is None:
        for file in args.files:
            record(file, args.path)
        return 0
    name, *flags = shlex.split(args.check)
    program = [os.path.abspath(shutil.which(name) or parser.error(f"{name}: not found")), *flags]
    return int(sum(check(file, program, args.path) for file in args.files) > 0)


if __name__ == "__main__":
    sys.exit(main())
