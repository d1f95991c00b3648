"""The shell's workloads beside bashkit and just-bash, all three on files in memory. `run.py` installs the two.

A peer is charged the CPU time of the script alone, and Heimdall that of its whole process.
"""

import subprocess
import sys
from functools import partial
from pathlib import Path

from harness import BENCH, command_line, compare, cost

PATIENCE = 60
PEERS: dict[str, list[str | Path]] = {
    "bashkit": [sys.executable, BENCH / "peers/run_bashkit.py"],
    "just-bash": ["node", BENCH / "peers/run_just_bash.cjs"],
}


class Unfinished(Exception):
    pass


def peer_seconds(peer: str, script: str, expected: bytes) -> float:
    try:
        done = subprocess.run([*PEERS[peer], script], capture_output=True, timeout=PATIENCE, check=True)
    except subprocess.TimeoutExpired:
        raise Unfinished(f"had not finished after {PATIENCE} s") from None
    *complaints, taken = done.stderr.decode().strip().splitlines()
    if done.stdout != expected:
        raise Unfinished(f"gave another result than bash: {' '.join(complaints).strip()[:100] or done.stdout[:100]!r}")
    return float(taken)


def our_seconds(program: Path, script: str, expected: bytes) -> float:
    taken = cost([program, "--in-memory", "bash", "-c", script], BENCH)
    assert taken.output == expected
    return taken.cpu


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    for workload in sorted((BENCH / "workloads/shell").iterdir()):
        script = workload.read_text()
        expected = cost(["bash", "-c", f'cd "$(mktemp -d)"; trap \'rm -r "$PWD"\' EXIT\n{script}'], BENCH).output
        ours = partial(our_seconds, args.heimdall, script, expected)
        for peer in PEERS:
            try:
                compare(
                    f"shell/{workload.name} : {peer}", ours, partial(peer_seconds, peer, script, expected), args.rounds
                )
            except Unfinished as reason:
                print(f"shell/{workload.name}: {peer} {reason}")


if __name__ == "__main__":
    main()
