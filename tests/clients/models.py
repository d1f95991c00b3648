"""A stand-in for a model's API. It makes the tool calls that it is told to, and reports what the client sends back."""

import json
import queue
import threading
from abc import ABC, abstractmethod
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]
SERVER = "mcp__heimdall"
# Only a hang takes this many seconds.
PATIENCE = 180


@dataclass
class Seen:
    """One tool result, as the model gets it."""

    text: str
    images: int


class Model(ABC):
    """Listens on loopback. A client's request is held until `call` or `finish` says what to answer."""

    def __init__(self) -> None:
        self.requests: queue.Queue[Json] = queue.Queue()
        self.answers: queue.Queue[list[Json]] = queue.Queue()
        self.request: Json = {}
        self.calls = 0
        model = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                """This makes it an empty index of packages too."""
                self.send_error(404)

            def do_POST(self) -> None:
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                if not model.is_turn(self.path, request):
                    self.send_error(404)
                    return
                model.requests.put(request)
                events = model.answers.get()
                self.send_response(200)
                self.send_header("Content-Type", "text/event-stream")
                self.end_headers()
                for event in events:
                    self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

            def log_message(self, format: str, *args: object) -> None:
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def await_request(self) -> None:
        self.request = self.requests.get(timeout=PATIENCE)

    def call(self, tool: str, **arguments: object) -> Seen:
        self.calls += 1
        call_id = f"call_{self.calls}"
        self.answers.put(self.tool_call(call_id, tool, arguments))
        self.await_request()
        result = self.result(call_id)
        if isinstance(result, str):
            return Seen(result, 0)
        text = "\n".join(block["text"] for block in result if "text" in block)
        return Seen(text, sum(block["type"] in ("image", "input_image") for block in result))

    def finish(self) -> None:
        self.answers.put(self.last_words())
        self.server.shutdown()

    @abstractmethod
    def is_turn(self, path: str, request: Json) -> bool:
        """Whether the request belongs to the conversation. Clients also ask for titles and counts of tokens."""

    @abstractmethod
    def tool_call(self, call_id: str, tool: str, arguments: Json) -> list[Json]: ...

    @abstractmethod
    def last_words(self) -> list[Json]: ...

    @abstractmethod
    def result(self, call_id: str) -> str | list[Json]: ...


class Messages(Model):
    """Anthropic's Messages API."""

    def is_turn(self, path: str, request: Json) -> bool:
        return path.partition("?")[0] == "/v1/messages" and bool(request.get("tools"))

    def tool_call(self, call_id: str, tool: str, arguments: Json) -> list[Json]:
        block = {"type": "tool_use", "id": call_id, "name": f"{SERVER}__{tool}", "input": {}}
        return self.message(block, {"type": "input_json_delta", "partial_json": json.dumps(arguments)}, "tool_use")

    def last_words(self) -> list[Json]:
        return self.message({"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}, "end_turn")

    def message(self, block: Json, delta: Json, stop_reason: str) -> list[Json]:
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"msg_{self.calls}_{stop_reason}", "type": "message", "role": "assistant", "content": []}
        return [
            {"type": "message_start", "message": message | {"model": self.request.get("model"), "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage},
            {"type": "message_stop"},
        ]

    def result(self, call_id: str) -> str | list[Json]:
        contents = [message["content"] for message in self.request["messages"]]
        blocks = [block for content in contents if isinstance(content, list) for block in content]
        content: str | list[Json] = next(block["content"] for block in blocks if block.get("tool_use_id") == call_id)
        return content


class Responses(Model):
    """OpenAI's Responses API."""

    def is_turn(self, path: str, request: Json) -> bool:
        return path == "/v1/responses"

    def tool_call(self, call_id: str, tool: str, arguments: Json) -> list[Json]:
        call = {"type": "function_call", "call_id": call_id, "namespace": SERVER, "name": tool}
        return self.response(call | {"arguments": json.dumps(arguments)})

    def last_words(self) -> list[Json]:
        content = [{"type": "output_text", "text": "Done."}]
        return self.response({"type": "message", "role": "assistant", "id": "last", "content": content})

    def response(self, item: Json) -> list[Json]:
        response = {"id": f"response_{self.calls}"}
        return [
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": response},
        ]

    def result(self, call_id: str) -> str | list[Json]:
        outputs = [item for item in self.request["input"] if item.get("type") == "function_call_output"]
        output: str | list[Json] = next(item["output"] for item in outputs if item["call_id"] == call_id)
        return output
