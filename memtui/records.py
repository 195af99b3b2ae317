"""The things that memtui keeps, as plain typed values. Times are seconds since the epoch."""

from dataclasses import dataclass
from enum import StrEnum, auto

LONGEST_PROPOSAL = 300
SMALLEST_BUDGET = 50  # tokens


@dataclass(frozen=True, slots=True)
class Project:
    id: int
    name: str
    path: str  # where it was last seen


class Role(StrEnum):
    HUMAN = auto()  # a typed message
    ASIDE = auto()  # the human's words elsewhere: after a slash command, or with the refusal of a tool
    ANSWER = auto()  # the human's pick among the options of the QUESTION before it
    QUESTION = auto()  # the agent's question, then one line for each option: "- label: description"
    AGENT = auto()
    SUMMARY = auto()  # the agent's account of a conversation that it compacted
    TOOL = auto()
    PROGRAM = auto()  # a prompt that a program sent in the user's place

    @property
    def is_human(self) -> bool:
        return self in (Role.HUMAN, Role.ASIDE, Role.ANSWER)

    @property
    def is_typed(self) -> bool:
        """Whether the words are the human's own. An ANSWER is in the agent's."""
        return self in (Role.HUMAN, Role.ASIDE)


class Action(StrEnum):
    """What a tool call does, whatever its agent names the tool."""

    SHELL = auto()  # the turn's text is the command
    EDIT = auto()
    READ = auto()
    PLAN = auto()  # the turn's text is a plan, or a list of "[ ] step" and "[x] step" lines
    OTHER = auto()


@dataclass(frozen=True, slots=True)
class Turn:
    id: int
    session_id: int
    role: Role
    text: str
    at: float
    message_id: str
    delegated: bool
    tool: str
    action: Action | None
    files: tuple[str, ...]
    output: str
    failed: bool | None
    rewound: bool = False  # the user took it back


@dataclass(frozen=True, slots=True)
class Session:
    id: int
    agent: str
    native_id: str
    project_id: int
    cwd: str
    branch: str
    title: str
    first_prompt: str
    started_at: float
    ended_at: float
    human_turns: int
    tool_calls: int


class Kind(StrEnum):
    PREFERENCE = auto()
    CONVENTION = auto()
    CONSTRAINT = auto()
    DECISION = auto()
    FACT = auto()


class Scope(StrEnum):
    PROJECT = auto()
    GLOBAL = auto()


class Status(StrEnum):
    PENDING = auto()
    APPROVED = auto()
    REJECTED = auto()
    SUPERSEDED = auto()
    ARCHIVED = auto()

    @property
    def is_living(self) -> bool:
        return self in (Status.PENDING, Status.APPROVED)


class Origin(StrEnum):
    ADDED = auto()  # the user wrote or picked it
    SAID = auto()  # found in the user's words
    REPEATED = auto()  # a habit: asked for in several sessions
    LEARNED = auto()  # a lesson from the agent's own messages
    NOTED = auto()  # an agent wrote it into its own memory
    ACCEPTED = auto()  # the agent's recommendation, which the user took
    OBSERVED = auto()  # shown by tool calls
    SHARED = auto()  # approved in several projects
    IMPORTED = auto()
    MOVED = auto()  # taken out of an agent's file, to be given only when relevant
    SUGGESTED = auto()  # an agent asked for it to be remembered


@dataclass(frozen=True, slots=True)
class Memory:
    text: str
    kind: Kind
    project_id: int  # where it was said, also when its scope is global
    origin: Origin
    said_at: float  # the last time
    status: Status = Status.PENDING
    scope: Scope = Scope.PROJECT
    confidence: float = 1.0
    affinity: float = 0.0  # from -1 to 1: what the user's decisions on others like it add to its confidence
    context: str = ""  # for a decision: the question that it settled,
    rationale: str = ""  # why,
    alternative: str = ""  # and what lost
    trigger: str = ""
    stale: str = ""  # why it no longer matches the code
    topic: str = ""  # the scenario that it was found to belong to,
    pinned_topic: str = ""  # and the one that the user put it in
    id: int = 0
    version: int = 1
    times: int = 0  # how many turns it quotes


@dataclass(frozen=True, slots=True)
class Evidence:
    turn_id: int
    quote: str
    role: Role
    at: float
    session_id: int
    session: str  # the agent's own id
    agent: str


class Relation(StrEnum):
    SAME = auto()
    REPLACES = auto()


@dataclass(frozen=True, slots=True)
class Link:
    """A suggestion that one memory repeats or replaces an earlier one."""

    newer: int
    older: int
    relation: Relation


