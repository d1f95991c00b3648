"""The main job through the official MCP client, which also checks each result against its tool's schema.

main_job.py BINARY runs it over standard streams, HTTP and WebSocket. With --nginx it runs against two servers behind
the configuration in docs/network-server.md.
"""

import asyncio
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, asynccontextmanager, contextmanager
from pathlib import Path

import anyio
import httpx2
import websockets
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.message import SessionMessage
from mcp_types import jsonrpc_message_adapter

PROGRAM = sys.argv[1]
HEADERS = {"Authorization": "Bearer open-sesame"}


async def main_job(label, server, mode):
    async with Client(server, mode=mode, read_timeout_seconds=120) as client:
        key = {}

        async def call(tool, **arguments):
            result = (await client.call_tool(tool, arguments | key)).structured_content
            key.update({"sandbox": result["sandbox"]} if "sandbox" in result else {})
            return result

        assert len((await client.list_tools()).tools) >= 11
        await call("write_file", path="sales.csv", content="city,n\nOslo,3\nRome,4\nOslo,5\n")
        await call("execute_bash", command="city=Oslo; grep $city sales.csv | cut -d, -f2 > numbers")
        code = "total = sum(map(int, open('numbers'))); print(total, file=open('out', 'w'))"
        await call("execute_python", code=code, timeout_ms=60000)
        assert (await call("execute_bash", command="echo $city $(cat out)"))["stdout"] == "Oslo 8\n"
        assert (await call("execute_python", code="total * 2"))["result"] == "16"
        assert [file["name"] for file in (await call("list_files"))["files"]] == ["numbers", "out", "sales.csv"]

        stuck = await call("execute_python", code="sum(range(10**12))", timeout_ms=200)
        assert "timed out" in stuck["error"]
        assert (await call("execute_python", code="total"))["result"] == "8"
        assert (await call("execute_bash", command="echo $city"))["stdout"] == "Oslo\n"
        meta = {"heimdall/sandbox": key["sandbox"]} if key else None
        if not (key and "nginx" in label):
            assert (await client.read_resource("workspace://file/out", meta=meta)).contents[0].text == "8\n"
        print(f"ok: the main job over {label}, protocol {client.protocol_version}")


@asynccontextmanager
async def over_http(address, has_key):
    async with httpx2.AsyncClient(headers=HEADERS, timeout=120, trust_env=False) as http:
        key = (await http.post(f"http://{address}/sandboxes")).json()["sandbox"] if has_key else None
        url = f"http://{address}/mcp" + (f"?sandbox={key}" if key else "")
        async with streamable_http_client(url, http_client=http) as streams:
            yield streams


@asynccontextmanager
async def over_websocket(address):
    """The SDK has no such transport of its own any more, but takes any."""
    (deliver, incoming), (outgoing, collect) = (anyio.create_memory_object_stream(16) for _ in range(2))

    async def receive(connection):
        async for text in connection:
            await deliver.send(SessionMessage(jsonrpc_message_adapter.validate_json(text)))

    async def send(connection):
        async for message in collect:
            await connection.send(message.message.model_dump_json(by_alias=True, exclude_unset=True))

    connecting = websockets.connect(f"ws://{address}/ws", subprotocols=["mcp"], additional_headers=HEADERS, proxy=None)
    async with connecting as connection, anyio.create_task_group() as tasks:
        tasks.start_soon(receive, connection)
        tasks.start_soon(send, connection)
        yield incoming, outgoing
        tasks.cancel_scope.cancel()


@contextmanager
def running(*command):
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def start_server(stack, *flags):
    server = stack.enter_context(running(PROGRAM, "serve", "--http", "0", "--token", "open-sesame", *flags))
    return next(line for line in server.stderr if "listening" in line).split("/")[2]


def start_nginx(stack):
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    manual = (Path(__file__).parents[2] / "docs/network-server.md").read_text()
    config = manual.partition("```nginx\n")[2].partition("```")[0]
    config = config.replace("127.0.0.1:8801", start_server(stack, "--node", "a"))
    config = config.replace("127.0.0.1:8802", start_server(stack, "--node", "b"))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    config = config.replace(":8800", f":{port}")
    (folder / "conf").write_text(f"daemon off; pid {folder}/pid; events {{}} http {{ access_log off; {config} }}")
    stack.enter_context(running("nginx", "-e", "stderr", "-c", folder / "conf"))
    while not (folder / "pid").exists():
        time.sleep(0.05)
    return f"127.0.0.1:{port}"


with ExitStack() as stack:
    behind = " behind nginx" if "--nginx" in sys.argv else ""
    address = start_nginx(stack) if behind else start_server(stack)
    for mode in "legacy", "auto":
        stdio = StdioServerParameters(command=PROGRAM, args=["serve", "--in-memory"])
        asyncio.run(main_job("standard streams", stdio, mode))
        asyncio.run(main_job(f"HTTP{behind}", over_http(address, has_key=False), mode))
        asyncio.run(main_job(f"HTTP with a key in the URL{behind}", over_http(address, has_key=True), mode))
        asyncio.run(main_job(f"WebSocket{behind}", over_websocket(address), mode))
