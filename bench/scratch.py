"""A throwaway home with made-up history in it, and memtui measured there."""

import ast
import json
import os
import random
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, Self

from memtui.core import locations

MEMTUI = [sys.executable, "-m", "memtui"]
_PROMPTS = Path(__file__).parent.parent / "models/turns"

# A child starts with its parent's peak memory, so a small process has to start the one that is measured.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss)
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # at the peak


class Scratch:
    """Of the caller's home, a program run in here sees only the models."""

    def __init__(self, *, models: bool = True) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="mt")
        self.root = Path(self._folder.name).resolve()
        self.home, self.data = self.root / "home", self.root / "data"
        self.home.mkdir()
        self.env = {
            "PATH": os.environ["PATH"],
            "LANG": "C.UTF-8",
            "HOME": str(self.home),
            "MEMTUI_HOME": str(self.data),
            "MEMTUI_MODELS": locations.models() if models else str(self.root / "models"),
            "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._folder.cleanup()

    def project(self, name: str) -> Path:
        folder = self.home / "code" / name
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(["git", "init", "-q"], cwd=folder, env=self.env, check=True)
        return folder

    def run(self, *arguments: str, cwd: Path | None = None, stdin: str = "") -> str:
        return self._output([*MEMTUI, *arguments], cwd, stdin)

    def cost(self, *arguments: str, cwd: Path | None = None) -> Cost:
        """What a whole memtui process takes."""
        printed = self._output([sys.executable, "-c", _LAUNCHER, *MEMTUI, *arguments], cwd, "")
        seconds, cpu_seconds, peak = map(float, printed.split())
        return Cost(seconds, cpu_seconds, peak / (2**20 if sys.platform == "darwin" else 2**10))

    @contextmanager
    def sidecar(self) -> Iterator[subprocess.Popen[bytes]]:
        """`memtui watch`, once it has nothing left that it can do."""
        with subprocess.Popen([*MEMTUI, "watch"], cwd=self.home, env=self.env, stderr=subprocess.DEVNULL) as process:
            try:
                while process.poll() is None:
                    status = json.loads(self.run("status", "--json"))
                    if status["watching"] and not status["unread_logs"] and not status["doing"]:
                        break
                    time.sleep(0.5)
                yield process
            finally:
                process.terminate()

    def write_history(self, megabytes: float, projects: int = 8) -> list[Path]:
        """Claude Code logs shaped like a working day's: prompts, short replies, and mostly tool output.

        The prompts are the model-written training turns, and the output is Python's own library. Returns the projects.
        """
        chance = random.Random(1)
        lines = (line for path in sorted(_PROMPTS.glob("*.txt")) for line in path.read_text().splitlines())
        prompts = [line for line in lines if len(line) > 20]
        sources = [(path.name, path.read_text()) for path in sorted(Path(ast.__file__).parent.glob("[a-z]*.py"))]
        folders, written = [self.project(f"app{number}") for number in range(projects)], 0
        while written < megabytes * 1e6:
            session = Session(chance, chance.choice(folders))
            for _ in range(chance.randint(2, 30)):
                session.add("user", f"{chance.choice(prompts)} (ticket {chance.randrange(10**6)})")
                for name, source in chance.sample(sources, chance.randint(1, 10)):
                    session.use_tool(name, source)
                session.add("assistant", [{"type": "text", "text": " ".join(chance.sample(prompts, 4))}])
            written += session.save(self.home)
        return folders

    def _output(self, command: list[str], cwd: Path | None, stdin: str) -> str:
        done = subprocess.run(command, cwd=cwd or self.home, env=self.env, input=stdin, text=True, capture_output=True)
        if done.returncode:
            sys.exit(done.stderr)
        return done.stdout


class Session:
    def __init__(self, chance: random.Random, cwd: Path) -> None:
        self._chance, self._cwd, self._lines = chance, str(cwd), list[str]()
        self._id, self._clock = self._new_id(), time.time() - chance.uniform(1, 90) * 86400
        self._last: str | None = None

    def add(self, role: str, content: object, **extra: object) -> None:
        self._clock += 5
        parent, self._last = self._last, self._new_id()  # records that share a parent would read as a rewind
        record = {
            "type": role, "uuid": self._last, "parentUuid": parent, "sessionId": self._id, "cwd": self._cwd,
            "gitBranch": "main", "isSidechain": False, "message": {"role": role, "content": content},
            "timestamp": datetime.fromtimestamp(self._clock, UTC).isoformat(),
        }  # fmt: skip
        self._lines.append(json.dumps(record | extra, ensure_ascii=False, separators=(",", ":")) + "\n")

    def use_tool(self, name: str, source: str) -> None:
        call, start = f"toolu_{self._new_id()}", self._chance.randrange(len(source))
        output = source[start : start + int(self._chance.lognormvariate(7.3, 1.2))]
        calls = ("Read", {"file_path": name}), ("Bash", {"command": f"tail -c +{start} {name} | head"})
        tool, arguments = self._chance.choice(calls)
        self.add("assistant", [{"type": "tool_use", "id": call, "name": tool, "input": arguments}])
        result = {"type": "tool_result", "tool_use_id": call, "content": output}
        self.add("user", [result], toolUseResult={"stdout": output})

    def save(self, home: Path) -> int:
        path = home / ".claude/projects" / self._cwd.replace("/", "-") / f"{self._id}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        return path.write_bytes("".join(self._lines).encode())

    def _new_id(self) -> str:
        return str(uuid.UUID(int=self._chance.getrandbits(128)))
