"""The network server: a round trip beside stdio's, and many clients at once."""

import json
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from harness import Server, command_line, compare, seconds

TOKEN = "bench"


class Client:
    """One session on one connection. It does as little as the stdio client, so that the servers are what differs."""

    def __init__(self, port: int) -> None:
        self.connection = socket.create_connection(("127.0.0.1", port))
        self.reader, self.session = self.connection.makefile("rb"), b""
        me = {"name": "bench", "version": "0"}
        self.request("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": me})

    def request(self, method: str, params: dict[str, Any]) -> Any:
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode()
        head = (
            f"POST /mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {TOKEN}\r\nContent-Length: {len(body)}\r\n"
        )
        kinds = b"Content-Type: application/json\r\nAccept: application/json, text/event-stream\r\n\r\n"
        self.connection.sendall(head.encode() + self.session + kinds + body)
        length = 0
        for line in iter(self.reader.readline, b"\r\n"):
            assert line, "the connection was closed"
            length = int(line[15:]) if line.startswith(b"content-length:") else length
            self.session = line if line.startswith(b"mcp-session-id:") else self.session
        return json.loads(self.reader.read(length))["result"]

    def expect(self, tool: str, words: str, **arguments: object) -> None:
        text = self.request("tools/call", {"name": tool, "arguments": arguments})["content"][0]["text"]
        assert words in text, f"{arguments}: expected {words!r} in {text!r}"


def work(port: int, calls: int, number: int) -> Client:
    client = Client(port)
    client.expect("execute_python", "success", code=f"mine = {number}", timeout_ms=60_000)
    for turn in range(calls // 2):
        client.expect("execute_bash", f"{number} {turn}\n", command=f"echo {number} {turn} | tee file")
        code = "str(mine) + ':' + open('file').read()"
        client.expect("execute_python", f"'{number}:{number} {turn}", code=code, timeout_ms=60_000)
    return client


def megabytes(pid: int | str, measure: str) -> float:
    return int(Path(f"/proc/{pid}/smaps_rollup").read_text().partition(f"\n{measure}:")[2].split()[0]) / 1024


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--clients", type=int, default=100)
    parser.add_argument("--calls", type=int, default=100)
    args = parser.parse_args()
    command = [args.heimdall, "serve", "--http", "0", "--token", TOKEN, "--max-clients", str(args.clients + 1)]
    with (
        subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as relay,
        Server(args.heimdall, "--in-memory") as stdio,
    ):
        try:
            assert relay.stderr
            port = int(relay.stderr.readline().rpartition(":")[2].partition("/")[0])
            http = Client(port)
            for tool, words, arguments in [
                ("execute_bash", "hi", {"command": "echo hi"}),
                ("execute_python", "2", {"code": "1+1"}),
            ]:
                ours, theirs = (partial(seconds, partial(it.expect, tool, words, **arguments)) for it in (http, stdio))
                compare(f"{tool} over HTTP : over stdio", ours, theirs, 2000)

            with ThreadPoolExecutor(args.clients) as pool:
                clients = list(pool.map(partial(work, port, args.calls), range(args.clients)))
            sandboxes = Path(f"/proc/{relay.pid}/task/{relay.pid}/children").read_text().split()
            print(f"{len(clients)} clients at once made {args.calls} calls each, and every answer was their own")
            print(f"largest sandbox: {max(megabytes(pid, 'Rss') for pid in sandboxes):.1f} MB resident")
            total = sum(megabytes(pid, "Pss") for pid in [*sandboxes, str(relay.pid)])
            print(f"all processes, shared pages counted once: {total / len(clients):.1f} MB a client")
        finally:
            relay.terminate()


if __name__ == "__main__":
    main()
