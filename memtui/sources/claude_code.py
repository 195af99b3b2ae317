"""Claude Code: one JSONL file for each session, and one more for each sub-agent."""

import zlib

from memtui.core import elements, prompts
from memtui.records import Role
from memtui.sources import fields, refusals, rewinds, tools
from memtui.sources.agent_homes import home_of
from memtui.sources.fields import Record
from memtui.sources.jsonl import JsonlReader, Tail
from memtui.sources.places import Place

_INJECTED_OPENINGS = (
    "[Request interrupted by user", "Caveat: The messages below", "Stop hook feedback:",
    "Base directory for this skill:", "Implement the following plan:",
)  # fmt: skip
_SUMMARY_OPENING = "This session is being continued"
_HEADLESS = "sdk-cli"  # `claude -p`
_PROGRAMS = ("sdk-", "mcp", "claude-code-github-action")  # how the other entry points that no person types at begin

# In the bookmark's state.
_ENTRYPOINT = "entrypoint"
_HAS_PARENTS = "has parents"


class ClaudeCode(JsonlReader):
    def places(self) -> list[Place]:
        homes = {home_of("claude-code", default) for default in ("~/.claude", "~/.config/claude")}
        return [Place(home / "projects", below) for home in sorted(homes) for below in ("*", "*/*/subagents/**")]

    def is_mine(self, record: Record) -> bool:
        return "parentUuid" in record and "sessionId" in record

    def take(self, record: Record, tail: Tail) -> None:
        talk, kind = tail.conversation, record.get("type")
        if kind == "queue-operation" and record.get("reason") == "absorbed_mid_turn":
            _absorbed(record, tail)
        if kind in ("ai-title", "custom-title"):
            talk.title = fields.string(record.get("customTitle") or record.get("aiTitle"))
        if kind not in ("user", "assistant", "attachment"):
            return
        tail.delegated = bool(record.get("isSidechain"))
        # Any other session is named after its file: a resumed copy keeps the old session's id in its records.
        if tail.path.name.startswith("agent-"):
            talk.id, tail.delegated = fields.string(record.get("sessionId")) or talk.id, True
        tail.work_in(record.get("cwd"))
        tail.note_branch(record.get("gitBranch"))

        tail.begin(record.get("uuid"), record.get("timestamp"))
        message = fields.record(record.get("message"))
        content = message.get("content")
        if kind == "assistant":
            if record.get("parentUuid"):
                tail.state[_HAS_PARENTS] = "yes"
            if not record.get("isApiErrorMessage") and message.get("model") != "<synthetic>":
                _reply(content, tail)
        elif not _results(record, content, tail):
            _prompt(record, content, tail)


def typed_words(content: object) -> tuple[Role, str]:
    """What a user message says, without the text that the program added."""
    blocks = [prompts.without_injected(text) for text in fields.texts(content) if not prompts.is_notice(text)]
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
    attachment = fields.record(record.get("attachment"))
    if attachment:  # perhaps a message sent while the agent was busy
        if attachment.get("type") != "queued_command" or attachment.get("commandMode", "prompt") != "prompt":
            return
        content = attachment.get("prompt")
    role, text = typed_words(content)
    if text and (record.get("isCompactSummary") or role is Role.SUMMARY):
        tail.say(tail.key(), Role.SUMMARY, text)
        return
    if _is_from_machine(record) or _is_from_machine(attachment) or not text:
        tail.disown(tail.key())
        return
    if tail.delegated:
        return
    tail.state[_ENTRYPOINT] = fields.string(record.get("entrypoint"))
    tail.scripted = _is_scripted(record, text, tail)
    if attachment:
        _say_queued(tail.key(), role, text, tail, in_queue=False)
        return
    _notice_rewind(record, tail)
    tail.follow_repository()
    tail.note_branch(record.get("gitBranch"))
    tail.say(tail.key(), role, text)


def _is_from_machine(record: Record) -> bool:
    origin = fields.record(record.get("origin")).get("kind", "human")
    return origin != "human" or bool(record.get("isMeta")) or record.get("promptSource") == "system"


def _is_scripted(record: Record, text: str, tail: Tail) -> bool:
    """`promptSource: "sdk"` does not tell: the desktop app and the editor extension write that too."""
    if fields.at(record, "origin", "kind") == "human" or record.get("promptSource") in ("typed", "queued"):
        return False
    entrypoint = tail.state.get(_ENTRYPOINT, "")
    return prompts.is_generated(text) if entrypoint == _HEADLESS else entrypoint.startswith(_PROGRAMS)


def _notice_rewind(record: Record, tail: Tail) -> None:
    """A prompt without a parent may be a broken chain, so it is trusted to take back only a lone first prompt."""
    parent = fields.string(record.get("parentUuid"))
    if parent or (_HAS_PARENTS in tail.state and rewinds.count_prompts(tail) == 1):
        rewinds.branch_from(tail, parent)
    else:
        rewinds.note_prompt(tail)


def _absorbed(record: Record, tail: Tail) -> None:
    """A message typed mid-turn, which some versions log only as it leaves the queue."""
    role, text = typed_words(record.get("content"))
    if text and not _is_from_machine(record):
        tail.begin("", record.get("timestamp"))
        tail.delegated, tail.scripted = False, _is_scripted(record, text, tail)
        _say_queued(f"queued:{tail.at}:{_checksum(text)}", role, text, tail, in_queue=True)


def _say_queued(key: str, role: Role, text: str, tail: Tail, *, in_queue: bool) -> None:
    """Say once a message that may be logged both by the queue and as an attachment, in either order."""
    checksum = _checksum(text)
    own, other = ("absorbed", "attached") if in_queue else ("attached", "absorbed")
    twin = tail.state.pop(f"{other}:{checksum}", "")
    if not twin:
        tail.state[f"{own}:{checksum}"] = key
        tail.say(key, role, text)
    elif not in_queue:  # the attachment's key is the better one: a fork copies it
        for turn in tail.page.turns:
            if turn.key == twin:
                turn.key, turn.message_id = key, tail.message_id


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"


def _results(record: Record, content: object, tail: Tail) -> bool:
    """Record tool results and any words of the user's inside them. Returns whether the message has nothing else."""
    blocks = fields.records(content)
    results = [block for block in blocks if block.get("type") == "tool_result"]
    for block in results:
        call, output = fields.string(block.get("tool_use_id")), fields.text(block.get("content"))
        refused = bool(block.get("is_error")) and refusals.is_refusal(output)
        tail.result(call, output, None if refused else bool(block.get("is_error")))
        if refused:
            tail.scripted = _is_scripted(record, "", tail)
            tail.say(tail.key(f"{call}:refusal"), Role.ASIDE, refusals.reason(output))
        if isinstance(result := record.get("toolUseResult"), dict) and "answers" in result:
            tail.scripted = _is_scripted(record, "", tail)
            for number, question in enumerate(fields.records(result.get("questions"))):
                answer = fields.string(fields.at(result, "answers", fields.string(question.get("question"))))
                tail.ask(tail.key(f"{call}:{number}"), tools.question_text(question), answer)
    return 0 < len(results) == len(blocks)
