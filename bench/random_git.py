#!/usr/bin/env python3
"""Runs seeded random sessions of edits and git commands in Heimdall and with the real git, and compares them.

After each command both print the same status, index and files. At the end the real git checks what Heimdall wrote.
"""

import argparse
import difflib
import os
import random
import shlex
import subprocess
import sys
import tempfile

FILES = ["a", "b", "c.txt", "d/a", "d/e", "d/s/f", "g/h", "g/i", "k", "k/x"]
BRANCHES = ["main", "one", "two", "three"]
START = "export GIT_{AUTHOR,COMMITTER}_{NAME=A,EMAIL=a@example.com} GIT_EDITOR=true; git init -qb main"
STATE = "git status -s; git ls-files -s | cksum; find . -name .git -prune -o -type f -print | sort | xargs -r cksum"
COMMANDS = {
    "git add -A; git commit -m 'step {n}'": 30,
    "git checkout {branch}": 16,
    "git merge --no-edit {branch}": 16,
    "git status": 3,
    "git diff": 3,
    "git diff {branch}": 2,
    "git diff --cached --stat --summary": 1,
    "git show": 2,
    "git add {file}": 2,
    "git rm {file}": 1,
    "git commit -am 'all {n}'": 2,
    "git commit --amend --no-edit": 1,
    "git mv {file} {other}": 3,
    "git mv {folder} {folder}{n}": 1,
    "git cherry-pick {branch}": 3,
    "git revert --no-edit HEAD~{small}": 2,
    "git merge --abort": 1,
    "git reset --hard": 2,
    "git reset HEAD~{small}": 1,
    "git restore -s {branch} {file}": 1,
    "git checkout {branch} -- {folder}": 1,
    "git stash": 2,
    "git stash -u": 1,
    "git stash pop": 3,
    "git clean -fd": 1,
    "git blame -s {file}": 2,
    "git log --graph --oneline --branches --decorate": 3,
    "git log --graph --format=%s -- {file}": 2,
    "git log --format=%s {branch}...HEAD --left-right": 1,
    "git log --format=%s --follow --stat -- {file}": 1,
    "git merge-base -a HEAD {branch}": 1,
}
EDITS = {
    "sed -i '{line}s/$/ x{n}/' {file}": 10,
    "sed -i '{line}d' {file}": 3,
    "sed -i '{line}a new {n}' {file}": 3,
    "sed -i '{line}a same' {file}": 2,
    "mkdir -p $(dirname {file}); [ -e {file} ] || seq -f '{n} line %g' 14 > {file}": 4,
    "rm -r {file}": 1,
    "[ -f {file} ] && chmod +x {file}": 1,
}


def session(seed: int, steps: int) -> str:
    rng = random.Random(seed)

    def pick(choices: dict[str, int], n: int) -> str:
        (template,) = rng.choices(list(choices), list(choices.values()))
        names = {"file": rng.choice(FILES), "other": rng.choice(FILES), "folder": rng.choice(["d", "g"])}
        numbers = {"n": n, "line": rng.randint(1, 14), "small": rng.randint(0, 2)}
        return template.format(branch=rng.choice(BRANCHES), **names, **numbers)

    clock = "export GIT_{{AUTHOR,COMMITTER}}_DATE='{} +0000'".format
    lines = [START, clock(1_700_000_000), "mkdir -p d/s g"]
    lines += [f"seq -f '{name} %g' 14 > {name}" for name in FILES[:8]]
    lines += ["git add .; git commit -qm start", *(f"git branch {name}" for name in BRANCHES[1:])]
    for n in range(steps):
        command = pick(COMMANDS, n)
        edits = rng.randint(1, 3) if "commit" in command or rng.random() < 0.15 else 0
        lines += [clock(1_700_000_000 + n), *(pick(EDITS, n) for _ in range(edits))]
        lines += [f"echo {shlex.quote('$ ' + command)}", command, "echo $?", STATE]
    return "\n".join(lines)


def run(shell: list[str], script: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        environment = {"PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8", "TZ": "UTC"}
        outputs = [
            subprocess.run(
                argv, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True, check=False
            )
            for argv in ([*shell, "-c", script], ["git", "fsck", "--strict", "--no-dangling"])
        ]
    return [*outputs[0].stdout.decode().splitlines(), f"fsck: {outputs[1].returncode}"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shell", default="target/release/heimdall bash", help="default: %(default)s")
    parser.add_argument("--seeds", type=int, nargs=2, default=[0, 100], metavar=("FIRST", "END"))
    parser.add_argument("--steps", type=int, default=40)
    args = parser.parse_args()
    program, *flags = shlex.split(args.shell)
    failures = 0
    for seed in range(*args.seeds):
        script = session(seed, args.steps)
        want, got = run(["bash"], script), run([os.path.abspath(program), *flags], script)
        if want != got:
            failures += 1
            first = next(at for at, pair in enumerate(zip(want, got, strict=False)) if pair[0] != pair[1])
            start = max((at for at in range(first) if want[at].startswith("$ ")), default=0)
            difference = difflib.unified_diff(want[start : first + 12], got[start : first + 12], lineterm="")
            print(f"seed {seed}: {want[start]}", *list(difference)[2:16], sep="\n")
    print(f"{failures} of {len(range(*args.seeds))} sessions differ")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
