"""Splitting a shell line into its simple commands. Nothing is expanded or run."""

import os
import re

_LONGEST_LINE = 4_000_000
_LONGEST_WITHOUT_HEREDOCS = 200_000
_MOST_NESTED = 4
_HEREDOC = r"""(?<!<)<<-?[ \t]*['"\\]?(\w++)['"]?([^\n]{0,1000}+)\n(?s:.*?)(?:\n[ \t]*\1(?=\s|$)|\Z)"""
_TOKEN = r"""(?x)
    (?P<skip>[ \t]+|\\\n|\#[^\n]*)
  | (?P<redirect>\d?(?:>>?|<{1,3}|&>>?)(?:&[\d-])?)
  | (?P<operator>&&|\|\||\|&?|[;&\n()])
  | (?P<word>(?:\$\((?:[^()]|\([^()]*\))*+\)|"(?:[^"\\]|\\.)*+"|'[^']*'|\\.|[^\s;&|<>()])++)
"""
_QUOTED = r""""((?:[^"\\]|\\.)*+)"|'([^']*)'|\\(.)"""
_SUBSTITUTION = r"""'[^']*'|\\.|\$\(((?:[^()]|\([^()]*\))*+)\)"""
_NOT_COMMANDS = ("done", "fi", "for", "esac", "case", "}")
_SHELLS = ("sh", "bash", "zsh", "dash")
# Words that may stand before a command's program, each with those of its options that take a value.
_WRAPPERS = dict.fromkeys("nohup exec setsid if then else elif do while until ! {".split(), "") | {
    "sudo": "-u -g -h -p -C -D -R -T -U --user --group --host --chdir", "doas": "-u -C", "env": "-u -C --unset --chdir",
    "time": "-f -o", "timeout": "-s -k --signal --kill-after", "nice": "-n", "ionice": "-c -n", "stdbuf": "-i -o -e",
    "xargs": "-I -J -n -P -L -d -a -s -E --max-args --max-procs --delimiter",
}  # fmt: skip
_CONTAINER_OPTIONS = "-e -u -w -v -p --env --env-file --user --workdir --volume --name --network --entrypoint"
# Commands that run the rest of their line: those of their options that take a value, and how many operands (a host, a
# container) come before the inner command. Unlike a wrapper, a runner stays among the command's words, because a rule
# can be about it: "use `uv run`".
_RUNNERS = {
    "npx": ("-p --package", 0), "bunx": ("-p --package", 0), "pnpx": ("", 0), "command": ("", 0),
    "watch": ("-n --interval", 0), "uvx": ("-p --python --from --with", 0),
    "uv run": ("-p --python --with --project --directory --package --group --extra --env-file", 0),
    "poetry run": ("-C --directory", 0), "pipenv run": ("", 0), "pdm run": ("-p", 0), "hatch run": ("", 0),
    "pipx run": ("--spec --python", 0), "conda run": ("-n -p --name --prefix", 0), "bundle exec": ("", 0),
    "pnpm exec": ("", 0), "pnpm dlx": ("--package", 0), "yarn exec": ("", 0), "yarn dlx": ("-p --package", 0),
    "npm exec": ("-w --package --workspace", 0), "mise exec": ("", 0), "direnv exec": ("", 1),
    "docker exec": (_CONTAINER_OPTIONS, 1), "docker run": (_CONTAINER_OPTIONS, 1),
    "podman exec": (_CONTAINER_OPTIONS, 1), "docker compose exec": (_CONTAINER_OPTIONS, 1),
    "docker compose run": (_CONTAINER_OPTIONS, 1), "docker-compose exec": (_CONTAINER_OPTIONS, 1),
    "ssh": ("-i -p -l -o -J -F -L -R", 1),
}  # fmt: skip
_RUN_AFTER_DASHES = ("kubectl", "op", "doppler", "dotenv", "aws-vault")  # kubectl exec pod -- psql
_INTERPRETERS = ("python", "node", "ruby", "php", "perl", "bash", "sh", "zsh", "tsx", "ts-node", "pwsh")


class Command:
    def __init__(self, text: str, words: list[str], written: list[str], outputs: list[str], joint: str) -> None:
        self.text = text  # as it stands in the line, less redirections
        self.words = words  # unquoted, from the program on
        self.written = written  # the same words, with their quotes
        self.outputs = outputs  # files that it redirects into
        self.joint = joint  # the operator that follows it
        self._views: list[list[str]] = []

    @property
    def program(self) -> str:
        return os.path.basename(self.words[0])

    def views(self) -> list[list[str]]:
        """The command in each of its spellings, then what it launches: `uv run python -m pytest` is also `pytest`."""
        if not self._views:
            words = self.words
            for _ in range(_MOST_NESTED):
                self._views += _spellings(words)
                words = launched(words)
                if not words:
                    break
        return self._views


def commands(line: str) -> list[Command]:
    return _split(_without_heredocs(line))


