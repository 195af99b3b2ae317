"""What passes between the indexer and a parsing child."""

from typing import IO

import msgspec

LARGEST_FILE = 1_000_000
CPU_SECONDS_FOR_A_FILE = 10


class Request(msgspec.Struct, array_like=True):
    path: str
    digest: int  # of the text that the index has


class Parsed(msgspec.Struct, array_like=True):
    path: str
    digest: int = 0
    facts: bytes = b""  # none if the file is skipped or unchanged
    skipped: str = ""


def send(pipe: IO[bytes], message: object) -> None:
    data = msgspec.msgpack.encode(message)
    pipe.write(len(data).to_bytes(4) + data)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes | None:
    """The next message, or None if the other side has ended."""
    size = int.from_bytes(pipe.read(4))
    data = pipe.read(size)
    return data if size and len(data) == size else None
