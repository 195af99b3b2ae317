from tests.support.screen import drawn, running_app
from tests.support.world import wait_until


def wiki_tab(docs):
    return running_app(docs.folder, on="Wiki")


async def test_links_and_backlinks_are_followed_and_retraced(manual):
    async with wiki_tab(manual) as pilot:
        await pilot.press("f", "enter")
        assert "If it fails, go back." in await drawn(pilot)
        await pilot.press("f", *"data", "enter")
        screen = await drawn(pilot)
        assert "Restore the snapshot." in screen
        assert "Redeploy" not in screen
        await pilot.press("b", "enter")
        assert "If it fails" in await drawn(pilot)
        await pilot.press("backspace", "backspace", "backspace")
        assert "See deploying." in await drawn(pilot)


async def test_a_search_leads_to_a_section_and_on_to_its_code_but_not_to_the_web(manual, world):
    world.run("code", "index", cwd=manual.folder)
    async with wiki_tab(manual) as pilot:
        await pilot.press("slash", *"prices", "enter", "f", *"round", "enter")
        assert "return round(amount, 2)" in await drawn(pilot)
        await pilot.press("escape", "f", *"web", "enter")
        assert "not opened" in await drawn(pilot)


async def test_broken_links_and_orphans_are_listed(manual):
    async with wiki_tab(manual) as pilot:
        await pilot.press("o")
        screen = await drawn(pilot)
        assert "Line 5, gone.md: no such file" in screen
        assert "Lunch unlinked" in screen


async def test_a_folder_is_added_from_the_empty_tab_and_its_text_stays_text(docs, world):
    (world.home / "n").mkdir()
    (world.home / "n" / "a.md").write_text("# [red]Hi\n[bold]x \x1b[2J\n\n```\n\x1b]0;t\n```\n")
    async with wiki_tab(docs) as pilot:
        assert "not indexed yet" in await drawn(pilot)
        await pilot.press("n", *"~/n", "enter")
        wait_until(docs.paths)
        pilot.app.context.changed()
        await pilot.press("j")
        screen = await drawn(pilot)
        assert all(text in screen for text in ("# [red]Hi", "[bold]x ␛[2J", "␛]0;t"))
