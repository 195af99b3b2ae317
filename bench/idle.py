"""What an idle watcher takes of a core: python bench/idle.py [SECONDS]"""

import os
import subprocess
import sys
import time
from pathlib import Path

from scratch import Scratch

WORKSPACES = 300


def cpu_seconds(pid: int) -> float:
    if sys.platform == "darwin":
        minutes, seconds = subprocess.check_output(["ps", "-o", "time=", "-p", str(pid)], text=True).split(":")
        return int(minutes) * 60 + float(seconds)
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def measure(seconds: int) -> float:
    with Scratch(models=False) as scratch:
        scratch.write_history(100, projects=40)
        editor = scratch.home / ("Library/Application Support" if sys.platform == "darwin" else ".config") / "Code"
        for number in range(WORKSPACES):
            (editor / f"User/workspaceStorage/{number:032x}/chatSessions").mkdir(parents=True)
        scratch.run("sync", "--logs-only")
        with scratch.sidecar() as sidecar:
            time.sleep(5)
            before = cpu_seconds(sidecar.pid)
            time.sleep(seconds)
            return (cpu_seconds(sidecar.pid) - before) / seconds


if __name__ == "__main__":
    print(f"idle: {measure(int(sys.argv[1]) if sys.argv[1:] else 300):.2%} of a core")
