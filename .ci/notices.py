"""Prints the licence notices of every crate that goes into the binary on this platform."""

import json
import re
import subprocess
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
NOTICE = re.compile(r"licen[cs]e|copying|copyright|notice", re.IGNORECASE)
PREFACE = """\
Heimdall is built from the crates below. docs/install.md says what their licences ask of someone who passes it on.
It also holds Rust's standard library (MIT or Apache-2.0), Python's standard library (PSF-2.0) and, in the static
Linux build, the GNU C Library (LGPL-2.1-or-later). The glyphs in the crate unifont are GNU Unifont's, copyright
Roman Czyborra, Paul Hardy and others, under the SIL Open Font License 1.1.
"""


def cargo(*arguments: str) -> str:
    return subprocess.run(
        ["cargo", *arguments, "--locked"], cwd=PROJECT, check=True, stdout=subprocess.PIPE
    ).stdout.decode()


def main() -> None:
    tree = cargo("tree", "-p", "heimdall", "--edges", "normal", "--prefix", "none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    crates = json.loads(cargo("metadata", "--format-version", "1"))["packages"]
    # What a stand-in compiles is the source of the crate that it names.
    for crate in [crate for crate in crates if (crate["name"], f"v{crate['version']}") in linked]:
        linked |= {
            (it["name"], it["req"].replace("=", "v")) for it in crate["dependencies"] if it["rename"] == "published"
        }
    users_by_text: dict[str, list[str]] = {}
    print(PREFACE)
    for crate in crates:
        if crate["source"] is None or (crate["name"], f"v{crate['version']}") not in linked:
            continue
        name = f"{crate['name']} {crate['version']}"
        print(f"{name}: {crate['license'] or 'see its notice'}. {crate['repository'] or ''}".strip())
        for file in sorted(Path(crate["manifest_path"]).parent.rglob("*")):
            if NOTICE.search(file.name) and file.is_file() and file.suffix not in (".rs", ".py", ".toml"):
                users_by_text.setdefault(file.read_text(errors="replace").strip(), []).append(name)
    for text, users in users_by_text.items():
        print(f"\n{'=' * 80}\n{', '.join(users)}\n{'=' * 80}\n{text}")


if __name__ == "__main__":
    main()
