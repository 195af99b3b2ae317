"""What a tool is: its arguments, described for the agent, with a method that answers in lines of Markdown."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, NamedTuple

import msgspec

from memtui.config import Settings
from memtui.core.loadouts import Loadout
from memtui.deliver.inert import inert
from memtui.errors import MemtuiError
from memtui.inference.models import Models
from memtui.recall.service import Recall
from memtui.records import Memory, Project
from memtui.store import Store


@dataclass(frozen=True)
class Caller:
    """All that a tool may reach. No argument names another project."""

    store: Store
    settings: Settings
    models: Models
    recall: Recall
    project: Project
    folder: Path
    loadout: Loadout

    def require(self, key: str, what: str) -> None:
        if not self.loadout.priority(key):
            raise MemtuiError(f"The user left {what} out of your loadout, {self.loadout.name}. Do without.")

    def allowed(self, memories: Iterable[Memory]) -> list[Memory]:
        deliverable = {memory.id for memory in self.store.memories.deliverable(self.project.id, self.loadout)}
        return [memory for memory in memories if memory.id in deliverable]


class Line(NamedTuple):
    text: str
    item: str = ""  # what to record as delivered, such as "memory:12", if the line fits into the answer
    why: str = "the agent asked for it"


class Tool(msgspec.Struct, forbid_unknown_fields=True):
    """A subclass's docstring is what the agent reads about it."""

    called: ClassVar[str]
    read_only: ClassVar[bool] = True

    def answer(self, caller: Caller) -> Iterable[Line]:
        raise NotImplementedError


def about(description: str, longest: int = 500) -> msgspec.Meta:
    return msgspec.Meta(description=description, max_length=longest)


def heading(title: str, item: str = "") -> Line:
    return Line(f"## {inert(title)}", item)


def remark(text: str) -> Line:
    return Line(f"_{inert(text)}_")


def bullets(texts: Iterable[str], if_none: str = "") -> list[Line]:
    return [Line(f"- {inert(text)}") for text in texts] or ([remark(if_none)] if if_none else [])
