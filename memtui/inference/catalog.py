"""Which models memtui uses, and where they are kept."""

from dataclasses import dataclass
from pathlib import Path

from memtui.config import ModelSettings
from memtui.core import locations


@dataclass(frozen=True)
class Published:
    """A model as its publisher offers it."""

    repository: str
    revision: str
    files: dict[str, str]  # name ▶ SHA-256, or "" where the hub's own check must do
    gguf: str
    size: str

    @property
    def path(self) -> Path:
        return Path(locations.models(), self.gguf)


EMBEDDER = Published(
    repository="sentence-transformers/all-MiniLM-L6-v2",
    revision="1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    files={
        "config.json": "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
        "vocab.txt": "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
        "model.safetensors": "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    },
    gguf="all-MiniLM-L6-v2.gguf",
    size="91 MB",
)
WRITER = Published(
    repository="Qwen/Qwen3-4B-GGUF",
    revision="main",
    files={"Qwen3-4B-Q4_K_M.gguf": ""},
    gguf="Qwen3-4B-Q4_K_M.gguf",
    size="2.5 GB",
)
DIMENSIONS = 384


def writer_path(settings: ModelSettings) -> Path | None:
    """The writer in use: the one that the settings name, else the default one if it has been pulled."""
    if settings.writer:
        return Path(locations.models(), Path(settings.writer).expanduser())
    return WRITER.path if WRITER.path.exists() else None
