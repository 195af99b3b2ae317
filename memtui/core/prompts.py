"""What the user typed in a prompt, less what the agent's program added. The readers and the hooks share this."""

import re

from memtui.core import elements

_INJECTED_ELEMENTS = (
    "system-reminder", "system_instruction", "ide_opened_file", "ide_selection", "ide_diagnostics",
    "task-notification", "teammate-message", "cross-session-message", "scheduled-task", "user-prompt-submit-hook",
    "local-command-stdout", "local-command-stderr", "local-command-caveat", "bash-input", "bash-stdout", "bash-stderr",
)  # fmt: skip
# A prompt that opens like this is a notice as a whole: the program adds its own advice around the element.
_NOTICE = re.compile(
    r"""\s*(?:
        <(?:task-notification|teammate-message|cross-session-message|agent-message|scheduled-task|channel
            |subagent_notification|heartbeat)(?:>\s*[\n<]|\s[\w-]+=")
        | \[SYSTEM\ NOTIFICATION
        | Another\ Claude\ session\ sent\ a\ message
        | Automation:\ [^\n]*\nAutomation\ ID:
    )""",
    re.VERBOSE,
)
_AFTER_EDITOR_STATE = re.compile(r"^## My request(?: for Codex)?:", re.MULTILINE)
_PASTE_TAG = re.compile(r"</?pasted_content(?:\s[^<>]{0,100})?>")
_IMAGE_MARKER = re.compile(r" ?\[Image #?\d{1,4}\]")


def typed(prompt: str) -> str:
    """The user's own words; "" if the prompt has none."""
    if is_notice(prompt):
        return ""
    return without_markers(without_editor_state(without_injected(prompt)))


def is_notice(prompt: str) -> bool:
    """Whether a timer, a background job or another session sent this."""
    return _NOTICE.match(prompt) is not None


def is_generated(prompt: str) -> bool:
    """For `claude -p` and `codex exec`, whose logs do not say who ran them. A person types one line there."""
    return "\n" in prompt.strip() or prompt.startswith("You are ")


def without_injected(prompt: str) -> str:
    return elements.without(prompt, _INJECTED_ELEMENTS)


def without_editor_state(prompt: str) -> str:
    """Codex's app and extension put open files and selections first, each under a heading."""
    if not prompt.startswith("#"):
        return prompt
    return _AFTER_EDITOR_STATE.split(prompt)[-1].strip()


def without_markers(prompt: str) -> str:
    """Remove the placeholders of images, and the tags around a paste. The paste stays: it may be the whole request."""
    if "<pasted_content" in prompt:
        prompt = _PASTE_TAG.sub("", prompt).strip()
    if "[Image" in prompt:
        prompt = _IMAGE_MARKER.sub("", prompt).strip()
    return prompt
