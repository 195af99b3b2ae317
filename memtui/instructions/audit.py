"""What agents' own files say in a project, what they cost, and what is wrong with them, worst first.

It only puts together what `checking` has stored, so it needs no model and does not search the repository.
"""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from memtui.config import load_settings
from memtui.instructions.claims import wording
from memtui.instructions.reading import place, related_wordings
from memtui.records import Memory, Relation, Status
from memtui.sources import registry
from memtui.sources.agent_homes import home_of
from memtui.sources.instructions.agents import MAIN_FILES
from memtui.store import Store
from memtui.store.memory.instruction_records import Form, InstructionFile, Statement, outline
from memtui.store.tables import digest
from memtui.text import one_line, plural

_STEP_OR_DEFINITION = re.compile(r"\d+[.)] |[-*+\s]*(?:`[^`]+`|\*\*[^*]+\*\*)\s*(?:[-:–—(]|(?<=:\*\* ))")
_MOST_PARTNERS = 20
_MANY_DUPLICATES = 5
_IN_USE_SECONDS = 60 * 86400


class Fault(StrEnum):
    """The kinds of problem, worst first. Each value is the noun by which the summary counts them."""

    NO_INSTRUCTIONS = "uninformed agent"
    UNREADABLE = "unreadable file"
    TOO_LONG = "cut-off file"
    CONTRADICTION = "contradiction"
    DEAD_REFERENCE = "dead reference"
    REPEATED = "ignored rule"
    DUPLICATE = "duplicate"


@dataclass(eq=False)
class Entry:
    """A statement in its file, with what was found about it."""

    file: InstructionFile
    statement: Statement
    repeats: list["Entry | Memory"] = field(default_factory=list)
    contradicts: list["Entry | Memory"] = field(default_factory=list)
    dead: list[str] = field(default_factory=list)  # a sentence for each dead reference
    occurrence: int = 0  # how many statements above it in its file have the same text
    said_again: int = 0  # in how many sessions the user had to say it, though the agent had loaded it

    @property
    def text(self) -> str:
        return self.statement.text

    @cached_property
    def wording(self) -> int:
        return wording(self.text)

    @cached_property
    def key(self) -> int:
        """Stays the same when other lines of the file change."""
        return digest(f"{self.file.path}\n{self.text}")

    @property
    def memory(self) -> Memory | None:
        """The approved memory in the same words."""
        same = (each for each in self.repeats if isinstance(each, Memory))
        return next((memory for memory in same if wording(memory.text) == self.wording), None)

    @property
    def marks(self) -> list[str]:
        found = {
            "contradiction": bool(self.contradicts),
            "dead reference": bool(self.dead),
            "past cap": bool(self.file.cutting(self.statement)),
            "said again": bool(self.said_again),
            "duplicate": any(isinstance(each, Entry) for each in self.repeats),
            "in memtui": any(isinstance(each, Memory) for each in self.repeats),
        }
        return [mark for mark, holds in found.items() if holds]


@dataclass(frozen=True, eq=False)
class Problem:
    fault: Fault
    sentence: str
    file: InstructionFile
    entry: Entry | None = None  # None if it is about the whole file

    @property
    def line(self) -> int | None:
        """A dead name may stand far down in a code block or a paragraph."""
        if self.entry is None:
            return None
        statement = self.entry.statement
        if self.fault is not Fault.DEAD_REFERENCE:
            return statement.line
        name = self.sentence.split("`")[1].rstrip("/").rpartition("/")[2]
        return statement.line + statement.quote[: max(0, statement.quote.find(name))].count("\n")


