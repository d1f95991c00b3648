"""Checks what the real Claude Code and Codex show their model of Heimdall's tools.

check.py BINARY FOLDER, where FOLDER has the programs `claude` and `codex`. Start it with `unshare --net`: it refuses to
run with any network but loopback.
"""

import fcntl
import re
import socket
import struct
import subprocess
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from clients import TOKEN, Setup, conversation
from models import Model, Seen

CHART = "import matplotlib.pyplot as plt; plt.plot([1, 4, 9]); plt.savefig('chart.png'); print('drawn')"
# How a PNG file starts, in base64.
PNG = "iVBORw0KGgo"


def expect(seen: Seen, *words: str, images: int = 0) -> Seen:
    assert all(word in seen.text for word in words) and seen.images == images, (words, seen.images, seen.text[:2000])
    assert PNG not in seen.text, "an image came as text"
    return seen


def find(pattern: str, seen: Seen) -> str:
    match = re.search(pattern, seen.text)
    assert match, (pattern, seen.text[:2000])
    return match[1]


def approvals(model: Model) -> None:
    expect(model.call("execute_bash", command="echo $((6 * 7))"), "42")
    expect(model.call("execute_python", code="6 * 9"), "54")
    refused = model.call("install_packages", packages=["json"])
    assert "installed" not in refused.text and re.search("permission|approval", refused.text), refused


def variables_for_fetching(model: Model) -> None:
    expect(model.call("execute_bash", command="pip install nowhere"), f"{model.url}/simple", "no package of that name")


def unknown_argument(model: Model) -> None:
    model.call("write_file", path="kept", content="as it was")
    expect(model.call("write_file", path="kept", content="more", append=True), "append", "`path`", "`content`")
    expect(model.call("read_file", path="kept"), "as it was")
    expect(model.call("read_file", path="missing"), "No such file")


def images(model: Model) -> None:
    expect(model.call("execute_python", code=CHART), "drawn", "/workspace/chart.png", images=1)
    expect(model.call("read_file", path="chart.png"), "640 by 480", images=1)
    expect(model.call("repl", input="plt.title('again');"), images=1)


def long_file(model: Model) -> None:
    model.call("execute_bash", command="seq -f 'line %g.' 300000 > /tmp/long; gzip -k /tmp/long")
    first = model.call("read_file", path="/tmp/long")
    following = int(find(r"call again with start_line=(\d+)", first))
    expect(first, *(f"line {number}." for number in range(1, following)))
    expect(model.call("read_file", path="/tmp/long", start_line=following), f"line {following}.")
    assert len(expect(model.call("read_file", path="/tmp/long.gz"), "gzip").text) < 1000


def long_output(model: Model) -> None:
    """Each cut must be ours, which names the file that has the rest."""
    for tool, arguments in [
        ("execute_bash", {"command": "seq 100000; seq 50000 >&2; echo the end >&2; exit 1"}),
        ("execute_bash", {"command": "seq 100000; seq 50000 >&2; echo the end >&2"}),
        ("execute_python", {"code": "print('\"\\n' * 10**5); raise OSError('e' * 10**5 + 'the end')"}),
    ]:
        seen = expect(model.call(tool, **arguments), "the end")
        assert seen.text.count("truncated") == seen.text.count("full output: /tmp/heimdall-output/") >= 2, seen.text
        expect(model.call("read_file", path=find(r"full output: ([^]]+)", seen), end_line=1), "content")


def descriptions(model: Model) -> None:
    tools = str(model.request)
    assert "pip downloads and installs" in tools and re.search(r"stopped after \d+ s", tools)


def key(model: Model) -> None:
    """A first call may succeed, fail or draw, and a client shows another part of the result for each."""
    for tool, arguments, count in [
        ("execute_bash", {"command": "echo mine > f"}, 0),
        ("execute_bash", {"command": "echo mine > f; seq 100000; exit 1"}, 0),
        ("execute_python", {"code": f"print('mine', file=open('f', 'w'), flush=True); {CHART}"}, 1),
    ]:
        seen = expect(model.call(tool, **arguments), "in each later call", images=count)
        expect(model.call("read_file", path="f", sandbox=find(r"\b([0-9a-f]{48})\b", seen)), "mine")


def raise_loopback() -> None:
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        raise SystemExit("this must run in a network namespace that has only loopback")
    set_flags, up = 0x8914, 1
    with socket.socket() as handle:
        fcntl.ioctl(handle, set_flags, struct.pack("16sH22x", b"lo", up))


@contextmanager
def network_server(heimdall: Path) -> Iterator[str]:
    command = [str(heimdall), "serve", "--http", "0", "--token", TOKEN]
    with subprocess.Popen(command, env={}, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            yield next(line for line in server.stderr if "listening" in line).split()[-1]
        finally:
            server.terminate()


def run(setup: Setup, *checks: Callable[[Model], None]) -> list[bool]:
    outcomes = []
    with conversation(setup) as model:
        for check in checks:
            try:
                check(model)
                outcomes.append(True)
            except AssertionError:
                traceback.print_exc()
                outcomes.append(False)
            print(f"{'ok' if outcomes[-1] else 'FAILED'}: {setup.client}: {check.__name__}", flush=True)
    return outcomes


def main() -> int:
    heimdall, programs = (Path(argument).absolute() for argument in sys.argv[1:])
    raise_loopback()
    outcomes = []
    for client in "claude", "codex":
        setup = Setup(client, programs, heimdall)
        outcomes += run(
            setup, descriptions, approvals, variables_for_fetching, unknown_argument, images, long_file, long_output
        )
        with network_server(heimdall) as url:
            outcomes += run(replace(setup, url=url), key)
    print(f"{outcomes.count(True)} passed, {outcomes.count(False)} failed")
    return not all(outcomes)


if __name__ == "__main__":
    sys.exit(main())
