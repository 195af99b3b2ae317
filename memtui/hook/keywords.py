"""Which memories a prompt needs when no sidecar runs. One shared everyday word is not enough."""

from memtui.core import terms
from memtui.hook.ledger import Ledger

_MOST_WORDS = 40
_MOST_FOUND = 5
_FLOOR = 1.0
_SHORT_PROMPT = 3  # telling words. A longer prompt must share more than one uncommon word
_NEAR_BEST = 0.6
_EVERYDAY_WEIGHT = 0.25
_EVERYDAY = frozenset(
    "add again always any app bad before better bug call change check code create data day don each error every "
    "explain file files find first fix function get give go good help keep know last let like line look make more name "
    "need never new next no not now ok old one only other out page project put read remove right run same see set show "
    "start sure take tell test tests thanks thing think time try two up update use used user using want way work write "
    "yes".split()
)


def needed(ledger: Ledger, prompt: str) -> list[tuple[int, str]]:
    """(memory id, why), the best first. A word counts less the more memories have it, and in a long prompt."""
    words = [word for word in terms.words(prompt) if word not in terms.STOP_WORDS and len(word) > 1][:_MOST_WORDS]
    scores: dict[int, float] = {}
    shared: dict[int, list[str]] = {}
    for word, holders in ledger.holders(words).items():
        weight = _EVERYDAY_WEIGHT if word in _EVERYDAY or word.isdigit() else 1.0
        for memory_id in holders:
            scores[memory_id] = scores.get(memory_id, 0.0) + weight * min(1.0, (2 / len(holders)) ** 0.5)
            shared.setdefault(memory_id, []).append(word)
    bar = max(_FLOOR * max(1.0, len(words) / _SHORT_PROMPT) ** 0.5, _NEAR_BEST * max(scores.values(), default=0.0))
    best = sorted((key for key in scores if scores[key] >= bar), key=lambda key: (-scores[key], -key))
    return [(key, f"shares “{', '.join(shared[key][:3])}”") for key in best[:_MOST_FOUND]]