@dataclass(frozen=True, slots=True)
class Version:
    number: int
    at: float
    change: str
    text: str
    kind: Kind
    scope: Scope
    status: Status


class Purpose(StrEnum):
    LOOK = auto()  # changes nothing
    TEST = auto()
    LINT = auto()
    BUILD = auto()
    CHORE = auto()  # what any work involves: committing, installing, moving files
    WORK = auto()  # particular to some procedure


@dataclass(frozen=True, slots=True)
class Step:
    """One simple command of a shell call."""

    turn_id: int
    session_id: int
    episode: int  # the id of the turn that asked for this stretch of work
    at: float
    text: str
    signature: str
    purpose: Purpose
    failed: bool


@dataclass(frozen=True, slots=True)
class Procedure:
    """One version of a Skill."""

    name: str
    when: str
    when_not: str
    steps: tuple[str, ...]  # commands, with <parameters>
    validation: str
    pitfalls: tuple[str, ...] = ()
    resources: tuple[str, ...] = ()  # files, from the project's root
    signatures: tuple[str, ...] = ()  # of the steps as they ran, by which later runs are recognised
    front_matter: tuple[str, ...] = ()  # an adopted Skill's other fields, as lines of YAML to follow `metadata:`

    @property
    def is_document(self) -> bool:
        """Whether its steps are the Markdown sections of an adopted `SKILL.md`, rather than commands."""
        return bool(self.steps) and self.steps[0].startswith(("# ", "## "))


@dataclass(frozen=True, slots=True)
class Skill:
    id: int
    project_id: int
    status: Status
    version: int
    procedure: Procedure
    edited: bool  # the user wrote this version
    proposed: int | None  # the number of a version that waits for review,
    proposal: Procedure | None  # and that version
    stale: str

    @property
    def is_waiting(self) -> bool:
        return self.status is Status.PENDING or (self.status is Status.APPROVED and bool(self.proposal or self.stale))


class EntityKind(StrEnum):
    PERSON = auto()
    SERVICE = auto()
    LIBRARY = auto()
    ERROR = auto()
    TERM = auto()  # an identifier that recurs
    TOPIC = auto()  # a name or noun phrase that recurs


@dataclass(frozen=True, slots=True)
class Mention:
    turn_id: int
    session_id: int
    kind: EntityKind
    name: str
    at: float
    quote: str
    fix: str = ""  # for an error: what was done between it and the command's next success


@dataclass(frozen=True, slots=True)
class Entity:
    project_id: int
    name: str
    kind: EntityKind
    sessions: int


class Field(StrEnum):
    """What a user can edit in a rebuilt layer, and in each comment what names the thing edited."""

    SCENARIO_NOTE = auto()  # the scenario's name
    DOSSIER_NOTE = auto()  # the entity's name
    DOSSIER_KIND = auto()  # the entity's name; a kind tracks it, and "hidden" hides it
    RESUME_GOAL = auto()  # the branch
    RESUME_NOTE = auto()  # the branch
    PACK_ITEM = auto()  # the item's key; "pinned" or "dropped"


@dataclass(frozen=True, slots=True)
class Delivery:
    at: float
    agent: str
    context: str  # the agent's session, and within it the sub-agent
    channel: str
    item: str  # such as "memory:12"
    why: str


@dataclass(frozen=True, slots=True)
class KeptExport:
    path: str
    folder: str  # one of its project's
    format: str
    budget: int
    problem: str = ""  # why it could not be brought up to date
    loadout: int = 0


class Job(StrEnum):
    """Background work, and in each comment the subject of its tasks."""

    RELATE = auto()  # a memory
    PROPOSE = auto()  # a turn in the human's words
    DIGEST = auto()  # a session
    LESSON = auto()  # an agent's message that may hold a lesson
    HABITS = auto()  # a project whose sessions changed: its usual commands and Skills
    REPEATS = auto()  # a project whose sessions changed: its repeated requests and reversals
    LAYERS = auto()  # a project whose memories changed
    INSTRUCTIONS = auto()  # a project whose agents' own files or whose memories changed
    EMBED = auto()  # a turn
    PAGES = auto()  # a Wiki page
    SOFTEN = auto()  # a memory whose trigger was suggested before triggers had strengths


class TaskState(StrEnum):
    PENDING = auto()
    DONE = auto()
    EMPTY = auto()  # done, and it found nothing
    FAILED = auto()


@dataclass(frozen=True, slots=True)
class Task:
    job: str
    subject: int
    round: int  # rises each time that the subject is queued again
    attempts: int
    error: str