class Audit:
    def __init__(self, store: Store, project_id: int) -> None:
        self._store, self.project_id = store, project_id
        self.root = store.projects.get(project_id).path
        self.files = store.instructions.files(project_id)
        self._unfiltered_loads = {file.path: file.loads for file in self.files}
        agents = _agents_of_the_user(store)
        for file in self.files:
            file.loads = {agent: file.loads[agent] for agent in _readers(file, agents)}
        self.entries = [Entry(file, each) for file in self.files for each in file.statements if not each.ours]
        self._relate()
        checks, seen = store.instructions.checks(project_id), Counter[int]()
        for entry in self.entries:
            entry.occurrence = seen[entry.key]
            seen[entry.key] += 1
            entry.dead, entry.said_again = checks.dead.get(entry.key, []), checks.repeated.get(entry.key, 0)

    @cached_property
    def by_file(self) -> dict[str, list[Entry]]:
        found: dict[str, list[Entry]] = {file.path: [] for file in self.files}
        for entry in self.entries:
            found[entry.file.path].append(entry)
        return found

    @cached_property
    def session_tokens(self) -> dict[str, int]:
        """By agent, what its files cost in every session, the most first."""
        tokens: Counter[str] = Counter()
        for file in self.files:
            tokens.update({agent: load.tokens for agent, load in file.loads.items() if load.tokens})
        return dict(tokens.most_common())

    @cached_property
    def problems(self) -> list[Problem]:
        """Worst first. What a file says is no problem while none of the user's agents loads it."""
        found = [*self._uninformed_agents(), *self._file_problems(), *self._statement_problems(), *self._duplicates()]
        found = [each for each in found if each.file.loads or each.fault in (Fault.NO_INSTRUCTIONS, Fault.UNREADABLE)]
        order = list(Fault)
        return sorted(found, key=lambda problem: (order.index(problem.fault), not problem.file.session_tokens))

    @property
    def summary(self) -> str:
        """For example "6,100 tokens a session, 1 contradiction, 4 dead references"."""
        counts = Counter(problem.fault for problem in self.problems)
        cost = f"{plural(max(self.session_tokens.values(), default=0), 'token')} a session"
        return ", ".join([cost, *([plural(count, fault) for fault, count in counts.items()] or ["no problems found"])])

    def problems_in(self, file: InstructionFile) -> list[Problem]:
        return [problem for problem in self.problems if problem.file is file]

    def cost(self, file: InstructionFile) -> str:
        if file.session_tokens:
            return f"{plural(file.session_tokens, 'token')} a session"
        return f"{plural(file.tokens, 'token')} when loaded"

    def place(self, item: InstructionFile | Entry | Problem | Memory) -> str:
        if isinstance(item, Problem):
            return f"{self.place(item.file)}:{item.line}" if item.line else self.place(item.file)
        if isinstance(item, Memory):
            return f"memory {item.id}"
        if isinstance(item, Entry):
            return f"{self.place(item.file)}:{item.statement.line}"
        return place(item.path, self.root)

    def doubts(self, entry: Entry) -> list[str]:
        """All that is wrong with one statement, as sentences."""
        return [
            *(self._contradiction(other) for other in entry.contradicts),
            *entry.dead,
            *(_cut_off(entry.file, agent) for agent in entry.file.cutting(entry.statement)),
            *([_said_again(entry)] if entry.said_again else []),
            *[self._duplicate(other) for other in entry.repeats if isinstance(other, Entry)][:3],
        ]

    def _relate(self) -> None:
        saying: dict[int, list[Entry | Memory]] = defaultdict(list)
        for memory in self._store.memories.of(self.project_id, [Status.APPROVED]):
            saying[wording(memory.text)].append(memory)
        for entry in self.entries:
            if entry.statement.nested_until:  # it is adopted as one memory with what is nested under it
                entry.repeats += saying[wording(outline(entry.file.with_nested(entry.statement)))][:1]
        for entry in self.entries:
            saying[entry.wording].append(entry)
        related = related_wordings(self._store, self.project_id)
        for entry in self.entries:
            for key, relation in [(entry.wording, Relation.SAME), *related[entry.wording]]:
                others = [other for other in saying[key][:_MOST_PARTNERS] if other is not entry]
                if relation is Relation.SAME:
                    entry.repeats += [other for other in others if _is_duplicate(entry, other)]
                else:
                    entry.contradicts += [other for other in others if _apply_together(entry, other)]

    def _uninformed_agents(self) -> Iterator[Problem]:
        """Agents that work in this project and load none of its files."""
        own = [file for file in self.files if not (file.is_global or file.skill or file.written_by or file.globs)]
        main = max((file for file in own if self.by_file[file.path]), key=lambda file: file.tokens, default=None)
        informed = {agent for file in own for agent in self._unfiltered_loads[file.path]}
        working = set(self._store.instructions.agents_working(self.project_id, _IN_USE_SECONDS))
        for agent in sorted((working & MAIN_FILES.keys()) - informed):
            if main and agent not in load_settings().watch.exclude_agents:
                remedy = f"Run `ln -s {self.place(main)} {MAIN_FILES[agent]}`."
                sentence = f"{registry.title(agent)} works here, but loads none of the project's instructions. {remedy}"
                yield Problem(Fault.NO_INSTRUCTIONS, sentence, main)

    def _file_problems(self) -> Iterator[Problem]:
        for file in self.files:
            if file.problem:
                yield Problem(Fault.UNREADABLE, file.problem, file)
            for agent in (agent for agent, load in file.loads.items() if load.cap):
                first = next((each for each in self.by_file[file.path] if file.loads[agent].cuts(each.statement)), None)
                yield Problem(Fault.TOO_LONG, _cut_off(file, agent), file, first)

    def _statement_problems(self) -> Iterator[Problem]:
        """A contradiction is one problem, and so is a dead name that a file uses several times."""
        passed, named = set[Entry](), set[tuple[str, str]]()
        for entry in self.entries:
            passed.add(entry)
            for other in entry.contradicts:
                if other not in passed:
                    yield Problem(Fault.CONTRADICTION, self._contradiction(other), entry.file, entry)
            for sentence in entry.dead:
                if (entry.file.path, sentence) not in named:
                    named.add((entry.file.path, sentence))
                    yield Problem(Fault.DEAD_REFERENCE, sentence, entry.file, entry)
            if entry.said_again:
                yield Problem(Fault.REPEATED, _said_again(entry), entry.file, entry)

    def _duplicates(self) -> Iterator[Problem]:
        """Only the later copy is a problem. A file that repeats much of another is a single problem."""
        passed = set[Entry]()
        copies: dict[tuple[str, str], list[tuple[Entry, Entry]]] = defaultdict(list)
        for entry in self.entries:
            for original in entry.repeats:
                if isinstance(original, Entry) and original in passed:
                    copies[entry.file.path, original.file.path].append((entry, original))
                    break
            passed.add(entry)
        for pairs in copies.values():
            file, other = pairs[0][0].file, pairs[0][1].file
            if file is not other and len(pairs) >= _MANY_DUPLICATES:
                agent = registry.title(_loading_both(file, other)[0])
                sentence = f"It repeats {len(pairs):,} statements of {self.place(other)}, and {agent} loads both."
                yield Problem(Fault.DUPLICATE, sentence, file)
            else:
                yield from (Problem(Fault.DUPLICATE, self._duplicate(first), file, copy) for copy, first in pairs)

    def _contradiction(self, other: Entry | Memory) -> str:
        return f"Contradicts {self.place(other)}: “{one_line(other.text, 120)}”"

    def _duplicate(self, other: Entry) -> str:
        return f"Says the same as {self.place(other)}."


