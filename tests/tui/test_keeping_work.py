"""Nothing that was typed is lost, and nothing that is gone is acted on."""

import io

import keyring
import pytest
from keyring.backends import fail
from rich.console import Console

from tests.support.people import Remote
from tests.support.screen import burst, drawn, running_app


def texts(world):
    return sorted(memory["text"] for memory in world.memories("approved"))


@pytest.mark.parametrize("key", ["ctrl+c", "ctrl+q"])
async def test_quitting_with_an_unsaved_edit_warns_once_and_then_prints_the_text(shop, key):
    async with running_app(shop) as pilot:
        await pilot.press("n", *"tea", key)
        assert "not saved" in await drawn(pilot)
        await pilot.press("m", key)
        assert "team" in await drawn(pilot)
        await pilot.press(key)
    assert pilot.app.return_value == "Not saved:\nteam"


async def test_ctrl_c_closes_a_dialog_without_copying_its_field_and_then_quits(shop):
    async with running_app(shop, on="Backups") as pilot:
        await pilot.press("b", "ctrl+c")
        assert "Back up to" not in await drawn(pilot)
        assert (pilot.app.clipboard, pilot.app.return_code) == ("", None)
        await pilot.press("ctrl+c")
        assert pilot.app.return_code == 0


async def test_a_click_on_the_list_does_not_take_the_keys_from_the_editor(world, shop):
    world.run("add", "Use pnpm", cwd=shop)
    async with running_app(shop, on="Memories") as pilot:
        await pilot.press("e")
        await pilot.click(offset=(10, 3))
        await pilot.press(*" here", "enter")
    assert texts(world) == ["Use pnpm here"]


async def test_a_refused_line_is_asked_again_with_what_was_typed(world, shop):
    world.run("add", "Use pnpm.", cwd=shop)
    world.run("loadouts", "create", "lean", cwd=shop)
    async with running_app(shop, on="Memories") as pilot:
        await pilot.press("L", "down", "enter", *"lean", "enter", *"er", "enter")
        assert "Made leaner" in await drawn(pilot)


async def test_a_team_is_created_from_one_burst_and_through_slips_in_the_passphrase(world, shop):
    keyring.set_keyring(fail.Keyring())
    (world.home / "team").symlink_to(Remote(world).path)
    async with running_app(shop, size=(80, 24), on="Teams") as pilot:
        burst(pilot, "c", *str(world.home / "team"), "enter", *"lead", "enter", *"core", "enter")
        for _ in range(3):
            screen = await drawn(pilot)
        assert "a passphrase guards your key" in screen
        await pilot.press("escape", "c", "enter", "enter", "enter")  # the answers are offered again
        await drawn(pilot)
        for typed, shown in [("short", "8 characters"), ("12345678", "Once more"), ("1234567", "differ")]:
            await pilot.press(*typed, "enter")
            assert shown in await drawn(pilot)
        await pilot.press(*"12345678", "enter", *"12345678", "enter")
        assert "core: up to date" in await drawn(pilot)


@pytest.mark.parametrize("keys", [["enter"], ["slash", *"refund", "enter"], ["ctrl+f", *"refund"], []])
async def test_what_another_process_forgets_leaves_the_screen_before_any_key_acts_on_it(world, shop, store, keys):
    world.claude(shop).user("Why is the refund late?")
    world.run("sync", "--logs-only")
    async with running_app(shop, on="Sessions") as pilot:
        await pilot.press("G", *keys)
        assert "refund late" in await drawn(pilot)
        world.run("forget", "--project", store.sessions.get(1).project_id, "--yes")
        await pilot.press("m", "k")
        assert "refund late" not in await drawn(pilot)


async def test_an_edit_never_lands_on_the_memory_that_took_its_id_in_a_restore(world, shop):
    world.run("backup", world.root / "kept")
    world.run("add", "Use pnpm.", cwd=shop)
    async with running_app(shop, on="Memories") as pilot:
        await pilot.press("e", "x")
        world.run("restore", world.root / "kept", "--yes")
        world.run("add", "Be brief.", cwd=shop)
        await pilot.press("enter")
        assert "Use pnpm.x" in await drawn(pilot)
    assert texts(world) == ["Be brief."]


async def test_a_crash_prints_no_passphrase(shop, monkeypatch):
    def broken(*_, passphrase, **__):
        raise ZeroDivisionError

    keyring.set_keyring(fail.Keyring())
    printed, secret = io.StringIO(), "".join(["open", "sesame"])

    async def back_up():
        async with running_app(shop, on="Backups") as pilot:
            pilot.app.error_console = Console(file=printed)
            await pilot.press("b", "enter", "enter")
            await drawn(pilot)
            monkeypatch.setattr("memtui.maintenance.backups.back_up", broken)
            await pilot.press(*secret, "enter", *secret, "enter")
            await drawn(pilot)

    with pytest.raises(Exception, match="ZeroDivisionError"):
        await back_up()
    assert "ZeroDivisionError" in printed.getvalue()
    assert secret not in printed.getvalue()
