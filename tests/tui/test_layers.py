from tests.support.screen import drawn, running_app


async def test_the_resume_card_comes_first_takes_a_note_and_exports_with_one_key(world, shop):
    world.claude(shop).user("Move tax rounding into its own module").edit("tax.py").agent("It has its own module now.")
    world.run("sync")
    async with running_app(shop) as pilot:
        await pilot.press("3")
        assert "Where work stands on main" in await drawn(pilot)
        await pilot.press("e", *"vat", "enter", "x", "o")
    assert all(part in pilot.app.return_value for part in ("Move tax rounding", "tax.py", "Your note: vat"))


async def test_a_search_of_sessions_opens_the_conversation_at_the_hit(world, shop):
    world.claude(shop).user("hello").agent("The culprit is parseHttpHeader.").user("thanks")
    world.run("sync", "--logs-only")
    async with running_app(shop) as pilot:
        await pilot.press("3", "slash", *"http", "enter", "enter")
        assert pilot.app.screen.text.text == "The culprit is parseHttpHeader."


async def test_a_skill_is_drafted_from_a_session_and_approved(world, shop):
    world.claude(shop).user("rotate the keys").shell("./keys.sh new").shell("./reload.sh")
    world.run("sync")
    async with running_app(shop) as pilot:
        await pilot.press("3", "n", "2", "]", "]")
        assert "2  ./reload.sh" in await drawn(pilot)
        await pilot.press("a")
    assert [(s["name"], s["status"]) for s in world.json("skills", "list", cwd=shop)] == [("rotate-keys", "approved")]


async def test_memories_are_filtered_by_topic_and_a_topic_is_renamed(world, shop):
    for text in ("Use pnpm.", "Be brief."):
        world.run("add", text, cwd=shop)
    async with running_app(shop, on="Memories") as pilot:
        await pilot.press("T", "ctrl+u", *"Tone", "enter", "f", *"topic", "enter")
        assert "1 memory on Tone" in await drawn(pilot)
        await pilot.press("e", *" of voice", "enter", "g", "w", *"No filler", "enter")
        screen = await drawn(pilot)
        assert "Tone of voice" in screen
        assert "No filler" in screen


async def test_an_archived_memory_is_found_by_a_filter_and_brought_back(world, shop):
    world.run("add", "Use pnpm.", cwd=shop)
    async with running_app(shop, on="Memories") as pilot:
        await pilot.press("r")
        assert "No memories yet." in await drawn(pilot)
        await pilot.press("f", *"archived", "enter")
        assert "Memories: retired" in await drawn(pilot)
        await pilot.press("a", "escape")
        assert "1 of 1" in await drawn(pilot)
    assert len(world.memories("approved")) == 1


async def test_the_persona_is_added_to_and_rearranged(world, shop):
    async with running_app(shop) as pilot:
        await pilot.press("2", "[", "n", *"Im new", "enter", "T", *"stack", "enter")
    assert "## Stack\n- Im new" in world.run("persona")


async def test_the_export_tab_says_why_and_its_pins_and_drops_hold_for_every_export(world, shop):
    for text in ("Always " + "long " * 30, "Use pnpm.", "Refunds go through payments."):
        world.run("add", text, cwd=shop)
    async with running_app(shop) as pilot:
        await pilot.press("5", "t", *"refunds", "enter")
        assert "shares “refunds”" in await drawn(pilot)
        await pilot.press("r", "slash", *"long", "enter", "a")
    pack = world.json("export", "--budget", 72, cwd=shop)
    assert [item["why"] for item in pack["items"] + pack["withheld"]] == ["you pinned it", "you dropped it"]
