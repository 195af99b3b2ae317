"""The steps of setting up that the app offers, one at a time: the models, connecting agents, watching at login."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from memtui.config import Settings
from memtui.deliver.connect import login
from memtui.deliver.connect.agents import Agent
from memtui.deliver.connect.receipts import receipt_of
from memtui.inference import catalog
from memtui.store import Store


class Step(Enum):
    MODELS = auto()
    WRITER = auto()
    CONNECT = auto()
    LOGIN = auto()


@dataclass(frozen=True)
class Offer:
    step: Step
    question: str
    yes: str  # what Y does
    later: str  # how to do it after a "not now"
    notes: tuple[str, ...]  # the store's notes that record an answer

    def is_answered(self, store: Store) -> bool:
        return all(store.notes.get(note) for note in self.notes)

    def record_answer(self, store: Store) -> None:
        for note in self.notes:
            store.notes.set(note, "yes")


def model_offer(settings: Settings, *, with_writer: bool) -> Offer | None:
    """The large writer is offered only to those who ask for more models."""
    missing = [model for model in (catalog.EMBEDDER, catalog.JUDGE) if not model.path.exists()]
    sizes = " + ".join(model.size for model in missing)
    if catalog.EMBEDDER in missing:
        step, model, question = Step.MODELS, catalog.EMBEDDER, f"Proposals need local models ({sizes})."
    elif missing:
        step, model, question = Step.MODELS, catalog.JUDGE, f"One more model gives better proposals ({sizes})."
    elif with_writer and not catalog.writer_path(settings.models):
        step, model = Step.WRITER, catalog.WRITER
        question = f"Optional: a model to reword proposals ({model.size})."
    else:
        return None
    return Offer(step, question, "download", "Press M to be asked again.", (f"declined {model.gguf}",))


def delivery_offers(store: Store, installed: list[Agent], *, is_watching: bool) -> Iterator[Offer]:
    """For once something is approved. An agent that is installed later gets an offer of its own."""
    agents = [agent for agent in installed if not receipt_of(agent.key) and not store.notes.get(_offered(agent))]
    if agents:
        names = " and ".join(agent.title for agent in agents) if len(agents) <= 2 else f"all {len(agents)} agents"
        question = f"Send what you approve to {names}?"
        yield Offer(Step.CONNECT, question, "connect", "Connect them later in Hub ▸ Agents.", (*map(_offered, agents),))
    if is_watching and login.is_possible() and not login.is_on():
        question = "Keep watching after you quit, and at each login?"
        yield Offer(Step.LOGIN, question, "set up", "To do so later, run `memtui login`.", ("offered login",))


def _offered(agent: Agent) -> str:
    return f"offered {agent.key}"
