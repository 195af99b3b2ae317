"""Running git: never interactively, and never on a repository that an inherited variable points to."""

import os
import re
import signal
import subprocess

from memtui.errors import MemtuiError

_NO_QUESTIONS = {
    "GIT_TERMINAL_PROMPT": "0", "GIT_ASKPASS": "", "SSH_ASKPASS_REQUIRE": "never", "GCM_INTERACTIVE": "never",
    "LC_ALL": "C",
}  # fmt: skip
# Inside a hook or a rebase these point at another repository.
_INHERITED = re.compile(r"GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|NAMESPACE|QUARANTINE_PATH|\w*OBJECT_DIR\w+)")


class GitError(MemtuiError):
    """git failed. The message is its reason alone, which the caller puts in a sentence."""


def run_git(*arguments: str, given: bytes = b"", timeout: float | None = None) -> bytes:
    """What git prints. It runs in its own session, which has no terminal for ssh to ask on and is killed as a whole."""
    env = {name: value for name, value in os.environ.items() if not _INHERITED.fullmatch(name)} | _NO_QUESTIONS
    pipe = subprocess.PIPE
    try:
        git = subprocess.Popen(
            ["git", *arguments], env=env, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
    except FileNotFoundError:
        raise MemtuiError("git is not installed. Install it and try again.") from None
    with git:
        try:
            output, errors = git.communicate(given, timeout=timeout)
        except subprocess.TimeoutExpired:
            raise GitError(f"it gave no answer in {timeout} seconds") from None
        finally:
            if git.returncode is None:
                os.killpg(git.pid, signal.SIGKILL)
    if git.returncode:
        raise GitError(_reason(errors.decode(errors="replace")))
    return output


def _reason(errors: str) -> str:
    lines = (line for line in errors.splitlines() if not line.startswith(("To ", "hint")))
    reasons = (re.sub(r"^(fatal|error|remote): *", "", line).strip() for line in lines)
    return next(filter(None, reasons), "git failed").rstrip(".")
