"""Which files each agent loads when it starts at the top of a project, and how much of them."""

import os
import re
from collections.abc import Collection, Iterable
from itertools import islice
from pathlib import Path

from memtui.sources.agent_homes import home_of
from memtui.sources.instructions import notes
from memtui.sources.instructions.markdown import front_matter, globs
from memtui.sources.instructions.survey import Cap, Survey
from memtui.sources.places import configured
from memtui.store.memory.instruction_records import InstructionFile

# The file that each agent reads at the top of a project. OpenClaw reads none there.
MAIN_FILES = {
    "claude-code": "CLAUDE.md", "codex": "AGENTS.md", "cursor": "AGENTS.md", "gemini-cli": "GEMINI.md",
    "copilot-cli": "AGENTS.md", "opencode": "AGENTS.md", "hermes": "AGENTS.md", "codebuddy": "CODEBUDDY.md",
}  # fmt: skip

_ON_DEMAND = "when it looks it up"
_ON_MENTION = "when you mention it"
_NESTED = {"CLAUDE.md": ("claude-code",), "AGENTS.md": ("codex", "cursor"), "GEMINI.md": ("gemini-cli",)}
_NOT_THE_USERS = ("node_modules", "vendor", "venv", "target", "dist", "build", "__pycache__")
_MOST_FOLDERS = 2_000
_CLAUDE_READS_AGENTS_MD = (2, 1, 277)
_VERSION = re.compile(rb'"version": ?"(\d+)\.(\d+)\.(\d+)')
_LOG_TAIL = 256 * 1024
_INVISIBLE = re.compile("[\u200b-\u200f\u202a-\u202e\u2060\ufeff]")


def survey_project(root: Path, without: Collection[str] = (), earlier: Iterable[InstructionFile] = ()) -> Survey:
    """The files of a project and of its user, for every agent but those in `without`."""
    survey = Survey(Path(os.path.realpath(root)), earlier)
    for agent, visit in _AGENTS.items():
        if agent not in without:
            survey.agent = agent
            visit(survey)
    _nested(survey, without)
    for path in survey.under(survey.root / ".agent-memory", "**", "*.md"):
        survey.read(path)
    folders = [survey.root, *(folder.resolve() for folder in (_auto_memory(survey), *_gemini_memory(survey)))]
    for file in survey.files.values():
        path = Path(file.path)
        is_above = path.parent in survey.root.parents and path.parent != Path.home()  # at the top of a monorepo
        file.is_global = survey.root == Path.home() or not (is_above or any(map(path.is_relative_to, folders)))
    return survey


def _claude_code(survey: Survey) -> None:
    home, root = home_of("claude-code"), survey.root
    names = "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"
    own = [*_downwards(root, "CLAUDE.md", "CLAUDE.local.md"), *(root / name for name in names)]
    survey.load(home / "CLAUDE.md", *own, hops=4)
    shared = [*_downwards(root, "AGENTS.md"), root / "AGENTS.md", root / ".claude/AGENTS.md"]
    if survey.first(*shared) and not survey.first(*own):
        version = _claude_version(survey)
        if version is None or version >= _CLAUDE_READS_AGENTS_MD:
            survey.load(*shared, when="" if version else "from version 2.1.277 on", hops=4)
    for folder in (home, root / ".claude"):
        for path in survey.under(folder / "rules", "**", "*.md"):
            survey.load(path, when=_matching(survey, path, "paths"), hops=4)
    is_off = _claude_setting(survey, "autoMemoryEnabled") is False or os.getenv("CLAUDE_CODE_DISABLE_AUTO_MEMORY")
    when = "if auto memory is on" if is_off else ""
    _memory_folder(survey, _auto_memory(survey), when, Cap(25_000, "bytes", lines=200))
    _skills(survey, home, root / ".claude")


