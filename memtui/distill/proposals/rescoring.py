"""Scoring a store's proposals again when better models arrive: a new release's, or the judge."""

from memtui.inference.models import Models
from memtui.store import Store

_NOTE = "scored by"
_WEIGHTS_VERSION = 2  # raise it with new weights for the models in `classifiers/durable.py`


def rescore_if_outdated(store: Store, models: Models) -> None:
    """Losing the judge starts nothing: its scores are better than the spotter's."""
    with_judge, without_judge = f"{_WEIGHTS_VERSION} judge", f"{_WEIGHTS_VERSION} spotter"
    before, now = store.notes.get(_NOTE), with_judge if models.has_judge else without_judge
    if before != now:
        with store.transaction():
            store.notes.set(_NOTE, now)
            if before != with_judge:
                store.scores.start_again()
