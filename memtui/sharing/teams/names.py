"""The names of teams and members, which become the names of files on any system."""

import re

from memtui.errors import MemtuiError
from memtui.store import Store
from memtui.store.sharing.records import Team

NAME = r"[a-z0-9][a-z0-9._-]{0,38}"


def checked_name(typed: str) -> str:
    if not re.fullmatch(NAME, name := typed.strip().lower()):
        raise MemtuiError(f"{typed!r} cannot be a name. Use up to 39 of a-z, 0-9, dots, hyphens and underscores.")
    return name


def team_named(store: Store, name: str | None) -> Team:
    """With no name, the only one."""
    teams = store.teams.all()
    if not teams:
        raise MemtuiError("You are in no team. Start with `memtui team create` or `memtui team join`.")
    chosen = [team for team in teams if name is None or team.name == name.lower()]
    if len(chosen) != 1:
        cause = "You are in several teams" if chosen else f"You are in no team called {name!r}"
        raise MemtuiError(f"{cause}. Name one of them: {', '.join(team.name for team in teams)}.")
    return chosen[0]
