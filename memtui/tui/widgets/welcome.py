"""The first run, from launch to watching at login: a few lines above the list that never take the keyboard."""

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from memtui.deliver.connect import login
from memtui.deliver.connect.agents import AGENTS
from memtui.records import Project, Status
from memtui.sidecar.status import Standing
from memtui.tui import downloads, findings, look, offers
from memtui.tui.app_context import AppContext
from memtui.tui.background import run_errand, run_in_thread
from memtui.tui.offers import Offer, Step
from memtui.tui.pace import Pace
from memtui.tui.screens.confirm import Confirm
from memtui.tui.screens.dialog import ask

DEMO_NOTE = "demo"  # set in the store of `memtui demo`
_WELCOMED = "welcomed"


class Welcome(Vertical):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.context, self._store = context, context.store
        self.is_first_run = not self._has_approved()  # until something is approved and no offer is left
        self.offered: Offer | None = None
        self._findings, self._build, self._question = Static(), Static(), Static()
        self._installed = [agent for agent in AGENTS if agent.is_found]
        self._is_demo = bool(self._store.notes.get(DEMO_NOTE))
        self._is_pulling = self._wants_models = self._is_watching = False
        self._is_on_inbox = True
        self._files_line: Content | None = None
        self._files_state: tuple[int, str] | None = None

    def compose(self) -> ComposeResult:
        for line in (self._findings, self._build, self._question):
            line.auto_links = line.display = False
            yield line

    def show(self, now: Standing, pace: Pace) -> None:
        self._is_watching = now.running
        _update(self._build, findings.build_line(now.build) if now.build else "")
        if self.is_first_run:
            self._check_files()
            lines = [
                findings.sessions_line(now, is_demo=self._is_demo),
                findings.repeats_line(self._store, self.context.project_id),
                self._files_line,
                findings.work_line(pace),
                self._keys_line(),
            ]
            _update(self._findings, look.lines(filter(None, lines)))
        self.offer()

    def follow(self, title: str) -> None:
        """The findings stand above the Inbox only: other lists need the room."""
        self._is_on_inbox = title == "Inbox"
        self._arrange()

    def offer(self) -> None:
        """One question at a time, and none that was answered before."""
        if not self._is_pulling:
            self.offered = self._next_offer()
            _update(self._question, _question_line(self.offered) if self.offered else "")
            if self.offered is None and self._has_approved():
                self.is_first_run = False
        self._arrange()

    def offer_models(self) -> None:
        """Again, whatever was answered."""
        if self._is_pulling:
            self.context.tell("A download is under way.", False)
        elif offers.model_offer(self.context.settings, with_writer=True):
            self._wants_models = True
            self.offer()
        else:
            self.context.tell("All the models are downloaded.", False)

    async def answer(self, accepted: bool) -> None:
        offer = self.offered
        if offer is None:
            self.context.tell("Y and N answer a question above the list, and there is none now.", False)
            return
        self._wants_models = False
        if not accepted:
            offer.record_answer(self._store)
            self.context.tell(offer.later, False)
        elif offer.step is Step.CONNECT:
            offer.record_answer(self._store)
            await self.app.run_action("connect_all", self.screen)
        elif offer.step is Step.LOGIN:
            self._ask_to_watch_at_login(offer)
        else:
            self.offered, self._is_pulling = None, True
            self._show_download("Connecting", 0, 0)
            self.run_worker(self._pull(writer=offer.step is Step.WRITER))
        self.offer()

    def _next_offer(self) -> Offer | None:
        models = offers.model_offer(self.context.settings, with_writer=self._wants_models)
        if models and (self._wants_models or not models.is_answered(self._store)):
            return models
        if not self._has_approved():
            return None
        # A login service would outlive the demo's throwaway store.
        due = offers.delivery_offers(self._store, self._installed, is_watching=self._is_watching and not self._is_demo)
        return next((offer for offer in due if not offer.is_answered(self._store)), None)

    def _arrange(self) -> None:
        self._findings.display = bool(self._findings.content) and self.is_first_run and self._is_on_inbox
        self._build.display = bool(self._build.content)
        self._question.display = bool(self._question.content)
        self.display = any(line.display for line in self.children)

    def _has_approved(self) -> bool:
        if not self._store.notes.get(_WELCOMED) and self._store.memories.count_by_project(Status.APPROVED):
            self._store.notes.set(_WELCOMED, "yes")
        return bool(self._store.notes.get(_WELCOMED))

    def _keys_line(self) -> Content | None:
        keys = []
        if self._store.memories.count_waiting(self.context.project_id) and not self._has_approved():
            keys += [("a", "approves one, for all your agents"), ("r", "rejects")]
        if self._files_line:
            keys.append(("F", "shows the files"))
        return look.plain("→ ", look.ACCENT) + look.keys(*keys) if keys else None

    def _check_files(self) -> None:
        """Audit the project on show, or else the one last worked in, each time the sidecar has checked its files."""
        project = self.context.latest_project()
        if project is None:
            return
        checked = self._store.instructions.checked_state(project.id)
        if not checked:
            self._files_line = self._files_state = None
        elif (project.id, checked) != self._files_state:
            self._files_state = project.id, checked
            self.run_worker(self._audit(project), group="audit", exclusive=True)

    async def _audit(self, project: Project) -> None:
        name_project = self.context.project is None
        with self.context.reporting():
            self._files_line = await run_in_thread(
                lambda store: findings.files_line(store, project, name_project=name_project)
            )

    def _ask_to_watch_at_login(self, offer: Offer) -> None:
        def switch_on(_: str) -> None:
            offer.record_answer(self._store)
            run_errand(self.app, self.context, "Setting up the login service", lambda *_: login.switch(on=True), done)

        def done(_: None) -> None:
            self.context.done("memtui now keeps watching after you quit. `memtui login --off` stops that.")

        name, *lines = login.plan(on=True).diff()
        dialog = Confirm("Watch at each login", [look.plain(name, "bold"), look.diff(lines)], y="start it")
        ask(self.app, self.context, dialog, switch_on)

    async def _pull(self, *, writer: bool) -> None:
        with self.context.reporting():
            await downloads.pull(self._show_download, writer=writer)
            self.context.done("The download is complete.")
        self._is_pulling = False
        self.offer()

    def _show_download(self, doing: str, done: int, total: int) -> None:
        amount = f"{done / 1e6:,.0f} of {total / 1e6:,.0f} MB" if total else ""
        _update(self._question, findings.progress_line(doing, done / total if total else 0, amount))


def _question_line(offer: Offer) -> Content:
    keys = look.keys(("Y", offer.yes), ("N", "not now"))
    return Content.assemble(look.plain("? ", look.ACCENT), f"{offer.question}  ", keys)


def _update(line: Static, content: Content | str) -> None:
    """Only if it differs: each update costs a layout."""
    if content != line.content:
        line.update(content)
