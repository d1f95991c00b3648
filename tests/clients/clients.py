"""Claude Code and Codex, each with a home folder of its own, talking to a stand-in for its model."""

import json
import os
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from models import PATIENCE, Messages, Model, Responses

TOKEN = "open-sesame"


@dataclass
class Setup:
    # "claude" or "codex".
    client: str
    # The folder with both clients' programs.
    programs: Path
    heimdall: Path
    # A network server to use. Without one, `heimdall install` configures the client.
    url: str | None = None


@contextmanager
def conversation(setup: Setup) -> Iterator[Model]:
    # Both clients call their makers unless there is no way to.
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        raise SystemExit("this must run in a network namespace that has only loopback")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, tempfile.TemporaryFile("w+") as log:
        home = Path(folder)
        (home / "project").mkdir()
        model = Messages() if setup.client == "claude" else Responses()
        environment = {"HOME": folder, "TMPDIR": folder, "PATH": os.environ["PATH"]}
        environment["PIP_INDEX_URL"] = f"{model.url}/simple"
        configure = configure_claude if setup.client == "claude" else configure_codex
        arguments = configure(setup, home, model, environment)
        if setup.url is None:
            install: list[Path | str] = [setup.heimdall, "install", "--client", setup.client]
            subprocess.run(install, env=environment, check=True, stdout=subprocess.DEVNULL)
        command = [str(setup.programs / setup.client), *arguments]
        with subprocess.Popen(
            command, env=environment, cwd=home / "project", stdin=subprocess.DEVNULL, stdout=log, stderr=log
        ) as client:
            try:
                model.await_request()
                yield model
                model.finish()
                client.wait(PATIENCE)
            except BaseException:
                client.terminate()
                log.seek(0)
                print(log.read()[-4000:])
                raise


def configure_claude(setup: Setup, home: Path, model: Model, environment: dict[str, str]) -> list[str]:
    environment.update(ANTHROPIC_BASE_URL=model.url, ANTHROPIC_API_KEY="none")
    environment["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"] = "1"
    # Otherwise the model gets a tool's description only after it has searched for it.
    environment["ENABLE_TOOL_SEARCH"] = "false"
    arguments = ["--print", "Go.", "--permission-mode", "default"]
    if setup.url is None:
        return arguments
    server = {"type": "http", "url": setup.url, "headers": {"Authorization": f"Bearer {TOKEN}"}}
    (home / ".claude.json").write_text(json.dumps({"mcpServers": {"heimdall": server}}))
    return [*arguments, "--allowedTools", "mcp__heimdall"]


def configure_codex(setup: Setup, home: Path, model: Model, environment: dict[str, str]) -> list[str]:
    config = f"""
        check_for_update_on_startup = false
        analytics.enabled = false
        model_provider = "stand-in"
        model_providers.stand-in = {{ name = "stand-in", base_url = "{model.url}/v1" }}
    """
    if setup.url is not None:
        config += f"""
            features.mcp_2026_07_28 = true
            features.code_mode.direct_only_tool_namespaces = ["mcp__heimdall"]
            [mcp_servers.heimdall]
            url = "{setup.url}"
            http_headers.Authorization = "Bearer {TOKEN}"
            default_tools_approval_mode = "approve"
        """
    (home / ".codex").mkdir()
    (home / ".codex/config.toml").write_text(config)
    return ["exec", "--skip-git-repo-check", "Go."]
