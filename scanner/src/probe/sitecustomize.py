"""Loaded into a Python server by `heimdall validate`. It notes each capability that is used, once."""

from __future__ import annotations

import os
import re
import sys
from types import FrameType
from typing import Any

SECRETS = re.compile(r"/\.(ssh|aws|gnupg|kube|npmrc|netrc|pypirc|git-credentials|docker|config/gcloud)(/|$)|id_rsa")
EVENTS = {
    "exec": "subprocess.Popen os.system os.exec os.spawn os.posix_spawn os.forkpty",
    "net-egress": "socket.connect socket.sendto socket.getaddrinfo socket.gethostbyname urllib.Request",
    "fs-write": "os.remove os.rename os.mkdir os.rmdir os.chmod os.link os.symlink os.truncate shutil.rmtree",
}
CAPABILITIES = {event: capability for capability, events in EVENTS.items() for event in events.split()}
LIBRARY = os.path.dirname(os.__file__)
OWN = tuple(os.path.join(it, "") for it in (LIBRARY, os.path.dirname(__file__), os.environ["HEIMDALL_OWN"]) if it)

record = os.open(os.environ["HEIMDALL_RECORD"], os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
seen: set[str] = set()


def note(capability: str) -> None:
    if capability not in seen:
        seen.add(capability)
        os.write(record, f"{capability}\n".encode())


def is_python_itself(frame: FrameType | None) -> bool:
    """Python imports modules, builds classes from text and reads variables for its own ends."""
    file = frame.f_code.co_filename if frame else "<frozen>"
    return file.startswith("<frozen") or (file.startswith(LIBRARY) and "-packages" not in file)


def touch(file: object, writes: bool, caller: FrameType) -> None:
    if not isinstance(file, (str, bytes, os.PathLike)) or caller.f_code.co_filename.startswith(
        ("<frozen imp", "<frozen zip")
    ):
        return
    path = os.path.abspath(os.fsdecode(file))
    if SECRETS.search(path):
        note("secret-access")
    if re.match(r"\.env(\.|$)", os.path.basename(path)):
        note("dotenv-access")
    if writes and path != os.devnull:
        note("fs-write")
    elif not writes and "-packages" not in path and not (path + os.sep).startswith(OWN):
        note("fs-read")


def observe(event: str, arguments: tuple[Any, ...]) -> None:
    if event in CAPABILITIES:
        note(CAPABILITIES[event])
    elif event not in ("open", "os.listdir", "os.scandir", "compile") or not (caller := sys._getframe().f_back):
        return
    elif event != "compile":
        touch(arguments[0], event == "open" and bool(arguments[2] & (os.O_WRONLY | os.O_RDWR)), caller)
    elif not is_python_itself(caller):
        note("dynamic-eval")


def watch_variables() -> None:
    """Reading one raises no audit event."""
    environment: Any = type(os.environ)
    original = environment.__getitem__

    def read(self: object, name: str) -> Any:
        caller = sys._getframe().f_back
        while caller and caller.f_globals.get("__name__") in ("os", "collections.abc", "_collections_abc"):
            caller = caller.f_back
        if not is_python_itself(caller):
            note("env-access")
        return original(self, name)

    environment.__getitem__ = read


note("started")
watch_variables()
sys.addaudithook(observe)
