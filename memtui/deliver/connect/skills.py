"""Keeping the connected agents' Skill folders equal to the approved Skills. Each goes into its own project only.

A file that the user has edited or added there is never lost: it stays, or is renamed when memtui needs its place.
"""

import os
import zlib
from collections.abc import Iterator
from itertools import count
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
from memtui.deliver.skill_folders import is_ours, skill_contents
from memtui.errors import MemtuiError
from memtui.records import Skill
from memtui.store import Store
from memtui.text import short_path


class _Installed(msgspec.Struct):
    skills: set[str] = set()  # their folders; one that the user exported is not among them, and is left alone
    parents: set[str] = set()  # the folders that were made for them
    checksums: dict[str, int] = {}  # by path, of each file as memtui wrote it


def install_skills(store: Store) -> list[str]:
    """Write what is missing or old, and remove what is no longer approved. Returns what the user should know."""
    record, readers = Path(locations.home(), "connections/skills.json"), _readers()
    if not readers and not record.exists():
        return []
    with FileLock(record.with_suffix(".lock")):
        was = _load(record)
        now = _Installed({str(_resolved(Path(name))) for name in was.skills}, set(was.parents), dict(was.checksums))
        wanted: dict[str, tuple[Skill, list[str]]] = {}
        for skill, parent, agents in _wanted(store, readers):
            wanted.setdefault(str(_resolved(parent / skill.procedure.name)), (skill, []))[1].extend(agents)
        remarks = []
        for name in sorted(now.skills | wanted.keys()):
            try:
                if name in wanted:
                    now.parents.update(missing_folders(Path(name)))
                    remarks += _install(store, Path(name), *wanted[name], now.checksums)
                    now.skills.add(name)
                else:
                    remarks += _remove(store, Path(name), now.checksums)
                    now.skills.remove(name)
            except (MemtuiError, OSError) as error:
                remarks.append(str(error))
        remove_if_empty(now.parents)
        now.parents = {parent for parent in now.parents if Path(parent).exists()}
        if now != was:
            files.write_atomically(record, msgspec.json.encode(now))
    return remarks


def _resolved(folder: Path) -> Path:
    """One agent's Skills folder is often a link to another's."""
    return Path(os.path.realpath(folder.parent), folder.name)


def _readers() -> dict[str, list[str]]:
    """The agents that read each Skills folder. Use as few folders as possible: two would list a Skill twice."""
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


def _install(store: Store, folder: Path, skill: Skill, agents: list[str], checksums: dict[str, int]) -> list[str]:
    if not (folder / "SKILL.md").resolve().is_relative_to(Path(store.projects.get(skill.project_id).path).resolve()):
        raise MemtuiError(f"{folder} leads out of its project, so the Skill is not installed. Remove that link.")
    before = blocks.read(folder / "SKILL.md")
    remarks = _make_equal(store, folder, skill_contents(store, skill, folder), checksums)
    if blocks.read(folder / "SKILL.md") != before:
        why = {skill_key(skill.id): f"version {skill.version} was installed"}
        with store.transaction():
            for agent in agents:
                store.deliveries.record(agent, "", skill.project_id, "skill", why)
    return remarks


def _remove(store: Store, folder: Path, checksums: dict[str, int]) -> list[str]:
    if folder.is_symlink():
        return []
    main = folder / "SKILL.md"
    if not is_ours(folder):  # the user has made it their own
        checksums.pop(str(main), None)
    elif str(main) not in checksums:  # an older memtui wrote it, and kept no checksums
        for copy in store.copies.all():
            if copy.kind == "skill" and Path(copy.path).resolve().is_relative_to(folder):
                checksums[str(Path(copy.path).resolve())] = zlib.crc32(blocks.read(Path(copy.path)))
        checksums[str(main)] = zlib.crc32(blocks.read(main))
    return _make_equal(store, folder, {}, checksums)


def _make_equal(store: Store, folder: Path, contents: dict[Path, bytes], checksums: dict[str, int]) -> list[str]:
    """Write `contents`, and remove the other files that memtui wrote in the folder."""
    written_before = {Path(name) for name in checksums if Path(name).is_relative_to(folder)}
    remarks = []
    for path in sorted(written_before | contents.keys()):
        wanted, on_disk = contents.get(path), blocks.read(path) if path.exists() else None
        is_edited = on_disk is not None and on_disk != wanted and zlib.crc32(on_disk) != checksums.get(str(path))
        if is_edited and wanted is not None and zlib.crc32(wanted) == checksums.get(str(path)):
            continue  # memtui has nothing new to write, so the user's edit stands
        if is_edited:
            remarks.append(_set_aside(store, path))
        if wanted is None:
            path.unlink(missing_ok=True)
            del checksums[str(path)]
            remove_if_empty(str(parent) for parent in path.parents if parent.is_relative_to(folder))
            continue
        if wanted != on_disk:
            files.write_atomically(path, wanted)
            store.copies.note(path, "skill")
        checksums[str(path)] = zlib.crc32(wanted)
    return remarks


def _set_aside(store: Store, path: Path) -> str:
    names = (path.with_name(f"{path.name}.edited-{number}") for number in count(1))
    kept = path.rename(next(name for name in names if not os.path.lexists(name)))
    store.copies.note(kept, "skill")
    return f"{short_path(path)} was not as memtui wrote it, and is kept as {kept.name}."


def _load(record: Path) -> _Installed:
    try:
        return msgspec.json.decode(record.read_bytes(), type=_Installed)
    except (FileNotFoundError, msgspec.DecodeError):
        return _Installed()
