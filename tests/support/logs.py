"""Writes conversations the way the agents do."""

import json
import time
import uuid
from datetime import UTC, datetime


class Log:
    def __init__(self, path, days_ago):
        self.path = path
        self.clock = time.time() - days_ago * 86400
        path.parent.mkdir(parents=True, exist_ok=True)

    def timestamp(self):
        self.clock += 3
        return datetime.fromtimestamp(self.clock, UTC).isoformat().replace("+00:00", "Z")

    def append(self, data):
        with self.path.open("ab") as file:
            file.write(data)
        return self

    def write(self, record):
        return self.append(json.dumps(record).encode() + b"\n")


class ClaudeLog(Log):
    def __init__(self, home, cwd, days_ago=1, branch="main"):
        self.id, self.cwd, self.branch = str(uuid.uuid4()), str(cwd), branch
        super().__init__(home / ".claude/projects" / self.cwd.replace("/", "-") / f"{self.id}.jsonl", days_ago)

    def record(self, role, content, **extra):
        return {
            "type": role,
            "uuid": str(uuid.uuid4()),
            "parentUuid": None,
            "sessionId": self.id,
            "cwd": self.cwd,
            "gitBranch": self.branch,
            "timestamp": self.timestamp(),
            "message": {"role": role, "content": content},
        } | extra

    def user(self, content, **extra):
        return self.write(self.record("user", content, **extra))

    def agent(self, text):
        return self.write(self.record("assistant", [{"type": "text", "text": text}]))

    def tool(self, name, arguments, output="", failed=False, **extra):
        call = f"toolu_{uuid.uuid4().hex}"
        self.write(self.record("assistant", [{"type": "tool_use", "id": call, "name": name, "input": arguments}]))
        return self.user([{"type": "tool_result", "tool_use_id": call, "content": output, "is_error": failed}], **extra)

    def shell(self, command, output="", failed=False):
        return self.tool("Bash", {"command": command}, output, failed)

    def edit(self, path):
        return self.tool("Edit", {"file_path": f"{self.cwd}/{path}", "old_string": "a", "new_string": "b"})


class CodexLog(Log):
    def __init__(self, home, cwd, days_ago=1, **meta):
        self.id = str(uuid.uuid4())
        super().__init__(home / f".codex/sessions/2026/03/01/rollout-2026-03-01T09-00-00-{self.id}.jsonl", days_ago)
        self.line("session_meta", {"id": self.id, "cwd": str(cwd), "git": {"branch": "main"}} | meta)

    def line(self, kind, payload):
        return self.write({"timestamp": self.timestamp(), "type": kind, "payload": payload})

    def item(self, **payload):
        return self.line("response_item", payload)

    def user(self, *texts, turn=None):
        self.line("turn_context", {"turn_id": turn or str(uuid.uuid4())})
        self.item(type="message", role="user", content=[{"type": "input_text", "text": text} for text in texts])
        return self.line("event_msg", {"type": "user_message", "message": texts[-1]})

    def agent(self, text):
        return self.item(type="message", role="assistant", content=[{"type": "output_text", "text": text}])

    def call(self, name, arguments, output):
        call = f"call_{uuid.uuid4().hex}"
        self.item(type="function_call", name=name, call_id=call, arguments=json.dumps(arguments))
        return self.item(type="function_call_output", call_id=call, output=output)

    def shell(self, command, output="", code=0):
        return self.call("exec_command", {"cmd": command}, f"Process exited with code {code}\nOutput:\n{output}")
