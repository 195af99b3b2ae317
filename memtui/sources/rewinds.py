"""Noticing that the user took part of a conversation back. Agents leave those messages in the log.

A reader notes each prompt as a checkpoint. A rewind is then the span of time from a checkpoint until now, so it also
covers turns that an earlier pass stored. Only labels and times go into the bookmark.
"""

import math
import zlib

from memtui.log_records import Rewind
from memtui.sources.transcript import Transcript

_CHECKPOINTS = "checkpoints"  # in the state: "label=time", the oldest first, separated by spaces
_MOST_CHECKPOINTS = 100


def note_prompt(transcript: Transcript, label: str = "") -> None:
    checkpoints = [*_checkpoints(transcript), f"{_prefix(label)}{transcript.at}"]
    transcript.state[_CHECKPOINTS] = " ".join(checkpoints[-_MOST_CHECKPOINTS:])


def count_prompts(transcript: Transcript) -> int:
    return len(_checkpoints(transcript))


def branch_from(transcript: Transcript, parent: str) -> None:
    """Note a prompt in a log that is a tree. A second prompt below one parent abandons the first and all after it."""
    place = _find(transcript, parent)
    if place is not None and _time(_checkpoints(transcript)[place]) >= transcript.at:
        return  # the same record, written again
    if place is not None:
        _rewind(transcript, place, transcript.at)
    note_prompt(transcript, parent)


def rewind_to(transcript: Transcript, label: str) -> None:
    """Take back the prompt with this label and all after it, including the latest message."""
    place = _find(transcript, label)
    if place is not None:
        _rewind(transcript, place, _just_after(transcript.at))


def rewind_by(transcript: Transcript, count: int) -> None:
    """Take back the last `count` prompts and all after them."""
    known = count_prompts(transcript)
    if known and count > 0:
        _rewind(transcript, max(0, known - count), transcript.at)


def rewind_message(transcript: Transcript) -> None:
    """Take back the current message, in a log that flags each undone one."""
    transcript.page.rewinds.append(Rewind(transcript.at, _just_after(transcript.at)))


def _rewind(transcript: Transcript, place: int, until: float) -> None:
    checkpoints = _checkpoints(transcript)
    transcript.page.rewinds.append(Rewind(_time(checkpoints[place]), until))
    transcript.state[_CHECKPOINTS] = " ".join(checkpoints[:place])


def _find(transcript: Transcript, label: str) -> int | None:
    checkpoints = transcript.state.get(_CHECKPOINTS, "")
    position = checkpoints.find(_prefix(label))
    return checkpoints.count(" ", 0, position) if position >= 0 else None


def _checkpoints(transcript: Transcript) -> list[str]:
    return transcript.state.get(_CHECKPOINTS, "").split()


def _prefix(label: str) -> str:
    return f"{zlib.crc32(label.encode(errors='replace')):08x}="


def _time(checkpoint: str) -> float:
    return float(checkpoint.partition("=")[2])


def _just_after(moment: float) -> float:
    return math.nextafter(moment, math.inf)
