"""Runs CPython's own tests of the modules that stand on Heimdall's operating-system layer."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from harness import command_line

MODULES = "os io pathlib shutil tempfile glob zipfile tarfile csv logging".split()
# It notes each case as failed before it starts, so that a hang or a crash counts against that case alone.
GUEST = """
import json, os, sys, unittest
from test import support
support.has_socket_support = False
def cases(suite):
    return [case for part in suite for case in (cases(part) if isinstance(part, unittest.TestSuite) else [part])]
module, *chosen = sys.argv[1:]
found = cases(unittest.defaultTestLoader.loadTestsFromName(module))
out = open("/workspace/results", "a", buffering=1)
if not chosen:
    print(json.dumps([case.id() for case in found]), file=out)
    sys.exit()
class Result(unittest.TestResult):
    def startTest(self, case):
        self.before = [len(kind) for kind in (self.errors, self.failures, self.skipped)]
        print(json.dumps([case.id(), "failed", "it hung or crashed"]), file=out)
    def stopTest(self, case):
        bad = self.errors[self.before[0]:] + self.failures[self.before[1]:]
        skipped = any(it is case for it, _ in self.skipped[self.before[2]:])
        state = "failed" if bad else "skipped" if skipped else "passed"
        print(json.dumps([case.id(), state, bad[0][1] if bad else ""]), file=out)
wanted, result = set(json.load(open(chosen[0]))), Result()
unittest.TestSuite(case for case in found if case.id() in wanted).run(result)
print(json.dumps(["", "ended", [[str(it), why] for it, why in result.errors], len(result.skipped)]), file=out)
"""


def run(program: Path, work: Path, *arguments: str) -> list[list[Any]]:
    results = work / "results"
    results.write_text("")
    # The tests name their files after the process id, which is always the same here.
    for leftover in work.glob("@test*"):
        shutil.rmtree(leftover, ignore_errors=True) if leftover.is_dir() else leftover.unlink()
    command: list[str | Path] = [program, "python", "--python-timeout-ms=90000", "-c", GUEST, *arguments]
    subprocess.run(command, cwd=work, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    return [json.loads(line) for line in results.read_text().splitlines()]


def run_module(program: Path, work: Path, module: str) -> dict[str, tuple[str, str]]:
    """The state of each case, and why it failed. A run that is cut short goes on after the case that cut it."""
    listed, states = run(program, work, module), {}
    if not listed:
        raise SystemExit(f"{module} cannot be imported")
    pending = listed[0]
    while pending:
        (work / "wanted").write_text(json.dumps(pending))
        rows = run(program, work, module, "wanted")
        states.update({row[0]: (row[1], row[2]) for row in rows if row[0]})
        pending = [case for case in pending if case not in states]
        if not rows or rows[-1][1] == "ended":
            # What never started belongs to a class whose set-up failed or was skipped.
            errors = rows[-1][2] if rows else []
            for case in pending:
                whys = [why for name, why in errors if case.rpartition(".")[0] in name or "setUpModule" in name]
                states[case] = ("failed", whys[0]) if whys or not rows else ("skipped", "")
            break
    return states


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("package", type=Path, help="the `test` folder of a CPython 3.14")
    parser.add_argument("modules", nargs="*", default=MODULES)
    parser.add_argument("--failures", type=Path, help="write each failure's traceback to this JSON file")
    args = parser.parse_args()
    everything: dict[str, tuple[str, str]] = {}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as work:
        shutil.copytree(args.package, Path(work, "test"), ignore_dangling_symlinks=True)
        for name in [*args.modules, "all"]:
            states = everything if name == "all" else run_module(args.heimdall, Path(work), f"test.test_{name}")
            everything.update(states)
            passed, failed, skipped = (
                sum(state == kind for state, _ in states.values()) for kind in ("passed", "failed", "skipped")
            )
            share = passed / max(passed + failed, 1)
            print(f"{name:10} {passed:5} passed {failed:4} failed {skipped:4} skipped  {share:.1%}", flush=True)
    if args.failures:
        args.failures.write_text(json.dumps({it: why for it, (state, why) in everything.items() if state == "failed"}))


if __name__ == "__main__":
    main()