def _codex(survey: Survey) -> None:
    home, root = home_of("codex"), survey.root
    cap = Cap(_number(survey.setting(home / "config.toml", "project_doc_max_bytes"), 32 * 1024), "bytes")
    fallbacks = _names(survey.setting(home / "config.toml", "project_doc_fallback_filenames"))
    for folder, more in ((home, []), (root, fallbacks)):
        survey.load(*survey.first(*(folder / name for name in ("AGENTS.override.md", "AGENTS.md", *more))), cap=cap)
    survey.load(home / "memories/memory_summary.md", when="if its memories are on")
    survey.find_notes(home / "memories/memory_summary.md", notes.codex_summary)
    _skills(survey, home, *_both(root, ".agents"))


def _cursor(survey: Survey) -> None:
    root = survey.root
    survey.load(root / "AGENTS.md")
    survey.load(root / "CLAUDE.md", when="in its command line, or if the editor is set to")
    survey.load(root / ".cursorrules", when="in releases that still read .cursorrules")
    for path in survey.under(root / ".cursor/rules", "**", "*.mdc"):
        fields = front_matter(survey.text(path))
        if fields.get("alwaysApply", "").lower() == "true":
            survey.load(path)
        else:
            otherwise = _ON_DEMAND if fields.get("description") else _ON_MENTION
            survey.load(path, when=_matching(survey, path, "globs") or otherwise)
    _skills(survey, *_both(root, ".agents", ".cursor", ".claude", ".codex"))


def _gemini_cli(survey: Survey) -> None:
    home, root = home_of("gemini-cli"), survey.root
    chosen = (survey.setting(folder / "settings.json", "context", "fileName") for folder in (root / ".gemini", home))
    names = next(filter(None, map(_names, chosen)), ["GEMINI.md"])
    for path in (folder / name for folder in (home, root) for name in names):
        survey.load(path, hops=5)
        survey.find_notes(path, notes.added_memories, is_users_file=True)
    for folder in _gemini_memory(survey):
        _memory_folder(survey, folder)
    survey.load(*_downwards(root, *names), when="if it searches above the project", hops=5)
    _skills(survey, home, root / ".gemini", *_both(root, ".agents"))


def _copilot_cli(survey: Survey) -> None:
    home, root = home_of("copilot-cli"), survey.root
    names = ".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md"
    survey.load(home / "copilot-instructions.md")
    survey.load(*(root / name for name in names), hops=1, confined=True)
    for folder in (home, root / ".github"):
        for path in survey.under(folder / "instructions", "**", "*.instructions.md"):
            is_for_all = front_matter(survey.text(path)).get("applyTo") == "**"
            survey.load(path, when="" if is_for_all else _matching(survey, path, "applyTo") or _ON_MENTION)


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
        survey.find_notes(home / "memories" / name, notes.hermes_entries)
    names = ".hermes.md", "AGENTS.override.md", "AGENTS.md", "CLAUDE.md", ".cursorrules"
    for path in survey.first(*(root / name for name in names)):
        when = "once its invisible characters are removed" if _INVISIBLE.search(survey.text(path)) else ""
        survey.load(path, when=when, cap=Cap(20_000, "characters"))
    _skills(survey, home)
    survey.load(*survey.under(home / "skills", "*/*", "SKILL.md"), when=_ON_DEMAND)


def _openclaw(survey: Survey) -> None:
    """It reads only its own workspace. The three caps add up to less than its total of 60,000 characters."""
    profile = os.getenv("OPENCLAW_PROFILE", "default")
    home = configured("OPENCLAW_WORKSPACE_DIR", f"~/.openclaw/workspace-{profile}".removesuffix("-default"))
    survey.load(home / "AGENTS.md", cap=Cap(20_000, "characters"))
    survey.load(home / "USER.md", cap=Cap(4_000, "characters"))
    survey.load(home / "MEMORY.md", when="in private sessions", cap=Cap(20_000, "characters"))
    _skills(survey, home, home / ".agents", Path.home() / ".agents", Path.home() / ".openclaw")