def _split(line: str) -> list[Command]:
    found: list[Command] = []
    words: list[re.Match[str]] = []
    outputs: list[str] = []
    redirect = ""
    for token in re.finditer(_TOKEN, line + "\n"):
        if token.lastgroup == "redirect":
            redirect = "" if "&" in token[0][1:] else token[0]
        elif token.lastgroup == "word" and redirect:
            outputs += [_unquoted(token[0])] if ">" in redirect else []
            redirect = ""
        elif token.lastgroup == "word":
            words.append(token)
        elif token.lastgroup == "operator" and words:
            found += _command(line[words[0].start() : words[-1].end()], [word[0] for word in words], outputs, token[0])
            words, outputs = [], []
    return found


def is_interpreter(program: str) -> bool:
    return program.rstrip("0123456789.") in _INTERPRETERS


def all_commands(line: str, depth: int = _MOST_NESTED) -> list[Command]:
    """The line's commands, then those written inside them: in `$(...)`, or as a script for another shell."""
    line = _without_heredocs(line)
    found = _split(line)
    if depth:
        scripts = [script for command in found for script in _inner_scripts(command)]
        if "$(" in line:
            scripts += re.findall(_SUBSTITUTION, line)
        for script in filter(None, scripts):
            found += all_commands(script, depth - 1)
    return found


def launched(words: list[str]) -> list[str]:
    """The command that this one runs in turn, or nothing: `uv run pytest -x` launches `pytest -x`."""
    program, *rest = words
    program = os.path.basename(program)
    if rest[:1] in (["-c"], ["-e"], ["-v"]) and (is_interpreter(program) or program == "command"):
        return []  # an inline script, or a look-up
    if is_interpreter(program):
        return _after_options(rest, "")
    if "--" in rest and (program in _RUN_AFTER_DASHES or (program, rest[0]) in (("mise", "exec"), ("mise", "x"))):
        return rest[rest.index("--") + 1 :]
    if program == "find" and "-exec" in rest:
        return rest[rest.index("-exec") + 1 :]
    for length in range(3):
        if runner := _RUNNERS.get(" ".join([program, *rest[:length]])):
            valued_options, operands = runner
            return _after_options(rest[length:], valued_options)[operands:]
    return []


def _without_heredocs(line: str) -> str:
    if "<<" in line:
        line = re.sub(_HEREDOC, r"<<\1\2", line[:_LONGEST_LINE])
    return line[:_LONGEST_WITHOUT_HEREDOCS]


def _inner_scripts(command: Command) -> list[str]:
    scripts = []
    for view in command.views():
        if view[0] == "eval":
            scripts.append(" ".join(view[1:]))
        elif view[0] == "ssh":
            scripts.append(" ".join(launched(view)))
        else:
            scripts.append(_script_of_shell(view))
    return scripts


def _spellings(words: list[str]) -> list[list[str]]:
    name, arguments = os.path.basename(words[0]), words[1:]
    found = [[name, *arguments]]
    family = name.rstrip("0123456789.")
    if family != name and family in ("python", "pip"):
        found.append([family, *arguments])
    if name in ("docker-compose", "podman-compose"):
        found.append([*name.split("-"), *arguments])
    if name in ("npm", "pnpm", "yarn", "bun", "mise") and arguments[:1] == ["run"]:
        found.append([name, *arguments[1:]])
    return found


def _after_options(words: list[str], valued_options: str) -> list[str]:
    start = 0
    while start < len(words) and words[start].startswith("-"):
        start += 2 if words[start] in valued_options.split() else 1
    return words[start:]


def _script_of_shell(words: list[str]) -> str:
    """The script in `bash -euc SCRIPT`, or "" for any other command."""
    if os.path.basename(words[0]) in _SHELLS:
        for option, script in zip(words[1:], words[2:], strict=False):  # noqa: RUF007
            if option[:1] == "-" and option[1:].isalpha() and option.endswith("c"):
                return script
    return ""


def _program_position(written: list[str]) -> int:
    """How many words come before the program: variables, and wrappers with their options and durations."""
    at, wrapper = 0, ""
    while at < len(written):
        word = written[at]
        if word in _WRAPPERS:
            wrapper = word
        elif wrapper and word in _WRAPPERS[wrapper].split():
            at += 1
        elif not re.match(r"\w+=|-|[\d.]+[smh]?$" if wrapper else r"\w+=", word):
            break
        at += 1
    return at


def _command(text: str, written: list[str], outputs: list[str], joint: str) -> list[Command]:
    start = _program_position(written)
    words = [_unquoted(word) for word in written[start:]]
    if not words or words[0] in _NOT_COMMANDS:
        return []
    if script := _script_of_shell(words):
        return commands(script)
    return [Command(text, words, written[start:], outputs, joint)]


def _unquoted(word: str) -> str:
    if not any(mark in word for mark in "\"'\\"):
        return word
    return re.sub(
        _QUOTED, lambda part: re.sub(r'\\(["\\$])', r"\1", part[1]) if part[1] else part[2] or part[3] or "", word
    )
