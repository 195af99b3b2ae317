"""Which memories an agent may be given, and how one is worded for it. Hooks and packs both follow these rules."""

import time

# Conditions on the `memories` table. A loadout can narrow them further.
IN_FORCE = "status = 'approved' AND stale = ''"
IN_REACH = "(:project IS NULL OR project_id = :project OR scope = 'global')"
DELIVERABLE = f"{IN_FORCE} AND {IN_REACH}"
# Memories of these origins stay out of a pack, and come with the prompt, task, file or error that they bear on.
ONLY_WHEN_RELEVANT = ("learned", "moved")


def worded(text: str, kind: str, said_at: float, rationale: str, alternative: str) -> str:
    """The memory's text, followed by what the text does not say itself: what lost, why, and a decision's date."""
    asides = []
    if alternative not in text:
        asides.append(f"instead of {alternative}")
    if rationale not in text:
        asides.append(f"why: {rationale}")
    if kind == "decision":
        asides.append(time.strftime("decided %Y-%m-%d", time.localtime(said_at)))
    joint = "\n" if "\n" in text else " "  # it may end in a code fence
    return f"{text}{joint}({'; '.join(asides)})" if asides else text


def attributed(text: str, origin: str) -> str:
    """A lesson is in an agent's words, and must not pass for the user's."""
    return f"An agent found this earlier: {text}" if origin == "learned" else text
