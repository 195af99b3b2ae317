"""Keeping the connected agents' Skill folders equal to the approved Skills. Each goes into its own project only."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import msgspec
from filelock import FileLock

from memtui import files
from memtui.core import locations, profiles
from memtui.core.asset_keys import skill_key
from memtui.deliver import blocks
from memtui.deliver.connect.agents import AGENTS
from memtui.deliver.connect.changes import missing_folders, remove_if_empty
from memtui.deliver.connect.receipts import receipt_of
from memtui.deliver.skill_folders import export_skill, is_ours
from memtui.errors import MemtuiError
from memtui.records import Skill
from memtui.store import Store


class _Installed(msgspec.Struct):
    skills: set[str] = set()  # their folders; one that the user exported is not among them, and is left alone
    parents: set[str] = set()  # the folders that were made for them


def install_skills(store: Store) -> list[str]:
    """Write what is missing or old, and remove what is no longer approved. Returns why any could not be."""
    record, readers = Path(locations.home(), "connections/skills.json"), _readers()
    if not readers and not record.exists():
        return []
    with FileLock(record.with_suffix(".lock")):
        was = _load(record)
        now, problems = _Installed(parents=set(was.parents)), []
        wanted = {
            str(parent / skill.procedure.name): (skill, agents) for skill, parent, agents in _wanted(store, readers)
        }
        for name in sorted(was.skills | wanted.keys()):
            try:
                if name not in wanted:
                    _remove(Path(name))
                    continue
                now.parents.update(missing_folders(Path(name)))
                now.skills |= was.skills & {name}
                _install(store, Path(name), *wanted[name])
                now.skills.add(name)
            except (MemtuiError, OSError) as error:
                now.skills |= was.skills & {name}
                problems.append(str(error))
        remove_if_empty(now.parents)
        now.parents = {parent for parent in now.parents if Path(parent).exists()}
        if now != was:
            files.write_atomically(record, msgspec.json.encode(now))
    return problems


def _readers() -> dict[str, list[str]]:
    """As few folders as serve every connected agent, since one that reads two would list a Skill twice."""
    readers: dict[str, list[str]] = {}
    for agent in sorted(AGENTS, key=lambda agent: len(agent.skill_folders)):
        if agent.skill_folders and receipt_of(agent.key):
            folder = next((each for each in agent.skill_folders if each in readers), agent.skill_folders[0])
            readers.setdefault(folder, []).append(agent.key)
    return readers


def _wanted(store: Store, readers: dict[str, list[str]]) -> Iterator[tuple[Skill, Path, list[str]]]:
    others = [Path(project.path) for project in store.projects.in_use()]
    for skill in store.skills.deliverable(None):
        root = Path(store.projects.get(skill.project_id).path)
        if profiles.other_claimant(str(root)):
            continue
        # In the home folder, or a plain folder above other projects, agents would find it from those too.
        is_above = not (root / ".git").exists() and any(root in other.parents for other in others)
        if root.is_absolute() and root.is_dir() and not is_above and not Path.home().resolve().is_relative_to(root):
            for folder, agents in readers.items():
                if holding := [agent for agent in agents if store.loadouts.bound(agent).priority(skill_key(skill.id))]:
                    yield skill, root / folder, holding


def _install(store: Store, folder: Path, skill: Skill, agents: list[str]) -> None:
    if not (folder / "SKILL.md").resolve().is_relative_to(Path(store.projects.get(skill.project_id).path).resolve()):
        raise MemtuiError(f"{folder} leads out of its project, so the Skill is not installed. Remove that link.")
    before = blocks.read(folder / "SKILL.md")
    export_skill(store, skill, folder.parent)
    if blocks.read(folder / "SKILL.md") != before:
        why = {skill_key(skill.id): f"version {skill.version} was installed"}
        with store.transaction():
            for agent in agents:
                store.deliveries.record(agent, "", skill.project_id, "skill", why)


def _remove(folder: Path) -> None:
    if is_ours(folder) and not folder.is_symlink():
        shutil.rmtree(folder / "references", ignore_errors=True)
        (folder / "SKILL.md").unlink()
        remove_if_empty([str(folder)])


def _load(record: Path) -> _Installed:
    try:
        return msgspec.json.decode(record.read_bytes(), type=_Installed)
    except (FileNotFoundError, msgspec.DecodeError):
        return _Installed()
