"""Which files each agent loads when it starts at the top of a project, and how much of them."""

import os
import re
from collections.abc import Collection
from itertools import islice
from pathlib import Path

from memtui.sources.agent_homes import home_of
from memtui.sources.instructions.markdown import front_matter
from memtui.sources.instructions.survey import Cap, Survey
from memtui.sources.places import configured

_ON_DEMAND = "when it looks it up"
_ON_MENTION = "when you mention it"
_NESTED = {"CLAUDE.md": ("claude-code",), "AGENTS.md": ("codex", "cursor"), "GEMINI.md": ("gemini-cli",)}
_NOT_THE_USERS = ("node_modules", "vendor", "venv", "target", "dist", "build", "__pycache__")
_MOST_FOLDERS = 2_000
_INVISIBLE = re.compile("[\u200b-\u200f\u202a-\u202e\u2060\ufeff]")


def survey_project(root: Path, without: Collection[str] = ()) -> Survey:
    """The files of a project and of its user, for every agent but those in `without`."""
    survey = Survey(Path(os.path.realpath(root)))
    for agent, visit in _AGENTS.items():
        if agent not in without:
            survey.agent = agent
            visit(survey)
    _nested(survey, without)
    for path in survey.under(survey.root / ".agent-memory", "**", "*.md"):
        survey.read(path)
    notes = _auto_memory(survey)
    for file in survey.files.values():
        path = Path(file.path)
        shared = path.parent in survey.root.parents and path.parent != Path.home()  # as by the packages of a monorepo
        file.is_global = not (shared or path.is_relative_to(survey.root) or path.is_relative_to(notes.resolve()))
        file.is_global |= survey.root == Path.home()
    return survey


def _claude_code(survey: Survey) -> None:
    home, root = home_of("claude-code"), survey.root
    names = "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"
    survey.load(home / "CLAUDE.md", *_downwards(root, "CLAUDE.md", "CLAUDE.local.md"), hops=4)
    survey.load(*(root / name for name in names), hops=4)
    for folder in (home, root / ".claude"):
        for path in survey.under(folder / "rules", "**", "*.md"):
            survey.load(path, when=_matching(front_matter(survey.text(path)).get("paths")), hops=4)
    notes = _auto_memory(survey)
    is_off = _claude_setting(survey, "autoMemoryEnabled") is False or os.getenv("CLAUDE_CODE_DISABLE_AUTO_MEMORY")
    survey.load(notes / "MEMORY.md", when="if auto memory is on" if is_off else "", cap=Cap(25_000, "bytes", lines=200))
    survey.load(*survey.under(notes, "", "*.md"), when=_ON_DEMAND)
    _skills(survey, home, root / ".claude")


def _codex(survey: Survey) -> None:
    home, root = home_of("codex"), survey.root
    cap = Cap(_number(survey.setting(home / "config.toml", "project_doc_max_bytes"), 32 * 1024), "bytes")
    fallbacks = _names(survey.setting(home / "config.toml", "project_doc_fallback_filenames"))
    for folder, more in ((home, []), (root, fallbacks)):
        survey.load(*survey.first(*(folder / name for name in ("AGENTS.override.md", "AGENTS.md", *more))), cap=cap)
    survey.load(home / "memories/memory_summary.md", when="if its memories are on")
    _skills(survey, home, *_both(root, ".agents"))


def _cursor(survey: Survey) -> None:
    root = survey.root
    survey.load(root / "AGENTS.md")
    survey.load(root / ".cursorrules", when="in releases that still read .cursorrules")
    for path in survey.under(root / ".cursor/rules", "**", "*.mdc"):
        fields = front_matter(survey.text(path))
        when = _matching(fields.get("globs")) or (_ON_DEMAND if fields.get("description") else _ON_MENTION)
        survey.load(path, when="" if fields.get("alwaysApply", "").lower() == "true" else when)
    _skills(survey, *_both(root, ".agents", ".cursor", ".claude", ".codex"))


def _gemini_cli(survey: Survey) -> None:
    home, root = home_of("gemini-cli"), survey.root
    chosen = (survey.setting(folder / "settings.json", "context", "fileName") for folder in (root / ".gemini", home))
    names = next(filter(None, map(_names, chosen)), ["GEMINI.md"])
    survey.load(*(folder / name for folder in (home, root) for name in names), hops=5)
    survey.load(*_downwards(root, *names), when="if it searches above the project", hops=5)
    _skills(survey, home, root / ".gemini", *_both(root, ".agents"))


def _copilot_cli(survey: Survey) -> None:
    home, root = home_of("copilot-cli"), survey.root
    names = ".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md"
    survey.load(home / "copilot-instructions.md")
    survey.load(*(root / name for name in names), hops=1, confined=True)
    for folder in (home, root / ".github"):
        for path in survey.under(folder / "instructions", "**", "*.instructions.md"):
            globs = front_matter(survey.text(path)).get("applyTo")
            survey.load(path, when="" if globs == "**" else _matching(globs) or _ON_MENTION)


