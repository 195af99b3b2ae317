import asyncio

from memtui.tui.screens.forget import forget_assets, forget_project, forget_session
from tests.support.screen import drawn, running_app
from tests.support.traces import traces_of


async def until_shown(pilot, words):
    async with asyncio.timeout(60):
        while words not in (screen := await drawn(pilot)):
            await asyncio.sleep(0.05)
    return screen


async def test_a_snapshot_is_taken_and_restored_with_a_few_keys(world, shop):
    world.run("add", "Use pnpm.", cwd=shop)
    async with running_app(shop, (80, 24), on="Backups") as pilot:
        assert "Compressed" in await drawn(pilot)
        await pilot.press("n")
        await until_shown(pilot, "taken by you")
        world.run("add", "Use tabs.", cwd=shop)
        await pilot.press("enter", "enter", "escape")
        assert len(world.memories("approved")) == 2
        await pilot.press("enter", "y")
        assert "before a restore" in await until_shown(pilot, "Restored 1 approved memory")
    assert len(world.memories("approved")) == 1


async def test_a_backup_is_written_where_the_user_says(world, shop):
    async with running_app(shop, (80, 24), on="Backups") as pilot:
        await pilot.press("b", *"~/[b]x", "enter", "enter")
        assert "[b]x" in await until_shown(pilot, "memtui key export")
    assert (world.home / "[b]x").read_bytes().startswith(b"age-encryption")


async def test_forgetting_shows_its_plan_and_asks(world, shop, models):
    world.claude(shop).user("From now on always call the client [/bold] Zanzibarco in docs, never by its old name.")
    world.run("sync")
    async with running_app(shop, (80, 24)) as pilot:
        forget_assets(pilot.app, pilot.app.context, [world.memories()[0]["id"]])
        assert "[/bold]" in await until_shown(pilot, "unless the evidence")
        await pilot.press("e")
        await until_shown(pilot, "keep the quoted messages")
        assert world.memories()
        await pilot.press("y")
        assert "Zanzibarco" not in await until_shown(pilot, "Forgotten.")
        assert traces_of(world, "Zanzibarco") == set()


async def test_the_app_carries_on_without_the_session_or_project_on_show(world, shop):
    for prompt in ("first thing", "second thing"):
        world.claude(shop).user(prompt)
    world.run("sync", "--logs-only")
    async with running_app(shop, (80, 24)) as pilot:
        app, context = pilot.app, pilot.app.context
        forget_session(app, context, context.store.sessions.recent(None)[0])
        await until_shown(pilot, "Forget this session?")
        await pilot.press("y")
        await until_shown(pilot, "Forgotten.")
        forget_project(app, context, context.project)
        await until_shown(pilot, "1 session with 1 turn")
        await pilot.press("y")
        await until_shown(pilot, "Forgotten.")
        assert context.project is None
        assert context.store.projects.get(context.folder.id).name == "shop"
    assert world.json("sessions", "--all-projects") == []
