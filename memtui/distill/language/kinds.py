"""A first guess at the kind of a memory that the user wrote. It needs no model, so it is there at once."""

import re

from memtui.records import Kind

_CUES = {
    Kind.PREFERENCE: r"\b(i (prefer|like|hate|want|don'?t (like|want))|i'd rather|(ask|tell|show) me|answers?)\b",
    Kind.DECISION: r"\b(decided|chose|chosen|going with|settled on|switched|moved to|staying on)\b",
    Kind.CONSTRAINT: r"^(never|don'?t|do not|no)\b|\b(must|cannot|can't|forbidden|not allowed|off.limits)\b",
    Kind.CONVENTION: r"\b(always|never|use|prefer|should|keep|name|write|run|put|follow|go(es)? (in|through))\b",
}


def guess_kind(text: str) -> Kind:
    return next((kind for kind, cue in _CUES.items() if re.search(cue, text, re.IGNORECASE)), Kind.FACT)
