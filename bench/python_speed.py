#!/usr/bin/env python3
"""pyperformance's benchmarks that need no package, in CPU time, beside CPython 3.14.

Both sides run the same number of loops, in turn. A benchmark's set-up is not timed. To profile one:

    perf record -g bench/python_speed.py --quick --alone richards
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from harness import BENCH, ENVIRONMENT, command_line, cost

PYPERFORMANCE = "pyperformance==1.14.0"
MONTY = "pydantic-monty-runtime==1.7.0"
PYODIDE = "pyodide@314.0.8"
SECONDS, QUICK_SECONDS = 0.5, 0.1
STAND_IN = (BENCH / "guest/pyperf_stand_in.py").read_text()
LEFT_OUT = {
    "2to3": "times a new process",
    "asyncio_tcp": "needs a network",
    "concurrent_imap": "needs processes",
    "python_startup": "times a new process",
}
# The edit that brings one loop of a long benchmark near QUICK_SECONDS.
SHORTER = {
    "async_generators": ("range(100000)", "range(30000)"),
    "async_tree": ("NUM_RECURSE_LEVELS = 6", "NUM_RECURSE_LEVELS = 5"),
    "barnes_hut": ("DEFAULT_ITERATIONS = 100", "DEFAULT_ITERATIONS = 10"),
    "base64": ("in range(10):", "in range(1):"),
    "bpe_tokeniser": ("vocab_size=1024", "vocab_size=266"),
    "decimal_factorial": ("[10000, 100000]", "[10000, 30000]"),
    "decimal_pi": ("range(10000)", "range(2000)"),
    "fannkuch": ("DEFAULT_ARG = 9", "DEFAULT_ARG = 8"),
    "pprint": ("100_000", "10_000"),
    "raytrace": ("DEFAULT_HEIGHT = 100", "DEFAULT_HEIGHT = 40"),
}
# A quick run takes these only by name: the first cannot be shortened, and the others repeat their neighbours' work.
NOT_QUICK = re.compile(r"mdp|async_tree_(eager_.*|.+_tg)")

Loops = dict[str, int]
Results = dict[str, tuple[int, float]]


class Benchmark(NamedTuple):
    """One script with its arguments. It may give several results."""

    name: str
    family: str
    folder: Path
    source: str
    arguments: list[str]


def pip_install(python: Path, requirement: str, folder: Path) -> None:
    if not folder.exists():
        flags = "--quiet", "--disable-pip-version-check", "--no-deps", "--no-compile"
        subprocess.run([python, "-m", "pip", "install", *flags, "--target", folder, requirement], check=True)


def find_benchmarks(site: Path, quick: bool) -> Iterator[Benchmark]:
    for file in sorted(site.glob("pyperformance/data-files/benchmarks/bm_*/*.toml")):
        folder, family = file.parent, file.parent.name.removeprefix("bm_")
        if family in LEFT_OUT or (folder / "requirements.txt").exists():
            continue
        settings = tomllib.loads(file.read_text())["tool"]["pyperformance"]
        source = (folder / "run_benchmark.py").read_text()
        if quick and family in SHORTER:
            assert SHORTER[family][0] in source, family
            source = source.replace(*SHORTER[family])
        yield Benchmark(settings["name"], family, folder, source, settings.get("extra_opts", []))


def read_results(output: bytes) -> Results:
    return {name: (loops, taken) for name, (loops, taken) in json.loads(output.splitlines()[-1]).items()}


def run_python(command: Sequence[str | Path], benchmark: Benchmark, loops: Loops | None, seconds: float = 0) -> Results:
    """Raises `ChildProcessError` with the last line of the complaint."""
    plan = {"path": "run_benchmark.py", "source": benchmark.source, "arguments": benchmark.arguments}
    text, variables = json.dumps({**plan, "loops": loops, "seconds": seconds}).encode(), {**os.environ, **ENVIRONMENT}
    done = subprocess.run([*command, STAND_IN], input=text, cwd=benchmark.folder, env=variables, capture_output=True)
    if done.returncode != 0:
        complaints = done.stderr.decode(errors="replace").strip().splitlines() or [f"status {done.returncode}"]
        raise ChildProcessError(next((line for line in reversed(complaints) if "Error" in line), complaints[-1])[:100])
    return read_results(done.stdout)


def run_monty(program: Path, benchmark: Benchmark, loops: Loops) -> Results:
    if benchmark.arguments:
        raise ChildProcessError("needs argparse")
    prelude = (BENCH / "peers/monty_pyperf.py").read_text().replace("from collections.abc import", "from typing import")
    source = re.sub(r"^import pyperf$", "", benchmark.source, flags=re.MULTILINE)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "main.py").write_text(f"{prelude}\nLOOPS.update({loops})\n{source}\nprint_results()")
        try:
            taken = cost(["sh", "-c", '"$0" main.py 2> errors', program], folder)
        except AssertionError:
            raise ChildProcessError(Path(folder, "errors").read_text().strip().rpartition("\n")[2][:100]) from None
    # Monty has only a wall clock, so its figures are scaled by the share of the time that it had a core.
    share = min(1, taken.cpu / taken.wall)
    return {name: (count, wall * share) for name, (count, wall) in read_results(taken.output).items()}


def calibrate(python: Path, benchmark: Benchmark, seconds: float, keep: Path) -> Loops:
    """The loops that take CPython about so long. They are kept, so that a profile holds Heimdall alone."""
    file = keep / f"loops/{seconds}/{benchmark.name}.json"
    if not file.exists():
        results = run_python([python, "-c"], benchmark, None, seconds)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps({name: loops for name, (loops, _) in results.items()}))
    return dict(json.loads(file.read_text()))


def measure(
    sides: dict[str, Callable[[Benchmark, Loops], Results]], benchmark: Benchmark, loops: Loops, rounds: int
) -> dict[str, dict[str, float]]:
    """The median seconds of each result, for each side that can run the benchmark."""
    runs: dict[str, list[Results]] = {side: [] for side in sides}
    for _ in range(rounds):
        for side in list(runs):
            try:
                runs[side].append(sides[side](benchmark, loops))
            except ChildProcessError as error:
                print(f"{benchmark.name}: {side} cannot run it: {error}", flush=True)
                del runs[side]
    return {
        name: {side: statistics.median(run[name][1] for run in runs[side]) for side in runs if name in runs[side][0]}
        for name in loops
    }


def summarise(side: str, ratios: dict[str, dict[str, float]], families: dict[str, str]) -> None:
    own = ratios[side]
    by_family = [[own[name] for name in own if families[name] == family] for family in {families[it] for it in own}]
    worst = sorted(own, key=own.__getitem__, reverse=True)[:5]
    print(f"\n{side} : CPython, geometric mean of {len(own)} results: {statistics.geometric_mean(own.values()):.2f}x")
    weighed = statistics.geometric_mean(map(statistics.geometric_mean, by_family))
    print(f"  with each of the {len(by_family)} scripts counted once: {weighed:.2f}x")
    print(f"  over 3x: {sum(ratio > 3 for ratio in own.values())}")
    print(f"  worst: {', '.join(f'{name} {own[name]:.2f}x' for name in worst)}")
    if side != "Heimdall" and (shared := [ratio for name, ratio in ratios["Heimdall"].items() if name in own]):
        print(f"  Heimdall on the same results: {statistics.geometric_mean(shared):.2f}x")


def main() -> None:
    parser = command_line(__doc__)
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "heimdall-bench/pyperformance")
    parser.add_argument("names", nargs="*", metavar="NAME", help="only the results whose names hold one of these")
    parser.add_argument("--python", type=Path, default=Path(sys.executable), help="CPython 3.14 (default: this one)")
    parser.add_argument("--keep", type=Path, default=cache, help="where to install the benchmarks and the peers")
    parser.add_argument("--quick", action="store_true", help=f"one round of {QUICK_SECONDS} s, on smaller inputs")
    parser.add_argument("--rounds", type=int, help="default: 3")
    parser.add_argument("--scale", type=int, default=1, help="multiply the loops by this")
    parser.add_argument("--alone", action="store_true", help="run only Heimdall, and print its times")
    parser.add_argument("--monty", action="store_true", help="install Monty, and run it too")
    parser.add_argument("--pyodide", action="store_true", help="install Pyodide with npm, and run it too")
    args = parser.parse_args()
    keep, python = args.keep.resolve(), args.python.absolute()
    pip_install(python, PYPERFORMANCE, keep / "site")

    sides: dict[str, Callable[[Benchmark, Loops], Results]] = {}
    sides["Heimdall"] = partial(run_python, [args.heimdall, "python", "-c"])
    if not args.alone:
        sides["CPython"] = partial(run_python, [python, "-c"])
    if args.monty:
        pip_install(python, MONTY, keep / "monty")
        sides["Monty"] = partial(run_monty, keep / "monty/bin/monty")
    if args.pyodide:
        subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", keep, PYODIDE], check=True)
        os.environ["NODE_PATH"] = str(keep / "node_modules")
        sides["Pyodide"] = partial(run_python, ["node", BENCH / "peers/run_pyodide.cjs"])

    ratios: dict[str, dict[str, float]] = {side: {} for side in sides if side != "CPython"}
    families: dict[str, str] = {}
    failures = 0
    for benchmark in find_benchmarks(keep / "site", args.quick):
        is_named = any(word in benchmark.name for word in args.names)
        if args.names and not is_named and not any(word.startswith(benchmark.name) for word in args.names):
            continue
        if args.quick and NOT_QUICK.fullmatch(benchmark.name) and benchmark.name not in args.names:
            continue
        loops = calibrate(python, benchmark, QUICK_SECONDS if args.quick else SECONDS, keep)
        chosen = [name for name in loops if is_named or not args.names or any(word in name for word in args.names)]
        loops = {name: loops[name] * args.scale for name in chosen}
        if not loops:
            continue
        for name, times in measure(sides, benchmark, loops, args.rounds or (1 if args.quick else 3)).items():
            failures += "Heimdall" not in times
            families[name] = benchmark.family
            columns = []
            for side, taken in times.items():
                if side != "CPython" and "CPython" in times:
                    ratios[side][name] = taken / times["CPython"]
                    columns.append(f"{side} {ratios[side][name]:#6.3g}x {taken * 1e3:7.0f} ms")
                else:
                    columns.append(f"{side} {taken * 1e3:5.0f} ms")
            print(f"{name:36}", "   ".join(columns), flush=True)
    for side in ratios:
        if ratios[side]:
            summarise(side, ratios, families)
    if failures or not families:
        sys.exit(f"Heimdall did not finish {failures} of them" if failures else "no benchmark has such a name")


if __name__ == "__main__":
    main()
