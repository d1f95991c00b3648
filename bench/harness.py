"""What the benchmarks share: a minimal MCP client, and ways to time and to print."""

import argparse
import json
import os
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

BENCH = Path(__file__).resolve().parent
ENVIRONMENT = {"PATH": "/usr/bin:/bin", "LC_ALL": "C.UTF-8", "TZ": "UTC"}


def command_line(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    default = BENCH.parent / "target/release/heimdall"
    parser.add_argument("--heimdall", type=lambda path: Path(path).resolve(), default=default, help="the binary")
    return parser


class Server:
    """`heimdall serve`, past its handshake."""

    def __init__(self, program: Path, *flags: str) -> None:
        self.process = subprocess.Popen([program, "serve", *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.last_id = 0
        me = {"name": "bench", "version": "0"}
        self.request("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": me})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.process.communicate()

    def request(self, method: str, params: dict[str, Any]) -> Any:
        assert self.process.stdin and self.process.stdout
        self.last_id += 1
        message = {"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}
        self.process.stdin.write(json.dumps(message).encode() + b"\n")
        self.process.stdin.flush()
        reply = json.loads(self.process.stdout.readline())
        assert reply["id"] == self.last_id, reply
        return reply["result"]

    def call(self, tool: str, **arguments: object) -> str:
        return str(self.request("tools/call", {"name": tool, "arguments": arguments})["content"][0]["text"])

    def expect(self, tool: str, words: str, **arguments: object) -> None:
        text = self.call(tool, **arguments)
        assert words in text, f"{arguments}: expected {words!r} in {text!r}"

    def resident_megabytes(self, measure: str = "VmRSS") -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition(f"{measure}:")[2].split()[0]) / 1024

    def count(self, folder: str) -> int:
        """The server's descriptors (`fd`) or threads (`task`)."""
        return len(list(Path(f"/proc/{self.process.pid}/{folder}").iterdir()))


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


class Cost(NamedTuple):
    output: bytes
    cpu: float
    wall: float


def cost(argv: Sequence[str | Path], folder: str | Path) -> Cost:
    """Runs a program to its end. The CPU time includes that of its children."""
    start = time.perf_counter()
    with subprocess.Popen(argv, cwd=folder, env=ENVIRONMENT, stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, f"{argv} failed"
    return Cost(output, usage.ru_utime + usage.ru_stime, time.perf_counter() - start)


def compare(label: str, ours: Callable[[], float], theirs: Callable[[], float], rounds: int) -> float:
    """Takes both measures in turn, so that a change of load hits both, and prints the ratio of their medians."""
    pairs = [(ours(), theirs()) for _ in range(rounds)]
    mine, other = (statistics.median(side) for side in zip(*pairs, strict=True))
    low, _, high = statistics.quantiles([a / b for a, b in pairs], n=4)
    print(f"{label:58} {mine / other:#7.3g}x  ({low:.3g} to {high:.3g})  {mine * 1e3:9.3f} ms : {other * 1e3:.3f} ms")
    return float(mine / other)
