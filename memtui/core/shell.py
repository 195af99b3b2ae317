"""The simple commands in a shell line. It only reads: nothing is expanded or run."""

import os
import re

_LONGEST = 20_000
_HEREDOC = r"""(?<!<)<<-?[ \t]*['"\\]?(\w+)['"]?([^\n]*)\n(?s:.*?)(?:\n[ \t]*\1(?=\s|$)|\Z)"""
_TOKEN = r"""(?x)
    (?P<skip>[ \t]+|\\\n|\#[^\n]*)
  | (?P<redirect>\d?(?:>>?|<{1,3}|&>>?)(?:&[\d-])?)
  | (?P<operator>&&|\|\||\|&?|[;&\n()])
  | (?P<word>(?:\$\((?:[^()]|\([^()]*\))*+\)|"(?:[^"\\]|\\.)*+"|'[^']*'|\\.|[^\s;&|<>()])++)
"""
_QUOTED = r""""((?:[^"\\]|\\.)*+)"|'([^']*)'|\\(.)"""
_WRAPPERS = "sudo env time nohup timeout nice exec xargs if then else elif do while until ! {".split()
_NOT_COMMANDS = ("done", "fi", "for", "esac", "case", "}")
# Programs that run the rest of their line, each with the words that make them do so. Unlike the wrappers above they
# stay among a command's words, because a rule can be about them: "use `uv run`".
_RUNNERS = {
    "npx": (), "bunx": (), "uvx": (), "pnpx": (), "command": (), "watch": (),
    "uv": ("run",), "poetry": ("run",), "pipenv": ("run",), "pdm": ("run",), "hatch": ("run",), "pipx": ("run",),
    "bundle": ("exec",), "pnpm": ("exec", "dlx"), "yarn": ("exec", "dlx"), "npm": ("exec",), "mise": ("exec",),
}  # fmt: skip
_INTERPRETERS = ("python", "node", "ruby", "php", "perl", "bash", "sh", "zsh", "tsx", "ts-node", "pwsh")


class Command:
    def __init__(self, text: str, words: list[str], written: list[str], outputs: list[str], joint: str) -> None:
        self.text = text  # as it stands in the line, less redirections
        self.words = words  # unquoted, from the program on
        self.written = written  # the same words, with their quotes
        self.outputs = outputs  # files that it redirects into
        self.joint = joint  # the operator that follows it

    @property
    def program(self) -> str:
        return os.path.basename(self.words[0])


def commands(line: str) -> list[Command]:
    line = line[:_LONGEST]
    if "<<" in line:
        line = re.sub(_HEREDOC, r"<<\1\2", line)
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


def launched(words: list[str]) -> list[str]:
    """The command that this one runs in turn, or nothing: `uv run pytest -x` launches `pytest -x`."""
    program, *rest = words
    program = os.path.basename(program)
    if is_interpreter(program) or _RUNNERS.get(program) == ():
        if rest and rest[0] in ("-c", "-e", "-v"):  # an inline script, or a look-up
            return []
    elif rest and rest[0] in _RUNNERS.get(program, ()):
        rest = rest[1:]
    else:
        return []
    while rest and rest[0].startswith("-"):
        rest = rest[1:]
    return rest


def _command(text: str, written: list[str], outputs: list[str], joint: str) -> list[Command]:
    start = 0
    while start < len(written) and (
        written[start] in _WRAPPERS or re.match(r"\w+=" if start == 0 else r"\w+=|-|\d+[smh]?$", written[start])
    ):
        start += 1
    words = [_unquoted(word) for word in written[start:]]
    if not words or words[0] in _NOT_COMMANDS:
        return []
    if len(words) == 3 and os.path.basename(words[0]) in ("sh", "bash", "zsh") and words[1] in ("-c", "-lc"):
        return commands(words[2])
    return [Command(text, words, written[start:], outputs, joint)]


def _unquoted(word: str) -> str:
    if not any(mark in word for mark in "\"'\\"):
        return word
    return re.sub(
        _QUOTED, lambda part: re.sub(r'\\(["\\$])', r"\1", part[1]) if part[1] else part[2] or part[3] or "", word
    )
