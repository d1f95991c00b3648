"""The text tools on 100 MB, and a 200 MB CSV file summed by key, beside the real programs. The outputs must agree."""

import hashlib
import re
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from harness import command_line, compare, cost

# Each is an awk expression for line `n` of a file.
FILES = {
    "log": r"""sprintf("10.%d.%d.%d - user%d \"GET /api/item/%d HTTP/1.1\" %d %d", n % 7, n * 13 % 251, n * 7 % 253,
        n * 31 % 5003, n * 7919 % 1000003, n % 23 ? 200 : 500, n * 37 % 50021)""",
    "events": r"""sprintf("{\"id\":%d,\"user\":\"u%d\",\"ok\":%s,\"tags\":[\"a\",\"b%d\"],\"ms\":%d.5}",
        n, n * 31 % 5003, n % 23 ? "true" : "false", n % 17, n * 37 % 900)""",
    "sales": r"""sprintf("%d,region%d,product %d,%d,2024-%02d-%02d", n, n * 31 % 97, n * 7 % 5003, n * 37 % 9001,
        n % 12 + 1, n % 28 + 1)""",
}
TOOLS = {
    "grep, a word": "grep ' 500 ' log",
    "grep, a pattern": "grep -E 'user[0-9]*7 .*item/[0-9]{3} ' log",
    "grep -ic": "grep -ic 'USER12' log",
    "sort": "sort log",
    "sort, by two keys": "sort -k8,8n -k3,3 log",
    "awk, a sum by key": "awk '{ s[$3] += $NF } END { for (k in s) t += s[k] * length(k); print t }' log",
    "awk, two fields": "awk '$7 == 200 { print $1, $5 }' log",
    "sed, a word": "sed 's/GET/POST/' log",
    "sed, with groups": r"sed -E 's/^([0-9.]+) - (user[0-9]+)/\2 \1/' log",
    "wc": "wc < log",
    "wc -l": "wc -l < log",
    "jq, a filter": "jq -c 'select(.ok | not) | {id, user}' events",
    "jq, a sum": "jq -n 'reduce inputs as $e (0; . + $e.ms)' events",
}
SUM_IN_AWK = "awk -F, '{ total[$2] += $4 } END { for (key in total) print key, total[key] }' sales | sort"
SUM_IN_PYTHON = """
import collections, csv
total = collections.defaultdict(int)
with open("sales", newline="") as file:
    for _, region, _, amount, _ in csv.reader(file):
        total[region] += int(amount)
print(sorted(total.items()))
"""


def generate(name: str, megabytes: int, folder: Path) -> None:
    program = (
        f"BEGIN {{ for (n = 1; size < {megabytes}e6; n++) {{ s = {FILES[name]}; size += length(s) + 1; print s }} }}"
    )
    with (folder / name).open("w") as file:
        subprocess.run(["awk", program], stdout=file, check=True)


def measure(argv: list[str | Path], folder: Path, outputs: set[bytes], clock: str) -> float:
    taken = cost(argv, folder)
    outputs.add(hashlib.sha256(taken.output).digest())
    assert len(outputs) == 1, f"the outputs differ: {argv}"
    return float(getattr(taken, clock))


def peak_megabytes(argv: list[str | Path], folder: Path) -> float:
    """From /proc, since the peak that `wait4` gives is never less than the parent's."""
    peak = 0
    with subprocess.Popen(argv, cwd=folder, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            if found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
                peak = int(found[1])
            time.sleep(0.005)
    return peak / 1024


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--megabytes", type=int, default=100)
    parser.add_argument("--only", default="", help="only the jobs with this in their name")
    parser.add_argument("--clock", choices=["wall", "cpu"], default="wall")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    jobs = {f"{name}, {args.megabytes} MB : GNU": ("bash", "bash", script) for name, script in TOOLS.items()}
    jobs[f"CSV sum in awk, {2 * args.megabytes} MB : gawk"] = "bash", "bash", SUM_IN_AWK
    jobs[f"CSV sum in Python, {2 * args.megabytes} MB : CPython"] = "python", sys.executable, SUM_IN_PYTHON
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for label, (subcommand, real, script) in jobs.items():
            if args.only not in label:
                continue
            for file in FILES:
                if file in script and not (folder / file).exists():
                    generate(file, args.megabytes * (2 if file == "sales" else 1), folder)
            outputs: set[bytes] = set()
            command: list[str | Path] = [
                args.heimdall,
                "--max-memory",
                str(args.megabytes * 20 << 20),
                subcommand,
                "-c",
                script,
            ]
            ours = partial(measure, command, folder, outputs, args.clock)
            theirs = partial(measure, [real, "-c", script], folder, outputs, args.clock)
            compare(label.replace("GNU", "jq") if "events" in script else label, ours, theirs, args.rounds)
            if "sales" in script:
                print(f"    peak memory: {peak_megabytes(command, folder):.0f} MB")


if __name__ == "__main__":
    main()
