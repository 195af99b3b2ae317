"""A conversation as a reader writes it down."""

from collections import Counter

from memtui.records import Conversation, NewTurn, Outcome, Role
from memtui.sources import fields, tools
from memtui.sources.fields import Record
from memtui.sources.protocol import Page

WORKING_FOLDER = "working folder"  # its name in a bookmark's state
_SHORTEST_RANDOM_ID = 12


class Transcript:
    def __init__(self, conversation: Conversation, at: float, *, delegated: bool = False) -> None:
        self.conversation = conversation
        self.page = Page(conversation)
        self.at = at
        self.delegated = delegated  # while set, turns are a sub-agent's, and its prompts are dropped
        self.message_id = ""
        self.state: dict[str, str] = {}  # stored as it is: redact any text that goes in
        self._seen: Counter[str] = Counter()

    def begin(self, message_id: object, timestamp: object) -> None:
        """Start a message. One with no time has that of the last."""
        self.message_id = fields.string(message_id)[:200]
        self.at = fields.seconds(timestamp) or self.at

    @property
    def cwd(self) -> str:
        return self.state.get(WORKING_FOLDER, "")

    def work_in(self, folder: object) -> None:
        """Note where the agent is now. The session keeps the folder in which it began."""
        if cwd := fields.string(folder):
            self.state[WORKING_FOLDER] = cwd
            self.conversation.cwd = self.conversation.cwd or cwd

    def unique(self, own_id: str) -> str:
        """A random id as it is, so that a fork's copy has the same key; a counter with its session's id."""
        return own_id if len(own_id) >= _SHORTEST_RANDOM_ID else f"{self.conversation.id}:{own_id}"

    def nth(self, label: str) -> str:
        """A key for what has no id, in a log that is read whole: people do type "yes" twice."""
        self._seen[label] += 1
        return f"{self.conversation.id}:{label}:{self._seen[label]}"

    def say(self, key: str, role: Role, text: str) -> None:
        if text and not (self.delegated and role.is_human):
            self.page.turns.append(NewTurn(key, role, text, self.at, self.message_id, self.delegated, cwd=self.cwd))

    def ask(self, key: str, question: str, answer: str) -> None:
        if answer:
            self.say(f"{key}:question", Role.QUESTION, question)
            self.say(f"{key}:answer", Role.ANSWER, answer)

    def call(self, key: str, name: object, arguments: Record, *, call_id: str | None = None) -> NewTurn:
        """Give `call_id` if the result will name it. It cannot be the key: some models count their calls from 0."""
        turn = tools.tool_call(key, fields.string(name), arguments, self.at)
        turn.message_id, turn.delegated, turn.cwd = self.message_id, self.delegated, self.cwd
        self.page.turns.append(turn)
        if call_id is not None:
            self.state[f"call:{call_id}"] = key
        return turn

    def awaits(self, call_id: str) -> bool:
        return f"call:{call_id}" in self.state

    def result(self, call_id: str, output: str, failed: bool | None) -> None:
        if key := self.state.pop(f"call:{call_id}", ""):
            self.page.outcomes.append(Outcome(key, output, failed))