def _agents_of_the_user(store: Store) -> set[str]:
    """Those with a session, or with a folder of their own. Installers of Skills make such folders for every agent."""
    agents = set(store.sessions.count_by_agent())
    for agent in (*MAIN_FILES, "openclaw"):
        with suppress(OSError):
            if set(os.listdir(home_of(agent))) - {"skills"}:
                agents.add(agent)
    return agents & {*MAIN_FILES, "openclaw"}


def _readers(file: InstructionFile, agents: set[str]) -> list[str]:
    """While no agent is known, a file counts for one agent: the best known of those that load it."""
    if agents:
        return [agent for agent in file.loads if agent in agents]
    return sorted(file.loads, key=lambda agent: bool(file.loads[agent].condition))[:1]


def _loading_both(one: InstructionFile, other: InstructionFile) -> list[str]:
    """The agents that load one of the files in every session, and the other at least sometimes."""
    shared = [agent for agent in one.loads if agent in other.loads]
    return [agent for agent in shared if not (one.loads[agent].condition and other.loads[agent].condition)]


def _is_duplicate(entry: Entry, other: Entry | Memory) -> bool:
    if isinstance(other, Memory):
        return True
    if entry.file is not other.file:
        return bool(_loading_both(entry.file, other.file)) and not (entry.file.skill or other.file.skill)
    if entry.statement.form is not Form.PROSE:
        return False
    # Different procedures share steps, and different commands share options.
    is_a_part = any(_STEP_OR_DEFINITION.match(each.statement.quote) for each in (entry, other))
    return not is_a_part or (entry.statement.heading, entry.statement.lead) == (other.statement.heading, "")


def _apply_together(entry: Entry, other: Entry | Memory) -> bool:
    """A rule for certain paths may well be an exception to the general one."""
    if isinstance(other, Memory):
        return not entry.file.globs
    if entry.file is other.file:
        return True
    return entry.file.globs == other.file.globs and bool(_loading_both(entry.file, other.file))


def _cut_off(file: InstructionFile, agent: str) -> str:
    load = file.loads[agent]
    return f"{registry.title(agent)} stops reading after line {load.lines:,}: its limit is {load.cap}."


def _said_again(entry: Entry) -> str:
    return f"You had to say this again in {plural(entry.said_again, 'session')}. Adopt it, and give it a trigger."
