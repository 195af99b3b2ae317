"""The user's settings: an optional TOML file, in which every key has a default.

`memtui config` lists, checks and completes whatever is declared here, with the description in its `Meta`.
"""

import tomllib
from pathlib import Path
from typing import Annotated, ClassVar

import msgspec
from msgspec import Meta

from memtui import files
from memtui.core import locations
from memtui.errors import MemtuiError, remedy_for


class _Section(msgspec.Struct, forbid_unknown_fields=True):
    read_by_sidecar: ClassVar[bool] = True  # once, when it starts


class WatchSettings(_Section):
    folders: Annotated[tuple[str, ...], Meta(description="More folders of logs, read beside the agents' own")] = ()
    exclude_agents: Annotated[tuple[str, ...], Meta(description="Agents whose logs are not read")] = ()
    exclude_projects: Annotated[tuple[str, ...], Meta(description="Folders or patterns kept out of memtui")] = ()
    typed_in: Annotated[tuple[str, ...], Meta(description="Folders where you type to an agent through its SDK")] = ()


class ModelSettings(_Section):
    writer: Annotated[str, Meta(description="A GGUF file to use in place of the default writer")] = ""
    threads: Annotated[int, Meta(ge=0, le=256, description="For the models; 0 is half of the cores, 8 at most")] = 0
    metal: Annotated[bool, Meta(description="On a Mac, run the models on the GPU, which is untested")] = False


class RecallSettings(_Section):
    floor: Annotated[float, Meta(ge=0, le=1, description="A memory less relevant to a prompt stays unsaid")] = 0.42
    triggers: Annotated[bool, Meta(description="Remind an agent just before a call that a memory is about")] = True
    foresight: Annotated[bool, Meta(description="Search ahead for what an agent is likely to ask")] = True


class PackSettings(_Section):
    read_by_sidecar = False
    budget: Annotated[int, Meta(ge=50, description="The size of a context pack, in tokens")] = 2000


class UiSettings(_Section):
    read_by_sidecar = False
    theme: Annotated[str, Meta(min_length=1, description="The app's colours, such as dark or light")] = "dark"


class KeepingSettings(_Section):
    snapshots: Annotated[int, Meta(ge=0, le=100, description="How many daily snapshots to keep; 0 takes none")] = 3
    watermark_mb: Annotated[int, Meta(ge=0, description="Past this size, old turns go cold; 0 is never")] = 1000
    unused_days: Annotated[int, Meta(ge=0, le=36500, description="Before archiving is proposed; 0 is never")] = 90


class Settings(_Section):
    watch: WatchSettings = msgspec.field(default_factory=WatchSettings)
    models: ModelSettings = msgspec.field(default_factory=ModelSettings)
    recall: RecallSettings = msgspec.field(default_factory=RecallSettings)
    pack: PackSettings = msgspec.field(default_factory=PackSettings)
    keeping: KeepingSettings = msgspec.field(default_factory=KeepingSettings)
    ui: UiSettings = msgspec.field(default_factory=UiSettings)


def load_settings() -> Settings:
    try:
        return msgspec.convert(_parsed(), Settings)
    except msgspec.ValidationError as error:
        raise _not_valid(error) from error


def load_valid_settings() -> tuple[Settings, bool]:
    """The settings without any key that is wrong, and whether all were right. Raises if the file is not TOML."""
    parsed = _parsed()
    kept: dict[str, dict[str, object]] = {}
    for section, keys in parsed.items():
        for key, value in keys.items() if isinstance(keys, dict) else ():
            if _is_valid({section: {key: value}}):
                kept.setdefault(section, {})[key] = value
            elif key == "exclude_projects":  # ignoring it would give memory to what the user keeps out
                raise _not_valid(ValueError(f"`{section}.{key}` must be a list of folders under [watch]"))
    return msgspec.convert(kept, Settings), _is_valid(parsed)


def _is_valid(parsed: object) -> bool:
    try:
        msgspec.convert(parsed, Settings)
    except msgspec.ValidationError:
        return False
    return True


def _parsed() -> dict[str, object]:
    try:
        return tomllib.loads(files.decode(settings_as_saved()))
    except tomllib.TOMLDecodeError as error:
        raise _not_valid(error) from error


def _not_valid(error: Exception) -> MemtuiError:
    cause = str(error).replace("`$.", "`")
    return MemtuiError(f"{locations.settings()} is not valid: {cause}. Run `memtui config edit`.")


def settings_as_saved() -> bytes:
    path = Path(locations.settings())
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise MemtuiError(f"Cannot read {path}: {error.strerror}. {remedy_for(error)}, or remove it.") from error
