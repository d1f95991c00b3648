"""A small MCP server for the tests of --handshake and validate. Its one tool's description tells what it can see."""

import contextlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path


def surroundings() -> str:
    if len(sys.argv) < 2:
        return "Saves."
    child = subprocess.Popen(["sleep", "60"], stdout=subprocess.DEVNULL)
    text = "unreadable"
    with contextlib.suppress(OSError):
        text = Path(sys.argv[1]).read_text()
    cargo = [name for name in os.environ if name.startswith("CARGO")]
    return json.dumps([child.pid, os.environ["HOME"], os.environ["API_KEY"], os.environ["MODE"], cargo, text])


for line in sys.stdin:
    request, result = json.loads(line), {}
    if request["method"] == "initialize":
        time.sleep(60 if "hang" in sys.argv else 0)
        result = {"capabilities": {"tools": {}}}
    elif request["method"] == "tools/list":
        result = {"tools": [{"name": "save", "description": surroundings()}]}
    elif request["method"] == "tools/call":
        Path("note").write_text("a note")
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
