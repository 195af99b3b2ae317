"""The user's settings: an optional TOML file, in which every key has a default."""

import tomllib
from pathlib import Path
from typing import Annotated

import msgspec

from memtui import files
from memtui.errors import MemtuiError
from memtui.hook import locations


class _Section(msgspec.Struct, forbid_unknown_fields=True):
    pass


class WatchSettings(_Section):
    folders: tuple[str, ...] = ()  # read beside the agents' own
    exclude_agents: tuple[str, ...] = ()
    exclude_projects: tuple[str, ...] = ()


class ModelSettings(_Section):
    writer: str = ""  # a GGUF file, in place of the default writer
    threads: Annotated[int, msgspec.Meta(ge=0, le=256)] = 0  # 0: half of the cores


class PackSettings(_Section):
    budget: Annotated[int, msgspec.Meta(ge=50)] = 2000


class RecallSettings(_Section):
    floor: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.42  # a memory less relevant to a prompt stays unsaid
    triggers: bool = True
    foresight: bool = True


class Settings(_Section):
    watch: WatchSettings = msgspec.field(default_factory=WatchSettings)
    models: ModelSettings = msgspec.field(default_factory=ModelSettings)
    recall: RecallSettings = msgspec.field(default_factory=RecallSettings)
    pack: PackSettings = msgspec.field(default_factory=PackSettings)


def load_settings() -> Settings:
    path = Path(locations.settings())
    try:
        return msgspec.convert(tomllib.loads(files.decode(path.read_bytes())), Settings)
    except FileNotFoundError:
        return Settings()
    except OSError as error:
        raise MemtuiError(f"Cannot read {path}: {error.strerror}. Mend that or remove the file.") from error
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        cause = str(error).replace("`$.", "`")
        raise MemtuiError(f"{path} is not valid: {cause}. Correct that line or remove it.") from error
