"""Getting the models while the app stays usable."""

import asyncio
import json
import sys
from collections.abc import Callable
from contextlib import suppress
from subprocess import DEVNULL, PIPE, STDOUT

from memtui.errors import MemtuiError


async def pull(show: Callable[[str, int, int], None], *, writer: bool) -> None:
    """In a process of its own, which quitting can end at once. `show` gets what it is doing, bytes done and in all."""
    command = ["-P", "-m", "memtui", "models", "pull", "--progress-lines"]
    if writer:
        command += ["--writer", "--no-judge"]
    process = await asyncio.create_subprocess_exec(sys.executable, *command, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT)
    last = ""
    try:
        assert process.stdout
        async for line in process.stdout:
            last = line.decode(errors="replace").strip()
            with suppress(ValueError, TypeError):
                show(*json.loads(last))
        if await process.wait():
            raise MemtuiError(last.removeprefix("Error: "))
    finally:
        if process.returncode is None:
            process.terminate()
