"""Claude Code: one JSONL file for each session, and one more for each sub-agent."""

import re

from memtui.core import elements
from memtui.records import Role
from memtui.sources import fields, tools
from memtui.sources.agent_homes import home_of
from memtui.sources.fields import Record
from memtui.sources.jsonl import JsonlReader, Tail
from memtui.sources.places import Place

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


class ClaudeCode(JsonlReader):
    def places(self) -> list[Place]:
        homes = {home_of("claude-code", default) for default in ("~/.claude", "~/.config/claude")}
        return [Place(home / "projects", below) for home in sorted(homes) for below in ("*", "*/*/subagents/**")]

    def is_mine(self, record: Record) -> bool:
        return "parentUuid" in record and "sessionId" in record

    def take(self, record: Record, tail: Tail) -> None:
        talk, kind = tail.conversation, record.get("type")
        if kind in ("ai-title", "custom-title"):
            talk.title = fields.string(record.get("customTitle") or record.get("aiTitle"))
        if kind not in ("user", "assistant", "attachment"):
            return
        tail.delegated = bool(record.get("isSidechain"))
        # Any other session is named after its file: a resumed copy keeps the old session's id in its records.
        if tail.path.name.startswith("agent-"):
            talk.id, tail.delegated = fields.string(record.get("sessionId")) or talk.id, True
        tail.work_in(record.get("cwd"))
        if not tail.delegated:
            talk.branch = fields.string(record.get("gitBranch")) or talk.branch

        tail.begin(record.get("uuid"), record.get("timestamp"))
        message = fields.record(record.get("message"))
        content = message.get("content")
        if kind == "assistant":
            if not record.get("isApiErrorMessage") and message.get("model") != "<synthetic>":
                _reply(content, tail)
        elif not _results(record, content, tail):
            _prompt(record, content, tail)


def typed_words(content: object) -> tuple[Role, str]:
    """What a user message says, less all that the program put in it."""
    blocks = [elements.without(text, _INJECTED_ELEMENTS) for text in fields.texts(content)]
    text = "\n".join(block for block in blocks if block and not block.startswith(_INJECTED_OPENINGS))
    if text.startswith(("<command-name>", "<command-message>")):
        return Role.ASIDE, elements.inside(text, "command-args")
    return Role.SUMMARY if text.startswith(_SUMMARY_OPENING) else Role.HUMAN, text


def _reply(content: object, tail: Tail) -> None:
    if text := fields.text(content):
        tail.say(tail.key(), Role.AGENT, text)
    for number, block in enumerate(fields.records(content)):
        if block.get("type") == "tool_use":
            call = fields.string(block.get("id"))
            key = call if call.startswith("toolu_") else tail.key(call or str(number))
            tail.call(key, block.get("name"), fields.record(block.get("input")), call_id=call)


def _prompt(record: Record, content: object, tail: Tail) -> None:
    if attachment := fields.record(record.get("attachment")):  # a message sent while the agent was busy
        queued = attachment.get("type") == "queued_command" and attachment.get("commandMode", "prompt") == "prompt"
        content = attachment.get("prompt") if queued else None
    role, text = typed_words(content)
    if not text:
        return
    by_machine = fields.record(record.get("origin")).get("kind", "human") != "human"
    if record.get("isCompactSummary") or role is Role.SUMMARY:
        tail.say(tail.key(), Role.SUMMARY, text)
    elif not (record.get("isMeta") or by_machine or record.get("promptSource") == "system"):
        tail.say(tail.key(), role, text)


def _results(record: Record, content: object, tail: Tail) -> bool:
    """Each tool's outcome, and the human's words that came inside one. True if the message holds nothing else."""
    blocks = fields.records(content)
    results = [block for block in blocks if block.get("type") == "tool_result"]
    for block in results:
        call, output = fields.string(block.get("tool_use_id")), fields.text(block.get("content"))
        refused = bool(block.get("is_error")) and output.startswith(_REFUSAL_OPENING)
        tail.result(call, output, None if refused else bool(block.get("is_error")))
        if refused and (words := _WORDS_WITH_REFUSAL.search(output)):
            tail.say(tail.key(f"{call}:refusal"), Role.ASIDE, words[1])
        if isinstance(result := record.get("toolUseResult"), dict) and "answers" in result:
            for number, question in enumerate(fields.records(result.get("questions"))):
                answer = fields.string(fields.at(result, "answers", fields.string(question.get("question"))))
                tail.ask(tail.key(f"{call}:{number}"), tools.question_text(question), answer)
    return 0 < len(results) == len(blocks)
