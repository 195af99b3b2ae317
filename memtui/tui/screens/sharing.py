"""Sharing assets, and writing and reading memory packs. The library's side is imported on use: it is slow to load."""

from collections.abc import Callable, Coroutine, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from textual.app import App

from memtui.errors import MemtuiError
from memtui.records import Project
from memtui.store.sharing_records import Team, Visibility
from memtui.text import plural
from memtui.tui import look
from memtui.tui.desk import Desk
from memtui.tui.errands import run_errand
from memtui.tui.screens.choice import Choice
from memtui.tui.screens.dialog import Ask

_PRIVATE, _EVERYBODY, _SEVERAL = "Nobody: private", "The whole team", "Only several members…"
_EVIDENCE = {"Without quotes": False, "With the quotes from your sessions": True}


def converse(app: App[Any], desk: Desk, dialogs: Callable[[], Coroutine[Any, Any, None]]) -> None:
    """Run a row of dialogs, in which an error becomes a message."""

    async def reported() -> None:
        with desk.reporting():
            await dialogs()

    app.run_worker(reported())


def share(app: App[Any], desk: Desk, project_id: int, keys: Sequence[str]) -> None:
    """Ask who may read these assets."""

    async def dialogs() -> None:
        from memtui.library.teams import audience, membership

        if (team := await _choose_team(app, desk)) is None:
            return
        store, what = desk.store, keys[0] if len(keys) == 1 else plural(len(keys), "asset")
        others = [m.name for m in membership.members(store, team) if m.is_active and m.name != team.member]
        shared = [key for key in keys if store.sharing.get(project_id, key).visibility is not Visibility.PRIVATE]
        options: dict[str, list[str]] = {_EVERYBODY: []} | {f"Only {name}, encrypted": [name] for name in others}
        choices = [*options, *[_SEVERAL] * (len(others) > 1), *[_PRIVATE] * bool(shared)]
        choice = await app.push_screen_wait(Choice(f"Who in {team.name} may read {what}?", choices, look.line))
        if choice == _PRIVATE:
            audience.unshare(store, project_id, shared)
            desk.done("Private again. The next sync withdraws it; those who have it keep it.")
            return
        readers = options.get(choice or "")
        if choice == _SEVERAL:
            typed = await app.push_screen_wait(Ask(f"Their names, of: {', '.join(others)}"))
            readers = (typed or "").replace(",", " ").split() or None
        if readers is not None:
            audience.share(store, team, project_id, keys, readers)
            desk.done(f"Shared with {', '.join(readers) or team.name} at the next sync.")

    if keys:
        converse(app, desk, dialogs)


def import_pack(app: App[Any], desk: Desk) -> None:
    async def dialogs() -> None:
        from memtui.library.mempack import importing

        project = desk.project or desk.folder
        if typed := await app.push_screen_wait(Ask(f"Import into {project.name} the pack at")):
            path = Path(typed).expanduser()
            run_errand(
                app,
                desk,
                "Importing",
                lambda store, _: importing.import_pack(store, project, path),
                lambda imported: desk.done(imported.summary()),
            )

    converse(app, desk, dialogs)


def export_pack(app: App[Any], desk: Desk, project: Project) -> None:
    async def dialogs() -> None:
        from memtui.library.mempack import exporting

        choice = await app.push_screen_wait(Choice(f"A memory pack of {project.name}", list(_EVIDENCE), look.line))
        place = Path(project.path, f"{project.name}.mempack")
        if choice and (typed := await app.push_screen_wait(Ask("Write to", str(place)))):
            path = Path(typed).expanduser()
            export = partial(exporting.export_pack, project=project, path=path, with_evidence=_EVIDENCE[choice])

            def report(exported: exporting.Exported) -> None:
                left_out = f" {len(exported.left_out):,} left out, as not yours or unfit." * bool(exported.left_out)
                desk.done(f"Wrote {path.name}: {exported.summary()}{left_out}")

            run_errand(app, desk, "Exporting", lambda store, _: export(store), report)

    converse(app, desk, dialogs)


async def _choose_team(app: App[Any], desk: Desk) -> Team | None:
    if not (teams := desk.store.teams.all()):
        raise MemtuiError("You are in no team. Create or join one under Hub ▸ Teams.")
    if len(teams) == 1:
        return teams[0]
    return await app.push_screen_wait(Choice("Team", teams, lambda team: look.line(team.name)))
