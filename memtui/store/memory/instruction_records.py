"""Agents' own instruction and memory files, as plain values. Lines count from 1, and a range includes its last."""

from bisect import bisect_left
from dataclasses import dataclass, field
from enum import StrEnum, auto

from memtui.records import Procedure


class Form(StrEnum):
    PROSE = auto()
    CODE = auto()
    TABLE_ROW = auto()
    LABEL = auto()  # introduces a list or a code block, and is part of each statement there


@dataclass(frozen=True, slots=True)
class Statement:
    line: int
    last_line: int
    text: str  # starts with `lead`, so that it can be read alone
    quote: str
    heading: str = ""
    form: Form = Form.PROSE
    ours: bool = False  # in a block or a Skill that memtui exported
    lead: str = ""  # words from the lines that introduce it, such as "Never: "
    language: str = ""  # of a code block
    nested_until: int = 0  # the last line of what is nested under a list item, or follows a label

    @property
    def own_text(self) -> str:
        return self.text.removeprefix(self.lead)

    @property
    def markdown(self) -> str:
        """The text, with code in a fence."""
        if self.form is not Form.CODE:
            return self.text
        fence = "```"
        while fence in self.own_text:
            fence += "`"
        return f"{self.lead}{fence}{self.language}\n{self.own_text}\n{fence}"


@dataclass(frozen=True, slots=True)
class Section:
    """A heading and all that stands under it, subsections included."""

    line: int
    last_line: int
    level: int
    title: str
    tokens: int


@dataclass(frozen=True, slots=True)
class Note:
    """One thing that an agent wrote into its own memory."""

    agent: str
    line: int
    last_line: int
    text: str
    quote: str
    why: str = ""
    is_whole_file: bool = False


@dataclass(frozen=True, slots=True)
class Load:
    """When one agent loads one file, and how much of it."""

    condition: str = ""  # empty if it is loaded whenever a session starts
    cap: str = ""  # the limit that the file exceeds, if any
    lines: int = 0  # how many lines fit within `cap`
    tokens: int = 0  # what the file costs in every session

    def cuts(self, statement: Statement) -> bool:
        return bool(self.cap) and statement.last_line > self.lines


@dataclass(slots=True)
class InstructionFile:
    path: str
    is_global: bool = False
    modified: float = 0
    digest: int = 0  # of the text, to tell whether it has changed since
    tokens: int = 0  # of the whole file, whether or not it is loaded
    statements: list[Statement] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    labels: list[Statement] = field(default_factory=list)
    loads: dict[str, Load] = field(default_factory=dict)  # by agent
    globs: list[str] = field(default_factory=list)  # the project's paths that it applies to; none for all
    written_by: str = ""  # the agent, if the whole file is its own memory
    notes: list[Note] = field(default_factory=list)
    skill: Procedure | None = None  # for a SKILL.md, whose one statement is its description
    problem: str = ""  # why it was set aside

    @property
    def session_tokens(self) -> int:
        return max((load.tokens for load in self.loads.values()), default=0)

    def loading_at_start(self, statement: Statement) -> list[str]:
        return [agent for agent, load in self.loads.items() if not load.condition and not load.cuts(statement)]

    def cutting(self, statement: Statement) -> list[str]:
        return [agent for agent, load in self.loads.items() if load.cuts(statement)]

    def between(self, line: int, last_line: int) -> list[Statement]:
        start, stop = (bisect_left(self.statements, at, key=lambda each: each.line) for at in (line, last_line + 1))
        return [each for each in self.statements[start:stop] if not each.ours]

    def with_nested(self, statement: Statement) -> list[Statement]:
        """A list item, and the exceptions, reasons or code that are nested under it."""
        return self.between(statement.line, statement.nested_until) if statement.nested_until else [statement]


def outline(item: list[Statement]) -> str:
    """The result of `with_nested` as one text."""
    lines = [item[0].markdown]
    for nested in item[1:]:
        if nested.form is Form.CODE:
            lines.append(nested.markdown.removeprefix(f"{nested.heading}:\n"))
        else:
            lines.append(f"- {nested.text.removeprefix(item[0].lead)}")
    return "\n".join(lines)


@dataclass(frozen=True, slots=True)
class FileEvidence:
    path: str
    line: int
    quote: str


@dataclass(slots=True)
class Checks:
    """The results of the slow checks on a project's files, and what lets the next run skip unchanged work."""

    compared: list[int] = field(default_factory=list)  # the wordings whose nearest neighbours have been judged
    compared_by: int = 0  # the version of the comparison
    searched: str = ""  # the state of the code and of the references at the last search of the repository
    searched_at: float = 0
    found_in: dict[int, str] = field(default_factory=dict)  # by a word's digest, a file that has it; "" for none
    dead: dict[int, list[str]] = field(default_factory=dict)  # by `Entry.key`, a sentence for each dead reference
    repeated: dict[int, int] = field(default_factory=dict)  # by `Entry.key`, in how many sessions it was said again
    written_at: dict[int, float] = field(default_factory=dict)  # by `Entry.key`, when it entered its file
