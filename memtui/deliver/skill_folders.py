"""A Skill as a `SKILL.md` folder that runs nothing when it is loaded."""

import json
import os
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from memtui import files
from memtui.codegraph.git import is_checkout
from memtui.codegraph.listing import is_ignored
from memtui.core import marker
from memtui.deliver import blocks
from memtui.deliver.inert import inert, inert_lines
from memtui.errors import MemtuiError
from memtui.records import Skill, Status
from memtui.sources.instructions.skill_files import text_of, was_exported
from memtui.store import Store
from memtui.text import one_line, printable


def skill_markdown(skill: Skill, own_files: Collection[str] = ()) -> str:
    """`own_files` are those of its resources that came with it, and are written beside it."""
    procedure = skill.procedure
    # The validator ends the front matter at any "---", even inside a value.
    description = re.sub("-{3,}", "--", one_line(inert(f"{procedure.when} {procedure.when_not}"), 1000))
    front = [
        "---",
        f"name: {json.dumps(procedure.name)}",
        f"description: {json.dumps(description, ensure_ascii=False)}",
    ]
    front += ["metadata:", f'  memtui-id: "{skill.id}"']
    if not any(line.startswith("  version:") for line in procedure.front_matter):
        front.append(f'  version: "{skill.version}"')
    front += [*procedure.front_matter, "---"]
    sections = {
        "When to use it": [f"- {inert(text)}" for text in (procedure.when, procedure.when_not) if text],
        "Steps": [
            "_Replace each `<parameter>` first._",
            *(f"{n}. {_step(s)}" for n, s in enumerate(procedure.steps, 1)),
        ],
        "Validation": [f"- {inert(procedure.validation)}"] if procedure.validation else [],
        "Pitfalls": [f"- {inert(pitfall)}" for pitfall in procedure.pitfalls],
        "Resources": [f"- {inert(_resource(name, name in own_files))}" for name in procedure.resources],
    }
    opening = f"# {procedure.name}"
    if procedure.is_document:  # its own sections take the place of the first two
        opening = "\n".join(inert_lines("\n\n".join(procedure.steps)))
        del sections["When to use it"], sections["Steps"]
    parts = ["\n".join([f"## {name}", *lines]) for name, lines in sections.items() if lines]
    # In Claude Code "!" before a backtick or after a fence runs a command, and "$1" and "$ARGUMENTS" are replaced.
    body = re.sub(r"(```|~~~)([^\S\n]*)!", r"\1\2\\!", "\n\n".join([opening, *parts]))
    if not procedure.is_document:  # a document's author means them
        body = re.sub(r"\$(?=\d|ARGUMENTS)", r"\\$", body)
    return re.sub(r"!(?=`)", "! ", "\n".join([*front, marker.wrap(body)]))


def export_skill(store: Store, skill: Skill, parent: Path) -> Path:
    """Write the Skill's folder under `parent`, and return it."""
    folder = parent / skill.procedure.name
    contents = skill_contents(store, skill, folder)
    resources = {Path(name).name for name in skill.procedure.resources} - {"", ".."}
    for name in {*store.skill_files.names(skill.id), *resources} if contents else ():
        if _reference(folder, name) not in contents:
            with suppress(OSError):
                _reference(folder, name).unlink()
    for path, data in contents.items():
        if data != blocks.read(path):
            files.write_atomically(path, data)
            store.copies.note(path, "skill")
    return folder


def skill_contents(store: Store, skill: Skill, folder: Path) -> dict[Path, bytes]:
    """The files that belong in the Skill's folder. None, if the user's own copy of the same Skill is there."""
    if skill.status is not Status.APPROVED:
        raise MemtuiError(f"The Skill {skill.procedure.name} is {skill.status}. Approve it first.")
    if (folder / "SKILL.md").exists() and not is_ours(folder):
        if _says_the_same(folder / "SKILL.md", skill):  # as the one that it was adopted from does
            return {}
        raise MemtuiError(f"{folder} holds a Skill that memtui did not write. Rename one of the two.")
    own = store.skill_files.of(skill)
    copies = _project_files(store, skill, own) | own
    contents = {_reference(folder, name): text.encode() for name, text in copies.items()}
    return contents | {folder / "SKILL.md": skill_markdown(skill, own).encode()}


def is_ours(folder: Path) -> bool:
    return was_exported(files.decode(blocks.read(folder / "SKILL.md")))


def _says_the_same(skill_file: Path, skill: Skill) -> bool:
    from memtui.sources.instructions.skills import read_skill  # which brings a Markdown parser

    _, theirs = read_skill(skill_file, files.decode(blocks.read(skill_file)))
    return theirs == replace(skill.procedure, resources=())


def _resource(name: str, is_own: bool) -> str:
    if is_own:
        return f"What the steps call {name} is at references/{name}, beside this file."
    if name.startswith(("/", "~")):
        return f"{name}, outside the project."
    return f"{name}, in the project. Any copy under `references/` is for reading."


def _project_files(store: Store, skill: Skill, own: Collection[str]) -> dict[str, str]:
    """The text of each resource that lies in the project, by file name, or by path if that name is taken."""
    root, texts = Path(store.projects.get(skill.project_id).path).resolve(), {}
    for name in skill.procedure.resources:
        source = Path(os.path.realpath(root / name))
        if name not in own and _may_be_copied(source, root) and (text := text_of(source)) is not None:
            texts[str(source.relative_to(root)) if source.name in texts else source.name] = text
    return texts


def _may_be_copied(source: Path, root: Path) -> bool:
    """A Skill from a pack can name any file, and git would not ignore the copy of one that it ignores."""
    if not source.is_relative_to(root) or ".git" in source.relative_to(root).parts or not source.is_file():
        return False
    tops = [folder for folder in source.parents if folder.is_relative_to(root) and is_checkout(folder)]
    return not any(is_ignored(top, str(source.relative_to(top))) for top in {*tops, root})


def _reference(folder: Path, name: str) -> Path:
    path = folder / "references" / name
    if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder)):
        raise MemtuiError(f"{path} leads out of the Skill's folder, so it is not written. Remove that link.")
    return path


def _step(text: str) -> str:
    """A sentence, or else its own code block, in which nothing is Markdown and `@path` imports nothing."""
    if re.fullmatch(r"[A-Z][a-z]+ .*[\w`]\.", text):
        return inert(text)
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return "\n   ".join([f"{fence}sh", *printable(text).splitlines(), fence])
