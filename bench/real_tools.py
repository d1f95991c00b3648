"""Runs well-known tools, and the test suites of well-known packages, here and in CPython 3.14. It needs the network."""

import difflib
import os
import re
import shutil
import subprocess
import tarfile
import tempfile
import time
from pathlib import Path
from xml.etree import ElementTree

from harness import BENCH, ENVIRONMENT, command_line

SITE = ".venv/lib/python3.14/site-packages"
SUITES = {"click": "8.5.1", "attrs": "26.2.0", "more-itertools": "11.2.1"}
TOOLS = {
    "black": "python3 -m black . 2>&1 | sort; cat *.py",
    "flake8": "python3 -m flake8 .",
    "pylint": "python3 -m pylint --persistent=n shop.py report.py",
    "coverage": "python3 -m coverage run report.py && python3 -m coverage report -m",
    "hypothesis": "python3 -m pytest -q -p no:cacheprovider test_shop.py",
}
# A small project, with something for each tool to find.
SAMPLE = {
    "shop.py": """\
import os, json, collections, select
from dataclasses import dataclass
@dataclass
class Item :
    name:str; price : float=0.0
def total(items,discounts=[]):
    unused = json.JSONDecoder().no_such_method()  if discounts == None else  collections.OrderedDict()
    match items:
        case [ ]: return 0
        case _: return sum( item.price for item in items )
def wait(file): return select.select([file],[],[]), os.path.joinn('a'), "text".uper(), json.loads()
def clamp(n):
    return n if n<1000 else 999
""",
    "report.py": """\
from shop import Item,total
import textwrap
def main( ):
    items=[Item('tea',2.5),Item("cake",price=4)]
    if not items: print(f'nothing')
    print(textwrap.shorten(f"{total(items)=!r:>8} for {', '.join(item.name for item in items)}, and a tail",width=60))
if __name__=='__main__': main()
""",
    "test_shop.py": """\
from hypothesis import given, settings, strategies as st
from shop import clamp
@settings(derandomize=True,database=None,deadline=None)
@given(st.lists(st.integers(min_value=0)))
def test_clamp(numbers):
    assert [clamp(n) for n in numbers]==numbers
""",
}


class Sides:
    """Runs a script in a fresh copy of a folder, first in Heimdall and then with CPython."""

    def __init__(self, heimdall: Path, python: Path, work: Path) -> None:
        self.heimdall, self.python, self.work = heimdall, python, work

    def run(self, source: Path, script: str) -> list[tuple[str, Path, float]]:
        """For each side: the output, the folder that it ran in, and the seconds that it took."""
        results = []
        for side in "ours", "theirs":
            folder = self.work / side / source.name
            shutil.rmtree(folder, ignore_errors=True)
            shutil.copytree(source, folder)
            root = "/workspace" if side == "ours" else self.work
            line = f"cd {root}/{side}/{source.name}; export PYTHONPATH={root}/{SITE}; {script}; echo status $?"
            shell: list[str | Path] = [self.heimdall, "bash"] if side == "ours" else ["bash"]
            own = {"XDG_DATA_HOME": str(self.work / "data")} if side == "ours" else ENVIRONMENT
            variables = {**os.environ, **own, "PATH": f"{self.python.parent}:{os.environ['PATH']}"}
            start = time.monotonic()
            done = subprocess.run(
                [*shell, "-c", line],
                cwd=self.work,
                env=variables,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                check=False,
            )
            text = done.stdout.decode(errors="replace").replace(f"{root}/{side}", "").replace(str(root), "")
            results.append((re.sub(r" in \d+\.\d+s.*", "", text), folder, time.monotonic() - start))
        return results


def fetch(python: Path, work: Path) -> None:
    pip: list[str | Path] = [python, "-m", "pip", "--quiet"]
    if not (work / SITE).exists():
        pure = ["--no-deps", "--no-compile", "--only-binary=:all:", "--platform=any"]
        subprocess.run([*pip, "install", *pure, f"--target={work / SITE}", "-r", BENCH / "peers/tools.txt"], check=True)
    for name, version in SUITES.items():
        stem = f"{name.replace('-', '_')}-{version}"
        if not (work / stem).exists():
            only_source = ["--no-deps", f"--no-binary={name}", f"--dest={work}"]
            subprocess.run([*pip, "download", *only_source, f"{name}=={version}"], check=True)
            with tarfile.open(work / f"{stem}.tar.gz") as archive:
                archive.extractall(work, filter="data")


def outcomes(report: Path) -> dict[str, tuple[str, str]]:
    """The outcome of each case, and its message."""
    found = {}
    for case in ElementTree.parse(report).iter("testcase") if report.exists() else ():
        notes = [(note.tag, note.get("message", "")) for note in case if note.tag in ("failure", "error", "skipped")]
        name = re.sub(r"0x[0-9a-f]+", "0x", f"{case.get('classname')}.{case.get('name')}")
        found[name] = notes[0] if notes else ("passed", "")
    return found


def compare_suite(sides: Sides, name: str) -> bool:
    source = sides.work / f"{name.replace('-', '_')}-{SUITES[name]}"
    runs = sides.run(source, "python3 -m pytest -q -p no:cacheprovider --tb=short --junitxml=report.xml tests")
    ours, theirs = (outcomes(folder / "report.xml") for _, folder, _ in runs)
    absent = "absent", ""
    different = [case for case in ours | theirs if ours.get(case, absent)[0] != theirs.get(case, absent)[0]]
    print(
        f"{name:15} {len(different)} of {len(theirs)} cases differ  {runs[0][2]:.0f} s : {runs[1][2]:.0f} s", flush=True
    )
    for case in different[:100]:
        state, message = ours.get(case, absent)
        print(f"    {case}: {state}, not {theirs.get(case, absent)[0]}  {message[:200]!r}")
    return bool(theirs) and not different


def compare_tool(sides: Sides, name: str) -> bool:
    sample = sides.work / "sample"
    sample.mkdir(exist_ok=True)
    for file, text in SAMPLE.items():
        (sample / file).write_text(text)
    (ours, _, our_time), (theirs, _, their_time) = sides.run(sample, TOOLS[name])
    verdict = f"the same {len(theirs.splitlines())} lines" if ours == theirs else "DIFFERENT"
    print(f"{name:15} {verdict}  {our_time:.0f} s : {their_time:.0f} s", flush=True)
    for line in difflib.unified_diff(theirs.splitlines(), ours.splitlines(), "CPython", "Heimdall", n=1, lineterm=""):
        print(f"    {line}")
    return ours == theirs


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("python", type=Path, help="the `python3` of a CPython 3.14, with pip")
    parser.add_argument("names", nargs="*", default=[*TOOLS, *SUITES], help=f"of: {', '.join([*TOOLS, *SUITES])}")
    parser.add_argument("--keep", type=Path, help="work in this folder, and use the downloads that it has")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        work = (args.keep or Path(temporary)).resolve()
        work.mkdir(parents=True, exist_ok=True)
        fetch(args.python, work)
        sides = Sides(args.heimdall, args.python.absolute(), work)
        results = [(compare_tool if name in TOOLS else compare_suite)(sides, name) for name in args.names]
    raise SystemExit(not all(results))


if __name__ == "__main__":
    main()
