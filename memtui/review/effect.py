"""Did a memory work? This compares the time before and after its approval, and claims nothing from silence.

It did not work if the user had to say it again. It worked only if calls that it forbids were common before, and have
become rare since.
"""

from dataclasses import dataclass

from memtui.core import conditions, marker
from memtui.core.asset_keys import memory_key
from memtui.distill.triggers import past_calls
from memtui.records import Delivery, Evidence, Memory, Relation, Role, Status, Turn
from memtui.store import Store
from memtui.text import plural

_LISTED = 5
_FEWEST_EXPECTED = 3  # sessions with such a call, had the old rate held. Fewer could be absent by chance
_RARE = 1 / 3  # of the old rate


@dataclass(frozen=True)
class Repeat:
    evidence: Evidence
    agent_had_it: bool  # in that very session


@dataclass(frozen=True)
class Calls:
    """The calls that matched the trigger in one period."""

    sessions: int  # all of the period
    sessions_matched: int
    ran: int
    refused: int  # by memtui's hook

    def __str__(self) -> str:
        counted = f"{self.ran:,} in {plural(self.sessions, 'session')}"
        return f"{counted}, and {self.refused:,} more stopped" if self.refused else counted


@dataclass(frozen=True)
class Effect:
    times_given: int
    latest: list[Delivery]
    repeats: list[Repeat]  # since the approval, the newest first
    said_before: int
    calls_before: Calls | None = None  # None without a trigger
    calls_since: Calls | None = None
    forbids_calls: bool = False  # so a matching call goes against it, and is not just an occasion for it

    @property
    def worked(self) -> bool | None:
        if not self.times_given:
            return None
        if self.repeats:
            return False
        before, since = self.calls_before, self.calls_since
        if not (self.forbids_calls and before and since and before.sessions):
            return None
        expected = since.sessions * before.sessions_matched / before.sessions
        return True if expected >= _FEWEST_EXPECTED and since.sessions_matched <= _RARE * expected else None

    @property
    def verdict(self) -> str:
        if not self.times_given:
            return "It has not been sent to an agent yet."
        sentences = [f"Sent {_times(self.times_given)}."]
        if self.calls_before and self.calls_since and (self.calls_before.sessions or self.calls_since.sessions):
            sentences.append(f"Matching calls before you approved it: {self.calls_before}. Since: {self.calls_since}.")
        if self.repeats:
            before = f"{_times(self.said_before)} before approving it, and " if self.said_before else ""
            sentences.append(f"You said it {before}again {_times(len(self.repeats))} since.")
            ignored = any(repeat.agent_had_it for repeat in self.repeats)
            advice = "The agent had it: reword it, or make its trigger stronger."
            sentences.append(advice if ignored else "No hook gave it in that session.")
        else:
            sentences.append("Such calls have become rare." if self.worked else "That does not show yet if it works.")
        return " ".join(sentences)


def effect_of(store: Store, memory_id: int) -> Effect:
    key, memory = memory_key(memory_id), store.memories.get(memory_id)
    count, first_given = store.assets.use(key)
    if not count:
        return Effect(0, [], [], 0)
    versions = store.memories.versions(memory_id)
    approved_at = next((version.at for version in versions if version.status is Status.APPROVED), first_given)
    said = _sayings(store, memory_id)
    repeats = [Repeat(e, store.assets.was_given(key, e.session, e.at)) for e in said if e.at > approved_at]
    latest, said_before = store.deliveries.recent(None, _LISTED, key), len(said) - len(repeats)
    return Effect(count, latest, repeats, said_before, *_calls(store, memory, approved_at))


def _sayings(store: Store, memory_id: int) -> list[Evidence]:
    """The user's words for it, the newest first. A repeat in other words may be a memory of its own, linked to this."""
    links = store.memories.links(memory_id)
    ids = [memory_id, *(link.newer for link in links if link.older == memory_id and link.relation is Relation.SAME)]
    said = {evidence.turn_id: evidence for each in ids for evidence in store.memories.evidence(each)}
    return sorted((e for e in said.values() if e.role.is_typed), key=lambda e: -e.at)


def _calls(store: Store, memory: Memory, approved_at: float) -> tuple[Calls | None, Calls | None, bool]:
    """The calls before and since, and whether they go against the memory. What an edit added is not stored."""
    found = conditions.of_memory(memory.trigger, memory.origin)
    countable = [each for each in found if each.verb != "prompt" and not each.adding]
    if not countable:
        return None, None, False
    forbidding = [each for each in countable if each.strength != conditions.NOTE and not each.prerequisites]
    preview = past_calls.preview(store, forbidding or countable, past_calls.reach_of(memory))

    def period(is_since: bool) -> Calls:
        def within(turns: list[Turn]) -> list[Turn]:
            return [turn for turn in turns if turn.role is Role.TOOL and (turn.at > approved_at) == is_since]

        matched = within(preview.matched)
        ran = [turn for turn in matched if turn.output != marker.NOT_RUN]
        sessions = past_calls.count_sessions(within(preview.searched))
        return Calls(sessions, past_calls.count_sessions(ran), len(ran), len(matched) - len(ran))

    return period(False), period(True), bool(forbidding)


def _times(count: int) -> str:
    return "once" if count == 1 else plural(count, "time")
