"""A sidecar that lives as long as the process that needs it."""

import subprocess
import sys
import time
from pathlib import Path

from memtui.core import locations

_RESTART_SECONDS = 15
_LONGEST_LOG = 2**20


class ChildSidecar:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._not_before = 0.0

    def start(self) -> None:
        """Call whenever no sidecar answers. One that keeps dying is not started in a tight loop."""
        if (self._process and self._process.poll() is None) or time.monotonic() < self._not_before:
            return
        self.stop()
        self._not_before = time.monotonic() + _RESTART_SECONDS
        path = Path(locations.sidecar_log())
        with path.open("wb" if path.exists() and path.stat().st_size > _LONGEST_LOG else "ab") as log:
            # -P: a `memtui` folder in the user's project must not be imported in place of this one.
            command = [sys.executable, "-P", "-m", "memtui", "watch", "--until-stdin-closes"]
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=log, stderr=log, start_new_session=True
            )

    def stop(self) -> None:
        """Kill the child. Nothing is lost, because every result commits together with its cursor."""
        if self._process:
            try:
                self._process.communicate(timeout=1.5)
            except subprocess.TimeoutExpired:
                self._process.kill()
                self._process.wait()
            self._process = None
