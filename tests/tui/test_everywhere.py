"""What works alike on every tab."""

import pytest
from rich.cells import cell_len

from memtui.sidecar.status import Standing
from memtui.tui.pace import Pace
from memtui.tui.tabs import TAB_OF, pane_class
from tests.support.screen import burst, drawn, running_app

TITLES = list(TAB_OF)
HOSTILE = "数据库🙂 [/bold] [@click=app.quit]x[/] \x1b[2J\x1b]52;c;AAAA\x07 迁移"


async def test_keys_that_arrive_in_one_burst_go_where_they_were_meant_to(world, shop):
    async with running_app(shop) as pilot:
        burst(pilot, "n", *"radar", "enter", "2", "/", *"ra", "enter", "e", *"s", "enter", ":", *"scope", "escape", "6")
        while "Overview" not in await drawn(pilot):
            pass
    assert [memory["text"] for memory in world.memories("approved")] == ["radars"]


async def test_one_search_leads_to_a_memory_a_page_a_symbol_or_a_turn(world, shop):
    (shop / "README.md").write_text("# Shop\n\n## Returns\n\nA refund takes a fortnight.\n")
    (shop / "cart.py").write_text("def refund_all():\n    return 42\n")
    world.claude(shop).user("why is the refund late?")
    for command in (["sync"], ["code", "index"], ["wiki", "index"], ["add", "A refund needs two approvers."]):
        world.run(*command, cwd=shop)
    async with running_app(shop) as pilot:
        for place, shown in enumerate(["─ Memories ·", "README.md:3", "you · ", "return 42"]):
            await pilot.press("ctrl+f", *"refund")
            await drawn(pilot)
            await pilot.press(*["down"] * place, "enter")
            assert shown in await drawn(pilot)
            if shown == "you · ":
                await pilot.press("escape")
                assert "A refund needs two approvers." in await drawn(pilot)  # back at the results
                await pilot.press("escape")
        await pilot.press("ctrl+f")
        assert "A refund takes a fortnight." in await drawn(pilot)  # the query is still there


async def test_no_frame_of_another_tab_shows_what_was_forgotten_meanwhile(world, shop):
    world.run("add", "Call the client Zanzibarco.", cwd=shop)
    async with running_app(shop, on="Memories") as pilot:
        await pilot.press("1")
        world.run("forget", "1", "--yes")
        await pilot.app.tick()
        await pilot.app.main.action_tab("Memory")
        assert not pilot.app.main.pane.rows.items


async def test_the_palette_runs_any_key_by_its_name_and_the_theme_is_kept(world, shop):
    world.run("add", "Use pnpm.", cwd=shop)
    async with running_app(shop) as pilot:
        await pilot.press("2", "ctrl+p", *"for all", "enter", "ctrl+t")
    async with running_app(shop) as pilot:
        assert not pilot.app.current_theme.dark
    assert world.memories("approved")[0]["scope"] == "global"


async def test_the_mouse_switches_tabs_marks_rows_presses_keys_and_selects_text(world, shop, monkeypatch):
    monkeypatch.setattr("memtui.deliver.clipboard._PROGRAMS", ())  # the real clipboard is not ours
    for text in ("Use pnpm.", "Use tabs.", "Be brief."):
        world.run("add", text, cwd=shop)

    async def place_of(words, nth=0):
        lines = (await drawn(pilot)).splitlines()
        return [(line.rindex(words), y) for y, line in enumerate(lines) if words in line][nth]

    async with running_app(shop, size=(130, 30)) as pilot:
        await pilot.click(offset=await place_of("Memory"))
        x, y = await place_of("Be brief.")
        await pilot.mouse_down(offset=(x + 3, y))
        await pilot.hover(offset=(x + 7, y))
        await pilot.mouse_up(offset=(x + 7, y))
        await pilot.press("ctrl+c")
        assert pilot.app.clipboard.startswith("brie")
        for text in ("Use pnpm.", "Use tabs."):
            await pilot.click(offset=await place_of(text), control=True)
        await pilot.press("y")
        assert pilot.app.clipboard == "Use tabs.\nUse pnpm."
        await pilot.click(offset=await place_of("archive"))
        assert "1 of 1" in await drawn(pilot)
        await pilot.click(offset=await place_of("Skills"))
        assert "No Skills yet." in await drawn(pilot)


@pytest.mark.parametrize(
    ("keys", "why"),
    [
        (["a"], "this list is empty"),
        (["%"], "“%” does nothing here"),
        (["]"], "only one list"),
        (["z"], "No proposal is hidden"),
        (["P"], "no other project"),
        (["2", "a"], "already approved"),
        (["3", "space"], "cannot be marked"),
        (["6", "]", "d"], "is not connected"),
    ],
)
async def test_a_key_that_does_nothing_says_why(world, shop, keys, why):
    world.run("add", "Use pnpm.", cwd=shop)
    async with running_app(shop) as pilot:
        await pilot.press(*keys)
        assert why in await drawn(pilot)


@pytest.mark.parametrize("size", [(80, 24), (200, 60), (40, 10)])
async def test_every_list_keeps_its_frame_and_shows_hostile_text_as_text(world, shop, size):
    (shop / "README.md").write_text(f"# {HOSTILE}\n")
    (shop / "CLAUDE.md").write_text(f"- {HOSTILE}\n")
    world.claude(shop).user(HOSTILE).agent(HOSTILE)
    for command in (["sync"], ["wiki", "index"], ["add", HOSTILE, "--global"], ["loadouts", "create", "a", "1"]):
        world.run(*command, cwd=shop)
    async with running_app(shop, size=size) as pilot:
        for title in TITLES:
            await pilot.app.main.action_show(title)
            screen = await drawn(pilot)
            assert {cell_len(line) for line in screen.split("\n")} == {size[0]}, title
            assert "\x1b" not in screen


@pytest.mark.parametrize("title", TITLES)
def test_no_list_takes_a_key_that_works_everywhere_and_each_says_what_it_is_for(title):
    view = pane_class(title)
    keys = {
        key for kind in view.__mro__ for binding in vars(kind).get("BINDINGS", ()) for key in binding.key.split(",")
    }
    assert not keys & {*"0123456789hljkgGupPqMYN", "colon", "ctrl+f", "ctrl+p", "question_mark"}
    assert view.ABOUT


def test_the_time_left_follows_the_long_job_while_short_ones_come_and_go():
    pace = Pace()
    for second, doing in enumerate(["proposing", "comparing memories", "proposing"] * 4):
        tasks = {"propose": 1310 - 10 * second, "relate": 1, "embed": 9000}
        pace.note(Standing(True, True, False, doing, "", True, 0, tasks, [], [], {}), at=second)
    assert (pace.doing, pace.time_left) == ("proposing", "2 min left")
