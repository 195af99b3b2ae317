"""Collects one conversation's turns as a reader finds them."""

from collections import Counter

from memtui.core import prompts
from memtui.log_records import Conversation, NewTurn, Outcome
from memtui.records import Role
from memtui.sources import fields, tools
from memtui.sources.fields import Record
from memtui.sources.protocol import Page

WORKING_FOLDER = "working folder"  # its name in a bookmark's state
_SHORTEST_RANDOM_ID = 12


class Transcript:
    """A turn's key must never change between versions of memtui: forgotten turns are kept out by their keys."""

    def __init__(self, conversation: Conversation, at: float, *, delegated: bool = False) -> None:
        self.conversation = conversation
        self.page = Page(conversation)
        self.at = at
        self.delegated = delegated  # while set, turns are a sub-agent's, and its prompts are dropped
        self.scripted = False  # while set, prompts come from a program that drives the agent
        self.message_id = ""
        self.state: dict[str, str] = {}  # saved in the bookmark unredacted: redact any text that goes in
        self._seen: Counter[str] = Counter()

    def begin(self, message_id: object, timestamp: object) -> None:
        """Start a message. One without a timestamp takes that of the message before."""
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
        """A random id is kept, so that a fork's copy has the same key. A short one gets the session's id in front."""
        return own_id if len(own_id) >= _SHORTEST_RANDOM_ID else f"{self.conversation.log_id}:{own_id}"

    def nth(self, label: str) -> str:
        """A numbered key for a message without an id, in a log that is read whole: people do type "yes" twice."""
        self._seen[label] += 1
        return f"{self.conversation.log_id}:{label}:{self._seen[label]}"

    def say(self, key: str, role: Role, text: str) -> None:
        if not text or (self.delegated and role.is_human):
            return
        turn = NewTurn(key, role, text, self.at, self.message_id, self.delegated, cwd=self.cwd)
        if role.is_human:
            turn.text, turn.scripted = prompts.without_markers(text), self.scripted
        if turn.text:
            self.page.turns.append(turn)
        else:
            self.disown(key)

    def disown(self, key: str) -> None:
        """Pass over a message that the user did not type. If it is already stored as theirs, that is corrected."""
        self.page.disowned.append(key)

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
