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

    @property
    def rough_bytes(self) -> int:
        number, unit = self.size.split()
        return int(float(number) * {"MB": 10**6, "GB": 10**9}[unit])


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
JUDGE_LAYERS = 22  # of 30: the last ones only choose the next word, which the judge has no use for
JUDGE = Published(
    repository="HuggingFaceTB/SmolLM2-135M-Instruct",
    revision="12fd25f77366fa6b3b4b768ec3050bf629380bac",
    files={
        "config.json": "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a",
        "tokenizer.json": "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c",
        "model.safetensors": "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c",
    },
    gguf=f"SmolLM2-135M-Instruct-{JUDGE_LAYERS}-layers.gguf",
    size="271 MB",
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
