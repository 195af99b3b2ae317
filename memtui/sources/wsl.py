"""Under WSL, desktop editors run on Windows and keep their chats on that side."""

import os
import re
from pathlib import Path, PureWindowsPath

_DRIVES = Path("/mnt")
_SHARE = re.compile(r"[\\/]{2}wsl(?:\$|\.localhost)[\\/][^\\/]+", re.IGNORECASE)
_PROFILE_ON_PATH = re.compile(r"(/.+?/Users/[^/]+)/AppData/")


def windows_profile() -> Path | None:
    """The user's own folder on Windows, or None outside WSL. Other people's folders are never looked in.

    WSL adds Windows' PATH to its own, and that names the folder. Asking `cmd.exe` would start a Windows process.
    """
    if not os.environ.get("WSL_DISTRO_NAME"):
        return None
    for folder in (os.environ.get("APPDATA", ""), *os.get_exec_path()):
        if found := _PROFILE_ON_PATH.match(folder):
            return Path(found[1])
    return None


def local_path(path: str) -> str:
    """A folder that an editor on Windows recorded, as it is called inside WSL."""
    if not os.environ.get("WSL_DISTRO_NAME"):
        return path
    if share := _SHARE.match(path):
        return path[share.end() :].replace("\\", "/")
    if re.match(r"/?[A-Za-z]:[\\/]", path):
        drive, *rest = PureWindowsPath(path.removeprefix("/")).parts
        return str(_DRIVES.joinpath(drive[0].lower(), *rest))
    return path.replace("\\", "/") if path.startswith("\\") else path
