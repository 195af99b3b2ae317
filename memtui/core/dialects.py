"""Each agent's hook protocol: what it sends, what it can take back, and in which form."""

import json
import os

from memtui.core import repository
from memtui.core.calls import first_text

# What the command line calls an agent, and its name in the store.
AGENTS = {
    "claude": "claude-code", "codex": "codex", "cursor": "cursor", "gemini": "gemini-cli", "copilot": "copilot-cli",
    "opencode": "opencode", "hermes": "hermes", "openclaw": "openclaw", "codebuddy": "codebuddy",
}  # fmt: skip

START, PROMPT, TOOL, COMPACTING, AFTER_TOOL = "start", "prompt", "tool", "compacting", "after tool"
DELEGATING = "delegating"  # a sub-agent is about to be started by one of `_DELEGATING_TOOLS`

# Hermes has no start event that takes text. Gemini puts that text in front of the first prompt, and drops such a
# message, prompt and all, when the session is resumed.
PACK_WITH_FIRST_PROMPT = ("hermes", "gemini-cli")
# These do not save a start hook's text with the session.
FORGET_ON_RESUME = ("copilot-cli", "codebuddy")
# These have no event that says that the context was compacted.
COMPACT_SILENTLY = ("hermes", "gemini-cli")

_MOMENTS = {
    "sessionstart": START, "subagentstart": START,
    "userpromptsubmit": PROMPT, "userpromptsubmitted": PROMPT, "beforeagent": PROMPT, "pre_llm_call": PROMPT,
    "pretooluse": TOOL, "beforetool": TOOL, "pre_tool_call": TOOL,
    "posttooluse": AFTER_TOOL, "posttoolusefailure": AFTER_TOOL, "aftertool": AFTER_TOOL, "post_tool_call": AFTER_TOOL,
    "precompact": COMPACTING,
}  # fmt: skip
_PROJECT_VARIABLES = {
    "claude-code": "CLAUDE_PROJECT_DIR", "codebuddy": "CODEBUDDY_PROJECT_DIR", "gemini-cli": "GEMINI_PROJECT_DIR",
}  # fmt: skip
# These agents take no text at a sub-agent's start, so the pack is added to its task. Each has its tool for that, the
# argument that names the sub-agent's kind, and the key under which a hook may change the arguments.
_DELEGATING_TOOLS = {
    "codebuddy": ("Agent", "subagent_type", "updatedInput"),
    "gemini-cli": ("invoke_agent", "agent_name", "tool_input"),
}
_TEXT_KEYS = {"cursor": "additional_context", "copilot-cli": "additionalContext", "hermes": "context"}
_SHOW_THE_USER = ("claude-code", "codex", "gemini-cli", "codebuddy", "opencode")
_OUTPUT_KEYS = ("tool_response", "toolResult", "tool_output", "error", "error_message")
_OUTPUT_END = 20_000  # characters that are searched at each end of a command's output


def moment_of(event_name: str) -> str:
    """START, PROMPT and so on, or "" for an event that memtui has no use for."""
    return _MOMENTS.get(event_name.lower(), "")


