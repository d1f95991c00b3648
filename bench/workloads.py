"""The CPU time of each workload, beside bash with the GNU tools and beside CPython. The outputs must agree."""

import resource
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from harness import BENCH, command_line, compare

ENVIRONMENT = {"PATH": "/usr/bin:/bin", "LC_ALL": "C.UTF-8", "TZ": "UTC"}


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cpu_seconds(argv: list[str | Path], outputs: set[bytes]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        before = children_cpu()
        outputs.add(subprocess.run(argv, cwd=folder, env=ENVIRONMENT, check=True, stdout=subprocess.PIPE).stdout)
        assert len(outputs) == 1, f"the outputs differ: {outputs}"
        return children_cpu() - before


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--against", type=Path, help="compare with another build of Heimdall instead")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    for kind, subcommand, real in ("shell", "bash", "bash"), ("python", "python", sys.executable):
        peer: list[str | Path] = [args.against.resolve(), subcommand] if args.against else [real]
        ratios = []
        for workload in sorted((BENCH / "workloads" / kind).iterdir()):
            outputs: set[bytes] = set()
            script = ["-c", workload.read_text()]
            ours = partial(cpu_seconds, [args.heimdall, subcommand, *script], outputs)
            theirs = partial(cpu_seconds, [*peer, *script], outputs)
            ratios.append(compare(f"{kind}/{workload.name}", ours, theirs, args.rounds))
        print(f"{kind}, geometric mean: {statistics.geometric_mean(ratios):.2f}x\n")


if __name__ == "__main__":
    main()
