"""What a shell command is for, and whether it worked."""

import os
import re
from collections.abc import Iterator, Sequence

from memtui.core import shell
from memtui.core.shell import Command
from memtui.records import Action, Purpose, Step, Turn

_TWO_LEVELS = re.compile(
    r"(?:npm|pnpm|yarn|bun|mise|go) run|go mod|git (?:stash|worktree|remote|submodule)"
    r"|(?:gh|glab|aws|az|gcloud) \w+|docker (?:compose|image|buildx)|kubectl rollout|uv pip|prisma \w+|dotnet ef"
    r"|supabase db"
)
_NO_SUBCOMMAND = frozenset(
    "pytest jest mypy pyright eslint prettier black gofmt tsc rspec phpunit flake8 isort psql mysql sqlite3 ssh "
    "scp rsync tar zip unzip pg_dump pg_restore".split()
)
_SETS_VERSION = re.compile(r"(?:npm|pnpm|yarn|poetry|uv).* version")  # if one follows
_TASK = (
    r"(?:make|just|task|rake|npm|pnpm|yarn|bun|deno|mise|turbo|nx|composer|gradlew?|mvnw?|sbt|bazel|mix|swift"
    r"|flutter|dotnet|cargo|go|zig)(?: run)?"
)
_VARIANT = r"(?:[:_-][\w:-]+)?"
_BROWSING = (
    r"ls|ll|cat|bat|head|tail|less|e?grep|rg|ag|find|fd|tree|pwd|cd|pushd|popd|echo|printf|which|type|command|wc"
    r"|file|stat|du|df|ps|pgrep|lsof|whoami|date|printenv|sed|awk|jq|yq|sort|uniq|cut|tr|nl|diff|cmp|od|xxd|tee"
    r"|sleep|true|test|\[\[?|man|open|uname|readlink|realpath|basename|dirname|export|set|source|\.|read|wait|exit"
)
_LISTS_TAGS = re.compile(r"git tag(?:$| -l| --list| --sort| --contains| --points-at| -n)")
_PURPOSES = {
    Purpose.LOOK: (
        rf"{_BROWSING}"
        r"|git (?:status|log|diff|show|branch|blame|grep|ls-[\w-]+|rev-[\w-]+|remote.*|describe|reflog|config|cat-file"
        r"|shortlog|merge-base|check-ignore|fetch)|gh api.*|go (?:doc|env)"
        r"|(?!go get).* (?:list|ls|view|show|get|describe|status|logs?|info|ps|diff|checks|search|version|help"
        r"|outdated|why|inspect|watch)"
    ),
    Purpose.TEST: (
        r"pytest|unittest|jest|vitest.*|mocha|rspec|phpunit|tox|nox|ctest|playwright test|cargo nextest|rails test"
        rf"|manage\.py test|{_TASK} tests?{_VARIANT}"
    ),
    Purpose.LINT: (
        r"ruff.*|mypy|pyright|eslint|prettier|black|flake8|isort|pylint|gofmt|golangci-lint.*|rubocop|biome.*"
        rf"|shellcheck|tsc|pre-commit.*|{_TASK} (?:lint|fmt|format|vet|clippy|check|type-?check){_VARIANT}"
    ),
    Purpose.BUILD: (
        rf"make|cmake|ninja|xcodebuild|(?:vite|next) build|{_TASK} (?:build|compile|package|assemble){_VARIANT}"
    ),
    Purpose.CHORE: (
        r"git (?:add|commit|push|pull|checkout|switch|stash.*|restore|reset|rebase|merge|mv|rm|init|clone|worktree.*)"
        r"|git branch -d"
        r"|gh (?:pr|issue) .*|rm|mkdir|cp|mv|touch|chmod|ln|kill|pkill|rmdir|mktemp|curl|wget|go (?:get|mod.*|run.*)"
        r"|(?:npm|pnpm|yarn|bun|pip3?|uv|uv pip|poetry|cargo|bundle|mise|brew|apt(?:-get)?)"
        r" (?:i|ci|install|add|remove|sync|uninstall)"
    ),
}
# A pipe or `|| true` hides the exit code, and then only the output tells.
_FAILED_OUTPUT = re.compile(
    r"^(?:--- )?FAIL|^(?:error|fatal|panic)\b|\b[1-9]\d* (?:failed|errors?)\b|command not found|npm ERR", re.MULTILINE
)


def steps(turn: Turn, episode: int = 0) -> Iterator[Step]:
    """The commands of a shell call that ended. Where a chain failed, which link did is unknown: all count as failed."""
    if turn.action is not Action.SHELL or turn.failed is None:
        return
    chain = shell.commands(turn.text)
    failed = has_failed(turn, chain)
    for command in (command for command in chain if command.text in turn.text):  # so that it can be quoted
        name = signature(command)
        yield Step(turn.id, turn.session_id, episode, turn.at, command.text, name, purpose(command, name), failed)


def has_failed(turn: Turn, chain: Sequence[Command]) -> bool:
    is_hidden = any(command.joint not in ("&&", "\n") for command in chain[:-1])
    return bool(turn.failed or (is_hidden and _FAILED_OUTPUT.search(turn.output)))


def is_browsing(name: str) -> bool:
    """Whether the command with this signature only looks at local files, as `cat` and `grep` do."""
    return bool(re.fullmatch(_BROWSING, name.partition(" ")[0]))


def signature(command: Command) -> str:
    """The program and its subcommand: what stays the same from one run of a step to the next."""
    words = [command.program, *command.words[1:]]
    while words[:2] != ["mise", "run"] and (inner := shell.launched(words)):
        words = inner
    if words[0] == "git":
        while len(words) > 3 and words[1] in ("-C", "-c"):
            del words[1:3]
    name = [os.path.basename(words[0])]
    is_script = "." in name[0] and name[0] != "manage.py"
    for word in [] if is_script or name[0] in _NO_SUBCOMMAND else words[1:]:
        if word.startswith("-"):
            continue
        if not re.fullmatch(r"[a-z][\w:-]*", word) or (len(name) > 1 and not _TWO_LEVELS.fullmatch(" ".join(name))):
            break
        name.append(word)
    if name == ["git", "branch"] and not {"-d", "-D", "--delete"}.isdisjoint(words):
        name.append("-d")
    return " ".join(name)


def purpose(command: Command, name: str) -> Purpose:
    is_inline = shell.is_interpreter(name) or (command.program == "node" and "-p" in command.words[1:2])
    if {"--help", "--version"}.intersection(command.words) or is_inline or not name:
        return Purpose.LOOK  # an inline script is an experiment, not a step that can be repeated
    if _SETS_VERSION.fullmatch(name) and command.words[-1] != "version":
        return Purpose.WORK
    if _LISTS_TAGS.match(" ".join(command.words)):
        return Purpose.LOOK
    program = name.partition(" ")[0]
    for each, pattern in _PURPOSES.items():
        if re.fullmatch(pattern, name) or (each in (Purpose.LOOK, Purpose.CHORE) and re.fullmatch(pattern, program)):
            return each
    return Purpose.WORK
