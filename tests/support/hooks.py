"""Sends events to the hook as an agent would."""

import json
import subprocess

from memtui.hook.entry import respond
from tests.support.world import MEMTUI


def run_hook(*arguments, stdin):
    data = stdin if isinstance(stdin, bytes) else json.dumps(stdin).encode()
    return subprocess.run([*MEMTUI, "hook", *arguments], input=data, capture_output=True, check=False)


class Agent:
    """Speaks Claude Code's dialect, in this process. Each event returns what the model would read."""

    def __init__(self, folder, session="one", name="claude-code", **always):
        self.name, self.always = name, {"cwd": str(folder), "session_id": session, **always}

    def payload(self, event, **fields):
        return {"hook_event_name": event, **self.always, **fields}

    def send(self, event, **fields):
        answer = (respond(self.name, self.payload(event, **fields)) or {}).get("hookSpecificOutput", {})
        return answer.get("permissionDecisionReason" if event == "PreToolUse" else "additionalContext", "")

    def note(self, tool, **arguments):
        """What comes beside a call that is not refused."""
        answer = respond(self.name, self.payload("PreToolUse", tool_name=tool, tool_input=arguments)) or {}
        assert "permissionDecision" not in answer.get("hookSpecificOutput", {})
        return answer.get("hookSpecificOutput", {}).get("additionalContext", "")

    def failed(self, output):
        return self.send("PostToolUseFailure", tool_name="Bash", tool_input={"command": "make"}, error=output)

    def start(self, source="startup"):
        return self.send("SessionStart", source=source)

    def prompt(self, text):
        return self.send("UserPromptSubmit", prompt=text)

    def bash(self, command):
        return self.send("PreToolUse", tool_name="Bash", tool_input={"command": command})
