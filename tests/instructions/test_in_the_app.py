from tests.support.instructions import auto_memory, write
from tests.support.screen import drawn, running_app

RULES = "# Rules\n\n- Keep [bold]brackets[/].\n- See `old.py`.\n\n## Money\n\nAmounts are cents.\n"


async def test_problems_come_first_and_are_put_right_in_place(world, shop):
    file = write(shop / "CLAUDE.md", RULES)
    write(shop / "new.py", "")
    world.run("instructions", cwd=shop)
    async with running_app(shop, size=(80, 24), on="Agents' files") as pilot:
        screen = await drawn(pilot)
        assert (
            screen.index("missing     old.py does not")
            < screen.index("CLAUDE.md:4")
            < screen.index("Keep [bold]brackets[/].")
        )
        assert "tokens a session, 1 dead" in screen
        await pilot.press("j", "e", *["backspace"] * 8, *"new.py`.", "enter")
        assert "+- See `new.py`." in await drawn(pilot)
        assert file.read_text() == RULES
        await pilot.press("y")
        assert "no problems found" in await drawn(pilot)
        assert file.read_text() == RULES.replace("old.py", "new.py")
        await pilot.press("u")
        assert "See old.py." in await drawn(pilot)
    assert file.read_text() == RULES


async def test_a_statement_is_adopted_or_deleted_and_a_section_is_moved(shop, store):
    file = write(shop / "CLAUDE.md", RULES)
    async with running_app(shop, size=(80, 24), on="Agents' files") as pilot:
        await pilot.press("j", "j", "j", "a")
        assert "in memtui   Keep [bold]" in await drawn(pilot)
        await pilot.press("j", "d", "n")
        assert file.read_text() == RULES
        await pilot.press("d", "y", "G", "k", "m")
        assert "It becomes 1 memory" in await drawn(pilot)
        await pilot.press("y")
    assert file.read_text() == "# Rules\n\n- Keep [bold]brackets[/].\n"
    assert {m.text for m in store.memories.deliverable(None)} == {
        "Keep [bold]brackets[/].",
        "Money: Amounts are cents.",
    }


async def test_a_memory_is_written_into_a_new_file(world, shop):
    world.run("add", "Use UTC.", cwd=shop)
    async with running_app(shop, size=(80, 24), on="Agents' files") as pilot:
        await pilot.press("n", "enter", "y")
        assert "in memtui   Use UTC." in await drawn(pilot)
    assert (shop / "AGENTS.md").read_text() == "- Use UTC.\n"


async def test_rejecting_a_note_offers_to_delete_it_at_its_source(world, shop):
    file = write(auto_memory(world, shop) / "MEMORY.md", "- The cache is in /tmp.\n")
    world.run("instructions", cwd=shop)
    async with running_app(shop, size=(80, 24), on="Inbox") as pilot:
        await pilot.press("r")
        assert "Delete it there too?" in await drawn(pilot)
        await pilot.press("y")
    assert (file.read_text(), len(world.memories("rejected"))) == ("", 1)
