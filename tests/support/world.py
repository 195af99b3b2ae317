"""A scratch home with projects and logs in it, and memtui run there."""

import json
import subprocess
import sys
import time
from contextlib import chdir, contextmanager

from click.testing import CliRunner

from memtui.cli import memtui
from tests.support.logs import ClaudeLog, CodexLog

MEMTUI = [sys.executable, "-m", "memtui"]


def wait_until(condition, seconds=60):
    """The limit only stops a hang; it is no measure of speed."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


class World:
    def __init__(self, root):
        self.root, self.home, self.data = root, root / "home", root / "data"

    def git(self, folder, *arguments):
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *map(str, arguments)]
        return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout

    def project(self, name):
        folder = self.home / "code" / name
        folder.mkdir(parents=True)
        self.git(folder, "init", "-q", "-b", "main")
        return folder

    def claude(self, cwd, **options):
        return ClaudeLog(self.home, cwd, **options)

    def codex(self, cwd, **options):
        return CodexLog(self.home, cwd, **options)

    def settings(self, text):
        self.data.mkdir(exist_ok=True)
        (self.data / "settings.toml").write_text(text)

    def attempt(self, *arguments, cwd=None, stdin=None):
        """Run a command in this process. An exception that would reach the user as a traceback fails the test."""
        with chdir(cwd or self.home):
            return CliRunner().invoke(memtui, list(map(str, arguments)), input=stdin, catch_exceptions=False)

    def run(self, *arguments, **options):
        result = self.attempt(*arguments, **options)
        assert result.exit_code == 0, result.stderr
        return result.stdout

    def error(self, *arguments, **options):
        result = self.attempt(*arguments, **options)
        assert result.exit_code != 0, result.stdout
        return result.stderr

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options))

    def memories(self, status="pending"):
        return self.json("list", "--all-projects", "--status", status)

    def stored(self, text):
        return any(text.encode() in path.read_bytes() for path in self.data.rglob("*") if path.is_file())

    @contextmanager
    def sidecar(self):
        with subprocess.Popen([*MEMTUI, "watch"], stdin=subprocess.DEVNULL) as process:
            try:
                wait_until(lambda: self.json("status")["watching"])
                yield process
            finally:
                process.terminate()
