"""The paths of memtui's own files and folders."""

import os
import sys
import zlib

DEFAULT_PROFILE = "default"

_LONGEST_SOCKET_PATH = 100  # macOS stops at 104 bytes


def home() -> str:
    """The data folder of the profile in use."""
    return root() if profile() == DEFAULT_PROFILE else os.path.join(profiles(), profile())


def profile() -> str:
    return os.environ.get("MEMTUI_PROFILE") or DEFAULT_PROFILE


def profiles() -> str:
    return os.path.join(root(), "profiles")


def root() -> str:
    """The default profile's home, which also holds the other profiles and what all share."""
    return _folder("MEMTUI_HOME", "XDG_DATA_HOME", "~/.local/share", "~/Library/Application Support", "memtui")


def models() -> str:
    return _folder("MEMTUI_MODELS", "XDG_CACHE_HOME", "~/.cache", "~/Library/Caches", "memtui/models")


def database() -> str:
    return os.path.join(home(), "memtui.db")


def settings() -> str:
    return os.path.join(home(), "settings.toml")


def receipt_path(agent: str) -> str:
    """What `connect` did for an agent. It describes this machine, so it is not in the store, which travels."""
    return os.path.join(root(), "connections", f"{agent}.json")


def file_name_for(name: str) -> str:
    """A short file name that stands for any text. Two checksums, because `hashlib` is slow to import."""
    data = name.encode(errors="replace")
    return f"{zlib.crc32(data):08x}{zlib.crc32(data[::-1]):08x}"


def sidecar_lock() -> str:
    return os.path.join(home(), "sidecar.lock")


def sidecar_log() -> str:
    return os.path.join(home(), "sidecar.log")


def sidecar_socket() -> str:
    path = os.path.join(home(), "sidecar.sock")
    if len(os.fsencode(path)) <= _LONGEST_SOCKET_PATH:
        return path
    return f"/tmp/memtui-{os.getuid()}/{zlib.crc32(os.fsencode(path)):08x}.sock"


def _folder(override: str, xdg: str, linux: str, macos: str, name: str) -> str:
    default = macos if sys.platform == "darwin" else os.environ.get(xdg) or linux
    return os.path.abspath(os.path.expanduser(os.environ.get(override) or os.path.join(default, name)))
