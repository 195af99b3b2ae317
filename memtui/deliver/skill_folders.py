"""A Skill as a `SKILL.md` folder that runs nothing when it is loaded."""

import json
import re
from pathlib import Path

from memtui import files
from memtui.deliver import blocks
from memtui.deliver.inert import inert
from memtui.errors import MemtuiError
from memtui.hook import marker
from memtui.records import Skill, Status
from memtui.sources.redaction import redact
from memtui.store import Store
from memtui.text import one_line, printable

_OURS = b"\n  memtui-id: "
_LARGEST_RESOURCE = 100_000


def skill_markdown(skill: Skill) -> str:
    procedure = skill.procedure
    # The validator ends the front matter at any "---", even inside a value.
    description = re.sub("-{3,}", "--", one_line(inert(f"{procedure.when} {procedure.when_not}"), 1000))
    front = [
        "---",
        f"name: {json.dumps(procedure.name)}",
        f"description: {json.dumps(description, ensure_ascii=False)}",
    ]
    front += ["metadata:", f'  memtui-id: "{skill.id}"', f'  version: "{skill.version}"', "---"]
    sections = {
        "When to use it": [f"- {inert(text)}" for text in (procedure.when, procedure.when_not) if text],
        "Steps": [
            "_Replace each `<parameter>` first._",
            *(f"{n}. {_step(s)}" for n, s in enumerate(procedure.steps, 1)),
        ],
        "Validation": [f"- {inert(procedure.validation)}"] if procedure.validation else [],
        "Pitfalls": [f"- {inert(pitfall)}" for pitfall in procedure.pitfalls],
        "Resources": [
            f"- {inert(name)}, in the project. Any copy under `references/` is for reading."
            for name in procedure.resources
        ],
    }
    body = "\n\n".join(
        [f"# {procedure.name}", *("\n".join([f"## {name}", *lines]) for name, lines in sections.items() if lines)]
    )
    # In Claude Code "!" before a backtick runs a command, and "$1" and "$ARGUMENTS" are replaced.
    body = re.sub(r"\$(?=\d|ARGUMENTS)", r"\\$", re.sub(r"!(?=`)", "! ", body))
    return "\n".join([*front, marker.wrap(body)])


def export_skill(store: Store, skill: Skill, parent: Path) -> Path:
    """Write the Skill's folder under `parent`, and return it."""
    if skill.status is not Status.APPROVED:
        raise MemtuiError(f"The Skill {skill.procedure.name} is {skill.status}. Approve it first.")
    folder = parent / skill.procedure.name
    if (folder / "SKILL.md").exists() and not is_ours(folder):
        raise MemtuiError(f"{folder} holds a Skill that memtui did not write. Rename one of the two.")
    contents = {folder / "SKILL.md": skill_markdown(skill).encode()}
    root = Path(store.projects.get(skill.project_id).path).resolve()
    for name in skill.procedure.resources:
        source = (root / name).resolve()
        if source.is_relative_to(root) and source.is_file() and source.stat().st_size <= _LARGEST_RESOURCE:
            contents[folder / "references" / source.name] = redact(files.decode(source.read_bytes())).encode()
    for path, data in contents.items():
        if data != blocks.read(path):
            files.write_atomically(path, data)
            store.copies.note(path, "skill")
    return folder


def is_ours(folder: Path) -> bool:
    return _OURS in blocks.read(folder / "SKILL.md")[:5000]


def _step(text: str) -> str:
    """Its own code block, in which nothing is Markdown and `@path` imports nothing."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    lines = [re.sub(r"(```|~~~)(\s*)!", r"\1\2\\!", line) for line in printable(text).splitlines()]
    return "\n   ".join([f"{fence}sh", *lines, fence])
