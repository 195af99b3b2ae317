"""Each agent's hook protocol: what it sends, and the one JSON object that it takes back."""

import json
import os

from memtui.core.calls import first_text

# What the command line calls an agent, and its name in the store.
AGENTS = {
    "claude": "claude-code", "codex": "codex", "cursor": "cursor", "gemini": "gemini-cli", "copilot": "copilot-cli",
    "opencode": "opencode", "hermes": "hermes", "openclaw": "openclaw", "codebuddy": "codebuddy",
}  # fmt: skip

START, PROMPT, TOOL, COMPACTING, AFTER_TOOL = "start", "prompt", "tool", "compacting", "after tool"

_MOMENTS = {
    "sessionstart": START, "subagentstart": START,
    "userpromptsubmit": PROMPT, "beforeagent": PROMPT, "pre_llm_call": PROMPT,
    "pretooluse": TOOL, "beforetool": TOOL, "pre_tool_call": TOOL,
    "precompact": COMPACTING, "posttooluse": AFTER_TOOL,
}  # fmt: skip


class Event:
    def __init__(self, agent: str, payload: dict[str, object], name: str = "") -> None:
        """`name` is the event's, for Copilot, which leaves it out. Cursor also runs Claude Code's hooks."""
        self.agent = "cursor" if "cursor_version" in payload else agent
        self.name = first_text(payload, "hook_event_name") or name
        self.moment = _MOMENTS.get(self.name.lower(), "")
        if self.agent in ("cursor", "copilot-cli") and self.moment == PROMPT:
            self.moment = ""  # they drop the answer, so nothing may count as delivered
        session = first_text(payload, "conversation_id", "session_id", "sessionId")
        subagent = first_text(payload, "agent_id")
        self.context = (f"{session}/{subagent}" if session and subagent else session)[:200]
        self.source = "subagent" if subagent else first_text(payload, "source")
        self.roles = first_text(payload, "agent_type"), os.environ.get("MEMTUI_ROLE", "")
        roots = payload.get("workspace_roots")
        root = roots[0] if isinstance(roots, list) and roots and isinstance(roots[0], str) else ""
        # Cursor starts a hook in its own settings folder.
        self.folder = os.path.join(root, first_text(payload, "cwd")) or ("" if self.agent == "cursor" else os.getcwd())
        self.prompt = first_text(payload, "prompt") or first_text(payload.get("extra"), "user_message")
        self.tool = first_text(payload, "tool_name", "toolName")
        self.arguments = _arguments(payload.get("tool_input") or payload.get("toolArgs"))

    def answer(self, text: str) -> dict[str, object]:
        """Before a tool call only a refusal reaches the model in time. Nothing here ever allows a call."""
        if self.moment == TOOL:
            refusal = {"permissionDecision": "deny", "permissionDecisionReason": text}
            match self.agent:
                case "cursor":
                    return {"permission": "deny", "agent_message": text, "user_message": "memtui gave a reminder."}
                case "gemini-cli":
                    return {"decision": "deny", "reason": text}
                case "hermes":
                    return {"decision": "block", "reason": text}
                case "copilot-cli":
                    return {**refusal}
            return {"hookSpecificOutput": {"hookEventName": self.name, **refusal}}
        if key := {"cursor": "additional_context", "copilot-cli": "additionalContext", "hermes": "context"}.get(
            self.agent
        ):
            return {key: text}
        return {"hookSpecificOutput": {"hookEventName": self.name, "additionalContext": text}}


def _arguments(given: object) -> dict[str, object]:
    """Copilot sends them as JSON in a string, and a patch as it is."""
    if isinstance(given, str):
        try:
            given = json.loads(given)
        except ValueError:
            return {"input": given}
    return given if isinstance(given, dict) else {}
