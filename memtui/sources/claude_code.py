"""Claude Code: one JSONL file for each session, and one more for each sub-agent."""

import os
import re
from pathlib import Path

from memtui.records import NewTurn, Outcome, Role
from memtui.sources import fields, tools
from memtui.sources.fields import Record
from memtui.sources.jsonl import Cursor, JsonlSource

_INJECTED_ELEMENTS = (
    "system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics", "task-notification", "teammate-message",
    "local-command-stdout", "local-command-stderr", "local-command-caveat", "user-prompt-submit-hook",
    "bash-input", "bash-stdout", "bash-stderr",
)  # fmt: skip
_INJECTED_OPENINGS = (
    "[Request interrupted by user", "Caveat: The messages below", "Stop hook feedback:",
    "Base directory for this skill:", "Implement the following plan:",
)  # fmt: skip
_SUMMARY_OPENING = "This session is being continued"
_REFUSAL_OPENING = "The user doesn't want to"
_WORDS_WITH_REFUSAL = re.compile(r"the user said:\s*(.+?)(?:\n\nNote: The user's next message.*)?$", re.DOTALL)


class ClaudeCode(JsonlSource):
    agent = "claude-code"
    title = "Claude Code"

    def folders(self) -> list[Path]:
        if configured := os.environ.get("CLAUDE_CONFIG_DIR"):
            return [Path(configured).expanduser() / "projects"]
        return [Path.home() / ".claude/projects", Path.home() / ".config/claude/projects"]

    def owns(self, path: Path) -> bool:
        return path.suffix == ".jsonl"

    def conversation_id(self, path: Path) -> str:
        return path.stem  # a resumed copy keeps the old session's id in its records

    def is_mine(self, record: Record) -> bool:
        return "parentUuid" in record and "sessionId" in record

    def take(self, record: Record, cursor: Cursor) -> None:
        page, kind = cursor.page, record.get("type")
        if kind in ("ai-title", "custom-title"):
            page.conversation.title = fields.string(record.get("customTitle") or record.get("aiTitle"))
        if kind not in ("user", "assistant", "attachment"):
            return
        delegated = bool(record.get("isSidechain"))
        if cursor.path.name.startswith("agent-"):
            page.conversation.id, delegated = fields.string(record.get("sessionId")) or page.conversation.id, True
        page.conversation.cwd = page.conversation.cwd or fields.string(record.get("cwd"))
        if not delegated:
            page.conversation.branch = fields.string(record.get("gitBranch")) or page.conversation.branch

        uuid = fields.string(record.get("uuid")) or f"{cursor.path.stem}:{cursor.offset}"
        at = cursor.tick(record.get("timestamp"))
        content = fields.record(record.get("message")).get("content")
        if kind == "assistant":
            turns = _reply(record, content, uuid, at)
        else:
            turns = _results(record, content, at, page.outcomes)
            turns = [] if delegated else turns + _prompt(record, content, uuid, at)
        for turn in turns:
            turn.message_id, turn.delegated = uuid, delegated
        page.turns += turns


def _reply(record: Record, content: object, uuid: str, at: float) -> list[NewTurn]:
    if record.get("isApiErrorMessage") or fields.record(record.get("message")).get("model") == "<synthetic>":
        return []
    turns = [NewTurn(uuid, Role.AGENT, "\n".join(fields.texts(content)), at)]
    for number, block in enumerate(fields.records(content)):
        if block.get("type") == "tool_use":
            key = fields.string(block.get("id")) or f"{uuid}:{number}"
            turns.append(tools.tool_call(key, fields.string(block.get("name")), fields.record(block.get("input")), at))
    return turns


def _prompt(record: Record, content: object, uuid: str, at: float) -> list[NewTurn]:
    if attachment := fields.record(record.get("attachment")):  # a message sent while the agent was busy
        queued = attachment.get("type") == "queued_command" and attachment.get("commandMode", "prompt") == "prompt"
        content = attachment.get("prompt") if queued else None
    blocks = [fields.without_elements(text, _INJECTED_ELEMENTS) for text in fields.texts(content)]
    text = "\n".join(block for block in blocks if block and not block.startswith(_INJECTED_OPENINGS))
    if record.get("isCompactSummary") or text.startswith(_SUMMARY_OPENING):
        return [NewTurn(uuid, Role.SUMMARY, text, at)]
    by_machine = fields.record(record.get("origin")).get("kind", "human") != "human"
    if record.get("isMeta") or by_machine or record.get("promptSource") == "system":
        return []
    if text.startswith(("<command-name>", "<command-message>")):
        return [NewTurn(uuid, Role.ASIDE, fields.element(text, "command-args"), at)]
    return [NewTurn(uuid, Role.HUMAN, text, at)]


def _results(record: Record, content: object, at: float, outcomes: list[Outcome]) -> list[NewTurn]:
    """Note each tool's outcome, and return the human's words that came inside one."""
    turns = []
    for block in fields.records(content):
        if block.get("type") != "tool_result":
            continue
        call, output = fields.string(block.get("tool_use_id")), "\n".join(fields.texts(block.get("content")))
        refused = bool(block.get("is_error")) and output.startswith(_REFUSAL_OPENING)
        outcomes.append(Outcome(call, output, None if refused else bool(block.get("is_error"))))
        if refused and (words := _WORDS_WITH_REFUSAL.search(output)):
            turns.append(NewTurn(f"{call}:refusal", Role.ASIDE, words[1], at))
        if isinstance(result := record.get("toolUseResult"), dict):
            answers = fields.record(result.get("answers"))
            for number, question in enumerate(fields.records(result.get("questions"))):
                if answer := fields.string(answers.get(fields.string(question.get("question")))):
                    turns.append(NewTurn(f"{call}:question:{number}", Role.QUESTION, tools.question_text(question), at))
                    turns.append(NewTurn(f"{call}:answer:{number}", Role.ANSWER, answer, at))
    return turns
