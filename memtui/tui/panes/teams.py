"""The user's teams with their members, below whatever waits for a decision.

What needs `keyring` and `pyrage` is imported on use: they would slow the app's start.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from textual.binding import Binding, BindingType
from textual.content import Content

from memtui.records import Project
from memtui.sharing import incoming, provenance
from memtui.sharing.incoming import IncomingItem
from memtui.sharing.teams.names import team_named
from memtui.store import Store
from memtui.store.sharing.records import Member, Standing, Team
from memtui.text import ago, plural, short_path
from memtui.tui import look
from memtui.tui.background import run_errand
from memtui.tui.panes.base import Pane
from memtui.tui.panes.sharing_card import decide, incoming_card, incoming_label
from memtui.tui.screens.choice import Choice
from memtui.tui.screens.confirm import Confirm
from memtui.tui.screens.dialog import Ask, ask_each
from memtui.tui.screens.sharing import import_pack

if TYPE_CHECKING:
    from memtui.sharing.teams.syncing import Synced

_SHOWN_ASSETS = 30
_LEAVING = {"At the next sync, which withdraws what you shared": False, "Now, and what you shared stays": True}


class Row(NamedTuple):
    """An incoming item, a team, or a team and one of its members."""

    title: str
    remark: str = ""
    incoming_item: IncomingItem | None = None
    team: Team | None = None
    member: Member | None = None


class Teams(Pane[Row]):
    ABOUT = "A team is a git repository. Press S on a memory, a Skill or a page to share it, and s here to sync."
    WITHOUT_A_ROW = ("enter_team", "import")
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "sync", "sync"),
        Binding("c", "enter_team(True)", "create"),
        Binding("J", "enter_team(False)", "join"),
        Binding("a", "decide(True)", "accept"),
        Binding("r", "decide(False)", "decline"),
        Binding("n", "add_member", "add a member", show=False),
        Binding("d", "remove", "remove the member, or leave the team", show=False),
        Binding("i", "import", "import a pack"),
    ]

    _typed = "", "", ""  # offered again, as git may refuse an address long after it was given

    def load(self, query: str) -> Sequence[Row]:
        from memtui.sharing.teams import membership

        rows = [
            Row(incoming_item.title, incoming_item.topic, incoming_item)
            for incoming_item in incoming.waiting(self.store)
        ]
        for team in self.store.teams.all():
            trouble = plural(len(team.problems), "problem") if team.problems else ""
            rows.append(Row(team.name, "leaving" if team.standing is Standing.LEAVING else trouble, team=team))
            members = membership.members(self.store, team)
            rows += [Row(member.name, membership.remark(team, member), None, team, member) for member in members]
        return [row for row in rows if query.lower() in f"{row.title} {row.remark}".lower()]

    def key(self, item: Row) -> Hashable:
        return (
            item.incoming_item.id
            if item.incoming_item
            else (item.team and item.team.id, item.member and item.member.name)
        )

    def label(self, item: Row) -> Content:
        if item.incoming_item:
            return incoming_label(item.incoming_item)
        name = look.plain(f"  {item.title}") if item.member else look.plain(item.title, "bold")
        return Content.assemble(name, look.plain(f"  {item.remark}", look.MUTED if item.member else look.WARNING))

    def describe(self, item: Row) -> tuple[str, Sequence[Content]]:
        if item.incoming_item:
            return item.incoming_item.topic, incoming_card(item.incoming_item)
        assert item.team
        if item.member is None:
            return item.title, self._team_card(item.team)
        act = "leave the team" if item.member.name == item.team.member else "remove from the team"
        key = look.lines([look.heading("Their public key"), look.plain(item.member.key)])
        return f"{item.title} in {item.team.name}", [key, look.keys(("d", act))]

    def when_empty(self) -> Sequence[Content]:
        return [
            look.heading("You are in no team."),
            look.plain("A team is a git repository that its members can push to. There is no server."),
            look.plain("Nothing of yours is shared until you share it, and what others share waits for your review."),
            look.lines(
                [look.keys(("c", "create a team")), look.keys(("J", "join one")), look.keys(("i", "import a pack"))]
            ),
        ]

    def refusal(self, action: str, item: Row) -> str:
        if action == "decide" and not item.incoming_item:
            return "This row needs no decision."
        return "Go to a team or a member first." if action in ("add_member", "remove") and not item.team else ""

    def action_sync(self) -> None:
        row = self.rows.current
        team = (row and row.team) or next(iter(self.store.teams.all()), None) or team_named(self.store, None)
        self._sync(lambda *_: team)

    def action_enter_team(self, is_new: bool) -> None:
        from memtui.sharing.teams import membership

        def enter(url: str, me: str, name: str = "") -> None:
            self._typed = url, me, name
            if is_new:
                self._sync(lambda store, passphrase: membership.create(store, name, url, me, passphrase))
            else:
                self._sync(lambda store, passphrase: membership.join(store, url, me, None, passphrase))

        url, me, name = self._typed
        hint = f"A URL or a path, of {'an empty repository' if is_new else 'one'} that you can push to."
        questions = [Ask("The git repository's address", url, hint=hint), Ask("Your name in the team", me)]
        if is_new:
            questions.append(Ask("The team's name", name))
        ask_each(self.app, self.context, questions, enter)

    def action_decide(self, accept: bool) -> None:
        if (row := self.rows.current) and row.incoming_item:
            decide(self.context, row.incoming_item, accept=accept)

    def action_add_member(self) -> None:
        from memtui.sharing.teams import membership

        if not (row := self.rows.current) or not (team := row.team):
            return

        def add(name: str, key: str) -> None:
            self.context.done(f"{membership.add_member(self.store, team, name, key).name} is listed at the next sync.")

        questions = [Ask("The member's name"), Ask("Their key", hint="As `memtui key show` prints it for them.")]
        ask_each(self.app, self.context, questions, add)

    def action_remove(self) -> None:
        from memtui.sharing.teams import membership

        if not (row := self.rows.current) or not (team := row.team):
            return

        def remove(_: str) -> None:
            membership.remove_member(self.store, team, row.title)
            self.context.done(f"{row.title} is removed at the next sync.")

        def leave(choice: str) -> None:
            membership.leave(self.store, team, now=_LEAVING[choice])
            self.context.done("You have left." if _LEAVING[choice] else "You leave at the next sync.")

        if row.member and row.member.name != team.member:
            warning = [look.plain(membership.AFTER_REMOVAL)]
            self.ask(Confirm(f"Remove {row.title} from {team.name}?", warning, y="remove"), remove)
        else:
            self.ask(Choice(f"Leave {team.name}?", list(_LEAVING), look.line), leave)

    def action_import(self) -> None:
        import_pack(self.app, self.context)

    @property
    def _home(self) -> Project:
        return self.context.project or self.context.folder

    def _team_card(self, team: Team) -> list[Content]:
        from memtui.sharing.teams import audience

        shared = audience.shared(self.store, team)
        own = [f"{title} ({provenance.audience(sharing)})" for _, title, sharing in shared if not sharing.owner]
        more = [f"and {len(own) - _SHOWN_ASSETS:,} more"] if len(own) > _SHOWN_ASSETS else []
        facts = {
            "At": short_path(team.url),
            "You are": team.member,
            "Synced": ago(team.synced_at) if team.synced_at else "not yet",
            "Received": f"{len(shared) - len(own):,} approved",
        }
        return [
            *(look.plain(problem, look.WARNING) for problem in team.problems),
            look.table(facts),
            look.keys(("s", "sync"), ("n", "add a member"), ("d", "leave")),
            *look.sections({"You share": own[:_SHOWN_ASSETS] + more or ["Nothing yet."]}),
        ]

    def _sync(self, team: Callable[[Store, str], Team]) -> None:
        from memtui.sharing.teams.syncing import sync

        def report(synced: "Synced") -> None:
            self.context.done(" ".join([synced.summary(), *synced.problems[:1]]))

        home = self._home
        run_errand(
            self.app, self.context, "Syncing", lambda store, key: sync(store, team(store, key), home, key), report
        )
