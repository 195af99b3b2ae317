"""The first run, from launch to a connected agent: a few lines above the Inbox that never take the keyboard."""

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from memtui.deliver.connect.agents import AGENTS, Agent
from memtui.deliver.connect.receipts import receipt_of
from memtui.inference import catalog
from memtui.inference.catalog import Published
from memtui.records import Status
from memtui.sidecar.status import Standing
from memtui.sources import registry
from memtui.tui import downloads, look
from memtui.tui.app_context import AppContext
from memtui.tui.pace import Pace

_WELCOMED = "welcomed"
_NAMED_AGENTS = 3
_REASONS = {
    catalog.EMBEDDER.gguf: "Proposing memories needs a local model",
    catalog.WRITER.gguf: "Optional: a model to reword proposals",
}


class Welcome(Vertical):
    DEFAULT_CSS = """
    Welcome { display: none; height: auto; padding: 0 1; background: $primary 15%; }
    Welcome > Static { text-wrap: nowrap; text-overflow: ellipsis; }
    """

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.context, self._notes = context, context.store.notes
        self._steps, self._question = Static(), Static()
        self._steps.auto_links = self._question.auto_links = False
        self.offered: Published | Agent | None = None
        self._is_pulling = self._wants_models = False
        self._installed = [agent for agent in AGENTS if agent.is_found]

    def compose(self) -> ComposeResult:
        yield self._steps
        yield self._question

    def on_mount(self) -> None:
        self._steps.display = False

    @property
    def is_first_run(self) -> bool:
        return not self._has_approved()

    def show(self, now: Standing, pace: Pace) -> None:
        """Until the first approval."""
        self._steps.display = not self._has_approved()
        if self._steps.display:
            self._steps.update(look.lines([_found(now), *self._next_step(now, pace)]))
        self.offer()

    def offer(self) -> None:
        """One question at a time, and none that was answered before."""
        self._steps.display &= not self._has_approved()
        if not self._is_pulling:
            self.offered = next((each for each in self._offers() if not self._notes.get(_answered(each))), None)
            if isinstance(self.offered, Agent):
                self._ask(f"Connect {self.offered.title}, so that it gets what you approve?", "see how")
            elif self.offered:
                self._ask(f"{_REASONS[self.offered.gguf]} ({self.offered.size}).", "download")
        self._question.display = self._is_pulling or self.offered is not None
        self.display = self._steps.display or self._question.display

    def offer_models(self) -> None:
        """Again, whatever was answered."""
        for model in (missing := self._missing_models()):
            self._notes.set(_answered(model), "")
        self._wants_models = True
        self.offer()
        if not missing:
            self.context.tell("Both models are here.", False)

    def answer(self, accepted: bool) -> None:
        offered = self.offered
        if isinstance(offered, Published) and accepted:
            self.offered, self._is_pulling = None, True
            self._question.update("Connecting…")
            self.run_worker(self._pull(offered))
        elif offered:
            self._notes.set(_answered(offered), "yes")
            if accepted and isinstance(offered, Agent):
                self.context.show("Agents", offered.name)
            else:
                self.context.tell("Later: Hub ▸ Agents." if isinstance(offered, Agent) else "M offers it again.", False)
            self.offer()

    def _offers(self) -> list[Published | Agent]:
        """The large model comes last, and only once the small one has shown its use, unless it is asked for."""
        models = self._missing_models()
        agents = [agent for agent in self._installed if not receipt_of(agent.key)] if self._has_approved() else []
        if catalog.EMBEDDER in models or self._wants_models:
            return [*models[:1], *agents]
        return [*agents, *models] if self._has_approved() else []

    def _missing_models(self) -> list[Published]:
        is_here = catalog.EMBEDDER.path.exists(), catalog.writer_path(self.context.settings.models)
        return [model for model, here in zip((catalog.EMBEDDER, catalog.WRITER), is_here, strict=True) if not here]

    def _has_approved(self) -> bool:
        if not self._notes.get(_WELCOMED) and self.context.store.memories.count_by_project(Status.APPROVED):
            self._notes.set(_WELCOMED, "yes")
        return bool(self._notes.get(_WELCOMED))

    def _next_step(self, now: Standing, pace: Pace) -> list[Content]:
        steps = [look.plain(f"◐ {now.build.summary}")] if now.build else []
        if pace.doing and pace.total:
            bar = look.progress(1 - pace.left / pace.total)
            steps.append(
                Content.assemble(
                    look.plain("◐ ", look.ACCENT), f"{pace.doing.capitalize()}  ", bar, f"  {pace.time_left}"
                )
            )
        if self.context.store.memories.count_waiting(self.context.project_id):
            keys = look.keys(("a", "approves one, for all your agents"), ("r", "rejects"), ("u", "undoes"))
            steps.append(Content.assemble(look.plain("→ ", look.ACCENT), "Proposals are in. ", keys))
        return steps

    def _ask(self, question: str, yes: str) -> None:
        keys = look.keys(("Y", yes), ("N", "not now"))
        if (line := Content.assemble(look.plain("? ", look.ACCENT), f"{question}  ", keys)) != self._question.content:
            self._question.update(line)

    async def _pull(self, model: Published) -> None:
        def show(doing: str, done: int, total: int) -> None:
            amount = look.progress(done / total) + f" {done / 1e6:,.0f} of {total / 1e6:,.0f} MB" if total else ""
            self._question.update(Content.assemble(look.plain("◐ ", look.ACCENT), look.plain(f"{doing}  "), amount))

        with self.context.reporting():
            await downloads.pull(model, show)
            self.context.done("The model is ready.")
        self._is_pulling = False
        self.offer()


def _found(now: Standing) -> Content:
    if not now.sessions:
        looked = now.watching and not now.unread_logs
        return look.plain(
            "○ No agent's logs were found yet. They are read as they appear."
            if looked
            else "◐ Looking for your agents' logs…"
        )
    busiest = sorted(now.sessions, key=lambda agent: -now.sessions[agent])
    named = ", ".join(f"{registry.title(agent)} ({now.sessions[agent]:,})" for agent in busiest[:_NAMED_AGENTS])
    more = f" and {len(busiest) - _NAMED_AGENTS} more" if len(busiest) > _NAMED_AGENTS else ""
    return Content.assemble(look.plain("✓ ", look.GOOD), look.plain(f"Found sessions of {named}{more}"))


def _answered(offer: Published | Agent) -> str:
    return f"offered {offer.key}" if isinstance(offer, Agent) else f"declined {offer.gguf}"
