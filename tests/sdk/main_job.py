"""The main job through the official MCP client, which also checks each result against its tool's schema."""

import asyncio
import sys

from mcp import Client, StdioServerParameters


async def main_job(program, mode):
    server = StdioServerParameters(command=program, args=["serve", "--in-memory"])
    async with Client(server, mode=mode, read_timeout_seconds=60) as client:

        async def call(tool, **arguments):
            return (await client.call_tool(tool, arguments)).structured_content

        assert len((await client.list_tools()).tools) >= 10
        await call("write_file", path="sales.csv", content="city,n\nOslo,3\nRome,4\nOslo,5\n")
        await call("execute_bash", command="city=Oslo; grep $city sales.csv | cut -d, -f2 > numbers")
        await call("execute_python", code="total = sum(map(int, open('numbers'))); print(total, file=open('out', 'w'))")
        assert (await call("execute_bash", command="echo $city $(cat out)"))["stdout"] == "Oslo 8\n"
        assert (await call("execute_python", code="total * 2"))["result"] == "16"
        assert [file["name"] for file in (await call("list_files"))["files"]] == ["numbers", "out", "sales.csv"]

        stuck = await call("execute_python", code="sum(range(10**12))", timeout_ms=200)
        assert "restart" in stuck["note"]
        assert (await call("execute_bash", command="echo $city"))["stdout"] == "Oslo\n"
        assert (await client.read_resource("workspace://file/out")).contents[0].text == "8\n"
        print(f"ok: the main job, over protocol {client.protocol_version}")


for mode in "legacy", "auto":
    asyncio.run(main_job(sys.argv[1], mode))
