import asyncio

from tests.support.screen import drawn, running_app


def code_tab(repo):
    return running_app(repo.folder, size=(110, 30), on="Code")


async def shows(pilot, text):
    async with asyncio.timeout(60):
        while text not in (screen := await drawn(pilot)):
            await asyncio.sleep(0.05)
    return screen


async def test_a_project_is_indexed_from_the_empty_tab_and_browsed_down_to_its_source(repo):
    repo.save({"shop/[b]cart.py": "class Cart:\n    def total(self):\n        return '[red]\x1b'\n", "x.min.js": ""})
    async with code_tab(repo) as pilot:
        assert "not indexed yet" in await drawn(pilot)
        await pilot.press("R")
        await shows(pilot, "[b]cart.py")
        await pilot.press("j", "enter", "j", "enter", "j")
        screen = await drawn(pilot)
        assert "method · shop/[b]cart.py:2" in screen
        assert "return '[red]␛'" in screen
        await pilot.press("G")
        assert "Skipped: minified." in await drawn(pilot)


async def test_callers_can_be_walked_and_left_again(till, world):
    world.run("add", "Round prices with `round_cents`.", cwd=till.folder)
    async with code_tab(till) as pilot:
        await pilot.press("slash", *"round", "enter")
        assert "Memory  Round prices with `round_cents`." in await drawn(pilot)
        await pilot.press("c", "j", "space", "j")
        screen = await drawn(pilot)
        assert "Callers of round_cents" in screen
        assert "return Cart().total()" in screen
        await pilot.press("C")
        assert "Callees of render" in await drawn(pilot)
        await pilot.press("escape")
        assert "function · shop/page.py:5" in await drawn(pilot)
        await pilot.press("escape", "escape")
        assert "tests/" in await drawn(pilot)


async def test_an_open_tree_follows_the_code_as_it_changes(till):
    async with code_tab(till) as pilot:
        await pilot.press("slash", *"tax", "enter", "c")
        till.write({"shop/money.py": "\n\ndef tax(): ...\ndef due(): tax()"})
        pilot.app.context.changed()
        assert "due money.py" in await drawn(pilot)
        till.write({"shop/money.py": ""})
        pilot.app.context.changed()
        assert "no longer in the code" in await drawn(pilot)


async def test_the_diffs_impact_lists_the_tests_that_it_reaches(till):
    till.commit()
    till.save({"shop/money.py": (till.folder / "shop/money.py").read_text().replace(", 2", "")})
    async with code_tab(till) as pilot:
        await pilot.press("d")
        assert "Cart.total" in await shows(pilot, "Impact of the diff")
        await pilot.press("t")
        assert "test_render  tests/test_page.py:4" in await drawn(pilot)


async def test_the_session_that_edited_a_symbol_can_be_read(till, world):
    world.claude(till.folder).user("Make the tax zero").tool("Edit", {"file_path": str(till.folder / "shop/money.py")})
    world.run("sync", "--logs-only")
    async with code_tab(till) as pilot:
        await pilot.press("slash", *"tax", "enter")
        assert "File edited in 1 session" in await drawn(pilot)
        await pilot.press("s")
        assert "names it" in await drawn(pilot)
        await pilot.press("enter")
        assert "remember" in await drawn(pilot)


async def test_what_is_not_indexed_is_in_the_tree_and_callers_say_that_they_may_be_incomplete(till, world):
    till.save({"ios/Pay.swift": "tax()", "kit/a.py": ""})
    world.git(till.folder / "kit", "init", "-q")
    till.index()
    async with code_tab(till) as pilot:
        screen = await drawn(pilot)
        assert "Pay.swift not indexed" in screen
        assert "kit/ nested git checkout" in screen
        assert "1 Swift file" in screen
        await pilot.press("slash", *"tax", "enter", "c")
        assert "This may be incomplete. `tax` is also named in" in await drawn(pilot)