def _codebuddy(survey: Survey) -> None:
    home, root = home_of("codebuddy"), survey.root
    for folder in (home, *reversed(root.parents), root, root / ".codebuddy"):
        for path in survey.first(folder / "CODEBUDDY.md", folder / "AGENTS.md"):
            survey.load(path, hops=5)
            survey.find_notes(path, notes.added_memories, is_users_file=True)
    survey.load(*_downwards(root, "CODEBUDDY.local.md"), root / "CODEBUDDY.local.md", hops=5)
    for folder in (home, root / ".codebuddy"):
        for path in survey.under(folder / "rules", "", "*.md"):
            fields = front_matter(survey.text(path))
            is_off = "false" in (fields.get("alwaysApply"), fields.get("enabled"))
            survey.load(path, when=_matching(survey, path, "paths") or (_ON_MENTION if is_off else ""), hops=5)
    _skills(survey, home, root / ".codebuddy")


_AGENTS = {
    "claude-code": _claude_code, "codex": _codex, "cursor": _cursor, "gemini-cli": _gemini_cli,
    "copilot-cli": _copilot_cli, "opencode": _opencode, "hermes": _hermes, "openclaw": _openclaw,
    "codebuddy": _codebuddy,
}  # fmt: skip


def _nested(survey: Survey, without: Collection[str]) -> None:
    """Files in subfolders. Only a repository is searched: any other folder may hold many projects."""
    walk = os.walk(survey.root) if (survey.root / ".git").exists() else iter(())
    for folder, children, names in islice(walk, _MOST_FOLDERS):
        children[:] = sorted(child for child in children if child[0] != "." and child not in _NOT_THE_USERS)
        below = os.fsencode(os.path.relpath(folder, survey.root)).decode(errors="replace")
        for name in sorted(_NESTED.keys() & names) if below != "." else []:
            for agent in _NESTED[name]:
                if agent not in without:
                    survey.agent = agent
                    survey.load(Path(folder, name), when=f"when it works in {below}/")
            file = survey.read(Path(folder, name))
            if file and all(load.condition for load in file.loads.values()):  # else the top's file imports it
                file.globs = [f"{below}/"]


def _memory_folder(survey: Survey, folder: Path, when: str = "", cap: Cap | None = None) -> None:
    survey.load(folder / notes.INDEX, when=when, cap=cap)
    for path in survey.under(folder, "", "*.md"):
        survey.load(path, when=_ON_DEMAND)
        survey.find_notes(path, notes.in_folder)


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
    return _claude_project(survey) / "memory"


def _claude_project(survey: Survey) -> Path:
    return home_of("claude-code") / "projects" / re.sub("[^a-zA-Z0-9]", "-", str(survey.root))


def _claude_version(survey: Survey) -> tuple[int, ...] | None:
    """The version that wrote the project's latest log."""
    try:
        with max(survey.under(_claude_project(survey), "", "*.jsonl"), key=os.path.getmtime).open("rb") as log:
            log.seek(max(0, os.fstat(log.fileno()).st_size - _LOG_TAIL))
            return tuple(map(int, _VERSION.findall(log.read())[-1]))
    except (OSError, ValueError, IndexError):
        return None


def _gemini_memory(survey: Survey) -> list[Path]:
    """The project's private memory folder, if Gemini CLI knows the project."""
    name = survey.setting(home_of("gemini-cli") / "projects.json", "projects", str(survey.root))
    return [home_of("gemini-cli") / "tmp" / each / "memory" for each in _names(name)]


def _downwards(root: Path, *names: str) -> list[Path]:
    return [folder / name for folder in reversed(root.parents) for name in names]


def _both(root: Path, *names: str) -> list[Path]:
    return [folder / name for folder in (Path.home(), root) for name in names]


def _matching(survey: Survey, path: Path, field: str) -> str:
    """The condition that a rule's front matter sets, or "". Also records the patterns on the file."""
    patterns = globs(front_matter(survey.text(path)).get(field, ""))
    if patterns and (file := survey.read(path)):
        file.globs = patterns
    return f"for files that match {', '.join(patterns)}" if patterns else ""


def _names(value: object) -> list[str]:
    return [name for name in (value if isinstance(value, list) else [value]) if isinstance(name, str) and name]


def _number(value: object, default: int) -> int:
    return value if isinstance(value, int) else default
