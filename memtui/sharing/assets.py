"""The user's assets as entries, with nothing in them of this machine."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from memtui.core import repository
from memtui.core.asset_keys import memory_key, numbered
from memtui.errors import MemtuiError
from memtui.records import Memory, Origin, Procedure, Project, Scope, Skill, Status
from memtui.sharing import entries
from memtui.sharing.entries import Entry, MemoryEntry, PageEntry, SkillEntry, SkillFile
from memtui.store import Store
from memtui.store.sharing.records import Revision, Sharing

_HOSTED = re.compile(r"\w[\w.-]+/\S{1,250}")  # as against a remote that is a folder here
_QUOTED_PROMPTS = re.compile(r"(^Use for requests like|, as in) “.*”")


def of_memory(store: Store, memory: Memory) -> MemoryEntry:
    entry = MemoryEntry(
        scope=memory.scope,
        kind=memory.kind,
        text=memory.text,
        context=memory.context if memory.origin is Origin.IMPORTED else "",  # else it quotes the user's own prompt
        rationale=memory.rationale,
        alternative=memory.alternative,
        trigger=_paths(store, memory.project_id, memory.trigger, lead=""),
    )
    return entry if memory.scope is Scope.GLOBAL else replace(entry, **_naming(store, memory.project_id))


def of_skill(store: Store, skill: Skill, procedure: Procedure, files: Mapping[str, str]) -> SkillEntry:
    """`procedure` is one of the Skill's versions."""
    project_id = skill.project_id
    resources = (_paths(store, project_id, path, lead="") for path in procedure.resources)
    entry = SkillEntry(
        name=procedure.name,
        when=_without_prompts(procedure) if store.skills.evidence(skill.id) else procedure.when,
        when_not=procedure.when_not,
        steps=procedure.steps,
        validation=procedure.validation,
        pitfalls=procedure.pitfalls,
        resources=tuple(filter(entries.stays_inside, resources)),
        files=tuple(SkillFile(path, text) for path, text in files.items()),
    )
    return replace(entry, **_naming(store, project_id))


def _without_prompts(procedure: Procedure) -> str:
    """A drafted Skill says when to use it by quoting the user's prompts, and those do not leave the machine."""
    by_name = f"Use for requests about “{procedure.name.replace('-', ' ')}”"
    return _QUOTED_PROMPTS.sub(lambda found: "" if found[1].startswith(",") else by_name, procedure.when)


def of_page(store: Store, project_id: int, path: str) -> PageEntry:
    page = next((page for page in store.wiki.pages(project_id) if page.path == path), None)
    if page is None:
        raise MemtuiError(f"The Wiki has no page {path}. Put it back, or stop sharing it.")
    for folder in store.wiki.folders(project_id):
        if path.startswith(f"{folder}/"):
            path = os.path.relpath(path, os.path.dirname(folder))
    return replace(PageEntry(path=path, text=store.wiki.text(page.id)), **_naming(store, project_id))


def portable(store: Store, project_id: int, entry: Entry) -> Entry:
    """As it may leave. Raises if no other memtui would take it."""
    return entries.cleaned(entries.rewritten(entry, lambda text: _paths(store, project_id, text, lead="./")))


def held(store: Store, revision: Revision) -> Entry:
    """What the revision's asset says now, as it may leave."""
    return portable(store, *as_held(store, revision))


def as_held(store: Store, revision: Revision) -> tuple[int, Entry]:
    """The asset's project, and its text as it is here. Of a Skill that is approved, that is the version in force."""
    if revision.memory_id:
        memory = store.memories.get(revision.memory_id)
        return memory.project_id, of_memory(store, memory)
    if revision.skill_id:
        skill = store.skills.get(revision.skill_id)
        if revision.status is Status.APPROVED:
            return skill.project_id, of_skill(store, skill, skill.procedure, store.skill_files.of(skill))
        procedure = store.skills.versions(skill.id)[revision.skill_version - 1]
        return skill.project_id, of_skill(store, skill, procedure, revision.files)
    page = store.sharing.page(revision.page_id or 0)
    if page.text:
        return page.project_id, PageEntry(path=page.path, text=page.text)
    return page.project_id, of_page(store, page.project_id, page.path)


def is_edited(store: Store, revision: Revision) -> bool:
    try:
        return held(store, revision).digest != revision.kept
    except MemtuiError:  # it has become something that cannot travel
        return True


def ownership(store: Store, project_id: int, key: str) -> Sharing:
    """An asset's sharing. A global rule that memtui proposed from a teammate's memory is still that teammate's."""
    sharing = store.sharing.get(project_id, key)
    kind, number = numbered(key) or ("wiki", 0)
    if kind == "memory" and store.memories.get(number).origin is Origin.SHARED:
        copies = (link.older for link in store.memories.links(number) if link.newer == number)
        return next((s for older in copies if (s := store.sharing.get(project_id, memory_key(older))).owner), sharing)
    return sharing


def matching_project(store: Store, name: str, remote: str) -> Project | None:
    """By its remote, or else by a name that only one project has."""
    if remote and (project := store.projects.find({repository.REMOTE: remote, repository.FOLDER: ""})):
        return project
    namesakes = [project for project in store.projects.all() if project.name.casefold() == name.casefold()]
    present = [p for p in namesakes if store.projects.find(repository.places(p.path)) == p]  # not merged away
    return present[0] if len(present) == 1 else None


def _naming(store: Store, project_id: int) -> dict[str, str]:
    remotes = filter(_HOSTED.fullmatch, store.projects.places(project_id, repository.REMOTE))
    return {"project": " ".join(store.projects.get(project_id).name.split())[:200], "remote": next(remotes, "")}


def _paths(store: Store, project_id: int, text: str, lead: str) -> str:
    """With paths inside the project starting at its top, after `lead`, and others in the home folder at `~`."""
    if "/" not in text:
        return text
    homes = {str(Path.home()), str(Path.home().resolve())} - {"/"}
    roots = {store.projects.get(project_id).path, *store.projects.places(project_id, repository.CHECKOUT)}
    roots = {root for root in roots if os.path.isabs(root) and not Path.home().is_relative_to(root)} - homes
    for folder in sorted(roots | homes, key=len, reverse=True):
        inside, itself = (lead, ".") if folder in roots else ("~/", "~")
        path = rf"(?<![\w.~-]){re.escape(folder)}"
        text = re.sub(rf"{path}(?![\w-]|\.\w)", itself, re.sub(rf"{path}/(?=\S)", inside, text))
    return text
