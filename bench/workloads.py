"""The CPU time of each workload, beside bash with the GNU tools and beside CPython. The outputs must agree."""

import statistics
import sys
import tempfile
from functools import partial
from pathlib import Path

from harness import BENCH, command_line, compare, cost

# The edit that gives each workload ten times the work.
TENFOLD = {
    "1-arith-loop.sh": ("150000", "1500000"),
    "2-string-array.sh": ("25000", "250000"),
    "3-func-cmdsub.sh": ("i < 1000", "i < 10000"),
    "4-small-pipelines.sh": ("i < 200", "i < 2000"),
    "5-log-pipeline.sh": ("0 50000 100000 150000", "{0..1950000..50000}"),
    "6-find-sed.sh": ("d < 20", "d < 200"),
    "1-loop.py": ("4_000_000", "40_000_000"),
    "2-calls.py": ("print(fib(31))", "print([fib(31) for _ in range(10)])"),
    "3-dict-sort.py": ("600_000", "6_000_000"),
    "4-strings.py": ("150_000", "1_500_000"),
    "5-json.py": ("50_000", "500_000"),
    "6-regex.py": ("150_000", "1_500_000"),
    "7-csv-report.py": ("80_000", "800_000"),
}


def cpu_seconds(argv: list[str | Path], outputs: set[bytes]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        taken = cost(argv, folder)
    outputs.add(taken.output)
    assert len(outputs) == 1, f"the outputs differ: {outputs}"
    return taken.cpu


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--against", type=Path, help="compare with another build of Heimdall instead")
    parser.add_argument("--tenfold", action="store_true", help="give each workload ten times the work")
    parser.add_argument("--only", default="", help="only the workloads with this in their path")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    kinds = ("shell", "bash", "bash"), ("python", "python", sys.executable), ("more-python", "python", sys.executable)
    for kind, subcommand, real in kinds:
        peer: list[str | Path] = [args.against.resolve(), subcommand] if args.against else [real]
        ratios = []
        for workload in sorted((BENCH / "workloads" / kind).iterdir()):
            label, source = f"{kind}/{workload.name}", workload.read_text()
            if args.only not in label or (args.tenfold and workload.name not in TENFOLD):
                continue
            if args.tenfold:
                assert TENFOLD[workload.name][0] in source
                label, source = f"{label}, tenfold", source.replace(*TENFOLD[workload.name])
            outputs: set[bytes] = set()
            ours = partial(cpu_seconds, [args.heimdall, subcommand, "-c", source], outputs)
            theirs = partial(cpu_seconds, [*peer, "-c", source], outputs)
            ratios.append(compare(f"{label} : {Path(peer[0]).name}", ours, theirs, args.rounds))
        if ratios:
            print(f"{kind}, geometric mean: {statistics.geometric_mean(ratios):.2f}x\n")


if __name__ == "__main__":
    main()
