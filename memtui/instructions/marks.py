"""What agents' own files say in a project, with what repeats or contradicts what. It needs no model."""

import os
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from memtui.config import load_settings
from memtui.core import locations
from memtui.distill.language.wording import stem
from memtui.records import Memory, Relation, Status
from memtui.sources.exclusions import Exclusions
from memtui.sources.instructions.agents import survey_project
from memtui.sources.instructions.survey import Survey, stamp
from memtui.store import Store
from memtui.store.memory.instructions import InstructionFile, Statement
from memtui.store.tables import digest

_EXPORTED_ASIDE = re.compile(r" \((?:instead of|why:|decided) .*\)$")
_FILLERS = frozenset("a an the always please we you i our your should must use is are be it that".split())
_MOST_PARTNERS = 20


@dataclass(eq=False)
class Entry:
    """A statement in its file."""

    file: InstructionFile
    statement: Statement
    repeats: list["Entry | Memory"] = field(default_factory=list)
    contradicts: list["Entry | Memory"] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.statement.text

    @property
    def memory(self) -> Memory | None:
        """The approved memory in the same words."""
        same = (each for each in self.repeats if isinstance(each, Memory))
        return next((memory for memory in same if wording(memory.text) == wording(self.text)), None)

    @property
    def marks(self) -> list[str]:
        found = {
            "contradiction": bool(self.contradicts),
            "past cap": bool(self.file.cutting(self.statement)),
            "duplicate": any(isinstance(each, Entry) for each in self.repeats),
            "in memtui": any(isinstance(each, Memory) for each in self.repeats),
        }
        return [mark for mark, holds in found.items() if holds]


def wording(text: str) -> int:
    """The same for two texts that differ only in case, spacing, emphasis and the last full stop."""
    return digest(" ".join(re.sub(r"\*\*|[`'’\"“”]", "", text).replace("\\", "/").casefold().split()).rstrip(".!。"))


def place(path: str, root: str) -> str:
    """A path as short as it can be for somebody in `root`."""
    for folder, prefix in ((root, ""), (Path.home(), "~/")):
        if Path(path).is_relative_to(real := os.path.realpath(folder)):
            return prefix + str(Path(path).relative_to(real))
    return path


def files_changed(store: Store, project_id: int) -> bool:
    """Whether any of the project's or the user's files has changed, come or gone. It opens none."""
    paths, then = store.instructions.looked_at(project_id)
    return paths[:1] != [_anchor(store, project_id)] or stamp(paths) != then


def read_files(store: Store, project_id: int) -> None:
    """Read the files again, and work out what each agent already loads."""
    watch, root = load_settings().watch, store.projects.get(project_id).path
    wanted = os.path.isabs(root) and os.path.isdir(root) and not Exclusions(watch.exclude_projects).cover(root)
    survey = survey_project(Path(root), watch.exclude_agents) if wanted else Survey(Path(root))
    own = [_anchor(store, project_id), locations.settings()]
    for path in own:
        survey.note(path)
    paths, files = [*own, *survey.states], sorted(survey.files.values(), key=lambda f: (bool(f.skill), f.is_global))
    state = stamp(paths, survey.states)
    with store.transaction():
        if (paths, state) != store.instructions.looked_at(project_id) or files != store.instructions.files(project_id):
            store.instructions.save_files(project_id, files, paths, state)
        note_already_loaded(store, project_id)


def entries(store: Store, project_id: int) -> list[Entry]:
    """The user's statements, file by file, each with its marks."""
    found = [Entry(f, each) for f in store.instructions.files(project_id) for each in f.statements if not each.ours]
    saying: dict[int, list[Entry | Memory]] = defaultdict(list)
    everything: list[Entry | Memory] = [*store.memories.of(project_id, [Status.APPROVED]), *found]
    for each in everything:
        saying[wording(each.text)].append(each)
    related = _related(store, project_id)
    for entry in found:
        key = wording(entry.text)
        for other_key, relation in [(key, Relation.SAME), *related[key]]:
            others = [other for other in saying[other_key][:_MOST_PARTNERS] if other is not entry]
            if relation is Relation.SAME:
                entry.repeats += others
            else:
                entry.contradicts += [other for other in others if _may_clash(entry, other)]
    return found


def note_already_loaded(store: Store, project_id: int) -> None:
    """Within a transaction. A memory wrongly left out is lost to the agent, so any doubt counts as not loaded."""
    loading: dict[int, set[str]] = defaultdict(set)
    texts = {}
    for file in store.instructions.files(project_id):
        for statement in file.statements:
            for text in {statement.text, _EXPORTED_ASIDE.sub("", statement.text) if statement.ours else statement.text}:
                texts[key := wording(text)] = text
                loading[key].update(file.loading_at_start(statement))
    related, loaded = _related(store, project_id), set[tuple[int, str]]()
    for memory in store.memories.of(project_id, [Status.APPROVED]):
        keys = [key := wording(memory.text)]
        for other, relation in related[key]:
            if relation is Relation.SAME and _words(memory.text) == _words(texts.get(other, "")):
                keys.append(other)
        loaded.update((memory.id, agent) for each in keys for agent in loading[each])
    if loaded != store.instructions.already_loaded(project_id):
        store.instructions.set_already_loaded(project_id, loaded)


def _words(text: str) -> set[str]:
    """The model takes "before" for "after", and a rule for one folder for the rule itself: small words count here."""
    return {stem(word) for word in re.findall(r"[\w+#]+", text.casefold()) if word not in _FILLERS}


def _anchor(store: Store, project_id: int) -> str:
    """A path that differs once the project has moved."""
    return os.path.join(store.projects.get(project_id).path, "AGENTS.md")


def _related(store: Store, project_id: int) -> dict[int, list[tuple[int, Relation]]]:
    related = defaultdict(list)
    for (one, other), relation in store.instructions.verdicts(project_id).items():
        if relation:
            related[one].append((other, relation))
            related[other].append((one, relation))
    return related


def _may_clash(entry: Entry, other: Entry | Memory) -> bool:
    """Neighbours in one section are cases of one subject, and rules for two folders may well differ."""
    if isinstance(other, Memory):
        return True
    if entry.file is other.file:
        return entry.statement.heading != other.statement.heading or not entry.statement.heading
    return any(not load.condition for each in (entry, other) for load in each.file.loads.values())
