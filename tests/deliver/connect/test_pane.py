from tests.support.hooks import Agent
from tests.support.screen import drawn, running_app


async def test_an_agent_is_connected_after_its_diff_and_then_shows_what_it_was_given(world, shop):
    (world.home / ".claude").mkdir()
    world.run("add", "Use [b]pnpm[/b], never npm.", cwd=shop)
    Agent(shop).bash("npm ci")
    async with running_app(shop, on="Agents") as pilot:
        assert "~/.claude/settings.json (new)" in await drawn(pilot)
        await pilot.press("c")
        assert "not reviewed" in await drawn(pilot)
        await pilot.press("enter")
        assert "Use [b]pnpm[/b], never npm." in await drawn(pilot)
        assert world.json("connect")[0] == {"agent": "claude", "found": True, "connected": True, "hot": False}
        await pilot.press("d")
        assert "○ not connected" in await drawn(pilot)
    assert not list((world.home / ".claude").iterdir())


async def test_broken_settings_are_named_in_place_of_the_diff(world, shop):
    (world.home / ".claude").mkdir()
    (world.home / ".claude/settings.json").write_text("{oops")
    async with running_app(shop, on="Agents") as pilot:
        assert "Nothing was changed" in await drawn(pilot)


async def test_one_key_and_one_diff_connect_every_agent_that_was_found(world, shop, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda _: None)
    for folder in (".claude", ".codex"):
        (world.home / folder).mkdir()
    async with running_app(shop, on="Agents") as pilot:
        await pilot.press("C")
        assert "Connect 2 agents" in await drawn(pilot)
        await pilot.press("y")
        assert (await drawn(pilot)).count("● connected") == 2
