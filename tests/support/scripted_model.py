"""A stand-in for a model's API, on loopback: Anthropic's Messages for Claude Code, and OpenAI's Responses for Codex."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4


class ScriptedModel(ThreadingHTTPServer):
    """To the conversation that has `cue` it answers with `calls`, one to a request, and to all else with a sentence."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.cue, self.calls, self.requests = "", [], []

    def handle_error(self, *_):
        """An agent hangs up whenever it likes."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        path, model = self.path.partition("?")[0], self.server
        if not path.endswith(("/messages", "/responses")):
            self.send_error(404)
            return
        call = None
        if "exec_command" in body or '"name":"Bash"' in body:  # other requests are for titles and the like
            model.requests.append(body)
            if model.calls and model.cue in body:
                call = model.calls.pop(0)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for name, fields in (_as_message if path.endswith("/messages") else _as_response)(call):
            self.wfile.write(f"event: {name}\ndata: {json.dumps({'type': name, **fields})}\n\n".encode())

    def log_message(self, *_):
        pass


def _as_message(call):
    """A call is a tool's name and its input."""
    usage = {"input_tokens": 1, "output_tokens": 1}
    yield "message_start", {"message": {"id": uuid4().hex, "role": "assistant", "content": [], "usage": usage}}
    if call:
        opening = {"type": "tool_use", "id": f"toolu_{uuid4().hex}", "name": call[0], "input": {}}
        rest = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    else:
        opening, rest = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Finished."}
    yield "content_block_start", {"index": 0, "content_block": opening}
    yield "content_block_delta", {"index": 0, "delta": rest}
    yield "content_block_stop", {"index": 0}
    yield "message_delta", {"delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage}
    yield "message_stop", {}


def _as_response(call):
    """A call is an output item, less its id."""
    if call:
        item = {"call_id": f"call_{uuid4().hex}", **call}
    else:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Finished."}]}
    yield "response.output_item.done", {"item": item}
    yield "response.completed", {"response": {"id": uuid4().hex}}