def _opencode(survey: Survey) -> None:
    home, root = home_of("opencode"), survey.root
    survey.load(*survey.first(root / "AGENTS.md", root / "CLAUDE.md"))
    survey.load(*survey.first(home / "AGENTS.md", Path.home() / ".claude/CLAUDE.md"))
    for folder in (home, root):
        for pattern in _names(survey.setting(folder / "opencode.json", "instructions")):
            below, _, name = os.path.normpath(pattern).rpartition("/")
            if not pattern.startswith(("/", "..")):
                survey.load(*survey.under(root, below, name))
    _skills(survey, home, root / ".opencode", *_both(root, ".claude", ".agents"))


def _hermes(survey: Survey) -> None:
    home, root = home_of("hermes"), survey.root
    for name, key, size in (("MEMORY.md", "memory_char_limit", 2_200), ("USER.md", "user_char_limit", 1_375)):
        cap = Cap(_number(survey.setting(home / "config.yaml", "memory", key), size), "characters")
        survey.load(home / "memories" / name, cap=cap)
    names = ".hermes.md", "AGENTS.override.md", "AGENTS.md", "CLAUDE.md", ".cursorrules"
    for path in survey.first(*(root / name for name in names)):
        when = "once its invisible characters are removed" if _INVISIBLE.search(survey.text(path)) else ""
        survey.load(path, when=when, cap=Cap(20_000, "characters"))
    _skills(survey, home)
    survey.load(*survey.under(home / "skills", "*/*", "SKILL.md"), when=_ON_DEMAND)


def _openclaw(survey: Survey) -> None:
    """Its home is not the project. Three files at their caps stay within its 60,000 characters for all."""
    profile = os.getenv("OPENCLAW_PROFILE", "default")
    home = configured("OPENCLAW_WORKSPACE_DIR", f"~/.openclaw/workspace-{profile}".removesuffix("-default"))
    survey.load(home / "AGENTS.md", cap=Cap(20_000, "characters"))
    survey.load(home / "USER.md", cap=Cap(4_000, "characters"))
    survey.load(home / "MEMORY.md", when="in private sessions", cap=Cap(20_000, "characters"))
    _skills(survey, home, home / ".agents", Path.home() / ".agents", Path.home() / ".openclaw")


def _codebuddy(survey: Survey) -> None:
    home, root = home_of("codebuddy"), survey.root
    names = "CODEBUDDY.md", "CODEBUDDY.local.md"
    survey.load(home / names[0], *_downwards(root, *names), hops=5)
    survey.load(*(root / name for name in (*names, ".codebuddy/CODEBUDDY.md")), hops=5)
    for folder in (home, root / ".codebuddy"):
        for path in survey.under(folder / "rules", "", "*.md"):
            fields = front_matter(survey.text(path))
            is_off = "false" in (fields.get("alwaysApply"), fields.get("enabled"))
            survey.load(path, when=_matching(fields.get("paths")) or (_ON_MENTION if is_off else ""), hops=5)
    _skills(survey, home, root / ".codebuddy")


_AGENTS = {
    "claude-code": _claude_code, "codex": _codex, "cursor": _cursor, "gemini-cli": _gemini_cli,
    "copilot-cli": _copilot_cli, "opencode": _opencode, "hermes": _hermes, "openclaw": _openclaw,
    "codebuddy": _codebuddy,
}  # fmt: skip


def _nested(survey: Survey, without: Collection[str]) -> None:
    """Only in a repository: any other folder, such as the home folder, may hold many projects."""
    walk = os.walk(survey.root) if (survey.root / ".git").exists() else iter(())
    for folder, children, names in islice(walk, _MOST_FOLDERS):
        children[:] = sorted(child for child in children if child[0] != "." and child not in _NOT_THE_USERS)
        below = os.fsencode(os.path.relpath(folder, survey.root)).decode(errors="replace")
        for name in sorted(_NESTED.keys() & names) if below != "." else []:
            for agent in _NESTED[name]:
                if agent not in without:
                    survey.agent = agent
                    survey.load(Path(folder, name), when=f"when it works in {below}/")


def _skills(survey: Survey, *homes: Path) -> None:
    for home in homes:
        survey.load(*survey.under(home / "skills", "*", "SKILL.md"), when=_ON_DEMAND)


def _claude_setting(survey: Survey, key: str) -> object:
    own = survey.root / ".claude"
    paths = own / "settings.local.json", own / "settings.json", home_of("claude-code") / "settings.json"
    return next((value for path in paths if (value := survey.setting(path, key)) is not None), None)


def _auto_memory(survey: Survey) -> Path:
    """Only the user's own settings may move it: a repository's could point at any folder."""
    chosen = survey.setting(home_of("claude-code") / "settings.json", "autoMemoryDirectory")
    if isinstance(chosen, str) and os.path.isabs(folder := os.path.expanduser(chosen)):
        return Path(folder)
    return home_of("claude-code") / "projects" / re.sub("[^a-zA-Z0-9]", "-", str(survey.root)) / "memory"


def _downwards(root: Path, *names: str) -> list[Path]:
    return [folder / name for folder in reversed(root.parents) for name in names]


def _both(root: Path, *names: str) -> list[Path]:
    return [folder / name for folder in (Path.home(), root) for name in names]


def _matching(globs: str | None) -> str:
    return f"for files that match {globs}" if globs else ""


def _names(value: object) -> list[str]:
    return [name for name in (value if isinstance(value, list) else [value]) if isinstance(name, str) and name]


def _number(value: object, default: int) -> int:
    return value if isinstance(value, int) else default
