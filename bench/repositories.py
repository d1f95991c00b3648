#!/usr/bin/env python3
"""git, and the commands that walk many files, on a generated repository, beside the real ones. Outputs must agree."""

import hashlib
import random
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import geometric_mean

from harness import Server, command_line, compare, cost, seconds
from large_files import peak_megabytes

GIT = {
    "status": "git status",
    "diff": "git diff",
    "diff, half of history": "git diff --stat HEAD~{half} HEAD",
    "log, the last 20": "git log -20 --stat",
    "log, all": "git log",
    "log --oneline, all": "git log --oneline",
    "log, one file": "git log --oneline -- src/p7/m3/f737.py",
    "log -p, 2000": "git log -p -2000",
    "grep, a word": "git grep -n needle",
    "grep, a pattern": "git grep -nE 'value_[0-9]+7 = [0-9]{{3}}$'",
    "grep, a commit": "git grep -c needle HEAD~9",
}
WALKS = {
    "du": "du -s --apparent-size src",
    "ls -lR": "ls -lR src | wc -l",
    "tar": "tar cf - src | wc -c",
    "zip": "zip -qr - src | tail -c 22 | wc -c",
}


def history(count: int) -> Iterator[bytes]:
    """For `git fast-import`: each commit adds a file, and changes a line of an older one."""
    rng = random.Random(1)
    files: list[list[str]] = []
    for n in range(count):
        files.append([f"    value_{rng.randrange(9999)} = {rng.randrange(10**6)}\n" for _ in range(rng.randint(9, 99))])
        older = rng.randrange(n + 1)
        files[older][rng.randrange(len(files[older]))] = f"def {'needle' if n % 97 == 0 else 'step'}_{n}():\n"
        message = f"Change {older}, and add {n}\n\nThe reason for it takes one line.\n"
        text = f"commit refs/heads/main\ncommitter P{n % 20} <p@example.com> {1_600_000_000 + 60 * n} +0100\n"
        text += f"data {len(message)}\n{message}"
        for number in older, n:
            content, path = "".join(files[number]), f"src/p{number // 100 % 100}/m{number // 10 % 10}/f{number}.py"
            text += f"M 100644 inline {path}\ndata {len(content)}\n{content}"
        yield text.encode()


def generate(git: str, count: int, folder: Path) -> None:
    run = partial(subprocess.run, cwd=folder, check=True)
    run([git, "init", "-qb", "main"])
    run([git, "fast-import", "--quiet"], input=b"".join(history(count)))
    run([git, "repack", "-adfq"])
    run([git, "reset", "-q", "--hard"])
    for number, file in enumerate(sorted(folder.glob("src/p1/m[0-1]/*.py"))[:20]):
        file.write_text(file.read_text() + "changed\n")
        file.with_name(f"new{number}.py").touch()
    # Until the index is older than every file, both must read the newest ones.
    run(["bash", "-c", f"sleep 1; {git} status > /dev/null"])


def measure(argv: list[str | Path], folder: Path, outputs: set[bytes]) -> float:
    taken = cost(argv, folder)
    outputs.add(hashlib.sha256(taken.output).digest())
    assert len(outputs) == 1, f"the outputs differ: {argv}"
    return taken.wall


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--count", type=int, default=10_000, help="of files and of commits")
    parser.add_argument("--keep", type=Path, help="keep the repository in this folder, for the next run")
    parser.add_argument("--only", default="", help="only the jobs with this in their name")
    parser.add_argument("--rounds", type=int, default=7)
    args = parser.parse_args()
    git = shutil.which("git") or parser.error("there is no git")
    with ExitStack() as stack:
        folder = args.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if not (folder / ".git").exists():
            folder.mkdir(exist_ok=True)
            generate(git, args.count, folder)
        server, ratios = stack.enter_context(Server(args.heimdall, "--workspace", str(folder))), []
        for name, template in {**GIT, **WALKS}.items():
            if args.only not in name:
                continue
            script = template.format(half=args.count // 2)
            ours: list[str | Path] = [args.heimdall, "bash", "-c", script]
            theirs: list[str | Path] = ["bash", "-c", script.replace("git", git, 1)]
            outputs: set[bytes] = set()
            mine, real = partial(measure, ours, folder, outputs), partial(measure, theirs, folder, outputs)
            ratio = compare(f"{name} : real", mine, real, args.rounds)
            call = partial(server.expect, "execute_bash", "done", command=f"{script} > /dev/null && echo done")
            compare("  over MCP", partial(seconds, call), real, args.rounds)
            if name in GIT:
                ratios.append(ratio)
                print(f"  peak memory {peak_megabytes(ours, folder):.0f} MB : {peak_megabytes(theirs, folder):.0f} MB")
        if ratios:
            print(f"git: {geometric_mean(ratios):.2f}x in the mean, and {max(ratios):.2f}x at worst")


if __name__ == "__main__":
    main()
