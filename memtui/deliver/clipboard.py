"""The system's clipboard, through whichever program it has."""

import base64
import shutil
import subprocess
from contextlib import suppress

_PROGRAMS = (("pbcopy",), ("wl-copy",), ("xclip", "-selection", "clipboard"), ("xsel", "-ib"), ("clip.exe",))


def copy(text: str) -> bool:
    """False if no program took it, as over SSH. The terminal may still: see `terminal_code`."""
    for command in _PROGRAMS:
        if shutil.which(command[0]):
            data = text.encode("utf-16" if command[0] == "clip.exe" else "utf-8")
            with suppress(OSError, subprocess.SubprocessError):
                subprocess.run(
                    command, input=data, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=3, check=True
                )
                return True
    return False


def terminal_code(text: str) -> str:
    """OSC 52, which asks the terminal itself to copy."""
    return f"\x1b]52;c;{base64.b64encode(text.encode()).decode()}\a"
