"""Cline: one JSON document for each session, or for each task of the older extension."""

import re
from collections.abc import Iterator
from pathlib import Path

from memtui.core import elements
from memtui.log_records import Bookmark, Conversation
from memtui.records import Role
from memtui.sources import documents, fields, refusals, tools
from memtui.sources.agent_homes import home_of
from memtui.sources.fields import Record
from memtui.sources.places import Place, configured, editor_data
from memtui.sources.protocol import Page, Reader
from memtui.sources.transcript import Transcript

_SUFFIX = ".messages.json"
_NOTICE_OPENINGS = ("[SYSTEM]", "[TASK RESUMPTION]", "The user approved switching to act mode")
_SPOKEN_TOOLS = {"attempt_completion": "result", "plan_mode_respond": "response"}
_XML_CALL = re.compile(
    r"^<(read_file|write_to_file|replace_in_file|apply_patch|execute_command|search_files|list_files|use_mcp_tool"
    r"|list_code_definition_names|browser_action|web_fetch|ask_followup_question|attempt_completion|new_task"
    r"|plan_mode_respond|access_mcp_resource)>(.*?)(?:</\1>|\Z)",
    re.DOTALL | re.MULTILINE,
)
_XML_ARGUMENTS = ("path", "command", "regex", "question", "options", "result", "response", "url", "input")
_RESULT_HEADING = re.compile(r"\[\w+(?: [^\n]*)?\] Result:\s*")
_FEEDBACK = re.compile(r"^The user [^\n]{0,200}feedback[^\n]{0,200}\n\s*<feedback>", re.MULTILINE)
_WORKING_FOLDER = re.compile(r"Working Directory \((.{1,500}?)\) Files")
_EXIT_CODE = re.compile(r"^Command (?:failed|executed|exited)[^\n]{0,40}exit code:? -?[1-9]")


def _data() -> Path:
    return configured("CLINE_DATA_DIR", home_of("cline") / "data")


class Sessions(Reader):
    names = (f"*{_SUFFIX}",)

    def places(self) -> list[Place]:
        return [Place(configured("CLINE_SESSION_DATA_DIR", _data() / "sessions"), "*")]

    def recognises(self, path: Path) -> bool:
        return "messages" in fields.record(documents.beside(path))

    def read(self, path: Path, mark: Bookmark) -> Iterator[Page]:
        document = fields.record(documents.load(path))
        delegated = document.get("agent", "lead") != "lead"
        name = path.parent.name if delegated else path.name.removesuffix(_SUFFIX)
        about = fields.record(documents.beside(path.with_name(f"{name}.json")))
        talk = Conversation(name, fields.string(about.get("cwd") or about.get("workspace_root")))
        talk.title = fields.string(fields.at(about, "metadata", "title"))
        started = fields.seconds(about.get("started_at")) or path.stat().st_mtime
        transcript = Transcript(talk, started, delegated=delegated)
        for message in fields.records(document.get("messages")):
            transcript.begin(message.get("id"), message.get("ts"))
            own = transcript.message_id
            _session_message(message, transcript.unique(own) if own else transcript.nth(path.name), transcript)
        yield transcript.page


class Tasks(Reader):
    names = ("api_conversation_history.json",)

    def places(self) -> list[Place]:
        homes = [_data(), *(user / "globalStorage/saoudrizwan.claude-dev" for user in editor_data())]
        return [Place(home / "tasks", "*") for home in homes]

    def recognises(self, path: Path) -> bool:
        return True

    def read(self, path: Path, mark: Bookmark) -> Iterator[Page]:
        name = path.parent.name
        history = fields.records(documents.beside(path.parent.parent.parent / "state/taskHistory.json"))
        about = next((task for task in history if task.get("id") == name), {})
        talk = Conversation(name, fields.string(about.get("cwdOnTaskInitialization")))
        task = _Task(talk, fields.seconds(int(name) if name.isdecimal() else about.get("ts")) or path.stat().st_mtime)
        for message in fields.records(documents.load(path)):
            task.begin(message.get("id"), message.get("ts"))
            (task.reply if message.get("role") == "assistant" else task.prompt)(message.get("content"))
        yield task.page