class Event:
    def __init__(self, agent: str, payload: dict[str, object], name: str = "") -> None:
        """`name` is the event's, for Copilot, which leaves it out. Cursor also runs Claude Code's hooks."""
        self._payload = payload
        self.agent = "cursor" if "cursor_version" in payload else agent
        self.name = first_text(payload, "hook_event_name") or name
        self.tool = first_text(payload, "tool_name", "toolName")
        self.arguments = _arguments(payload.get("tool_input") or payload.get("toolArgs"))
        self.moment = moment_of(self.name)
        delegating_tool, kind_argument, self._changed_input_key = _DELEGATING_TOOLS.get(self.agent, (None, "", ""))
        if self.moment == TOOL and self.tool == delegating_tool:
            self.moment = DELEGATING
        self.session = first_text(payload, "conversation_id", "session_id", "parentAgentId", "sessionId")
        self.subagent = first_text(payload, "agent_id", "agentId")
        self.roles = first_text(payload, "agent_type", "agentType"), os.environ.get("MEMTUI_ROLE", "")
        if self.moment == DELEGATING:  # the sub-agent has no id yet
            self.subagent = first_text(payload, "tool_use_id") or os.urandom(4).hex()
            self.roles = first_text(self.arguments, kind_argument), self.roles[1]
        self.context = (f"{self.session}/{self.subagent}" if self.session and self.subagent else self.session)[:200]
        self.source = "subagent" if self.subagent else first_text(payload, "source")
        self.turn = first_text(payload, "generation_id")  # the same for all of CodeBuddy's events on one prompt
        roots = payload.get("workspace_roots")
        root = roots[0] if isinstance(roots, list) and roots and isinstance(roots[0], str) else ""
        # Cursor starts a hook in its own settings folder.
        self.folder = os.path.join(root, first_text(payload, "cwd")) or ("" if self.agent == "cursor" else os.getcwd())
        started_in = os.environ.get(_PROJECT_VARIABLES.get(self.agent, ""), "")
        self.project_folder = repository.working_folder(self.folder, started_in)  # the agent may have run `cd`
        self.prompt = first_text(payload, "prompt") or first_text(payload.get("extra"), "user_message")
        if payload.get("is_internal_continuation") is True:
            self.prompt = ""

    @property
    def takes_text(self) -> bool:
        """Whether text in the answer reaches the model, without a call being refused."""
        if self.moment == START:
            is_ignored = self.agent == "codebuddy" and self.source in ("compact", "subagent")
            return not is_ignored and self.agent not in PACK_WITH_FIRST_PROMPT
        if self.moment == PROMPT:
            return self.agent != "cursor"
        if self.moment == TOOL:
            return self.agent in ("claude-code", "codex")
        if self.moment == AFTER_TOOL:
            return self.agent != "hermes"
        return self.moment == DELEGATING

    @property
    def history(self) -> list[object]:
        """The conversation's messages, which Hermes sends with each prompt."""
        extra = self._payload.get("extra")
        messages = extra.get("conversation_history") if isinstance(extra, dict) else None
        return messages if isinstance(messages, list) else []

    @property
    def log_path(self) -> str:
        return first_text(self._payload, "transcript_path")

    def output(self) -> str:
        """What the call printed, in whichever fields the agent puts it."""
        extra = self._payload.get("extra")
        found = [*map(self._payload.get, _OUTPUT_KEYS), extra.get("result") if isinstance(extra, dict) else None]
        text = "\n".join(_strings([_arguments(each) if isinstance(each, str) else each for each in found]))
        return text if len(text) <= 2 * _OUTPUT_END else f"{text[:_OUTPUT_END]}\n{text[-_OUTPUT_END:]}"

    def answer(self, text: str, for_the_user: str = "") -> dict[str, object]:
        """`text` is for the model. Nothing here ever allows a call: that would skip the user's permission prompt."""
        answer: dict[str, object] = {}
        if text and self.moment == DELEGATING:
            task = {**self.arguments, "prompt": f"{first_text(self.arguments, 'prompt')}\n\n{text}"}
            answer["hookSpecificOutput"] = {"hookEventName": self.name, self._changed_input_key: task}
        elif text and self.agent in _TEXT_KEYS:
            answer[_TEXT_KEYS[self.agent]] = text
        elif text:
            answer["hookSpecificOutput"] = {"hookEventName": self.name, "additionalContext": text}
        if for_the_user and self.agent in _SHOW_THE_USER:
            answer["systemMessage"] = for_the_user
        return answer

    def refusal(self, text: str) -> dict[str, object]:
        """The only answer that reaches the model before its call runs."""
        refusal = {"permissionDecision": "deny", "permissionDecisionReason": text}
        match self.agent:
            case "cursor":  # its model is given `user_message`, whatever the manual says
                return {"permission": "deny", "agent_message": text, "user_message": text}
            case "gemini-cli":
                return {"decision": "deny", "reason": text}
            case "hermes":
                return {"decision": "block", "reason": text}
            case "copilot-cli":
                return {**refusal}
        return {"hookSpecificOutput": {"hookEventName": self.name, **refusal}}


def _arguments(given: object) -> dict[str, object]:
    """An object, also if it came as JSON in a string. Any other string, such as a patch, becomes its `input`."""
    if isinstance(given, str):
        try:
            parsed = json.loads(given)
        except ValueError:
            parsed = None
        return parsed if isinstance(parsed, dict) else {"input": given}
    return given if isinstance(given, dict) else {}


def _strings(value: object) -> list[str]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [text for each in value for text in _strings(each)]
    return [value] if isinstance(value, str) else []
