"""Random keys and clicks on every list. For a longer run: `MONKEY_SEEDS="7 8" MONKEY_STEPS=150 pytest` this file."""

import os
import random

import pytest
from textual import events
from textual.keys import key_to_character
from textual.widgets import Input

from memtui.cli.demo.samples import write_samples
from memtui.tui.tabs import TAB_OF
from memtui.tui.widgets.editor import Editor
from tests.support.screen import drawn, running_app

SEEDS = os.environ.get("MONKEY_SEEDS", "1").split()
STEPS = int(os.environ.get("MONKEY_STEPS", "8"))  # on each list
# With no slash and no colon, so that a path stays in the scratch home and an address names no host.
TEXTS = ["pnpm", "300", "-1", "[b]x[i", "数据库🙂", "a\nb", " ", "'\"*", "e"]
SIZES = [(80, 24), (120, 40), (30, 8)]


@pytest.fixture(autouse=True)
def _fenced(monkeypatch):
    async def no_download(*_, **__):
        pass

    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    monkeypatch.setattr("memtui.deliver.clipboard._PROGRAMS", ())
    monkeypatch.setattr("memtui.tui.downloads.pull", no_download)
    monkeypatch.setattr("memtui.tui.panes.base.edit_outside", lambda _, text: f"{text} Edited.")
    monkeypatch.setattr("memtui.tui.app.MemtuiApp.exit", lambda *_, **__: None)


def fill(world):
    shop = write_samples(world.home)
    for command in (["sync"], ["code", "index"], ["wiki", "index"], ["add", "Be [b]brief[/i].", "--global"]):
        world.run(*command, cwd=shop)
    world.run("approve", *(memory["id"] for memory in world.memories()[::2]))
    world.run("loadouts", "create", "lean", "1", cwd=shop)
    return shop


def key(name):
    return events.Key(name, key_to_character(name))


def next_event(app, chance):
    """Mostly a key of the list or the dialog in front: there is little to learn from scrolling."""
    if isinstance(app.focused, Input | Editor):
        return chance.choice([events.Paste(chance.choice(TEXTS)), key("enter"), key(chance.choice(["down", "escape"]))])
    bound = app.screen.active_bindings
    in_front = app.main.pane if app.screen is app.main else app.screen
    own = [name for name, active in bound.items() if active.node is in_front and active.enabled] or list(bound)
    return key(chance.choice(chance.choice([own, own, own, ["j", "j", "u", "escape"], list(bound)])))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("filled", [False, True])
async def test_no_key_and_no_click_breaks_any_list(world, shop, request, filled, seed):
    if filled:
        request.getfixturevalue("models")
        shop = fill(world)
        world.run("backup", world.root / "kept")
    chance = random.Random(seed)
    restore = ["restore", world.root / "kept"]
    upheavals = [restore, restore, ["forget", "--project", "1"], ["forget", "1", "2", "--with-evidence"]]
    async with running_app(shop, size=SIZES[0], warm_up=True) as pilot:
        app = pilot.app
        for title in TAB_OF:
            await app.main.action_show(title)
            for _ in range(STEPS):
                if (luck := chance.random()) < 0.01:
                    await pilot.resize_terminal(*chance.choice(SIZES))
                elif luck > 0.98 and filled:
                    world.attempt(*chance.choice(upheavals), "--yes")
                elif luck < 0.05 and not isinstance(app.focused, Input):
                    await pilot.click(offset=tuple(map(chance.randrange, app.size)), times=chance.choice([1, 2]))
                else:
                    app.post_message(event := next_event(app, chance))
                    print(title, event)  # shown on a failure
                    await pilot.pause(0)
            await drawn(pilot)
            while len(app.screen_stack) > 1 or isinstance(app.focused, Editor):
                await pilot.press("escape")
        await pilot.resize_terminal(*SIZES[0])
        await pilot.press("escape", "question_mark")
        assert "─ Help: " in await drawn(pilot)
