"""The keys that work on a memory, a Skill or a page, in whichever list it is shown."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from memtui.core.loadouts import USUAL, Loadout
from memtui.errors import MemtuiError
from memtui.review import assets, loadouts
from memtui.text import plural
from memtui.tui import look
from memtui.tui.panes.base import Pane
from memtui.tui.screens import forget, sharing
from memtui.tui.screens.choice import Choice
from memtui.tui.screens.dialog import Ask
from memtui.tui.screens.versions import Versions
from memtui.tui.widgets.rows import Item

_NEW = Loadout(0, "A new loadout…", 0, {})
_NO_ASSET = "Go to a memory, a Skill or a page first."


class AssetPane(Pane[Item]):
    CAN_MARK = True
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("V", "versions", "its versions", show=False),
        Binding("L", "equip", "add to a loadout, or remove", show=False),
        Binding("S", "share", "share with a team, or stop", show=False),
        Binding("D", "forget", "forget permanently", show=False),
    ]

    def asset_key(self, item: Item) -> str:
        """Empty for a row that is no asset."""
        return str(self.key(item))

    @property
    def chosen_keys(self) -> Sequence[str]:
        if not (keys := list(filter(None, map(self.asset_key, self.rows.chosen)))):
            raise MemtuiError(_NO_ASSET)
        return keys

    def action_versions(self) -> None:
        if (item := self.rows.current) is None or not self.asset_key(item):
            raise MemtuiError(_NO_ASSET)
        asset = assets.find(self.store, self.project_of(item) or self.project_id, self.asset_key(item))
        self.app.push_screen(Versions(self.context, asset))

    def action_share(self) -> None:
        sharing.share(self.app, self.context, self.project_id, self.chosen_keys)

    def action_forget(self) -> None:
        memories, skills = (
            [int(key.removeprefix(kind)) for key in self.chosen_keys if key.startswith(kind)]
            for kind in ("memory:", "skill:")
        )
        if not memories and not skills:
            raise MemtuiError("Pages and code are read from your files. Change those, or forget the project.")
        forget.forget_assets(self.app, self.context, memories, skills)

    def action_equip(self) -> None:
        keys = self.chosen_keys

        def holds(loadout: Loadout) -> bool:
            return all(loadout.priorities.get(key) for key in keys)

        def label(loadout: Loadout) -> Content:
            return Content.assemble(look.plain("✓ " if holds(loadout) else "  ", look.GOOD), look.line(loadout.name))

        def create(name: str) -> None:
            self.context.done(
                f"Made {loadouts.create(self.store, name, keys).name}. Give it to an agent under Hub ▸ Loadouts."
            )

        def toggle(loadout: Loadout) -> None:
            self.rows.clear_marks()
            if loadout is _NEW:
                self.ask(Ask("Name of the new loadout"), create)
                return
            loadouts.set_priority(self.store, loadout, keys, None if holds(loadout) else USUAL)
            verb = "Took {} out of" if holds(loadout) else "Put {} into"
            self.context.done(f"{verb.format(plural(len(keys), 'item'))} {loadout.name}.")

        self.ask(Choice("Loadout", [*self.store.loadouts.all(), _NEW], label), toggle)
