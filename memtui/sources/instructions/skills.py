"""Somebody's `SKILL.md` in the terms of a Skill."""

import re
from dataclasses import replace
from pathlib import Path

from memtui.records import Procedure
from memtui.sources.instructions import markdown
from memtui.sources.instructions.skill_files import was_exported
from memtui.store.memory.instructions import Statement

_SECTIONS = {
    "when_not": r"when not\b",
    "when": r"when to\b",
    "validation": r"validation|verif|done when",
    "pitfalls": r"pitfall|gotcha|troubleshoot|common mistake|caveat",
}


def read_skill(path: Path, text: str) -> tuple[Statement, Procedure]:
    """All that an agent knows of it before using it, and the whole. What fits no other section is a step."""
    fields, body = markdown.front_matter(text), markdown.statements(text)
    parts: dict[str, list[str]] = {name: [] for name in (*_SECTIONS, "steps")}
    for statement in body:
        named = (name for name, cue in _SECTIONS.items() if re.match(cue, statement.heading, re.IGNORECASE))
        parts[next(named, "steps")].append(statement.text)
    name = "-".join(re.findall("[a-z0-9]+", (fields.get("name") or path.parent.name).lower()))[:64].strip("-")
    description = fields.get("description") or (body[0].text if body else "")
    when, when_not, validation = (" ".join(parts[section]) for section in ("when", "when_not", "validation"))
    procedure = Procedure(name or "skill", description, when_not, tuple(parts["steps"]), validation)
    statement = Statement(1, 1, f"{procedure.name}: {description}", description, ours=was_exported(text))
    return statement, replace(procedure, when=f"{description} {when}".strip(), pitfalls=tuple(parts["pitfalls"]))