def _session_message(message: Record, key: str, transcript: Transcript) -> None:
    content = message.get("content")
    text = elements.without(fields.text(content), ("mode_notice",))
    if fields.at(message, "metadata", "kind") == "compaction_summary":
        role = Role.SUMMARY
    elif message.get("role") == "assistant":
        role = Role.AGENT
    elif "<user_command" in text:
        role, text = Role.ASIDE, elements.inside(text, "user_command")
    else:
        role, text = Role.HUMAN, elements.inside(text, "user_input") if "<user_input" in text else text
    if role.is_human and _is_notice(fields.record(message.get("metadata")), text):
        transcript.disown(key)
    else:
        transcript.say(key, role, text)
    for block in fields.records(content):
        if block.get("type") == "tool_use":
            call_id, arguments = fields.string(block.get("id")), tools.arguments_of(block.get("input"))
            transcript.call(f"{key}:{call_id}", block.get("name"), arguments, call_id=call_id)
        elif block.get("type") == "tool_result":
            given = fields.unpacked(block.get("content"))
            steps = fields.records([given] if isinstance(given, dict) else given)  # one for each command or file
            said = [fields.string(step.get(part)) for step in steps for part in ("result", "error")]
            output = "\n".join(filter(None, said)) or fields.text(block.get("content"))
            failed = bool(block.get("is_error")) or any(step.get("success") is False for step in steps)
            refused = failed and refusals.is_refusal(output)
            transcript.result(fields.string(block.get("tool_use_id")), output, None if refused else failed)


def _is_notice(metadata: Record, text: str) -> bool:
    """`userRunSpan: 0` does not tell: a message that the user sends mid-turn has it too."""
    is_flagged = metadata.get("displayRole") in ("system", "status") or bool(metadata.get("kind"))
    return is_flagged or text.startswith(_NOTICE_OPENINGS)


class _Task(Transcript):
    """Nearly every user message is the extension's own. The human's words are in a few elements, some in results."""

    last_tool = ""
    last_question = ""

    def speak(self, role: Role, text: str) -> None:
        self.say(self.nth(f"{role}:{text}"), role, text)

    def reply(self, content: object) -> None:
        text = elements.without(fields.text(content), ("thinking",))
        self.speak(Role.AGENT, _XML_CALL.sub("", text).strip())
        for name, body in _XML_CALL.findall(text):
            self._use(name, {tag: value for tag in _XML_ARGUMENTS if (value := elements.inside(body, tag))}, "")
        for block in fields.records(content):
            if block.get("type") == "tool_use":
                arguments = fields.record(block.get("input"))
                self._use(fields.string(block.get("name")), arguments, fields.string(block.get("id")))

    def prompt(self, content: object) -> None:
        if not self.conversation.cwd and (found := _WORKING_FOLDER.search(fields.text(content))):
            self.conversation.cwd = found[1]
        for block in fields.records(content):
            if block.get("type") == "tool_result":
                self._outcome(fields.string(block.get("tool_use_id")), fields.text(block.get("content")), block)
        text = elements.without(fields.text(content), ("environment_details",))
        text, resumed, resumption = text.partition("[TASK RESUMPTION]")
        if _RESULT_HEADING.match(text):
            self._outcome("", text, {})
        elif not self.page.turns:
            self.speak(Role.HUMAN, elements.inside(text, "task") or text.strip())
        else:
            self.speak(Role.HUMAN, elements.inside(text, "user_message") or elements.inside(text, "feedback"))
        if resumed:
            self.speak(Role.HUMAN, elements.inside(resumption, "user_message"))

    def _use(self, name: str, arguments: Record, call_id: str) -> None:
        self.last_tool = name
        self.speak(Role.AGENT, fields.string(arguments.get(_SPOKEN_TOOLS.get(name, ""))))
        self.last_question = tools.question_text(arguments | {"options": fields.unpacked(arguments.get("options"))})
        self.call(self.nth(f"call:{name}:{call_id}"), name, arguments, call_id=call_id)

    def _outcome(self, call_id: str, output: str, block: Record) -> None:
        output = output[heading.end() :] if (heading := _RESULT_HEADING.match(output)) else output
        refused = output.startswith("The user denied this operation")
        failed = block.get("is_error") or output.startswith("The tool execution failed") or _EXIT_CODE.match(output)
        self.result(call_id, output, None if refused else bool(failed))
        if self.last_tool == "ask_followup_question":
            self.ask(self.nth(self.last_question), self.last_question, elements.inside(output, "answer"))
        elif self.last_tool in _SPOKEN_TOOLS:
            self.speak(Role.HUMAN, elements.inside(output, "user_message") or elements.inside(output, "feedback"))
        elif refused and (feedback := _FEEDBACK.search(output)):  # a file or a page could forge it in any other result
            self.speak(Role.ASIDE, elements.inside(output[feedback.start() :], "feedback"))
