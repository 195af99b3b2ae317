"""Sharing assets, and writing and reading memory packs. `memtui.sharing` is imported on use: it is slow to load."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from textual.app import App

from memtui.errors import MemtuiError
from memtui.records import Project
from memtui.store.sharing.records import Team, Visibility
from memtui.tui import look
from memtui.tui.app_context import AppContext
from memtui.tui.background import run_errand
from memtui.tui.screens.choice import Choice
from memtui.tui.screens.dialog import Ask, ask, typed_path

_PRIVATE, _EVERYBODY, _SEVERAL = "Nobody: private", "The whole team", "Only several members…"
_EVIDENCE = {"Without quotes": False, "With the quotes from your sessions": True}


def share(app: App[Any], context: AppContext, project_id: int, keys: Sequence[str]) -> None:
    """Ask who may read these assets."""
    if not (teams := context.store.teams.all()):
        raise MemtuiError("You are in no team. Create or join one under Hub ▸ Teams.")
    share_in = partial(_share_in, app, context, project_id, keys)
    if len(teams) == 1:
        share_in(teams[0])
    else:
        ask(app, context, Choice("Team", teams, lambda team: look.line(team.name)), share_in)


def import_pack(app: App[Any], context: AppContext) -> None:
    from memtui.sharing.packs import importing

    project = context.project or context.folder

    def read(typed: str) -> None:
        if not (path := typed_path(typed)).exists():
            raise MemtuiError(f"There is no {path}. Check the path.")
        run_errand(
            app,
            context,
            "Importing",
            lambda store, _: importing.import_pack(store, project, path),
            lambda imported: context.done(imported.summary()),
        )

    ask(app, context, Ask(f"Import into {project.name}", hint="The path of a .mempack file."), read)


def export_pack(app: App[Any], context: AppContext, project: Project) -> None:
    from memtui.sharing.packs import exporting

    def ask_where(choice: str) -> None:
        place = Path(project.path, f"{project.name}.mempack")
        ask(app, context, Ask("Write to", str(place)), lambda typed: write(typed_path(typed), _EVIDENCE[choice]))

    def write(path: Path, with_evidence: bool) -> None:
        def report(exported: exporting.Exported) -> None:
            left_out = f" {len(exported.left_out):,} left out: not yours, or invalid." if exported.left_out else ""
            context.done(f"Wrote {path.name}: {exported.summary()}{left_out}")

        export = partial(exporting.export_pack, project=project, path=path, with_evidence=with_evidence)
        run_errand(app, context, "Exporting", lambda store, _: export(store), report)

    ask(app, context, Choice(f"A memory pack of {project.name}", list(_EVIDENCE), look.line), ask_where)


def _share_in(app: App[Any], context: AppContext, project_id: int, keys: Sequence[str], team: Team) -> None:
    from memtui.sharing.teams import audience, membership

    store = context.store
    others = [m.name for m in membership.members(store, team) if m.is_active and m.name != team.member]
    shared = [key for key in keys if store.sharing.get(project_id, key).visibility is not Visibility.PRIVATE]
    options: dict[str, list[str]] = {_EVERYBODY: []} | {f"Only {name}, encrypted": [name] for name in others}

    def share_with(readers: Sequence[str]) -> None:
        audience.share(store, team, project_id, keys, readers)
        context.done(f"Shared with {', '.join(readers) or team.name} at the next sync.")

    def share_with_named(typed: str) -> None:
        if not (names := typed.replace(",", " ").split()):  # none would mean the whole team
            raise MemtuiError("That names nobody. Type a member's name.")
        share_with(names)

    def chosen(choice: str) -> None:
        if choice == _PRIVATE:
            audience.unshare(store, project_id, shared)
            context.done("Private again. The next sync withdraws it; those who have it keep it.")
        elif choice == _SEVERAL:
            ask(app, context, Ask("Their names", hint=f"Of {', '.join(others)}."), share_with_named)
        else:
            share_with(options[choice])

    choices = list(options)
    if len(others) > 1:
        choices.append(_SEVERAL)
    if shared:
        choices.append(_PRIVATE)
    what = "this" if len(keys) == 1 else f"these {len(keys):,}"
    ask(app, context, Choice(f"Who in {team.name} may read {what}?", choices, look.line), chosen)
