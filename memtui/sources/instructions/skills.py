"""Reading somebody's `SKILL.md` as a Skill."""

import json
import re
from itertools import pairwise
from pathlib import Path

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from memtui.records import Procedure
from memtui.sources.instructions import markdown
from memtui.sources.instructions.skill_files import was_exported
from memtui.sources.redaction import redact
from memtui.store.memory.instruction_records import Statement

# The first three are kept apart. Hooks would run commands that nobody has reviewed as steps.
_NOT_KEPT = ("name", "description", "metadata", "hooks")


def read_skill(path: Path, text: str) -> tuple[Statement, Procedure]:
    """What an agent knows of the Skill before using it, and the Skill. Each step is a section, word for word."""
    fields, (front, body) = markdown.front_matter(text), markdown.split_front_matter(text)
    body = redact(body)
    statements, sections = markdown.parse(body)
    name = "-".join(re.findall("[a-z0-9]+", (fields.get("name") or path.parent.name).lower()))[:64].strip("-")
    description = fields.get("description") or (statements[0].text if statements else "")
    lines = body.split("\n")
    starts = [0, *(section.line - 1 for section in sections if section.level <= 2), len(lines)]
    parts = ("\n".join(lines[start:end]).strip() for start, end in pairwise(starts))
    steps = tuple(part if re.match("#{1,2} ", part) else f"## Instructions\n\n{part}" for part in parts if part)
    procedure = Procedure(name or "skill", description, "", steps, "", front_matter=_other_fields(front, fields))
    return Statement(1, 1, f"{procedure.name}: {description}", description, ours=was_exported(text)), procedure


def _other_fields(front: str, unparsed: dict[str, str]) -> tuple[str, ...]:
    """Each as one line of valid YAML, whether or not the file's was. Those of `metadata` come first, indented."""
    try:
        parsed = dict(YAML(typ="safe").load(redact(front)))
    except (YAMLError, TypeError, ValueError, RecursionError):
        parsed = {}
    metadata = parsed.get("metadata")
    lines = [
        f"  {name}: {_as_yaml(str(value))}"
        for name, value in (metadata.items() if isinstance(metadata, dict) else ())
        if re.fullmatch(r"\w[\w.]*(?:-\w+)*", str(name))
        and name != "memtui-id"
        and isinstance(value, str | int | float)
    ]
    for name, text in unparsed.items():
        value = parsed.get(name, {"true": True, "false": False}.get(text, text))
        is_flat = all(isinstance(each, str | int | float) for each in (value if isinstance(value, list) else [value]))
        if name not in _NOT_KEPT:
            lines.append(f"{name}: {_as_yaml(value if is_flat else text)}")
    return tuple(lines)


def _as_yaml(value: object) -> str:
    """Some readers end the front matter at any "---", even inside a value."""
    return json.dumps(value, ensure_ascii=False).replace("---", "--\\u002d")
